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
      const fit = Math.min(this.latinFit(query, latin, taxa.isOldName(row)), this.englishFit(query, english));
      if (fit < FIT.none) yield { row, fit };
    }
  },

  // Fractions order the names within one kind of fit. Latin has no English plural, an epithet alone
  // says little, and the old name of a genus may be an English word by chance.
  latinFit(query, name, isOld) {
    const fit = query.fit(name);
    if (fit === FIT.exact && (!isOld || name.includes(" "))) return fit + 0.2 * isOld;
    return Math.max(fit === FIT.inflected ? FIT.start : fit, FIT.wholeWords + 0.5) + 0.2 * isOld;
  },

  // "Kingfishers" fits their family better than the order of kingfishers, bee-eaters and rollers.
  englishFit(query, names) {
    return names ? query.fit(names) + 0.1 * names.includes(",") : FIT.none;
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

  // It is not where the words name two unrelated taxa, only part of a group, or only part of many names.
  isClear([first, ...others], query) {
    const isRival = (other) => other && !other.taxon.isWithin(first.taxon);
    if (first.taxon.rank !== "species" && first.fit < FIT.wholeWords && first.fit % 1) return false;
    if (first.fit >= FIT.wholeWords) return query.words.length > 1 || !others.some(isRival);
    if (first.fit >= FIT.lastWord) return true;
    if (others.some((other) => other.fit - first.fit < 0.15 && isRival(other))) return false;
    return first.taxon.rank === "species" || !isRival(others.find((other) => other.fit === FIT.lastWord));
  },
};
