// Tests of filtering, searching and sorting the table of levels.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOM, allPlaces, cells, follow, goBack, mill, named, placeOf, records, solve, untilHash, withPage, write } from "./support.mjs";

/** For each kind in the "Show" filter, a test of whether a row of levels.csv belongs to it. */
const KINDS = {
  "": () => true,
  attention: ({ status }) => status !== "solved" && status !== "feasible",
  ...Object.fromEntries(["solved", "feasible", "unknown", "unsolvable", "invalid"].map((kind) => [kind, ({ status }) => status === kind])),
  "no-solution": ({ status, reason }) => status === "unsolvable" && reason !== "over-max-throws",
  "over-max-throws": ({ reason }) => reason === "over-max-throws",
  limit: ({ status, reason }) => status === "unknown" && reason.endsWith("-limit"),
  "starts-solved": ({ reason }) => reason === "starts-solved",
  duplicates: ({ duplicate_of }) => duplicate_of !== "",
};
const odd = write("odd.xsb", `${ROOM}\n${ROOM}\n####\n#@*#\n####\n\n## ##\n#@$.#\n#####\n`);
const solvedBefore = solve("corpus/generated/push-many-boxes.xsb");
const stored = write("stored.sok", mill("export", solvedBefore, "--sort", "nodes", "--reverse", "--top", "2", "--format", "sok", "--solutions"));
const mixed = solve("corpus", odd, stored, "--node-limit", "12", "--max-throws", "3");

test("under each filter, the rows and the counts are those of levels.csv", () =>
  withPage(mixed, {}, async (page) => {
    const all = records(mixed);
    const offered = await page.locator("#show option").evaluateAll((options) => options.map(({ value }) => value));
    assert.deepEqual(offered.toSorted(), Object.keys(KINDS).toSorted());
    for (const [game, file] of [["", ""], ["curling", ""], ["push", "corpus/generated/push-one-box.txt"], ["", odd]]) {
      await page.selectOption("#game", game);
      await page.selectOption("#file", file);
      for (const [kind, has] of Object.entries(KINDS).reverse()) {
        await page.selectOption("#show", kind);
        const wanted = all.filter((each) => has(each) && (!game || each.game === game) && (!file || each.file === file));
        const count = wanted.length.toLocaleString("en-US");
        assert.ok((await page.textContent("#show option:checked")).endsWith(` (${count})`), kind);
        assert.ok((await page.textContent("#matches")).startsWith(`${count} match`), kind);
        assert.deepEqual(await allPlaces(page), wanted.map(placeOf), kind);
      }
    }
    assert.equal(await page.textContent("#partial"), "");
  }));

test("each sentence of the summary leads to as many rows as it says", () =>
  withPage(mixed, { hash: "#q=nothing&game=push" }, async (page) => {
    const items = await page.locator("#attention > li:has(button)").all();
    assert.equal(items.length, 7);
    for (const item of items) {
      await item.getByRole("button").click();
      const [count] = (await item.textContent()).split(" ");
      assert.ok((await page.textContent("#matches")).startsWith(`${count} match`), await item.textContent());
    }
  }));

test("a level is found by any words that its row shows", () =>
  withPage(mixed, {}, async (page) => {
    await page.fill("#search", "no. 1500 OF push-one-box");
    assert.deepEqual(await cells(page, "place"), ["corpus/generated/push-one-box.txt:1500"]);
    const all = records(mixed);
    for (const [words, has] of [
      ["a box can never reach a goal", ({ reason }) => reason === "dead-box"],
      ["DEAD-BOX", ({ reason }) => reason === "dead-box"],
      ["over the throw limit", KINDS["over-max-throws"]],
      ["2 pushes", ({ status, solution_pushes }) => status === "solved" && solution_pushes === "2"],
      ["curling-20x20.txt:1", ({ file, level }) => file.endsWith("20x20.txt") && level === "1"],
      ["found a gap", KINDS.invalid],
      ["trivial curling", ({ game, grade, status }) => game === "curling" && grade === "trivial" && status === "solved"],
    ]) {
      await page.selectOption("#show", words === "2 pushes" ? "solved" : "");
      await page.fill("#search", words);
      assert.ok(all.some(has));
      assert.deepEqual(await allPlaces(page), all.filter(has).map(placeOf), words);
    }
  }));

test("a number is found whole and in any spelling, and accents do not matter", () => {
  const titles = Array.from({ length: 120 }, (_, index) => (index === 6 ? "Crème à Łódź" : `Room ${"x".repeat(index % 9)}`));
  const pack = write("Microban.txt", titles.map((title) => `; ${title}\n${ROOM}\n`).join(""));
  // Levels that were never searched have no times, in which a number could stand.
  return withPage(solve(pack, "--budget", "1ns"), {}, async (page) => {
    for (const [words, numbers] of [
      ["Microban level 12", [12]],
      ["#12", [12]],
      ["12 #12", [12]],
      ["12 #112", []],
      ["12 #120", []],
      ["no 12 microban", [12]],
      ["ban.txt:11", [11]],
      ["ban.txt:11 room", [11]],
      ["ban.txt:121", []],
      ["creme a LODZ", [7]],
      ["Cre\u0300me", [7]],
    ]) {
      await page.fill("#search", words);
      assert.deepEqual(await allPlaces(page), numbers.map((number) => `${pack}:${number}`), words);
    }
  });
});

