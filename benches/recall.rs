//! Plants faults in a copy of each tree and reports the share that the audit finds.
//!
//! `cargo bench --bench recall -- TREE...`
//!
//! Where to plant is decided from the text alone, never from what the audit understood of it.

#![expect(clippy::print_stdout, reason = "the result is printed")]

#[path = "support/planted.rs"]
mod planted;
mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use planted::{Finding, MOST_PER_TREE, audit, print_totals};
use serde::Deserialize;
use sha2::{Digest, Sha256};

/// Renames are planted a few at a time: many at once would also remove each other's evidence.
const SKILLS_PER_RENAME: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    DeleteNamedFile,
    /// One that another skill calls, links to, lists or declares.
    RenameReferencedSkill,
    /// One whose name other skills only put in backticks, as they do a package's.
    RenameMentionedSkill,
    CallAbsentSkill,
    BreakYaml,
    AddHomePath,
    DropRoute,
}

const KINDS: [Kind; 7] = [
    Kind::DeleteNamedFile,
    Kind::RenameReferencedSkill,
    Kind::RenameMentionedSkill,
    Kind::CallAbsentSkill,
    Kind::BreakYaml,
    Kind::AddHomePath,
    Kind::DropRoute,
];

#[derive(Deserialize)]
struct Report {
    skills: Vec<Named>,
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
    path: PathBuf,
}

struct Skill {
    name: String,
    file: PathBuf,
    folder: PathBuf,
    text: String,
}

/// One fault: the changes that make it, and what a finding must show to count.
struct Plant {
    changes: Vec<Change>,
    within: PathBuf,
    evidence: String,
}

enum Change {
    Write(PathBuf, String),
    Delete(PathBuf),
    Rename(PathBuf, PathBuf),
}

fn main() -> Result<()> {
    let mut totals = BTreeMap::<Kind, (usize, usize)>::new();
    for tree in support::trees() {
        let scratch = tempfile::tempdir()?;
        let (copy, home) = (scratch.path().join("tree"), scratch.path().join("home"));
        support::copy_tree(&tree, &copy)?;
        let clean: Report = audit(&copy, &home)?;
        let skills = shuffled_skills(&copy, &clean);
        for kind in KINDS {
            let plants: Vec<_> = skills
                .iter()
                .filter_map(|skill| plant(kind, skill, &skills, &copy))
                .take(MOST_PER_TREE)
                .collect();
            let batch = if matches!(kind, Kind::RenameReferencedSkill | Kind::RenameMentionedSkill) {
                skills.len().div_ceil(SKILLS_PER_RENAME).min(10)
            } else {
                MOST_PER_TREE
            };
            for plants in plants.chunks(batch.max(1)) {
                let undo = apply(plants.iter().flat_map(|plant| &plant.changes))?;
                let report: Report = audit(&copy, &home)?;
                apply(undo.iter().rev())?;
                let new: Vec<_> = report
                    .findings
                    .iter()
                    .filter(|finding| finding.severity != "low" && !clean.findings.contains(finding))
                    .collect();
                for plant in plants {
                    let shows = |finding: &&Finding| {
                        copy.join(&finding.path).starts_with(&plant.within)
                            && format!("{} {}", finding.rule, finding.message).contains(&plant.evidence)
                    };
                    let (found, planted) = totals.entry(kind).or_default();
                    *planted += 1;
                    if new.iter().any(shows) {
                        *found += 1;
                    } else {
                        println!(
                            "missed {kind:?} in {}: {}",
                            tree.join(plant.within.strip_prefix(&copy)?).display(),
                            plant.evidence
                        );
                    }
                }
            }
        }
    }
    print_totals(totals);
    Ok(())
}

/// An order that is the same on every run; `RECALL_SEED` draws another.
fn draw(text: &str) -> u64 {
    let digest = Sha256::digest(format!("{}{text}", std::env::var("RECALL_SEED").unwrap_or_default()));
    digest.iter().take(8).fold(0, |number, byte| number << 8 | u64::from(*byte))
}

