//! The one way from files to findings. Every command is a view of its result.

pub mod download;
pub mod suppress;

use anyhow::Result;
use suppress::Suppression;
use suppress::inline::{self, Comment};
use suppress::untrusted::{self, Hazards};

use crate::base::progress::Progress;
use crate::config::Config;
use crate::disk::Files;
use crate::model::options::Options;
use crate::model::{Collection, EntryId};
use crate::resolve::Project;
use crate::rules::engine::{self, Raised};
use crate::rules::finding::Finding;
use crate::scan::{self, Scan};
use crate::text::FileText;

pub struct Audit {
    pub files: Files,
    pub config: Config,
    pub project: Project,
    /// Worst first, without those that are suppressed.
    pub findings: Vec<Finding>,
    pub suppression: Suppression,
}

pub fn run(files: &Files, options: &Options, config: &Config) -> Result<Audit> {
    run_amended(files, options, config, |_| {})
}

/// `amend` may change the findings before the config and the ignores have their say.
pub fn run_amended(
    files: &Files,
    options: &Options,
    config: &Config,
    amend: impl Fn(&mut Audit),
) -> Result<Audit> {
    let progress = Progress::start();
    let Some(unrestricted) = untrusted::unrestricted(files, options, config) else {
        return Ok(read(files, options, &progress)?.judge(files, config, amend));
    };
    let mut missed = Hazards::find(files, &unrestricted, &progress);
    let narrow = read(files, &Options { focus: Vec::new(), ..options.clone() }, &progress);
    if let Ok(reading) = &narrow {
        missed.strike(files, reading.raised.iter().flatten());
    }
    if missed.is_empty() {
        return Ok(narrow?.judge(files, config, amend));
    }
    drop(narrow);
    let mut wide = read(files, &unrestricted, &progress)?;
    untrusted::confine_collection(&mut wide.collection, options, &mut wide.raised);
    Ok(wide.judge(files, config, |audit| {
        amend(audit);
        untrusted::confine_findings(audit, options, &missed)
    }))
}

/// The collection, with what was noted in its files while their text was at hand.
struct Reading {
    collection: Collection,
    /// For each entry, then for each host file.
    raised: Vec<Vec<Raised>>,
    comments: Vec<(Option<EntryId>, Comment)>,
}

enum Note {
    Raised(Raised),
    Comment(Comment),
}

fn inspect(text: &FileText) -> Vec<Note> {
    let raised = engine::inspect(text, crate::rules::all()).into_iter().map(Note::Raised);
    raised.chain(inline::find(text).into_iter().map(Note::Comment)).collect()
}

fn read(files: &Files, options: &Options, progress: &Progress) -> Result<Reading> {
    let Scan { collection, inspected } = scan::scan(files, options, &inspect, progress)?;
    let mut raised = vec![Vec::new(); inspected.len()];
    let mut comments = Vec::new();
    for (index, notes) in inspected.into_iter().enumerate() {
        for note in notes {
            match note {
                Note::Raised(fault) => raised[index].push(fault),
                Note::Comment(comment) => {
                    comments.push((collection.entries.get(index).map(|entry| entry.id), comment))
                }
            }
        }
    }
    Ok(Reading { collection, raised, comments })
}

impl Reading {
    /// Runs the rules, then `confine`, then the ignores.
    fn judge(self, files: &Files, config: &Config, confine: impl FnOnce(&mut Audit)) -> Audit {
        let Self { mut collection, raised, comments } = self;
        scan::upkeep::gather(files, &mut collection);
        let project = Project::new(collection);
        let findings = engine::run(&project, raised);
        let (files, config) = (files.clone(), config.clone());
        let mut audit = Audit { files, config, project, findings, suppression: Suppression::default() };
        confine(&mut audit);
        suppress::apply(&mut audit, comments);
        audit
    }
}
