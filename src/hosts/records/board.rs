//! Hermes's task boards, each a `kanban.db`, whose tasks may list skills.
//!
//! SQLite stores those lists as plain JSON text, so the file is searched, not queried. That also
//! finds finished tasks, which errs on the side of keeping a skill.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Home;
use crate::base::paths::file_name;
use crate::disk::records;
use crate::hosts::records::job_skills::{Draft, answering};
use crate::hosts::records::reader::{RecordReader, Wanted};
use crate::model::layout::Unverified;
use crate::model::upkeep::{JobKind, RecordKind, RecordState};
use crate::text::source::Location;

const BOARD: &str = "kanban.db";
const LONGEST_NAME: usize = 128;

/// The boards are shared: a task on any of them may be given to any profile.
pub fn read(reader: &mut RecordReader, home: &Home) -> Vec<Draft> {
    let named = reader.files.children(&home.top.join("kanban/boards"));
    let folders: BTreeSet<_> = named.iter().map(PathBuf::as_path).chain([home.top, home.folder]).collect();
    let files = reader.files;
    let boards = folders.into_iter().filter(|folder| files.is_folder(folder));
    boards.filter_map(|folder| read_board(reader, home, folder)).collect()
}

fn read_board(reader: &mut RecordReader, home: &Home, folder: &Path) -> Option<Draft> {
    let board = folder.join(BOARD);
    let mut names = BTreeSet::new();
    // Recent writes are still in the log beside it.
    for path in [board.clone(), folder.join(format!("{BOARD}-wal"))] {
        let wanted = Wanted::optional(&path, RecordKind::References, home.realm);
        match reader.files.bytes_within(&path, records::MAX_JSON_BYTES) {
            Ok(bytes) => {
                let is_known = |name: &&str| !answering(reader.collection, home.realm, name).is_empty();
                names.extend(list_items(&bytes).filter(is_known).map(str::to_owned));
                reader.note(wanted, RecordState::Read);
            }
            Err(error) if error.is_absent() => {}
            Err(error) => reader.note_unreadable(wanted, error),
        }
    }
    if names.is_empty() {
        return None;
    }
    let caveat = Unverified::file(&board, "searched as text, so finished tasks count as well as open ones");
    if !reader.upkeep.unverified.contains(&caveat) {
        reader.upkeep.unverified.push(caveat);
    }
    let name = if folder == home.top || folder == home.folder { BOARD.to_owned() } else { file_name(folder) };
    let mentioned = names.into_iter().map(|name| (name, Location::file(&board))).collect();
    Some(Draft { mentioned, ..Draft::new(name, JobKind::Board, Vec::new()) })
}

/// The short quoted strings that follow a `[` or a comma.
fn list_items(bytes: &[u8]) -> impl Iterator<Item = &str> {
    memchr::memchr_iter(b'"', bytes).filter_map(|open| {
        let before = bytes[open.saturating_sub(2)..open].trim_ascii_end();
        let rest = &bytes[open + 1..bytes.len().min(open + 1 + LONGEST_NAME)];
        let close = memchr::memchr(b'"', rest).filter(|_| matches!(before.last(), Some(b'[' | b',')))?;
        str::from_utf8(&rest[..close]).ok()
    })
}
