//! Reads a file within bounds. Every read of audited text goes through here.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::{error, fmt};

use super::Files;
use super::walk::FileKind;
use crate::base::date::Date;
use crate::text::decode::{Encoding, decode};

pub const MAX_TEXT_BYTES: u64 = 4 * 1024 * 1024;

#[derive(Debug, Default)]
pub struct TextFile {
    pub text: String,
    pub encoding: Encoding,
    pub bytes: u64,
    pub modified: Option<Date>,
}

/// A file's bytes, and the day that it was last changed.
type Content = (Vec<u8>, Option<Date>);

impl TextFile {
    fn new((content, modified): Content) -> Self {
        let bytes = content.len() as u64;
        let (text, encoding) = decode(&content);
        Self { text, encoding, bytes, modified }
    }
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

impl Files {
    pub fn text(&self, path: &Path) -> Result<TextFile, ReadError> {
        self.text_within(path, MAX_TEXT_BYTES)
    }

    pub fn text_within(&self, path: &Path, limit: u64) -> Result<TextFile, ReadError> {
        self.read(path, limit, None).map(TextFile::new)
    }

    /// What the walk saw to be a regular file is opened at once, which spares looking its path up twice.
    pub fn listed_text(&self, path: &Path, kind: &FileKind) -> Result<TextFile, ReadError> {
        let opened = (*kind == FileKind::Regular).then(|| File::open(path).ok()).flatten();
        self.read(path, MAX_TEXT_BYTES, opened).map(TextFile::new)
    }

    pub fn bytes_within(&self, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.read(path, limit, None).map(|(content, _)| content)
    }

    /// For a log, which may be too large to hold.
    pub fn stream(&self, path: &Path) -> Result<impl BufRead + use<>, ReadError> {
        regular_file(fs::metadata(path))?;
        Ok(BufReader::with_capacity(1 << 16, File::open(path).map_err(ReadError::Io)?))
    }

    fn read(&self, path: &Path, limit: u64, opened: Option<File>) -> Result<Content, ReadError> {
        if let Some(text) = self.overlay.get(path) {
            return Ok((text.clone().into_bytes(), None));
        }
        let metadata = regular_file(opened.as_ref().map_or_else(|| fs::metadata(path), File::metadata))?;
        if metadata.len() > limit {
            return Err(ReadError::TooLarge { bytes: metadata.len(), limit });
        }
        let mut content = Vec::with_capacity(metadata.len() as usize);
        opened
            .map_or_else(|| File::open(path), Ok)
            .and_then(|file| file.take(metadata.len()).read_to_end(&mut content))
            .map_err(ReadError::Io)?;
        Ok((content, metadata.modified().ok().and_then(Date::from_system_time)))
    }
}

fn regular_file(metadata: io::Result<fs::Metadata>) -> Result<fs::Metadata, ReadError> {
    let metadata = metadata.map_err(ReadError::Io)?;
    if metadata.is_file() { Ok(metadata) } else { Err(ReadError::NotAFile) }
}
