// Autosave, project files, links and scripts.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { CARS, R, fixture } from "./answers.js";
import { App, assertShows, scenarios } from "./harness.js";

const scenario = scenarios();
const slope = (app) => app.cell("coefficients", "speed", "estimate");
const saved = (app) => app.page.locator(".save-status.saved").waitFor();
const alertText = (app) => app.page.locator(".messages").getByRole("alert").last().textContent();
const upload = (app, { name, buffer }) => app.openFile({ name, buffer, mimeType: "application/octet-stream" });

async function fromSaveMenu(app, item) {
  await app.click("Save");
  await app.click(item, "menuitem");
}

/** A tab of a browser that has never seen Residua. */
async function elsewhere(app, t, url = app.url) {
  const context = await app.context.browser().newContext();
  t.after(() => context.close());
  return App.open(context, url, app.faults);
}

/** The version 1 project is the cars with case 1 retyped, a 51st case excluded, and √dist on speed. */
async function assertIsVersion1(app) {
  assert.equal(await app.commandLine.inputValue(), "REGRESS dist WITH speed TY=G");
  assertShows(await slope(app), R.rootSlope);
  assertShows(await app.cell("predictions", 1, "predicted"), R.rootPredicted);
  assert.equal(await app.page.getByLabel("Your notes").inputValue(), "Braking distance grows as speed².");
  assert.equal(await app.page.locator(".figure h4").first().textContent(), "Stopping <b>distances</b>");
}

scenario("a reload and a killed tab both bring back data, edits and analyses", async (app) => {
  await app.openFile(fixture("version-1.residua"));
  await assertIsVersion1(app);
  await saved(app);
  await app.page.reload();
  await app.settled();
  await assertIsVersion1(app);

  await app.run("REGRESS speed WITH dist");
  await saved(app);
  const devtools = await app.context.newCDPSession(app.page);
  await Promise.all([app.page.waitForEvent("crash"), void devtools.send("Page.crash").catch(() => {})]);
  const next = await App.open(app.context, app.url, app.faults);
  assertShows(await next.cell("coefficients", "dist", "estimate"), R.reversedSlope);
});

scenario("two tabs keep their own work, and recent projects can be deleted", async (app) => {
  await app.openFile(CARS);
  await saved(app);
  const other = await App.open(app.context, app.url, app.faults);
  await other.choose("Transform y", "G");
  await saved(other);
  await app.run("REGRESS speed WITH dist");
  await app.page.getByText("Another tab has changed this project").waitFor();
  for (const tab of [app, other]) await tab.page.reload().then(() => tab.settled());
  assertShows(await slope(other), R.rootSlope);
  assertShows(await app.cell("coefficients", "dist", "estimate"), R.reversedSlope);

  await fromSaveMenu(app, "Close this project");
  await app.page.locator(".recent .tile").nth(1).waitFor();
  await app.screenshot("recent");
  await app.assertAccessible();
  await app.page.locator(".recent .tile").last().click();
  await app.page.locator(".report-head").first().waitFor();
  assertShows(await slope(app), R.rootSlope);

  await fromSaveMenu(app, "Recent projects");
  await app.click("Delete all");
  await app.click("Yes, delete");
  await app.page.getByText("No project is saved").waitFor();
  await app.page.reload();
  await app.settled();
  assert.equal(await app.page.locator(".recent, .report").count(), 0);
});

scenario("full or blocked storage is said at once, and a link then leaves the work open", async (app) => {
  const devtools = await app.context.newCDPSession(app.page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(app.url).origin, quotaSize: 1 });
  await app.openFile(CARS);
  assert.match(await alertText(app), /not being saved automatically: this browser's storage is full/);
  await app.page.evaluate((link) => (location.hash = link), readFileSync(fixture("version-1.link"), "utf8").trim());
  await app.page.getByText("The link was not opened, because the work here is not saved").waitFor();
  assertShows(await slope(app), R.slope);

  await app.context.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });
    }
  });
  const blocked = await App.open(app.context, app.url, app.faults);
  await blocked.openFile(CARS);
  assert.match(await alertText(blocked), /does not let the page store it/);
  assertShows(await slope(blocked), R.slope);
});

scenario("a project file makes a round trip, and a damaged or newer one is refused", async (app, t) => {
  await app.openFile(fixture("version-1.residua"));
  await app.click("Save");
  const file = await app.download("Project file", "menuitem");
  assert.equal(file.name, "version-1.residua");
  const other = await elsewhere(app, t);
  await upload(other, file);
  await assertIsVersion1(other);

  await upload(other, { name: "cut.residua", buffer: file.buffer.subarray(0, 700) });
  assert.match(await alertText(other), /cut.residua was not opened. The project file is damaged/);
  await upload(other, { name: "later.residua", buffer: Buffer.from('{"residua": 2, "future": true}') });
  assert.match(await alertText(other), /saved by a newer Residua/);
  await assertIsVersion1(other);
});

scenario("a link makes a round trip, and opening one keeps the work that was open", async (app, t) => {
  await app.openFile(CARS);
  await app.page.evaluate((link) => (location.hash = link), readFileSync(fixture("version-1.link"), "utf8").trim());
  await app.page.getByLabel("Your notes").waitFor();
  await app.settled();
  await assertIsVersion1(app);
  assert.equal(app.page.url(), app.url);

  await fromSaveMenu(app, "Share link");
  const link = await app.page.getByRole("textbox", { name: "Link" }).inputValue();
  assert.match(await app.page.getByRole("dialog").textContent(), /whole data set is in the link/);
  await app.screenshot("share");
  await app.assertAccessible();
  await app.page.keyboard.press("Escape");
  await assertIsVersion1(await elsewhere(app, t, link));
  assert.match(await alertText(await elsewhere(app, t, link.slice(0, -8))), /cut short/);

  await app.click("Undo");
  assertShows(await slope(app), R.slope);
  await app.openCsv(`x,y\n${Array.from({ length: 2000 }, (_, row) => `${Math.sin(row)},${Math.cos(row)}`).join("\n")}`);
  await fromSaveMenu(app, "Share link");
  assert.equal((await app.download("Save a project file to share instead")).name, "data.residua");
});

scenario("the script is edited, saved, and run on another file", async (app) => {
  const commands = app.page.getByRole("textbox", { name: "Commands" });
  await app.openFile(CARS);
  await fromSaveMenu(app, "Script");
  assert.equal(await commands.inputValue(), "REGRESS dist WITH speed\n");
  await commands.fill("FILTER speed > 10\nREGRESS dist WITH sped");
  await app.click("Apply");
  assert.equal(await app.page.getByRole("dialog").locator("mark").textContent(), "sped");
  await app.screenshot("script");
  await commands.fill("FILTER speed > 10\nREGRESS dist WITH speed");
  const script = await app.download("Save as a file");
  await app.click("Apply");
  assertShows(await slope(app), R.fastSlope);

  const nextWeek = "dist,speed\n99,5\n22,11\n24,12\n26,13\n";
  await fromSaveMenu(app, "Script");
  await app.page.locator("#rerun-file").setInputFiles({ name: "next.csv", mimeType: "text/csv", buffer: Buffer.from(nextWeek) });
  await app.settled();
  assertShows(await slope(app), 2);

  await app.openFile(CARS);
  await upload(app, script);
  await app.page.locator(".centre-bar .chip").waitFor();
  await app.settled();
  assertShows(await slope(app), R.fastSlope);
});
