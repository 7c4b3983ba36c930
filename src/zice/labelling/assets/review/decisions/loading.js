// Add the acts of exported files to the log. A file is loaded whole, or not at all.
"use strict";

const loading = {
  MAX_BYTES: 200e6,

  async load(files) {
    const reports = [];
    for (const file of files) {
      try {
        if (file.size > this.MAX_BYTES) throw new FileProblem(`it is larger than the limit of ${this.MAX_BYTES / 1e6} MB`);
        reports.push(`${file.name}: ${this.add(this.read(new Uint8Array(await file.arrayBuffer())))}`);
      } catch (error) {
        if (!(error instanceof FileProblem || error instanceof DOMException)) throw error;
        reports.push(`${file.name} was not loaded: ${error.message}.`);
      }
    }
    const conflicts = cards.all.filter((card) => card.status === "conflict").length;
    if (conflicts) reports.push(`People disagree on ${counted(conflicts, "figure")}; see “In conflict” in the gallery.`);
    if (files.length) notify("loaded", reports.join("\n"));
  },

  read(bytes) {
    const rows = csv.read(bytes, (names) => names.includes("name") && names.includes("decision"))
      .filter((row) => row.name || row.decision).map((row) => ({ ...BLANK_ACT, ...row }));
    dates.mend(rows);
    const known = new Map([...log.entries.values()].map(({ act }) => [act.id, act]));
    const acts = rows.map((row) => {
      try {
        return this.act(row, known.get(row.id || null));
      } catch (error) {
        throw error instanceof FileProblem ? new FileProblem(`in row ${row.row}, ${error.message}`) : error;
      }
    });
    return format1.place(acts);
  },

  // `twin` is the act of the same id in the log, which knows the time that a spreadsheet may have rounded.
  act(row, twin) {
    const act = Object.fromEntries(COLUMNS.map((column) => [column, row[column]]));
    for (const column of ["name", "identified_by", "decision", "replaces"]) act[column] = act[column].normalize("NFC").replace(/\s+/g, " ");
    for (const column of ["decision", "rank", "digest"]) act[column] = act[column].toLowerCase();
    const [format, rotation] = [act.format || "1", act.rotation].map((cell) => Number(cell.replace(",", ".")));
    if (format > FORMAT) throw new FileProblem("the format is that of a newer release of ZICE");
    if (![1, FORMAT].includes(format)) throw new FileProblem(`\`format\` is “${act.format}”, and should be ${FORMAT}`);
    Object.assign(act, { decision: this.decision(act, format), format: String(format) });
    if (format === 1) return { ...act, digest: "", id: "" };
    if (!act.digest || !act.id) throw new FileProblem("`digest` or `id` is empty");
    if (![0, 90, 180, 270].includes(rotation)) throw new FileProblem(`\`rotation\` is “${act.rotation}”`);
    act.rotation = String(rotation);
    act.box = this.box(act.box);
    act.redrawn_box &&= this.box(act.redrawn_box);
    act.time = twin?.time ?? act.time;
    return act;
  },

  decision({ decision, name }, format) {
    if (decision && !DECISIONS.includes(decision)) throw new FileProblem(`“${decision}” is none of: ${DECISIONS.join(", ")}`);
    if (!name) return !decision || NAMING.includes(decision) ? "skipped" : decision;
    if (!decision || (decision === "skipped" && format === 1)) return "corrected";
    if ([...NAMING, "wrong", "undone"].includes(decision)) return decision;
    throw new FileProblem(`“${name}” is given with “${decision}”. Clear it, or write “corrected”`);
  },

  box(cell) {
    const box = boxes.fromCell(cell);
    if (!box) throw new FileProblem(`the box “${cell}” should be like “x10 y20 w300 h400”`);
    return String(box);
  },

  // Returns what came of it, in words.
  add(acts) {
    const distinct = [...new Map(acts.map((act) => [keyOf(act), act])).values()];
    const fresh = distinct.filter((act) => !log.entries.has(keyOf(act)));
    const lacking = distinct.filter((act) => !log.entries.get(keyOf(act))?.isOfThisPage);
    log.append({ acts: lacking, exported: distinct.map(keyOf) });
    const absent = distinct.filter((act) => act.digest && !cards.byDigest.has(act.digest)).length;
    const whole = distinct.filter((act) => !act.digest).length;
    return [
      `${counted(fresh.length, "new decision")}, and ${numeral(distinct.length - fresh.length)} known already.`,
      absent && `${numeral(absent)} on scans that are not on this page, or have been replaced.`,
      whole && `${numeral(whole)} of format 1 on scans that are not here, or are not one figure.`,
      absent + whole && "Those are kept for the next export.",
    ].filter(Boolean).join(" ");
  },
};
