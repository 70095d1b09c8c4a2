// Fills the page from its embedded data.

/** Fills the page's title, its header and its footer. @param {Summary} summary */
function fillHeader({ options, levels, reused, files, wall_seconds, version, difficulty_version }) {
  const corpus = options.paths.slice(0, 3).join(", ") + (options.paths.length > 3 ? ", …" : "");
  const { count, held } = options.shards;
  const facts = [
    `${counted(levels, "level")} in ${counted(files, "file")}`,
    `${held.length > 1 ? "the longest shard took" : "run in"} ${duration(wall_seconds)}`,
    reused && `${counted(reused, "result")} from earlier runs`,
    held.length < count && (held.length === 1 ? `shard ${held[0]} of ${count}` : `${held.length} of ${count} shards`),
  ];
  byId("corpus").textContent = corpus === "-" ? "Standard input" : corpus;
  document.title = `${corpus} · puzzlemill report`;
  byId("facts").textContent = facts.filter(Boolean).join(" · ");
  byId("about").textContent = `Written by puzzlemill ${version}, difficulty version ${difficulty_version}. Solved and unsolvable are proofs; a limit never is.`;
}

async function fillPage() {
  const { run, levels } = await load();
  const address = new Address();
  const coverage = new Coverage(run, levels);
  fillHeader(run.summary);
  fillVerdict(run, levels, address);
  const games = /** @type {Game[]} */ (Object.keys(run.summary.games));
  byId("games").append(...games.map((name) => gameSection(name, run, levels, address)));
  fillCurves(levels, coverage, address);
  const table = new LevelTable(levels, coverage, address);
  const { q, show, game, file, author, sort, level } = address.view;
  if (q || show || game || file || author || sort) byId("levels").scrollIntoView();
  table.focusOn(level);
  new Player(levels, address);
}

fillPage().catch((error) => {
  byId("verdict-title").textContent = "This browser cannot show the page. The same results are in levels.csv and summary.csv.";
  throw error;
});
