// Works out how much of a run the page holds, and builds the commands that export the rest.

/** Knows which of the run's levels are on the page, and says so where a list may be incomplete. */
class Coverage {
  /** @param {Run} run @param {Level[]} levels */
  constructor(run, levels) {
    this.run = run;
    /** The number of levels on the page. */
    this.held = levels.length;
    this.isWhole = levels.length === run.summary.levels;
    const firstGap = levels.findIndex((level, place) => level.index !== place);
    const unbroken = firstGap < 0 ? levels : levels.slice(0, firstGap);
    /** The number of levels from the run's start that the page holds without a gap. */
    this.first = unbroken.length;
    /** The files of which the page holds every level. */
    this.wholeFiles = new Set(unbroken.slice(0, run.levels_in_whole_files).map((level) => level.file));
    if (unbroken.length < run.levels_in_whole_files) this.wholeFiles.delete(unbroken.at(-1)?.file ?? "");
    /** The number of valid levels whose boards were left out. */
    this.undrawn = levels.filter((level) => !level.drawing && level.status !== "invalid").length;
  }

  /** Returns the sentences above the table that say which levels it holds. */
  summary() {
    const undrawn = this.undrawn ? ` The page has no room for ${counted(this.undrawn, "board")}.` : "";
    if (this.isWhole) return `Choose a level to see its board and play its solution.${undrawn}`;
    const others = "the hardest, the slowest, and some of every other kind";
    const held = `${grouped(this.held)} of the run's ${counted(this.run.summary.levels, "level")}`;
    return `This table holds ${held}: the first ${grouped(this.first)}, ${others}.${undrawn} The counts and histograms above cover the whole run.`;
  }

  /**
   * Returns how many levels of the whole run match the filters, or null if a search, a file or an author hides that.
   * @param {View} view @param {Kind} kind
   */
  inRun({ q, file, author, game }, kind) {
    if (q.trim() || file || author) return null;
    return countInRun(this.run, (each) => kind.has(each) && (!game || each.game === game));
  }

  /**
   * Returns true if the page is known to hold all of the run's matches, of which it has `matches`.
   * @param {View} view @param {Kind} kind @param {number} matches
   */
  covers(view, kind, matches) {
    return this.isWhole || this.wholeFiles.has(view.file) || this.inRun(view, kind) === matches;
  }

  /**
   * Returns a warning with an export command if matches may be missing from the page, or else an empty list.
   * @param {View} view @param {Level[]} matches
   */
  notice(view, matches) {
    const kind = kindNamed(view.show);
    if (this.covers(view, kind, matches.length)) return [];
    const inRun = this.inRun(view, kind);
    const part = inRun === null
      ? `This covers only the ${counted(this.held, "level")} on the page, of ${grouped(this.run.summary.levels)}.`
      : `The run has ${grouped(inRun)}, and the page only ${grouped(matches.length)} of them.`;
    if (kind.key === "gained") return [`${part} With a copy of the earlier run's folder, puzzlemill diff lists them all.`];
    const words = wordsOf(withPlainNumbers(folded(view.q)));
    // The exported records have titles and places, but not the other words that the page shows.
    const isByName = matches.every((level) => words.every((word) => searchedNames(level).includes(word)));
    const gives = !words.length ? "all of them" : isByName ? "all whose title or place fits" : "all records to search through";
    return [`${part} In the page's folder, this writes ${gives}:`, commandBox(exportCommand({ ...view, q: isByName ? view.q : "" }))];
  }
}

/** Quotes text as one word for a POSIX shell. @param {string} text */
function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * Returns the text that names this file in a JSON record. Of a shortened path, only the end can be matched.
 * @param {string} file
 */
function fileInJson(file) {
  return file.startsWith("…") ? JSON.stringify(file.slice(1)).slice(1) : `{"file":${JSON.stringify(file)}`;
}

/**
 * Returns the text that names this author in a JSON record. Of a shortened name, only the start can be matched.
 * @param {string} author
 */
function authorInJson(author) {
  return `"author":${JSON.stringify(author).replace(/…"$/, "")}`;
}

/**
 * Returns the `grep -E` patterns that a JSON record must all match to fit the search query by title or place.
 * @param {string} query
 */
function namePatterns(query) {
  /** @param {string} text */
  const literal = (text) => escapedForPattern(JSON.stringify(text).slice(1, -1));
  const anyText = '([^"\\]|\\\\.)*';
  // "No. 7 of pack.txt" is a name that only the page gives a level.
  const words = wordsOf(withPlainNumbers(query.normalize()).replace(/(#\d+) of /i, "$1 "));
  return words.map((word) => {
    const [, number] = word.match(/^#(\d+)$/) ?? [];
    if (number) return `"level":${number},|"title":"${anyText}(level|no\\.?|#) *${number}[^0-9]`;
    const [, file, level] = word.match(/^(.*):(\d+)$/) ?? [];
    return level ? `${literal(file)}","level":${level},` : `"(file|title)":"${anyText}${literal(word)}`;
  });
}

/** Returns a shell command that prints the records of all levels that match the view's filters. @param {View} view */
function exportCommand({ q, show, game, file, author }) {
  const { statuses, pattern } = kindNamed(show);
  const parts = [
    "puzzlemill export .",
    statuses !== STATUSES && `--status ${statuses.join(",")}`,
    game && `--game ${shellWord(game)}`,
    pattern && `| grep -E ${shellWord(pattern)}`,
    file && `| grep -F ${shellWord(fileInJson(file))}`,
    author && `| grep -F ${shellWord(authorInJson(author))}`,
    ...namePatterns(q).map((each) => `| grep -iEe ${shellWord(each)}`),
  ];
  return parts.filter(Boolean).join(" ");
}

/** Returns a shell command that prints the record of the level at `file:number`. @param {string} place */
function levelCommand(place) {
  const colon = place.lastIndexOf(":");
  return `puzzlemill export . | grep -F ${shellWord(`${fileInJson(place.slice(0, colon))},"level":${place.slice(colon + 1)},`)}`;
}

/** Returns an element that shows a command with a button to copy it. @param {string} command */
function commandBox(command) {
  return html("div", { class: "command" }, html("code", {}, command), copyButton("Copy", command));
}
