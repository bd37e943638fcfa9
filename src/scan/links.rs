//! Looks for the file behind each path that a document names.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::discover::Candidate;
use crate::base::paths::normalize;
use crate::disk::Files;
use crate::hosts::ANCHORS;
use crate::model::Kind;
use crate::model::bundle::{Bundle, FileLink, FileMention, Target, is_bundle_folder, is_markdown};
use crate::model::layout::{Root, Scope};
use crate::model::options::Options;
use crate::text::Parsed;
use crate::text::mentions::Mention;
use crate::text::paths::{PathForm, PathMention, extension, is_pattern, markdown_names, respell};
use crate::text::references::References;

/// How many folders above an entry may be the project that its paths start from.
const LEVELS_UP: usize = 6;
const MOST_FOLDERS: usize = 1000;

pub struct Linker<'a> {
    files: &'a Files,
    options: &'a Options,
    root: &'a Root,
    candidate: &'a Candidate<'a>,
    /// The folders above the entry that hold a folder of each name.
    holders: FxHashMap<String, Vec<&'a Path>>,
    /// The bundle's files by lower-case path and by name; built on first need.
    index: Option<FxHashMap<String, usize>>,
}

impl<'a> Linker<'a> {
    pub fn new(files: &'a Files, options: &'a Options, root: &'a Root, candidate: &'a Candidate<'a>) -> Self {
        Self { files, options, root, candidate, holders: FxHashMap::default(), index: None }
    }

    /// Resolves the paths in a bundled file or, with `None`, in the entry's own.
    pub fn link(&mut self, bundle: &Bundle, from: Option<usize>, paths: &[PathMention]) -> Vec<FileLink> {
        let base =
            from.and_then(|index| bundle.files[index].path.rsplit_once('/')).map_or("", |(folder, _)| folder);
        let link = |mention: &PathMention| {
            let target = self.target(bundle, base, mention).filter(|target| {
                from.is_none() || *target != Target::Missing || mention.form != PathForm::Bare
            })?;
            Some(FileLink {
                path: (*mention.path).into(),
                span: mention.span,
                form: mention.form,
                target,
                whereabouts: None,
            })
        };
        let mut links: Vec<_> = paths.iter().filter_map(link).collect();
        links.shrink_to_fit();
        links
    }

    /// Notes what a supporting document refers to, and keeps its text only if a rule may need it.
    pub fn link_document(&mut self, bundle: &mut Bundle, index: usize, parsed: Parsed) {
        let References { paths, mentions } = References::find(&parsed, &ANCHORS, false);
        let links = self.link(bundle, Some(index), &paths);
        let file = &mut bundle.files[index];
        let has_call = || !file.is_template() && mentions.iter().any(|mention| mention.is_order(&parsed));
        // Whether a path out of the skill is in the right letter case is known only later.
        let may_be_broken = |link: &FileLink| link.is_broken() || link.target == Target::Outside;
        let is_needed = links.iter().any(may_be_broken) || file.is_workflow() || has_call();
        let noted = |mention: Mention| FileMention {
            line: parsed.source.line(mention.span.start()),
            name: mention.name,
            form: mention.form,
        };
        file.mentions =
            mentions.into_iter().filter(|mention| mention.stands_out(&parsed)).map(noted).collect();
        file.mentions.shrink_to_fit();
        file.links = links;
        file.parsed = is_needed.then(|| Box::new(parsed));
    }

    /// The documents that a script names, which it presumably loads.
    pub fn link_script(&mut self, bundle: &Bundle, from: usize, text: &str) -> Vec<FileLink> {
        let bare = |span: crate::base::span::Span| PathMention {
            path: span.of(text).rsplit('/').next().unwrap_or_default().into(),
            span,
            form: PathForm::Bare,
            host_folder: None,
        };
        self.link(bundle, Some(from), &markdown_names(text).map(bare).collect::<Vec<_>>())
    }

