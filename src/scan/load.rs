//! Reads one entry and its supporting files, each once.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Inspected;
use super::discover::{Candidate, is_skill_among_commands};
use super::links::{Linker, mark_reachable};
use crate::base::paths::{file_name, normalize};
use crate::disk::Files;
use crate::disk::read::{ReadError, TextFile};
use crate::disk::walk::{File, FileKind, Folder, Unlisted};
use crate::hosts::{ANCHORS, is_sidecar};
use crate::model::bundle::{Bundle, BundledFile, FileMention, is_markdown};
use crate::model::layout::{Root, Unverified};
use crate::model::options::Options;
use crate::model::{Entry, EntryId, Kind, Placement};
use crate::text::decode::Encoding;
use crate::text::frontmatter::State;
use crate::text::mentions::Form;
use crate::text::references::References;
use crate::text::source::Source;
use crate::text::words::Words;
use crate::text::{FileText, Parsed, data_paths, paths};

static BINARY_EXTENSIONS: Words = Words::new(
    "png jpg jpeg gif webp ico bmp tif tiff pdf zip gz tgz xz bz2 7z tar jar ttf otf woff woff2 eot mp3 mp4 mov wav \
     ogg webm docx xlsx pptx db sqlite sqlite3 bin exe dll so dylib wasm pyc onnx pt safetensors npy parquet lockb",
);

const LEAVES_FOLDER: &str = "a link that leaves the skill's folder is not followed";

pub struct Loader<'a, T> {
    pub files: &'a Files,
    pub options: &'a Options,
    pub root: &'a Root,
    pub candidate: &'a Candidate<'a>,
    pub inspect: &'a (dyn Fn(&FileText) -> Vec<T> + Sync),
    pub is_audited: bool,
    pub is_skimmed: bool,
    pub inspected: Inspected<T>,
}

