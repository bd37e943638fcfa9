//! The user's patterns for paths and for skill names.

use std::path::{Path, PathBuf};

use globset::{Error, Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use crate::base::environment::Environment;
use crate::base::paths::{normalize, slashed};

/// As in `.gitignore`: a bare name matches at any depth, and a folder stands for all that it holds.
#[derive(Clone, Debug)]
pub struct PathPattern {
    pub written: String,
    /// The config file's folder.
    pub base: PathBuf,
    globs: Vec<Glob>,
    matcher: Matcher,
}

/// Most patterns have no wildcard, and need no automaton.
#[derive(Clone, Debug)]
enum Matcher {
    Path(PathBuf),
    Name(PathBuf),
    Globs(GlobSet),
}

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

impl PathPattern {
    pub fn new(environment: &Environment, base: &Path, written: &str) -> Result<Self, Error> {
        let text = written.replace('\\', "/");
        let is_bare = !text.trim_end_matches('/').contains('/') && !["~", ".", ".."].contains(&written);
        let floats = is_bare || text.starts_with("**/");
        let text = text.strip_suffix("/**").unwrap_or(&text).trim_end_matches('/');
        let patterns = if floats {
            let name = text.trim_start_matches("**/");
            [format!("**/{name}"), format!("{}/**/{name}/**", literal(base))]
        } else {
            let path = anchored(environment, base, text);
            [format!("{path}/**"), path]
        };
        let build = |pattern: &String| {
            GlobBuilder::new(pattern).literal_separator(true).backslash_escape(false).build()
        };
        let globs: Vec<_> = patterns.iter().map(build).collect::<Result<_, _>>()?;
        let matcher = match (text.contains(WILDCARDS), floats) {
            (false, false) => Matcher::Path(resolve(environment, base, text)),
            (false, true) => Matcher::Name(text.into()),
            (true, _) => Matcher::Globs(set_of(globs.iter().cloned())?),
        };
        Ok(Self { written: written.to_owned(), base: base.to_owned(), globs, matcher })
    }

    /// The path or the name that it stands for, if it has no wildcard.
    pub fn literal(&self) -> Option<&Path> {
        match &self.matcher {
            Matcher::Path(path) | Matcher::Name(path) => Some(path),
            Matcher::Globs(_) => None,
        }
    }

    /// Whether it matches the path, or a folder above it short of the config's own.
    pub fn covers(&self, path: &Path) -> bool {
        let mut above = path.ancestors().take_while(|folder| !self.base.starts_with(folder));
        above.any(|folder| match &self.matcher {
            Matcher::Path(path) => folder.starts_with(path),
            Matcher::Name(name) => folder.ends_with(name),
            Matcher::Globs(set) => set.is_match(folder),
        })
    }
}

/// The pattern as an absolute one. Folders that the user did not type may hold `[` or `*`.
fn anchored(environment: &Environment, base: &Path, pattern: &str) -> String {
    let wild = pattern.find(WILDCARDS);
    let fixed_end = wild.map_or(pattern.len(), |at| pattern[..at].rfind('/').map_or(0, |slash| slash + 1));
    let (fixed, rest) = pattern.split_at(fixed_end);
    let start = literal(&resolve(environment, base, fixed));
    if rest.is_empty() { start } else { format!("{start}/{rest}") }
}

fn literal(path: &Path) -> String {
    globset::escape(slashed(path).trim_end_matches('/'))
}

/// A path as written in the config file whose folder is `base`.
pub fn resolve(environment: &Environment, base: &Path, written: &str) -> PathBuf {
    normalize(&base.join(environment.expand(&written.replace('\\', "/"))))
}

/// The paths that are left out of an audit.
#[derive(Clone, Debug, Default)]
pub struct Excludes {
    pub patterns: Vec<PathPattern>,
    set: GlobSet,
}

impl Excludes {
    pub fn new(patterns: Vec<PathPattern>) -> Result<Self, Error> {
        let set = set_of(patterns.iter().flat_map(|pattern| pattern.globs.iter().cloned()))?;
        Ok(Self { patterns, set })
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// The quick test for a walk, which has already passed the folders above the path.
    pub fn match_exactly(&self, path: &Path) -> bool {
        self.set.is_match(path)
    }

    pub fn cover(&self, path: &Path) -> bool {
        self.patterns.iter().any(|pattern| pattern.covers(path))
    }
}

/// A skill's name, with wildcards, in any letter case, with or without the `/` that calls it.
pub fn name_glob(written: &str) -> Result<Glob, Error> {
    GlobBuilder::new(written.trim_start_matches('/')).case_insensitive(true).build()
}

pub fn set_of(globs: impl IntoIterator<Item = Glob>) -> Result<GlobSet, Error> {
    let mut builder = GlobSetBuilder::new();
    for glob in globs {
        builder.add(glob);
    }
    builder.build()
}

#[derive(Clone, Debug, Default)]
pub struct NamePatterns {
    pub written: Vec<String>,
    pub set: GlobSet,
}

impl NamePatterns {
    /// The names, if there are some and none has a wildcard.
    pub fn literals(&self) -> Option<&[String]> {
        let is_plain = |name: &String| !name.contains(WILDCARDS) && !name.contains('\\');
        (!self.written.is_empty() && self.written.iter().all(is_plain)).then_some(&self.written)
    }
}
