// Tests of the dialog that shows one level.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ROOM, goBack, named, records, solve, untilHash, withPage, write } from "./support.mjs";

test("a level is found, played to its end and closed by keyboard alone", () =>
  withPage(solve("corpus/packs"), { colorScheme: "dark" }, async (page) => {
    await page.focus("#search");
    await page.keyboard.type("first-steps.sok:1");
    while (!(await page.locator("#rows button:focus").count())) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.keyboard.press("ArrowRight");
    assert.match(await page.textContent("#position"), /^1 \/ \d+$/);
    await page.keyboard.press("Space");
    await page.getByText(/, solved$/).waitFor();
    assert.equal(await page.locator("#stage .box.home").count(), 2);
    await page.keyboard.press("Home");
    assert.equal(await page.locator("#stage .box.home").count(), 0);
    await page.keyboard.press("Escape");
    await untilHash(page, /^(?!.*level=)/);
    assert.equal(await page.locator("#rows button:focus").count(), 1);
  }));

for (const rules of [[], ["--blocks", "fixed"], ["--edge", "wall"], ["--blocks", "fixed", "--edge", "wall"]]) {
  test(`the player follows the run's ice rules: ${rules.join(" ") || "the contest's"}`, () =>
    withPage(solve("corpus/generated/curling-small.txt", ...rules), {}, async (page) => {
      for (const card of await page.locator(".gallery button").all()) {
        await card.click();
        await page.keyboard.press("End");
        assert.match(await page.textContent("#position"), /, solved$/);
        await page.click("#close");
        await untilHash(page, /^$/);
      }
      assert.equal(await page.locator(".gallery button").count(), 6);
    }));
}

test("a copied board is the same puzzle, and a copied solution is the record's", () => {
  const run = solve("corpus/rules", "corpus/packs/workshop.slc", "tests/cases/player-on-goal.xsb", "tests/cases/interior-empty-row.sok");
  return withPage(run, {}, async (page) => {
    const copied = async (label) => {
      await named(page, label).click();
      await named(page, label).waitFor({ state: "hidden" });
      return page.evaluate(() => window.navigator.clipboard.readText());
    };
    const boards = [];
    for (const { file, level, solution } of records(run)) {
      await page.evaluate((hash) => (window.location.hash = hash), `level=${file}:${level}`);
      await page.getByText(`${file}, level ${level},`).waitFor();
      boards.push(JSON.stringify({ board: await copied("Copy board") }));
      if (solution) assert.equal(await copied("Copy solution"), solution);
    }
    const fingerprints = (each) => records(each).map(({ fingerprint }) => fingerprint);
    assert.deepEqual(fingerprints(solve(write("copied.jsonl", boards.join("\n")), "--field", "board")), fingerprints(run));
  });
});

test("the cell or the boxes at fault are marked", () => {
  const faults = [
    ["### ##\n#@$ .#\n######", "at [1, 4]", 1],
    ["######\n#@$.@#\n######", "among [2, 2], [2, 5]", 2],
    ["#########\n#@$ .#.##\n# $  ####\n######", "goal, at [2, 7], is walled off", 1],
    ["######\n#$ ..#\n# @$ #\n######", "at [2, 2], cannot reach", 1],
    ["#########\n#@ $$ ..#\n#       #\n#  $  . #\n#########", "at [2, 4], [2, 5], cannot all reach", 2],
  ];
  const pack = write("faults.xsb", `${faults.map(([board]) => board).join("\n\n")}\n\n#####\n#@$?#\n#####\n`);
  return withPage(solve(pack), {}, async (page) => {
    for (const [index, [, words, marks]] of faults.entries()) {
      await page.locator("#rows button").nth(index).click();
      assert.ok((await page.textContent("#marks")).includes(words), await page.textContent("#marks"));
      assert.equal(await page.locator("#stage .mark").count(), marks);
      await goBack(page);
    }
    await page.locator("#rows button").last().click();
    assert.equal(await page.textContent("#stage mark"), "?");
  });
});

test("a curve names its levels, opens them, and breaks where one has no score", () => {
  const levels = [ROOM, "######\n#@$ .#\n######\n", "#####\n#$@.#\n#####\n", "#######\n#@$  .#\n#######\n"];
  const pack = write("curve.xsb", levels.map((board, index) => `; Room ${"ABCD"[index]}\n${board}\n`).join(""));
  return withPage(solve(pack), {}, async (page) => {
    const plot = page.locator(".curve .plot");
    const { width } = await plot.boundingBox();
    assert.deepEqual((await page.getAttribute(".curve .line", "d")).match(/[ML]/g), ["M", "L", "M"]);
    await plot.hover({ position: { x: (width * 2) / 3, y: 20 } });
    assert.equal(await page.textContent(".readout"), "Room C: unsolvable, no score");
    await plot.click({ position: { x: width / 3, y: 20 } });
    assert.equal(await page.textContent("#player-title"), "Room B");
    await goBack(page);
    await page.locator("#player").waitFor({ state: "hidden" });
    await plot.press("End");
    await plot.press("Enter");
    assert.equal(await page.textContent("#player-title"), "Room D");
  });
});

