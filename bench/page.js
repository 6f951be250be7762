// @ts-check
// Times the jobs on the built site, by watching the messages between the page and its worker.
import { join } from "node:path";
import { App, LAPTOP, launch, serve } from "../tests/browser/harness.js";
import { FIRST_FIT, JOBS, RUNS, letTabStart, median, nameOf } from "./jobs.js";

/**
 * @typedef {object} Watch
 * @property {{ query: string, sent: number, answered: number, painted: number }[]} trips
 * @property {number} longestTask
 */

/** Runs in the page before its own scripts, and fills `window.watch`. */
function watchWorker() {
  /** @type {Watch} */
  const watch = { trips: [], longestTask: 0 };
  Object.assign(window, { watch });
  const post = Worker.prototype.postMessage;
  /** @this {Worker} @param {any} message @param {any} transfer */
  Worker.prototype.postMessage = function (message, transfer) {
    if (Array.isArray(message)) {
      watch.trips.push({ query: message[0].split("::").pop(), sent: performance.now(), answered: 0, painted: 0 });
    } else {
      // The first message is the program; this listener is then ahead of the page's.
      this.addEventListener("message", ({ data }) => {
        const trip = watch.trips.at(-1);
        if (!trip || !Array.isArray(data)) return;
        trip.answered = performance.now();
        requestAnimationFrame(() => setTimeout(() => (trip.painted = performance.now())));
      });
    }
    post.call(this, message, transfer);
  };
  // A chart may be drawn a frame after the rest of its report.
  const { getContext } = HTMLCanvasElement.prototype;
  /** @this {HTMLCanvasElement} @param {any} kind */
  HTMLCanvasElement.prototype.getContext = function (kind) {
    const trip = watch.trips.findLast((trip) => trip.query === "Render" && trip.answered);
    if (trip) setTimeout(() => (trip.painted = performance.now()));
    return /** @type {any} */ (getContext.call(this, kind));
  };
  new PerformanceObserver((list) => {
    watch.longestTask = Math.max(watch.longestTask, ...list.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
}

/**
 * Does something on the page, and times it from the first question to the last answer to `until`.
 * @param {any} app
 * @param {() => Promise<unknown>} act
 * @param {string} until
 */
async function timed(app, act, until) {
  await app.page.evaluate("watch.trips.length = 0");
  await act();
  await app.settled();
  const refusal = await app.page.locator(".command-error, .note.error").allTextContents();
  if (refusal.length) throw new Error(refusal.join(" "));
  /** @type {Watch["trips"]} */
  const trips = await app.page.evaluate("watch.trips");
  const last = trips.findLast((trip) => trip.query === until);
  if (!last) throw new Error(`The page never asked for ${until}.`);
  return { time: last.answered - trips[0].sent, paint: last.painted - last.answered };
}

/**
 * @param {any} app
 * @param {import("./jobs.js").Job} job
 * @param {string} file
 */
async function runJob(app, { command, after, unfold }, file) {
  const saved = () => app.page.locator(".save-status:not(.pending)").waitFor({ timeout: 120_000 });
  /** Shift+Enter adds an analysis, and undoing it drops its cached result. @param {string} text */
  const add = async (text) => {
    await app.commandLine.fill(text);
    await app.commandLine.press("Shift+Enter");
    await app.settled();
  };
  if (command) {
    await app.openFile(file);
    await saved();
    if (after) await add(after);
    if (unfold) await add(command).then(() => app.click(unfold)).then(() => app.click("Undo"));
  }
  const runs = [];
  for (let run = 0; run < RUNS; run++) {
    runs.push(await (command ? timed(app, () => add(command), "Render") : timed(app, () => app.openFile(file), "Begin")));
    await (command ? app.click("Undo") : saved());
  }
  return { time: median(runs.map((run) => run.time)), paint: median(runs.map((run) => run.paint)) };
}

/** The WebAssembly memory of the page and its worker, in MB. It never shrinks, so this is its peak. @param {any} page */
async function wasmMemory(page) {
  const sizes = [page, page.workers().at(-1)].map((side) => side.evaluate("wasm_bindgen.initSync().memory.buffer.byteLength"));
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size) / 1e6;
}

/**
 * @param {string} folder
 * @param {import("./jobs.js").Report} report
 * @param {(name: string) => boolean} isWanted
 */
export async function benchPage(folder, report, isWanted) {
  const [site, browser] = await Promise.all([serve(), launch()]);
  /** @template T @param {(app: any) => Promise<T>} use */
  const inNewProfile = async (use) => {
    const context = await browser.newContext({ viewport: LAPTOP });
    await context.addInitScript(watchWorker);
    const app = await App.open(context, site.url);
    // By then the downloads of a first visit are over.
    await app.page.evaluate("navigator.serviceWorker.ready.then(() => {})");
    return use(app).finally(() => context.close());
  };
  try {
    for (const job of JOBS.filter((job) => isWanted(nameOf(job)))) {
      await inNewProfile(async (app) => {
        const { time, paint } = await runJob(app, job, join(folder, `${job.table}.csv`));
        report(nameOf(job), time);
        if (job.command) report(`${nameOf(job)} (paint)`, paint);
        if (job.table !== "tall") return;
        report(`${nameOf(job)} (longest task over 50 ms)`, await app.page.evaluate("watch.longestTask"));
        report(`${nameOf(job)} (wasm memory, MB)`, await wasmMemory(app.page));
      });
    }
    const starts = [];
    while (isWanted(FIRST_FIT) && starts.length < RUNS) starts.push(await firstFit(browser, site.url));
    if (starts.length) report(FIRST_FIT, median(starts));
  } finally {
    await browser.close();
    site.close();
  }
}

/**
 * From asking for the page, with nothing cached, to the first example's fit being painted.
 * @param {any} browser
 * @param {string} url
 * @returns {Promise<number>}
 */
async function firstFit(browser, url) {
  const context = await browser.newContext({ viewport: LAPTOP });
  await context.addInitScript(watchWorker);
  await context.addInitScript(() => {
    const observer = new MutationObserver(() => {
      const example = [...document.querySelectorAll("button")].find((tile) => tile.textContent?.startsWith("Stopping distances"));
      if (example) observer.disconnect();
      example?.click();
    });
    observer.observe(document, { childList: true, subtree: true });
  });
  const page = await context.newPage();
  await letTabStart();
  await page.goto(url);
  // Nothing polls meanwhile, as that would take time from the page.
  await new Promise((resolve) => setTimeout(resolve, 2000));
  /** @type {Watch["trips"]} */
  const trips = await page.evaluate("watch.trips").finally(() => context.close());
  const painted = trips.find((trip) => trip.query === "Render")?.painted;
  if (!painted) throw new Error("The first fit took over two seconds.");
  return painted;
}
