// Connect the buttons, read the decisions, and open the page.
"use strict";

// These change decisions, so a double click counts once.
const DECIDING_BUTTONS = {
  undo: () => header.undo(),
  export: () => format1.whenSigned(() => exporting.save()),
  skip: () => figureView.skip(),
  wrong: () => figureView.rejectSafe(),
  "not-animal": () => figureView.decide("not an animal"),
  unidentifiable: () => figureView.decide("cannot be identified"),
  drop: () => figureView.decide("dropped"),
  "bulk-accept": () => selection.judgeSafe("accepted"),
  "bulk-wrong": () => selection.judgeSafe("wrong"),
  "bulk-not-animal": () => selection.reject("not an animal"),
  "bulk-unidentifiable": () => selection.reject("cannot be identified"),
  "bulk-drop": () => selection.reject("dropped"),
};
const OTHER_BUTTONS = {
  who: () => curator.ask(),
  load: () => $("files").click(),
  help: () => $("help-dialog").showModal(),
  problems: () => $("problems-dialog").showModal(),
  start: () => gallery.review(),
  reset: () => gallery.change({ show: "all", text: "", taxon: "", like: "", isRanked: false }),
  "select-all": () => selection.toggle(gallery.cards),
  "bulk-clear": () => selection.keep([]),
  "bulk-name": () => selection.askName(),
  "bulk-more": () => gallery.showLike([...selection.cards][0]),
  back: () => figureView.close(),
  previous: () => figureView.step(-1),
  next: () => figureView.step(1),
  "zoom-in": () => picture.viewer.zoom(1.5),
  "zoom-out": () => picture.viewer.zoom(1 / 1.5),
  whole: () => picture.toggleWhole(),
  turn: () => picture.turn(),
  redraw: () => picture.redraw(),
  add: () => picture.add(),
  "stop-drawing": () => picture.frame(),
  more: () => gallery.showLike(figureView.card),
  compare: () => compare.toggle(),
  "reference-previous": () => compare.step(-1),
  "reference-next": () => compare.step(1),
  "reference-close": () => compare.open(null),
};

function connect() {
  for (const [id, action] of Object.entries(DECIDING_BUTTONS)) $(id).onclick = singleClick(action);
  for (const [id, action] of Object.entries(OTHER_BUTTONS)) $(id).onclick = action;
  for (const button of document.querySelectorAll("dialog .close")) button.onclick = () => button.closest("dialog").close();
  // A button that was clicked lets go of the focus, or Enter and Space would press it again.
  document.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
  document.addEventListener("click", (event) => event.detail && event.target.closest("button") && !event.target.closest("dialog, #results") && document.activeElement.blur(), true);
  document.addEventListener("keydown", (event) => keys.press(event));
  $("find").oninput = () => gallery.change({ text: $("find").value });
  $("sort").onchange = () => gallery.change({ sort: $("sort").value });
  $("grid").onscroll = () => {
    grid.draw();
    place.save();
  };
  new ResizeObserver(() => gallery.resize()).observe($("grid"));
  $("files").onchange = () => loading.load([...$("files").files]).finally(() => { $("files").value = ""; });
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    loading.load([...event.dataTransfer.files]);
  };
}

function refresh() {
  header.show();
  if (figureView.card) figureView.refresh();
  else gallery.refresh();
}

function showFacts() {
  if (DATA.synthetic) notify("synthetic", "This model learnt from the synthetic demo. Its answers on real scans mean nothing.");
  $("reliability").textContent = `meant to be right ${percent(DATA.reliability)} of the time`;
  $("problems").hidden = !DATA.problems.length;
  $("problems").textContent = `${counted(DATA.problems.length, "file")} could not be labelled`;
  for (const [file, problem] of DATA.problems) $("problem-list").append(element("li", element("b", file), `: ${problem}`));
}

async function start() {
  cards.build();
  showFacts();
  await log.open();
  format1.adopt();
  cards.update(log.byDigest.keys());
  log.onchange = (digests) => {
    cards.update(digests);
    refresh();
  };
  curator.onchange = () => {
    format1.adopt();
    refresh();
  };
  connect();
  header.show();
  place.restore();
  setTimeout(() => nameSearch.prepare(), 500);
}

const complain = (what) => notify("fault", `The page has met a fault (${what}). Export your decisions, and reload it.`, true);
addEventListener("error", (event) => complain(event.message));
addEventListener("unhandledrejection", (event) => complain(event.reason));
start();
