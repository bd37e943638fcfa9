//! Opens a JSON file of a host, and collects what it declares.

use std::path::Path;
use std::rc::Rc;

use super::Places;
use crate::base::phrase::code;
use crate::base::severity::Severity;
use crate::base::span::Span;
use crate::disk::Files;
use crate::disk::spelling::Spellings;
use crate::model::Host;
use crate::model::host_file::{Content, Declared, Defect, HostFile, HostFileKind, Topic};
use crate::text::decode::Encoding;
use crate::text::json;
use crate::text::source::{Location, Source};
use crate::text::yaml::Node;

/// What a defect of the whole file is about.
const SYNTAX: &str = "JSON";

pub struct Reader<'a> {
    pub files: &'a Files,
    pub places: Places<'a>,
    pub declared: Declared,
    pub(super) source: &'a Source,
    pub(super) kind: HostFileKind,
    pub(super) host: Option<Host>,
    pub(super) spellings: Rc<Spellings>,
}

/// Reads the file, and hands its top object to `read`. Of broken JSON, it hands over what can be made out.
pub fn read_json(
    files: &Files,
    mut file: HostFile,
    places: Places,
    read: impl FnOnce(&mut Reader, &Node),
) -> (HostFile, Option<Node>) {
    let Ok(text) = files.text(&file.path) else {
        return (file, None);
    };
    let source = Source::new(file.path.clone(), text.text);
    let mut reader = Reader::new(files, &source, &file, places);
    let root = reader.parse(text.encoding);
    if let Some(root) = &root {
        read(&mut reader, root);
    }
    file.declared = reader.finish();
    file.content = Content::Text(source);
    (file, root)
}

impl<'a> Reader<'a> {
    pub(super) fn new(files: &'a Files, source: &'a Source, file: &HostFile, places: Places<'a>) -> Self {
        let (kind, host) = (file.kind, file.owner.host);
        Self { files, places, declared: Declared::default(), source, kind, host, spellings: Rc::default() }
    }

    pub(super) fn finish(mut self) -> Declared {
        if self.host != Some(Host::Claude) {
            // Other hosts' shapes are not known, and some allow comments in their settings.
            let is_manifest = self.kind == HostFileKind::Manifest;
            self.declared.defects.retain(|defect| is_manifest && defect.value == SYNTAX);
        }
        super::components::drop_listed_suggestions(&mut self.declared);
        self.declared
    }

    /// Reads a part of the file that is about the plugin in this folder.
    pub fn for_plugin(&mut self, plugin: Option<&Path>, read: impl FnOnce(&mut Reader)) {
        let (places, declared) = (Places { plugin, ..self.places }, std::mem::take(&mut self.declared));
        let mut inner = Reader { places, declared, spellings: self.spellings.clone(), ..*self };
        read(&mut inner);
        self.declared = inner.declared;
    }

    fn parse(&mut self, encoding: Encoding) -> Option<Node> {
        let text = &self.source.text;
        if self.kind == HostFileKind::Settings && text.trim().is_empty() {
            return None;
        }
        let is_marked = encoding == Encoding::Utf8WithMark && self.kind == HostFileKind::Hooks;
        if is_marked || encoding == Encoding::Utf16 {
            let cause = if is_marked { "starts with a byte order mark" } else { "is UTF-16" };
            self.reject_file(Span::default(), cause, "Save it as UTF-8, with no byte order mark");
        }
        let root = json::parse(text).map(Some).unwrap_or_else(|error| {
            let fix = format!("Mend the JSON at line {}", self.source.line(error.span.start()));
            self.reject_file(error.span, &format!("is not valid JSON: {}", error.reason), &fix);
            json::salvage(text)
        })?;
        if !root.is_object() && self.declared.defects.is_empty() {
            let fix = match self.kind {
                HostFileKind::Hooks => {
                    r#"Write it as `{"hooks": {"EVENT": […]}}`, or remove the file if it has no hooks"#
                }
                _ => "Write its settings between `{` and `}`",
            };
            self.reject_file(root.span, "is not a JSON object", fix);
        }
        Some(root).filter(Node::is_object)
    }

    fn reject_file(&mut self, span: Span, cause: &str, fix: &str) {
        let effect = match self.kind {
            HostFileKind::Manifest => "The plugin does not load",
            HostFileKind::Marketplace => "The marketplace cannot be added",
            HostFileKind::Hooks => "None of its hooks run",
            HostFileKind::McpServers => "None of its servers start",
            _ => "None of its settings apply",
        };
        let name = code(crate::base::paths::file_name(&self.source.path));
        let stops_plugin = matches!(self.kind, HostFileKind::Manifest | HostFileKind::Marketplace);
        let defect = self.defect(Topic::Manifest, span, SYNTAX, format!("{name} {cause}. {effect}"), fix);
        defect.stops_plugin = stops_plugin;
        // The file may be a link to anything.
        defect.location.excerpt = None;
    }

    /// Notes a High defect that leaves the rest of the plugin loading.
    pub fn defect(
        &mut self,
        topic: Topic,
        span: Span,
        value: &str,
        message: String,
        fix: impl Into<String>,
    ) -> &mut Defect {
        let (severity, location, value) = (Severity::High, self.locate(span), value.to_owned());
        let defect =
            Defect { topic, severity, location, value, message, fix: fix.into(), stops_plugin: false };
        self.declared.defects.push_mut(defect)
    }

    /// Settings and servers keep credentials of every shape, so their lines are not quoted.
    pub fn locate(&self, span: Span) -> Location {
        let mut location = self.source.locate(span);
        location.excerpt.take_if(|_| matches!(self.kind, HostFileKind::Settings | HostFileKind::McpServers));
        location
    }

    /// In YAML, text needs no quotes.
    pub(super) fn text<'n>(&self, node: &'n Node) -> Option<&'n str> {
        if matches!(self.kind, HostFileKind::Frontmatter(_)) { node.text() } else { node.string() }
    }
}
