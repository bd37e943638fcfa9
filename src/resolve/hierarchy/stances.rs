//! What each skill says of the others: that it owns one, reports to one, or only names one.

use rayon::prelude::*;

use super::drawings::{self, Drawn};
use super::sections::{named_in_title, relationship_sections};
use crate::base::span::Span;
use crate::model::{Entry, EntryId, Kind};
use crate::resolve::Project;
use crate::text::lead_in::introductions;
use crate::text::words::{Cues, Pattern, slug};

/// "Its sibling `/x`", "Pairs well with:".
static BESIDE: Cues = Cues::new(
    "see also|pairs|goes well|goes nicely|works well|alongside|peer|peers|sibling*|colleague*|sideways|fellow|\
     other execut*|other department*|cross-functional|collaborat*|coordinate with|coordinates with|complement*",
);
/// "The detail is delegated to `/x`", "Execution skills:".
static DOWNWARD: Cues = Cues::new(
    "delegat*|own the|owns|you own|directs|you direct|orchestrates|you orchestrate|coordinates|you coordinate|manages|\
     you manage|oversees|you oversee|supervises|executor*|execution skill*|execution layer|sub-skill*|subskill*|\
     child skills|children|direct reports|specialist*|your team|sits above|sit above|stands over|stand over|\
     work down|hands work to|hand work to|skills below|skills under you|report to you|reports to you|report to this skill",
);
/// "Owned by `/x`", "**Parent:** `/x`".
static UPWARD: Cues = Cues::new(
    "reports to|reporting to|then report to|you report to|report back to|reports back to|answers to|answer to|owned by|\
     owner|parent|parent skill|orchestrator|orchestrated by|managed by|directed by|delegated by|delegated from|\
     belongs to|works for|you work for|skill under|skills under|executor under|sits under|executor for|executor of|\
     execution skill for|execution layer for|execution layer of|execution arm of|sub-skill of|child of|on behalf of|\
     works under|work under|operates under|takes direction from|take direction from",
);
/// Words that start a new statement, so that an earlier "delegates" no longer reaches the name.
static NEUTRAL: Cues =
    Cues::new("read|reads|receives|feeds|uses|from|ask|asks|escalat*|up to|upstream|downstream|not|never|no");
static CALLING: Cues = Cues::new("run|runs|invoke|invokes|call|calls");
static ONWARD: Cues = Cues::new(
    "next|then run|then use|continue with|continue to|proceed to|proceed with|move on to|move to|followed by|\
     hand over to|hands over to|hand off to|hands off to",
);
static ALONE: Cues =
    Cues::new("standalone|stand-alone|stands alone|works alone|belongs to no|no parent|not part of");
/// "The CFO is the strategic layer", "You sit at the top".
static LEADING: Cues = Cues::new(
    "strategic layer|strategy layer|orchestration layer|an orchestrator|the orchestrator|at the top|top-level orchestrator",
);
/// What follows a name: "`/x` (parent)", "`/x` owns this skill".
static IS_OVER: Pattern = Pattern::new(
    r"^[`*[:space:](:|—–-]*(?i-u:(your |its |the )?(parent\b|owner\b|(owns|directs|orchestrates|delegates( \w+)? to) this skill))",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// It names the other as a peer, or in a see-also list.
    Beside,
    Names,
    /// It names the other in its relationship section.
    Lists,
    /// It tells its reader to run the other.
    Calls,
    /// It draws the other below itself, or says that it delegates to it.
    Owns,
    /// Its one relationship heading is about the other: "Relationship to /x".
    Serves,
    ReportsTo,
}

#[derive(Debug, Default)]
struct Said {
    /// Sorted.
    stances: Vec<(EntryId, Stance)>,
    /// The skills in its relationship sections, whatever it says of them.
    related: Vec<EntryId>,
    steps: Vec<(EntryId, EntryId)>,
    stands_alone: bool,
    says_it_leads: bool,
}

#[derive(Debug)]
pub struct Stances {
    said: Vec<Said>,
    /// For each skill, those that say something of it.
    speakers: Vec<Vec<EntryId>>,
}

