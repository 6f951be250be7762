// The limits that the page has and the terminal does not, each from both sides.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { CARS, R } from "./answers.js";
import { assertShows, scenarios } from "./harness.js";

const scenario = scenarios();
const slope = (app) => app.cell("coefficients", "speed", "estimate");
const alert = (app, text) => app.page.locator(".messages").getByRole("alert").filter({ hasText: text }).waitFor();

scenario("a script may have 5 MB", async (app) => {
  await app.openFile(CARS);
  const script = (bytes) => ({ name: "long.rsd", mimeType: "text/plain", buffer: Buffer.from("REGRESS dist WITH speed TY=G".padEnd(bytes)) });
  await app.openFile(script(5_000_001));
  await alert(app, "limit of 5 MB");
  await app.openFile(script(5_000_000));
  await app.page.locator(".steps > li").nth(1).waitFor();
  await app.settled();
  assertShows(await slope(app), R.rootSlope);
});

scenario("a link may have 16,000 characters", async (app) => {
  const data = { columns: [{ name: "x", kind: "number", values: [1, 2] }] };
  const follow = async (name, bytes) => {
    const project = JSON.stringify({ residua: 1, name, edits: [], steps: [], data }).padEnd(bytes);
    const text = deflateSync(project, { level: 0 }).toString("base64url");
    await app.page.evaluate((text) => (location.hash = `project=${text}`), text);
    return text.length;
  };
  const opened = (name) => app.page.locator(".source-name strong", { hasText: name }).waitFor();
  // Stored without compression, a project gains 11 bytes.
  assert.equal(await follow("longest", 12_000 - 11), 16_000);
  await opened("longest");
  await follow("too long", 12_001 - 11);
  await alert(app, "The link was not opened");
  await opened("longest");
});

scenario("a file past 1,000 MB is refused unread, and the open work stays", async (app, t) => {
  const folder = mkdtempSync(join(tmpdir(), "residua-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "huge.csv");
  writeFileSync(file, "x,y\n");
  truncateSync(file, 1_000_000_001);
  await app.openFile(CARS);
  await app.openFile(file);
  await alert(app, "the limit is 1000 MB");
  assertShows(await slope(app), R.slope);
});
