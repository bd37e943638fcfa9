//! What a host reads in every conversation, such as `CLAUDE.md` and the hooks in its settings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::base::paths::file_name;
use crate::hosts::ANCHORS;
use crate::hosts::records::reader::RecordReader;
use crate::model::Kind;
use crate::model::bundle::is_markdown;
use crate::model::layout::{Layout, RealmId, Scope};
use crate::model::upkeep::{Job, JobKind, JobSkill};
use crate::text::references::References;
use crate::text::source::{Location, Source};
use crate::text::{Parsed, paths};

pub fn read(reader: &mut RecordReader) {
    let collection = reader.collection;
    for (realm, path) in files(&collection.layout) {
        let Some(source) = reader.is_in_scope(&path).then(|| reader.read_source(&path, realm)).flatten()
        else {
            continue;
        };
        let (kind, named) = if is_markdown(&file_name(&path)) {
            (JobKind::Instructions, names_in_prose(&Parsed::parse(source)))
        } else {
            (JobKind::Settings, paths_into_skills(&source).collect())
        };
        let known = |(name, location): (String, Location)| {
            let resolution = collection.resolve_in(realm, &name, &[Kind::Skill]);
            Some(JobSkill { targets: vec![resolution.target()?], name, location, resolution, obstacle: None })
        };
        let skills: Vec<_> = named.into_iter().filter_map(known).collect();
        if !skills.is_empty() {
            reader.upkeep.jobs.push(Job {
                name: collection.display(&path),
                kind,
                is_active: true,
                realm,
                skills,
            });
        }
    }
}

/// Each host's files in its own folder and, for a project, in the project's.
fn files(layout: &Layout) -> BTreeSet<(RealmId, PathBuf)> {
    let mut files = BTreeSet::new();
    for root in layout.roots.iter().filter(|root| root.kind == Kind::Skill) {
        let realm = layout.realm(root.realm);
        let Some(host) = realm.host else { continue };
        let levels = if root.scope == Scope::Project { 2 } else { 0 };
        let folders = root.path.ancestors().skip(1).take(levels).chain([realm.home.as_path()]);
        let in_folder = |folder: &Path| {
            host.facts()
                .instruction_files
                .iter()
                .map(|name| (root.realm, folder.join(name)))
                .collect::<Vec<_>>()
        };
        files.extend(folders.flat_map(in_folder));
    }
    files
}

pub fn paths_into_skills(source: &Source) -> impl Iterator<Item = (String, Location)> {
    paths::skill_folders(&source.text)
        .map(|(at, name)| (name.to_owned(), Location::line(&source.path, source.line(at))))
}

fn names_in_prose(parsed: &Parsed) -> Vec<(String, Location)> {
    let source = &parsed.source;
    let found = References::find(parsed, &ANCHORS, true).mentions.into_iter();
    found
        .map(|mention| (mention.name.into(), Location::line(&source.path, source.line(mention.span.start()))))
        .collect()
}