    /// `None` for a path that is no concern of the skill's.
    fn target(&mut self, bundle: &Bundle, base: &str, mention: &PathMention) -> Option<Target> {
        let path = &*mention.path;
        let has_bundle = self.candidate.has_own_folder();
        match mention.form {
            PathForm::InPlugin => {
                let plugin = self.root.plugin.as_ref().filter(|_| !is_pattern(path))?;
                Some(self.at(bundle, &plugin.folder.join(path)))
            }
            PathForm::InSkillsRoot => self.in_skills_root(bundle, path, mention.host_folder),
            PathForm::InSkill if self.candidate.kind == Kind::Agent => None,
            PathForm::Relative if !has_bundle && may_enter_skill(path) => {
                self.relative(bundle, base, mention)
            }
            _ if !has_bundle => None,
            _ if is_pattern(path) => pattern_folder(bundle, base, path),
            PathForm::InSkill => Some(
                self.inside(bundle, "", path)
                    .unwrap_or_else(|| self.at(bundle, &self.candidate.folder.path.join(path))),
            ),
            // `os.path` and `app.py` abound; only a document is ever missed by its name alone.
            PathForm::Bare if !is_markdown(path) => self.indexed(bundle, path).map(Target::File),
            PathForm::Bare => Some(
                self.inside(bundle, base, path)
                    .or_else(|| self.indexed(bundle, path).map(Target::File))
                    .unwrap_or(Target::Missing),
            ),
            PathForm::Link | PathForm::Relative => self.relative(bundle, base, mention),
        }
    }

