//! The fields by which a Hermes skill says where it applies.

use crate::base::phrase::{code, list};
use crate::base::severity::Severity::{High, Medium};
use crate::hosts::format::{Flaw, Reaction};
use crate::hosts::listing::OptOut;
use crate::hosts::reading::{Problem, Reading};
use crate::model::Entry;
use crate::text::frontmatter::State;
use crate::text::words::{Words, nearest};
use crate::text::yaml::Field;

pub(super) const READS_FLAT: &str = "reads each line as flat text, losing lists and nested fields";

pub(super) static TOOLSETS: Words = Words::new(
    "web search x_search vision video image_gen video_gen computer_use terminal skills browser browser-cdp cronjob \
     file tts todo memory context_engine session_search project clarify code_execution delegation homeassistant \
     kanban discord discord_admin yuanbao feishu_doc feishu_drive google_meet spotify debugging safe coding",
);

pub(super) fn check(skill: &Reading) -> Vec<Problem> {
    [flattened(skill), other_system(skill), misspelt_toolset(skill)].into_iter().flatten().collect()
}

/// What is lost when invalid YAML is read line by line.
fn flattened(skill: &Reading) -> Option<Problem> {
    let frontmatter = skill.entry.frontmatter();
    let flaw = match frontmatter.state {
        State::Unquoted(_) => Flaw::UnquotedValue,
        State::Invalid { .. } => Flaw::BrokenYaml,
        _ => return None,
    };
    let platforms = frontmatter.get("platforms");
    if let Some(field) = platforms.filter(|field| field.node.span.of(skill.entry.text()).starts_with('[')) {
        let reaction = Reaction::skips("then misreads `platforms`, and skips the skill");
        let cause = "its frontmatter is not valid YAML, so `platforms` matches no system";
        return Some(Problem::in_field(flaw, reaction, field, cause, flaw.wording().1));
    }
    // Tags may be text too.
    let has_structure =
        frontmatter.fields.iter().any(|field| field.node.is_collection() && field.key != "tags");
    has_structure.then_some(Problem { flaw, reaction: Reaction::loads(Medium, READS_FLAT), detail: None })
}

fn other_system(skill: &Reading) -> Option<Problem> {
    let applies = skill.site.is_installed && skill.entry.frontmatter().state == State::Valid;
    let field = skill.field("platforms").filter(|_| applies && is_for_other_system(skill.entry))?;
    let platforms = field.node.items().into_iter().map(|(platform, _)| code(platform));
    let cause = format!("its `platforms` field limits it to {}", list(platforms));
    Some(Problem::in_field(
        Flaw::SwitchedOff,
        Reaction::SKIPS_SKILL,
        field,
        cause,
        "Add this system to `platforms`",
    ))
}

/// A plugin or an MCP server may add any toolset, so only a near miss is taken for a fault.
fn misspelt_toolset(skill: &Reading) -> Option<Problem> {
    let field = child(child(skill.field("metadata")?, "hermes")?, "requires_toolsets")?;
    let mut unknown = field.node.items().into_iter().filter(|(name, _)| !TOOLSETS.contains(name));
    let (name, meant) = unknown.find_map(|(name, _)| Some((name, nearest(name, TOOLSETS.iter())?)))?;
    let reaction = Reaction::loads(High, "has no such toolset, and leaves the skill out of its index");
    let cause = format!("`requires_toolsets` names {}", code(name));
    Some(Problem::in_field(Flaw::WrongValue, reaction, field, cause, format!("Change it to {}", code(meant))))
}

fn child<'a>(parent: &'a Field, key: &str) -> Option<&'a Field> {
    parent.node.fields().iter().find(|field| field.key == key)
}

pub(super) fn opt_out(skill: &Reading) -> Option<OptOut> {
    if misspelt_toolset(skill).is_some() {
        return Some(OptOut::Until("every toolset in `requires_toolsets` exists"));
    }
    let environments = skill.field("environments")?.node.items();
    // A name that Hermes does not know hides nothing.
    let are_known = environments.iter().all(|(name, _)| ["kanban", "docker", "s6"].contains(name));
    (are_known && !environments.is_empty())
        .then_some(OptOut::Until("Hermes runs in one of its `environments`"))
}

pub fn is_for_other_system(skill: &Entry) -> bool {
    let platforms = skill.frontmatter().get("platforms").map(|field| field.node.items()).unwrap_or_default();
    !platforms.is_empty() && !platforms.iter().any(|(platform, _)| is_this_system(platform))
}

fn is_this_system(platform: &str) -> bool {
    let platform = platform.to_lowercase();
    let system = match platform.as_str() {
        "darwin" => "macos",
        "win32" => "windows",
        other => other,
    };
    system == std::env::consts::OS
}
