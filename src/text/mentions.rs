//! Finds everything that could name a skill or an agent. Most of it does not: the graph decides.

use super::Parsed;
use super::cues::Attached;
use super::outline::{Heading, LABEL_LEVEL, list_item};
use super::paths::{PathForm, PathMention, leading_folders};
use super::related::{is_relationship_title, related_lines, related_sections};
use super::source::lines;
use super::words::{Needles, Pattern};
use crate::base::span::Span;

const LONGEST_NAME: usize = 128;

/// How a name was written, from the most to the least telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// In a field such as `related_skills`.
    Declared,
    /// `Skill("name")`, `skill_view("name")`, `/skill name`.
    Call,
    /// `subagent_type: name`, or a skill's `agent` field.
    Agent,
    /// `/name`, `/plugin:name`.
    Slash,
    /// `name/SKILL.md`, `skills/name/`, `../name/`.
    Path,
    /// "the name skill", "skill `name`".
    Phrase,
    /// The head of an entry in a section of related skills.
    Listed,
    /// In backticks or bold, or as `$name` or `plugin:name`.
    Code,
    /// A word in a section of related skills, or the owner of a path.
    Word,
}

#[derive(Debug)]
pub struct Mention {
    pub name: Box<str>,
    pub span: Span,
    pub form: Form,
}

impl Mention {
    /// Whether it is set apart from the prose and code round it, as a one-word name has to be.
    pub fn stands_out(&self, parsed: &Parsed) -> bool {
        self.name.contains(['-', ':'])
            || !matches!(self.form, Form::Slash | Form::Phrase)
            || (parsed.source.before(self.span.start()).ends_with(['`', '/']) && !self.is_fenced(parsed))
    }

    /// Whether the reader is told to use it.
    pub fn is_order(&self, parsed: &Parsed) -> bool {
        match self.form {
            Form::Call | Form::Agent => true,
            Form::Slash if self.name.contains(':') => true,
            Form::Path if !self.span.of(parsed.text()).ends_with("/SKILL.md") => false,
            Form::Slash | Form::Phrase | Form::Path => {
                !self.is_fenced(parsed)
                    && self.stands_out(parsed)
                    && Attached::new(parsed, self.span).is_invoked()
            }
            _ => false,
        }
    }

    fn is_fenced(&self, parsed: &Parsed) -> bool {
        parsed.outline.fence_at(self.span.start()).is_some()
    }
}

static CALLS: Needles = Needles::new(&["Skill(", "skill_view(", "subagent_type", "skill", "Skill", "技能"]);
/// A blank, a bracket that is no link's, an opening quote or emphasis, or a script that is written without blanks.
static BEFORE_COMMAND: Pattern = Pattern::new(
    r#"(?:(?:^|[\s(\[|*,"'[^\x00-\x7F]])(?:[`"']|\*\*)|^|[\s\[|,«\x{800}-\x{10FFFF}]|(?:^|[^\]])\()$"#,
);
/// The first argument of a call. Hermes also takes `category/name`.
static ARGUMENT: Pattern = Pattern::new(
    r#"^[{ ]*(?:(?:skill|name|skill_name|command) *[=:] *)?(?:["'`“](?<quoted>[A-Za-z0-9_:/\x{C0}-\x{1FFF}\x{3040}-\x{D7FF}-]+)["'`” ]|(?<bare>[A-Za-z0-9_:]+-))"#,
);

/// Mentions in order, one for each place. `is_main` adds the forms that only an entry's own file has.
pub fn find(parsed: &Parsed, code_spans: &[Span], paths: &[PathMention], is_main: bool) -> Vec<Mention> {
    let mut finder = Finder { parsed, text: parsed.text(), found: Vec::new() };
    finder.slashes();
    finder.calls_and_phrases();
    code_spans.iter().for_each(|span| finder.code(*span, is_main));
    paths.iter().for_each(|path| finder.path(path));
    if is_main {
        finder.declared();
        finder.bold_and_qualified();
        related_lines(parsed).for_each(|line| finder.related_line(line));
        let mut done = 0;
        for heading in related_sections(parsed) {
            if heading.content.start() >= done {
                done = finder.related_section(heading);
            }
        }
    }
    let mut found = finder.found;
    found.sort_by_key(|mention| (mention.span.start(), mention.form));
    found.dedup_by(|later, first| later.span.start() == first.span.start() && later.name == first.name);
    found.shrink_to_fit();
    found
}

