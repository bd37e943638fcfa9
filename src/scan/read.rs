//! Reads a file within bounds. Every read of audited text goes through here.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::{error, fmt};

use crate::date::Date;
use crate::parse::decode::{Encoding, decode};

pub const MAX_TEXT_BYTES: u64 = 4 * 1024 * 1024;

#[derive(Debug, Default)]
pub struct TextFile {
    pub text: String,
    pub encoding: Encoding,
    pub bytes: u64,
    pub modified: Option<Date>,
}

#[derive(Debug)]
pub enum ReadError {
    /// A pipe, device, socket or folder, which is never opened.
    NotAFile,
    TooLarge {
        bytes: u64,
        limit: u64,
    },
    Io(io::Error),
}

impl ReadError {
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Io(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAFile => write!(formatter, "not a regular file, so it was not opened"),
            Self::TooLarge { limit, .. } => {
                write!(formatter, "larger than {} MiB, so it was not read", limit >> 20)
            }
            Self::Io(error) => write!(formatter, "cannot be read: {}", error.kind()),
        }
    }
}

impl error::Error for ReadError {}

pub fn text(path: &Path) -> Result<TextFile, ReadError> {
    text_within(path, MAX_TEXT_BYTES)
}

pub fn text_within(path: &Path, limit: u64) -> Result<TextFile, ReadError> {
    let (content, metadata) = bytes_within(path, limit)?;
    let (text, encoding) = decode(content);
    let modified = metadata.modified().ok().and_then(Date::from_system_time);
    Ok(TextFile { text, encoding, bytes: metadata.len(), modified })
}

pub fn bytes_within(path: &Path, limit: u64) -> Result<(Vec<u8>, fs::Metadata), ReadError> {
    let metadata = fs::metadata(path).map_err(ReadError::Io)?;
    if !metadata.is_file() {
        return Err(ReadError::NotAFile);
    }
    if metadata.len() > limit {
        return Err(ReadError::TooLarge { bytes: metadata.len(), limit });
    }
    let mut content = Vec::with_capacity(metadata.len() as usize);
    File::open(path)
        .and_then(|file| file.take(metadata.len()).read_to_end(&mut content))
        .map_err(ReadError::Io)?;
    Ok((content, metadata))
}
