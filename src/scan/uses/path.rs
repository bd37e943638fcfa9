//! Whether a name that is one step of a path is the entry's own folder or file.

use std::path::{Path, PathBuf};

use super::document::Shape;
use super::{Doubt, Search, home, is_name_character};
use crate::base::paths::normalize;
use crate::base::span::Span;
use crate::text::source::Source;

const SEPARATORS: [char; 2] = ['/', '\\'];

pub struct WrittenPath<'a> {
    /// Up to the name, with its last separator.
    before: &'a str,
    /// The name, with its extension if it has one.
    step: &'a str,
    /// From the separator that follows the name.
    after: &'a str,
    /// As in `./name --help`.
    is_run: bool,
}

impl<'a> WrittenPath<'a> {
    /// `None` if the name at `span` is no part of a path.
    pub fn around(source: &'a Source, span: Span) -> Option<Self> {
        let is_part = |c: char| is_name_character(c) || "./\\~${}:@+".contains(c);
        let line = source.before(span.start());
        let before = &line[line.trim_end_matches(is_part).len()..];
        let is_run = before == "./" && source.after(span.end()).starts_with(' ');
        let rest = source.after(span.start());
        let length = rest.find(|c| !is_part(c) || c == ':').unwrap_or(rest.len());
        // A backslash at the end escapes a quote, in JSON.
        let rest = rest[..length].trim_end_matches(['.', '\\', '}']);
        let (step, after) = rest.split_at(rest.find(SEPARATORS).unwrap_or(rest.len()));
        let before = if before.ends_with(SEPARATORS) { before } else { "" };
        let has_extension = step.get(span.range().len()..).is_some_and(|end| end.starts_with('.'));
        (!before.is_empty() || !after.is_empty() || has_extension).then_some(Self {
            before,
            step,
            after,
            is_run,
        })
    }

    /// `file` is where it is written.
    pub fn shape(&self, search: &Search, file: &Path) -> Shape {
        let sure_if = |is_sure| if is_sure { Shape::Sure } else { Shape::Doubtful(Doubt::OtherPath) };
        let leads_into_it = || {
            let inside = self.after.replace('\\', "/");
            let inside = inside.trim_matches('/');
            !inside.is_empty() && search.places.iter().any(|place| search.files.exists(&place.join(inside)))
        };
        if self.before.contains("://") {
            return Shape::Doubtful(Doubt::Address);
        }
        // `name/other` is as likely to be a package, or the first of two words.
        if self.is_run || (self.before.is_empty() && self.after.len() > 1 && !leads_into_it()) {
            return sure_if(false);
        }
        let steps = self.plain_steps();
        let is_alone = steps.iter().count() == 1;
        if let Some(found) = self.on_disk(search, file, &steps) {
            return sure_if(search.places.contains(&search.files.real_place(&found)));
        }
        // As installed, or through a variable: the end of the path has to tell.
        let shared =
            |place: &Path| place.iter().rev().zip(steps.iter().rev()).take_while(|(a, b)| a == b).count();
        let own = search.places.iter().map(|place| shared(place)).max().unwrap_or(0);
        if search.namesakes.iter().any(|other| own > 0 && shared(home(other)) >= own) {
            return Shape::Doubtful(Doubt::Namesake);
        }
        let is_in_root = steps.parent().is_some_and(|folder| folder.ends_with("skills"));
        // A marketplace lists a plugin's skills from that plugin's folder.
        let plugins =
            search.entries.iter().filter_map(|entry| search.collection.root_of(entry).plugin.as_ref());
        let mut in_plugins = plugins.map(|plugin| normalize(&plugin.folder.join(&steps)));
        sure_if(match own {
            0 => search.entries.is_empty() && is_in_root && search.names.contains(&self.step),
            1 if self.before == "./" => in_plugins.any(|path| search.places.contains(&path)),
            1 => is_in_root || (is_alone && leads_into_it()),
            _ => true,
        })
    }

    /// The path up to and with the name, from after its last variable or `~`.
    fn plain_steps(&self) -> PathBuf {
        let steps: Vec<&str> = self.before.split(SEPARATORS).filter(|step| !step.is_empty()).collect();
        let start =
            steps.iter().rposition(|step| step.contains(['$', '{', '}', '~', ':'])).map_or(0, |at| at + 1);
        let steps = steps[start..].iter().map(|step| step.trim_start_matches('@'));
        steps.chain([self.step]).collect()
    }

    /// What the path means from the file's folder, or from the nearest one above it where it means anything.
    fn on_disk(&self, search: &Search, file: &Path, steps: &Path) -> Option<PathBuf> {
        // A lone `word/` may be a folder that a run makes, and `/word` starts elsewhere.
        let is_lone_word = self.before.is_empty() && self.after.len() == 1 && !self.step.contains('-');
        if is_lone_word || self.before == "/" {
            return None;
        }
        let top = search.files.repository_of(file);
        let folders =
            file.ancestors().skip(1).take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
        folders.map(|folder| normalize(&folder.join(steps))).find(|path| search.files.exists(path))
    }
}
