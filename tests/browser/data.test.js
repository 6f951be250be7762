// The Data tab: typing, pasting, rows and columns, and how a file was read.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { App, DIST, PHONE, ROOT, assertShows, scenarios } from "./harness.js";

const scenario = scenarios();
const FIXTURES = join(ROOT, "crates/data/tests/data/fixtures");
// y = 2.2 + 0.6x
const LINE = "x,y\n1,2\n2,4\n3,5\n4,4\n5,5\n";

const cell = (app, row, column) => app.page.locator(`.sheet tr[data-row="${row}"] td[data-column="${column}"]`);
const column = (app, index) => app.page.locator(`.sheet tbody td[data-column="${index}"]`).allTextContents();
const names = (app) => app.page.locator(".sheet thead th[data-column] > div > .clipped").allTextContents();

async function keys(app, ...presses) {
  for (const press of presses) await app.page.keyboard.press(press);
  await app.settled();
}

async function menu(app, name, item) {
  await app.click(name);
  await app.click(item, "menuitem");
}

async function assertSlope(app, expected, x = "x") {
  await app.click("Results", "tab");
  assertShows(await app.cell("coefficients", x, "estimate"), expected);
  await app.click("Data", "tab");
}

scenario("pasted decimal commas are fitted, an edit changes the fit, and undo restores it", async (app) => {
  await app.paste("x\ty\n0,5\t1,0\n1,0\t2,0\n1,5\t2,5\n2,0\t2,0\n2,5\t2,5\n");
  await assertSlope(app, 0.6);
  await cell(app, 4, 1).click();
  await keys(app, "7", ",", "5", "Enter");
  assert.equal(await cell(app, 4, 1).textContent(), "7.5");
  await assertSlope(app, 2.6);
  await app.click("Undo");
  assert.equal(await cell(app, 4, 1).textContent(), "2.5");
  await assertSlope(app, 0.6);
  await app.click("Redo");
  await assertSlope(app, 2.6);
});

scenario("a table is typed from nothing by keyboard", async (app) => {
  await app.click("Type data");
  await keys(app, ..."1 Tab 2 Enter 2 Tab 4 Enter 3 Tab 5 Tab 4 Tab 4 Enter 5 Tab 5 Enter".split(" "));
  assert.deepEqual(await column(app, 1), ["2", "4", "5", "4", "5", ""]);
  await keys(app, "o", "h", "Enter");
  assert.match(await app.page.getByRole("alert").textContent(), /"oh" is not a number/);
  assert.equal(await app.page.locator(".editor").inputValue(), "oh");
  await keys(app, "Escape");
  await assertSlope(app, 0.6);
});

scenario("keys that come faster than the grid is drawn are all kept", async (app) => {
  await app.click("Type data");
  await app.page.evaluate((keys) => {
    for (const key of keys) document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  }, "1 2 Tab 3 . 5 Enter 4 9 Backspace 0 Tab - 7 Enter 8 1".split(" "));
  await app.settled();
  await keys(app, "6", "Enter");
  assert.deepEqual(await column(app, 0), ["12", "40", "816", ""]);
  assert.deepEqual(await column(app, 1), ["3.5", "-7", "", ""]);
});

scenario("a range is pasted, copied and cleared, and computed columns follow", async (app) => {
  await app.context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.openCsv(LINE);
  await app.run("COMPUTE twice = 2 * y");
  await app.click("Data", "tab");
  await cell(app, 4, 0).click();
  await app.paste("5\t1,5\r\n6\t2,25\r\n");
  assert.deepEqual(await column(app, 2), ["4", "8", "10", "8", "3", "4.5", ""]);
  await keys(app, "Shift+ArrowDown", "Shift+ArrowRight", "Control+c");
  assert.equal(await app.page.evaluate(() => navigator.clipboard.readText()), "5\t1.5\n6\t2.25\n");
  await keys(app, "Delete");
  assert.deepEqual(await column(app, 0), ["1", "2", "3", "4", "", "", ""]);
  await keys(app, "Control+Home", "Control+v");
  assert.deepEqual((await column(app, 1)).slice(0, 3), ["1.5", "2.25", "5"]);
});

