//! Whether the words around a path say that the skill should hold that file.

use std::cell::OnceCell;

use super::path_sentence::{clause, first_words, is_discarded, is_output, is_placeholder, last_words};
use crate::model::bundle::{FileLink, Target, is_bundle_folder};
use crate::model::{Entry, Kind};
use crate::resolve::Project;
use crate::text::Parsed;
use crate::text::outline::list_item;
use crate::text::paths::{PathForm, extension};
use crate::text::words::{Cues, Words};

/// How far from a path another skill's name can stand and still own it.
const NEARBY: usize = 160;

static PROJECT_FILES: Words = Words::new(
    "readme claude agents gemini skill changelog contributing license memory soul user todo plan spec design architecture \
     roadmap security notes context tasks prd state project requirements progress index report summary",
);
static DOUBTS: Cues = Cues::new(
    "if present|if it exists|if exists|if available|if any|if there is|if one exists|when present|when it exists|exists|exist|optional*|\
     planned|future|coming soon|not yet|to be|todo|tbd|removed|deleted|deprecated|formerly|no longer|ported from|migrated from|extracted from|the original|retired|test -f|[ -f|2>/dev/null|如果存在|若存在|如有|可选|已删除|不存在|待",
);
static ILLUSTRATIONS: Cues =
    Cues::new("e.g|for example|for instance|such as|like|would|could|might|good:|bad:|wrong:|例如|比如");
static EXAMPLE_TITLES: Cues =
    Cues::new("example*|template*|sample*|bad|good|wrong|incorrect|anti-pattern*|output*");
static READ_VERBS: Cues =
    Cues::new("see|read|load|consult|follow|refer to|described in|documented in|details in|详见|参见|参考");
static BUNDLE_WORDING: Cues = Cues::new(
    "bundled|this skill|skill's|skill directory|skill folder|included|ships with|helper script*|resources|assets|scripts|\
     reference*|supporting|files|templates|tools",
);
static COPYING: Cues = Cues::new("copy|cp|use|start from|fill in");
static RUNNERS: Cues = Cues::new("run|python*|node|bash|sh|bun|use");
static COMMON_FOLDERS: Words = Words::new("src data docs tests test lib config output state cache logs");
static OTHER_PLACES: Cues = Cues::new(
    "user's project|user's repo*|their project|your project|project's|project has|project root|repo root|\
     repository root|repo's|repository's|repo has|repository has|target repo*|target project|in the repo*|\
     of the repo*|upstream|source tree|项目的|仓库的|项目根目录",
);
static ELSEWHERE_SIGNS: Cues = Cues::new(
    "cd|git clone|repo|repository|project root|the project|your project|codebase|workspace|checkout|npm run|package.json|\
     github actions|.github|git+https|仓库|项目",
);

pub struct Wording<'a> {
    project: &'a Project,
    entry: &'a Entry,
    parsed: &'a Parsed,
    works_elsewhere: OnceCell<bool>,
    teaches_skills: OnceCell<bool>,
}

impl<'a> Wording<'a> {
    pub fn new(project: &'a Project, entry: &'a Entry, parsed: &'a Parsed) -> Self {
        Self { project, entry, parsed, works_elsewhere: OnceCell::new(), teaches_skills: OnceCell::new() }
    }

    fn is_main(&self) -> bool {
        std::ptr::eq(self.parsed, &self.entry.parsed)
    }

    pub fn is_told_to_read(parsed: &Parsed, link: &FileLink) -> bool {
        READ_VERBS.ends(parsed.source.sentence(link.span).0.trim_end_matches(['.', '/']))
    }

    /// Whether this line shows that the file is made later, may be absent, or is not this skill's.
    pub fn excuses_everywhere(&self, link: &FileLink) -> bool {
        if link.form == PathForm::Link {
            return false;
        }
        let (before, after) = self.parsed.source.sentence(link.span);
        let is_relative = matches!(link.form, PathForm::Relative | PathForm::Bare);
        is_output(before, after)
            || is_discarded(before)
            || DOUBTS.any_in(before)
            || DOUBTS.any_in(clause(after))
            || self.parsed.source.after(link.span.end()).contains("; if [ -")
            || (is_relative && self.is_another_skills(link))
    }