test("a click on a curve picks the nearest point, and on a phone the points lie apart", () => {
  const run = solve("corpus/generated/push-many-boxes.xsb");
  const scores = records(run).map(({ difficulty }) => Number(difficulty));
  const hardest = scores.indexOf(Math.max(...scores));
  const clickBeside = async (page, pixels) => {
    const plot = page.locator(".curve .plot");
    const { width, height } = await plot.boundingBox();
    const x = (width * hardest) / (scores.length - 1);
    await plot.click({ position: { x: x + (hardest ? -pixels : pixels), y: (height * (100 - scores[hardest])) / 100 - 8 } });
    assert.match(await page.textContent("#player-place"), new RegExp(`, level ${hardest + 1},`));
    return width / scores.length;
  };
  return withPage(run, {}, async (page) => {
    assert.ok((await clickBeside(page, 2)) < 2, "by x alone, that would be a neighbour");
    await goBack(page);
    await page.setViewportSize({ width: 360, height: 700 });
    assert.ok((await clickBeside(page, 0)) >= 10);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth));
  });
});

const LONG_CORRIDOR = `${"#".repeat(124)}\n#@$${" ".repeat(119)}.#\n${"#".repeat(124)}\n`;

test("on a phone the slider stays put, and a reload keeps the step", () =>
  withPage(solve(write("long.xsb", LONG_CORRIDOR)), { viewport: { width: 360, height: 700 } }, async (page) => {
    await page.locator("#rows button").click();
    const slider = await page.locator("#step").boundingBox();
    await page.keyboard.press("End");
    assert.equal(await page.textContent("#position"), "120 / 120, solved");
    assert.deepEqual(await page.locator("#step").boundingBox(), slider);
    await page.keyboard.press("ArrowLeft");
    await untilHash(page, /step=119$/);
    await page.reload();
    await page.getByText("119 / 120").waitFor();
    await page.keyboard.press("Escape");
    await untilHash(page, /^$/);
  }));

test("the speed sets the time between moves", () =>
  withPage(solve(write("long.xsb", LONG_CORRIDOR)), {}, async (page) => {
    await page.clock.install();
    await page.locator("#rows button").click();
    await page.clock.pauseAt(Date.now() + 60_000);
    await page.selectOption("#speed", "2");
    await page.click("#play");
    await page.clock.runFor(650);
    assert.equal(await page.textContent("#position"), "10 / 120");
  }));

test("a block breaks only when the stone has arrived", () =>
  withPage(solve(write("rink.txt", "4 2\n2 0 0 1\n0 0 3 0\n")), {}, async (page) => {
    await page.locator("#rows button").click();
    const justAfterTheThrow = await page.evaluate(() => {
      document.getElementById("forward").click();
      return document.querySelector("#stage .walls").getAttribute("d");
    });
    assert.notEqual(justAfterTheThrow, "");
    await page.locator('#stage .walls[d=""]').waitFor({ state: "attached" });
    await page.keyboard.press("Home");
    assert.equal(await page.getAttribute("#stage .walls", "d"), justAfterTheThrow);
  }));

test("a solved level shows where the naive player goes wrong, and the arrow is on the losing push", () => {
  // On its goal, the left box shuts the player off from the right one.
  const trap = "########\n#   ####\n#@$. $.#\n########\n";
  const run = solve(write("trap.xsb", `${trap}\n${ROOM}`));
  const [{ file }] = records(run);
  return withPage(run, { hash: `#level=${file}:1&step=99` }, async (page) => {
    assert.match(await page.textContent("#why"), /wins roughly 50% of tries\. It is likeliest to go wrong at the start, 50% of the time/);
    assert.equal(await page.locator("#stage .arrow").count(), 0);
    await named(page, "at the start").click();
    assert.match(await page.textContent("#position"), /^0 \//);
    assert.match(await page.textContent("#risk"), /^Here it goes wrong 50% of the time/);
    const arrow = page.locator("#stage .arrow");
    assert.equal(await arrow.evaluate((path) => path.parentElement.style.transform), "translate(2px, 2px)");
    assert.match(await arrow.getAttribute("transform"), /^matrix\(1 0 /);
    await page.click("#forward");
    assert.equal(await arrow.count(), 1, "the arrow stays while the player walks");

    await page.evaluate((hash) => (window.location.hash = hash), `level=${file}:2`);
    await page.getByText("wins every time. Only the length").waitFor();
    assert.ok(await page.locator("#risks").isHidden());
  });
});

test("a level without a rating says nothing of the naive player", () => {
  const run = solve(write("unrated.xsb", ROOM), "--no-rating");
  return withPage(run, { hash: `#level=${records(run)[0].file}:1` }, async (page) => {
    assert.equal(await page.textContent("#why"), "");
    assert.ok(await page.locator("#risk").isHidden());
  });
});
