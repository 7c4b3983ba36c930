// Turn what the curator does into acts, and undo them.
"use strict";

const deciding = {
  lastTime: 0,

  // `changes` are pairs of a card and its act's own cells. They share a time, and are undone together.
  write(changes) {
    if (!changes.length) return;
    // An act comes after all that the curator could see, even if a colleague's clock is ahead.
    const seen = changes.reduce((latest, [card]) => Math.max(latest, Date.parse(card.live.at(-1)?.time) || 0), 0);
    this.lastTime = Math.max(Date.now(), this.lastTime + 1, seen + 1);
    const shared = {
      ...BLANK_ACT,
      identified_by: curator.name,
      date: new Date().toLocaleDateString("sv"), // the local day, as YYYY-MM-DD
      time: new Date(this.lastTime).toISOString(),
    };
    log.append({ acts: changes.map(([card, cells]) => ({ ...shared, ...this.address(card), id: this.newId(), ...cells })) });
  },

  // The cells that say which figure an act is about.
  address(card) {
    const { location: file, name: scan, digest } = card.scan;
    const [figure, box, rotation] = [card.number, card.box, card.shownRotation].map(String);
    return { file, scan, digest, figure, box, rotation, format: String(FORMAT) };
  },

  newId() {
    return `z${[...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36).padStart(7, "0")).join("")}`;
  },

  // An opinion overrules those of colleagues that were in view.
  opinion(card, decision, taxon) {
    const replaces = card.opinions.filter((act) => !curator.owns(act)).map((act) => act.id).join(" ");
    const named = taxon && { name: taxon.name, rank: taxon.rank, lineage: taxon.above };
    // It says which box was in view, since a colleague may be drawing another.
    const drawn = card.isRedrawn && { redrawn_box: String(card.shownBox) };
    return [card, { decision, ...named, ...drawn, replaces }];
  },

  // A decision that says more than `taxon`, if the card has one.
  finerThan(card, taxon) {
    return card.opinions.find((act) => isNaming(act) && standing.taxon(act).level > taxon.level);
  },

  redraw(card, box, rotation) {
    this.write([[card, { decision: "redrawn", redrawn_box: String(box), rotation: String(rotation) }]]);
  },

  // Returns the new figure's card. Acts find their figure by overlap, so its `box` keeps clear of
  // the others', and its `redrawn_box` is what was drawn.
  add(scan, box, rotation) {
    const own = boxes.apartFrom(box, [...scan.found, ...scan.further]);
    const number = scan.cards.filter((card) => card.kind !== "page").length + 1;
    this.redraw(new Card(scan, { box: own, rotation, number }, "drawn"), box, rotation);
    return boxes.match(own, scan.further);
  },

  // The curator's latest act, with those made at the same stroke, as pairs of a card and an act.
  latest() {
    let pairs = new Map();
    let time = "";
    for (const card of cards.all) {
      const act = card.live.findLast((each) => curator.owns(each));
      if (!act?.time || act.time < time) continue;
      if (act.time > time) [pairs, time] = [new Map(), act.time];
      if (!pairs.has(act)) pairs.set(act, card);
    }
    return [...pairs].map(([act, card]) => [card, act]);
  },

  undo(pairs) {
    this.write(pairs.map(([card, act]) => [card, { decision: "undone", replaces: act.id }]));
  },
};
