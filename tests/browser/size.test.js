// What the first fit needs. The budget holds for a release build, not for `dist --dev`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { CARS, R } from "./answers.js";
import { App, DIST, assertShows, scenarios } from "./harness.js";

const BUDGET_BYTES = 1_000_000;
const FULL_WORKER = /\/worker-\w+\.wasm$/;

const scenario = scenarios();
const slope = (app) => app.cell("coefficients", "speed", "estimate");

/** A first visit, on which `intercept` decides what becomes of the full worker's download. */
async function firstVisit(app, t, intercept) {
  const context = await app.context.browser().newContext({ serviceWorkers: "block" });
  t.after(() => context.close());
  await context.route(FULL_WORKER, intercept);
  return App.open(context, app.url);
}

scenario("the first fit, its prediction and its autosave keep to the download budget", async (app, t) => {
  const visit = await firstVisit(app, t, () => {});
  await visit.openExample("Stopping distances");
  await visit.openFile(CARS);
  assertShows(await slope(visit), R.slope);
  await visit.page.locator(".save-status.saved").waitFor();
  const urls = await visit.page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name));
  const names = ["index.html", ...urls.filter((url) => url.startsWith(app.url)).map((url) => url.slice(app.url.length))];
  assert.ok(names.some((name) => name.endsWith(".wasm")));
  const bytes = names.reduce((sum, name) => sum + gzipSync(readFileSync(join(DIST, name)), { level: 9 }).length, 0);
  t.diagnostic(`${bytes} bytes gzipped: ${names.join(", ")}`);
  assert.ok(bytes <= BUDGET_BYTES, `${bytes} bytes is over the budget of ${BUDGET_BYTES}`);
  assert.deepEqual(visit.faults, []);
});

scenario("other work waits for the full worker, and says so", async (app, t) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const visit = await firstVisit(app, t, (route) => released.then(() => route.continue()));
  await visit.openFile(CARS);
  await visit.commandLine.fill("MODEL sqrt(dist) ~ speed");
  await visit.commandLine.press("Enter");
  await visit.page.getByRole("progressbar", { name: "Loading the rest of Residua…" }).waitFor();
  release();
  await visit.settled();
  assertShows(await slope(visit), R.rootSlope);
  assert.deepEqual(visit.faults, []);
});

scenario("if the full worker cannot be loaded, the work stays and a later try succeeds", async (app, t) => {
  let isConnected = false;
  const visit = await firstVisit(app, t, (route) => (isConnected ? route.continue() : route.abort()));
  await visit.openFile(CARS);
  await visit.run("MODEL sqrt(dist) ~ speed");
  await visit.page.getByText("The rest of Residua could not be loaded").waitFor();
  await visit.unfoldAll();
  assertShows(await slope(visit), R.slope);
  isConnected = true;
  await visit.run("MODEL sqrt(dist) ~ speed");
  assertShows(await slope(visit), R.rootSlope);
});
