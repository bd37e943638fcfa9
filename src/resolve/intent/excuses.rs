//! Why a name that was meant as a skill may still need none here.

use super::document::Document;
use super::names::NameJudge;
use super::{Doubt, Reason};
use crate::model::inactive::{self, is_archive};
use crate::model::names::{Resolution, Unloaded};
use crate::model::{Host, Kind};
use crate::text::cues::Meaning;
use crate::text::mentions::Form;
use crate::text::words::{Pattern, Words, slug};

const MOST_NAMESAKES: usize = 64;
const MOST_FOLDERS: usize = 400;

static INSTALLS: Pattern = Pattern::new(r"(?m)(?:plugins? install|skills? (?:add|install)|git clone) .+");
/// Widely installed, from the collections of Anthropic, OpenAI, Vercel, Microsoft, Figma, `obra/superpowers` and
/// `garrytan/gstack`. A tree's users may well have them.
static PUBLISHED: Words = Words::new(
    "algorithmic-art brand-guidelines canvas-design doc-coauthoring docx frontend-design internal-comms mcp-builder \
     pdf pptx skill-creator theme-factory web-artifacts-builder webapp-testing xlsx \
     agent-development command-development hook-development mcp-integration plugin-settings plugin-structure \
     plugin-validator skill-development skill-reviewer feature-dev hookify find-skills \
     ralph-loop review-pr artifact-design keybindings-help \
     playwright-cli agent-browser microsoft-docs figma-use figma-generate-design figma-generate-library \
     vercel-react-best-practices web-design-guidelines pdf-reading file-reading skill-installer create-plan \
     brainstorming dispatching-parallel-agents executing-plans finishing-a-development-branch receiving-code-review \
     requesting-code-review subagent-driven-development systematic-debugging test-driven-development \
     using-git-worktrees verification-before-completion writing-plans writing-skills \
     autoplan browse office-hours plan-ceo-review plan-design-review plan-devex-review plan-eng-review",
);

impl NameJudge<'_> {
    /// Whether the host, the user's config or the repository supplies it, though no root holds it.
    pub fn is_known(&self) -> bool {
        let (project, name) = (self.project, slug(self.name));
        let mut hosts = self.document.writer.hosts(project).or_major();
        let is_built_in = match self.form {
            Form::Agent => self.document.writer.hosts(project).have_built_in_agent(self.name),
            Form::Declared => false,
            _ => {
                self.name.starts_with("mcp__")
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
        let mut files: Vec<_> =
            names.all(bare).iter().take(MOST_NAMESAKES).map(|&id| project.entry(id).path()).collect();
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
                || (self.form == Form::Phrase && self.is_own_short_name()))
    }

    /// A doubt about the name itself, and not about one use of it. `reason` is that of its most telling use.
    pub fn lasting_doubt(&self, reason: Reason) -> Option<Doubt> {
        if self.is_shipped_apart() || self.is_for_an_installer() || self.is_bundled_command() {
            return Some(Doubt::ShippedApart);
        }
        let is_prose = matches!(self.form, Form::Phrase | Form::Listed | Form::Code | Form::Word);
        let names = &self.project.names;
        let is_document = || names.documents.contains(self.name) || self.names_own_folder();
        if is_prose && is_document() && !names.unloaded.contains_key(self.name) {
            return Some(Doubt::Document);
        }
        let bare = self.name.strip_prefix("plugin-dev:").unwrap_or(self.name);
        let mut hosts = self.document.writer.hosts(self.project).or_major();
        let mut is_bundled = || hosts.any(|host| host.facts().bundled_skills.contains(bare));
        let is_some_hosts = || {
            self.form == Form::Slash
                && Host::running().any(|host| host.facts().built_in_commands.contains(bare))
                && bare.contains('-')
        };
        if !self.is_realm_complete()
            && (PUBLISHED.contains(bare)
                || names.borrowed.contains(bare)
                || self.is_of_borrowed_plugin()
                || is_bundled()
                || is_some_hosts()
                || self.is_in_imported_list())
        {
            return Some(Doubt::Elsewhere);
        }
        let is_installed_here =
            || INSTALLS.find_iter(self.parsed.text()).any(|line| line.as_str().contains(self.name));
        // A place among skills that exist outweighs one word.
        let is_other_thing = || {
            self.form == Form::Code
                && reason != Reason::AmongSkills
                && self.attached().says_beside(Meaning::OtherThing)
        };
        if self.has_address() {
            Some(Doubt::Elsewhere)
        } else if self.is_field() || self.has_plugin() || self.is_in_frontmatter() {
            None
        } else if self.attached().says(Meaning::Elsewhere)
            || is_other_thing()
            || (self.form == Form::Path
                && self.document.writer.is_in_a_project(self.project, self.span.of(self.parsed.text())))
            || (!self.is_realm_complete() && (is_installed_here() || self.is_run_as_program()))
        {
            Some(Doubt::Elsewhere)
        } else {
            self.attached().says_beside(Meaning::Planned).then_some(Doubt::Planned)
        }
    }

    /// Whether the document runs it in a shell or gives it a flag, so that it comes with a program.
    fn is_run_as_program(&self) -> bool {
        let (text, outline) = (self.parsed.text(), &self.parsed.outline);
        text.match_indices(self.name).take(MOST_NAMESAKES).any(|(at, name)| {
            let (before, after) = (&text[..at], &text[at + name.len()..]);
            let is_in_shell = || outline.fence_at(at).is_some_and(|fence| fence.is_shell(text));
            (before.ends_with('`') && after.starts_with(" --"))
                || (before.ends_with('\n') && after.starts_with(' ') && is_in_shell())
        })
    }

    /// A skill may carry commands to copy into a project, where they call each other.
    fn is_bundled_command(&self) -> bool {
        let files = self.document.writer.entry().map_or(&[][..], |entry| &entry.bundle.files);
        let ending = format!("commands/{}.md", self.name);
        self.document.writer.file().is_some()
            && files.iter().take(MOST_FOLDERS).any(|file| file.path.ends_with(&ending))
    }

    /// Whether the document links to a skill of that name on the web.
    fn has_address(&self) -> bool {
        let text = self.parsed.text();
        text.match_indices(&format!("/{}/SKILL.md", self.name)).take(MOST_NAMESAKES).any(|(at, _)| {
            self.parsed.source.before(at).rsplit(' ').next().is_some_and(|word| word.contains("https://"))
        })
    }

    /// A plugin's skills are often named after it: `chart` has `chart-reader`.
    fn is_of_borrowed_plugin(&self) -> bool {
        let mut openings = self.name.match_indices('-').map(|(at, _)| &self.name[..at]).chain([self.name]);
        openings.any(|plugin| self.project.names.borrowed_plugins.contains(plugin))
    }

    /// A list of related skills that names none here came with the skill from another collection.
    fn is_in_imported_list(&self) -> bool {
        let Document { mentions, resolutions, .. } = self.document;
        let declared =
            || mentions.iter().zip(resolutions).filter(|(mention, _)| mention.form == Form::Declared);
        self.form == Form::Declared
            && self.parsed.frontmatter.loose("relatedskills").is_some()
            && declared().nth(2).is_some()
            && declared().take(MOST_NAMESAKES).all(|(_, resolution)| *resolution == Resolution::Missing)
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
            (Some(why), _) => matches!(why.reason, inactive::Reason::Templates | inactive::Reason::NameOnly),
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

    fn is_own_alias(&self) -> bool {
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
