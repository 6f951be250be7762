// Whatever led to it, what the page shows is what the terminal makes of the saved project.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { ROOT, assertShows, scenarios } from "./harness.js";

const scenario = scenarios();
const CLI = process.env.RESIDUA_CLI ?? join(ROOT, "target/debug/residua");
const CARS = join(ROOT, "examples/data/cars.csv");
const rounds = (usual) => Number(process.env.RESIDUA_ROUNDS ?? usual);

function seeded(state) {
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  return { below, pick: (choices) => choices[below(choices.length)] };
}

const runScript = (app, buffer) => app.openFile({ name: "script.rsd", mimeType: "text/plain", buffer });

/** The terminal's analyses of the page's project, once the page's tables are seen to be the same. */
async function agreedAnalyses(app) {
  await app.click("Save");
  const input = (await app.download("Project file", "menuitem")).buffer;
  const terminal = (format) => execFileSync(CLI, ["run", "-", "--format", format], { input, stdio: "pipe", maxBuffer: 1e8 });
  await app.click("Export");
  await app.click("Report…", "menuitem");
  // CSV has every digit. The page adds a few tables that the terminal does not write.
  const tables = (csv) => String(csv).trim().split("\n\n").filter((table) => !table.startsWith("notes,"));
  const [fromPage, fromTerminal] = [tables((await app.download("CSV")).buffer), tables(terminal("csv"))];
  await app.page.keyboard.press("Escape");
  const title = (table) => table.split("\n")[0];
  const titles = new Set(fromTerminal.map(title));
  assert.deepEqual(fromPage.filter((table) => titles.has(title(table))), fromTerminal);
  return JSON.parse(terminal("json")).analyses;
}

const EVERY_KIND = `
COMPUTE w = 1 + mod(case(), 3) + sin(speed) / 2
COMPUTE fast = speed > 15
COMPUTE far = dist > 40
RECODE speed (LOWEST THRU 12 = "slow") (12 THRU 18 = "medium") (ELSE = "fast") INTO pace
REGRESS dist WITH speed TX=A TY=A DT=Y AC=Y
PREDICT speed=21
MODEL dist ~ poly(speed, 2) + pace WT=w DT=Y
MODEL log(dist) ~ speed * pace ROBUST=Y
REGRESS dist WITH speed
CALIBRATE 40
DERIVE crossing = -intercept / slope
BOOTSTRAP N=200 SEED=7
SHUFFLE N=200 SEED=7
STEPWISE dist ~ speed + speed^2 + sqrt(speed) + w
VALIDATE FOLDS=5
SUBSETS dist ~ speed + speed^2 + sqrt(speed) + w
CURVES dist WITH speed
NONLINEAR dist = a * speed^b
DEMING dist WITH speed RATIO=100
LOGISTIC far ~ speed
BOXCOX dist ~ speed
RIDGE dist ~ poly(speed, 3)
PCA speed dist w
TWOSTAGE dist ~ speed INSTRUMENTS fast
DESCRIBE speed, dist BY pace
CORRELATE speed, dist, w METHOD=SPEARMAN
CROSSTAB fast BY far
ALPHA speed, dist
DISTRIBUTION T DF=10 P=0.05 TAIL=BOTH`;

scenario("the page and the terminal agree to the last bit on every kind of analysis", async (app) => {
  await app.openFile(CARS);
  await runScript(app, Buffer.from(EVERY_KIND));
  // The file's first fit, and each line but the four that make columns.
  assert.equal((await agreedAnalyses(app)).length, 1 + EVERY_KIND.trim().split("\n").length - 4);
});

