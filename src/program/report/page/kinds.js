// The kinds of level that the page counts and shows.

/** @type {Status[]} */
const STATUSES = ["solved", "feasible", "unknown", "unsolvable", "invalid"];
const LIMITS = ["time-limit", "node-limit", "memory-limit"];

/**
 * @typedef {object} Kind
 * @property {string} key Its name in the address.
 * @property {string} label
 * @property {(traits: Traits) => boolean} has
 * @property {Status[]} statuses What `export` needs to choose it, with `pattern`.
 * @property {string} pattern For `grep -E`, on the records of those statuses.
 */

/** @param {string} key @param {string} label @param {Status[]} statuses @param {string[]} reasons @returns {Kind} */
function kind(key, label, statuses, reasons = []) {
  /** @param {Traits} traits */
  const has = ({ status, reason }) => statuses.includes(status) && (!reasons.length || reasons.includes(reason ?? ""));
  return { key, label, has, statuses, pattern: reasons.length ? `"reason":"(${reasons.join("|")})"` : "" };
}

/** @type {Kind} */
const ALL = kind("", "all", STATUSES);

/** @type {Kind[]} */
const KINDS = [
  ALL,
  kind("attention", "needing attention", ["unknown", "unsolvable", "invalid"]),
  ...STATUSES.map((status) => kind(status, status, [status])),
  kind("no-solution", "no solution", ["unsolvable"], ["no-route", "dead-box", "sealed-box"]),
  kind("over-max-throws", "over the throw limit", ["unsolvable"], ["over-max-throws"]),
  kind("limit", "met a limit, nothing found", ["unknown"], LIMITS),
  kind("not-tried", "run ended first", ["unknown"], ["not-tried", "stopped"]),
  kind("internal-error", "solver failed", ["feasible", "unknown"], ["internal-error"]),
  kind("starts-solved", "starts solved", ["solved"], ["starts-solved"]),
  { ...ALL, key: "duplicates", label: "duplicates", has: (traits) => traits.isDuplicate, pattern: '"duplicate_of":"' },
];

/** @param {string} key */
function kindNamed(key) {
  return KINDS.find((each) => each.key === key) ?? ALL;
}

/** Of the whole run, not only of the page. @param {Run} run @param {(each: Class) => boolean} counts */
function countInRun({ census }, counts) {
  return census.filter(counts).reduce((sum, each) => sum + each.count, 0);
}