    fn relative(&mut self, bundle: &Bundle, base: &str, mention: &PathMention) -> Option<Target> {
        let path = &*mention.path;
        let first = path.split('/').next()?;
        // Authors also write paths from the skill's root, or from a folder above the skill.
        let from_above = below(path, &self.candidate.folder.name);
        let is_in_bundle =
            || {
                bundle.folders.iter().take(MOST_FOLDERS).any(|folder| {
                    folder.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case(first))
                })
            };
        let may_be_own = || {
            first == ".."
                || from_above.is_some()
                || is_bundle_folder(first)
                || may_enter_skill(path)
                || is_in_bundle()
        };
        if mention.form == PathForm::Relative && !may_be_own() {
            return None;
        }
        if let Some(found) = self.inside(bundle, base, path).or_else(|| self.inside(bundle, "", from_above?))
        {
            return Some(found);
        }
        let is_own =
            first == ".." || bundle.has_folder(first) || is_bundle_folder(first) || may_enter_skill(path);
        if mention.form == PathForm::Relative && !(is_own && extension(path).is_some()) {
            return None;
        }
        let (files, folder) = (self.files, self.candidate.folder);
        let is_unlisted = first == ".." || bundle.has_folder(first) || path.eq_ignore_ascii_case("SKILL.md");
        let identity = self.candidate.identity();
        let real = identity.parent().unwrap_or(folder.real());
        let starts = [folder.path.join(base), real.join(base), folder.path.clone()];
        let mut places: Vec<_> = starts.iter().map(|start| normalize(&start.join(path))).collect();
        places.dedup();
        let is_unlisted = is_unlisted || real != folder.real();
        // Nothing follows a link from the folder of skills, though prose may name a neighbour's file so.
        let skills = Some(self.root.path.as_path())
            .filter(|root| mention.form == PathForm::Link && root.ends_with("skills"));
        let holds = |holder: &&Path| Some(*holder) != skills && files.exists(&holder.join(path));
        let exists = (is_unlisted && places.iter().any(|place| files.exists(place)))
            || (first != ".." && self.holders(first).iter().any(holds));
        let is_unknown = || files.is_out_of_reach(&places[0]);
        Some(if exists || is_unknown() { Target::Outside } else { Target::Missing })
    }

    /// The target among the bundle's files, from the folder `base` or one above it.
    fn inside(&mut self, bundle: &Bundle, base: &str, path: &str) -> Option<Target> {
        if bundle.folders.is_empty() && bundle.files.is_empty() {
            return None;
        }
        // A skill inside a skill writes its paths from its own folder.
        let between =
            base.rmatch_indices('/').map(|(slash, _)| &base[..slash]).filter(|_| !path.starts_with('.'));
        let starts = [base].into_iter().chain(between).chain((!base.is_empty()).then_some(""));
        let joined: Vec<_> = starts.filter_map(|start| join(start, path)).collect();
        let exact = joined.iter().find_map(|joined| {
            let folder = || bundle.has_folder(joined).then(|| Target::Folder(joined.clone()));
            bundle.position(joined).map(Target::File).or_else(folder)
        });
        exact.or_else(|| {
            let file = joined
                .iter()
                .find_map(|joined| self.indexed(bundle, &format!("/{}", joined.to_lowercase())))?;
            Some(Target::WrongCase { correct: respell(path, &bundle.files[file].path), file })
        })
    }

    fn indexed(&mut self, bundle: &Bundle, key: &str) -> Option<usize> {
        let index = self.index.get_or_insert_with(|| {
            let keys = bundle.files.iter().enumerate().flat_map(|(at, file)| {
                [(format!("/{}", file.path.to_lowercase()), at), (file.name().to_owned(), at)]
            });
            keys.collect()
        });
        index.get(key).copied()
    }

    fn at(&self, bundle: &Bundle, path: &Path) -> Target {
        let path = normalize(path);
        let own = path.strip_prefix(&self.candidate.folder.path).ok().map(crate::base::paths::slashed);
        match own.as_deref().map(|own| (own, bundle.position(own))) {
            Some((_, Some(file))) => Target::File(file),
            Some((own, None)) if bundle.has_folder(own) => Target::Folder(own.to_owned()),
            _ if self.files.exists(&path) || self.files.is_out_of_reach(&path) => Target::Outside,
            _ => Target::Missing,
        }
    }

    /// A path such as `~/.claude/skills/x/…`, mapped onto the root that holds the entry.
    fn in_skills_root(&mut self, bundle: &Bundle, path: &str, host_folder: Option<&str>) -> Option<Target> {
        let own = below(path, &self.candidate.folder.name);
        if is_pattern(path) {
            return pattern_folder(bundle, "", own?);
        }
        let mapped = self.at(bundle, &self.root.skills_folder().join(path));
        if mapped != Target::Missing {
            return Some(mapped);
        }
        // A project may lead from one host's folder into another's.
        let beside = self.root.path.parent().zip(host_folder).map(|(own, other)| own.with_file_name(other));
        if beside.is_some_and(|beside| {
            self.root.scope == Scope::Project && self.files.exists(&beside.join("skills").join(path))
        }) {
            return Some(Target::Outside);
        }
        let home = &self.options.environment.home;
        let is_installed = |folder| self.files.exists(&home.join(folder).join("skills").join(path));
        // The other names are variables.
        let mut folders = ANCHORS.homes.iter().filter(|name| name.starts_with('.'));
        if self.options.is_installed() && folders.any(is_installed) {
            return Some(Target::Outside);
        }
        let Some(own) = own else { return Some(Target::Missing) };
        Some(match self.inside(bundle, "", own) {
            Some(Target::WrongCase { correct, file }) => {
                Target::WrongCase { correct: format!("{}{correct}", &path[..path.len() - own.len()]), file }
            }
            found => found.unwrap_or(Target::Missing),
        })
    }

    fn holders(&mut self, first: &str) -> &[&'a Path] {
        let (folder, environment) = (self.candidate.folder, &self.options.environment);
        self.holders.entry(first.to_owned()).or_insert_with(|| {
            let may_read = |path: &&Path| {
                self.options.is_installed()
                    || !environment.home.starts_with(path)
                    || self.options.roots.iter().any(|root| path.starts_with(root))
            };
            let project = Some(environment.working_folder.as_path()).filter(|_| self.options.is_installed());
            let above = folder.path.ancestors().skip(1).take(LEVELS_UP).take_while(may_read);
            // A host does not look for a skill's `references/` in its plugin.
            let plugin = self.root.plugin.as_ref().filter(|_| is_bundle_folder(first));
            above
                .filter(|holder| plugin.is_none_or(|plugin| plugin.folder != *holder))
                .chain(project)
                .filter(|holder| holder.parent().is_some() && self.files.exists(&holder.join(first)))
                .collect()
        })
    }
}

