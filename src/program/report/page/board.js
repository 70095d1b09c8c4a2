// A board: moved by the rules, and written as text.

/** @type {Record<string, [number, number]>} */
const STEPS = { u: [0, -1], d: [0, 1], l: [-1, 0], r: [1, 0] };

class Board {
  /** @param {Drawing} drawing @param {Game} game @param {Rules} rules */
  constructor([, width, height, hasImpliedBorder, walls, pieces, goals, players, solution, marks, marksAreCutShort], game, rules) {
    const bits = fromBase64(walls);
    this.width = width;
    this.height = height;
    this.cells = Array.from({ length: width * height }, (_, cell) => cell);
    this.isCurling = game === "curling";
    this.rules = rules;
    this.hasRim = this.isCurling ? rules.edge === "wall" : Boolean(hasImpliedBorder);
    this.walls = new Set(this.cells.filter((cell) => (bits[cell >> 3] >> (cell & 7)) & 1));
    this.goals = new Set(goals);
    this.boxes = this.isCurling ? [] : [...pieces];
    /** The player or the stone. An invalid level may have any number. */
    this.movers = [...(this.isCurling ? pieces : players)];
    this.solution = solution;
    this.marks = marks;
    this.marksAreCutShort = Boolean(marksAreCutShort);
  }

  /** The next cell that way, or -1 off the board. @param {number} cell @param {string} letter */
  next(cell, letter) {
    const [dx, dy] = STEPS[letter.toLowerCase()];
    const [x, y] = [(cell % this.width) + dx, Math.floor(cell / this.width) + dy];
    return x >= 0 && y >= 0 && x < this.width && y < this.height ? y * this.width + x : -1;
  }

  /** Makes one move of a solution that is known to be legal. @param {string} letter */
  move(letter) {
    let ahead = this.next(this.movers[0], letter);
    if (!this.isCurling) {
      const box = this.boxes.indexOf(ahead);
      if (box >= 0) this.boxes[box] = this.next(ahead, letter);
      this.movers[0] = ahead;
      return;
    }
    while (ahead >= 0 && !this.walls.has(ahead)) {
      this.movers[0] = ahead;
      if (this.goals.has(ahead)) return;
      ahead = this.next(ahead, letter);
    }
    if (this.rules.blocks === "break") this.walls.delete(ahead);
  }

  isSolved() {
    return (this.isCurling ? this.movers : this.boxes).every((cell) => this.goals.has(cell));
  }

  /** The cells to paint as floor: all of a grid, but of a walled room only the inside. */
  ground() {
    if (this.isCurling || this.hasRim) return this.cells;
    const inside = new Set(this.movers);
    for (const cell of inside) {
      for (const next of Object.keys(STEPS).map((letter) => this.next(cell, letter))) {
        if (next >= 0 && !this.walls.has(next)) inside.add(next);
      }
    }
    return [...inside];
  }

  /** As the program reads it: a digit grid for curling, and XSB for push. */
  text() {
    const glyphs = this.cells.map((cell) => this.glyph(cell));
    const rows = Array.from({ length: this.height }, (_, y) => glyphs.slice(y * this.width, (y + 1) * this.width));
    if (this.isCurling) return `${this.width} ${this.height}\n${rows.map((row) => `${row.join(" ")}\n`).join("")}`;
    const lines = rows.map((row) => row.join(""));
    const wall = "#".repeat(this.width + 2);
    const walled = this.hasRim ? [wall, ...lines.map((line) => `#${line}#`), wall] : lines;
    // A row without a wall could be taken for a blank line.
    return walled.map((line) => `${line.includes("#") ? line.trimEnd() : line.replaceAll(" ", "-")}\n`).join("");
  }

  /** @param {number} cell */
  glyph(cell) {
    const isGoal = Number(this.goals.has(cell));
    if (this.walls.has(cell)) return this.isCurling ? "1" : "#";
    if (this.movers.includes(cell)) return this.isCurling ? "2" : "@+"[isGoal];
    if (this.boxes.includes(cell)) return "$*"[isGoal];
    return (this.isCurling ? "03" : " .")[isGoal];
  }
}
