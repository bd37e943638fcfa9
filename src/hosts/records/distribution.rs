//! Hermes's `distribution.yaml`: a profile that was installed whole, with the paths that it owns.

use std::path::Path;

use serde::Deserialize;

use super::Home;
use crate::base::paths::file_name;
use crate::disk::records::{Lenient, OneOrMany, parse_yaml};
use crate::hosts::records::Remote;
use crate::hosts::records::reader::{Install, RecordReader, Wanted};
use crate::model::upkeep::{Origin, RecordKind};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Distribution {
    name: Lenient<String>,
    source: Lenient<String>,
    distribution_owned: OneOrMany<String>,
}

pub fn read(reader: &mut RecordReader, home: &Home) {
    let path = home.folder.join("distribution.yaml");
    let wanted = Wanted::optional(&path, RecordKind::Origins, home.realm);
    let distribution: Distribution = reader.read(wanted, parse_yaml).unwrap_or_default();
    // Its author's own copy names no source.
    let Some(source) = distribution.source.0.filter(|source| !source.is_empty()) else { return };
    let name = distribution.name.0.unwrap_or_else(|| file_name(home.folder));
    let owned = distribution.distribution_owned.0;
    let is_owned = |path: &Path| owned.is_empty() || owned.iter().any(|owned| path.starts_with(owned));
    for (skill, _) in &home.skills {
        if skill.folder().strip_prefix(home.folder).is_ok_and(is_owned) {
            let install = Install { remote: Remote::parse(&source), ..Install::default() };
            reader.claim(skill.id, Origin::Profile { name: name.clone() }, install);
        }
    }
}
