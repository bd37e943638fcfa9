//! Signs that a path starts from somewhere other than the skill that writes it.

use std::path::Path;

use super::{MOST_LINKS, PathJudge};
use crate::base::paths::file_name;
use crate::model::Entry;
use crate::model::bundle::{FileLink, Place, Target, Whereabouts, is_bundle_folder};
use crate::resolve::graph::Edge;
use crate::text::outline::list_item;
use crate::text::paths::PathForm;
use crate::text::words::Pattern;

/// How far up a fence a `cd` is looked for, and how far from a path its owner may be named.
const REACH: usize = 2000;
const MOST_DRAWINGS: usize = 32;
const OWNER_BYTES: usize = 300;
const OWNER_LINES: u32 = 2;
const OWNER_LINES_IN_LIST: u32 = 6;
/// A folder that this many neighbouring skills also name, and lack, is their project's.
const SHARERS: usize = 3;

/// A skill that is given by its name, and not as "this skill".
static NAMED_SKILL: Pattern = Pattern::new(r"(?:[`*]|[a-z]-[a-z]+) skill(?-u:\b)|スキルの|技能的");
static OWNER: Pattern = Pattern::new(r"([A-Za-z0-9-]+)`?['’]s(?: own)? `?$");
static NEW_BLOCK: Pattern = Pattern::new(r"\n[ \t]*(?:[-*|#\n]|[0-9]+\.)|\. ");
static CHANGE_OF_FOLDER: Pattern = Pattern::new(r"(?:^|[ \n`(;])cd +([^ \n`;]+)");

