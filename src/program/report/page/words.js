// Puts numbers and levels into words.

/** Formats a number with commas between groups of three digits. */
const grouped = new Intl.NumberFormat("en-US").format;

/**
 * Returns a count with its noun, as in "1 level" or "1,200 levels".
 * @param {number} count @param {string} one @param {string} many
 */
function counted(count, one, many = `${one}s`) {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

/**
 * Returns a length with its unit, as in "1 push" or "3 moves".
 * @param {number} count @param {string} unit One of "pushes", "moves" and "throws".
 */
function inUnits(count, unit) {
  return counted(count, unit === "pushes" ? "push" : unit.slice(0, -1), unit);
}

/** Formats a time in the unit that suits it, from microseconds to hours. @param {number} seconds */
function duration(seconds) {
  if (seconds >= 3600) return `${(seconds / 3600).toFixed(1)} h`;
  if (seconds >= 120) return `${(seconds / 60).toFixed(1)} min`;
  if (seconds >= 1) return `${seconds.toFixed(1)} s`;
  if (seconds >= 1e-3) return `${Math.round(seconds * 1e3)} ms`;
  return `${(seconds * 1e6).toFixed(seconds < 1e-5 ? 1 : 0)} µs`;
}

/** Returns a level's place in the form `file:number`. @param {Level} level */
function placeOf(level) {
  return `${level.file}:${level.number}`;
}

/** Returns a level's title, or its number and file if the title is missing or is only a number. @param {Level} level */
function nameOf({ title, number, file }) {
  const place = `No. ${number} of ${file.slice(file.lastIndexOf("/") + 1)}`;
  if (title === "" || title === String(number)) return place;
  return /^\d+$/.test(title) ? `${place} “${title}”` : title;
}

/** Returns a level's score with its grade, or marked as an estimate. @param {Level} level */
function difficultyOf({ difficulty, grade, isEstimate }) {
  if (difficulty === null) return "";
  return isEstimate ? `≈ ${difficulty.toFixed(0)} (estimate)` : `${difficulty.toFixed(1)} ${grade}`;
}

/** Returns the length of a level's best solution with its unit, or an empty string. @param {Level} level */
function lengthOf({ length, unit }) {
  return length === null ? "" : inUnits(length, unit);
}

/** Returns a level's search time, or an empty string if it was not searched. @param {Level} level */
function timeOf({ seconds }) {
  return seconds ? duration(seconds) : "";
}

/** Returns how far a level's solution may be from the optimum, or null if it has none. @param {Level} level */
function gapOf({ length, lowerBound }) {
  return length === null || lowerBound === null ? null : length - lowerBound;
}

/** Returns in words that a level's solution is optimal, or else its lower bound, or an empty string. @param {Level} level */
function boundOf(level) {
  const { status, lowerBound, unit } = level;
  const gap = gapOf(level);
  if (status === "solved") return "optimal";
  if (lowerBound === null) return "";
  if (gap !== null) return `gap ${grouped(gap)} to the bound of ${inUnits(lowerBound, unit)}`;
  return lowerBound > 0 ? `at least ${inUnits(lowerBound, unit)}` : "";
}

/**
 * Returns the table's note on a level: its reason, and the level that it repeats. The advice after a semicolon is left
 * out, because it would stand in every row.
 * @param {Level} level
 */
function noteOf({ status, reason, detail, original }) {
  const cause = reason ? `${status === "invalid" ? detail : detail.split(";")[0]} (${reason})` : detail;
  return [cause, original && `repeats ${original}`].filter(Boolean).join("; ");
}
