"use strict";
// Audited text is only ever read from the page and written back as text, never as markup.

const PAGE_SIZE = 100;
const MOST_MATCHES = 8;
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const rows = all("#findings tbody tr");
const nodes = all(".node");
const nodeOf = new Map(nodes.map((node) => [node.dataset.entry, node]));
const nameOf = (node) => node.querySelector("title").textContent;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function button(text, onClick) {
  const made = element("button", text);
  made.addEventListener("click", onClick);
  return made;
}

function jumpButton(node) {
  const jump = button(nameOf(node), () => jumpTo(node));
  jump.className = "jump";
  return jump;
}

function jumpTo(node) {
  choose(node);
  centre(node);
  one("#graph .split").scrollIntoView({ block: "nearest" });
  focusNode(node);
}

function setUpTheme() {
  const page = document.documentElement.dataset;
  one("#theme").addEventListener("click", () => {
    const isDark = page.theme ? page.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    page.theme = isDark ? "light" : "dark";
  });
}

// A finding that is about no skill or agent, such as a job's, goes by its name.
const subjectOf = (row) => row.dataset.entry ?? `name:${row.cells[1].textContent}`;
const severityBoxes = all("#findings input[type=checkbox]");
const findings = rows.map((row) => ({
  row,
  severity: row.dataset.severity,
  rule: row.dataset.rule,
  subject: subjectOf(row),
  text: row.textContent.toLowerCase(),
}));
const NO_FILTERS = { severities: severityBoxes.map((box) => box.value), rule: "", subject: "", text: "" };

function readFilters() {
  const severities = severityBoxes.filter((box) => box.checked).map((box) => box.value);
  return { severities, rule: one("#rule").value, subject: one("#subject").value, text: one("#filter").value };
}

function setFilters({ severities, rule, subject, text }) {
  severityBoxes.forEach((box) => (box.checked = severities.includes(box.value)));
  one("#filter").value = text;
  for (const [menu, value] of [[one("#rule"), rule], [one("#subject"), subject]]) {
    menu.value = value;
    // The report may have been written anew since the filters were saved.
    if (menu.selectedIndex < 0) menu.value = "";
  }
  showFindings(PAGE_SIZE);
}

function showFindings(limit) {
  const filters = readFilters();
  const words = filters.text.toLowerCase().split(/\s+/);
  const tests = Object.entries({
    severity: (finding) => filters.severities.includes(finding.severity),
    rule: (finding) => !filters.rule || finding.rule === filters.rule,
    subject: (finding) => !filters.subject || finding.subject === filters.subject,
    text: (finding) => words.every((word) => finding.text.includes(word)),
  });
  const passing = (except) => findings.filter((each) => tests.every(([key, test]) => key === except || test(each)));
  // A choice is counted under the other filters: that is how many rows it would show.
  const counter = (key) => {
    const counts = new Map();
    passing(key).forEach((finding) => counts.set(finding[key], (counts.get(finding[key]) ?? 0) + 1));
    return (value) => counts.get(value) ?? 0;
  };
  const ofSeverity = counter("severity");
  severityBoxes.forEach((box) => (box.nextElementSibling.textContent = ofSeverity(box.value)));
  for (const key of ["rule", "subject"]) {
    const countOf = counter(key);
    for (const option of [...one(`#${key}`).options].slice(1)) {
      option.text = `${option.dataset.name} (${countOf(option.value)})`;
      option.hidden = !countOf(option.value) && !option.selected;
    }
  }

  const matches = passing();
  const positions = new Map(matches.map((finding, index) => [finding.row, index]));
  for (const row of rows) {
    row.hidden = !positions.has(row);
    // Left off the screen, but printed.
    row.classList.toggle("later", positions.get(row) >= limit);
  }
  const none = rows.length ? "No finding matches." : "None.";
  one("#shown").textContent = matches.length ? `Showing ${Math.min(matches.length, limit)} of ${matches.length}.` : none;
  one("#more").hidden = matches.length <= limit;
  one("#more").onclick = () => showFindings(limit * 5);
  one("#clear").hidden = matches.length === rows.length;
  // The browser's own memory of the controls is off: it fills them in after the rows have been chosen.
  history.replaceState(filters, "");
}

function fillMenu(key, label) {
  const names = new Map(findings.map((finding) => [finding[key], label(finding)]));
  for (const [value, name] of [...names].sort(([, a], [, b]) => a.localeCompare(b))) {
    const option = new Option(name, value);
    option.dataset.name = name;
    one(`#${key}`).append(option);
  }
}

function setUpFindings() {
  fillMenu("rule", (finding) => finding.rule);
  fillMenu("subject", (finding) => finding.row.cells[1].textContent);
  for (const row of rows.filter((row) => nodeOf.has(row.dataset.entry))) {
    row.querySelector(".subject").replaceChildren(jumpButton(nodeOf.get(row.dataset.entry)));
  }
  one("#findings .toolbar").addEventListener("input", () => showFindings(PAGE_SIZE));
  one("#clear").addEventListener("click", () => {
    setFilters(NO_FILTERS);
    one("#filter").focus();
  });
  addEventListener("hashchange", () => history.replaceState(readFilters(), ""));
  setFilters(history.state ?? NO_FILTERS);
}

function filterButton(subject) {
  return button("Show only these in the table", () => {
    setFilters({ ...NO_FILTERS, subject });
    one("#findings").scrollIntoView();
    one("#subject").focus();
  });
}

// The graph is one tab stop, however many skills it has.
function makeTabStop(node) {
  one(".node[tabindex]")?.removeAttribute("tabindex");
  node.setAttribute("tabindex", 0);
}

