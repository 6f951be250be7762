import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { assertShows, PHONE, ROOT, scenarios } from "./harness.js";

const scenario = scenarios();
const fixture = (name) => join(ROOT, "crates/dialects/tests/dialects", name);
const script = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const dialog = (app) => app.page.getByRole("dialog");
const commands = (app) => app.page.getByRole("region", { name: "Residua commands" }).locator("code").allTextContents();

/** Compares the coefficients on the page with the lines of a file of answers that begin with `name`. */
async function assertCoefficients(app, file, name) {
  const lines = (await readFile(fixture(file), "utf8")).split("\n").map((line) => line.split("\t"));
  const wanted = lines.filter(([own, table, , column]) => own === name && table === "coefficients" && column === "estimate");
  assert.ok(wanted.length > 1);
  for (const [, table, row, column, value] of wanted) assertShows(await app.cell(table, row, column), Number(value));
}

scenario("an SPSS file is shown as commands, runs as PSPP does, and is undone in one step", async (app) => {
  await app.openFile(fixture("farm.csv"));
  const before = await app.commandLine.inputValue();
  const text = await readFile(fixture("pspp/dummies.sps"), "utf8");
  await app.openFile(script("handout.SPS", `get file='farm.sav'.\n${text.replace(/^descriptives.*/m, "")}`));
  assert.ok((await commands(app)).includes("MODEL yield ~ rain + sun + east + south + west"));
  assert.match(await dialog(app).textContent(), /Line 1: The loaded table is used as farm.sav/);
  await app.screenshot("dialects-spss");
  await app.assertAccessible();
  await app.page.keyboard.press("Enter");
  await app.settled();
  await assertCoefficients(app, "pspp/expected.tsv", "dummies.sps");
  await app.screenshot("dialects-results");
  await app.click("Undo");
  assert.equal(await app.commandLine.inputValue(), before);
});

scenario("Minitab on the command line and IDAMS pasted on the page are recognised", async (app) => {
  await app.openFile(fixture("farm.csv"));
  await app.run("MTB > REGRESS C1 2 C2 C3;\nSUBC> WEIGHTS C9.");
  assert.deepEqual(await commands(app), ["MODEL yield ~ rain + sun WT=care RAWWT=Y"]);
  await app.click("Run");
  await assertCoefficients(app, "answers.tsv", "unscaled");

  await app.page.evaluate(() => document.activeElement.blur());
  await app.paste("$RUN REGRESSN\n$SETUP\nSITES\nMDHANDLING=5 CATE\nV7(4,2)\nDEPV=V1 VARS=(V2,V7)");
  await app.click("Run");
  await assertCoefficients(app, "answers.tsv", "dummies");
  await app.screenshot("dialects-idams");
  await app.run("PLOT yield WITH rain");
  assert.ok((await app.colouredShare()) > 0);
  await app.screenshot("dialects-plot");
});

scenario("a column's real name is not taken for another package's syntax", async (app) => {
  await app.openCsv("c1,Conc.\n1,2\n2,3\n4,7\n5,7\n");
  await app.run("REGRESS c1 Conc.");
  assert.equal(await dialog(app).count(), 0);
  assert.match(await app.equation(), /^c1/);
});

scenario(
  "a refusal names its line, changes nothing, and can be mended in place",
  async (app) => {
    await app.paste("REGRESSION\n/DEPENDENT y /METHOD=ENTER x.");
    assert.match(await app.page.getByRole("alert").textContent(), /Open the data/);
    await app.openFile(fixture("farm.csv"));
    await app.click("Analyses", "tab");
    await app.click("New analysis");
    await app.page.getByRole("menuitem", { name: /SPSS, Minitab or IDAMS/ }).click();
    const box = dialog(app).getByRole("textbox", { name: "Syntax" });
    const refusal = async (text) => {
      await box.fill(text);
      await app.settled();
      await app.click("Run");
      return dialog(app).getByRole("alert").textContent();
    };
    assert.match(await refusal("COMPUTE flat = 1.\nMANOVA yield BY site(1,4)."), /^Line 2: MANOVA/);
    await app.screenshot("dialects-phone");
    assert.match(await refusal("COMPUTE flat = 1.\n\nREG /DEP flat /ENTER rain."), /^Line 3: flat is the same/);
    assert.equal(await app.page.locator(".sidebar").getByText("flat").count(), 0);
    await box.fill("REG /REGWGT=care /DEP yield /ENTER rain sun.");
    await app.click("Run");
    await assertCoefficients(app, "answers.tsv", "unscaled");
  },
  { viewport: PHONE },
);
