//! Shell code as pipelines, and where it runs what it downloads.

use super::shell::{self, Word};
use super::source::{Source, lines};
use super::words::{Needles, Pattern, Words};
use crate::base::span::Span;

/// How deep `sh -c "…"` and `$(…)` are followed.
pub(super) const MOST_NESTING: usize = 3;

static SIGNS: Needles = Needles::new(&["curl", "wget", "iwr", "irm ", "Invoke-"]);
static DOWNLOADERS: Words = Words::new("curl wget iwr irm invoke-webrequest invoke-restmethod");
pub(super) static INTERPRETERS: Words = Words::new(
    "sh bash zsh dash ksh fish python python3 node perl ruby php pwsh powershell iex invoke-expression eval source .",
);
/// They run the command that follows them.
static PREFIXES: Words = Words::new("sudo env command exec nohup time if then else do ! {");
static HERE_DOCUMENT: Pattern = Pattern::new(r#"(?:^|[^<])<<-? *["'\\]?([A-Za-z_][[:word:]]*)"#);

/// Each line of a script or command that runs a download. One that only prints such a command does not.
pub fn downloads_run(script: &str) -> Vec<Span> {
    let mentions_downloader = |text| SIGNS.find_in(text).next().is_some();
    if !mentions_downloader(script) {
        return Vec::new();
    }
    let run_in = |statement: Span| {
        let line = Some(statement.of(script)).filter(|line| mentions_downloader(line))?;
        let run = download_run(line, MOST_NESTING)?;
        Some(Span::at(statement.start() + run.start(), run.of(line)))
    };
    statements(script).filter_map(run_in).collect()
}

/// The first line of a shell script that runs a download.
pub fn first_download_run(source: &Source) -> Option<u32> {
    let first = source.is_shell_script().then(|| downloads_run(&source.text))?.into_iter().next()?;
    Some(source.line(first.start()))
}

/// The lines of a script, with continued ones joined, and without comments and here-documents.
pub(super) fn statements(script: &str) -> impl Iterator<Item = Span> {
    let mut rest = lines(script, 0);
    std::iter::from_fn(move || {
        let (start, mut line) = rest.find(|(_, line)| !line.trim_start().starts_with('#'))?;
        let (mut end, mut quotes) = (start + line.len(), count_quotes(line));
        while quotes % 2 == 1 || line.trim_end().ends_with(['\\', '|']) {
            let Some((at, next)) = rest.next() else { break };
            (line, end, quotes) = (next, at + next.len(), quotes + count_quotes(next));
        }
        if let Some(opening) = line.contains("<<").then(|| HERE_DOCUMENT.captures(line)).flatten() {
            rest.find(|(_, line)| line.trim() == &opening[1]);
        }
        Some(Span::new(start, end))
    })
}

fn count_quotes(line: &str) -> usize {
    line.matches('"').count() - line.matches("\\\"").count()
}

/// One command of a line.
pub(super) struct Stage<'a> {
    pub words: Vec<Word>,
    /// Its name in lower case; empty if the command only sets variables.
    pub program: String,
    first_argument: usize,
    pub start: usize,
    /// As written, up to the next command.
    pub text: &'a str,
    /// What follows its last word: redirections, and then what joins it to the next command.
    joint: &'a str,
}

impl Stage<'_> {
    /// Its arguments if it runs one of the programs, and else none.
    pub fn arguments_of(&self, programs: &Words) -> &[Word] {
        if programs.contains(&self.program) { &self.words[self.first_argument..] } else { &[] }
    }

    pub fn is_piped_on(&self) -> bool {
        self.joint.matches('|').count() == 1
    }

    pub fn end(&self) -> usize {
        let redirections = self.joint.split(['|', ';', '&', ')', '#', '\n']).next().unwrap_or_default();
        self.start + self.text.len() - self.joint.len() + redirections.trim_end().len()
    }
}

pub(super) fn stages(line: &str) -> Vec<Stage<'_>> {
    let mut commands = shell::commands(line).into_iter().peekable();
    let next = || {
        let words = commands.next()?;
        let (start, last) = (words.first()?.span.start(), words.last()?.span.end());
        let end = commands.peek().and_then(|next| next.first()).map_or(line.len(), |word| word.span.start());
        let (program, first_argument) = program_of(&words).unwrap_or_default();
        Some(Stage {
            words,
            program,
            first_argument,
            start,
            text: &line[start..end],
            joint: &line[last..end],
        })
    };
    std::iter::from_fn(next).collect()
}

fn download_run(line: &str, nesting: usize) -> Option<Span> {
    let stages = stages(line);
    // Where the command starts that put a download into the pipe.
    let mut piped_from = None;
    for (index, stage) in stages.iter().enumerate() {
        if INTERPRETERS.contains(&stage.program) {
            let arguments = stage.arguments_of(&INTERPRETERS);
            // Later operands are the script's data.
            let code = arguments.iter().find(|word| !word.text.starts_with('-'));
            if (piped_from.is_some() && runs_its_input(arguments))
                || code.is_some_and(|code| is_or_runs_download(&code.text, nesting))
            {
                return Some(Span::new(piped_from.unwrap_or(stage.start), stage.end()));
            }
            // `sh <(curl …)` and `iex (irm …)`, whose brackets start a command of their own.
            let takes_next = code.is_none() && stage.joint.trim_end().ends_with('(');
            if let Some(next) = stages.get(index + 1).filter(|next| takes_next && downloads(next)) {
                return Some(Span::new(stage.start, next.start + next.text.trim_end().len()));
            }
        }
        piped_from =
            piped_from.or_else(|| downloads(stage).then_some(stage.start)).filter(|_| stage.is_piped_on());
    }
    None
}

/// Whether code that is given to an interpreter is `$(curl …)`, or itself runs a download.
fn is_or_runs_download(code: &str, nesting: usize) -> bool {
    code.strip_prefix("$(").is_some_and(|substituted| stages(substituted).first().is_some_and(downloads))
        || (nesting > 0 && download_run(code, nesting - 1).is_some())
}

fn downloads(stage: &Stage) -> bool {
    DOWNLOADERS.contains(&stage.program)
}

/// `python -m json.tool` and `node format.js` take their input as data.
fn runs_its_input(arguments: &[Word]) -> bool {
    let mut before_operands =
        arguments.iter().take_while(|word| !["-", "-s", "/dev/stdin"].contains(&&*word.text));
    before_operands.all(|word| word.text.starts_with('-'))
}

/// The program's name in lower case, and where its arguments start.
fn program_of(words: &[Word]) -> Option<(String, usize)> {
    let name = |word: &Word| {
        word.text.rsplit('/').next().unwrap_or_default().trim_end_matches(".exe").to_lowercase()
    };
    let is_program =
        |word: &Word| !word.is_assignment() && !word.text.starts_with('-') && !PREFIXES.contains(&name(word));
    let position = words.iter().position(is_program)?;
    Some((name(&words[position]), position + 1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::downloads_run;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_script_gives_stretches_of_itself(script in r#"(curl|sh|-c|<<E|E|\$\(|[ é'"|;()<#\\\n]){0,24}"#) {
            prop_assert!(downloads_run(&script).iter().all(|span| script.get(span.range()).is_some()));
        }
    }
}