impl PathJudge<'_> {
    /// Whether a skill that has this file is named beside the path, or the call that holds the path names another.
    pub(super) fn is_another_skills(&self, link: &FileLink) -> bool {
        let Self { project, entry, .. } = self;
        let call = self.parsed.source.before(link.span.start()).rsplit_once("skill_view(");
        if let Some((_, arguments)) = call.filter(|(_, arguments)| !arguments.contains(')')) {
            return arguments.contains(',') && !arguments.contains(&entry.name);
        }
        let line = self.parsed.source.line(link.span.start());
        let holds = |other: &Entry| {
            let mut files = other.bundle.files.iter().take(MOST_LINKS);
            other.bundle.has_file(&link.path)
                || (link.form == PathForm::Bare && files.any(|file| file.name() == &*link.path))
        };
        let (before, after) = self.parsed.source.sentence(link.span);
        let is_listed = list_item(self.parsed.source.before(link.span.start())).is_some();
        let reach = if is_listed { OWNER_LINES_IN_LIST } else { OWNER_LINES };
        let is_beside =
            |edge: &&Edge| edge.file == self.writer.file() && (edge.line..=edge.line + reach).contains(&line);
        let edges = project.graph.from(entry.id).iter().take(MOST_LINKS);
        let owners = edges.map(|edge| (project.entry(edge.to), is_beside(&edge)));
        owners
            .filter(|(other, is_beside)| {
                *is_beside || before.contains(&other.name) || after.contains(&other.name)
            })
            .any(|(other, _)| holds(other))
    }

    /// Whether another owner is named just before it, such as a skill that need not be here.
    pub(super) fn follows_another_skill(&self, link: &FileLink) -> bool {
        let before = self.parsed.source.sentence(link.span).0;
        let opening = link.span.start().saturating_sub(before.len().max(OWNER_BYTES));
        let mut absent = self.project.graph.all_dangling(self.entry.id).iter().take(MOST_LINKS);
        let is_beside = |at: usize| {
            let between = self.parsed.source.slice(at, link.span.start());
            (opening..link.span.start()).contains(&at)
                && between.contains(['(', '→'])
                && !NEW_BLOCK.is_match(between)
        };
        (NAMED_SKILL.is_match(before) && !before.contains(&self.entry.name))
            || absent.any(|name| {
                name.file == self.writer.file() && name.places.iter().any(|place| is_beside(place.start()))
            })
            || OWNER.captures(before).is_some_and(|owner| &owner[1] != "skill" && owner[1] != self.entry.name)
    }

    /// Whether the document draws the file in a tree of folders that is not the skill's, as of what it generates.
    pub(super) fn is_drawn_elsewhere(&self, link: &FileLink) -> bool {
        let branches: Vec<_> = link.path.split('/').map(|part| format!("── {part}")).collect();
        let drawings = self
            .parsed
            .outline
            .fences
            .iter()
            .take(MOST_DRAWINGS)
            .map(|fence| fence.span.of(self.parsed.text()));
        let is_another = |drawing: &str| {
            let top = drawing.lines().nth(1).and_then(|line| line.trim().split_once('/')).map(|(top, _)| top);
            !drawing.contains("SKILL.md")
                && !drawing.contains(&self.entry.folder_name)
                && top.is_some_and(|top| !top.contains('─') && !link.path.starts_with(top))
        };
        self.entry.is_skill()
            && self.found_in(link).is_none()
            && drawings
                .filter(|drawing| {
                    drawing.len() <= REACH && branches.iter().all(|branch| drawing.contains(branch))
                })
                .any(is_another)
    }

    /// Whether the document gives the same file in full somewhere else.
    pub(super) fn is_shorthand(&self, link: &FileLink) -> bool {
        let is_longer =
            |other: &FileLink| other.path.strip_suffix(&*link.path).is_some_and(|start| start.ends_with('/'));
        let is_anchored = |other: &FileLink| {
            other.form != link.form && other.form != PathForm::Link && other.path == link.path
        };
        let mut links = self.writer.links().iter().take(MOST_LINKS);
        link.form == PathForm::Relative
            && links.any(|other| other.target == Target::Outside && (is_longer(other) || is_anchored(other)))
    }

    /// Whether the document says, by a path such as `{root}/references/…`, where a folder of that name is.
    pub(super) fn anchors_folder(&self, name: &str) -> bool {
        ['}', '>'].iter().any(|end| self.parsed.text().contains(&format!("{end}/{name}/")))
    }

    /// Whether the skill's own files in this folder are always written from a root, so that a bare path is another's.
    pub(super) fn anchors_own_files(&self, folder: &str) -> bool {
        let is_bare_and_there = |link: &FileLink| {
            link.form == PathForm::Relative
                && link.path.starts_with(folder)
                && matches!(link.target, Target::File(_))
        };
        self.anchors_folder(folder) && !self.writer.links().iter().take(MOST_LINKS).any(is_bare_and_there)
    }

    /// `../sow/SKILL.md` fails among categories, but an installer puts every skill in one folder.
    pub(super) fn holds_side_by_side(&self, link: &FileLink) -> bool {
        let Some(Whereabouts::Found { place: Place::NamedSkill, path, .. }) = link.whereabouts.as_deref()
        else {
            return false;
        };
        self.is_main()
            && self.project.hosts_of(self.entry).is_empty()
            && link.path.strip_prefix("../").is_some_and(|rest| path.ends_with(rest))
    }

    /// Whether a `cd` before it, in its fence or on its line, went somewhere other than the skill.
    pub(super) fn has_left_folder(&self, link: &FileLink) -> bool {
        let (source, at) = (&self.parsed.source, link.span.start());
        let commands = match self.fence(link) {
            Some(fence) => source.slice(fence.span.start().max(at.saturating_sub(REACH)), at),
            None => source.before(at),
        };
        let last =
            commands.contains("cd ").then(|| CHANGE_OF_FOLDER.captures_iter(commands).last()).flatten();
        last.is_some_and(|cd| {
            let is_namesake = cd[1].strip_prefix("~/").is_some_and(|below| !below.starts_with('.'));
            let last = cd[1].trim_end_matches(['/', '"']).rsplit('/').next().unwrap_or_default();
            let is_another_skill = cd[1].contains("skills/") && !last.contains(['$', '<', '{']);
            (is_another_skill || !cd[1].to_lowercase().contains("skill"))
                && (is_namesake || !cd[1].contains(&self.entry.folder_name))
        })
    }

    /// Whether it starts from a shell variable that the text sets to some other folder.
    pub(super) fn is_from_variable(&self, link: &FileLink) -> bool {
        let (source, at) = (&self.parsed.source, link.span.start());
        let anchor = link.span.of(&source.text).strip_prefix('$').and_then(|rest| rest.split('/').next());
        let Some(name) =
            anchor.filter(|_| link.form == PathForm::InSkill).map(|name| name.trim_matches(['{', '}']))
        else {
            return false;
        };
        let setting = source.slice(at.saturating_sub(REACH), at).rsplit_once(&format!("{name}="));
        let value = setting.and_then(|(_, rest)| rest.lines().next());
        let is_own = |value: &str| {
            (value.contains(&self.entry.folder_name) || value.contains("SKILL_DIR"))
                && !value.contains(&format!("/{}", link.path))
        };
        value.is_some_and(|value| !is_own(value))
            || !name.contains(char::is_uppercase)
            || (name.contains(char::is_lowercase) && self.is_in_program(link))
    }

    /// Whether `{baseDir}` is the skill's own blank, for a setting that it names bare and that leads to none of its folders.
    pub(super) fn is_from_setting(&self, link: &FileLink) -> bool {
        let written = link.span.of(self.parsed.text());
        let name = written.strip_prefix('{').and_then(|rest| rest.split_once('}')).map(|(name, _)| name);
        let first = link.path.split('/').next().unwrap_or_default();
        !is_bundle_folder(first)
            && !self.entry.bundle.has_folder(first)
            && name.is_some_and(|name| self.parsed.text().contains(&format!("`{name}`")))
    }

    /// Whether another skill has the file, and the line names that skill, or this one is named after it.
    pub(super) fn is_found_in_named_skill(&self, link: &FileLink) -> bool {
        let Some(Whereabouts::Found { place: Place::Tree, path, .. }) = link.whereabouts.as_deref() else {
            return false;
        };
        let line = [self.parsed.source.before(link.span.start()), self.parsed.source.after(link.span.end())];
        // No host fills `<skill-dir>` in, so the text may say anywhere whose folder it stands for.
        let is_placeholder = link.span.of(self.parsed.text()).starts_with('<');
        let folders = path.ancestors().skip(1).take_while(|folder| !self.entry.folder().starts_with(folder));
        let mut skills = folders.map(file_name).filter(|name| !self.project.names.all(name).is_empty());
        matches!(link.form, PathForm::Relative | PathForm::InSkill)
            && skills.next().is_some_and(|name| {
                line.iter().any(|part| part.contains(&name))
                    || (is_placeholder && self.parsed.text().contains(&name))
                    || self.entry.name.starts_with(&format!("{name}-"))
            })
    }

    /// Whether the path holds from a folder of the skill's that its line names, as with a skill inside a skill.
    pub(super) fn is_in_named_folder(&self, link: &FileLink) -> bool {
        let before = self.parsed.source.before(link.span.start());
        let mut words =
            before.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| word.contains('-'));
        words.any(|word| self.entry.bundle.has_file(&format!("{word}/{}", link.path)))
    }

    /// The skill copies its `assets/scripts/x.py` into the project, and then runs `scripts/x.py` there.
    pub(super) fn is_handed_out(&self, link: &FileLink) -> bool {
        ["assets", "templates"]
            .iter()
            .any(|folder| self.entry.bundle.has_file(&format!("{folder}/{}", link.path)))
    }

    /// Whether the file was found in the project at large: in no skill, and in no host's folder with this one.
    pub(super) fn is_in_project(&self, link: &FileLink) -> bool {
        let Some(Whereabouts::Found { place: Place::Tree, path, .. }) = link.whereabouts.as_deref() else {
            return false;
        };
        let folders = || path.ancestors().skip(1);
        let is_skill = |folder: &Path| !self.project.names.all(&file_name(folder)).is_empty();
        let is_shared = |folder: &&Path| self.entry.folder().starts_with(folder);
        !folders().take_while(|folder| !is_shared(folder)).any(is_skill)
            && folders().find(is_shared).is_some_and(|folder| !file_name(folder).starts_with('.'))
    }

    pub(super) fn is_shared(&self, first: &str) -> bool {
        let is_in_folder =
            |link: &FileLink| link.form == PathForm::Relative && link.path.split('/').next() == Some(first);
        let shares = |other: &&Entry| {
            other.description() != self.entry.description()
                && !other.bundle.has_folder(first)
                && other.bundle.links.iter().take(MOST_LINKS).any(is_in_folder)
        };
        self.project.neighbours(self.entry).filter(shares).count() >= SHARERS
    }
}
