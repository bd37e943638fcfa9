//! One Markdown file's mentions, with what they resolve to.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::foreign::Outside;
use super::names::NameJudge;
use super::{Doubt, Intent, Reason};
use crate::base::span::{Span, covering};
use crate::model::bundle::FileLink;
use crate::model::inactive::is_archive;
use crate::model::layout::RealmId;
use crate::model::names::Resolution;
use crate::model::{Entry, EntryId, Hosts, Kind};
use crate::resolve::Project;
use crate::text::Parsed;
use crate::text::mentions::{Form, Mention};
use crate::text::related::related_spans;
use crate::text::words::{Words, slug};

/// How many uses of one name are weighed. The bound keeps a name that is repeated endlessly linear.
const MOST_USES: usize = 24;
/// A text that says `SKILL.md` this often, outside any path, is about writing skills.
const LESSON_MENTIONS: usize = 6;
const LESSON_BYTES_A_MENTION: usize = 4000;
/// Nobody writes this many files for one skill: its `docs` are copied.
const MANUAL_FILES: usize = 1000;
static LESSON_SUBJECTS: Words =
    Words::new("skill skills command commands subagent subagents plugin plugins hook");

/// Whose file it is.
#[derive(Clone, Copy)]
pub enum Writer<'a> {
    Entry(&'a Entry),
    /// One of the entry's supporting documents, by its index in the bundle.
    Supporting(&'a Entry, usize),
    /// A file that a host reads by itself, such as `CLAUDE.md`.
    Host(RealmId),
}

/// A name that was meant as a skill or agent, and that the host will not find.
#[derive(Debug)]
pub struct Dangling {
    pub name: String,
    /// The supporting file that holds it; `None` for the writer's own file.
    pub file: Option<usize>,
    pub span: Span,
    pub form: Form,
    pub resolution: Resolution,
    pub intent: Intent,
    /// The existing name that was most likely meant.
    pub nearest: Option<String>,
    /// Whether that name differs only in how it is qualified, so that it can be put in unseen.
    pub is_respelling: bool,
    /// Failing that, one of the same words.
    pub reworded: Option<String>,
    /// Every place where the file writes the name.
    pub places: Vec<Span>,
}

pub struct Document<'a> {
    pub(super) project: &'a Project,
    pub(super) writer: Writer<'a>,
    pub(super) parsed: &'a Parsed,
    pub(super) mentions: &'a [Mention],
    /// One for each mention.
    pub(super) resolutions: Vec<Resolution>,
    /// Its sections and lines of related skills, in order.
    related: OnceCell<Vec<Span>>,
    teaches_skills: OnceCell<bool>,
    pub(super) outside: OnceCell<Outside>,
}

impl<'a> Writer<'a> {
    pub(super) fn entry(self) -> Option<&'a Entry> {
        match self {
            Self::Entry(entry) | Self::Supporting(entry, _) => Some(entry),
            Self::Host(_) => None,
        }
    }

    pub(super) fn file(self) -> Option<usize> {
        if let Self::Supporting(_, file) = self { Some(file) } else { None }
    }

    pub fn realm(self, project: &Project) -> RealmId {
        match self {
            Self::Entry(entry) | Self::Supporting(entry, _) => project.root_of(entry).realm,
            Self::Host(realm) => realm,
        }
    }

    pub(super) fn hosts(self, project: &Project) -> Hosts {
        match self.entry() {
            Some(entry) => project.hosts_of(entry),
            None => project.layout.realm(self.realm(project)).host.into_iter().collect(),
        }
    }

    /// Nobody mends a template, a note, a copied manual, or a skill that is archived or calls itself deprecated.
    pub(super) fn standing_doubt(self) -> Option<Doubt> {
        let files = &self.entry()?.bundle.files;
        let is_in_manual = files.len() > MANUAL_FILES
            && self.file().is_some_and(|file| files[file].path.starts_with("docs/"));
        if self.entry()?.is_template() || self.entry()?.is_note_among_agents() || is_in_manual {
            return Some(Doubt::Copied);
        }
        if self.entry()?.placement().relative.rsplit('/').skip(1).any(is_archive) {
            return Some(Doubt::Abandoned);
        }
        let mut words = self.entry()?.description()?.split(|c: char| !c.is_alphabetic());
        words.find(|word| !word.is_empty())?.eq_ignore_ascii_case("deprecated").then_some(Doubt::Abandoned)
    }

    /// Whether a plugin's path starts from a host's folder in a project, which can only be its user's.
    pub(super) fn is_in_a_project(self, project: &Project, path: &str) -> bool {
        path.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
            && !project.options.is_installed()
            && self.entry().is_some_and(|entry| project.root_of(entry).plugin.is_some())
    }

    pub(super) fn links(self) -> &'a [FileLink] {
        match self {
            Self::Entry(entry) => &entry.bundle.links,
            Self::Supporting(entry, file) => &entry.bundle.files[file].links,
            Self::Host(_) => &[],
        }
    }

    /// What a name means when it is written in this form.
    pub fn resolve(self, project: &Project, name: &str, form: Form) -> Resolution {
        let kinds: &[Kind] = match form {
            Form::Agent => &[Kind::Agent],
            Form::Word | Form::Path => &[Kind::Skill],
            _ => &[Kind::Skill, Kind::Command, Kind::Agent],
        };
        let look_up = |name| match self.entry() {
            Some(entry) => project.resolve(entry, name, kinds),
            None => project.resolve_in(self.realm(project), name, kinds),
        };
        // `team/sow` is the skill `sow` in the folder `team`.
        let by_folder = name.rsplit_once('/').map(|(_, last)| look_up(last));
        let is_there =
            |found: &Resolution| found.target().is_some_and(|id| project.entry(id).folder().ends_with(name));
        let resolution = by_folder.filter(is_there).unwrap_or_else(|| look_up(name));
        // Code is exact: `Research` the class is not `research` the skill, nor `run_tests` `run-tests`.
        let is_exact = |target: &Entry| {
            let is_plain_word = !name.contains(['-', ':']) && target.kind != Kind::Skill;
            (target.name == name || target.folder_name == name || name.contains(':'))
                && !is_plain_word
                && !target.is_template()
        };
        match resolution.target() {
            Some(id) if form == Form::Code && !is_exact(project.entry(id)) => Resolution::Missing,
            _ => resolution,
        }
    }
}

