//! What each way of writing a path needs before it counts as promising a file.

mod owner;

use std::cell::OnceCell;

use super::document::{Writer, teaches_skills};
use super::{Doubt, Intent, Reason};
use crate::model::bundle::{FileLink, Place, Target, Whereabouts, is_bundle_folder, is_markdown};
use crate::model::layout::Scope;
use crate::model::{Entry, Kind};
use crate::resolve::Project;
use crate::text::Parsed;
use crate::text::cues::{Attached, Meaning};
use crate::text::outline::{Fence, list_item};
use crate::text::paths::{PathForm, extension};
use crate::text::placeholders::is_made_up_path;
use crate::text::words::{Pattern, Words};

const MOST_LINKS: usize = 400;
/// A document with this many links, all of them broken, was written for another place.
const COPY_LINKS: usize = 3;
/// So was one with this many broken paths of any form, if they are most of its paths.
const COPY_PATHS: usize = 10;
/// Nobody writes this many links by hand and leaves them all broken.
const COPY_LOST_LINKS: usize = 8;

/// A skill's own folder of such a name shares it with one of the user's.
static PROJECT_FOLDERS: Words = Words::new("src data docs tests test lib config output state cache logs");
static PROJECT_DOCUMENTS: Words = Words::new(
    "readme claude agents gemini skill changelog contributing license memory todo plan spec design",
);
static SKILL_DOCUMENTS: Words = Words::new("reference examples forms");
static STATE_EXTENSIONS: Words = Words::new("json jsonl log db txt yaml yml env csv pid lock");
static LOG_EXTENSIONS: Words = Words::new("jsonl log");
static OUTPUT_FOLDERS: Words = Words::new("output outputs");
static IMAGE_EXTENSIONS: Words = Words::new("png jpg jpeg gif svg webp");
static DOMAIN: Pattern = Pattern::new(r"^[^./]+\.[^/]+/|\.(?:com|org|io|net|ai|dev)$");
static EXISTENCE_TEST: Pattern = Pattern::new(r"(?:\[|test) +(?:! )?-[defrsx] ");

/// Judges the broken paths of one document of an entry.
pub struct PathJudge<'a> {
    project: &'a Project,
    entry: &'a Entry,
    writer: Writer<'a>,
    parsed: &'a Parsed,
    teaches_skills: OnceCell<bool>,
    is_copy: OnceCell<bool>,
}

impl<'a> PathJudge<'a> {
    /// `file` is the supporting document; `None` for the entry's own file.
    pub fn new(project: &'a Project, entry: &'a Entry, file: Option<usize>, parsed: &'a Parsed) -> Self {
        let writer = file.map_or(Writer::Entry(entry), |file| Writer::Supporting(entry, file));
        Self { project, entry, writer, parsed, teaches_skills: OnceCell::new(), is_copy: OnceCell::new() }
    }

    pub fn intent(&self, link: &FileLink) -> Option<Intent> {
        let is_supplied = matches!(link.whereabouts.as_deref(), Some(Whereabouts::Supplied));
        // `hook-script-missing` reports those.
        let hooks = self.parsed.frontmatter.get("hooks").filter(|_| self.is_main());
        let is_in_hook = hooks.is_some_and(|hooks| {
            let mut keys = self.parsed.frontmatter.fields.iter().map(|field| field.key_span);
            keys.rfind(|key| key.start() < link.span.start()) == Some(hooks.key_span)
                && self.parsed.is_in_frontmatter(link.span.start())
        });
        // `<skill-root>/sow/run.sh` starts from the folder that holds the skills.
        let is_from_above = link.form == PathForm::InSkill
            && link.path.split_once('/').is_some_and(|(first, rest)| {
                first == self.entry.folder_name && self.entry.bundle.has_file(rest)
            })
            && !link.span.of(self.parsed.text()).starts_with(['$', '{']);
        if is_supplied
            || is_from_above
            || is_in_hook
            || self.is_from_variable(link)
            || self.is_from_setting(link)
            || self.is_markup_sample(link)
            || is_made_up_path(&link.path)
        {
            return None;
        }
        let attached = Attached::new(self.parsed, link.span);
        let reason =
            self.reason(link, &attached).filter(|reason| self.is_main() || !reason.is_possibility())?;
        if reason != Reason::WrongCase && link.form != PathForm::Link && attached.says(Meaning::Negated) {
            return None;
        }
        Intent::new(reason, self.doubt(link, reason, &attached).or_else(|| self.writer.standing_doubt()))
    }

