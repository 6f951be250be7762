import assert from "node:assert/strict";
import { assertShows, scenarios } from "./harness.js";

const scenario = scenarios();

// The expected values are R's, for Hald's cement data.
scenario("a stepwise selection follows its options, and is validated in one click", async (app) => {
  await app.openExample("Setting cement");
  assert.equal(await app.cell("steps", 4, "action"), "remove");
  assert.equal(await app.cell("steps", 4, "term"), "disilicate");
  assertShows(await app.cell("steps", 4, "r2"), 0.978678);
  assertShows(await app.cell("coefficients", "aluminate", "estimate"), 1.468306);
  assert.ok((await app.colouredShare(app.page.locator('[data-figure="steps"] canvas'))) > 0);
  await app.screenshot("stepwise");
  await app.assertAccessible();

  await app.choose("Method", { label: "backward" });
  assert.equal(await app.cell("steps", 1, "term"), "ferrite");
  assertShows(await app.cell("steps", 1, "r2"), 0.982335);

  await app.click("Test the choice on held-out cases");
  assert.equal(await app.cell("stability", "aluminate", "in_model"), "yes");
  assert.equal(await app.number("validation", "model", "n"), 13);
  await app.screenshot("validation");
});

scenario("a click on a best subset opens it as a model", async (app) => {
  await app.openExample("Setting cement");
  await app.run("SUBSETS heat ~ .");
  assert.equal(await app.cell("subsets", "2.1", "terms"), "aluminate, trisilicate");
  assertShows(await app.cell("subsets", "2.1", "cp"), 2.678242);
  assert.ok((await app.colouredShare()) > 0);
  await app.screenshot("subsets");

  await app.page.locator('[data-table="subsets"] [data-row="2.2"]').getByRole("button").click();
  await app.settled();
  assertShows(await app.cell("coefficients", "disilicate", "estimate"), -0.613954);
});
