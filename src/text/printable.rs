//! Makes untrusted text safe to print in any format.

use std::borrow::Cow;

use crate::text::invisible::is_unsafe_to_print;
use crate::text::secrets;

/// One line, with secrets masked and control or invisible characters spelt out.
pub fn line(text: &str) -> Cow<'_, str> {
    let masked = secrets::mask(text);
    if !masked.contains(is_unsafe_to_print) {
        return masked;
    }
    let mut shown = String::with_capacity(masked.len());
    for character in masked.chars() {
        match character {
            '\n' | '\r' | '\t' => shown.push(' '),
            _ if is_unsafe_to_print(character) => {
                shown.push_str(&format!("⟨U+{:04X}⟩", u32::from(character)))
            }
            _ => shown.push(character),
        }
    }
    shown.into()
}

/// As [`line`], keeping line ends.
pub fn lines(text: &str) -> String {
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}
