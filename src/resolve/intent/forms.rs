//! What each way of writing a name needs before it counts as meaning a skill.

use super::Reason;
use super::document::Document;
use super::names::{NameJudge, is_compound, is_skill_shaped};
use crate::model::Host;
use crate::model::bundle::{FileLink, Target, Whereabouts};
use crate::model::names::Resolution;
use crate::text::cues::Meaning;
use crate::text::mentions::{Form, Mention};
use crate::text::paths::{PathForm, extension, is_pattern};
use crate::text::placeholders::is_adjective;
use crate::text::words::{Pattern, Words};

static SYSTEM_FOLDERS: Words = Words::new("tmp etc usr var opt home root mnt dev proc sys bin lib srv");
static SUBCOMMANDS: Words = Words::new("list add create new edit update remove search info install help");
/// "Skill" ends its phrase in "the `x` skill to sort", and not in "the five-point skill matrix" or "the shared skill `x`".
static SKILL_ENDS_PHRASE: Pattern = Pattern::new(
    r"^[`*\x22' \n]*[Ss]kill(?:$|[^a-zA-Z (]| +(?:$|[^a-z`]|(?:to|for|with|and|or|in|on|if|when|as|at|from|via|by|first|instead|before|after|which|that|is)(?-u:\b)))",
);

impl<'a> NameJudge<'a> {
    pub fn reason(&self) -> Option<Reason> {
        match self.form {
            Form::Declared => Some(Reason::Declared),
            Form::Call if self.before().ends_with("/skill ") && !self.may_be_argument() => None,
            Form::Call => Some(Reason::Call),
            Form::Agent => self.as_agent(),
            Form::Slash => self.as_command(),
            Form::Path => self.as_path(),
            Form::Phrase => self.as_phrase(),
            Form::Listed => self.as_entry(),
            Form::Code => self.as_bare_name(),
            Form::Word => {
                let describes_entry = self.follows_head_of_entry()
                    || self.before().contains('—')
                    || self.before().trim_start().contains(" - ")
                    || self.before().rfind('(') > self.before().rfind(')');
                (self.is_related() && !describes_entry && !self.runs_into_prose() && self.is_among_skills())
                    .then_some(Reason::AmongSkills)
            }
        }
    }

    /// After `/skill`, as against its subcommand or the prose that goes on.
    fn may_be_argument(&self) -> bool {
        self.name.is_ascii() && !SUBCOMMANDS.contains(self.name) && self.project.names.all("skill").is_empty()
    }

    fn as_agent(&self) -> Option<Reason> {
        if self.after().starts_with(".md") {
            let is_used = self.is_among_skills() || self.attached().is_invoked();
            return (!self.is_fenced()).then_some(if is_used { Reason::SkillPath } else { Reason::BareName });
        }
        // Other harnesses have a `subagent_type` too, and agents of their own, which seldom have a hyphen.
        let hosts = self.document.writer.hosts(self.project);
        let is_other_call = ["task(", "_agent("].iter().any(|call| self.before().contains(call));
        let is_sure = is_skill_shaped(self.name)
            || (!hosts.is_empty()
                && (self.is_realm_complete() || self.is_field() || self.nearest().is_some()));
        (hosts.or_major().any(|host| host == Host::DEFAULT) && !is_other_call).then_some(if is_sure {
            Reason::Call
        } else {
            Reason::BareName
        })
    }

    fn as_command(&self) -> Option<Reason> {
        let name = self.name;
        let is_word = name.len() > 1 && name.starts_with(|c: char| c.is_ascii_alphabetic());
        if !is_word || !name.contains(char::is_lowercase) || SYSTEM_FOLDERS.contains(name) {
            return None;
        }
        // `/dock:` is how all of that plugin's commands start.
        if self.after().starts_with(':') && self.project.names.has_plugin(name) {
            return None;
        }
        if self.has_plugin() {
            return Some(Reason::InPlugin);
        }
        let attached = self.attached();
        // Where words have no blanks between them, a slash parts alternatives.
        let is_glued = self.before().trim_end_matches('/').ends_with(char::is_alphabetic);
        if is_glued && !(attached.is_invoked() && (is_compound(name) || self.nearest().is_some())) {
            return None;
        }
        // One word after a slash is a route or a folder far more often than a compound is.
        let may_be_route = !is_compound(name) && !attached.says(Meaning::Command) && !self.is_related();
        if attached.says(Meaning::Runs) || (!may_be_route && attached.says(Meaning::Points)) {
            Some(Reason::Invoked)
        } else if attached.says_beside(Meaning::Skill) {
            Some(Reason::CalledASkill)
        } else if self.is_among_skills() || self.is_in_list_of_skills() {
            let is_aside = may_be_route && self.column().is_none() && !self.is_realm_complete();
            Some(if is_aside { Reason::BareName } else { Reason::AmongSkills })
        } else if may_be_route {
            None
        } else {
            let is_of_family = self.has_family();
            let is_like_a_command = self.is_related() || attached.says(Meaning::Command);
            (self.likeness())
                .or(is_of_family.then_some(Reason::FamilyCommand))
                .or(is_like_a_command.then_some(Reason::BareName))
        }
    }

