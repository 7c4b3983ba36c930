// Which cards the gallery shows, in what order, and under which headings.
"use strict";

const isFigure = (card) => card.kind !== "page";
const SHOWS = {
  all: ["All figures", isFigure],
  undecided: ["Undecided", (card) => isFigure(card) && card.status === "undecided"],
  skipped: ["Skipped", (card) => card.status === "skipped"],
  withheld: ["Withheld", (card) => card.kind === "found" && !card.safe],
  contradicted: ["Caption against picture", (card) => card.contradicted],
  conflict: ["In conflict", (card) => card.status === "conflict"],
  named: ["Named", (card) => card.status === "named"],
  rejected: ["Rejected", (card) => card.status === "rejected"],
  pages: ["Scans without a figure", (card) => !isFigure(card)],
};

const filters = {
  // All of this is remembered between visits. `taxon` is a path, and `like` the key of a card.
  state: { show: "all", text: "", taxon: "", sort: "taxon", like: "", isRanked: Boolean(DATA.ranking) },

  // The cards that pass all but the choice of a taxon, since the tree counts those.
  passing() {
    const shown = (this.ranking()?.cards ?? cards.all).filter(SHOWS[this.state.show][1]);
    return this.state.text.trim() ? this.withText(shown) : shown;
  },

  // Whole words if any figure has them, so that "owl" does not bring the owlet moths.
  withText(list) {
    const query = new Query(this.state.text);
    const fits = new Map([[null, FIT.none]]);
    const fitOf = (taxon) => {
      if (!fits.has(taxon)) fits.set(taxon, Math.min(query.fit(fold(`${taxon.name},${taxon.english}`)), fitOf(taxon.parent)));
      return fits.get(taxon);
    };
    const textOf = (card) => (card.text ??= fold([card.scan.name, card.caption, ...Object.values(card.scan.record)].join("\n")));
    const phrase = fold(this.state.text.trim());
    const word = new RegExp(`(?<!\\p{L})${phrase.replace(/[\\^$*+?()[\]{}|]/g, "\\$&")}(?!\\p{L})`, "u");
    const isNamed = (card, fit) => query.words.length > 0 && fitOf(card.taxon) <= fit;
    const whole = list.filter((card) => isNamed(card, FIT.wholeWords) || word.test(textOf(card)));
    return whole.length ? whole : list.filter((card) => isNamed(card, FIT.start) || textOf(card).includes(phrase));
  },

  // An order that takes the place of sorting: by likeness to one figure, or as a search gave it.
  ranking() {
    const model = this.state.like && cards.found.find((card) => card.key === this.state.like);
    if (model) {
      const cosines = likeness.cosines(model);
      return { title: `Like ${model.title}`, cards: cards.found.toSorted((a, b) => cosines[b.place] - cosines[a.place]) };
    }
    if (!this.state.isRanked || !DATA.ranking) return null;
    const scores = new Map(DATA.ranking.scores.map(([place, score]) => [cards.found[place], score]));
    return { title: DATA.ranking.title, cards: [...scores.keys()], scores };
  },

  // Groups of { cards, taxon or title }. One without a heading holds a plain list.
  groups(passing) {
    const { taxon: path, sort } = this.state;
    const list = path ? passing.filter((card) => card.taxon?.isWithin({ path })) : passing;
    if (!list.length) return [];
    const ranking = this.ranking();
    if (ranking) return [{ cards: list, scores: ranking.scores }];
    if (sort === "taxon") return this.byTaxon(list);
    // A finer safe answer counts as more confident than a coarser one.
    const confidence = ({ safe, shortlist }) => (safe ? safe.taxon.level + 1 + safe.probability : shortlist[0]?.[1] ?? 0);
    const direction = { sure: -1, unsure: 1 }[sort];
    return [{ cards: direction ? list.toSorted((a, b) => direction * (confidence(a) - confidence(b))) : list }];
  },

  // By order or, within a chosen taxon, by the rank below it.
  byTaxon(list) {
    const chosen = list[0].taxon?.lineage.find((taxon) => taxon.path === this.state.taxon);
    const level = Math.max(LEVEL.order, (chosen?.level ?? 0) + 1);
    const groups = new Map();
    for (const card of list) {
      const lineage = card.taxon?.lineage;
      const taxon = lineage && (lineage.find((each) => each.level >= level) ?? card.taxon);
      const title = { conflict: "In conflict", rejected: "Rejected" }[card.status] ?? (isFigure(card) ? "No safe answer" : "No figure");
      // Conflicts come first, and the others without a name last.
      const key = taxon ? `1 ${taxon.path}` : `${card.status === "conflict" ? 0 : 2} ${title}`;
      if (!groups.has(key)) groups.set(key, taxon ? { taxon, isCoarse: taxon.level < Math.min(level, LEVEL.species), cards: [] } : { title, cards: [] });
      groups.get(key).cards.push(card);
    }
    const sorted = [...groups].sort(([a], [b]) => compareText(`${a}~`, `${b}~`)).map(([, group]) => group);
    for (const group of sorted) if (group.taxon) group.cards.sort((a, b) => compareText(a.taxon.path, b.taxon.path));
    return sorted;
  },
};
