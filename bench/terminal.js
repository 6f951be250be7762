// @ts-check
// Times the jobs in the terminal. Each is a whole process, so a job's time is what it adds to the
// time of a process that only reads the table (and fits the model that the job follows).
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../tests/browser/harness.js";
import { JOBS, nameOf } from "./jobs.js";

const PROGRAM = join(ROOT, "target", "release", "residua");
const RUNS = 5;
/** A command that changes nothing. */
const NOTHING = "FILTER OFF";

/**
 * The best of several runs, as a difference of medians would be mostly noise.
 * @param {string} file
 * @param {string[]} commands
 */
function processTime(file, commands) {
  const call = ["run", "--data", file, ...commands.flatMap((command) => ["-e", command])];
  const once = () => {
    const began = performance.now();
    execFileSync(PROGRAM, call, { stdio: ["ignore", "ignore", "pipe"] });
    return performance.now() - began;
  };
  return Math.min(...Array.from({ length: RUNS }, once));
}

/**
 * @param {string} folder
 * @param {import("./jobs.js").Report} report
 * @param {(name: string) => boolean} isWanted
 */
export function benchTerminal(folder, report, isWanted) {
  for (const job of JOBS.filter((job) => isWanted(nameOf(job)))) {
    const file = join(folder, `${job.table}.csv`);
    const start = [job.after ?? NOTHING];
    const before = processTime(file, start);
    report(nameOf(job), job.command ? Math.max(0, processTime(file, [...start, job.command]) - before) : before);
  }
}
