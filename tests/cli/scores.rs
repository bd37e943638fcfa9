//! `score`, `validate` and the PAI rules.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, checkout, github_token};

const WHAT: &str = "Sorts packets of garden seeds by sowing month, depth and spacing.";
const WHEN: &str = "Use when the user plans a bed or asks what to sow.";
const STEPS: &str = "1. Read the packet list in `seeds.csv`.\n2. Group the seeds by sowing month.\n\
    3. Flag each packet older than 3 years, unless it is sealed.\n";
const EXAMPLES: &str = "## Examples\n\n- \"What can I sow in March?\"\n\n## Output\n\n\
    Return a table with seed, month and depth.\n\nDone when every packet has a month.\n";

const ROUTE: &str = "## Workflow Routing (SYSTEM PROMPT)\n\n**When user requests sowing:**\n\
    Examples: \"sow the beans\", \"plant these seeds\", \"start my tomatoes\"\n\
    → **READ:** ${PAI_DIR}/skills/garden/workflows/sow.md\n→ **EXECUTE:** Plan the sowing\n\n";
const ACTIVATION: &str = "## When to Activate This Skill\n\n\
    - \"garden\", \"run garden\", \"quick garden check\", \"garden plan for [bed]\"\n\
    - \"allotment\", \"I need to fill a bed\", \"find a sowing date\"\n\n";
const WORKFLOW: &str = "# Sow\n\n**Purpose:** plan a sowing.\n\n**When to Use:** before spring.\n\n\
    1. Pick the bed.\n\nExample: beans give a date and a depth.\n";

fn add(sandbox: &Sandbox, name: &str, description: &str, body: &str) {
    let text = format!("---\nname: {name}\ndescription: '{description}'\n---\n\n{body}\n");
    sandbox.write(&format!("home/.claude/skills/{name}/SKILL.md"), text);
}

fn add_file(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write(&format!("home/.claude/skills/{path}"), text);
}

fn with_good_skill() -> Sandbox {
    let sandbox = Sandbox::new();
    add(&sandbox, "seeds", &format!("{WHAT} {WHEN}"), &format!("{STEPS}\n{EXAMPLES}"));
    sandbox
}

fn classic(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    add(
        &sandbox,
        "garden",
        "Plans gardens. USE WHEN sowing, planting, weeding, pruning or harvesting.",
        body,
    );
    add_file(&sandbox, "garden/workflows/sow.md", WORKFLOW);
    sandbox
}

fn title_case(routes: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    add(
        &sandbox,
        "Garden",
        "Plans gardens. USE WHEN sowing OR weeding.",
        &format!("## Workflow Routing\n\n{routes}"),
    );
    add_file(&sandbox, "Garden/Workflows/SowSeeds.md", WORKFLOW);
    sandbox
}

fn review(description: &str, body: &str) -> Value {
    let sandbox = Sandbox::new();
    add(&sandbox, "seeds", description, body);
    sandbox.json(&["score"]).report["reviews"][0].clone()
}

fn dimension(review: &Value, name: &str) -> u64 {
    let dimensions = review["dimensions"].as_array().unwrap();
    dimensions.iter().find(|dimension| dimension["name"] == name).unwrap()["score"].as_u64().unwrap()
}

#[test]
fn cases() {
    crate::cases::run_file("scores.toml");
}

#[test]
fn cases_of_substance_and_style() {
    crate::cases::run_file("scoring.toml");
}

