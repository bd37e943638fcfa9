//! The other programs that some tests need.

use std::path::PathBuf;

/// The first of these that is on `PATH`. Without one a test is skipped, but in CI it fails.
#[expect(clippy::print_stderr, reason = "a skipped test says so")]
pub fn find(names: &[&str]) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates =
        std::env::split_paths(&path).flat_map(|folder| names.iter().map(move |name| folder.join(name)));
    let found = candidates.find(|program| program.is_file());
    if found.is_none() {
        assert!(std::env::var_os("REQUIRE_TEST_PROGRAMS").is_none(), "none of {names:?} is on PATH");
        eprintln!("skipped: none of {names:?} is on PATH");
    }
    found
}
