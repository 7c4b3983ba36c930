// One scan is on the page at a time, so 5,000 cost no more than five. Text is never set as HTML.
"use strict";

const RANKS = ["phylum", "class", "order", "family", "genus", "species"];
const MAX_RESULTS = 8;
const $ = (id) => document.getElementById(id);
const percent = (probability) => `${Math.min(Math.round(100 * probability), 99)}%`;
let queue = [];
let place = 0;
let results = [];
let chosen = 0;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function choice(key, name, figure, detail, action) {
  const button = element("button", element("kbd", key), element("i", name), figure, element("small", detail));
  return Object.assign(button, { className: "choice", onclick: action });
}

function taxaOf(scan) {
  if (!scan.shortlist.length) return [];
  const first = DATA.species[scan.shortlist[0][0]];
  return [first.name, ...first.lineage, scan.safe?.name ?? first.name];
}

// A finer safe answer counts as more confident than a coarser one.
function confidence(scan) {
  return scan.safe ? RANKS.indexOf(scan.safe.rank) + 1 + scan.safe.probability : scan.shortlist[0]?.[1] ?? 0;
}

function buildQueue(currentFile) {
  const taxon = $("taxon").value.trim().toLowerCase();
  queue = DATA.scans.filter((scan) =>
    (!taxon || taxaOf(scan).some((name) => name.toLowerCase().startsWith(taxon))) &&
    !($("open").checked && decisionOn(scan)));
  const direction = { sure: -1, unsure: 1 }[$("sort").value];
  if (direction) queue.sort((a, b) => direction * (confidence(a) - confidence(b)));
  show(Math.max(queue.findIndex((scan) => scan.file === currentFile), 0));
}

