//! Where the file behind a broken path is, if it is anywhere.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::untracked::Untracked;
use crate::base::paths::{file_name, normalize, relative_between, slashed};
use crate::disk::Files;
use crate::disk::walk::{FileKind, Folder};
use crate::model::bundle::{BundledFile, FileLink, Place, Target, Whereabouts, is_bundle_folder};
use crate::model::{Collection, Entry, EntryId, Kind};
use crate::text::frontmatter::bare_key;
use crate::text::paths::{PathForm, respell};
use crate::text::rewording::reworded;
use crate::text::words::nearest;

/// How many files one path is compared with.
const MOST_COMPARED: usize = 200;
/// A name that more files than this have outside the skill says nothing of which was meant.
const MOST_NAMESAKES: usize = 3;
const SAMPLE_MARKS: [&str; 4] = ["example", "sample", "template", "dist"];

/// One link of the collection.
#[derive(Clone, Copy)]
pub struct LinkId {
    pub entry: EntryId,
    pub file: Option<usize>,
    pub link: usize,
}

/// Real paths, sorted, by [`plain_name`].
type Namesakes = FxHashMap<String, Vec<PathBuf>>;
/// The same, by their whole path in lower case.
type Spellings<'a> = FxHashMap<String, Vec<&'a PathBuf>>;

pub fn locate(
    files: &Files,
    folders: &[Folder],
    untracked: &Untracked,
    collection: &Collection,
) -> Vec<(LinkId, Whereabouts)> {
    let broken: Vec<_> =
        collection.audited().filter(|entry| !entry.is_skimmed).flat_map(unlisted_links).collect();
    if broken.is_empty() {
        return Vec::new();
    }
    let mut namesakes: Namesakes =
        broken.iter().map(|(_, link)| (plain_name(&link.path), Vec::new())).collect();
    folders.iter().for_each(|folder| add_namesakes(folder, &mut namesakes));
    namesakes.par_iter_mut().for_each(|(_, paths)| {
        paths.sort();
        paths.dedup();
    });
    let mut spellings = Spellings::default();
    namesakes.values().flatten().for_each(|path| spellings.entry(folded(path)).or_default().push(path));
    let of_entry = |links: &[(LinkId, &FileLink)]| -> Vec<_> {
        let entry = collection.entry(links[0].0.entry);
        let folder = real_folder(files, folders, entry);
        let search = Search {
            files,
            collection,
            namesakes: &namesakes,
            spellings: &spellings,
            untracked,
            entry,
            folder,
        };
        links.iter().filter_map(|(at, link)| Some((*at, search.whereabouts(at.file, link)?))).collect()
    };
    broken.par_chunk_by(|a, b| a.0.entry == b.0.entry).flat_map_iter(of_entry).collect()
}

/// From the listing where that tells, since the disk is asked once for each part of a path.
fn real_folder(files: &Files, folders: &[Folder], entry: &Entry) -> PathBuf {
    let holds_it = |folder: &&Folder| {
        let file = folder.file(&file_name(entry.path()));
        file.is_some_and(|file| file.kind == FileKind::Regular && file.path_in(&folder.path) == entry.path())
    };
    match folders.iter().filter_map(|top| top.descend(entry.folder())).find(holds_it) {
        Some(folder) => folder.real().to_owned(),
        None => files.real(entry.path()).parent().unwrap_or(entry.folder()).to_owned(),
    }
}

/// The links that lead to none of the skill's own files.
fn unlisted_links(entry: &Entry) -> impl Iterator<Item = (LinkId, &FileLink)> {
    let supporting =
        entry.bundle.files.iter().enumerate().filter(|(_, file)| file.is_reachable && file.parsed.is_some());
    let documents =
        supporting.map(|(index, file)| (Some(index), &file.links)).chain([(None, &entry.bundle.links)]);
    documents.flat_map(move |(file, links)| {
        let missing = links
            .iter()
            .enumerate()
            .filter(|(_, link)| matches!(link.target, Target::Missing | Target::Outside));
        missing.map(move |(link, broken)| (LinkId { entry: entry.id, file, link }, broken))
    })
}

/// A file's name without its letter style: `plain-hunt.md` and `PlainHunt.md` agree.
fn plain_name(path: &str) -> String {
    bare_key(path.rsplit('/').next().unwrap_or_default()).collect()
}

fn folded(path: &Path) -> String {
    slashed(path).to_lowercase()
}

fn add_namesakes(folder: &Folder, namesakes: &mut Namesakes) {
    for file in &folder.files {
        if let Some(paths) = namesakes.get_mut(&plain_name(&file.name)) {
            paths.push(folder.real().join(&file.name));
        }
    }
    folder.folders.iter().for_each(|child| add_namesakes(child, namesakes));
}