impl<'a> Document<'a> {
    pub fn new(
        project: &'a Project,
        writer: Writer<'a>,
        parsed: &'a Parsed,
        mentions: &'a [Mention],
    ) -> Self {
        let resolutions =
            mentions.iter().map(|mention| writer.resolve(project, &mention.name, mention.form)).collect();
        let (related, teaches_skills, outside) = Default::default();
        Self { project, writer, parsed, mentions, resolutions, related, teaches_skills, outside }
    }

    /// Each mention that is about an entry, and not the everyday word that the entry is named after.
    pub fn resolved(&self) -> impl Iterator<Item = (&'a Mention, EntryId)> {
        let target = |(index, mention)| {
            let id = Resolution::target(self.resolutions[index])?;
            NameJudge::new(self, index).means_its_target().then_some((mention, id))
        };
        self.mentions.iter().enumerate().filter_map(target)
    }

    /// Each name once, at its most telling place.
    pub fn dangling(&self) -> Vec<Dangling> {
        let mut uses = FxHashMap::<String, Vec<usize>>::default();
        for (index, mention) in self.mentions.iter().enumerate() {
            if !matches!(self.resolutions[index], Resolution::Found(_)) && NameJudge::may_be_meant(mention) {
                uses.entry(slug(&mention.name)).or_default().push(index);
            }
        }
        let mut dangling: Vec<_> = uses.values().filter_map(|uses| self.judge(uses)).collect();
        // Skills are renamed one at a time. Several such commands at once are a program's own.
        let is_of_family = |found: &Dangling| found.intent.reason == Reason::FamilyCommand;
        if dangling.iter().filter(|found| is_of_family(found)).count() > 1 {
            dangling
                .iter_mut()
                .filter(|found| is_of_family(found))
                .for_each(|found| found.intent.reason = Reason::BareName);
        }
        dangling.sort_by(|a, b| (a.span, &a.name).cmp(&(b.span, &b.name)));
        dangling
    }

    fn judge(&self, uses: &[usize]) -> Option<Dangling> {
        let judges: Vec<_> = uses.iter().take(MOST_USES).map(|&index| NameJudge::new(self, index)).collect();
        let meant = judges.iter().filter_map(|judge| Some((judge, judge.intent()?)));
        let (judge, intent) = meant.min_by_key(|(_, intent)| !intent.is_fault())?;
        // What one use says of the name itself holds for all of them.
        if judge.is_known() || judges.iter().any(NameJudge::needs_no_target) {
            return None;
        }
        let lasting = || judges.iter().find_map(|judge| judge.lasting_doubt(intent.reason));
        let doubt = match intent.doubt {
            None | Some(Doubt::SpokenOf) => lasting().or(intent.doubt),
            doubt => doubt,
        };
        let intent = Intent::new(intent.reason, doubt.or_else(|| self.writer.standing_doubt()))?;
        let respelling = judge.respelling();
        let nearest = respelling.clone().or_else(|| judge.nearest());
        let is_same = |mention: &&Mention| *mention.name == *judge.name;
        Some(Dangling {
            name: judge.name.to_owned(),
            file: self.writer.file(),
            span: judge.span,
            form: judge.form,
            resolution: judge.resolution(),
            intent,
            is_respelling: respelling.is_some(),
            reworded: (nearest.is_none() && intent.is_fault()).then(|| judge.reworded()).flatten(),
            nearest,
            places: uses
                .iter()
                .map(|&index| &self.mentions[index])
                .filter(is_same)
                .map(|same| same.span)
                .collect(),
        })
    }

    pub fn related_section_at(&self, span: Span) -> Option<Span> {
        covering(self.related.get_or_init(|| related_spans(self.parsed)), span.start(), |section| *section)
            .copied()
    }

    pub(super) fn teaches_skills(&self) -> bool {
        *self.teaches_skills.get_or_init(|| teaches_skills(self.writer, self.parsed))
    }
}

/// A guide to writing skills is full of the names and paths of skills that do not exist.
pub(super) fn teaches_skills(writer: Writer, parsed: &Parsed) -> bool {
    let text = parsed.body();
    let name = writer.entry().map(|entry| slug(&entry.name)).unwrap_or_default();
    let is_named_for_it =
        name.split('-').any(|word| LESSON_SUBJECTS.contains(word)) || name.contains("claude-code");
    if is_named_for_it && writer.file().is_some() {
        return true;
    }
    let mentions = text.match_indices("SKILL.md").filter(|(at, _)| !text[..*at].ends_with('/'));
    mentions.count()
        >= if is_named_for_it { 1 } else { LESSON_MENTIONS.max(text.len() / LESSON_BYTES_A_MENTION) }
}