scenario("a random walk through the page ends as a fresh replay does", async (app) => {
  const { below, pick } = seeded(Number(process.env.RESIDUA_SEED ?? 1));
  const { page } = app;
  const ifAble = async (name) => {
    if (await page.getByRole("button", { name, exact: true }).isEnabled()) await app.click(name);
  };
  const onCell = async (act) => {
    await app.click("Data", "tab");
    await page.locator(`.sheet tr[data-row="${below(10)}"] td[data-column="${below(2)}"]`).click();
    await act();
    await app.settled();
    await app.click("Results", "tab");
  };
  const actions = {
    edit: () => onCell(() => page.keyboard.type(`${1 + below(40)}\n`)),
    rows: () =>
      onCell(async () => {
        await app.click("Rows");
        await page.getByRole("menuitem", { name: pick([/(Ex|In)clude the row/, "Delete the row"]) }).click();
      }),
    undo: () => ifAble("Undo"),
    redo: async () => (await ifAble("Undo"), ifAble("Redo")),
    filter: () => app.run(pick([`FILTER speed > ${below(12)}`, "FILTER dist < 90", "FILTER OFF"])),
    analyse: () => app.run(pick(["MODEL dist ~ poly(speed, 2)", "REGRESS dist WITH speed TY=G SR=Y", "REGRESS speed WITH dist"])),
    visit: async () => {
      const steps = page.locator('.step-name:not([title^="FILTER"])');
      if (await steps.count()) await steps.nth(below(await steps.count())).click();
      await app.settled();
    },
    cancel: async () => {
      await app.commandLine.fill("SIMULATE N=10000 SAMPLES=20000");
      await app.commandLine.press("Enter");
      await app.click("Cancel");
    },
    reload: async () => {
      await page.locator(".save-status.saved").waitFor();
      const script = await page.locator(".steps").textContent();
      await page.reload();
      await app.settled();
      assert.equal(await page.locator(".steps").textContent(), script);
    },
    stopWorker: () => page.workers().at(-1).evaluate(() => void setTimeout(() => self.close())),
  };
  await app.openFile(CARS);
  await app.run("MODEL dist ~ speed");
  // Each action comes once before any comes again.
  for (let round = 0, unused = []; round < rounds(20); round++) {
    if (!unused.length) unused = Object.keys(actions);
    await actions[unused.splice(below(unused.length), 1)[0]]();
  }

  await app.run("MODEL dist ~ speed + log(speed)");
  const last = (await agreedAnalyses(app)).find(({ command }) => command.includes("log(speed)"));
  for (const { row, estimate } of last.tables.coefficients) {
    assertShows(await app.cell("coefficients", row, "estimate"), estimate);
  }
});

scenario("a damaged link is opened or refused, and the page carries on", async (app) => {
  const { below, pick } = seeded(1);
  const project = readFileSync(join(ROOT, "tests/fuzz/seeds/project.residua"), "utf8");
  const pack = (text) => deflateSync(text).toString("base64url");
  const splice = (text, at, piece) => text.slice(0, at) + piece + text.slice(at + below(3));
  const damages = [
    (link = pack(project)) => splice(link, below(link.length), pick(["", "A", "%", "é", "=", "%20"])),
    () => pack(splice(project, below(project.length), pick(["", '"', "[", "-", "9"]))),
    () => pack(project.replace(/\b\d+\b/g, (digits) => (below(40) ? digits : pick(["0", "-1", "1e308", "4294967295"])))),
  ];
  const links = Array.from({ length: rounds(12) }, (_, round) => damages[round % damages.length]());
  const follow = async (link) => {
    await app.page.evaluate((link) => (location.hash = `#project=${link}`), link);
    await app.page.waitForURL(app.url);
    await app.settled();
  };
  await follow(pack("[".repeat(1e7)));
  await app.page.getByRole("alert").getByText("The link was not opened").waitFor();
  for (const link of links) await follow(link);
  await follow(pack(project.replace("seed.csv", "sound.csv")));
  await app.page.getByText("sound.csv", { exact: true }).first().waitFor();
});

scenario("a script keeps its accents, whatever its encoding", async (app) => {
  await app.openCsv("durée,température\n1,2\n2,4\n3,5\n4,4\n5,5\n");
  const script = "COMPUTE élevée = 10 * température\nREGRESS élevée WITH durée\n";
  for (const bytes of [Buffer.from(script, "latin1"), Buffer.from(`\ufeff${script}`, "utf16le")]) {
    await runScript(app, bytes);
    await app.page.locator(".step", { hasText: "élevée" }).first().waitFor();
    await app.click("Undo");
  }
});