struct Search<'a> {
    files: &'a Files,
    collection: &'a Collection,
    namesakes: &'a Namesakes,
    spellings: &'a Spellings<'a>,
    untracked: &'a Untracked<'a>,
    entry: &'a Entry,
    /// The folder of the entry's real file, from which its paths are counted.
    folder: PathBuf,
}

impl Search<'_> {
    fn whereabouts(&self, file: Option<usize>, link: &FileLink) -> Option<Whereabouts> {
        let base = self.base(file, link)?;
        let expected = normalize(&base.join(&*link.path));
        if let Some(correct) = self.in_other_case(&link.path, &expected) {
            return Some(Whereabouts::OtherCase(correct));
        } else if link.target != Target::Missing {
            return None;
        } else if self.has_sample(&link.path)
            || self.has_source(&expected)
            || self.untracked.covers(&self.folder, &expected)
        {
            return Some(Whereabouts::Supplied);
        }
        let (place, path) = (self.in_named_skill(&link.path).map(|path| (Place::NamedSkill, path)))
            .or_else(|| self.at_other_height(&base, link, file))
            .or_else(|| {
                self.in_own_skill(&link.path, &expected)
                    .map(|found| (place_in_skill(&found, &link.path), found))
            })
            .or_else(|| Some((Place::OwnSkill, self.above(file, link)?)))
            .or_else(|| Some((Place::PluginRoot, self.at_plugin_root(link)?)))
            .or_else(|| Some((Place::NamedSkill, self.as_skill(link)?)))
            .or_else(|| Some((Place::Renamed, self.renamed(&link.path)?)))
            .or_else(|| Some((Place::Tree, self.in_tree(&link.path)?)))?;
        // A copied page may link to its own source, which it is not.
        if file.is_some_and(|file| path == self.folder.join(&self.entry.bundle.files[file].path)) {
            return None;
        }
        // A path out of a plugin breaks once the plugin is installed.
        let is_reachable = self.plugin_folder().is_none_or(|plugin| path.starts_with(plugin));
        let is_in_copy = place == Place::Tree && path.iter().any(|folder| *folder == *self.entry.folder_name);
        let leaves_root = link.form == PathForm::InSkillsRoot && !path.starts_with(&base);
        // A path that starts above the skill is meant to be followed from there.
        let way_in = link.path.split_once(&format!("{}/", self.entry.folder_name)).map(|(above, _)| above);
        let way_in = way_in.filter(|above| {
            link.form == PathForm::Relative
                && place == Place::OwnSkill
                && above.ends_with("skills/")
                && !above.starts_with("../")
        });
        let written = (is_reachable && !is_in_copy && !leaves_root).then(|| match way_in {
            Some(above) => {
                format!("{above}{}/{}", self.entry.folder_name, relative_between(&self.folder, &path))
            }
            None => relative_between(&base, &path),
        });
        Some(Whereabouts::Found { place, path, written })
    }

    /// The folder that the path starts from.
    fn base(&self, file: Option<usize>, link: &FileLink) -> Option<PathBuf> {
        match (link.form, file) {
            (PathForm::InPlugin, _) => self.plugin_folder(),
            (PathForm::InSkillsRoot, _) => {
                Some(self.files.real(&self.collection.root_of(self.entry).skills_folder()))
            }
            (form, Some(file))
                if form == PathForm::Link || (form == PathForm::Relative && link.path.starts_with("../")) =>
            {
                self.folder.join(&self.entry.bundle.files[file].path).parent().map(Path::to_owned)
            }
            _ => Some(self.folder.clone()),
        }
    }

    fn plugin_folder(&self) -> Option<PathBuf> {
        self.collection.root_of(self.entry).plugin.as_ref().map(|plugin| self.files.real(&plugin.folder))
    }

    /// `house.example.yaml` shows that `house.yaml` is the user's to make.
    fn has_sample(&self, path: &str) -> bool {
        let Some((stem, extension)) = path.rsplit_once('.') else { return false };
        let samples = |mark| [format!("{stem}.{mark}.{extension}"), format!("{path}.{mark}")];
        SAMPLE_MARKS.into_iter().flat_map(samples).any(|sample| self.entry.bundle.has_file(&sample))
    }

    /// `a.ts` is imported as `a.js`, and below folders such as `dot_claude` chezmoi keeps a file's mode in its name.
    fn has_source(&self, expected: &Path) -> bool {
        let name = file_name(expected);
        if name.ends_with(".js") && self.files.is_file(&expected.with_extension("ts")) {
            return true;
        }
        let sources = || [format!("executable_{name}"), format!("private_{name}"), format!("{name}.tmpl")];
        self.folder.iter().any(|folder| folder.to_string_lossy().contains("dot_"))
            && sources().iter().any(|source| self.files.is_file(&expected.with_file_name(source)))
    }

    /// From the listings, since a disk that ignores letter case says that the path exists.
    fn in_other_case(&self, path: &str, expected: &Path) -> Option<String> {
        let listed =
            self.spellings.get(&folded(expected)).filter(|all| all.iter().all(|other| *other != expected))?;
        Some(respell(path, &slashed(listed.first()?))).filter(|correct| correct != path)
    }

    /// In the skill or agent that the path names, wherever that is.
    fn in_named_skill(&self, path: &str) -> Option<PathBuf> {
        let Self { collection, entry, .. } = self;
        let named =
            |name, kind| collection.resolve(entry, name, &[kind]).target().map(|id| collection.entry(id));
        let in_skill = path.match_indices('/').find_map(|(slash, _)| {
            let (skill, rest) = (named(path[..slash].rsplit('/').next()?, Kind::Skill)?, &path[slash + 1..]);
            (rest == "SKILL.md" || skill.bundle.has_file(rest)).then(|| skill.folder().join(rest))
        });
        let as_agent = || {
            let name = path.rsplit_once("agents/")?.1.strip_suffix(".md")?;
            Some(named(name, Kind::Agent)?.path().to_owned())
        };
        in_skill.or_else(as_agent).map(|path| self.files.real(&path))
    }

    /// A skill that is moved into or out of a category climbs by one folder too few, or too many.
    fn at_other_height(&self, base: &Path, link: &FileLink, file: Option<usize>) -> Option<(Place, PathBuf)> {
        let shorter = link.path.strip_prefix("../").filter(|_| file.is_none() && self.entry.is_skill())?;
        let mut paths = [format!("../{}", link.path), shorter.to_owned()]
            .into_iter()
            .map(|path| normalize(&base.join(path)));
        let namesakes = self.namesakes_of(&link.path)?;
        paths
            .find(|path| !path.starts_with(&self.folder) && namesakes.binary_search(path).is_ok())
            .map(|path| (Place::Tree, path))
    }

    /// `sow-seeds.md` was the skill's file before it got a folder.
    fn as_skill(&self, link: &FileLink) -> Option<PathBuf> {
        let name =
            link.path.trim_start_matches("../").strip_suffix(".md").filter(|name| name.contains('-'))?;
        let id = self.collection.resolve(self.entry, name, &[Kind::Skill]).target()?;
        (link.form == PathForm::Link && id != self.entry.id)
            .then(|| self.files.real(self.collection.entry(id).path()))
    }

    /// The skill's one file of that name, or the one that is nearest to where it was expected.
    fn in_own_skill(&self, path: &str, expected: &Path) -> Option<PathBuf> {
        let all = self.namesakes_of(path).filter(|_| self.entry.is_skill() && !is_generic(path))?;
        let own = all[all.partition_point(|other| *other < self.folder)..].iter().take(MOST_COMPARED);
        // A skill nested in this one has files of its own.
        let is_bundled =
            |other: &&PathBuf| self.entry.bundle.has_file(&relative_between(&self.folder, other));
        only_best(own.take_while(|other| other.starts_with(&self.folder)).filter(is_bundled), |other| {
            (shared_end(other, path), Reverse(relative_between(expected, other).matches('/').count()))
        })
    }

    /// The skill's own file, where a supporting document climbs to it by the wrong number of folders.
    fn above(&self, file: Option<usize>, link: &FileLink) -> Option<PathBuf> {
        (file.is_some() && link.form == PathForm::Link && link.path.trim_start_matches("../") == "SKILL.md")
            .then(|| self.folder.join(file_name(self.entry.path())))
    }

    fn at_plugin_root(&self, link: &FileLink) -> Option<PathBuf> {
        let path = self.plugin_folder()?.join(link.path.trim_start_matches("../"));
        (link.form != PathForm::Bare
            && (path.parent() != self.plugin_folder().as_deref() || !is_generic(&link.path))
            && self.files.is_file(&path))
        .then_some(path)
    }

    /// The skill's file whose name has gained or lost words at one end, has another ending, differs by a slip, or is
    /// made of the same words.
    fn renamed(&self, path: &str) -> Option<PathBuf> {
        let name = path.rsplit('/').next()?.to_lowercase();
        let (stem, extension) = name.rsplit_once('.')?;
        let files = || self.entry.bundle.files.iter().take(MOST_COMPARED);
        let stems = || {
            files().filter_map(|file| {
                let (other, ending) = file.name().rsplit_once('.')?;
                (ending == extension).then(|| (file, other.to_lowercase()))
            })
        };
        // A file that is in use may be another one, unless the name is long enough to rule that out.
        let is_kin = |(file, other): &(&BundledFile, String)| match file.is_reachable {
            true => stem.contains('-') && other.ends_with(&format!("-{stem}")),
            false => extends(other, stem) || extends(stem, other),
        };
        let kin =
            stems().filter(is_kin).min_by_key(|(file, _)| file.is_reachable).map(|(file, _)| &*file.path);
        let unreached = files().filter(|file| !file.is_reachable).map(|file| file.path.as_str());
        let by_words = || reworded(stem, stems()).map(|file| &*file.path);
        let has_stem =
            |file: &&BundledFile| file.name().rsplit_once('.').is_some_and(|(other, _)| other == stem);
        let by_stem = || files().find(has_stem).map(|file| &*file.path).filter(|_| !is_generic(path));
        // `query-partial-indexes.md` beside where `schema-partial-indexes.md` was looked for.
        let by_ending = || {
            let (folder, ending) = (path.rsplit_once('/')?.0, stem.split_once('-')?.1);
            let mut alike = stems().filter(|(file, other)| {
                file.path.starts_with(folder) && other.split_once('-').is_some_and(|(_, rest)| rest == ending)
            });
            alike
                .next()
                .filter(|_| ending.contains('-') && alike.next().is_none())
                .map(|(file, _)| &*file.path)
        };
        let found =
            kin.or_else(by_stem).or_else(|| nearest(path, unreached)).or_else(by_words).or_else(by_ending);
        Some(self.folder.join(found?))
    }

    /// Outside the skill, a file must share its folder's name too, or have a name of several words.
    fn in_tree(&self, path: &str) -> Option<PathBuf> {
        let all = self.namesakes_of(path).filter(|all| all.len() <= MOST_COMPARED)?;
        let least = if path.rsplit('/').next()?.contains(['-', '_']) { 1 } else { 2 };
        // Every skill has its `references`, so that folder's name says nothing of another skill's file.
        let is_unrelated = |other: &Path| {
            let mut folders = other.ancestors().skip(1).map(file_name);
            folders.next().is_some_and(|folder| least > 1 && is_bundle_folder(&folder))
                && folders.next().is_some_and(|skill| {
                    !self.collection.names.all(&skill).is_empty() && !self.entry.text().contains(&skill)
                })
        };
        let alike = all.iter().filter(|other| shared_end(other, path) >= least && !is_unrelated(other));
        let nearness = |other: &Path| other.iter().zip(&self.folder).take_while(|(a, b)| a == b).count();
        (alike.clone().count() <= MOST_NAMESAKES)
            .then(|| only_best(alike, |other| (shared_end(other, path), nearness(other))))?
    }

    fn namesakes_of(&self, path: &str) -> Option<&[PathBuf]> {
        self.namesakes.get(&plain_name(path)).map(Vec::as_slice)
    }
}

