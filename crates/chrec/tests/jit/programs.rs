//! The programs of `test-data/native` do inside a host what they do as processes of their own.

use std::fs;
use std::path::Path;

use chrec::jit::{Error, TrapKind};

use crate::{child_argument, common, run_child, with_libc};

const MARK: &str = "\n-- mark --\n";
/// What a process's main thread has.
const STACK_SIZE: usize = 8 << 20;
/// The programs that hold x86-64's own red zone, conventions, `long double`, `va_list` or thread
/// types. All but the first six are in `test-data/native-aarch64` too.
const X86_ONLY: [&str; 11] = [
    "backtrace-at-a-return",
    "cancelled-at-a-return",
    "cancelled-in-a-helper",
    "cancelled-in-a-prologue",
    "conventions",
    "float-formats",
    "dynamic-allocas",
    "library",
    "tail-calls",
    "threads",
    "variadic-pointer",
];

#[test]
fn embedded_programs_print_their_output() {
    if let Some(path) = child_argument() {
        let text = fs::read_to_string(path).unwrap();
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
            print!("{MARK}");
            let ending = match with_libc(&text).run_main("main", &["program".into()]) {
                Err(Error::Trap(trap)) if trap.kind == TrapKind::Aborted => "signal 6".to_owned(),
                Err(Error::Trap(trap)) if let TrapKind::Signalled(signal) = trap.kind => {
                    format!("signal {signal}")
                }
                other => format!("{other:?}"),
            };
            print!("{MARK}{ending}{MARK}");
        });
        return thread.unwrap().join().unwrap();
    }
    let check = |path: &Path, _: &str| {
        let printed = fs::read_to_string(path.with_extension("out")).unwrap();
        let signal = fs::read_to_string(path.with_extension("signal"));
        let ending =
            signal.map_or("Ok(0)".to_owned(), |number| format!("signal {}", number.trim()));
        let output = run_child(path.to_str().unwrap());
        let stdout = String::from_utf8_lossy(&output.stdout);
        match stdout.split(MARK).collect::<Vec<_>>()[..] {
            // Nothing is left to be printed when the host exits.
            [_, found, found_ending, rest]
                if found == printed
                    && found_ending == ending
                    && rest.ends_with("s\n\n")
                    && output.status.success() =>
            {
                Ok(())
            }
            _ => Err(format!("it gives {output:?}")),
        }
    };
    if cfg!(target_arch = "x86_64") {
        return common::for_each_case("native", check);
    }
    common::for_each_case("native-aarch64", check);
    common::for_each_case("native", |path, text| {
        let is_x86_only = X86_ONLY.iter().any(|name| path.ends_with(format!("{name}.ll")));
        if is_x86_only { Ok(()) } else { check(path, text) }
    });
}
