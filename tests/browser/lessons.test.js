// Lessons and Present mode.
import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { App, DIST, ROOT, assertShows, scenarios } from "./harness.js";

const scenario = scenarios();
const notes = (app) => app.page.locator(".guide-text").textContent();

async function press(app, key) {
  await app.page.keyboard.press(key);
  await app.settled();
}

scenario("a lesson's numbers change from step to step as its notes say", async (app) => {
  await app.openExample("Collinearity When");
  // R: lm(Employed ~ Population, longley), then with GNP
  assertShows(await app.cell("coefficients", "population", "estimate"), 0.484878);
  assert.match(await notes(app), /0\.485 million/);
  await app.click("Next");
  await app.click("Next");
  assertShows(await app.cell("coefficients", "population", "estimate"), -0.409743);
  assert.match(await notes(app), /changes sign, to −0\.410/);
  await app.screenshot("lesson");
  await app.click("Back");
  assertShows(await app.cell("fit", "model", "r"), 0.99109);
});

scenario("a step opens in Explore where its author left it there, also when presented", async (app) => {
  await app.openExample("Least squares What");
  assert.equal(await app.page.locator(".explore").getAttribute("data-mode"), "eye");
  await app.screenshot("lesson-explore");
  await app.click("Next");
  assertShows(await app.cell("fit", "model", "sse"), 32538.98);
  assert.equal(await app.page.locator(".explore").count(), 0);
  await app.click("Present");
  await press(app, "ArrowRight");
  assert.equal(await app.page.locator(".stage .explore").getAttribute("data-mode"), "sums");
  await app.screenshot("present-explore");
  await app.assertAccessible();
});

scenario("every step of every lesson shows a result", async (app) => {
  const count = (await readdir(join(ROOT, "examples", "lessons"))).length;
  assert.equal(await app.page.locator(".lessons .tile").count(), count);
  for (let lesson = 0; lesson < count; lesson++) {
    await app.page.locator(".lessons .tile").nth(lesson).click();
    await app.settled();
    for (let step = 1; !(await app.page.getByRole("dialog").count()); step++) {
      assert.match(await app.page.locator(".guide .place").textContent(), new RegExp(`^${step} of`));
      assert.equal(await app.page.locator(".note.error").count(), 0);
      assert.ok((await app.colouredShare(app.page.locator(".centre-body:visible canvas").first())) > 0);
      await app.page.locator(".guide .primary").click();
      await app.settled();
    }
  }
});

scenario("an instructor changes a lesson and hands it out", async (app) => {
  await app.openExample("Dummy variables");
  await app.click("Edit this lesson");
  await app.page.getByRole("textbox", { name: "Title" }).fill("Week 5");
  await app.page.getByRole("textbox", { name: "Your notes" }).fill("Is <b>this</b> a saving?");
  await app.click("Finish editing");
  await app.click("Save");
  const file = await app.download("Project file", "menuitem");
  await app.openExample("Stopping distances");
  assert.equal(await app.page.locator(".guide").count(), 0);
  await app.openFile({ ...file, mimeType: "application/json" });
  assert.equal(await app.page.locator(".guide h2").textContent(), "Week 5");
  assert.equal(await notes(app), "Is <b>this</b> a saving?");
});

scenario("lessons open with the network off, and in the single file", async (app) => {
  await app.page.waitForFunction(() => navigator.serviceWorker.controller);
  await app.context.setOffline(true);
  const alone = await App.open(app.context, pathToFileURL(join(DIST, "residua.html")).href, app.faults);
  for (const tab of [alone, app]) {
    await tab.page.bringToFront();
    await tab.openExample("Look before you fit");
    assertShows(await tab.cell("fit", "model", "r2"), 0.666542);
  }
});

scenario("Present mode hides results until they are revealed, and moves by keys", async (app) => {
  await app.openExample("Look before you fit");
  await app.click("Present");
  const stage = app.page.locator(".stage");
  assert.ok(await app.page.evaluate(() => document.fullscreenElement !== null));
  assert.ok(await app.page.evaluate(() => parseFloat(getComputedStyle(document.documentElement).fontSize) > 24));
  await app.screenshot("present");
  await press(app, "h");
  await press(app, "ArrowRight");
  await press(app, "ArrowRight");
  assert.match(await stage.textContent(), /y2 on x2.*Is it the same story/s);
  assert.doesNotMatch(await app.page.locator(".present").textContent(), /0\.5|0\.6/);
  const bare = await app.colouredShare(stage.locator("canvas"));
  await app.screenshot("present-hidden");
  await press(app, " ");
  assert.match(await stage.textContent(), /0\.6662/);
  assert.ok((await app.colouredShare(stage.locator("canvas").first())) > 1.5 * bare, "the line has appeared");
  await app.choose("Section shown", "Coefficients");
  assertShows(await app.cell("coefficients", "x2", "se"), 0.117964);
  await app.screenshot("present-table");
  await press(app, "Escape");
  assert.equal(await app.commandLine.inputValue(), "REGRESS y2 WITH x2");
}, { viewport: { width: 1920, height: 1080 } });

scenario("analyses side by side share their axes until they are unlocked", async (app) => {
  await app.openCsv("a,b,c\n1,1,11\n2,3,13\n3,2,12\n4,4,14\n");
  await app.run("REGRESS b WITH a");
  await app.run("REGRESS c WITH a");
  await app.click("Present");
  await press(app, "2");
  // How far apart in height the first case is on the two charts.
  async function gap() {
    const tops = [];
    for (const canvas of await app.page.locator(".stage canvas").all()) {
      await canvas.press("ArrowRight");
      tops.push((await app.page.locator(".chart-ring").boundingBox()).y);
    }
    assert.equal(tops.length, 2);
    return Math.abs(tops[0] - tops[1]);
  }
  assert.ok((await gap()) > 100);
  await app.click("Same axes");
  assert.ok((await gap()) < 5);
});
