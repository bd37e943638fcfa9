//! The skills that the hosts' own files depend on: instruction files, hooks, settings and manifests.

use crate::hosts::ANCHORS;
use crate::hosts::records::reader::{RecordReader, Wanted};
use crate::model::host_file::{Content, HostFile, HostFileKind};
use crate::model::layout::RealmId;
use crate::model::upkeep::{Job, JobKind, JobSkill, RecordKind, RecordState};
use crate::model::{Collection, Entry, Kind};
use crate::text::references::References;
use crate::text::source::{Location, Source};
use crate::text::{Parsed, paths};

pub fn read(reader: &mut RecordReader) {
    let collection = reader.collection;
    for file in collection.host_files.iter().filter(|file| file.is_active) {
        let (kind, named) = match (&file.content, file.kind) {
            (Content::None, _) => continue,
            (Content::Markdown(parsed), _) => (JobKind::Instructions, names_in_prose(parsed)),
            // To be listed is no sign of being used.
            (_, HostFileKind::Manifest | HostFileKind::Marketplace)
                if collection.options.evidence.inventory =>
            {
                continue;
            }
            (_, HostFileKind::Manifest | HostFileKind::Marketplace) => {
                (JobKind::Manifest, listed(collection, file))
            }
            (Content::Text(source), HostFileKind::Settings) => {
                (JobKind::Settings, paths_into_skills(source).collect())
            }
            (Content::Text(source), _) => (JobKind::Hook, paths_into_skills(source).collect()),
        };
        let realms = collection.realms_reading(file);
        let Some(&realm) = realms.first() else { continue };
        if matches!(kind, JobKind::Instructions | JobKind::Settings) {
            reader.note(Wanted::optional(&file.path, RecordKind::References, realm), RecordState::Read);
        }
        let skills: Vec<_> =
            named.into_iter().filter_map(|named| known(collection, &realms, named)).collect();
        if !skills.is_empty() {
            reader.upkeep.jobs.push(Job {
                name: collection.display(&file.path),
                kind,
                is_active: true,
                realm,
                skills,
            });
        }
    }
}

fn known(
    collection: &Collection,
    realms: &[RealmId],
    (name, location): (String, Location),
) -> Option<JobSkill> {
    let resolutions = realms.iter().map(|&realm| collection.resolve_in(realm, &name, &[Kind::Skill]));
    let found: Vec<_> = resolutions.filter(|resolution| resolution.target().is_some()).collect();
    let mut targets: Vec<_> = found.iter().filter_map(|resolution| resolution.target()).collect();
    targets.dedup();
    Some(JobSkill { resolution: *found.first()?, targets, name, location, obstacle: None })
}

/// The skills whose own folders a manifest lists.
fn listed(collection: &Collection, file: &HostFile) -> Vec<(String, Location)> {
    let named = |component: &crate::model::host_file::Component| {
        let namesakes = collection.names.all(&crate::base::paths::file_name(&component.path));
        let skill: &Entry = namesakes
            .iter()
            .map(|&id| collection.entry(id))
            .find(|entry| entry.folder() == component.path)?;
        let plugin = collection.root_of(skill).plugin.as_ref()?;
        Some((format!("{}:{}", plugin.name, skill.name), component.location.clone()))
    };
    file.declared.components.iter().filter_map(named).collect()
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
