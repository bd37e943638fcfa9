//! The headings and tables of `why`.

use super::links::{Link, Need, Tie, place};
use super::loading::{Cost, Verdict};
use super::obstacles::Obstacle;
use super::uses::PossibleUses;
use super::{Usage, WhyData};
use crate::base::phrase::{capitalised, code, code_span, count, list, some_of, thousands};
use crate::measure::context_size::with_tokens;
use crate::reports::page::{Page, Text, Tone};
use crate::reports::{MOST_PLACES, View, issues, some_places};
use crate::rules::finding::Finding;

/// Without `--all`, each table stops here.
const MOST_VERDICTS: usize = 40;
const MOST_ROWS: usize = 15;
const MOST_POSSIBLE: usize = 8;

pub fn write(view: &View, data: &WhyData, findings: &[&Finding]) -> Page {
    let mut writer = Writer { page: Page::default(), view };
    writer.page.heading(1, format!("Why {}", code(&data.name)));
    writer.page.paragraph(headline(data));
    if data.exists {
        writer.page.heading(2, "Loading");
        writer.table(["Host", "Loads", "Copy", "Reason"], &data.hosts, MOST_VERDICTS, verdict_row);
        data.portability.iter().for_each(|hosts| hosts.add_to(&mut writer.page, 3));
        data.obstacles.iter().for_each(|obstacles| writer.add_obstacles(obstacles));
        writer.add_cost(data);
        writer.page.heading(2, "Needs");
        let places = writer.most_places();
        writer.table(["Name", "Kind", "How", "Where"], &data.needs, MOST_ROWS, |need| need_row(need, places));
    }
    writer.add_dependants(data);
    writer.page.heading(2, "Issues");
    issues::add_table(&mut writer.page, view, "Skill", findings);
    writer.add_reasons(findings);
    writer.page
}

fn headline(data: &WhyData) -> Text {
    let mut loading: Vec<_> =
        data.hosts.iter().filter(|verdict| verdict.loads).map(|verdict| verdict.host.title()).collect();
    loading.dedup();
    let state = match (data.exists, &data.nearest) {
        (false, Some(nearest)) => format!("No skill has this name; the nearest is {}.", code(nearest)),
        (false, None) => "No skill has this name.".to_owned(),
        _ if loading.is_empty() => "No host loads it.".to_owned(),
        _ => format!("It loads in {}.", list(&loading)),
    };
    let dependants = match (data.direct_dependants.len(), data.indirect_dependants.len()) {
        (0, _) => "Nothing that was audited depends on it.".to_owned(),
        (direct, 0) => format!("It has {}.", count(direct, "direct dependant")),
        (direct, indirect) => {
            format!("It has {} and {} indirect.", count(direct, "direct dependant"), thousands(indirect))
        }
    };
    let text = Text::from(format!("{state} {dependants}"));
    if loading.is_empty() { text.toned(Tone::Warning) } else { text }
}

struct Writer<'a> {
    page: Page,
    view: &'a View,
}

