//! Hermes's `skills/.usage.json`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Home;
use crate::base::date::Date;
use crate::disk::records::{Lenient, parse_json};
use crate::hosts::records::job_skills::answering;
use crate::hosts::records::reader::{RecordReader, Wanted};
use crate::model::upkeep::{RecordKind, Usage};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Counters {
    use_count: Lenient<u64>,
    view_count: Lenient<u64>,
    last_used_at: Option<Lenient<String>>,
    last_viewed_at: Option<Lenient<String>>,
    last_patched_at: Option<Lenient<String>>,
    created_at: Option<Lenient<String>>,
    pinned: Lenient<bool>,
}

fn date(stamp: &Option<Lenient<String>>) -> Option<Date> {
    Date::parse_lenient(stamp.as_ref()?.0.as_ref()?)
}

impl Counters {
    fn usage(&self) -> Usage {
        // Viewing a skill is how the agent loads it.
        let last_used = date(&self.last_used_at).max(date(&self.last_viewed_at));
        let count = self.use_count.0.max(self.view_count.0).unwrap_or(0);
        let stamps = [&self.last_used_at, &self.last_viewed_at, &self.last_patched_at];
        // A use that cannot be dated may have been yesterday.
        let is_undated = (count > 0 && last_used.is_none())
            || stamps.iter().any(|stamp| stamp.is_some() && date(stamp).is_none());
        let quiet_since = last_used.max(date(&self.last_patched_at)).or(date(&self.created_at));
        Usage {
            last_used,
            count,
            quiet_since: quiet_since.filter(|_| !is_undated),
            is_pinned: self.pinned.0 == Some(true),
            ..Usage::default()
        }
    }
}

pub fn read(reader: &mut RecordReader, home: &Home) {
    let path = home.folder.join("skills/.usage.json");
    let wanted = Wanted::expected(&path, RecordKind::Usage, home.realm);
    let file: BTreeMap<String, Lenient<Counters>> = reader.read(wanted, parse_json).unwrap_or_default();
    let mut dates = Vec::new();
    for (name, counters) in file {
        let Some(counters) = counters.0 else { continue };
        // A job's own spelling is recorded too, such as `category/name`.
        let skills = answering(reader.collection, home.realm, name.replace(':', "/").trim_matches('/'));
        let usage = Usage { is_shared: skills.len() > 1, ..counters.usage() };
        dates.extend([date(&counters.created_at), usage.last_used, usage.quiet_since].into_iter().flatten());
        skills.iter().for_each(|(skill, _)| reader.add_usage(skill.id, home.realm, &usage));
    }
    reader.add_period(wanted, dates.into_iter());
}
