//! The index of skills in Hermes's prompt.

use std::collections::BTreeMap;
use std::path::Path;

use crate::base::paths::slashed;
use crate::disk::Files;
use crate::hosts::listing::{Listing, one_line, plain_line};
use crate::hosts::reading::Reading;
use crate::model::layout::Realm;
use crate::text::frontmatter::Frontmatter;

pub(super) const LISTING: Listing = Listing {
    line: |line| format!("    {}", plain_line(line.name, line.description)),
    heading,
    description,
    cut_mark: "...",
    opt_out: super::conditions::opt_out,
    ..Listing::PLAIN
};

/// A skill outside any category is a category of its own.
fn heading(relative: &str, realm: &Realm) -> Option<String> {
    let category = relative.rsplit_once('/').map_or(relative, |(category, _)| category);
    let description = realm.categories.get(category).map(|text| format!(" {text}"));
    Some(format!("  {category}:{}", description.unwrap_or_default()))
}

/// A list or a map is printed much as it was written.
fn description(skill: &Reading) -> String {
    let written = || Some(skill.field("description")?.node.span.of(skill.entry.text()));
    one_line(skill.text("description").or_else(written).unwrap_or_default())
}

/// What each category's `DESCRIPTION.md` says.
pub(super) fn categories(files: &Files, root: &Path) -> BTreeMap<String, String> {
    const MOST_LEVELS: usize = 4;
    let (mut found, mut pending) = (BTreeMap::new(), files.children(root));
    while let Some(folder) = pending.pop() {
        let Ok(file) = files.text(&folder.join("DESCRIPTION.md")) else { continue };
        let category = folder.strip_prefix(root).unwrap_or(&folder);
        found.extend(
            Frontmatter::parse(&file.text)
                .text("description")
                .map(|text| (slashed(category), text.to_owned())),
        );
        if category.iter().count() < MOST_LEVELS {
            pending.extend(files.children(&folder));
        }
    }
    found
}
