//! Works out what Hermes would load for each name that a job lists.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Home;
use super::reader::RecordReader;
use crate::base::paths::{file_name, slashed};
use crate::base::phrase::code;
use crate::disk::Files;
use crate::hosts::hermes;
use crate::model::layout::{RealmId, Unverified};
use crate::model::names::Resolution;
use crate::model::upkeep::{Job, JobKind, JobSkill, Obstacle};
use crate::model::{Collection, Entry, EntryId, Kind, LoadState, Placement};
use crate::text::source::Location;
use crate::text::words::slug;

/// A job as its file gives it.
pub struct Draft {
    pub name: String,
    pub kind: JobKind,
    pub is_active: bool,
    /// The skills that it asks the host to load.
    pub listed: Vec<(String, Location)>,
    /// Words that may name a skill. They count only if one does.
    pub mentioned: Vec<(String, Location)>,
}

impl Draft {
    pub fn new(name: String, kind: JobKind, listed: Vec<(String, Location)>) -> Self {
        Self { name, kind, is_active: true, listed, mentioned: Vec::new() }
    }
}

/// The skills of one profile that answer to a name. Unlike a slash command, it must be exact.
pub fn answering<'a>(
    collection: &'a Collection,
    realm: RealmId,
    name: &str,
) -> Vec<(&'a Entry, &'a Placement)> {
    let answers = |entry: &'a Entry| {
        let mut places = entry.placements.iter();
        let place = places.find(|place| collection.layout.root(place.root).realm == realm)?;
        let is_named = entry.name == name || entry.folder_name == name || place.relative == name;
        (entry.is_skill() && is_named).then_some((entry, place))
    };
    collection.names.all(name).iter().filter_map(|&id| answers(collection.entry(id))).collect()
}

pub fn resolve(reader: &mut RecordReader, home: &Home, drafts: &[Draft]) {
    if drafts.is_empty() {
        return;
    }
    let resolver = Resolver::new(reader.files, reader.collection, home);
    let bundles: FxHashMap<String, &Draft> = (drafts.iter())
        .filter(|draft| draft.kind == JobKind::Bundle)
        .map(|bundle| (slug(&bundle.name), bundle))
        .collect();
    for draft in drafts {
        let mut skills = Vec::new();
        for (name, location) in &draft.listed {
            // A scheduled job tries each name as a bundle first. The bundle answers for its own faults.
            if let Some(bundle) = bundles.get(&slug(name)).filter(|_| draft.kind == JobKind::Scheduled) {
                skills
                    .extend(bundle.listed.iter().filter_map(|(name, _)| resolver.mentioned(name, location)));
                continue;
            }
            let skill = resolver.listed(name, location);
            if skill.targets.is_empty() && name.contains(':') {
                let what = format!("{} in the {} {}", code(name), draft.kind.noun(), code(&draft.name));
                reader.unverified.push(Unverified::check(
                    what,
                    "a Hermes plugin registers its skills in code, not in files",
                ));
            } else {
                skills.push(skill);
            }
        }
        skills
            .extend(draft.mentioned.iter().filter_map(|(name, location)| resolver.mentioned(name, location)));
        let mut seen = FxHashSet::default();
        skills.retain(|skill| seen.insert(skill.name.clone()));
        let Draft { kind, is_active, .. } = *draft;
        reader.upkeep.jobs.push(Job { name: draft.name.clone(), kind, is_active, realm: home.realm, skills });
    }
}

struct Resolver<'a> {
    files: &'a Files,
    collection: &'a Collection,
    home: &'a Home<'a>,
    /// Hermes takes any `x.md` outside the support folders for a skill `x`.
    namesakes: FxHashMap<&'a str, Vec<String>>,
    /// Listed only once a name is missing.
    archive: std::cell::OnceCell<FxHashMap<String, PathBuf>>,
}

impl<'a> Resolver<'a> {
    fn new(files: &'a Files, collection: &'a Collection, home: &'a Home<'a>) -> Self {
        let mut namesakes = FxHashMap::<_, Vec<_>>::default();
        for (skill, place) in &home.skills {
            for (name, file) in collection.documents_taken_for_skills(skill, place) {
                namesakes.entry(name).or_default().push(format!("{}/{}", place.relative, file.path));
            }
        }
        Self { files, collection, home, namesakes, archive: std::cell::OnceCell::new() }
    }

    fn mentioned(&self, name: &str, location: &Location) -> Option<JobSkill> {
        let found = self.find(name);
        (!found.is_empty()).then(|| self.describe(name, location, &found))
    }

