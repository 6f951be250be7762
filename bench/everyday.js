// @ts-check
// Times the other commands, and what a user does around them, on messy tables of three sizes.
// Each time is of one go, from the action until the page has drawn its result.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { App, LAPTOP, launch, serve } from "../tests/browser/harness.js";
import { makeTable } from "./tables.js";

const SIZES = [200, 100_000, 1_000_000];
const COMMANDS = [
  "REGRESS y WITH x1 TX=I",
  "MODEL y ~ x1 * g + poly(x2, 3) SE=HC3 SR=Y",
  "BOOTSTRAP N=100",
  "STEPWISE y ~ x1-x4 + g",
  "VALIDATE",
  "SUBSETS y ~ x1-x4 + g",
  "CURVES y WITH x1",
  "NONLINEAR y = a * x1^b",
  "LOGISTIC (y > median(y)) ~ x1 + g",
  "BOXCOX y ~ x1 + g",
  "RIDGE y ~ x1-x4",
  "PCA x1-x4",
  "DESCRIBE y x1 x2",
  "CORRELATE y x1-x4",
  "TALLY g",
  "COMPUTE z = log(x1) / x2",
  "FILTER x1 > 45",
  "SORT x3",
];

/**
 * A table of the benchmark's kind, with a factor added and one y in fifty missing.
 * @param {string} path
 * @param {number} rows
 */
function makeMessyTable(path, rows) {
  makeTable(path, rows, 4);
  const [header, ...lines] = readFileSync(path, "utf8").trimEnd().split("\n");
  const levels = ["north", "south", "east", "west", "centre"];
  const messy = lines.map((line, row) => `${row % 50 === 7 ? line.replace(/^[^,]*/, "NA") : line},${levels[row % 5]}\n`);
  writeFileSync(path, `${header},g\n${messy.join("")}`);
}

/**
 * @param {any} app
 * @param {string} file
 * @param {import("./jobs.js").Report} report
 */
async function timeActions(app, file, report) {
  /** @template T @param {string} name @param {() => Promise<T>} act */
  const timed = async (name, act) => {
    const began = performance.now();
    const result = await act();
    report(name, performance.now() - began);
    const refusal = await app.page.locator(".command-error, .note.error").allTextContents();
    if (refusal.length) throw new Error(`${name}: ${refusal.join(" ")}`);
    return result;
  };
  /** @param {string} menu @param {string} item */
  const save = (menu, item) => app.click(menu).then(() => timed(item, () => app.download(item, "menuitem")));

  await timed("open the file and fit", () => app.openFile(file));
  await timed("first autosave", () => app.page.locator(".save-status.saved").waitFor());
  await app.click("Data", "tab");
  await app.page.locator('.sheet tr[data-row="2"] td[data-column="0"]').click();
  await app.page.keyboard.type("333");
  await timed("edit a cell and refit", () => app.page.keyboard.press("Enter").then(() => app.click("Results", "tab")));
  await timed("undo", () => app.click("Undo"));
  await save("Export", "Data as CSV");
  await save("Export", "Data as Excel");
  const project = await save("Save", "Project file");
  writeFileSync(`${file}.residua`, project.buffer);
  await timed("open the project", () => app.openFile(`${file}.residua`));
  await app.page.locator(".save-status.saved").waitFor();
  for (const command of COMMANDS) await timed(`\`${command}\``, () => app.run(command));
}

/**
 * @param {string} folder Where the tables are written.
 * @param {(name: string) => boolean} isWanted Chooses among the sizes.
 */
export async function benchEveryday(folder, isWanted) {
  const [site, browser] = await Promise.all([serve(), launch()]);
  mkdirSync(folder, { recursive: true });
  const sizes = SIZES.filter((rows) => isWanted(String(rows)));
  /** @type {Map<string, number[]>} */
  const times = new Map();
  try {
    for (const rows of sizes) {
      const file = join(folder, `messy-${rows}.csv`);
      makeMessyTable(file, rows);
      const context = await browser.newContext({ viewport: LAPTOP });
      context.setDefaultTimeout(120_000);
      const app = await App.open(context, site.url);
      await app.page.evaluate("navigator.serviceWorker.ready.then(() => {})");
      await timeActions(app, file, (name, time) => {
        times.set(name, [...(times.get(name) ?? []), Math.round(time)]);
      });
      await context.close();
    }
  } finally {
    console.log(`| Action | ${sizes.map((rows) => `${rows.toLocaleString("en")} rows`).join(" | ")} |\n|---|${"--:|".repeat(sizes.length)}`);
    for (const [name, row] of times) console.log(`| ${name} | ${row.join(" | ")} |`);
    await browser.close();
    site.close();
  }
}
