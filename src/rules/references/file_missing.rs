use std::path::PathBuf;

use rustc_hash::FxHashSet;

use crate::base::paths::relative_between;
use crate::base::severity::Severity;
use crate::model::bundle::{FileLink, Target};
use crate::resolve::intent::path_wording::Wording;
use crate::resolve::pai;
use crate::rules::prelude::*;
use crate::text::Parsed;
use crate::text::paths::{PathForm, extension};
use crate::text::words::nearest;

pub static RULE: Rule = Rule {
    id: "file-missing",
    family: Family::References,
    severity: "High for a Markdown link or a skill-anchored path; Medium for a bundle path in code",
    summary: "A file that is named does not exist",
    advice: "Add each file, or remove the reference",
    explanation: "The model will try to read or run the file, and fail. Supporting files that `SKILL.md` \
        leads to are checked too, and so is letter case. Globs, placeholders, template links, \
        outputs, the user's project files and another named skill's files are not reported.",
    example: Example::new(
        Sample::Body("Read [the guide](references/guide.md)."),
        Sample::Body("Write `reports/summary.md`."),
    ),
    check: Check::Each(ANY_ENTRY, check),
};

fn check(case: &Case) -> Vec<Fault> {
    let entry = case.entry;
    let mut own = broken(&entry.bundle.links);
    if !own.is_empty() {
        let dead_routes = pai::dead_routes(case.project, entry);
        own.retain(|link| !dead_routes.contains(&*link.path));
    }
    let supporting = entry.bundle.files.iter().filter(|file| file.is_reachable && !is_template(&file.path));
    let supporting = supporting.filter_map(|file| Some((file.parsed.as_deref()?, broken(&file.links))));
    let mut documents: Vec<_> = [(&entry.parsed, own)].into_iter().chain(supporting).collect();
    let state: FxHashSet<_> =
        documents.iter().flat_map(|(parsed, links)| state_files(case, parsed, links)).collect();
    documents.iter_mut().for_each(|(_, links)| links.retain(|link| !state.contains(from_top(link))));
    documents.iter().flat_map(|(parsed, links)| judge(case, parsed, links)).collect()
}

/// The records that a document shows to be made at run time, which holds for the skill's other documents too.
fn state_files<'a>(case: &Case, parsed: &Parsed, links: &[&'a FileLink]) -> Vec<&'a str> {
    let wording = Wording::new(case.project, case.entry, parsed);
    let records =
        links.iter().filter(|link| matches!(extension(&link.path), Some("json" | "jsonl" | "log" | "db")));
    records
        .filter(|link| link.target == Target::Missing && wording.excuses_everywhere(link))
        .map(|link| from_top(link))
        .collect()
}

fn from_top(link: &FileLink) -> &str {
    link.path.trim_start_matches("../")
}

fn broken(links: &[FileLink]) -> Vec<&FileLink> {
    links.iter().filter(|link| matches!(link.target, Target::Missing | Target::WrongCase { .. })).collect()
}

fn judge(case: &Case, parsed: &Parsed, links: &[&FileLink]) -> Vec<Fault> {
    let wording = Wording::new(case.project, case.entry, parsed);
    let promised: Vec<_> =
        links.iter().filter(|link| link.target == Target::Missing && wording.expects_file(link)).collect();
    // What one line shows to be an output, or another skill's, is so on every line.
    let mut unexcused: FxHashSet<&str> = promised.iter().map(|link| &*link.path).collect();
    for link in links {
        if unexcused.contains(&*link.path) && wording.excuses_everywhere(link) {
            unexcused.remove(&*link.path);
        }
    }
    let misspelt = links.iter().filter_map(|link| match &link.target {
        Target::WrongCase { correct, .. } if !wording.is_illustration(link) => {
            wrong_case(parsed, link, correct)
        }
        _ => None,
    });
    let absent = promised.iter().filter(|link| unexcused.contains(&*link.path));
    absent.filter_map(|link| missing(case, parsed, link)).chain(misspelt).collect()
}

/// Links in a template lead from where its copy will be.
fn is_template(path: &str) -> bool {
    let path = path.to_lowercase();
    ["template", "example", "sample", "assets/", "fixture", "changelog"]
        .iter()
        .any(|word| path.contains(word))
}

fn severity(form: PathForm) -> Severity {
    if matches!(form, PathForm::Relative | PathForm::Bare) { Medium } else { High }
}

