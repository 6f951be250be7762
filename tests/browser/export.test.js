import assert from "node:assert/strict";
import { inflateRawSync } from "node:zlib";
import { scenarios } from "./harness.js";

const scenario = scenarios();
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

// y = 2 + 3a − b, give or take 0.1.
const AWKWARD = `a_b & 5%,=1+1,<b>x</b>
1,2,3.1
2,1,6.9
3,5,6.1
4,3,10.9
5,8,9
6,4,16.1
7,9,13.9
`;
const MODEL = "MODEL `<b>x</b>` ~ `a_b & 5%` + `=1+1` SR=Y";

/** The files in a ZIP archive, by name. */
function unzip(archive) {
  const files = {};
  for (let at = 0; archive.readUInt32LE(at) === 0x04034b50; ) {
    const nameEnd = at + 30 + archive.readUInt16LE(at + 26);
    const start = nameEnd + archive.readUInt16LE(at + 28);
    const end = start + archive.readUInt32LE(at + 18);
    files[archive.toString("utf8", at + 30, nameEnd)] = inflateRawSync(archive.subarray(start, end));
    at = end;
  }
  return files;
}

/** The text of each element that matches, as the browser parses the source. */
function texts(app, source, type, selector) {
  return app.page.evaluate(
    ([source, type, selector]) => {
      const parsed = new DOMParser().parseFromString(source, type);
      if (parsed.querySelector("parsererror")) throw new Error("The file is not well formed.");
      return [...parsed.querySelectorAll(selector)].map((element) => element.textContent.trim());
    },
    [String(source), type, selector],
  );
}

function assertHolds(found, ...wanted) {
  for (const text of wanted) assert.ok(found.includes(text), `${text} is missing`);
}

function clipboard(app, type = "text/plain") {
  return app.page.evaluate(async (type) => (await (await navigator.clipboard.read())[0].getType(type)).text(), type);
}

async function choose(app, menu, item) {
  await app.page.getByRole("button", { name: menu }).first().click();
  await app.page.getByRole("menuitem", { name: item, exact: true }).last().click();
  await app.settled();
}

async function awkwardModel(app) {
  await app.openCsv(AWKWARD, "odd.csv");
  await app.run(MODEL);
}

