//! `lint SKILL` skims the other skills, and still says what a full reading would.

use crate::sandbox::{Sandbox, skill};

/// With no name, nothing is skimmed.
fn lint_both_ways(sandbox: &Sandbox, name: &str) -> String {
    let focused = sandbox.run(&["lint", name]).stdout;
    let all = sandbox.run(&["lint"]).stdout;
    assert!(focused.contains("Lint: /") && all.contains(focused.trim_end()), "{focused}\n{all}");
    focused
}

#[test]
fn a_pointer_in_another_skills_supporting_file_counts() {
    let sandbox = Sandbox::new();
    sandbox.add_skill("garden", "", "Read [the plan](references/plan.md).");
    sandbox.write("home/.claude/skills/garden/beds/seed-sorter/SKILL.md", skill("seed-sorter", "", "Sort."));
    let plan = "home/.claude/skills/garden/references/plan.md";
    sandbox.write(plan, "Dig.");
    let unnamed = lint_both_ways(&sandbox, "seed-sorter");
    sandbox.write(plan, "Then run `/Seed_Sorter`.");
    assert_ne!(lint_both_ways(&sandbox, "seed-sorter"), unnamed);
}

#[test]
fn a_skill_is_read_in_full_under_each_of_its_names() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.claude/skills/sorter/SKILL.md", skill("seeds", "", "Read [this](guide.md)."));
    sandbox.write("home/.claude/skills/sorter/guide.md", "Read [that](lost.md).");
    for name in ["seeds", "/Sorter", "~/.claude/skills/sorter/SKILL.md"] {
        assert!(lint_both_ways(&sandbox, name).contains("lost.md"));
    }
}
