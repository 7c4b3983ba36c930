// Decisions of format 1, from files and from this browser's storage. Each is about a whole scan.
"use strict";

const format1 = {
  // The same in every browser, so that an act is one act however often it is loaded.
  idOf({ digest, identified_by: person, date, name }) {
    let hash = 0xcbf29ce484222325n; // FNV-1a
    for (const byte of new TextEncoder().encode([digest, personOf(person), date, name].join("\n"))) {
      hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
    }
    return `y${hash.toString(36)}`;
  },

  // As an act on the scan's one figure. Where there is no such figure, it stays as it is.
  onScan(act, scan) {
    if (scan?.found.length !== 1) return act;
    const converted = { ...act, ...deciding.address(scan.found[0]), scan: act.scan || scan.name, rotation: String(scan.found[0].rotation) };
    return { ...converted, lineage: standing.taxon(act)?.above ?? "", id: this.idOf(converted) };
  },

  // Find the scans of a file's rows by name. A row that was tied to an image before stays with it.
  place(acts) {
    const sameAct = (act) => [act.scan, personOf(act.identified_by), act.date, act.name].join("\n");
    const all = [...[...log.entries.values()].map(({ act }) => act), ...acts];
    const tied = new Map(all.filter((act) => act.digest && !act.time).map((act) => [sameAct(act), act]));
    const [byLocation, byName] = ["location", "name"].map((key) => Map.groupBy(cards.scans, (scan) => scan[key]));
    return acts.map((act) => {
      if (act.digest) return act;
      const scans = byLocation.get(act.file) ?? byName.get(act.scan || act.file);
      return tied.get(sameAct(act)) ?? this.onScan(act, scans?.length === 1 ? scans[0] : null);
    });
  },

  stored() {
    return [...cards.byDigest].flatMap(([digest, [scan]]) => {
      const made = JSON.parse(memory.get(`1:${digest}`));
      if (!made) return [];
      const { kind: decision, name, rank, by: identified_by, date } = made;
      const act = { ...BLANK_ACT, decision, name, rank, identified_by, date, file: scan.location, scan: scan.name, format: "1" };
      return [this.onScan(act, scan)];
    });
  },

  // Take over what an earlier release kept in this browser. What was decided here before a name
  // was given is signed, once, with the curator's.
  adopt() {
    const signed = new Set([...log.entries.values()].map(({ act }) => act.identified_by && act.id));
    const stored = this.stored();
    const unsigned = stored.filter((act) => act.id && !act.identified_by && !signed.has(act.id));
    const signing = curator.name ? unsigned.map((act) => ({ ...act, identified_by: curator.name })) : [];
    const acts = [...stored, ...signing].filter((act) => !log.entries.has(keyOf(act)));
    if (acts.length) log.append({ acts });
    this.unsigned = unsigned.length - signing.length;
    notify("unsigned", this.unsigned && `${counted(this.unsigned, "decision")} in this browser came before any name was given. Press “Your name” to sign.`);
  },

  whenSigned(action) {
    if (this.unsigned) curator.ask(action);
    else action();
  },

  unplacedOn(scan) {
    return log.byDigest.get("")?.filter((act) => act.name && (act.file === scan.location || act.scan === scan.name)) ?? [];
  },
};
