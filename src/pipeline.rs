//! The one way from files to findings. Every command is a view of its result.

use anyhow::Result;

use crate::analysis;
use crate::finding::Finding;
use crate::model::{Collection, EntryId};
use crate::progress::Progress;
use crate::rules::engine::{self, Raised};
use crate::scan::{self, Scan, Text};
use crate::settings::Settings;
use crate::suppress::inline::{self, Comment};
use crate::suppress::reach::{self, Hazards};
use crate::suppress::{self, Suppression};

pub struct Audit<'a> {
    pub collection: Collection<'a>,
    /// Worst first, without those that are suppressed.
    pub findings: Vec<Finding>,
    pub suppression: Suppression,
}

pub fn run(settings: &Settings) -> Result<Audit<'_>> {
    let progress = Progress::start();
    let Some(unrestricted) = settings.unrestricted.as_deref() else {
        return Ok(read(settings, &progress)?.judge(|_| {}));
    };
    let mut missed = Hazards::find(unrestricted, &progress);
    let narrow = read(settings, &progress);
    if let Ok(reading) = &narrow {
        missed.strike(reading.raised.iter().flatten());
    }
    if missed.is_empty() {
        return Ok(narrow?.judge(|_| {}));
    }
    drop(narrow);
    let mut wide = read(unrestricted, &progress)?;
    reach::confine_collection(&mut wide.collection, settings, &mut wide.raised);
    Ok(wide.judge(|audit| reach::confine_findings(audit, settings, &missed)))
}

/// The collection, with what was noted in its files while their text was at hand.
struct Reading<'a> {
    collection: Collection<'a>,
    /// For each entry.
    raised: Vec<Vec<Raised>>,
    comments: Vec<(EntryId, Comment)>,
}

enum Note {
    Raised(Raised),
    Comment(Comment),
}

fn inspect(text: &Text) -> Vec<Note> {
    let raised = engine::inspect(text, crate::rules::all()).into_iter().map(Note::Raised);
    raised.chain(inline::find(text).into_iter().map(Note::Comment)).collect()
}

fn read<'a>(settings: &'a Settings, progress: &Progress) -> Result<Reading<'a>> {
    let Scan { collection, inspected } = scan::scan(settings, &inspect, progress)?;
    let mut raised = vec![Vec::new(); inspected.len()];
    let mut comments = Vec::new();
    for (index, notes) in inspected.into_iter().enumerate() {
        for note in notes {
            match note {
                Note::Raised(fault) => raised[index].push(fault),
                Note::Comment(comment) => comments.push((EntryId::new(index), comment)),
            }
        }
    }
    Ok(Reading { collection, raised, comments })
}

impl<'a> Reading<'a> {
    /// Runs the rules, then `confine`, then the ignores.
    fn judge(self, confine: impl FnOnce(&mut Audit)) -> Audit<'a> {
        let Self { mut collection, raised, comments } = self;
        analysis::upkeep::gather(&mut collection);
        collection.link();
        let findings = engine::run(&collection, raised);
        let mut audit = Audit { collection, findings, suppression: Suppression::default() };
        confine(&mut audit);
        suppress::apply(&mut audit, comments);
        audit
    }
}
