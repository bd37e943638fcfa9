//! One mention, and how it stands in the text.

use std::cell::OnceCell;

use super::{EntryMentions, is_compound};
use crate::base::span::Span;
use crate::model::Entry;
use crate::model::names::Resolution;
use crate::resolve::Project;
use crate::text::Parsed;
use crate::text::mentions::{Form, Mention};
use crate::text::outline::list_item;
use crate::text::words::Cues;

static INVOKING: Cues = Cues::new(
    "run|runs|running|rerun|re-run|invoke|invokes|invoking|call|calls|calling|execute|executes|use|uses|using|\
     load|loads|loading|launch|trigger|try|see|consult|follow|apply|activate|hand off to|hands off to|\
     handoff to|hand over to|delegate to|delegates to|defer to|route to|routes to|switch to|escalate to|\
     reports to|owned by|continue with|start with|followed by|next step|refer to|references|referenced by|via|lives in|\
     pair with|lance|lancer|utilise|utiliser|invoquer|运行|执行|调用|使用|加载|转|交给|参见|详见",
);
static HANDING_OVER: Cues = Cues::new("delegate*|hand|hands|escalate*|defer*");
static ARTICLES: Cues = Cues::new("the|our|your|le|la");
/// How many of an entry's mentions are searched for others of one name.
const MOST_SEARCHED: usize = 400;
const HTTP_METHODS: [&str; 5] = ["GET ", "POST ", "PUT ", "DELETE ", "PATCH "];

pub struct MentionContext<'a> {
    pub(super) mentions: &'a EntryMentions<'a>,
    pub(super) project: &'a Project,
    pub(super) entry: &'a Entry,
    pub(super) parsed: &'a Parsed,
    pub(super) index: usize,
    pub(super) name: &'a str,
    pub span: Span,
    pub(super) form: Form,
    sentence: OnceCell<(&'a str, &'a str)>,
}

impl<'a> MentionContext<'a> {
    pub(super) fn new(mentions: &'a EntryMentions, index: usize) -> Self {
        let EntryMentions { project, entry, .. } = *mentions;
        let Mention { name, span, form } = &entry.mentions[index];
        Self {
            mentions,
            project,
            entry,
            parsed: &entry.parsed,
            index,
            name,
            span: *span,
            form: *form,
            sentence: OnceCell::new(),
        }
    }

    /// Whether a name that resolves is about that entry, and not the everyday word that it is named after.
    pub fn means_its_target(&self) -> bool {
        match self.form {
            Form::Phrase => {
                is_compound(self.name) || self.is_marked() || self.has_article() || self.is_invoked()
            }
            Form::Slash => {
                !HTTP_METHODS.iter().any(|method| self.line_before().trim_end_matches('/').ends_with(method))
            }
            _ => true,
        }
    }

    /// Whether it was meant to name a skill or agent that the host can load.
    pub fn is_meant(&self) -> bool {
        let is_field = self.is_in_frontmatter() && matches!(self.form, Form::Declared | Form::Agent);
        self.shows_intent()
            && !self.is_excused_name()
            && (is_field || !self.is_excused_by_wording())
            && !self.has_fallback()
    }

    /// The entry's mentions of this name, this one included.
    pub fn namesakes(&self) -> impl Iterator<Item = Self> {
        let mentions = self.entry.mentions.iter().take(MOST_SEARCHED).enumerate();
        mentions.filter(|(_, other)| *other.name == *self.name).map(|(index, _)| self.mentions.context(index))
    }

    pub fn is_in_related_section(&self) -> bool {
        self.mentions.related.iter().any(|section| section.contains(self.span.start()))
    }

    pub(super) fn resolution(&self) -> Resolution {
        self.mentions.resolutions[self.index]
    }

    pub(super) fn line_before(&self) -> &'a str {
        self.parsed.source.before(self.span.start())
    }

    pub(super) fn line_after(&self) -> &'a str {
        self.parsed.source.after(self.span.end())
    }

    /// Its sentence, as the parts before and after it.
    pub(super) fn sentence(&self) -> (&'a str, &'a str) {
        *self.sentence.get_or_init(|| self.parsed.source.sentence(self.span))
    }

    /// The words that lead up to it, without the marks of its form or the words "the" and "skill".
    pub(super) fn lead(&self) -> &'a str {
        let lead = self.sentence().0.trim_end_matches(['/', '$', '`', '*', '"', ' ', '\n']);
        let lead = lead.strip_suffix("skill").map_or(lead, str::trim_end);
        lead.strip_suffix(" the").unwrap_or(lead)
    }

    /// The part of its sentence, up to it, that is about it. All of it, for a later item of a series.
    pub(super) fn own_clause(&self) -> &'a str {
        let before = self.sentence().0;
        let joints = [", ", "，", " then ", " and "].map(|joint| Some(before.rfind(joint)? + joint.len()));
        let clause = &before[joints.into_iter().flatten().max().unwrap_or(0)..];
        if clause.trim_start_matches("or ").contains(char::is_alphabetic) { clause } else { before }
    }

    pub(super) fn is_invoked(&self) -> bool {
        let lead = self.lead();
        INVOKING.ends(lead) || (lead.ends_with(" to") && HANDING_OVER.any_in(lead))
    }

    pub(super) fn has_article(&self) -> bool {
        ARTICLES.ends(self.sentence().0)
    }

    pub(super) fn is_marked(&self) -> bool {
        self.line_before().ends_with(['`', '*', '"', '\''])
    }

    pub(super) fn is_in_frontmatter(&self) -> bool {
        self.parsed.is_in_frontmatter(self.span.start())
    }

    /// Whether it opens a list item or a table cell, or stands in a heading.
    pub(super) fn heads_an_entry(&self) -> bool {
        let before = self.line_before();
        before.starts_with('#')
            || before.trim_end_matches(['`', '*', ' ']).ends_with('|')
            || list_item(before).is_some_and(|item| !item.contains(char::is_alphanumeric))
    }

    /// The nearest heading over it, the document's title aside.
    pub(super) fn section_title(&self) -> &'a str {
        let heading = self.parsed.outline.headings_over(self.span.start()).next();
        heading.filter(|heading| heading.level > 1).map_or("", |heading| heading.title.of(self.parsed.text()))
    }

    pub(super) fn is_under(&self, titles: &Cues) -> bool {
        self.parsed.outline.is_under(self.parsed.text(), self.span.start(), titles)
    }
}
