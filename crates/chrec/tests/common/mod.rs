//! What the tests that take their cases from files have in common.

use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

/// Calls `check` with the path and text of every `.ll` file under `test-data/<folder>`, and
/// reports all failures together. The variable `CASE` selects the paths that contain it.
pub fn for_each_case(folder: &str, check: impl Fn(&Path, &str) -> Result<(), String>) {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let mut paths = cases(&workspace.join("test-data").join(folder));
    assert!(!paths.is_empty(), "test-data/{folder} has no cases");
    if let Ok(wanted) = std::env::var("CASE") {
        paths.retain(|path| path.to_string_lossy().contains(&wanted));
        assert!(!paths.is_empty(), "no path under test-data/{folder} contains `{wanted}`");
    }
    let failure = |path: &PathBuf| {
        let text = fs::read_to_string(path).unwrap();
        let result = panic::catch_unwind(AssertUnwindSafe(|| check(path, &text)));
        let message = result.unwrap_or(Err("it panicked, as shown above".to_owned())).err()?;
        Some(format!("{}: {message}", path.strip_prefix(workspace).unwrap().display()))
    };
    let failures: Vec<String> = paths.iter().filter_map(failure).collect();
    let (failed, all) = (failures.len(), paths.len());
    assert!(failed == 0, "{failed} of {all} cases failed\n\n{}", failures.join("\n\n"));
}

fn cases(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<PathBuf> = entries
        .flat_map(|path| if path.is_dir() { cases(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|extension| extension == "ll"))
        .collect();
    paths.sort();
    paths
}