    /// A path into a skill that is not there. A link to one is `file-missing`'s to report.
    fn as_path(&self) -> Option<Reason> {
        let written = self.span.of(self.parsed.text());
        let link = self.link();
        let is_absent = link.is_none_or(|link| {
            link.target == Target::Missing
                && link.form != PathForm::Link
                && !matches!(link.whereabouts.as_deref(), Some(Whereabouts::Supplied))
        });
        if !is_absent
            || written.contains("node_modules/")
            || is_pattern(written.trim_start_matches(|c| c != '/'))
            || self.name.contains('/')
        {
            return None;
        }
        let is_in_root = link.is_some_and(|link| link.form == PathForm::InSkillsRoot);
        // A tree cannot show what its user's home holds.
        let is_checkable = self.is_realm_complete() || written.starts_with('.');
        if written.ends_with("/SKILL.md") {
            // A path that is only spoken of is as often one that a step makes, or another project's.
            let is_placed = written.starts_with(['$', '{'])
                || written.starts_with("../")
                || (is_in_root && self.is_realm_complete());
            return match self.attached().is_invoked() {
                false if self.is_fenced() => None,
                false if !is_placed && !self.is_related() && !self.is_among_skills() => {
                    Some(Reason::BareName)
                }
                _ => Some(Reason::SkillPath),
            };
        }
        let is_file_of_skill = matches!(extension(written), Some("md" | "py" | "sh" | "js" | "mjs" | "ts"));
        let mut folders = written.split('/');
        let names_a_skill = folders.any(|folder| !self.project.names.all(folder).is_empty());
        (is_in_root && is_file_of_skill && !names_a_skill).then_some(if is_checkable {
            Reason::SkillPath
        } else {
            Reason::BareName
        })
    }

    fn as_phrase(&self) -> Option<Reason> {
        let (name, before, after) = (self.name, self.before(), self.after());
        if name.contains('_') || !name.is_ascii() || name.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let follows_noun =
            !after.trim_start_matches(['`', '*', '"', '\'', ' ']).to_lowercase().starts_with("skill");
        let is_argument = before.ends_with("skill: \"") || before.ends_with("skill: '");
        if is_argument || (before.ends_with('`') && after.starts_with('`')) {
            let attached = self.attached();
            let is_one = attached.is_invoked() && !after.starts_with("` skills");
            let is_named = is_compound(name) || is_one || (is_argument && !self.is_fenced());
            return is_named.then_some(Reason::CalledASkill);
        }
        let ends_phrase = || SKILL_ENDS_PHRASE.is_match(self.parsed.source.sentence(self.span).1);
        // In "the `sow` skill auto-starts" and "load skills just-in-time", no name follows.
        let is_verb = before.ends_with("` skill ") || before.ends_with("skills ");
        if name.contains(char::is_uppercase)
            || is_adjective(name)
            || is_verb
            || !(follows_noun || ends_phrase())
        {
            return None;
        }
        let attached = self.attached();
        let is_ordered = match is_compound(name) {
            true => attached.says(Meaning::Runs) || (attached.says(Meaning::Points) && !follows_noun),
            false => attached.has_article() && (attached.says(Meaning::Runs) || self.is_near_a_skill()),
        };
        let opens_sentence = || {
            let words = self.parsed.source.sentence(self.span).0.split_whitespace();
            words.filter(|word| word.contains(char::is_alphabetic)).count() <= 3 || self.is_near_a_skill()
        };
        match is_ordered {
            // Deep in a sentence, "run the migration skill" describes one that was named before.
            true if (follows_noun || !is_compound(name)) && !opens_sentence() => Some(Reason::BareName),
            // One plain word gives a role, as in "the writer skill", as often as a name.
            true if !is_compound(name) && !self.is_realm_complete() && self.nearest().is_none() => {
                Some(Reason::BareName)
            }
            true if self.longer_name().is_some() => Some(Reason::BareName),
            true => Some(Reason::CalledASkill),
            false => self.likeness().filter(|_| is_compound(name)),
        }
    }

    /// The head of an entry in a section of related skills.
    fn as_entry(&self) -> Option<Reason> {
        let (before, after) = (self.before(), self.after());
        let is_whole = after.starts_with(['`', '*'])
            || after == "."
            || after.trim_start().chars().next().is_none_or(|next| "-:—–|(,".contains(next));
        let is_link = before.trim_end_matches(['`', '*']).ends_with('[');
        let is_marked = before.ends_with(['`', '*']);
        let is_name = !self.name.contains(|c: char| c.is_uppercase() || c == '_')
            && (is_compound(self.name) || before.ends_with('`'));
        if !is_whole
            || !is_name
            || is_link
            || before.starts_with("   ")
            || self.attached().says(Meaning::Agent)
        {
            return None;
        }
        if self.is_in_list_of_skills() || self.is_among_skills() {
            return Some(Reason::AmongSkills);
        }
        let is_possible = is_marked && self.attached().says(Meaning::Skill);
        self.likeness().or((is_possible || self.has_family()).then_some(Reason::BareName))
    }

