// Drives the page of `ana report` in Chromium, on a small repository made here.
// ANA names a built ana (default: bin/ana), and CHROMIUM a browser (default: from PATH).

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

const ana = process.env.ANA ?? fileURLToPath(new URL("../../bin/ana", import.meta.url));
const markup = "</script><img src=x onerror=alert(1)>{{script}}";
const oddName = "src/<b>marée & 'co\u202e.js";
const repository = mkdtempSync(join(tmpdir(), "ana-report-"));

/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) => execFileSync(program, args, { cwd: repository, encoding: "utf8" });

/** @param {Record<string, string>} files */
function write(files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(repository, name)), { recursive: true });
    writeFileSync(join(repository, name), text);
  }
}

/** @param {Record<string, string>} files */
function commit(files) {
  write(files);
  run("git", "add", "--all");
  const settings = ["user.name=Test", "user.email=test@example.invalid", "commit.gpgsign=false"];
  run("git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "--quiet", "--message=Change the tides");
}

/** @type {(slug: string, day: number, result: string, file: string, summary: string) => object} */
const proof = (slug, day, result, file, summary) => ({
  slug,
  result,
  feature: `${slug} ${markup}`,
  completed_at: `2020-01-${day}T12:00:00.000Z`,
  assertions: [{ id: "A001", says: "It holds", status: "SATISFIED" }],
  findings: [{ id: `${slug}-C1`, severity: "debt", file, summary }],
});

function makeRepository() {
  run("git", "init", "--quiet");
  commit({
    "package.json": JSON.stringify({ name: markup, devDependencies: { vitest: "1" } }),
    "src/moon.js": "import { high } from './tide.js';\nexport const phase = high;\n",
    "src/tide.js": "",
    "src/tide.test.js": "import { high } from './tide.js';\ntest('high', () => high);\n",
    "port/harbour.js": "",
    "port/quay.js": "export const quay = 1;\n".repeat(4),
    [oddName]: "import './tide.js';\n",
  });
  for (const height of [1, 2, 3, 4]) {
    commit({
      "src/tide.js": `import { phase } from './moon.js';\nexport const high = phase + ${height};\n`,
      "port/harbour.js": `import { high } from '../src/tide.js';\nexport const depth = high + ${height};\n`,
    });
  }
  const entries = [
    proof("spring", 10, "PASS", "src/tide.js", markup),
    proof("neap", 20, "UNKNOWN", "src/gone.js", "The table is never read"),
  ];
  write({ ".ana/proof_chain.json": JSON.stringify({ entries }) });
}

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = (process.env.PATH ?? "").split(delimiter).flatMap((dir) => names.map((name) => join(dir, name)));
  return process.env.CHROMIUM ?? places.find(existsSync) ?? assert.fail("Install Chromium, or set CHROMIUM.");
}

/** @type {Browser} */
let browser;

before(async () => {
  makeRepository();
  run(ana, "report", "--output", ".git/unscanned.html");
  run(ana, "scan", "--save");
  run(ana, "report");
  browser = await chromium.launch({ executablePath: findChromium() });
});

after(async () => {
  await browser?.close();
  rmSync(repository, { recursive: true });
});

/**
 * Runs a test on a fresh, offline page. Any error, dialog or request fails it.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} steps
 * @param {BrowserContextOptions & {file?: string}} options
 */
function onPage(name, steps, { file = ".ana/index/report.html", ...options } = {}) {
  test(name, async () => {
    const page = await browser.newPage({ offline: true, viewport: { width: 1360, height: 900 }, ...options });
    const address = pathToFileURL(join(repository, file)).href;
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
    page.on("request", (request) => request.url().startsWith(address) || faults.push(`request: ${request.url()}`));
    await page.goto(address);
    assert.deepEqual(faults, []);
    await steps(page);
    assert.deepEqual(faults, []);
    await page.close();
  });
}

/** @type {(page: Page, path: string) => Promise<void>} */
const shows = (page, path) =>
  page.getByRole("region", { name: "Impact" }).getByRole("heading", { name: path }).waitFor();

/** @type {(page: Page) => Promise<string | null>} */
const focusedLabel = (page) => page.locator(":focus").getAttribute("aria-label");

