use std::collections::BTreeMap;

use crate::rules::prelude::*;
use crate::text::FileText;
use crate::text::source::Source;
use crate::text::words::{Needles, Words};

pub static RULE: Rule = Rule {
    id: "hardcoded-path",
    family: Family::Portability,
    severity: "Medium",
    summary: "A path names someone's home folder",
    advice: "Write `~/` or a relative path instead",
    explanation: "The path works on one machine only. Fences and supporting files count. Placeholders such \
        as `/Users/you/`, the accounts of CI runners and containers, and system folders are not \
        reported.",
    example: Example::new(
        Sample::Body("Open `/Users/mbrandt/orchard/plan.md`."),
        Sample::Body("Open `~/orchard/plan.md`."),
    ),
    check: Check::Text(check),
};

static HOMES: Needles = Needles::new(&["/Users/", "/home/", "\\Users\\", "\\users\\", ":/users/"]);
static NOBODY: Words = Words::new(
    "you me user users username name someone somebody person example foo bar test testuser demo dev developer alice bob \
     carol john jane johndoe janedoe jdoe john.doe jane.doe me2 x xx xxx shared public default guest all admin runner runneradmin \
     node app appuser ubuntu debian ec2-user vscode codespace gitpod circleci jenkins travis vagrant docker jovyan \
     linuxbrew pi git www-data deploy nonroot claude agent sandbox coder oai runtime ci build builder worker postgres \
     sagemaker-user site victim target attacker kali project projects index page dashboard login",
);

fn check(text: &FileText) -> Vec<Fault> {
    let mut places = BTreeMap::<&str, Vec<Span>>::new();
    (HOMES.find_in(&text.source.text).filter_map(|(start, needle)| home(text.source, start, needle)))
        .for_each(|(span, account)| places.entry(account).or_default().push(span));
    let fault = |(account, places): (&str, Vec<Span>)| {
        let span = places[0];
        let written = span.of(&text.source.text);
        // An example in a supporting document misleads less than an instruction or a script.
        let severity = if text.is_main || text.parsed.is_none() { Medium } else { Low };
        // Under WSL, `~` is the Linux home, not this one.
        let fix = if written.starts_with("/mnt/") {
            "Take the Windows home folder from an argument or an environment variable".to_owned()
        } else if text.source.before(span.start()).trim_end_matches('r').ends_with(['"', '\'']) {
            "Look the home folder up at run time, as `$HOME` or `Path.home()` do".to_owned()
        } else {
            format!("Replace {} with `~`", code(written))
        };
        Fault::fact(
            severity,
            text.source.locate(span),
            format!("{} is one person's home folder", code(written)),
            fix,
        )
        .about(account.to_lowercase())
        .repeated_in(text.source, &places)
    };
    places.into_iter().map(fault).collect()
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
    let is_route = ["GET ", "POST ", "PUT ", "DELETE ", "PATCH ", "href=\"", "to=\""]
        .iter()
        .any(|mark| lead.ends_with(mark));
    let lower = account.to_lowercase();
    let is_nobody = NOBODY.contains(&lower)
        || ["your", "user", "name", "xxx"].iter().any(|word| lower.contains(word))
        || lower.starts_with("my")
        || !account.starts_with(char::is_alphabetic)
        || !account.is_ascii() && account.contains("用户")
        || (!after.starts_with(['/', '\\']) && account.contains('.'));
    let end = start + needle.len() + (source.after(start + needle.len()).len() - after.len());
    (is_absolute && !is_route && !is_nobody && account.len() > 1)
        .then(|| (Span::new(start - (before.len() - path_start), end), account))
}
