// Find the taxa that typed words may mean: by Latin, English or old name, the well known first.
"use strict";

const nameSearch = {
  MAX_RESULTS: 30,
  MIN_LETTERS: 2,

  // Folding all names takes a moment, so it waits until the page is shown.
  prepare() {
    this.text ??= fold(NAMES.text);
    this.starts ??= lineStarts(this.text);
  },

  // `isClear` says whether the first result can be taken without being chosen.
  find(typed) {
    this.prepare();
    const query = new Query(typed);
    if (query.words.join("").length < this.MIN_LETTERS) return null;
    const results = this.ranked(this.matches(query));
    if (results.length) return { results, isClear: this.isClear(results, query) };
    // A name that was pasted with its author.
    const binomial = typed.match(/^\s*(\p{Lu}\S+\s+\p{Ll}\S+)\s+\(?\p{Lu}/u);
    if (binomial) return this.find(binomial[1]);
    return { results: this.ranked(this.nearMisses(query)), isClear: false, isGuess: true };
  },

  *rowsWith(pattern) {
    const search = new RegExp(pattern, "g");
    for (let found; (found = search.exec(this.text));) {
      const next = bisect(this.starts.length, (row) => this.starts[row] <= found.index);
      search.lastIndex = this.starts[next];
      yield next - 1;
    }
  },

  *matches(query) {
    for (const row of this.rowsWith(query.sieve)) {
      const [latin, english] = this.text.slice(this.starts[row], this.starts[row + 1] - 1).split("\t");
      // Latin has no English plural, and an epithet alone says little.
      let fit = query.fit(latin);
      if (fit !== FIT.exact) fit = Math.max(fit, fit === FIT.inflected ? FIT.start : FIT.wholeWords + 0.5);
      if (taxa.isOldName(row)) fit += latin.includes(" ") || fit ? 0.25 : FIT.wholeWords;
      if (english) fit = Math.min(fit, query.fit(english));
      if (fit < FIT.none) yield { row, fit };
    }
  },

  // Names that differ by one letter, or by two that have changed places.
  *nearMisses(query) {
    const text = query.words.join(" ");
    if (text.length < 5 || text.length > 40) return;
    const edits = [...text].flatMap((letter, at) => {
      const [before, after] = [text.slice(0, at), text.slice(at + 1)];
      return [`${before}.?${after}`, `${before}${letter}.${after}`, before + after.slice(0, 1) + letter + after.slice(1)];
    });
    for (const row of this.rowsWith(`\\b(?:${edits.join("|")})(?=[\\t\\n,])`)) yield { row, fit: FIT.start };
  },

  ranked(matches) {
    const meant = (row) => (taxa.isOldName(row) ? NAMES.links[row] : row);
    const weight = ({ row }) => NAMES.weights[meant(row)];
    const best = new Map();
    for (const { row, fit } of [...matches].sort((a, b) => a.fit - b.fit || weight(b) - weight(a))) {
      if (best.size === this.MAX_RESULTS) break;
      const oldName = taxa.isOldName(row) ? taxa.cells(row)[0] : "";
      if (!best.has(meant(row))) best.set(meant(row), { taxon: taxa.at(row), fit, oldName });
    }
    return [...best.values()];
  },

  // It is not where the words name two unrelated taxa, or only begin many names.
  isClear([first, ...others], query) {
    const isRival = (other) => other && !other.taxon.isWithin(first.taxon);
    if (first.fit >= FIT.start) return query.words.length > 1 || !others.some(isRival);
    if (first.fit >= FIT.lastWord) return true;
    if (others.some((other) => other.fit === first.fit && isRival(other))) return false;
    return first.taxon.rank === "species" || !isRival(others.find((other) => other.fit === FIT.lastWord));
  },
};