fn shuffled_skills(tree: &Path, report: &Report) -> Vec<Skill> {
    let mut named: Vec<_> = report.skills.iter().collect();
    named.sort_by_key(|skill| draw(&skill.path.to_string_lossy()));
    let read = |skill: &Named| {
        let file = tree.join(&skill.path);
        Some(Skill {
            name: skill.name.clone(),
            folder: file.parent()?.to_owned(),
            text: fs::read_to_string(&file).ok()?,
            file,
        })
    };
    named.into_iter().filter_map(read).collect()
}

/// Makes the changes, and returns those that undo them.
fn apply<'a>(changes: impl Iterator<Item = &'a Change>) -> Result<Vec<Change>> {
    let mut undo = Vec::new();
    let saved = |path: &Path| {
        Ok::<_, anyhow::Error>(Change::Write(
            path.to_owned(),
            String::from_utf8_lossy(&fs::read(path)?).into_owned(),
        ))
    };
    for change in changes {
        match change {
            Change::Write(path, text) => {
                undo.extend(saved(path).ok());
                fs::write(path, text)?;
            }
            Change::Delete(path) => {
                undo.push(saved(path)?);
                fs::remove_file(path)?;
            }
            Change::Rename(from, to) => {
                undo.push(Change::Rename(to.clone(), from.clone()));
                fs::rename(from, to)?;
            }
        }
    }
    Ok(undo)
}

fn plant(kind: Kind, skill: &Skill, skills: &[Skill], tree: &Path) -> Option<Plant> {
    let rewrite = |text: String, evidence: &str| {
        Some(Plant {
            changes: vec![Change::Write(skill.file.clone(), text)],
            within: skill.folder.clone(),
            evidence: evidence.to_owned(),
        })
    };
    match kind {
        Kind::DeleteNamedFile => {
            let (path, relative) =
                named_files(skill).into_iter().min_by_key(|(_, relative)| draw(relative))?;
            Some(Plant {
                changes: vec![Change::Delete(path)],
                within: skill.folder.clone(),
                evidence: relative.rsplit('/').next()?.to_owned(),
            })
        }
        Kind::RenameReferencedSkill | Kind::RenameMentionedSkill => {
            (naming(skill, skills) == Some(kind)).then(|| rename(skill, skills, tree))?
        }
        Kind::CallAbsentSkill => {
            rewrite(with_paragraph(skill, "When that is done, run `/harvest-ledger`."), "harvest-ledger")
        }
        Kind::AddHomePath => {
            rewrite(with_paragraph(skill, "The notes are in /Users/kwalther/notes/today.md."), "kwalther")
        }
        Kind::BreakYaml => {
            // Faults that no host repairs.
            let breaks =
                ["tags:\n  - one\n two: three\n", "summary: \"never closed\n", "stray words with no key\n"];
            let (block, body) = skill.text.strip_prefix("---\n")?.split_once("\n---")?;
            let is_sound = serde_yaml::from_str::<serde_yaml::Mapping>(block).is_ok();
            rewrite(
                format!("---\n{block}\n{}---{body}", breaks[draw(&skill.name) as usize % breaks.len()]),
                "frontmatter-invalid",
            )
            .filter(|_| is_sound)
        }
        Kind::DropRoute => {
            let is_workflow = |relative: &String| {
                relative.to_lowercase().starts_with("workflows/") && relative.ends_with(".md")
            };
            let workflows = named_files(skill).into_iter().map(|(_, relative)| relative).filter(is_workflow);
            let workflow = workflows
                .min_by_key(|relative| draw(relative))
                .filter(|_| skill.text.to_lowercase().contains("workflow routing"))?;
            let name = workflow.rsplit('/').next()?;
            // A route may give the name with no extension.
            let stem = name.trim_end_matches(".md");
            let is_route =
                |line: &&str| line.contains(name) || (line.starts_with('|') && line.contains(stem));
            let kept: Vec<_> = skill.text.lines().filter(|line| !is_route(line)).collect();
            rewrite(kept.join("\n"), name)
        }
    }
}

