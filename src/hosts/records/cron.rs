//! Hermes's `cron/jobs.json`: scheduled jobs, in every shape that it accepts.

use serde::Deserialize;
use serde_json::Value;

use super::{Home, instructions};
use crate::base::paths::normalize;
use crate::disk::records::{Lenient, OneOrMany, parse_json};
use crate::hosts::records::job_skills::Draft;
use crate::hosts::records::reader::{RecordReader, Wanted};
use crate::model::upkeep::{JobKind, RecordKind};
use crate::text::source::{Location, Source};

#[derive(Default, Deserialize)]
#[serde(default)]
struct CronJob {
    id: Lenient<String>,
    name: Lenient<String>,
    prompt: Lenient<String>,
    script: Lenient<String>,
    skills: Option<OneOrMany<Lenient<String>>>,
    skill: Lenient<String>,
    enabled: Lenient<bool>,
    state: Lenient<String>,
    no_agent: Lenient<bool>,
}

pub fn read(reader: &mut RecordReader, home: &Home) -> Vec<Draft> {
    let path = home.folder.join("cron/jobs.json");
    let wanted = Wanted {
        is_expected: !home.skills.is_empty(),
        ..Wanted::optional(&path, RecordKind::References, home.realm)
    };
    let Some((text, jobs)) = reader.read(wanted, |text| Ok((text.to_owned(), parse(text)?))) else {
        return Vec::new();
    };
    let mut finder = Finder { source: Source::new(path.as_path().into(), text), job_start: 0 };
    let mut drafts = Vec::new();
    for (index, job) in jobs.into_iter().enumerate() {
        match Some(job).filter(Value::is_object).and_then(|job| CronJob::deserialize(job).ok()) {
            Some(job) => {
                let script = job.script.0.as_deref().map(|script| named_in_script(reader, home, script));
                drafts.extend(draft(job, index + 1, &mut finder).map(|mut draft| {
                    draft.mentioned.extend(script.unwrap_or_default());
                    draft
                }));
            }
            None => reader
                .note_unreadable(wanted, format!("job {} is not in a shape that Hermes writes", index + 1)),
        }
    }
    drafts
}

/// The skills that a job's script has paths into. Hermes runs only those under `scripts/`.
fn named_in_script(reader: &mut RecordReader, home: &Home, script: &str) -> Vec<(String, Location)> {
    let folder = home.folder.join("scripts");
    let path = normalize(&folder.join(script));
    let is_wanted = reader.collection.options.evidence.usage && path.starts_with(&folder);
    let source = is_wanted.then(|| reader.read_source(&path, home.realm)).flatten();
    source.iter().flat_map(instructions::paths_into_skills).collect()
}

fn parse(text: &str) -> Result<Vec<Value>, String> {
    // Hermes lets raw control characters stand in strings.
    let file = parse_json(text)
        .or_else(|error| parse_json(&text.replace(char::is_control, " ")).map_err(|_| error))?;
    let jobs = match file {
        Value::Object(mut fields) if fields.is_empty() || fields.contains_key("jobs") => {
            fields.remove("jobs")
        }
        Value::Array(jobs) => return Ok(jobs),
        _ => return Err("holds no list of jobs".to_owned()),
    };
    match jobs {
        None | Some(Value::Null) => Ok(Vec::new()),
        Some(Value::Array(jobs)) => Ok(jobs),
        Some(Value::Object(by_id)) => Ok(by_id.into_values().collect()),
        Some(_) => Err("`jobs` is not a list".to_owned()),
    }
}

/// `None` for a job that has run for the last time.
fn draft(job: CronJob, number: usize, finder: &mut Finder) -> Option<Draft> {
    let state = job.state.0.as_deref();
    let is_active = job.enabled.0.unwrap_or(!matches!(state, Some("paused" | "completed")));
    let name = job.name.0.filter(|name| !name.trim().is_empty()).or(job.id.0);
    let start = finder.enter(name.as_deref());
    if !is_active && state == Some("completed") {
        return None;
    }
    let has_agent = job.no_agent.0 != Some(true);
    // `skills` wins over the older `skill` even when it is empty.
    let listed = job.skills.map_or_else(|| vec![job.skill], |skills| skills.0).into_iter();
    let listed = (listed.filter_map(|name| name.0))
        .filter(|name| has_agent && !name.trim().is_empty())
        .map(|name| (name.trim().to_owned(), finder.locate(&name)))
        .collect();
    let texts = job.prompt.0.iter().filter(|_| has_agent).chain(&job.script.0);
    let mentioned =
        texts.flat_map(|text| possible_names(text)).map(|name| (name.to_owned(), start.clone())).collect();
    let name = name.unwrap_or_else(|| format!("job {number}"));
    Some(Draft { name, kind: JobKind::Scheduled, is_active, listed, mentioned })
}

/// The words of a prompt that are marked as names: compound, in backticks or a path, or beside "skill".
fn possible_names(text: &str) -> Vec<&str> {
    let is_name_part = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let words: Vec<&str> = text.split_whitespace().collect();
    let says_skill =
        |index: usize| words.get(index).is_some_and(|word| word.to_lowercase().starts_with("skill"));
    let mut names = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let is_marked = word.starts_with(['/', '`'])
            || word.contains("skill")
            || says_skill(index + 1)
            || index.checked_sub(1).is_some_and(says_skill);
        let parts = word.split(|c| !is_name_part(c)).filter(|part| !part.is_empty());
        names.extend(parts.filter(|part| is_marked || part.contains('-')));
    }
    names
}

/// Finds the lines of values, which the JSON parser does not keep. Jobs are entered in order.
struct Finder {
    source: Source,
    job_start: usize,
}

impl Finder {
    fn enter(&mut self, name: Option<&str>) -> Location {
        let start = name.and_then(|name| self.offset_of(name));
        self.job_start = start.map_or(self.job_start, |start| start + 1);
        self.line_at(start)
    }

    fn locate(&self, value: &str) -> Location {
        self.line_at(self.offset_of(value))
    }

    fn offset_of(&self, value: &str) -> Option<usize> {
        Some(self.job_start + self.source.text[self.job_start..].find(&Value::from(value).to_string())?)
    }

    fn line_at(&self, offset: Option<usize>) -> Location {
        let path = &self.source.path;
        offset.map_or_else(|| Location::file(path), |offset| Location::line(path, self.source.line(offset)))
    }
}
