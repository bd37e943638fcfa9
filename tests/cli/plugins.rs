//! Plugins, marketplaces, hooks and instruction files.

use crate::cases;

#[test]
fn cases() {
    cases::run_file("plugins.toml");
}
