//! Which skills are reported as doing the same job, and which look-alikes are not.

use crate::sandbox::{Sandbox, github_token};

const PRUNES: &str = "Prunes apple trees in winter. Use when an orchard is overgrown.";
const PRUNING: &str = "\
1. Walk round the apple tree and mark every dead, diseased or crossing branch.
2. Saw each marked branch off just outside its collar, undercutting heavy limbs.
3. Thin the crown until a hat could be thrown through the middle of it.
4. Shorten last summer's leaders by a third, to a bud that faces outward.
5. Burn the cankered wood and chip the remainder for the orchard paths.";
const TRIMS: &str = "Winter pruning for overgrown apple trees in an orchard.";
const TRIMMING: &str = "\
Start with dead and diseased wood, then take out any branch that is crossing another.
Heavy limbs need an undercut first; leave the collar on the tree when you saw.
Open the crown of the apple, and shorten the leaders to an outward bud.
Cankered wood must leave the orchard.";
const HOUSE_RULES: &str = "\
Before starting, read the allotment society's handbook and note the plot number.
Record every tool borrowed from the shed in the ledger that hangs by the door.
Never work alone after dusk, and close both gates behind you when leaving.
When finished, write a short summary for the committee and pin it to the board.
Report any accident to the warden on the same day, however small it seems.";

fn add(sandbox: &Sandbox, folder: &str, description: &str, body: &str) {
    let name = folder.rsplit('/').next().unwrap();
    let text = format!("---\nname: {name}\ndescription: {description}\n---\n\n{body}\n");
    sandbox.write(&format!("{folder}/SKILL.md"), text);
}