impl Stances {
    pub fn read(project: &Project) -> Self {
        let read = |entry: &Entry| if entry.is_skill() { said_by(project, entry) } else { Said::default() };
        let said: Vec<Said> = project.entries.par_iter().map(read).collect();
        let mut stances = Self { speakers: vec![Vec::new(); said.len()], said };
        for entry in &project.entries {
            for other in stances.subjects(entry.id).collect::<Vec<_>>() {
                stances.speakers[other.index()].push(entry.id);
            }
        }
        stances
    }

    pub fn says(&self, from: EntryId, stance: Stance, to: EntryId) -> bool {
        self.said[from.index()].stances.binary_search(&(to, stance)).is_ok()
    }

    /// Whether it names the other as more than a peer.
    pub fn names(&self, from: EntryId, to: EntryId) -> bool {
        let stances = &self.said[from.index()].stances;
        let after_peers = stances.partition_point(|said| *said <= (to, Stance::Beside));
        stances.get(after_peers).is_some_and(|(other, _)| *other == to)
    }

    /// The skills of which it says anything.
    pub fn subjects(&self, from: EntryId) -> impl Iterator<Item = EntryId> {
        self.said[from.index()].stances.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0)
    }

    pub fn speakers(&self, to: EntryId) -> impl Iterator<Item = EntryId> {
        self.speakers[to.index()].iter().copied()
    }

    pub fn related(&self, from: EntryId) -> &[EntryId] {
        &self.said[from.index()].related
    }

    pub fn stands_alone(&self, id: EntryId) -> bool {
        self.said[id.index()].stands_alone
    }

    pub fn says_it_leads(&self, id: EntryId) -> bool {
        self.said[id.index()].says_it_leads
    }

    /// Each pair of skills that someone says are run one after the other.
    pub fn steps(&self) -> impl Iterator<Item = (EntryId, EntryId)> {
        self.said.iter().flat_map(|said| said.steps.iter().copied())
    }
}

fn said_by(project: &Project, skill: &Entry) -> Said {
    let resolve =
        |name: &str| project.resolve(skill, name, &[Kind::Skill]).target().filter(|&id| id != skill.id);
    let mut said = Said::default();
    said.add_drawn(skill.id, drawings::read(project, skill));
    let sections: Vec<_> = relationship_sections(skill).take(16).collect();
    let edges = project.graph.from(skill.id);
    // The graph has decided which mentions are meant.
    let is_meant = |to: EntryId, span: Span| {
        let line = skill.parsed.source.line(span.start());
        let towards =
            edges[edges.partition_point(|edge| edge.to < to)..].iter().take_while(|edge| edge.to == to);
        towards.take(64).any(|edge| edge.file.is_none() && edge.line == line)
    };
    let mentions = skill.mentions.iter().filter(|_| !edges.is_empty());
    for (to, span) in mentions.filter_map(|mention| Some((resolve(&mention.name)?, mention.span))) {
        if !is_meant(to, span) {
            continue;
        }
        let is_related = sections.iter().any(|heading| heading.content.contains(span.start()));
        let plain = if is_related { Stance::Lists } else { Stance::Names };
        said.stances.push((to, stance(skill, span).unwrap_or(plain)));
        said.related.extend(is_related.then_some(to));
        said.steps.extend(ONWARD.any_in(skill.parsed.source.sentence(span).0).then_some((skill.id, to)));
    }
    let titles = sections.iter().map(|heading| heading.title.of(skill.text()));
    let served: Vec<EntryId> = titles.filter_map(named_in_title).filter_map(resolve).collect();
    let stance = if served.len() == 1 { Stance::Serves } else { Stance::Lists };
    said.stances.extend(served.iter().map(|&lead| (lead, stance)));
    said.related.extend(served);
    said.stands_alone = sections.iter().any(|heading| ALONE.any_in(heading.content.of(skill.text())));
    said.says_it_leads = sections.iter().any(|heading| calls_itself_lead(skill, heading.content));
    said.stances.sort();
    said.stances.dedup();
    said.related.sort();
    said.related.dedup();
    said
}

