// Draws a board, or shows the text that could not be made into one.

/** The thickness, in cells, of the frame around a board whose edge acts as a wall. */
const RIM = 0.3;

/** An SVG picture of a board, which can be updated as a solution is played. */
class BoardPicture {
  /** @param {Board} board */
  constructor(board) {
    const { width, height } = board;
    const rim = board.hasRim ? RIM : 0;
    const frame = { x: -rim, y: -rim, width: width + 2 * rim, height: height + 2 * rim };
    /** @param {number} cell */
    const goal = (cell) => this.placed(svg("circle", { class: "goal", cx: 0.5, cy: 0.5, r: GAMES[board.game].goalRadius }), cell);
    /** @param {number} cell */
    const mark = (cell) => this.placed(svg("path", { class: "mark", d: "M.06.06h.88v.88h-.88zM.3.3l.4.4m0-.4l-.4.4" }), cell);
    this.width = width;
    /** The last state that was shown, with its number of walls. States are numbered from 1. */
    this.latest = { number: 0, walls: 0 };
    /** The number of the state whose walls are drawn. */
    this.drawnNumber = 0;
    this.walls = svg("path", { class: "walls" });
    this.boxes = board.boxes.map(() => svg("rect", { class: "box", x: 0.12, y: 0.12, width: 0.76, height: 0.76, rx: 0.14 }));
    this.movers = board.movers.map(() => svg("circle", { class: "mover", cx: 0.5, cy: 0.5, r: 0.34 }));
    this.arrows = svg("g");
    this.element = svg(
      "svg",
      {
        class: `board ${board.game}`,
        viewBox: Object.values(frame).join(" "),
        role: "img",
        "aria-label": `A board of ${width} by ${height} cells`,
      },
      ...(rim ? [svg("rect", { class: "walls", rx: 0.2, ...frame })] : []),
      svg("path", { class: "ground", d: this.squares(board.ground(), 0) }),
      this.walls,
      ...[...board.goals].map(goal),
      ...this.boxes,
      ...this.movers,
      ...board.marks.map(mark),
      this.arrows,
    );
    this.show(board);
  }

  /** Moves an SVG element to a cell, and returns it. @param {SVGElement} piece @param {number} cell */
  placed(piece, cell) {
    piece.style.transform = `translate(${cell % this.width}px, ${Math.floor(cell / this.width)}px)`;
    return piece;
  }

  /**
   * Returns SVG path data with a square on each cell, shrunk by `inset` on every side.
   * @param {Iterable<number>} cells @param {number} inset
   */
  squares(cells, inset) {
    const side = 1 - 2 * inset;
    /** @param {number} cell */
    const square = (cell) => `M${(cell % this.width) + inset} ${Math.floor(cell / this.width) + inset}h${side}v${side}h-${side}z`;
    return [...cells].map(square).join("");
  }

  /** Replaces the arrows with one for each of these moves. @param {LosingMove[]} moves */
  drawArrows(moves) {
    /** @param {LosingMove} move */
    const arrow = ([cell, letter]) => {
      const [dx, dy] = STEPS[letter];
      const turned = `matrix(${dx} ${dy} ${-dy} ${dx} 0.5 0.5)`;
      return this.placed(svg("g", {}, svg("path", { class: "arrow", d: "M.12-.08h.4v-.18l.36.26l-.36.26v-.18h-.4z", transform: turned })), cell);
    };
    this.arrows.replaceChildren(...moves.map(arrow));
  }

  /** Updates the picture to the board's current state. A block stays until the stone has hit it. @param {Board} board */
  show(board) {
    board.movers.forEach((cell, index) => this.placed(this.movers[index], cell));
    board.boxes.forEach((cell, index) => this.placed(this.boxes[index], cell).classList.toggle("home", board.goals.has(cell)));

    const state = { number: this.latest.number + 1, walls: board.walls.size };
    const hasLostAWall = state.walls < this.latest.walls;
    const path = this.squares(board.walls, GAMES[board.game].wallInset);
    const drawWalls = () => {
      if (state.number < this.drawnNumber) return;
      this.drawnNumber = state.number;
      this.walls.setAttribute("d", path);
    };
    this.latest = state;
    const slides = hasLostAWall ? this.movers.flatMap((mover) => mover.getAnimations()) : [];
    if (slides.length) void Promise.allSettled(slides.map((slide) => slide.finished)).then(drawWalls);
    else drawWalls();
  }
}

/**
 * Returns an element with the text that is no board, in which the character at fault is marked.
 * @param {Excerpt} excerpt
 */
function excerptPicture([, text, blamed]) {
  /** @param {string} line @param {number} row */
  const parts = (line, row) => {
    const characters = [...line.replaceAll("\t", "→")];
    if (row !== blamed?.[0]) return [...characters, "\n"];
    const column = Math.min(blamed[1], characters.length);
    return [...characters.slice(0, column), html("mark", {}, characters[column] ?? " "), ...characters.slice(column + 1), "\n"];
  };
  const picture = html("pre", {}, ...text.split("\n").flatMap(parts));
  picture.normalize();
  return picture;
}
