// What the gallery is made of: a tile for each card, and a heading for each group.
"use strict";

const tiles = {
  SIDE: 320,

  // A box that a person drew has no picture of its own, and is cut from the scan here.
  picture(card) {
    if (card.tile && !card.isRedrawn) return element("img", { src: imagePath(card.tile), alt: "", draggable: false });
    const turned = new DOMMatrix().scale(this.SIDE / Math.max(...card.shownBox.slice(2))).rotate(card.shownRotation);
    const [x, y, width, height] = mapBox(turned, card.shownBox);
    const canvas = element("canvas", { width, height });
    const scan = element("img", { src: imagePath(card.scan.image) });
    scan.onload = () => {
      const context = canvas.getContext("2d");
      context.setTransform(new DOMMatrix().translate(-x, -y).multiply(turned));
      context.drawImage(scan, 0, 0, ...card.scan.size);
    };
    return canvas;
  },

  name(card) {
    if (card.taxon) return [card.taxon.label(), element("small", card.taxon.english)];
    if (card.status === "conflict") return [element("span", "In conflict"), element("small", card.opinions.map(standing.describe).join(" or "))];
    if (card.current) return [element("span", standing.describe(card.current)), element("small")];
    const guess = taxa.at(card.shortlist[0]?.[0] ?? null);
    const why = card.contradicted ? `captioned ${card.caption}` : guess ? `perhaps ${guess.name}` : card.withheld;
    return [element("span.none", isFigure(card) ? "No safe answer" : "No figure"), element("small", why)];
  },

  tile(card, score) {
    const badge = { named: "✓ Named", rejected: "Rejected", skipped: "Skipped", conflict: "Conflict" }[card.status];
    const tile = element(`div.tile.${card.status}`, { role: "option", title: card.title },
      element("div.picture", this.picture(card)),
      isFigure(card) && element("span.tick", { title: "Select" }),
      badge && element("span.badge", badge),
      score !== undefined && element("span.score", score.toFixed(3)),
      ...this.name(card),
      element("small.file", element("bdi", card.title)));
    tile.onclick = singleClick((event) => gallery.tap(card, event));
    return tile;
  },

  heading(group) {
    const { taxon, title, isCoarse } = group;
    const note = [taxon?.english, isCoarse && "nothing finer"].filter(Boolean).join(" · ");
    return element("div.heading",
      element("h2", taxon?.label() ?? title), element("small", note), element("span.count", numeral(group.cards.length)),
      group.cards.some(isFigure) && element("button.plain", { onclick: () => selection.toggle(group.cards) }, "Select"));
  },
};
