// Every act that this browser knows. Records are only ever added, so no tab can overwrite another.
// A record has the `page` that wrote it, new `acts`, and the keys of acts that are now `exported`.
"use strict";

const FORMAT = 2;
const COLUMNS = [
  "file", "name", "rank", "decision", "identified_by", "date", "scan", "format",
  "digest", "figure", "box", "rotation", "redrawn_box", "lineage", "time", "id", "replaces",
];
const BLANK_ACT = Object.fromEntries(COLUMNS.map((column) => [column, ""]));

const personOf = (name) => name.trim().normalize("NFC").toUpperCase().toLowerCase().replace(/\s+/g, " ");

// Rows that share an id and say different things were edited in a spreadsheet, and both are kept.
// One of format 1 has no id.
const keyOf = (act) => [act.id || [act.file, act.scan, act.date], act.decision, act.name, personOf(act.identified_by)].join("\n");

const log = {
  entries: new Map(), // by key: { act, isExported, isOfThisPage }
  byDigest: new Map(),
  channel: new BroadcastChannel("zice:decisions"),
  unsaved: new Set(), // records that the database has not yet confirmed
  lastRead: 0,
  onchange: () => {}, // takes the digests whose acts have changed

  async open() {
    try {
      // IndexedDB has room for millions of acts, and localStorage for some ten thousand.
      const request = indexedDB.open("zice", 1);
      request.onupgradeneeded = () => request.result.createObjectStore("records", { autoIncrement: true });
      this.database = await new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    } catch (error) {
      this.alarm(error);
    }
    this.channel.onmessage = () => this.catchUp();
    addEventListener("focus", () => this.catchUp());
    addEventListener("beforeunload", (event) => this.unsaved.size && event.preventDefault());
    await this.catchUp();
  },

  transaction(mode, work) {
    return new Promise((resolve, reject) => {
      const transaction = this.database.transaction("records", mode, { durability: "strict" });
      const result = work(transaction.objectStore("records"));
      transaction.oncomplete = () => resolve(result);
      transaction.onabort = () => reject(transaction.error);
      transaction.commit();
    });
  },

  // Read the records that have been added since the last time, by any tab.
  async catchUp() {
    if (!this.database) return;
    try {
      const range = IDBKeyRange.lowerBound(this.lastRead, true);
      const [keys, records] = await this.transaction("readonly", (store) => [store.getAllKeys(range), store.getAll(range)]);
      this.lastRead = Math.max(this.lastRead, keys.result.at(-1) ?? 0);
      this.take(records.result, false);
    } catch (error) {
      this.alarm(error);
    }
  },

  // The acts show at once. If they cannot be stored, they are tried again with the next ones.
  async append({ acts = [], exported = [] }) {
    const record = { page: location.pathname, acts, exported };
    this.take([record], true);
    const records = [...(this.hasFailed ? this.unsaved : []), record];
    this.unsaved.add(record);
    try {
      await this.transaction("readwrite", (store) => records.forEach((each) => store.add(each)));
      records.forEach((each) => this.unsaved.delete(each));
      if (!this.unsaved.size) this.alarm(null);
      this.channel.postMessage("added");
    } catch (error) {
      if (this.database) this.alarm(error);
    }
  },

  alarm(error) {
    this.hasFailed = error !== null;
    notify("storage", this.hasFailed && `This browser cannot store decisions (${error?.name}). They last only `
      + "while this tab is open, so export them before you close it.", true);
  },

  take(records, isOwn) {
    const digests = new Set();
    let hasChanged = isOwn;
    for (const { page, acts, exported } of records) {
      for (const act of acts) {
        const entry = this.entries.get(keyOf(act)) ?? { isExported: false, isOfThisPage: false };
        entry.isOfThisPage ||= page === location.pathname;
        if (entry.act) continue;
        this.entries.set(keyOf(act), Object.assign(entry, { act }));
        if (!this.byDigest.has(act.digest)) this.byDigest.set(act.digest, []);
        this.byDigest.get(act.digest).push(act);
        digests.add(act.digest);
      }
      for (const entry of exported.map((key) => this.entries.get(key))) {
        if (entry && !entry.isExported) hasChanged = entry.isExported = true;
      }
    }
    if (hasChanged || digests.size) this.onchange(digests);
  },

  // Some browsers keep one database for all pages. This one answers for the acts on its scans, and
  // for those made or loaded here whose scans have since gone.
  entriesHere() {
    return [...this.entries.values()].filter(({ act, isOfThisPage }) => isOfThisPage || cards.byDigest.has(act.digest));
  },
};
