//! One file's change as a unified diff. A diff cannot mask anything, so it shows only lines that are safe whole.

use std::path::Path;

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag, DiffOp, capture_diff_slices, group_diff_ops};

use crate::base::paths::slashed;
use crate::text::invisible::is_unsafe_to_print;
use crate::text::secrets;

/// Lines of context, as many as can be had. `git apply` refuses a hunk with none.
const CONTEXTS: [usize; 3] = [3, 2, 1];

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
                text.push_str("\n\\ No newline at end of file\n");
            }
        }
    }
    Some(text)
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

/// There is no `diff --git` line, so that git, like `patch`, takes the path from the working folder.
pub fn header(path: &Path) -> String {
    let path = slashed(path);
    format!("--- {}\n+++ {}\n", file_name(&format!("a/{path}")), file_name(&format!("b/{path}")))
}

/// Whether [`header`] can name the file.
pub fn can_name(path: &Path) -> bool {
    path.to_str().is_some_and(|path| secrets::find(path).next().is_none())
}

fn file_name(path: &str) -> String {
    let needs_escape = |character| matches!(character, '"' | '\\') || is_unsafe_to_print(character);
    if !path.contains(needs_escape) {
        // Only a tab tells the tools where a name with blanks ends.
        return if path.contains(' ') { format!("{path}\t") } else { path.to_owned() };
    }
    let escaped = |character: char| match character.to_string() {
        text if needs_escape(character) => text.bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        text => text,
    };
    format!("\"{}\"", path.chars().map(escaped).collect::<String>())
}
