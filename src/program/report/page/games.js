// Builds one section for each game, with its histograms and its slowest and hardest levels.

/** The most bars in the histogram of optimal lengths. */
const MAX_BARS = 48;
/** How many of the slowest levels, and of the hardest, a section shows. */
const LEADERS_SHOWN = 6;

/**
 * Returns the section of one game.
 * @param {Game} name @param {Run} run @param {Level[]} levels @param {Address} address
 */
function gameSection(name, run, levels, address) {
  const game = run.summary.games[name];
  const own = levels.filter((level) => level.game === name);
  const searched = countInRun(run, (each) => each.game === name && each.wasSearched);
  const rules = GAMES[name].describeRules(game, own);
  return html(
    "section",
    { id: name },
    html("h2", {}, GAMES[name].title),
    html("p", { class: "muted" }, `${counted(game.levels, "level")} · ${rules}`),
    html("div", { class: "tiles" }, ...lengthChart(game), ...difficultyChart(game, run), ...timing(game, searched, own, address)),
    ...gallery(own, address),
  );
}

/** Returns the curling rules in words. @param {Rules} rules */
function iceRules({ max_throws, blocks, edge }) {
  const throws = max_throws === null ? "no throw limit" : `at most ${counted(max_throws, "throw")}`;
  return [throws, blocks === "break" ? "blocks break" : "fixed blocks", edge === "open" ? "open edge" : "walled edge"].join(", ");
}

/** Returns the sum of a histogram's counts. @param {Counts} histogram */
function total(histogram) {
  return Object.values(histogram).reduce((sum, count) => sum + count, 0);
}

/**
 * Returns a bar chart of the values from `first` to `last`, in which each bar covers `step` values.
 * @param {Counts} histogram @param {number} first @param {number} last @param {number} step
 */
function bars(histogram, first, last, step) {
  /** @type {number[]} */
  const counts = new Array(Math.floor((last - first) / step) + 1).fill(0);
  for (const [value, count] of Object.entries(histogram)) counts[Math.floor((Number(value) - first) / step)] += count;
  const tallest = Math.max(...counts);
  const labels = counts.map((count, index) => {
    const start = first + index * step;
    return `${step === 1 ? start : `${start} to under ${start + step}`}: ${counted(count, "level")}`;
  });
  const columns = counts.map((count, index) => {
    return html("div", { title: labels[index], style: `height: max(${(100 * count) / tallest}%, ${count ? 2 : 0}px)` });
  });
  const spoken = labels.filter((_, index) => counts[index]).join(", ");
  const drawn = html("div", { class: "bars", role: "img", "aria-label": spoken }, ...columns);
  return html("div", { class: "plot" }, html("span", {}, counted(tallest, "level")), drawn);
}

/**
 * Returns a list with the histogram of optimal lengths, or an empty list if there are none.
 * @param {GameSummary} game
 */
function lengthChart({ optimal: { min, median, max, histogram }, objective }) {
  if (min === null || max === null) return [];
  const span = max - min + 1;
  const labels = span <= 12
    ? axis(Array.from({ length: span }, (_, index) => String(min + index)), "bands")
    : axis([min, Math.round((min + max) / 2), max].map(grouped));
  const note = `Of ${counted(total(histogram), "level")} with a proven optimum above 0: median ${median}, from ${grouped(min)} to ${grouped(max)}`;
  return [figure(`Fewest ${objective.split("-")[0]}`, note, bars(histogram, min, max, Math.ceil(span / MAX_BARS)), labels)];
}

/**
 * Returns a list with the histogram of difficulty scores, or an empty list if no level has one.
 * @param {GameSummary} game @param {Run} run
 */
function difficultyChart({ difficulty: { min, median, max, histogram }, rated, estimated }, { grades, summary }) {
  if (min === null) return [];
  const among = estimated ? `, ${grouped(estimated)} estimated` : "";
  const note = `Of ${counted(rated, "level")} with a score${among}: median ${median}, from ${min} to ${max}`;
  // The grades of earlier difficulty versions were equally wide.
  const bands = axis(grades, summary.difficulty_version < 3 ? "bands" : "bands wide-last");
  return [figure("Difficulty, 0 to 100", note, bars(histogram, 0, 99, 5), bands)];
}

/**
 * Returns the few levels with the greatest `value`, the greatest first.
 * @param {Level[]} levels @param {(level: Level) => number | null} value
 */
function leaders(levels, value) {
  const ranked = levels.filter((level) => value(level) !== null).sort((a, b) => Number(value(b)) - Number(value(a)));
  return ranked.slice(0, LEADERS_SHOWN);
}

/**
 * Returns a list with the card of search times and slowest levels, or an empty list if none was searched.
 * @param {GameSummary} game @param {number} searched @param {Level[]} levels @param {Address} address
 */
function timing({ timing }, searched, levels, address) {
  if (!timing) return [];
  const note = `Of ${counted(searched, "level")} searched: median about ${duration(timing.p50)}, 99th percentile ${duration(timing.p99)}. The slowest:`;
  const items = leaders(levels, (level) => level.seconds || null).map((level) => {
    return html("li", {}, button("link", () => address.open(level), nameOf(level)), html("span", {}, duration(level.seconds)));
  });
  return [figure("Search time", note, html("ol", { class: "slowest" }, ...items))];
}

/**
 * Returns the heading and the pictures of the hardest levels, or an empty list if no level has a score.
 * @param {Level[]} levels @param {Address} address
 */
function gallery(levels, address) {
  const cards = leaders(levels, (level) => level.difficulty).map((level) => {
    const picture = level.drawing ? new BoardPicture(GAMES[level.game].board(level.drawing, level.rules)).element : "";
    const caption = [html("span", {}, nameOf(level)), html("span", { class: "muted" }, difficultyOf(level))];
    return button("card", () => address.open(level), picture, ...caption);
  });
  return cards.length ? [html("h3", { class: "gallery-title" }, "Hardest levels"), html("div", { class: "gallery" }, ...cards)] : [];
}
