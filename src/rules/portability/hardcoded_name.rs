use std::collections::BTreeMap;

use crate::resolve::own_names::{Bearer, OwnName, OwnNames, headline};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "hardcoded-name",
    family: Family::Portability,
    severity: "Medium, an inference",
    summary: "A company or person is written into the skill",
    advice: "Replace the name with `$ARGUMENTS`",
    explanation: "Under the hierarchy convention a skill serves any project, so it should not name one. A \
        name must stand where a company or a person would (\"the CFO of\", \"approved by\"), or recur in \
        other roles, paths or addresses. Once known, each line that holds it is listed. Job titles, \
        well-known products and example sections are not reported. Names listed under \
        `hardcoded-names` in the config are reported in every skill.",
    example: Example::new(
        Sample::Body("**Role:** You are Marta Brandt's assistant."),
        Sample::Body("**Role:** You are the assistant for $ARGUMENTS."),
    )
    .run_with(&["audit", "--convention", "hierarchy"]),
    check: Check::Each(SKILLS_AND_AGENTS, check),
};

fn check(case: &Case) -> Vec<Fault> {
    let Case { project, entry, .. } = case;
    let listed =
        OwnNames::given(if project.is_imported(entry) { &[] } else { &project.options.hardcoded_names });
    // `lint` also asks what the convention would say of a skill that is outside it.
    let alone =
        (case.is_conventional && !case.role.follows_convention).then(|| OwnNames::learn(project, &[entry]));
    let learnt = case.is_conventional.then(|| alone.as_ref().unwrap_or(&project.own_names));
    let mut uses = BTreeMap::<&str, (&OwnName, Vec<Span>)>::new();
    for (own, span) in [&listed].into_iter().chain(learnt).flat_map(|names| names.find_in(entry)) {
        // A name and its first word are one fault.
        let (fullest, places) =
            uses.entry(own.name.split(' ').next().unwrap_or_default()).or_insert((own, Vec::new()));
        if own.name.len() > fullest.name.len() {
            *fullest = own;
        }
        places.push(span);
    }
    // A rule fires once a line, so each name is reported on a line of its own if it has one.
    let mut by_line = BTreeMap::<_, Fault>::new();
    for (own, places) in uses.into_values() {
        let in_part = |(part, title): (Span, &'static str)| {
            Some((*places.iter().find(|span| part.contains(span.start()))?, Some(title)))
        };
        let line = |span: Span| entry.parsed.source.line(span.start());
        let mut choices = headline(entry).filter_map(in_part).chain(places.iter().map(|span| (*span, None)));
        let place =
            choices.find(|(span, _)| !by_line.contains_key(&line(*span))).unwrap_or((places[0], None));
        let found = fault(entry, own, place, &places);
        if let Some(first) = by_line.get_mut(&line(place.0)) {
            first.message.push_str(&format!("; likewise {}", code(&own.name)));
            first.fix.push_str(&format!(". {}", found.fix));
        } else {
            by_line.insert(line(place.0), found);
        }
    }
    by_line.into_values().collect()
}

fn fault(entry: &Entry, own: &OwnName, (span, part): (Span, Option<&str>), places: &[Span]) -> Fault {
    let name = code(&own.name);
    let message =
        format!("Hardcoded name {name}{}", part.map_or(String::new(), |part| format!(" in the {part}")));
    // A host fills `$ARGUMENTS` in only in the body.
    let fix =
        match (own.bearer, places.iter().filter(|span| entry.parsed.is_in_frontmatter(span.start())).count())
        {
            (_, count) if count == places.len() => {
                format!("Remove {name} from the frontmatter, and use `$ARGUMENTS` in the body")
            }
            (Bearer::Person, _) => {
                format!("Replace {name} with their role, or take the name from `$ARGUMENTS`")
            }
            (_, 0) => format!("Replace {name} with `$ARGUMENTS`"),
            _ => format!("Replace {name} with `$ARGUMENTS`, and remove it from the frontmatter"),
        };
    Fault::inference(Medium, entry.locate(span), message, fix)
        .about(own.name.to_lowercase())
        .repeated_in(&entry.parsed.source, places)
}
