//! Text from bytes, however an editor saved them.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16,
    Windows1252,
    /// UTF-8 with some bytes that are not.
    DamagedUtf8,
    Binary,
}

/// The text without its byte order mark. Binary data has no text.
pub fn decode(bytes: Vec<u8>) -> (String, Encoding) {
    let (mut text, mut encoding) = decode_characters(bytes);
    if text.starts_with('\u{feff}') {
        text.drain(..'\u{feff}'.len_utf8());
        if encoding == Encoding::Utf8 {
            encoding = Encoding::Utf8WithMark;
        }
    }
    // Classic Mac line ends. The length stays the same, so offsets hold.
    if !text.contains('\n') && text.contains('\r') {
        text = text.replace('\r', "\n");
    }
    (text, encoding)
}

fn decode_characters(bytes: Vec<u8>) -> (String, Encoding) {
    let wide = match bytes[..] {
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Some(UTF_16BE),
        _ => None,
    };
    if let Some(wide) = wide {
        return (wide.decode_without_bom_handling(&bytes).0.into_owned(), Encoding::Utf16);
    }
    let bytes = match String::from_utf8(bytes) {
        Ok(text) => return (text, Encoding::Utf8),
        Err(error) => error.into_bytes(),
    };
    if bytes.contains(&0) {
        (String::new(), Encoding::Binary)
    } else if bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) {
        (String::from_utf8_lossy(&bytes).into_owned(), Encoding::DamagedUtf8)
    } else {
        (WINDOWS_1252.decode_without_bom_handling(&bytes).0.into_owned(), Encoding::Windows1252)
    }
}