// The starter model holds no images, only their addresses. Nothing is fetched until a click.
function picture(known, row) {
  if (known.pictured) return Object.assign(element("img"), { src: `images/known-${row}.jpg`, alt: known.name });
  if (!/^https?:\/\//.test(known.url)) return "";
  return Object.assign(element("a", `Open this ${known.kind} online`), { href: known.url, target: "_blank", rel: "noreferrer" });
}

function show(wanted) {
  place = Math.max(Math.min(wanted, queue.length - 1), 0);
  const scan = queue[place];
  const decided = DATA.scans.filter((each) => decisionOn(each)?.name).length;
  $("place").textContent = `${scan ? place + 1 : 0} of ${queue.length}; ${decided} named.`;
  $("file").textContent = scan ? scan.scan : "No scan fits the filter.";
  $("answers").hidden = $("large").hidden = !scan;
  if (!scan) return;
  sessionStorage.setItem("zice:place", scan.file);
  $("scan").src = $("large").href = `images/${scan.id}.jpg`;
  const made = decisionOn(scan);
  $("decision").textContent = made ? `Decision: ${made.kind} ${made.name}` : "Not decided yet";
  $("captioned").hidden = !scan.caption;
  $("caption").replaceChildren(scan.captionSpecies
    ? choice("N", scan.captionSpecies, "", `captioned ${scan.caption}`, acceptCaption)
    : element("i", scan.caption));
  $("safe").replaceChildren(scan.safe
    ? choice("A", scan.safe.name, percent(scan.safe.probability),
      `${scan.safe.rank}; such answers are meant to be right ${percent(DATA.reliability)} of the time`, acceptSafe)
    : `None: ${scan.withheld}.`);
  $("shortlist").replaceChildren(...scan.shortlist.map(([row, probability], number) => {
    const species = DATA.species[row];
    const detail = [species.english, species.lineage.join(" › ")].filter(Boolean).join(" · ");
    return choice(number < 9 ? number + 1 : "", species.name, percent(probability), detail, () => acceptListed(number));
  }));
  $("nearest").replaceChildren(...scan.nearest.map((row) => {
    const known = DATA.known[row];
    const credit = [known.kind, known.credit, known.licence].filter(Boolean).join(" · ");
    return element("figure", picture(known, row), element("figcaption", element("i", known.name), element("small", credit)));
  }));
  $("search").value = "";
  search();
}

function decide(kind, name = "", rank = "") {
  const date = new Date().toLocaleDateString("sv"); // the local day, as YYYY-MM-DD
  storeDecision(queue[place], { kind, name, rank, date, by: $("curator").value.trim() });
  document.activeElement.blur();
  show(place + 1);
}

function acceptSafe() {
  const safe = queue[place].safe;
  if (safe) decide("accepted", safe.name, safe.rank);
}

function acceptCaption() {
  const species = queue[place].captionSpecies;
  if (species) decide("accepted", species, "species");
}

function acceptListed(number) {
  const entry = queue[place].shortlist[number];
  if (entry) decide("accepted", DATA.species[entry[0]].name, "species");
}

// Skipping never wipes a name that was given earlier.
const skip = () => (decisionOn(queue[place]) ? show(place + 1) : decide("skipped"));

function undo() {
  storeDecision(queue[place], null);
  show(place);
}

function search() {
  const typed = $("search").value.trim().replace(/\s+/g, " ").replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const lines = new Set();
  if (typed.length > 1 && typeof NAMES !== "undefined") {
    // Whole names first, then the starts of names, then the start of any word.
    for (const pattern of [`\n${typed}\t`, `\t${typed}\n`, `\n${typed}`, `[ \t-]${typed}`]) {
      for (const found of NAMES.matchAll(new RegExp(pattern, "gi"))) {
        if (lines.size === MAX_RESULTS) break;
        lines.add(NAMES.slice(NAMES.lastIndexOf("\n", found.index) + 1, NAMES.indexOf("\n", found.index + 1)));
      }
    }
  }
  results = [...lines].map((line) => line.split("\t"));
  highlight(0);
}

function highlight(number) {
  chosen = Math.max(Math.min(number, results.length - 1), 0);
  $("results").replaceChildren(...results.map(([name, rank, english]) =>
    choice("", name, rank, english, () => decide("corrected", name, rank))));
  $("results").children[chosen]?.classList.add("chosen");
}

const SEARCH_KEYS = {
  arrowdown: () => highlight(chosen + 1),
  arrowup: () => highlight(chosen - 1),
  enter: () => $("results").children[chosen]?.click(),
  escape: () => $("search").blur(),
};
const PAGE_KEYS = {
  a: acceptSafe,
  c: () => $("search").focus(),
  n: acceptCaption,
  s: skip,
  u: undo,
  arrowright: () => show(place + 1),
  arrowleft: () => show(place - 1),
  ...Object.fromEntries([..."123456789"].map((key, number) => [key, () => acceptListed(number)])),
};

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), select");
  if (typing && event.target !== $("search") && ["Enter", "Escape"].includes(event.key)) event.target.blur();
  const keys = event.target === $("search") ? SEARCH_KEYS : typing ? {} : PAGE_KEYS;
  const action = keys[event.key.toLowerCase()];
  if (!action || !queue.length || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

function warn(text) {
  Object.assign($("notice"), { hidden: false, textContent: text });
}

window.addEventListener("error", (event) => warn(`The last action was not saved: ${event.message}`));
if (DATA.synthetic) warn("This model learnt from the synthetic demo. Its answers on real scans mean nothing.");
$("taxon").oninput = $("open").onchange = () => buildQueue();
$("sort").onchange = () => { $("sort").blur(); buildQueue(); };
$("search").oninput = search;
$("previous").onclick = PAGE_KEYS.arrowleft;
$("next").onclick = PAGE_KEYS.arrowright;
$("skip").onclick = skip;
$("undo").onclick = undo;
$("export").onclick = () => exportDecisions(DATA.scans);
$("curator").value = localStorage.getItem("zice:curator") ?? "";
$("curator").oninput = () => localStorage.setItem("zice:curator", $("curator").value);
$("taxa").append(...[...new Set(DATA.scans.flatMap(taxaOf))].sort().map((name) => new Option(name)));
$("problems").hidden = !DATA.problems.length;
$("problems").firstChild.textContent = `${DATA.problems.length} files could not be labelled`;
$("problems").lastChild.append(...DATA.problems.map(([file, problem]) => element("li", `${file}: ${problem}`)));
buildQueue(sessionStorage.getItem("zice:place"));