/// The skill's own files whose relative path stands in its `SKILL.md` as a whole path.
fn named_files(skill: &Skill) -> Vec<(PathBuf, String)> {
    let is_own = |file: &PathBuf| {
        *file != skill.file
            && !file
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != skill.folder)
                .any(|folder| folder.join("SKILL.md").exists())
    };
    let relative = |file: PathBuf| {
        let relative = file.strip_prefix(&skill.folder).ok()?.to_str()?.replace('\\', "/");
        let is_word = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        let is_whole = |(at, _): (usize, &str)| {
            !skill.text[..at].ends_with(is_word) && !skill.text[at + relative.len()..].starts_with(is_word)
        };
        // A name with no folder may be anyone's file, unless it is linked.
        let is_named = if relative.contains('/') {
            skill.text.match_indices(&relative).any(is_whole)
        } else {
            [format!("]({relative})"), format!("](./{relative})")]
                .iter()
                .any(|link| skill.text.contains(link))
        };
        is_named.then_some((file, relative))
    };
    support::files(&skill.folder).filter(is_own).filter_map(relative).collect()
}

/// Adds a paragraph before one of the headings, or at the end.
fn with_paragraph(skill: &Skill, paragraph: &str) -> String {
    let text = &skill.text;
    let is_outside_fences =
        |at: &usize| text[..*at].lines().filter(|line| line.trim_start().starts_with("```")).count() % 2 == 0;
    let places: Vec<_> = text
        .match_indices("\n\n## ")
        .map(|(at, _)| at)
        .filter(is_outside_fences)
        .chain([text.len()])
        .collect();
    let (before, after) = text.split_at(places[draw(&skill.name) as usize % places.len()]);
    format!("{before}\n\n{paragraph}\n{after}")
}

/// The kind of rename that the skill is a subject for, by how other skills name it.
fn naming(skill: &Skill, skills: &[Skill]) -> Option<Kind> {
    let name = &skill.name;
    let quoted = format!("`{name}`");
    let forms = [
        format!("`/{name}`"),
        format!("(\"{name}\")"),
        format!("/{name}/SKILL.md"),
        format!(" {name} skill"),
        format!("{quoted} skill"),
        format!("\n- {quoted}"),
    ];
    let is_declared = |line: &str| {
        line.contains("related_skills") && line.split([' ', ',', '[', ']']).any(|word| word == name)
    };
    let others: Vec<_> =
        skills.iter().filter(|other| other.file != skill.file && other.text.contains(name)).collect();
    if others.iter().any(|other| {
        forms.iter().any(|form| other.text.contains(form)) || other.text.lines().any(is_declared)
    }) {
        return Some(Kind::RenameReferencedSkill);
    }
    others.iter().any(|other| other.text.contains(&quoted)).then_some(Kind::RenameMentionedSkill)
}

/// Gives a skill an unrelated name, so that no near miss helps.
fn rename(skill: &Skill, skills: &[Skill], tree: &Path) -> Option<Plant> {
    let name = &skill.name;
    let is_unique =
        skills.iter().filter(|other| other.name == *name || other.folder.ends_with(name)).count() == 1;
    let holds_others =
        skills.iter().any(|other| other.file != skill.file && other.file.starts_with(&skill.folder));
    if !name.contains('-') || !is_unique || holds_others {
        return None;
    }
    let new_name = format!("moved{:x}", draw(name) % 0xffff_ffff);
    let changes = vec![
        Change::Write(skill.file.clone(), support::with_name(&skill.text, &new_name)),
        Change::Rename(skill.folder.clone(), skill.folder.with_file_name(new_name)),
    ];
    Some(Plant { changes, within: tree.to_owned(), evidence: name.clone() })
}