    /// Whether this place shows that the file is made later, may be absent or is someone else's. That holds for
    /// every use of the path.
    pub fn needs_no_file(&self, link: &FileLink) -> bool {
        if link.in_right_case().is_some() {
            return false;
        }
        let (source, attached) = (&self.parsed.source, Attached::new(self.parsed, link.span));
        let line = [source.before(link.span.start()), source.after(link.span.end())];
        let is_unanchored = matches!(link.form, PathForm::Relative | PathForm::Bare);
        // A link under "Output" is usually to a document about the output.
        let is_made = match link.form {
            PathForm::Link => {
                attached.says_beside(Meaning::Output) && !link.path.split('/').any(is_bundle_folder)
            }
            _ => attached.says(Meaning::Output),
        };
        attached.is_optional()
            || (is_made && !attached.is_invoked())
            || line.iter().any(|part| part.contains(" -") && EXISTENCE_TEST.is_match(part))
            || self.is_found_in_named_skill(link)
            || (is_unanchored
                && (attached.says(Meaning::Project)
                    || self.is_another_skills(link)
                    || self.is_in_named_folder(link)))
    }

    fn reason(&self, link: &FileLink, attached: &Attached) -> Option<Reason> {
        if link.in_right_case().is_some() {
            // `SCRIPTS/` stands for a folder whose place the reader must find.
            if link.path.split_once('/').is_some_and(|(first, _)| {
                first.len() > 2 && first.bytes().all(|byte| byte.is_ascii_uppercase())
            }) {
                return None;
            }
            // `readme.md` or `Design.md` alone is as likely to be a file of the user's.
            return (link.form != PathForm::Bare || (self.is_main() && attached.is_invoked()))
                .then_some(Reason::WrongCase);
        }
        let is_order = self.is_main() || !self.is_in_program(link);
        match link.form {
            PathForm::Link => self.is_link_to_file(link).then_some(Reason::Link),
            PathForm::InSkill | PathForm::InPlugin => {
                let is_script = self.is_main() && link.path.contains('/') && !link.path.ends_with('/');
                (is_order && (extension(&link.path).is_some() || is_script)).then_some(Reason::Anchored)
            }
            PathForm::InSkillsRoot => {
                // The tree may be laid out otherwise than what is installed from it.
                let is_mapped =
                    self.found_in(link) == Some(Place::NamedSkill) && !self.is_laid_out_as_installed(link);
                (is_order && self.leads_into_skill(link) && !is_mapped).then_some(Reason::Anchored)
            }
            PathForm::Relative => self.as_relative(link, attached),
            PathForm::Bare => self.as_sibling_document(link, attached),
        }
    }

