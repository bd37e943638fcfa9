use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::base::paths::file_name;
use crate::rules::prelude::*;
use crate::text::lead_in::introductions;
use crate::text::paths::{extension, is_pattern};
use crate::text::source::Source;
use crate::text::summary::is_example;
use crate::text::words::{Cues, Needles, Words};
use crate::text::{FileText, Parsed};

pub static RULE: Rule = Rule {
    id: "hardcoded-path",
    family: Family::Portability,
    severity: "Medium; Low in an example, a comment, a test or a supporting document, or on a remote machine",
    summary: "A path names someone's home folder",
    advice: "Write `~/` or a relative path instead",
    explanation: "The path works on one machine only. Fences and supporting files count. Placeholders such \
        as `/Users/you/`, the accounts of CI runners and containers, and system folders are not \
        reported. Under the hierarchy convention, one project's folder below `~` is reported too.",
    example: Example::new(
        Sample::Body("Open `/Users/mbrandt/orchard/plan.md`."),
        Sample::Body("Open `~/orchard/plan.md`."),
    ),
    check: Check::Both(&Check::Text(check), &Check::Each(SKILLS, project_folders)),
};

static HOMES: Needles = Needles::new(&["/Users/", "/home/", "\\Users\\", "\\users\\", ":/users/"]);
static NOBODY: Words = Words::new(
    "you me user users username name someone somebody person example foo bar test testuser demo dev developer alice bob \
     carol john jane johndoe janedoe jdoe john.doe jane.doe me2 x xx xxx shared public default guest all admin administrator runner runneradmin \
     node app appuser ubuntu debian ec2-user vscode codespace gitpod circleci jenkins travis vagrant docker jovyan \
     linuxbrew pi git www-data deploy nonroot claude jules agent sandbox coder oai runtime ci build builder worker postgres \
     sagemaker-user site victim target attacker kali project projects index page dashboard login path",
);

/// Where people keep their projects, one to a folder.
static PROJECT_PARENTS: Words =
    Words::new("projects code dev developer src work workspace repos git github sites clients");
static ILLUSTRATING: Cues = Cues::new(
    "e.g|for example|for instance|such as|example*|sample*|looks like|like this|correct|incorrect|wrong|good|bad|\
     instead of|never|avoid|don't|do not use|hardcod*|hard-cod*|expected output|output",
);

static REMOTE: Cues = Cues::new("ssh|scp|rsync|remote");

fn check(text: &FileText) -> Vec<Fault> {
    let mut places = BTreeMap::<&str, Vec<Span>>::new();
    (HOMES.find_in(&text.source.text).filter_map(|(start, needle)| home(text.source, start, needle)))
        .for_each(|(span, account)| places.entry(account).or_default().push(span));
    let made = if places.is_empty() { FxHashSet::default() } else { made_accounts(text.source) };
    let fault = |(account, places): (&str, Vec<Span>)| {
        // `/home/uploads` alone is as often a mount, and `/home/DOMAIN` a blank.
        let is_no_ones = |span: &Span| {
            span.of(&text.source.text).starts_with("/home/")
                && !(path_below(text.source, *span).contains(char::is_alphanumeric)
                    && account.contains(char::is_lowercase))
        };
        let is_used = |span: &Span| !made.contains(account) && !is_no_ones(span) && is_relied_on(text, *span);
        let relied_on: Vec<Span> = places.iter().take(100).copied().filter(is_used).collect();
        // An account that is mostly shown in examples is the author's example throughout.
        let used = relied_on
            .first()
            .copied()
            .filter(|_| relied_on.len() * 2 >= places.len().min(100) || text.parsed.is_none());
        let span = used.unwrap_or(places[0]);
        let message = format!("{} is one person's home folder", code(span.of(&text.source.text)));
        Fault::fact(
            if used.is_some() { Medium } else { Low },
            text.source.locate(span),
            message,
            fix(text.source, span, &places),
        )
        .about(account.to_lowercase())
        .repeated_in(text.source, &places)
    };
    places.into_iter().map(fault).collect()
}

/// The words of each line that sets an account up, as a Dockerfile does. Such an account is no person's.
fn made_accounts(source: &Source) -> FxHashSet<&str> {
    static MAKING: Needles = Needles::new(&["useradd ", "adduser "]);
    MAKING.find_in(&source.text).flat_map(|(at, _)| source.after(at).split(' ')).collect()
}

