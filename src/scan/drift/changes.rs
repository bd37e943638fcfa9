//! Says what differs between two copies of a skill, line ends aside.

use std::collections::BTreeMap;

use similar::{Algorithm, DiffTag};

use crate::base::phrase::{code, count, some_of};
use crate::disk::contents::{Contents, File};
use crate::model::bundle::is_markdown;

/// Comparing lines takes quadratic time at worst.
const MOST_LINES: usize = 5_000;

/// One phrase a file, `SKILL.md` first.
pub fn between(upstream: &Contents, local: &Contents) -> Vec<String> {
    let mut pairs = BTreeMap::<(bool, &str), [Option<&File>; 2]>::new();
    for (side, contents) in [upstream, local].into_iter().enumerate() {
        for file in contents.files.iter().filter(|file| !file.is_litter()) {
            pairs.entry((file.path != "SKILL.md", &file.path)).or_default()[side] = Some(file);
        }
    }
    let describe = |((_, path), pair): ((bool, &str), [Option<&File>; 2])| {
        let change = match pair {
            [Some(upstream), Some(local)] => compare(upstream, local)?,
            // `npx skills` leaves this one out of every install.
            [Some(_), None] if path == "metadata.json" => return None,
            [Some(_), None] => "is only upstream".to_owned(),
            _ => "is only here".to_owned(),
        };
        Some(format!("{} {change}", code(path)))
    };
    pairs.into_iter().filter_map(describe).collect()
}

fn compare(upstream: &File, local: &File) -> Option<String> {
    let (old, new) = (upstream.with_line_ends(b"\n"), local.with_line_ends(b"\n"));
    if old == new {
        return None;
    }
    if !upstream.is_text() || !local.is_text() {
        return Some("differs".to_owned());
    }
    let (old, new) = (String::from_utf8_lossy(&old), String::from_utf8_lossy(&new));
    let (old, new) = (lines(&old), lines(&new));
    if old == new {
        return None;
    }
    if old.len().max(new.len()) > MOST_LINES {
        return Some("differs".to_owned());
    }
    let (mut only_here, mut only_upstream, mut starts) = (0, 0, Vec::new());
    for step in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        if step.tag() != DiffTag::Equal {
            only_upstream += step.old_range().len();
            only_here += step.new_range().len();
            starts.push(step.new_range().start);
        }
    }
    let counts = match (only_here, only_upstream) {
        (here, 0) => format!("has {} that upstream lacks", count(here, "line")),
        (0, upstream) => format!("lacks {} that upstream has", count(upstream, "line")),
        (here, upstream) => format!("has {} in place of upstream's {upstream}", count(here, "line")),
    };
    let headings =
        if is_markdown(&local.path) && !local.is_link { headings_above(&new, &starts) } else { Vec::new() };
    Some(if headings.is_empty() { counts } else { format!("{counts}, under {}", some_of(headings, 3)) })
}

/// A byte order mark, or a line end after the last line, is an editor's doing.
fn lines(text: &str) -> Vec<&str> {
    text.trim_start_matches('\u{feff}').trim_end_matches('\n').lines().collect()
}

/// The headings of the sections in which the changes start. `starts` are ascending.
fn headings_above(lines: &[&str], starts: &[usize]) -> Vec<String> {
    let (mut is_in_fence, mut headings) = (false, Vec::new());
    for (index, line) in lines.iter().enumerate() {
        is_in_fence ^= line.trim_start().starts_with("```");
        let title = line.trim_start_matches('#');
        if !is_in_fence && line.starts_with('#') && title.starts_with(' ') {
            headings.push((index, title.trim()));
        }
    }
    let above = |start: &usize| headings[..headings.partition_point(|(index, _)| index < start)].last();
    let mut titles: Vec<_> = starts.iter().filter_map(above).collect();
    titles.dedup();
    titles.iter().map(|(_, title)| code(crate::text::secrets::excerpt(title, 40))).collect()
}
