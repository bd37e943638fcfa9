//! The patterns that choose the tools for which a hook runs.

use regex::Regex;

use super::Reader;
use crate::base::phrase::code;
use crate::base::span::Span;
use crate::model::host_file::Topic;
use crate::text::words::Words;

static COMMON_TOOLS: Words = Words::new("Bash Read Write Edit Glob Grep Skill WebFetch");

impl Reader<'_> {
    pub(super) fn matcher(&mut self, pattern: &str, span: Span) {
        let name = code(pattern);
        let meant: Option<Vec<&str>> = alternatives(pattern).map(tool_meant).collect();
        let (message, fix) = if let Some(mut tools) = meant {
            tools.dedup();
            let rest = match tools[..] {
                _ if !pattern.contains(['(', '=']) => String::new(),
                [_] if pattern.ends_with(')') && alternatives(pattern).count() == 1 => {
                    format!(", and add {} to each of its hooks", code(format!("\"if\": \"{pattern}\"")))
                }
                _ => ", and test anything else in the hook".to_owned(),
            };
            let cause = "it is tested against the tool's exact name alone";
            (
                format!("The matcher {name} fits no tool, so the hook never runs: {cause}"),
                format!("Match {}{rest}", code(tools.join("|"))),
            )
        } else if is_malformed(pattern) {
            let fix = "Give tools' names between bars, such as `Edit|Write`, or `*` for all".to_owned();
            (format!("The matcher {name} is not a valid regular expression, so the hook never runs"), fix)
        } else {
            return;
        };
        self.defect(Topic::Hook, span, pattern, message, fix);
    }
}

/// Only for patterns that JavaScript and this program's engine read alike.
fn is_malformed(pattern: &str) -> bool {
    let is_read_alike = !pattern.contains(['\\', '{', '[']) && !pattern.contains("(?") && pattern.len() < 200;
    pattern != "*" && pattern.contains(['(', ')', '*']) && is_read_alike && Regex::new(pattern).is_err()
}

/// The parts of a pattern between the bars that no bracket encloses.
fn alternatives(pattern: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    pattern.split(move |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0 && character == '|'
    })
}

/// The tool that a pattern was meant for and cannot match: `bash`, `Bash(git push:*)`, `tool == "Bash"`.
fn tool_meant(pattern: &str) -> Option<&'static str> {
    // `Bash(Output)` and `Bash(.*)` do fit a name.
    let are_arguments = |text: &str| {
        !text.starts_with('?')
            && (text.contains([' ', ':', '/']) || text.starts_with(|c: char| c == '*' || c.is_lowercase()))
    };
    COMMON_TOOLS.iter().find(|tool| {
        let bracketed = pattern.strip_prefix(tool).and_then(|rest| rest.strip_prefix('(')?.strip_suffix(')'));
        (pattern != *tool && pattern.eq_ignore_ascii_case(tool))
            || bracketed.is_some_and(are_arguments)
            || pattern.contains(&format!("== \"{tool}\""))
    })
}
