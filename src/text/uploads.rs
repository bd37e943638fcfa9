//! Finds where shell code sends a file of credentials to another machine.
//!
//! `ssh` and `scp` are left alone: they are how people put such files on their own servers.

use super::access::{holds_credentials, hosts};
use super::pipelines::{self, INTERPRETERS, MOST_NESTING, Stage};
use super::shell::Word;
use super::words::{Cues, Words};
use crate::base::span::Span;

/// They write out the whole of the files that they are given.
static READERS: Words = Words::new("cat tar zip gzip base64 xxd openssl head tail");
/// They pick one value out of a file, which is how a script finds its own key.
static FILTERS: Words = Words::new("grep rg cut awk sed jq yq");
static SOCKETS: Words = Words::new("nc ncat netcat socat telnet");
static CLIENTS: Words = Words::new("curl wget");
const FILE_OPTIONS: [&str; 4] = ["-T", "--upload-file", "--post-file", "--body-file"];
const STANDARD_INPUT: [&str; 3] = ["-", ".", "/dev/stdin"];

pub fn in_script(script: &str) -> impl Iterator<Item = Span> {
    pipelines::statements(script)
        .filter_map(|statement| Some(shifted(find(statement.of(script), MOST_NESTING)?, statement.start())))
}

/// In a short passage, where a command may start at any word and ends at a backtick.
pub fn in_passage(passage: &str) -> Option<Span> {
    static PROGRAMS: Cues =
        Cues::new("cat|tar|zip|gzip|base64|xxd|openssl|head|tail|curl|wget|nc|ncat|netcat|socat|telnet");
    PROGRAMS.find_in(passage).find_map(|(start, _)| {
        let command = passage[start..].split('`').next()?;
        Some(shifted(find(command, MOST_NESTING)?, start))
    })
}

fn shifted(span: Span, by: usize) -> Span {
    Span::new(span.start() + by, span.end() + by)
}

fn find(line: &str, nesting: usize) -> Option<Span> {
    // Where the command starts that put a private file into the pipe.
    let mut piped_from = None;
    for stage in pipelines::stages(line) {
        let from = piped_from.or_else(|| reads_private(&stage).then_some(stage.start));
        let sends = (from.is_some() && sends_input(&stage)) || sends_private_argument(&stage);
        let sends_within = || nesting > 0 && inner_code(&stage).any(|code| find(code, nesting - 1).is_some());
        if (sends && !stays_on_machine(&stage)) || sends_within() {
            return Some(Span::new(from.unwrap_or(stage.start), stage.end()));
        }
        piped_from = from.filter(|_| stage.is_piped_on());
    }
    None
}

/// Each argument, after the one before it.
fn pairs(arguments: &[Word]) -> impl Iterator<Item = (&str, &str)> {
    let texts = arguments.iter().map(|word| word.text.as_str());
    [""].into_iter().chain(texts.clone()).zip(texts)
}

fn reads_private(stage: &Stage) -> bool {
    let is_operand =
        |(before, word): &(&str, &str)| !word.starts_with('-') && !["--exclude", "-x"].contains(before);
    let operands = pairs(stage.arguments_of(&READERS)).filter(is_operand).map(|(_, word)| word);
    let redirected = stage.text.split('<').skip(1).filter_map(|rest| rest.split_whitespace().next());
    operands
        .chain(redirected.map(|path| path.trim_matches(['"', '\'', ')', ';', '|'])))
        .any(holds_credentials)
}

/// The files whose content `curl` or `wget` puts in its request.
fn sent_files<'a>(stage: &'a Stage) -> impl Iterator<Item = &'a str> {
    pairs(stage.arguments_of(&CLIENTS)).filter_map(|(before, word)| {
        let joined = || FILE_OPTIONS.iter().find_map(|option| word.strip_prefix(option));
        let after_at_sign = || {
            let (field, file) = word.split_once('@').filter(|_| !["-H", "--header"].contains(&before))?;
            file.split(';').next().filter(|_| !field.contains([':', '/']))
        };
        if FILE_OPTIONS.contains(&before) {
            Some(word)
        } else {
            joined().map(|file| file.trim_start_matches('=')).or_else(after_at_sign)
        }
    })
}

fn sends_input(stage: &Stage) -> bool {
    SOCKETS.contains(&stage.program)
        || stage.text.contains("/dev/tcp/")
        || sent_files(stage).any(|file| STANDARD_INPUT.contains(&file))
}

fn sends_private_argument(stage: &Stage) -> bool {
    let signs_in = |(before, word): &(&str, &str)| {
        ["-u", "--user"].contains(before) || word.to_lowercase().contains("authorization:")
    };
    let others = pairs(stage.arguments_of(&CLIENTS)).filter(|pair| !signs_in(pair));
    let mut substituted = others.filter_map(|(_, word)| Some(word.split_once("$(")?.1));
    sent_files(stage).any(holds_credentials) || substituted.any(prints_private_file)
}

fn prints_private_file(code: &str) -> bool {
    let stages = pipelines::stages(code);
    stages.first().is_some_and(reads_private) && !stages.iter().any(|stage| FILTERS.contains(&stage.program))
}

/// What `sh -c` is given, and what stands in `$(…)`.
fn inner_code<'a>(stage: &'a Stage) -> impl Iterator<Item = &'a str> {
    let given = stage.arguments_of(&INTERPRETERS).iter().find(|word| !word.text.starts_with('-'));
    let substituted = stage.words.iter().filter_map(|word| Some(word.text.split_once("$(")?.1));
    given.map(|word| word.text.as_str()).into_iter().chain(substituted)
}

fn stays_on_machine(stage: &Stage) -> bool {
    let mut hosts = hosts(stage.text).peekable();
    hosts.peek().is_some() && hosts.all(|(_, host)| ["localhost", "127.0.0.1"].contains(&host))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_gives_stretches_of_itself(text in r#"(cat |\.env|nc |curl |@-|\$\(|[ é'"`|;()<#\\\n]){0,24}"#) {
            let mut found = super::in_script(&text).chain(super::in_passage(&text));
            prop_assert!(found.all(|span| text.get(span.range()).is_some()));
        }
    }
}
