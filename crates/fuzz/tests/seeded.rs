//! A short run of the generator. `cargo xtask fuzz` is the long one.

use chrec_fuzz::{Settings, Statistics, check_seed};

const PROGRAMS: u64 = 150;

#[test]
fn generated_programs_keep_their_meaning() {
    let mut statistics = Statistics::default();
    for seed in 0..PROGRAMS {
        if let Some(finding) = check_seed(seed, &Settings::default(), &mut statistics) {
            panic!("{}", finding.text);
        }
    }
    // A generator whose programs are undefined would pass whatever the passes did.
    assert!(statistics.defined_programs * 10 > PROGRAMS * 8, "{statistics}");
    assert!(statistics.compiled * 2 > PROGRAMS, "{statistics}");
    assert!(statistics.defined_runs * 2 > statistics.runs, "{statistics}");
}
