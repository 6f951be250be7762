// The download before the first fit. This holds for a release build, not for `dist --dev`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { DIST, scenarios } from "./harness.js";

const BUDGET_BYTES = 2_000_000;

scenarios()("the first fit keeps to its download budget", async (app, t) => {
  await app.openExample("Stopping distances");
  const urls = await app.page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name));
  const names = ["index.html", ...urls.filter((url) => url.startsWith(app.url)).map((url) => url.slice(app.url.length))];
  assert.ok(names.some((name) => name.endsWith(".wasm")));
  const bytes = names.reduce((sum, name) => sum + gzipSync(readFileSync(join(DIST, name)), { level: 9 }).length, 0);
  t.diagnostic(`${bytes} bytes gzipped: ${names.join(", ")}`);
  assert.ok(bytes <= BUDGET_BYTES, `${bytes} bytes is over the budget of ${BUDGET_BYTES}`);
});
