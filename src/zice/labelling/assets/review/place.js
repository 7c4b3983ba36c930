// The page reopens where it was left.
"use strict";

const place = {
  key: `place:${location.pathname}`,
  // The results of a new search are shown first, wherever the last one was left.
  search: JSON.stringify([DATA.ranking?.title, DATA.ranking?.scores.slice(0, 20)]),

  save() {
    const anchor = figureView.card ? gallery.leftAt : grid.anchor;
    memory.set(this.key, JSON.stringify({
      search: this.search, filters: filters.state, figure: figureView.card?.key, top: anchor?.card?.key, offset: anchor?.offset,
    }));
  },

  restore() {
    const saved = JSON.parse(memory.get(this.key));
    if (saved?.search !== this.search) return gallery.open();
    const cardOf = (key) => cards.all.find((card) => card.key === key);
    Object.assign(filters.state, saved.filters);
    gallery.leftAt = { card: cardOf(saved.top), offset: saved.offset };
    gallery.open();
    if (cardOf(saved.figure)) gallery.review(cardOf(saved.figure));
  },
};
