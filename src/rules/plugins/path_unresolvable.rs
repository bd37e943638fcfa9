use crate::base::phrase::count;
use crate::model::host_file::{HostFile, PathCause, PathFlaw, StrandedPath, Stranding};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "path-unresolvable",
    family: Family::Plugins,
    severity: "Medium; Low for an unquoted project folder, a pointer to further reading, and a link that only leaves the folder of skills",
    summary: "A path works in the checkout, and not once installed",
    advice: "Keep each file inside the plugin or skill that is installed, and write its path from there",
    explanation: "A plugin is copied into a cache, and its hooks start in the user's project. So a path fails if \
        it is unquoted and the cache's has a blank, is relative, leaves the plugin, starts in a home folder, \
        or holds for the entry's own plugin but not for another that ships it too. Of an entry, only its own \
        file is read for this.",
    example: Example::new(
        Sample::Files(&[
            ("barn/hooks/hooks.json", r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/tidy.sh"}]}]}}"#),
            ("barn/tidy.sh", "date"),
        ]),
        Sample::Files(&[
            ("barn/hooks/hooks.json", r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/tidy.sh\""}]}]}}"#),
            ("barn/tidy.sh", "date"),
        ]),
    )
    .run_with(super::AS_TREE),
    check: Check::Both(&Check::HostFile(in_commands), &Check::Each(ANY_ENTRY, in_entry)),
};

fn in_commands(_: &Project, file: &HostFile) -> Vec<Fault> {
    let flaws =
        || file.commands().flat_map(|(command, place)| command.flaws.iter().map(move |flaw| (flaw, place)));
    let unquoted = [(PathCause::UnquotedPluginRoot, Medium), (PathCause::UnquotedProjectRoot, Low)];
    let unquoted = unquoted.into_iter().filter_map(|(cause, severity)| {
        let all: Vec<_> = flaws().filter(|(flaw, _)| flaw.cause == cause).collect();
        Some(Fault { severity, ..unquoted_root(file, &all)? })
    });
    unquoted.chain(flaws().filter_map(|(flaw, place)| misplaced(file, flaw, place))).collect()
}

/// One finding for a file, since one habit is behind them all.
fn unquoted_root(file: &HostFile, all: &[(&PathFlaw, &Location)]) -> Option<Fault> {
    let (PathFlaw { written, .. }, place) = all.first()?;
    let others =
        if all.len() > 1 { format!("; likewise {}", count(all.len() - 1, "other")) } else { String::new() };
    let message = format!(
        "{} is not quoted, so the hook fails where that folder's path has a blank{others}",
        code(written)
    );
    let fix = format!("Put each in double quotes: {}", code(format!("\"{written}\"")));
    let variable = written.split('/').next().unwrap_or_default().trim_matches(['$', '{', '}']);
    let mut fault = Fault::fact(Medium, (*place).clone(), message, fix).about(variable);
    all.iter().for_each(|(_, place)| fault.add_repeat((*place).clone()));
    let edits: Option<Vec<Edit>> =
        all.iter().map(|(flaw, place)| quote(file, &flaw.written, place)).collect();
    Some(fault.fixed_by(edits.into_iter().flatten()))
}

/// Quotes a plain word that stands once in a JSON string.
fn quote(file: &HostFile, word: &str, place: &Location) -> Option<Edit> {
    let string = place.extent?.span;
    let mut places = string.of(&file.source()?.text).match_indices(word).map(|(at, _)| string.start() + at);
    let at =
        places.next().filter(|_| places.next().is_none() && !word.contains(['*', '?', '[', ',', ' ']))?;
    Some(Edit::Replace { span: Span::at(at, word), text: format!("\\\"{word}\\\"") })
}

fn misplaced(file: &HostFile, PathFlaw { written, cause }: &PathFlaw, place: &Location) -> Option<Fault> {
    let (cause, fix) = match cause {
        PathCause::UnquotedPluginRoot | PathCause::UnquotedProjectRoot => return None,
        // These fail in the checkout too, so `hook-invalid` has them.
        PathCause::NoPlugin | PathCause::NoSkillRoot { .. } | PathCause::SingleQuoted => return None,
        PathCause::AuthorsHome if file.owner.is_private => return None,
        PathCause::AuthorsHome => (
            "is in one person's home folder",
            "Write its path from the plugin's or the project's root, or take it from an environment variable"
                .to_owned(),
        ),
        PathCause::Unanchored { instead } => {
            ("is looked for in the user's project, where commands start", format!("Write {}", code(instead)))
        }
        PathCause::OutsidePlugin => (LEAVES_PLUGIN, MOVE_IN.to_owned()),
    };
    Some(Fault::fact(Medium, place.clone(), format!("{} {cause}", code(written)), fix).about(written))
}

const LEAVES_PLUGIN: &str = "leaves the plugin, and only the plugin's folder is installed";
const MOVE_IN: &str = "Move or copy the file into the plugin, and point to it there";

fn in_entry(case: &Case) -> Vec<Fault> {
    let (entry, all) = (case.entry, &case.project.stranded_paths);
    let own = all[all.partition_point(|path| path.entry < entry.id)..]
        .iter()
        .take_while(|path| path.entry == entry.id);
    let fault = |StrandedPath { span, cause, .. }: &StrandedPath| {
        let (severity, cause, fix) = match cause {
            Stranding::Umbrella { plugin } => (
                Medium,
                format!(
                    "leads nowhere from the root of the plugin {}, which ships this {} too",
                    code(plugin),
                    entry.kind.noun()
                ),
                "Keep the file in the skill's own folder, and write its path from there".to_owned(),
            ),
            Stranding::OutsidePlugin { is_aside: false } => {
                (Medium, LEAVES_PLUGIN.to_owned(), MOVE_IN.to_owned())
            }
            Stranding::OutsidePlugin { is_aside: true } => {
                (Low, LEAVES_PLUGIN.to_owned(), "Link to it by its URL, or name the skill instead".to_owned())
            }
            Stranding::OutsideSkills => (
                Low,
                "leaves the folder of skills, so it is lost when the skill is installed alone".to_owned(),
                "Keep a copy of the file in the skill's own folder".to_owned(),
            ),
            Stranding::Home { instead } => (
                Medium,
                "is in the home folder, where installing the plugin puts nothing".to_owned(),
                instead.as_deref().map_or_else(|| MOVE_IN.to_owned(), |path| format!("Write {}", code(path))),
            ),
        };
        let written = span.of(entry.text());
        Fault::fact(severity, entry.locate(*span), format!("{} {cause}", code(written)), fix).about(written)
    };
    own.map(fault).collect()
}