    fn listed(&self, name: &str, location: &Location) -> JobSkill {
        let found = self.find(name);
        JobSkill { obstacle: self.obstacle(name, &found), ..self.describe(name, location, &found) }
    }

    fn describe(&self, name: &str, location: &Location, found: &[(&Entry, &Placement)]) -> JobSkill {
        let resolution = match found.first() {
            Some((skill, place)) if matches!(place.state, LoadState::Disabled { .. }) => {
                Resolution::Disabled(skill.id)
            }
            Some((skill, _)) => Resolution::Found(skill.id),
            None => self.in_other_profile(name).map_or(Resolution::Missing, Resolution::Elsewhere),
        };
        let targets = found.iter().map(|(skill, _)| skill.id).collect();
        JobSkill { name: name.to_owned(), location: location.clone(), resolution, targets, obstacle: None }
    }

    fn find(&self, written: &str) -> Vec<(&'a Entry, &'a Placement)> {
        answering(self.collection, self.home.realm, &self.below_root(written).replace(':', "/"))
    }

    /// A name without its leading `/`, or a full path without the root that it is in.
    fn below_root(&self, written: &str) -> String {
        let options = &self.collection.options;
        let path = options.environment.expand(written);
        let mut roots = self.collection.layout.roots.iter().filter(|root| root.realm == self.home.realm);
        let below = roots.find_map(|root| path.strip_prefix(&root.path).ok()).map(slashed);
        // A copy of a home keeps the paths of the machine that it came from.
        let in_copy =
            || written.split_once("/skills/").filter(|_| path.has_root() && !options.is_installed());
        let name = below.as_deref().or_else(|| Some(in_copy()?.1)).unwrap_or(written);
        name.trim_end_matches("/SKILL.md").trim_matches('/').to_owned()
    }

    fn obstacle(&self, name: &str, found: &[(&Entry, &Placement)]) -> Option<Obstacle> {
        let namesakes = self.namesakes.get(name).map_or(&[][..], Vec::as_slice);
        match (found, namesakes) {
            ([], []) => Some(self.absence(name)),
            ([], [_]) => None,
            ([(skill, place)], []) => match &place.state {
                LoadState::Disabled { by } => Some(Obstacle::Disabled { by: by.clone() }),
                _ => self.is_for_other_platform(skill).then_some(Obstacle::OtherPlatform),
            },
            _ => {
                let skills = found.iter().map(|(_, place)| place.relative.clone());
                Some(Obstacle::Ambiguous { paths: skills.chain(namesakes.iter().cloned()).collect() })
            }
        }
    }

    fn absence(&self, written: &str) -> Obstacle {
        let name = file_name(Path::new(&self.below_root(written)));
        if let Some(folder) =
            self.archive.get_or_init(|| list_archive(self.files, self.home.folder)).get(&name)
        {
            return Obstacle::Archived { folder: folder.clone() };
        }
        if let Some(skill) = self.in_other_profile(written) {
            return Obstacle::OtherProfile { skill };
        }
        // The same name in another spelling or category is a likelier meaning than a near miss.
        let meant = [Some(name.as_str()), self.collection.names.near_miss(&name)].into_iter().flatten();
        let mut found = meant
            .filter_map(|name| self.collection.resolve_in(self.home.realm, name, &[Kind::Skill]).target());
        Obstacle::Missing { nearest: found.next().map(|id| self.collection.entry(id).name.clone()) }
    }

    fn in_other_profile(&self, name: &str) -> Option<EntryId> {
        match self.collection.resolve_in(self.home.realm, name, &[Kind::Skill]) {
            Resolution::Elsewhere(id) => Some(id),
            _ => None,
        }
    }

    /// A tree may be meant for any system, so only installed skills are held to this one.
    fn is_for_other_platform(&self, skill: &Entry) -> bool {
        self.collection.options.is_installed() && hermes::is_for_other_system(skill)
    }
}

/// Archived skills by their former folder names.
pub fn list_archive(files: &Files, home: &Path) -> FxHashMap<String, PathBuf> {
    const STAMP_DIGITS: usize = 14;
    let below = files.below(&home.join("skills/.archive"), 5, &[]).flatten();
    let mut archive = FxHashMap::default();
    for file in below.filter(|file| file.path.ends_with("SKILL.md")) {
        let Some(folder) = file.path.parent() else { continue };
        let name = file_name(folder);
        let is_stamp =
            |tail: &str| tail.len() == STAMP_DIGITS && tail.bytes().all(|byte| byte.is_ascii_digit());
        let former =
            name.rsplit_once('-').filter(|(_, tail)| is_stamp(tail)).map_or(&*name, |(head, _)| head);
        archive.insert(former.to_owned(), folder.to_owned());
    }
    archive
}
