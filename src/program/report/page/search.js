// Finding levels by their words.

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
    const words = wordsOf(query);
    if (!words.length) return levels;
    const texts = (this.texts ??= new Map(this.levels.map((level) => [level, searchedText(level)])));
    const phrase = phrasePattern(words.join(" "));
    const withPhrase = levels.filter((level) => phrase.test(texts.get(level) ?? ""));
    return withPhrase.length ? withPhrase : levels.filter((level) => words.every((word) => texts.get(level)?.includes(word)));
  }
}

/** Splits a query into normalised words in lower case. @param {string} query */
function wordsOf(query) {
  return query.normalize().toLowerCase().split(/\s+/).filter(Boolean);
}

/** Escapes the characters that are special in a regular expression. @param {string} text */
function escapedForPattern(text) {
  return text.replace(/[\\.*+?^$(){}|[\]]/g, "\\$&");
}

/**
 * Returns a pattern for the phrase that does not match inside a longer number. So "2 pushes" is not found in "22
 * pushes", nor level 1 in level 12.
 * @param {string} phrase
 */
function phrasePattern(phrase) {
  const before = /^\d/.test(phrase) ? "(?<!\\d[.,]?)" : "";
  const after = /(:|no\. )\d+$/.test(phrase) ? "(?!\\d)" : "";
  return new RegExp(before + escapedForPattern(phrase) + after);
}

/** Returns all that the page prints of a level, and the names of its kinds, in lower case. @param {Level} level */
function searchedText(level) {
  const cells = [nameOf(level), level.status, lengthOf(level), boundOf(level), difficultyOf(level), timeOf(level), placeOf(level), noteOf(level)];
  const kinds = KINDS.filter((kind) => kind !== ALL && kind.has(level)).map((kind) => kind.label);
  const parts = [...cells, ...kinds, level.game, level.author, level.detail];
  return parts.join("\0").normalize().toLowerCase().replace(/\s+/g, " ");
}
