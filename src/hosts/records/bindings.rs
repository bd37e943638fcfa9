//! Hermes's chat channels, topics and webhook routes that load skills.
//!
//! These files hold secrets, so nothing is kept from them but names and line numbers.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::Home;
use crate::disk::records;
use crate::disk::records::{Lenient, OneOrMany};
use crate::hosts::records::job_skills::Draft;
use crate::hosts::records::reader::{RecordReader, Wanted};
use crate::model::upkeep::{JobKind, RecordKind};
use crate::text::source::{Location, Source};
use crate::text::yaml::{Node, Value};

pub fn read(reader: &mut RecordReader, home: &Home) -> Vec<Draft> {
    let mut drafts = subscriptions(reader, home);
    if let Some(config) = Tree::read(reader, home, &home.folder.join("config.yaml")) {
        config.search(&config.root, &mut drafts);
    }
    drafts
}

/// A YAML file with the place of every value.
pub struct Tree {
    source: Source,
    pub root: Node,
}

impl Tree {
    pub fn read(reader: &mut RecordReader, home: &Home, path: &Path) -> Option<Self> {
        reader.read(Wanted::optional(path, RecordKind::References, home.realm), |text| {
            let root = records::parse_yaml_tree(text)?.root;
            Ok(Self { source: Source::new(path.into(), text.to_owned()), root })
        })
    }

    /// The names under a mapping's `skills`, else its `skill`.
    pub fn skills_of(&self, node: &Node) -> Vec<(String, Location)> {
        let names = |key| child(node, key).map(Node::items).filter(|names| !names.is_empty());
        let names = names("skills").or_else(|| names("skill")).unwrap_or_default().into_iter();
        names
            .map(|(name, span)| {
                (name.to_owned(), Location::line(&self.source.path, self.source.line(span.start())))
            })
            .collect()
    }

    /// A platform's settings may stand at the top, under `platforms` or under `extra`, so any depth will do.
    fn search(&self, node: &Node, drafts: &mut Vec<Draft>) {
        for field in node.fields() {
            match field.key.as_str() {
                "channel_skill_bindings" => self.add_channels(elements(&field.node), drafts),
                "dm_topics" | "group_topics" => {
                    for topics in elements(&field.node).iter().filter_map(|chat| child(chat, "topics")) {
                        self.add_channels(elements(topics), drafts);
                    }
                }
                "routes" => {
                    for route in field.node.fields() {
                        self.add(&route.key, JobKind::Webhook, &route.node, drafts);
                    }
                }
                _ => self.search(&field.node, drafts),
            }
        }
    }

    fn add_channels(&self, channels: &[Node], drafts: &mut Vec<Draft>) {
        for channel in channels {
            let name = ["name", "id", "thread_id"].into_iter().find_map(|key| text_of(channel, key));
            self.add(name.unwrap_or("unnamed"), JobKind::Channel, channel, drafts);
        }
    }

    fn add(&self, name: &str, kind: JobKind, node: &Node, drafts: &mut Vec<Draft>) {
        let skills = self.skills_of(node);
        if !skills.is_empty() {
            drafts.push(Draft::new(name.to_owned(), kind, skills));
        }
    }
}

fn child<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
    node.fields().iter().rfind(|field| field.key == key).map(|field| &field.node)
}

pub fn text_of<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    child(node, key)?.text().filter(|text| !text.is_empty())
}

fn elements(node: &Node) -> &[Node] {
    match &node.value {
        Value::List(elements) => elements,
        _ => &[],
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Route {
    skills: OneOrMany<String>,
}

fn subscriptions(reader: &mut RecordReader, home: &Home) -> Vec<Draft> {
    let path = home.folder.join("webhook_subscriptions.json");
    let wanted = Wanted::optional(&path, RecordKind::References, home.realm);
    let routes: BTreeMap<String, Lenient<Route>> =
        reader.read(wanted, records::parse_json).unwrap_or_default();
    let draft = |(name, route): (String, Lenient<Route>)| {
        let skills: Vec<_> =
            route.0?.skills.0.into_iter().map(|skill| (skill, Location::file(&path))).collect();
        (!skills.is_empty()).then(|| Draft::new(name, JobKind::Webhook, skills))
    };
    routes.into_iter().filter_map(draft).collect()
}