/// Whether the path has the shape of one into some skill's folder.
fn may_enter_skill(path: &str) -> bool {
    let mut folders = path.split('/').rev().skip(1);
    let is_shaped = path.ends_with("/SKILL.md")
        || path.split('/').nth(1).is_some_and(is_bundle_folder)
        || folders.any(|folder| folder == "skills");
    is_shaped && !is_pattern(path)
}

/// The rest of the path after the first folder of this name.
fn below<'p>(mut path: &'p str, folder: &str) -> Option<&'p str> {
    loop {
        let (first, rest) = path.split_once('/')?;
        if first == folder {
            return Some(rest);
        }
        path = rest;
    }
}

/// `path` from the folder `base`, both relative to the skill; `None` if it leaves the skill.
fn join(base: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in base.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The folder that a pattern such as `references/<topic>.md` ranges over. `{lang}/README.md` ranges over all.
fn pattern_folder(bundle: &Bundle, base: &str, path: &str) -> Option<Target> {
    let fixed: Vec<_> = path.split('/').take_while(|part| !is_pattern(part)).collect();
    let folder = [base, ""]
        .into_iter()
        .filter_map(|base| join(base, &fixed.join("/")))
        .find(|folder| bundle.has_folder(folder));
    let name = path.rsplit('/').next()?;
    let is_named = || fixed.is_empty() && bundle.files.iter().take(2000).any(|file| file.name() == name);
    folder.or_else(|| is_named().then(String::new)).map(Target::Folder)
}

/// Marks the files that `SKILL.md`, whose text is given, leads to.
pub fn mark_reachable(bundle: &mut Bundle, text: &str) {
    let mut pending: Vec<Target> = bundle.links.iter().map(|link| link.target.clone()).collect();
    follow(bundle, &mut pending);
    // Paths with blanks or without an extension, and folders named without a slash, are found in the text.
    let is_marked = |name: &str| {
        let is_in_code = |mark| text.contains(&format!("{mark}{name}`"));
        text.contains(name)
            && (['`', '"', '*', '/'].into_iter().any(is_in_code) || text.contains(&format!("*{name}*")))
    };
    let is_named_folder = |name: &str| {
        is_marked(name) || [" folder", " director"].iter().any(|noun| text.contains(&format!("{name}{noun}")))
    };
    let unreached = || bundle.files.iter().enumerate().filter(|(_, file)| !file.is_reachable).take(500);
    let mut folders: Vec<&str> =
        unreached().filter_map(|(_, file)| Some(file.path.rsplit_once('/')?.0)).collect();
    folders.dedup();
    let named_folders =
        folders.into_iter().filter(|folder| is_named_folder(folder.rsplit('/').next().unwrap_or_default()));
    pending.extend(named_folders.map(|folder| Target::Folder(folder.to_owned())));
    let is_named = |name: &str| {
        text.contains(name)
            || name.rsplit_once('.').is_some_and(|(stem, _)| !stem.is_empty() && is_marked(stem))
    };
    pending
        .extend(unreached().filter(|(_, file)| is_named(file.name())).map(|(index, _)| Target::File(index)));
    follow(bundle, &mut pending);
}

fn follow(bundle: &mut Bundle, pending: &mut Vec<Target>) {
    let mut seen_folders = rustc_hash::FxHashSet::default();
    while let Some(target) = pending.pop() {
        let reached = match target {
            Target::File(file) | Target::WrongCase { file, .. } => file..file + 1,
            Target::Folder(folder) if seen_folders.insert(folder.clone()) => bundle.range_of(&folder),
            _ => continue,
        };
        for file in bundle.files[reached].iter_mut().filter(|file| !file.is_reachable) {
            file.is_reachable = true;
            pending.extend(file.links.iter().map(|link| link.target.clone()));
        }
    }
}
