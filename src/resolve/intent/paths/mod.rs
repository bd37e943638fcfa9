//! What each way of writing a path needs before it counts as promising a file.

mod doubts;
mod owner;

use std::cell::OnceCell;

use super::document::Writer;
use super::{Intent, Reason};
use crate::model::bundle::{FileLink, Place, Target, Whereabouts, is_bundle_folder, is_markdown};
use crate::model::{Entry, Kind};
use crate::resolve::Project;
use crate::text::Parsed;
use crate::text::cues::{Attached, Meaning};
use crate::text::outline::Fence;
use crate::text::paths::{PathForm, extension};
use crate::text::placeholders::is_made_up_path;
use crate::text::words::{Pattern, Words};

const MOST_LINKS: usize = 400;

/// A skill's own folder of such a name shares it with one of the user's.
static PROJECT_FOLDERS: Words =
    Words::new("src data docs tests test lib config output state memory cache logs");
static PROJECT_DOCUMENTS: Words = Words::new(
    "readme claude agents gemini skill changelog contributing license memory todo plan spec design",
);
static SKILL_DOCUMENTS: Words = Words::new("reference examples forms");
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
            self.parsed.field_at(link.span.start()).is_some_and(|field| field.key_span == hooks.key_span)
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
                && !(self.is_main() && (self.has_files_like(link) || is_presented())))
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

    /// Whether the skill has that folder, with files of that type in it.
    fn has_files_like(&self, link: &FileLink) -> bool {
        let mut files = self.entry.bundle.files.iter().take(MOST_LINKS);
        let folder = link.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        files.any(|file| file.path.starts_with(folder) && extension(&file.path) == extension(&link.path))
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
