//! Hermes's `skills/.hub/lock.json`: the skills installed from its hub or a tap.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Home, bundled_manifest};
use crate::disk::records::{Lenient, parse_json};
use crate::hosts::records::job_skills::answering;
use crate::hosts::records::reader::{Install, RecordReader, Wanted};
use crate::hosts::records::{InstallHash, Remote};
use crate::model::upkeep::{Origin, RecordKind};

#[derive(Default, Deserialize)]
#[serde(default)]
struct LockFile {
    installed: BTreeMap<String, Installed>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Installed {
    source: Lenient<String>,
    identifier: Lenient<String>,
    install_path: Lenient<String>,
    content_hash: Lenient<String>,
}

pub fn read(reader: &mut RecordReader, home: &Home) {
    let path = home.folder.join("skills/.hub/lock.json");
    let wanted = Wanted::expected(&path, RecordKind::Origins, home.realm);
    let lock: LockFile = reader.read(wanted, parse_json).unwrap_or_default();
    let official = bundled_manifest::upstreams(reader, home, "optional-skills");
    for (name, installed) in lock.installed {
        let place = installed.install_path.0.map(|path| path.replace('\\', "/"));
        let found =
            answering(reader.collection, home.realm, place.as_deref().unwrap_or(&name).trim_matches('/'));
        let is_there =
            |relative: &str| place.as_ref().is_none_or(|place| place.trim_matches('/') == relative);
        let Some((skill, _)) = found.into_iter().find(|(_, found)| is_there(&found.relative)) else {
            continue;
        };

        let source = installed.source.0.unwrap_or_default();
        let identifier = installed.identifier.0.unwrap_or_else(|| source.clone());
        let remote = match source.as_str() {
            "github" => Remote::on_github(&identifier),
            "skills-sh" | "skills.sh" => Remote::on_github(identifier.trim_start_matches("skills-sh/")),
            _ => None,
        };
        let install = Install {
            hash: installed.content_hash.0.as_deref().and_then(InstallHash::hub),
            upstreams: if source == "official" { official.clone() } else { Vec::new() },
            remote,
        };
        reader.claim(skill.id, Origin::Hub { source: Remote::without_credentials(&identifier) }, install);
    }
}
