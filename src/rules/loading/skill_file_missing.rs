use crate::base::paths::file_name;
use crate::model::host_file::HostFile;
use crate::model::inactive::is_archive;
use crate::model::layout::StrayKind;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "skill-file-missing",
    family: Family::Loading,
    severity: "Medium; High if an entry calls it",
    summary: "A folder holds instructions but no `SKILL.md`",
    advice: "Rename the instructions to `SKILL.md`",
    explanation: "A host loads a folder only if it holds `SKILL.md`. Shared folders such as `_shared`, \
        categories and empty folders are not reported, nor is a folder that a skill links into.",
    example: Example::new(
        Sample::Files(&[(".claude/skills/demo/prompt.md", "Sort the seeds.")]),
        Sample::Files(&[(
            ".claude/skills/demo/SKILL.md",
            "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.",
        )]),
    ),
    check: Check::Collection(check),
};

fn check(project: &Project) -> Vec<(Subject, Fault)> {
    super::of_strays(project, |stray, location| {
        let severity = || if is_called(project, &file_name(&stray.path)) { High } else { Medium };
        if matches!(stray.kind, StrayKind::SkillFileIsFolder) {
            let (message, fix) =
                ("`SKILL.md` is a folder, so no host loads it", "Put a file of that name in its place");
            return Some(Fault::fact(severity(), location, message, fix));
        }
        let StrayKind::NoSkillFile { instructions, is_one_of_many } = &stray.kind else { return None };
        let prefix = format!("{}/{instructions}", file_name(&stray.path));
        let root = project.layout.root(stray.root);
        let below_root = stray.path.strip_prefix(&root.path).unwrap_or(&stray.path);
        // A plugin that is its own root of skills keeps its other parts there too.
        if root.plugin.as_ref().is_some_and(|plugin| plugin.folder == root.path)
            || below_root.iter().filter_map(|folder| folder.to_str()).any(is_archive)
            || project
                .entries
                .iter()
                .any(|entry| entry.bundle.links.iter().any(|link| link.path.ends_with(&prefix)))
            || project.host_files.iter().filter_map(HostFile::source).any(|file| file.text.contains(&prefix))
        {
            return None;
        }
        let message =
            format!("The folder holds {} but no `SKILL.md`, so no host loads it", code(instructions));
        Some(Fault::inference(
            severity(),
            location,
            message,
            match is_one_of_many {
                true => {
                    "Add a `SKILL.md` that leads to its files, or move each to `NAME/SKILL.md` in the root"
                        .to_owned()
                }
                false => format!("Rename {} to `SKILL.md`, or move the folder out", code(instructions)),
            },
        ))
    })
}

fn is_called(project: &Project, name: &str) -> bool {
    project.audited().any(|entry| project.graph.dangling(entry.id).iter().any(|call| call.name == name))
}
