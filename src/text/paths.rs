//! Finds what looks like a path to a file. Whether the file should exist is decided later.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::Parsed;
use super::outline::Link;
use super::words::Words;
use crate::base::span::{Span, covering};

const LONGEST_PATH: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathForm {
    /// The target of a Markdown link or image.
    Link,
    /// After `${CLAUDE_SKILL_DIR}/`, `{baseDir}/` and the like.
    InSkill,
    /// After `${CLAUDE_PLUGIN_ROOT}/`.
    InPlugin,
    /// After `~/.claude/skills/` and the like.
    InSkillsRoot,
    /// A relative path with a folder.
    Relative,
    /// A file name alone.
    Bare,
}

#[derive(Debug)]
pub struct PathMention<'a> {
    /// Without its anchor, `./` or `#fragment`.
    pub path: Cow<'a, str>,
    pub span: Span,
    pub form: PathForm,
    /// The project's folder for a host, such as `.agents`, if the path leads through its skills.
    pub host_folder: Option<&'static str>,
}

/// What the hosts let a path start with. Letter case, `_`, `-` and the marks round a variable do not count.
#[derive(Debug, Default)]
pub struct Anchors {
    /// Variables for the skill's own folder.
    pub skill: Vec<&'static str>,
    /// Variables for the plugin's folder.
    pub plugin: Vec<&'static str>,
    /// Folders, and variables for folders, that hold a root called `skills`.
    pub homes: Vec<&'static str>,
}

/// What authors write for the skill's folder, though no host fills it in.
static SKILL_PLACEHOLDERS: Words =
    Words::new("skilldir skillroot skillpath skilldirectory skillfolder thisskill");

pub fn find<'a>(parsed: &'a Parsed, code_spans: &[Span], anchors: &Anchors) -> Vec<PathMention<'a>> {
    let mut links = links(parsed, anchors);
    links.sort_by_key(|link| link.0.span);
    let text = parsed.text();
    let mut found = Vec::new();
    for span in tokens(text) {
        if covering(&links, span.start(), |link| link.1).is_none() {
            found.extend(classify(span.of(text), span, anchors));
        }
    }
    let named_in_code = code_spans.iter().copied().filter(|span| extension(span.of(text)).is_some());
    let mut bare: Vec<Span> = named_in_code.chain(markdown_names(text)).collect();
    bare.sort();
    bare.dedup();
    for span in bare {
        let name = span.of(text);
        if name.chars().all(is_name_character) && covering(&links, span.start(), |link| link.1).is_none() {
            found.push(PathMention { path: name.into(), span, form: PathForm::Bare, host_folder: None });
        }
    }
    found.extend(links.into_iter().map(|(link, _)| link));
    found.sort_by_key(|path| path.span);
    found
}

/// Each word that ends in `.md`, with any folders before it. Also of use on scripts.
pub fn markdown_names(text: &str) -> impl Iterator<Item = Span> {
    memchr::memmem::find_iter(text.as_bytes(), ".md").filter_map(|dot| {
        let start = token_start(text, dot);
        let is_whole = !text[dot + 3..].starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/');
        (is_whole && start < dot).then(|| trim(text, Span::new(start, dot + 3)))
    })
}

/// What may be a skill's place in its root, in each path that leads through `skills/`. For scripts and settings.
pub fn skill_folders(text: &str) -> impl Iterator<Item = (usize, &str)> {
    memchr::memmem::find_iter(text.as_bytes(), "skills/").flat_map(|at| {
        let start = at + "skills/".len();
        let rest = &text[start..text.floor_char_boundary(start + LONGEST_PATH)];
        let path = rest.split(|c| !is_name_character(c) && c != '/').next().unwrap_or_default();
        leading_folders(path).map(move |folder| (start, folder))
    })
}

