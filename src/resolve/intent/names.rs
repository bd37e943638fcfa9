//! What each way of writing a name needs before it counts as meaning a skill.

use std::cell::OnceCell;

use super::document::{Document, Writer};
use super::{Doubt, Intent, Reason};
use crate::base::span::Span;
use crate::model::Host;
use crate::model::bundle::{FileLink, Target, Whereabouts};
use crate::model::names::Resolution;
use crate::resolve::Project;
use crate::text::Parsed;
use crate::text::cues::{Attached, Meaning};
use crate::text::mentions::{Form, Mention};
use crate::text::paths::{PathForm, extension, is_pattern};
use crate::text::placeholders::{is_adjective, is_made_up_name};
use crate::text::words::{Pattern, Words};

static SYSTEM_FOLDERS: Words = Words::new("tmp etc usr var opt home root mnt dev proc sys bin lib srv");
static SUBCOMMANDS: Words = Words::new("list add create new edit update remove search info install help");
/// "Skill" ends its phrase in "the `x` skill to sort", and not in "the five-point skill matrix".
static SKILL_ENDS_PHRASE: Pattern = Pattern::new(
    r"^[`*\x22' \n]*[Ss]kill(?:$|[^a-zA-Z ]| +(?:$|[^a-z]|(?:to|for|with|and|or|in|on|if|when|as|at|from|via|by|first|instead|before|after|which|that|is)(?-u:\b)))",
);

/// One mention, in its document.
pub(super) struct NameJudge<'a> {
    pub document: &'a Document<'a>,
    pub project: &'a Project,
    pub parsed: &'a Parsed,
    pub index: usize,
    pub name: &'a str,
    pub span: Span,
    pub form: Form,
    attached: OnceCell<Attached<'a>>,
}

impl<'a> NameJudge<'a> {
    pub fn new(document: &'a Document, index: usize) -> Self {
        let Mention { name, span, form } = &document.mentions[index];
        let Document { project, parsed, .. } = document;
        Self { document, project, parsed, index, name, span: *span, form: *form, attached: OnceCell::new() }
    }

    /// A quick test that spares most code spans the slower ones.
    pub fn may_be_meant(mention: &Mention) -> bool {
        !matches!(mention.form, Form::Code | Form::Word) || is_skill_shaped(&mention.name)
    }

    pub fn means_its_target(&self) -> bool {
        match self.form {
            Form::Phrase if !is_compound(self.name) && !self.before().ends_with(['`', '*', '"', '\'']) => {
                self.attached().has_article() || self.attached().is_invoked()
            }
            Form::Slash => {
                let verb = self.before().trim_end_matches([' ', '/']).rsplit([' ', '`']).next();
                !matches!(verb, Some("GET" | "POST" | "PUT" | "DELETE" | "PATCH"))
            }
            _ => true,
        }
    }

    pub fn intent(&self) -> Option<Intent> {
        if self.is_in_sample() || is_made_up_name(self.name) {
            return None;
        }
        let reason = self.reason().filter(|reason| self.is_telling_here(*reason))?;
        if self.is_field() {
            return Some(reason.into());
        }
        let attached = self.attached();
        let is_other_thing = || {
            matches!(self.form, Form::Slash | Form::Code | Form::Listed)
                && attached.says(Meaning::OtherThing)
                && !attached.says_beside(Meaning::Skill)
        };
        if attached.says(Meaning::Negated) || is_other_thing() || self.is_made_here() {
            return None;
        }
        let is_backed = self.has_plugin();
        let is_lesson = || {
            let is_own_step = self.document.writer.file().is_none()
                && !self.is_fenced()
                && (self.form == Form::Call || attached.is_invoked() || self.is_related());
            !is_backed && !is_own_step && self.document.teaches_skills()
        };
        let is_any = self.form == Form::Phrase && attached.is_indefinite();
        let doubt = Doubt::in_words(attached, is_backed)
            .or(is_any.then_some(Doubt::Example))
            .or_else(|| is_lesson().then_some(Doubt::Lesson));
        Intent::new(reason, doubt)
    }

    fn reason(&self) -> Option<Reason> {
        match self.form {
            Form::Declared => Some(Reason::Declared),
            Form::Call if self.before().ends_with("/skill ") && SUBCOMMANDS.contains(self.name) => None,
            Form::Call => Some(Reason::Call),
            Form::Agent => self.as_agent(),
            Form::Slash => self.as_command(),
            Form::Path => self.as_path(),
            Form::Phrase => self.as_phrase(),
            Form::Listed => self.as_entry(),
            Form::Code => self.as_bare_name(),
            Form::Word => (self.is_related() && self.is_among_skills()).then_some(Reason::AmongSkills),
        }
    }

    /// Supporting documents quote other people's commands freely, so only an order counts there.
    fn is_telling_here(&self, reason: Reason) -> bool {
        match self.document.writer {
            Writer::Entry(_) => true,
            Writer::Supporting(..) => {
                !reason.is_possibility() && self.document.mentions[self.index].is_order(self.parsed)
            }
            Writer::Host(_) => !reason.is_possibility(),
        }
    }