struct Finder<'a> {
    parsed: &'a Parsed,
    text: &'a str,
    found: Vec<Mention>,
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_' | ':')
}

/// The name that `text` starts with. A Latin name ends where Chinese prose begins.
fn leading_name(text: &str) -> &str {
    let is_latin = text.starts_with(|c: char| c.is_ascii());
    let text = &text[..text.floor_char_boundary(LONGEST_NAME + 1)];
    let end = text.find(|c: char| !is_name_character(c) || (is_latin && c.len_utf8() > 2));
    let name = text[..end.unwrap_or(text.len())].trim_end_matches(':');
    if name.starts_with(char::is_alphanumeric) || name.starts_with('_') { name } else { "" }
}

fn trailing_name(text: &str) -> &str {
    let run = text
        .bytes()
        .rev()
        .take(LONGEST_NAME + 1)
        .take_while(|&b| b.is_ascii() && is_name_character(char::from(b)));
    &text[text.len() - run.count()..]
}

/// Whether what follows a name makes it part of a path, a file name or a pattern.
fn runs_on(after: &str) -> bool {
    static GOES_ON: Pattern = Pattern::new(r"^(?:[/\\<{=\[@]|:[/<{\[]|[.?][A-Za-z0-9]|:?\*(?:[^*]|$))");
    after.starts_with('…')
        || (after.starts_with(|c: char| c.is_ascii_punctuation() && c != '`') && GOES_ON.is_match(after))
}

