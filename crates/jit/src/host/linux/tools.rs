//! Tells `perf` and gdb the names of compiled functions, if the environment asks for that.

mod gdb;

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::ops::Range;
use std::os::unix::fs::OpenOptionsExt;
use std::sync::LazyLock;

use chrec_program::plain_name;

use crate::Name;
use crate::linker::split_scope;

/// It holds `perf`, `gdb` or both, with a comma between them.
const VARIABLE: &str = "CHREC_SYMBOLS";

static WANTED: LazyLock<String> = LazyLock::new(|| std::env::var(VARIABLE).unwrap_or_default());

pub(in crate::host) fn are_wanted() -> bool {
    !WANTED.is_empty()
}

/// The code must be in place, and must not have run yet, so that a breakpoint can be set in time.
pub(in crate::host) fn announce(functions: &[(Name, Range<usize>)]) -> Result<(), crate::LinkError> {
    let symbol = |name: &Name| plain_name(split_scope(name).0.trim_start_matches('@'));
    let symbols: Vec<_> = functions.iter().map(|(name, code)| (symbol(name), code.clone())).collect();
    for tool in WANTED.split(',').map(str::trim) {
        match tool {
            "perf" => add_to_perf_map(&symbols)?,
            "gdb" => gdb::register(&symbols),
            _ => return Err(crate::LinkError::UnknownTool(tool.to_owned())),
        }
    }
    Ok(())
}

/// `perf` looks for this file by itself. Each line has the start, the size and the name of a function.
fn add_to_perf_map(symbols: &[(String, Range<usize>)]) -> io::Result<()> {
    let line = |(symbol, code): &(String, Range<usize>)| {
        let name = crate::demangle(symbol).unwrap_or_else(|| symbol.clone());
        format!("{:x} {:x} {}\n", code.start, code.len(), name.replace(char::is_control, " "))
    };
    // Anybody can write in that folder, so a link there is not followed.
    OpenOptions::new()
        .create(true)
        .append(true)
        .custom_flags(libc::O_NOFOLLOW)
        .open(format!("/tmp/perf-{}.map", std::process::id()))?
        .write_all(symbols.iter().map(line).collect::<String>().as_bytes())
}
