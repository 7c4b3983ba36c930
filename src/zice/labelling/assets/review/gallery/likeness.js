// Which figures look alike, by the vectors of vectors.js.
"use strict";

const likeness = {
  prepare() {
    if (this.vectors) return;
    const bytes = atob(VECTORS.bytes);
    this.vectors = new Int8Array(bytes.length);
    for (let at = 0; at < bytes.length; at++) this.vectors[at] = bytes.charCodeAt(at);
    this.lengths = cards.found.map((_, place) => Math.sqrt(this.dot(place, place)) || 1);
  },

  dot(a, b) {
    const { vectors } = this;
    const { width } = VECTORS;
    let sum = 0;
    for (let at = 0; at < width; at++) sum += vectors[a * width + at] * vectors[b * width + at];
    return sum;
  },

  // For each of `cards.found`, its cosine with `card`.
  cosines({ place }) {
    this.prepare();
    return this.lengths.map((length, other) => this.dot(place, other) / (length * this.lengths[place]));
  },

  nearest(card, count) {
    if (card.kind !== "found") return [];
    const cosines = this.cosines(card);
    cosines[card.place] = -Infinity;
    return Array.from({ length: Math.min(count, cosines.length - 1) }, () => {
      const best = cosines.reduce((most, cosine, place) => (cosine > cosines[most] ? place : most), 0);
      cosines[best] = -Infinity;
      return cards.found[best];
    });
  },
};
