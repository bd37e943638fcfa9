//! Weighs one mention of a name that leads nowhere.

use std::cell::OnceCell;

use super::document::{Document, Writer};
use super::{Doubt, Intent, Reason};
use crate::base::span::Span;
use crate::model::names::Resolution;
use crate::resolve::Project;
use crate::text::Parsed;
use crate::text::cues::{Attached, Meaning};
use crate::text::mentions::{Form, Mention};
use crate::text::placeholders::is_made_up_name;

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
        let is_backed = self.has_plugin() && (self.document.writer.file().is_none() || attached.is_invoked());
        let is_lesson = || {
            let is_own_step = self.document.writer.file().is_none()
                && !self.is_fenced()
                && (self.form == Form::Call || attached.is_invoked() || self.is_related());
            !is_backed && !is_own_step && self.document.teaches_skills()
        };
        let is_shown = !is_backed && self.is_in_illustration();
        let is_any = is_shown
            || (matches!(reason, Reason::CalledASkill | Reason::Invoked) && attached.is_indefinite());
        let doubt = Doubt::in_words(attached, is_backed)
            .or(self.is_struck_out().then_some(Doubt::Retired))
            .or((is_any || self.before().contains('❌')).then_some(Doubt::Example))
            .or_else(|| is_lesson().then_some(Doubt::Lesson))
            .or_else(|| self.is_only_spoken_of(reason).then_some(Doubt::SpokenOf));
        Intent::new(reason, doubt)
    }

    fn is_struck_out(&self) -> bool {
        self.before().matches("~~").count() % 2 == 1 && self.after().contains("~~")
    }

    /// Prose credits and compares other people's skills, and a tree does not show which of those exist.
    fn is_only_spoken_of(&self, reason: Reason) -> bool {
        let is_entry = || self.column().is_some() || self.before().contains(['|', '→']) || self.is_related();
        let is_unlike_any = || !self.has_family() && self.nearest().or_else(|| self.reworded()).is_none();
        let is_another_hosts = || matches!(self.resolution(), Resolution::Elsewhere(_));
        matches!(reason, Reason::CalledASkill | Reason::OutOfReach)
            && !self.is_realm_complete()
            && !self.is_fenced()
            && !self.attached().is_invoked()
            && if reason == Reason::OutOfReach { is_another_hosts() } else { !is_entry() && is_unlike_any() }
    }

    /// Supporting documents quote other people's commands freely, so only an order counts there.
    fn is_telling_here(&self, reason: Reason) -> bool {
        match self.document.writer {
            Writer::Entry(_) => true,
            Writer::Supporting(..) => {
                !reason.is_possibility() && self.document.mentions[self.index].is_order(self.parsed)
            }
            // Instruction files also describe the repository and its past.
            Writer::Host(_) => match reason {
                Reason::Call | Reason::InPlugin | Reason::AmongSkills | Reason::FamilyCommand => true,
                _ => !reason.is_possibility() && (self.attached().is_invoked() || self.column().is_some()),
            },
        }
    }

    /// A workflow is carried out. The code in other supporting documents, and a program that starts an agent, only
    /// show how a thing is done.
    fn is_in_illustration(&self) -> bool {
        self.parsed.outline.fence_at(self.span.start()).is_some_and(|fence| match self.document.writer {
            Writer::Supporting(entry, file) => !entry.bundle.files[file].is_workflow(),
            _ => self.form == Form::Agent && !fence.is_text(self.parsed.text()) && !self.is_realm_complete(),
        })
    }

    /// In a comment, a sample document or a program, where only call syntax says anything.
    fn is_in_sample(&self) -> bool {
        let (outline, text) = (&self.parsed.outline, self.parsed.text());
        let is_sample = outline.fence_at(self.span.start()).is_some_and(|fence| match self.form {
            _ if fence.is_markdown(text) => true,
            Form::Call | Form::Agent => false,
            Form::Path => !fence.is_text(text) && !fence.is_shell(text),
            _ => !(fence.is_text(text) || (fence.is_shell(text) && self.has_plugin())),
        });
        is_sample || outline.is_in_comment(self.span.start())
    }

    pub fn means_an_agent(&self) -> bool {
        self.form == Form::Agent || (self.form == Form::Code && self.attached().says_beside(Meaning::Agent))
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

    pub fn is_related(&self) -> bool {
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

pub(super) fn is_skill_shaped(name: &str) -> bool {
    is_compound(name) && !name.contains(|c: char| c.is_uppercase() || c == '_')
}
