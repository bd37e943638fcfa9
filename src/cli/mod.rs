//! Runs one command: flags in, a report and an exit status out.

mod args;
mod copy;
mod deliver;
mod help;
mod history;
mod reorder;
mod settings;

use std::process::ExitCode;

use anyhow::{Result, bail};
use args::{Cli, Command, Flags, Threshold};
use clap::CommandFactory;
use deliver::{Delivery, remark};
use history::History;
use settings::Settings;

use crate::audit::suppress;
use crate::base::date::Date;
use crate::disk::Files;
use crate::history::baseline::Baseline;
use crate::history::revision::Revision;
use crate::render::{Format, Output};
use crate::reports::unloadable::Failure;
use crate::reports::{Report, View, changes, selection, suppressed};
use crate::rules::finding::Finding;
use crate::text::words::nearest;
use crate::{audit, patch, reports};

const COULD_NOT_RUN: u8 = 2;

/// Runs the command line of this process.
pub fn run() -> ExitCode {
    match execute(reorder::parse(std::env::args_os().collect())) {
        Ok(has_failed) => ExitCode::from(u8::from(has_failed)),
        Err(error) => {
            remark(&format!("skills-audit: {error:#}"));
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}

/// Returns whether the run fails on its findings or its verdict.
fn execute(cli: Cli) -> Result<bool> {
    let Cli { command, trees, flags } = cli;
    let files = Files::default();
    for path in trees.paths.iter().filter(|path| !files.exists(path)) {
        suggest_command(&path.to_string_lossy())?;
    }
    let command = command.unwrap_or(Command::Audit(trees));
    let delivery = Delivery::new(&flags);
    let format = delivery.format;
    if matches!(format, Format::Mermaid | Format::Dot) && !matches!(command, Command::Hierarchy(_)) {
        bail!("only `hierarchy` draws a diagram; use another --format");
    }
    if flags.record && !command.keeps_history() {
        bail!("only `audit`, `health` and `inventory` keep a history; leave out --record");
    }
    if flags.baseline.is_some() && matches!(command, Command::Patch(_)) {
        bail!("`patch` never fails on findings; leave out --baseline");
    }
    if flags.since.is_some() && !matches!(command, Command::Audit(_) | Command::Lint(_) | Command::Agents(_))
    {
        bail!("only `audit`, `lint` and `agents` compare with a revision; leave out --since");
    }
    if flags.rename.is_some() && !matches!(command, Command::Patch(_)) {
        bail!("only `patch` renames: skills-audit patch --rename OLD NEW");
    }
    match &command {
        Command::Completions { shell } => delivery.text(&completion_script(*shell))?,
        Command::Man => delivery.text(&man_page()?)?,
        Command::Skill => delivery.text(include_str!("skill.md"))?,
        Command::Rules { rule } => {
            let report = reports::rules::build(rule.as_deref(), flags.all)?;
            delivery.report(&Output {
                command: command.name(),
                is_overview: false,
                report: &report,
                view: None,
                today: flags.today.unwrap_or_else(Date::today),
            })?;
        }
        _ => return audit_and_report(&files, &command, &flags, &delivery),
    }
    Ok(false)
}

fn man_page() -> Result<String> {
    let mut page = Vec::new();
    clap_mangen::Man::new(Cli::command()).render(&mut page)?;
    Ok(String::from_utf8(page)?)
}

fn completion_script(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "skills-audit", &mut script);
    // For Bash, clap_complete takes the hyphen in the name for a subcommand in half of the script.
    String::from_utf8_lossy(&script).replace("skills__subcmd__audit", "skills__audit")
}

fn suggest_command(word: &str) -> Result<()> {
    let cli = Cli::command();
    match nearest(word, cli.get_subcommands().map(clap::Command::get_name)) {
        Some(command) if command == word => {
            bail!("the command goes before the paths: skills-audit {command} PATH")
        }
        Some(command) => bail!("`{word}` is neither a command nor a path. Did you mean `{command}`?"),
        None => Ok(()),
    }
}

fn audit_and_report(files: &Files, command: &Command, flags: &Flags, delivery: &Delivery) -> Result<bool> {
    let Settings { options, config } = Settings::resolve(files, command, flags, delivery.format)?;
    let open_baseline = |path| Baseline::open(files, &options.environment, path);
    let baseline = flags.baseline.as_deref().map(open_baseline).transpose()?;
    let revision =
        flags.since.as_deref().map(|name| Revision::audit(files, &options, &config, name)).transpose()?;
    let raise_broken = |audit: &mut _| revision.iter().for_each(|revision| revision.raise_broken(audit));
    // The process is about to end, and freeing a large collection takes longer than printing it.
    let mut view = std::mem::ManuallyDrop::new(View {
        audit: audit::run_amended(files, &options, &config, raise_broken)?,
        lists_all: flags.all || (!flags.select.is_empty() && command.lists_findings()),
        shows_data: delivery.format == Format::Json,
    });
    let should_record = flags.record || config.should_record;
    let history = (command.keeps_history() && revision.is_none())
        .then(|| History::open(&view, should_record))
        .flatten();
    let download = matches!(command, Command::Vet { .. }).then(|| audit::download::examine(&mut view.audit));
    suppress::apply_flags(&mut view.audit);
    if matches!(command, Command::Patch(_)) {
        let patch::Patch { diff, remarks } = match flags.rename.as_deref() {
            Some([old, new]) => patch::rename::build(&view.audit, old, new)?,
            _ => patch::build(&view.audit, view.limit(reports::MOST_NAMES))?,
        };
        remarks.iter().for_each(|line| remark(line));
        return delivery.text(&diff).map(|()| false);
    }

    let mut report = match &download {
        Some(download) => reports::vet::build(&view, download),
        None => build_report(command, &view)?,
    };
    if let Some(baseline) = &baseline {
        changes::add_since_baseline(&mut report, &view, baseline, command.name());
    }
    if let Some(revision) = &revision {
        changes::narrow_to_revision(&mut report, &view, revision);
    }
    if let Some(history) = &history {
        history.add_changes(&mut report, &view);
    }
    let has_every_rule = command.keeps_history() || matches!(command, Command::Lint(_));
    reports::inactive::add(&mut report, &view);
    suppressed::add(&mut report, &view, has_every_rule);
    report.add_not_verified(&view);
    let is_overview = matches!(command, Command::Audit(_) | Command::Health(_)) && revision.is_none();
    delivery.report(&Output {
        command: command.name(),
        is_overview,
        report: &report,
        view: Some(&view),
        today: options.today,
    })?;
    match history.map(|history| history.record(&options.environment)) {
        Some(Err(error)) if flags.record => return Err(error),
        // A shared config may ask for a record on a machine with nowhere to write.
        Some(Err(error)) => remark(&format!("skills-audit: warning: {error:#}")),
        _ => {}
    }
    Ok(has_failed(command, flags, &report))
}

fn has_failed(command: &Command, flags: &Flags, report: &Report) -> bool {
    let worst = report.findings_that_count().map(Finding::severity).max();
    let threshold = flags.fail_on.unwrap_or(command.default_threshold()).severity();
    threshold.is_some_and(|threshold| worst >= Some(threshold))
        || (!report.failing.is_empty() && flags.fail_on != Some(Threshold::Never))
}

fn build_report<'a>(command: &Command, view: &'a View) -> Result<Report<'a>> {
    let arguments = command.skills().unwrap_or_default();
    let failing_verdict = match command {
        Command::Lint(_) => Some(Failure::NotASkill),
        Command::Score(_) => Some(Failure::NotQualified),
        Command::Validate(_) => Some(Failure::NonCompliant),
        _ => None,
    };
    if let Some(report) =
        failing_verdict.and_then(|verdict| reports::unloadable::build(view, arguments, verdict))
    {
        return Ok(report);
    }
    let skills = || selection::skills(view, arguments);
    Ok(match command {
        Command::Lint(_) => reports::lint::build(view, &skills()?),
        Command::Hierarchy(_) => reports::hierarchy::build(view),
        Command::Health(_) => reports::health::build(view),
        Command::Agents(_) => reports::agents::build(view),
        Command::Inventory(_) => reports::inventory::build(view)?,
        Command::Score(_) => reports::score::build(view, &skills()?),
        Command::Validate(_) => reports::validate::build(view, &skills()?),
        Command::Why { skill } => reports::why::build(view, skill)?,
        Command::Budget(_) => reports::budget::build(view),
        _ => reports::audit::build(view),
    })
}
