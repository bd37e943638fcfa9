//! The hierarchy convention: where it applies, and each skill's declared or inferred place in it.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Project;
use super::graph::EdgeKind;
use crate::base::span::Span;
use crate::model::layout::RootId;
use crate::model::options::Convention;
use crate::model::{Entry, EntryId, Kind};
use crate::text::related::{is_related_title, is_relationship_title};
use crate::text::words::Cues;

pub const CONVENTION_KEYS: [&str; 4] = ["type", "parent", "version", "lastUpdated"];

/// A skill that directs this many others, which do not direct it, is taken for an orchestrator.
const LEAST_DIRECTED: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SkillType {
    Orchestrator,
    Executor,
    #[default]
    Utility,
}

impl SkillType {
    pub const ALL: [Self; 3] = [Self::Orchestrator, Self::Executor, Self::Utility];

    pub fn word(self) -> &'static str {
        match self {
            Self::Orchestrator => "orchestrator",
            Self::Executor => "executor",
            Self::Utility => "utility",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeclaredType {
    #[default]
    Absent,
    Known(SkillType),
    /// A value from some other vocabulary.
    Foreign(Span),
}

#[derive(Clone, Debug)]
pub struct Parent {
    pub name: String,
    pub span: Span,
    pub target: Option<EntryId>,
}

#[derive(Clone, Debug, Default)]
pub struct Role {
    pub follows_convention: bool,
    pub declared: DeclaredType,
    /// The declared type, else the one that the graph suggests.
    pub skill_type: SkillType,
    pub parent: Option<Parent>,
    pub children: Vec<EntryId>,
    /// The orchestrators that name it, the likeliest parent first.
    pub listed_by: Vec<EntryId>,
    pub is_orphan: bool,
    pub is_in_cycle: bool,
}

impl Role {
    pub fn declared_type(&self) -> Option<SkillType> {
        match self.declared {
            DeclaredType::Known(skill_type) => Some(skill_type),
            _ => None,
        }
    }

    pub fn parent_id(&self) -> Option<EntryId> {
        self.parent.as_ref()?.target
    }
}

#[derive(Debug, Default)]
pub struct Hierarchy(Vec<Role>);

impl Hierarchy {
    pub fn role(&self, id: EntryId) -> &Role {
        &self.0[id.index()]
    }

    pub(super) fn build(project: &Project) -> Self {
        let mut hierarchy = Self(project.entries.iter().map(|entry| declared_role(project, entry)).collect());
        let skills: Vec<&Entry> = project.entries.iter().filter(|entry| entry.is_skill()).collect();
        hierarchy.detect_convention(project, &skills);
        for skill in &skills {
            if let Some(parent) = hierarchy.role(skill.id).parent_id() {
                hierarchy.0[parent.index()].children.push(skill.id);
            }
        }
        hierarchy.mark_cycles();
        for skill in &skills {
            let role = hierarchy.role(skill.id);
            let directs = role.declared == DeclaredType::Absent
                && role.parent.is_none()
                && directed_by(project, skill).len() >= LEAST_DIRECTED;
            let inferred = if directs || !role.children.is_empty() {
                SkillType::Orchestrator
            } else {
                SkillType::Utility
            };
            hierarchy.0[skill.id.index()].skill_type = role.declared_type().unwrap_or(inferred);
        }
        skills.iter().for_each(|skill| hierarchy.place_under_orchestrators(project, skill));
        hierarchy
    }

    fn detect_convention(&mut self, project: &Project, skills: &[&Entry]) {
        let mut by_root = FxHashMap::<RootId, Vec<&Entry>>::default();
        for skill in skills.iter().filter(|skill| !project.is_imported(skill)) {
            by_root.entry(skill.placement().root).or_default().push(skill);
        }
        for members in by_root.values() {
            let foreign = members
                .iter()
                .filter(|skill| matches!(self.role(skill.id).declared, DeclaredType::Foreign(_)))
                .count();
            let shown: Vec<bool> = members
                .iter()
                .map(|skill| shows_convention(project, skill, self.role(skill.id), foreign > 0))
                .collect();
            let is_adopted = shown.iter().filter(|&&shows| shows).count() * 5 >= members.len();
            for (skill, shows) in members.iter().zip(shown) {
                let forced = project.options.convention.map(|convention| convention == Convention::Hierarchy);
                self.0[skill.id.index()].follows_convention = forced.unwrap_or(shows || is_adopted);
            }
        }
    }

    fn mark_cycles(&mut self) {
        let mut reached_from = vec![None; self.0.len()];
        for start in 0..self.0.len() {
            let mut at = Some(start);
            while let Some(index) = at.filter(|&index| reached_from[index].is_none()) {
                reached_from[index] = Some(start);
                at = self.0[index].parent_id().map(EntryId::index);
            }
            // Meeting this walk's own trail means that it has gone round.
            while let Some(index) =
                at.filter(|&index| reached_from[index] == Some(start) && !self.0[index].is_in_cycle)
            {
                self.0[index].is_in_cycle = true;
                at = self.0[index].parent_id().map(EntryId::index);
            }
        }
    }

    fn place_under_orchestrators(&mut self, project: &Project, skill: &Entry) {
        let graph = &project.graph;
        let is_orchestrator = |id: EntryId| self.role(id).skill_type == SkillType::Orchestrator;
        let naming = graph.to(skill.id).iter().filter(|edge| {
            edge.kind == EdgeKind::Mention && edge.file.is_none() && is_orchestrator(edge.from)
        });
        let mut listed_by: Vec<EntryId> =
            naming.map(|edge| edge.from).filter(|&id| self.role(id).parent_id() != Some(skill.id)).collect();
        listed_by.dedup();
        // Likeliest is one that it names in turn, then the lowest in the tree, then the busiest.
        listed_by.sort_by_key(|&id| {
            (
                self.role(id).declared_type().is_none(),
                !graph.connects(skill.id, id),
                self.role(id).parent.is_none(),
                std::cmp::Reverse(graph.from(id).len()),
            )
        });
        let role = self.role(skill.id);
        let is_executor = match role.declared {
            DeclaredType::Known(skill_type) => skill_type == SkillType::Executor,
            _ => {
                role.skill_type != SkillType::Orchestrator && (role.parent.is_some() || !listed_by.is_empty())
            }
        };
        let has_valid_parent = role.parent_id().is_some_and(is_orchestrator);
        let is_expected = role.follows_convention || role.declared_type().is_some();
        let role = &mut self.0[skill.id.index()];
        if is_executor {
            role.skill_type = SkillType::Executor;
        }
        role.is_orphan = is_executor && !has_valid_parent && is_expected;
        role.listed_by = listed_by;
    }
}

fn declared_role(project: &Project, entry: &Entry) -> Role {
    if !entry.is_skill() {
        return Role::default();
    }
    let frontmatter = entry.frontmatter();
    let declared = frontmatter.loose_text("type").map_or(DeclaredType::Absent, |(text, span)| {
        let known = SkillType::ALL.into_iter().find(|known| text.eq_ignore_ascii_case(known.word()));
        known.map_or(DeclaredType::Foreign(span), DeclaredType::Known)
    });
    let named = frontmatter
        .loose_text("parent")
        .filter(|(name, _)| !["none", "n/a", "-"].contains(&name.to_lowercase().as_str()));
    let parent = named.map(|(name, span)| {
        let target = project.resolve(entry, name, &[Kind::Skill]).target();
        Parent { name: name.trim_start_matches('/').to_owned(), span, target }
    });
    Role { declared, parent, ..Role::default() }
}

fn shows_convention(project: &Project, skill: &Entry, role: &Role, has_foreign_neighbours: bool) -> bool {
    let has_its_sections = || {
        let titles = || skill.parsed.outline.sections().map(|heading| heading.title.of(skill.text()));
        let is_named = |title: &str, name: &str| title.to_lowercase().contains(&name.to_lowercase());
        titles().any(|title| is_relationship_title(title) && is_named(title, Section::Relationship.title()))
            && titles().any(|title| {
                Section::ALL
                    .iter()
                    .any(|section| *section != Section::Relationship && is_named(title, section.title()))
            })
    };
    match role.declared_type() {
        Some(SkillType::Executor | SkillType::Utility) => true,
        Some(SkillType::Orchestrator) if !has_foreign_neighbours => true,
        // PAI's skills have the same headings without meaning this by them.
        _ => role.parent.is_some() || (has_its_sections() && !super::pai::applies(project, skill)),
    }
}

/// The skills that this one calls in its instructions and that do not name it back.
fn directed_by(project: &Project, skill: &Entry) -> Vec<EntryId> {
    let follows = |to: EntryId| project.entry(to).is_skill() && !project.graph.connects(to, skill.id);
    let calls = project
        .graph
        .from(skill.id)
        .iter()
        .filter(|edge| edge.kind == EdgeKind::Mention && edge.file.is_none() && !edge.is_listed);
    let mut directed: Vec<EntryId> = calls.map(|edge| edge.to).filter(|&to| follows(to)).collect();
    directed.dedup();
    directed
}

/// The sections that the convention asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    ContextLoading,
    OutputRequirements,
    KeyPrinciples,
    JsonSchemas,
    Relationship,
}

impl Section {
    pub const ALL: [Self; 5] = [
        Self::ContextLoading,
        Self::OutputRequirements,
        Self::KeyPrinciples,
        Self::JsonSchemas,
        Self::Relationship,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::ContextLoading => "Context Loading",
            Self::OutputRequirements => "Output Requirements",
            Self::KeyPrinciples => "Key Principles",
            Self::JsonSchemas => "JSON Schemas",
            Self::Relationship => "Relationship to Other Skills",
        }
    }