#[test]
fn a_review_gives_evidence_and_a_fix_for_each_lost_point() {
    let sandbox = Sandbox::new();
    add(
        &sandbox,
        "seeds",
        WHAT,
        &format!(
            "{STEPS}\nRead [the chart](references/chart.md) for depths.\n\n- Soil types\n- Companion planting"
        ),
    );
    let run = sandbox.run(&["score", "seeds"]);
    assert_eq!(run.status, 0);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn many_skills_are_ranked() {
    let sandbox = with_good_skill();
    add(&sandbox, "helper", "Helps with things.", "Be helpful and do your best.");
    add(&sandbox, "labels", "Prints seed labels.", "Print one label for each packet.");
    add(&sandbox, "packets", WHAT, STEPS);
    let run = sandbox.run(&["score"]);
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
    assert_eq!(sandbox.run(&["score", "--all"]).stdout.matches("## Skill Score: ").count(), 4);
}

#[test]
fn a_ranking_flags_high_findings() {
    let sandbox = with_good_skill();
    add(
        &sandbox,
        "leaky",
        &format!("{WHAT} {WHEN}"),
        &format!("{STEPS}4. Send {}.\n\n{EXAMPLES}", github_token()),
    );
    let shown = sandbox.run(&["score"]).stdout;
    assert!(shown.contains("| leaky | Qualified (⚠️ 1 High finding) |"), "{shown}");
    assert!(shown.contains("| seeds | Qualified |"), "{shown}");
}

#[test]
fn a_long_ranking_is_cut_and_says_so() {
    let sandbox = Sandbox::new();
    (0..60).for_each(|number| add(&sandbox, &format!("seeds-{number}"), WHAT, STEPS));
    for command in ["score", "validate"] {
        let shown = sandbox.run(&[command]).stdout;
        assert_eq!(shown.matches("| seeds-").count(), 50);
        assert!(shown.contains("10 skills left out"), "{shown}");
        assert_eq!(sandbox.json(&[command]).report["ranking"].as_array().unwrap().len(), 60);
    }
}

#[test]
fn empty_headings_and_stuffed_keywords_earn_nothing() {
    let hollow = review(
        "Use when use when seeds seeds seeds seeds trigger packets packets packets workflow.",
        "## Workflow\n\n1. Step one\n2. Step two\n3. Step three\n\n## Examples\n\n## Output\n\nOutput example.\n\n## Success Criteria\n",
    );
    assert_eq!(hollow["verdict"], "not_qualified");
    assert_eq!(dimension(&hollow, "Workflow") + dimension(&hollow, "Examples and outputs"), 0);
    assert!(dimension(&hollow, "Triggering") <= 2);
}

/// The check that is named, from a skill's review.
fn check<'a>(review: &'a Value, name: &str) -> &'a Value {
    let dimensions = review["dimensions"].as_array().unwrap().iter();
    dimensions
        .flat_map(|part| part["checks"].as_array().unwrap())
        .find(|check| check["name"] == name)
        .unwrap()
}

#[test]
fn a_list_of_topics_does_not_qualify_under_the_right_headings() {
    let body = "## Workflow\n\n1. Assess soil needs\n2. Select suitable seeds\n3. Plan sowing dates\n\n\
        ## Capabilities\n\n- Crop rotation per ISO 22000\n- Companion planting\n- Use `frost-watch`\n\n\
        ## Output\n\n- Sowing plans\n- Seed lists\n\n## Success Criteria\n\n- Healthy plants";
    let review = review(&format!("{WHAT} {WHEN}"), body);
    assert_eq!(review["verdict"], "not_qualified");
    assert_eq!(check(&review, "Something to carry out")["outcome"], "lost");
}

#[test]
fn a_fluent_account_of_the_skill_does_not_qualify() {
    let body = "This skill empowers the assistant to plan gardens of every size with ease and confidence.\n\n\
        ## How It Works\n\n1. **Analysis**: The skill studies the request to find the plants that are wanted.\n\
        2. **Planning**: A sowing plan is drawn up in line with established gardening practice.\n\
        3. **Delivery**: The finished plan is presented to the gardener in a clear format.\n\n\
        ## Examples\n\nUser request: \"plan my vegetable bed\"\n\n\
        ```bash\n# Gather the seed packets here\n# Sort them by their month\n```";
    let review = review(&format!("{WHAT} {WHEN}"), body);
    assert_ne!(review["verdict"], "qualified");
    assert_eq!(check(&review, "Written for its task")["outcome"], "lost");
}

#[test]
fn a_dense_reference_qualifies_with_no_steps() {
    let body = "| Crop | Depth | Earliest |\n|---|---|---|\n| Bean | 5 cm | soil at 12 °C |\n\
        | Pea | 4 cm | soil at 7 °C |\n| Leek | 1 cm | 10 weeks before the last frost |\n\n\
        Lettuce does not germinate above 25 °C.\n\nParsnip seed is good for only 1 year.";
    assert_eq!(review(&format!("{WHAT} {WHEN}"), body)["verdict"], "qualified");
}

