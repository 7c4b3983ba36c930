// Lay out the groups in rows, of which only those in view are on the page. So 20,000 figures cost
// no more than 50.
"use strict";

const grid = {
  HEADING: 46,
  MIN_TILE: 156,
  LABELS: 62,
  groups: [],
  rows: [], // { top, height, group, and `cards` unless it is a heading }
  drawn: new Map(),
  cursor: null, // the card that the keys act on

  lay(groups = this.groups) {
    const width = $("tiles").clientWidth;
    const columns = Math.max(Math.floor(width / this.MIN_TILE), 1);
    const height = Math.round((0.86 * width) / columns) + this.LABELS;
    Object.assign(this, { groups, width, rows: [] });
    let top = 0;
    const add = (row) => {
      this.rows.push({ top, ...row });
      top += row.height;
    };
    for (const group of groups) {
      if (group.taxon || group.title) add({ group, height: this.HEADING });
      for (let start = 0; start < group.cards.length; start += columns) add({ group, height, cards: group.cards.slice(start, start + columns) });
    }
    $("tiles").style.setProperty("--columns", columns);
    $("tiles").style.height = `${top}px`;
    $("tiles").replaceChildren();
    this.drawn.clear();
    this.draw();
  },

  rowAt(offset) {
    return bisect(this.rows.length, (number) => this.rows[number].top + this.rows[number].height <= offset);
  },

  draw() {
    const { scrollTop, clientHeight } = $("grid");
    const wanted = this.rows.slice(this.rowAt(scrollTop - clientHeight / 2), this.rowAt(scrollTop + 1.5 * clientHeight) + 1);
    for (const [row, drawn] of this.drawn) {
      if (wanted.includes(row)) continue;
      drawn.remove();
      this.drawn.delete(row);
    }
    wanted.forEach((row, number) => {
      if (this.drawn.has(row)) return;
      const { group } = row;
      const drawn = row.cards ? element("div.row", ...row.cards.map((card) => tiles.tile(card, group.scores?.get(card)))) : tiles.heading(group);
      Object.assign(drawn.style, { top: `${row.top}px`, height: `${row.height}px` });
      $("tiles").insertBefore(drawn, $("tiles").children[number] ?? null);
      this.drawn.set(row, drawn);
    });
    this.mark();
  },

  mark() {
    for (const [row, drawn] of this.drawn) {
      row.cards?.forEach((card, column) => Object.assign(drawn.children[column], {
        ariaSelected: selection.cards.has(card), id: card === this.cursor ? "cursor" : "",
      }));
    }
  },

  rowOf(card) {
    return this.rows.find((row) => row.cards?.includes(card));
  },

  // The first card in view, and how far its row lies below the top: enough to find the place again.
  get anchor() {
    const { scrollTop } = $("grid");
    const row = this.rows.slice(this.rowAt(scrollTop)).find((each) => each.cards);
    return row && { card: row.cards[0], offset: row.top - scrollTop };
  },

  set anchor(anchor) {
    const row = anchor && this.rowOf(anchor.card);
    if (row) $("grid").scrollTop = row.top - anchor.offset;
    this.draw();
  },

  point(card) {
    const row = this.rowOf(card);
    if (!row) return;
    this.cursor = card;
    const view = $("grid");
    view.scrollTop = clamp(view.scrollTop, row.top + row.height - view.clientHeight, row.top - this.HEADING);
    this.draw();
  },

  moveCursor(across, down) {
    const row = this.rowOf(this.cursor);
    if (!row) return this.point(this.anchor?.card);
    if (across) return this.point(gallery.cards[gallery.cards.indexOf(this.cursor) + across]);
    const rows = this.rows.filter((each) => each.cards);
    const next = rows[rows.indexOf(row) + down]?.cards;
    if (next) this.point(next[row.cards.indexOf(this.cursor)] ?? next.at(-1));
  },
};