/// `a` and `a/b` of `a/b/c/d`: a skill, or a category and a skill.
pub fn leading_folders(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
    ends.take(2).map(|end| &path[..end]).filter(|folder| !folder.is_empty() && !folder.ends_with('/'))
}

/// A file name's extension, if it has a plausible one.
pub fn extension(path: &str) -> Option<&str> {
    const LONGEST: usize = 10;
    let length = path.bytes().rev().take(LONGEST).take_while(u8::is_ascii_alphanumeric).count();
    let (rest, extension) = path.split_at(path.len() - length);
    let stem = rest.strip_suffix('.')?;
    let is_plausible = extension.starts_with(|c: char| c.is_ascii_alphabetic());
    (is_plausible && !stem.is_empty() && !stem.ends_with('/')).then_some(extension)
}

/// The path as written, with each of its parts spelt as in the actual one.
pub fn respell(written: &str, actual: &str) -> String {
    let mut actual = actual.rsplit('/').peekable();
    let spell =
        |part| actual.next_if(|actual| actual.to_lowercase() == str::to_lowercase(part)).unwrap_or(part);
    let mut parts: Vec<_> = written.rsplit('/').map(spell).collect();
    parts.reverse();
    parts.join("/")
}

/// Whether the path holds a glob or a slot to fill in.
pub fn is_pattern(path: &str) -> bool {
    path.contains(['*', '<', '>', '{', '}', '[', ']', '$', '…', '%', '|']) || path.contains("...")
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '.' | '-' | '_')
}

fn is_path_character(character: char) -> bool {
    is_name_character(character)
        || matches!(
            character,
            '/' | '~' | '$' | '{' | '}' | '<' | '>' | '*' | '%' | '@' | '+' | '[' | ']' | '\\'
        )
}

fn token_start(text: &str, from: usize) -> usize {
    let run = text[..from].char_indices().rev().take(LONGEST_PATH).take_while(|(_, c)| is_path_character(*c));
    run.last().map_or(from, |(start, _)| start)
}

/// The runs of path characters that hold a slash.
fn tokens(text: &str) -> impl Iterator<Item = Span> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let bytes = text.as_bytes();
        // A comment or a closing tag, of which code is full.
        let is_markup = |at: usize| {
            matches!(
                bytes[at.saturating_sub(1)..],
                [b' ' | b'\n', b'/', b'/' | b'*' | b'>', ..] | [b'<', b'/', ..] | [b'/', b'/', b' ', ..]
            )
        };
        let found = memchr::memchr_iter(b'/', &bytes[position..])
            .map(|at| position + at)
            .find(|&at| !is_markup(at))?;
        let start = token_start(text, found).max(position);
        position = text[found..].find(|c| !is_path_character(c)).map_or(text.len(), |length| found + length);
        Some(Span::new(start, position))
    })
    .filter(|span| span.range().len() <= LONGEST_PATH)
    .map(|span| trim(text, span))
}

/// Drops emphasis, end punctuation, and Chinese prose that touches the path with no blank between.
fn trim(text: &str, span: Span) -> Span {
    let whole = span.of(text);
    let stars = whole.bytes().take_while(|&byte| byte == b'*').count();
    let mut token = whole[stars - stars % 2..].trim_start_matches(['@', '>']);
    if token.starts_with('[') && !token.split('/').next().is_some_and(|first| first.ends_with(']')) {
        token = &token[1..];
    }
    if !token.is_ascii() {
        let after_prose = token.trim_start_matches(|c: char| c.is_alphabetic() && c.len_utf8() > 2);
        if after_prose.starts_with(|c: char| c.is_ascii_alphabetic() || c == '~' || c == '$') {
            token = after_prose;
        }
    }
    let start = span.end() - token.len();
    if !token.is_ascii()
        && let Some(dot) = token.rfind('.').filter(|&dot| !token[dot..].contains('/'))
    {
        token =
            &token[..token[dot..].find(|c: char| !c.is_ascii()).map_or(token.len(), |length| dot + length)];
    }
    token = token.trim_end_matches(['.', '\\']);
    let unwrapped = token.trim_end_matches(['*', ']']);
    Span::at(start, if extension(unwrapped).is_some() { unwrapped } else { token })
}

