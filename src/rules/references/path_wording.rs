//! Whether the words around a path say that the skill should hold that file.

use std::cell::OnceCell;

use crate::model::files::{FileLink, Target};
use crate::model::{Entry, Kind};
use crate::parse::Document;
use crate::parse::data_paths::WRITING;
use crate::parse::paths::{PathForm, extension};
use crate::parse::words::{Cues, Words};
use crate::rules::Case;

/// How far from a path another skill's name can stand and still own it.
const NEARBY: usize = 160;

static PLACEHOLDER_WORDS: Words = Words::new(
    "foo bar baz x y z xx xxx nn nnn nnnn yyyy mm dd filename file name path to your my some other topic url link skillname workflowname toolname",
);
static PROJECT_FILES: Words = Words::new(
    "readme claude agents gemini skill changelog contributing license memory soul user todo plan spec design architecture \
     roadmap security notes context tasks prd state project requirements progress index report summary",
);
static DOUBTS: Cues = Cues::new(
    "if present|if it exists|if exists|if available|if any|if there is|if one exists|when present|when it exists|exists|exist|optional*|\
     planned|future|coming soon|not yet|to be|todo|tbd|removed|deleted|deprecated|formerly|moved|no longer|如果存在|若存在|如有|可选|已删除|不存在|待",
);
static ILLUSTRATIONS: Cues =
    Cues::new("e.g|for example|for instance|such as|like|would|could|might|例如|比如");
static EXAMPLE_TITLES: Cues =
    Cues::new("example*|template*|sample*|bad|good|wrong|incorrect|anti-pattern*|output*");
static READ_VERBS: Cues =
    Cues::new("see|read|load|consult|follow|refer to|described in|documented in|details in|详见|参见|参考");
static BUNDLE_WORDING: Cues = Cues::new(
    "bundled|this skill|skill's|skill directory|skill folder|included|ships with|helper script*|resources|assets|scripts|\
     reference*|supporting|files|templates|tools",
);
static OTHER_PLACES: Cues = Cues::new(
    "repo|repository|project|project's|codebase|workspace|checkout|upstream|monorepo|source tree|项目|仓库",
);
static ELSEWHERE_SIGNS: Cues = Cues::new(
    "cd|git clone|repo|repository|project root|the project|your project|codebase|workspace|checkout|npm run|package.json|\
     github actions|.github|仓库|项目",
);

pub struct Wording<'a> {
    case: &'a Case<'a>,
    document: &'a Document,
    works_elsewhere: OnceCell<bool>,
}

impl<'a> Wording<'a> {
    pub fn new(case: &'a Case<'a>, document: &'a Document) -> Self {
        Self { case, document, works_elsewhere: OnceCell::new() }
    }

    fn is_main(&self) -> bool {
        std::ptr::eq(self.document, &self.case.entry.document)
    }

    pub fn is_told_to_read(document: &Document, link: &FileLink) -> bool {
        READ_VERBS.ends(document.source.sentence(link.span).0.trim_end_matches(['.', '/']))
    }

    /// Whether this line shows that the file is made later, may be absent, or is not this skill's.
    pub fn excuses_everywhere(&self, link: &FileLink) -> bool {
        if link.form == PathForm::Link {
            return false;
        }
        let (before, after) = self.document.source.sentence(link.span);
        let is_relative = matches!(link.form, PathForm::Relative | PathForm::Bare);
        is_output(before, after)
            || DOUBTS.any_in(before)
            || DOUBTS.any_in(clause(after))
            || (is_relative && self.is_another_skills(link))
    }

    /// Whether this line promises the file.
    pub fn expects_file(&self, link: &FileLink) -> bool {
        let (document, at) = (self.document, link.span.start());
        let (before, after) = document.source.sentence(link.span);
        let fence = document.outline.fence_at(at);
        let is_shown_as_markup = fence.is_some_and(|fence| fence.is_markdown(document.text()))
            || (link.form != PathForm::Link && before.ends_with("]("));
        if is_placeholder(&link.path)
            || is_shown_as_markup
            || document.outline.is_in_comment(at)
            || ILLUSTRATIONS.any_in(last_words(before))
        {
            return false;
        }
        match link.form {
            PathForm::Link => self.is_real_link(link, before, after),
            PathForm::InSkill | PathForm::InPlugin => {
                extension(&link.path).is_some() || (link.path.contains('/') && !link.path.ends_with('/'))
            }
            PathForm::InSkillsRoot => self.is_in_known_skill(link),
            PathForm::Relative => {
                !document.is_in_frontmatter(at)
                    && !OTHER_PLACES.any_in(last_words(before))
                    && self.is_bundle_path(link)
            }
            PathForm::Bare => fence.is_none() && self.is_sibling_document(link),
        }
    }

