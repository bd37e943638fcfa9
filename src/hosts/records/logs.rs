//! Streams a host's conversation logs, one JSON value a line.
//!
//! They are private and can run to gigabytes. Nothing leaves this file but dates and the names of
//! skills that exist.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use memchr::memmem::Finder;
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use crate::base::date::Date;
use crate::base::phrase::count;
use crate::disk::Files;
use crate::hosts::records::reader::{RecordReader, Wanted};
use crate::model::names::Names;
use crate::model::upkeep::RecordState;
use crate::text::words::slug;

/// Longer lines hold pasted files and images.
const LONGEST_LINE: u64 = 1024 * 1024;

/// A line of one host's logs.
pub trait LogLine: DeserializeOwned {
    /// A line with none of these holds no use, and is not parsed.
    const SIGNS: &[&str];

    fn date(&self) -> Option<Date>;

    /// The skills that the model called or the user typed. One that is only talked about is not used.
    fn invoked(&self) -> Vec<&str>;
}

fn parse<Line: LogLine>(bytes: &[u8]) -> Option<Line> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).ok()
}

#[derive(Default)]
struct Tally {
    /// Each name's last use and number of uses.
    uses: BTreeMap<String, (Option<Date>, u64)>,
    period: Option<(Date, Date)>,
    unreadable_files: usize,
    /// Lines that may hold a use, and were too long to parse.
    long_lines: usize,
}

impl Tally {
    fn add_uses(&mut self, name: String, date: Option<Date>, number: u64) {
        let (last, total) = self.uses.entry(name).or_default();
        (*last, *total) = (date.max(*last), *total + number);
    }

    fn cover(&mut self, dates: impl IntoIterator<Item = Date>) {
        for date in dates {
            let (first, last) = self.period.unwrap_or((date, date));
            self.period = Some((first.min(date), last.max(date)));
        }
    }

    fn merge(mut self, other: Self) -> Self {
        other.uses.into_iter().for_each(|(name, (date, number))| self.add_uses(name, date, number));
        self.cover(other.period.into_iter().flat_map(<[Date; 2]>::from));
        self.unreadable_files += other.unreadable_files;
        self.long_lines += other.long_lines;
        self
    }
}

/// Reads a log, or all those below a folder.
pub fn read<Line: LogLine>(reader: &mut RecordReader, wanted: Wanted) {
    if !reader.is_in_scope(wanted.path) || !reader.files.exists(wanted.path) {
        return reader.note(wanted, RecordState::Absent);
    }
    let tally = tally_below::<Line>(reader.files, wanted.path, &reader.collection.names);
    match (tally.unreadable_files, tally.long_lines) {
        (0, 0) => reader.note(wanted, RecordState::Read),
        (0, lines) => {
            reader.note_unreadable(wanted, format!("skipped {} of over 1 MiB", count(lines, "line")))
        }
        (files, _) => reader.note_unreadable(wanted, format!("{} could not be read", count(files, "file"))),
    }
    reader.add_period(wanted, tally.period.into_iter().flat_map(<[Date; 2]>::from));
    tally.uses.iter().for_each(|(name, &(date, number))| reader.add_uses(wanted.realm, name, date, number));
}

fn tally_below<Line: LogLine>(files: &Files, path: &Path, names: &Names) -> Tally {
    let unreadable = || Tally { unreadable_files: 1, ..Tally::default() };
    let tally = |path: PathBuf| match path.extension().and_then(|extension| extension.to_str()) {
        Some("jsonl") if files.is_file(&path) => tally_file::<Line>(files.stream(&path).ok()?, names).ok(),
        // A compressed log may hold a use.
        Some("zst") => None,
        _ => Some(Tally::default()),
    };
    let paths: Vec<Option<PathBuf>> = files.below(path, 8, &[]).map(|found| Some(found.ok()?.path)).collect();
    let tallies = paths.into_par_iter().map(|path| path.and_then(tally).unwrap_or_else(unreadable));
    tallies.reduce(Tally::default, Tally::merge)
}

/// Parses only the lines that may hold a use, and the first and last that have a time.
fn tally_file<Line: LogLine>(mut reader: impl BufRead, names: &Names) -> io::Result<Tally> {
    let signs: Vec<_> = Line::SIGNS.iter().map(Finder::new).collect();
    let time_sign = Finder::new("\"timestamp\"");
    let (mut tally, mut bytes, mut last_timed) = (Tally::default(), Vec::new(), Vec::new());
    loop {
        bytes.clear();
        let length = reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
        if length == 0 {
            break;
        }
        let may_hold_use = signs.iter().any(|sign| sign.find(&bytes).is_some());
        if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
            tally.long_lines += usize::from(may_hold_use);
            continue;
        }
        if let Some(line) = (may_hold_use || tally.period.is_none()).then(|| parse::<Line>(&bytes)).flatten()
        {
            tally.cover(line.date());
            for name in line.invoked().into_iter().filter(|name| !names.all(name).is_empty()) {
                tally.add_uses(slug(name), line.date(), 1);
            }
        }
        if time_sign.find(&bytes).is_some() {
            std::mem::swap(&mut bytes, &mut last_timed);
        }
    }
    tally.cover(parse::<Line>(&last_timed).and_then(|line| line.date()));
    Ok(tally)
}
