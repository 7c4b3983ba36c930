// Pictures to check a figure against: the model's own, and similar figures of this batch.
"use strict";

const compare = {
  SIMILAR: 4,
  viewer: new Viewer($("reference")),
  items: [],
  shown: null,

  // The starter model holds no pictures, only their addresses. Nothing is fetched until asked for.
  fromModel(row) {
    const { taxon, kind, credit, licence, url, pictured } = DATA.references[row];
    const address = isWebAddress(url) ? url : "";
    const source = pictured ? imagePath(`reference-${row}`) : address;
    const credits = [kind, credit, licence].filter(Boolean).join(" · ");
    const thumbnail = () => (pictured ? element("img", { src: source, alt: "" }) : element("span.remote", `${kind} online`));
    return source && { row, taxon: taxa.at(taxon), credits, source, address, thumbnail };
  },

  fromBatch(card) {
    const credits = `${card.title} · ${card.status === "named" ? `named by ${card.current.identified_by}` : "not named by a person"}`;
    return { card, taxon: card.taxon, credits, source: imagePath(card.scan.image), thumbnail: () => tiles.picture(card) };
  },

  list(card) {
    const examples = card.shortlist.map(([row]) => DATA.examples[row]).filter((row) => row !== undefined);
    const known = [...new Set([...examples, ...(card.shortlist.length ? card.nearest : [])])].map((row) => this.fromModel(row)).filter(Boolean);
    const similar = likeness.nearest(card, this.SIMILAR).map((other) => this.fromBatch(other));
    this.items = [...known, ...similar];
    const button = (item) => element("button.reference", { title: item.credits, onclick: () => this.open(item) },
      item.thumbnail(), item.taxon?.label() ?? element("span", "No name"));
    for (const [id, items] of [["known", known], ["similar", similar]]) {
      $(id).replaceChildren(...items.map(button));
      $(id).parentElement.hidden = !items.length;
    }
    $("compare").disabled = !this.items.length;
    if (this.shown) this.open(this.firstOffline());
  },

  firstOffline() {
    return this.items.find((item) => item.source !== item.address);
  },

  toggle() {
    this.open(this.shown ? null : this.firstOffline() ?? this.items[0]);
  },

  step(by) {
    this.open(this.items.at((this.items.indexOf(this.shown) + by) % this.items.length));
  },

  async open(item) {
    this.shown = item;
    $("figure").classList.toggle("comparing", Boolean(item));
    $("compare").ariaPressed = Boolean(item);
    if (!item) return;
    $("reference-name").replaceChildren(item.taxon?.label() ?? "No name", element("small", ` ${item.taxon?.english ?? ""}`));
    $("reference-credit").replaceChildren(item.address ? link("Original", item.address) : "", ` ${item.credits}`);
    $("reference-state").textContent = "Loading…";
    this.viewer.clear();
    const image = element("img", { referrerPolicy: "no-referrer", src: item.source });
    const isLoaded = await image.decode().then(() => true, () => false);
    if (item !== this.shown) return;
    $("reference-state").textContent = isLoaded ? "" : "This picture is on the web, and could not be fetched. Try the link below.";
    if (!isLoaded) return;
    const { card } = item;
    const size = card?.scan.size ?? [image.naturalWidth, image.naturalHeight];
    this.viewer.show(size, card?.layers ?? [[item.source, [0, 0, ...size]]]);
    if (card) this.viewer.marks.append(this.viewer.veil(card.shownBox));
    this.viewer.fit(card?.shownBox ?? [0, 0, ...size], card?.shownRotation ?? 0);
  },
};
