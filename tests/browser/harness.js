// Drives the built site in Chromium. The site is served under a sub-path, and a test fails if the
// page logs an error or asks another origin for anything.
import assert from "node:assert/strict";
import { mkdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { findChromium } from "./find-chromium.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = process.env.RESIDUA_DIST ?? join(ROOT, "dist");
export const LAPTOP = { width: 1366, height: 800 };
export const PHONE = { width: 360, height: 740 };

const SUB_PATH = "/courses/stats-101/";
/** @type {Record<string, string>} */
export const MEDIA_TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".webmanifest": "application/manifest+json",
};

/** Serves `site.folder`, which a test may change to stage a new release. */
export async function serve(folder = DIST) {
  const site = { folder, url: "", close() {} };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(SUB_PATH.length) || "index.html";
    const body = pathname.startsWith(SUB_PATH) && (await readFile(join(site.folder, name)).catch(() => null));
    response.writeHead(body ? 200 : 404, { "Content-Type": MEDIA_TYPES[extname(name)] ?? "text/plain" });
    response.end(body || "Not found");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  site.url = `http://127.0.0.1:${server.address().port}${SUB_PATH}`;
  site.close = () => server.close().closeAllConnections();
  return site;
}

export function launch(preference = {}) {
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];
  return chromium.launch({ executablePath: findChromium(preference), args });
}

/** One tab of Residua, in the words of its user. `page` is Playwright's. */
export class App {
  /** Opens a tab. Whatever goes wrong in it is added to `faults`. */
  static async open(context, url, faults = []) {
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => {
      const own = ["blob:", "data:", new URL(".", url).href];
      if (!own.some((start) => request.url().startsWith(start))) faults.push(`Requested ${request.url()}`);
    });
    const app = Object.assign(new App(), { page, context, url, faults });
    await page.goto(url);
    await app.settled();
    return app;
  }

  /** Waits until every answer has arrived and has been drawn. */
  async settled() {
    // A tab in the background gets one frame a second.
    await this.page.bringToFront();
    await this.page.evaluate(async () => {
      // Asking for frames while the worker is busy would take processor time from it.
      const whileBusy = (resume) => {
        const observer = new MutationObserver(resume);
        observer.observe(document, { subtree: true, attributeFilter: ["data-idle"] });
        setTimeout(() => resume(observer.disconnect()), 250);
      };
      for (let quietFrames = 0; quietFrames < 3; ) {
        await new Promise(document.querySelector(".app[data-idle]") ? requestAnimationFrame : whileBusy);
        // Yew puts off the rest of a long update to a timer, which several frames can overtake.
        await new Promise((resume) => setTimeout(resume));
        if (document.querySelector(".fault")) throw new Error("The page has panicked.");
        const isDrawn = [...document.querySelectorAll(".chart > canvas:not([width])")].every((canvas) => !canvas.parentElement.clientWidth);
        quietFrames = isDrawn && document.querySelector(".app[data-idle]") ? quietFrames + 1 : 0;
      }
    });
  }

  /** Chooses a file: a path, or `{ name, mimeType, buffer }`. */
  async openFile(file) {
    await this.page.locator("input#open-file").setInputFiles(file);
    await this.settled();
  }

  openCsv(text, name = "data.csv") {
    return this.openFile({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
  }

  async openExample(title) {
    await this.click("Examples");
    await this.page.getByRole("dialog").getByRole("button", { name: title }).click();
    await this.settled();
  }

  async paste(text) {
    await this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.settled();
  }

  get commandLine() {
    return this.page.getByRole("textbox", { name: "Command", exact: true });
  }

  async run(command) {
    await this.commandLine.fill(command);
    await this.commandLine.press("Enter");
    await this.settled();
  }

  /** Clicks the control with exactly this accessible name. */
  async click(name, role = "button") {
    await this.page.getByRole(role, { name, exact: true }).click();
    await this.settled();
  }

  async choose(label, option) {
    await this.page.getByRole("combobox", { name: label, exact: true }).selectOption(option);
    await this.settled();
  }

  /** Clicks a control and returns the file that it saves. */
  async download(name, role = "button") {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.click(name, role)]);
    return { name: file.suggestedFilename(), buffer: await readFile(await file.path()) };
  }

  /** Unfolds every section of the report. */
  async unfoldAll() {
    const folded = this.page.locator(".section > h3 > button[aria-expanded=false]");
    while (await folded.count()) {
      await folded.first().click();
      await this.settled();
    }
  }

  equation() {
    return this.page.locator(".equation .formula").first().textContent();
  }

  /** A result table's cell, by the keys that the JSON output uses. */
  async cell(table, row, column) {
    const [t, r, c] = [table, row, column].map((key) => JSON.stringify(String(key)));
    const selector = `[data-table=${t}] [data-row=${r}] [data-column=${c}]`;
    return (await this.page.locator(selector).first().textContent()).trim();
  }

  async number(table, row, column) {
    return Number((await this.cell(table, row, column)).replaceAll("−", "-"));
  }

  /** The share of a canvas's pixels that have a colour, which axes and text do not. */
  colouredShare(canvas = this.page.locator(".figure canvas").first()) {
    return canvas.evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let coloured = 0;
      for (let i = 0; i < data.length; i += 4) coloured += Math.abs(data[i] - data[i + 2]) > 60;
      return coloured / (data.length / 4);
    });
  }

  async assertAccessible() {
    await this.page.evaluate(await readFile(createRequire(import.meta.url).resolve("axe-core"), "utf8"));
    const { violations } = await this.page.evaluate(() => window.axe.run({ rules: { "target-size": { enabled: true } } }));
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
    assert.deepEqual(found, []);
  }

  /** Writes target/screenshots/NAME.png. */
  async screenshot(name) {
    const folder = join(ROOT, "target", "screenshots");
    await mkdir(folder, { recursive: true });
    await this.page.screenshot({ path: join(folder, `${name}.png`) });
  }
}

/** Asserts that a shown number is `expected`, rounded to the digits shown. */
export function assertShows(shown, expected) {
  const [digits, exponent = 0] = shown.replaceAll("−", "-").split("e");
  const halfStep = 0.5001 * 10 ** (exponent - (digits.split(".")[1]?.length ?? 0));
  assert.ok(Math.abs(Number(`${digits}e${exponent}`) - expected) <= halfStep, `${shown} is not ${expected}`);
}

let sharedBrowser;

/** Declares tests that each get a fresh browser profile: `scenario(name, async (app) => …)`. */
export function scenarios({ prefersShell = true } = {}) {
  after(async () => (await sharedBrowser)?.close());
  return (name, body, contextOptions = {}) =>
    test(name, { timeout: 180_000 }, async (t) => {
      const site = await serve();
      t.after(site.close);
      const context = await (await (sharedBrowser ??= launch({ prefersShell }))).newContext({ viewport: LAPTOP, ...contextOptions });
      t.after(() => context.close());
      context.setDefaultTimeout(Number(process.env.RESIDUA_PATIENCE_MS ?? 60_000));
      const app = await App.open(context, site.url);
      await body(Object.assign(app, { site }), t);
      assert.deepEqual(app.faults, []);
    });
}