impl Writer<'_> {
    fn most_places(&self) -> usize {
        self.view.limit(MOST_PLACES)
    }

    fn table<T, const COLUMNS: usize>(
        &mut self,
        headers: [&'static str; COLUMNS],
        items: &[T],
        most: usize,
        row: impl Fn(&T) -> [Text; COLUMNS],
    ) {
        let shown = self.view.first(items, most);
        self.page.table(headers, shown.iter().map(row));
        self.page.rows_left_out(items.len() - shown.len());
    }

    fn add_obstacles(&mut self, obstacles: &[Obstacle]) {
        self.page.heading(2, "Obstacles to Triggering");
        if obstacles.is_empty() {
            return self.page.paragraph("None is known. The model may still pass it over.");
        }
        self.table(["Host", "Obstacle", "Fix"], obstacles, MOST_ROWS, |obstacle| {
            let hosts =
                if obstacle.hosts.is_empty() { "Any".to_owned() } else { some_of(&obstacle.hosts, 3) };
            [Text::verbatim(hosts), (&obstacle.message).into(), (&obstacle.fix).into()]
        });
    }

    fn add_cost(&mut self, data: &WhyData) {
        self.page.heading(2, "Cost and Usage");
        if data.costs.is_empty() {
            self.page.paragraph("It costs nothing while it does not load.");
        } else {
            self.table(["Host", "Always", "On Use", "On Demand"], &data.costs, MOST_ROWS, cost_row);
        }
        let usage =
            data.usage.as_ref().map_or_else(|| "unknown, since no host has a record of it".to_owned(), usage);
        self.page.paragraph(Text::labelled("Usage", usage));
    }

    fn add_reasons(&mut self, findings: &[&Finding]) {
        let row = |finding: &&Finding| {
            let fault = &finding.fault;
            let (value, intent) = (fault.value.as_deref()?, fault.intent?);
            Some([code(value), code_span(&place(self.view, &fault.location)), capitalised(&intent.explain())])
        };
        let rows: Vec<_> = findings.iter().filter_map(row).collect();
        if !rows.is_empty() {
            self.page.heading(3, "Why Each Reference Is Reported");
            self.table(["Reference", "Where", "Reason"], &rows, MOST_ROWS, |row| {
                row.each_ref().map(Text::from)
            });
        }
    }

    fn add_dependants(&mut self, data: &WhyData) {
        self.page.heading(2, if data.exists { "If It Is Renamed or Removed" } else { "Broken Without It" });
        self.page.heading(3, "Direct Dependants");
        let rows = data.direct_dependants.iter().map(|link| link_row(link, "it"));
        self.page.table(["Dependant", "Kind", "How", "Where"], rows);

        if !data.possible_uses.is_empty() {
            let most = self.view.limit(MOST_POSSIBLE);
            let row = |uses: &PossibleUses| [uses.doubt.reason().into(), places(&uses.places, most)];
            self.page.heading(3, "Possible Uses");
            self.page.table(["In Doubt Because", "Where"], data.possible_uses.iter().map(row));
        }

        let indirect = &data.indirect_dependants;
        self.page.heading(3, "Indirect Dependants");
        if !self.view.lists_all && !indirect.is_empty() {
            let number = thousands(indirect.len());
            return self.page.paragraph(format!("{number} more through those. `--all` lists them."));
        }
        self.table(["Dependant", "Kind", "How", "Where", "Steps"], indirect, MOST_ROWS, |link| {
            let [name, kind, how, places] =
                link_row(link, &code(link.through.as_deref().unwrap_or_default()));
            [name, kind, how, places, link.steps.to_string().into()]
        });
    }
}

fn usage(usage: &Usage) -> String {
    let mut text = count(usage.count as usize, "recorded use");
    text.extend(usage.last_used.map(|date| format!(", the last on {date}")));
    text.extend(usage.is_shared.then_some("; skills of this name share the record"));
    text.extend(usage.unrecorded_in.map(|host| format!("; unknown in {}", host.title())));
    text
}

fn verdict_row(verdict: &Verdict) -> [Text; 4] {
    let loads = match (verdict.loads, &verdict.copy) {
        (true, _) => Text::from("✓").toned(Tone::Good),
        (false, Some(_)) => Text::from("✗").toned(Tone::Bad),
        (false, None) => Text::from("✗").toned(Tone::Quiet),
    };
    let copy = verdict.copy.as_deref().map_or_else(|| "-".to_owned(), code_span);
    [Text::verbatim(&verdict.title), loads, copy.into(), (&verdict.reason).into()]
}

fn cost_row(cost: &Cost) -> [Text; 4] {
    let always = cost.always.map_or_else(|| "Not listed".to_owned(), |size| count(size, cost.unit.noun()));
    let on_demand = match cost.on_demand_files {
        0 => "-".to_owned(),
        files => format!("{} in {}", with_tokens(cost.on_demand_bytes), count(files, "document")),
    };
    [Text::verbatim(&cost.title), always.into(), with_tokens(cost.on_use_bytes).into(), on_demand.into()]
}

fn need_row(need: &Need, most_places: usize) -> [Text; 4] {
    let kind = match need.kind {
        None => Text::from("✗ missing").toned(Tone::Bad),
        Some(kind) if need.is_disabled => Text::from(format!("✗ disabled {kind}")).toned(Tone::Bad),
        Some(kind) => kind.into(),
    };
    [Text::verbatim(&need.name), kind, how(need.tie, "it").into(), places(&need.places, most_places)]
}

fn link_row(link: &Link, object: &str) -> [Text; 4] {
    [
        Text::verbatim(&link.name),
        (&link.kind).into(),
        how(link.tie, object).into(),
        places(&link.places, usize::MAX),
    ]
}

fn how(tie: Tie, object: &str) -> String {
    match tie {
        Tie::Preloads => format!("preloads {object}"),
        Tie::Loads => format!("loads {object}"),
        Tie::Parent => format!("has {object} as parent"),
        Tie::Data => format!("reads data that {object} writes"),
        Tie::Names => format!("names {object}"),
        Tie::Lists => format!("lists {object} as related"),
    }
}

fn places(places: &[String], most: usize) -> Text {
    some_places(places, most).into()
}
