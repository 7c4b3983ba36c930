// The gallery: all figures at a glance.
"use strict";

const gallery = {
  cards: [], // those shown, in order

  // `card` is brought into view.
  open(card = null) {
    document.body.dataset.view = "gallery";
    this.refresh();
    grid.anchor = this.leftAt;
    grid.point(card);
    $("grid").focus();
    place.save();
  },

  refresh() {
    const { scrollTop } = $("grid");
    const passing = filters.passing();
    const groups = filters.groups(passing);
    this.cards = groups.flatMap((group) => group.cards);
    sidebar.show(passing);
    grid.lay(groups);
    $("grid").scrollTop = scrollTop;
    selection.keep(this.cards);
    this.showControls();
  },

  showControls() {
    const { text, sort, taxon } = filters.state;
    const ranking = filters.ranking();
    if ($("find").value !== text) $("find").value = text;
    $("sort").value = sort;
    $("sort").hidden = Boolean(ranking);
    const chip = (label, change) => element("button.chip", { title: "Remove", onclick: () => this.change(change) }, element("span", label), "×");
    $("chips").replaceChildren(
      ranking ? chip(ranking.title, { like: "", isRanked: false }) : "",
      taxon ? chip(taxon.split(BELOW).at(-1), { taxon: "" }) : "");
    $("shown").textContent = counted(this.cards.length, filters.state.show === "pages" ? "scan" : "figure");
    $("empty").hidden = this.cards.length > 0;
    $("start").disabled = $("select-all").disabled = !this.cards.length;
  },

  change(state) {
    Object.assign(filters.state, state);
    this.leftAt = grid.cursor = figureView.card = null;
    document.body.dataset.view = "gallery";
    $("grid").scrollTop = 0;
    this.refresh();
    place.save();
  },

  showLike(card) {
    if (card?.kind !== "found") return;
    selection.cards.clear();
    this.change({ like: card.key, show: "all", text: "", taxon: "" });
  },

  review(card = this.cards.find((each) => each.status === "undecided") ?? this.cards[0]) {
    if (!card) return;
    this.leftAt = grid.anchor;
    figureView.open(card, this.cards);
  },

  // A tap opens a figure, unless it is on the tick or others are selected already.
  tap(card, event) {
    const last = grid.cursor;
    grid.cursor = card;
    if (event.shiftKey) selection.extend(last, card);
    else if (selection.cards.size || event.ctrlKey || event.metaKey || event.target.matches(".tick")) selection.toggle([card]);
    else this.review(card);
  },

  resize() {
    if (figureView.card || $("tiles").clientWidth === grid.width) return grid.draw();
    const { anchor } = grid;
    grid.lay();
    grid.anchor = anchor;
  },
};
