//! Claude Code's transcripts and prompt history.

use std::path::Path;

use serde::Deserialize;

use super::logs::{self, LogLine};
use crate::base::date::Date;
use crate::disk::records::Lenient;
use crate::hosts::records::reader::{RecordReader, Wanted};
use crate::model::layout::RealmId;
use crate::model::upkeep::RecordKind;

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

impl LogLine for Line {
    const SIGNS: &[&str] = &["\"Skill\"", COMMAND_TAG, "\"display\""];

    fn date(&self) -> Option<Date> {
        match self.timestamp.0.as_ref()? {
            Timestamp::Text(text) => Date::parse_lenient(text),
            Timestamp::Millis(millis) => Date::from_epoch_millis(*millis),
        }
    }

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

pub fn read(reader: &mut RecordReader, realm: RealmId, home: &Path) {
    for (name, is_expected) in
        [("projects", reader.collection.options.is_installed()), ("history.jsonl", false)]
    {
        let path = home.join(name);
        logs::read::<Line>(
            reader,
            Wanted { is_expected, ..Wanted::optional(&path, RecordKind::Usage, realm) },
        );
    }
}