    fn as_agent(&self) -> Option<Reason> {
        if self.after().starts_with(".md") {
            let is_used = self.is_among_skills() || self.attached().is_invoked();
            return (!self.is_fenced()).then_some(if is_used { Reason::SkillPath } else { Reason::BareName });
        }
        // Other harnesses have a `subagent_type` too, and agents of their own, which seldom have a hyphen.
        let hosts = self.document.writer.hosts(self.project);
        let is_other_call = ["task(", "_agent("].iter().any(|call| self.before().contains(call));
        let is_sure = is_skill_shaped(self.name) || !hosts.is_empty();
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
        if self.has_plugin() {
            return Some(Reason::InPlugin);
        }
        let attached = self.attached();
        // Where words have no blanks between them, a slash parts alternatives.
        if self.before().trim_end_matches('/').ends_with(char::is_alphabetic) && !attached.is_invoked() {
            return None;
        }
        // One word after a slash is a route or a folder far more often than a compound is.
        let may_be_route = !is_compound(name) && !attached.says(Meaning::Command) && !self.is_related();
        if attached.says(Meaning::Runs) || (!may_be_route && attached.says(Meaning::Points)) {
            Some(Reason::Invoked)
        } else if attached.says_beside(Meaning::Skill) {
            Some(Reason::CalledASkill)
        } else if self.is_among_skills() || self.is_in_list_of_skills() {
            Some(Reason::AmongSkills)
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
        if written.ends_with("/SKILL.md") {
            let is_order = || !self.is_fenced() || self.attached().is_invoked();
            return is_order().then_some(Reason::SkillPath);
        }
        let is_in_root = link.is_some_and(|link| link.form == PathForm::InSkillsRoot);
        let is_file_of_skill = matches!(extension(written), Some("md" | "py" | "sh" | "js" | "mjs" | "ts"));
        let mut folders = written.split('/');
        let names_a_skill = folders.any(|folder| !self.project.names.all(folder).is_empty());
        // A tree cannot show what its user's home holds.
        let is_checkable = self.is_realm_complete() || written.starts_with('.');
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
            let is_named = is_compound(name) || attached.is_invoked() || (is_argument && !self.is_fenced());
            return is_named.then_some(Reason::CalledASkill);
        }
        let ends_phrase = || SKILL_ENDS_PHRASE.is_match(self.parsed.source.sentence(self.span).1);
        if name.contains(char::is_uppercase) || is_adjective(name) || !(follows_noun || ends_phrase()) {
            return None;
        }
        let attached = self.attached();
        let is_ordered = match is_compound(name) {
            true => attached.says(Meaning::Runs) || (attached.says(Meaning::Points) && !follows_noun),
            false => attached.has_article() && (attached.says(Meaning::Runs) || self.is_near_a_skill()),
        };
        match is_ordered {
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
            return (self.has_plugin() && is_pointed_to())
                .then(|| if is_sure() { Reason::InPlugin } else { Reason::BareName });
        }
        let is_among_skills = self.is_among_skills();
        if (is_among_skills || self.before().contains("kill")) && self.is_presented_as_skill(is_among_skills)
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

    fn is_presented_as_skill(&self, is_among_skills: bool) -> bool {
        let attached = self.attached();
        attached.says_beside(Meaning::Skill)
            || (attached.says(Meaning::Skill) && (is_among_skills || attached.says(Meaning::Runs)))
            || (is_among_skills && self.is_related())
    }

    fn names_own_file(&self) -> bool {
        let files = self.document.writer.entry().map_or(&[][..], |entry| &entry.bundle.files);
        files.iter().take(200).any(|file| file.path.split(['/', '.']).any(|part| part == self.name))
    }

    /// In a comment, a sample document or a program, where only call syntax says anything.
    fn is_in_sample(&self) -> bool {
        let (outline, text) = (&self.parsed.outline, self.parsed.text());
        let is_sample = outline.fence_at(self.span.start()).is_some_and(|fence| match self.form {
            _ if fence.is_markdown(text) => true,
            Form::Call | Form::Agent => false,
            Form::Path => !fence.is_text(text) && !fence.is_shell(text),
            _ => !fence.is_text(text) && !(fence.is_shell(text) && self.has_plugin()),
        });
        is_sample || outline.is_in_comment(self.span.start())
    }

    fn link(&self) -> Option<&'a FileLink> {
        let links = self.document.writer.links();
        links.binary_search_by_key(&self.span, |link| link.span).ok().map(|at| &links[at])
    }

    pub fn has_plugin(&self) -> bool {
        self.name.split_once(':').is_some_and(|(plugin, _)| self.project.names.has_plugin(plugin))
    }

    pub fn is_realm_complete(&self) -> bool {
        self.project.layout.realm(self.document.writer.realm(self.project)).is_complete
    }

    pub fn is_field(&self) -> bool {
        self.is_in_frontmatter() && matches!(self.form, Form::Declared | Form::Agent)
    }

    pub fn is_in_frontmatter(&self) -> bool {
        self.parsed.is_in_frontmatter(self.span.start())
    }

    pub fn is_fenced(&self) -> bool {
        self.parsed.outline.fence_at(self.span.start()).is_some()
    }

    fn is_related(&self) -> bool {
        self.document.related_section_at(self.span).is_some()
    }

    pub fn attached(&self) -> &Attached<'a> {
        self.attached.get_or_init(|| Attached::new(self.parsed, self.span))
    }

    pub fn resolution(&self) -> Resolution {
        self.document.resolutions[self.index]
    }

    /// Its line, up to it.
    pub fn before(&self) -> &'a str {
        self.parsed.source.before(self.span.start())
    }

    pub fn after(&self) -> &'a str {
        self.parsed.source.after(self.span.end())
    }
}

pub(super) fn is_compound(name: &str) -> bool {
    name.contains(['-', ':'])
}

fn is_skill_shaped(name: &str) -> bool {
    is_compound(name) && !name.contains(|c: char| c.is_uppercase() || c == '_')
}