    fn as_relative(&self, link: &FileLink, attached: &Attached) -> Option<Reason> {
        let (bundle, path) = (&self.entry.bundle, &*link.path);
        let (first, folder) = (path.split('/').next()?, path.rsplit_once('/')?.0);
        let is_presented = || attached.is_invoked() || attached.says(Meaning::Bundled);
        let is_prose = self.fence(link).is_none();
        // A skill that is not there is `reference-missing`'s to report.
        if path.ends_with("/SKILL.md")
            || self.parsed.is_in_frontmatter(link.span.start())
            || (self.is_in_program(link)
                && !(self.is_main() && (bundle.has_folder(folder) || is_presented())))
            || (!self.is_main() && !(is_prose && (is_markdown(path) || attached.is_invoked())))
            || self.has_left_folder(link)
        {
            return None;
        }
        let is_sure = if bundle.has_folder(first) {
            let is_shared_name = PROJECT_FOLDERS.contains_any_case(first) || first.starts_with('.');
            match bundle.has_folder(folder) {
                true if !is_markdown(path) && (self.is_handed_out(link) || self.anchors_own_files(first)) => {
                    false
                }
                true => !is_shared_name || is_presented(),
                false if is_bundle_folder(first) => {
                    is_markdown(path) || (is_presented() && self.found_in(link).is_none())
                }
                false => return None,
            }
        } else if !is_bundle_folder(first) {
            let is_written_from_elsewhere = first != ".." && self.found_in(link) == Some(Place::NamedSkill);
            if self.leads_into_skill(link) {
                return (!is_written_from_elsewhere).then_some(Reason::IntoSkill);
            }
            let is_document = first == ".." && is_markdown(path) && is_prose && self.is_main();
            let is_sure = self.found_in(link).is_some() || path.matches('/').count() > 1;
            return (is_document && attached.is_invoked()).then_some(if is_sure {
                Reason::BundlePath
            } else {
                Reason::BarePath
            });
        } else if self.is_in_project(link) || (first == "scripts" && self.is_handed_out(link)) {
            false
        } else if first.starts_with("reference") {
            true
        } else {
            // With no such folder in the skill, `scripts/x.py` is often a project's.
            match self.found_in(link) {
                Some(_) if is_markdown(path) => true,
                Some(Place::Tree | Place::PluginRoot) => false,
                _ if self.is_in_program(link) => false,
                _ if first.contains(char::is_uppercase) => attached.says_beside(Meaning::Bundled),
                None if first == "scripts" && !self.project.realm_of(self.entry).is_complete => {
                    attached.says_beside(Meaning::Bundled)
                }
                _ => self.is_main() && is_presented() && !self.is_shared(first),
            }
        };
        // Nobody is misled where the text only speaks of the plugin's file, says that it is the plugin's, or does as
        // the plugin's other skills do.
        let is_plugins = self.found_in(link) == Some(Place::PluginRoot) && {
            let (before, after) = self.parsed.source.sentence(link.span);
            !is_presented()
                || !self.entry.is_skill()
                || before.contains("plugin")
                || after.contains("plugin")
                || self.anchors_folder(first)
                || self.is_shared(first)
        };
        let is_setting = !is_prose && self.parsed.source.before(link.span.start()).contains("\": ");
        Some(if is_sure && !is_plugins && !is_setting { Reason::BundlePath } else { Reason::BarePath })
    }