    /// Backticks hold packages, flags and services too.
    fn as_bare_name(&self) -> Option<Reason> {
        let is_numbered = self.name.rsplit('-').next().is_some_and(|last| last.parse::<u32>().is_ok());
        if is_numbered || self.is_in_frontmatter() {
            return None;
        }
        let is_pointed_to = || self.attached().is_invoked() || self.is_related() || self.column().is_some();
        if self.name.contains(':') {
            // Modules, scripts and labels are written with a colon too.
            let is_sure = || {
                self.is_related()
                    || [Meaning::Runs, Meaning::Skill, Meaning::Agent]
                        .into_iter()
                        .any(|cue| self.attached().says(cue))
                    || self.is_among_skills()
                    || self.nearest().is_some()
            };
            // `mise run dock:check` is a task of that program's.
            let is_argument = self.before().ends_with(' ')
                && self.parsed.outline.is_in_code_span(self.span.start())
                && (self.before().ends_with(" run ")
                    || ![Meaning::Skill, Meaning::Agent].into_iter().any(|cue| self.attached().says(cue)));
            return (self.has_plugin() && is_pointed_to() && !is_argument)
                .then(|| if is_sure() { Reason::InPlugin } else { Reason::BareName });
        }
        if self.before().ends_with('$') && self.attached().is_invoked() {
            return Some(if self.has_dollar_calls() { Reason::Invoked } else { Reason::BareName });
        }
        // Programs have agents too, and so do a tree's users.
        if self.means_an_agent() && self.attached().is_invoked() {
            return Some(if self.nearest().is_some() { Reason::NearMiss } else { Reason::BareName });
        }
        let is_among_skills = self.is_among_skills();
        let is_emphasis = self.after().starts_with("** skills");
        if (is_among_skills || (self.before().contains("kill") && !is_emphasis))
            && self.is_presented_as_skill(is_among_skills)
        {
            return Some(if is_among_skills { Reason::AmongSkills } else { Reason::CalledASkill });
        }
        if let Some(reason) = self.likeness() {
            let is_distinctive =
                self.name.matches('-').count() > 1 || self.column().is_some_and(|column| column < 2);
            let is_sure = is_among_skills
                || self.attached().is_invoked()
                || self.is_related()
                || (is_distinctive && (reason != Reason::NearMiss || self.is_one_slip_away()));
            return Some(if is_sure { reason } else { Reason::BareName });
        }
        let is_possible = is_among_skills || (self.has_family() && is_pointed_to());
        (is_possible && !self.attached().says(Meaning::Agent) && !self.names_own_file())
            .then_some(Reason::BareName)
    }

    /// `$name` is how Codex calls a skill, and how Sass writes a variable.
    fn has_dollar_calls(&self) -> bool {
        let Document { mentions, resolutions, writer, .. } = self.document;
        let mut hosts = Host::running().filter(|&host| writer.hosts(self.project).contains(host));
        let is_call = |(mention, resolution): (&Mention, &Resolution)| {
            resolution.target().is_some() && self.parsed.source.before(mention.span.start()).ends_with('$')
        };
        hosts.any(|host| host.facts().has_dollar_calls)
            || mentions.iter().zip(resolutions).take(256).any(is_call)
    }

    fn is_presented_as_skill(&self, is_among_skills: bool) -> bool {
        let attached = self.attached();
        attached.says_beside(Meaning::Skill)
            || (attached.says(Meaning::Skill) && (is_among_skills || attached.says(Meaning::Runs)))
            || (is_among_skills
                && (self.is_related() || (self.column() == Some(0) && self.is_under_skills_heading())))
    }

    fn is_under_skills_heading(&self) -> bool {
        let headings =
            self.parsed.outline.headings_over(self.span.start()).filter(|heading| heading.level > 1);
        let mut titles = headings.map(|heading| heading.title.of(self.parsed.text()).to_lowercase());
        titles.any(|title| title.contains("skill") && !title.contains("this skill"))
    }

    fn names_own_file(&self) -> bool {
        let files = self.document.writer.entry().map_or(&[][..], |entry| &entry.bundle.files);
        files.iter().take(200).any(|file| file.path.split(['/', '.']).any(|part| part == self.name))
    }

    fn link(&self) -> Option<&'a FileLink> {
        let links = self.document.writer.links();
        links.binary_search_by_key(&self.span, |link| link.span).ok().map(|at| &links[at])
    }
}
