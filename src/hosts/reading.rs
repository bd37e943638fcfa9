//! One entry as one host reads it. The rules, `why` and `budget` all take their answers from here.

use super::format::{Flaw, Format, Outcome, Reaction};
use super::spec::normalized;
use crate::base::phrase::{code, thousands};
use crate::base::severity::Severity::{High, Low, Medium};
use crate::base::span::Span;
use crate::model::layout::ListingSettings;
use crate::model::{Collection, Entry, Host, Kind, Placement};
use crate::text::decode::Encoding;
use crate::text::frontmatter::{State, as_flag};
use crate::text::yaml::{Field, Oddity};

/// What bears on how an entry is read, besides its own files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    pub is_in_plugin: bool,
    /// Whether the host would run on this machine. A tree may be meant for any system.
    pub is_installed: bool,
    /// Whether the host's settings name the file, and give it a name and a description.
    pub is_declared: bool,
    pub listing: ListingSettings,
}

pub struct Reading<'a> {
    pub host: Host,
    pub entry: &'a Entry,
    pub site: Site,
    pub format: &'static Format,
    /// In the order in which the host meets them.
    pub problems: Vec<Problem>,
    /// The offset from which the host sees no field.
    fields_end: usize,
    /// Whether the host finds a block of frontmatter, readable or not.
    has_block: bool,
}

#[derive(Debug)]
pub struct Problem {
    pub flaw: Flaw,
    pub reaction: Reaction,
    pub detail: Option<Detail>,
}

#[derive(Debug)]
pub struct Detail {
    pub span: Span,
    /// The field at fault, if it is one.
    pub key: Option<String>,
    /// A clause that may also start a sentence.
    pub cause: String,
    pub fix: String,
}

impl Problem {
    pub(super) fn at(
        flaw: Flaw,
        reaction: Reaction,
        span: Span,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self {
            flaw,
            reaction,
            detail: Some(Detail { span, key: None, cause: cause.into(), fix: fix.into() }),
        }
    }

    pub(super) fn in_field(
        flaw: Flaw,
        reaction: Reaction,
        field: &Field,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        let span = if matches!(flaw, Flaw::WrongValue | Flaw::NameInvalid) {
            field.node.span
        } else {
            field.key_span
        };
        let detail = Detail { span, key: Some(field.key.clone()), cause: cause.into(), fix: fix.into() };
        Self { flaw, reaction, detail: Some(detail) }
    }

    pub fn cause(&self) -> &str {
        self.detail.as_ref().map_or(self.flaw.wording().0, |detail| &detail.cause)
    }

    pub fn fix(&self) -> &str {
        self.detail.as_ref().map_or(self.flaw.wording().1, |detail| &detail.fix)
    }
}

impl Collection {
    pub fn reading<'a>(&self, entry: &'a Entry, placement: &Placement, host: Host) -> Reading<'a> {
        let root = self.layout.root(placement.root);
        let realm = self.layout.realm(root.realm);
        let site = Site {
            is_in_plugin: root.plugin.is_some(),
            is_installed: self.options.is_installed(),
            is_declared: realm.declared_agents.iter().any(|path| path == entry.path()),
            listing: realm.listing,
        };
        Reading::new(host, entry, site)
    }
}

impl<'a> Reading<'a> {
    pub fn new(host: Host, entry: &'a Entry, site: Site) -> Self {
        let format = host.facts().format(entry.kind, site);
        let mut reading =
            Self { host, entry, site, format, problems: Vec::new(), fields_end: usize::MAX, has_block: true };
        reading.read_file();
        if entry.is_legible() && entry.link_as_text().is_none() {
            reading.read_block();
            reading.read_fields();
        }
        // What a host checks for itself says more, and comes first.
        let own = (format.check)(&reading);
        reading.problems.splice(..0, own);
        reading
    }

    /// Why the host does not load the file.
    pub fn refusal(&self) -> Option<&Problem> {
        let decisive = self.problems.iter().find(|problem| problem.reaction.outcome != Outcome::Loads);
        decisive.filter(|problem| problem.reaction.outcome == Outcome::Skipped)
    }

