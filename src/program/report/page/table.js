// The table of levels, with its search, filters and order.

/** The number of rows that are shown after each change of the filters. */
const ROWS_AT_FIRST = 50;
/** The number of rows that each click on "Show more" adds. */
const MORE_ROWS = 200;
/** The most rows that are shown after a reload in order to reach the open level's row. */
const MAX_ROWS_TO_RESTORE = 1000;
const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });

/**
 * A column of the table of levels.
 * @typedef {object} Column
 * @property {string} key The column's name in the URL, and the CSS class of its cells.
 * @property {string} name
 * @property {(level: Level) => string | number | null} value Returns the value to sort by.
 * @property {(level: Level, address: Address) => (Node | string)[]} cell
 */

/** @type {Column[]} */
const COLUMNS = [
  { key: "name", name: "Level", value: nameOf, cell: (level, address) => [button("link", () => address.open(level), ...withWholeNumbers(nameOf(level)))] },
  { key: "state", name: "Status", value: (level) => STATUSES.indexOf(level.status), cell: (level) => [statusBadge(level.status)] },
  { key: "length", name: "Length", value: (level) => level.length, cell: (level) => [lengthOf(level)] },
  { key: "gap", name: "Gap", value: gapOf, cell: (level) => [boundOf(level)] },
  { key: "difficulty", name: "Difficulty", value: (level) => level.difficulty, cell: (level) => [difficultyOf(level)] },
  { key: "time", name: "Time", value: (level) => level.seconds || null, cell: (level) => [timeOf(level)] },
  { key: "place", name: "File", value: placeOf, cell: (level) => withWholeNumbers(placeOf(level)) },
  { key: "note", name: "Note", value: (level) => noteOf(level) || null, cell: (level) => withWholeNumbers(noteOf(level)) },
];

/** The table of levels, which follows the filters and the order in the URL. */
class LevelTable {
  /** @param {Level[]} levels @param {Coverage} coverage @param {Address} address */
  constructor(levels, coverage, address) {
    this.levels = levels;
    this.coverage = coverage;
    this.address = address;
    /** The levels in each order that has been asked for. @type {Map<string, Level[]>} */
    this.orders = new Map();
    this.search = new Search(levels);
    /** @type {Level[]} */
    this.matches = [];
    /** The view that the rows were last drawn for, as JSON. */
    this.drawnFor = "";

    this.kinds = KINDS.filter((kind) => kind === ALL || coverage.run.census.some(kind.has));
    this.headings = COLUMNS.map(({ key, name }) => html("th", { scope: "col", class: key }, button("link", () => this.sortBy(key), name)));
    byId("columns").append(...this.headings);
    byId("left-out").textContent = coverage.summary();
    offer("game", Object.keys(coverage.run.summary.games));
    offer("file", new Set([...levels, ...coverage.run.curves].map(({ file }) => file)));

    const authors = new Set(levels.map(({ author }) => author).filter(Boolean));
    offer("author", [...authors].sort(NATURAL_ORDER.compare));
    byId("author-filter").hidden = authors.size === 0;
    byId("skip").addEventListener("click", () => {
      byId("levels").scrollIntoView();
      byId("search").focus({ preventScroll: true });
    });

    // The browser's Back button should undo a whole search, not each letter.
    byId("search").addEventListener("input", () => address.go({ q: inputById("search").value }, address.view.q ? "replaceState" : "pushState"));
    for (const id of ["show", "game", "file", "author"]) byId(id).addEventListener("change", () => address.go({ [id]: inputById(id).value }));
    byId("more-rows").addEventListener("click", () => this.showMore(MORE_ROWS));
    byId("all-rows").addEventListener("click", () => this.showMore(Infinity));
    address.follow((view) => this.show(view));
  }

  /**
   * Shows and focuses the row of the level at `place`, so that closing that level after a reload leads back to it.
   * @param {string} place
   */
  focusOn(place) {
    const row = this.matches.slice(0, MAX_ROWS_TO_RESTORE).findIndex((level) => placeOf(level) === place);
    this.addRows(Math.max(0, row + 1 - ROWS_AT_FIRST));
    byId("rows").children[row]?.querySelector("button")?.focus();
  }

  /** Sorts by a column, or reverses the order if the table is in ascending order by it already. @param {string} key */
  sortBy(key) {
    this.address.go({ sort: this.address.view.sort === key ? `-${key}` : key });
  }

