// What the page holds of a run, and the commands that give the rest.

class Coverage {
  /** @param {Run} run @param {Level[]} levels */
  constructor(run, levels) {
    this.run = run;
    this.held = levels.length;
    this.isWhole = levels.length === run.summary.levels;
    const firstGap = levels.findIndex((level, place) => level.index !== place);
    const unbroken = firstGap < 0 ? levels : levels.slice(0, firstGap);
    this.first = unbroken.length;
    this.wholeFiles = new Set(unbroken.slice(0, run.levels_in_whole_files).map((level) => level.file));
    if (unbroken.length < run.levels_in_whole_files) this.wholeFiles.delete(unbroken.at(-1)?.file ?? "");
    this.undrawn = levels.filter((level) => !level.drawing && level.status !== "invalid").length;
  }

  summary() {
    const undrawn = this.undrawn ? ` The page has no room for ${counted(this.undrawn, "board")}.` : "";
    if (this.isWhole) return `Choose a level to see its board and play its solution.${undrawn}`;
    const others = "the hardest, the slowest, and some of every other kind";
    const held = `${grouped(this.held)} of the run's ${counted(this.run.summary.levels, "level")}`;
    return `This table holds ${held}: the first ${grouped(this.first)}, ${others}.${undrawn} The counts and histograms above cover the whole run.`;
  }

  /** How many levels of the run the filters would choose, if that can be known. @param {View} view @param {Kind} kind */
  inRun({ q, file, game }, kind) {
    if (q.trim() || file) return null;
    return countInRun(this.run, (each) => kind.has(each) && (!game || each.game === game));
  }

  /** Whether the run has no match but those on the page. @param {View} view @param {Kind} kind @param {number} matches */
  covers(view, kind, matches) {
    return this.isWhole || this.wholeFiles.has(view.file) || this.inRun(view, kind) === matches;
  }

  /** Nothing if no match can be missing. @param {View} view @param {Level[]} matches */
  notice(view, matches) {
    const kind = kindNamed(view.show);
    if (this.covers(view, kind, matches.length)) return [];
    const inRun = this.inRun(view, kind);
    const part = inRun === null
      ? `This covers only the ${counted(this.held, "level")} on the page, of ${grouped(this.run.summary.levels)}.`
      : `The run has ${grouped(inRun)}, and the page only ${grouped(matches.length)} of them.`;
    const words = wordsOf(view.q);
    // The records have the names, but not the page's other words.
    const isByName = matches.every((level) => words.every((word) => `${nameOf(level)} ${placeOf(level)}`.toLowerCase().includes(word)));
    const gives = !words.length ? "all of them" : isByName ? "all whose title or place fits" : "all records to search through";
    return [`${part} In the page's folder, this writes ${gives}:`, commandBox(exportCommand({ ...view, q: isByName ? view.q : "" }))];
  }
}

/** @param {string} text */
function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** As it stands in a record, of which a long one has kept only its end. @param {string} file */
function fileInJson(file) {
  return file.startsWith("…") ? JSON.stringify(file.slice(1)).slice(1) : `{"file":${JSON.stringify(file)}`;
}

/** For `grep -E`, each of which a record must match. @param {string} query */
function namePatterns(query) {
  /** @param {string} text */
  const literal = (text) => escapedForPattern(JSON.stringify(text).slice(1, -1));
  const anyText = '([^"\\]|\\\\.)*';
  // A level without a title goes by a name that only the page gives it.
  const [, number, name = ""] = query.trim().match(/^No\. (\d+)(?: of (.+))?$/i) ?? [];
  if (number) return [`"file":"${anyText}${literal(name)}${anyText}","level":${number},`];
  return wordsOf(query).map((word) => {
    const [, file, level] = word.match(/^(.*):(\d+)$/) ?? [];
    return level ? `${literal(file)}","level":${level},` : `"(file|title)":"${anyText}${literal(word)}`;
  });
}

/** @param {View} view */
function exportCommand({ q, show, game, file }) {
  const { statuses, pattern } = kindNamed(show);
  const parts = [
    "puzzlemill export .",
    statuses !== STATUSES && `--status ${statuses.join(",")}`,
    game && `--game ${shellWord(game)}`,
    pattern && `| grep -E ${shellWord(pattern)}`,
    file && `| grep -F ${shellWord(fileInJson(file))}`,
    ...namePatterns(q).map((each) => `| grep -iEe ${shellWord(each)}`),
  ];
  return parts.filter(Boolean).join(" ");
}

/** @param {string} place */
function levelCommand(place) {
  const colon = place.lastIndexOf(":");
  return `puzzlemill export . | grep -F ${shellWord(`${fileInJson(place.slice(0, colon))},"level":${place.slice(colon + 1)},`)}`;
}

/** @param {string} command */
function commandBox(command) {
  return html("div", { class: "command" }, html("code", {}, command), copyButton("Copy", command));
}
