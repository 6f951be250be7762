// From a file to a fitted curve, and the controls around it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { CARS, FUEL, R } from "./answers.js";
import { PHONE, assertShows, scenarios } from "./harness.js";

const scenario = scenarios();
const slope = (app) => app.cell("coefficients", "speed", "estimate");
const stepCount = (app) => app.page.locator(".steps > li").count();

scenario("a CSV is fitted at once; then the search, a click on a cell, and a prediction", async (app) => {
  await app.openFile(CARS);
  assert.equal(await app.equation(), "dist = −17.58 + 3.932·speed");
  assertShows(await app.cell("coefficients", "(Intercept)", "estimate"), R.intercept);
  assert.ok((await app.colouredShare()) > 0.01, "the scatterplot is drawn");

  await app.choose("Transform x", "A");
  await app.choose("Transform y", "A");
  assert.equal(await app.commandLine.inputValue(), "REGRESS dist WITH speed TX=A TY=A");
  assertShows(await app.cell("transformations", "H,G", "r2"), R.rootR2);
  const shown = await app.page.locator('[data-table="transformations"] td [data-column]').allTextContents();
  assert.equal(shown.length, 49);
  const best = await app.page.locator('[data-table="transformations"] td.best').textContent();
  assert.equal(Number(best), Math.max(...shown.map(Number)));

  const picture = () => app.page.locator(".figure canvas").first().evaluate((canvas) => canvas.toDataURL());
  const before = await picture();
  await app.page.locator('[data-table="transformations"] [data-row="H,G"] button').click();
  await app.settled();
  assertShows(await slope(app), R.rootSlope);
  assert.notEqual(await picture(), before);

  await app.page.getByLabel("Predict at speed").fill("21");
  await app.click("Keep");
  assertShows(await app.cell("predictions", 1, "predicted"), R.rootPredicted);
  assertShows(await app.cell("predictions", 1, "pi_lower"), R.rootLower);
  assertShows(await app.cell("predictions", 1, "pi_upper"), R.rootUpper);
  await app.page.getByLabel("Predict at speed").fill("60");
  await app.settled();
  assert.match(await app.page.locator(".prediction .note").textContent(), /outside the range/);
  await app.assertAccessible();
});

scenario("a model with a factor is built by mouse", async (app) => {
  const options = app.page.getByRole("region", { name: "Options" });
  const pick = async (button, item) => {
    await options.getByRole("button", { name: button, exact: true }).click();
    await app.click(item, "menuitem");
  };
  await app.openFile(FUEL);
  await app.choose("Y", "mpg");
  await app.choose("X", "weight");
  await app.click("New analysis");
  await app.click("Multiple regression", "menuitem");
  await options.getByRole("button", { name: /^Remove / }).last().click();
  await pick("Add a predictor", "gearbox");
  assert.equal(await app.commandLine.inputValue(), "MODEL mpg ~ weight + gearbox");
  assertShows(await app.cell("coefficients", "gearbox[manual]", "estimate"), R.manual);

  await pick("weight", "logarithm");
  await pick("ln(weight)", "gearbox");
  assertShows(await app.cell("coefficients", "log(weight):gearbox[manual]", "estimate"), R.crossed);
  await pick("Add a block", "horsepower");
  assert.equal(await app.commandLine.inputValue(), "MODEL mpg ~ log(weight) + gearbox + log(weight):gearbox THEN horsepower");
  assertShows(await app.cell("blocks", 2, "r2"), R.blockR2);
  await app.screenshot("model");
  await app.unfoldAll();
  await app.assertAccessible();
});

