//! Why a name that was meant as a skill may still need none here.

use super::names::NameJudge;
use super::{Doubt, Reason};
use crate::hosts::is_defined_key;
use crate::model::inactive::{self, is_archive};
use crate::model::names::{Resolution, Unloaded};
use crate::model::{Entry, Hosts, Kind};
use crate::text::cues::Meaning;
use crate::text::mentions::Form;
use crate::text::words::{Words, slug};

const MOST_FOLDERS: usize = 400;

static ALIAS_FIELDS: Words = Words::new("trigger triggers alias aliases");

impl NameJudge<'_> {
    /// Whether the host, the user's config or the repository supplies it, though no root holds it.
    pub fn is_known(&self) -> bool {
        let (project, name) = (self.project, slug(self.name));
        let mut hosts = self.document.writer.hosts(project).or_major();
        let is_built_in = match self.form {
            _ if self.means_an_agent() => self.document.writer.hosts(project).have_built_in_agent(self.name),
            Form::Declared => {
                self.parsed.frontmatter.loose("relatedskills").is_some()
                    && hosts.any(|host| host.facts().toolsets.contains(self.name))
            }
            _ => {
                self.name.starts_with("mcp__")
                    || (self.form == Form::Code && is_defined_key(Hosts::default(), self.name))
                    || hosts.any(|host| host.facts().built_in_commands.contains(&name))
            }
        };
        // A tree cannot show which other plugins its users have.
        let is_a_plugins_affair = match name.contains(':') {
            true => !self.has_plugin() && !self.is_realm_complete(),
            false => {
                matches!(self.form, Form::Code | Form::Listed | Form::Phrase)
                    && (project.names.has_plugin(&name) || self.is_a_plugins_folder())
            }
        };
        is_built_in
            || is_a_plugins_affair
            || self.is_left_out_by_manifest()
            || self.is_supplied(&name)
            || self.parsed.frontmatter.text("name") == Some(self.name)
                && self.document.writer.file().is_some()
            || project.layout.may_hide(self.name)
            || project.options.known_skills.iter().any(|known| slug(known) == name)
    }

    fn is_a_plugins_folder(&self) -> bool {
        let mut packages = self.project.layout.packages.iter().take(MOST_FOLDERS);
        packages.any(|package| package.plugin.folder.ends_with(self.name))
    }

    /// A plugin's workflow is called with the plugin's name in front.
    fn is_supplied(&self, name: &str) -> bool {
        let names = &self.project.names;
        let in_plugin = name.match_indices([':', '-']).filter(|(at, _)| names.has_plugin(&name[..*at]));
        let mut spellings = in_plugin.map(|(at, _)| &name[at + 1..]).chain([name]);
        spellings.any(|name| names.unloaded.get(name) == Some(&Unloaded::Supplied))
    }

    /// It lies where its plugin should have it, so the fault is the manifest's, which has its own finding.
    fn is_left_out_by_manifest(&self) -> bool {
        let Some((plugin, bare)) = self.name.split_once(':').filter(|_| self.has_plugin()) else {
            return false;
        };
        let (project, names) = (self.project, &self.project.names);
        let places = match self.form {
            Form::Agent => vec![format!("agents/{bare}.md")],
            _ => vec![format!("commands/{bare}.md"), format!("skills/{bare}/SKILL.md")],
        };
        let mut files: Vec<_> = project.namesakes(bare).map(Entry::path).collect();
        if let Some(Unloaded::At(path, _)) = names.unloaded.get(bare) {
            files.push(path);
        }
        let mut packages = project.layout.packages.iter().filter(|package| package.plugin.name == plugin);
        self.resolution() == Resolution::Missing
            && !files.is_empty()
            && packages.any(|package| {
                places.iter().any(|place| files.contains(&&*package.plugin.folder.join(place)))
            })
    }

    /// Whether the text says that it can do without it, or that it is a way to call this very skill.
    pub fn needs_no_target(&self) -> bool {
        !self.is_field()
            && (self.attached().is_optional()
                || (self.form == Form::Slash && self.is_own_alias())
                || (self.form == Form::Phrase && (self.is_own_short_name() || self.is_own_title())))
    }

    /// A doubt about the name itself, and not about one use of it. `reason` is that of its most telling use.
    pub fn lasting_doubt(&self, reason: Reason) -> Option<Doubt> {
        if self.is_shipped_apart() || self.is_for_an_installer() || self.is_bundled_command() {
            return Some(Doubt::ShippedApart);
        }
        let is_prose = matches!(self.form, Form::Phrase | Form::Listed | Form::Code | Form::Word);
        let names = &self.project.names;
        let is_document = || names.other_things.contains(self.name) || self.names_own_folder();
        if is_prose && is_document() && !names.unloaded.contains_key(self.name) {
            return Some(Doubt::Document);
        }
        if self.form == Form::Slash && self.is_an_operation() {
            return Some(Doubt::Operation);
        }
        if self.is_someone_elses(reason) {
            return Some(Doubt::Elsewhere);
        }
        (self.heeds_wording() && self.attached().says_beside(Meaning::Planned)).then_some(Doubt::Planned)
    }

    /// A field, or a name in a plugin that is here, means what it says.
    pub(super) fn heeds_wording(&self) -> bool {
        !self.is_field() && !self.has_plugin() && !self.is_in_frontmatter()
    }

    /// Whether a neighbour is triggered by the command, and has a section for it below its title.
    fn is_an_operation(&self) -> bool {
        let command = format!("/{}", self.name);
        let is_command = |text: &str| {
            text.strip_prefix(&command)
                .is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '-'))
        };
        let defines = |skill: &Entry| {
            let mut sections = skill.parsed.outline.headings.iter().filter(|heading| heading.level > 1);
            skill.description().is_some_and(|text| text.contains(&command))
                && sections.any(|heading| is_command(heading.title.of(skill.text()).trim_start_matches('`')))
        };
        self.document.writer.entry().is_some_and(|entry| self.project.neighbours(entry).any(defines))
    }

    /// A skill may carry commands to copy into a project, where they call each other.
    fn is_bundled_command(&self) -> bool {
        let files = self.document.writer.entry().map_or(&[][..], |entry| &entry.bundle.files);
        let ending = format!("commands/{}.md", self.name);
        self.document.writer.file().is_some()
            && files.iter().take(MOST_FOLDERS).any(|file| file.path.ends_with(&ending))
    }

    fn names_own_folder(&self) -> bool {
        let folders = self.document.writer.entry().map_or(&[][..], |entry| &entry.bundle.folders);
        folders.iter().take(MOST_FOLDERS).any(|folder| folder.rsplit('/').next() == Some(self.name))
    }

    /// In a folder beside the writer's root, as `optional-skills` is beside `skills`.
    fn is_shipped_apart(&self) -> bool {
        let Some((entry, Unloaded::At(path, _))) =
            self.document.writer.entry().zip(self.project.names.unloaded.get(&slug(self.name)))
        else {
            return false;
        };
        let root = &self.project.root_of(entry).path;
        let beside = root.parent().and_then(|parent| path.strip_prefix(parent).ok()?.iter().next()?.to_str());
        let is_variant = |folder: &str| {
            folder.contains(['-', '_'])
                && folder.split(['-', '_']).any(|word| ["skills", "agents"].contains(&word))
        };
        !path.starts_with(root) && beside.is_some_and(is_variant)
    }

    /// No host reads a tree's `templates/skills` or stray `commands` in place, but its installer may copy them.
    fn is_for_an_installer(&self) -> bool {
        let names = &self.project.names;
        let inactive = names.inactive(self.name).and_then(|id| self.project.entry(id).inactive.as_ref());
        let is_stock = match (inactive, names.unloaded.get(self.name)) {
            (Some(why), _) => matches!(
                why.reason,
                inactive::Reason::Templates | inactive::Reason::Samples | inactive::Reason::NameOnly
            ),
            (None, Some(Unloaded::At(path, Kind::Command))) => {
                self.nearest().is_none() && !path.iter().filter_map(|part| part.to_str()).any(is_archive)
            }
            _ => false,
        };
        is_stock && !self.is_realm_complete()
    }

    /// "I am using the seed-sorter skill", in `garden-seed-sorter`.
    fn is_own_short_name(&self) -> bool {
        self.document.writer.entry().is_some_and(|entry| entry.name.ends_with(&format!("-{}", self.name)))
    }

    fn is_own_title(&self) -> bool {
        self.parsed.outline.title().is_some_and(|heading| heading.title.contains(self.span.start()))
    }

    fn is_own_alias(&self) -> bool {
        if self.parsed.field_at(self.span.start()).is_some_and(|field| ALIAS_FIELDS.contains(&field.key)) {
            return true;
        }
        let Some(entry) =
            self.document.writer.entry().filter(|_| !self.has_plugin() && self.namespaced().is_none())
        else {
            return false;
        };
        let (name, own) = (slug(self.name), slug(&entry.name));
        let initials: String = own.split('-').filter_map(|word| word.chars().next()).collect();
        let is_short_form =
            name == initials || name.split('-').all(|word| own.split('-').any(|part| part == word));
        let is_heading = self.before().starts_with('#') && !self.is_fenced();
        is_short_form
            || is_heading
            || (self.is_in_frontmatter() && !self.attached().says(Meaning::Points))
            || self.attached().says(Meaning::Alias)
    }

    /// "This creates the `x` skill", or "`x.md` → `/x`".
    pub fn is_made_here(&self) -> bool {
        let attached = self.attached();
        (attached.says_beside(Meaning::Output) && !attached.is_invoked() && !self.before().ends_with("> /"))
            || (self.form == Form::Slash && self.before().contains(&format!("`{}.md`", self.name)))
    }
}
