// Explanations of statistics, completion in the command line, and the built-in help.
import assert from "node:assert/strict";
import { PHONE, scenarios } from "./harness.js";

const scenario = scenarios();
const card = (app) => app.page.locator(".explanation");
const shows = (app, text) => card(app).filter({ hasText: text }).waitFor();

scenario("a statistic explains itself under the pointer, with this data's numbers", async (app) => {
  await app.openExample("Stopping distances");
  await app.page.locator(".headline > div").first().hover();
  await shows(app, "R² = 1 − SSE / SST = 1 − 11354 / 32539 = 0.6511");
  await card(app).hover();
  await app.screenshot("explanation");
  await app.assertAccessible();
  assert.ok(await card(app).isVisible(), "the pointer can rest on the card");
  await app.page.keyboard.press("Escape");
  await card(app).waitFor({ state: "detached" });

  await app.page.locator("[data-table=coefficients] [data-heading=se]").hover();
  await shows(app, "from sample to sample");
  await app.run("REGRESS dist WITH speed SE=HC3");
  await app.page.locator("[data-table=coefficients] [data-row=speed] [data-column=t]").click();
  // HC3 in R: (X′X)⁻¹ X′ diag(e²/(1 − h)²) X (X′X)⁻¹
  await shows(app, "3.9324 / 0.42754 = 9.198");
});

scenario("a tap explains, and the card stays on a phone's screen", async (app) => {
  await app.openExample("Stopping distances");
  await app.page.locator("[data-table=fit] [data-column=aic]").tap();
  await shows(app, "419.16");
  const { x, y, width, height } = await card(app).boundingBox();
  assert.ok(x >= 0 && y >= 0 && x + width <= PHONE.width && y + height <= PHONE.height);
  await app.screenshot("explanation-phone");
  await app.page.locator(".brand").tap();
  await card(app).waitFor({ state: "detached" });
}, { viewport: PHONE, hasTouch: true });

scenario("the command line completes keywords, columns, options and their choices", async (app) => {
  await app.openExample("Stopping distances");
  const { keyboard } = app.page;
  await app.commandLine.fill("");
  for (const start of ["regr", "d", " wi", "sp", " ty"]) {
    await keyboard.type(start);
    await keyboard.press("Tab");
  }
  assert.equal(await app.commandLine.inputValue(), "REGRESS dist WITH speed TY=");
  await app.page.getByRole("option", { name: /^G square root/i }).waitFor();
  await keyboard.press("ArrowDown");
  await app.screenshot("completion");
  await app.assertAccessible();
  await app.page.getByRole("listbox").getByRole("option", { name: /^G square root/i }).click();
  await keyboard.press("Enter");
  await app.settled();
  // R: lm(sqrt(dist) ~ speed, cars)
  assert.equal(await app.cell("fit", "model", "r2"), "0.7094");

  await app.commandLine.fill("DESCRIBE sp");
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  assert.equal(await app.commandLine.inputValue(), "DESCRIBE speed");
  await keyboard.press("Tab");
  assert.equal(await app.page.locator("#command:focus").count(), 0, "Tab leaves once nothing is offered");
});

scenario("the help is searched, opens at the command being typed, and hands over its examples", async (app) => {
  await app.openExample("Stopping distances");
  const title = () => app.page.locator(".help article h3").textContent();
  await app.commandLine.press("F1");
  assert.equal(await title(), "Simple regression");
  await app.screenshot("help");
  const search = app.page.getByRole("searchbox", { name: "Search the help" });
  await search.fill("vif");
  assert.equal(await title(), "Glossary");
  await app.page.locator(".help .found", { hasText: "inflates" }).waitFor();
  await search.fill("no such thing at all, surely");
  await app.page.getByText("Nothing in the help").waitFor();
  await search.fill("straighten a curve");
  await app.page.getByRole("button", { name: "Copy to the command line" }).nth(1).click();
  await app.page.locator("#command:focus").press("Enter");
  await app.settled();
  // R: lm(dist ~ poly(speed, 2), cars)
  assert.equal(await app.cell("fit", "model", "r2"), "0.6673");
});
