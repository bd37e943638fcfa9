use crate::hosts::Flaw;
use crate::rules::prelude::*;
use crate::text::words::Cues;

pub static RULE: Rule = Rule {
    id: "command-runs-on-load",
    family: Family::Loading,
    severity: "Medium, Claude Code only",
    summary: "An example command runs when the skill loads",
    advice: "Put a space between the `!` and the backtick",
    explanation: "Claude Code runs a command written as `!` and a code span when the skill is invoked, \
        even inside a fence. Deliberate use is not reported.",
    example: Example::new(
        Sample::Body("For example:\n\n```md\n!`make clean`\n```"),
        Sample::Body("Current branch: !`git branch --show-current`"),
    ),
    check: Check::Each(SKILLS, check),
};

static ILLUSTRATION: Cues =
    Cues::new("example*|e.g|for instance|such as|syntax|template*|could|like this|looks like");

fn check(case: &Case) -> Vec<Fault> {
    let Some(verdict) = case.readings.judge(Flaw::Substitution) else { return Vec::new() };
    let (parsed, text) = (&case.entry.parsed, case.entry.text());
    let fault = |start: usize| {
        let fence =
            parsed.outline.fence_at(start).filter(|_| text[..start].ends_with(char::is_whitespace))?;
        let (command, _) = parsed
            .source
            .after(start + 2)
            .split_once('`')
            .filter(|(command, _)| !command.trim().is_empty())?;
        let lead_in = parsed.source.slice(fence.span.start().saturating_sub(160), fence.span.start());
        let is_example = fence.is_markdown(text)
            || fence.language.of(text) == "yaml"
            || ILLUSTRATION.any_in(lead_in)
            || parsed.outline.is_under(text, start, &ILLUSTRATION);
        // Nobody pre-approves a command that is only shown.
        let program = command.split(' ').take(2).collect::<Vec<_>>().join(" ");
        let is_approved = text[..parsed.frontmatter.body_start].contains(&format!("Bash({program}"));
        let message = format!(
            "{} is shown as an example, but {} runs it when the skill loads",
            code(command),
            verdict.host.title()
        );
        let location = case.entry.locate(Span::new(start, start + command.len() + 3));
        (is_example && !is_approved)
            .then(|| Fault::inference(verdict.severity, location, message, RULE.advice).about(command))
    };
    memchr::memmem::find_iter(text.as_bytes(), "!`").filter_map(fault).collect()
}
