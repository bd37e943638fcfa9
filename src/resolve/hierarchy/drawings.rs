//! The trees and arrows that a skill draws between skills.

use crate::model::{Entry, EntryId, Kind};
use crate::resolve::Project;
use crate::text::source::lines;
use crate::text::words::{Cues, Needles};

const BRANCHES: [&str; 5] = ["├─", "└─", "|--", "+--", "`--"];
const ARROWS: [&str; 3] = ["-->", "->", "→"];
static MARKS: Needles = Needles::new(&["├─", "└─", "+--", "`--", "|-- ", "->", "→", "┬", "┼", "┴"]);
/// A line with none of these is no branch, arrow or fork.
static STROKE_SIGNS: Needles = Needles::new(&["├─", "└─", "|--", "+--", "`--", "->", "→", "┬", "┼", "┴"]);
const LONGEST_LINE: usize = 400;

/// Pairs of skills, the upper or earlier one first.
#[derive(Default)]
pub struct Drawn {
    pub branches: Vec<(EntryId, EntryId)>,
    pub arrows: Vec<(EntryId, EntryId)>,
}

pub fn read(project: &Project, author: &Entry) -> Drawn {
    let mut drawn = Drawn::default();
    if MARKS.find_in(author.parsed.body()).next().is_none() {
        return drawn;
    }
    let reader = Reader { project, author };
    // The open branches of the tree being read: each one's column, and the skill that is over what it holds.
    let mut open: Vec<(usize, Option<EntryId>)> = Vec::new();
    let (mut root, mut is_forked) = ("", false);
    let body = lines(author.text(), author.parsed.frontmatter.body_start);
    let mut signs = STROKE_SIGNS.find_in(author.text()).map(|(at, _)| at).peekable();
    for (start, line) in body.filter(|(_, line)| (1..=LONGEST_LINE).contains(&line.len())) {
        while signs.next_if(|&at| at < start).is_some() {}
        let has_sign = signs.peek().is_some_and(|&at| at < start + line.len());
        if has_sign && let Some((column, label)) = branch(line) {
            while open.pop_if(|(other, _)| *other >= column).is_some() {}
            let over = open.last().map_or_else(|| reader.root(root), |(_, over)| *over);
            let skill = reader.named(label);
            drawn.branches.extend(over.zip(skill));
            open.push((column, skill.or(over)));
        } else if line.contains(char::is_alphanumeric) || line.contains("```") {
            if is_forked {
                reader.add_row(root, line, &mut drawn.branches);
            }
            open.clear();
            (root, is_forked) = (line, false);
            if has_sign {
                reader.add_arrows(line, &mut drawn.arrows);
            }
        } else if has_sign {
            is_forked |= line.contains(['┬', '┼', '┴']) && line.contains('┌');
        }
    }
    drawn
}

/// The column and the label of a line such as `│   ├── /seed-sorter  → sorts seeds`.
fn branch(line: &str) -> Option<(usize, &str)> {
    const STROKES: [char; 12] = ['│', '├', '└', '─', '|', '+', '`', '-', '>', '→', '▶', '►'];
    let label = line.trim_start_matches(|c: char| c.is_whitespace() || STROKES.contains(&c));
    let prefix = &line[..line.len() - label.len()];
    let at = BRANCHES
        .iter()
        .find_map(|mark| prefix.find(mark))
        .filter(|_| label.contains(char::is_alphanumeric))?;
    Some((prefix[..at].chars().count(), label))
}

struct Reader<'a> {
    project: &'a Project,
    author: &'a Entry,
}

impl Reader<'_> {
    /// The skill that a label starts with.
    fn named(&self, label: &str) -> Option<EntryId> {
        let name = head(label);
        let is_call = label.trim_start_matches([' ', '`', '*']).starts_with('/');
        let name = if is_call { name.split(' ').next()? } else { name };
        self.project.resolve(self.author, name, &[Kind::Skill]).target()
    }

    /// The skill at the top of a tree. Authors also call themselves by their title.
    fn root(&self, line: &str) -> Option<EntryId> {
        static ITSELF: Cues = Cues::new("you|this skill");
        let name = head(line).to_lowercase();
        let title = self.author.parsed.outline.title();
        let is_title = name.len() > 2
            && title
                .is_some_and(|heading| heading.title.of(self.author.text()).to_lowercase().contains(&name));
        let is_author = !line.trim_end().ends_with([':', '/']) && (is_title || ITSELF.any_in(line));
        self.named(line).or(is_author.then_some(self.author.id))
    }

    /// A chart drawn from the top down: one name, a fork, then a row of names.
    fn add_row(&self, above: &str, row: &str, branches: &mut Vec<(EntryId, EntryId)>) {
        let Some(over) = self.root(above.trim_matches([' ', '│'])) else { return };
        let cells = row.split('│').flat_map(|cell| cell.split("  ")).filter(|cell| !cell.trim().is_empty());
        branches.extend(cells.filter_map(|cell| Some((over, self.named(cell)?))));
    }

    fn add_arrows(&self, line: &str, arrows: &mut Vec<(EntryId, EntryId)>) {
        let Some(arrow) = ARROWS.iter().find(|arrow| line.contains(**arrow)) else { return };
        let ends_with_name = |piece: &str| self.named(piece.split_whitespace().next_back()?);
        for (from, to) in line.split(arrow).zip(line.split(arrow).skip(1)) {
            arrows.extend(
                self.named(to).and_then(|to| Some((self.named(from).or_else(|| ends_with_name(from))?, to))),
            );
        }
    }
}

/// A label without its marks and without the remark that follows the name.
fn head(label: &str) -> &str {
    let label = label.trim_start_matches([' ', '\t', '/', '`', '*', '[']);
    let label =
        label.split(['(', '[', ']', '`', '*', '#', ',', '→', '←', '—', '–']).next().unwrap_or_default();
    let is_joint =
        |rest: &[u8]| ["  ", " - ", ": ", " <", " ->"].iter().any(|joint| rest.starts_with(joint.as_bytes()));
    let end = (0..label.len()).find(|&at| is_joint(&label.as_bytes()[at..]));
    label[..end.unwrap_or(label.len())].trim().trim_end_matches('.')
}
