//! Signs that a name is that of someone else's skill, or of a program.

use rustc_hash::FxHashSet;

use super::Reason;
use super::document::Document;
use super::names::NameJudge;
use crate::hosts::audience::is_for_unknown_host;
use crate::model::layout::Scope;
use crate::model::names::{Resolution, Unloaded};
use crate::model::{Host, Kind};
use crate::resolve::Project;
use crate::text::Parsed;
use crate::text::cues::Meaning;
use crate::text::mentions::Form;
use crate::text::words::{Pattern, Words};

const MOST_PLACES: usize = 64;

static INSTALLS: Pattern =
    Pattern::new(r"(?m)(?:plugins? install|skills? (?:add|install)|git clone) .+|`[a-z]+ install [^`\n]+");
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

impl Project {
    /// Whether a tree shows that its users get a skill or agent of this name from outside it.
    pub fn expects_from_outside(&self, name: &str) -> bool {
        // A plugin's skills are often named after it: `chart` has `chart-reader`.
        let mut openings = name.match_indices(['-', ':']).map(|(at, _)| &name[..at]).chain([name]);
        PUBLISHED.contains(name.strip_prefix("plugin-dev:").unwrap_or(name))
            || self.names.unloaded.get(name) == Some(&Unloaded::Supplied)
            || openings.any(|plugin| self.names.borrowed_plugins.contains(plugin))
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
        let Self { project, name, .. } = *self;
        let mut hosts = self.document.writer.hosts(project).or_major();
        project.expects_from_outside(name)
            || (project.read_me.borrowed.contains(name) && !self.is_near_a_skill())
            || hosts.any(|host| host.facts().bundled_skills.contains(name))
            || self.is_another_hosts_command()
            || self.may_be_untracked()
            || self.may_be_unknown_hosts()
            || self.is_in_imported_list()
    }

    /// One plain word is some host's command by chance, so that host must be in use.
    fn is_another_hosts_command(&self) -> bool {
        let is_in_use =
            |host| self.project.layout.realms.iter().take(MOST_PLACES).any(|realm| realm.host == Some(host));
        let mut owners = Host::running().filter(|host| host.facts().built_in_commands.contains(self.name));
        self.form == Form::Slash && owners.any(|host| self.name.contains('-') || is_in_use(host))
    }

    /// A project that keeps some of its host's folders out of git has more than its checkout shows.
    fn may_be_untracked(&self) -> bool {
        let kind = if self.means_an_agent() { Kind::Agent } else { Kind::Skill };
        let is_in_project = |entry| self.project.root_of(entry).scope == Scope::Project;
        self.project.names.untracked_kinds.contains(&kind)
            && self.document.writer.entry().is_none_or(is_in_project)
            && self.resolution() == Resolution::Missing
            && self.nearest().is_none()
            && !self.has_plugin()
            && !self.is_among_skills()
    }

    /// Nothing here lists the commands of a host that is not audited.
    fn may_be_unknown_hosts(&self) -> bool {
        self.form == Form::Slash
            && self
                .document
                .writer
                .entry()
                .is_some_and(|entry| is_for_unknown_host(self.project.root_of(entry)))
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
