//! What one file of a download does.

use std::path::Path;

use super::{Download, Use, Uses};
use crate::base::paths::file_name;
use crate::base::span::covering;
use crate::disk::Files;
use crate::hosts::{ANCHORS, unasked};
use crate::model::bundle::is_markdown;
use crate::model::layout::Unverified;
use crate::rules::engine::{self, Raised};
use crate::rules::safety;
use crate::text::source::{Location, Source};
use crate::text::{FileText, Parsed, access, json, pipelines};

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
        let is_configuration = unasked::CONFIGURATION_FILES.contains(&file_name(&source.path));
        if let Some(root) = is_configuration.then(|| json::salvage(&source.text)).flatten() {
            facts.approvals.extend(unasked::approvals_in_settings(&root).map(placed));
            facts.configured_commands.extend(unasked::commands_in_settings(&root).into_iter().map(placed));
        }
        if source.is_script() {
            facts.scripts.push((Location::file(&source.path), source.text.lines().count()));
        }
        if source.is_shell_script() {
            facts
                .downloads_run
                .extend(pipelines::downloads_run(&source.text).into_iter().map(|span| at(span.start())));
        }
        add_uses(text, is_configuration, &mut facts);
        Self(facts, engine::inspect(text, safety::RULES.iter().copied()))
    }

    pub fn add_to(self, download: &mut Download) -> Vec<Raised> {
        let Self(facts, raised) = self;
        download.files_read += 1;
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

fn add_uses(text: &FileText, is_configuration: bool, facts: &mut Download) {
    let source = text.source;
    let is_program = is_configuration || source.is_script();
    let add = |uses: &mut Uses, offset: usize, name: &str| {
        let is_in_code = text.parsed.map_or(is_program, |parsed| {
            let outline = &parsed.outline;
            outline.fence_at(offset).is_some()
                || covering(&outline.code_spans, offset, |span| *span).is_some()
        });
        let location = Location::line(&source.path, source.line(offset));
        uses.entry(name.to_owned()).or_default().push(Use { location, is_in_code });
    };
    access::hosts(&source.text).for_each(|(at, host)| add(&mut facts.hosts, at, &host.to_lowercase()));
    access::private_paths(&source.text).for_each(|(at, path)| add(&mut facts.private_paths, at, path));
    // In other languages, `${NAME}` is the program's own constant.
    let is_shell = text.parsed.is_some() || is_configuration || source.is_shell_script();
    let in_shell = is_shell.then(|| access::variables_in_shell(&source.text)).into_iter().flatten();
    let is_hosts_own = |name| ANCHORS.skill.iter().chain(&ANCHORS.plugin).any(|&anchor| anchor == name);
    for (at, name) in
        access::variables_in_code(&source.text).chain(in_shell).filter(|(_, name)| !is_hosts_own(*name))
    {
        add(&mut facts.variables, at, name);
    }
}
