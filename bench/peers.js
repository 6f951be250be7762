// @ts-check
// Times the same jobs in R: natively, and as webR in the same browser.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { MEDIA_TYPES, ROOT, launch } from "../tests/browser/harness.js";
import { FIRST_FIT, JOBS, RUNS, letTabStart, median, nameOf } from "./jobs.js";

const WEBR = join(ROOT, ".tools", "webr", "node_modules", "webr", "dist");

/** @type {import("./jobs.js").Job} */
const FREAD = { work: "import", table: "tall", r: "data.table::fread(file)", needs: "data.table" };

/**
 * R code whose value is a job's time in milliseconds, or −1 if its package is absent.
 * @param {import("./jobs.js").Job} job
 * @param {string} folder
 */
function timing(job, folder) {
  return `local({
    if (!requireNamespace("${job.needs ?? "stats"}", quietly = TRUE)) return(-1)
    file <- ${JSON.stringify(`${folder}/${job.table}.csv`)}
    if (${job.command ? "TRUE" : "FALSE"}) d <- read.csv(file, colClasses = "numeric")
    1000 * median(replicate(${RUNS}, system.time(${job.r})[["elapsed"]]))
  })`;
}

/**
 * @param {string} folder
 * @param {import("./jobs.js").Report} report
 * @param {(name: string) => boolean} isWanted
 */
export function benchR(folder, report, isWanted) {
  for (const job of [...JOBS, FREAD].filter((job) => isWanted(nameOf(job)))) {
    const time = Number(execFileSync("Rscript", ["-"], { input: `cat(${timing(job, folder)})\n` }));
    if (time >= 0) report(nameOf(job) + (job === FREAD ? " (fread)" : ""), time);
  }
}

/**
 * @param {string} folder
 * @param {import("./jobs.js").Report} report
 * @param {(name: string) => boolean} isWanted
 */
export async function benchWebR(folder, report, isWanted) {
  // These headers let webR share memory with its worker, which is its fastest way to run.
  const isolation = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
  const server = createServer((request, response) => {
    const name = new URL(request.url ?? "", "http://localhost").pathname;
    const path = join(name.endsWith(".csv") ? folder : WEBR, name);
    const type = name === "/" ? ".html" : extname(name);
    response.writeHead(existsSync(path) ? 200 : 404, { ...isolation, "Content-Type": MEDIA_TYPES[type] ?? "text/plain" });
    response.end(name !== "/" && existsSync(path) ? readFileSync(path) : "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const browser = await launch();
  const start = async () => {
    const page = await browser.newPage();
    await letTabStart();
    await page.goto(`http://127.0.0.1:${port}/`);
    const time = await page.evaluate(`(async () => {
      window.r = new (await import("/webr.js")).WebR({ baseUrl: "/" });
      await r.init();
      await r.evalRVoid("summary(lm(dist ~ speed, cars))");
      return performance.now();
    })()`);
    return { page, time: Number(time) };
  };
  try {
    const starts = [];
    for (const job of JOBS.filter((job) => isWanted(nameOf(job)))) {
      const { page, time: started } = await start();
      const time = await page.evaluate(`(async () => {
        const table = await (await fetch("/${job.table}.csv")).arrayBuffer();
        await r.FS.writeFile("/tmp/${job.table}.csv", new Uint8Array(table));
        return r.evalRNumber(${JSON.stringify(timing(job, "/tmp"))});
      })()`);
      await page.close();
      starts.push(started);
      if (Number(time) >= 0) report(nameOf(job), Number(time));
    }
    if (starts.length) report(FIRST_FIT, median(starts));
  } finally {
    await browser.close();
    server.close();
  }
}
