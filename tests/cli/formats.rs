//! SARIF, GitHub annotations, the HTML page, diagrams, the pre-commit hook, completions and the man page.

use std::fs;
use std::process::Command;

use pulldown_cmark::{Event, Tag};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, checkout, github_token, skill};

const SCRIPT: &str = "<script>document.title='run'</script>";
const COMMANDS: [&str; 11] = [
    "audit",
    "lint",
    "hierarchy",
    "health",
    "agents",
    "inventory",
    "score",
    "validate",
    "why",
    "budget",
    "patch",
];

fn sarif(run: &Run) -> Value {
    let log: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|error| panic!("{error}: {run:?}"));
    assert_eq!(log["version"], "2.1.0");
    log["runs"][0].clone()
}

fn with_broken_link(folder: &str, body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        &format!("project/{folder}/sow/SKILL.md"),
        skill("sow", "", &format!("{body}Read [the guide](guide.md).")),
    );
    sandbox
}

/// A skill whose every part tries to be markup, a command or a leak.
pub fn with_hostile_skill() -> Sandbox {
    let sandbox = Sandbox::new();
    let name = format!("{SCRIPT}\\r::stop-commands::x, ##[error]%0A\\e[2J [a](b) {{0}}");
    let description = format!("{SCRIPT}<img src=x onerror=alert(1)> {}", github_token());
    sandbox.write(
        "project/skills/odd/SKILL.md",
        format!("---\nname: \"{name}\"\ndescription: \"{description}\"\n---\nRun `/sow`.\n"),
    );
    sandbox.write("project/skills/sow/SKILL.md", skill("sow", "", "Read [the guide](guide.md)."));
    sandbox
}

#[test]
fn sarif_has_every_finding_with_its_rule() {
    let sandbox = Sandbox::with_fixtures();
    let run = sandbox.run(&["audit", "fixtures", "--format", "sarif"]);
    let (log, report) = (sarif(&run), sandbox.json(&["audit", "fixtures"]));
    let results = log["results"].as_array().unwrap();
    assert_eq!((run.status, results.len()), (1, report.findings.len()));
    for (result, finding) in results.iter().zip(&report.findings) {
        let rule = &log["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!([&result["ruleId"], &rule["id"]], [finding.rule.as_str(); 2]);
        assert!(rule["help"]["markdown"].as_str().unwrap().contains("**Fix:**"));
    }
}

#[test]
fn sarif_paths_start_at_the_repository_and_are_encoded() {
    let sandbox = with_broken_link("my skills #1/种", "");
    let mut command = sandbox.command(&["audit", ".", "--format", "sarif"]);
    command.current_dir(sandbox.path("project/my skills #1"));
    let mut result = sarif(&Run::of(command))["results"][0].take();
    // The index moves whenever a rule is added.
    result["ruleIndex"].take();
    insta::assert_snapshot!(serde_json::to_string_pretty(&result).unwrap());
}

#[test]
fn sarif_gives_a_file_outside_the_repository_a_file_uri() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("sow", "", "Read [the guide](guide.md).");
    let log = sarif(&sandbox.run(&["--format", "sarif"]));
    let artifact = &log["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"];
    let uri = artifact["uri"].as_str().unwrap();
    assert!(uri.starts_with("file:///") && uri.ends_with("/home/.claude/skills/sow/SKILL.md"), "{uri}");
    assert_eq!(artifact["uriBaseId"], Value::Null);
}

#[test]
fn columns_count_as_editors_do() {
    // The seedling is two UTF-16 units and four bytes.
    let sandbox = with_broken_link("skills", "🌱 ");
    let log = sarif(&sandbox.run(&["audit", ".", "--format", "sarif"]));
    let region = &log["results"][0]["locations"][0]["physicalLocation"]["region"];
    assert_eq!(log["columnKind"], "utf16CodeUnits");
    assert_eq!(*region, json!({"startLine": 6, "startColumn": 21, "endColumn": 29}));
    let annotations = sandbox.run(&["audit", ".", "--format", "github"]).stdout;
    assert!(annotations.contains(",line=6,col=21,endColumn=29,"), "{annotations}");
}

#[test]
fn sarif_fingerprints_survive_moved_lines_and_checkouts() {
    let fingerprint = |body| {
        let log = sarif(&with_broken_link("skills", body).run(&["audit", ".", "--format", "sarif"]));
        log["results"][0]["partialFingerprints"]["skillsAudit/v1"].as_str().unwrap().to_owned()
    };
    assert_eq!(fingerprint(""), fingerprint("Dig first.\n\n"));
}

