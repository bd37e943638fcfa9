//! Finds the scripts that a hook's or a server's command runs, and looks for them.

use std::path::{Path, PathBuf};

use super::Reader;
use crate::base::paths::{file_name, normalize, relative_between};
use crate::disk::Files;
use crate::model::host_file::{CommandLine, PathCause, PathFlaw, Script, ScriptState};
use crate::text::paths::extension;
use crate::text::shell::{self, Word};
use crate::text::words::{Words, nearest};
use crate::text::yaml::Node;

pub const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";
const PROJECT_ROOT: &str = "CLAUDE_PROJECT_DIR";
const SKILL_ROOT: &str = "CLAUDE_SKILL_DIR";
const REPOSITORY_ROOT: &str = "$(git rev-parse --show-toplevel)";
/// Past this many missing scripts in a file, no folder is searched for what was meant.
const MOST_SEARCHES: usize = 50;

/// What may stand before the program.
static PREFIXES: Words = Words::new("if then else elif do while ! { exec env nohup time timeout nice");
/// Programs that are given a file to run or read.
static RUNNERS: Words = Words::new(
    "sh bash zsh dash fish source . node bun deno npx tsx ts-node python python3 py uv uvx ruby perl php \
     pwsh powershell cat",
);
/// With these, the code or module follows in place of a file.
static CODE_OPTIONS: Words = Words::new("-c -lc -e -m -p --eval -command");
static FOLDER_OPTIONS: Words = Words::new("--directory --cwd");
static TESTS: Words = Words::new("[ [[ test command which");
static SCRIPT_ENDINGS: Words = Words::new("sh bash zsh js mjs cjs ts mts py rb pl php ps1 cmd bat");
/// What a build or an install makes, and a checkout lacks.
static MADE_FOLDERS: Words = Words::new("node_modules .venv venv dist build target out vendor");

/// The folders that a command's paths may start from, where they are known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Places<'a> {
    pub plugin: Option<&'a Path>,
    pub project: Option<&'a Path>,
    /// The folder of the entry in whose frontmatter it stands.
    pub entry: Option<&'a Path>,
    /// `None` in a tree.
    pub home: Option<&'a Path>,
}

/// Where a relative path starts.
enum Start {
    Session,
    Folder(PathBuf),
    Unknown,
}

struct Search<'a> {
    files: &'a Files,
    places: Places<'a>,
    start: Start,
    /// The command tests for something first, so a missing file may be foreseen.
    is_guarded: bool,
    may_suggest: bool,
    found: CommandLine,
}

impl Reader<'_> {
    /// With `arguments`, no shell reads the line.
    pub(super) fn command(&self, line: &str, arguments: Option<&Node>) -> CommandLine {
        let (text, commands) = match arguments.and_then(Node::array) {
            Some(arguments) => {
                let words: Vec<&str> =
                    [line].into_iter().chain(arguments.iter().filter_map(Node::text)).collect();
                (words.join(" "), vec![words.into_iter().map(Word::literal).collect()])
            }
            None => (line.to_owned(), shell::commands(line)),
        };
        let is_test =
            |words: &Vec<Word>| from_program(words).first().is_some_and(|word| TESTS.contains(&word.text));
        let mut search = Search {
            files: self.files,
            places: self.places,
            start: Start::Session,
            is_guarded: commands.iter().any(is_test),
            may_suggest: self.declared.hooks.len() + self.declared.servers.len() + commands.len()
                < MOST_SEARCHES,
            found: CommandLine { text, ..CommandLine::default() },
        };
        commands.iter().for_each(|words| search.simple_command(from_program(words), true));
        search.found
    }
}

fn from_program(words: &[Word]) -> &[Word] {
    let is_prefix = |word: &&Word| {
        let is_duration = word.text.trim_end_matches('s').parse::<u32>().is_ok();
        word.is_assignment() || PREFIXES.contains(&word.text) || is_duration
    };
    &words[words.iter().take_while(is_prefix).count()..]
}

/// The rest of a word that starts with `$NAME`, `${NAME}` or `${NAME:-…}`.
fn after_variable<'w>(word: &'w str, name: &str) -> Option<&'w str> {
    let rest = match word.strip_prefix("${") {
        Some(braced) => {
            braced.strip_prefix(name).filter(|rest| rest.starts_with(['}', ':']))?.split_once('}')?.1
        }
        None => word.strip_prefix('$')?.strip_prefix(name)?,
    };
    (rest.is_empty() || rest.starts_with('/')).then(|| rest.trim_start_matches('/'))
}

