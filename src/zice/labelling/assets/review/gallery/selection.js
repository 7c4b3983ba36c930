// Select many figures, and decide them at one stroke.
"use strict";

const selection = {
  cards: new Set(),
  picker: new Picker($("bulk-search"), $("bulk-results"), (taxon) => selection.name(taxon)),

  // Select all of `list`, unless all are selected already.
  toggle(list) {
    const figures = list.filter(isFigure);
    const isAdding = figures.some((card) => !this.cards.has(card));
    for (const card of figures) this.cards[isAdding ? "add" : "delete"](card);
    this.show();
  },

  extend(from, to) {
    const ends = [from, to].map((card) => gallery.cards.indexOf(card)).filter((at) => at >= 0);
    for (const card of gallery.cards.slice(Math.min(...ends), Math.max(...ends) + 1).filter(isFigure)) this.cards.add(card);
    this.show();
  },

  // What is out of sight is never decided.
  keep(list) {
    this.cards = new Set(this.cards.size ? list.filter((card) => this.cards.has(card)) : []);
    this.show();
  },

  show() {
    const list = [...this.cards];
    const acceptable = list.filter((card) => card.isOpen && card.safe).length;
    $("gallery").classList.toggle("selecting", list.length > 0);
    $("selected").textContent = `${numeral(list.length)} selected`;
    $("bulk-accept").textContent = `Accept ${counted(acceptable, "safe answer")}`;
    $("bulk-accept").disabled = $("bulk-wrong").disabled = !acceptable;
    $("bulk-more").hidden = list.length !== 1 || list[0].kind !== "found";
    grid.mark();
  },

  // `taxonFor` gives each card's name. Cards that do not `fit` are left as they are.
  decide(decision, taxonFor, fits, whyNot) {
    if (!this.cards.size) return;
    curator.named(() => {
      // Copies of one scan share their decisions.
      const fitting = [...this.cards].filter(fits);
      const distinct = new Map(fitting.map((card) => [`${card.scan.digest} ${card.box}`, card]));
      const left = this.cards.size - fitting.length;
      this.cards.clear();
      deciding.write([...distinct.values()].map((card) => deciding.opinion(card, decision, taxonFor(card))));
      this.show();
      say(`${counted(fitting.length, "figure")} decided.${left ? ` ${numeral(left)} left unchanged: ${whyNot}.` : ""}`);
    });
  },

  judgeSafe(decision) {
    this.decide(decision, (card) => card.safe.taxon, (card) => card.isOpen && card.safe, "decided before, or without a safe answer");
  },

  reject(decision) {
    this.decide(decision, () => null, (card) => card.isOpen, "decided before");
  },

  askName() {
    $("bulk-title").textContent = `One name for ${counted(this.cards.size, "figure")}`;
    this.picker.clear();
    $("bulk-dialog").showModal();
  },

  // It may refine a decision or change the curator's own. Overruling a colleague takes a closer look.
  name(taxon) {
    $("bulk-dialog").close();
    const yields = (act) => (isNaming(act) && taxon.isWithin(standing.taxon(act))) || curator.owns(act);
    const fits = (card) => !deciding.finerThan(card, taxon) && card.opinions.every(yields);
    this.decide("corrected", () => taxon, fits, "named more finely, or decided otherwise by a colleague");
  },
};
