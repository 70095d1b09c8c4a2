// Decodes the embedded data into levels.

/** @param {string} text */
function fromBase64(text) {
  const characters = atob(text);
  return new Uint8Array(characters.length).map((_, at) => characters.charCodeAt(at));
}

/**
 * Returns the values of all blocks as one list, inflating the blocks that are deflated.
 * @template T
 * @param {Block<T>[]} blocks
 * @returns {Promise<T[]>}
 */
async function unpacked(blocks) {
  /** @param {Block<T>} block */
  const unpack = (block) => {
    if (typeof block !== "string") return block;
    const deflated = /** @type {ReadableStream} */ (new Response(fromBase64(block)).body);
    return new Response(deflated.pipeThrough(new DecompressionStream("deflate"))).json();
  };
  return (await Promise.all(blocks.map(unpack))).flat();
}

/**
 * Converts a level's embedded array into an object with named fields.
 * @param {Facts} facts @param {Run} run @returns {Level}
 */
function toLevel(facts, run) {
  const [index, file, number, line, title, author, [game, ownRules], [status, hasGained], reason, ownDetail, ...results] = facts;
  const [lowerBound, moves, pushes, nanoseconds, score, original] = results;
  const [code, explanation] = reason === null ? [null, ""] : run.reasons[reason];
  const unit = run.summary.games[run.games[game]].objective.split("-")[0];
  return {
    index, file, number, line, title, author, lowerBound, moves, pushes, unit,
    game: run.games[game],
    rules: ownRules ?? run.summary.options,
    status: run.statuses[status],
    reason: code,
    detail: ownDetail || explanation,
    length: unit === "pushes" ? pushes : moves,
    seconds: nanoseconds / 1e9,
    difficulty: score && score[0] / 10,
    grade: score && run.grades[score[1]],
    isEstimate: Boolean(score?.[2]),
    surprisal: score && score[3] && score[3] / 100,
    hasGained: Boolean(hasGained),
    isDuplicate: original !== null,
    original: original && original.join(":"),
  };
}

/** Returns the run's data and the page's levels, in the run's order. */
async function load() {
  /** @type {Embedded} */
  const { run, facts, drawings, pitfalls } = JSON.parse(byId("embedded").textContent ?? "");
  const byIndex = new Map((await unpacked(facts)).map((each) => [each[0], toLevel(each, run)]));
  for (const drawing of await unpacked(drawings)) {
    const level = byIndex.get(drawing[0]);
    if (level) Object.assign(level, drawing.length === 3 ? { excerpt: drawing } : { drawing });
  }
  for (const found of await unpacked(pitfalls)) {
    const level = byIndex.get(found[0]);
    if (level) level.pitfalls = found;
  }
  return { run, levels: [...byIndex.values()].sort((a, b) => a.index - b.index) };
}
