import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { assertShows, scenarios } from "./harness.js";

const scenario = scenarios();
const example = (name) => readFile(new URL(`../../examples/data/${name}.csv`, import.meta.url), "utf8");

// R: nls(rate ~ top * conc / (k + conc), subset(Puromycin, state == "treated"), …)
const TOP = 212.68374;
const HALF = 0.0641213;

scenario("a curve opens from the gallery, and others are overlaid", async (app) => {
  await app.openCsv(await example("enzyme"));
  await app.run("CURVES rate WITH concentration");
  await app.screenshot("curves");
  const card = (title) => app.page.locator(".gallery > li").filter({ hasText: title });
  await card("Michaelis-Menten").getByRole("button").first().click();
  await app.settled();
  assert.match(await app.equation(), /212\.7·concentration\/\(0\.06412 \+ concentration\)/);
  assertShows(await app.cell("coefficients", "k", "estimate"), HALF);
  assert.ok((await app.number("straightened", "michaelis.transformed", "sse")) > 1195.5);

  await card("Logarithmic").getByRole("button", { name: "Overlay" }).click();
  await app.settled();
  assert.equal(await card("Logarithmic").getByRole("button", { name: "Remove overlay" }).count(), 1);
  await app.assertAccessible();
});

scenario("a typed formula is fitted without starting values", async (app) => {
  await app.openCsv(await example("enzyme"));
  await app.run("NONLINEAR rate = a + b * concentration");
  const formula = app.page.getByRole("textbox", { name: "Formula", exact: true });
  await formula.fill("top * concentration / (half + concentration)");
  await formula.press("Enter");
  await app.settled();
  assertShows(await app.cell("coefficients", "top", "estimate"), TOP);
  assert.ok((await app.colouredShare()) > 0.001);
  await app.screenshot("nonlinear");

  await app.run("CALIBRATE 150");
  assertShows(await app.cell("calibration", 1, "estimate"), (150 * HALF) / (TOP - 150));
  await app.run("DERIVE efficiency = top / half");
  assertShows(await app.cell("derived", "efficiency", "estimate"), TOP / HALF);
});

scenario("Box-Cox applies its power in one click", async (app) => {
  await app.openCsv(await example("cars"));
  await app.run("BOXCOX dist ~ speed");
  await app.click("Fit √dist");
  // R: lm(sqrt(dist) ~ speed, cars)
  assertShows(await app.cell("coefficients", "speed", "estimate"), 0.3224125);
});