    /// Whether this line promises the file.
    pub fn expects_file(&self, link: &FileLink) -> bool {
        let (parsed, at) = (self.parsed, link.span.start());
        let (before, after) = parsed.source.sentence(link.span);
        if is_placeholder(&link.path) || self.is_illustration(link) {
            return false;
        }
        match link.form {
            PathForm::Link => self.is_real_link(link, before, after),
            PathForm::InSkill | PathForm::InPlugin => {
                let names_a_file = extension(&link.path).is_some()
                    || (self.is_main() && link.path.contains('/') && !link.path.ends_with('/'));
                names_a_file && (self.is_main() || !self.is_in_program(link)) && !before.ends_with("f\"")
            }
            PathForm::InSkillsRoot => {
                self.is_in_known_skill(link) && (self.is_main() || !self.is_in_program(link))
            }
            PathForm::Relative => {
                !parsed.is_in_frontmatter(at)
                    && (link.path.starts_with("references/")
                        || !OTHER_PLACES.any_in(before) && !OTHER_PLACES.any_in(first_words(after)))
                    && self.is_bundle_path(link)
            }
            PathForm::Bare => parsed.outline.fence_at(at).is_none() && self.is_sibling_document(link),
        }
    }

    /// Whether the path only shows what a path could look like.
    pub fn is_illustration(&self, link: &FileLink) -> bool {
        let (parsed, at) = (self.parsed, link.span.start());
        let before = parsed.source.sentence(link.span).0;
        let fence = parsed.outline.fence_at(at);
        let is_markup = fence.is_some_and(|fence| fence.is_markdown(parsed.text()))
            || ((fence.is_some() || before.matches('`').count() % 2 == 1)
                && (before.ends_with("](") || before.ends_with('[')));
        let is_lesson = || {
            let is_used = Self::is_told_to_read(parsed, link)
                || RUNNERS.any_in(last_words(before))
                || list_item(before) == Some("`");
            matches!(link.form, PathForm::Relative | PathForm::Bare)
                && !(is_used && self.is_main())
                && self.teaches_skills()
        };
        // Fences nested in a sample skill end it early, and leave the rest of its links outside.
        let is_in_sample = || {
            let first = link.path.split('/').next().unwrap_or_default();
            link.form == PathForm::Link
                && link.path.contains('/')
                && first != ".."
                && !self.entry.bundle.has_folder(first)
                && self.teaches_skills()
                && parsed
                    .outline
                    .fences
                    .iter()
                    .take(200)
                    .any(|fence| fence.span.start() < at && fence.is_markdown(parsed.text()))
        };
        is_markup
            || is_in_sample()
            || parsed.outline.is_in_comment(at)
            || ILLUSTRATIONS.ends(before.trim_end_matches(['`', ' ', ',', '.', '(', '/']))
            || (ILLUSTRATIONS.starts(list_item(before).unwrap_or(before)) && !self.sends_reader_to(link))
            || is_lesson()
    }

    /// "For example invoices, see [these](…)" is no example itself.
    fn sends_reader_to(&self, link: &FileLink) -> bool {
        let before = self.parsed.source.sentence(link.span).0;
        let before_label = before.strip_suffix("](").and_then(|label| Some(label.rsplit_once('[')?.0));
        READ_VERBS.ends(before_label.unwrap_or(before)) && !self.teaches_skills()
    }

    /// A guide to writing skills is full of the paths of skills that do not exist.
    fn teaches_skills(&self) -> bool {
        let text = self.parsed.body();
        let name = &self.entry.name.to_lowercase();
        let is_guide = name.contains("skill") && text.contains("SKILL.md");
        let mentions = text.match_indices("SKILL.md").filter(|(at, _)| !text[..*at].ends_with('/'));
        *self.teaches_skills.get_or_init(|| mentions.count() >= 6 || is_guide)
    }

    fn is_in_program(&self, link: &FileLink) -> bool {
        let text = self.parsed.text();
        self.parsed
            .outline
            .fence_at(link.span.start())
            .is_some_and(|fence| !fence.is_text(text) && !fence.is_shell(text))
    }

    fn is_real_link(&self, link: &FileLink, before: &str, after: &str) -> bool {
        let names_a_file = extension(&link.path)
            .is_some_and(|extension| !["com", "org", "io", "net", "ai", "dev"].contains(&extension));
        let is_domain = link
            .path
            .split_once('/')
            .is_some_and(|(first, _)| first.contains('.') && !first.starts_with('.'));
        let is_in_project = link.path.split_once('/').is_some_and(|(first, _)| {
            first.starts_with('.') && first != ".." && !self.entry.bundle.has_folder(first)
        });
        let is_own_folder =
            link.path.ends_with('/') && link.path.split('/').next().is_some_and(is_bundle_folder);
        let is_quoted = before.matches('"').count() % 2 == 1 && after.contains('"');
        let is_indented_code = self.parsed.source.before(link.span.start()).starts_with("    [");
        (names_a_file || is_own_folder)
            && !is_domain
            && !is_in_project
            && !is_quoted
            && !is_indented_code
            && !DOUBTS.any_in(clause(after))
    }

