//! What a command's arguments mean on disk, before anything is scanned.

use std::path::{Path, PathBuf};

use crate::base::environment::Environment;
use crate::disk::Files;

/// The folder or file that an argument names, if it is a path and not a skill's name.
pub fn as_path(files: &Files, environment: &Environment, argument: &str) -> Option<PathBuf> {
    let path = environment.absolute(&environment.expand(argument));
    let is_spelt_as_path = argument.trim_start_matches('/').contains(['/', '\\'])
        || argument.starts_with('.')
        || argument.ends_with(".md");
    // `/dev` is a way to write the skill `dev`, and no reason to search that folder.
    let is_slash_command = argument.starts_with('/') && !is_spelt_as_path;
    let is_path =
        if is_slash_command { files.exists(&path.join("SKILL.md")) } else { holds_skills(files, &path) };
    ((is_spelt_as_path && files.exists(&path)) || is_path).then_some(path)
}

fn holds_skills(files: &Files, folder: &Path) -> bool {
    const LEVELS: usize = 5;
    const MOST_SEEN: usize = 20_000;
    let below = files.below(folder, LEVELS, &[]).flatten().skip(1);
    below.take(MOST_SEEN).any(|file| file.path.ends_with("SKILL.md") || file.path.ends_with("skills"))
}

/// The skill's folder that the working folder is in.
pub fn enclosing_skill<'a>(files: &Files, environment: &'a Environment) -> Option<&'a Path> {
    environment
        .working_folder
        .ancestors()
        .take_while(|folder| *folder != environment.home)
        .find(|folder| files.is_file(&folder.join("SKILL.md")))
}
