// Makes runs, and opens their pages in headless Chromium, or in Firefox if TEST_BROWSER is "firefox".
// PUZZLEMILL, CHROMIUM and FIREFOX name the programs, if they are not the usual ones.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { env } from "node:process";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { chromium, firefox } from "playwright-core";

const PROGRAM = resolve(env.PUZZLEMILL ?? "target/debug/puzzlemill");
const folder = mkdtempSync(join(tmpdir(), "puzzlemill-page-"));
const IS_FIREFOX = env.TEST_BROWSER === "firefox";
const onPath = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
// This channel drives an ordinary Firefox, where the default needs Playwright's own build.
const browser = IS_FIREFOX
  ? await firefox.launch({ channel: "moz-firefox", executablePath: env.FIREFOX ?? onPath("firefox") })
  : await chromium.launch({ executablePath: env.CHROMIUM ?? onPath("chromium"), args: ["--disable-gpu", "--disable-quic"] });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const CLIPBOARD = ["clipboard-read", "clipboard-write"];

export const ROOM = "#####\n#@$.#\n#####\n";

/** Writes a file into the tests' temporary folder, and returns its path. */
export function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** Runs the program, checks that its exit code is 0 or 1, and returns its standard output. */
export function mill(...words) {
  const ran = spawnSync(PROGRAM, words, { encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ok(ran.status === 0 || ran.status === 1, String(ran.error ?? ran.stderr));
  return ran.stdout;
}

/** Runs `solve` into a new run folder, and returns that folder's path. */
export function solve(...words) {
  const run = mkdtempSync(join(folder, "run-"));
  mill("solve", ...words, "--out", run);
  return run;
}

/** Returns the rows of a run's levels.csv as objects. */
export function records(run) {
  return parse(readFileSync(join(run, "levels.csv")), { columns: true });
}

/** Runs a command that the page offers in the run's folder, and returns the records that it prints. */
export function follow(command, run) {
  const options = { cwd: run, encoding: "utf8", maxBuffer: 1 << 28, env: { ...env, PATH: dirname(PROGRAM) + delimiter + env.PATH } };
  return execFileSync("sh", ["-c", command], options).trimEnd().split("\n").map(JSON.parse);
}

/** Opens the run's page and calls `use` with it. Fails if the page logs an error or makes a request. */
export async function withPage(run, { hash = "", ...options }, use) {
  const page = await browser.newPage({ permissions: IS_FIREFOX ? [] : CLIPBOARD, ...options });
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
  await page.goto(pathToFileURL(join(run, "report.html")).href + hash);
  await page.locator("#matches:not(:empty)").waitFor();
  await use(page);
  assert.deepEqual(problems, []);
  await page.close();
}

/** Waits until the URL's fragment matches. In Firefox, `waitForURL` misses a step back in the history. */
export const untilHash = (page, pattern) => page.waitForFunction((wanted) => wanted.test(window.location.hash), pattern);

/** Returns the text of each shown cell of a column of the table. */
export const cells = (page, column) => page.locator(`#rows td.${column}`).allTextContents();
export const placeOf = ({ file, level }) => `${file}:${level}`;
/** Returns a locator for the button with exactly this name. */
export const named = (page, name) => page.getByRole("button", { name, exact: true });

/** Returns the places of all levels that match the filters, and leaves the table empty. */
export function allPlaces(page) {
  return page.evaluate(() => {
    if (!document.getElementById("more").hidden) document.getElementById("all-rows").click();
    const places = [...document.querySelectorAll("#rows td.place")].map((cell) => cell.textContent);
    // Laying out thousands of rows would take longer than all the tests.
    document.getElementById("rows").replaceChildren();
    return places;
  });
}

/** Goes one step back within the page. In Firefox, `page.goBack` would wait for a load that never comes. */
export function goBack(page) {
  return page.evaluate(async () => {
    const arrival = new Promise((resolve) => window.addEventListener("popstate", resolve, { once: true }));
    window.history.back();
    await arrival;
  });
}
