// The things that move. Expected values are R's, from crates/engine/tests/teaching/make.R, or are
// worked out here from the points.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertShows, LAPTOP, PHONE, ROOT, scenarios } from "./harness.js";

const scenario = scenarios();
const read = (path) => readFileSync(join(ROOT, path), "utf8").trim().split("\n");
const R = Object.fromEntries(read("crates/engine/tests/teaching/expected.tsv").map((line) => line.split("\t")).map(([key, value]) => [key, Number(value)]));
const CARS = read("examples/data/cars.csv").slice(1).map((line) => line.split(",").map(Number));
// The terminal's bootstrap with the default seed, which tests/teaching/resampling.rs also asserts.
const TERMINAL_SE = 0.40771181661193096;
const STILL = { reducedMotion: "reduce" };

function slope(points) {
  const mean = (values) => values.reduce((a, b) => a + b) / values.length;
  const [x, y] = [0, 1].map((axis) => mean(points.map((point) => point[axis])));
  return mean(points.map(([a, b]) => (a - x) * (b - y))) / mean(points.map(([a]) => (a - x) ** 2));
}

const reading = (app, label) => app.page.locator(`[data-reading="${label}"] dd`).first().textContent();
const stage = (app) => app.page.locator(".explore-stage canvas");
const picture = (canvas) => canvas.evaluate((canvas) => canvas.toDataURL());
const pickedPlace = (app) => app.page.locator(".explore-place input").evaluateAll((boxes) => boxes.map((box) => Number(box.value)));

async function explore(app, example, mode) {
  await app.openExample(example);
  await app.click(mode);
}

async function slide(app, label, value) {
  await app.page.getByRole("slider", { name: label, exact: true }).fill(String(value));
  await app.settled();
}

/** Where the highest point is painted, in the window. In the cars data it is case 49. */
async function highestPoint(app) {
  return stage(app).evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let at = 0;
    while (data[4 * at + 2] - data[4 * at] < 100 || data[4 * at + 3] < 150) at++;
    const box = canvas.getBoundingClientRect();
    return { x: box.x + (at % canvas.width), y: box.y + Math.floor(at / canvas.width) + 3 };
  });
}

scenario("dragging a point moves the fit, and the data only once it is kept", async (app) => {
  await explore(app, "Stopping distances", "What if");
  assertShows(await reading(app, "Slope"), slope(CARS));
  const [{ x, y }, { mouse }] = [await highestPoint(app), app.page];
  const residuals = app.page.locator(".explore-aside canvas");
  const before = await picture(residuals);
  await mouse.move(x, y);
  await mouse.down();
  await mouse.move(x - 480, y + 20, { steps: 5 });
  await app.settled();
  const moved = CARS.with(48, await pickedPlace(app));
  assert.ok(slope(moved) < 3.3);
  assertShows(await reading(app, "Slope"), slope(moved));
  assert.notEqual(await picture(residuals), before);
  await mouse.up();

  await app.click("Results", "tab");
  assertShows(await app.cell("coefficients", "speed", "estimate"), slope(CARS));
  await app.click("Explore", "tab");
  await app.click("Keep changes");
  await app.click("Results", "tab");
  assertShows(await app.cell("coefficients", "speed", "estimate"), slope(moved));

  await app.page.keyboard.press("Control+z");
  await app.settled();
  assertShows(await app.cell("coefficients", "speed", "estimate"), slope(CARS));
  await app.click("Explore", "tab");
  assertShows(await reading(app, "Slope"), slope(moved));
  await app.page.keyboard.press("Control+z");
  await app.settled();
  assertShows(await reading(app, "Slope"), slope(CARS));
});

scenario("a click adds a point and a double click removes one", async (app) => {
  await explore(app, "Stopping distances", "What if");
  const { x, y } = await highestPoint(app);
  await app.page.mouse.dblclick(x, y);
  await app.settled();
  const fewer = CARS.toSpliced(48, 1);
  assertShows(await reading(app, "Slope"), slope(fewer));
  await app.page.mouse.dblclick(x - 350, y + 30);
  await app.settled();
  assert.equal(await reading(app, "n"), "50");
  assertShows(await reading(app, "Slope"), slope([...fewer, await pickedPlace(app)]));
});

scenario("points move by keyboard, and survive a reload", async (app) => {
  await explore(app, "Stopping distances", "What if");
  await stage(app).focus();
  for (const key of ["n", "n", "n", "Delete", "n", "Shift+ArrowUp", "Shift+ArrowUp"]) await app.page.keyboard.press(key);
  await app.settled();
  const place = await pickedPlace(app);
  assert.ok(place[0] === 4 && place[1] > 20);
  const changed = CARS.with(0, place).toSpliced(2, 1);
  assertShows(await reading(app, "Slope"), slope(changed));
  await app.page.waitForTimeout(1500);
  await app.page.reload();
  await app.settled();
  await app.click("Explore", "tab");
  assertShows(await reading(app, "Slope"), slope(changed));
});

scenario("a finger drags a point", async (app) => {
  await explore(app, "Stopping distances", "What if");
  const [{ x, y }, browser] = [await highestPoint(app), await app.context.newCDPSession(app.page)];
  const touch = (type, touchPoints) => browser.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", [{ x, y }]);
  for (const down of [40, 80, 120]) await touch("touchMove", [{ x, y: y + down }]);
  await touch("touchEnd", []);
  await app.settled();
  const place = await pickedPlace(app);
  assert.ok(place[0] === 24 && place[1] < 60);
  assertShows(await reading(app, "Slope"), slope(CARS.with(48, place)));
}, { viewport: PHONE, hasTouch: true });