fn classify<'a>(token: &'a str, span: Span, anchors: &Anchors) -> Option<PathMention<'a>> {
    let (form, path) = anchored(token, anchors).or_else(|| {
        let is_relative = !token.starts_with(['/', '~', '$']) && !token.contains('\\');
        // Most slashes only join two words.
        let is_path = token.contains('.') || token.ends_with(['/', '*']) || token.contains("skills/");
        (is_relative && is_path).then(|| (PathForm::Relative, token.trim_start_matches("./")))
    })?;
    (!path.is_empty()).then(|| PathMention {
        path: path.into(),
        span,
        form,
        host_folder: host_folder(token, form, anchors),
    })
}

fn anchored<'a>(token: &'a str, anchors: &Anchors) -> Option<(PathForm, &'a str)> {
    let variable = |part: &str| -> String {
        part.chars().filter(|c| !"${}<>[]_-".contains(*c)).map(|c| c.to_ascii_lowercase()).collect()
    };
    let is_among = |names: &[&str], name: &str| names.iter().any(|known| variable(known) == name);
    let (first, rest) = token.split_once('/')?;
    if (first.starts_with(['$', '{', '<']) && first.len() > 6) || first == "SKILL_DIR" {
        let name = variable(first);
        // Scripts call any folder `$BASE_DIR`; only `{baseDir}` is the skill's.
        if first == "{baseDir}" || SKILL_PLACEHOLDERS.contains(&name) || is_among(&anchors.skill, &name) {
            return Some((PathForm::InSkill, rest));
        }
        if is_among(&anchors.plugin, &name) {
            return Some((PathForm::InPlugin, rest));
        }
    }
    if !token.as_bytes().array_windows().any(|bytes| bytes == b"kills/") {
        return None;
    }
    let (parents, path) = token.split_once("/skills/").or_else(|| token.split_once("/Skills/"))?;
    let (project, parent) = parents.rsplit_once('/').unwrap_or(("", parents));
    // `packs/sea/.claude/skills/` is some other project's.
    let is_elsewhere = project.starts_with(char::is_lowercase) && project.contains('/');
    (is_among(&anchors.homes, &variable(parent)) && !is_elsewhere).then_some((PathForm::InSkillsRoot, path))
}

fn host_folder(token: &str, form: PathForm, anchors: &Anchors) -> Option<&'static str> {
    let (parents, _) = Some(token)
        .filter(|_| form == PathForm::InSkillsRoot && token.starts_with('.'))?
        .split_once("/skills/")?;
    anchors.homes.iter().copied().find(|home| parents.ends_with(home))
}

/// Links to files, each with the span of the whole link.
fn links(parsed: &Parsed, anchors: &Anchors) -> Vec<(PathMention<'static>, Span)> {
    let text = parsed.text();
    let read = |link: &Link| {
        let (written, whole) = (link.target.split(['#', '?']).next()?, link.span);
        let is_code = text[..whole.start()].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ']');
        if is_code || written.len() > LONGEST_PATH {
            return None;
        }
        let span = whole.of(text).rfind(written).map_or(whole, |at| Span::at(whole.start() + at, written));
        let decoded = percent_decode_str(written).decode_utf8_lossy().replace('\\', "/");
        let (form, path) =
            anchored(&decoded, anchors).unwrap_or((PathForm::Link, decoded.trim_start_matches("./")));
        let is_relative = !path.is_empty() && !path.starts_with(['/', '~']);
        let host_folder = host_folder(&decoded, form, anchors);
        is_relative.then(|| (PathMention { path: path.to_owned().into(), span, form, host_folder }, whole))
    };
    parsed.outline.links.iter().filter_map(read).collect()
}