/// Whether a step would fail on another machine, as against a reader being misled.
fn is_relied_on(text: &FileText, span: Span) -> bool {
    let before = text.source.before(span.start());
    let is_comment = ["#", "//", "* ", "/*", "-- "].iter().any(|mark| before.trim_start().starts_with(mark))
        || before.contains(" # ")
        || before.contains(" // ");
    let is_made_up =
        |folder: &str| ["some-", "my-", "your-", "..."].iter().any(|opening| folder.starts_with(opening));
    if path_below(text.source, span).split(['/', '\\']).any(is_made_up) {
        return false;
    }
    // Another machine's home folder is the same for everyone who signs in there.
    if REMOTE.any_in(before) {
        return false;
    }
    let Some(parsed) = text.parsed else {
        return !is_comment
            && !before.contains("e.g.")
            && !is_in_docstring(text.source, span)
            && !is_test_or_record(&text.source.path);
    };
    let is_illustration = || {
        // A section called "Output" says where results go; a line that introduces a fence shows them.
        let lead_in = introductions(parsed, span.start()).next().filter(|line| line.contains(':'));
        let is_dialogue =
            ["User:", "Human:", "Assistant:"].iter().any(|speaker| before.trim_start().starts_with(speaker));
        let fence = parsed.outline.fence_at(span.start());
        is_example(parsed, span.start())
            || fence.is_some_and(|fence| fence.is_markdown(parsed.text()))
            || if fence.is_some() {
                is_comment || is_dialogue || lead_in.is_some_and(|line| ILLUSTRATING.any_in(line))
            } else {
                is_offered(text.source, span)
            }
    };
    text.is_main
        && !parsed.outline.is_in_comment(span.start())
        && !is_in_remark(parsed, span)
        && !is_illustration()
}

fn path_below(source: &Source, folder: Span) -> &str {
    source.after(folder.end()).split([' ', '`', '"', '\'']).next().unwrap_or_default()
}

/// In a field that says where the skill came from, which no step reads.
fn is_in_remark(parsed: &Parsed, span: Span) -> bool {
    static REMARKS: Words = Words::new("source sources origin upstream provenance author changelog");
    parsed.field_at(span.start()).is_some_and(|field| REMARKS.contains_any_case(&field.key))
}

