//! Finds the paths in entries that hold in the checkout, and not once the entry is installed.

use std::path::Path;

use rayon::prelude::*;

use crate::base::paths::{normalize, relative_between};
use crate::base::span::Span;
use crate::disk::Files;
use crate::hosts::files::{PLUGIN_ROOT, RULE_FOLDERS, SKILL_ROOT, instruction_names};
use crate::model::bundle::{FileLink, Target, is_markdown};
use crate::model::host_file::{StrandedPath, Stranding};
use crate::model::layout::Scope;
use crate::model::{Collection, Entry};
use crate::text::paths::{PathForm, extension};
use crate::text::words::Cues;

static ORDERS: Cues = Cues::new("read|load|follow|apply|use|open|first|always|before");

pub fn find(files: &Files, collection: &Collection) -> Vec<StrandedPath> {
    let of_entry = |entry: &Entry| {
        let linked = entry
            .bundle
            .links
            .iter()
            .filter_map(|link| Some((link.span, cause(files, collection, entry, link)?)));
        let stranded = linked.chain(attached_from_home(files, collection, entry));
        stranded.map(|(span, cause)| StrandedPath { entry: entry.id, span, cause }).collect::<Vec<_>>()
    };
    collection.entries.par_iter().filter(|entry| entry.is_audited).flat_map_iter(of_entry).collect()
}

fn cause(files: &Files, collection: &Collection, entry: &Entry, link: &FileLink) -> Option<Stranding> {
    let root = collection.root_of(entry);
    let exists = matches!(link.target, Target::File(_) | Target::Outside) && link.in_right_case().is_none();
    match (link.form, &root.plugin) {
        (PathForm::InPlugin, Some(own)) if exists => {
            if !normalize(&own.folder.join(&*link.path)).starts_with(&own.folder) {
                return Some(Stranding::OutsidePlugin { is_aside: false });
            }
            let mut plugins = entry
                .placements
                .iter()
                .filter_map(|place| collection.layout.root(place.root).plugin.as_ref());
            let lacking = plugins.find(|plugin| {
                own.folder.starts_with(&plugin.folder) && !files.exists(&plugin.folder.join(&*link.path))
            })?;
            Some(Stranding::Umbrella { plugin: lacking.name.clone() })
        }
        (PathForm::InSkillsRoot, Some(plugin)) => {
            let Target::File(index) = link.target else { return None };
            let is_only_in_plugin =
                entry.placements.iter().all(|place| collection.layout.root(place.root).plugin.is_some());
            let written = link.span.of(entry.text());
            // A deeper folder of skills belongs to another program, which may fill it.
            let is_from_home = ["~/", "$HOME/", "${HOME}/"].iter().any(|home| written.starts_with(home))
                && written.split('/').nth(2) == Some("skills");
            let file = &entry.bundle.files[index].path;
            let is_in_hook = entry
                .frontmatter()
                .get("hooks")
                .is_some_and(|hooks| hooks.node.span.range().contains(&link.span.start()));
            // The skill's own root holds however it is installed, but a hook does not get it.
            let instead = Some(if is_in_hook {
                format!("${{{PLUGIN_ROOT}}}/{}", relative_between(&plugin.folder, &entry.folder().join(file)))
            } else {
                format!("${{{SKILL_ROOT}}}/{file}")
            });
            (is_from_home && is_only_in_plugin && !is_fallback(entry, link))
                .then_some(Stranding::Home { instead })
        }
        (PathForm::Link | PathForm::Relative | PathForm::InSkill, plugin)
            if exists && link.path.starts_with("../") =>
        {
            let target = normalize(&files.real(entry.folder()).join(&*link.path));
            let leaves = |folder: &Path| !target.starts_with(files.real(folder));
            match plugin {
                _ if extension(&link.path).is_none() || !files.is_file(&target) => None,
                Some(plugin) if leaves(&plugin.folder) => {
                    Some(Stranding::OutsidePlugin { is_aside: is_aside(collection, entry, link, &target) })
                }
                _ if !matches!(root.scope, Scope::Plugin | Scope::Folder) || root.is_third_party => None,
                _ => leaves(entry.folder().parent()?).then_some(Stranding::OutsideSkills),
            }
        }
        _ => None,
    }
}

/// Whether the path is one of several places to look: its line names a root that holds in a plugin too, or
/// the entry also reaches the file from such a root.
fn is_fallback(entry: &Entry, link: &FileLink) -> bool {
    let source = &entry.parsed.source;
    let line = [source.before(link.span.start()), source.after(link.span.end())];
    let name = |link: &FileLink| link.path.rsplit('/').next().map(str::to_owned);
    let is_anchored = |other: &&FileLink| matches!(other.form, PathForm::InSkill | PathForm::InPlugin);
    line.iter().any(|part| [PLUGIN_ROOT, SKILL_ROOT, "/plugins/"].iter().any(|root| part.contains(root)))
        || entry.bundle.links.iter().filter(is_anchored).take(100).any(|other| name(other) == name(link))
}

/// A link to a document that no step opens: an item of a list, or a pointer to another plugin or to the
/// repository's own instructions.
fn is_aside(collection: &Collection, entry: &Entry, link: &FileLink, target: &Path) -> bool {
    let source = &entry.parsed.source;
    let is_listed = source.before(link.span.start()).trim_start().starts_with(['-', '*', '|']);
    let is_anothers = || {
        let mut others = collection.layout.packages.iter().map(|package| &package.plugin.folder);
        others.any(|folder| target.starts_with(folder) && !entry.path().starts_with(folder))
            || target.parent().is_some_and(|folder| RULE_FOLDERS.iter().any(|rules| folder.ends_with(rules)))
            || instruction_names().iter().any(|name| target.ends_with(name))
    };
    is_markdown(&link.path)
        && !ORDERS.starts(source.sentence(link.span).0.trim_start_matches(|c: char| !c.is_alphabetic()))
        && (is_listed || is_anothers())
}

/// `@~/.claude/x/y.md` in a plugin: a file that an installer of its own would copy there, and the host does not.
fn attached_from_home(files: &Files, collection: &Collection, entry: &Entry) -> Vec<(Span, Stranding)> {
    let (Some(plugin), text) = (&collection.root_of(entry).plugin, entry.text()) else { return Vec::new() };
    let options = &collection.options;
    let stranded = |at: usize| {
        let line = entry.parsed.source.after(at);
        let written = line.split_whitespace().next()?.trim_end_matches(['.', ',', ')']);
        // A file directly in the host's folder, such as `CLAUDE.md`, is the user's own.
        let (_, within) = written["@~/".len().min(written.len())..]
            .split_once('/')
            .filter(|(_, within)| within.contains('/'))?;
        let is_attached = text[..at].chars().next_back().is_none_or(char::is_whitespace)
            && entry.parsed.outline.fence_at(at).is_none();
        let is_there = options.is_installed() && files.exists(&options.environment.expand(&written[1..]));
        let mut tails = [within, within.split_once('/')?.1].into_iter();
        let in_plugin = tails.find(|tail| files.is_file(&plugin.folder.join(tail)));
        let instead = in_plugin.map(|tail| format!("${{{PLUGIN_ROOT}}}/{tail}"));
        (is_attached && !is_there).then(|| (Span::at(at + 1, &written[1..]), Stranding::Home { instead }))
    };
    memchr::memmem::find_iter(text.as_bytes(), "@~/.").take(100).filter_map(stranded).collect()
}