#[test]
fn every_format_says_what_was_not_verified() {
    let sandbox = with_broken_link("skills", "");
    sandbox.write("project/skills/junk/SKILL.md", b"\x89\x00\x00\x00\xff");
    let log = sarif(&sandbox.run(&["audit", ".", "--format", "sarif"]));
    let notification = &log["invocations"][0]["toolExecutionNotifications"][0];
    assert_eq!(notification["message"]["text"], "Not verified: skills/junk/SKILL.md: not a text file");
    assert!(
        sandbox
            .run(&["audit", ".", "--format", "html"])
            .stdout
            .contains("<code>skills/junk/SKILL.md</code>: not a text file")
    );
    insta::assert_snapshot!(sandbox.run(&["audit", ".", "--format", "github"]).stdout);
}

#[test]
fn rules_has_descriptors_and_a_page_but_no_results() {
    let sandbox = Sandbox::new();
    let log = sarif(&sandbox.run(&["rules", "--format", "sarif"]));
    assert_eq!(
        log["tool"]["driver"]["rules"].as_array().unwrap().len(),
        sandbox.json(&["rules"]).report["rules"].as_array().unwrap().len()
    );
    assert_eq!(log["results"], Value::Null);
    assert!(sandbox.run(&["rules", "--format", "html"]).stdout.contains("<code>file-missing</code>"));
    assert_eq!(sandbox.run(&["rules", "--format", "github"]).status, 2);
}

#[test]
fn a_skills_text_stays_text() {
    let sandbox = with_hostile_skill();
    let [annotations, log, page] =
        ["github", "sarif", "html"].map(|format| sandbox.run(&["audit", ".", "--format", format]).stdout);
    for output in [&annotations, &log, &page] {
        assert!(
            output.contains("stop-commands")
                && !output.contains('\x1b')
                && !output.contains(&github_token()[..12])
        );
    }
    for line in annotations.lines().filter(|line| !line.starts_with("skills-audit audit: ")) {
        let (command, message) = line.strip_prefix("::").unwrap().split_once("::").unwrap();
        assert!(["error ", "warning ", "notice "].iter().any(|level| command.starts_with(level)), "{line}");
        let keys: Vec<_> = command.split(',').skip(1).map(|pair| pair.split_once('=').unwrap().0).collect();
        assert!(matches!(keys[..], ["line", "title"] | ["line", "col", "endColumn", "title"]), "{line}");
        assert_eq!(message.matches("%0A").count(), 1, "{line}");
        assert!(!line.contains("##["), "{line}");
    }
    assert!(log.contains(r"\\[a\\](b) {{0}}"), "{log}");
    assert_eq!((page.matches("<script").count(), page.matches("<img").count()), (1, 0));
}

#[test]
fn no_value_becomes_an_obsidian_query() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("sow", "", "Read [a](<=this.file.md>).\n\nRead [b](<= date.md>).");
    sandbox.write("home/.claude/skills/odd/SKILL.md", skill("\"$=dv.pages()\"", "", "Run `/sow`."));
    for command in ["audit", "lint", "hierarchy", "health"] {
        let report = sandbox.run(&[command]).stdout;
        assert!(report.contains("dv.pages()"), "{report}");
        let mut is_in_block = false;
        for event in pulldown_cmark::Parser::new(&report) {
            let code = match &event {
                Event::Code(code) => code.trim_start(),
                Event::Text(code) if is_in_block => code.trim_start(),
                _ => "",
            };
            assert!(!code.starts_with('=') && !code.starts_with("$="), "{report}");
            is_in_block = matches!(event, Event::Start(Tag::CodeBlock(_)));
        }
    }
}

#[test]
fn the_page_is_self_contained_and_repeatable() {
    let sandbox = Sandbox::with_fixtures();
    let page = sandbox.run(&["audit", "fixtures", "--format", "html"]).stdout;
    assert_eq!(page, sandbox.run(&["audit", "fixtures", "--format", "html"]).stdout);
    assert!(
        page.contains("content=\"default-src 'none';")
            && !page.contains(" src=")
            && !page.contains("unsafe-")
    );
    assert_eq!(page.matches("href=\"").count(), page.matches("href=\"#").count());
    let report = sandbox.json(&["audit", "fixtures"]);
    assert_eq!(page.matches("<g class=\"node ").count(), report.skills.len());
    assert_eq!(page.matches("<tr data-severity").count(), report.findings.len());
    assert!(["id=\"health\"", "id=\"budget\"", "Do first"].iter().all(|part| page.contains(part)));
}

#[test]
fn the_page_opens_with_a_listing_that_is_over_its_limit() {
    let mut sandbox = Sandbox::new();
    sandbox.add_skill("sow", "", "Dig.");
    let is_told =
        |sandbox: &Sandbox| sandbox.run(&["health", "--format", "html"]).stdout.contains("Over budget:");
    assert!(!is_told(&sandbox));
    sandbox.set_variable("SLASH_COMMAND_TOOL_CHAR_BUDGET", "10");
    assert!(is_told(&sandbox));
}

