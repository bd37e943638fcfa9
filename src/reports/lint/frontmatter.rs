//! A skill's frontmatter with its fixes made, ready to paste.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Advised;
use crate::base::phrase::{code, list};
use crate::model::Entry;
use crate::patch;
use crate::reports::View;
use crate::reports::page::Page;
use crate::resolve::hierarchy::CONVENTION_KEYS;
use crate::rules::finding::{Edit, Finding};
use crate::rules::hierarchy::{advice, parent_missing, type_missing};
use crate::rules::loading::frontmatter_missing;
use crate::rules::{Case, Family};
use crate::text::frontmatter::Frontmatter;

#[derive(Serialize)]
pub struct Mended {
    /// With its `---` lines.
    text: String,
    /// It only adds the fields of a convention that the skill has not adopted.
    optional: bool,
    /// The rules whose findings in the frontmatter it leaves to the author.
    unsettled: Vec<&'static str>,
}

/// Optional fields are offered only where nothing else needs mending, so that no fix brings them along.
pub fn mend(view: &View, skill: &Entry, findings: &[Advised]) -> Option<Mended> {
    let is_in_file = |(finding, _): &&Advised| *finding.fault.location.path == *skill.path();
    let last_line = skill.parsed.source.line(skill.frontmatter().body_start.saturating_sub(1));
    let is_in_block = |finding: &Finding| {
        let mut places = [&finding.fault.location].into_iter().chain(&finding.fault.repeats);
        places.any(|place| place.line.is_some_and(|line| line <= last_line))
    };
    let inside: Vec<Advised> =
        findings.iter().filter(is_in_file).filter(|(finding, _)| is_in_block(finding)).copied().collect();
    // A secret is crossed out when the file is read, and pasting that would lose it.
    if inside.iter().any(|(finding, _)| finding.rule.family == Family::Safety) {
        return None;
    }
    let with = |optional: bool| {
        let case = Case::new(view, skill);
        let case = Case { is_conventional: case.is_conventional || optional, ..case };
        let (mut edits, mut unsettled, mut keys) = (Vec::new(), Vec::new(), FxHashSet::default());
        for (finding, _) in inside.iter().filter(|(_, is_optional)| *is_optional == optional) {
            let (own, is_settled) = edits_for(&case, finding);
            unsettled.extend((!is_settled).then_some(finding.rule.id));
            edits.extend(own);
        }
        edits.retain(|edit| !matches!(edit, Edit::AddField { key, .. } if !keys.insert(*key)));
        edits.sort_by_key(rank);
        unsettled.dedup();
        let text = (!edits.is_empty()).then(|| patch::edited(skill, &edits))?;
        let block = Some(Frontmatter::parse(&text)).filter(Frontmatter::is_readable)?;
        Some(Mended { text: text[..block.body_start].replace('\r', ""), optional, unsettled })
    };
    with(false).or_else(|| with(true))
}

/// The finding's edits, and whether they settle it. Unlike `patch`, this takes advice that one side confirms.
fn edits_for(case: &Case, finding: &Finding) -> (Vec<Edit>, bool) {
    let mut edits = finding.fault.edits.clone();
    let placing = [&type_missing::RULE, &parent_missing::RULE, &frontmatter_missing::RULE];
    if !case.is_conventional || !placing.iter().any(|rule| rule.is(finding.rule)) {
        let is_settled = !edits.is_empty();
        return (edits, is_settled);
    }
    let is_clear = advice::is_clear(case);
    edits.extend(if is_clear { advice::edits(case) } else { Vec::new() });
    (edits, is_clear)
}

/// New fields go in the order in which the convention lists them.
fn rank(edit: &Edit) -> Option<usize> {
    let Edit::AddField { key, .. } = edit else { return None };
    CONVENTION_KEYS.iter().position(|known| known == key)
}

impl Mended {
    pub fn add_to(&self, page: &mut Page) {
        page.heading(3, "Frontmatter to Paste");
        if self.optional {
            page.paragraph(
                "Optional: this adopts the hierarchy convention, whose items then become findings.",
            );
        }
        if !self.unsettled.is_empty() {
            page.paragraph(format!("It leaves {} for you to settle.", list(self.unsettled.iter().map(code))));
        }
        page.preformatted("yaml", &self.text);
    }
}
