// Charts of the difficulty of each file's levels, in their order.

/** The number of curves that are shown when the page opens. */
const CURVES_AT_FIRST = 6;
/** The number of curves that each click on the button adds. */
const MORE_CURVES = 60;

/**
 * A point of a curve is one level, or several consecutive levels of a file that the page holds only in part.
 * @typedef {{ first: number, last: number, score: number | null, isEstimate: boolean, level?: Level }} Point
 * @typedef {{ file: string, points: Point[] }} Curve
 */

/**
 * Fills the section of difficulty curves, and sets up its button for more.
 * @param {Level[]} levels @param {Coverage} coverage @param {Address} address
 */
function fillCurves(levels, coverage, address) {
  const curves = curvesOf(levels, coverage);
  const more = byId("more-curves");
  /** @param {number} count */
  const add = (count) => {
    const drawn = byId("curves").childElementCount;
    byId("curves").append(...curves.slice(drawn, drawn + count).map((curve) => curveChart(curve, address)));
    const left = curves.length - byId("curves").childElementCount;
    more.hidden = left === 0;
    more.textContent = left > MORE_CURVES ? `Show ${MORE_CURVES} of ${grouped(left)} more` : `Show ${left} more`;
  };
  const files = coverage.run.summary.files;
  const needs = `A curve needs ${coverage.run.fewest_rated_levels} levels with a score${coverage.isWhole ? "" : ", and room"}`;
  const part = `${needs}: ${grouped(curves.length)} of the ${grouped(files)} files have one. summary.csv has figures for all.`;
  byId("packs").hidden = curves.length === 0;
  byId("packs-note").textContent = `Point at a level, or use the arrow keys; click or press Enter to see it. ${curves.length < files ? part : ""}`;
  more.addEventListener("click", () => add(MORE_CURVES));
  add(CURVES_AT_FIRST);
}

/**
 * Returns the curves of the files that the page holds whole, followed by the embedded curves of other files.
 * @param {Level[]} levels @param {Coverage} coverage @returns {Curve[]}
 */
function curvesOf(levels, { wholeFiles, run }) {
  /** @type {Map<string, Point[]>} */
  const byFile = new Map([...wholeFiles].map((file) => [file, []]));
  for (const level of levels) {
    const { file, number, difficulty, isEstimate } = level;
    byFile.get(file)?.push({ first: number, last: number, score: difficulty, isEstimate, level });
  }
  const whole = [...byFile].filter(([, points]) => points.filter(({ score }) => score !== null).length >= run.fewest_rated_levels);
  const others = run.curves.map(({ file, points }) => ({
    file,
    points: points.map(([first, last, tenths, hasEstimate]) => ({ first, last, score: tenths && tenths / 10, isEstimate: Boolean(hasEstimate) })),
  }));
  return [...whole.map(([file, points]) => ({ file, points })), ...others];
}

/** Returns the text that is shown for a selected point of a curve. @param {Point} point */
function pointInWords({ first, last, score, level }) {
  if (level) return `${nameOf(level)}: ${difficultyOf(level) || `${level.status}, no score`}`;
  if (first === last) return `No. ${first}: ${score ?? "no score"}`;
  return `No. ${first} to ${last}: ${score === null ? "no score" : `mean score ${score}`}`;
}

/** Returns the caption of a curve, with its range of scores and the meaning of its marks. @param {Point[]} points */
function curveNote(points) {
  const scores = points.flatMap(({ score }) => (score === null ? [] : [score]));
  const areMeans = points.some(({ first, last }) => first < last);
  const parts = [
    `${areMeans ? "Means of neighbouring scores," : "Scores"} from ${Math.min(...scores).toFixed(0)} to ${Math.max(...scores).toFixed(0)}`,
    points.some(({ score, isEstimate }) => score !== null && isEstimate) && `amber dots ${areMeans ? "include" : "are"} estimates`,
    scores.length < points.length && "red ticks have no score",
    !points[0].level && "the page holds only part of this file, which a click lists",
  ];
  return parts.filter(Boolean).join("; ");
}