    fn doubt(&self, link: &FileLink, reason: Reason, attached: &Attached) -> Option<Doubt> {
        let folder = link.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let has_folder = self.entry.bundle.has_folder(folder);
        let is_unanchored = matches!(link.form, PathForm::Relative | PathForm::Bare);
        let is_misplaced = self.found_in(link).is_some_and(Place::is_certain) || reason == Reason::WrongCase;
        let has_extension =
            |among: &Words| extension(&link.path).is_some_and(|found| among.contains_any_case(found));
        let is_lesson = || {
            let may_be_sample = is_unanchored
                || !self.is_main()
                || (link.form == PathForm::Link && !has_folder && !folder.is_empty());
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
                    || folder.split('/').any(|name| OUTPUT_FOLDERS.contains(name)))
        };
        if let Some(doubt) = Doubt::in_words(attached, has_folder || !is_unanchored || is_misplaced) {
            Some(doubt)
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

    /// In a sample document or a comment, or shown as the source of a link.
    fn is_markup_sample(&self, link: &FileLink) -> bool {
        let before = self.parsed.source.before(link.span.start());
        let is_code = self.fence(link).is_some() || self.parsed.outline.is_in_code_span(link.span.start());
        self.fence(link).is_some_and(|fence| fence.is_markdown(self.parsed.text()))
            || (is_code && (before.ends_with("](") || before.ends_with('[')))
            || self.parsed.outline.is_in_comment(link.span.start())
    }

    fn is_link_to_file(&self, link: &FileLink) -> bool {
        let first = link.path.split('/').next().unwrap_or_default();
        let is_in_project = first.starts_with('.') && first != ".." && !self.entry.bundle.has_folder(first);
        let is_own_folder = link.path.ends_with('/') && is_bundle_folder(first);
        let (before, after) = self.parsed.source.sentence(link.span);
        let is_quoted = before.matches('"').count() % 2 == 1 && after.contains('"');
        (extension(&link.path).is_some() || is_own_folder)
            && !is_in_project
            && !is_quoted
            && !DOMAIN.is_match(&link.path)
    }

    /// `FORMS.md` alone, where the skill keeps such documents beside `SKILL.md` or says that it does.
    fn as_sibling_document(&self, link: &FileLink, attached: &Attached) -> Option<Reason> {
        let stem = link.path.strip_suffix(".md")?;
        let is_sibling = |other: &FileLink| {
            other.form == PathForm::Bare
                && matches!(other.target, Target::File(file) if *self.entry.bundle.files[file].path == *other.path)
                && is_markdown(&other.path)
        };
        if PROJECT_DOCUMENTS.contains_any_case(stem)
            || self.fence(link).is_some()
            || !attached.says(Meaning::Points)
        {
            None
        } else if SKILL_DOCUMENTS.contains_any_case(stem) || attached.says_beside(Meaning::Bundled) {
            Some(Reason::BundlePath)
        } else {
            self.entry.bundle.links.iter().take(MOST_LINKS).any(is_sibling).then_some(Reason::BarePath)
        }
    }

    /// Whether it is a file of a skill that is here: below `skills/name/`, `../name/` or `name/references/`.
    fn leads_into_skill(&self, link: &FileLink) -> bool {
        let parts: Vec<_> = link.path.split('/').collect();
        let is_skill = |at: usize| {
            let is_placed =
                link.form == PathForm::InSkillsRoot || (at > 0 && ["skills", ".."].contains(&parts[at - 1]));
            let is_its_folder = |id| {
                is_bundle_folder(parts[at + 1]) && self.project.entry(id).bundle.has_folder(parts[at + 1])
            };
            let skill = self.project.resolve(self.entry, parts[at], &[Kind::Skill]).target();
            skill.is_some_and(|id| is_placed || is_its_folder(id))
        };
        extension(&link.path).is_some() && (0..parts.len() - 1).any(is_skill)
    }

    /// Whether the root is the very folder that a path such as `~/.claude/skills/…` names.
    fn is_laid_out_as_installed(&self, link: &FileLink) -> bool {
        let written = link.span.of(self.parsed.text());
        let mut folders =
            self.project.realm_of(self.entry).host.iter().flat_map(|host| host.facts().folder_names);
        folders.any(|name| written.contains(name)) && self.project.root_of(self.entry).plugin.is_none()
    }

    fn found_in(&self, link: &FileLink) -> Option<Place> {
        match link.whereabouts.as_deref()? {
            Whereabouts::Found { place, .. } => Some(*place),
            Whereabouts::Supplied | Whereabouts::OtherCase(_) => None,
        }
    }

    fn is_main(&self) -> bool {
        self.writer.file().is_none()
    }

    fn fence(&self, link: &FileLink) -> Option<&Fence> {
        self.parsed.outline.fence_at(link.span.start())
    }

    fn is_in_program(&self, link: &FileLink) -> bool {
        let text = self.parsed.text();
        self.fence(link).is_some_and(|fence| !fence.is_text(text) && !fence.is_shell(text))
    }
}

fn is_sound_in_plugin(link: &FileLink) -> bool {
    link.form == PathForm::InPlugin && !link.is_broken()
}
