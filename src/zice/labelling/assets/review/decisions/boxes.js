// A box is [x, y, width, height] in a scan's own pixels.
"use strict";

const boxes = {
  SAME_FIGURE: 0.5, // the least intersection over union

  parse: (text) => (/^\d+,\d+(,0*[1-9]\d*){2}$/.test(text) ? text.split(",").map(Number) : null),

  // In a file, letters keep a spreadsheet from taking 10,1200,300,400 for 101,200,300,400.
  toCell: (text) => text.replace(/^(\d+),(\d+),(\d+),(\d+)$/, "x$1 y$2 w$3 h$4"),

  fromCell: (cell) => cell.match(/^x(\d+)\s+y(\d+)\s+w([1-9]\d*)\s+h([1-9]\d*)$/i)?.slice(1).map(Number),

  between(left, top, right, bottom) {
    const [x, y] = [Math.round(left), Math.round(top)];
    return [x, y, Math.round(right) - x, Math.round(bottom) - y];
  },

  overlap([ax, ay, aw, ah], [bx, by, bw, bh]) {
    const across = Math.max(Math.min(ax + aw, bx + bw) - Math.max(ax, bx), 0);
    const down = Math.max(Math.min(ay + ah, by + bh) - Math.max(ay, by), 0);
    return (across * down) / (aw * ah + bw * bh - across * down);
  },

  same(first, second) {
    return this.overlap(first, second) >= this.SAME_FIGURE;
  },

  // Of things that have a `box`, the one that `box` stands for, if any.
  match(box, things) {
    let [best, most] = [null, 0];
    for (const thing of things) {
      const overlap = this.overlap(box, thing.box);
      if (overlap > most) [best, most] = [thing, overlap];
    }
    return most >= this.SAME_FIGURE ? best : null;
  },

  // The middle of a box, just small enough not to be taken for any of `things`.
  apartFrom(box, things) {
    while (this.match(box, things) && box[2] * box[3] > 1) {
      const [x, y, width, height] = box;
      const [across, down] = [width, height].map((side) => Math.max(Math.floor(0.8 * side), 1));
      box = [x + ((width - across) >> 1), y + ((height - down) >> 1), across, down];
    }
    return box;
  },
};
