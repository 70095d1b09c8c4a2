// The summary at the top of the page: the run's result, and what needs attention.

/**
 * Fills the summary with its headline, its bar of statuses and its list of remarks.
 * @param {Run} run @param {Level[]} levels @param {Address} address
 */
function fillVerdict(run, levels, address) {
  const { status } = run.summary;
  const present = STATUSES.filter((each) => status[each]);
  byId("verdict-title").textContent = headline(run);
  byId("statuses").append(
    html("div", { class: "shares" }, ...present.map((each) => html("div", { class: each, style: `flex: ${status[each]}` }))),
    html("div", { class: "legend" }, ...present.map((each) => statusBadge(each, `${grouped(status[each])} ${each}`))),
  );
  byId("attention").append(...incompleteness(run), ...gains(run, address), ...concerns(run, levels, address), ...readingNotes(run));
}

/** Returns the sentence that sums up the run. @param {Run} run */
function headline(run) {
  const { levels, status, warnings } = run.summary;
  const troubled = countInRun(run, kindNamed("attention").has);
  if (!levels) return "This run holds no levels";
  if (troubled) return `${grouped(troubled)} of ${counted(levels, "level")} ${troubled === 1 ? "needs" : "need"} attention`;
  if (run.unreadable_count) return `${counted(run.unreadable_count, "file needs", "files need")} attention`;
  const [all, are, were] = levels === 1 ? ["The level", "is", "was"] : [`All ${grouped(levels)} levels`, "are", "were"];
  const read = warnings.some(({ code }) => code === "unread-boards") ? ` that ${were} read` : "";
  return `${all}${read} ${status.feasible ? "can be solved" : `${are} solved optimally`}`;
}

/**
 * Returns a list item with the CSS class `tone` that begins with `lead` in bold.
 * @param {string} tone @param {string} lead @param {(Node | string)[]} rest
 */
function item(tone, lead, ...rest) {
  return html("li", { class: tone }, html("b", {}, lead), " ", ...rest);
}

/**
 * Returns a list with an item that says why the run is incomplete, or an empty list if it is complete.
 * @param {Run} run
 */
function incompleteness({ summary, lacks_shards }) {
  const remedy = lacks_shards ? "Some of its shards are missing." : "It ended early, so levels may be undecided or not even read. Run the same solve again to carry on.";
  return summary.complete ? [] : [item("unknown", "The run is incomplete.", remedy)];
}

/**
 * Returns a list with an item that says how the run improved on an earlier one, or an empty list.
 * @param {Run} run @param {Address} address
 */
function gains(run, address) {
  const { decided, solutions, shortened, bounds } = run.summary.gained;
  const parts = [
    decided && `${counted(decided, "level")} decided`,
    solutions && counted(solutions, "first solution"),
    shortened && `${counted(shortened, "solution")} shortened`,
    bounds && `${counted(bounds, "bound")} raised`,
  ].filter(Boolean);
  // A folder of an earlier release has the counts, but not the levels.
  const links = countInRun(run, kindNamed("gained").has) ? [button("link", () => address.reveal({ show: "gained" }), "Show")] : [];
  return parts.length ? [item("solved", "This run gained", `on levels that an earlier one had left open: ${parts.join(", ")}. `, ...links)] : [];
}

/**
 * Returns a list item, with a link to the table, for each notable kind of level that the run has.
 * @param {Run} run @param {Level[]} levels @param {Address} address
 */
function concerns(run, levels, address) {
  const overTheLimit = levels.filter(kindNamed("over-max-throws").has);
  const [limitOfAll, ...otherLimits] = new Set(overTheLimit.map((level) => level.rules.max_throws ?? 0));
  const throws = limitOfAll === undefined || otherLimits.length ? "the limit on throws" : inUnits(limitOfAll, "throws");
  const within = `no solution within ${throws}; a longer one is not ruled out`;
  const limit = "met a limit before any solution was found";
  /** @type {[kind: string, tone: string, one: string, many: string][]} */
  const sentences = [
    ["invalid", "invalid", "is not well formed", "are not well formed"],
    ["no-solution", "unsolvable", "has no solution", "have no solution"],
    ["over-max-throws", "unsolvable", `has ${within}`, `have ${within}`],
    ["limit", "unknown", limit, limit],
    ["not-tried", "unknown", "was not decided before the run ended", "were not decided before the run ended"],
    ["internal-error", "unknown", "made the solver fail, which is a bug", "made the solver fail, which is a bug"],
    ["feasible", "feasible", "has a solution that is not proven optimal", "have solutions that are not proven optimal"],
    ["duplicates", "", "repeats an earlier one", "repeat earlier ones"],
    ["starts-solved", "", "starts solved", "start solved"],
  ];
  return sentences.flatMap(([show, tone, one, many]) => {
    const count = countInRun(run, kindNamed(show).has);
    const link = button("link", () => address.reveal({ show }), "Show");
    return count ? [item(tone, counted(count, "level"), `${count === 1 ? one : many}. `, link)] : [];
  });
}

/** Returns the list items about unreadable files, warnings and skipped files. @param {Run} run */
function readingNotes({ summary, unreadable_count, warning_count, skipped_count }) {
  /** @param {FileNote} note */
  const ofFile = ({ file, reason }) => `${file}: ${reason}`;
  const warnings = summary.warnings.map(({ file, line, message }) => `${file}${line ? `:${line}` : ""}: ${message}`);
  /** @type {[tone: string, count: number, noun: string, what: string, lines: string[]][]} */
  const lists = [
    ["invalid", unreadable_count, "file", "could not be read in full", summary.unreadable_files.map(ofFile)],
    ["unknown", warning_count, "warning", "came up in reading", warnings],
    ["", skipped_count, "file", "gave no levels", summary.skipped_files.map(ofFile)],
  ];
  return lists.flatMap(([tone, count, noun, what, lines]) => {
    const more = count > lines.length ? [`and ${grouped(count - lines.length)} more, listed in summary.json`] : [];
    const list = html("ul", {}, ...[...lines, ...more].map((line) => html("li", {}, line)));
    return count ? [item(tone, counted(count, noun), `${what}. `, html("details", {}, html("summary", {}, "Show"), list))] : [];
  });
}
