use crate::base::phrase::some_of;
use crate::model::upkeep::{Job, JobSkill, Obstacle};
use crate::rules::prelude::*;

const SKILL: (&str, &str) =
    (".hermes/skills/demo/SKILL.md", "---\nname: demo\ndescription: Sorts seeds.\n---\nSort the seeds.");

pub static RULE: Rule = Rule {
    id: "job-skill-missing",
    family: Family::Upkeep,
    severity: "High; Medium if the job is paused",
    summary: "A job or bundle names a skill that will not load",
    advice: "Restore each skill, or take it out of the job",
    explanation: "Hermes skips a skill that is missing, archived, disabled, ambiguous, for another system or \
        in another profile, runs the job without it, and records a success. Scheduled jobs, bundles, \
        channel bindings and webhooks are checked. Completed jobs and jobs with no agent are not.",
    example: Example::new(
        Sample::Files(&[
            SKILL,
            (".hermes/cron/jobs.json", r#"{"jobs": [{"name": "dawn check", "skills": ["frost-watch"]}]}"#),
        ]),
        Sample::Files(&[
            SKILL,
            (".hermes/cron/jobs.json", r#"{"jobs": [{"name": "dawn check", "skills": ["demo"]}]}"#),
        ]),
    ),
    check: Check::Collection(check),
};

fn check(project: &Project) -> Vec<(Subject, Fault)> {
    let mut faults = Vec::new();
    for job in project.upkeep.jobs.iter().filter(|job| is_asked_for(project, job)) {
        let skills = job.skills.iter().filter(|skill| !project.options.known_skills.contains(&skill.name));
        let described = skills.filter_map(|skill| describe(project, job, skill));
        faults.extend(described.map(|fault| (Subject::Named(job.name.clone()), fault)));
    }
    faults
}

/// An audit of one skill or category is not about the jobs of the home around it.
fn is_asked_for(project: &Project, job: &Job) -> bool {
    let skills = project.layout.realm(job.realm).home.join("skills");
    project.options.is_installed() || project.options.roots.iter().any(|root| skills.starts_with(root))
}

fn describe(project: &Project, job: &Job, skill: &JobSkill) -> Option<Fault> {
    let (noun, path) = (job.kind.noun(), |path: &std::path::Path| code(project.display(path)));
    let own_root = path(&project.layout.realm(job.realm).home.join("skills"));
    let or_drop = |remedy: String| format!("{remedy}, or take it out of the {noun}");
    let (reason, fix) = match skill.obstacle.as_ref()? {
        Obstacle::Missing { nearest: Some(nearest) } => {
            ("does not exist".to_owned(), format!("Change it to {}", code(nearest)))
        }
        Obstacle::Missing { nearest: None } => {
            let fix = format!(
                "Install a skill of that name or, if it is a tool or no longer needed, take it out of the {noun}'s skills"
            );
            ("does not exist".to_owned(), fix)
        }
        Obstacle::Archived { folder } => {
            ("is archived".to_owned(), or_drop(format!("Move {} back into {own_root}", path(folder))))
        }
        Obstacle::Disabled { by } => {
            ("is disabled".to_owned(), or_drop(format!("Enable it in {}", path(by))))
        }
        Obstacle::OtherProfile { skill } => (
            "only another profile or host has".to_owned(),
            or_drop(format!("Copy {} into {own_root}", path(project.entry(*skill).folder()))),
        ),
        Obstacle::Ambiguous { paths } => (
            format!("is refused as ambiguous between {}", some_of(paths.iter().map(code), 4)),
            format!("Give the path of the one that you mean, such as {}", code(paths.first()?)),
        ),
        Obstacle::OtherPlatform => (
            "is for another operating system".to_owned(),
            or_drop("Add this system to its `platforms`".to_owned()),
        ),
    };
    let (severity, state) = if job.is_active { (High, "") } else { (Medium, "paused ") };
    let message = format!("The {state}{noun} names {}, which {reason}", code(&skill.name));
    Some(Fault::fact(severity, skill.location.clone(), message, fix).about(&skill.name))
}