    /// A field, if the host gets as far as reading it.
    pub fn field(&self, key: &str) -> Option<&'a Field> {
        self.entry.frontmatter().get(key).filter(|field| field.key_span.start() < self.fields_end)
    }

    /// A field's text as the host holds it, trimmed; `None` if it is lost, empty or not text.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        let node = &self.field(key)?.node;
        let whole = node.text()?;
        let kept = if node.span.end() > self.fields_end { whole.split("---").next()? } else { whole };
        Some(kept.trim()).filter(|text| !text.is_empty())
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        as_flag(self.text(key)?)
    }

    /// What the host takes for the instructions.
    pub fn body(&self) -> &'a str {
        if self.has_block { self.entry.parsed.body() } else { self.entry.text() }
    }

    /// The characters of a description that the host keeps here.
    pub fn description_limit(&self) -> usize {
        self.site.listing.description_characters.unwrap_or(self.host.facts().description_limit)
    }

    /// Whether the host's listing holds descriptions here.
    pub fn sends_descriptions(&self) -> bool {
        self.site.listing.has_descriptions.unwrap_or(self.host.facts().listing.has_descriptions)
    }

    /// Notes a flaw, and says whether the host still reads the fields.
    fn note(&mut self, flaw: Flaw) -> bool {
        let Some(reaction) = (self.format.reaction)(flaw) else { return true };
        self.problems.push(Problem { flaw, reaction, detail: None });
        if reaction.outcome == Outcome::LosesFields {
            self.fields_end = 0;
        }
        reaction.outcome == Outcome::Loads
    }

    fn read_file(&mut self) {
        let name = self.entry.path().file_name().unwrap_or_default();
        let is_misspelt = match self.entry.kind {
            Kind::Skill => name != "SKILL.md" && name.eq_ignore_ascii_case("SKILL.md"),
            _ => self
                .entry
                .path()
                .extension()
                .is_some_and(|ending| ending != "md" && ending.eq_ignore_ascii_case("md")),
        };
        if is_misspelt {
            self.note(Flaw::FileCase);
        }
        match self.entry.encoding {
            Encoding::Utf8 => true,
            Encoding::Utf8WithMark => self.note(Flaw::ByteOrderMark),
            Encoding::Utf16 => self.note(Flaw::Utf16),
            Encoding::CarriageReturns => self.note(Flaw::CarriageReturns),
            Encoding::Invalid => self.note(Flaw::InvalidBytes),
        };
    }

    fn read_block(&mut self) {
        let (frontmatter, text) = (self.entry.frontmatter(), self.entry.text());
        self.has_block = match frontmatter.state {
            State::Missing if self.entry.kind == Kind::Command => false,
            State::Misplaced if text.trim_start_matches([' ', '\t']).starts_with("---") => {
                self.note(Flaw::IndentedFence)
            }
            State::BadFence(fence) if fence.start() > 0 => self.note(Flaw::LongFence),
            State::Missing | State::Misplaced | State::BadFence(_) | State::Unclosed => {
                self.note(Flaw::NoFrontmatter);
                false
            }
            _ if frontmatter.body_start == text.len() && !text.ends_with('\n') => self.note(Flaw::NoLineEnd),
            _ => true,
        };
        if !self.has_block {
            return self.fields_end = 0;
        }
        let repair = self.format.repair;
        let flaw = match frontmatter.state {
            State::Valid => None,
            // Past our limits, so what the host makes of it is unknown.
            State::TooLarge | State::TooDeep => None,
            State::Misplaced | State::BadFence(_) if repair.reads(text, frontmatter.span) => None,
            _ if frontmatter.is_toml => Some(Flaw::BrokenToml),
            _ if repair.reads(text, frontmatter.span) => Some(Flaw::RepairedYaml),
            State::Unquoted(_) => Some(Flaw::UnquotedValue),
            _ => Some(Flaw::BrokenYaml),
        };
        if flaw.is_none_or(|flaw| self.note(flaw)) {
            self.stop_at_dashes();
        }
        if frontmatter.oddities.iter().any(|(oddity, _)| matches!(oddity, Oddity::RepeatedKey(_))) {
            self.note(Flaw::RepeatedKey);
        }
    }

    /// Some hosts end the block at the first `---`, wherever it stands.
    fn stop_at_dashes(&mut self) -> Option<()> {
        let (frontmatter, text) = (self.entry.frontmatter(), self.entry.text());
        let cuts = (self.format.reaction)(Flaw::DashesInBlock)?;
        let at = frontmatter.span.start() + frontmatter.span.of(text).find("---")?;
        let is_cut = |field: &&Field| field.node.span.end() > at && self.format.field(&field.key).is_some();
        let cut = frontmatter.fields.iter().find(is_cut);
        let is_lost = |key| frontmatter.get(key).is_some_and(|field| field.key_span.start() > at);
        let reaction = if self.format.repair.reads(text, Span::new(frontmatter.span.start(), at)) {
            self.fields_end = at;
            let losses = [("name", Flaw::NameMissing), ("description", Flaw::DescriptionMissing)];
            let mut reactions = losses
                .into_iter()
                .filter(|(key, _)| is_lost(key))
                .filter_map(|(_, flaw)| (self.format.reaction)(flaw));
            reactions.rfind(|reaction| reaction.severity == High).or(cut.map(|_| cuts))?
        } else {
            self.fields_end = 0;
            (self.format.reaction)(Flaw::BrokenYaml)?
        };
        let place = cut.map_or_else(String::new, |field| {
            format!(" {} {}", if field.key_span.start() > at { "before" } else { "inside" }, code(&field.key))
        });
        let cause = format!("`---` ends the frontmatter{place}");
        let fix = "Write the line without three dashes in a row";
        self.problems.push(Problem::at(Flaw::DashesInBlock, reaction, Span::at(at, "---"), cause, fix));
        Some(())
    }

    fn read_fields(&mut self) {
        let frontmatter = self.entry.frontmatter();
        if frontmatter.is_readable() {
            frontmatter.fields.iter().for_each(|field| self.read_field(field));
        }
        if self.entry.kind == Kind::Command || (!frontmatter.is_readable() && self.fields_end == 0) {
            return;
        }
        let required = [
            ("name", Flaw::NameMissing, Flaw::NameEmpty),
            ("description", Flaw::DescriptionMissing, Flaw::DescriptionEmpty),
        ];
        for (key, missing, empty) in required {
            let is_empty = |field: &Field| !field.node.is_collection() && frontmatter.text(key).is_none();
            match frontmatter.get(key) {
                None => self.note(missing),
                Some(field) => frontmatter.is_readable() && is_empty(field) && self.note(empty),
            };
        }
        if frontmatter.is_readable() {
            self.read_name();
        }
        if frontmatter.is_readable() && self.entry.is_skill() {
            self.measure_description();
            let honours = |key, value| self.format.field(key).is_some() && self.flag(key) == Some(value);
            if honours("user-invocable", false) && honours("disable-model-invocation", true) {
                let reaction = Reaction::loads(High, "lets neither the user nor the model call it");
                self.problems.push(Problem { flaw: Flaw::Unreachable, reaction, detail: None });
            }
        }
    }

    fn read_field(&mut self, field: &Field) {
        let format = self.format;
        let Some(rule) = format.field(&field.key) else {
            let is_unknown = |_: &Reaction| !format.other_keys.is_some_and(|keys| keys.contains(&field.key));
            return self.problems.extend((format.reaction)(Flaw::UnknownField).filter(is_unknown).map(
                |reaction| {
                    let cause = format!("{} is not a known field", code(&field.key));
                    let fix = if format.field("metadata").is_some() {
                        "Move it under `metadata`, or remove it"
                    } else {
                        "Remove it"
                    };
                    Problem::in_field(Flaw::UnknownField, reaction, field, cause, fix)
                },
            ));
        };
        let Some(misfit) = rule.shape.misfit(field) else { return };
        let rejection = (format.reaction)(Flaw::WrongType).filter(|_| rule.is_strict);
        let flaw =
            if field.key == "name" && !field.node.is_collection() { Flaw::NameInvalid } else { misfit.flaw };
        self.problems.push(Problem::in_field(
            flaw,
            rejection.unwrap_or(misfit.reaction),
            field,
            misfit.cause,
            misfit.fix,
        ));
    }

    fn read_name(&mut self) -> Option<()> {
        let frontmatter = self.entry.frontmatter();
        let (field, name) = (frontmatter.get("name")?, frontmatter.text("name")?);
        if let Some(cause) = (self.format.refuses_name)(name) {
            let (reaction, fix) = ((self.format.reaction)(Flaw::NameInvalid)?, Flaw::NameInvalid.wording().1);
            self.problems.push(Problem::in_field(
                Flaw::NameInvalid,
                reaction,
                field,
                format!("`name` {cause}"),
                fix,
            ));
        }
        let folder = &self.entry.folder_name;
        if self.entry.is_skill() && name != folder && normalized(name) != normalized(folder) {
            self.note(Flaw::NameMismatch);
        }
        Some(())
    }

    fn measure_description(&mut self) -> Option<()> {
        let frontmatter = self.entry.frontmatter();
        let (length, limit) = ((self.host.facts().description_length)(frontmatter), self.description_limit());
        let field = frontmatter.get("description").filter(|_| length > limit)?;
        let mut reaction = (self.format.reaction)(Flaw::DescriptionTooLong)?;
        if !self.sends_descriptions() {
            reaction = Reaction::loads(Low, "would cut it, if set to send descriptions");
        }
        let (length, limit) = (thousands(length), thousands(limit));
        let cause = format!("the description has {length} characters, over {limit}");
        let fix = format!("Shorten it to {limit} characters that say what it does and when");
        self.problems.push(Problem::in_field(Flaw::DescriptionTooLong, reaction, field, cause, fix));
        Some(())
    }

    /// The flag that keeps a skill for the user alone, on a host that does not read it.
    pub(super) fn ignored_manual_flag(&self, fix: &str) -> Option<Problem> {
        const KEY: &str = "disable-model-invocation";
        let field = self.field(KEY).filter(|_| self.flag(KEY) == Some(true))?;
        let reaction = Reaction::loads(Medium, "ignores it, and the model may call the skill");
        Some(Problem::in_field(Flaw::IgnoredField, reaction, field, format!("`{KEY}` is set"), fix))
    }
}
