//! How one file writes the name: as a call, a path, a marked word or plain prose.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::path::WrittenPath;
use super::{Doubt, Search, is_name_character};
use crate::base::paths::file_name;
use crate::base::span::Span;
use crate::hosts::ANCHORS;
use crate::model::names::INVOCABLE;
use crate::model::{Entry, EntryId, Kind};
use crate::text::Parsed;
use crate::text::mentions::{Form, Mention};
use crate::text::references::References;
use crate::text::source::{Location, Source};
use crate::text::words::{Pattern, Words};

/// How far on each side other skills' names are looked for.
const NEARBY: usize = 200;
const AGENTS: &[Kind] = &[Kind::Agent];
const ANY_KIND: &[Kind] = &[Kind::Skill, Kind::Command, Kind::Agent];

static RECORD_FILE: Pattern = Pattern::new(
    r"(?i)^(change-?log|changes|history|news|release[-_]?notes|releases)(\.[a-z-]+)*$|[-.]lock(\.json)?$|\.(log|jsonl)$|^\d{4}-\d\d-\d\d",
);
static RECORD_HEADING: Pattern =
    Pattern::new(r"(?i)^\W*(change ?log|(version|revision) history|release notes)\W*$");
/// What stands before a name that is the value of a key such as `skill` or `--agent`.
static NAMING_KEY: Pattern = Pattern::new(
    r#"(?i)((skill|agent)s?([-_]?(name|id))?["']?\s*[:=]|--(skill|agent)s?[ =])[\s\["']*$|Skill\($"#,
);
static HTTP_METHODS: Words = Words::new("GET POST PUT PATCH DELETE HEAD");
static LEAD_INS: Words = Words::new("the use see run load invoke");
static ARTICLES: Words = Words::new("a an the");

pub struct Occurrence {
    pub location: Location,
    pub span: Span,
    pub owner: Option<EntryId>,
    pub shape: Shape,
    /// Whether it is spelt exactly as the name is.
    pub is_exact: bool,
    pub is_record: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A call, a field, or a path that leads to the entry.
    Sure,
    /// Alone in backticks, bold, a heading, a cell or a value. It is telling among other skills' names, or where
    /// the file also calls it.
    Marked {
        is_telling: bool,
    },
    /// A hyphenated name in running prose.
    Bare,
    /// Its words as plain language.
    Ordinary,
    /// A shell command of that name.
    Program,
    Doubtful(Doubt),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Prose,
    Data,
    Code,
}

pub struct Document<'a> {
    search: &'a Search<'a>,
    parsed: Parsed,
    owner: Option<&'a Entry>,
    language: Language,
    /// By where each ends.
    mentions: FxHashMap<usize, Mention>,
}

