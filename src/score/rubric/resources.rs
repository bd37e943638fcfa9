//! Whether the skill supplies what the work needs, and its supporting files earn their place.

use rustc_hash::FxHashSet;

use crate::base::phrase::{code, count, some_of};
use crate::disk::Files;
use crate::model::Entry;
use crate::model::bundle::{BundledFile, is_bundle_folder};
use crate::rules::pai::{route_dead, workflow_orphan};
use crate::rules::references::{file_missing, file_unlinked};
use crate::score::body::Body;
use crate::score::line::{Form, Line};
use crate::score::scorecard::{Check, Found, Outcome, Shortfall, marks_missed};
use crate::text::prose::long_line;
use crate::text::words::Words;

/// So many shared lines are a copy, as are fewer that make up most of the body.
const COPIED_LINES: usize = 10;
const MOST_DOCUMENTS: usize = 100;
/// A supporting file is worth so many exact values in the body.
const FILE_WORTH: usize = 5;
/// A short skill is well supplied with one exact value for so many lines.
const LINES_PER_VALUE: usize = 3;

static HOUSEKEEPING: Words = Words::new(
    "readme license licence notice copying changelog contributing authors requirements package package-lock \
     tsconfig __init__ _meta agents tests test evals",
);

static LEFTOVER_EXTENSIONS: Words = Words::new("bak orig rej old swp tmp ds_store");

pub fn is_leftover(path: &str) -> bool {
    path.ends_with('~')
        || path.rsplit_once('.').is_some_and(|(_, end)| LEFTOVER_EXTENSIONS.contains_any_case(end))
}

/// The files that are there for the model, and not for people, hosts or package managers.
pub fn resources(skill: &Entry) -> impl Iterator<Item = &BundledFile> {
    skill.bundle.files.iter().filter(|file| {
        let first = file.path.split(['/', '.']).next().unwrap_or_default();
        let stem = file.name().split('.').next().unwrap_or_default();
        [first, stem].iter().all(|name| !name.is_empty() && !HOUSEKEEPING.contains_any_case(name))
            && !is_leftover(&file.path)
    })
}

pub fn checks(found: Found, body: &Body) -> Vec<Check> {
    let skill = found.skill;
    let has_resources = resources(skill).next().is_some();
    let missing = found.by(&[&file_missing::RULE, &route_dead::RULE]);
    let unused = found.by(&[&file_unlinked::RULE, &workflow_orphan::RULE]);
    vec![
        Check::new(
            "Named files exist",
            4,
            "2 for each file that is named and is not there",
            Outcome::unless(
                missing,
                if has_resources { "the files that it names exist" } else { "it needs no supporting files" },
            )
            .costing(2),
        ),
        Check::new(
            "Useful",
            1,
            "Nothing leads to a supporting document",
            Outcome::unless(unused, "every document is reachable").only_if(has_resources),
        ),
        Check::new("Not empty", 1, "A resource folder or file is empty", not_empty(found.files, skill)),
        Check::new(
            "Described",
            1,
            "`SKILL.md` names neither a folder of resources nor anything in it",
            described(skill).only_if(has_resources),
        ),
        Check::new(
            "No copy of the body",
            2,
            "A document repeats 10 long lines of the body, or most of them",
            not_copied(found.files, skill, body).only_if(has_resources),
        ),
        Check::new(
            "Supplies material",
            3,
            "1 with under 10 exact values, a file counting 5; in a padded body, 2 under 6 and 3 under 3. One value to 3 lines is enough",
            material(skill, body),
        ),
    ]
}

/// What the model could not have made up: files, commands, code, paths and thresholds.
fn material(skill: &Entry, body: &Body) -> Outcome {
    let values: FxHashSet<&str> = body.prose().flat_map(Line::exact_values).collect();
    let commands = body.commands().count();
    let in_blocks = body.lines.iter().filter(|line| matches!(line.form, Form::Code | Form::Sample));
    let blocks: FxHashSet<_> = in_blocks.filter_map(|line| line.block(&skill.parsed)).collect();
    let files = resources(skill).filter(|file| file.is_reachable).count();
    let inline = values.len() + commands + blocks.len();
    let is_dense = values.len() + commands > 1 && inline * LINES_PER_VALUE >= body.guidance().count();
    let points = marks_missed(inline + files * FILE_WORTH, &[10, 6, 3]);
    if points == 0 || is_dense {
        return Outcome::met("it supplies exact material to work with");
    }
    Outcome::lost(
        format!("It supplies {} and {}", count(inline, "exact value"), count(files, "supporting file")),
        "Add what the model cannot guess: the commands, paths and thresholds, or a script, template or reference",
    )
    // Sound advice may need no material.
    .costing(if body.is_padded() { points } else { 1 })
}

fn not_empty(files: &Files, skill: &Entry) -> Outcome {
    let bundle = &skill.bundle;
    let is_hollow = |folder: &&String| {
        // PAI's TitleCase style requires `Tools/` even when it is empty.
        is_bundle_folder(folder)
            && *folder != "Tools"
            && bundle.files_in(folder).iter().all(|file| file.name().starts_with('.'))
    };
    // A link that was not followed has no size either.
    let is_blank = |file: &&BundledFile| file.bytes == 0 && !files.is_link(&skill.folder().join(&file.path));
    let folders = bundle.folders.iter().filter(is_hollow).map(|folder| format!("{folder}/"));
    let empty = folders.chain(resources(skill).filter(is_blank).map(|file| file.path.clone()));
    let empty: Vec<_> = empty.map(code).collect();
    let fix = format!("Fill or delete {}", some_of(&empty, 4));
    let shortfall = |path| Shortfall { evidence: format!("{path} is empty"), fix: fix.clone() };
    let shortfalls: Vec<_> = empty.iter().map(shortfall).collect();
    let applies = !shortfalls.is_empty() || resources(skill).next().is_some();
    Outcome::unless(shortfalls, "none is empty").only_if(applies)
}

fn described(skill: &Entry) -> Outcome {
    let mut folders: Vec<&str> =
        resources(skill).filter_map(|file| Some(file.path.split_once('/')?.0)).collect();
    folders.dedup();
    folders.retain(|folder| !skill.bundle.files_in(folder).iter().any(|file| file.is_reachable));
    if folders.is_empty() {
        return Outcome::met("each folder is described");
    }
    let folders = some_of(folders.iter().map(|folder| code(format!("{folder}/"))), 4);
    Outcome::lost(
        format!("`SKILL.md` never leads to {folders}"),
        format!("Say what {folders} is for, or delete it"),
    )
}

/// The scan keeps no supporting text, so the documents are read again here.
fn not_copied(files: &Files, skill: &Entry, body: &Body) -> Outcome {
    let own: FxHashSet<&str> = body.prose().filter_map(|line| long_line(line.text)).collect();
    let enough = COPIED_LINES.min(own.len() * 2 / 3).max(3);
    // A file of no size is empty, or a link out of the folder, which is never followed.
    let documents =
        resources(skill).filter(|file| own.len() >= enough && file.is_markdown() && file.bytes > 0);
    for file in documents.take(MOST_DOCUMENTS) {
        let Ok(read) = files.text(&skill.folder().join(&file.path)) else { continue };
        let shared: FxHashSet<&str> =
            read.text.lines().filter_map(long_line).filter(|line| own.contains(line)).collect();
        if shared.len() >= enough {
            return Outcome::lost(
                format!("{} repeats {} of the body", code(&file.path), count(shared.len(), "line")),
                format!("Keep that text in either `SKILL.md` or {}", code(&file.path)),
            );
        }
    }
    Outcome::met("none repeats the body")
}
