//! Claude Code's transcripts and prompt history, streamed.
//!
//! They are private and can run to gigabytes. Nothing leaves this file but dates and the names of
//! skills that exist.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use memchr::memmem::Finder;
use rayon::prelude::*;
use serde::Deserialize;

use super::claude_counters::add_use;
use crate::base::date::Date;
use crate::base::phrase::count;
use crate::disk::Files;
use crate::disk::records::Lenient;
use crate::hosts::records::reader::{RecordReader, Wanted};
use crate::model::layout::RealmId;
use crate::model::names::Names;
use crate::model::upkeep::{RecordKind, RecordState};
use crate::text::words::slug;

/// Longer lines hold pasted files and images.
const LONGEST_LINE: u64 = 1024 * 1024;
const COMMAND_TAG: &str = "<command-name>";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    #[serde(rename = "type")]
    role: Lenient<String>,
    timestamp: Lenient<Timestamp>,
    message: Option<Message>,
    /// What was typed, in the prompt history.
    display: Lenient<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Timestamp {
    Text(String),
    Millis(i64),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    content: Lenient<Content>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Blocks(Vec<Lenient<Block>>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    name: Option<String>,
    input: Option<Input>,
    text: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    skill: Option<String>,
    /// The field's earlier name.
    command: Option<String>,
}

impl Line {
    fn parse(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).ok()
    }

    fn date(&self) -> Option<Date> {
        match self.timestamp.0.as_ref()? {
            Timestamp::Text(text) => Date::parse_lenient(text),
            Timestamp::Millis(millis) => Date::from_epoch_millis(*millis),
        }
    }

    /// The skills that the model called or the user typed. One that is only talked about is not used.
    fn invoked(&self) -> Vec<&str> {
        let is_typed = self.role.0.as_deref() == Some("user");
        let mut names = Vec::new();
        names.extend(
            self.display.0.as_ref().and_then(|typed| typed.strip_prefix('/')?.split_whitespace().next()),
        );
        match self.message.as_ref().and_then(|message| message.content.0.as_ref()) {
            Some(Content::Text(text)) if is_typed => names.extend(typed_command(text)),
            Some(Content::Blocks(blocks)) => {
                for block in blocks.iter().filter_map(|block| block.0.as_ref()) {
                    let call = block.input.as_ref().filter(|_| block.name.as_deref() == Some("Skill"));
                    names.extend(call.and_then(|input| input.skill.as_deref().or(input.command.as_deref())));
                    names.extend(block.text.as_deref().filter(|_| is_typed).and_then(typed_command));
                }
            }
            _ => {}
        }
        names
    }
}

fn typed_command(text: &str) -> Option<&str> {
    Some(text.split_once(COMMAND_TAG)?.1.split_once('<')?.0)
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

pub fn read(reader: &mut RecordReader, realm: RealmId, home: &Path) {
    let collection = reader.collection;
    for (name, is_expected) in [("projects", collection.options.is_installed()), ("history.jsonl", false)] {
        let path = home.join(name);
        let wanted = Wanted { is_expected, ..Wanted::optional(&path, RecordKind::Usage, realm) };
        if !reader.is_in_scope(&path) || !reader.files.exists(&path) {
            reader.note(wanted, RecordState::Absent);
            continue;
        }
        let tally = tally_below(reader.files, &path, &collection.names);
        match (tally.unreadable_files, tally.long_lines) {
            (0, 0) => reader.note(wanted, RecordState::Read),
            (0, lines) => {
                reader.note_unreadable(wanted, format!("skipped {} of over 1 MiB", count(lines, "line")))
            }
            (files, _) => {
                reader.note_unreadable(wanted, format!("{} could not be read", count(files, "file")))
            }
        }
        reader.add_period(wanted, tally.period.into_iter().flat_map(<[Date; 2]>::from));
        tally.uses.iter().for_each(|(name, &(date, number))| add_use(reader, realm, name, date, number));
    }
}

fn tally_below(files: &Files, path: &Path, names: &Names) -> Tally {
    let unreadable = || Tally { unreadable_files: 1, ..Tally::default() };
    let is_transcript = |path: &PathBuf| {
        path.extension().is_some_and(|extension| extension == "jsonl") && files.is_file(path)
    };
    let below = files.below(path, 8, &[]).map(|found| Some(found.ok()?.path));
    let paths: Vec<Option<PathBuf>> = below.filter(|path| path.as_ref().is_none_or(is_transcript)).collect();
    (paths.into_par_iter())
        .map(|file| {
            file.and_then(|file| tally_file(files.stream(&file).ok()?, names).ok()).unwrap_or_else(unreadable)
        })
        .reduce(Tally::default, Tally::merge)
}

/// Parses only the lines that may hold a use, and the first and last that have a time.
fn tally_file(mut reader: impl BufRead, names: &Names) -> io::Result<Tally> {
    let signs = ["\"Skill\"", COMMAND_TAG, "\"display\""].map(Finder::new);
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
        if let Some(line) = (may_hold_use || tally.period.is_none()).then(|| Line::parse(&bytes)).flatten() {
            tally.cover(line.date());
            for name in line.invoked().into_iter().filter(|name| !names.all(name).is_empty()) {
                tally.add_uses(slug(name), line.date(), 1);
            }
        }
        if time_sign.find(&bytes).is_some() {
            std::mem::swap(&mut bytes, &mut last_timed);
        }
    }
    tally.cover(Line::parse(&last_timed).and_then(|line| line.date()));
    Ok(tally)
}