    /// A file of a skill that is here. A skill that is not is `reference-missing`'s to judge.
    fn is_in_known_skill(&self, link: &FileLink) -> bool {
        let Self { project, entry, .. } = self;
        let mut folders = link.path.split('/').rev().skip(1);
        let is_in_a_skill =
            folders.any(|folder| project.resolve(entry, folder, &[Kind::Skill]).target().is_some());
        let Some(extension) = extension(&link.path) else { return false };
        let is_state =
            { ["json", "jsonl", "log", "db", "txt", "yaml", "yml", "env", "csv"].contains(&extension) };
        is_in_a_skill && (!is_state || is_bundle_folder(link.path.rsplit('/').nth(1).unwrap_or_default()))
    }

    fn is_bundle_path(&self, link: &FileLink) -> bool {
        let (parsed, at) = (self.parsed, link.span.start());
        let bundle = &self.entry.bundle;
        let first = link.path.split('/').next().unwrap_or_default();
        let fence = parsed.outline.fence_at(at);
        let has_folder = link.path.rsplit_once('/').is_some_and(|(folder, _)| bundle.has_folder(folder));
        if link.path.ends_with("/SKILL.md")
            || (self.is_in_program(link) && !has_folder && !Self::is_told_to_read(parsed, link))
        {
            return false;
        }
        if first == ".." {
            return fence.is_none() && link.path.ends_with(".md") && self.is_main();
        }
        if first.eq_ignore_ascii_case("references") || first == "reference" {
            return self.is_main() || fence.is_none();
        }
        let commands_before = fence.map_or(parsed.source.before(at), |fence| {
            parsed.source.slice(fence.span.start().max(at.saturating_sub(2000)), at)
        });
        let has_moved_away = commands_before.split("cd ").skip(1).last().is_some_and(|target| {
            let target = target.split_whitespace().next().unwrap_or_default().to_lowercase();
            !target.contains("skill") && !target.contains(&self.entry.folder_name)
        });
        if has_moved_away || !(self.is_main() || fence.is_none() && link.path.ends_with(".md")) {
            return false;
        }
        if !bundle.has_folder(first) {
            return self.is_in_absent_folder(link, first);
        }
        // A skill's own `src/` or `data/` shares its name with the user's.
        let is_common = COMMON_FOLDERS.contains_any_case(first) || first.starts_with('.');
        let after = parsed.source.after(link.span.end()).strip_prefix(':').unwrap_or_default();
        let is_citation = after.starts_with(|c: char| c.is_ascii_digit());
        (is_bundle_folder(first) || has_folder)
            && (!is_common || (has_folder && !is_citation && self.is_presented_as_bundled(link)))
            && !self.is_another_folder(link, first)
    }

    fn is_presented_as_bundled(&self, link: &FileLink) -> bool {
        let (parsed, at) = (self.parsed, link.span.start());
        let heading =
            parsed.outline.headings_over(at).next().filter(|_| parsed.outline.fence_at(at).is_none());
        Self::is_told_to_read(parsed, link)
            || heading.is_some_and(|heading| BUNDLE_WORDING.any_in(heading.title.of(parsed.text())))
    }

    /// With no such folder in the skill, `scripts/x.py` is more often a project's.
    fn is_in_absent_folder(&self, link: &FileLink, first: &str) -> bool {
        let parsed = self.parsed;
        if parsed.outline.is_under(parsed.text(), link.span.start(), &EXAMPLE_TITLES)
            && !Self::is_told_to_read(parsed, link)
        {
            return false;
        }
        match first {
            "assets" => {
                self.is_presented_as_bundled(link)
                    || COPYING.ends(parsed.source.before(link.span.start()))
                    || !self.works_elsewhere()
            }
            _ if self.is_shared_with_others(first) => false,
            "templates" if self.is_presented_as_bundled(link) => true,
            "scripts" | "templates" => !self.works_elsewhere(),
            _ => self.is_presented_as_bundled(link) && !self.works_elsewhere(),
        }
    }

