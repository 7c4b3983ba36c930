// What stands after all acts on a figure. The rules are those of `zice export`; see docs/review.md.
"use strict";

const NAMING = ["accepted", "corrected"];
const REJECTING = ["wrong", "not an animal", "cannot be identified", "dropped"];
const DECISIONS = [...NAMING, ...REJECTING, "skipped", "redrawn", "undone"];

const isNaming = (act) => NAMING.includes(act.decision);
const isOpinion = (act) => isNaming(act) || REJECTING.includes(act.decision);
const replacedBy = (acts) => new Set(acts.flatMap((act) => act.replaces.split(" ")));
const compareText = (a, b) => (a > b) - (a < b);

const standing = {
  taxa: new WeakMap(),

  // The name that an act gives or, if it is `wrong`, rejects.
  taxon(act) {
    if (!this.taxa.has(act)) this.taxa.set(act, act.name ? taxa.find(act.name, act.rank, act.lineage) : null);
    return this.taxa.get(act);
  },

  // The acts that are not undone, the oldest first. One that was signed later counts once.
  live(acts) {
    const undone = replacedBy(acts.filter((act) => act.decision === "undone"));
    const signed = new Set(acts.map((act) => act.identified_by && act.id));
    return acts.filter((act) => act.decision !== "undone" && !undone.has(act.id) && (act.identified_by || !signed.has(act.id)))
      .sort((a, b) => compareText(a.time || a.date, b.time || b.date));
  },

  // Each person's latest opinion, unless a later act overrules it.
  opinions(live) {
    const opinions = live.filter(isOpinion);
    const latest = new Map(opinions.map((act) => [personOf(act.identified_by), act.id]));
    const own = opinions.filter((act) => latest.get(personOf(act.identified_by)) === act.id);
    const overruled = replacedBy(opinions);
    // Where clocks disagree, two people may each seem to have overruled the other.
    return own.every((act) => overruled.has(act.id)) ? own : own.filter((act) => !overruled.has(act.id));
  },

  agree(a, b) {
    const [first, second] = [this.taxon(a), this.taxon(b)];
    if (isNaming(a) && isNaming(b)) return first.isWithin(second) || second.isWithin(first);
    if (isNaming(b)) return this.agree(b, a);
    if (isNaming(a)) return b.decision === "wrong" && !(second && first.isWithin(second));
    const isDoubt = (act) => ["wrong", "cannot be identified"].includes(act.decision);
    return a.decision === b.decision || (isDoubt(a) && isDoubt(b));
  },

  // `status` is undecided, skipped, named, rejected or conflict, and `current` the act behind it.
  of(live) {
    const opinions = this.opinions(live);
    const state = (status, current = null) => ({ live, opinions, status, current });
    if (!opinions.length) return state(live.some((act) => act.decision === "skipped") ? "skipped" : "undecided");
    if (opinions.some((a) => opinions.some((b) => !this.agree(a, b)))) return state("conflict");
    const names = opinions.filter(isNaming).sort((a, b) => this.taxon(a).level - this.taxon(b).level);
    return names.length ? state("named", names.at(-1)) : state("rejected", opinions.at(-1));
  },

  // An act in a few words.
  describe(act) {
    if (isNaming(act)) return act.name;
    const words = { wrong: `Not ${act.name}`, dropped: "Box dropped", redrawn: "Box drawn" }[act.decision];
    return words ?? act.decision[0].toUpperCase() + act.decision.slice(1);
  },
};
