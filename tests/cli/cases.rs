//! Runs `tests/cases/*.toml`: small collections with their right answers. [`Case`] is the format.

use std::collections::BTreeMap;
use std::fs;

use rayon::prelude::*;
use regex::Regex;
use serde::Deserialize;

use crate::sandbox::{Finding, Report, Sandbox, checkout, github_token};

#[derive(Deserialize)]
struct CaseFile {
    case: Vec<Case>,
}

/// Paths start with `home/` or `project/`. In text, `{home}` and `{github-token}` are filled in.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    name: String,
    /// `["audit"]` if absent.
    args: Option<Vec<String>>,
    env: BTreeMap<String, String>,
    files: BTreeMap<String, String>,
    saved_as: BTreeMap<String, SavedAs>,
    /// Sizes in bytes, reached with filler prose.
    pad_to: BTreeMap<String, usize>,
    links: BTreeMap<String, String>,
    /// Files that get the execute bit.
    executable: Vec<String>,
    /// Folders to copy in, relative to the case file.
    copy: BTreeMap<String, String>,
    /// Each is one finding, as `severity rule subject[:line]`; `*` is any severity or subject.
    /// Any other High or Medium finding fails the case, unless `allow` names its rule.
    expect: Vec<String>,
    allow: Vec<String>,
    /// Rules that may not fire even as Low.
    forbid: Vec<String>,
    skills: Option<usize>,
    /// `from to` pairs that the graph must hold.
    edges: Vec<String>,
    /// Patterns for the Markdown without its backticks, backslashes and bold; with exit 2, for standard error.
    says: Vec<String>,
    never: Vec<String>,
    /// Patterns that no output may match as printed.
    never_raw: Vec<String>,
    exit: Option<i32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SavedAs {
    Crlf,
    Bom,
    #[serde(rename = "utf-16")]
    Utf16,
    Cp1252,
}

impl SavedAs {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let crlf = text.replace('\n', "\r\n");
        match self {
            Self::Crlf => crlf.into_bytes(),
            Self::Bom => format!("\u{feff}{text}").into_bytes(),
            Self::Utf16 => format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Cp1252 => encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
        }
    }
}