scenario("names and notes stay text in every report format", async (app) => {
  await awkwardModel(app);
  await app.click("Add your notes");
  await app.page.getByLabel("Your notes").fill("<i>Mine</i> costs $5");
  await choose(app, "Export", "Report…");
  await app.assertAccessible();
  await app.screenshot("export-report");

  const html = (await app.download("HTML")).buffer;
  assertHolds(await texts(app, html, "text/html", "th, blockquote"), "a_b & 5%", "=1+1", "<i>Mine</i> costs $5");
  assertHolds(await texts(app, html, "text/html", "svg text"), "<b>x</b>");
  assert.ok(!(await texts(app, html, "text/html", "b")).includes("x"));

  const word = await app.download("Word");
  assert.equal(word.name, "odd-report.docx");
  const parts = unzip(word.buffer);
  const runs = await texts(app, parts["word/document.xml"], "text/xml", "t");
  assertHolds(runs, "a_b & 5%", "=1+1", "<b>x</b>", "<i>Mine</i> costs $5");
  const pictures = Object.keys(parts).filter((name) => name.endsWith(".png"));
  assert.equal(pictures.length, (await texts(app, html, "text/html", "svg")).length);

  const markdown = String((await app.download("Markdown")).buffer);
  assertHolds(markdown, "| a\\_b \\& 5%", "\\<b\\>x\\</b\\>", "data:image/png;base64,");
  const latex = String((await app.download("LaTeX")).buffer);
  assertHolds(latex, "\na\\_b \\& 5\\% &", "\\textless{}b\\textgreater{}x", "costs \\$5");
  const csv = String((await app.download("CSV")).buffer);
  assertHolds(csv, "\n'=1+1,");
  assert.doesNotMatch(csv, /(^|,)"?=/m);
});

scenario("a report lists its data steps, and an analysis that fails is pointed out first", async (app) => {
  await app.openCsv("x,y,z\n1,2,5\n2,4,3\n3,5,4\n4,4,1\n5,5,2\n");
  await app.run("COMPUTE w = 2 * z");
  await app.run("DESCRIBE w");
  await choose(app, "Export", "Report…");
  assert.equal(await app.page.getByRole("dialog").locator(".note").count(), 0);
  assertHolds(String((await app.download("Markdown")).buffer), "COMPUTE w = 2 * z");
  await app.page.keyboard.press("Escape");
  await app.page.locator(".step", { hasText: "w = 2" }).hover();
  await app.click("Remove w = 2 * z");
  await choose(app, "Export", "Report…");
  assert.match(await app.page.getByRole("dialog").locator(".note").textContent(), /an error in place of DESCRIBE w/);
  await app.screenshot("export-failing");
});

scenario("data leaves with its saved columns, and holds no formula", async (app) => {
  await awkwardModel(app);
  await app.click("Export");
  const [header, first] = String((await app.download("Data as CSV", "menuitem")).buffer).split("\n");
  assert.match(header, /^\ufeffa_b & 5%,'=1\+1,<b>x<\/b>,.*predicted/i);
  assert.ok(Math.abs(first.split(",")[3] - 3) < 0.2);

  await app.click("Export");
  const sheet = unzip((await app.download("Data as Excel", "menuitem")).buffer)["xl/worksheets/sheet1.xml"];
  assertHolds(await texts(app, sheet, "text/xml", "c[t=inlineStr]"), "a_b & 5%", "=1+1", "<b>x</b>");
  assert.deepEqual(await texts(app, sheet, "text/xml", "f"), []);
  assert.deepEqual(await texts(app, sheet, "text/xml", "row:nth-child(2) > c:nth-child(4)"), [first.split(",")[3]]);
});

scenario(
  "tables and equations are copied",
  async (app) => {
    await awkwardModel(app);
    await choose(app, "Copy Coefficients", "Copy table");
    assertHolds(await texts(app, await clipboard(app, "text/html"), "text/html", "td"), "a_b & 5%", "\u2060=1+1");
    assert.match(await clipboard(app), /\n'=1\+1\t-[01]\.\d+\t/);

    await app.openExample("Stopping distances");
    await choose(app, "Copy Coefficients", "Copy in APA style");
    assertHolds(await clipboard(app), "\nspeed\t3.93\t0.42\t9.46\t< .001\t");
    await choose(app, "Copy the equation", "Copy as LaTeX");
    assert.equal(await clipboard(app), "\\textrm{dist} = -17.58 + 3.932 \\cdot \\textrm{speed}");
    await choose(app, "Copy the equation", "Copy as spreadsheet formula");
    assert.match(await clipboard(app), /^=-17\.5790948905\d+\+3\.9324087591\d+\*A2$/);

    const rows = Array.from({ length: 300 }, (_, i) => `${i},${(i * i) % 17}`);
    await app.openCsv(`x,y\n${rows.join("\n")}`);
    await app.run("LIST");
    await choose(app, /^Copy /, "Copy table");
    assert.match(await clipboard(app), /\n300\t299\t15\n$/);
  },
  CLIPBOARD,
);

scenario("an edited chart is saved, printed and undone", async (app) => {
  await app.openExample("Stopping distances");
  await choose(app, "Edit or save the chart", "Edit title and axes…");
  const vertical = app.page.getByRole("group", { name: "Vertical axis" });
  const type = async (box, text) => {
    await box.fill(text);
    await box.press("Enter");
    await app.settled();
  };
  await type(app.page.getByLabel("Title", { exact: true }), "Braking <b>x</b>");
  await type(vertical.getByLabel("Label"), "Feet");
  await vertical.getByLabel("Logarithmic").check();
  await app.settled();
  await type(vertical.getByLabel("From"), "0");
  assert.match(await vertical.getByRole("alert").textContent(), /above 0/);
  await type(vertical.getByLabel("From"), "3");
  await type(vertical.getByLabel("To"), "1000");
  await app.assertAccessible();
  await app.screenshot("export-chart");

  const svg = await texts(app, (await app.download("Save as SVG")).buffer, "image/svg+xml", "text");
  assertHolds(svg, "Braking <b>x</b>", "Feet", "10", "100", "1000", "1 point is off the axes");
  const png = (await app.download("Save as PNG")).buffer;
  assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16)], ["PNG", 1380]);
  await app.click("Close");

  await choose(app, "Export", "Print this analysis");
  const printed = app.page.frameLocator("iframe.printed");
  assertHolds(await printed.locator("svg title").first().textContent(), "Braking <b>x</b>");

  for (let edit = 0; edit < 5; edit++) await app.click("Undo");
  assert.doesNotMatch(await app.page.locator(".figure h4").first().textContent(), /Braking/);
});

scenario("Show in R gives a script with its data", async (app) => {
  await awkwardModel(app);
  await choose(app, "Export", "Show in R");
  await app.assertAccessible();
  await app.screenshot("export-r");
  const script = String((await app.download("Save the script")).buffer);
  assertHolds(script, "`=1+1` = c(2, 1, 5, 3, 8, 4, 9)", "lm(`<b>x</b>` ~ `a_b & 5%` + `=1+1`, data = d)");
  assert.equal(await app.page.getByRole("region", { name: "R script" }).textContent(), script);
});