fn wrong_case(parsed: &Parsed, link: &FileLink, correct: &str) -> Option<Fault> {
    // `readme.md` or `Design.md` alone is as likely to be a file of the user's.
    if link.form == PathForm::Bare && !Wording::is_told_to_read(parsed, link) {
        return None;
    }
    let at = link.span.of(parsed.text()).to_ascii_lowercase().rfind(&correct.to_ascii_lowercase());
    let edit = at.map(|at| Edit::Replace {
        span: Span::at(link.span.start() + at, correct),
        text: correct.to_owned(),
    });
    let message = format!("{} differs from the file in letter case, which fails on Linux", code(&link.path));
    Some(
        Fault::fact(
            severity(link.form),
            parsed.source.locate(link.span),
            message,
            format!("Write {}", code(correct)),
        )
        .about(&*link.path)
        .fixed_by(edit),
    )
}

fn missing(case: &Case, parsed: &Parsed, link: &FileLink) -> Option<Fault> {
    let moved = moved_to(case, parsed, link);
    let is_mapped_loosely =
        link.form == PathForm::InSkillsRoot && !is_laid_out_as_installed(case, link.span.of(parsed.text()));
    if is_mapped_loosely && moved.is_some() {
        return None;
    }
    let written = if matches!(link.form, PathForm::Link | PathForm::Relative) {
        &link.path
    } else {
        link.span.of(parsed.text())
    };
    let fix = moved.map_or_else(
        || "Add the file, or remove the reference".to_owned(),
        |path| format!("Change the path to {}", code(path)),
    );
    let raise = if severity(link.form) == High { Fault::fact } else { Fault::inference };
    Some(
        raise(
            severity(link.form),
            parsed.source.locate(link.span),
            format!("{} does not exist", code(written)),
            fix,
        )
        .about(&*link.path),
    )
}

/// Whether the root is the very folder that a path such as `~/.claude/skills/…` names.
fn is_laid_out_as_installed(case: &Case, written: &str) -> bool {
    let names_own_host = case
        .project
        .realm_of(case.entry)
        .host
        .is_some_and(|host| host.facts().folder_names.iter().any(|name| written.contains(name)));
    names_own_host && case.project.root_of(case.entry).plugin.is_none()
}

/// The path as it should be written, if the file is somewhere else.
fn moved_to(case: &Case, parsed: &Parsed, link: &FileLink) -> Option<String> {
    let Case { project, entry, .. } = case;
    let name = link.path.rsplit('/').next()?;
    let in_named_skill = link.path.match_indices('/').find_map(|(slash, _)| {
        let folder = link.path[..slash].rsplit('/').next()?;
        let skill = project.entry(project.resolve(entry, folder, SKILLS).target()?);
        let rest = &link.path[slash + 1..];
        (rest == "SKILL.md" || skill.bundle.has_file(rest)).then(|| skill.folder().join(rest))
    });
    let as_agent = || {
        let stem = name.strip_suffix(".md").filter(|_| link.path.contains("agents/"))?;
        Some(project.entry(project.resolve(entry, stem, &[Kind::Agent]).target()?).path().to_owned())
    };
    let file = in_named_skill.or_else(|| in_own_bundle(entry, parsed, &link.path)).or_else(as_agent)?;
    let base = match link.form {
        PathForm::Link => parsed.source.path.parent()?.to_owned(),
        PathForm::InSkillsRoot => project.root_of(entry).path.with_file_name("skills"),
        PathForm::InPlugin => project.root_of(entry).plugin.as_ref()?.folder.clone(),
        _ => entry.folder().to_owned(),
    };
    let anchor = link
        .span
        .of(parsed.text())
        .strip_suffix(&*link.path)
        .filter(|_| link.form != PathForm::Link)
        .unwrap_or_default();
    Some(format!("{anchor}{}", relative_between(&base, &file)))
}

/// The skill's file of that name nearest to the document, else one that was renamed from it.
fn in_own_bundle(skill: &Entry, parsed: &Parsed, path: &str) -> Option<PathBuf> {
    const MOST_COMPARED: usize = 200;
    let name = path.rsplit('/').next().filter(|name| !["README.md", "SKILL.md"].contains(name))?;
    let files = || skill.bundle.files.iter().take(MOST_COMPARED);
    let distance = |file: &PathBuf| relative_between(&parsed.source.path, file).matches('/').count();
    let namesake = files()
        .filter(|file| file.name().eq_ignore_ascii_case(name))
        .map(|file| skill.folder().join(&file.path))
        .min_by_key(distance);
    namesake.or_else(|| {
        let unreached = || files().filter(|file| !file.is_reachable).map(|file| file.path.as_str());
        let is_prefixed = |other: &&str| other.strip_suffix(name).is_some_and(|rest| rest.ends_with('-'));
        // A file that is in use may be another one, unless the name is long enough to rule that out.
        let in_use = files().map(|file| file.path.as_str()).filter(|_| name.contains('-'));
        let prefixed = unreached().chain(in_use).find(is_prefixed);
        Some(skill.folder().join(prefixed.or_else(|| nearest(path, unreached()))?))
    })
}
