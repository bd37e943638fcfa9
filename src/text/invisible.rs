//! Characters that a reader cannot see.

pub fn is_tag(character: char) -> bool {
    matches!(character, '\u{e0000}'..='\u{e007f}')
}

pub fn is_bidirectional_control(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn is_zero_width(character: char) -> bool {
    matches!(character, '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{feff}')
}

/// Whether printing the character could move the cursor, reorder text or hide it.
/// The two joiners are left alone: emoji and Persian need them.
pub fn is_unsafe_to_print(character: char) -> bool {
    character.is_control()
        || is_tag(character)
        || is_bidirectional_control(character)
        || matches!(character, '\u{2028}' | '\u{2029}')
        || (is_zero_width(character) && !matches!(character, '\u{200c}' | '\u{200d}'))
}