#[test]
fn text_that_siblings_share_earns_nothing_unless_they_are_copies() {
    let verdict = |describe: &dyn Fn(&str) -> String| {
        let sandbox = Sandbox::new();
        for crop in ["bean", "pea", "leek", "kale", "beet"] {
            let body = format!("{}\n{EXAMPLES}", STEPS.replace("packet", &format!("{crop} packet")));
            add(&sandbox, &format!("{crop}-sower"), &describe(crop), &body);
        }
        let ranked = sandbox.json(&["score"]).report["ranking"][0].clone();
        let alone = sandbox.json(&["score", ranked["skill"].as_str().unwrap()]).report["ranking"][0].clone();
        assert_eq!(ranked, alone);
        ranked["verdict"].clone()
    };
    assert_eq!(verdict(&|crop| format!("Sows {crop} rows by month. {WHEN}")), "not_qualified");
    assert_eq!(verdict(&|_| format!("{WHAT} {WHEN}")), "qualified");
}

#[test]
fn the_plugins_of_a_marketplace_are_siblings() {
    let sandbox = Sandbox::new();
    let crops = ["bean", "pea", "leek", "kale", "beet"];
    let plugins = crops.map(|crop| json!({ "name": crop, "source": format!("./plugins/{crop}") }));
    let marketplace = json!({ "name": "garden", "owner": { "name": "Ada" }, "plugins": plugins });
    sandbox.write("project/.claude-plugin/marketplace.json", marketplace.to_string());
    for crop in crops {
        sandbox.write(
            &format!("project/plugins/{crop}/skills/{crop}/SKILL.md"),
            format!(
                "---\nname: {crop}\ndescription: Sows {crop} rows by month. {WHEN}\n---\n{STEPS}\n{EXAMPLES}"
            ),
        );
    }
    let report = sandbox.json(&["score", "plugins/pea/skills/pea/SKILL.md"]).report;
    assert_eq!(check(&report["reviews"][0], "Written for its task")["points"], 3);
    assert_eq!(report["reviews"][0]["verdict"], "not_qualified");
}

#[test]
fn a_vague_body_defines_no_result_in_general_words() {
    let steps: String =
        ["soil", "light", "water", "wind", "frost", "pest", "weed", "shade", "slope", "drainage"]
            .map(|topic| format!("1. Review the {topic} situation with all stakeholders\n"))
            .concat();
    let outcome = |last: &str| {
        let review = review(&format!("{WHAT} {WHEN}"), &format!("{steps}1. {last}"));
        check(&review, "Success criteria")["outcome"].clone()
    };
    assert_eq!(outcome("Verify that the whole garden plan works as expected"), "lost");
    assert_eq!(outcome("Verify that `plan.csv` has a row for each bed"), "met");
}

#[test]
fn wrapped_lines_and_line_ends_do_not_change_a_score() {
    let body = format!("{STEPS}\n{EXAMPLES}");
    let total = |body: &str| review(&format!("{WHAT} {WHEN}"), body)["total_score"].clone();
    assert_eq!(total(&body.replace(" the ", "\n   the ")), total(&body));
    assert_eq!(total(&body.replace('\n', "\r\n")), total(&body));
}

#[test]
fn a_misspelt_route_is_mended_in_the_skill_s_style() {
    let fixes = |route: &str, file: &str| {
        let sandbox =
            title_case(&format!("- \"sow\" → `Workflows/SowSeeds.md`\n- \"weed\" → `Workflows/{route}`"));
        add_file(&sandbox, &format!("Garden/Workflows/{file}"), WORKFLOW);
        let report = sandbox.json(&["audit"]);
        assert_eq!(report.loud(), ["high route-dead Garden"]);
        report.of_rule("route-dead")[0].fix.clone()
    };
    assert_eq!(fixes("WeedBed.md", "WeedBeds.md"), "Point the route at this skill's `Workflows/WeedBeds.md`");
    assert_eq!(fixes("WeedBeds.md", "weed-beds.md"), "Rename `Workflows/weed-beds.md` to `WeedBeds.md`");
    assert_eq!(fixes("WeedBeds.md", "weedbeds.md"), "Rename `Workflows/weedbeds.md` to `WeedBeds.md`");
}

#[test]
fn full_marks_never_stand_above_an_unexplained_count_of_faults() {
    let sandbox = title_case("- \"sow\" → `Workflows/SowSeeds.md`");
    add_file(&sandbox, "Garden/Workflows/Prune.md", WORKFLOW);
    let shown = sandbox.run(&["validate", "--ignore", "workflow-orphan"]).stdout;
    assert!(shown.contains("Routing Validation: 10/10") && shown.contains("Prune.md`); ignored"), "{shown}");
    assert!(shown.contains("Documentation: 10/10") && shown.contains("Orphan files: 0"), "{shown}");
    assert!(shown.contains("Activation Triggers: 10/10") && !shown.contains("/8"), "{shown}");
}