#[test]
fn the_page_shows_what_changed_since_a_snapshot() {
    let sandbox = with_broken_link("skills", "");
    sandbox.run(&["audit", ".", "--record", "--today", "2026-12-18"]);
    sandbox.write("project/skills/sow/guide.md", "Dig.\n");
    let page = sandbox.run(&["audit", ".", "--format", "html"]).stdout;
    let (card, _) = page.split_once("card changes").unwrap().1.split_once("</section>").unwrap();
    assert!(card.contains("Changes since 2026-12-18") && card.contains("guide.md"), "{card}");
}

#[test]
fn another_commands_page_opens_with_its_own_report() {
    let page =
        Sandbox::with_fixtures().run(&["lint", "cfo", "--root", "fixtures", "--format", "html"]).stdout;
    assert!(page.find("<li class=\"check\">").unwrap() < page.find("id=\"health\"").unwrap());
}

#[test]
fn a_diagram_quotes_names_that_mermaid_would_misread() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("farm", "type: orchestrator\n", "Plan.");
    for (index, name) in ["end", "'say \"hi\"'", "'a[b](c)'", "种子", "sow"].iter().enumerate() {
        sandbox
            .write(&format!("home/.claude/skills/s{index}/SKILL.md"), skill(name, "parent: farm\n", "Go."));
    }
    insta::assert_snapshot!(sandbox.run(&["hierarchy", "--format", "mermaid"]).stdout);
}

#[test]
fn a_large_diagram_is_cut_to_trees_and_says_so() {
    let (calling, declared) = (Sandbox::new(), Sandbox::new());
    for index in 0..200 {
        let name = format!("job-{index}");
        let calls: String = (1..5).map(|step| format!("Run `/job-{}`.\n", (index + step) % 200)).collect();
        calling.add_skill(&name, "", &calls);
        let fields = if index < 50 {
            "type: orchestrator\n".to_owned()
        } else {
            format!("parent: job-{}\n", index % 50)
        };
        declared.add_skill(&name, &fields, "Go.");
    }
    for (sandbox, note) in [(calling, " of 800 links"), (declared, "Showing 20 of 50 orchestrators.")] {
        assert!(sandbox.run(&["hierarchy"]).stdout.contains(note), "{note}");
        let diagram = &sandbox.json(&["hierarchy"]).report["inferred"]["diagram"];
        let [nodes, arrows] = ["nodes", "arrows"].map(|part| diagram[part].as_array().unwrap().len());
        assert!(arrows < nodes && (30..=40).contains(&nodes), "{diagram}");
    }
}

#[test]
fn the_pre_commit_hook_fails_on_a_broken_skill() {
    #[derive(Deserialize)]
    struct Hook {
        entry: String,
        args: Vec<String>,
        pass_filenames: bool,
    }
    let [hook]: [Hook; 1] =
        serde_yaml::from_slice(&fs::read(checkout(".pre-commit-hooks.yaml")).unwrap()).unwrap();
    let words: Vec<&str> = hook.entry.split(' ').chain(hook.args.iter().map(String::as_str)).collect();
    assert_eq!((words[0], hook.pass_filenames), ("skills-audit", false));
    let sandbox = with_broken_link("skills", "");
    assert_eq!(sandbox.run(&words[1..]).status, 1);
    sandbox.write("project/skills/sow/guide.md", "Dig.\n");
    assert_eq!(sandbox.run(&words[1..]).status, 0);
}

#[test]
fn completions_know_every_command_and_flag() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = sandbox.run(&["completions", shell]);
        assert_eq!(run.status, 0, "{shell}");
        assert!(COMMANDS.iter().chain(&["fail-on"]).all(|word| run.stdout.contains(word)), "{shell}");
    }
    assert_eq!(sandbox.run(&["completions", "dos"]).status, 2);
}

#[test]
#[cfg(unix)]
fn bash_completes_a_format() {
    let sandbox = Sandbox::new();
    let typed = "COMP_WORDS=(skills-audit audit --format sa); COMP_CWORD=3\n\
        $(complete -p skills-audit | sed 's/.*-F \\([^ ]*\\).*/\\1/') skills-audit sa --format; echo \"${COMPREPLY[@]}\"";
    sandbox.write("complete.bash", sandbox.run(&["completions", "bash"]).stdout + typed);
    let mut bash = Command::new("bash");
    bash.arg(sandbox.path("complete.bash"));
    assert_eq!(Run::of(bash).stdout, "sarif\n");
}

#[test]
fn the_man_page_has_every_command_and_the_exit_status() {
    let page = Sandbox::new().run(&["man"]).stdout;
    assert!(
        page.contains(".TH skills-audit 1") && page.contains("Exit status") && page.contains(r"\-\-fail\-on"),
        "{page}"
    );
    assert!(COMMANDS.iter().all(|command| page.contains(&format!(r"skills\-audit\-{command}"))), "{page}");
}
