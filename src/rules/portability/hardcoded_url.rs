use std::net::Ipv4Addr;

use super::hardcoded_path::is_placeholder;
use crate::rules::prelude::*;
use crate::text::paths::is_pattern;
use crate::text::summary::is_example;
use crate::text::words::{Cues, Pattern, Words};

pub static RULE: Rule = Rule {
    id: "hardcoded-url",
    family: Family::Portability,
    severity: "Low",
    summary: "An address belongs to one network, organisation or person",
    advice: "Take the URL from an argument or a setting",
    explanation: "Private hosts, and links into one organisation's workspace, do not open for anyone else. \
        Nor does a personal login or, under the hierarchy convention, an address of the company that \
        `hardcoded-name` found. \
        Public documentation, `example.com` and `localhost` are not reported.",
    example: Example::new(
        Sample::Body("Post it at https://quillhaven.atlassian.net/wiki/x."),
        Sample::Body("Read https://example.com/docs."),
    ),
    check: Check::Each(SKILLS_AND_AGENTS, check),
};

const PRIVATE_ENDINGS: [&str; 6] = [".internal", ".corp", ".lan", ".intranet", ".local", ".ts.net"];
const WORKSPACE_ENDINGS: [&str; 6] =
    [".atlassian.net", ".slack.com", ".sharepoint.com", ".zendesk.com", ".notion.site", ".my.salesforce.com"];
const WORKSPACE_PAGES: [&str; 9] = [
    "docs.google.com/document/d/",
    "docs.google.com/spreadsheets/d/",
    "docs.google.com/presentation/d/",
    "drive.google.com/drive/folders/",
    "notion.so/",
    "airtable.com/app",
    "app.asana.com/0/",
    "trello.com/b/",
    "figma.com/file/",
];
static NOT_AN_ORGANISATION: Words = Words::new(
    "api app hooks docs www status files developer support acme company org team workspace site domain host tenant",
);

static MAIL_ADDRESS: Pattern =
    Pattern::new(r"[A-Za-z0-9._+-]{1,64}@[A-Za-z0-9-]{1,63}(\.[A-Za-z]{2,20}){1,3}");
static MAIL_PROVIDERS: Words =
    Words::new("gmail googlemail outlook hotmail yahoo icloud proton protonmail fastmail");
static SIGNING_IN: Cues =
    Cues::new("sign in|signed in|log in|logged in|login|account|--account|authenticate*");

fn check(case: &Case) -> Vec<Fault> {
    let mut faults = links(case);
    faults.extend(logins(case));
    faults
}

/// Mail addresses that the skill works with. One that only says who wrote it is in the frontmatter.
fn logins(case: &Case) -> Vec<Fault> {
    let parsed = &case.entry.parsed;
    let fault = |at: usize| {
        let (before, after) = (parsed.source.before(at), parsed.source.after(at + 1));
        let domain = after.split(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c)).next()?;
        let is_personal = MAIL_PROVIDERS.contains_any_case(domain.split('.').next()?);
        let is_login = is_personal && (case.is_conventional || SIGNING_IN.any_in(before));
        if !is_login && !is_own(case, domain) || parsed.is_in_frontmatter(at) || is_example(parsed, at) {
            return None;
        }
        let start = at - before.len();
        let line = parsed.source.slice(start, at + 1 + domain.len());
        let found = MAIL_ADDRESS.find_iter(line).last().filter(|found| found.start() < before.len())?;
        let (address, (account, _)) = (found.as_str(), found.as_str().split_once('@')?);
        let whose = if is_personal { "is one person's login" } else { "is one organisation's address" };
        let location = case.entry.locate(Span::at(start + found.start(), address));
        let fix = "Take the address from an argument or a setting";
        (!is_placeholder(account)).then(|| {
            Fault::inference(Low, location, format!("{} {whose}", code(address)), fix).about(address)
        })
    };
    memchr::memchr_iter(b'@', parsed.text().as_bytes()).filter_map(fault).collect()
}

/// Whether the address is made of the name of the company that the skills were written for.
fn is_own(case: &Case, address: &str) -> bool {
    case.is_conventional && case.project.own_names.within(address).is_some()
}

fn links(case: &Case) -> Vec<Fault> {
    let parsed = &case.entry.parsed;
    let fault = |separator: usize| {
        let url = parsed
            .source
            .after(separator + 3)
            .split(|c: char| c.is_whitespace() || "\"'`)>,".contains(c))
            .next()?;
        let host = url.split('/').next()?.rsplit('@').next()?.split(':').next()?;
        let is_made_up = is_pattern(url)
            || ["example", "your", "my", "xxx", "abc123"]
                .iter()
                .any(|word| url.to_lowercase().contains(word));
        let is_in_program = parsed
            .outline
            .fence_at(separator)
            .is_some_and(|fence| !fence.is_text(parsed.text()) && !fence.is_shell(parsed.text()));
        let kind = if is_private(host) && !is_in_program {
            "is on a private network"
        } else if is_workspace(host, url) {
            "is one organisation's workspace"
        } else if is_own(case, url) && !is_example(parsed, separator) {
            "is one organisation's own"
        } else {
            return None;
        };
        let location = case.entry.locate(Span::at(separator + 3, url));
        (!is_made_up).then(|| {
            Fault::inference(Low, location, format!("The link to {} {kind}", code(host)), RULE.advice)
                .about(host)
        })
    };
    memchr::memmem::find_iter(parsed.text().as_bytes(), "://").filter_map(fault).collect()
}

fn is_private(host: &str) -> bool {
    let is_standard = ["docker.internal", "cluster.local", "google.internal", "orb.local"]
        .iter()
        .any(|ending| host.ends_with(ending));
    host.parse::<Ipv4Addr>().is_ok_and(|address| address.is_private())
        || (!is_standard && PRIVATE_ENDINGS.iter().any(|ending| host.ends_with(ending)))
}

fn is_workspace(host: &str, url: &str) -> bool {
    let has_id = |rest: &str| {
        rest.split(['/', '-']).any(|part| part.len() >= 8 && part.contains(|c: char| c.is_ascii_digit()))
    };
    WORKSPACE_ENDINGS
        .iter()
        .filter_map(|ending| host.strip_suffix(ending))
        .any(|name| !NOT_AN_ORGANISATION.contains(name))
        || WORKSPACE_PAGES
            .iter()
            .filter_map(|page| url.trim_start_matches("www.").strip_prefix(page))
            .any(has_id)
}
