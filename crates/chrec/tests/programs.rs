//! Each program in `test-data/programs` prints its `.out`, whatever passes it goes through.

mod common;

use std::collections::HashSet;
use std::fs;

use chrec::{Pass, Session};

const FUEL: u64 = 100_000_000;

#[test]
fn programs_print_their_output_in_the_interpreter() {
    common::for_each_case("programs", |path, text| {
        let expected = fs::read_to_string(path.with_extension("out")).unwrap();
        let session = Session::new(text);
        let mut seen = HashSet::new();
        for passes in
            ["none", "loops", "default"].into_iter().chain(Pass::all().map(|pass| pass.name()))
        {
            let optimized =
                session.optimize(&passes.parse().unwrap()).map_err(|errors| errors.to_string())?;
            if session.optimize_once(&passes.parse().unwrap()).ok().as_ref() != Some(&optimized) {
                return Err(format!("`{passes}` gives another result if it keeps nothing"));
            }
            if seen.insert(optimized.clone()) {
                check(&optimized, &expected)
                    .map_err(|error| format!("after `{passes}`, {error}"))?;
            }
        }
        Ok(())
    });
}

fn check(text: &str, expected: &str) -> Result<(), String> {
    let session = Session::new(text);
    let program = session.program().map_err(|errors| errors.to_string())?;
    let mut output = Vec::new();
    let result = program.run_main("@main", &["program".to_owned()], FUEL, &mut output);
    let output = String::from_utf8_lossy(&output);
    match result {
        Ok(0) if output == expected => Ok(()),
        Ok(status) => {
            Err(format!("it exits with {status} and prints\n{output}instead of\n{expected}"))
        }
        Err(failure) => {
            let instruction = session.failing_instruction(&failure).unwrap_or_default();
            Err(format!("{failure} at `{instruction}`, having printed\n{output}"))
        }
    }
}