impl Finder<'_> {
    fn add(&mut self, start: usize, name: &str, form: Form) {
        if (1..=LONGEST_NAME).contains(&name.len()) && !name.ends_with(['-', '_']) {
            self.found.push(Mention { name: name.into(), span: Span::at(start, name), form });
        }
    }

    /// Adds the name at `start`, unless it is only the beginning of something longer.
    fn add_at(&mut self, start: usize, form: Form) {
        let name = leading_name(&self.text[start..]);
        if !runs_on(&self.text[start + name.len()..]) {
            self.add(start, name, form);
        }
    }

    /// The offset after any of `skipped` at `start`.
    fn skip(&self, start: usize, skipped: &str) -> usize {
        start
            + self.text[start..]
                .chars()
                .take(8)
                .take_while(|c| skipped.contains(*c))
                .map(char::len_utf8)
                .sum::<usize>()
    }

    fn slashes(&mut self) {
        for slash in memchr::memchr_iter(b'/', self.text.as_bytes()) {
            let before = self.parsed.source.slice(slash.saturating_sub(16), slash);
            let after = &self.text[slash + 1..];
            let joins_words = before.ends_with(char::is_alphanumeric)
                && (before.ends_with(|c: char| c.is_ascii()) || !after.starts_with(|c: char| c.is_ascii()));
            let follows_quotation = before.ends_with(['”', '’']);
            if joins_words
                || follows_quotation
                || !after.starts_with(is_name_character)
                || !BEFORE_COMMAND.is_match(before)
            {
                continue;
            }
            // `[/note]` and `<!-- /note -->` close a block. A link's text has its address after it.
            let rest = &after[leading_name(after).len()..];
            if (before.ends_with("<!-- ") && rest.starts_with(" -->"))
                || (before.ends_with('[') && rest.starts_with(']') && !rest.starts_with("]("))
            {
                continue;
            }
            match after.strip_prefix("skill ") {
                Some(rest) => self.add_at(self.text.len() - rest.len(), Form::Call),
                None => self.add_at(slash + 1, Form::Slash),
            }
        }
    }

    fn calls_and_phrases(&mut self) {
        for (start, word) in CALLS.find_in(self.text) {
            let end = start + word.len();
            let is_word_start = !self.text[..start]
                .ends_with(|c: char| c.is_ascii() && (is_name_character(c) || c == '/' || c == '.'));
            match word {
                "Skill(" | "skill_view(" if is_word_start => self.call(end),
                "subagent_type" => {
                    let value = self.skip(end, "\"'`*:= ");
                    let rest = &self.text[value + leading_name(&self.text[value..]).len()..];
                    let is_phrase = self.text[..value].ends_with('"') && rest.starts_with(' ');
                    if self.text[end..value].contains([':', '=']) && !is_phrase {
                        self.add_at(value, Form::Agent);
                    }
                }
                _ if is_word_start || word == "技能" => self.phrase(start, end),
                _ => {}
            }
        }
    }

    fn call(&mut self, after_bracket: usize) {
        let Some(argument) = ARGUMENT.captures(self.parsed.source.after(after_bracket)) else { return };
        if let Some(name) = argument.name("quoted") {
            self.add(after_bracket + name.start(), name.as_str(), Form::Call);
        } else if let Some(name) = argument.name("bare") {
            self.add_at(after_bracket + name.start(), Form::Call);
        }
    }

    /// A name on either side of the word "skill".
    fn phrase(&mut self, start: usize, end: usize) {
        let end = end + usize::from(self.text[end..].starts_with('s'));
        if self.text[end..].starts_with(|c: char| c.is_ascii_alphanumeric() || "-_/".contains(c))
            || runs_on(&self.text[end..])
        {
            return;
        }
        let gap =
            self.text[..start].bytes().rev().take(6).take_while(|byte| b" `*\"'\n".contains(byte)).count();
        let name = trailing_name(&self.text[..start - gap]);
        let name_start = start - gap - name.len();
        let is_own_word = !self.text[..name_start].ends_with(['/', '.', '<', '{'])
            && !self.text[start - gap..start].ends_with("\n\n");
        if is_own_word && !name.ends_with(':') && name.starts_with(char::is_alphanumeric) {
            self.add(name_start, name, Form::Phrase);
        }
        let next = self.skip(end, ":： `*\"'");
        let is_marked =
            self.text[end..next].ends_with(['`', '"', '\'']) || self.text[end..next].ends_with(" **");
        let name = leading_name(&self.text[next..]);
        let opens_quotation =
            self.text[end..next].ends_with(['"', '\'']) && self.text[next + name.len()..].starts_with(' ');
        if next > end && !opens_quotation && (is_marked || name.contains('-')) {
            self.add_at(next, Form::Phrase);
        }
    }

    fn code(&mut self, span: Span, is_main: bool) {
        let written = span.of(self.text);
        let name = written.strip_prefix(['$', '@']).unwrap_or(written);
        // Reference documents are full of one-word code; only a compound there says much.
        if leading_name(name) == name && (is_main || name.contains(['-', ':'])) && name.len() > 1 {
            self.add(span.end() - name.len(), name, Form::Code);
        }
    }

    fn bold_and_qualified(&mut self) {
        let body = self.parsed.frontmatter.body_start;
        let bytes = self.text.as_bytes();
        for mark in memchr::memchr3_iter(b'*', b':', b'$', &bytes[body..]).map(|at| body + at) {
            if !bytes.get(mark + 1).is_some_and(u8::is_ascii_lowercase) {
                continue;
            }
            let start =
                if bytes[mark] == b':' { mark - trailing_name(&self.text[..mark]).len() } else { mark + 1 };
            let name = leading_name(&self.text[start..]);
            let is_mention = match bytes[mark] {
                b'*' => self.text[start + name.len()..].trim_start_matches(':').starts_with("**"),
                b':' => start < mark && self.text[..start].ends_with([' ', '(']),
                _ => true,
            };
            if is_mention
                && name.contains(['-', ':'])
                && self.parsed.outline.fence_at(mark).is_none_or(|fence| fence.is_text(self.text))
            {
                self.add_at(start, Form::Code);
            }
        }
    }

    fn path(&mut self, mention: &PathMention) {
        let path = mention.path.trim_end_matches('/');
        let in_root = match path.strip_suffix("/SKILL.md") {
            Some(folder) => folder.rsplit('/').next(),
            None if mention.form == PathForm::InSkillsRoot => Some(path),
            None if path.starts_with("../") => path.split('/').nth(1),
            None => path.strip_prefix("skills/").or_else(|| Some(path.split_once("/skills/")?.1)),
        };
        let is_name = |name: &&str| name.chars().all(|c| is_name_character(c) || c == '/');
        for name in leading_folders(in_root.unwrap_or_default()).filter(is_name) {
            self.found.push(Mention { name: name.into(), span: mention.span, form: Form::Path });
        }
        if mention.form == PathForm::Relative {
            self.owner(mention.span.start());
            self.agent_file(mention);
        }
    }

    fn agent_file(&mut self, mention: &PathMention) {
        static AGENT_FILE: Pattern = Pattern::new(r"^\.[a-z]+/agents/([A-Za-z0-9_-]+)\.md$");
        let written = mention.span.of(self.text);
        if let Some(name) =
            written.contains("/agents/").then(|| AGENT_FILE.captures(written)?.get(1)).flatten()
        {
            self.add(mention.span.start() + name.start(), name.as_str(), Form::Agent);
        }
    }

    /// The name in "seed-sorter (guides/sizes.md)" or "seed-sorter's `guides/sizes.md`".
    fn owner(&mut self, path_start: usize) {
        let before = self.text[..path_start].trim_end_matches('`');
        let Some(before) = [" (", "'s ", ": ", " → "].iter().find_map(|joint| before.strip_suffix(joint))
        else {
            return;
        };
        let name = trailing_name(before);
        if name.contains('-') && !before[..before.len() - name.len()].ends_with(['/', '.']) {
            self.add(before.len() - name.len(), name, Form::Word);
        }
    }

    fn declared(&mut self) {
        let frontmatter = &self.parsed.frontmatter;
        let fields = [
            ("relatedskills", Form::Declared),
            ("requiredskills", Form::Declared),
            ("requiresskills", Form::Declared),
            ("dependencies", Form::Code),
            ("dependson", Form::Code),
            ("requires", Form::Code),
        ];
        let declared = fields.into_iter().filter_map(|(key, form)| Some((frontmatter.loose(key)?, form)));
        for (field, form) in declared.chain(frontmatter.get("agent").map(|field| (field, Form::Agent))) {
            for (item, span) in field.node.items() {
                let name = super::frontmatter::uncurl(item).trim_matches(['[', ']', '"', '\'', '/']);
                let span = span.of(self.text).find(name).map_or(span, |at| Span::at(span.start() + at, name));
                if !["", "true", "false"].contains(&name) && name.len() <= LONGEST_NAME {
                    self.found.push(Mention { name: name.into(), span, form });
                }
            }
        }
    }

    fn related_line(&mut self, line: Span) {
        let (mut start, mut depth) = (line.start(), 0);
        let separates = |character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            depth == 0 && ",;·|".contains(character)
        };
        for item in line.of(self.text).split_inclusive(separates) {
            let joint =
                [" and ", " or "].into_iter().find(|joint| item.starts_with(joint)).unwrap_or_default();
            self.add_at(self.skip(start + joint.len(), " *`["), Form::Listed);
            start += item.len();
        }
    }

    /// Returns where the section ends.
    fn related_section(&mut self, heading: &Heading) -> usize {
        let takes_any_word = is_relationship_title(heading.title.of(self.text));
        let mut has_entries = false;
        for (start, line) in lines(&self.text[..heading.content.end()], heading.content.start()) {
            let entry = list_item(line).or_else(|| line.strip_prefix('|'));
            // A bold label heads only the list under it.
            if heading.level == LABEL_LEVEL && has_entries && entry.is_none() && !line.starts_with(' ') {
                return start;
            }
            if let Some(entry) = entry {
                has_entries = true;
                let head = self.skip(start + line.len() - entry.len(), " *`[");
                self.add_at(head, Form::Listed);
            }
            self.words(start, &line[..line.floor_char_boundary(1000)], takes_any_word);
        }
        heading.content.end()
    }

    /// Each word, and each run of capitalised words such as "Leadership Sync".
    fn words(&mut self, line_start: usize, line: &str, takes_any_word: bool) {
        let is_capitalised = |word: &str| word.starts_with(char::is_uppercase);
        let mut run_starts: Vec<usize> = Vec::new();
        let mut start = 0;
        for piece in line.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_') {
            let word = leading_name(piece);
            let is_in_path = line[..start].ends_with(['/', '.', ':'])
                || leading_name(&line[start..]).contains(':')
                || runs_on(&line[start + word.len()..]);
            let is_telling = word.contains('-') || (word.len() > 1 && !word.contains(char::is_lowercase));
            if (is_telling || (takes_any_word && is_capitalised(word))) && word.len() > 1 && !is_in_path {
                self.add(line_start + start, word, Form::Word);
            }
            if is_capitalised(word) {
                for &run_start in run_starts.iter().rev().take(3) {
                    self.add(line_start + run_start, &line[run_start..start + word.len()], Form::Word);
                }
                run_starts.push(start);
            }
            if !is_capitalised(word) || !piece.ends_with(' ') {
                run_starts.clear();
            }
            start += piece.len();
        }
    }
}