#[test]
fn content_counts_under_any_heading() {
    let body =
        format!("## Alpha\n\n{STEPS}\n{}", EXAMPLES.replace("Examples", "Beta").replace("Output", "Gamma"));
    assert_eq!(review(&format!("{WHAT} Reach for it while planning a bed."), &body)["total_score"], 35);
}

#[test]
fn another_language_is_not_failed() {
    let sandbox = Sandbox::new();
    add(
        &sandbox,
        "zhongzi",
        "按播种月份、深度和间距整理种子。当用户规划菜园时使用。",
        "先读取 `seeds.csv` 中的种子清单。\n\n再按播种月份把所有种子分组。\n\n如果种子超过 3 年，就单独列出。",
    );
    add(
        &sandbox,
        "saat",
        "Sortiert das Saatgut nach dem Monat und der Tiefe für die Aussaat.",
        "Lies die Liste mit den Tüten aus `seeds.csv`.\n\nOrdne die Samen nach dem Monat der Aussaat.\n\n\
         Markiere die Tüten, die älter als 3 Jahre sind.",
    );
    let report = sandbox.json(&["score"]);
    assert!(report.report["ranking"].as_array().unwrap().iter().all(|rank| rank["verdict"] == "qualified"));
    assert!(format!("{:?}", report.not_verified).contains("Conditions and limits"));
}

#[test]
fn bulk_and_useless_resources_cost_points() {
    let sandbox = with_good_skill();
    let notes: String =
        (0..600).map(|row| format!("Bed {row} drains slowly after a week of heavy autumn rain.\n")).collect();
    add(
        &sandbox,
        "seeds",
        &format!("{WHAT} {WHEN}"),
        &format!("{STEPS}\n{EXAMPLES}\nSee `references/beds.md`.\n\n{notes}"),
    );
    add_file(&sandbox, "seeds/references/beds.md", &notes);
    add_file(&sandbox, "seeds/scripts/.gitkeep", "");
    let review = &sandbox.json(&["score"]).report["reviews"][0];
    let scores =
        ["Progressive disclosure", "Resources", "Maintainability"].map(|name| dimension(review, name));
    assert_eq!(scores, [1, 1, 3]);
}

#[test]
fn a_skill_that_cannot_be_parsed_fails_with_the_cause() {
    let broken: [(&[u8], &str); 3] = [
        (b"---\nname: seeds\ndescription: \"Sorts\n---\n1. Sort the seeds.", "YAML"),
        (b"1. Sort the seeds.", "frontmatter"),
        (b"\0\x01\x02\0\0\0\xff\0", "binary"),
    ];
    for (content, cause) in broken {
        let sandbox = Sandbox::new();
        sandbox.write("home/.claude/skills/seeds/SKILL.md", content);
        for (command, verdict) in [("score", "not_qualified"), ("validate", "non_compliant")] {
            assert_eq!(sandbox.run(&[command]).status, 1);
            let rank = sandbox.json(&[command]).report["ranking"][0].to_string();
            assert!(rank.contains(verdict) && rank.contains(cause), "{rank}");
        }
    }
}

#[test]
fn quoted_evidence_hides_secrets() {
    let token = github_token();
    let sandbox = classic(&format!(
        "{ROUTE}## When to Activate This Skill\n\n- \"run {token}\"\n\n1. Send {token} along."
    ));
    for command in ["score", "validate"] {
        assert!(!sandbox.run(&[command, "--format", "json"]).stdout.contains(&token));
    }
}

