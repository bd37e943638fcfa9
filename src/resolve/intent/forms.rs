//! What each way of writing a name needs before it counts as meaning a skill.

use super::likeness::Kinship;
use super::{MentionContext, is_compound, is_skill_shaped};
use crate::model::bundle::Target;
use crate::model::names::Resolution;
use crate::model::{Host, Kind};
use crate::text::data_paths::WRITING;
use crate::text::mentions::Form;
use crate::text::paths::is_pattern;
use crate::text::related::related_label;
use crate::text::words::{Cues, Words, slug};

/// A skill with this many commands that are no skills has, or describes, a command set of its own.
const OWN_COMMAND_SET: usize = 10;

static SYSTEM_FOLDERS: Words = Words::new(
    "tmp etc usr var opt home root mnt dev proc sys bin sbin lib srv data workspace app src docs public \
     dist build api volumes users applications library private",
);
static SUBCOMMANDS: Words = Words::new(
    "list add create new edit update remove delete search info show install uninstall enable disable help",
);
static PACKAGE_ENDINGS: Words = Words::new("mcp cli sdk server js py rs");
static ROUTE_WORDS: Cues = Cues::new(
    "get|post|put|patch|delete|head|endpoint*|route|routes|url|urls|uri|path|paths|page|pages|directory|\
     directories|folder*|http|https|api|apis|curl|mount*|prefix|namespace|topic|flag|switch|redirect*|probe*|\
     webhook*|接口|路径|目录|端点",
);
static ROUTE_NOUNS: Cues = Cues::new("endpoint*|route|webhook|api endpoint|api route");
static RUNNING: Cues = Cues::new("run|rerun|re-run|invoke|运行");
static CALLED_A_SKILL: Cues = Cues::new("skill|技能");
static LOADING: Cues = Cues::new("load|invoke|activate");
static TYPED_BY_USER: Cues = Cues::new(
    "user|users|operator|usage|invocation|alias*|trigger*|types|typed|says|slash command*|用户|触发",
);
static OWN_USE_TITLES: Cues =
    Cues::new("usage|invocation|trigger*|commands|how to use|when to use|quick start|触发|用法");
static AGENT_TITLES: Cues = Cues::new("agent|agents|subagent*|process*");
static SKILL_TOOL: Cues = Cues::new("skill tool");
static SKILL_LABELS: Cues = Cues::new("skill tool|sub-skill|subskill|required skill|skill:");
static OTHER_THINGS: Cues = Cues::new("categor*|folders|directories|packages|plugins");
/// A job advertisement has these headings too.
static ABILITY_TITLES: Cues = Cues::new("required skills|skills used");
static ABILITIES: Cues = Cues::new(
    "skill matrix|skill level*|skill set|skill sets|skill model|skill gap*|skill tree*|skill assessment*|skill of a|skill of an",
);
static SKILL_TITLES: Cues = Cues::new("skill*|技能");
/// Words that describe a skill without naming it, alone or at the end of a compound.
static ADJECTIVES: Words = Words::new(
    "right appropriate relevant correct best same next first second last following matching corresponding \
     specific proper full whole entire main parent child current required needed selected chosen named given \
     existing updated actual real original installed companion associated respective applicable suggested \
     recommended closest based level related specialized facing only in purpose party",
);

