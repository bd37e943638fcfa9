//! Shows how much longer each command takes on ten times the input, for each collection of `shapes.toml`.
//!
//! `cargo bench --bench growth -- SHAPE…` measures only those shapes.

#![expect(clippy::print_stdout, reason = "the result is printed")]

#[path = "support/commands.rs"]
mod commands;
#[expect(dead_code, reason = "this benchmark makes its own trees")]
mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::Result;

const SIZES: [usize; 2] = [500, 5_000];
const RUNS: usize = 3;

/// Paths and their texts, both with placeholders.
type Shape = BTreeMap<String, String>;

fn main() -> Result<()> {
    let mut shapes: BTreeMap<String, Shape> = toml::from_str(include_str!("shapes.toml"))?;
    let chosen = support::arguments();
    shapes.retain(|name, _| chosen.is_empty() || chosen.contains(name));
    println!("| Shape | Command that grows most | 500 | 5,000 | Times |\n|---|---|---|---|---|");
    for (name, shape) in &shapes {
        let [small, large] = SIZES.map(|size| measure(shape, size));
        let rows = commands::ALL.iter().zip(small?).zip(large?);
        let growths = rows.map(|((command, small), large)| (large / small, command, small, large));
        if let Some((times, command, small, large)) = growths.max_by(|a, b| a.0.total_cmp(&b.0)) {
            println!("| {name} | `{command}` | {small:.3} s | {large:.3} s | {times:.1} |");
        }
    }
    Ok(())
}

/// Each command's fastest run, in seconds. On one thread, that is its CPU time.
fn measure(shape: &Shape, size: usize) -> Result<Vec<f64>> {
    let (tree, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    Generator { size, state: 1 }.write(shape, tree.path())?;
    let skill = support::files(tree.path()).find(|file| file.ends_with("SKILL.md")).unwrap_or_default();
    let fastest = |line: &&str| {
        let mut command = support::isolated(support::binary(), tree.path(), home.path());
        command.args(line.split(' ').map(|word| if word == "SKILL" { &skill } else { Path::new(word) }));
        command
            .args(["--root", "."])
            .env("RAYON_NUM_THREADS", "1")
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut best = Duration::MAX;
        for _ in 0..RUNS {
            let start = Instant::now();
            command.status()?;
            best = best.min(start.elapsed());
        }
        Ok(best.as_secs_f64())
    };
    commands::ALL.iter().map(fastest).collect()
}

struct Generator {
    size: usize,
    state: u64,
}

impl Generator {
    fn write(&mut self, shape: &Shape, tree: &Path) -> Result<()> {
        for (path, text) in shape {
            for number in 0..if path.contains('{') { self.size } else { 1 } {
                let path = tree.join(self.fill(path, number));
                let folder = path.parent().unwrap_or(tree);
                fs::create_dir_all(folder)?;
                let name = folder.file_name().unwrap_or_default().to_string_lossy();
                fs::write(&path, self.expand(&with_frontmatter(text, &name), number))?;
            }
        }
        Ok(())
    }

    fn expand(&mut self, text: &str, number: usize) -> String {
        let mut lines = Vec::new();
        for line in text.lines() {
            match line.strip_prefix('…') {
                Some(line) => lines.extend((0..self.size).map(|number| self.fill(line, number))),
                None => lines.push(self.fill(line, number)),
            }
        }
        lines.join("\n") + "\n"
    }

    fn fill(&mut self, line: &str, number: usize) -> String {
        let mut pieces = line.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}').and_then(|(key, rest)| Some(self.value(key, number)? + rest)) {
                Some(text) => filled.push_str(&text),
                None => filled.extend(["{", piece]),
            }
        }
        filled
    }

    fn value(&mut self, key: &str, number: usize) -> Option<String> {
        Some(match key {
            "n" => number.to_string(),
            "next" => ((number + 1) % self.size).to_string(),
            "any" => self.any().to_string(),
            "fifth" => (number / 5).to_string(),
            "hundredth" => (number / 100).to_string(),
            "of5" => (number % 5).to_string(),
            "of100" => (number % 100).to_string(),
            "word" => word(number),
            "other" => word(self.any()),
            "prose" => [(); 10].map(|()| word(self.any())).join(" "),
            _ => return None,
        })
    }

    /// A linear congruential generator, so that every run builds the same trees.
    fn any(&mut self) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize % self.size
    }
}

fn with_frontmatter(text: &str, name: &str) -> String {
    let Some(skill) = text.strip_prefix('@') else { return text.to_owned() };
    let (fields, body) = skill.split_once("---\n").unwrap_or(("", skill));
    format!("---\nname: {name}\ndescription: Use when asked about {{prose}}.\n{fields}---\n\n{body}")
}

/// Four syllables that no other number has.
fn word(number: usize) -> String {
    const SYLLABLES: [&str; 16] =
        ["ba", "ce", "di", "fo", "gu", "ha", "je", "ki", "lo", "mu", "na", "pe", "ri", "so", "tu", "va"];
    let scattered = number * 40_503;
    [0, 4, 8, 12].map(|shift| SYLLABLES[(scattered >> shift) % 16]).concat()
}
