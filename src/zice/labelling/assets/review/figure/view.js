// One figure at a time, in the order that the gallery had when it was left.
"use strict";

const figureView = {
  queue: [],
  card: null, // null while the gallery is shown
  picker: new Picker($("search"), $("results"), (taxon) => figureView.decide("corrected", taxon),
    () => taxa.at(figureView.card.shortlist[0]?.[0] ?? null)?.parent?.lineage.reverse() ?? []),

  open(card, queue) {
    this.queue = [...queue];
    this.card = null;
    this.visit(card);
  },

  // A card from outside the queue joins it here.
  visit(card) {
    if (!this.queue.includes(card)) this.queue.splice(this.queue.indexOf(this.card) + 1, 0, card);
    this.card = card;
    document.body.dataset.view = "figure";
    say("");
    this.picker.clear();
    picture.show(card);
    compare.list(card);
    this.refresh();
    for (const pane of document.querySelectorAll("#figure .scrolls")) pane.scrollTop = 0;
    const next = this.queue[this.queue.indexOf(card) + 1];
    if (next) new Image().src = imagePath(next.scan.image);
    place.save();
  },

  refresh() {
    const { card } = this;
    this.queue = this.queue.filter((each) => each.isPresent);
    if (!card.isPresent) return this.visit(card.scan.cards[0]);
    const number = this.queue.indexOf(card);
    $("file").textContent = $("file").parentElement.title = card.title;
    $("place").textContent = `${numeral(number + 1)} of ${numeral(this.queue.length)}`;
    $("previous").disabled = number === 0;
    $("next").disabled = number === this.queue.length - 1;
    answers.show(card);
    picture.mark();
  },

  close() {
    const { card } = this;
    drawing.stop();
    this.card = null;
    gallery.open(card);
  },

  // Returns whether there was a figure to go to.
  step(by) {
    const next = this.queue[this.queue.indexOf(this.card) + by];
    if (next) this.visit(next);
    return Boolean(next);
  },

  search(text) {
    $("search").value = text;
    $("search").focus();
    this.picker.update();
  },

  // Every decision comes this way, so none is made on a figure that nobody saw, or without a name.
  act(action) {
    const { card } = this;
    if (!picture.isSeen || drawing.isActive) return;
    curator.named(() => {
      const outcome = action(card);
      if (this.step(1)) return say(outcome);
      this.picker.clear();
      say(`${outcome} That was the last figure of this list.`);
    });
  },

  decide(decision, taxon = null) {
    if (this.card.kind === "page") return say("Press Add box first, and draw it around the figure.");
    this.act((card) => {
      const change = deciding.opinion(card, decision, taxon);
      const isSame = (act) => curator.owns(act) && act.decision === decision && standing.taxon(act)?.path === taxon?.path;
      if (card.isOpen || card.status === "conflict" || !card.opinions.every(isSame)) deciding.write([change]);
      return `Decided: ${standing.describe(change[1])}.`;
    });
  },

  acceptSafe() {
    const { safe } = this.card;
    const finer = safe && deciding.finerThan(this.card, safe.taxon);
    if (finer) say(`${finer.name} is finer than the safe answer, and stays. To replace it, type the name.`);
    else if (safe) this.decide("accepted", safe.taxon);
  },

  acceptRow(row) {
    if (row !== null && row !== undefined) this.decide("accepted", taxa.at(row));
  },

  rejectSafe() {
    if (this.card.safe) this.decide("wrong", this.card.safe.taxon);
  },

  skip() {
    if (this.card.status !== "undecided" || this.card.kind === "page") return this.step(1);
    this.act((card) => {
      deciding.write([[card, { decision: "skipped" }]]);
      return "Skipped.";
    });
  },
};
