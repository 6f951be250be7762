// With no network, from one file, and from one release to the next.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { CARS, R } from "./answers.js";
import { onPath } from "./find-chromium.js";
import { App, DIST, assertShows, scenarios, serve } from "./harness.js";

const scenario = scenarios({ prefersShell: false });
const SINGLE_FILE = pathToFileURL(join(DIST, "residua.html")).href;
const PROGRAM = readdirSync(DIST).find((name) => /^residua-.*\.wasm$/.test(name));
const slope = (app) => app.cell("coefficients", "speed", "estimate");
const stored = (app) => app.page.waitForFunction(() => navigator.serviceWorker.controller);

scenario("after one visit the site fits with the network off, and can be installed", async (app) => {
  await stored(app);
  const devtools = await app.context.newCDPSession(app.page);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  assert.deepEqual(installabilityErrors.filter((error) => error.errorId !== "in-incognito"), []);

  app.site.close();
  await app.page.reload();
  await app.settled();
  await app.openExample("Stopping distances");
  assertShows(await slope(app), R.slope);
  assert.ok((await app.colouredShare()) > 0.01);
});

scenario("the security policy allows no other origin and no injected script", async (app, t) => {
  const other = await serve();
  t.after(other.close);
  const page = await app.context.newPage();
  await page.goto(app.url);
  const blocked = await page.evaluate(async (url) => {
    const directives = [];
    document.addEventListener("securitypolicyviolation", (event) => directives.push(event.effectiveDirective));
    await fetch(url, { mode: "no-cors" }).catch(() => {});
    new Image().src = `${url}icon.svg`;
    document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    await new Promise((wait) => setTimeout(wait, 500));
    return directives.sort();
  }, other.url);
  assert.deepEqual(blocked, ["connect-src", "img-src", "script-src-elem"]);
});

scenario("a new release is offered, and taking it keeps the work", async (app, t) => {
  await stored(app);
  await app.openFile(CARS);
  await app.choose("Transform y", "G");

  const next = mkdtempSync(join(tmpdir(), "residua-"));
  t.after(() => rmSync(next, { recursive: true }));
  cpSync(DIST, next, { recursive: true });
  renameSync(join(next, PROGRAM), join(next, "residua-next.wasm"));
  for (const name of ["index.html", "service-worker.js"]) {
    const text = readFileSync(join(next, name), "utf8");
    writeFileSync(join(next, name), text.replace(PROGRAM, "residua-next.wasm").replace(/id: "\w+"/, (id) => (name.endsWith(".js") ? 'id: "next"' : id)));
  }
  app.site.folder = next;
  const running = () => app.page.locator('meta[name="residua-program"]').getAttribute("content");
  await app.page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await app.page.getByText("A new release of Residua is ready.").waitFor();

  // The old program is gone from the server, yet a new worker of the old release still starts.
  await app.page.workers()[0].evaluate(() => void setTimeout(() => self.close()));
  await app.run("PREDICT speed=21");
  assert.equal(await running(), PROGRAM);

  await Promise.all([app.page.waitForEvent("load"), app.page.getByRole("button", { name: "Reload to use it" }).click()]);
  await app.settled();
  assert.equal(await running(), "residua-next.wasm");
  assertShows(await app.cell("predictions", 1, "predicted"), R.rootPredicted);
  assert.equal((await app.page.evaluate(() => caches.keys())).length, 1);
});

scenario("the site offers the single file, which runs from file:// in Chromium", async (app) => {
  await stored(app);
  await app.openFile(CARS);
  await app.click("Save");
  const { buffer } = await app.download("Residua as one file", "menuitem");
  assert.ok(buffer.equals(readFileSync(join(DIST, "residua.html"))));

  app.site.close();
  const single = await App.open(app.context, SINGLE_FILE, app.faults);
  await single.openFile(CARS);
  assertShows(await slope(single), R.slope);
  assert.ok((await single.colouredShare()) > 0.01);
});

const firefox = process.env.RESIDUA_FIREFOX ?? onPath("firefox-esr", "firefox");

test("the single file runs from file:// in Firefox, and keeps its work", { skip: !firefox && "Firefox is not installed", timeout: 180_000 }, async (t) => {
  const { launch } = await import("puppeteer-core");
  const browser = await launch({ browser: "firefox", executablePath: firefox, timeout: 120_000 });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  const shownSlope = async () => {
    const cell = await page.waitForSelector('[data-table="coefficients"] [data-row="speed"] [data-column="estimate"]', { timeout: 60_000 });
    return cell.evaluate((element) => element.textContent);
  };
  await page.setViewport({ width: 1366, height: 800 });
  await page.goto(SINGLE_FILE);
  await page.waitForSelector(".app[data-idle]", { timeout: 60_000 });
  await (await page.$("input#open-file")).uploadFile(CARS);
  assertShows(await shownSlope(), R.slope);
  await page.waitForFunction(() => {
    const canvas = document.querySelector(".figure canvas");
    return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  });
  await page.waitForSelector(".save-status.saved");
  await page.reload();
  assertShows(await shownSlope(), R.slope);
  assert.deepEqual(faults, []);
});
