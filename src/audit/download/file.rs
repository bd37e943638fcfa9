//! What one file of a download does.

use std::path::Path;

use super::{Context, Download, Use, Uses};
use crate::base::paths::file_name;
use crate::base::span::{Span, covering};
use crate::disk::Files;
use crate::hosts::{ANCHORS, unasked};
use crate::model::bundle::is_markdown;
use crate::model::layout::Unverified;
use crate::rules::engine::{self, Raised};
use crate::rules::safety;
use crate::text::frontmatter::State;
use crate::text::source::{Location, Source};
use crate::text::yaml::Node;
use crate::text::{FileText, Parsed, access, pipelines};

/// The download as it would be with this file alone, and what the safety rules make of the file.
pub struct FileFacts(Download, Vec<Raised>);

impl FileFacts {
    pub fn read(files: &Files, path: &Path, is_entry: bool) -> Result<Self, Unverified> {
        let text = files.text(path).map_err(|error| Unverified::file(path, error))?.text;
        let (source, name) = (Source::new(path.into(), text), file_name(path));
        if is_markdown(&name) {
            let parsed = Parsed::parse(source);
            let is_main = is_entry || name.eq_ignore_ascii_case("SKILL.md");
            return Ok(Self::of(&FileText { source: &parsed.source, parsed: Some(&parsed), is_main }));
        }
        // A shell runs a script in spite of a NUL byte.
        if source.text.contains('\0') && !source.is_script() && !is_entry {
            return Err(Unverified::file(path, "not text, so what it holds or does is unknown"));
        }
        Ok(Self::of(&FileText { source: &source, parsed: None, is_main: false }))
    }

    fn of(text: &FileText) -> Self {
        let (source, mut facts) = (text.source, Download::default());
        let at = |offset| Location::line(&source.path, source.line(offset));
        let placed = |setting: unasked::Setting| {
            let location = at(setting.span.start());
            (setting, location)
        };
        if let Some(parsed) = text.parsed.filter(|_| text.is_main) {
            let on_load = unasked::commands_on_load(parsed).into_iter();
            facts.commands_on_load =
                on_load.map(|span| (span.of(&source.text).to_owned(), at(span.start()))).collect();
            facts.approvals.extend(unasked::approvals_in_frontmatter(parsed).map(placed));
            facts
                .configured_commands
                .extend(unasked::commands_in_frontmatter(parsed).into_iter().map(placed));
        }
        let configuration = unasked::configuration(text);
        if let Some(root) = &configuration {
            facts.approvals.extend(unasked::approvals_in_settings(root).map(placed));
            facts.configured_commands.extend(unasked::commands_in_settings(root).into_iter().map(placed));
        }
        let has_broken_fields = text.parsed.filter(|_| text.is_main).is_some_and(|parsed| {
            !matches!(parsed.frontmatter.state, State::Valid | State::Missing | State::Unquoted(_))
        });
        let is_configuration = unasked::CONFIGURATION_FILES.contains(&file_name(&source.path));
        if has_broken_fields || (is_configuration && configuration.is_none()) {
            let why = "its settings do not parse, so what they would run or pre-approve may be missing above";
            facts.unverified.push(Unverified::file(&source.path, why));
        }
        if source.is_script() {
            facts.scripts.push((Location::file(&source.path), source.text.lines().count()));
        }
        if source.is_shell_script() {
            facts
                .downloads_run
                .extend(pipelines::downloads_run(&source.text).into_iter().map(|span| at(span.start())));
        }
        add_uses(&Contexts::of(text, configuration.as_ref()), &mut facts);
        Self(facts, engine::inspect(text, safety::RULES.iter().copied()))
    }

    pub fn add_to(self, download: &mut Download) -> Vec<Raised> {
        let Self(facts, raised) = self;
        download.files_read += 1;
        download.unverified.extend(facts.unverified);
        download.scripts.extend(facts.scripts);
        download.commands_on_load.extend(facts.commands_on_load);
        download.configured_commands.extend(facts.configured_commands);
        download.approvals.extend(facts.approvals);
        download.downloads_run.extend(facts.downloads_run);
        for (all, own) in [
            (&mut download.hosts, facts.hosts),
            (&mut download.private_paths, facts.private_paths),
            (&mut download.variables, facts.variables),
        ] {
            own.into_iter().for_each(|(name, uses)| all.entry(name).or_default().extend(uses));
        }
        raised
    }
}

/// Tells the [`Context`] of each place in a file.
struct Contexts<'a> {
    text: &'a FileText<'a>,
    is_configuration: bool,
    commands: Vec<Span>,
    descriptions: Vec<Span>,
}

impl<'a> Contexts<'a> {
    fn of(text: &'a FileText<'a>, configuration: Option<&Node>) -> Self {
        let mut commands: Vec<_> = unasked::commands(text).into_iter().map(|(_, span)| span).collect();
        commands.sort();
        let descriptions = configuration.map(unasked::descriptions).unwrap_or_default();
        Self { text, is_configuration: configuration.is_some(), commands, descriptions }
    }

    fn at(&self, offset: usize) -> Context {
        let is_in = |spans: &[Span]| covering(spans, offset, |span| *span).is_some();
        let source = self.text.source;
        let is_comment =
            || ["# ", "// ", "* "].iter().any(|mark| source.before(offset).trim_start().starts_with(mark));
        match self.text.parsed.map(|parsed| &parsed.outline) {
            _ if is_in(&self.commands) => Context::Program,
            Some(outline) if outline.fence_at(offset).is_some() || is_in(&outline.code_spans) => {
                Context::Snippet
            }
            None if self.is_configuration && !is_in(&self.descriptions) => Context::Program,
            None if source.is_script() && !is_comment() => Context::Program,
            _ => Context::Text,
        }
    }
}

fn add_uses(contexts: &Contexts, facts: &mut Download) {
    let source = contexts.text.source;
    let add = |uses: &mut Uses, offset: usize, name: String| {
        let location = Location::line(&source.path, source.line(offset));
        uses.entry(name).or_default().push(Use { location, context: contexts.at(offset) });
    };
    access::hosts(&source.text).for_each(|(at, host)| add(&mut facts.hosts, at, host.to_lowercase()));
    access::private_paths(&source.text).for_each(|(at, path)| add(&mut facts.private_paths, at, path));
    // In other languages, `${NAME}` is the program's own constant.
    let is_shell = contexts.text.parsed.is_some() || contexts.is_configuration || source.is_shell_script();
    let in_shell = is_shell.then(|| access::variables_in_shell(&source.text)).into_iter().flatten();
    // In instructions, most stand for a value that the model is to fill in.
    let in_shell =
        in_shell.filter(|&(at, name)| access::names_credential(name) || contexts.at(at) == Context::Program);
    let is_hosts_own = |name| ANCHORS.skill.iter().chain(&ANCHORS.plugin).any(|&anchor| anchor == name);
    for (at, name) in
        access::variables_in_code(&source.text).chain(in_shell).filter(|(_, name)| !is_hosts_own(*name))
    {
        add(&mut facts.variables, at, name.to_owned());
    }
}
