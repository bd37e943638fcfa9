//! Whether each route gives the model enough to choose it by.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::span::Span;
use crate::model::Entry;
use crate::resolve::pai::Style;
use crate::resolve::pai::routing::{Destination, Route, Routing};
use crate::text::outline::list_item;
use crate::text::prose;
use crate::text::split::words;
use crate::text::words::Cues;

const FEWEST_EXAMPLES: usize = 3;
/// How far a route's text may reach on each side of its path.
const REACH: usize = 1500;

static ACTIONS: Cues = Cues::new("execute:|execute**|action:|action**|output:|output**");
static FIELDS: Cues = Cues::new("read|route to|file");
static OPENERS: Cues = Cues::new("when user|when the user|if user|if the user");
static FORMULAS: Cues = Cues::new("user asks|user wants|user requests|user says|user needs|the user");

#[derive(Debug, Serialize)]
pub struct JudgedRoute {
    pub workflow: String,
    pub line: u32,
    pub examples: usize,
    pub weaknesses: Vec<Weakness>,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Weakness {
    FewExamples,
    FormulaicExamples,
    RelativePath,
    NoAction,
    NoTrigger,
}

impl Weakness {
    pub fn label(self) -> &'static str {
        match self {
            Self::FewExamples => "fewer than 3 example requests",
            Self::FormulaicExamples => "examples that describe the user instead of quoting them",
            Self::RelativePath => "a relative path",
            Self::NoAction => "no `EXECUTE` line",
            Self::NoTrigger => "no trigger",
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Self::FewExamples => "an `Examples:` line with 3 quoted requests",
            Self::FormulaicExamples => "examples in the user's own words",
            Self::RelativePath => "a path that starts with `${PAI_DIR}/skills/`",
            Self::NoAction => "an `→ **EXECUTE:**` line that says what to do",
            Self::NoTrigger => "the requests that should lead to it",
        }
    }
}

/// The best route to each workflow, in the order of the text.
pub fn judge(skill: &Entry, style: Style, routing: &Routing) -> Vec<JudgedRoute> {
    let mut best: BTreeMap<usize, JudgedRoute> = BTreeMap::new();
    for route in routing.routes.iter().filter(|route| !skill.parsed.is_in_frontmatter(route.span.start())) {
        let Destination::Workflow(file) = route.destination else { continue };
        let judged = judge_one(skill, style, route, &skill.bundle.files[file].path);
        if best.get(&file).is_none_or(|earlier| judged.weaknesses.len() < earlier.weaknesses.len()) {
            best.insert(file, judged);
        }
    }
    let mut routes: Vec<_> = best.into_values().collect();
    routes.sort_by_key(|route| route.span);
    routes
}

fn judge_one(skill: &Entry, style: Style, route: &Route, workflow: &str) -> JudgedRoute {
    let (text, written) = (text_of(skill, route), route.span.of(skill.text()));
    let (formulaic, natural): (Vec<_>, Vec<_>) =
        prose::quoted(text).partition(|phrase| FORMULAS.starts(phrase));
    let tests = match style {
        Style::Classic => vec![
            (natural.len() < FEWEST_EXAMPLES && formulaic.is_empty(), Weakness::FewExamples),
            (natural.len() < FEWEST_EXAMPLES && !formulaic.is_empty(), Weakness::FormulaicExamples),
            (!written.contains("/skills/") && !written.starts_with(['$', '~', '/']), Weakness::RelativePath),
            (!ACTIONS.any_in(text), Weakness::NoAction),
        ],
        Style::TitleCase => vec![(natural.is_empty() && !says_more(text, workflow), Weakness::NoTrigger)],
    };
    JudgedRoute {
        workflow: workflow.to_owned(),
        line: skill.parsed.source.line(route.span.start()),
        examples: natural.len(),
        weaknesses: tests.into_iter().filter_map(|(is_weak, weakness)| is_weak.then_some(weakness)).collect(),
        span: route.span,
    }
}

/// Whether the route has any word but those of its path.
fn says_more(text: &str, workflow: &str) -> bool {
    words(text).any(|word| !words(workflow).any(|own| own.eq_ignore_ascii_case(word)))
}

/// A route's own text: its table row, its list item, or the block around its path.
fn text_of<'a>(skill: &'a Entry, route: &Route) -> &'a str {
    let source = &skill.parsed.source;
    let before = source.slice(route.span.start().saturating_sub(REACH), route.span.start());
    let after = source.slice(route.span.start(), route.span.start() + REACH);
    let (mut above, mut below) = (before.rsplit('\n'), after.split('\n'));
    let mut start = route.span.start() - above.next().map_or(0, str::len);
    let mut end = route.span.start() + below.next().map_or(0, str::len);
    let line = source.slice(start, end);
    if line.trim_start().starts_with('|') {
        return line;
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    if list_item(line).is_some_and(|item| !FIELDS.starts(item.trim_start_matches('→'))) {
        end += below.take_while(|next| indent(next) > indent(line)).map(|next| next.len() + 1).sum::<usize>();
        return source.slice(start, end);
    }
    let opens = |line: &str| line.starts_with('#') || OPENERS.starts(list_item(line).unwrap_or(line));
    if !opens(line) {
        for previous in above.take_while(|previous| !previous.contains("EXECUTE")) {
            start -= previous.len() + 1;
            if opens(previous) {
                break;
            }
        }
    }
    end += below.take_while(|next| !opens(next)).map(|next| next.len() + 1).sum::<usize>();
    source.slice(start, end)
}
