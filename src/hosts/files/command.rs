//! Finds the scripts that a hook's or a server's command runs, and looks for them.

use std::path::{Path, PathBuf};

use super::Reader;
use crate::base::paths::{file_name, normalize, relative_between};
use crate::disk::Files;
use crate::disk::ignored::GitIgnores;
use crate::disk::spelling::Spellings;
use crate::model::Host;
use crate::model::host_file::{CommandLine, PathCause, PathFlaw, Script, ScriptState};
use crate::text::paths::extension;
use crate::text::shell::{self, Word};
use crate::text::words::{Words, nearest};
use crate::text::yaml::Node;

pub const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";
const PROJECT_ROOT: &str = "CLAUDE_PROJECT_DIR";
const PLUGIN_ROOTS: [&str; 3] = [PLUGIN_ROOT, "CURSOR_PLUGIN_ROOT", "extensionPath"];
const PROJECT_ROOTS: [&str; 3] = [PROJECT_ROOT, "CURSOR_PROJECT_DIR", "GEMINI_PROJECT_DIR"];
pub const SKILL_ROOT: &str = "CLAUDE_SKILL_DIR";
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
static SHELLS: Words = Words::new("sh bash zsh dash source .");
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

/// What starts a script.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Runner {
    Itself,
    Shell,
    Other,
}

struct Search<'a> {
    files: &'a Files,
    spellings: &'a Spellings,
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
            spellings: &self.spellings,
            places: self.places,
            start: match self.places.plugin {
                Some(plugin) if self.host == Some(Host::Cursor) => Start::Folder(plugin.to_owned()),
                _ => Start::Session,
            },
            is_guarded: commands.iter().any(is_test),
            may_suggest: self.declared.hooks.len() + self.declared.servers.len() + commands.len()
                < MOST_SEARCHES,
            found: CommandLine { text, ..CommandLine::default() },
        };
        commands.iter().for_each(|words| search.simple_command(from_program(words), true));
        search.found.flaws.retain(|_| self.host == Some(Host::Claude));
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

pub(super) fn after_plugin_root(word: &str) -> Option<&str> {
    PLUGIN_ROOTS.iter().find_map(|name| after_variable(word, name))
}

