//! Signs that a name is that of someone else's skill, or of a program.

use super::Reason;
use super::document::Document;
use super::names::NameJudge;
use crate::base::paths::file_name;
use crate::hosts::UNKNOWN_HOSTS;
use crate::model::Host;
use crate::model::names::Resolution;
use crate::text::cues::Meaning;
use crate::text::mentions::Form;
use crate::text::words::{Pattern, Words};

const MOST_PLACES: usize = 64;

static INSTALLS: Pattern = Pattern::new(r"(?m)(?:plugins? install|skills? (?:add|install)|git clone) .+");
/// Widely installed, from the collections of Anthropic, OpenAI, Vercel, Microsoft, Figma, `obra/superpowers` and
/// `garrytan/gstack`. A tree's users may well have them.
static PUBLISHED: Words = Words::new(
    "algorithmic-art brand-guidelines canvas-design doc-coauthoring docx frontend-design internal-comms mcp-builder \
     pdf pptx skill-creator theme-factory web-artifacts-builder webapp-testing xlsx \
     agent-development command-development hook-development mcp-integration plugin-settings plugin-structure \
     plugin-validator skill-development skill-reviewer feature-dev hookify find-skills \
     ralph-loop review-pr pr-review-toolkit claude-md-management artifact-design keybindings-help \
     playwright-cli agent-browser microsoft-docs figma-use figma-generate-design figma-generate-library \
     vercel-react-best-practices web-design-guidelines pdf-reading file-reading skill-installer create-plan \
     brainstorming dispatching-parallel-agents executing-plans finishing-a-development-branch receiving-code-review \
     requesting-code-review subagent-driven-development systematic-debugging test-driven-development \
     using-git-worktrees verification-before-completion writing-plans writing-skills \
     autoplan browse office-hours plan-ceo-review plan-design-review plan-devex-review plan-eng-review",
);

impl NameJudge<'_> {
    /// `reason` is that of the name's most telling use.
    pub(super) fn is_someone_elses(&self, reason: Reason) -> bool {
        (!self.is_realm_complete() && self.may_be_installed_apart())
            || self.has_address()
            || (self.heeds_wording() && self.is_said_to_be_foreign(reason))
    }

    /// A tree does not show what its users have.
    fn may_be_installed_apart(&self) -> bool {
        let bare = self.name.strip_prefix("plugin-dev:").unwrap_or(self.name);
        let mut hosts = self.document.writer.hosts(self.project).or_major();
        let is_some_hosts = || {
            self.form == Form::Slash
                && bare.contains('-')
                && Host::running().any(|host| host.facts().built_in_commands.contains(bare))
        };
        PUBLISHED.contains(bare)
            || self.project.read_me.borrowed.contains(bare)
            || self.is_of_borrowed_plugin()
            || hosts.any(|host| host.facts().bundled_skills.contains(bare))
            || is_some_hosts()
            || self.may_be_unknown_hosts()
            || self.is_in_imported_list()
    }

    /// Nothing here lists the commands of a host that is not audited.
    fn may_be_unknown_hosts(&self) -> bool {
        let root = self.document.writer.entry().map(|entry| &self.project.root_of(entry).path);
        let mut folders = root.into_iter().flat_map(|root| root.ancestors().take(2));
        self.form == Form::Slash
            && folders.any(|folder| UNKNOWN_HOSTS.contains(file_name(folder).trim_start_matches('.')))
            && self.nearest().is_none()
    }

    fn is_said_to_be_foreign(&self, reason: Reason) -> bool {
        let text = self.parsed.text();
        let is_installed_here = || INSTALLS.find_iter(text).any(|line| line.as_str().contains(self.name));
        // A place among skills that exist outweighs one word.
        let is_other_thing = || {
            self.form == Form::Code
                && reason != Reason::AmongSkills
                && self.attached().says_beside(Meaning::OtherThing)
        };
        self.attached().says(Meaning::Elsewhere)
            || is_other_thing()
            || (self.form == Form::Path
                && self.document.writer.is_in_a_project(self.project, self.span.of(text)))
            || (!self.is_realm_complete() && (is_installed_here() || self.is_run_as_program()))
    }

    /// Whether the document runs it in a shell or gives it a flag, so that it comes with a program.
    fn is_run_as_program(&self) -> bool {
        let (text, outline) = (self.parsed.text(), &self.parsed.outline);
        text.match_indices(self.name).take(MOST_PLACES).any(|(at, name)| {
            let (before, after) = (&text[..at], &text[at + name.len()..]);
            let is_in_shell = || outline.fence_at(at).is_some_and(|fence| fence.is_shell(text));
            (before.ends_with('`') && after.starts_with(" --"))
                || (before.ends_with('\n') && after.starts_with(' ') && is_in_shell())
        })
    }

    /// Whether the document links to a skill of that name on the web.
    fn has_address(&self) -> bool {
        let text = self.parsed.text();
        text.match_indices(&format!("/{}/SKILL.md", self.name)).take(MOST_PLACES).any(|(at, _)| {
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
            && declared().take(MOST_PLACES).all(|(_, resolution)| *resolution == Resolution::Missing)
    }
}
