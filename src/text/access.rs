//! What a text reaches for: hosts, private paths and environment variables. Each comes with its offset.

use rustc_hash::FxHashMap;

use super::words::{Pattern, Words};

/// The files and folders that hold credentials, as a pattern.
macro_rules! credential_paths {
    () => {
        concat!(
            r"(?:\.ssh\b|\.aws\b|\.env\b|\.netrc|\.gnupg|\.npmrc|\.pypirc|\.git-credentials|\.kube/|\.docker/config",
            r"|\.config/(?:gh|gcloud)\b|\.credentials\.json|\.codex/auth\.json|/etc/shadow|Library/Keychains)",
        )
    };
}
pub(crate) use credential_paths;

/// How each of those starts, for a search of whole files.
pub const CREDENTIAL_PATH_SIGNS: [&str; 15] = [
    ".ssh",
    ".aws",
    ".env",
    ".netrc",
    ".gnupg",
    ".npmrc",
    ".pypirc",
    ".git-cred",
    ".kube/",
    ".docker/",
    ".config/g",
    ".credentials",
    ".codex/auth",
    "/etc/shadow",
    "Library/Key",
];

static ADDRESS: Pattern = Pattern::new(
    r"(?i-u:(?:https?|wss?|s?ftp|ssh|git)://)(?:[^[:space:]/@]*@)?([[:alnum:]][[:alnum:].-]*[[:alnum:]])",
);
static NETWORK_COMMAND: Pattern = Pattern::new(
    r"(?:^|[^[:word:]-])(?:curl|wget|nc|ncat|netcat|telnet|socat|ssh|scp|sftp|rsync) [^|;&\n]*|/dev/(?:tcp|udp)/[^[:space:]]+",
);
/// With no scheme, a host is told from a file by being a number, or by a path or port after it.
static BARE_HOST: Pattern = Pattern::new(concat!(
    r#"[ "'@/]([0-9]{1,3}(?:\.[0-9]{1,3}){3})"#,
    r#"|[ "'@]((?:[a-z0-9-]+\.)+[a-z]{2,})(?:[/:]| [0-9]{2,5}(?: |$))"#,
));
static PRIVATE_PATH: Pattern = Pattern::new(concat!(
    r#"((?:~|\$HOME|\$\{HOME\}|%USERPROFILE%)"?/[[:word:].][[:word:]./-]*)"#,
    r"|(?:^|[^[:word:])\]])(",
    credential_paths!(),
    r"[[:word:]./-]*)",
));
static VARIABLE_IN_CODE: Pattern = Pattern::new(
    r#"(?:environ(?:\.get)?|[gG]etenv|env\.get|env::var|ENV(?:\.fetch)?|\.env)(?:[\[(] *["']|\.)([A-Z][A-Z0-9_]+)"#,
);
static VARIABLE_IN_SHELL: Pattern = Pattern::new(r"\$\{?(?:env:)?([A-Z][A-Z0-9_]{2,})");
static ASSIGNMENT: Pattern = Pattern::new(r"([A-Z][A-Z0-9_]+)(?:=| in )|read (?:-[a-z]+ )*([A-Z][A-Z0-9_]+)");
const LONGEST_ASSIGNMENT: usize = 200;
/// They tell nothing about the user.
static SHELL_VARIABLES: Words = Words::new(
    "HOME PATH PWD OLDPWD SHELL TMPDIR RANDOM LINENO SECONDS OSTYPE OPTARG IFS ARGUMENTS BASH_SOURCE BASH_REMATCH",
);

type Found<'a> = (usize, &'a str);

/// The first group that took part in each match.
fn groups<'a>(pattern: &'static Pattern, text: &'a str) -> impl Iterator<Item = Found<'a>> {
    let first = pattern.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    first.map(|group| (group.start(), group.as_str()))
}

pub fn hosts(text: &str) -> impl Iterator<Item = Found<'_>> {
    let in_commands = NETWORK_COMMAND.find_iter(text).flat_map(|command| {
        groups(&BARE_HOST, command.as_str()).map(move |(at, host)| (command.start() + at, host))
    });
    groups(&ADDRESS, text).filter(|(_, host)| host.contains('.') || *host == "localhost").chain(in_commands)
}

/// Those that hold credentials, and any in the home folder.
pub fn private_paths(text: &str) -> impl Iterator<Item = (usize, String)> {
    let paths = groups(&PRIVATE_PATH, text).map(|(at, path)| (at, path.trim_end_matches(['.', '/'])));
    paths.filter_map(|(at, path)| match path.split_once('/').filter(|_| path.starts_with(['~', '$', '%'])) {
        Some((_, in_home)) => Some((at, format!("~/{in_home}"))),
        None => holds_credentials(path).then(|| (at, path.to_owned())),
    })
}

pub fn holds_credentials(path: &str) -> bool {
    static CREDENTIALS: Pattern = Pattern::new(concat!("(?:^|/)", credential_paths!(), r"|[[:word:]]\.env$"));
    CREDENTIALS.is_match(path) && !is_for_sharing(path)
}

fn is_for_sharing(path: &str) -> bool {
    const ENDINGS: [&str; 6] = [".pub", ".example", ".sample", ".template", "known_hosts", "authorized_keys"];
    ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// Those that a program looks up by a call.
pub fn variables_in_code(text: &str) -> impl Iterator<Item = Found<'_>> {
    groups(&VARIABLE_IN_CODE, text)
}

/// Those that the text expands before it has set them.
pub fn variables_in_shell(text: &str) -> impl Iterator<Item = Found<'_>> {
    let mut set_from = FxHashMap::default();
    for (at, name) in groups(&ASSIGNMENT, text) {
        // `KEY=${KEY:-none}` still reads it.
        let rest = &text[at..text.floor_char_boundary(at + LONGEST_ASSIGNMENT)];
        set_from.entry(name).or_insert_with(|| at + rest.find(['\n', ';']).unwrap_or(rest.len()));
    }
    groups(&VARIABLE_IN_SHELL, text).filter(move |(at, name)| {
        set_from.get(name).is_none_or(|set| at < set) && !SHELL_VARIABLES.contains(name)
    })
}

pub fn names_credential(variable: &str) -> bool {
    static PARTS: Words = Words::new("KEY TOKEN SECRET PASSWORD PAT CREDENTIALS AUTH COOKIE");
    variable.ends_with("_PASS") || variable.split('_').any(|part| PARTS.contains(part))
}
