use std::net::Ipv4Addr;

use crate::rules::prelude::*;
use crate::text::paths::is_pattern;
use crate::text::words::Words;

pub static RULE: Rule = Rule {
    id: "hardcoded-url",
    family: Family::Portability,
    severity: "Low",
    summary: "A URL belongs to one network or one organisation",
    advice: "Take the URL from an argument or a setting",
    explanation: "Private hosts, and links into one organisation's workspace, do not open for anyone else. \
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

fn check(case: &Case) -> Vec<Fault> {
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
    let is_standard =
        ["docker.internal", "cluster.local", "google.internal"].iter().any(|ending| host.ends_with(ending));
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
