// How numbers and levels are put into words.

const grouped = new Intl.NumberFormat("en-US").format;

/** @param {number} count @param {string} one @param {string} many */
function counted(count, one, many = `${one}s`) {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

/** @param {number} count @param {string} unit One of "pushes", "moves" and "throws". */
function inUnits(count, unit) {
  return counted(count, unit === "pushes" ? "push" : unit.slice(0, -1), unit);
}

/** @param {number} seconds */
function duration(seconds) {
  if (seconds >= 3600) return `${(seconds / 3600).toFixed(1)} h`;
  if (seconds >= 120) return `${(seconds / 60).toFixed(1)} min`;
  if (seconds >= 1) return `${seconds.toFixed(1)} s`;
  if (seconds >= 1e-3) return `${Math.round(seconds * 1e3)} ms`;
  return `${(seconds * 1e6).toFixed(seconds < 1e-5 ? 1 : 0)} µs`;
}

/** @param {Level} level */
function placeOf(level) {
  return `${level.file}:${level.number}`;
}

/** The title, unless that is only a number. @param {Level} level */
function nameOf({ title, number, file }) {
  const place = `No. ${number} of ${file.slice(file.lastIndexOf("/") + 1)}`;
  if (title === "" || title === String(number)) return place;
  return /^\d+$/.test(title) ? `${place} “${title}”` : title;
}

/** An estimate is marked wherever it shows. @param {Level} level */
function difficultyOf({ difficulty, grade, status }) {
  if (difficulty === null) return "";
  return status === "solved" ? `${difficulty.toFixed(1)} ${grade}` : `≈ ${difficulty.toFixed(0)} (estimate)`;
}

/** @param {Level} level */
function lengthOf({ length, unit }) {
  return length === null ? "" : inUnits(length, unit);
}

/** @param {Level} level */
function timeOf({ seconds }) {
  return seconds ? duration(seconds) : "";
}

/** What is proven of a level that is still open. @param {Level} level */
function boundOf({ status, length, lowerBound, unit }) {
  if (status === "solved" || lowerBound === null) return "";
  if (length !== null) return `gap ${grouped(length - lowerBound)} to the bound of ${inUnits(lowerBound, unit)}`;
  return lowerBound > 0 ? `at least ${inUnits(lowerBound, unit)}` : "";
}

/** Without the advice, which would stand in every row. @param {Level} level */
function noteOf({ status, reason, detail, original }) {
  const cause = reason ? `${status === "invalid" ? detail : detail.split(";")[0]} (${reason})` : detail;
  return [cause, original && `repeats ${original}`].filter(Boolean).join("; ");
}
