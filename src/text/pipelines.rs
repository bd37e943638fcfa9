//! Finds where shell code runs what it downloads.

use super::shell::{self, Word};
use super::source::{Source, lines};
use super::words::{Needles, Pattern, Words};
use crate::base::span::Span;

/// How deep `sh -c "…"` and `$(…)` are followed.
const MOST_NESTING: usize = 3;

static SIGNS: Needles = Needles::new(&["curl", "wget", "iwr", "irm ", "Invoke-"]);
static DOWNLOADERS: Words = Words::new("curl wget iwr irm invoke-webrequest invoke-restmethod");
static INTERPRETERS: Words = Words::new(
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
    let runs =
        |span: &Span| mentions_downloader(span.of(script)) && runs_download(span.of(script), MOST_NESTING);
    statements(script).filter(runs).collect()
}

/// The first line of a shell script that runs a download.
pub fn first_download_run(source: &Source) -> Option<u32> {
    let first = source.is_shell_script().then(|| downloads_run(&source.text))?.into_iter().next()?;
    Some(source.line(first.start()))
}

/// The lines of a script, with continued ones joined, and without comments and here-documents.
fn statements(script: &str) -> impl Iterator<Item = Span> {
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

fn runs_download(line: &str, nesting: usize) -> bool {
    let commands = shell::commands(line);
    let mut is_download_piped = false;
    for (index, words) in commands.iter().enumerate() {
        let Some((program, arguments)) = program_of(words) else { continue };
        let next = commands.get(index + 1);
        let joint =
            line.get(words[words.len() - 1].span.end()..next.map_or(line.len(), |next| next[0].span.start()));
        let joint = joint.unwrap_or_default().trim();
        if INTERPRETERS.contains(&program) {
            // `sh <(curl …)` and `iex (irm …)`, whose brackets start a command of their own.
            let takes_next =
                arguments.is_empty() && joint.ends_with('(') && next.is_some_and(|next| downloads(next));
            // Later operands are the script's data.
            let code = arguments.iter().find(|word| !word.text.starts_with('-'));
            let is_given = || code.is_some_and(|code| is_or_runs_download(&code.text, nesting));
            if (is_download_piped && runs_its_input(arguments)) || takes_next || is_given() {
                return true;
            }
        }
        is_download_piped = (is_download_piped || downloads(words)) && joint.matches('|').count() == 1;
    }
    false
}

/// Whether code that is given to an interpreter is `$(curl …)`, or itself runs a download.
fn is_or_runs_download(code: &str, nesting: usize) -> bool {
    let substituted = code.strip_prefix("$(").map(shell::commands).unwrap_or_default();
    substituted.first().is_some_and(|first| downloads(first))
        || (nesting > 0 && runs_download(code, nesting - 1))
}

fn downloads(words: &[Word]) -> bool {
    program_of(words).is_some_and(|(program, _)| DOWNLOADERS.contains(&program))
}

/// `python -m json.tool` and `node format.js` take their input as data.
fn runs_its_input(arguments: &[Word]) -> bool {
    let mut before_operands =
        arguments.iter().take_while(|word| !["-", "-s", "/dev/stdin"].contains(&&*word.text));
    before_operands.all(|word| word.text.starts_with('-'))
}

/// The program's name in lower case, and its arguments.
fn program_of(words: &[Word]) -> Option<(String, &[Word])> {
    let name = |word: &Word| {
        word.text.rsplit('/').next().unwrap_or_default().trim_end_matches(".exe").to_lowercase()
    };
    let is_program =
        |word: &Word| !word.is_assignment() && !word.text.starts_with('-') && !PREFIXES.contains(&name(word));
    let position = words.iter().position(is_program)?;
    Some((name(&words[position]), &words[position + 1..]))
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
