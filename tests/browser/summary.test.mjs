// Tests of what the page says about the run as a whole.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ROOM, allPlaces, mill, named, placeOf, records, solve, withPage, write } from "./support.mjs";

const sentences = (page) => page.locator("#attention > li").allTextContents();

test("a throw limit is not called a lack of solutions, and figures name their levels", () => {
  const run = solve("corpus/generated/curling-small.txt", "--max-throws", "2");
  return withPage(run, {}, async (page) => {
    const count = (has) => records(run).filter(has).length;
    const [none, over] = await sentences(page);
    assert.equal(none, `${count(({ reason }) => reason === "no-route")} levels have no solution. Show`);
    assert.ok(over.startsWith(`${count(({ reason }) => reason === "over-max-throws")} levels have no solution within 2 throws;`));
    const [lengths, scores, times] = await page.locator("#curling figcaption p").allTextContents();
    const solved = count(({ status }) => status === "solved");
    assert.ok(lengths.startsWith(`Of ${solved} levels with a proven optimum`) && scores.startsWith(`Of ${solved} levels with a score`));
    assert.ok(times.startsWith("Of 600 levels searched"));
  });
});

test("levels that were never tried have met no limit", () => {
  const run = solve("corpus/generated/push-many-boxes.xsb");
  mill("solve", "corpus/generated/push-many-boxes.xsb", "tests/fixtures/hard.xsb", "--out", run, "--node-limit", "1");
  return withPage(run, {}, async (page) => {
    assert.ok((await sentences(page)).includes("1 level met a limit before any solution was found. Show"));
    const hurried = solve("corpus/generated/push-many-boxes.xsb", "--budget", "1ns");
    await page.goto(page.url().replace(run, hurried));
    await page.getByText("were not decided before the run ended").waitFor();
    // On a busy machine a level may begin before the budget's end is noticed.
    const limited = records(hurried).filter(({ status, reason }) => status === "unknown" && reason === "time-limit").length;
    const counts = (await sentences(page)).filter((text) => text.includes("limit")).map((text) => parseInt(text));
    assert.deepEqual(counts, limited ? [limited] : []);
  });
});

test("a level that was never tried counts so, even if it came with a solution", () => {
  const solved = solve("corpus/generated/push-many-boxes.xsb");
  const stored = write("stored.sok", mill("export", solved, "--top", "40", "--format", "sok", "--solutions"));
  const run = solve("corpus/packs", stored, "--budget", "1ns");
  return withPage(run, {}, async (page) => {
    const untried = records(run).filter(({ reason }) => reason === "not-tried");
    assert.ok(untried.some(({ status }) => status === "feasible"));
    assert.ok((await sentences(page)).includes(`${untried.length} levels were not decided before the run ended. Show`));
  });
});

test("a night's gains and the reading warnings are shown", () => {
  const pack = write("partly.txt", `${ROOM}\nWWWWW\nWmbgW\nW___W\nWWWWW\n`);
  const run = solve(pack, "corpus/packs", "--node-limit", "0");
  const open = records(run).filter(({ status, file }) => status !== "solved" && file !== pack).map(placeOf);
  write("partly.txt", "######\n#@$ .#\n######\n\nWWWWW\nWmbgW\nW___W\nWWWWW\n");
  mill("solve", pack, "corpus/packs", "--out", run);
  return withPage(run, {}, async (page) => {
    assert.equal(await page.textContent("#verdict-title"), "All 10 levels that were read are solved optimally");
    assert.match((await sentences(page))[0], new RegExp(`^This run gained .*: ${open.length} levels decided`));
    await named(page, "Show").first().click();
    assert.deepEqual(await allPlaces(page), open);
    await page.locator("#attention summary").click();
    assert.match(await page.locator("#attention details li").innerText(), /partly\.txt:5: .*--legend/);
  });
});
