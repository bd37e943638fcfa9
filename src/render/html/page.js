"use strict";
// Audited text is only ever read from the page and written back as text, never as markup.

const PAGE_SIZE = 100;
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

function jumpButton(node) {
  const button = element("button", nameOf(node));
  button.className = "jump";
  button.addEventListener("click", () => {
    choose(node);
    one("#graph").scrollIntoView({ block: "nearest" });
    focusNode(node);
  });
  return button;
}

function setUpTheme() {
  const page = document.documentElement.dataset;
  one("#theme").addEventListener("click", () => {
    const isDark = page.theme ? page.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    page.theme = isDark ? "light" : "dark";
  });
}

function setUpFindings() {
  const texts = rows.map((row) => row.textContent.toLowerCase());
  const show = (limit) => {
    const words = one("#filter").value.toLowerCase().split(/\s+/);
    const severities = all("#findings input:checked").map((box) => box.value);
    const rule = one("#rule").value;
    let matches = 0;
    rows.forEach((row, index) => {
      const isMatch =
        severities.includes(row.dataset.severity) &&
        (!rule || rule === row.dataset.rule) &&
        words.every((word) => texts[index].includes(word));
      matches += isMatch;
      row.hidden = !isMatch || matches > limit;
    });
    one("#shown").textContent = matches ? `Showing ${Math.min(matches, limit)} of ${matches}.` : "None.";
    one("#more").hidden = matches <= limit;
    one("#more").onclick = () => show(limit * 5);
  };
  for (const row of rows.filter((row) => nodeOf.has(row.dataset.entry))) {
    row.querySelector(".subject").replaceChildren(jumpButton(nodeOf.get(row.dataset.entry)));
  }
  one("#findings .toolbar").addEventListener("input", () => show(PAGE_SIZE));
  show(PAGE_SIZE);
}

// The graph is one tab stop, however many skills it has.
function focusNode(node) {
  one(".node[tabindex]")?.removeAttribute("tabindex");
  node.setAttribute("tabindex", 0);
  node.focus();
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
  one("#detail").replaceChildren(
    element("h3", nameOf(node)),
    element("small", path),
    element("p", node.querySelector("desc").textContent),
    ...section("Findings", rows.filter((row) => row.dataset.entry === entry).map(findingSummary)),
    ...section("Dependants", [...[...dependants].map(jumpButton), ...(others ? [others] : [])]),
    ...section("Leads to", targets.map(jumpButton)),
  );
}

function section(title, items) {
  const list = element("ul");
  items.forEach((item) => list.append(element("li", item)));
  return [element("h4", title), items.length ? list : element("small", "None.")];
}

function findingSummary(row) {
  const [severity, , issue, fix] = row.cloneNode(true).cells;
  issue.querySelector("small").remove();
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
  one("#find-skill").addEventListener("input", ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    const isMatch = (node) => nameOf(node).toLowerCase().includes(wanted);
    nodes.forEach((node) => node.classList.toggle("unmatched", !isMatch(node)));
    const best = nodes.find((node) => nameOf(node).toLowerCase() === wanted) ?? nodes.find(isMatch);
    if (!wanted || !best) return reset();
    choose(best);
    one("#canvas").scrollTop += best.getBoundingClientRect().top - one("#canvas").getBoundingClientRect().top - 80;
  });

  function reset() {
    clearChoice();
    one("#detail").replaceChildren(...help);
  }
}

setUpTheme();
if (one("#findings")) setUpFindings();
if (nodes.length) setUpGraph();
