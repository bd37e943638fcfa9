//! Codex's session logs.
//!
//! Codex has no tool for skills. It pastes one that the user names into the conversation, between
//! `<skill>` tags, and its model opens any other `SKILL.md` with a shell command.

use std::path::Path;

use serde::Deserialize;

use super::logs::{self, LogLine};
use crate::base::date::Date;
use crate::disk::records::Lenient;
use crate::hosts::records::reader::{RecordReader, Wanted};
use crate::model::layout::RealmId;
use crate::model::upkeep::RecordKind;

const SKILL_TAG: &str = "<skill>";
const SKILL_FILE: &str = "SKILL.md";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    timestamp: Lenient<String>,
    payload: Lenient<Payload>,
}

/// The listing of skills, and a command's output, name files too. Neither is among these.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Payload {
    Message { role: String, content: Vec<Part> },
    FunctionCall { arguments: String },
    CustomToolCall { input: String },
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
}

impl LogLine for Line {
    const SIGNS: &[&str] = &[SKILL_TAG, SKILL_FILE];

    fn date(&self) -> Option<Date> {
        Date::parse_lenient(self.timestamp.0.as_ref()?)
    }

    fn invoked(&self) -> Vec<&str> {
        match &self.payload.0 {
            Some(Payload::Message { role, content }) if role == "user" => {
                content.iter().filter_map(|part| pasted_skill(part.text.as_ref()?)).collect()
            }
            Some(Payload::FunctionCall { arguments: call } | Payload::CustomToolCall { input: call }) => {
                opened_skills(call).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn pasted_skill(text: &str) -> Option<&str> {
    let name = text.strip_prefix(SKILL_TAG)?.trim_start().strip_prefix("<name>")?;
    Some(name.split_once('<')?.0)
}

/// The folder of each `SKILL.md` in a command.
fn opened_skills(call: &str) -> impl Iterator<Item = &str> {
    let before_each = call.rsplit(SKILL_FILE).skip(1);
    before_each.filter_map(|before| {
        let folder = before.strip_suffix(['/', '\\'])?.trim_end_matches('\\');
        folder.rsplit(['/', '\\', ' ', '"', '\'']).next()
    })
}

pub fn read(reader: &mut RecordReader, realm: RealmId, home: &Path) {
    for (name, is_expected) in
        [("sessions", reader.collection.options.is_installed()), ("archived_sessions", false)]
    {
        let path = home.join(name);
        logs::read::<Line>(
            reader,
            Wanted { is_expected, ..Wanted::optional(&path, RecordKind::Usage, realm) },
        );
    }
}
