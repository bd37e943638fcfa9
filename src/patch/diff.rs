//! One file's change as a unified diff. A diff cannot mask anything, so it shows only lines that are safe whole.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag, DiffOp, capture_diff_slices, group_diff_ops};

use crate::base::paths::slashed;
use crate::text::invisible::is_unsafe_to_print;
use crate::text::{printable, secrets};

/// Lines of context, as many as can be had. `git apply` refuses a hunk with none.
const CONTEXTS: [usize; 3] = [3, 2, 1];
const LINK_MODE: &str = "120000";
const NO_LINE_END: &str = "\n\\ No newline at end of file\n";

/// What happens to one file. Paths are absolute.
pub enum Change {
    /// In the plain format, whose paths git too takes from the working folder.
    Edit { path: PathBuf, hunks: String },
    /// In git's format, the only one that can move a file. It may stay where it is.
    Move { from: PathBuf, to: PathBuf, hunks: String },
    /// A symbolic link and its target, before and after.
    Link { from: (PathBuf, String), to: (PathBuf, String) },
}

impl Change {
    pub fn paths(&self) -> [&Path; 2] {
        match self {
            Self::Edit { path, .. } => [path, path],
            Self::Move { from, to, .. } | Self::Link { from: (from, _), to: (to, _) } => [from, to],
        }
    }

    pub fn text(&self, base: &Path) -> String {
        let [from, to] = self.paths().map(|path| slashed(path.strip_prefix(base).unwrap_or(path)));
        let sides = |from: &str, to: &str| format!("--- {}\n+++ {}\n", side(from), side(to));
        let opening = |from: &str, to: &str| {
            format!("diff --git {} {}\n", word(&format!("a/{from}")), word(&format!("b/{to}")))
        };
        let (old, new) = (format!("a/{from}"), format!("b/{to}"));
        let edits = |hunks: &str| if hunks.is_empty() { String::new() } else { sides(&old, &new) + hunks };
        match self {
            Self::Edit { hunks, .. } => edits(hunks),
            Self::Move { hunks, .. } if from == to => opening(&from, &to) + &edits(hunks),
            Self::Move { hunks, .. } => {
                let names = format!("rename from {}\nrename to {}\n", word(&from), word(&to));
                opening(&from, &to) + &names + &edits(hunks)
            }
            Self::Link { from: (_, before), to: (_, after) } => [
                opening(&from, &from),
                format!("deleted file mode {LINK_MODE}\n{}", sides(&old, "/dev/null")),
                format!("@@ -1 +0,0 @@\n-{}{NO_LINE_END}", printable::line(before)),
                opening(&to, &to),
                format!("new file mode {LINK_MODE}\n{}", sides("/dev/null", &new)),
                format!("@@ -0,0 +1 @@\n+{}{NO_LINE_END}", printable::line(after)),
            ]
            .concat(),
        }
    }
}

/// `None` if every usable diff would print a secret or a control character.
pub fn hunks(old: &str, new: &str) -> Option<String> {
    let (old_lines, new_lines): (Vec<&str>, Vec<&str>) =
        (old.split_inclusive('\n').collect(), new.split_inclusive('\n').collect());
    let (old_withheld, new_withheld) = (withheld_lines(old), withheld_lines(new));
    let is_printable = |operation: &DiffOp| {
        !old_withheld[operation.old_range()].contains(&true)
            && !new_withheld[operation.new_range()].contains(&true)
    };
    let operations = capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines);
    let mut groupings = CONTEXTS.into_iter().map(|context| group_diff_ops(operations.clone(), context));
    let groups = groupings.find(|groups| groups.iter().flatten().all(is_printable))?;

    let mut text = String::new();
    for group in groups {
        text.push_str(&format!("{}\n", UnifiedHunkHeader::new(&group)));
        for change in group.iter().flat_map(|operation| operation.iter_changes(&old_lines, &new_lines)) {
            text.push(match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            });
            text.push_str(change.value());
            if !text.ends_with('\n') {
                text.push_str(NO_LINE_END);
            }
        }
    }
    Some(text)
}

/// The numbers of the lines that no hunk can change: those that must not be printed, and their neighbours.
pub fn unchangeable_lines(text: &str) -> FxHashSet<u32> {
    let withheld = (1..).zip(withheld_lines(text)).filter(|(_, is_withheld)| *is_withheld);
    withheld.flat_map(|(line, _)| line - 1..=line + 1).collect()
}

/// For each line, whether it must not be printed.
fn withheld_lines(text: &str) -> Vec<bool> {
    let lines = text.strip_prefix('\u{feff}').unwrap_or(text).split_inclusive('\n');
    let has_control = lines.map(|line| {
        let visible = line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line);
        visible.contains(|character| character != '\t' && is_unsafe_to_print(character))
    });
    secrets::suspect_lines(text)
        .zip(has_control.chain([false]))
        .map(|(secret, control)| secret || control)
        .collect()
}

/// Whether a diff can name the file.
pub fn can_name(path: &Path) -> bool {
    path.to_str().is_some_and(|path| secrets::find(path).next().is_none())
}

/// A name after `---` or `+++`. Only a tab tells the tools where one with blanks ends.
fn side(path: &str) -> String {
    match path {
        _ if path.contains(needs_escape) => quoted(path),
        _ if path.contains(' ') => format!("{path}\t"),
        _ => path.to_owned(),
    }
}

/// A name in one of git's own lines.
fn word(path: &str) -> String {
    if path.contains(needs_escape) || path.contains(' ') { quoted(path) } else { path.to_owned() }
}

fn needs_escape(character: char) -> bool {
    matches!(character, '"' | '\\') || is_unsafe_to_print(character)
}

fn quoted(path: &str) -> String {
    let escaped = |character: char| match character.to_string() {
        text if needs_escape(character) => text.bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        text => text,
    };
    format!("\"{}\"", path.chars().map(escaped).collect::<String>())
}
