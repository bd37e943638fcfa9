//! Hermes's `skills/.bundled_manifest`: the skills that it ships, each with its hash when last copied.

use std::path::PathBuf;

use super::Home;
use crate::hosts::records::InstallHash;
use crate::hosts::records::job_skills::answering;
use crate::hosts::records::reader::{Install, RecordReader, Wanted};
use crate::model::Entry;
use crate::model::layout::Scope;
use crate::model::upkeep::{Origin, RecordKind};

pub fn read(reader: &mut RecordReader, home: &Home) {
    let collection = reader.collection;
    let path = home.folder.join("skills/.bundled_manifest");
    let wanted = Wanted::expected(&path, RecordKind::Origins, home.realm);
    let Some(text) = reader.read(wanted, |text| Ok(text.to_owned())) else { return };
    let upstreams = upstreams(reader, home, "skills");
    let mut first_bad_line = None;
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let (name, hex) = line.rsplit_once(':').unwrap_or((line, ""));
        let hash = InstallHash::bundled(hex.trim());
        if (hash.is_none() && !hex.trim().is_empty()) || name.contains(['{', '<', '"']) {
            first_bad_line.get_or_insert(index + 1);
        }
        let mut skills: Vec<&Entry> = (answering(collection, home.realm, name.trim()).into_iter())
            .filter(|(skill, place)| {
                skill.name == name.trim() && collection.layout.root(place.root).scope == Scope::User
            })
            .map(|(skill, _)| skill)
            .collect();
        // Of several with the name, only the hash can tell which one Hermes put there.
        if skills.len() > 1 {
            skills.retain(|skill| {
                hash.as_ref().is_some_and(|hash| hash.fits_folder(reader.files, skill.folder()))
            });
        }
        for skill in skills {
            let install = Install { hash: hash.clone(), upstreams: upstreams.clone(), remote: None };
            reader.claim(skill.id, Origin::BuiltIn, install);
        }
    }
    if let Some(line) = first_bad_line {
        reader.note_unreadable(wanted, format!("line {line} is not `name:hash`"));
    }
}

/// The folders of this name in Hermes's own code, wherever that is installed.
pub fn upstreams(reader: &RecordReader, home: &Home, name: &str) -> Vec<PathBuf> {
    let options = &reader.collection.options;
    let mut folders = vec![home.top.join("hermes-agent").join(name)];
    if options.is_installed() {
        let environment = &options.environment;
        if let Some(chosen) = environment.path_variable("HERMES_BUNDLED_SKILLS") {
            folders.insert(0, if name == "skills" { chosen } else { chosen.with_file_name(name) });
        }
        folders.extend(
            ["usr/local/lib/hermes-agent", "opt/hermes"].map(|code| environment.system_path(code).join(name)),
        );
    }
    folders.retain(|folder| reader.files.is_folder(folder));
    folders
}
