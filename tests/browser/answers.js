// R's answers, from fixtures/page-answers.R, and the files that they are about.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./harness.js";

export const fixture = (name) => join(ROOT, "tests", "browser", "fixtures", name);
export const R = JSON.parse(readFileSync(fixture("page-answers.json"), "utf8"));
export const CARS = join(ROOT, "examples", "data", "cars.csv");
export const FUEL = join(ROOT, "examples", "data", "motor-trend.csv");
