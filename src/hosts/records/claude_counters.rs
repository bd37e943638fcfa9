//! `skillUsage` in Claude Code's `.claude.json`. The rest of that file is private, and is not kept.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::base::date::Date;
use crate::disk::records::{Lenient, parse_json};
use crate::hosts::records::reader::{RecordReader, Wanted};
use crate::model::layout::RealmId;
use crate::model::upkeep::RecordKind;

const FILE: &str = ".claude.json";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct State {
    skill_usage: Option<BTreeMap<String, Lenient<Counter>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Counter {
    usage_count: Lenient<u64>,
    last_used_at: Lenient<f64>,
}

pub fn read(reader: &mut RecordReader, realm: RealmId, home: &Path) {
    let options = &reader.collection.options;
    let is_moved = options.is_installed() && options.environment.variable("CLAUDE_CONFIG_DIR").is_some();
    let path = if is_moved { home.join(FILE) } else { home.with_file_name(FILE) };
    if !reader.is_in_scope(&path) {
        return;
    }
    let wanted =
        Wanted { is_expected: options.is_installed(), ..Wanted::optional(&path, RecordKind::Usage, realm) };
    let state: State = reader.read(wanted, parse_json).unwrap_or_default();
    let mut dates = Vec::new();
    for (name, counter) in state.skill_usage.unwrap_or_default() {
        let Some(counter) = counter.0 else { continue };
        let millis = counter.last_used_at.0.filter(|&millis| millis > 0.0);
        let last_used = millis.and_then(|millis| Date::from_epoch_millis(millis as i64));
        dates.extend(last_used);
        reader.add_uses(realm, &name, last_used, counter.usage_count.0.unwrap_or(0));
    }
    reader.add_period(wanted, dates.into_iter());
}
