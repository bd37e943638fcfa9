//! What lowers a broken path from a fault to a possibility.

use super::{MOST_LINKS, PROJECT_DOCUMENTS, PROJECT_FOLDERS, PathJudge};
use crate::model::bundle::{
    FileLink, Place, Target, Whereabouts, holds_the_past, is_bundle_folder, is_markdown,
};
use crate::model::layout::Scope;
use crate::resolve::intent::document::teaches_skills;
use crate::resolve::intent::{Doubt, Reason};
use crate::text::cues::{Attached, Meaning};
use crate::text::outline::list_item;
use crate::text::paths::{PathForm, extension};
use crate::text::words::Words;

/// A document with this many links, all of them broken, was written for another place.
const COPY_LINKS: usize = 3;
/// So was one with this many broken paths of any form, if they are most of its paths.
const COPY_PATHS: usize = 10;
/// Nobody writes this many links by hand and leaves them all broken.
const COPY_LOST_LINKS: usize = 8;

static STATE_EXTENSIONS: Words = Words::new("json jsonl log db txt yaml yml env csv pid lock");
static LOG_EXTENSIONS: Words = Words::new("jsonl log");
static OUTPUT_FOLDERS: Words = Words::new("output outputs");
static IMAGE_EXTENSIONS: Words = Words::new("png jpg jpeg gif svg webp");