    /// Whether the skill also has another folder of this name in view, such as `~/.hermes/scripts`.
    fn is_another_folder(&self, link: &FileLink, first: &str) -> bool {
        let entry = self.entry;
        let in_folder = |other: &&FileLink| {
            other.form == PathForm::Relative
                && other.path != link.path
                && other.path.split('/').next() == Some(first)
        };
        let (missing, found): (Vec<_>, Vec<_>) = entry
            .bundle
            .links
            .iter()
            .take(400)
            .filter(in_folder)
            .partition(|other| other.target == Target::Missing);
        let is_named_elsewhere = || {
            let uses = self.parsed.text().match_indices(&*link.path).take(50);
            uses.map(|(at, _)| self.parsed.source.before(at)).any(|before| {
                before.ends_with('/')
                    && before
                        .rsplit([' ', '`', '"'])
                        .next()
                        .is_some_and(|prefix| prefix.starts_with(['~', '/']) && !prefix.contains("skill"))
            })
        };
        first == "scripts"
            && (is_named_elsewhere() || (missing.len() > found.len() && self.works_elsewhere()))
    }

    /// Whether the skill shows signs of running in some project, whose files these may be.
    fn works_elsewhere(&self) -> bool {
        let names_host_folder =
            |text: &str| ["~/.hermes/", "/.hermes/scripts"].iter().any(|folder| text.contains(folder));
        *self.works_elsewhere.get_or_init(|| {
            ELSEWHERE_SIGNS.any_in(self.parsed.body()) || names_host_folder(self.parsed.body())
        })
    }

    /// A folder that several neighbouring skills also name, and lack, is their project's.
    fn is_shared_with_others(&self, first: &str) -> bool {
        const SEVERAL: usize = 3;
        let Self { project, entry, .. } = self;

        let names_it = |other: &Entry| {
            other
                .bundle
                .links
                .iter()
                .take(100)
                .any(|link| link.form == PathForm::Relative && link.path.split('/').next() == Some(first))
        };
        let is_unlike = |other: &Entry| other.description() != entry.description();
        project
            .neighbours(entry)
            .filter(|other| is_unlike(other) && !other.bundle.has_folder(first) && names_it(other))
            .count()
            >= SEVERAL
    }

    /// `FORMS.md` alone, where the skill keeps such documents beside `SKILL.md` or says that it does.
    fn is_sibling_document(&self, link: &FileLink) -> bool {
        let Some(stem) = link.path.strip_suffix(".md") else { return false };
        let entry = self.entry;
        let after = self.parsed.source.sentence(link.span).1;
        let has_siblings = entry.bundle.links.iter().take(400).any(|other| {
            other.form == PathForm::Bare
                && matches!(other.target, Target::File(_))
                && other.path.ends_with(".md")
        });
        let is_called_own = ["this skill", "this folder", "this directory", "skill directory"]
            .iter()
            .any(|words| after.contains(words));
        let is_typical = ["reference", "examples", "forms"].contains(&stem.to_lowercase().as_str());
        !PROJECT_FILES.contains_any_case(stem)
            && Self::is_told_to_read(self.parsed, link)
            && (has_siblings || is_called_own || is_typical)
    }

    /// Whether a skill that has this file is named beside the path, or is the only one in reach to have it.
    fn is_another_skills(&self, link: &FileLink) -> bool {
        let Self { project, entry, .. } = self;
        let call = self.parsed.source.before(link.span.start()).rsplit_once("skill_view(");
        if let Some((_, arguments)) = call.filter(|(_, arguments)| !arguments.contains(')')) {
            return arguments.contains(',') && !arguments.contains(&entry.name);
        }
        let name = link.path.rsplit('/').next().unwrap_or_default();
        let holds = |other: &&Entry| {
            other.bundle.has_file(&link.path)
                || (link.form == PathForm::Bare
                    && other.bundle.files.iter().take(200).any(|file| file.name() == name))
        };
        let mut linked: Vec<_> = project.graph.from(entry.id).iter().take(400).map(|edge| edge.to).collect();
        linked.dedup();
        let nearby =
            self.parsed.source.slice(link.span.start().saturating_sub(NEARBY), link.span.end() + NEARBY / 2);
        let is_distinctive = name.contains(['-', '_'])
            && list_item(self.parsed.source.before(link.span.start())).is_none_or(|lead| lead.len() > 3)
            && !entry
                .bundle
                .links
                .iter()
                .take(400)
                .any(|other| other.path == link.path && other.form == PathForm::Link);
        linked
            .into_iter()
            .map(|id| project.entry(id))
            .filter(holds)
            .any(|owner| nearby.contains(&owner.name) || is_distinctive)
    }
}
