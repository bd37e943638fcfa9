//! What a command's arguments mean on disk, before anything is scanned.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::environment::Environment;

/// The folder or file that an argument names, if it is a path and not a skill's name.
pub fn as_path(environment: &Environment, argument: &str) -> Option<PathBuf> {
    let path = environment.absolute(&environment.expand(argument));
    let is_spelt_as_path = argument.trim_start_matches('/').contains(['/', '\\'])
        || argument.starts_with('.')
        || argument.ends_with(".md");
    // `/dev` is a way to write the skill `dev`, and no reason to search that folder.
    let is_slash_command = argument.starts_with('/') && !is_spelt_as_path;
    let is_path = if is_slash_command { path.join("SKILL.md").exists() } else { holds_skills(&path) };
    ((is_spelt_as_path && path.exists()) || is_path).then_some(path)
}

fn holds_skills(folder: &Path) -> bool {
    const LEVELS: usize = 5;
    const MOST_SEEN: usize = 20_000;
    let below = WalkDir::new(folder).max_depth(LEVELS).into_iter().flatten();
    below
        .take(MOST_SEEN)
        .any(|file| file.depth() > 0 && (file.file_name() == "SKILL.md" || file.file_name() == "skills"))
}

/// The skill's folder that the working folder is in.
pub fn enclosing_skill(environment: &Environment) -> Option<&Path> {
    environment
        .working_folder
        .ancestors()
        .take_while(|folder| *folder != environment.home)
        .find(|folder| folder.join("SKILL.md").is_file())
}
