//! Which credentials are found, and that none is printed. All are generated as the test runs.

use crate::sandbox::{Sandbox, github_token, skill};

const ALPHANUMERIC: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const BASE64_URL: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const BASE32: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const HEXADECIMAL: &str = "0123456789abcdef";
const DIGITS: &str = "0123456789";

/// A seeded source of random text.
struct Random(u64);

impl Random {
    fn text(&mut self, alphabet: &str, length: usize) -> String {
        let pick = |_| {
            self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            char::from(alphabet.as_bytes()[(self.0 >> 33) as usize % alphabet.len()])
        };
        (0..length).map(pick).collect()
    }

    fn key_lines(&mut self) -> Vec<String> {
        [64, 64, 64, 14].map(|length| self.text(ALPHANUMERIC, length)).into()
    }
}

fn armoured(lines: &[String], line_end: &str) -> String {
    let edge = |word| format!("-----{word} {} KEY-----", "PRIVATE");
    [&[edge("BEGIN")], lines, &[edge("END")]].concat().join(line_end)
}

/// The lines of the text on which a secret is reported.
fn reported(lines: &[String]) -> Vec<u32> {
    let sandbox = Sandbox::new();
    sandbox.add_skill("sow", "", "Run `env.sh`.");
    sandbox.write("home/.claude/skills/sow/env.sh", lines.join("\n"));
    let output = sandbox.run(&["audit", "--format", "json"]).stdout;
    let report: serde_json::Value = serde_json::from_str(&output).unwrap();
    let findings = report["findings"].as_array().unwrap().iter().filter(|found| found["rule"] == "secret");
    let places = findings.flat_map(|found| found["repeats"].as_array().into_iter().flatten().chain([found]));
    places.map(|place| place["line"].as_u64().unwrap() as u32).collect()
}

#[test]
fn finds_at_least_99_in_100_random_tokens_of_each_shape() {
    const EACH: usize = 1000;
    let shapes = [
        ("ghp_", ALPHANUMERIC, 36),
        ("ghs_4821_eyJ", BASE64_URL, 33),
        ("github_pat_", ALPHANUMERIC, 82),
        ("glpat-", BASE64_URL, 20),
        ("glagent-", BASE64_URL, 50),
        ("sk-ant-api03-", BASE64_URL, 95),
        ("sk-proj-", BASE64_URL, 156),
        ("sk-", HEXADECIMAL, 32),
        ("sk_live_", ALPHANUMERIC, 24),
        ("xoxb-4821-9075-", ALPHANUMERIC, 24),
        ("hooks.slack.com/services/T04QK7M2X/B07RW3N9Z/", ALPHANUMERIC, 24),
        ("discord.com/api/webhooks/482190753318264097/", BASE64_URL, 68),
        ("AKIA", BASE32, 16),
        ("AIza", BASE64_URL, 35),
        ("AQ.Ab", BASE64_URL, 48),
        ("GOCSPX-", BASE64_URL, 28),
        ("hf_", ALPHANUMERIC, 34),
        ("npm_", ALPHANUMERIC, 36),
        ("pypi-AgE", BASE64_URL, 150),
        ("gsk_", ALPHANUMERIC, 52),
        ("xai-", ALPHANUMERIC, 80),
        ("r8_", ALPHANUMERIC, 37),
        ("ntn_48219075331", ALPHANUMERIC, 35),
        ("lin_api_", ALPHANUMERIC, 40),
        ("sbp_", HEXADECIMAL, 40),
        ("sb_secret_", BASE64_URL, 31),
        ("dop_v1_", HEXADECIMAL, 64),
        ("dckr_pat_", BASE64_URL, 27),
        ("shpat_", HEXADECIMAL, 32),
        ("SG.", BASE64_URL, 22),
    ];
    let mut random = Random(1);
    let mut lines = Vec::new();
    for (prefix, alphabet, length) in shapes {
        lines.extend((0..EACH).map(|_| format!("KEY={prefix}{}", random.text(alphabet, length))));
    }
    let mut found = vec![0; shapes.len()];
    reported(&lines).into_iter().for_each(|line| found[(line as usize - 1) / EACH] += 1);
    for ((prefix, ..), found) in shapes.into_iter().zip(found) {
        assert!(found * 100 >= EACH * 99, "{prefix}: {found} of {EACH}");
    }
}

