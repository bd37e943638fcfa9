use super::proper_nouns;
use crate::rules::prelude::*;
use crate::text::Parsed;

pub static RULE: Rule = Rule {
    id: "hardcoded-name",
    family: Family::Portability,
    severity: "Medium, an inference",
    summary: "A company or person is written into the skill",
    advice: "Replace the name with `$ARGUMENTS`",
    explanation: "Under the hierarchy convention a skill serves any project, so its role, title and \
        description should not name one. Well-known products and example sections are not \
        reported. Names listed under `hardcoded-names` in the config are reported in every \
        skill.",
    example: Example::new(
        Sample::Body("**Role:** You are Marta Brandt's assistant."),
        Sample::Body("**Role:** You are the assistant for $ARGUMENTS."),
    )
    .run_with(&["audit", "--convention", "hierarchy"]),
    check: Check::Each(SKILLS_AND_AGENTS, check),
};

fn check(case: &Case) -> Vec<Fault> {
    let entry = case.entry;
    let fault = |span: Span, place: &str| {
        let name = span.of(entry.text());
        let fix = format!("Replace {} with `$ARGUMENTS`", code(name));
        Fault::inference(Medium, entry.locate(span), format!("Hardcoded name {}{place}", code(name)), fix)
            .about(name.to_lowercase())
    };
    let names = case.project.options.hardcoded_names.iter().filter(|_| !case.project.is_imported(entry));
    let mut faults: Vec<_> =
        names.filter_map(|name| first_use(&entry.parsed, name)).map(|span| fault(span, "")).collect();
    if case.is_conventional {
        faults.extend(
            proper_nouns::find(entry)
                .into_iter()
                .map(|(span, place)| fault(span, &format!(" in the {place}"))),
        );
    }
    faults
}

fn first_use(parsed: &Parsed, name: &str) -> Option<Span> {
    let text = parsed.text();
    let is_whole = |span: &Span| {
        !text[..span.start()].ends_with(|c: char| c.is_ascii_alphanumeric())
            && !text[span.end()..].starts_with(|c: char| c.is_ascii_alphanumeric())
    };
    let mut uses = text.match_indices(name).map(|(start, found)| Span::at(start, found)).filter(is_whole);
    uses.find(|span| !name.is_empty() && !proper_nouns::is_example(parsed, span.start()))
}
