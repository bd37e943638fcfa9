//! Holds the source to the layout in `docs/architecture.md`.

#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

use std::fs;
use std::path::Path;

use regex::Regex;

/// A folder imports only those of earlier layers.
const LAYERS: [&[&str]; 15] = [
    &["base"],
    &["text"],
    &["disk"],
    &["model"],
    &["hosts"],
    &["scan"],
    &["resolve"],
    &["measure"],
    &["rules"],
    &["config"],
    &["audit"],
    &["score", "history", "patch"],
    &["reports"],
    &["render"],
    &["cli"],
];

struct SourceFile {
    path: String,
    folder: String,
    /// Without its comments and its unit tests.
    code: String,
}

fn source_files() -> Vec<SourceFile> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |entry: walkdir::DirEntry| {
        let path = entry.path().strip_prefix(&top).unwrap().to_str().unwrap().replace('\\', "/");
        let folder = path.split_once('/').filter(|_| path.ends_with(".rs"))?.0.to_owned();
        let text = fs::read_to_string(entry.path()).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        Some(SourceFile { path, folder, code: code.join("\n") })
    };
    walkdir::WalkDir::new(&top).into_iter().map(Result::unwrap).filter_map(read).collect()
}

fn layer(folder: &str) -> usize {
    let position = LAYERS.iter().position(|folders| folders.contains(&folder));
    position.unwrap_or_else(|| panic!("`{folder}` has no place in the order"))
}

/// Each match of the pattern in a file that `may_hold` does not allow it in.
fn breaches(pattern: &str, may_hold: impl Fn(&SourceFile) -> bool) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let mut found = Vec::new();
    for file in source_files().iter().filter(|file| !may_hold(file)) {
        found.extend(pattern.find_iter(&file.code).map(|at| format!("{}: {}", file.path, at.as_str())));
    }
    found
}

#[test]
fn imports_run_one_way() {
    let import = Regex::new(r"crate::(?:(\w+)|\{([^}]*)\})").unwrap();
    let mut upward = Vec::new();
    for file in source_files() {
        let paths = import.captures_iter(&file.code).flat_map(|found| found.extract::<1>().1[0].split(','));
        for folder in paths.filter_map(|path| path.trim().split("::").next()) {
            if folder != file.folder && layer(folder) >= layer(&file.folder) {
                upward.push(format!("{} imports {folder}", file.path));
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn only_one_folder_touches_the_disk_or_starts_a_program() {
    let calls = r"\bfs::|\b(walkdir|tempfile|dunce)::|Command::new|\.(exists|is_dir|is_file|is_symlink|canonicalize|read_dir|read_link|symlink_metadata)\(\)";
    let found = breaches(calls, |file| file.folder == "disk");
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn only_one_folder_names_a_host() {
    let names = r"\bHost::(\*|\{|[A-Z][a-z]\w*)|\b(claude|codex|hermes|gemini|copilot|opencode|cursor)::";
    let found = breaches(names, |file| file.folder == "hosts" || file.path == "model/host.rs");
    assert!(found.is_empty(), "{found:#?}");
}
