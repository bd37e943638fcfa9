//! The hashes that installers record, in each form that they have taken.

use std::borrow::Cow;
use std::path::Path;

use md5::Md5;
use sha2::{Digest, Sha256};

use crate::disk::Files;
use crate::disk::contents::{Contents, File};

/// A skill's hash when it was installed.
#[derive(Clone, Debug)]
pub struct InstallHash {
    installer: Installer,
    hex: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Installer {
    HermesBundle,
    HermesHub,
    NpxSkills,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Exact,
    ButForLineEnds,
    No,
}

#[derive(Clone, Copy)]
enum Order {
    ByComponent,
    ByWholePath,
    IgnoringCase,
    /// As JavaScript's `localeCompare`.
    Collated,
}

/// What is hashed before each file's bytes.
#[derive(Clone, Copy)]
enum Label {
    Nothing,
    Path,
    WindowsPath,
    PathAndZero,
}

impl Installer {
    fn recipes(self) -> &'static [(Order, Label)] {
        match self {
            Self::HermesBundle => {
                &[(Order::ByComponent, Label::Path), (Order::IgnoringCase, Label::WindowsPath)]
            }
            Self::HermesHub => &[
                (Order::ByComponent, Label::PathAndZero),
                (Order::ByWholePath, Label::PathAndZero),
                (Order::IgnoringCase, Label::PathAndZero),
                (Order::ByComponent, Label::Nothing),
            ],
            Self::NpxSkills => &[(Order::Collated, Label::Path)],
        }
    }
}

impl InstallHash {
    pub fn bundled(hash: &str) -> Option<Self> {
        Self::new(Installer::HermesBundle, hash, 32)
    }

    pub fn hub(hash: &str) -> Option<Self> {
        Self::new(Installer::HermesHub, hash.strip_prefix("sha256:")?.get(..16)?, 16)
    }

    /// `None` for the 40 digits of a Git tree, which describe the source and not the install.
    pub fn locked(hash: &str) -> Option<Self> {
        Self::new(Installer::NpxSkills, hash, 64)
    }

    fn new(installer: Installer, hex: &str, digits: usize) -> Option<Self> {
        let is_hash = hex.len() == digits && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then(|| Self { installer, hex: hex.to_ascii_lowercase() })
    }

    /// `npx skills` hashes the source and then leaves files out, so an untouched skill may not fit.
    pub fn proves_edits(&self) -> bool {
        self.installer != Installer::NpxSkills
    }

    pub fn fits_folder(&self, files: &Files, folder: &Path) -> bool {
        Contents::read(files, folder).is_ok_and(|contents| self.fit(&contents) != Fit::No)
    }

    pub fn fit(&self, contents: &Contents) -> Fit {
        if self.fits(contents, None) {
            Fit::Exact
        } else if self.fits(contents, Some(b"\n")) || self.fits(contents, Some(b"\r\n")) {
            Fit::ButForLineEnds
        } else {
            Fit::No
        }
    }

    fn fits(&self, contents: &Contents, line_end: Option<&[u8]>) -> bool {
        let fits_files = |keeps_litter: bool| {
            self.installer.recipes().iter().any(|&(order, label)| {
                let mut files: Vec<&File> =
                    contents.files.iter().filter(|file| keeps_litter || !file.is_litter()).collect();
                sort(&mut files, order);
                let hex = match self.installer {
                    Installer::HermesBundle => digest::<Md5>(&files, label, line_end),
                    Installer::HermesHub | Installer::NpxSkills => digest::<Sha256>(&files, label, line_end),
                };
                hex.starts_with(&self.hex)
            })
        };
        fits_files(false) || (contents.files.iter().any(File::is_litter) && fits_files(true))
    }
}

fn sort(files: &mut [&File], order: Order) {
    match order {
        Order::ByComponent => {}
        Order::ByWholePath => files.sort_by_key(|file| &file.path),
        Order::IgnoringCase => files.sort_by_cached_key(|file| file.path.to_lowercase().replace('/', "\0")),
        Order::Collated => files.sort_by_cached_key(|file| collation_key(&file.path)),
    }
}

/// Punctuation comes before digits and letters, and case only breaks ties.
fn collation_key(path: &str) -> (Vec<(usize, char)>, Vec<bool>) {
    const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    let weight = |c: char| (PUNCTUATION.find(c).unwrap_or(PUNCTUATION.len()), c);
    (path.to_lowercase().chars().map(weight).collect(), path.chars().map(char::is_uppercase).collect())
}

fn digest<D: Digest>(files: &[&File], label: Label, line_end: Option<&[u8]>) -> String {
    let mut hasher = D::new();
    for file in files {
        match label {
            Label::Nothing => {}
            Label::Path => hasher.update(&file.path),
            Label::WindowsPath => hasher.update(file.path.replace('/', "\\")),
            Label::PathAndZero => hasher.update(format!("{}\0", file.path)),
        }
        hasher.update(line_end.map_or(Cow::Borrowed(&file.bytes[..]), |end| file.with_line_ends(end)));
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(line_end: &str) -> Contents {
        let file = |(path, text): (&str, &str)| File {
            path: path.to_owned(),
            bytes: format!("{text}{line_end}").into_bytes(),
            is_link: false,
        };
        Contents { files: [("SKILL.md", "a"), ("r/x.md", "b"), ("r.md", "c")].map(file).into() }
    }

    #[test]
    fn accepts_every_hash_that_hermes_has_written() {
        let baselines = [
            InstallHash::bundled("115bd763e088438092e0852fc891bbd8"),
            InstallHash::hub("sha256:afb93b606a31636b"),
            InstallHash::hub("sha256:880553fca8fcea94"),
            InstallHash::hub("sha256:d52d198cab7fae34"),
        ];
        for hash in baselines.map(Option::unwrap) {
            assert_eq!(hash.fit(&contents("\n")), Fit::Exact, "{hash:?}");
            assert_eq!(hash.fit(&contents("\r\n")), Fit::ButForLineEnds, "{hash:?}");
            assert_eq!(hash.fit(&contents("!\n")), Fit::No, "{hash:?}");
        }
    }

    #[test]
    fn collates_as_javascript_does() {
        let paths = ["a_b", "a-b", "a.b", "a/b", "ab", "aB", "LICENSE.txt", "scripts/a.py", "SKILL.md"];
        assert!(paths.is_sorted_by_key(|path| collation_key(path)));
    }
}
