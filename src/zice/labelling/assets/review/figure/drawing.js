// Draw a box on the scan: by dragging, or with the arrow keys.
"use strict";

const drawing = {
  STEP: 8, // pixels of the screen, for one press of a key
  MIN_SIDE: 8,

  get isActive() {
    return Boolean(this.viewer?.tool);
  },

  // `box` is where the keys start from, and `done` takes the box that was drawn.
  start(viewer, box, done) {
    this.stop();
    Object.assign(this, { viewer, done, outline: shape("rect", { class: "box draft" }) });
    viewer.marks.append(this.outline);
    this.set(mapBox(viewer.matrix, box));
    let corner;
    viewer.tool = {
      down: (point) => { corner = point; },
      move: ({ x, y }) => this.set([corner.x, corner.y, x - corner.x, y - corner.y]),
      up: () => this.finish(),
    };
    $("figure").classList.add("drawing");
  },

  // From a box on the screen, which may reach past the scan's edges.
  set(onScreen) {
    const [x, y, width, height] = mapBox(this.viewer.matrix.inverse(), onScreen);
    const [across, down] = this.viewer.size;
    this.box = boxes.between(clamp(x, 0, across), clamp(y, 0, down), clamp(x + width, 0, across), clamp(y + height, 0, down));
    for (const [name, value] of Object.entries(placed(this.box))) this.outline.setAttribute(name, value);
  },

  nudge(across, down, isResizing) {
    const box = mapBox(this.viewer.matrix, this.box);
    const first = isResizing ? 2 : 0;
    box[first] += across * this.STEP;
    box[first + 1] += down * this.STEP;
    this.set(box);
  },

  finish() {
    if (Math.min(this.box[2], this.box[3]) < this.MIN_SIDE) return say("That box is too small. Draw it again.");
    this.stop();
    this.done(this.box);
  },

  stop() {
    if (!this.isActive) return;
    this.viewer.tool = null;
    this.outline.remove();
    $("figure").classList.remove("drawing");
  },
};
