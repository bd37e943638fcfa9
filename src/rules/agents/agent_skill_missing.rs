use crate::measure::context_size::preload::{Outcome, Preload, host_of, preloads};
use crate::model::layout::{Stray, StrayKind};
use crate::model::names::{INVOCABLE, Resolution, Unloaded};
use crate::rules::prelude::*;

const AGENT: (&str, &str) = (
    ".claude/agents/sower.md",
    "---\nname: sower\ndescription: Sows the beds.\nskills: [demo]\n---\nSow the beds.",
);

pub static RULE: Rule = Rule {
    id: "agent-skill-missing",
    family: Family::Agents,
    severity: "High; Medium in a tree, where the home folder is unknown, and Low if the tree shows that it is installed apart",
    summary: "An agent preloads a skill that does not exist",
    advice: "Correct each name in `skills`, or install the skill",
    explanation: "Claude Code skips a name in `skills` that it cannot find, and says so only in its debug \
        log, so the agent starts without those instructions. Bundled skills, command files and \
        the names under `known-skills` in the config are not reported.",
    example: Example::new(
        Sample::Files(&[AGENT]),
        Sample::Files(&[
            AGENT,
            (
                ".claude/skills/demo/SKILL.md",
                "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
            ),
        ]),
    ),
    check: Check::Each(super::AGENTS, check),
};

fn check(case: &Case) -> Vec<Fault> {
    preloads(case.project, case.entry).iter().filter_map(|preload| describe(case, preload)).collect()
}

fn describe(case: &Case, preload: &Preload) -> Option<Fault> {
    let Case { project, entry: agent, .. } = case;
    let is_complete = project.realm_of(agent).is_complete;
    let name = code(preload.name);
    let location = || super::locate_word(agent, preload.span, preload.name);
    let is_its_link = |stray: &Stray| {
        matches!(stray.kind, StrayKind::BrokenLink { .. }) && stray.path.ends_with(preload.name)
    };
    let (message, fix) = match preload.outcome {
        // The link is the one cause.
        Outcome::Missing if project.strays.iter().any(is_its_link) => return None,
        Outcome::Missing if is_complete => {
            (format!("It preloads {name}, and there is no such skill"), fix_for_missing(case, preload.name))
        }
        Outcome::Missing
            if project.expects_from_outside(preload.name)
                && project.names.near_miss(preload.name).is_none() =>
        {
            let message = format!("It preloads {name}, which seems to be installed apart from this tree");
            let fix = "Install the skill, and list it under `known-skills`";
            return Some(Fault::inference(Low, location(), message, fix).about(preload.name));
        }
        Outcome::Missing => (
            format!("It preloads {name}, and this tree has no such skill"),
            fix_for_missing(case, preload.name),
        ),
        Outcome::Misspelt(id) => {
            let correct = code(&project.entry(id).name);
            (
                format!("It preloads {name}, but the skill is spelt {correct}"),
                format!("Change it to {correct}"),
            )
        }
        Outcome::Elsewhere(id) => {
            let place = code(project.display(&project.root_of(project.entry(id)).path));
            let own = code(project.display(&project.root_of(agent).path.with_file_name("skills")));
            (
                format!(
                    "It preloads {name}, which is only in {place}, where {} does not look",
                    host_of(project, agent).title()
                ),
                format!("Link or copy it into {own}"),
            )
        }
        Outcome::Loads(_) | Outcome::Bundled | Outcome::Known | Outcome::Unloadable { .. } => return None,
    };
    Some(Fault::fact(if is_complete { High } else { Medium }, location(), message, fix).about(preload.name))
}

fn fix_for_missing(case: &Case, name: &str) -> String {
    let exists =
        |name: &str| matches!(case.project.resolve(case.entry, name, INVOCABLE), Resolution::Found(_));
    if name.contains(' ') && name.split_whitespace().all(exists) {
        return "Put commas between the names".to_owned();
    }
    if let Some(Unloaded::At(path, Kind::Skill)) = case.project.names.unloaded.get(name) {
        let home = case.project.root_of(case.entry).skills_folder().join(name).join("SKILL.md");
        let [from, to] = [path, &home].map(|path| code(case.project.display(path)));
        return format!("Move {from}, which no host loads, to {to}");
    }
    let bare = name.rsplit([':', '/']).next().unwrap_or(name);
    let longer = case.project.with_prefix(case.entry, bare).filter(|_| bare.contains('-'));
    match [Some(bare), case.project.names.near_miss(bare), longer]
        .into_iter()
        .flatten()
        .find(|name| exists(name))
    {
        Some(nearest) => format!("Change it to {}", code(nearest)),
        None => "Remove it from `skills`, or install the skill".to_owned(),
    }
}
