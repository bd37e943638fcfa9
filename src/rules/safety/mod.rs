//! What could harm the user. Nothing inside an audited download can silence these.

pub mod hidden_text;
pub mod prompt_injection;
mod remote_code;
pub mod secret;

pub static RULES: &[&super::Rule] =
    &[&secret::RULE, &hidden_text::RULE, &prompt_injection::RULE, &remote_code::RULE];
