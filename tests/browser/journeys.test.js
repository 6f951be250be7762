// Three pieces of work from start to finish, by mouse: nothing is typed but values, formulas and notes.
import assert from "node:assert/strict";
import { inflateRawSync } from "node:zlib";
import { assertShows, scenarios } from "./harness.js";

const scenario = scenarios();
const box = (app, name) => app.page.getByRole("textbox", { name, exact: true });
const reading = (app, label) => app.page.locator(`[data-reading="${label}"] dd`).first().textContent();

async function pick(app, menu, item) {
  await app.click(menu);
  await app.click(item, "menuitem");
}

async function drag(app, from, to) {
  await app.page.mouse.move(from.x, from.y);
  await app.page.mouse.down();
  await app.page.mouse.move(to.x, to.y, { steps: 3 });
  await app.page.mouse.up();
  await app.settled();
}

/** Saves the report for Word from the open dialog, and returns its text with a | after each cell. */
async function wordText(app) {
  const { buffer } = await app.download("Word");
  const name = "word/document.xml";
  const at = buffer.indexOf(name) - 30;
  const start = at + 30 + name.length + buffer.readUInt16LE(at + 28);
  const xml = inflateRawSync(buffer.subarray(start, start + buffer.readUInt32LE(at + 18))).toString();
  assert.ok(xml.includes("<w:drawing>"));
  return xml.replaceAll("</w:tc>", "|").replace(/<[^>]*>|[\u2007\u2008]/g, "");
}

const PENDULUM = `Lab 3: the simple pendulum,,
,,
Length (cm),Ten swings (s),Error in T (s)
20,8.98,0.01
40,12.64,0.01
60,missed,0.01
80,18.1,0.015
100,20.07*,0.015
120,21.9,0.015
,,
* timed by my partner,,
`;

scenario("a lab report finds g from a messy sheet", async (app) => {
  await app.openCsv(PENDULUM);
  await app.click("Data", "tab");
  await app.page.locator('.sheet [data-row="4"] [data-column="1"]').dblclick();
  await app.page.locator(".editor").fill("20.07");
  await app.click("Compute");
  await box(app, "New column").fill("T");
  await pick(app, "Insert a column", "Ten swings (s)");
  await box(app, "Formula").pressSequentially("/10");
  await app.click("Add");

  await pick(app, "New analysis", "Fit a formula");
  await app.choose("Response (y)", "T");
  await box(app, "Formula").fill("2 * pi * sqrt(`Length (cm)` / 100 / g)");
  await app.page.locator(".options summary", { hasText: /weights/i }).click();
  await app.choose("Known uncertainty of y", "Error in T (s)");
  // R: nls(T ~ 2 * pi * sqrt(L / 100 / g), weights = 1 / error^2), with the standard error divided by sigma.
  assertShows(await app.cell("coefficients", "g", "estimate"), 9.8080969);
  assertShows(await app.cell("coefficients", "g", "se"), 0.0703192);

  await app.click("Add your notes");
  await box(app, "Your notes").fill("This agrees with the accepted value.");
  await pick(app, "Export", "Report…");
  const report = await wordText(app);
  assert.match(report, /g = 9\.81 ± 0\.07/);
  assert.match(report, /This agrees with the accepted value\./);
});

function respondent(_, index) {
  const i = index + 1;
  const [age, educ, trust] = [20 + ((i * 7) % 50), 1 + (i % 3), 1 + ((i * 3) % 5)];
  return [i % 31 ? educ + trust + ((i * i) % 7) : -99, educ, trust, i % 20 ? age : -99].join();
}

scenario("a survey is coded, fitted in blocks, checked and handed in", async (app) => {
  await app.openCsv(["lifesat,educ,trust,age", ...Array.from({ length: 90 }, respondent)].join("\n"));
  const offers = app.page.getByRole("button", { name: "Treat it as missing" });
  while (await offers.count()) {
    await offers.first().click();
    await app.settled();
  }
  await app.choose("Y", "lifesat");
  await app.choose("X", "age");
  await pick(app, "New analysis", "Multiple regression");
  await app.click("Remove lifesat ~ age");
  await app.click("Remove educ");
  await app.click("Data", "tab");
  await pick(app, "Change educ", "Label the values…");
  await box(app, "Labels").fill("(1 = school) (2 = college) (3 = degree)");
  await app.page.locator(".dialog-foot button").click();
  await app.click("Results", "tab");
  await pick(app, "Add a block", "educ");
  await pick(app, "Add to block 2", "trust");

  // R: anova(lm(lifesat ~ age), lm(lifesat ~ age + factor(educ) + trust)) on the 84 complete rows.
  assertShows(await app.cell("coefficients", "educ[degree]", "estimate"), 2.1326785);
  assertShows(await app.cell("blocks", 2, "f_change"), 44.4712729);
  await app.click("Residual charts");
  assert.ok((await app.colouredShare(app.page.locator(".section", { hasText: "Residual charts" }).locator("canvas").first())) > 0.01);

  await pick(app, "Export", "Report…");
  await app.click("Tables in APA style", "checkbox");
  const report = await wordText(app);
  assert.match(report, /educ\[degree\]\|2\.13\|/);
  assert.match(report, /\|44\.47\|3\|79\|/);
  assert.match(report, /Equal variance/);
});

const COOLING = [88.9, 72.1, 59.4, 50.1, 43, 37, 34.1, 30.1, 28.5, 26.8, 25.1];

scenario("a demonstration goes from a line by eye to a cooling curve on the projector", async (app) => {
  await app.openCsv(["Time (min),Temperature (°C)", ...COOLING.map((degrees, index) => `${4 * index},${degrees}`)].join("\n"));
  await app.click("Fit by eye");
  // R: the deviances of lm(y ~ 1), lm(y ~ t) and nls(y ~ a * exp(b * t) + c), and the last one's c.
  const [flat, line, curve, room] = [4303.30909, 558.697818, 0.97065094, 21.4933066];
  assertShows(await reading(app, "Sum of squares"), flat);
  const handle = await app.page.locator(".explore-handle").last().boundingBox();
  const end = { x: handle.x + handle.width / 2, y: handle.y + handle.height / 2 };
  await drag(app, end, { x: end.x, y: end.y + 60 });
  assert.ok(Number(await reading(app, "Sum of squares")) < flat - 500);
  await app.click("Reveal the least-squares line", "checkbox");
  await app.click("Move mine onto it");
  assertShows(await reading(app, "Sum of squares"), line);

  await pick(app, "New analysis", "Curve gallery");
  assertShows(await app.cell("coefficients", "c", "estimate"), room);
  await app.click("Sliders");
  const track = await app.page.getByRole("slider", { name: "c", exact: true }).boundingBox();
  const thumb = { x: track.x + track.width / 2, y: track.y + track.height / 2 };
  await drag(app, thumb, { x: thumb.x + 40, y: thumb.y });
  // The fitted residuals sum to zero, so lifting the curve by d adds n·d².
  const lift = Number(await box(app, "Value of c").inputValue()) - room;
  assert.ok(lift > 1);
  assert.ok(Math.abs(Number(await reading(app, "Sum of squares")) / (curve + COOLING.length * lift ** 2) - 1) < 1e-3);

  await app.click("Results", "tab");
  await app.click("Present");
  assert.match(await app.equation(), /67\.41·exp\(−0\.07176·Time \(min\)\) \+ 21\.49/);
  await app.click("Stop presenting");
}, { reducedMotion: "reduce" });
