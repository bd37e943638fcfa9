//! Damage to a good skill never raises its score.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::{WHAT, WHEN, add};
use crate::sandbox::Sandbox;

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
