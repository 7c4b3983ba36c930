// The figure on its scan, and the tools beside it.
"use strict";

const picture = {
  // How long a figure is on the screen before it can be decided, in milliseconds. A second press
  // that comes sooner was meant for the figure before.
  GLANCE: 350,
  viewer: new Viewer($("scan")),

  async show(card) {
    const { scan } = card;
    Object.assign(this, { card, seenAt: Infinity, isWhole: false });
    const loading = this.loading = this.viewer.show(scan.size, card.layers);
    this.frame(card.shownRotation);
    const isLoaded = await loading;
    if (loading !== this.loading) return;
    if (isLoaded) this.seenAt = performance.now() + this.GLANCE;
    notify("picture", !isLoaded && `The picture of ${scan.name} is missing from this folder. Copy the whole folder, or label again.`);
  },

  get isSeen() {
    return performance.now() >= this.seenAt;
  },

  frame(rotation = this.viewer.rotation) {
    drawing.stop();
    this.viewer.fit(this.isWhole ? [0, 0, ...this.card.scan.size] : this.card.shownBox, rotation);
    $("whole").ariaPressed = this.isWhole;
    this.mark();
  },

  // Veil the rest of the scan or, if it is shown whole, outline its other figures.
  mark() {
    if (drawing.isActive) return;
    const { scan, shownBox } = this.card;
    // Small boxes lie on top, so that each can be tapped.
    const others = scan.cards.filter((card) => card !== this.card).sort((a, b) => b.shownBox[2] * b.shownBox[3] - a.shownBox[2] * a.shownBox[3]);
    const own = shape("rect", { class: this.isWhole ? "box own bold" : "box own", ...placed(shownBox) });
    const outlines = others.map((card) =>
      Object.assign(shape("rect", { class: `box other ${card.status}`, ...placed(card.shownBox) }), { ontap: () => drawing.isActive || figureView.visit(card) }));
    this.viewer.marks.replaceChildren(...(this.isWhole ? outlines : [this.viewer.veil(shownBox)]), own);
  },

  toggleWhole() {
    this.isWhole = !this.isWhole;
    this.frame();
  },

  turn() {
    this.frame((this.viewer.rotation + 90) % 360);
  },

  // The box is saved as upright the way that the scan is turned at that moment.
  draw(box, save) {
    curator.named(() => {
      this.isWhole = true;
      this.frame();
      drawing.start(this.viewer, box, (drawn) => save(drawn, this.viewer.rotation));
    });
  },

  redraw() {
    const { card } = this;
    if (card.kind === "page") return this.add();
    this.draw(card.shownBox, (box, rotation) => {
      deciding.redraw(card, box, rotation);
      this.toggleWhole();
      say("The box is redrawn. The model's answers are still for the box that it found.");
    });
  },

  add() {
    const { scan } = this.card;
    const [width, height] = scan.size;
    this.draw([width / 3, height / 3, width / 3, height / 3], (box, rotation) => {
      const same = scan.cards.find((card) => isFigure(card) && boxes.same(box, card.shownBox));
      if (same) return say(`That is much the same box as figure ${same.number}. Redraw that one first.`);
      figureView.visit(deciding.add(scan, box, rotation));
      say("The figure is added. Type its name.");
    });
  },
};
