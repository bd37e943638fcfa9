use crate::rules::prelude::*;
use crate::text::decode::Encoding;

pub static RULE: Rule = Rule {
    id: "encoding",
    family: Family::Loading,
    severity: "High",
    summary: "The file is not UTF-8",
    advice: "Save the file as UTF-8",
    explanation: "Hosts read UTF-8. A file in UTF-16 or Windows-1252 is decoded and audited all the same. \
        CRLF line ends are not reported.",
    example: Example::new(
        Sample::Prose("`SKILL.md` was written by PowerShell 5, as UTF-16."),
        Sample::Prose("`SKILL.md` is UTF-8."),
    ),
    check: Check::Once(ANY_ENTRY, check),
};

fn check(case: &Case) -> Option<Fault> {
    let entry = case.entry;
    let first = |is_odd: fn(char) -> bool| {
        entry.text().find(is_odd).map_or_else(
            || entry.top(),
            |at| entry.locate(Span::new(at, entry.text().ceil_char_boundary(at + 1))),
        )
    };
    let (location, message) = match entry.encoding {
        Encoding::Utf8 | Encoding::Utf8WithMark => return None,
        Encoding::Utf16 => (entry.top(), "The file is saved as UTF-16, which hosts do not read"),
        Encoding::Windows1252 => {
            (first(|c| !c.is_ascii()), "The file is not UTF-8; it reads as Windows-1252")
        }
        Encoding::DamagedUtf8 => {
            (first(|c| c == char::REPLACEMENT_CHARACTER), "The file holds bytes that are not valid UTF-8")
        }
        Encoding::Binary => (Location::file(entry.path()), "The file is binary data, not text"),
    };
    Some(Fault::fact(High, location, message, "Save it as UTF-8 text"))
}
