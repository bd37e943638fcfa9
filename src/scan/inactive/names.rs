//! What a folder's name says about its contents.

use crate::model::inactive::Reason;
use crate::text::words::Words;

static PURPOSES: [(Reason, Words); 4] = [
    (Reason::Tests, Words::new("test tests testdata fixture fixtures mocks eval evals sandbox")),
    (Reason::Templates, Words::new("template templates scaffold scaffolds boilerplate")),
    (Reason::Samples, Words::new("sample samples example examples demo demos")),
    (
        Reason::Archive,
        Words::new(
            "archive archives archived backup backups bak old deprecated legacy retired disabled snapshot \
             snapshots trash upstream",
        ),
    ),
];
/// Words that leave a name's purpose as it is: `skills-backup` is a backup, `db-backup` may be a plugin.
static FILLERS: Words = Words::new(
    "skill skills agent agents command commands plugin plugins data project projects repo e2e unit integration",
);
/// Below these, a plain name is that of a category or a plugin: `skills/backup/` holds skills for backups.
static CATALOGUES: Words = Words::new("skills agents commands plugins");
/// Words that say what became of a thing, which no category is named after.
static FATES: Words = Words::new("archive archived deprecated retired disabled fixtures");
static LANGUAGES: Words =
    Words::new("ar cn cs de es fa fr hi id it ja jp ko kr nl pl pt ru sv th tr tw uk vi zh");

pub fn purpose(name: &str, parent: &str) -> Option<Reason> {
    let name = name.to_lowercase();
    // Anthropic's skill-creator keeps its trials in `skills/NAME-workspace`.
    if parent == "skills" && name.ends_with("-workspace") {
        return Some(Reason::Tests);
    }
    if name == "worktrees" && parent.starts_with('.') {
        return Some(Reason::Worktree);
    }
    if matches!((parent, &*name), ("plugins", "cache" | "marketplaces") | (".codex", "vendor_imports"))
        || is_commit(&name)
    {
        return Some(Reason::Cache);
    }
    if is_dated(&name) {
        return Some(Reason::Archive);
    }
    if CATALOGUES.contains(parent) && !name.starts_with(['_', '.']) && !FATES.contains(&name) {
        return None;
    }
    let is_telling = |word: &&str| {
        !FILLERS.contains(word) && !word.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit())
    };
    let purpose_of =
        |word| PURPOSES.iter().find(|(_, words)| words.contains(word)).map(|(reason, _)| *reason);
    let purposes: Option<Vec<_>> =
        name.split(['-', '_', '.', ' ']).filter(is_telling).map(purpose_of).collect();
    purposes?.pop()
}

/// Hosts keep each download in a folder named after its commit.
fn is_commit(name: &str) -> bool {
    name.len() == 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// `v-20260413-02`, `2026-04-13` or `sow.backup-20260413`: a copy that is known by its day.
pub fn is_dated(name: &str) -> bool {
    let name = [".backup", ".bak", "_bak"]
        .iter()
        .find_map(|mark| name.split_once(mark))
        .map_or(name, |(_, day)| day);
    let rest: String = name.trim_start_matches('v').chars().filter(|c| !"-_.t".contains(*c)).collect();
    rest.len() >= "20260413".len() && rest.starts_with("20") && rest.bytes().all(|byte| byte.is_ascii_digit())
}

/// `ja`, `zh-CN`, `pt_BR` or `skills-de`.
pub fn is_language(name: &str) -> bool {
    let name = name.to_lowercase();
    let words: Vec<_> = name.split(['-', '_', '.']).filter(|word| !CATALOGUES.contains(word)).collect();
    match words[..] {
        [language] => LANGUAGES.contains(language),
        [language, region] => {
            LANGUAGES.contains(language) && (region.len() == 2 || region.starts_with("han"))
        }
        _ => false,
    }
}
