// @ts-check
// The benchmark, as `cargo xtask bench` runs it. It prints `job<TAB>milliseconds`, or with --peers
// a table of Residua beside R and webR.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "../tests/browser/harness.js";
import { benchEveryday } from "./everyday.js";
import { benchPage } from "./page.js";
import { benchR, benchWebR } from "./peers.js";
import { makeTables } from "./tables.js";
import { benchTerminal } from "./terminal.js";

/** @import { Report } from "./jobs.js" */

const { values: flags } = parseArgs({
  options: {
    data: { type: "string" },
    only: { type: "string" },
    cli: { type: "boolean" },
    peers: { type: "boolean" },
    everyday: { type: "boolean" },
  },
});
const OWN_TABLES = join(ROOT, "target", "bench-tables");
const folder = flags.data ? resolve(flags.data) : OWN_TABLES;
if (!flags.data) makeTables(folder);
/** @param {string} name */
const isWanted = (name) => name.includes(flags.only ?? "");

if (flags.everyday) {
  await benchEveryday(OWN_TABLES, isWanted);
} else if (flags.peers) {
  /** @type {Map<string, (number | undefined)[]>} */
  const rows = new Map();
  for (const [column, bench] of [benchPage, benchTerminal, benchR, benchWebR].entries()) {
    /** @type {Report} */
    const record = (name, value) => void rows.set(name, Object.assign(rows.get(name) ?? [], { [column]: value }));
    await bench(folder, record, isWanted);
  }
  console.log("| Job | Page | Terminal | R | webR | R ÷ page | webR ÷ page |\n|---|--:|--:|--:|--:|--:|--:|");
  for (const [name, [page, terminal, r, webR]] of rows) {
    const ratios = [r, webR].map((peer) => (peer && page ? (peer / page).toFixed(1) : ""));
    console.log(`| ${[name, ...[page, terminal, r, webR].map((time) => time?.toFixed(0) ?? ""), ...ratios].join(" | ")} |`);
  }
} else {
  await (flags.cli ? benchTerminal : benchPage)(folder, (name, value) => console.log(`${name}\t${Math.round(value)}`), isWanted);
}
