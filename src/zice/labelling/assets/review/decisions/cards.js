// A card for each figure, with the acts that belong to it by the scan's content and the box.
"use strict";

class Card {
  // `figure` is as in data.js. One that a person drew has only its box and rotation.
  constructor(scan, figure, kind) {
    Object.assign(this, { shortlist: [], nearest: [] }, figure, { scan, kind });
    this.key = `${scan.name}\n${kind}\n${this.box}`;
    this.safe = figure.safe ? { taxon: taxa.at(figure.safe[0]), probability: figure.safe[1] } : null;
    this.settle([]);
  }

  settle(live) {
    Object.assign(this, standing.of(live));
    const redrawn = live.findLast((act) => boxes.parse(act.redrawn_box));
    this.shownBox = redrawn ? boxes.parse(redrawn.redrawn_box) : this.box;
    this.shownRotation = redrawn ? Number(redrawn.rotation) : this.rotation;
    this.isRedrawn = Boolean(redrawn);
    // An opinion on another box than the present one is a conflict.
    this.onOtherBox = redrawn ? this.opinions.filter((act) => !boxes.same(this.seenBy(act), this.shownBox)) : [];
    if (this.onOtherBox.length) Object.assign(this, { status: "conflict", current: null });
    // The name that the figure would be exported under.
    this.taxon = this.status === "named" ? standing.taxon(this.current) : this.isOpen ? this.safe?.taxon ?? null : null;
  }

  // The last box that an opinion's author drew or decided on.
  seenBy(opinion) {
    const own = this.live.findLast((act) => act.redrawn_box && personOf(act.identified_by) === personOf(opinion.identified_by));
    return boxes.parse(own?.redrawn_box ?? opinion.box);
  }

  get isOpen() {
    return !this.opinions.length;
  }

  get isPresent() {
    return this.scan.cards.includes(this);
  }

  // Pairs of a picture and the box that it fills: the scan, and over it the figure's sharper copy.
  get layers() {
    return [[imagePath(this.scan.image), [0, 0, ...this.scan.size]], ...(this.cut ? [[imagePath(this.cut), this.box]] : [])];
  }

  get title() {
    return this.scan.cards.length > 1 ? `${this.scan.name}, figure ${this.number}` : this.scan.name;
  }
}

const cards = {
  scans: [],
  byDigest: new Map(), // scans, of which copies share a digest
  found: [], // the cards of the model's figures, in the order of data.js
  all: [], // in natural order of file name

  build() {
    for (const scan of DATA.scans) {
      scan.found = scan.figures.map((figure) => new Card(scan, figure, "found"));
      for (const card of scan.found) card.place = this.found.push(card) - 1;
      // A scan without figures is shown whole, so that a box can be drawn on it.
      scan.whole = scan.found.length ? [] : [new Card(scan, { box: [0, 0, ...scan.size], rotation: 0, tile: scan.tile }, "page")];
      scan.further = [];
      scan.cards = [...scan.found, ...scan.whole];
    }
    this.byDigest = Map.groupBy(DATA.scans, (scan) => scan.digest);
    const natural = new Intl.Collator("en", { numeric: true });
    this.scans = DATA.scans.toSorted((a, b) => natural.compare(a.name, b.name));
    this.update([]);
  },

  update(digests) {
    for (const digest of digests) {
      for (const scan of this.byDigest.get(digest) ?? []) this.place(scan, standing.live(log.byDigest.get(digest)));
    }
    this.all = this.scans.flatMap((scan) => scan.cards);
  },

  // Acts whose boxes all overlap, with the first `box` and the model's figure that they are `near`.
  // The groups are sorted from the left, which settles ties.
  groups(scan, acts) {
    const groups = [];
    for (const act of acts) {
      const box = boxes.parse(act.box);
      const near = boxes.match(box, scan.found);
      const fits = (group) => group.near === near && group.acts.every((other) => boxes.same(box, boxes.parse(other.box)));
      const group = boxes.match(box, groups.filter(fits));
      if (group) group.acts.push(act);
      else groups.push({ box, near, acts: [act] });
      groups.sort((a, b) => a.box.map((side, at) => side - b.box[at]).find(Boolean) ?? 0);
    }
    return groups;
  },

  furtherCard(scan, { box, acts }) {
    const known = scan.further.find((card) => String(card.box) === String(box));
    if (!known) scan.further.push(new Card(scan, { box, rotation: Number(acts[0].rotation) }, "drawn"));
    return known ?? scan.further.at(-1);
  },

  place(scan, live) {
    const groups = this.groups(scan, live.filter((act) => act.decision !== "skipped"));
    const placed = new Map(groups.flatMap((group) => {
      // Where new labels join decided figures in one box, all but the closest stand on their own.
      const isClosest = group.near && boxes.match(group.near.box, groups.filter(({ near }) => near === group.near)) === group;
      const card = isClosest ? group.near : this.furtherCard(scan, group);
      return group.acts.map((act) => [act, card]);
    }));
    const all = [...scan.found, ...scan.further];
    const acts = Map.groupBy(live, (act) => placed.get(act) ?? boxes.match(boxes.parse(act.box), all));
    for (const card of all) card.settle(acts.get(card) ?? []);
    // A box that is none of the model's is a figure once a person has drawn it or named it.
    const further = scan.further.filter((card) => card.isRedrawn || card.live.some(isNaming));
    further.forEach((card, number) => { card.number = scan.found.length + number + 1; });
    scan.cards = [...scan.found, ...further, ...(further.length ? [] : scan.whole)];
  },
};