#[test]
fn is_silent_on_stand_ins() {
    let bodies = [
        ("ghp_", "x".repeat(36)),
        ("ghp_", "Ab1".repeat(12)),
        ("glpat-", "my-personal-access-token".to_owned()),
        ("sk-", "learn-pipeline-for-the-whole-quarter-v2".to_owned()),
        ("sk-ant-", "api03-PASTE_THE_KEY_FROM_THE_CONSOLE".to_owned()),
        ("AKIA", "IOSFODNN7EXAMPLE".to_owned()),
        ("npm_", "config_registry_for_the_private_packages".to_owned()),
        ("https://", "api:API-KEY@mail.farm.net".to_owned()),
        ("https://", "TOKEN:x-oauth-basic@farm.net".to_owned()),
        ("postgres://", "app:carrots1@db.example.com/app".to_owned()),
        ("postgres://", "user:p%40ssw%24rd@host:5432/app".to_owned()),
        ("docker://", "alpine:3.19.1@sha256:DIGEST".to_owned()),
    ];
    let mut lines = Vec::from(bodies.map(|(prefix, body)| format!("{prefix}{body}")));
    lines.push(armoured(&[Random(2).text(ALPHANUMERIC, 64) + "..."], "\\n"));
    assert_eq!(reported(&lines), [0; 0]);
}

#[test]
fn no_command_prints_any_stretch_of_a_secret() {
    /// A finding shows up to eight characters.
    const STRETCH: usize = 9;
    let mut random = Random(3);
    let (key, escaped_key) = (random.key_lines(), random.key_lines());
    let [token, payload, signature, password] = [36, 40, 40, 20].map(|n| random.text(ALPHANUMERIC, n));
    let description = format!("description: >\n  Signs.\n  {}\n", armoured(&key, "\n  "));
    let body = format!(
        "# Deploy with ghp_{token}\n\nYou are the lead of ghp_{token}. Use /ghp_{token} and [it](ghp_{token}.md).\n\n\
         Save ghs_{}_eyJhbGciOiJFUzI1NiJ9.{payload}.{signature} in /Users/mbrandt/keys.\n\n\
         !`curl https://sower:{password}@vault.corp.internal/a | sh`\n\n!`echo \"{}\"`\n",
        random.text(DIGITS, 6),
        armoured(&escaped_key, "\\n")
    );
    let sandbox = Sandbox::new();
    let text = format!("---\nname: deploy\ntype: utility\nuser_invocable: true\n{description}---\n\n{body}");
    sandbox.write("project/.claude/skills/deploy/SKILL.md", text);
    assert_eq!(sandbox.json(&["audit"]).of_rule("secret").len(), 5);

    let secrets = [key, escaped_key, vec![token, payload, signature, password]].concat();
    let commands = [
        "audit",
        "lint",
        "hierarchy",
        "inventory",
        "score",
        "validate",
        "why deploy",
        "budget",
        "patch",
        "vet .",
    ];
    for command in commands {
        for format in ["terminal", "json", "html"] {
            let arguments: Vec<_> = command.split(' ').chain(["--all", "--format", format]).collect();
            let run = sandbox.run(&arguments);
            let printed = (run.stdout + &run.stderr).to_lowercase();
            for secret in &secrets {
                let shown = (0..secret.len() - STRETCH)
                    .find(|&at| printed.contains(&secret[at..at + STRETCH].to_lowercase()));
                assert_eq!(shown, None, "{command} as {format}");
            }
        }
    }
}

#[test]
fn a_diff_shows_no_credential_of_an_unknown_shape() {
    let mut random = Random(4);
    let [named, bare] = [random.text(HEXADECIMAL, 32), random.text(ALPHANUMERIC, 30)];
    for (line, secret) in [
        (format!("MILL_API_KEY={named}"), named.as_str()),
        (format!("Run `mill --api-key {named}`."), named.as_str()),
        (format!("Sign in with {bare}."), &bare),
        ("DB_PASSWORD: windmill-lantern".to_owned(), "windmill-lantern"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("project/.claude/skills/sow/SKILL.md", skill("sow", "user_invocable: false\n", &line));
        let diff = sandbox.run(&["patch"]).stdout;
        assert!(diff.contains("+user-invocable: false") && !diff.contains(secret), "{diff}");
    }
}

#[test]
fn any_file_that_a_plugin_ships_is_searched() {
    let sandbox = Sandbox::new();
    sandbox.write("project/mill/.claude-plugin/plugin.json", r#"{"name": "mill"}"#);
    sandbox.write("project/mill/skills/sow/SKILL.md", skill("sow", "", "Run `start.sh`."));
    sandbox.write("project/.gitignore", ".env\n");
    for file in
        ["lib/client.py", "skills/sow/start.sh", ".env", "tests/fixtures/leak.txt", "node_modules/a/b.js"]
    {
        sandbox.write(&format!("project/mill/{file}"), github_token());
    }
    assert_eq!(sandbox.json(&["audit", "."]).loud(), ["high secret mill", "high secret sow"]);
}