onPage("a search by keyboard shows what ana impact says", async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("port .js");
  await page.keyboard.press("ArrowDown");
  assert.match(await page.getByRole("option", { selected: true }).first().innerText(), /quay\.js/);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await shows(page, "port/harbour.js");

  const { also_change, tests_to_run } = JSON.parse(run(ana, "impact", "port/harbour.js", "--json")).results;
  const first = await page.locator(".part", { hasText: "May also change" }).locator("li").first().textContent();
  assert.equal(first, `src/tide.js${Math.round(100 * also_change[0].probability)}%${also_change[0].why}`);
  const commands = tests_to_run.map((/** @type {{command: string}} */ toRun) => toRun.command);
  assert.deepEqual(await page.locator(".command").allTextContents(), commands);
});

onPage("the drawing links a file to its neighbours, and Back returns", async (page) => {
  await page.getByRole("button", { name: /^src\/tide\.js,/ }).click();
  await shows(page, "src/tide.js");
  assert.equal(await page.getByRole("list", { name: "Imported by" }).getByRole("link").count(), 4);
  assert.equal(await page.locator("#neighbours .wire").count(), 5);
  await page.getByRole("list", { name: "Imports", exact: true }).getByRole("link").click();
  await shows(page, "src/moon.js");
  await page.goBack();
  await shows(page, "src/tide.js");
});

onPage("the map shows size as area and churn as colour", async (page) => {
  /** @type {(name: RegExp) => Promise<{area: number, colour: string}>} */
  const look = (name) =>
    page.getByRole("button", { name }).evaluate((tile) => ({
      area: tile.clientWidth * tile.clientHeight,
      colour: getComputedStyle(tile).backgroundColor,
    }));
  const [quay, harbour] = [await look(/^port\/quay\.js, 92 B/), await look(/^port\/harbour\.js, 70 B, 4 commits/)];
  assert.ok(Math.abs(quay.area / harbour.area - 92 / 70) < 0.05, `areas ${quay.area} and ${harbour.area}`);
  assert.notEqual(quay.colour, harbour.colour);

  const testTile = page.getByRole("button", { name: /^src\/tide\.test\.js/ });
  assert.equal(await testTile.count(), 0);
  await page.getByLabel("Tests").check();
  assert.equal(await testTile.count(), 1);
});

onPage("the map is one tab stop, and is walked with the arrow keys", async (page) => {
  await page.getByLabel("Period of the churn").focus();
  await page.keyboard.press("Tab");
  assert.match((await focusedLabel(page)) ?? "", /^port\/, 2 files/);
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("#map button").count(), 2);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await shows(page, "port/harbour.js");
  await page.keyboard.press("Backspace");
  assert.match((await focusedLabel(page)) ?? "", /^port\/, 2 files/);
  await page.keyboard.press("Tab");
  assert.equal(await page.locator("#map :focus").count(), 0);
});

onPage("cycles, findings by freshness and proofs in time", async (page) => {
  assert.deepEqual(await page.locator("#cycles a").allTextContents(), ["src/moon.js", "src/tide.js", "src/moon.js"]);

  const findings = page.locator("#findings li");
  assert.equal(await findings.count(), 2);
  await page.getByRole("button", { name: "1 file deleted" }).press("Enter");
  assert.match((await findings.allTextContents()).join(), /^debt The table is never read[^,]*inferred$/);

  assert.deepEqual(await page.locator("#proofs li code").allTextContents(), ["neap", "spring"]);
  await page.getByRole("button", { name: "10 Jan 2020: 1 proof, 1 verified" }).press("Enter");
  assert.deepEqual(await page.locator("#proofs li code").allTextContents(), ["spring"]);
});

onPage("the repository's text stays text", async (page) => {
  assert.equal(await page.locator("h1").textContent(), markup);
  assert.equal(await page.locator("#findings .remark", { hasText: markup }).count(), 1);
  await page.getByRole("combobox", { name: "Find a file" }).fill("maree");
  await page.keyboard.press("Enter");
  await shows(page, "src/<b>marée & 'co\\u{202e}.js");
  assert.equal(await page.locator("img, b").count(), 0);
});

onPage(
  "it follows a dark system, and the button overrides that",
  async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await background(), "rgb(18, 20, 24)");
    await page.getByRole("button", { name: "Dark", pressed: true }).press("Enter");
    assert.equal(await background(), "rgb(245, 244, 240)");
  },
  { colorScheme: "dark" },
);

onPage(
  "it fits a phone",
  async (page) => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390),
  { viewport: { width: 390, height: 800 } },
);

onPage(
  "with no index it shows the proofs and says what to run",
  async (page) => {
    assert.match(await page.locator("#warnings").innerText(), /ana scan --save/);
    assert.equal(await page.locator("#map").isVisible(), false);
    assert.equal(await page.locator("#proofs li").count(), 2);
  },
  { file: ".git/unscanned.html" },
);
