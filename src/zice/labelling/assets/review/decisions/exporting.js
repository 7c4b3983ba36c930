// Save the log as a file. Each export holds everything, so the newest is the only one needed.
"use strict";

const exporting = {
  // An act that was made and undone since the last export has changed nothing.
  countNew() {
    const acts = log.entriesHere().filter((entry) => !entry.isExported).map((entry) => entry.act);
    const ids = new Set(acts.map((act) => act.id));
    const undone = replacedBy(acts.filter((act) => act.decision === "undone"));
    const changes = acts.filter((act) => (act.decision === "undone" ? !ids.has(act.replaces) : !undone.has(act.id)));
    return new Set(changes.map((act) => act.id || act)).size;
  },

  // A scan that has moved since the decision is given where it lies now, so that it can be trained on.
  cells(act) {
    const scans = cards.byDigest.get(act.digest) ?? [];
    const scan = scans.find((each) => each.name === act.scan) ?? scans[0];
    const row = { ...act, file: scan?.location ?? act.file, box: boxes.toCell(act.box), redrawn_box: boxes.toCell(act.redrawn_box) };
    return COLUMNS.map((column) => row[column]);
  },

  async save() {
    await log.catchUp();
    const entries = log.entriesHere();
    if (!entries.length) return say("There is no decision to export yet.");
    const text = csv.write([COLUMNS, ...entries.map(({ act }) => this.cells(act))]);
    element("a", { href: URL.createObjectURL(new Blob([text], { type: "text/csv" })), download: "decisions.csv" }).click();
    log.append({ exported: entries.filter((entry) => !entry.isExported).map(({ act }) => keyOf(act)) });
    say("Exported as decisions.csv. It holds all decisions so far.");
  },
};