impl Search<'_> {
    fn simple_command(&mut self, words: &[Word], is_outermost: bool) {
        let Some((program, arguments)) = words.split_first() else { return };
        if program.text != "[[" && is_outermost {
            words.iter().filter(|word| word.has_bare_expansion).for_each(|word| self.unquoted(word));
        }
        let name = program.text.rsplit('/').next().unwrap_or_default();
        if program.text == "cd" {
            self.change_folder(arguments.first());
        } else if RUNNERS.contains(name.trim_end_matches(".exe")) {
            self.arguments_of_runner(arguments, is_outermost && name.ends_with("sh"));
        } else if program.text.contains('/') {
            self.script(&program.text, true);
        }
    }

    fn arguments_of_runner(&mut self, mut arguments: &[Word], may_nest: bool) {
        while let Some((word, rest)) = arguments.split_first() {
            arguments = rest;
            if CODE_OPTIONS.contains_any_case(&word.text) {
                let nested = rest.first().filter(|_| may_nest).map(|line| shell::commands(&line.text));
                for words in nested.iter().flatten().map(|words| from_program(words)) {
                    self.is_guarded |= words.first().is_some_and(|word| TESTS.contains(&word.text));
                    self.simple_command(words, false);
                }
                return;
            } else if FOLDER_OPTIONS.contains(&word.text) {
                self.change_folder(rest.first());
                arguments = rest.get(1..).unwrap_or_default();
            } else if !word.text.starts_with('-') && self.is_file_name(&word.text) {
                return self.script(&word.text, false);
            }
        }
    }

    fn is_file_name(&self, word: &str) -> bool {
        let is_anchored = || after_variable(word, PLUGIN_ROOT).is_some_and(|rest| !rest.is_empty());
        extension(word).is_some_and(|ending| SCRIPT_ENDINGS.contains(ending)) || is_anchored()
    }

    fn change_folder(&mut self, word: Option<&Word>) {
        self.start = word.and_then(|word| self.anchored(&word.text)).map_or(Start::Unknown, Start::Folder);
    }

    fn unquoted(&mut self, word: &Word) {
        if after_variable(&word.text, PLUGIN_ROOT).is_some() && self.places.plugin.is_some() {
            self.flaw(&word.text, PathCause::UnquotedPluginRoot);
        } else if after_variable(&word.text, PROJECT_ROOT).is_some() {
            self.flaw(&word.text, PathCause::UnquotedProjectRoot);
        }
    }

    fn flaw(&mut self, written: &str, cause: PathCause) {
        self.found.flaws.push(PathFlaw { written: written.to_owned(), cause });
    }

    /// The path of a word that starts from a known folder.
    fn anchored(&self, word: &str) -> Option<PathBuf> {
        let Places { plugin, project, entry, home } = self.places;
        let in_repository = word.strip_prefix(REPOSITORY_ROOT).map(|rest| rest.trim_start_matches('/'));
        let starts = [
            (plugin, after_variable(word, PLUGIN_ROOT)),
            (project, after_variable(word, PROJECT_ROOT).or(in_repository)),
            (entry, after_variable(word, SKILL_ROOT)),
            (home, in_home(word)),
            (home.map(|_| Path::new("")), Some(word).filter(|word| Path::new(word).is_absolute())),
        ];
        let (folder, rest) = starts.into_iter().find_map(|(folder, rest)| folder.zip(rest))?;
        is_literal(rest).then(|| normalize(&folder.join(rest)))
    }

    fn script(&mut self, word: &str, is_run_by_path: bool) {
        let Places { plugin, entry, project, home } = self.places;
        let in_plugin = after_variable(word, PLUGIN_ROOT);
        let is_in_settings = plugin.is_none() && entry.is_none() && project.or(home).is_some();
        if in_plugin.is_some() && is_in_settings && !word.contains(':') {
            return self.flaw(word, PathCause::NoPlugin);
        }
        if is_in_someones_home(word) {
            self.flaw(word, PathCause::AuthorsHome);
        }
        let Some(path) =
            self.anchored(word).or_else(|| self.relative(word)).or_else(|| self.in_dotfiles(word))
        else {
            return;
        };
        if in_plugin.is_some() && plugin.is_some_and(|plugin| !path.starts_with(plugin)) {
            return self.flaw(word, PathCause::OutsidePlugin);
        }
        let state = if self.files.exists(&path) {
            state_of(self.files, &path, is_run_by_path)
        } else if self.is_guarded || self.is_made_later(&path) {
            return;
        } else {
            ScriptState::Missing { instead: self.instead(word, &path) }
        };
        self.found.scripts.push(Script { written: word.to_owned(), path, state });
    }

    fn relative(&mut self, word: &str) -> Option<PathBuf> {
        if word.starts_with(['/', '~']) || !is_literal(word) {
            return None;
        }
        let Places { plugin, project, entry, .. } = self.places;
        let present = |folder: Option<&Path>| {
            Some(normalize(&folder?.join(word))).filter(|path| self.files.is_file(path))
        };
        match &self.start {
            Start::Folder(folder) => Some(normalize(&folder.join(word))),
            Start::Unknown => None,
            Start::Session => {
                let Some(path) = present(plugin) else {
                    return present(entry).or(project.map(|project| normalize(&project.join(word))));
                };
                self.flaw(word, PathCause::Unanchored);
                Some(path)
            }
        }
    }

    /// In a tree, `~/.claude/x` is this `.claude/x` if there is one, and otherwise unknown.
    fn in_dotfiles(&self, word: &str) -> Option<PathBuf> {
        Some(normalize(&self.places.project?.join(in_home(word)?))).filter(|path| self.files.is_file(path))
    }

    fn is_made_later(&self, path: &Path) -> bool {
        let mut absent = path.ancestors().skip(1).take_while(|folder| !self.files.is_folder(folder));
        absent.any(|folder| MADE_FOLDERS.contains(&file_name(folder)))
    }

    /// A file of a like name beside it, or of its name nearby.
    fn instead(&self, written: &str, path: &Path) -> Option<String> {
        let (folder, name) = (path.parent().filter(|_| self.may_suggest)?, file_name(path));
        let beside: Vec<String> = self.files.children(folder).iter().map(|other| file_name(other)).collect();
        let has_same_stem = |other: &&str| Path::new(other).file_stem() == path.file_stem();
        let names = || beside.iter().map(String::as_str);
        if let Some(other) = names().find(has_same_stem).or_else(|| nearest(&name, names())) {
            return Some(format!("{}{other}", written.strip_suffix(&name)?));
        }
        let (plugin, rest) = (self.places.plugin?, after_variable(written, PLUGIN_ROOT)?);
        let mut found = self.files.below(plugin, 4, &[".git", "node_modules"]).flatten().take(2000);
        let moved = found.find(|found| found.is_file && found.path.ends_with(&name))?;
        Some(format!("{}{}", written.strip_suffix(rest)?, relative_between(plugin, &moved.path)))
    }
}