impl<'a> Document<'a> {
    pub fn new(search: &'a Search<'a>, source: Source, owner: Option<&'a Entry>) -> Self {
        let language = match source.path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("md" | "mdx" | "mdc" | "markdown" | "txt" | "rst" | "adoc" | "tmpl") => Language::Prose,
            Some("json" | "jsonc" | "yaml" | "yml" | "toml" | "csv" | "tsv") => Language::Data,
            _ => Language::Code,
        };
        let parsed = Parsed::parse(source);
        let found = References::find(&parsed, &ANCHORS, true).mentions.into_iter().rev();
        let mentions =
            found.filter(|mention| mention.form != Form::Path).map(|it| (it.span.end(), it)).collect();
        Self { search, parsed, owner, language, mentions }
    }

    pub fn occurrences(&self, spans: &[Span]) -> Vec<Occurrence> {
        let shapes: Vec<_> = spans.iter().filter_map(|&span| Some((span, self.shape(span)?))).collect();
        let is_own = self.owner.is_some_and(|owner| self.search.is_meant(owner.id));
        let calls_it = !is_own && shapes.iter().any(|(_, shape)| *shape == Shape::Sure);
        let is_entry = self.owner.is_some_and(|owner| self.search.files.real(owner.path()) == self.path());
        let is_record = !is_entry && RECORD_FILE.is_match(&file_name(self.path()));
        let occurrence = |(span, shape)| Occurrence {
            location: self.parsed.source.locate(span),
            span,
            owner: self.owner.map(|owner| owner.id),
            shape: match shape {
                Shape::Marked { is_telling } if is_telling || (calls_it && !self.is_one_of_values(span)) => {
                    Shape::Marked { is_telling: true }
                }
                Shape::Marked { .. } if self.language == Language::Data => Shape::Doubtful(Doubt::Code),
                shape => shape,
            },
            is_exact: self.is_exact(span),
            is_record: is_record || self.is_in_record_section(span),
        };
        shapes.into_iter().map(occurrence).collect()
    }

    fn path(&self) -> &Path {
        &self.parsed.source.path
    }

    fn is_exact(&self, span: Span) -> bool {
        self.search.names.contains(&span.of(self.parsed.text()))
    }

    /// A path there is not history: it has to keep leading somewhere.
    fn is_in_record_section(&self, span: Span) -> bool {
        let mut titles = self.parsed.outline.headings_over(span.start()).map(|heading| heading.title);
        self.language == Language::Prose
            && titles.any(|title| RECORD_HEADING.is_match(title.of(self.parsed.text())))
            && !self.parsed.source.after(span.end()).starts_with('/')
    }

    /// `None` if it means something else.
    fn shape(&self, span: Span) -> Option<Shape> {
        let source = &self.parsed.source;
        let mention = self.mentions.get(&span.end());
        let written = span.of(&source.text);
        if self.is_permission_rule(span) {
            return self.unless_namesake(written, INVOCABLE, Shape::Sure);
        }
        if let Some(qualified) = mention.filter(|mention| mention.span.start() < span.start()) {
            if qualified.name.contains([':', '/']) && self.is_exact(span) {
                return self.qualified(&qualified.name);
            }
        } else if let Some(kinds) = self.called_kinds(span, mention.map(|mention| mention.form)) {
            return self.unless_namesake(written, kinds, Shape::Sure);
        }
        if !self.is_exact(span) {
            return self.other_spelling(span, mention.is_some());
        }
        if let Some(path) = WrittenPath::around(source, span) {
            return Some(path.shape(self.search, self.path()));
        }
        let (before, after) = (source.before(span.start()), source.after(span.end()));
        // In `name:other` it is the plugin.
        if after.strip_prefix(':').is_some_and(|rest| rest.starts_with(is_name_character)) {
            return None;
        }
        if let Some(start) = before.strip_suffix(':').filter(|start| start.ends_with(is_name_character)) {
            let plugin = &start[start.trim_end_matches(is_name_character).len()..];
            return self.qualified(&format!("{plugin}:{written}"));
        }
        match self.unmarked_or_marked(span, before, after) {
            shape @ (Shape::Marked { .. } | Shape::Bare) => self.unless_namesake(written, ANY_KIND, shape),
            shape => Some(shape),
        }
    }

    /// `plugin:name` or `category/name`.
    fn qualified(&self, name: &str) -> Option<Shape> {
        match self.search.collection.names.all(name) {
            [] => Some(Shape::Doubtful(Doubt::Namesake)),
            ids if ids.iter().all(|&id| self.search.is_meant(id)) => Some(Shape::Sure),
            ids => ids.iter().any(|&id| self.search.is_meant(id)).then_some(Shape::Doubtful(Doubt::Namesake)),
        }
    }

    /// What kinds of entry the syntax round the name calls, if it is a call.
    fn called_kinds(&self, span: Span, form: Option<Form>) -> Option<&'static [Kind]> {
        let source = &self.parsed.source;
        let (before, after) = (source.before(span.start()), source.after(span.end()));
        let is_plain = !span.of(&source.text).contains('-');
        let noun =
            after.trim_start_matches(['`', '*', '"', '\'', ' ']).split(|c| !is_name_character(c)).next();
        match form {
            Some(Form::Declared | Form::Call) => return Some(INVOCABLE),
            Some(Form::Agent) => return Some(AGENTS),
            Some(Form::Slash) => return (!self.may_be_route(before)).then_some(INVOCABLE),
            _ if self.is_field_value(span) => return Some(ANY_KIND),
            _ if !self.is_exact(span) || WrittenPath::around(source, span).is_some() => return None,
            _ => {}
        }
        // "Good writing skills" and "a code review agent" name nothing.
        let is_set_apart = !is_plain
            || before.ends_with(['`', '*', '"', '\''])
            || LEAD_INS.contains_any_case(last_word(before));
        let is_in_prose = self.language != Language::Code && !self.is_in_code_fence(span);
        match noun {
            Some("skill" | "Skill") if is_set_apart => Some(INVOCABLE),
            Some("agent" | "subagent") if is_set_apart && self.search.is_of_kind(AGENTS) => Some(AGENTS),
            _ if form == Some(Form::Phrase) && is_set_apart && noun != Some("skills") => Some(INVOCABLE),
            _ if before.ends_with('$') && is_in_prose => Some(INVOCABLE),
            _ if before.ends_with("@agent-") => Some(AGENTS),
            _ if NAMING_KEY.is_match(before) && !after.starts_with(':') && is_value_end(after) => {
                Some(ANY_KIND)
            }
            _ => self.is_in_host_record(span).then_some(INVOCABLE),
        }
    }

    /// `Skill(name)`, `Skill(skill:name)` or `Skill(name *)`. With a wildcard, it may be about a plugin of that name.
    fn is_permission_rule(&self, span: Span) -> bool {
        let source = &self.parsed.source;
        let (before, after) = (source.before(span.start()), source.after(span.end()));
        let is_prefix = (after.starts_with(" *)") || after.starts_with(":*)"))
            && !self.search.collection.names.has_plugin(span.of(&source.text));
        (before.ends_with("Skill(") || before.ends_with("Skill(skill:"))
            && (after.starts_with(')') || is_prefix)
            && self.is_exact(span)
    }

    fn may_be_route(&self, before: &str) -> bool {
        let before = before.trim_end_matches('/');
        HTTP_METHODS.contains(last_word(before.trim_end_matches('`')))
            || (self.language == Language::Code && before.ends_with(['"', '\'', '`']))
            || before.ends_with("(\"")
            || before.ends_with("('")
    }

    /// In `parent` or `skills`, or in the `name` of one of the copies.
    fn is_field_value(&self, span: Span) -> bool {
        let frontmatter = &self.parsed.frontmatter;
        let is_own = self.owner.is_some_and(|owner| self.search.is_meant(owner.id));
        let fields = [
            frontmatter.loose("parent"),
            frontmatter.get("skills"),
            frontmatter.get("name").filter(|_| is_own),
        ];
        let written = span.of(self.parsed.text());
        let is_it = |(item, place): (&str, Span)| {
            item.trim_start_matches('/') == written && place.contains(span.start())
        };
        self.parsed.is_in_frontmatter(span.start())
            && fields.into_iter().flatten().flat_map(|field| field.node.items()).any(is_it)
    }

    /// In a scheduled job or a list of disabled skills, which the host reads by name.
    fn is_in_host_record(&self, span: Span) -> bool {
        let Search { files, collection, entries, .. } = self.search;
        let source = &self.parsed.source;
        let jobs = collection.upkeep.jobs.iter().flat_map(|job| &job.skills);
        let jobs = jobs.filter(|skill| skill.targets.iter().any(|&id| self.search.is_meant(id)));
        let placed = entries.iter().flat_map(|entry| entry.placements.iter().map(move |at| (entry, at)));
        let switches = placed.filter_map(|(entry, placement)| collection.switch_for(entry, placement));
        let mut jobs = jobs.filter(|skill| skill.location.line == Some(source.line(span.start())));
        self.language == Language::Data
            && is_marked(source.before(span.start()), source.after(span.end()))
            && (jobs.any(|skill| files.real(&skill.location.path) == self.path())
                || switches.into_iter().any(|switch| files.real(&switch.source) == self.path()))
    }

    /// Among entries of one name, a file means the one that its own entry would get.
    fn unless_namesake(&self, name: &str, kinds: &[Kind], shape: Shape) -> Option<Shape> {
        let search = self.search;
        let has_rival = search.namesakes.iter().any(|other| kinds.contains(&other.kind));
        if !search.is_of_kind(kinds) {
            return (!has_rival).then_some(Shape::Doubtful(Doubt::Namesake));
        }
        match self.owner {
            _ if !has_rival => Some(shape),
            Some(owner) if search.is_meant(owner.id) => Some(shape),
            Some(owner) => match search.collection.resolve(owner, name, kinds).target() {
                Some(id) if search.is_meant(id) => Some(shape),
                Some(id) if search.is_of_kind(&[search.collection.entry(id).kind]) => None,
                _ => Some(Shape::Doubtful(Doubt::Namesake)),
            },
            None => Some(Shape::Doubtful(Doubt::Namesake)),
        }
    }

    /// "Cap Table" or `CFO` matters in the skill's own title and where it is taken for a mention.
    fn other_spelling(&self, span: Span, is_mention: bool) -> Option<Shape> {
        let written = span.of(self.parsed.text());
        let is_title = self.owner.is_some_and(|owner| self.search.is_meant(owner.id))
            && self.parsed.source.before(span.start()).starts_with("# ");
        if is_mention || is_title {
            return Some(Shape::Doubtful(Doubt::Spelling));
        }
        (written.contains(' ') && !written.contains(char::is_uppercase)).then_some(Shape::Ordinary)
    }

    fn unmarked_or_marked(&self, span: Span, before: &str, after: &str) -> Shape {
        let text = self.parsed.text();
        let is_in_fence = self.language == Language::Prose && self.is_in_code_fence(span);
        let has_arguments = after.strip_prefix(' ').is_some_and(|rest| rest.starts_with(is_name_character));
        let is_in_shell =
            self.parsed.outline.fence_at(span.start()).is_some_and(|fence| fence.is_shell(text));
        if is_in_fence && is_in_shell && has_arguments && matches!(before.trim(), "" | "$" | "npx") {
            return Shape::Program;
        }
        if self.language == Language::Code || is_in_fence {
            return Shape::Doubtful(Doubt::Code);
        }
        let is_listed = self.mentions.get(&span.end()).is_some_and(|mention| mention.form == Form::Listed);
        let is_plain = !span.of(text).contains('-');
        let is_quoted_word = is_plain && self.language == Language::Prose && before.ends_with(['"', '\'']);
        // A description sends the reader on with "For pricing, see name."
        let is_pointer = self.parsed.is_in_frontmatter(span.start())
            && before.ends_with(", see ")
            && after.starts_with(['.', ';']);
        if is_pointer {
            return Shape::Marked { is_telling: true };
        }
        if is_listed || (is_marked(before, after) && !is_quoted_word) {
            let is_own_title =
                before == "# " && self.owner.is_some_and(|owner| self.search.is_meant(owner.id));
            return Shape::Marked { is_telling: is_listed || is_own_title || self.is_among_names(span) };
        }
        // In "a code-review habit" the hyphen only makes an adjective.
        let is_adjective = ARTICLES.contains_any_case(last_word(before)) && has_arguments;
        match (is_plain, is_adjective) {
            (true, _) => Shape::Ordinary,
            (_, true) => Shape::Doubtful(Doubt::Word),
            _ => Shape::Bare,
        }
    }

    fn is_in_code_fence(&self, span: Span) -> bool {
        let text = self.parsed.text();
        self.parsed
            .outline
            .fence_at(span.start())
            .is_some_and(|fence| !fence.is_text(text) && !fence.is_markdown(text))
    }

    /// As in "`fast`, `plan`, `auto`".
    fn is_one_of_values(&self, span: Span) -> bool {
        let source = &self.parsed.source;
        source.before(span.start()).ends_with("`, `") || source.after(span.end()).starts_with("`, `")
    }

    /// Whether the lines round it mark another entry's name too.
    fn is_among_names(&self, span: Span) -> bool {
        let nearby = self.parsed.source.slice(span.start().saturating_sub(NEARBY), span.end() + NEARBY);
        let pieces = nearby.split(['`', '*', '|', '"', '\'', '[', ']', ',', '\n']);
        let mut names = pieces.map(|piece| piece.trim().trim_start_matches(['-', ' ', '/']));
        names.any(|name| {
            let mut bearers = self.search.collection.names.all(name).iter();
            !self.search.names.contains(&name)
                && bearers.any(|&id| self.search.collection.entry(id).name == name)
        })
    }
}

fn last_word(text: &str) -> &str {
    text.split_whitespace().next_back().unwrap_or_default().trim_start_matches('(')
}

/// Whether nothing but markup stands next to it, on either side.
fn is_marked(before: &str, after: &str) -> bool {
    let opens = before.trim().is_empty()
        || before.ends_with(['`', '*', '"', '\'', '[', '@'])
        || before.trim_end().ends_with(['|', '#', ':', '='])
        || before.trim() == "-";
    opens && is_value_end(after)
}

fn is_value_end(after: &str) -> bool {
    after.starts_with(['`', '*', '"', '\'', ']', ')', ',', ':'])
        || after.trim_start().chars().next().is_none_or(|c| c == '|')
}