scenario("a line fitted by eye never beats least squares", async (app) => {
  await explore(app, "Stopping distances", "Fit by eye");
  assertShows(await reading(app, "Sum of squares"), R.sse + R.ssr);
  const handle = await app.page.locator(".explore-handle").last().boundingBox();
  await app.page.mouse.move(handle.x + 10, handle.y + 10);
  await app.page.mouse.down();
  await app.page.mouse.move(handle.x + 10, handle.y - 60, { steps: 3 });
  await app.page.mouse.up();
  await app.settled();
  const own = Number(await reading(app, "Sum of squares"));
  assert.ok(R.sse < own && own < R.sse + R.ssr - 1000);
  await app.click("Reveal the least-squares line", "checkbox");
  await app.click("Move mine onto it");
  assertShows(await reading(app, "Sum of squares"), R.sse);
}, STILL);

scenario("the sliders change the numbers", async (app) => {
  await explore(app, "Stopping distances", "Straighten");
  await slide(app, "Power of speed", 0);
  await slide(app, "Power of dist", 0.3);
  await app.page.keyboard.press("ArrowRight");
  await app.settled();
  assertShows(await reading(app, "r² on these scales"), R.powers_r2);
  await app.click("Degree");
  await slide(app, "Degree", 5);
  assertShows(await reading(app, "Training error"), R.degree_training);
  assertShows(await reading(app, "Cross-validated error"), R.degree_validated);

  await app.run("NONLINEAR dist = a * speed^b");
  await app.click("Sliders");
  for (const [name, value] of [["a", "0.5"], ["b", "1.5"]]) {
    await app.page.getByLabel(`Value of ${name}`).fill(value);
    await app.page.keyboard.press("Enter");
  }
  await app.settled();
  assertShows(await reading(app, "Sum of squares"), R.parameters_sse);
  await app.click("Use as starting values");
  assert.match(await app.commandLine.inputValue(), /START a=0.5 b=1.5/);
});

scenario("the plane turns, and controlling moves the slope to the coefficient", async (app) => {
  await explore(app, "Scottish hill races", "Plane");
  const before = await picture(stage(app));
  await stage(app).press("Shift+ArrowRight");
  await app.settled();
  assert.notEqual(await picture(stage(app)), before);
  await app.click("Controlling for");
  await app.choose("Predictor", "climb_ft");
  assertShows(await reading(app, "Slope now"), R.climb_alone);
  await app.page.getByRole("button", { name: "Control for the others" }).click();
  await app.page.getByRole("button", { name: "Pause" }).waitFor({ state: "detached" });
  assertShows(await reading(app, "Slope now"), R.climb_controlled);
});

scenario("the bootstrap gives the terminal's numbers", async (app) => {
  await explore(app, "Stopping distances", "Bootstrap");
  assertShows(await app.cell("bootstrap", "speed", "se"), TERMINAL_SE);
  await app.click("Draw again");
  assert.notEqual(await app.number("bootstrap", "speed", "se"), Number(TERMINAL_SE.toFixed(5)));
  await app.click("Change options");
  await app.page.getByRole("dialog").getByRole("textbox", { name: "Resamples" }).fill("500");
  await app.page.keyboard.press("Enter");
  await app.settled();
  assert.match(await app.page.locator(".follow-up h3").textContent(), /500 resamples/);
  await app.click("Shuffle test");
  assert.equal(await app.cell("shuffle", "speed", "extreme"), "0");
});

scenario("the simulator needs no data, and its intervals cover about 95%", async (app) => {
  await app.click("Simulate");
  assert.ok(Math.abs((await app.number("coverage", "x", "coverage")) - 95) < 2);
  await app.run("SIMULATE Z=OMITTED");
  assert.ok((await app.number("coverage", "x", "coverage")) < 30);
  await app.click("Analyse the first sample");
  assert.equal(await app.cell("fit", "model", "n"), "30");
});

const VIEWS = {
  "Stopping distances": ["What if", "Fit by eye", "Behind R²", "Straighten", "Degree"],
  "Belgian phone calls": ["Robust"],
  "Scottish hill races": ["Plane", "Controlling for"],
  "Setting cement": ["Play the steps"],
  "Enzyme kinetics": ["Sliders"],
};
for (const [size, viewport, colorScheme] of [["phone", PHONE, "dark"], ["laptop", LAPTOP, "light"]]) {
  scenario(`every view is painted, accessible and within a ${size}'s width`, async (app) => {
    for (const [example, modes] of Object.entries(VIEWS)) {
      await app.openExample(example);
      for (const mode of modes) {
        await app.click(mode);
        assert.ok((await app.colouredShare(stage(app))) > 0 || mode === "Play the steps", mode);
        assert.ok(await app.page.locator(".explore-tab").evaluate((pane) => pane.scrollWidth <= pane.clientWidth), mode);
        await app.assertAccessible();
        await app.screenshot(`explore-${size}-${await app.page.locator(".explore").getAttribute("data-mode")}`);
      }
    }
  }, { viewport, colorScheme });
}
