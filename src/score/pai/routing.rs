//! The checks of a skill's description and routes.

use super::Facts;
use crate::base::phrase::{code, count, list};
use crate::measure::pai::triggers::described_phrases;
use crate::resolve::pai;
use crate::rules::pai::triggers_incomplete::keyword_fault;
use crate::rules::pai::{route_dead, route_weak, routing_missing, routing_not_first, workflow_orphan};
use crate::score::scorecard::{Check, Outcome};

const FEWEST_PHRASES: usize = 5;
const LONGEST_DESCRIPTION: usize = 1024;

pub fn is_out_of_place(facts: &Facts) -> bool {
    !facts.found.by(&[&routing_not_first::RULE]).is_empty()
}

pub fn checks(facts: &Facts) -> Vec<Check> {
    let Facts { found, routing, .. } = facts;
    let (has_section, has_workflows) = (routing.section.is_some(), routing.workflows > 0);
    let has_routes = !routing.routes.is_empty();
    let is_described = found.skill.has_proper_frontmatter() && !pai::is_core(found.skill);
    let keyword = keyword_fault(found.skill).map_or_else(
        || Outcome::met("the description has `USE WHEN`"),
        |fault| Outcome::lost(fault.message, fault.fix),
    );
    vec![
        Check::new("USE WHEN", 2, "The description has no `USE WHEN` clause", keyword.only_if(is_described)).major(),
        Check::new(
            "Description",
            1,
            "Classic: under 5 trigger phrases. TitleCase: over one line or 1,024 characters, or a `triggers` or `workflows` key",
            if facts.is_classic() { phrases(facts) } else { one_line(facts) }.only_if(is_described),
        ),
        Check::new(
            "Routing section",
            10,
            "It has workflows and no Workflow Routing section",
            Outcome::unless(found.by(&[&routing_missing::RULE]), "Workflow Routing is present")
                .only_if(has_workflows || has_section),
        )
        .critical(),
        Check::new(
            "Position",
            3,
            "Classic: the section is not the first",
            Outcome::unless(found.by(&[&routing_not_first::RULE]), "it is the first section")
                .only_if(facts.is_classic() && has_section && (has_workflows || has_routes)),
        )
        .major(),
        Check::new(
            "No orphan workflows",
            6,
            "3 for each workflow that no route leads to",
            Outcome::unless(found.by(&[&workflow_orphan::RULE]), "every workflow is routed")
                .costing(3)
                .only_if(has_section && has_workflows),
        )
        .critical(),
        Check::new(
            "No dead routes",
            6,
            "3 for each route that leads to no file",
            Outcome::unless(found.by(&[&route_dead::RULE]), "every route leads to a file").costing(3).only_if(has_routes),
        )
        .critical(),
        Check::new(
            "Route quality",
            3,
            "Classic: a route lacks 3 natural examples, an absolute path or an `EXECUTE` line. TitleCase: it lacks a trigger",
            Outcome::unless(found.by(&[&route_weak::RULE]), "every route is complete").only_if(!facts.routes.is_empty()),
        )
        .major(),
    ]
}

fn phrases(facts: &Facts) -> Outcome {
    let number = described_phrases(facts.found.skill).len();
    let evidence = format!("description has {}", count(number, "trigger phrase"));
    if number >= FEWEST_PHRASES {
        return Outcome::met(format!("the {evidence}"));
    }
    Outcome::lost(format!("The {evidence}"), "Quote 5 to 10 trigger phrases after `USE WHEN`")
}

fn one_line(facts: &Facts) -> Outcome {
    let skill = facts.found.skill;
    let description = skill.description().unwrap_or_default();
    let banned: Vec<_> =
        ["triggers", "workflows"].into_iter().filter(|key| skill.frontmatter().get(key).is_some()).collect();
    let characters = description.chars().count();
    if !banned.is_empty() {
        let keys = list(banned.into_iter().map(code));
        Outcome::lost(
            format!("The TitleCase style bans {keys}"),
            format!("Remove {keys} from the frontmatter"),
        )
    } else if characters > LONGEST_DESCRIPTION {
        Outcome::lost(
            format!("The description has {}", count(characters, "character")),
            "Cut the description to 1,024 characters",
        )
    } else if description.contains('\n') {
        Outcome::lost("The description has several lines", "Write the description on one line")
    } else {
        Outcome::met("the description is one line, within 1,024 characters")
    }
}