impl MentionContext<'_> {
    pub(super) fn shows_intent(&self) -> bool {
        match self.form {
            Form::Declared => true,
            Form::Agent => self.is_claude_agent(),
            Form::Call => !self.is_subcommand(),
            Form::Slash => self.is_command(),
            Form::Path => self.is_skill_path(),
            Form::Phrase => self.is_skill_phrase(),
            Form::Listed => self.is_listed_skill() || (self.is_marked() && self.is_skill_in_code()),
            Form::Code => self.is_skill_in_code(),
            Form::Word => {
                is_skill_shaped(self.name)
                    && SKILL_TITLES.any_in(self.section_title())
                    && self.is_beside_a_skill()
                    && self.is_among_skills()
            }
        }
    }

    /// Other harnesses have a `subagent_type` too, and agents that are not files here.
    fn is_claude_agent(&self) -> bool {
        let is_other_call = ["task(", "_agent("].iter().any(|call| self.line_before().contains(call));
        let mut namesakes = self.project.names.all(self.name).iter().map(|&id| self.project.entry(id));
        let is_awaiting_install =
            namesakes.any(|other| other.kind == Kind::Command && other.folder().ends_with("agents"));
        self.project.hosts_of(self.entry).or_major().any(|host| host == Host::DEFAULT)
            && !is_other_call
            && !is_awaiting_install
    }

    /// `/skill list` manages skills; it does not call one named `list`.
    fn is_subcommand(&self) -> bool {
        self.line_before().ends_with("/skill ")
            && (SUBCOMMANDS.contains(self.name) || !self.project.names.all("skill").is_empty())
    }

    fn is_command(&self) -> bool {
        let name = self.name;
        let is_word = name.len() > 1
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.contains(char::is_lowercase);
        if !is_word || SYSTEM_FOLDERS.contains_any_case(name) {
            return false;
        }
        if RUNNING.ends(self.lead()) {
            return !self.is_own_alias() && !ROUTE_NOUNS.starts(self.line_after());
        }
        let has_plugin =
            name.split_once(':').is_some_and(|(plugin, _)| self.project.names.has_plugin(plugin));
        let is_like_a_skill = || {
            self.is_invoked()
                || self.is_near_a_skill()
                || self.renamed().is_some()
                || (self.kinship() != Kinship::None && self.mentions.unknown_commands < OWN_COMMAND_SET)
        };
        let has_evidence = has_plugin
            || CALLED_A_SKILL.starts(self.line_after())
            || self.is_in_related_section()
            || (is_compound(name) && is_like_a_skill())
            || self.is_among_skills();
        has_evidence
            && !self.is_route()
            && !self.is_own_alias()
            && (self.is_invoked() || !self.is_under(&OWN_USE_TITLES))
    }

    fn is_route(&self) -> bool {
        let (before, after) = self.sentence();
        ROUTE_WORDS.any_in(before)
            || if is_compound(self.name) { ROUTE_WORDS.starts(after) } else { ROUTE_WORDS.any_in(after) }
    }

    /// Whether the skill presents the command as a way to call itself.
    fn is_own_alias(&self) -> bool {
        let (name, own) = (slug(self.name), slug(&self.entry.name));
        let initials: String = own.split('-').filter_map(|word| word.chars().next()).collect();
        let is_short_form =
            name == initials || name.split('-').all(|word| own.split('-').any(|part| part == word));
        is_short_form
            || self.namesakes().any(|other| other.form == Form::Slash && other.introduces_an_alias())
    }

    fn introduces_an_alias(&self) -> bool {
        let before = self.line_before();
        let is_heading = before.starts_with('#') && self.parsed.outline.fence_at(self.span.start()).is_none();
        (self.is_in_frontmatter() && !self.is_invoked())
            || is_heading
            || (TYPED_BY_USER.any_in(self.own_clause()) && !before.contains(" to "))
    }

    /// A path to a `SKILL.md`. A link to one is `file-missing`'s to report.
    fn is_skill_path(&self) -> bool {
        let written = self.span.of(self.parsed.text());
        let links = &self.entry.bundle.links;
        let exists = links
            .binary_search_by_key(&self.span, |link| link.span)
            .is_ok_and(|at| links[at].target != Target::Missing);
        written.ends_with("/SKILL.md")
            && !exists
            && !self.line_before().ends_with("](")
            && !is_pattern(written.trim_start_matches(|c| c != '/'))
            && self.parsed.outline.fence_at(self.span.start()).is_none()
            && !WRITING.any_in(self.sentence().0)
    }

    fn is_skill_phrase(&self) -> bool {
        let name = self.name;
        if name.contains('_') || !name.is_ascii() || (self.is_in_frontmatter() && !self.is_invoked()) {
            return false;
        }
        if self.is_marked() && SKILL_TOOL.any_in(self.line_before()) && self.lead().contains("skill:") {
            return true;
        }
        let is_plural = self.line_after().trim_start_matches(['`', '*', ' ']).starts_with("skills");
        if self.line_before().ends_with('`') {
            // `npx skills check` is a command line.
            let is_command_line = is_plural && !self.line_after().starts_with('`');
            return !is_command_line
                && (self.is_invoked() || (is_compound(name) && (!is_plural || self.has_article())));
        }
        let is_adjective = name.rsplit('-').next().is_some_and(|last| ADJECTIVES.contains(last));
        if is_plural
            || is_adjective
            || ABILITIES.starts(self.line_after())
            || name.contains(char::is_uppercase)
            || !self.is_invoked()
            || self.is_short_for_a_skill()
        {
            return false;
        }
        is_compound(name) || (self.has_article() && (LOADING.ends(self.lead()) || self.is_near_a_skill()))
    }

    fn is_listed_skill(&self) -> bool {
        let (before, after) = (self.line_before(), self.line_after());
        let is_whole = after.starts_with(['`', '*'])
            || after == "."
            || after.trim_start().chars().next().is_none_or(|next| "-:—–|(,".contains(next));
        let is_link = before.trim_end_matches(['`', '*']).ends_with('[');
        let is_nested = before.starts_with("   ");
        let is_name = !self.name.contains(|c: char| c.is_uppercase() || c == '_')
            && (is_compound(self.name) || before.ends_with('`'));
        let title = related_label(before).unwrap_or(self.section_title());
        let may_list_abilities = !self.is_marked() && ABILITY_TITLES.any_in(title);
        let lists_only_skills =
            SKILL_TITLES.any_in(title) && !AGENT_TITLES.any_in(title) && !may_list_abilities;
        is_whole && is_name && !is_link && !is_nested && (lists_only_skills || self.is_among_skills())
    }

    /// Backticks hold packages, flags and services too, so no one sign is enough.
    fn is_skill_in_code(&self) -> bool {
        let last = self.name.rsplit('-').next().unwrap_or_default();
        let is_numbered = last.parse::<u32>().is_ok();
        if !is_skill_shaped(self.name) || is_numbered || self.is_in_frontmatter() {
            return false;
        }
        // "Use the Skill tool to invoke `x-y`", "Sub-skill: use `x-y`".
        if SKILL_LABELS.any_in(self.line_before()) && self.is_invoked() {
            return true;
        }
        if let Some((plugin, _)) = self.name.split_once(':') {
            return self.project.names.has_plugin(plugin) && self.is_invoked();
        }
        // Another host's agent or command is nothing that could be copied into this root.
        if matches!(self.resolution(), Resolution::Elsewhere(id) if !self.project.entry(id).is_skill()) {
            return false;
        }
        let is_all_but_known =
            self.resolution() != Resolution::Missing || self.reissue().is_some() || self.is_near_a_skill();
        let (known_names, names) = (self.mentions.known_names, self.mentions.names);
        let names_mostly_skills = known_names >= 2 && known_names * 2 >= names;
        let likeness = self.kinship() as usize
            + 2 * usize::from(is_all_but_known)
            + self.renamed().map_or(0, |_| self.name.matches('-').count().min(2))
            + usize::from(names_mostly_skills)
            + usize::from(known_names > 0 && self.is_beside_a_skill());
        let is_pointed_to = || self.is_invoked() || self.is_in_related_section() || self.heads_an_entry();
        let has_evidence = likeness >= 3 + usize::from(PACKAGE_ENDINGS.contains(last))
            || (likeness >= 2 && is_pointed_to() && !PACKAGE_ENDINGS.contains(last))
            || (known_names >= 2 && self.is_among_skills());
        let is_of_an_option = self.line_before().trim_start_matches(['|', '-', '*', ' ']).starts_with("`--");
        has_evidence
            && !is_of_an_option
            && !AGENT_TITLES.any_in(self.section_title())
            && !OTHER_THINGS.any_in(self.line_before())
    }
}
