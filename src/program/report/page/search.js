// Finding levels by their words.

/** Matches a level's number as people write it: "level 12", "No. 12" or "#12". */
const LEVEL_NUMBER = /(?:\blevel|\bno\.?|#)\s*(\d+)\b/gi;
/** The plain spelling of the letters whose marks Unicode does not separate. @type {Record<string, string>} */
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };

/** A text search over all that the page shows of each level. */
class Search {
  /** @param {Level[]} levels */
  constructor(levels) {
    this.levels = levels;
    /** The searchable text of each level, made at the first search. @type {Map<Level, string> | undefined} */
    this.texts = undefined;
  }

  /**
   * Returns the levels that have the query as a phrase or, if none does, those that have all of its words.
   * @param {Level[]} levels @param {string} query
   */
  among(levels, query) {
    const words = wordsOf(withPlainNumbers(folded(query)));
    if (!words.length) return levels;
    const texts = (this.texts ??= new Map(this.levels.map((level) => [level, searchedText(level)])));
    /** @param {RegExp[]} patterns */
    const having = (patterns) => levels.filter((level) => patterns.every((pattern) => pattern.test(texts.get(level) ?? "")));
    const withPhrase = having([patternOf(words.join(" "))]);
    return withPhrase.length ? withPhrase : having(words.map(patternOf));
  }
}

/** Returns text in lower case and without accents. @param {string} text */
function folded(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  return bare.replace(/[øłđıßæœ]/g, (letter) => PLAIN_LETTERS[letter]);
}

/** Spells every level's number in a text as "#12". @param {string} text */
function withPlainNumbers(text) {
  return text.replace(LEVEL_NUMBER, "#$1");
}

/** Splits a text at its white space. @param {string} text */
function wordsOf(text) {
  return text.split(/\s+/).filter(Boolean);
}

/** Escapes the characters that are special in a regular expression. @param {string} text */
function escapedForPattern(text) {
  return text.replace(/[\\.*+?^$(){}|[\]]/g, "\\$&");
}

/**
 * Returns a pattern for a word or a phrase that does not match inside a longer number. So "12" is not found in "112",
 * "120" or "12.5".
 * @param {string} text
 */
function patternOf(text) {
  const before = /^\d/.test(text) ? "(?<!\\d[.,]?)" : "";
  const after = /\d$/.test(text) ? "(?![.,]?\\d)" : "";
  return new RegExp(before + escapedForPattern(text) + after);
}

/** Returns all the ways to name a level, folded. @param {Level} level */
function searchedNames(level) {
  const name = folded(nameOf(level));
  return [name, withPlainNumbers(name), `#${level.number}`, folded(placeOf(level))].join("\0");
}

/** Returns all that the page prints of a level, and the names of its kinds, folded. @param {Level} level */
function searchedText(level) {
  const cells = [level.status, lengthOf(level), boundOf(level), difficultyOf(level), timeOf(level), noteOf(level)];
  const kinds = KINDS.filter((kind) => kind !== ALL && kind.has(level)).map((kind) => kind.label);
  const others = folded([...cells, ...kinds, level.game, level.author, level.detail].join("\0"));
  return `${searchedNames(level)}\0${others}`.replace(/\s+/g, " ");
}
