// The keyboard alone, the tables behind charts, and axe-core on every view in both themes.
import assert from "node:assert/strict";
import { join } from "node:path";
import { LAPTOP, PHONE, ROOT, scenarios } from "./harness.js";

const scenario = scenarios();

/** Presses Tab until the focus is on something that matches `selector`. */
async function tabTo({ page }, selector) {
  for (let presses = 0; !(await page.locator(selector).and(page.locator(":focus")).count()); presses++) {
    assert.ok(presses < 120, `${selector} cannot be reached`);
    await page.keyboard.press("Tab");
  }
}

scenario("data is loaded, fitted and read by keyboard alone", async (app) => {
  const { page } = app;
  const press = (key) => page.keyboard.press(key).then(() => app.settled());
  const announced = () => page.locator(".report > [role=status]").textContent();
  const chooser = page.waitForEvent("filechooser");
  await tabTo(app, "button:has-text('Open a file')");
  await press("Enter");
  await (await chooser).setFiles(join(ROOT, "examples", "data", "cars.csv"));
  await page.locator(".centre-body:focus .equation").first().waitFor();
  assert.equal(await page.title(), "cars – Residua");
  assert.match(await announced(), /dist on speed, R² 0\.6511.*3\.93/);

  await tabTo(app, ".headline > div");
  await page.locator("[role=status] > .explanation", { hasText: "1 − 11354 / 32539" }).waitFor();
  await tabTo(app, "[aria-label^='Data of']");
  await press("Enter");
  const rows = page.getByRole("dialog").locator("tbody tr");
  assert.equal(await rows.count(), 50);
  assert.deepEqual(await rows.last().locator("th, td").allTextContents().then((cells) => cells.slice(0, 3)), ["50", "25", "85"]);
  await press("Escape");
  await tabTo(app, "canvas");
  await press("ArrowRight");
  assert.match(await page.locator(".chart-tip").textContent(), /Case 1.*speed 4.*dist 2/);

  await tabTo(app, "[data-table=coefficients] .table-frame");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight"]) await press(key);
  await page.locator("[role=status] > .explanation", { hasText: "3.9324 / 0.41551 = 9.464" }).waitFor();

  await press("F6");
  assert.equal(await page.locator(".options:focus-within").count(), 1);
  await press("F6");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("MODEL dist ~ poly(speed, 2)");
  await press("Enter");
  assert.match(await announced(), /R² 0\.6673/);
});

for (const [size, viewport] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  for (const colorScheme of ["light", "dark"]) {
    scenario(`no view breaks a rule of axe-core or overflows: ${size}, ${colorScheme}`, async (app) => {
      const { page } = app;
      async function check(view) {
        await app.settled();
        await app.screenshot(`view-${view}-${size}-${colorScheme}`);
        await app.assertAccessible();
        const widths = await page.evaluate(() => [...document.querySelectorAll(".app, .topbar, .centre-body, .stage, dialog")].map((box) => box.scrollWidth - box.clientWidth));
        assert.ok(Math.max(...widths) <= 1, `${view} is wider than the window`);
      }
      async function checkAndClose(view) {
        await check(view);
        await page.keyboard.press("Escape");
        await app.settled();
      }
      await check("welcome");
      for (const name of ["Examples", "Paste cells", "Help"]) {
        await app.click(name);
        await checkAndClose(name.replace(" ", "-").toLowerCase());
      }
      await app.openExample("Look before you fit");
      for (const tab of await page.getByRole("tab").all()) {
        await tab.click();
        await check((await tab.textContent()).toLowerCase());
      }
      await app.click("Results", "tab");
      await page.getByRole("button", { name: /^Data of/ }).first().click();
      await checkAndClose("chart-data");
      for (const name of ["Save", "Export"]) {
        await app.click(name);
        await checkAndClose(name.toLowerCase());
      }
      for (const name of ["Share link", "Script", "Recent projects"]) {
        await app.click("Save");
        await app.click(name, "menuitem");
        await checkAndClose(name.replace(" ", "-").toLowerCase());
      }
      await app.click("Present");
      await check("present");
      await app.click("4");
      await check("present-four");
      await app.click("Hide results");
      await checkAndClose("present-hidden");
      await app.run("REGRESS y1 WITH nothing");
      await check("refusal");
    }, { viewport, colorScheme, reducedMotion: "reduce" });
  }
}

scenario("no kind of analysis breaks a rule of axe-core, and every chart is described", async (app) => {
  await app.openExample("Fuel economy");
  const commands = [
    "MODEL mpg ~ weight * gearbox",
    "STEPWISE mpg ~ weight + horsepower",
    "CURVES mpg WITH weight",
    "LOGISTIC gearbox ~ weight",
    "CORRELATE mpg weight horsepower",
    "DESCRIBE mpg BY gearbox",
    "CROSSTAB cylinders BY gearbox",
    "PCA mpg weight horsepower",
    "SIMULATE",
  ];
  for (const command of commands) {
    await app.run(command);
    assert.equal(await app.page.locator("#command-error").count(), 0, command);
    await app.unfoldAll();
    for (const canvas of await app.page.locator(".figure canvas").all()) {
      assert.match(await canvas.getAttribute("aria-label"), /.\. \S/, command);
    }
    for (const colorScheme of ["light", "dark"]) {
      await app.page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await app.settled();
      await app.assertAccessible();
    }
  }
});
