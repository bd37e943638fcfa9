//! Holds the product to what the real hosts did, with no host installed.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;
use serde_json::Value;

use crate::cases::{SavedAs, run_file};
use crate::sandbox::{Sandbox, checkout, skill};

#[derive(Deserialize)]
struct ProbeFile {
    probe: Vec<Probe>,
}

/// In paths, `{root}` is the host's own folder of skills or agents.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Probe {
    /// The probes of a suite lie in one tree.
    suite: Suite,
    path: String,
    text: String,
    saved_as: Option<SavedAs>,
    #[serde(default)]
    files: BTreeMap<String, String>,
    /// The link by which the host meets the file or its folder.
    #[serde(default)]
    links: BTreeMap<String, String>,
    /// The hosts that told their model of it, that loaded it without doing so, and that did not load it.
    #[serde(default)]
    listed: Vec<String>,
    #[serde(default)]
    unlisted: Vec<String>,
    #[serde(default)]
    skipped: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Suite {
    Skills,
    Agents,
    Roots,
    Clashes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Listed,
    Unlisted,
    Skipped,
}

impl Probe {
    fn verdict(&self, host: &str) -> Option<Verdict> {
        let all = [
            (&self.listed, Verdict::Listed),
            (&self.unlisted, Verdict::Unlisted),
            (&self.skipped, Verdict::Skipped),
        ];
        all.into_iter().find(|(hosts, _)| hosts.iter().any(|other| other == host)).map(|(_, verdict)| verdict)
    }

    /// Returns the path at which the host meets the file.
    fn write(&self, sandbox: &Sandbox, root: &str) -> String {
        let placed = |path: &str| path.replace("{root}", root);
        let bytes =
            self.saved_as.map_or_else(|| self.text.clone().into_bytes(), |form| form.encode(&self.text));
        sandbox.write(&placed(&self.path), bytes);
        self.files.iter().for_each(|(path, text)| sandbox.write(&placed(path), text));
        #[cfg(unix)]
        self.links.iter().for_each(|(path, target)| sandbox.link(&placed(path), sandbox.path(target)));
        match self.links.keys().next() {
            Some(folder) if !folder.ends_with(".md") => placed(folder) + "/SKILL.md",
            link => placed(link.unwrap_or(&self.path)),
        }
    }
}

fn rows<'a>(data: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    data[key].as_array().into_iter().flatten()
}

/// One run of `budget` and one of `agents` answer for a whole suite.
fn disagreements(host: &str, root: &str, probes: &[&Probe]) -> Vec<String> {
    let sandbox = Sandbox::new();
    let paths: Vec<_> = probes.iter().map(|probe| probe.write(&sandbox, root)).collect();
    let [budget, agents] =
        ["budget", "agents"].map(|command| sandbox.json(&[command, "--host", host]).report);
    let listing = &budget["listings"][0];
    let offered =
        rows(listing, "skills").chain(rows(&agents, "agents").filter(|agent| agent["not_loaded"].is_null()));
    let offered: Vec<_> =
        offered.map(|row| sandbox.path("project").join(row["path"].as_str().unwrap())).collect();
    let predict = |path: &str| {
        let is_named = |name: &Value| path.ends_with(&format!("/{}/SKILL.md", name.as_str().unwrap()));
        match offered.contains(&sandbox.path(path)) {
            true => Verdict::Listed,
            false if rows(listing, "unlisted").any(is_named) => Verdict::Unlisted,
            false => Verdict::Skipped,
        }
    };
    let differs = |(probe, path): (&&Probe, &String)| {
        let (seen, predicted) = (probe.verdict(host)?, predict(path));
        (seen != predicted).then(|| format!("{path}: {seen:?} by the host, but {predicted:?} here"))
    };
    probes.iter().zip(&paths).filter_map(differs).collect()
}

fn agrees_with(host: &str, skills: &str, agents: &str) {
    let file: ProbeFile =
        toml::from_str(&fs::read_to_string(checkout("tests/cases/probes.toml")).unwrap()).unwrap();
    let probes: Vec<_> = file.probe.iter().filter(|probe| probe.verdict(host).is_some()).collect();
    let mut faults = Vec::new();
    for suite in [Suite::Skills, Suite::Agents, Suite::Roots, Suite::Clashes] {
        let members: Vec<_> = probes.iter().copied().filter(|probe| probe.suite == suite).collect();
        if !members.is_empty() {
            faults.extend(disagreements(
                host,
                if suite == Suite::Agents { agents } else { skills },
                &members,
            ));
        }
    }
    assert!(probes.len() >= 140, "only {} probes", probes.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The hosts were run on Linux. Other systems ignore letter case, or forbid some of the probes' names.
#[cfg(target_os = "linux")]
mod probes {
    use super::agrees_with;

    #[test]
    fn claude() {
        agrees_with("claude", "project/.claude/skills", "project/.claude/agents");
    }

    #[test]
    fn codex() {
        agrees_with("codex", "project/.agents/skills", "");
    }

    #[test]
    fn hermes() {
        agrees_with("hermes", "home/.hermes/skills", "");
    }

    #[test]
    fn gemini() {
        agrees_with("gemini", "project/.gemini/skills", "home/.gemini/agents");
    }

    #[test]
    fn opencode() {
        agrees_with("opencode", "project/.opencode/skills", "project/.opencode/agents");
    }

    #[test]
    fn copilot() {
        agrees_with("copilot", "project/.github/skills", "project/.github/agents");
    }
}

#[test]
fn observed() {
    run_file("observed.toml");
}

/// The rows of the manual's table: a fault, and a skill called `moor` that has it.
fn faults() -> Vec<(&'static str, Vec<u8>)> {
    let with_fields = |fields: &str| format!("---\n{fields}\n---\nTie up the boat.\n").into_bytes();
    let described = |description: &str| with_fields(&format!("name: moor\ndescription: {description}"));
    let sound = skill("moor", "", "Tie up the boat.");
    vec![
        ("No frontmatter", b"Tie up the boat.\n".to_vec()),
        ("No `name`", with_fields("description: Moors boats.")),
        ("No `description`", with_fields("name: moor")),
        ("Unquoted colon", described("Use when: a boat comes in")),
        ("Unquoted `[a] [b]`", described("Moors boats.\nargument-hint: [a] [b]")),
        ("Unclosed quote", described("\"Moors boats.")),
        ("Description over 1,024", described(&"Moors boats. ".repeat(90))),
        ("Byte order mark", SavedAs::Bom.encode(&sound)),
        ("UTF-16", SavedAs::Utf16.encode(&sound)),
        ("CR-only lines", sound.replace('\n', "\r").into_bytes()),
    ]
}

#[test]
fn the_manual_says_what_each_host_does_with_each_fault() {
    let row = |(fault, content)| {
        let sandbox = Sandbox::new();
        sandbox.write("project/skills/moor/SKILL.md", content);
        let report = sandbox.json(&["why", "moor", "--root", "."]).report;
        // Cursor was not run, and has no column.
        let observed = rows(&report["portability"], "hosts").filter(|host| host["host"] != "cursor");
        let cells = observed.map(|host| match (host["loads"] == true, host["problem"].is_null()) {
            (true, true) => "yes",
            (true, false) => "partly",
            (false, _) => "no",
        });
        format!("| {fault} | {} |\n", cells.collect::<Vec<_>>().join(" | "))
    };
    let table: String = faults().into_iter().map(row).collect();
    assert!(fs::read_to_string(checkout("docs/hosts.md")).unwrap().contains(&table), "{table}");
}
