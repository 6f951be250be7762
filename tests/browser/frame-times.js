// Times the frames of a drag in the Explore view, on dist/: node tests/browser/frame-times.js
import { App, LAPTOP, launch, serve } from "./harness.js";

const POINTS = 1000;
const MOVES = 60;

const [site, browser] = await Promise.all([serve(), launch()]);
const app = await App.open(await browser.newContext({ viewport: LAPTOP }), site.url);
await app.click("Simulate");
await app.run(`GENERATE N=${POINTS} Z=FITTED\nMODEL y ~ x + z`);
await app.click("Explore", "tab");

// The main thread's own clock, which other programs on the machine do not advance.
const tools = await app.context.newCDPSession(app.page);
await tools.send("Performance.enable", { timeDomain: "threadTicks" });
const busyTime = async () => (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value * 1000;
const nextFrame = () => app.page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));

console.log("view\tmedian ms\t95th percentile ms");
for (const [view, slider] of [["What if"], ["Robust"], ["Fit by eye"], ["Plane"], ["Straighten", "Power of x"], ["Controlling for", "Stage"]]) {
  await app.click(view);
  const target = slider ? app.page.getByRole("slider", { name: slider }) : app.page.locator(".explore-stage canvas");
  const { x, y, width, height } = await target.boundingBox();
  await app.page.mouse.move(x + width / 2, y + height / 2);
  await app.page.mouse.down();
  const times = [];
  for (let move = 0; move < MOVES; move++) {
    const [before, along] = [await busyTime(), (move % 10) / 12 - 0.4];
    await app.page.mouse.move(x + width * (0.5 + along), y + height * (0.5 + along / 2));
    await nextFrame();
    times.push((await busyTime()) - before);
  }
  await app.page.mouse.up();
  times.sort((a, b) => a - b);
  console.log([view, ...[0.5, 0.95].map((share) => times[Math.floor(share * MOVES)].toFixed(1))].join("\t"));
  // It is enabled only if the drag moved something.
  await app.click("Reset");
}
await browser.close();
site.close();