/// Whether the passage says that its author, and no other skill, is the one that leads.
fn calls_itself_lead(skill: &Entry, passage: Span) -> bool {
    static LINKING: Cues = Cues::new("is|are|sits|sit|stands|stand|acts as|act as");
    LEADING.find_in(passage.of(skill.text())).take(8).any(|(start, end)| {
        let before =
            skill.parsed.source.sentence(Span::new(passage.start() + start, passage.start() + end)).0;
        let before = before.trim_end().trim_end_matches(" the");
        let Some((verb, _)) = LINKING.find_in(before).find(|&(_, end)| end == before.len()) else {
            return false;
        };
        let subject = slug(before[..verb].trim_matches(|c: char| !c.is_alphanumeric()));
        let subject = subject.strip_prefix("the-").unwrap_or(&subject);
        ["this", "this-skill", "you", &slug(&skill.name)].contains(&subject)
    })
}

impl Said {
    /// Only what concerns the author counts as its stance. One arrow is a step; a fan of them is a team.
    fn add_drawn(&mut self, author: EntryId, Drawn { mut branches, mut arrows }: Drawn) {
        arrows.sort();
        arrows.dedup();
        for fan in arrows.chunk_by(|a, b| a.0 == b.0) {
            if fan.len() > 1 { &mut branches } else { &mut self.steps }.extend(fan);
        }
        branches.retain(|(over, under)| over != under);
        branches.sort();
        for team in branches.chunk_by(|a, b| a.0 == b.0) {
            let over = team[0].0;
            if over == author {
                self.stances.extend(team.iter().map(|(_, under)| (*under, Stance::Owns)));
            } else if team.iter().any(|(_, under)| *under == author) {
                self.stances.push((over, if team.len() > 1 { Stance::ReportsTo } else { Stance::Names }));
            }
        }
    }
}

/// What the words round a name say, the nearest first. `None` if they say nothing.
fn stance(skill: &Entry, span: Span) -> Option<Stance> {
    let source = &skill.parsed.source;
    let (before, after) = source.sentence(span);
    let lead = before.trim_end_matches(['/', '`', '*', '[', ' ', '|']);
    let lead = lead.strip_suffix(" the").unwrap_or(lead);
    let is_order = lead.trim_start_matches(['-', '*', ' ', '\n']).eq_ignore_ascii_case("report to");
    if UPWARD.ends(lead) || is_order || (UPWARD_HINTS.any_in(after) && IS_OVER.is_match(after)) {
        return Some(Stance::ReportsTo);
    }
    let line = source.before(span.start());
    let earlier = line.strip_suffix(before).filter(|earlier| !earlier.contains(['/', '`']));
    let mut contexts = [before].into_iter().chain(earlier).chain(introductions(&skill.parsed, span.start()));
    let said = contexts.find_map(context_stance).filter(|stance| *stance != Stance::Names);
    said.or_else(|| CALLING.ends(lead).then_some(Stance::Calls))
}

/// In bytes, from "owns" to the first name.
const LONGEST_OBJECT: usize = 60;

/// A cheap test before [`IS_OVER`].
static UPWARD_HINTS: Cues = Cues::new("parent|owner|this skill");

/// What a clause, a lead-in or a heading says of the names that follow it.
fn context_stance(text: &str) -> Option<Stance> {
    if BESIDE.any_in(text) {
        return Some(Stance::Beside);
    }
    let last = |cues: &Cues| cues.find_in(text).map(|(start, _)| start).max();
    let Some(down) = last(&DOWNWARD) else {
        let is_label = text.len() < 30 && UPWARD.ends(text);
        return if is_label { Some(Stance::ReportsTo) } else { last(&NEUTRAL).map(|_| Stance::Names) };
    };
    // In "`/x` delegates to" and "never delegates to", the author claims nothing.
    let subject = text[..down].split_whitespace().next_back().unwrap_or_default();
    // Nor does a claim reach past its clause, or "owns" past the duties that it lists.
    let object = text[down..].split(['/', '`']).next().unwrap_or_default();
    let is_spent = object.contains(';') || object.starts_with("own") && object.len() > LONGEST_OBJECT;
    let is_disowned = subject.starts_with(['/', '`']) || NEUTRAL.ends(subject) || is_spent;
    Some(if is_disowned || last(&NEUTRAL) > Some(down) { Stance::Names } else { Stance::Owns })
}
