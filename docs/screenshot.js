// @ts-check
// Remakes screenshot.png from the built site: cargo xtask dist && node docs/screenshot.js
import { join } from "node:path";
import { App, ROOT, launch, serve } from "../tests/browser/harness.js";

const [site, browser] = await Promise.all([serve(), launch()]);
const context = await browser.newContext({ viewport: { width: 1560, height: 1240 }, deviceScaleFactor: 1.25 });
const app = await App.open(context, site.url);
await app.openExample("Fuel economy");
await app.run("CURVES mpg WITH weight");
await app.run("REGRESS mpg WITH horsepower TX=L TY=L ID=car");
await app.commandLine.blur();
await app.page.locator(".save-status.saved").waitFor();
await app.page.screenshot({ path: join(ROOT, "docs", "screenshot.png") });
await browser.close();
site.close();
