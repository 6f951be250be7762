// @ts-check
// Makes the benchmark's tables: y and positive, correlated predictors x1, x2 …, of which every
// third has an effect. One y in a hundred is an outlier.
import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from "node:fs";
import { join } from "node:path";

/** Rows and predictors. */
const SHAPES = {
  class: [200, 5],
  survey: [100_000, 10],
  tall: [1_000_000, 10],
  wide: [20_000, 200],
  select: [5_000, 50],
  subsets: [1_000, 32],
};

/** @param {string} folder Tables that are already there are kept. */
export function makeTables(folder) {
  mkdirSync(folder, { recursive: true });
  for (const [name, [rows, predictors]] of Object.entries(SHAPES)) {
    const path = join(folder, `${name}.csv`);
    if (!existsSync(path)) makeTable(path, rows, predictors);
  }
}

/**
 * @param {string} path
 * @param {number} rows
 * @param {number} predictors
 */
export function makeTable(path, rows, predictors) {
  // Lehmer's generator, and Box and Muller's transform.
  let state = 20_240_229;
  const uniform = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const slopes = Array.from({ length: predictors }, (_, index) => (index % 3 ? 0 : 0.1 + 0.9 * uniform()));
  const file = openSync(`${path}.part`, "w");
  let text = `y,${slopes.map((_, index) => `x${index + 1}`)}\n`;
  for (let row = 1; row <= rows; row++) {
    const shared = 0.7 * normal();
    const xs = slopes.map(() => 50 + 5 * (normal() + shared));
    const noise = normal() * (uniform() < 0.01 ? 40 : 5);
    const y = xs.reduce((sum, x, index) => sum + x * slopes[index], 300 + noise);
    text += `${[y, ...xs].map((value) => value.toFixed(4))}\n`;
    if (text.length > 1e6 || row === rows) {
      writeSync(file, text);
      text = "";
    }
  }
  closeSync(file);
  renameSync(`${path}.part`, path);
}
