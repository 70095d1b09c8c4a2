// Finding levels by their words.

class Search {
  /** @param {Level[]} levels */
  constructor(levels) {
    this.levels = levels;
    /** Made at the first search. @type {Map<Level, string> | undefined} */
    this.texts = undefined;
  }

  /** The levels with the phrase or, if there are none, with all its words. @param {Level[]} levels @param {string} query */
  among(levels, query) {
    const words = wordsOf(query);
    if (!words.length) return levels;
    const texts = (this.texts ??= new Map(this.levels.map((level) => [level, searchedText(level)])));
    const phrase = phrasePattern(words.join(" "));
    const withPhrase = levels.filter((level) => phrase.test(texts.get(level) ?? ""));
    return withPhrase.length ? withPhrase : levels.filter((level) => words.every((word) => texts.get(level)?.includes(word)));
  }
}

/** @param {string} query */
function wordsOf(query) {
  return query.normalize().toLowerCase().split(/\s+/).filter(Boolean);
}

/** @param {string} text */
function escapedForPattern(text) {
  return text.replace(/[\\.*+?^$(){}|[\]]/g, "\\$&");
}

/** "2 pushes" is not in "22 pushes", nor level 1 in level 12. @param {string} phrase */
function phrasePattern(phrase) {
  const before = /^\d/.test(phrase) ? "(?<!\\d[.,]?)" : "";
  const after = /(:|no\. )\d+$/.test(phrase) ? "(?!\\d)" : "";
  return new RegExp(before + escapedForPattern(phrase) + after);
}

/** All that the page prints of a level, and the names of its kinds. @param {Level} level */
function searchedText(level) {
  const cells = [nameOf(level), level.status, lengthOf(level), boundOf(level), difficultyOf(level), timeOf(level), placeOf(level), noteOf(level)];
  const kinds = KINDS.filter((kind) => kind !== ALL && kind.has(level)).map((kind) => kind.label);
  const parts = [...cells, ...kinds, level.game, level.author, level.detail];
  return parts.join("\0").normalize().toLowerCase().replace(/\s+/g, " ");
}