scenario("the command line and the options stay in step, and undo covers both", async (app) => {
  const level = app.page.getByRole("textbox", { name: "Confidence level, %" });
  await app.openFile(CARS);
  await app.run("re V2 V1 cl=90");
  assert.equal(await stepCount(app), 1, "the same variables revise the analysis in view");
  assert.equal(await level.inputValue(), "90");
  assertShows(await app.cell("coefficients", "speed", "lower"), R.lower90);

  await level.fill("200");
  await level.press("Enter");
  assert.match(await app.page.locator(".field-error").textContent(), /below 100/);
  assert.equal(await app.commandLine.inputValue(), "REGRESS dist WITH speed CL=90");

  await app.run("REGRESS dist WITH sped");
  assert.equal(await app.page.locator(".command-error mark").textContent(), "sped");
  assertShows(await slope(app), R.slope);
  await app.commandLine.press("ArrowUp");
  await app.commandLine.press("ArrowUp");
  assert.equal(await app.commandLine.inputValue(), "re V2 V1 cl=90");

  await app.choose("Y", "speed");
  assertShows(await app.cell("coefficients", "dist", "estimate"), R.reversedSlope);
  await app.click("Undo");
  assert.equal(await app.page.getByRole("combobox", { name: "Y", exact: true }).inputValue(), "dist");
  await app.click("Undo");
  assert.equal(await level.inputValue(), "95");
  await app.page.locator(".brand").click();
  await app.page.keyboard.press("Control+Shift+Z");
  await app.settled();
  assert.equal(await level.inputValue(), "90");
});

scenario("analyses are kept, switched and removed, and follow a filter", async (app) => {
  await app.openFile(CARS);
  await app.run("REGRESS speed WITH dist");
  await app.page.locator(".step-name").first().click();
  await app.settled();
  assertShows(await slope(app), R.slope);

  await app.run("FILTER speed > 10");
  assertShows(await slope(app), R.slope);
  await app.click("Use the changed data");
  assertShows(await slope(app), R.fastSlope);
  assert.equal(await app.page.locator(".centre-bar .chip").textContent(), "41 of 50 rows: speed > 10");
  await app.click("Remove speed > 10");
  assertShows(await slope(app), R.slope);

  await app.click("Change the data");
  await app.click("Filter rows", "menuitem");
  await app.page.getByLabel("Keep rows where").fill("sped > 10");
  await app.click("Add");
  assert.match(await app.page.getByRole("dialog").getByRole("alert").textContent(), /Did you mean speed/);
  await app.page.getByLabel("Keep rows where").fill("speed > 10");
  await app.page.keyboard.press("Enter");
  await app.settled();
  assertShows(await slope(app), R.fastSlope);

  await app.click("Remove dist ~ speed");
  assertShows(await app.cell("coefficients", "dist", "estimate"), R.reversedSlope);
});

