use std::path::Path;

use rustc_hash::FxHashSet;

use crate::base::paths::file_name;
use crate::hosts::ANCHORS;
use crate::model::host_file::{Content, HostFile};
use crate::model::names::{Resolution, Unloaded};
use crate::resolve::intent::{Dangling, Document, Reason, Writer};
use crate::resolve::pai;
use crate::rules::prelude::*;
use crate::text::Parsed;
use crate::text::cues::{Attached, Meaning};
use crate::text::mentions::Form;
use crate::text::references::References;
use crate::text::words::slug;

pub static RULE: Rule = Rule {
    id: "reference-missing",
    family: Family::References,
    severity: "Medium; Low for a bare name, or with a doubt attached",
    summary: "A skill or agent that is named does not exist",
    advice: "Update each reference, or create the skill",
    explanation: "How a name is written sets how loudly it is reported. A declared field, call syntax, a \
        command that is invoked, \"the `x` skill\", an entry among skills that exist and a near miss are \
        faults. A bare name in backticks is only a possibility, and so is a name with \"formerly\" or \
        \"for example\" attached. Built-in commands, routes, placeholders, negations, the skill's own \
        aliases and \"if installed\" are not reported. List skills that live elsewhere under `known-skills` \
        in the config.",
    example: Example::new(
        Sample::Body("Run `/frost-watch` before sowing."),
        Sample::Body("Poll `/ready`, then run `/compact`."),
    ),
    check: Check::Both(&Check::Each(ANY_ENTRY, check), &Check::HostFile(check_instructions)),
};

fn check(case: &Case) -> Vec<Fault> {
    let Case { project, entry, .. } = *case;
    let dangling = project.graph.all_dangling(entry.id);
    if dangling.is_empty() {
        return Vec::new();
    }
    // Mending a dead route of that name mends this.
    let dead_routes = pai::dead_routes(project, entry);
    let is_dead_route = |name: &str| {
        let route = format!("{}/skill.md", name.to_lowercase());
        dead_routes.iter().any(|dead| dead.to_lowercase().ends_with(&route))
    };
    let fault = |dangling: &Dangling| {
        let parsed =
            dangling.file.map_or(Some(&entry.parsed), |file| entry.bundle.files[file].parsed.as_deref())?;
        describe(project, Some(&project.root_of(entry).skills_folder()), parsed, dangling)
    };
    dangling.iter().filter(|dangling| !is_dead_route(&dangling.name)).filter_map(fault).collect()
}

/// A name in `CLAUDE.md` or its kin is sound if any host that reads the file finds it.
fn check_instructions(project: &Project, file: &HostFile) -> Vec<Fault> {
    let Content::Markdown(parsed) = &file.content else { return Vec::new() };
    let mentions = References::find(parsed, &ANCHORS, true).mentions;
    let in_realm = |realm| Document::new(project, Writer::Host(realm), parsed, &mentions).dangling();
    let in_both = |mut dangling: Vec<Dangling>, others: Vec<Dangling>| {
        let names: FxHashSet<_> = others.iter().map(|other| &other.name).collect();
        dangling.retain(|found| names.contains(&found.name));
        dangling
    };
    let dangling = project.realms_reading(file).into_iter().map(in_realm).reduce(in_both);
    dangling.iter().flatten().filter_map(|dangling| describe(project, None, parsed, dangling)).collect()
}

/// `None` for a broken link or a folder with no `SKILL.md` in a root, which is the one cause and has its own finding.
fn describe(
    project: &Project,
    own_root: Option<&Path>,
    parsed: &Parsed,
    dangling: &Dangling,
) -> Option<Fault> {
    if project.strays.iter().any(|stray| stray.path.ends_with(&dangling.name)) {
        return None;
    }
    let intent = dangling.intent;
    let (message, fix) = Wording::new(project, parsed, dangling).message_and_fix(own_root);
    let is_fact = intent.is_fault() && matches!(intent.reason, Reason::Declared | Reason::Call);
    let raise = if is_fact { Fault::fact } else { Fault::inference };
    let respelling = dangling.nearest.as_ref().filter(|_| dangling.is_respelling && intent.is_fault());
    let edits = respelling
        .into_iter()
        .flat_map(|name| dangling.places.iter().map(|&span| Edit::Replace { span, text: name.clone() }));
    let severity = if intent.is_fault() { Medium } else { Low };
    let fault = raise(severity, parsed.source.locate(dangling.span), message, fix);
    Some(
        fault
            .about(&dangling.name)
            .because(intent)
            .repeated_in(&parsed.source, &dangling.places)
            .fixed_by(edits),
    )
}

struct Wording<'a> {
    project: &'a Project,
    dangling: &'a Dangling,
    noun: &'static str,
}

impl<'a> Wording<'a> {
    fn new(project: &'a Project, parsed: &Parsed, dangling: &'a Dangling) -> Self {
        let noun = match dangling.form {
            Form::Agent => "agent",
            Form::Code if Attached::new(parsed, dangling.span).says(Meaning::Agent) => "skill or agent",
            _ => "skill",
        };
        Self { project, dangling, noun }
    }

    fn message_and_fix(&self, own_root: Option<&Path>) -> (String, String) {
        let Self { project, dangling, noun } = *self;
        let (name, show) = (self.spell(&dangling.name), |path: &Path| code(project.display(path)));
        let bring_here = || match own_root.filter(|_| dangling.form != Form::Agent) {
            Some(root) => format!("Link or copy it into {}", show(root)),
            None => "Link or copy it to where this host reads it".to_owned(),
        };
        match (dangling.resolution, project.names.unloaded.get(&slug(&dangling.name))) {
            (Resolution::Disabled(_), _) => (
                format!("The {noun} {name} is switched off"),
                "Enable it, or remove the reference".to_owned(),
            ),
            (Resolution::Elsewhere(id), _) => {
                let place = show(&project.root_of(project.entry(id)).path);
                (format!("The {noun} {name} is only in {place}, which is not read from here"), bring_here())
            }
            (_, Some(Unloaded::At(path, kind)))
                if (*kind == Kind::Agent) == (dangling.form == Form::Agent)
                    && dangling.intent.reason != Reason::NearMiss =>
            {
                let root = own_root.filter(|root| path.starts_with(root) && file_name(path) != "SKILL.md");
                let fix = root
                    .map(|root| format!("Move it to {}", show(&root.join(&dangling.name).join("SKILL.md"))));
                let message = format!("The {noun} {name} is only in {}, which no host loads", show(path));
                (message, fix.unwrap_or_else(|| format!("{}, or remove the reference", bring_here())))
            }
            _ => (format!("There is no {noun} {name}"), self.fix_for_missing()),
        }
    }

    fn fix_for_missing(&self) -> String {
        let noun = self.noun;
        match (&self.dangling.nearest, self.dangling.intent.is_fault()) {
            (Some(nearest), true) => format!("Change it to {}", self.spell(nearest)),
            (Some(nearest), false) => format!("If {} is meant, write that", self.spell(nearest)),
            (None, true) => match &self.dangling.reworded {
                Some(other) => {
                    format!("Change it to {} if that is the {noun}; else remove it", self.spell(other))
                }
                None => format!("Name the {noun} that is meant, or create this one; else remove it"),
            },
            (None, false) => {
                format!("If the reader needs that {noun}, create it or list it under `known-skills`")
            }
        }
    }

    fn spell(&self, name: &str) -> String {
        code(if self.dangling.form == Form::Slash { format!("/{name}") } else { name.to_owned() })
    }
}
