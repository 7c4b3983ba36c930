// The taxa of names.js, which has a line for each name, in order. They are unpacked when needed.
"use strict";

const RANKS = ["phylum", "class", "order", "family", "genus", "species"];
const LEVEL = Object.fromEntries(RANKS.map((rank, level) => [rank, level]));
const BELOW = " > ";

class Taxon {
  constructor(name, level, parent, english = "", weight = 0) {
    Object.assign(this, { name, level, parent, english, weight, rank: RANKS[level] ?? "" });
    this.above = parent?.path ?? "";
    this.path = parent ? this.above + BELOW + name : name;
  }

  // From the phylum down to this taxon.
  get lineage() {
    return [...(this.parent?.lineage ?? []), this];
  }

  isWithin(other) {
    return this.path === other.path || this.path.startsWith(other.path + BELOW);
  }

  label() {
    return element(this.level >= LEVEL.genus ? "i.latin" : "span.latin", this.name);
  }
}

// Where each line of a text starts, and where the last one ends.
function lineStarts(text) {
  const starts = [0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  return starts;
}

// The first number below `count` that is not too low, or else `count`.
function bisect(count, isTooLow) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isTooLow(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

const taxa = {
  starts: lineStarts(NAMES.text),
  unpacked: new Map(),

  cells(row) {
    return NAMES.text.slice(this.starts[row], this.starts[row + 1] - 1).split("\t");
  },

  isOldName: (row) => Number(NAMES.levels[row]) === RANKS.length,

  // The taxon on a row, or the one that an old name means.
  at(row) {
    if (row === null || row < 0) return null;
    if (this.isOldName(row)) return this.at(NAMES.links[row]);
    if (!this.unpacked.has(row)) {
      const [name, english] = this.cells(row);
      const parent = this.at(NAMES.links[row]);
      this.unpacked.set(row, new Taxon(name, Number(NAMES.levels[row]), parent, english, NAMES.weights[row]));
    }
    return this.unpacked.get(row);
  },

  // What a name may mean. An old name counts only where no taxon bears it now.
  named(name) {
    const [count, rows] = [NAMES.levels.length, []];
    let row = bisect(count, (middle) => this.cells(middle)[0] < name);
    while (row < count && this.cells(row)[0] === name) rows.push(row++);
    const accepted = rows.filter((each) => !this.isOldName(each));
    return (accepted.length ? accepted : rows).map((each) => this.at(each));
  },

  // The taxon of a decision, which may have been made with another backbone.
  find(name, rank, above) {
    const named = this.named(name);
    const ranked = named.filter((taxon) => taxon.rank === rank);
    const options = ranked.length ? ranked : named;
    const found = options.length === 1 ? options[0] : options.find((taxon) => taxon.above === above);
    if (found) return found;
    const names = above ? above.split(BELOW) : [];
    const parent = names.length ? this.find(names.pop(), "", names.join(BELOW)) : null;
    return new Taxon(name, LEVEL[rank] ?? (parent ? parent.level + 1 : 0), parent);
  },
};
