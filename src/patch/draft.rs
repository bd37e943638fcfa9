//! A file as it would be after the fixes.

use std::path::{Path, PathBuf};

use super::diff;
use super::fix::{Fix, Obstacle};
use super::splice::{self, Splice};
use crate::audit::Audit;
use crate::disk::read;
use crate::text::decode::{Encoding, decode};

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone)]
pub struct Draft {
    /// The path without links, since `git apply` follows none.
    pub real_path: PathBuf,
    on_disk: String,
    pub has_mark: bool,
    /// Without the byte order mark.
    pub text: String,
}

impl Draft {
    /// Only in UTF-8 do the rules' spans count the file's own bytes.
    pub fn open(audit: &Audit, path: &Path) -> Result<Self, Obstacle> {
        let files = &audit.files;
        let real_path = files.real(path);
        if !is_audited(audit, &real_path) {
            return Err(Obstacle::LinksElsewhere);
        }
        if !diff::can_name(&real_path) {
            return Err(Obstacle::Unprintable);
        }
        let bytes = files.bytes_within(path, read::MAX_TEXT_BYTES).map_err(|_| Obstacle::NotPlainText)?;
        if decode(&bytes).1 == Encoding::CarriageReturns {
            return Err(Obstacle::NotPlainText);
        }
        let on_disk = String::from_utf8(bytes).map_err(|_| Obstacle::NotPlainText)?;
        let text = on_disk.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&on_disk).to_owned();
        let has_mark = on_disk.starts_with(BYTE_ORDER_MARK);
        Ok(Self { real_path, on_disk, has_mark, text })
    }

    /// The draft after one more step. The fixes must not overlap.
    pub fn after(&self, fixes: &[Fix]) -> Self {
        let mut splices: Vec<Splice> = fixes.iter().flat_map(|fix| fix.splices.iter().cloned()).collect();
        splices.sort_by_key(|splice| splice.span);
        let mut draft = self.clone();
        draft.has_mark &= !fixes.iter().any(|fix| fix.removes_mark);
        draft.text = splice::apply(&self.text, &splices);
        draft
    }

    pub fn is_changed(&self) -> bool {
        self.on_disk != self.content()
    }

    pub fn hunks(&self) -> Option<String> {
        diff::hunks(&self.on_disk, &self.content())
    }

    pub fn content(&self) -> String {
        [if self.has_mark { BYTE_ORDER_MARK } else { "" }, &self.text].concat()
    }
}

/// Whether a real path is one that the user asked about. Installed skills may lie anywhere.
pub fn is_audited(audit: &Audit, real_path: &Path) -> bool {
    let options = &audit.project.options;
    options.is_installed() || options.roots.iter().any(|root| real_path.starts_with(audit.files.real(root)))
}
