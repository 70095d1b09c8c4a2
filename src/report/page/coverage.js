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
    this.wholeFiles = new Set(unbroken.map((level) => level.file));
    if (!this.isWhole) this.wholeFiles.delete(unbroken.at(-1)?.file ?? "");
    this.undrawn = levels.filter((level) => !level.drawing && level.status !== "invalid").length;
  }

  summary() {
    const undrawn = this.undrawn ? ` It has no room for the boards of ${counted(this.undrawn, "level")}.` : "";
    if (this.isWhole) return `Choose a level to see its board and play its solution.${undrawn}`;
    const others = "the hardest, the slowest, and some of each kind that needs attention";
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

  /** Nothing if no match can be missing. @param {View} view @param {number} matches */
  notice(view, matches) {
    const kind = kindNamed(view.show);
    if (this.covers(view, kind, matches)) return [];
    const inRun = this.inRun(view, kind);
    const part = inRun === null
      ? `This covers only the ${counted(this.held, "level")} on the page, of ${grouped(this.run.summary.levels)}.`
      : `The run has ${grouped(inRun)}, and the page only ${grouped(matches)} of them.`;
    return [`${part} For all of them, run this in the page's folder:`, commandBox(exportCommand(view))];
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

/** @param {View} view */
function exportCommand({ q, show, game, file }) {
  const { statuses, pattern } = kindNamed(show);
  // A level without a title goes by a name that only the page gives it.
  const [, number, name] = q.match(/^\s*No\. (\d+) of (.+)/i) ?? [];
  const words = number ? [`${name}","level":${number},`] : wordsOf(q).map((word) => JSON.stringify(word).slice(1, -1));
  const parts = [
    "puzzlemill export .",
    statuses !== STATUSES && `--status ${statuses.join(",")}`,
    game && `--game ${shellWord(game)}`,
    pattern && `| grep -E ${shellWord(pattern)}`,
    file && `| grep -F ${shellWord(fileInJson(file))}`,
    ...words.map((word) => `| grep -iFe ${shellWord(word.replace(/:(\d+)$/, '","level":$1,'))}`),
  ];
  return parts.filter(Boolean).join(" ");
}

/** @param {Level} level */
function levelCommand({ file, number }) {
  return `puzzlemill export . | grep -F ${shellWord(`${fileInJson(file)},"level":${number},`)}`;
}

/** @param {string} command */
function commandBox(command) {
  return html("div", { class: "command" }, html("code", {}, command), copyButton("Copy", command));
}