scenario("rows and columns are changed from the menus, and the analysis follows", async (app) => {
  await app.openCsv(LINE);
  await app.click("Data", "tab");
  await menu(app, "Change x", "Rename…");
  await app.page.getByRole("textbox", { name: "New name" }).fill("dose");
  await keys(app, "Enter");
  await assertSlope(app, 0.6, "dose");

  await menu(app, "Change dose", "Sort descending");
  await cell(app, 4, 0).click();
  await menu(app, "Rows", "Exclude the row");
  await assertSlope(app, 0.2, "dose");
  await app.assertAccessible();
  await app.screenshot("data-excluded");
  await menu(app, "Rows", "Include all rows again");
  await cell(app, 0, 0).click();
  await menu(app, "Rows", "Delete the row");
  await assertSlope(app, 0.7, "dose");

  await menu(app, "Change y", "Insert a column before");
  assert.deepEqual(await names(app), ["dose", "V3", "y"]);
  await menu(app, "Change V3", "Delete the column");
  await menu(app, "Change dose", "Make categorical");
  assert.match(await app.page.locator('.sheet th[data-column="0"]').getAttribute("title"), /category/);
  for (let step = 0; step < 8; step++) await app.click("Undo");
  assert.deepEqual([await names(app), await column(app, 0)], [["x", "y"], ["1", "2", "3", "4", "5", ""]]);
});

scenario("a case is excluded from its chart", async (app) => {
  await app.openCsv(LINE);
  await app.page.locator(".figure canvas").first().focus();
  await keys(app, "ArrowRight", "Enter");
  await app.click("Exclude");
  assertShows(await app.cell("coefficients", "x", "estimate"), 0.2);
  await app.screenshot("data-chosen-case");
  await app.click("Show");
  assert.equal(await app.page.locator(".sheet tr.excluded td.active").textContent(), "1");
});

scenario("each choice about reading a file can be changed", async (app) => {
  await app.openCsv("Trial 7\n\nx\ty\n1\t1,200\n2\t2,400\n3\t3,500\n");
  await app.click("Data", "tab");
  assert.equal(await cell(app, 0, 1).textContent(), "1200");
  await app.assertAccessible();
  await app.screenshot("data-reading");
  await app.choose("Decimal mark", "comma");
  assert.equal(await cell(app, 0, 1).textContent(), "1.2");
  await cell(app, 1, 1).click();
  await keys(app, "9", "Enter");
  await app.choose("First row", "no");
  assert.match(await app.page.locator(".messages").textContent(), /edits to cells are set aside/);
  await app.click("Undo");
  assert.equal(await cell(app, 1, 1).textContent(), "9");
  await app.choose("Encoding", "windows-1251");
  assert.equal(await cell(app, 0, 1).textContent(), "1.2");
});

scenario("the readers of other formats work offline", async (app) => {
  await app.page.evaluate(() => navigator.serviceWorker.ready);
  await app.page.reload();
  await app.settled();
  await app.context.setOffline(true);
  await app.openFile(join(FIXTURES, "trial.xlsx"));
  await app.click("Data", "tab");
  assert.equal(await cell(app, 0, 0).textContent(), "2024-03-01");
  await app.openFile(join(FIXTURES, "zipped.zsav"));
  await app.click("Data", "tab");
  assert.equal(await cell(app, 0, 1).textContent(), "No");
  await app.screenshot("data-spss");
});

scenario("the single file carries those readers too", async (app) => {
  const alone = await App.open(app.context, pathToFileURL(join(DIST, "residua.html")).href, app.faults);
  await alone.openFile(join(FIXTURES, "118.dta"));
  await alone.click("Data", "tab");
  assert.equal(await cell(alone, 0, 3).textContent(), "Malmö");
});

scenario("the far corner of a tall or wide table is reached with few cells drawn", async (app) => {
  const table = (rows, columns) => {
    const line = (value) => Array.from({ length: columns }, (_, index) => value(index)).join(",");
    const body = Array.from({ length: rows }, (_, row) => line((index) => (row * (index + 1)) % 1009));
    return [line((index) => `c${index}`), ...body].join("\n");
  };
  for (const [rows, columns] of [[1_000_000, 2], [40, 2000]]) {
    await app.openCsv(table(rows, columns));
    await app.click("Data", "tab");
    await cell(app, 0, 0).click();
    await keys(app, "Control+End");
    const last = cell(app, rows - 1, columns - 1);
    assert.equal(await last.textContent(), String(((rows - 1) * columns) % 1009));
    const { x, y } = await last.boundingBox();
    assert.ok(await last.evaluate((td, [x, y]) => document.elementFromPoint(x + 100, y + 10) === td, [x, y]));
    assert.ok((await app.page.locator(".sheet td").count()) < 600);
    await app.screenshot(`data-${rows}-rows`);
  }
});

scenario("the grid fits a phone", async (app) => {
  await app.openCsv(LINE);
  await app.click("Data", "tab");
  await cell(app, 0, 1).tap();
  await cell(app, 0, 1).tap();
  await app.page.locator(".editor").fill("3");
  await keys(app, "Enter");
  assert.equal(await cell(app, 0, 1).textContent(), "3");
  assert.ok(await app.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await app.screenshot("data-phone");
}, { viewport: PHONE, hasTouch: true, colorScheme: "dark" });