impl<T> Loader<'_, T> {
    /// `None` if the file was only perhaps an entry, and is not.
    pub fn load(&mut self, placements: Vec<Placement>) -> Option<Entry> {
        let candidate = self.candidate;
        let path = candidate.path();
        let mut bundle = Bundle::default();
        let file = self.read_own_file(&path, &mut bundle);
        let is_read = file.is_some();
        let TextFile { text, encoding, bytes, modified } = file.unwrap_or_default();
        let parsed = Parsed::parse(Source::new(path.as_path().into(), text));
        let frontmatter = &parsed.frontmatter;
        if candidate.is_tentative
            && frontmatter.get("description").is_none()
            && (candidate.kind == Kind::Command || frontmatter.get("name").is_none())
        {
            return None;
        }

        if parsed.is_binary() {
            self.add_unverified(&path, "not a text file");
        }

        let References { paths: named_paths, mentions } = References::find(&parsed, &ANCHORS, true);
        self.inspect(FileText { source: &parsed.source, parsed: Some(&parsed), is_main: true });
        let mut sources = Vec::new();
        if candidate.has_own_folder() {
            self.list(candidate.folder, "", &mut bundle, &mut sources);
            sources.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            bundle.folders.sort_unstable();
            bundle.folders.shrink_to_fit();
            bundle.files = sources.iter().map(|(path, ..)| BundledFile::new(path.clone())).collect();
        }
        let mut linker = Linker::new(self.files, self.options, self.root, candidate);
        bundle.links = linker.link(&bundle, None, &named_paths);
        if self.is_audited && !self.is_skimmed {
            for (index, (_, folder, file)) in sources.iter().enumerate() {
                self.read_supporting(index, folder, file, &mut bundle, &mut linker);
            }
            self.inspect_unlisted(&mut bundle);
            mark_reachable(&mut bundle, parsed.text());
            bundle.drop_idle_texts();
        }

        let folder_name =
            if candidate.has_own_folder() || is_skill_among_commands(candidate.kind, candidate.file) {
                candidate.folder.name.clone()
            } else {
                candidate.stem().to_owned()
            };
        let declared = frontmatter.text("name").filter(|_| candidate.kind != Kind::Command);
        let declared =
            declared.filter(|name| !name.contains(['\n', '“', '‘']) && name.chars().count() <= 256);
        Some(Entry {
            id: EntryId::new(0),
            kind: candidate.kind,
            name: declared.map_or_else(|| folder_name.clone(), str::to_owned),
            folder_name,
            placements,
            is_audited: self.is_audited,
            is_skimmed: self.is_skimmed,
            inactive: None,
            is_read,
            encoding,
            bytes,
            modified,
            mentions,
            data_paths: data_paths::find(&parsed, &named_paths),
            bundle,
            parsed,
        })
    }

    fn inspect(&mut self, text: FileText) {
        if self.is_audited && !self.is_skimmed {
            self.inspected.results.extend((self.inspect)(&text));
        }
    }

    fn add_unverified(&mut self, path: &Path, why: impl ToString) {
        self.inspected.unverified.push(Unverified::file(path, why));
    }

    /// `listed` is the file as the walk saw it.
    fn read(&mut self, path: &Path, listed: Option<&File>, bundle: &mut Bundle) -> Option<TextFile> {
        listed
            .map_or_else(|| self.files.text(path), |file| self.files.listed_text(path, &file.kind))
            .map_err(|error| {
                if let ReadError::TooLarge { bytes, .. } = error {
                    bundle.oversized.push((path.to_owned(), bytes));
                }
                self.add_unverified(path, error);
            })
            .ok()
    }

    /// A link may lead anywhere, so its text is kept only if it is plainly an entry's.
    fn read_own_file(&mut self, path: &Path, bundle: &mut Bundle) -> Option<TextFile> {
        let mut file = self.read(path, Some(self.candidate.file), bundle)?;
        let is_foreign = |real: &PathBuf| {
            let is_plain_command = self.candidate.kind == Kind::Command && is_markdown(&file_name(real));
            !real.starts_with(self.candidate.folder.real())
                && !is_plain_command
                && crate::text::frontmatter::Frontmatter::parse(&file.text).state == State::Missing
        };
        if matches!(&self.candidate.file.kind, FileKind::Link { real } if is_foreign(real)) {
            self.add_unverified(
                path,
                "it links to a file elsewhere that has no frontmatter, which is not quoted",
            );
            file.text.clear();
        }
        Some(file)
    }

    fn list<'f>(
        &mut self,
        folder: &'f Folder,
        prefix: &str,
        bundle: &mut Bundle,
        files: &mut Vec<(String, &'f Folder, &'f File)>,
    ) {
        let others = folder.files.iter().filter(|file| {
            !std::ptr::eq(*file, self.candidate.file) && !matches!(file.kind, FileKind::BrokenLink { .. })
        });
        files.extend(others.map(|file| (format!("{prefix}{}", file.name), folder, file)));
        let linked_files = folder.files.iter().filter_map(|file| match &file.kind {
            FileKind::Link { real } => Some(real.as_path()),
            _ => None,
        });
        let targets = linked_files
            .chain(folder.folders.iter().filter(|child| child.is_passed()).map(|child| child.real()));
        bundle.linked_neighbours.extend(targets.filter_map(|real| self.neighbour_holding(real)));
        for child in &folder.folders {
            let path = format!("{prefix}{}", child.name);
            let is_sample =
                self.candidate.search.sample_folders.contains(&path.split('/').next().unwrap_or_default());
            match child.unlisted {
                Some(Unlisted::TooDeep) => bundle.too_deep = Some(child.path.clone()),
                Some(Unlisted::Failed(cause)) => {
                    self.add_unverified(&child.path, format!("cannot be listed: {cause}"))
                }
                Some(Unlisted::Passed) => {}
                None if child.skill_file().is_some() && !is_sample => {}
                None => self.list(child, &format!("{path}/"), bundle, files),
            }
            bundle.folders.push(path);
        }
    }

    /// The name of the folder beside the skill's own that holds a path.
    fn neighbour_holding(&self, real: &Path) -> Option<String> {
        let own = self.candidate.folder.real();
        real.ancestors().find(|folder| folder.parent() == own.parent() && *folder != own).map(file_name)
    }

    /// Inspects the files that the skill's documents lead to in folders that the walk passed, such as `venv/`.
    fn inspect_unlisted(&mut self, bundle: &mut Bundle) {
        let folder = self.candidate.folder;
        if !has_passed_folder(folder) {
            return;
        }
        let own = bundle.links.iter().map(|link| folder.path.join(&*link.path));
        let supporting = bundle.files.iter().flat_map(|file| {
            let from = folder.path.join(&file.path);
            file.links.iter().map(move |link| from.with_file_name("").join(&*link.path))
        });
        let (mut pending, mut seen): (Vec<_>, _) = (own.chain(supporting).collect(), FxHashSet::default());
        while let Some(path) = pending.pop().map(|path| normalize(&path)) {
            let is_passed = |above| folder.descend(above).is_some_and(Folder::is_passed);
            if !path.ancestors().any(is_passed) || !self.files.is_file(&path) {
                continue;
            }
            let real = self.files.real(&path);
            if !seen.insert(real.clone()) {
                continue;
            }
            if !real.starts_with(folder.real()) {
                self.add_unverified(&path, LEAVES_FOLDER);
            } else if let Some(read) = self.read(&path, None, bundle).filter(|read| !is_data(&read.text)) {
                let parsed = Parsed::parse(Source::new(path.as_path().into(), read.text));
                let structure = is_markdown(&file_name(&path)).then_some(&parsed);
                self.inspect(FileText { source: &parsed.source, parsed: structure, is_main: false });
                let links = structure.iter().flat_map(|parsed| &parsed.outline.links);
                pending.extend(links.map(|link| path.with_file_name("").join(&*link.target)));
            }
        }
    }

    fn read_supporting(
        &mut self,
        index: usize,
        folder: &Folder,
        file: &File,
        bundle: &mut Bundle,
        linker: &mut Linker,
    ) {
        let path = file.path_in(&folder.path);
        if has_binary_name(&path) {
            return bundle.files[index].bytes = self.files.size(&path).unwrap_or(0);
        }
        if matches!(&file.kind, FileKind::Link { real } if !real.starts_with(self.candidate.folder.real())) {
            return self.add_unverified(&path, LEAVES_FOLDER);
        }
        let Some(read) = self.read(&path, Some(file), bundle) else {
            return bundle.files[index].bytes = self.files.size(&path).unwrap_or(0);
        };
        bundle.files[index].bytes = read.bytes;
        let source = Source::new(path.into(), read.text);
        if !is_markdown(&file.name) {
            if read.encoding == Encoding::Invalid && is_data(&source.text) {
                return;
            }
            self.inspect(FileText { source: &source, parsed: None, is_main: false });
            bundle.files[index].download_run_at = crate::text::pipelines::first_download_run(&source);
            if is_sidecar(&bundle.files[index].path) {
                bundle.sidecar = Some(source.text.as_str().into());
            }
            let mention = |(at, name): (usize, &str)| FileMention {
                name: name.into(),
                line: source.line(at),
                form: Form::Path,
            };
            bundle.files[index].mentions = paths::skill_folders(&source.text).map(mention).collect();
            return bundle.files[index].links = linker.link_script(bundle, index, &source.text);
        }
        let parsed = Parsed::parse(source);
        self.inspect(FileText { source: &parsed.source, parsed: Some(&parsed), is_main: false });
        linker.link_document(bundle, index, parsed);
    }
}

pub fn has_binary_name(path: &Path) -> bool {
    paths::extension(&file_name(path)).is_some_and(|extension| BINARY_EXTENSIONS.contains_any_case(extension))
}

fn has_passed_folder(folder: &Folder) -> bool {
    folder.folders.iter().any(|child| child.is_passed() || has_passed_folder(child))
}

/// A stray byte or NUL leaves a file text. In data, chance would spell the characters that rules look for.
pub fn is_data(text: &str) -> bool {
    text.contains('\0') && text.matches(['\0', char::REPLACEMENT_CHARACTER]).count() > text.len() / 16
}