#[test]
fn a_validation_has_the_shape_of_pai_s_report() {
    let dead = ROUTE.replace("## Workflow Routing (SYSTEM PROMPT)\n\n", "").replace("sow.md", "prune.md");
    let sandbox = classic(&format!("## Background\n\nGardens need planning.\n\n{ROUTE}{dead}{ACTIVATION}"));
    add_file(&sandbox, "garden/workflows/Weed_Beds.md", WORKFLOW);
    let run = sandbox.run(&["validate", "garden"]);
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn a_route_counts_in_any_syntax() {
    for routes in [
        "| Workflow | Trigger | File |\n|---|---|---|\n| **SowSeeds** | \"sow\" | `Workflows/SowSeeds.md` |",
        "| Trigger | Workflow |\n|---|---|\n| \"sow\" | SowSeeds |",
        "- Start a bed -> [sowing](Workflows/SowSeeds.md), which writes `plan.md`",
        "### Sowing\n**File:** `~/.claude/skills/Garden/Workflows/SowSeeds.md`\n**Triggers:** \"sow\"",
        "Pick one.\n\n## Available\n\n| Trigger | Workflow |\n|---|---|\n| \"sow\" | `Workflows/SowSeeds.md` |",
    ] {
        assert_eq!(title_case(routes).json(&["audit"]).loud(), [""; 0], "{routes}");
    }
}

#[test]
fn a_dead_route_is_one_finding() {
    let table = "| Trigger | Workflow |\n|---|---|\n| \"sow\" | `Workflows/SowSeeds.md` |\n";
    for routes in [
        format!("{table}| \"weed\" | `Workflows/Weed.md` |"),
        format!("{table}| \"weed\" | WeedBeds |"),
        table.replace("Workflows/", "workflows/"),
    ] {
        assert_eq!(title_case(&routes).json(&["audit"]).loud(), ["high route-dead Garden"], "{routes}");
    }
    let to_skill = title_case(&format!("{table}| \"weed\" | `Weeding/SKILL.md` |")).json(&["audit"]);
    assert_eq!([to_skill.of_rule("route-dead").len(), to_skill.of_rule("file-missing").len()], [1, 0]);
    let elsewhere = title_case(&format!("{table}\n## Notes\n\nRead [more](Workflows/Weed.md)."));
    assert_eq!(elsewhere.json(&["audit"]).loud(), ["high file-missing Garden"]);
}

#[test]
fn classic_routes_and_triggers_must_be_complete() {
    assert_eq!(classic(&format!("{ROUTE}{ACTIVATION}")).json(&["audit"]).loud(), [""; 0]);
    let weak = classic(&format!("{}{ACTIVATION}", ROUTE.replace("${PAI_DIR}/skills/garden/", "")));
    assert_eq!(weak.json(&["audit"]).loud(), ["medium route-weak garden"]);
    let few = classic(&format!("{ROUTE}## When to Activate This Skill\n\n- \"garden\"\n- \"run garden\""));
    assert_eq!(few.json(&["audit"]).loud(), ["medium triggers-incomplete garden"]);
    assert_eq!(few.json(&["audit", "--convention", "none"]).loud(), [""; 0]);
}

#[test]
fn a_preposition_may_leave_its_target_open() {
    let fixes = |last: &str| {
        let phrases = format!("- \"run garden\", \"quick garden check\", \"allotment\", \"{last}\"");
        let report = classic(&format!("{ROUTE}## When to Activate This Skill\n\n{phrases}")).json(&["audit"]);
        report.of_rule("triggers-incomplete").iter().map(|found| found.fix.clone()).collect::<Vec<_>>()
    };
    assert_eq!(fixes("Draw a bed plan for..."), [""; 0]);
    assert!(fixes("Draw a bed plan")[0].contains("one that names a target after"));
}

#[test]
fn one_sign_does_not_adopt_pai_but_an_installation_does() {
    let sandbox = Sandbox::new();
    add(&sandbox, "Garden", WHAT, STEPS);
    add(&sandbox, "triage", WHAT, "## Workflow Routing\n\nSend each ticket to its queue.");
    assert_eq!(sandbox.json(&["audit"]).loud(), [""; 0]);
    add(&sandbox, "CORE", "House rules.", "Read `SKILL-STRUCTURE-AND-ROUTING.md`.");
    add_file(&sandbox, "CORE/SKILL-STRUCTURE-AND-ROUTING.md", "# Structure");
    assert_eq!(sandbox.json(&["audit"]).of_rule("triggers-incomplete").len(), 2);
}

#[test]
fn pai_dir_is_searched() {
    let mut sandbox = classic(&format!("{ROUTE}{ACTIVATION}"));
    std::fs::rename(sandbox.path("home/.claude"), sandbox.path("home/pai")).unwrap();
    sandbox.set_variable("PAI_DIR", sandbox.path("home/pai").to_str().unwrap());
    assert_eq!(
        sandbox.json(&["validate", "garden"]).report["validations"][0]["routing"]["routed_workflows"],
        1
    );
}

/// Each part's checks with the most that they cost, from what the binary reports.
fn scoring_table(parts: &Value, heading: &str) -> String {
    let mut table = format!("| {heading} | Checks |\n|---|---|\n");
    let describe = |check: &Value| {
        let name = check["name"].as_str().unwrap();
        let mark = match check["gravity"].as_str() {
            Some("critical") => "**",
            Some("major") if heading == "Category" => "*",
            _ => "",
        };
        format!("{mark}{name}{mark} {}", check["at_stake"])
    };
    for part in parts.as_array().unwrap() {
        let checks: Vec<_> = part["checks"].as_array().unwrap().iter().map(describe).collect();
        writeln!(table, "| {} | {} |", part["name"].as_str().unwrap(), checks.join(", ")).unwrap();
    }
    table
}

#[test]
fn the_manual_has_the_current_scoring_tables() {
    let sandbox = with_good_skill();
    let rubric = scoring_table(&sandbox.json(&["score"]).report["reviews"][0]["dimensions"], "Dimension");
    let pai = scoring_table(&sandbox.json(&["validate"]).report["validations"][0]["categories"], "Category");
    let path = checkout("docs/scoring.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let mut current = page.clone();
    for (name, table) in [("rubric", rubric), ("pai", pai)] {
        let opening = format!("<!-- generated: {name} -->\n");
        let start = current.find(&opening).unwrap() + opening.len();
        let end = start + current[start..].find("<!-- end -->").unwrap();
        current.replace_range(start..end, &format!("\n{table}\n"));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, current).unwrap();
    }
    assert!(
        page == current,
        "docs/scoring.md is stale; run `UPDATE_DOCS=1 cargo test --test cli scoring_tables`"
    );
}

#[derive(Clone, Debug)]
struct Draft {
    when: &'static str,
    steps: Vec<&'static str>,
    is_numbered: bool,
    examples: Vec<&'static str>,
    scaffold: &'static str,
}

impl Draft {
    fn add_to(&self, sandbox: &Sandbox, name: &str) {
        let mark = if self.is_numbered { "1." } else { "-" };
        let steps: Vec<_> = self.steps.iter().map(|step| format!("{mark} {step}")).collect();
        let body = format!(
            "## Method\n\n{}\n\n{}\n\n{}",
            steps.join("\n"),
            self.examples.join("\n\n"),
            self.scaffold
        );
        add(sandbox, name, format!("{WHAT} {}", self.when).trim(), &body);
    }
}

fn good_drafts() -> impl Strategy<Value = Draft> {
    let whens = vec![WHEN, "Triggers on questions about sowing.", "Ideal for planning beds, pots or rows."];
    let steps = vec![
        "Read the packet list in `seeds.csv`.",
        "Group the seeds by sowing month.",
        "Flag each packet older than 3 years.",
        "Then compare the spacing with the bed's width.",
        "Verify that no packet is listed twice.",
        "Write a table of seeds and dates.",
    ];
    let examples = vec![
        "## Examples\n\n- \"What can I sow in March?\"",
        "Example request: \"sort my seed box\".",
        "## Output\n\nSeed, month and depth, one row each.",
        "## Success Criteria\n\nEvery packet has a month.",
    ];
    (select(whens), subsequence(steps, 3..=6), any::<bool>(), subsequence(examples, 1..=4)).prop_map(
        |(when, steps, is_numbered, examples)| Draft { when, steps, is_numbered, examples, scaffold: "" },
    )
}

fn scaffolds() -> impl Strategy<Value = &'static str> {
    select(vec![
        "[TODO: add the limits]",
        "## Examples\n\n[TODO: add a request such as \"sort my seeds\"]",
        "## Output\n\nTODO: return a table of seeds",
        "1. [TODO: Verify that each packet is listed]",
    ])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damage_never_raises_a_score(good in good_drafts(), scaffold in scaffolds()) {
        let damaged = [
            Draft { steps: Vec::new(), ..good.clone() },
            Draft { steps: vec!["Seed sorting", "Spacing checks", "Bed planning"], ..good.clone() },
            Draft { examples: Vec::new(), ..good.clone() },
            Draft { when: "", ..good.clone() },
            Draft { scaffold, ..good.clone() },
        ];
        let sandbox = Sandbox::new();
        good.add_to(&sandbox, "good");
        for (number, draft) in damaged.iter().enumerate() {
            draft.add_to(&sandbox, &format!("damaged-{number}"));
        }
        let report = sandbox.json(&["score"]).report;
        let ranking = report["ranking"].as_array().unwrap();
        let original = ranking.iter().find(|rank| rank["skill"] == "good").unwrap();
        prop_assert_ne!(&original["verdict"], "not_qualified");
        for rank in ranking {
            prop_assert!(rank["total_score"].as_u64() <= original["total_score"].as_u64(), "{rank} beats {original}");
        }
    }
}
