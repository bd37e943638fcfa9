//! Where a document lists other skills: under a heading, or after a label on one line.

use super::Parsed;
use super::outline::Heading;
use super::words::{Cues, Needles};
use crate::base::span::Span;

static RELATED_TITLES: Cues = Cues::new(
    "related skill*|other skills|companion skill*|complementary skill*|sibling skill*|sub-skills|subskills|\
     child skills|required skills|dependent skills|skill dependenc*|skills used|see also|cross-references|cross references|works well with|\
     pairs well with|pairs with|works with|related|skill relationship*|skill integration*|with skills|\
     相关技能|关联技能|相关 skill*|相关skill*|関連スキル|skills liés|skills connexes",
);
static UNRELATED_TITLES: Cues = Cues::new(
    "related work|related file*|related doc*|related link*|related tool*|related process*|related resource*|\
     related issue*|related project*|related concept*|related spec*|related pattern*|related agent*|\
     related module*|related workflow*|related standard*|related librar*|related template*|related script*",
);
static LABEL_ENDS: Needles =
    Needles::new(&["kills:", "kills**:", "elated:", "elated**:", " also:", " also**:"]);

/// Whether a heading opens a section that lists other skills.
pub fn is_related_title(title: &str) -> bool {
    let is_listed =
        || RELATED_TITLES.any_in(title) && !UNRELATED_TITLES.any_in(title) && is_about_skills(title);
    may_be_related(title) && (is_relationship_title(title) || (title.len() < 60 && is_listed()))
}

/// A quick test that spares most headings the slower ones.
fn may_be_related(title: &str) -> bool {
    const LOWER_CASE_BIT: u8 = 0x20;
    let signs = [b"skil", b"rela", b"with", b"see ", b"cros"].map(|sign| u32::from_ne_bytes(*sign));
    let is_telling = |bytes: &[u8; 4]| {
        signs.contains(&(u32::from_ne_bytes(*bytes) | u32::from_ne_bytes([LOWER_CASE_BIT; 4])))
    };
    !title.is_ascii() || title.as_bytes().array_windows().any(is_telling)
}

/// "Related" and "with" say too little unless they open the heading or it names skills.
fn is_about_skills(title: &str) -> bool {
    let title = title.to_lowercase();
    let words = title.trim_matches(|c: char| !c.is_alphabetic());
    ["skill", "技能", "スキル"].iter().any(|word| words.contains(word))
        || ["related", "see also", "works with", "cross-references", "cross references"].contains(&words)
        || words.ends_with("well with")
        || words == "pairs with"
}

pub fn is_relationship_title(title: &str) -> bool {
    title.contains("elationship") && {
        let title = title.to_lowercase();
        title.contains("skill")
            || title.contains(" /")
            || title.contains("`/")
            || title.trim_matches(|c: char| !c.is_alphabetic()).trim_end_matches('s') == "relationship"
    } || title.contains("RELATIONSHIP") && title.contains("SKILL")
}

pub fn related_sections(parsed: &Parsed) -> impl Iterator<Item = &Heading> {
    let is_related =
        |heading: &&Heading| heading.level > 1 && is_related_title(heading.title.of(parsed.text()));
    parsed.outline.headings.iter().filter(is_related)
}

/// The sections and lines of related skills, in order, without those that lie in another.
pub fn related_spans(parsed: &Parsed) -> Vec<Span> {
    let mut spans: Vec<_> =
        related_sections(parsed).map(|heading| heading.content).chain(related_lines(parsed)).collect();
    spans.sort();
    spans.dedup_by(|later, first| first.contains(later.start()));
    spans
}

/// The label that opens a line such as "**Related skills:** a, b".
pub fn related_label(line: &str) -> Option<&str> {
    let label = line.split_once(':')?.0.trim_matches(['*', '-', '>', ' ']);
    is_related_title(label).then_some(label)
}

/// What follows each such label on its line.
pub fn related_lines(parsed: &Parsed) -> impl Iterator<Item = Span> {
    LABEL_ENDS.find_in(parsed.text()).filter_map(|(at, ending)| {
        let start = at + ending.len();
        let label = parsed.source.before(start);
        let is_prose = !parsed.is_in_frontmatter(at) && parsed.outline.fence_at(at).is_none();
        (is_prose && label.matches(':').count() == 1 && related_label(label).is_some())
            .then(|| Span::at(start, parsed.source.after(start)))
    })
}