    fn is_real_link(&self, link: &FileLink, before: &str, after: &str) -> bool {
        let names_a_file = extension(&link.path)
            .is_some_and(|extension| !["com", "org", "io", "net", "ai", "dev"].contains(&extension));
        let is_domain = link
            .path
            .split_once('/')
            .is_some_and(|(first, _)| first.contains('.') && !first.starts_with('.'));
        let is_own_folder = link.path.ends_with('/')
            && link.path.split('/').next().is_some_and(crate::model::files::is_bundle_folder);
        let is_quoted = before.matches('"').count() % 2 == 1 && after.contains('"');
        let is_indented_code = self.document.source.before(link.span.start()).starts_with("    [");
        (names_a_file || is_own_folder)
            && !is_domain
            && !is_quoted
            && !is_indented_code
            && !DOUBTS.any_in(clause(after))
    }

    /// A file of a skill that is here. A skill that is not is `reference-missing`'s to judge.
    fn is_in_known_skill(&self, link: &FileLink) -> bool {
        let Case { collection, entry, .. } = self.case;
        let mut folders = link.path.split('/').rev().skip(1);
        let is_in_a_skill =
            folders.any(|folder| collection.resolve(entry, folder, &[Kind::Skill]).target().is_some());
        let is_state = extension(&link.path).is_none_or(|extension| {
            ["json", "jsonl", "log", "db", "txt", "yaml", "yml", "env", "csv"].contains(&extension)
        });
        is_in_a_skill
            && (!is_state
                || crate::model::files::is_bundle_folder(link.path.rsplit('/').nth(1).unwrap_or_default()))
    }

    fn is_bundle_path(&self, link: &FileLink) -> bool {
        let (document, at) = (self.document, link.span.start());
        let text = document.text();
        let bundle = &self.case.entry.bundle;
        let first = link.path.split('/').next().unwrap_or_default();
        let fence = document.outline.fence_at(at);
        let line = document.source.before(at);
        let is_reading = first.eq_ignore_ascii_case("references") || first == "reference";
        let is_in_program = fence.is_some_and(|fence| !fence.is_text(text) && !fence.is_shell(text));
        if link.path.ends_with("/SKILL.md") || (is_in_program && !Self::is_told_to_read(document, link)) {
            return false;
        }
        if first == ".." {
            return fence.is_none() && link.path.ends_with(".md") && self.is_main();
        }
        if is_reading {
            return self.is_main() || fence.is_none();
        }
        let has_moved_away = fence
            .map_or(line, |fence| document.source.slice(fence.span.start().max(at.saturating_sub(2000)), at))
            .contains("cd ");
        if has_moved_away || !(self.is_main() || fence.is_none() && link.path.ends_with(".md")) {
            return false;
        }
        let is_conventional = crate::model::files::is_bundle_folder(first);
        if bundle.has_folder(first) {
            // A skill's own `src/` or `data/` shares its name with the user's.
            let folder = link.path.rsplit_once('/').map_or(first, |(folder, _)| folder);
            let is_common = ["src", "data", "docs", "tests", "test", "lib", "config", "output"]
                .contains(&first)
                || first.starts_with('.');
            return !is_common
                && (is_conventional || bundle.has_folder(folder))
                && !self.is_project_folder(link, first);
        }
        let is_listed_as_bundled = || {
            fence.is_none()
                && document
                    .outline
                    .headings_over(at)
                    .next()
                    .is_some_and(|heading| BUNDLE_WORDING.any_in(heading.title.of(text)))
        };
        let is_told_to_read = Self::is_told_to_read(document, link);
        let is_example = document.outline.is_under(text, at, &EXAMPLE_TITLES) && !is_told_to_read;
        let is_asset = ["assets", "templates"].contains(&first);
        !is_example
            && !self.is_shared_with_others(link, first)
            && ((is_asset && (is_told_to_read || is_listed_as_bundled())) || !self.works_elsewhere())
    }

    /// Whether the skill's other paths in this folder, too, mostly lead nowhere: then it means another folder.
    fn is_project_folder(&self, link: &FileLink, first: &str) -> bool {
        let siblings = self.case.entry.bundle.links.iter().take(400).filter(|other| {
            other.form == PathForm::Relative
                && other.path != link.path
                && other.path.split('/').next() == Some(first)
        });
        let (found, missing) = siblings.fold((0, 0), |(found, missing), other| {
            if other.target == Target::Missing { (found, missing + 1) } else { (found + 1, missing) }
        });
        first == "scripts" && missing > found && self.works_elsewhere()
    }