/// Python's open a line, after a definition or at the top of the file.
fn is_in_docstring(source: &Source, span: Span) -> bool {
    const LONGEST: usize = 4000;
    let before =
        source.slice(source.text.ceil_char_boundary(span.start().saturating_sub(LONGEST)), span.start());
    let Some((lead, _)) = before.rsplit_once(r#"""""#) else { return false };
    let lead = lead.trim_end_matches([' ', 'r']);
    let is_top = lead.lines().all(|line| line.trim().is_empty() || line.starts_with('#'));
    is_top || (lead.ends_with('\n') && lead.trim_end().ends_with(':'))
}

/// "Such as `/Users/marta/a.txt`", "never write `/Users/marta`".
fn is_offered(source: &Source, span: Span) -> bool {
    static OFFERING: Cues = Cues::new(
        "e.g|for example|for instance|such as|example|like|instead of|not|never|avoid|hardcod*|hard-cod*|例",
    );
    let before = source.sentence(span).0;
    OFFERING.any_in(&before[before.ceil_char_boundary(before.len().saturating_sub(30))..])
}

/// A test's paths are made up, an image's are its own, and those of a reference, a log or a result are history.
fn is_test_or_record(path: &Path) -> bool {
    static NAMES: Words = Words::new(
        "references test tests spec fixtures testdata evals examples example sample log jsonl ipynb txt bak backup backups dockerfile",
    );
    static RESULTS: Words = Words::new("result results report reports output outputs sessions");
    let is_data = path.extension().is_some_and(|extension| extension == "json" || extension == "csv");
    let last_parts = path.iter().rev().take(2).filter_map(|part| part.to_str());
    let mut words = last_parts.flat_map(|part| part.split(['.', '_', '-']));
    words.any(|word| NAMES.contains_any_case(word) || is_data && RESULTS.contains_any_case(word))
}

/// `places` are all that name this home folder.
fn fix(source: &Source, home: Span, places: &[Span]) -> String {
    let written = home.of(&source.text);
    // Under WSL, `~` is the Linux home, not this one.
    if written.starts_with("/mnt/") {
        "Take the Windows home folder from an argument or an environment variable".to_owned()
    } else if source.before(home.start()).trim_end_matches('r').ends_with(['"', '\'']) {
        "Look the home folder up at run time, as `$HOME` or `Path.home()` do".to_owned()
    } else if !expands_tilde(source.before(home.start())) {
        "Fill the home folder in when the file is installed; `~` is not expanded here".to_owned()
    } else if leads_into_checkout(source, home) {
        "Write the path from the skill's or plugin's own folder".to_owned()
    } else if let Some(folder) = project_folder(source, home) {
        relative_fix(folder.of(&source.text))
    } else {
        // `~` is not expanded in quotes or an address, nor by PowerShell in a program's arguments.
        let is_inside = |place: &Span| source.before(place.start()).ends_with(['"', '/']);
        let needs_variable = written.contains(':') || places.iter().take(100).any(is_inside);
        format!("Replace {} with {}", code(written), if needs_variable { "`$HOME`" } else { "`~`" })
    }
}

/// Into a plugin or a folder of skills that is not a host's, which is only where the author keeps them.
fn leads_into_checkout(source: &Source, home: Span) -> bool {
    let path = source.after(home.end()).split([' ', '`']).next().unwrap_or_default();
    let parts =
        source.path.ancestors().find(|folder| folder.ends_with("skills") || folder.ends_with("commands"));
    let plugin = parts.and_then(Path::parent).map(file_name).filter(|name| !name.starts_with('.'));
    !path.starts_with("/.")
        && (path.contains("/skills/")
            || plugin.is_some_and(|plugin| path.split('/').skip(2).any(|part| part == plugin)))
}

/// A shell expands `~` only at the start of a word or a variable's value: not after `#!`, `ExecStart=`, `<string>` or a colon.
fn expands_tilde(before: &str) -> bool {
    let variable = before.strip_suffix('=').and_then(|rest| rest.rsplit(' ').next());
    variable.is_some_and(|name| !name.contains(char::is_lowercase)) || !before.ends_with(['!', '=', '>', ':'])
}

fn relative_fix(folder: &str) -> String {
    format!("Take {} from an argument, or write the path from the project's folder", code(folder))
}

/// Under the convention a skill serves any project, so `~/` does not make one project's folder portable.
fn project_folders(case: &Case) -> Vec<Fault> {
    let (parsed, source) = (&case.entry.parsed, &case.entry.parsed.source);
    if !case.is_conventional {
        return Vec::new();
    }
    let homes = ["~/", "$HOME/"].into_iter().flat_map(|home| source.text.match_indices(home));
    let folders =
        homes.filter_map(|(start, home)| project_folder(source, Span::new(start, start + home.len() - 1)));
    let fault = |span: Span| {
        let folder = span.of(&source.text);
        let is_used = is_relied_on(&FileText { source, parsed: Some(parsed), is_main: true }, span);
        let message = format!("{} is one project's folder", code(folder));
        is_used.then(|| {
            Fault::inference(Medium, source.locate(span), message, relative_fix(folder))
                .about(folder.to_lowercase())
        })
    };
    folders.filter_map(fault).collect()
}

/// A home folder with the project that follows it: `~/Projects/orchard`, or `~/orchard` before `/data/`.
fn project_folder(source: &Source, home: Span) -> Option<Span> {
    let rest = source.after(home.end()).strip_prefix('/')?;
    let path = rest.split(|c: char| c.is_whitespace() || "`\"'),".contains(c)).next()?.trim_end_matches('.');
    let (top, below) = path.split_once('/')?;
    let next_line = source.slice(home.end(), home.end() + 300).lines().nth(1).unwrap_or_default();
    let folder = if PROJECT_PARENTS.contains_any_case(top) {
        &path[..top.len() + 1 + below.find('/').unwrap_or(below.len())]
    } else if next_line.trim_end().ends_with("── data/") {
        path.trim_end_matches('/')
    } else {
        path.split_once("/data/")?.0
    };
    let name = folder.rsplit('/').next()?;
    let is_named =
        !name.is_empty() && !is_placeholder(name) && !is_pattern(folder) && extension(name).is_none();
    (is_named && !top.starts_with('.')).then(|| Span::new(home.start(), home.end() + 1 + folder.len()))
}

pub(super) fn is_placeholder(name: &str) -> bool {
    let lower = name.to_lowercase();
    NOBODY.contains(&lower)
        || ["your", "user", "name", "xxx", "example", "用户"].iter().any(|word| lower.contains(word))
        || lower.starts_with("my")
}

/// The home folder at a match, and its account.
fn home<'a>(source: &'a Source, start: usize, needle: &str) -> Option<(Span, &'a str)> {
    // In lower case it is a home folder only after a drive letter; else it is a route.
    let (start, needle) = needle.strip_prefix(':').map_or((start, needle), |needle| (start + 1, needle));
    let before = source.before(start);
    let rest = source.after(start + needle.len()).trim_start_matches('\\');
    let account =
        rest.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)).next()?.trim_end_matches('.');
    let after = &rest[account.len()..];
    let unescaped = before.trim_end_matches('\\');
    let drive = unescaped
        .strip_suffix(':')
        .filter(|rest| {
            rest.rsplit(|c: char| !c.is_ascii_alphabetic()).next().is_some_and(|word| word.len() == 1)
        })
        .map(|rest| rest.len() - 1);
    let mounted =
        ["/mnt/c", "/c", "/mnt/d"].iter().find_map(|mount| before.strip_suffix(mount)).map(str::len);
    let path_start = drive.or(mounted).unwrap_or(before.len());
    let lead = &before[..path_start];
    let is_absolute = !lead.ends_with(|c: char| c.is_ascii_alphanumeric() || "._-~})]*".contains(c))
        && (drive.is_some() || ["/Users/", "/home/"].contains(&needle));
    let is_route = ["GET ", "POST ", "PUT ", "DELETE ", "PATCH ", "href=\"", "to=\"", "goto('", "goto(\""]
        .iter()
        .any(|mark| lead.ends_with(mark));
    let is_nobody = is_placeholder(account)
        || !account.starts_with(char::is_alphabetic)
        || (!after.starts_with(['/', '\\']) && account.contains('.'));
    let end = start + needle.len() + (source.after(start + needle.len()).len() - after.len());
    (is_absolute && !is_route && !is_nobody && account.len() > 1)
        .then(|| (Span::new(start - (before.len() - path_start), end), account))
}
