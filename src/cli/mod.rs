//! Runs one command: flags in, a report and an exit status out.

mod args;
mod resolve;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, Parser};

use crate::date::Date;
use crate::parse::words::nearest;
use crate::pipeline::{self, Audit};
use crate::render::{self, Format, Output, printable};
use crate::reports::{self, Report, selection};
use args::{Cli, Command, Options, Threshold};

const COULD_NOT_RUN: u8 = 2;

/// Runs the command line of this process.
pub fn run() -> ExitCode {
    match execute(Cli::parse()) {
        Ok(has_failed) => ExitCode::from(u8::from(has_failed)),
        Err(error) => {
            remark(&format!("skills-audit: {error:#}"));
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}

/// Writes a message to standard error. It may quote untrusted names.
fn remark(message: &str) {
    _ = writeln!(io::stderr(), "{}", printable::lines(message));
}

/// Returns whether the run fails on its findings or its verdict.
fn execute(cli: Cli) -> Result<bool> {
    let Cli { command, trees, options } = cli;
    if let Some(path) = trees.paths.first().filter(|path| !path.exists()) {
        suggest_command(&path.to_string_lossy())?;
    }
    let command = command.unwrap_or(Command::Audit(trees));
    let format = options.format.unwrap_or(if io::stdout().is_terminal() {
        Format::Terminal
    } else {
        Format::Markdown
    });
    if matches!(format, Format::Mermaid | Format::Dot) && !matches!(command, Command::Hierarchy(_)) {
        bail!("only `hierarchy` draws a diagram; use another --format");
    }
    match &command {
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "skills-audit", &mut script);
            print(|out| out.write_all(&script))?;
        }
        Command::Man => print(|out| clap_mangen::Man::new(Cli::command()).render(out))?,
        Command::Rules { rule } => {
            let report = reports::rules::build(rule.as_deref(), options.all)?;
            show(
                format,
                &Output {
                    command: command.name(),
                    report: &report,
                    audit: None,
                    today: options.today.unwrap_or_else(Date::today),
                },
            )?;
        }
        _ => return audit_and_report(&command, &options, format),
    }
    Ok(false)
}

fn suggest_command(word: &str) -> Result<()> {
    let cli = Cli::command();
    match nearest(word, cli.get_subcommands().map(clap::Command::get_name)) {
        Some(command) => bail!("`{word}` is neither a command nor a path. Did you mean `{command}`?"),
        None => Ok(()),
    }
}

fn audit_and_report(command: &Command, options: &Options, format: Format) -> Result<bool> {
    let settings = resolve::settings(command, options)?;
    // The process is about to end, and freeing a large collection takes longer than printing it.
    let audit = std::mem::ManuallyDrop::new(pipeline::run(&settings)?);
    if matches!(command, Command::Patch(_)) {
        let diff = reports::patch::build(&audit)?;
        return print(|out| out.write_all(diff.as_bytes())).map(|()| false);
    }
    let mut report = build_report(command, &audit)?;
    report.add_not_verified(&audit.collection);
    show(
        format,
        &Output { command: command.name(), report: &report, audit: Some(&audit), today: settings.today },
    )?;

    let threshold = options.fail_on.unwrap_or(command.default_threshold());
    let reaches = |severity| {
        report.findings.iter().any(|finding| finding.affects_exit_status() && finding.severity() >= severity)
    };
    Ok(threshold.severity().is_some_and(reaches)
        || (report.has_failed && options.fail_on != Some(Threshold::Never)))
}

fn build_report<'a>(command: &Command, audit: &'a Audit) -> Result<Report<'a>> {
    let skills = || selection::skills(&audit.collection, command.skills().unwrap_or_default());
    match command {
        Command::Lint(_) => Ok(reports::lint::build(audit, &skills()?)),
        Command::Hierarchy(_) => Ok(reports::hierarchy::build(audit)),
        Command::Health(_) => Ok(reports::health::build(audit)),
        Command::Agents(_) => reports::agents::build(audit),
        Command::Inventory(_) => reports::inventory::build(audit),
        Command::Score(_) => reports::score::build(audit, &skills()?),
        Command::Validate(_) => reports::validate::build(audit, &skills()?),
        Command::Why { skill } => reports::why::build(audit, skill),
        Command::Budget(_) => reports::budget::build(audit),
        _ => Ok(reports::audit::build(audit)),
    }
}

fn show(format: Format, output: &Output) -> Result<()> {
    let mut note = None;
    print(|out| {
        if format != Format::Terminal {
            return render::render(format, output, out).map(drop);
        }
        let mut coloured = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&io::stdout()));
        note = render::render(format, output, &mut coloured)?;
        out.write_all(&coloured.into_inner())
    })?;
    note.into_iter().for_each(remark);
    Ok(())
}

/// Writes to standard output. A reader that has gone away is no error.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => bail!("cannot write the report: {error}"),
        _ => Ok(()),
    }
}