  /**
   * Redraws the table for a view. Opening a level redraws nothing, so the rows and the focus stay.
   * @param {View} view
   */
  show(view) {
    const chosen = JSON.stringify({ ...view, level: "", step: "" });
    if (chosen === this.drawnFor) return;
    this.drawnFor = chosen;

    const filters = /** @type {const} */ (["game", "file", "author"]);
    const filtered = this.ordered(view.sort).filter((level) => filters.every((key) => !view[key] || level[key] === view[key]));
    const found = this.search.among(filtered, view.q);
    this.matches = found.filter(kindNamed(view.show).has);
    this.showControls(view, found);
    byId("partial").replaceChildren(...this.coverage.notice(view, this.matches));
    byId("rows").replaceChildren();
    this.addRows(ROWS_AT_FIRST);
  }

  /**
   * Updates the filters and the column headings to match the view.
   * @param {View} view @param {Level[]} found The levels that match all filters but the kind.
   */
  showControls(view, found) {
    const shown = kindNamed(view.show);
    /** @param {Kind} kind */
    const option = (kind) => {
      const count = found.filter(kind.has).length;
      const inRun = this.coverage.inRun(view, kind);
      const part = inRun === null ? " on this page" : ` of ${grouped(inRun)}`;
      return new Option(`${kind.label} (${grouped(count)}${this.coverage.covers(view, kind, count) ? "" : part})`, kind.key);
    };
    byId("show").replaceChildren(...[...new Set([...this.kinds, shown])].map(option));
    choose("show", shown.key);
    choose("game", view.game);
    choose("file", view.file);
    choose("author", view.author);
    if (inputById("search").value !== view.q) inputById("search").value = view.q;
    COLUMNS.forEach(({ key }, index) => {
      this.headings[index].ariaSort = { [key]: "ascending", [`-${key}`]: "descending" }[view.sort] ?? null;
    });
  }

  /**
   * Returns the levels in the order that `sort` names. Absent values come last in both directions.
   * @param {string} sort
   */
  ordered(sort) {
    const column = COLUMNS.find(({ key }) => key === sort.replace(/^-/, ""));
    if (!column) return this.levels;
    if (!this.orders.has(sort)) {
      const sign = sort.startsWith("-") ? -1 : 1;
      const keyed = this.levels.map((level) => ({ level, value: column.value(level) }));
      keyed.sort(({ value: a }, { value: b }) => {
        if (a === null || b === null) return Number(a === null) - Number(b === null);
        return sign * (typeof a === "number" && typeof b === "number" ? a - b : NATURAL_ORDER.compare(String(a), String(b)));
      });
      this.orders.set(sort, keyed.map(({ level }) => level));
    }
    return this.orders.get(sort) ?? [];
  }

  /** Adds up to `count` rows, and moves the keyboard's focus to the first of them. @param {number} count */
  showMore(count) {
    const first = byId("rows").childElementCount;
    this.addRows(count);
    byId("rows").children[first].querySelector("button")?.focus({ preventScroll: true });
  }

  /** Adds up to `count` more of the matching levels to the table. @param {number} count */
  addRows(count) {
    const rows = byId("rows");
    /** @param {Level} level */
    const row = (level) => html("tr", {}, ...COLUMNS.map(({ key, cell }) => html("td", { class: key }, ...cell(level, this.address))));
    rows.append(...this.matches.slice(rows.childElementCount, rows.childElementCount + count).map(row));
    const [shown, all] = [rows.childElementCount, this.matches.length];
    byId("matches").textContent = counted(all, "match", "matches") + (shown < all ? `, the first ${grouped(shown)} shown` : "");
    byId("more").hidden = shown === all;
  }
}

/**
 * Fills the select element with this id with "all" and the choices.
 * @param {string} id @param {Iterable<string>} choices
 */
function offer(id, choices) {
  byId(id).append(new Option("all", ""), ...[...choices].map((choice) => new Option(choice, choice)));
}

/**
 * Selects a value in a select element. The option is added if it is missing, because a URL may ask for anything.
 * @param {string} id @param {string} value
 */
function choose(id, value) {
  inputById(id).value = value;
  if (inputById(id).value !== value) byId(id).append(new Option(value, value, true, true));
}
