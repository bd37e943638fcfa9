//! The report's sections.

use std::fmt::Display;

use super::decisions::{Action, Blocked, Decision, fold_drift};
use super::folders::FolderRow;
use super::review::{Flag, FlagKind};
use super::skills::{Class, SkillRow};
use super::verdict::{Outcome, Verdict};
use super::{InventoryData, Survey};
use crate::base::phrase::{code, code_span, count, list, some_of, thousands};
use crate::base::severity::Severity;
use crate::model::upkeep::{RecordKind, RecordState};
use crate::reports::page::{Page, Text, Tone};
use crate::reports::{View, issues, names};
use crate::rules::Family;
use crate::rules::finding::{Basis, Finding};

/// Without `--all`, each of these lists stops here.
const MOST_SKILLS: usize = 40;
const MOST_OF_A_KIND: usize = 8;
const MOST_ARCHIVALS: usize = 25;
const MOST_IN_A_CELL: usize = 3;

struct Writer<'a> {
    view: &'a View,
    page: Page,
}

pub fn page(survey: &Survey, data: &InventoryData) -> Page {
    let view = survey.view;
    let mut writer = Writer { view, page: Page::default() };
    writer.page.heading(1, &data.title);
    let homes = names(view, data.homes.iter().map(code));
    let place = if homes.is_empty() { homes } else { format!(" in {homes}") };
    writer.page.paragraph(format!(
        "{}{place}, as of {}.",
        count(data.summary.total, "skill"),
        view.options.today
    ));
    writer.verdict(&data.verdict);
    writer.summary(data);
    writer.findings(&survey.findings, data.verification.findings_in_installed_plugins);
    writer.verification(data);
    writer.blocked(&data.blocked_actions);
    writer.flagged(&data.flagged);
    writer.decisions(&data.decisions);
    writer.page
}

