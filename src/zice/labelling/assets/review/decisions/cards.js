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
    // The name that the figure would be exported under.
    this.taxon = this.status === "named" ? standing.taxon(this.current) : this.isOpen ? this.safe?.taxon ?? null : null;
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

  place(scan, live) {
    const acts = Map.groupBy(live, (act) => {
      const box = boxes.parse(act.box);
      const card = boxes.match(box, scan.found) ?? boxes.match(box, scan.further);
      if (!card) scan.further.push(new Card(scan, { box, rotation: Number(act.rotation) }, "drawn"));
      return card ?? scan.further.at(-1);
    });
    for (const card of [...scan.found, ...scan.further]) card.settle(acts.get(card) ?? []);
    // A box that is none of the model's is a figure once a person has drawn it or named it.
    const further = scan.further.filter((card) => card.isRedrawn || card.live.some(isNaming));
    further.forEach((card, number) => { card.number = scan.found.length + number + 1; });
    scan.cards = [...scan.found, ...further, ...(further.length ? [] : scan.whole)];
  },
};