test("the view survives a reload, and Back closes the level and then undoes the order", () =>
  withPage(mixed, {}, async (page) => {
    await page.selectOption("#show", "solved");
    await page.fill("#search", "one-box");
    await named(page, "Length").click();
    await page.click("th.length button");
    const lengths = (await cells(page, "length")).map((text) => parseInt(text));
    assert.deepEqual(lengths, lengths.toSorted((a, b) => b - a));
    const places = await cells(page, "place");
    await named(page, "Show more").click();
    await page.locator("#rows button").nth(70).click();
    const title = await page.textContent("#player-title");

    await page.reload();
    await page.locator("#player").waitFor();
    assert.equal(await page.textContent("#player-title"), title);
    await goBack(page);
    await page.locator("#player").waitFor({ state: "hidden" });
    assert.deepEqual((await cells(page, "place")).slice(0, places.length), places);
    assert.equal(await page.textContent("#rows button:focus"), title);
    assert.equal(await page.inputValue("#search"), "one-box");
    await goBack(page);
    await page.locator("th.length[aria-sort=ascending]").waitFor();
    await goBack(page);
    await goBack(page);
    assert.ok(page.url().endsWith("#show=solved"));
  }));

test("a feasible row has its length and its gap, and sorts by either", () => {
  const board = "#######\n#     #\n#@$.  #\n# $.  #\n#######\n\nSolution\n";
  const pack = write("detours.sok", `${board}RRurrdLulllddR\n\n${board.replace("#     #", "#    ##")}RldR\n`);
  return withPage(solve(pack, "--node-limit", "0", "--objective", "moves"), { hash: "#sort=length" }, async (page) => {
    assert.deepEqual(await cells(page, "length"), ["4 moves", "14 moves"]);
    const gaps = (await cells(page, "gap")).map((text) => text.match(/^gap (\d+) to the bound of (\d+) moves?$/).slice(1).map(Number));
    assert.deepEqual(gaps.map(([gap, bound]) => gap + bound), [4, 14]);
    await named(page, "Gap").click();
    await page.click("th.gap button");
    assert.deepEqual(await cells(page, "length"), ["14 moves", "4 moves"]);
    assert.match((await cells(page, "difficulty"))[0], /estimate/);
  });
});

test("a larger run says what it lacks, and its commands give that", () => {
  const boards = mill("generate", "push", "--count", "10600", "--seed", "1", "--width", "7", "--height", "7").split(/^(?=7 7$)/m);
  const file = write("it's large.txt", boards.map((board, index) => `${"long title ".repeat(20)}room-${index + 1}-x\n${board}`).join(""));
  const run = solve("corpus/packs", file);
  const size = readFileSync(join(run, "report.html")).length;
  assert.ok(size < 1_000_000, "only deflating gets these titles in");
  return withPage(run, { hash: "#q=room-9990-x" }, async (page) => {
    const offered = async () => follow(await page.textContent("#partial code"), run).map(placeOf);
    await page.locator("#rows button").click();
    await page.locator("#stage .board").waitFor();
    await page.keyboard.press("Escape");
    await untilHash(page, /-x$/);

    for (const words of ["room-10599-x", "title ROOM-10599", "No. 10599 of it's large.txt", "large.txt:10599", "large level 10599"]) {
      await page.fill("#search", words);
      assert.match(await page.textContent("#partial"), /covers only the 10,\d+ levels on the page, of 10,609/);
      assert.deepEqual(await offered(), [`${file}:10599`]);
    }
    await page.fill("#search", "needing attention");
    assert.match(await page.textContent("#partial"), /all records to search through:puzzlemill export \.Copy$/);
    await page.fill("#search", "");
    await page.selectOption("#show", "no-solution");
    const lost = records(run).filter(KINDS["no-solution"]).map(placeOf);
    assert.ok((await page.textContent("#show option:checked")).endsWith(` of ${lost.length.toLocaleString("en-US")})`));
    assert.deepEqual(await offered(), lost);
    await page.selectOption("#file", file);
    assert.deepEqual(await offered(), lost);
    await page.selectOption("#file", "corpus/packs/first-steps.sok");
    assert.equal(await page.textContent("#partial"), "");
    assert.match(await page.locator(".curve").last().textContent(), /Means of neighbouring scores/);
  });
});

test("hostile titles stay text, and a phone cuts nothing off", () => {
  const title = "</script><img src=x onerror=window.hacked=1>";
  const pack = write(`${"a-long-name".repeat(15)}.xsb`, `; ${title}\n${ROOM}\n${ROOM}\n${ROOM}\n## ##\n#@$.#\n#####\n`);
  return withPage(solve(pack), { viewport: { width: 360, height: 700 } }, async (page) => {
    assert.equal((await cells(page, "name"))[0], title);
    assert.equal(await page.evaluate(() => window.hacked ?? document.images.length), 0);
    const isCutOff = (cell) => cell.scrollWidth > cell.clientWidth + 1 || cell.getBoundingClientRect().right > window.innerWidth;
    for (const cell of await page.locator("#rows td, .card").all()) assert.equal(await cell.evaluate(isCutOff), false);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth));
  });
});

test("a link skips to the table, which filters by author and calls a proven solution optimal", () => {
  const pack = write("authors.sok", ["Zoë", "Al", "Zoë"].map((author) => `${ROOM}Author: ${author}\n\n`).join(""));
  return withPage(solve(pack), {}, async (page) => {
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    assert.equal(await page.locator("#search:focus").count(), 1);
    assert.deepEqual(await page.locator("#author option").allTextContents(), ["all", "Al", "Zoë"]);
    await page.selectOption("#author", "Zoë");
    assert.deepEqual(await cells(page, "place"), [`${pack}:1`, `${pack}:3`]);
    assert.deepEqual(await cells(page, "gap"), ["optimal", "optimal"]);
    await page.locator("#rows button").first().click();
    assert.match(await page.textContent("#player-facts"), /1 push, optimal · 1 move ·/);
  });
});
