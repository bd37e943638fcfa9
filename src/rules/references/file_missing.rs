use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::bundle::{FileLink, Place, Whereabouts};
use crate::resolve::intent::{Intent, PathJudge, Reason};
use crate::resolve::pai;
use crate::rules::prelude::*;
use crate::text::Parsed;
use crate::text::paths::PathForm;

pub static RULE: Rule = Rule {
    id: "file-missing",
    family: Family::References,
    severity: "High for a Markdown link or a skill-anchored path in the entry's own file; Medium for a bundle \
        path, and in a supporting file; Low in doubt",
    summary: "A file that is named does not exist",
    advice: "Add each file, or remove the reference",
    explanation: "The model will try to read or run the file, and fail. Supporting files that `SKILL.md` \
        leads to are checked too, and so are paths into other skills and letter case. Where the file is \
        somewhere else, the fix gives that place. Globs, placeholders, template links, outputs, files that \
        git ignores, the user's project files and another named skill's files are not reported.",
    example: Example::new(
        Sample::Body("Read [the guide](references/guide.md)."),
        Sample::Body("Write `reports/summary.md`."),
    ),
    check: Check::Each(ANY_ENTRY, check),
};

/// A document of the entry, with its broken paths.
struct Document<'a> {
    parsed: &'a Parsed,
    judge: PathJudge<'a>,
    is_main: bool,
    links: Vec<&'a FileLink>,
}

fn check(case: &Case) -> Vec<Fault> {
    let Case { project, entry, .. } = *case;
    let files =
        entry.bundle.files.iter().enumerate().filter(|(_, file)| file.is_reachable && !file.is_template());
    let supporting =
        files.filter_map(|(index, file)| Some((Some(index), file.parsed.as_deref()?, &file.links)));
    let mut documents = Vec::new();
    for (file, parsed, links) in [(None, &entry.parsed, &entry.bundle.links)].into_iter().chain(supporting) {
        let mut links: Vec<_> = links.iter().filter(|link| link.is_broken()).collect();
        if file.is_none() && !links.is_empty() {
            let dead_routes = pai::dead_routes(project, entry);
            links.retain(|link| !dead_routes.contains(&*link.path));
        }
        let judge = PathJudge::new(project, entry, file, parsed);
        documents.push(Document { parsed, judge, is_main: file.is_none(), links });
    }
    let excused: Vec<FxHashSet<&str>> = documents.iter().map(Document::excused).collect();
    // A record that one document shows to be made at run time is so for the others too.
    let records: FxHashSet<_> = excused.iter().flatten().filter(|path| !path.ends_with(".md")).collect();
    let faults = |(document, excused): (&Document, &FxHashSet<&str>)| {
        document.faults(project, |path| excused.contains(path) || records.contains(&path))
    };
    documents.iter().zip(&excused).flat_map(faults).collect()
}

impl<'a> Document<'a> {
    fn excused(&self) -> FxHashSet<&'a str> {
        self.links.iter().filter(|link| self.judge.needs_no_file(link)).map(|link| from_top(link)).collect()
    }

    fn faults(&self, project: &Project, is_excused: impl Fn(&str) -> bool) -> Vec<Fault> {
        let links = self.links.iter().filter(|link| !is_excused(from_top(link)));
        let meant: Vec<_> = links.filter_map(|link| Some((*link, self.judge.intent(link)?))).collect();
        // The engine keeps one fault for a path, so the first of its worst carries the edits of all.
        let mut edits = FxHashMap::<&str, Vec<Edit>>::default();
        for (link, _) in meant.iter().filter(|(_, intent)| intent.is_fault()) {
            edits.entry(&link.path).or_default().extend(self.edit(link));
        }
        let mut faults: Vec<_> =
            meant.iter().map(|(link, intent)| (link, self.describe(project, link, *intent))).collect();
        faults.sort_by_key(|(_, fault)| std::cmp::Reverse(fault.severity));
        faults
            .into_iter()
            .map(|(link, fault)| fault.fixed_by(edits.remove(&*link.path).unwrap_or_default()))
            .collect()
    }

    fn describe(&self, project: &Project, link: &FileLink, intent: Intent) -> Fault {
        let is_exact = !matches!(link.form, PathForm::Relative | PathForm::Bare);
        let severity = match intent.is_fault() {
            true if is_exact && self.is_main => High,
            true => Medium,
            false => Low,
        };
        let written = format!("{}{}", self.anchor(link), link.path);
        let (message, fix) = match link.in_right_case() {
            Some(correct) => (
                format!("{} differs from the file in letter case, which fails on Linux", code(&link.path)),
                format!("Write {}", code(correct)),
            ),
            _ => (format!("{} does not exist", code(written)), self.fix(project, link, intent)),
        };
        let is_fact = intent.is_fault() && (is_exact || intent.reason == Reason::WrongCase);
        let raise = if is_fact { Fault::fact } else { Fault::inference };
        raise(severity, self.parsed.source.locate(link.span), message, fix).about(&*link.path).because(intent)
    }

    fn fix(&self, project: &Project, link: &FileLink, intent: Intent) -> String {
        match link.whereabouts.as_deref() {
            Some(Whereabouts::Found { written: Some(written), place, .. }) => {
                let change =
                    format!("Change the path to {}", code(format!("{}{written}", self.anchor(link))));
                if place.is_certain() { change } else { format!("{change} if that is the file; else add it") }
            }
            Some(Whereabouts::Found { path, .. }) if path.ends_with("SKILL.md") => {
                format!(
                    "Name the skill instead: no path to {} holds once installed",
                    code(project.display(path))
                )
            }
            Some(Whereabouts::Found { path, .. }) => format!("Copy it from {}", code(project.display(path))),
            _ if intent.is_fault() => "Add the file, or remove the reference".to_owned(),
            _ => "If the skill needs the file, add it".to_owned(),
        }
    }

    /// The replacement, where there is only one right one and the path is written without escapes.
    fn edit(&self, link: &FileLink) -> Option<Edit> {
        let text = match (link.in_right_case(), link.whereabouts.as_deref()) {
            (Some(correct), _) => correct,
            (
                _,
                Some(Whereabouts::Found {
                    written: Some(written),
                    place: Place::OwnSkill | Place::NamedSkill,
                    ..
                }),
            ) if link.form != PathForm::Relative && !written.contains([' ', '(', ')']) => written,
            _ => return None,
        };
        let at = link.span.of(self.parsed.text()).rfind(&*link.path)?;
        Some(Edit::Replace { span: Span::at(link.span.start() + at, &link.path), text: text.to_owned() })
    }

    /// What stands before the path, such as `${CLAUDE_SKILL_DIR}/`.
    fn anchor(&self, link: &FileLink) -> &str {
        let is_anchored = !matches!(link.form, PathForm::Link | PathForm::Relative);
        let anchor = link.span.of(self.parsed.text()).strip_suffix(&*link.path);
        // Of `${A:-$HOME/b}/`, only the end was taken.
        anchor
            .filter(|anchor| is_anchored && anchor.contains('{') == anchor.contains('}'))
            .unwrap_or_default()
    }
}

fn from_top(link: &FileLink) -> &str {
    link.path.trim_start_matches("../")
}