/// The user's Claude Code skills, each as its name, description and body.
fn installed(skills: &[(&str, &str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, description, body) in skills {
        add(&sandbox, &format!("home/.claude/skills/{name}"), description, body);
    }
    sandbox
}

fn overlaps(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    sandbox.json(arguments).of_rule("overlap").iter().map(|finding| finding.message.clone()).collect()
}

#[track_caller]
fn assert_no_overlap(sandbox: &Sandbox) {
    assert_eq!(overlaps(sandbox, &["inventory"]), [""; 0]);
}

#[test]
fn copies_make_one_cluster_however_they_were_saved() {
    let edited = PRUNING.replace("by a third", "by half");
    let sandbox = installed(&[
        ("apples", PRUNES, PRUNING),
        ("orchard", PRUNES, &PRUNING.replace('\n', "\r\n")),
        ("winter-work", TRIMS, &edited),
    ]);
    insta::assert_debug_snapshot!(overlaps(&sandbox, &["audit"]));
}

#[test]
fn many_edited_copies_are_not_taken_for_a_template() {
    let sandbox = Sandbox::new();
    for number in 0..40 {
        let body = format!("# Row {number} of the orchard\n\n{PRUNING}");
        add(&sandbox, &format!("home/.claude/skills/row-{number}"), PRUNES, &body);
    }
    let found = overlaps(&sandbox, &["audit"]);
    assert!(found.len() == 1 && found[0].contains("and 34 more"), "{found:?}");
}

#[test]
fn a_rewrapped_copy_is_a_near_copy_in_the_inventory() {
    let rewrapped = PRUNING.replace('\n', " ").replace(" the ", "\nthe ");
    let sandbox = installed(&[("apples", PRUNES, PRUNING), ("orchard", PRUNES, &rewrapped)]);
    let found = overlaps(&sandbox, &["inventory"]);
    assert!(found.len() == 1 && found[0].contains("near-copy"), "{found:?}");
}

#[test]
fn the_same_job_in_other_words_shows_only_in_the_inventory() {
    let sandbox = installed(&[("apples", PRUNES, PRUNING), ("winter-work", TRIMS, TRIMMING)]);
    assert_eq!(overlaps(&sandbox, &["audit"]), [""; 0]);
    insta::assert_debug_snapshot!(overlaps(&sandbox, &["inventory"]));
}

#[test]
fn shared_quoted_requests_are_overlap() {
    let sandbox = installed(&[
        ("rota", r#"Shares out chores. Use for "who waters today" or "swap my shift"."#, "Read the rota."),
        ("diary", r#"Keeps the calendar. Use for "swap my shift", "who waters today"."#, "Open the diary."),
    ]);
    let found = overlaps(&sandbox, &["inventory"]);
    assert!(found.len() == 1 && found[0].contains("swap my shift"), "{found:?}");
}

#[test]
fn chinese_skills_overlap_by_their_words() {
    let sandbox = installed(&[
        (
            "fapiao",
            "核对供应商发票与采购订单，标出金额差异。",
            "1. 打开供应商发票，读取编号和总金额。\n2. 逐行核对采购订单的单价和数量。\n3. 列出金额差异，交给财务审批。",
        ),
        (
            "duizhang",
            "收到供应商发票后核对采购订单，找出金额差异。",
            "先读取供应商发票的总金额，再按采购订单逐行核对数量和单价。\n金额差异汇总成表，提交财务审批。",
        ),
        ("jiaoshui", "按照天气安排菜园浇水。", "1. 查看明天的降雨预报。\n2. 清晨打开阀门二十分钟。"),
    ]);
    insta::assert_debug_snapshot!(overlaps(&sandbox, &["inventory"]));
}

#[test]
fn a_shared_template_is_no_overlap_in_a_small_or_a_large_collection() {
    let crops = ["leek", "plum", "kale", "bean", "pear", "mint", "corn", "sage"];
    for size in [2, 3, crops.len()] {
        for has_own_step in [true, false] {
            let sandbox = Sandbox::new();
            for crop in &crops[..size] {
                let description =
                    format!("Tends the {crop} bed on the society's allotment, by the house rules.");
                let step = if has_own_step { format!("Weed the {crop} bed.") } else { String::new() };
                let folder = format!("home/.claude/skills/{crop}-care");
                add(&sandbox, &folder, &description, &format!("{HOUSE_RULES}\n{step}"));
            }
            assert_no_overlap(&sandbox);
        }
    }
}

#[test]
fn copies_are_found_beneath_a_template() {
    let sandbox =
        installed(&[("apples", PRUNES, &format!("{HOUSE_RULES}\n{PRUNING}")), ("orchard", TRIMS, PRUNING)]);
    for chore in ["mowing", "digging", "raking", "sowing", "staking", "mulching"] {
        let folder = format!("home/.claude/skills/{chore}");
        add(&sandbox, &folder, &format!("Plans {chore}."), &format!("{HOUSE_RULES}\nBegin {chore}."));
    }
    let found = overlaps(&sandbox, &["audit"]);
    assert!(found.len() == 1 && found[0].starts_with("`apples` is a near-copy of `orchard`:"), "{found:?}");
}

#[test]
fn a_job_that_a_description_turns_away_is_not_a_trigger() {
    let description = "Stacks firewood. Not for winter pruning of overgrown apple trees in an orchard.";
    assert_no_overlap(&installed(&[("apples", PRUNES, PRUNING), ("apples-2", description, TRIMMING)]));
}

#[test]
fn copies_that_no_host_sees_together_are_no_overlap() {
    let sandbox = Sandbox::new();
    for folder in
        [".claude/skills/a", ".agents/skills/b", ".hermes/skills/c", ".hermes/profiles/work/skills/d"]
    {
        add(&sandbox, &format!("home/{folder}"), PRUNES, PRUNING);
    }
    assert_eq!(sandbox.json(&["audit"]).skills.len(), 4);
    assert_no_overlap(&sandbox);
}

#[test]
fn in_a_tree_folders_and_plugins_are_together_but_editions_are_not() {
    let sandbox = Sandbox::new();
    for folder in ["skills/apples", "docs/pt-BR/skills/apples", ".cursor/skills/apples"] {
        add(&sandbox, &format!("project/{folder}"), PRUNES, PRUNING);
    }
    assert_eq!(overlaps(&sandbox, &["audit", "."]), [""; 0]);
    sandbox.write("project/plugins/garden/.claude-plugin/plugin.json", r#"{"name": "garden"}"#);
    add(&sandbox, "project/plugins/garden/skills/orchard", PRUNES, PRUNING);
    assert_eq!(overlaps(&sandbox, &["audit", "."]).len(), 1);
}

#[test]
fn one_name_claimed_twice_is_only_a_conflict() {
    let sandbox = Sandbox::new();
    for category in ["fruit", "trees"] {
        add(&sandbox, &format!("home/.hermes/skills/{category}/apples"), PRUNES, PRUNING);
    }
    assert_eq!(sandbox.json(&["audit"]).of_rule("name-conflict").len(), 1);
    assert_no_overlap(&sandbox);
}

#[test]
fn evidence_never_quotes_a_secret() {
    let token = github_token();
    let (description, body) =
        (format!("Signs in as {token}."), format!("Sign in with {token} first.\n{PRUNING}"));
    let sandbox = installed(&[("apples", &description, &body), ("orchard", &description, &body)]);
    let found = overlaps(&sandbox, &["audit"]);
    assert!(found.len() == 1 && !found[0].contains(&token[10..20]), "{found:?}");
}

#[test]
fn pasted_steps_are_a_copy_under_another_description() {
    let short = "1. Lift the bulbs.\n2. Brush off the soil.\n3. Dry them.\n4. Label the crates.";
    for (description, body) in
        [("Autumn job: dries bulbs in crates.", short), ("Autumn job: thins the apple tree crown.", PRUNING)]
    {
        let sandbox = installed(&[
            ("autumn-job", description, body),
            ("tidy-plot", "Gets a plot tidy for frost.", body),
        ]);
        let found = overlaps(&sandbox, &["audit"]);
        assert!(found.len() == 1 && found[0].contains("the instructions are the same"), "{found:?}");
    }
}

#[test]
fn short_filler_steps_are_no_copy() {
    let filler = "1. Read the request.\n2. Do the work.\n3. Check the result.\n4. Report back.";
    assert_no_overlap(&installed(&[("apples", PRUNES, filler), ("logs", "Stacks firewood.", filler)]));
}

#[test]
fn evidence_quotes_whole_phrases() {
    let description = "Use to graft apple <scion>, when a rootstock splits, when a union weeps.";
    let body = "Bind the graft tightly with raffia from the bottom upwards, then seal every exposed edge with warm wax.";
    let body = format!("{body}\n{PRUNING}");
    let sandbox = installed(&[("apples", description, &body), ("orchard", description, &body)]);
    let found = &overlaps(&sandbox, &["audit"])[0];
    assert!(found.contains("bottom upwards…`") && found.ends_with("`graft apple <scion>`"), "{found}");
}
