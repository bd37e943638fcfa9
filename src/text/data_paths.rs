//! Which data files a skill reads and writes.

use super::Parsed;
use super::lead_in::introductions;
use super::paths::{PathForm, PathMention, extension};
use super::words::{Cues, Words};
use crate::base::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Reads,
    Writes,
}

#[derive(Debug)]
pub struct DataPath {
    /// From `data/` on, where the path has that folder.
    pub path: String,
    pub span: Span,
    pub access: Access,
}

impl DataPath {
    pub fn is_under_data(&self) -> bool {
        self.path.starts_with("data/")
    }
}

static DATA_EXTENSIONS: Words = Words::new("json jsonl csv tsv");
pub static WRITING: Cues = Cues::new(
    "write|writes|writing|written|save*|store|stores|stored|persist*|append*|update|updates|create|creates|\
     created|generate|generates|generated|output|outputs|export|exports|produce*|emit*|record to|log to|\
     -o|--out*|touch|写入|新建|保存|生成|创建|输出",
);
static READING: Cues = Cues::new(
    "read*|load*|check*|see|use|uses|using|from|open|import*|pull*|consult|input*|context|run|follow|读取|参见|详见",
);

pub fn find(parsed: &Parsed, paths: &[PathMention]) -> Vec<DataPath> {
    let data_path = |mention: &PathMention| {
        let path = &*mention.path;
        let in_project = path
            .split_once('/')
            .filter(|(first, _)| first.starts_with(['[', '<', '{']))
            .map(|(_, rest)| rest);
        let path = in_project.filter(|rest| rest.starts_with("data/")).unwrap_or(path);
        let is_data = path.strip_prefix("data/").map_or_else(
            || extension(path).is_some_and(|extension| DATA_EXTENSIONS.contains(extension)),
            |rest| extension(rest).is_some() || rest.ends_with('/'),
        );
        let access = is_data.then(|| access(parsed, mention.span))??;
        Some(DataPath { path: path.to_owned(), span: mention.span, access })
    };
    paths.iter().filter(|mention| mention.form == PathForm::Relative).filter_map(data_path).collect()
}

/// Decided by the nearest verb before the path, else by what introduces its list or its section.
fn access(parsed: &Parsed, span: Span) -> Option<Access> {
    static RESULTS: Cues = Cues::new("deliverable*|results");
    let of_introduction = |text| last_verb(text).or_else(|| RESULTS.any_in(text).then_some(Access::Writes));
    last_verb(parsed.source.sentence(span).0)
        .or_else(|| introductions(parsed, span.start()).find_map(of_introduction))
}

pub fn last_verb(text: &str) -> Option<Access> {
    let last = |cues: &Cues| cues.find_in(text).map(|(start, _)| start).max();
    match (last(&WRITING), last(&READING)) {
        (None, None) => None,
        (writes, reads) if writes > reads => Some(Access::Writes),
        _ => Some(Access::Reads),
    }
}