impl PathJudge<'_> {
    pub(super) fn doubt(&self, link: &FileLink, reason: Reason, attached: &Attached) -> Option<Doubt> {
        let folder = link.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let has_folder = self.entry.bundle.has_folder(folder);
        let is_unanchored = matches!(link.form, PathForm::Relative | PathForm::Bare);
        let is_misplaced = self.found_in(link).is_some_and(Place::is_certain) || reason == Reason::WrongCase;
        let has_extension =
            |among: &Words| extension(&link.path).is_some_and(|found| among.contains_any_case(found));
        let is_lesson = || {
            let may_be_sample = is_unanchored
                || !self.is_main()
                || (matches!(link.form, PathForm::Link | PathForm::InSkill)
                    && !has_folder
                    && !folder.is_empty());
            let heads_item = list_item(self.parsed.source.before(link.span.start())) == Some("`");
            let is_listed =
                || (heads_item || attached.says(Meaning::Bundled)) && !attached.says(Meaning::Example);
            let is_own = has_folder && self.is_main() && (attached.is_invoked() || is_listed());
            may_be_sample && !is_own && self.teaches_skills()
        };
        let is_state = || {
            let is_in_bundle_folder = link.path.split('/').any(is_bundle_folder);
            (link.form != PathForm::Link || folder.is_empty())
                && has_extension(&STATE_EXTENSIONS)
                && !is_in_bundle_folder
                && !has_folder
        };
        let is_record = || {
            link.form != PathForm::Link
                && (has_extension(&LOG_EXTENSIONS)
                    || folder.split('/').any(|name| OUTPUT_FOLDERS.contains(name))
                    || (is_unanchored && !has_folder && folder.contains("/.") && !folder.starts_with('.')))
        };
        if let Some(doubt) = Doubt::in_words(attached, has_folder || !is_unanchored || is_misplaced) {
            Some(doubt)
        } else if is_unanchored && holds_the_past(folder) && !attached.says(Meaning::Runs) {
            Some(Doubt::Retired)
        } else if is_unanchored && self.is_drawn_elsewhere(link) {
            Some(Doubt::Elsewhere)
        } else if !self.is_main() && has_extension(&IMAGE_EXTENSIONS) {
            Some(Doubt::Image)
        } else if reason != Reason::WrongCase && self.is_copy() {
            Some(Doubt::Copied)
        } else if (reason == Reason::BundlePath || link.form == PathForm::InSkill)
            && !self.is_main()
            && !self.is_sent_to(link, attached)
        {
            Some(Doubt::Aside)
        } else if reason != Reason::WrongCase && self.is_shorthand(link) {
            Some(Doubt::Shorthand)
        } else if self.holds_side_by_side(link) {
            Some(Doubt::Flattened)
        } else if !self.is_main() && reason == Reason::Link && self.is_a_projects_page(link) {
            Some(Doubt::Copied)
        } else if is_misplaced && !self.is_found_among_examples(link) {
            None
        } else if link.form == PathForm::InPlugin && self.is_sample_of_a_plugin(link) {
            Some(Doubt::Example)
        } else if is_unanchored && self.follows_another_skill(link) {
            Some(Doubt::Elsewhere)
        } else if !self.is_main() && self.climbs_to_nothing(link) {
            Some(Doubt::Copied)
        } else if self.is_for_the_users_project(link) {
            Some(Doubt::Elsewhere)
        } else if is_lesson() {
            Some(Doubt::Lesson)
        } else if is_state() || is_record() {
            Some(Doubt::State)
        } else {
            // Installers leave out the files whose names start so.
            link.path
                .contains("/_")
                .then_some(Doubt::Copied)
                .filter(|_| is_unanchored && !link.path.contains("__"))
        }
    }

    /// Settings in a fence are never carried out, and a guide to writing plugins names the files of its reader's.
    fn is_sample_of_a_plugin(&self, link: &FileLink) -> bool {
        self.parsed.source.before(link.span.start()).contains("\": ")
            || (self.teaches_skills() && !self.writer.links().iter().take(MOST_LINKS).any(is_sound_in_plugin))
    }

    /// A guide keeps its reader's script among its examples, which is no sign that the path is wrong.
    fn is_found_among_examples(&self, link: &FileLink) -> bool {
        link.form == PathForm::InPlugin
            && matches!(link.whereabouts.as_deref(), Some(Whereabouts::Found { path, .. })
                if path.parent().is_some_and(|folder| folder.ends_with("examples")))
    }

    fn teaches_skills(&self) -> bool {
        *self.teaches_skills.get_or_init(|| teaches_skills(self.writer, self.parsed))
    }

    /// Supporting documents speak of many projects' files, and show how to run their scripts.
    fn is_sent_to(&self, link: &FileLink, attached: &Attached) -> bool {
        let is_order = attached.is_invoked() || self.found_in(link) == Some(Place::OwnSkill);
        (is_order && is_markdown(&link.path)) || self.parsed.source.before(link.span.start()).ends_with('@')
    }

    /// A path up and into a folder that neither this skill nor a neighbour has was written for another place.
    fn climbs_to_nothing(&self, link: &FileLink) -> bool {
        let below = link.path.trim_start_matches("../");
        let is_strange =
            |(first, _): (&str, &str)| !is_bundle_folder(first) && !self.entry.bundle.has_folder(first);
        below.len() < link.path.len()
            && below.split_once('/').is_some_and(is_strange)
            && !below.ends_with("SKILL.md")
            && self.found_in(link).is_none()
            && !self.leads_into_skill(link)
    }

    /// A skill that is kept apart from any project is written for the one that it will be copied into.
    fn is_for_the_users_project(&self, link: &FileLink) -> bool {
        let leaves_root = self.project.root_of(self.entry).scope == Scope::Folder
            && link.path.starts_with("../../")
            && self.climbs_to_nothing(link);
        leaves_root
            || (link.form == PathForm::InSkillsRoot
                && self.found_in(link).is_none()
                && !link.path.starts_with(&self.entry.folder_name)
                && self.writer.is_in_a_project(self.project, link.span.of(self.parsed.text())))
    }

    /// `CONTRIBUTING.md` or `docs/setup.md`, as a sample read-me links to them.
    fn is_a_projects_page(&self, link: &FileLink) -> bool {
        match link.path.split_once('/') {
            Some((first, _)) => PROJECT_FOLDERS.contains(first) && !self.entry.bundle.has_folder(first),
            None => link.path.strip_suffix(".md").is_some_and(|stem| {
                stem != "SKILL"
                    && !stem.contains(char::is_lowercase)
                    && PROJECT_DOCUMENTS.contains_any_case(stem)
            }),
        }
    }

    /// A nested read-me, or a document whose paths were written for another place.
    fn is_copy(&self) -> bool {
        let Some(file) = self.writer.file().map(|file| &self.entry.bundle.files[file]) else { return false };
        *self.is_copy.get_or_init(|| {
            let is_lost = |link: &&FileLink| {
                link.target == Target::Missing && !self.found_in(link).is_some_and(Place::is_certain)
            };
            let mut links = file.links.iter().filter(|link| link.form == PathForm::Link);
            let lost = file.links.iter().filter(is_lost).count();
            file.path.to_lowercase().ends_with("/readme.md")
                || (lost >= COPY_PATHS && lost * 2 > file.links.len())
                || links.clone().filter(is_lost).count() >= COPY_LOST_LINKS
                || (links.clone().count() >= COPY_LINKS && links.all(|link| is_lost(&link)))
        })
    }
}

fn is_sound_in_plugin(link: &FileLink) -> bool {
    link.form == PathForm::InPlugin && !link.is_broken()
}
