// The dialog that shows one level and plays its solution.

/** The dialog that shows the level named in the URL, and plays its solution. */
class Player {
  /** @param {Level[]} levels @param {Address} address */
  constructor(levels, address) {
    this.address = address;
    this.dialog = /** @type {HTMLDialogElement} */ (byId("player"));
    /** @type {{ game: Game, start: () => Board, board: Board, picture: BoardPicture, pitfalls: PitfallView, letters: string } | null} */
    this.shown = null;
    this.step = 0;
    this.timer = 0;

    byId("close").addEventListener("click", () => this.dialog.close());
    byId("play").addEventListener("click", () => (this.timer ? this.pause() : this.play()));
    byId("back").addEventListener("click", () => this.jump(this.step - 1));
    byId("forward").addEventListener("click", () => this.jump(this.step + 1));
    byId("step").addEventListener("input", () => this.jump(Number(inputById("step").value)));
    byId("speed").addEventListener("change", () => this.changeSpeed());
    this.dialog.addEventListener("close", () => {
      this.pause();
      if (address.view.level && !this.dialog.open) address.closeLevel();
    });
    this.dialog.addEventListener("keydown", (event) => {
      const step = event.target === byId("speed") ? undefined : placeAfterKey(event, this.step);
      if (step === undefined) return;
      event.preventDefault();
      this.jump(step);
    });
    address.follow(({ level: place, step }) => {
      if (place) this.open(levels.find((level) => placeOf(level) === place) ?? place, Math.trunc(Number(step)) || 0);
      else this.dialog.close();
    });
  }

  /**
   * Opens the dialog on a level.
   * @param {Level | string} level The level, or only its place if the page does not hold it.
   * @param {number} step
   */
  open(level, step) {
    this.shown = null;
    for (const id of ["player-place", "player-facts", "why", "stage", "marks", "copies"]) byId(id).replaceChildren();
    if (typeof level === "string") {
      byId("player-title").textContent = level;
      byId("stage").append("This page does not hold that level. If the run has it, this writes it in the page's folder:", commandBox(levelCommand(level)));
    } else {
      this.describe(level);
      this.draw(level);
    }
    this.startAt(step);
    if (!this.dialog.open) this.dialog.showModal();
    byId(byId("controls").hidden ? "close" : "play").focus();
  }

  /** Fills in the level's name, place and facts. @param {Level} level */
  describe(level) {
    const author = level.author ? `, by ${level.author}` : "";
    byId("player-title").replaceChildren(...withWholeNumbers(nameOf(level)));
    byId("player-place").append(...withWholeNumbers(`${level.file}, level ${level.number}, line ${level.line}${author}`));
    byId("player-facts").append(statusBadge(level.status), ...factsOf(level).map((fact) => ` · ${fact}`));
  }

  /** Shows the level's board or its faulty text, or else a command that prints its record. @param {Level} level */
  draw(level) {
    const { drawing, excerpt, game } = level;
    if (drawing) {
      const start = () => GAMES[game].board(drawing, level.rules);
      const board = start();
      const letters = board.solution;
      const pitfalls = new PitfallView(level, letters, (step) => this.jump(step));
      this.shown = { game, start, board, letters, pitfalls, picture: new BoardPicture(board) };
      byId("stage").append(this.shown.picture.element);
      byId("marks").append(level.moves && !letters ? "The solution is too long for this page; levels.csv has it." : marksOf(level, board));
      byId("copies").append(copyButton("Copy board", board.text()), ...(letters ? [copyButton("Copy solution", letters)] : []));
    } else if (excerpt) {
      byId("stage").append(excerptPicture(excerpt));
    } else if (level.status !== "invalid") {
      byId("stage").append("The page has no room for this board. In its folder, this writes the level's whole record:", commandBox(levelCommand(placeOf(level))));
    }
  }

  /** Sets the controls to a step of the solution, and hides them if there is none. @param {number} step */
  startAt(step) {
    byId("controls").hidden = !this.shown?.letters;
    inputById("step").max = String(this.shown?.letters.length ?? 0);
    this.step = 0;
    this.jump(step);
  }

  /** Pauses, and shows the board after `step` moves. @param {number} step */
  jump(step) {
    this.pause();
    this.goTo(step);
  }

  /** Shows the board after `wanted` moves, clamped to the solution's length, without pausing. @param {number} wanted */
  goTo(wanted) {
    if (!this.shown) return;
    const { start, letters, picture, pitfalls } = this.shown;
    const step = Math.max(0, Math.min(wanted, letters.length));
    if (step < this.step) [this.shown.board, this.step] = [start(), 0];
    for (; this.step < step; this.step++) this.shown.board.move(letters[this.step]);
    picture.show(this.shown.board);
    picture.drawArrows(pitfalls.show(step));
    this.address.saveStep(step);
    inputById("step").value = String(step);
    byId("position").textContent = `${step} / ${letters.length}${this.shown.board.isSolved() ? ", solved" : ""}`;
    byId("letters").replaceChildren(html("b", {}, letters.slice(0, step)), letters.slice(step));
  }

  play() {
    if (!this.shown) return;
    const { game, letters } = this.shown;
    const advance = () => (this.step + 1 < letters.length ? this.goTo(this.step + 1) : this.jump(letters.length));
    if (this.step === letters.length) this.goTo(0);
    this.timer = window.setInterval(advance, GAMES[game].millisecondsPerMove / Number(inputById("speed").value));
    byId("play").textContent = "Pause";
  }

  changeSpeed() {
    this.dialog.style.setProperty("--speed", inputById("speed").value);
    if (!this.timer) return;
    this.pause();
    this.play();
  }

  pause() {
    window.clearInterval(this.timer);
    this.timer = 0;
    byId("play").textContent = "Play";
  }
}

/** Returns the phrases that the dialog shows about a level's result. @param {Level} level */
function factsOf(level) {
  /** @param {number} count @param {string} unit */
  const lengthIn = (count, unit) => inUnits(count, unit) + (level.status === "solved" && unit === level.unit ? ", optimal" : "");
  const facts = [
    level.pushes !== null && lengthIn(level.pushes, "pushes"),
    level.moves !== null && lengthIn(level.moves, GAMES[level.game].moveUnit),
    level.status !== "solved" && boundOf(level),
    level.difficulty !== null && `difficulty ${difficultyOf(level)}`,
    level.original && `the same puzzle as ${level.original}`,
    level.detail,
    level.game === "curling" && iceRules(level.rules),
  ];
  return facts.filter(Boolean);
}

/**
 * Returns a sentence that explains the marks on a board, or an empty string if it has none.
 * @param {Level} level @param {Board} board
 */
function marksOf({ status }, { marks, marksAreCutShort, width, boxes }) {
  if (!marks.length) return "";
  const places = marks.slice(0, 8).map((cell) => `[${Math.floor(cell / width) + 1}, ${(cell % width) + 1}]`);
  const where = places.join(", ") + (marks.length > places.length ? " and so on" : "");
  if (status === "invalid") return `The fault is ${marks.length === 1 ? "at" : "among"} ${where} (row, column).`;
  if (!boxes.includes(marks[0])) return `The marked goal, at ${where}, is walled off.`;
  if (marks.length === 1) return `The marked box, at ${where}, cannot reach a goal.`;
  const fewer = marksAreCutShort ? " Fewer might do: puzzlemill check looks further." : "";
  return `The marked boxes, at ${where}, cannot all reach goals, even by themselves.${fewer}`;
}
