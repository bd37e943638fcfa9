//! Takes what a command has made to standard output or a file, and to the clipboard.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, bail};

use super::args::Flags;
use super::copy;
use crate::disk::write;
use crate::render::{self, Format, Output, Wrapping};
use crate::reports::View;
use crate::text::printable;

const NARROWEST_WINDOW: usize = 20;

/// Writes a message to standard error. It may quote untrusted names.
pub fn remark(message: &str) {
    _ = writeln!(io::stderr(), "{}", printable::lines(message));
}

pub struct Delivery {
    pub format: Format,
    file: Option<PathBuf>,
    should_copy: bool,
}

impl Delivery {
    pub fn new(flags: &Flags) -> Self {
        let usual = match &flags.output {
            Some(file) => format_of(file),
            None if io::stdout().is_terminal() => Format::Terminal,
            None => Format::Markdown,
        };
        Self { format: flags.format.unwrap_or(usual), file: flags.output.clone(), should_copy: flags.copy }
    }

    /// Delivers what has only one form, such as a diff.
    pub fn text(&self, text: &str) -> Result<()> {
        self.write(|out| out.write_all(text.as_bytes()))?;
        if self.should_copy {
            copy(text);
        }
        Ok(())
    }

    pub fn report(&self, output: &Output) -> Result<()> {
        if let (Some(file), Some(view)) = (&self.file, output.view)
            && is_audited(view, file)
        {
            bail!("{} is one of the audited files; give --output another name", file.display());
        }
        let (colours, window) = match self.file {
            Some(_) => (ColorChoice::Never, None),
            None => (AutoStream::choice(&io::stdout()), window_width()),
        };
        let mut wrapping = Wrapping::None;
        self.write(|out| {
            if self.format != Format::Terminal {
                return render::render(self.format, output, None, out).map(drop);
            }
            let mut coloured = AutoStream::new(Vec::new(), colours);
            wrapping = render::render(self.format, output, window, &mut coloured)?;
            out.write_all(&coloured.into_inner())
        })?;
        if self.should_copy {
            let mut markdown = Vec::new();
            render::render(Format::Markdown, output, None, &mut markdown)?;
            copy(&String::from_utf8_lossy(&markdown));
        } else if wrapping == Wrapping::Tables {
            remark("Tables were wrapped to fit. To paste them, add --copy or --format markdown.");
        }
        Ok(())
    }

    fn write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        if let Some(file) = &self.file {
            return write::replace(file, content).with_context(|| format!("cannot write {}", file.display()));
        }
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        match content(&mut out).and_then(|()| out.flush()) {
            // A reader that has gone away is no error.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                bail!("cannot write the report: {error}")
            }
            _ => Ok(()),
        }
    }
}

fn format_of(file: &Path) -> Format {
    match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("json") => Format::Json,
        Some("sarif") => Format::Sarif,
        Some("html" | "htm") => Format::Html,
        Some("mmd") => Format::Mermaid,
        Some("dot") => Format::Dot,
        _ => Format::Markdown,
    }
}

/// Whether it is a skill's, an agent's or a command's own file, under any name.
fn is_audited(view: &View, file: &Path) -> bool {
    let files = &view.audit.files;
    let real = files.real(file);
    files.is_file(file) && view.entries.iter().any(|entry| files.real(entry.path()) == real)
}

fn window_width() -> Option<usize> {
    let measured = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    measured
        .or_else(|| std::env::var("COLUMNS").ok()?.parse().ok())
        .filter(|&width| width >= NARROWEST_WINDOW)
}

/// The report is already out, so a failure does not change the exit status.
fn copy(text: &str) {
    remark(&copy::to_clipboard(text).unwrap_or_else(|error| {
        format!("skills-audit: warning: could not copy: {error}. --output FILE saves the report instead.")
    }));
}
