// A board's state, its moves and its text, with one class for each game.

/** The change of column and row for each letter of a move. @type {Record<string, [number, number]>} */
const STEPS = { u: [0, -1], d: [0, 1], l: [-1, 0], r: [1, 0] };

/** @typedef {PushBoard | CurlingBoard} Board */

/** The parts of a board that all games have. Cells are numbered in reading order. */
class Grid {
  /** @param {Drawing} drawing */
  constructor([, width, height, , walls, , goals, , solution, marks, marksAreCutShort]) {
    const bits = fromBase64(walls);
    this.width = width;
    this.height = height;
    this.cells = Array.from({ length: width * height }, (_, cell) => cell);
    this.walls = new Set(this.cells.filter((cell) => (bits[cell >> 3] >> (cell & 7)) & 1));
    this.goals = new Set(goals);
    this.solution = solution;
    /** The cells at fault in an invalid or unsolvable level. */
    this.marks = marks;
    this.marksAreCutShort = Boolean(marksAreCutShort);
  }

  /**
   * Returns the neighbouring cell in the letter's direction, or -1 if that is off the board.
   * @param {number} cell @param {string} letter
   */
  next(cell, letter) {
    const [dx, dy] = STEPS[letter.toLowerCase()];
    const [x, y] = [(cell % this.width) + dx, Math.floor(cell / this.width) + dy];
    return x >= 0 && y >= 0 && x < this.width && y < this.height ? y * this.width + x : -1;
  }

  /** Returns the board's rows, with each cell as its character. @param {(cell: number) => string} glyph */
  rows(glyph) {
    const glyphs = this.cells.map(glyph);
    return Array.from({ length: this.height }, (_, y) => glyphs.slice(y * this.width, (y + 1) * this.width));
  }
}

/** A Sokoban board on which a solution can be played. */
class PushBoard extends Grid {
  /** @param {Drawing} drawing */
  constructor(drawing) {
    super(drawing);
    const [, , , hasImpliedBorder, , pieces, , players] = drawing;
    this.game = /** @type {Game} */ ("push");
    /** Whether the edge acts as a wall that is not among the cells. */
    this.hasRim = Boolean(hasImpliedBorder);
    this.boxes = [...pieces];
    /** The player's cell. An invalid level may have any number of players. */
    this.movers = [...players];
  }

  /** Makes one step or push of a solution that is known to be legal. @param {string} letter */
  move(letter) {
    const ahead = this.next(this.movers[0], letter);
    const box = this.boxes.indexOf(ahead);
    if (box >= 0) this.boxes[box] = this.next(ahead, letter);
    this.movers[0] = ahead;
  }

  isSolved() {
    return this.boxes.every((cell) => this.goals.has(cell));
  }

  /** Returns the cells to paint as floor: all of a board with a rim, but only the inside of a walled room. */
  ground() {
    if (this.hasRim) return this.cells;
    const inside = new Set(this.movers);
    for (const cell of inside) {
      for (const next of Object.keys(STEPS).map((letter) => this.next(cell, letter))) {
        if (next >= 0 && !this.walls.has(next)) inside.add(next);
      }
    }
    return [...inside];
  }

  /** Returns the board in XSB, which the program can read. */
  text() {
    const lines = this.rows((cell) => this.glyph(cell)).map((row) => row.join(""));
    const wall = "#".repeat(this.width + 2);
    const walled = this.hasRim ? [wall, ...lines.map((line) => `#${line}#`), wall] : lines;
    // A row without a wall could be taken for a blank line.
    return walled.map((line) => `${line.includes("#") ? line.trimEnd() : line.replaceAll(" ", "-")}\n`).join("");
  }

  /** Returns a cell's character in XSB. @param {number} cell */
  glyph(cell) {
    const isGoal = Number(this.goals.has(cell));
    if (this.walls.has(cell)) return "#";
    if (this.movers.includes(cell)) return "@+"[isGoal];
    if (this.boxes.includes(cell)) return "$*"[isGoal];
    return " ."[isGoal];
  }
}

/** A curling board on which a solution can be played. Its walls are the blocks. */
class CurlingBoard extends Grid {
  /** @param {Drawing} drawing @param {Rules} rules */
  constructor(drawing, rules) {
    super(drawing);
    const [, , , , , pieces] = drawing;
    this.game = /** @type {Game} */ ("curling");
    this.blocksBreak = rules.blocks === "break";
    /** Whether the edge acts as a wall that is not among the cells. */
    this.hasRim = rules.edge === "wall";
    /** @type {number[]} */
    this.boxes = [];
    /** The stone's cell. An invalid level may have any number of stones. */
    this.movers = [...pieces];
  }

  /** Makes one throw of a solution that is known to be legal. @param {string} letter */
  move(letter) {
    let ahead = this.next(this.movers[0], letter);
    while (ahead >= 0 && !this.walls.has(ahead)) {
      this.movers[0] = ahead;
      if (this.goals.has(ahead)) return;
      ahead = this.next(ahead, letter);
    }
    if (this.blocksBreak) this.walls.delete(ahead);
  }

  isSolved() {
    return this.movers.every((cell) => this.goals.has(cell));
  }

  /** Returns the cells to paint as ice, which are all of them. */
  ground() {
    return this.cells;
  }

  /** Returns the board as a digit grid with its header, which the program can read. */
  text() {
    const lines = this.rows((cell) => this.glyph(cell)).map((row) => `${row.join(" ")}\n`);
    return `${this.width} ${this.height}\n${lines.join("")}`;
  }

  /** Returns a cell's digit. @param {number} cell */
  glyph(cell) {
    if (this.walls.has(cell)) return "1";
    if (this.movers.includes(cell)) return "2";
    return this.goals.has(cell) ? "3" : "0";
  }
}

/**
 * How the page shows one game.
 * @typedef {object} GameStyle
 * @property {string} title The heading of the game's section.
 * @property {string} moveUnit What the letters of a solution are called.
 * @property {string} choiceName What the naive player chooses at each turn.
 * @property {string} oddsAre How the chance from the surprisal stands to the true one. Curling counts unexplored throws as lost.
 * @property {number} millisecondsPerMove How fast a solution is played.
 * @property {number} goalRadius The radius of a goal, in cells.
 * @property {number} wallInset The gap around a wall, in cells.
 * @property {(drawing: Drawing, rules: Rules) => Board} board Returns a new board at its start.
 * @property {(game: GameSummary, levels: Level[]) => string} describeRules Returns the levels' rules in words.
 */

/** All that differs by game. The type check fails if a game is missing. @type {Record<Game, GameStyle>} */
const GAMES = {
  curling: {
    title: "Curling",
    moveUnit: "throws",
    choiceName: "throw",
    oddsAre: "at least",
    millisecondsPerMove: 600,
    goalRadius: 0.38,
    wallInset: 0.0625,
    board: (drawing, rules) => new CurlingBoard(drawing, rules),
    describeRules: (_, levels) => [...new Set(levels.map((level) => iceRules(level.rules)))].join("; or "),
  },
  push: {
    title: "Push",
    moveUnit: "moves",
    choiceName: "push",
    oddsAre: "roughly",
    millisecondsPerMove: 130,
    goalRadius: 0.19,
    wallInset: 0,
    board: (drawing) => new PushBoard(drawing),
    describeRules: ({ objective }) => `fewest ${objective.replace("-", ", then fewest ")}`,
  },
};
