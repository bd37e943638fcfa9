//! Signs that a name is that of someone else's skill, or of a program.

use rustc_hash::FxHashSet;

use super::Reason;
use super::document::Document;
use super::names::NameJudge;
use crate::base::paths::file_name;
use crate::hosts::UNKNOWN_HOSTS;
use crate::model::Host;
use crate::model::names::Resolution;
use crate::text::Parsed;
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

/// The names that a document shows to come from outside the collection.
pub(super) struct Outside {
    install_lines: Vec<String>,
    /// It runs them in a shell or gives them a flag, so they come with a program.
    programs: FxHashSet<String>,
    /// It links to skills of these names on the web.
    addressed: FxHashSet<String>,
}

impl Outside {
    fn of(parsed: &Parsed) -> Self {
        let (text, outline) = (parsed.text(), &parsed.outline);
        let with_flag = outline.code_spans.iter().filter_map(|span| span.of(text).split_once(" --"));
        let in_shell = outline.fences.iter().filter(|fence| fence.is_shell(text));
        let commands =
            in_shell.flat_map(|fence| fence.span.of(text).lines()).filter_map(|line| line.split_once(' '));
        let address = |(at, _)| {
            let word = parsed.source.before(at).rsplit(' ').next()?;
            word.contains("https://").then(|| word.rsplit('/').next())?
        };
        Self {
            install_lines: INSTALLS
                .find_iter(text)
                .take(MOST_PLACES)
                .map(|line| line.as_str().to_owned())
                .collect(),
            programs: with_flag.chain(commands).map(|(name, _)| name.to_owned()).collect(),
            addressed: text.match_indices("/SKILL.md").filter_map(address).map(str::to_owned).collect(),
        }
    }
}

impl NameJudge<'_> {
    /// `reason` is that of the name's most telling use.
    pub(super) fn is_someone_elses(&self, reason: Reason) -> bool {
        (!self.is_realm_complete() && self.may_be_installed_apart())
            || self.outside().addressed.contains(self.name)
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
            || (self.project.read_me.borrowed.contains(bare) && !self.is_near_a_skill())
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
        let is_installed_here = || self.outside().install_lines.iter().any(|line| line.contains(self.name));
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
            || (!self.is_realm_complete()
                && (is_installed_here() || self.outside().programs.contains(self.name)))
    }

    fn outside(&self) -> &Outside {
        self.document.outside.get_or_init(|| Outside::of(self.parsed))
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