fn after_project_root(word: &str) -> Option<&str> {
    let in_repository = word.strip_prefix(REPOSITORY_ROOT).map(|rest| rest.trim_start_matches('/'));
    PROJECT_ROOTS.iter().find_map(|name| after_variable(word, name)).or(in_repository)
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
            let run = if SHELLS.contains(name) { Runner::Shell } else { Runner::Other };
            self.arguments_of_runner(arguments, run, is_outermost && name.ends_with("sh"));
        } else if program.text.contains('/') {
            self.script(program, Runner::Itself);
        }
    }

    fn arguments_of_runner(&mut self, mut arguments: &[Word], run: Runner, may_nest: bool) {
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
                return self.script(word, run);
            }
        }
    }

    fn is_file_name(&self, word: &str) -> bool {
        let is_anchored =
            || after_plugin_root(word).or(after_project_root(word)).is_some_and(|rest| !rest.is_empty());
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

    /// Notes a word that misses a file of the plugin or entry, with the word that would reach it.
    fn misanchored(&mut self, written: &str, file: &Path, cause: fn(String) -> PathCause) {
        if let Some(root) = self.places.plugin.or(self.places.entry) {
            self.flaw(written, cause(format!("\"${{{PLUGIN_ROOT}}}/{}\"", relative_between(root, file))));
        }
    }

    /// The path of a word that starts from a known folder.
    fn anchored(&self, word: &str) -> Option<PathBuf> {
        let Places { plugin, project, entry, home } = self.places;
        let starts = [
            // Outside a plugin, an entry's hooks get its own folder as the root.
            (plugin.or(entry), after_plugin_root(word)),
            (project, after_project_root(word)),
            (entry, after_variable(word, SKILL_ROOT)),
            (home, in_home(word)),
            (home.map(|_| Path::new("")), Some(word).filter(|word| Path::new(word).is_absolute())),
        ];
        let (folder, rest) = starts.into_iter().find_map(|(folder, rest)| folder.zip(rest))?;
        is_literal(rest).then(|| normalize(&folder.join(rest)))
    }

    fn script(&mut self, Word { text: word, has_literal_dollar, .. }: &Word, run: Runner) {
        let Places { plugin, entry, project, home } = self.places;
        let in_plugin = after_variable(word, PLUGIN_ROOT);
        let is_in_settings = plugin.is_none() && entry.is_none() && project.or(home).is_some();
        if in_plugin.is_some() && is_in_settings && !word.contains(':') {
            return self.flaw(word, PathCause::NoPlugin);
        }
        if *has_literal_dollar && in_plugin.or(after_variable(word, PROJECT_ROOT)).is_some() {
            self.flaw(word, PathCause::SingleQuoted);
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
        let state = if let Some(correct) = self.in_right_case(word, &path) {
            ScriptState::Missing { instead: Some(correct) }
        } else if self.files.exists(&path) {
            if after_variable(word, SKILL_ROOT).is_some() && !self.is_guarded {
                self.misanchored(word, &path, |instead| PathCause::NoSkillRoot { instead });
            }
            state_of(self.files, &path, run)
        } else if self.is_guarded || self.may_be_supplied(&path) {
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
                let Some(path) = present(plugin).or(present(entry)).filter(|_| present(project).is_none())
                else {
                    return project.map(|project| normalize(&project.join(word)));
                };
                self.misanchored(word, &path, |instead| PathCause::Unanchored { instead });
                Some(path)
            }
        }
    }

    /// In a tree, `~/.claude/x` is this `.claude/x` if there is one, and otherwise unknown.
    fn in_dotfiles(&self, word: &str) -> Option<PathBuf> {
        Some(normalize(&self.places.project?.join(in_home(word)?))).filter(|path| self.files.is_file(path))
    }

    /// The word as it should be written, if only its letter case is wrong.
    fn in_right_case(&self, word: &str, path: &Path) -> Option<String> {
        let base = self.places.plugin.or(self.places.project).or(self.places.entry)?;
        let correct = self.spellings.correction(self.files, base, path)?;
        Some(format!(
            "{}{}",
            word.strip_suffix(&relative_between(base, path))?,
            relative_between(base, &correct)
        ))
    }

    /// Whether a missing file may be there when the command runs.
    fn may_be_supplied(&self, path: &Path) -> bool {
        let files = self.files;
        let absent: Vec<_> = path.ancestors().skip(1).take_while(|folder| !files.is_folder(folder)).collect();
        let repository = files.repository_of(path);
        // Settings below a repository's top may be copied to the home folder, or to another project.
        let is_for_elsewhere = |project: &Path| {
            let Some((top, within)) = repository.zip(path.strip_prefix(project).ok()) else { return false };
            self.places.home.is_none()
                && top != project
                && (!absent.is_empty() || files.exists(&top.join(within)))
        };
        let is_ignored = |project: &Path| {
            path.starts_with(project) && GitIgnores::new(files).covering(project, path).is_some()
        };
        absent.iter().any(|folder| MADE_FOLDERS.contains(&file_name(folder)))
            || files.is_in_absent_submodule(path)
            || self.places.project.is_some_and(|project| is_for_elsewhere(project) || is_ignored(project))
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
        let (plugin, rest) = (self.places.plugin?, after_plugin_root(written)?);
        let mut found = self.files.below(plugin, 4, &[".git", "node_modules"]).flatten().take(2000);
        let moved = found.find(|found| found.is_file && found.path.ends_with(&name))?;
        Some(format!("{}{}", written.strip_suffix(rest)?, relative_between(plugin, &moved.path)))
    }
}

fn state_of(files: &Files, path: &Path, run: Runner) -> ScriptState {
    // Windows runs these by their ending.
    let is_for_windows =
        path.extension().is_some_and(|ending| ["ps1", "bat", "exe"].iter().any(|known| ending == *known));
    if run == Runner::Other || is_for_windows || !files.is_file(path) {
        return ScriptState::Sound;
    }
    // Where there is no execute bit, a checkout may also have changed the line ends.
    let Some(is_executable) = files.is_executable(path) else { return ScriptState::Sound };
    let text = files.text(path).map(|file| file.text).unwrap_or_default();
    let has_crlf = text.split('\n').next().is_some_and(|line| line.starts_with("#!") && line.ends_with('\r'));
    match run {
        Runner::Itself if !is_executable => ScriptState::NotExecutable { has_crlf },
        _ if has_crlf => ScriptState::WindowsLineEnds { is_run_by_path: run == Runner::Itself },
        _ => ScriptState::Sound,
    }
}

fn in_home(word: &str) -> Option<&str> {
    word.strip_prefix("~/").or_else(|| after_variable(word, "HOME"))
}

pub(super) fn is_literal(path: &str) -> bool {
    !path.contains(['$', '`', '*', '?', '{', '<', '%', '\\', ':', '@'])
}

fn is_in_someones_home(word: &str) -> bool {
    let path = word.replace('\\', "/");
    let path =
        path.split_once(':').filter(|(drive, _)| drive.len() == 1).map_or(path.as_str(), |(_, rest)| rest);
    ["/Users/", "/home/"].iter().any(|homes| path.starts_with(homes))
}
