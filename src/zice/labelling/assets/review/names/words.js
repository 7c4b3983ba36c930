// Compare words however they are spelt: grey or gray, with or without hyphens, one or many.
"use strict";

const SPELLINGS = {
  æ: "ae", œ: "oe", ø: "o", ß: "ss", coerul: "caerul", grey: "gray", colour: "color", armour: "armor",
  harbour: "harbor", mollusk: "mollusc", sulphur: "sulfur", moustach: "mustach", sabre: "saber",
  ochre: "ocher", sombre: "somber", mitre: "miter", lustre: "luster", plough: "plow", racoon: "raccoon",
};
const ANY_SPELLING = new RegExp(Object.keys(SPELLINGS).join("|"), "g");
const ENDINGS = [["", "s"], ["", "es"], ["y", "ies"], ["f", "ves"], ["ouse", "ice"], ["oose", "eese"]];

// Tabs, line ends, commas and brackets stay, since they part one name from the next.
function fold(text) {
  return text.toLowerCase().normalize("NFKD")
    .replace(/[\u0300-\u036f'’ʻ]/g, "")
    .replace(/[-‐–_./]/g, " ")
    .replace(ANY_SPELLING, (found) => SPELLINGS[found]);
}

// A word, with what may be its singular or its plural.
function inflections(word) {
  const swaps = [...ENDINGS, ...ENDINGS.map(([one, many]) => [many, one])];
  const others = swaps.filter(([from]) => word.endsWith(from))
    .map(([from, to]) => word.slice(0, word.length - from.length) + to);
  return [word, ...others.filter((other) => other.length > 2)];
}

// How well a name fits what was typed, the best first.
const FIT = { exact: 0, inflected: 1, lastWord: 2, wholeWords: 3, start: 4, none: Infinity };

class Query {
  constructor(typed) {
    this.words = fold(typed).match(/[\p{L}\p{N}]+/gu) ?? [];
    const joined = this.words.join("");
    // A space may fall anywhere, as in "sparrow hawk" and "sparrowhawk".
    const spaced = (word) => [...word].join(" ?");
    const anyForm = (word) => `(?:${inflections(word).map(spaced).join("|")})`;
    const all = (patterns) => patterns.map((pattern) => `(?=.*\\b${pattern})`).join("");
    this.tests = [
      [FIT.exact, `^${spaced(joined)}$`],
      [FIT.inflected, `^${anyForm(joined)}$`],
      [FIT.lastWord, `\\b${anyForm(joined)}$`],
      [FIT.wholeWords, `\\b${anyForm(joined)}\\b|^${all(this.words.map((word) => `${anyForm(word)}\\b`))}`],
      [FIT.start, `\\b${spaced(joined)}|^${all(this.words)}`],
    ].map(([fit, pattern]) => [fit, new RegExp(pattern)]);
    // Every name that fits holds this, which makes it a quick first sieve.
    this.sieve = `\\b${anyForm(this.words[0] ?? "")}`;
  }

  // For a folded name, or a list of them such as "crabs, shrimps (crustaceans)".
  fit(names) {
    const fits = names.split(/ *[,()] */).map((name) => this.tests.find(([, test]) => test.test(name))?.[0]);
    return Math.min(...fits.map((fit) => fit ?? FIT.none));
  }
}
