// The kinds of level that the page counts and shows.

/** @type {Status[]} */
const STATUSES = ["solved", "feasible", "unknown", "unsolvable", "invalid"];
/** The reasons which say that a search met a limit. */
const LIMITS = ["time-limit", "node-limit", "memory-limit"];

/**
 * A category of levels that the table can be filtered by.
 * @typedef {object} Kind
 * @property {string} key The kind's name in the URL.
 * @property {string} label
 * @property {(traits: Traits) => boolean} has Returns true if a level is of this kind.
 * @property {Status[]} statuses The statuses to pass to `export` to get levels of this kind.
 * @property {string} pattern A `grep -E` pattern that narrows those records to this kind, or an empty string.
 */

/**
 * Returns the kind of the levels that have one of `statuses` and, if any are given, one of `reasons`.
 * @param {string} key
 * @param {string} label
 * @param {Status[]} statuses
 * @param {string[]} reasons
 * @returns {Kind}
 */
function kind(key, label, statuses, reasons = []) {
  /** @param {Traits} traits */
  const has = ({ status, reason }) => statuses.includes(status) && (!reasons.length || reasons.includes(reason ?? ""));
  return { key, label, has, statuses, pattern: reasons.length ? `"reason":"(${reasons.join("|")})"` : "" };
}

/** The kind that every level belongs to. @type {Kind} */
const ALL = kind("", "all", STATUSES);

/** @type {Kind[]} */
const KINDS = [
  ALL,
  kind("attention", "needing attention", ["unknown", "unsolvable", "invalid"]),
  ...STATUSES.map((status) => kind(status, status, [status])),
  kind("no-solution", "no solution", ["unsolvable"], ["no-route", "dead-box", "sealed-box"]),
  kind("over-max-throws", "over the throw limit", ["unsolvable"], ["over-max-throws"]),
  kind("limit", "met a limit, nothing found", ["unknown"], LIMITS),
  kind("not-tried", "run ended first", ["feasible", "unknown"], ["not-tried", "stopped"]),
  kind("internal-error", "solver failed", ["feasible", "unknown"], ["internal-error"]),
  kind("starts-solved", "starts solved", ["solved"], ["starts-solved"]),
  { ...ALL, key: "duplicates", label: "duplicates", has: (traits) => traits.isDuplicate, pattern: '"duplicate_of":"' },
  { ...ALL, key: "gained", label: "gained in this run", has: (traits) => traits.hasGained },
];

/** Returns the kind with this key, or `ALL` if there is none. @param {string} key */
function kindNamed(key) {
  return KINDS.find((each) => each.key === key) ?? ALL;
}

/**
 * Returns how many levels of the whole run, on the page or not, are in a class that `counts` accepts.
 * @param {Run} run @param {(each: Class) => boolean} counts
 */
function countInRun({ census }, counts) {
  return census.filter(counts).reduce((sum, each) => sum + each.count, 0);
}