/// `boats/gull/log.md` has the name of `boats/tern/log.md`, and is another file.
fn place_in_skill(found: &Path, path: &str) -> Place {
    let folders: Vec<_> = path.rsplit('/').skip(1).filter(|folder| *folder != "..").collect();
    let is_sibling = folders.len() > 1
        && shared_end(found, path) < 2
        && found.ancestors().nth(2).is_some_and(|above| above.ends_with(folders[1]));
    if is_sibling { Place::Renamed } else { Place::OwnSkill }
}

/// Whether a name is another with more words before or after it.
fn extends(long: &str, short: &str) -> bool {
    long.strip_suffix(short).is_some_and(|rest| rest.ends_with('-'))
        || long.strip_prefix(short).is_some_and(|rest| rest.starts_with('-'))
}

/// A name that any folder may hold.
fn is_generic(path: &str) -> bool {
    ["readme.md", "skill.md", "index.md", "claude.md", "agents.md"].contains(&plain_name(path).as_str())
}

/// How many of their last parts two paths share, whatever their letter style.
fn shared_end(file: &Path, path: &str) -> usize {
    let parts = file.iter().rev().zip(path.rsplit('/'));
    parts.take_while(|(part, written)| bare_key(&part.to_string_lossy()).eq(bare_key(written))).count()
}

/// The path that ranks highest, unless another ranks as high.
fn only_best<'p, R: Ord>(
    paths: impl Iterator<Item = &'p PathBuf>,
    rank: impl Fn(&Path) -> R,
) -> Option<PathBuf> {
    let mut ranked: Vec<_> = paths.map(|path| (rank(path), path)).collect();
    ranked.sort();
    let (best, path) = ranked.pop()?;
    ranked.last().is_none_or(|(second, _)| *second < best).then(|| path.clone())
}