function focusNode(node) {
  makeTabStop(node);
  node.focus();
}

// Scrolls the graph, and not the page, until the node is in the middle.
function centre(node) {
  const [frame, box] = [one("#canvas"), node].map((each) => each.getBoundingClientRect());
  one("#canvas").scrollBy(
    box.left - frame.left - (frame.width - box.width) / 2,
    box.top - frame.top - (frame.height - box.height) / 2,
  );
}

function clearChoice() {
  all(".lit, .chosen, .has-choice").forEach((marked) => marked.classList.remove("lit", "chosen", "has-choice"));
}

function choose(node) {
  clearChoice();
  const { entry, path, others } = node.dataset;
  const incoming = all(`.link[data-to="${entry}"]`);
  const outgoing = all(`.link[data-from="${entry}"]`);
  const isParent = (link) => link.classList.contains("parent");
  const targets = outgoing.map((link) => nodeOf.get(link.dataset.to));
  const callers = incoming.map((link) => nodeOf.get(link.dataset.from));
  // A child names its parent, so each depends on the other.
  const dependants = new Set([...callers, ...targets.filter((_, index) => isParent(outgoing[index]))]);
  [...incoming, ...outgoing, ...callers, ...targets].forEach((shape) => shape.classList.add("lit"));
  node.classList.add("chosen");
  one("#canvas").classList.add("has-choice");
  const own = rows.filter((row) => row.dataset.entry === entry);
  one("#detail").replaceChildren(
    element("h3", nameOf(node)),
    element("small", path),
    element("p", node.querySelector("desc").textContent),
    ...section("Findings", own.map(findingSummary)),
    ...(own.length ? [filterButton(entry)] : []),
    ...section("Dependants", [...[...dependants].map(jumpButton), ...(others ? [others] : [])]),
    ...section("Leads to", targets.map(jumpButton)),
  );
  one("#detail").scrollTop = 0;
}

function section(title, items) {
  const list = element("ul");
  items.forEach((item) => list.append(element("li", item)));
  return [element("h4", title), items.length ? list : element("small", "None.")];
}

function findingSummary(row) {
  const [severity, , issue, fix] = row.cloneNode(true).cells;
  const summary = element("div", ...severity.childNodes, " ", ...issue.childNodes);
  summary.append(element("small", "Fix: ", ...fix.childNodes));
  summary.className = "finding";
  return summary;
}

// The nearest node in the row above or below.
function neighbourAcrossRows(node, step) {
  const spot = (each) => each.transform.baseVal[0].matrix;
  const start = spot(node);
  const ahead = nodes.filter((each) => (spot(each).f - start.f) * step > 0);
  const distance = (each) => Math.abs(spot(each).f - start.f) * 1000 + Math.abs(spot(each).e - start.e);
  return ahead.reduce((best, each) => (distance(each) < distance(best) ? each : best), ahead[0]);
}

function setUpGraph() {
  const help = [...one("#detail").childNodes];
  nodes[0].setAttribute("tabindex", 0);
  one("#canvas").addEventListener("click", ({ target }) => {
    const node = target.closest(".node");
    if (!node) return reset();
    choose(node);
    focusNode(node);
  });
  one("#canvas").addEventListener("keydown", (event) => {
    const node = event.target.closest(".node");
    const move = (next) => next && focusNode(next);
    const action = {
      ArrowLeft: () => move(nodes[nodes.indexOf(node) - 1]),
      ArrowRight: () => move(nodes[nodes.indexOf(node) + 1]),
      ArrowUp: () => move(neighbourAcrossRows(node, -1)),
      ArrowDown: () => move(neighbourAcrossRows(node, 1)),
      Enter: () => choose(node),
      " ": () => choose(node),
      Escape: reset,
    }[event.key];
    if (!node || !action) return;
    event.preventDefault();
    action();
  });
  let matches = [];
  one("#find-skill").addEventListener("input", ({ target }) => {
    reset();
    matches = search(target.value.trim().toLowerCase());
  });
  one("#find-skill").addEventListener("keydown", ({ key }) => {
    if (key === "Enter" && matches.length) jumpTo(matches[0]);
  });

  function reset() {
    clearChoice();
    one("#detail").replaceChildren(...help);
  }
}

// Lists the skills that match, the best first, and opens one only if no other could be meant.
function search(wanted) {
  const names = (node) => [nameOf(node), node.dataset.name].map((name) => name.toLowerCase());
  const found = new Set(nodes.filter((node) => names(node).some((name) => name.includes(wanted))));
  nodes.forEach((node) => node.classList.toggle("unmatched", !found.has(node)));
  const exact = nodes.filter((node) => names(node).includes(wanted));
  const matches = wanted ? [...new Set([...exact, ...found])] : [];
  const listed = matches.length > 1 ? matches.slice(0, Math.max(MOST_MATCHES, exact.length)) : [];
  const item = (node) => element("li", jumpButton(node), element("small", node.dataset.path));
  const number = ["No skill matches", "1 skill matches"][matches.length] ?? `${matches.length} skills match`;
  const cut = listed.length && listed.length < matches.length ? `; these are the first ${listed.length}` : "";
  one("#search span").textContent = wanted ? `${number}${cut}.` : "";
  one("#search ul").replaceChildren(...listed.map(item));
  if (matches.length) {
    makeTabStop(matches[0]);
    centre(matches[0]);
  }
  if (matches.length === 1 || (matches.length && exact.length === 1)) choose(matches[0]);
  return matches;
}

setUpTheme();
if (one("#findings")) setUpFindings();
if (nodes.length) setUpGraph();