    /// Whether the skill shows signs of running in some project, whose files these may be.
    fn works_elsewhere(&self) -> bool {
        let names_host_folder =
            |text: &str| ["~/.hermes/", "/.hermes/scripts"].iter().any(|folder| text.contains(folder));
        *self.works_elsewhere.get_or_init(|| {
            ELSEWHERE_SIGNS.any_in(self.document.body()) || names_host_folder(self.document.body())
        })
    }

    /// A folder that neighbouring skills also name, and lack, is their project's.
    fn is_shared_with_others(&self, link: &FileLink, first: &str) -> bool {
        let Case { collection, entry, .. } = self.case;
        let position = entry.id.index();
        let neighbours = collection.entries[position.saturating_sub(100)..]
            .iter()
            .take(200)
            .filter(|other| other.placement().root == entry.placement().root);
        let names_it = |other: &&Entry| {
            other.id != entry.id
                && other.description() != entry.description()
                && other.bundle.links.iter().take(100).any(|same| same.path == link.path)
        };
        first != "assets"
            && neighbours.into_iter().any(|other| names_it(&other) && !other.bundle.has_folder(first))
    }

    /// `FORMS.md` alone, where the skill keeps such documents beside `SKILL.md` or says that it does.
    fn is_sibling_document(&self, link: &FileLink) -> bool {
        let Some(stem) = link.path.strip_suffix(".md") else { return false };
        let entry = self.case.entry;
        let after = self.document.source.sentence(link.span).1;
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
            && Self::is_told_to_read(self.document, link)
            && (has_siblings || is_called_own || is_typical)
    }

    /// Whether a skill that has this file is named beside the path, or is the only one in reach to have it.
    fn is_another_skills(&self, link: &FileLink) -> bool {
        let Case { collection, entry, .. } = self.case;
        let name = link.path.rsplit('/').next().unwrap_or_default();
        let holds = |other: &&Entry| {
            other.bundle.has_file(&link.path)
                || (link.form == PathForm::Bare
                    && other.bundle.files.iter().take(200).any(|file| file.name() == name))
        };
        let mut linked: Vec<_> =
            collection.graph.from(entry.id).iter().take(400).map(|edge| edge.to).collect();
        linked.dedup();
        let nearby = self
            .document
            .source
            .slice(link.span.start().saturating_sub(NEARBY), link.span.end() + NEARBY / 2);
        let is_distinctive = name.contains(['-', '_'])
            && !entry
                .bundle
                .links
                .iter()
                .take(400)
                .any(|other| other.path == link.path && other.form == PathForm::Link);
        linked
            .into_iter()
            .map(|id| collection.entry(id))
            .filter(holds)
            .any(|owner| nearby.contains(&owner.name) || is_distinctive)
    }
}

/// The end of the text before a path: as much as can govern it.
fn last_words(before: &str) -> &str {
    &before[before.ceil_char_boundary(before.len().saturating_sub(48))..]
}

/// The text after a path, up to where a description of it would start.
fn clause(after: &str) -> &str {
    let end = [" - ", " — ", " – ", ":", "|", ","].iter().filter_map(|mark| after.find(mark)).min();
    &after[..end.unwrap_or(after.len())]
}

fn is_output(before: &str, after: &str) -> bool {
    static SOURCES: Cues = Cues::new(
        "with|using|from|per|via|by|see|read|run|use|follow*|based|template|in|python*|node|bash|sh|bun|uv|用|参考|见",
    );
    static MADE: Cues = Cues::new(
        "is created|is generated|is written|will be|gets created|(generated|(created|(auto-generated",
    );
    let lead = before.trim_start().trim_start_matches(['>', ' ']);
    let made = WRITING.find_in(lead).last().map(|(_, end)| &lead[end..]);
    let is_object = |rest: &str| {
        rest.trim_end_matches(['`', ' ', '"', '*']).ends_with(" to")
            && !rest.contains("refer")
            && !rest.contains("ccording")
            || (rest.split_whitespace().count() <= 3
                && !SOURCES.any_in(rest)
                && !rest.contains(['|', ':', '：', '(']))
    };
    made.is_some_and(is_object) || MADE.any_in(clause(after))
}

fn is_placeholder(path: &str) -> bool {
    let path = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let is_made_up = |part: &str| {
        let mut words = part.split(['-', '_', '.']).filter(|word| !word.is_empty()).peekable();
        let first = words.peek().map(|word| word.to_lowercase());
        first.is_some_and(|first| {
            ["your", "my", "yyyy", "xxx", "nnnn"].contains(&first.as_str())
                || words.all(|word| PLACEHOLDER_WORDS.contains_any_case(word) && word.len() > 1)
        })
    };
    path.split('/').any(is_made_up)
}
