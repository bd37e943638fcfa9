//! Times every command on generated trees, beside any of agnix, skill-check and rg that is on `PATH`.
//!
//! `cargo bench --bench speed -- TREE` copies the skills of TREE, in turn and under new names.

#![expect(clippy::print_stdout, reason = "the result is printed")]

#[path = "support/commands.rs"]
mod commands;
mod support;

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

const SIZES: [usize; 3] = [221, 1_000, 10_000];
/// Each peer's command line, and the most skills that it finishes in reasonable time.
const PEERS: [(&str, usize); 3] = [
    ("agnix --format json --max-files 0 .", 1_000),
    ("skill-check check . --format json --no-security-scan --no-installs", usize::MAX),
    ("rg -c --hidden skill .", usize::MAX),
];
/// The commands take turns, so that a slow spell of the machine falls on all alike. The fastest run counts.
const ROUNDS: usize = 8;
/// In each round, a command is repeated for about this long.
const PATIENCE: Duration = Duration::from_millis(300);
const TRANSCRIPT_BYTES: usize = 1_000_000_000;

struct Site {
    tree: PathBuf,
    home: PathBuf,
    skills: usize,
}

struct Row<'a> {
    label: String,
    program: String,
    arguments: String,
    sites: &'a [Site],
    /// For each site; `None` while the program has not run.
    times: Vec<Option<Duration>>,
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let is_skill = |file: &PathBuf| file.ends_with("SKILL.md");
    let sources: Vec<PathBuf> = support::trees()
        .iter()
        .flat_map(|tree| support::files(tree))
        .filter(is_skill)
        .filter_map(|file| Some(file.parent()?.to_owned()))
        .collect();
    ensure!(!sources.is_empty(), "the tree holds no SKILL.md");
    let first = folder_name(&sources[0]);
    let sites =
        SIZES.iter().map(|&skills| generate(&sources, skills, scratch.path())).collect::<Result<Vec<_>>>()?;

    let own = commands::ALL.map(|command| {
        let arguments = format!("{} --root .", command.replace("SKILL", &first));
        Row::new(command, &support::binary(), &arguments, &sites)
    });
    let peers = PEERS.map(|(line, most)| {
        let (program, arguments) = line.split_once(' ').unwrap_or_default();
        Row::new(program, program, arguments, &sites[..sites.partition_point(|site| site.skills <= most)])
    });
    let mut rows: Vec<_> = own.into_iter().chain(peers).collect();
    for _ in 0..ROUNDS {
        rows.iter_mut().for_each(Row::measure);
    }
    println!("| Command | 221 skills | 1,000 | 10,000 | Peak MB at 10,000 |\n|---|---|---|---|---|");
    rows.iter().for_each(Row::print);

    write_transcripts(&sites[0].home, &first)?;
    let peak = peak_megabytes(&support::binary(), "inventory", &sites[0]);
    println!(
        "\n`inventory` with 1 GB of transcripts: {} MB at peak",
        peak.map_or("?".to_owned(), |peak| peak.to_string())
    );
    Ok(())
}

fn folder_name(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn generate(sources: &[PathBuf], skills: usize, scratch: &Path) -> Result<Site> {
    let site = Site {
        tree: scratch.join(format!("tree-{skills}")),
        home: scratch.join(format!("home-{skills}")),
        skills,
    };
    fs::create_dir_all(&site.home)?;
    for (number, source) in sources.iter().cycle().take(skills).enumerate() {
        let root = site.tree.join(".claude/skills");
        let original = folder_name(source);
        let name = if root.join(&original).exists() { format!("{original}-{number}") } else { original };
        support::copy_tree(source, &root.join(&name))?;
        fs::write(
            root.join(&name).join("SKILL.md"),
            support::with_name(&fs::read_to_string(source.join("SKILL.md"))?, &name),
        )?;
    }
    Ok(site)
}

impl<'a> Row<'a> {
    fn new(label: &str, program: &str, arguments: &str, sites: &'a [Site]) -> Self {
        let (label, program, arguments) = (label.to_owned(), program.to_owned(), arguments.to_owned());
        Self { label, program, arguments, sites, times: vec![None; sites.len()] }
    }

    fn measure(&mut self) {
        for (best, site) in self.times.iter_mut().zip(self.sites) {
            *best = best.iter().copied().chain(fastest(&self.program, &self.arguments, site)).min();
        }
    }

    fn print(&self) {
        let Self { label, program, arguments, sites, times } = self;
        if times.contains(&None) {
            return println!("| {label} | not installed | | | |");
        }
        let seconds = |index: usize| {
            let time = times.get(index).copied().flatten();
            time.map(|time| format!("{:.3} s", time.as_secs_f64())).unwrap_or_default()
        };
        let peak = sites.get(2).and_then(|site| peak_megabytes(program, arguments, site));
        let peak = peak.map(|peak| peak.to_string()).unwrap_or_default();
        println!("| {label} | {} | {} | {} | {peak} |", seconds(0), seconds(1), seconds(2));
    }
}

fn fastest(program: &str, arguments: &str, site: &Site) -> Option<Duration> {
    let began = Instant::now();
    let mut times = Vec::new();
    while times.is_empty() || began.elapsed() < PATIENCE {
        let start = Instant::now();
        support::isolated(program, &site.tree, &site.home)
            .args(arguments.split(' '))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .ok()?;
        times.push(start.elapsed());
    }
    times.into_iter().min()
}

/// Needs GNU `time` on `PATH`.
fn peak_megabytes(program: &str, arguments: &str, site: &Site) -> Option<u64> {
    let mut command = support::isolated("time", &site.tree, &site.home);
    let output =
        command.args(["-f", "%M", program]).args(arguments.split(' ')).stdout(Stdio::null()).output().ok()?;
    let kibibytes: u64 = String::from_utf8_lossy(&output.stderr).lines().last()?.parse().ok()?;
    Some(kibibytes * 1024 / 1_000_000)
}

fn write_transcripts(home: &Path, skill: &str) -> Result<()> {
    const FILES: usize = 20;
    let chat = format!(
        r#"{{"type":"user","timestamp":"2026-12-01T10:00:00Z","message":{{"content":"{}"}}}}"#,
        "more words ".repeat(400)
    );
    let call = format!(
        r#"{{"type":"assistant","timestamp":"2026-12-01T10:00:01Z","message":{{"content":[{{"type":"tool_use","name":"Skill","input":{{"skill":"{skill}"}}}}]}}}}"#
    );
    let folder = home.join(".claude/projects/bench");
    fs::create_dir_all(&folder)?;
    for number in 0..FILES {
        let mut file = BufWriter::new(fs::File::create(folder.join(format!("{number}.jsonl")))?);
        (0..TRANSCRIPT_BYTES / FILES / (chat.len() + call.len()))
            .try_for_each(|_| writeln!(file, "{chat}\n{call}"))?;
    }
    Ok(())
}
