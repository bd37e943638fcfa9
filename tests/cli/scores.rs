//! `score`, and the tables of checks in the manual.

mod damage;
mod pai;

use std::fmt::Write;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, checkout, github_token};

const WHAT: &str = "Sorts packets of garden seeds by sowing month, depth and spacing.";
const WHEN: &str = "Use when the user plans a bed or asks what to sow.";
const STEPS: &str = "1. Read the packet list in `seeds.csv`.\n2. Group the seeds by sowing month.\n\
    3. Flag each packet older than 3 years, unless it is sealed.\n";
const EXAMPLES: &str = "## Examples\n\n- \"What can I sow in March?\"\n\n## Output\n\n\
    Return a table with seed, month and depth.\n\nDone when every packet has a month.\n";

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