scenario("data arrives by drop and by paste, and a bad file leaves the work alone", async (app) => {
  await app.page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, readFileSync(CARS, "utf8"));
  await app.settled();
  assertShows(await slope(app), R.slope);

  for (const [name, buffer] of [["empty.csv", Buffer.alloc(0)], ["picture.csv", readFileSync("web/static/icon-192.png")]]) {
    await app.openFile({ name, mimeType: "text/csv", buffer });
    assert.match(await app.page.getByRole("alert").last().textContent(), new RegExp(`${name} was not opened`));
    await app.run("OPTIONS DT=Y");
    assertShows(await slope(app), R.slope);
  }

  await app.page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    for (const name of ["a.csv", "b.csv"]) dataTransfer.items.add(new File(["x,y"], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await app.page.getByRole("alert").getByText("Open one at a time").waitFor();

  await app.page.locator(".brand").click();
  await app.paste("x\ty\n1\t3\n2\t5\n3\t7\n4\t9\n");
  assert.equal(await app.equation(), "y = 1 + 2·x");
  for (const text of ["x,y\n1,1\n1,2\n1,4\n", "x,y\n1,2\n2,5\n", "x,y\n1,\n2,\n", "x,y\n1,a\n2,b\n3,a\n", "x,y\n1,1e300\n2,3e300\n3,4e300\n"]) {
    await app.openCsv(text);
    await app.run("REGRESS y WITH x");
    assert.doesNotMatch(await app.page.locator(".app").innerText(), /NaN|\binf\b|fault/, text);
  }
});

scenario("a case is named on hover, and lights up in the charts and a sorted table", async (app) => {
  await app.openFile(CARS);
  await app.run("OPTIONS DT=Y");
  const table = app.page.locator('[data-table="cases"]');
  await table.getByRole("button", { name: "Residual", exact: true }).click();
  await app.settled();
  assert.equal(await table.locator("tbody tr").first().getAttribute("data-row"), String(R.worstCase));
  assertShows(await app.cell("cases", R.worstCase, "residual"), R.worstResidual);

  const [scatter, residuals] = await app.page.locator(".figure canvas").all();
  const before = await residuals.evaluate((canvas) => canvas.toDataURL());
  await scatter.press("ArrowRight");
  await app.settled();
  assert.equal(await app.page.locator(".chart-tip").innerText(), "Case 1\nspeed 4\ndist 2");
  const ring = await app.page.locator(".chart-ring").boundingBox();
  await scatter.blur();
  await app.page.mouse.click(ring.x + ring.width / 2, ring.y + ring.height / 2);
  await app.settled();
  assert.match(await app.page.locator(".chart-tip").innerText(), /^Case 1\n/);
  assert.equal(await table.locator("tr.selected").getAttribute("data-row"), "1");
  assert.notEqual(await residuals.evaluate((canvas) => canvas.toDataURL()), before);
});

scenario("a table too tall for a browser scrolls to its last row", async (app) => {
  const rows = 300_000;
  await app.openCsv(`name\n${"a\nb\n".repeat(rows / 2)}`);
  await app.run("LIST");
  const scroller = app.page.locator(".report .scroller");
  await scroller.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await app.settled();
  assert.equal(await scroller.locator("tbody tr").last().getAttribute("data-row"), String(rows));
  assert.ok((await scroller.locator("tbody tr").count()) < 20);
});

scenario("on a phone the panes are tabs, and charts are sharp and follow a resize", async (app) => {
  await app.assertAccessible();
  await app.openFile(CARS);
  const sizes = () => app.page.locator(".figure canvas").first().evaluate((canvas) => [canvas.width, canvas.clientWidth]);
  const [bitmap, width] = await sizes();
  assert.equal(bitmap, 3 * width);
  for (const tab of ["Analyses", "Results", "Options"]) {
    await app.click(tab, "tab");
    await app.screenshot(`phone-${tab}`);
    await app.assertAccessible();
    const spill = await app.page.evaluate(() => [...document.querySelectorAll(".app, .topbar, .panes > *, .centre-body")].filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className));
    assert.deepEqual(spill, []);
  }
  await app.choose("Transform y", "G");
  await app.click("Results", "tab");
  assertShows(await slope(app), R.rootSlope);
  await app.page.setViewportSize({ width: 600, height: 740 });
  await app.page.waitForFunction((old) => document.querySelector(".figure canvas").width > old + 600, bitmap);
}, { viewport: PHONE, deviceScaleFactor: 3, colorScheme: "dark" });

scenario("every example opens with a result, and every kind of analysis starts from the menu", async (app) => {
  await app.click("Examples");
  const titles = await app.page.getByRole("dialog").locator(".tile:has(small) strong").allTextContents();
  assert.ok(titles.length >= 8 && titles.includes("Anscombe's quartet"));
  await app.page.keyboard.press("Escape");
  for (const title of titles) {
    await app.openExample(title);
    assert.deepEqual(await app.page.locator(".note.error").allTextContents(), [], title);
    assert.ok((await app.colouredShare(app.page.locator(".report canvas").first())) > 0, title);
  }

  await app.openFile(FUEL);
  await app.click("New analysis");
  const kinds = await app.page.getByRole("menuitem").evaluateAll((items) => items.map((item) => item.ariaLabel));
  await app.page.keyboard.press("Escape");
  for (const kind of kinds) {
    const before = await stepCount(app);
    await app.click("New analysis");
    await app.click(kind, "menuitem");
    const asks = await app.page.getByRole("dialog", { name: kind }).count();
    assert.equal(await stepCount(app), before + 1 - asks, kind);
    await app.page.keyboard.press("Escape");
  }
});
