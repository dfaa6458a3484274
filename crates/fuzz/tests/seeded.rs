//! A short run of the generator. `cargo xtask fuzz` is the long one.

use chrec_fuzz::{Settings, Statistics, check_seed};

const PROGRAMS: u64 = 150;

/// In these the object is used inside a loop with two entries.
#[test]
fn lifetime_markers_name_their_alloca() {
    for seed in [1423, 4403, 8410] {
        let finding = check_seed(seed, &Settings::default(), &mut Statistics::default());
        assert_eq!(finding.map(|finding| finding.text), None);
    }
}

#[test]
fn nests_reach_each_transform() {
    let pipelines = chrec_fuzz::Pipelines::Only("licm,irce,loop-nest".parse().unwrap());
    let settings =
        Settings { pipelines, skip_jit: true, count_remarks: true, ..Settings::default() };
    let mut statistics = Statistics::default();
    for seed in (5..).step_by(10).take(300) {
        assert_eq!(check_seed(seed, &settings, &mut statistics).map(|finding| finding.text), None);
    }
    for words in [
        "version of the nest",
        "jammed",
        "peeled",
        "handed on",
        "stored after",
        "expanded",
        "split at",
    ] {
        assert!(statistics.remarks.keys().any(|remark| remark.contains(words)), "{words}");
    }
}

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