impl Writer<'_> {
    fn few<T: Display>(&self, items: impl IntoIterator<Item = T>) -> String {
        some_of(items, self.view.limit(MOST_IN_A_CELL))
    }

    /// The first rows of each run of one kind, and a line on the rest.
    fn cap<'r, T>(
        &self,
        rows: &'r [T],
        kind: impl Fn(&T) -> (&'static str, usize),
    ) -> (Vec<&'r T>, Option<String>) {
        let (mut shown, mut hidden) = (Vec::new(), Vec::new());
        for same in rows.chunk_by(|one, next| kind(one) == kind(next)) {
            let (label, most) = kind(&same[0]);
            let (first, rest) = same.split_at(same.len().min(self.view.limit(most)));
            shown.extend(first);
            hidden.extend((!rest.is_empty()).then(|| format!("{label} ({})", thousands(rest.len()))));
        }
        (shown, (!hidden.is_empty()).then(|| format!("Not shown: {}. `--all` lists them.", list(hidden))))
    }

    fn note(&mut self, note: Option<String>) {
        note.into_iter().for_each(|note| self.page.paragraph(note));
    }

    fn verdict(&mut self, verdict: &Verdict) {
        let tone = match verdict.outcome {
            Outcome::Healthy => Tone::Good,
            Outcome::HealthyWithFindings => Tone::Warning,
            Outcome::RequiresAttention => Tone::Bad,
        };
        self.page.heading(2, "Verdict");
        self.page.paragraph(Text::strong(verdict.outcome.label()).toned(tone));
        let Verdict { reason, confidence, confidence_reason, .. } = verdict;
        self.page.paragraph(format!("{reason}. Confidence is {}: {confidence_reason}.", confidence.label()));
        if let Some(warning) = &verdict.usage_warning {
            self.page.paragraph(Text::from(warning).toned(Tone::Warning));
        }
    }

    fn summary(&mut self, data: &InventoryData) {
        let summary = &data.summary;
        let tally = |name: &str, number: &usize| format!("{name} ({})", thousands(*number));
        let profiles = summary.by_profile.iter().map(|(name, number)| tally(name, number));
        let origins = summary.by_origin.iter().map(|(name, number)| tally(name, number));
        let classes = summary.by_class.iter().map(|(class, number)| tally(class.label(), number));
        self.page.heading(2, "Inventory Summary");
        self.page.bullets([
            Text::labelled(
                "Skills",
                format!("{} ({} disabled)", thousands(summary.total), thousands(summary.disabled)),
            ),
            Text::labelled("By profile", Text::verbatim(names(self.view, profiles))),
            Text::labelled("By origin", list(origins)),
            Text::labelled("By class", list(classes)),
        ]);
        let (shown, note) = self.skills_to_show(&data.skills);
        let rows: Vec<_> = shown.into_iter().map(|skill| self.skill_row(skill)).collect();
        if !rows.is_empty() {
            self.page.table(["Skill", "Origin", "Last used", "Referenced by", "Class"], rows);
        }
        self.note(note);
        self.folders(&data.folders);
    }

    fn folders(&mut self, folders: &[FolderRow]) {
        let (shown, note) = self.cap(folders, |_| ("cheaper folders", MOST_OF_A_KIND));
        let row = |folder: &FolderRow| {
            let size = format!("{} KB", thousands(folder.bytes.div_ceil(1024) as usize));
            let [skills, idle, tokens] = [folder.skills, folder.idle, folder.listing_tokens].map(thousands);
            [code(&folder.path), skills, idle, tokens, size].map(Text::from)
        };
        let rows: Vec<_> = shown.into_iter().map(row).collect();
        if !rows.is_empty() {
            self.page.paragraph(Text::labelled(
                "Cost by folder",
                "listing tokens are an estimate, paid in every conversation.",
            ));
            self.page.table(["Folder", "Skills", "Idle", "Listing tokens", "On disk"], rows);
        }
        self.note(note);
    }

    /// In a large collection, the first few of each class. Healthy skills with nothing to tell are left out first.
    fn skills_to_show<'r>(&self, skills: &'r [SkillRow]) -> (Vec<&'r SkillRow>, Option<String>) {
        if skills.len() <= self.view.limit(MOST_SKILLS) {
            return (skills.iter().collect(), None);
        }
        let mut ranked: Vec<&SkillRow> = skills.iter().collect();
        let last_used = |skill: &SkillRow| skill.usage.as_ref().and_then(|usage| usage.last_used);
        ranked.sort_by_key(|skill| {
            (skill.class, std::cmp::Reverse((last_used(skill), skill.referenced_by.len())))
        });
        let (shown, note) = self.cap(&ranked, |skill| (skill.class.label(), MOST_OF_A_KIND));
        (shown.into_iter().copied().collect(), note)
    }

    fn skill_row(&self, skill: &SkillRow) -> [Text; 5] {
        let noted = |text: &str, note: Option<&str>| {
            note.map_or_else(|| text.to_owned(), |note| format!("{text} ({note})"))
        };
        let last_used = match &skill.usage {
            Some(usage) => match usage.last_used {
                Some(date) => noted(&date.to_string(), usage.is_shared.then_some("shared")),
                None if usage.count == 0 && usage.quiet_since.is_some() => "no use recorded".to_owned(),
                None => "unknown".to_owned(),
            },
            None => "unknown".to_owned(),
        };
        let notes = Some(list(&skill.notes)).filter(|notes| !notes.is_empty());
        let tone = match skill.class {
            Class::Broken => Tone::Bad,
            Class::Healthy => Tone::Good,
            _ => Tone::Warning,
        };
        [
            Text::verbatim(&skill.label),
            Text::verbatim(noted(skill.origin, skill.source.as_deref())),
            last_used.into(),
            self.references(&skill.referenced_by),
            Text::verbatim(noted(skill.class.label(), notes.as_deref())).toned(tone),
        ]
    }

    fn references(&self, references: &[String]) -> Text {
        if references.is_empty() { "none found".into() } else { self.few(references).into() }
    }

    fn findings(&mut self, findings: &[&Finding], in_plugins: usize) {
        let (findings, on_wording): (Vec<&Finding>, Vec<_>) =
            findings.iter().partition(|finding| self.view.lists_all || !is_about_wording(finding));
        self.page.heading(2, "Findings");
        let kinds = [
            (Basis::Fact, "Facts", "read directly from the files."),
            (Basis::Inference, "Interpretations", "likely, but for you to confirm."),
        ];
        for (basis, label, meaning) in kinds {
            let of_basis: Vec<_> =
                findings.iter().copied().filter(|finding| finding.fault.basis == basis).collect();
            if !of_basis.is_empty() {
                self.page.paragraph(Text::labelled(label, meaning));
                issues::add_table(&mut self.page, self.view, "Skill", &of_basis);
            }
        }
        self.note(match on_wording.len() {
            0 => findings.is_empty().then(|| "None.".to_owned()),
            number => {
                Some(format!("`audit` shows {} on wording and style.", count(number, "lesser finding")))
            }
        });
        self.note(
            (in_plugins > 0).then(|| {
                format!("`audit` shows {} in installed plugins.", count(in_plugins, "more finding"))
            }),
        );
    }

    fn verification(&mut self, data: &InventoryData) {
        let done = &data.verification;
        let read = |kind| {
            let mut records = done
                .records
                .iter()
                .filter(|record| record.kind == kind && record.state == RecordState::Read)
                .peekable();
            records.peek().is_some().then(|| names(self.view, records.map(|record| code(&record.path))))
        };
        let from = |kind| read(kind).map(|paths| format!(", from {paths}")).unwrap_or_default();
        let periods = done
            .usage_periods
            .iter()
            .map(|period| format!("{} covers {} to {}", code(&period.source), period.first, period.last));
        let usage = if done.usage_periods.is_empty() {
            "no dated record".to_owned()
        } else {
            names(self.view, periods)
        };
        let (skills, files) =
            (count(done.skills_read, "skill"), count(done.supporting_files, "supporting file"));
        let (by_copy, by_hash) =
            (count(done.compared_with_upstream, "skill"), thousands(done.compared_with_hash_only));
        let lines = [
            ("Files", format!("{skills} and {files}, checked for frontmatter, links and safety")),
            ("Origins", read(RecordKind::Origins).unwrap_or_else(|| "no installer's record".to_owned())),
            (
                "References",
                format!(
                    "every skill, agent and command, and {}{}",
                    count(data.jobs.len(), "job"),
                    from(RecordKind::References)
                ),
            ),
            ("Usage", usage),
            ("Overlap", count(done.overlap_clusters, "cluster")),
            (
                "Drift",
                format!(
                    "{by_copy} compared with upstream{}; {by_hash} with a recorded hash alone",
                    from(RecordKind::Upstream)
                ),
            ),
        ];
        self.page.heading(2, "Verification");
        self.page.bullets(lines.map(|(label, text)| Text::labelled(label, text)));
        let network =
            if done.may_fetch { "Fetched sources were deleted again." } else { "The network was not used." };
        self.page.paragraph(format!("Nothing was changed, and no skill was run. {network}"));
    }

    fn blocked(&mut self, blocked: &[Blocked]) {
        let (shown, note) = self.cap(blocked, |blocked| kind_of(blocked.action));
        let row = |blocked: &Blocked| {
            let skills = Text::verbatim(names(self.view, &blocked.skills));
            [
                skills,
                blocked.action.label().into(),
                (&blocked.evidence).into(),
                self.few(&blocked.blockers).into(),
            ]
        };
        let rows: Vec<_> = shown.into_iter().map(row).collect();
        self.page.heading(2, "Blocked Actions");
        self.page.table(["Skill", "Action", "Evidence", "Blocked by"], rows);
        self.note(note);
    }

    fn flagged(&mut self, flags: &[Flag]) {
        let most =
            |flag: &Flag| if flag.kind == FlagKind::Security { MOST_ARCHIVALS } else { MOST_OF_A_KIND };
        let (shown, note) = self.cap(flags, |flag| (flag.kind.label(), most(flag)));
        let line = |flag: &Flag| {
            let subjects = names(self.view, flag.subjects.iter().map(code));
            Text::labelled(flag.kind.label(), format!("{subjects}: {}", flag.reason))
        };
        let lines: Vec<_> = shown.into_iter().map(line).collect();
        self.page.heading(2, "Flagged for Review");
        self.page.bullets(lines);
        self.note(note);
    }

    fn decisions(&mut self, decisions: &[Decision]) {
        let folded = if self.view.lists_all { decisions.to_vec() } else { fold_drift(decisions) };
        let (shown, note) = self.cap(&folded, |decision| kind_of(decision.action));
        let row = |decision: &Decision| {
            [
                Text::verbatim(names(self.view, &decision.skills)),
                decision.action.label().into(),
                (&decision.evidence).into(),
                decision
                    .caution
                    .map_or_else(|| "low".to_owned(), |caution| format!("medium: {caution}"))
                    .into(),
                self.references(&decision.affected_references),
                Text::default(),
            ]
        };
        let rows: Vec<_> = shown.iter().copied().map(row).collect();
        self.page.heading(2, "Decision Table");
        self.page.table(
            ["Skill", "Action", "Evidence", "Risk", "Affected references", "Decision (approve/deny)"],
            rows,
        );
        self.note(note);
        let is_folded = folded.len() < decisions.len();
        self.note(is_folded.then(|| {
            "Skills with the same drift share a row; `--all` gives each its own, and its command.".to_owned()
        }));
        self.commands(&shown);
    }

    fn commands(&mut self, decisions: &[&Decision]) {
        let line = |decision: &&Decision| {
            let subject = format!("{} {}: ", decision.action.label(), self.few(&decision.skills));
            Some(Text::verbatim(subject).then(code_span(decision.command.as_ref()?)))
        };
        let lines: Vec<_> = decisions.iter().filter_map(line).collect();
        if !lines.is_empty() {
            self.page.paragraph(Text::labelled("Commands", "run only those that you approve."));
            self.page.bullets(lines);
        }
    }
}

/// Whether it has no bearing on which skills to keep.
fn is_about_wording(finding: &Finding) -> bool {
    match finding.rule.family {
        Family::Upkeep | Family::Safety => false,
        Family::Hierarchy | Family::Portability | Family::Pai => finding.severity() < Severity::High,
        _ => finding.severity() == Severity::Low,
    }
}

fn kind_of(action: Action) -> (&'static str, usize) {
    (action.label(), if action == Action::Archive { MOST_ARCHIVALS } else { MOST_OF_A_KIND })
}