pub fn run_file(name: &str) {
    let file: CaseFile =
        toml::from_str(&fs::read_to_string(checkout("tests/cases").join(name)).unwrap()).unwrap();
    assert!(!file.case.is_empty());
    let runnable = file
        .case
        .par_iter()
        .filter(|case| cfg!(unix) || (case.links.is_empty() && case.executable.is_empty()));
    let failures: Vec<String> = runnable
        .flat_map_iter(|case| case.faults().into_iter().map(|fault| format!("{}: {fault}", case.name)))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn expand(sandbox: &Sandbox, text: &str) -> String {
    text.replace("{home}", sandbox.path("home").to_str().unwrap()).replace("{github-token}", &github_token())
}

fn matches(pattern: &str, text: &str) -> bool {
    Regex::new(&format!("(?m){pattern}")).unwrap().is_match(text)
}

impl Case {
    fn build(&self) -> Sandbox {
        const FILLER: &[u8] = b"Check each crate against the delivery note and write down what differs.\n";
        let mut sandbox = Sandbox::new();
        self.copy.iter().for_each(|(path, source)| sandbox.copy(&checkout("tests/cases").join(source), path));
        for (path, text) in &self.files {
            let text = expand(&sandbox, text);
            let mut bytes =
                self.saved_as.get(path).map_or_else(|| text.clone().into_bytes(), |form| form.encode(&text));
            if let Some(size) = self.pad_to.get(path) {
                bytes = bytes
                    .into_iter()
                    .chain(FILLER.iter().copied().cycle())
                    .take(size - 1)
                    .chain(*b"\n")
                    .collect();
            }
            sandbox.write(path, bytes);
        }
        #[cfg(unix)]
        self.links.iter().for_each(|(path, target)| sandbox.link(path, expand(&sandbox, target)));
        #[cfg(unix)]
        self.executable.iter().for_each(|path| sandbox.set_mode(path, 0o755));
        for (name, value) in &self.env {
            sandbox.set_variable(name, &expand(&sandbox, value));
        }
        sandbox
    }

    fn faults(&self) -> Vec<String> {
        let sandbox = self.build();
        let before = sandbox.fingerprint();
        let arguments: Vec<_> = self
            .args
            .clone()
            .unwrap_or(vec!["audit".into()])
            .iter()
            .map(|argument| expand(&sandbox, argument))
            .collect();
        let [data, text] = ["json", "markdown"].map(|format| {
            sandbox.run(&arguments.iter().map(String::as_str).chain(["--format", format]).collect::<Vec<_>>())
        });
        if data.status != text.status
            || !self.exit.map_or(matches!(text.status, 0 | 1), |exit| exit == text.status)
        {
            return vec![format!("exit {} and {}: {}", data.status, text.status, text.stderr)];
        }
        if self.exit == Some(2) {
            return self.text_faults(&text.stderr);
        }
        let printed = [&*data.stdout, &data.stderr, &text.stdout, &text.stderr].concat();
        let mut faults: Vec<_> = self
            .never_raw
            .iter()
            .filter(|pattern| matches(&expand(&sandbox, pattern), &printed))
            .map(|pattern| format!("prints {pattern}"))
            .collect();
        faults.extend((sandbox.fingerprint() != before).then(|| "files were written".to_owned()));
        faults.extend(live_markup(&text.stdout));
        faults.extend(self.data_faults(&serde_json::from_str(&data.stdout).unwrap()));
        faults.extend(self.text_faults(&text.stdout));
        faults
    }

    fn data_faults(&self, report: &Report) -> Vec<String> {
        let (mut awaited, mut faults) = (self.expect.clone(), Vec::new());
        for finding in &report.findings {
            let is_loud = finding.severity != "low" && !self.allow.contains(&finding.rule);
            match awaited.iter().position(|wanted| is_wanted(wanted, finding)) {
                Some(index) => _ = awaited.remove(index),
                None if is_loud || self.forbid.contains(&finding.rule) => {
                    faults.push(format!("unexpected {finding:?}"))
                }
                None => {}
            }
            faults.extend(finding.fix.is_empty().then(|| format!("no fix in {finding:?}")));
        }
        faults.extend(awaited.iter().map(|wanted| format!("missing {wanted}")));
        faults.extend(
            self.skills
                .filter(|&skills| skills != report.skills.len())
                .map(|_| format!("{} skills found", report.skills.len())),
        );
        let is_absent =
            |pair: &&String| !report.edges.iter().any(|edge| format!("{} {}", edge.from, edge.to) == **pair);
        faults.extend(self.edges.iter().filter(is_absent).map(|pair| format!("no edge {pair}")));
        faults
    }

    fn text_faults(&self, text: &str) -> Vec<String> {
        let plain = Regex::new(" +")
            .unwrap()
            .replace_all(&text.replace(['`', '\\'], "").replace("**", ""), " ")
            .into_owned();
        let unsaid = self
            .says
            .iter()
            .filter(|pattern| !matches(pattern, &plain))
            .map(|pattern| format!("does not say {pattern}"));
        unsaid
            .chain(
                self.never
                    .iter()
                    .filter(|pattern| matches(pattern, &plain))
                    .map(|pattern| format!("says {pattern}")),
            )
            .collect()
    }
}

fn is_wanted(wanted: &str, finding: &Finding) -> bool {
    let [severity, rule, subject] = wanted.splitn(3, ' ').collect::<Vec<_>>()[..] else {
        panic!("malformed: {wanted}")
    };
    let with_line =
        subject.rsplit_once(':').and_then(|(subject, line)| Some((subject, Some(line.parse().ok()?))));
    let (subject, line) = with_line.unwrap_or((subject, finding.line));
    rule == finding.rule
        && ["*", &finding.severity].contains(&severity)
        && ["*", &finding.subject].contains(&subject)
        && line == finding.line
}

/// Any link, image or HTML that a Markdown renderer would act on.
pub fn live_markup(markdown: &str) -> Option<String> {
    use pulldown_cmark::{Event, Options, Parser, Tag};
    let is_live = |event: &Event| {
        matches!(
            event,
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Image { .. })
        )
    };
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS)
        .find(is_live)
        .map(|event| format!("live markup: {event:?}"))
}

#[test]
fn core() {
    run_file("core.toml");
}

#[test]
fn hosts() {
    run_file("hosts.toml");
}

#[test]
fn trust() {
    run_file("trust.toml");
}

#[test]
fn checkouts() {
    run_file("checkouts.toml");
}

#[test]
fn wording() {
    run_file("wording.toml");
}

#[test]
fn loading() {
    run_file("loading.toml");
}

#[test]
fn jobs() {
    run_file("jobs.toml");
}