    /// Why the skill does not need the section, if it does not.
    pub fn exemption(self, skill: &Entry, role: &Role) -> Option<&'static str> {
        let writes_json = || {
            skill.data_paths.iter().any(|data| {
                data.access == crate::text::data_paths::Access::Writes && data.path.ends_with(".json")
            })
        };
        match self {
            Self::ContextLoading
                if role.skill_type == SkillType::Utility && role.declared != DeclaredType::Absent =>
            {
                Some("a utility needs none")
            }
            Self::JsonSchemas if !writes_json() => Some("it writes no JSON data"),
            _ => None,
        }
    }

    pub fn is_in(self, skill: &Entry) -> bool {
        static LOADING: Cues = Cues::new("load*|gather*|setup|initial*|startup|required|read*");
        static CONTEXT: Cues = Cues::new("context");
        static OUTPUT: Cues = Cues::new("output*|deliverable*|response format");
        static PRINCIPLES: Cues = Cues::new("principle*|tenets|guidelines|ground rules");
        static SCHEMAS: Cues = Cues::new("schema*|data format*|json format*|data model*|json structure*");
        let is_bare = |title: &str, word: &str| {
            title.trim_matches(|c: char| !c.is_alphabetic()).eq_ignore_ascii_case(word)
        };
        skill.parsed.outline.sections().map(|heading| heading.title.of(skill.text())).any(
            |title| match self {
                Self::ContextLoading => {
                    CONTEXT.any_in(title) && (LOADING.any_in(title) || is_bare(title, "context"))
                }
                Self::OutputRequirements => OUTPUT.any_in(title),
                Self::KeyPrinciples => PRINCIPLES.any_in(title),
                Self::JsonSchemas => SCHEMAS.any_in(title),
                Self::Relationship => is_related_title(title) || is_bare(title, "integration"),
            },
        )
    }
}