/** Returns the interactive chart of one file's curve. @param {Curve} curve @param {Address} address */
function curveChart({ file, points }, address) {
  const [first, last] = [points[0].first, points[points.length - 1].last];
  const across = points.map((point) => (100 * ((point.first + point.last) / 2 - first)) / (last - first));
  const places = points.map(({ score }, index) => `${across[index].toFixed(2)} ${(100 - (score ?? 0)).toFixed(1)}`);
  /** @param {string} kind @param {(point: Point, index: number) => string | false} stroke */
  const path = (kind, stroke) => svg("path", { class: kind, d: points.map(stroke).filter(Boolean).join("") });
  /**
   * Returns true if a line leads to this point. None may cross levels that have no score, or that another shard has.
   * @param {number} index
   */
  const isJoined = (index) => {
    const before = points[index - 1];
    return before && before.score !== null && (!before.level || before.last + 1 === points[index].first);
  };
  const cursor = svg("path", { class: "cursor" });
  const drawn = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    path("line", ({ score }, index) => score !== null && (isJoined(index) ? `L${places[index]}` : `M${places[index]}h0`)),
    path("dots", ({ score }, index) => score !== null && points.length <= 60 && `M${places[index]}h0`),
    path("estimates", ({ score, isEstimate }, index) => score !== null && isEstimate && `M${places[index]}h0`),
    path("unrated", ({ score }, index) => score === null && `M${places[index]}v-5`),
    cursor,
  );
  const plot = html("div", { class: "plot", tabindex: 0, role: "application", "aria-label": `Difficulty along ${file}` }, html("span", {}, "100"), drawn);
  const readout = html("output", { class: "readout" });
  const point = (/** @type {number} */ index) => {
    cursor.setAttribute("d", `M${places[index]}h0`);
    readout.textContent = pointInWords(points[index]);
  };
  const open = (/** @type {number} */ index) => {
    const { level } = points[index];
    if (level) address.open(level);
    else address.reveal({ file });
  };
  addPointSelection(plot, points.map(({ score }, index) => [across[index], 100 - (score ?? 0)]), point, open);
  // On a phone, a curve of many points is wider than its card, and scrolls.
  const strip = html("div", { class: "strip", style: `--points: ${points.length}` }, plot, axis([`level ${grouped(first)}`, grouped(last)]));
  const chart = figure(file, curveNote(points), html("div", { class: "scroller", tabindex: -1 }, strip), readout);
  chart.classList.add("curve");
  return chart;
}

/**
 * Lets the pointer and the keyboard select a point of a plot. `places` has each point's position in percent of the
 * width and the height. `point` is called when a point is selected, and `open` on a click or Enter.
 * @param {HTMLElement} plot
 * @param {number[][]} places
 * @param {(index: number) => void} point
 * @param {(index: number) => void} open
 */
function addPointSelection(plot, places, point, open) {
  let chosen = 0;
  /** @param {MouseEvent} event */
  const follow = ({ clientX, clientY }) => {
    const { left, top, width, height } = plot.getBoundingClientRect();
    const distances = places.map(([x, y]) => Math.hypot(left + (x * width) / 100 - clientX, top + (y * height) / 100 - clientY));
    point((chosen = distances.indexOf(Math.min(...distances))));
  };
  plot.addEventListener("pointermove", follow);
  plot.addEventListener("focus", () => point(chosen));
  plot.addEventListener("click", (event) => {
    follow(event);
    open(chosen);
  });
  plot.addEventListener("keydown", (event) => {
    const wanted = event.key === "Enter" ? chosen : placeAfterKey(event, chosen);
    if (wanted === undefined) return;
    event.preventDefault();
    point((chosen = Math.max(0, Math.min(wanted, places.length - 1))));
    plot.querySelector(".cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (event.key === "Enter") open(chosen);
  });
}
