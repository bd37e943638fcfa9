use crate::hosts::Flaw;
use crate::rules::prelude::*;
use crate::text::decode::Encoding;

pub static RULE: Rule = Rule {
    id: "encoding",
    family: Family::Loading,
    severity: "High where the host loses the file or its fields; else Medium",
    summary: "The file is not UTF-8, or its lines end in CR alone",
    advice: "Save the file as UTF-8",
    explanation: "Hosts read UTF-8. A file in UTF-16 or Windows-1252 is audited all the same. \
        So is one whose lines end in CR alone, which most hosts take for a single line. CRLF is not reported.",
    example: Example::new(
        Sample::Prose("`SKILL.md` was written by PowerShell 5, as UTF-16."),
        Sample::Prose("`SKILL.md` is UTF-8."),
    ),
    check: Check::Once(ANY_ENTRY, check),
};

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    let first_replaced = || {
        entry.text().find(char::REPLACEMENT_CHARACTER).map_or_else(
            || entry.top(),
            |at| entry.locate(Span::new(at, entry.text().ceil_char_boundary(at + 1))),
        )
    };
    let (location, message) = match entry.encoding {
        Encoding::Utf16 => (entry.top(), "The file is saved as UTF-16"),
        _ if entry.parsed.is_binary() => {
            (Location::file(entry.path()), "The file is binary data, or UTF-16 without a byte order mark")
        }
        Encoding::CarriageReturns => {
            return case.readings.worst(&[Flaw::CarriageReturns]).map(|found| super::fault_of(case, found));
        }
        Encoding::Utf8 | Encoding::Utf8WithMark => return None,
        Encoding::Invalid => {
            (first_replaced(), "The file holds bytes that are not UTF-8, as one saved in Windows-1252 does")
        }
    };
    let verdict = case.readings.worst(&[Flaw::Utf16, Flaw::InvalidBytes]).map(|(verdict, _)| verdict);
    let (severity, message) = match verdict {
        _ if entry.parsed.is_binary() => (High, message.to_owned()),
        Some(verdict) => (verdict.severity.max(Medium), format!("{message}; {}", verdict.consequence())),
        None => (Medium, message.to_owned()),
    };
    Some(Fault::fact(severity, location, message, "Save it as UTF-8 text"))
}
