// The page outlives its worker.
import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CARS, R } from "./answers.js";
import { assertShows, scenarios } from "./harness.js";

const scenario = scenarios();
const slope = (app) => app.cell("coefficients", "speed", "estimate");

/** Noise with barely more rows than columns, which best subsets can hardly prune. */
function noise() {
  let state = 1;
  const row = () => Array.from({ length: 51 }, () => (state = (state * 48271) % 2147483647) % 1000);
  return [row().map((_, index) => (index ? `x${index}` : "y")), ...Array.from({ length: 53 }, row)].join("\n");
}

scenario("long work shows progress, leaves the page alive, and can be cancelled", async (app) => {
  await app.openCsv(noise());
  const equation = await app.equation();
  await app.commandLine.fill("SUBSETS y ~ .");
  await app.commandLine.press("Enter");
  await app.page.getByRole("progressbar", { name: "Calculating…" }).waitFor();
  await app.page.getByRole("button", { name: "New analysis" }).click();
  await app.page.getByRole("menuitem", { name: "Best subsets" }).waitFor();
  await app.page.keyboard.press("Escape");
  await app.click("Cancel");
  assert.equal(await app.page.locator(".steps > li").count(), 1);
  assert.equal(await app.equation(), equation);
  await app.run("DESCRIBE y");
  assert.equal(await app.number("descriptives", "y", "n"), 53);
});

scenario("an answer that is no longer wanted is neither waited for nor shown", async (app) => {
  await app.openCsv(noise());
  await app.run("SUBSETS y ~ x1 + x2");
  await app.page.getByRole("button", { name: "Add a predictor" }).click();
  await app.page.getByRole("menuitem", { name: "All of these" }).click();
  await app.page.getByRole("progressbar").waitFor();
  await app.click("Undo");
  assert.equal(await app.cell("subsets", "2.1", "terms"), "x1, x2");
  assert.equal(await app.page.locator('[data-table="subsets"] tbody tr').count(), 3);
});

scenario("a worker that dies is replaced, even if the file has changed on disk", async (app, t) => {
  const folder = mkdtempSync(join(tmpdir(), "residua-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "cars.csv");
  copyFileSync(CARS, file);
  await app.openFile(file);
  await app.run("FILTER speed > 10");
  writeFileSync(file, "something else");

  await app.page.workers().at(-1).evaluate(() => void (self.onmessage = () => { throw new Error("staged fault"); }));
  await app.run("REGRESS dist WITH speed");
  assertShows(await slope(app), R.fastSlope);

  await app.page.workers().at(-1).evaluate(() => void setTimeout(() => self.close()));
  await app.click("Remove speed > 10");
  assertShows(await slope(app), R.slope);
  app.faults.splice(0, Infinity, ...app.faults.filter((fault) => !fault.includes("staged fault")));
});

scenario("work that kills each worker is given up, with the project intact", async (app) => {
  await app.openFile(CARS);
  await app.page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (window.mended || !String(message[0]).endsWith("Render")) return post.call(this, message, ...rest);
      setTimeout(() => this.dispatchEvent(new ErrorEvent("error", { cancelable: true })));
    };
  });
  await app.choose("Transform y", "G");
  assert.match(await app.page.locator(".report .note.error").textContent(), /Your work is unchanged/);
  await app.page.evaluate(() => (window.mended = true));
  await app.click("Try again");
  assertShows(await slope(app), R.rootSlope);
});
