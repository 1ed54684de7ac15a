// Finding things by the beginnings of their words, whatever the case and the accents.

/** Letters that Unicode does not take apart, and what people type for them. */
const TYPED = { ł: "l", ø: "o", đ: "d", ħ: "h", ı: "i", æ: "ae", œ: "oe", ß: "ss", ς: "σ" };
const UNTYPED = new RegExp(`[\\p{M}${Object.keys(TYPED).join("")}]`, "gu");
/** Signs, and the characters of scripts that put no space between words. */
const OWN_WORDS = /[\p{S}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
/** How well a text matches, the best first. */
const MATCH = { whole: 0, beginning: 1, phrase: 2, words: 3, none: 4 };

/** The words of each line, between single spaces. */
const spaced = (text) =>
  ` ${text} `
    .normalize("NFKD")
    .toLowerCase()
    .replace(UNTYPED, (letter) => TYPED[letter] ?? "")
    .replace(OWN_WORDS, " $& ")
    .replace(/[^\p{L}\p{N}\p{S}\n]+/gu, " ");

/** The last part of an IRI or of a prefixed name. */
function localName(iri) {
  const last = /[^/#:]*(?=[/#]*$)/.exec(iri.slice(-200))[0];
  try {
    return decodeURIComponent(last);
  } catch {
    return last;
  }
}

class Finder {
  /** For each thing, all that it is called. */
  constructor(names) {
    this.texts = names.map((own) => spaced(`\n ${own.join(" \n ")} \n`));
  }

  /** What matches, the best first and else in the given order, and how well the first does. */
  find(typed, among) {
    let found = this.ranked(spaced(typed), among);
    if (found.match === MATCH.none && /^\s*<?\w+:\S+\s*$/.test(typed)) {
      found = this.ranked(spaced(localName(typed.trim().replace(/>$/, ""))), among);
    }
    return found;
  }

  ranked(phrase, among) {
    const starts = phrase.match(/ \S+/g);
    if (!starts) return { items: [], match: MATCH.none };
    const patterns = [`\n${phrase}\n`, `\n${phrase.trimEnd()}`, phrase, ""];
    const tiers = patterns.map(() => []);
    for (const item of among) {
      const text = this.texts[item];
      if (starts.every((start) => text.includes(start))) {
        tiers[patterns.findIndex((pattern) => text.includes(pattern))].push(item);
      }
    }
    const match = tiers.findIndex((tier) => tier.length);
    return { items: [].concat(...tiers), match: match < 0 ? MATCH.none : match };
  }
}