fn state_of(files: &Files, path: &Path, is_run_by_path: bool) -> ScriptState {
    if !is_run_by_path || !files.is_file(path) {
        return ScriptState::Sound;
    }
    let has_windows_line_ends = || {
        let text = files.text(path).map(|file| file.text).unwrap_or_default();
        text.starts_with("#!") && text.split('\n').next().is_some_and(|line| line.ends_with('\r'))
    };
    // Windows runs these by their ending.
    let is_for_windows =
        path.extension().is_some_and(|ending| ["ps1", "bat", "exe"].iter().any(|known| ending == *known));
    match files.is_executable(path) {
        Some(false) if !is_for_windows => ScriptState::NotExecutable,
        Some(true) if has_windows_line_ends() => ScriptState::WindowsLineEnds,
        _ => ScriptState::Sound,
    }
}

fn in_home(word: &str) -> Option<&str> {
    word.strip_prefix("~/").or_else(|| after_variable(word, "HOME"))
}

fn is_literal(path: &str) -> bool {
    !path.contains(['$', '`', '*', '?', '{', '<', '%', '\\', ':', '@'])
}

fn is_in_someones_home(word: &str) -> bool {
    let path = word.replace('\\', "/");
    let path =
        path.split_once(':').filter(|(drive, _)| drive.len() == 1).map_or(path.as_str(), |(_, rest)| rest);
    ["/Users/", "/home/"].iter().any(|homes| path.starts_with(homes))
}
