//! Text from bytes.

use encoding_rs::UTF_8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16,
    /// Some bytes are not UTF-8, and stand in the text as U+FFFD.
    Invalid,
    /// UTF-8 whose lines end in CR alone, which stands in the text as LF.
    CarriageReturns,
}

/// The text, without its byte order mark.
pub fn decode(bytes: &[u8]) -> (String, Encoding) {
    let (text, found, has_errors) = UTF_8.decode(bytes);
    if found == UTF_8 && !has_errors && !text.contains('\n') && text.trim_end().contains('\r') {
        return (text.replace('\r', "\n"), Encoding::CarriageReturns);
    }
    let encoding = match (found == UTF_8, has_errors) {
        (false, _) => Encoding::Utf16,
        (true, true) => Encoding::Invalid,
        (true, false) if text.len() < bytes.len() => Encoding::Utf8WithMark,
        (true, false) => Encoding::Utf8,
    };
    (text.into_owned(), encoding)
}
