// @ts-check
// The benchmark's jobs: what Residua is asked, and the R that gives the same answer.

/**
 * @typedef {object} Job
 * @property {string} work
 * @property {string} table
 * @property {string} [command] What is timed; without one, the import is.
 * @property {string} [after] A command that the timed one follows.
 * @property {string} [unfold] A folded section that holds part of what R computes.
 * @property {string} r An expression in `d`, the table, or in `file`, its path.
 * @property {string} [needs] The R package that it calls.
 */

/** @type {Job[]} */
export const JOBS = [
  { work: "import", table: "tall", r: 'read.csv(file, colClasses = "numeric")' },
  { work: "regress", table: "tall", command: "MODEL y ~ .", r: "summary(lm(y ~ ., d))" },
  {
    work: "transformations",
    table: "tall",
    command: "REGRESS y WITH x1 TX=A TY=A",
    r: `{ ladder <- function(v) cbind(1 / v, v^-0.5, v^-0.25, log(v), v^0.25, sqrt(v), v)
          cor(ladder(d$y), ladder(d$x1))^2 }`,
  },
  {
    work: "influence",
    table: "survey",
    command: "MODEL y ~ . DT=Y",
    unfold: "Textbook cut-offs",
    r: "influence.measures(lm(y ~ ., d))",
  },
  {
    work: "nonlinear",
    table: "survey",
    command: "NONLINEAR y = a * exp(b * x1) START a=300 b=0.001",
    r: "nls(y ~ a * exp(b * x1), d, list(a = 300, b = 0.001))",
  },
  {
    work: "logistic",
    table: "survey",
    command: "LOGISTIC (y > median(y)) ~ .",
    r: "glm(I(y > median(y)) ~ ., binomial, d)",
  },
  {
    work: "robust",
    table: "survey",
    command: "MODEL y ~ . ROBUST=Y",
    r: "MASS::rlm(y ~ ., d, psi = MASS::psi.bisquare)",
    needs: "MASS",
  },
  { work: "regress", table: "wide", command: "MODEL y ~ .", r: "summary(lm(y ~ ., d))" },
  { work: "stepwise", table: "select", command: "STEPWISE y ~ .", r: "step(lm(y ~ 1, d), formula(d), trace = 0)" },
  {
    work: "subsets",
    table: "subsets",
    command: "SUBSETS y ~ . BEST=2",
    r: "leaps::regsubsets(y ~ ., d, nbest = 2, nvmax = ncol(d) - 1)",
    needs: "leaps",
  },
  {
    work: "bootstrap",
    table: "class",
    after: "MODEL y ~ .",
    command: "BOOTSTRAP N=10000",
    r: `{ m <- as.matrix(d)
          replicate(10000, { i <- sample.int(nrow(m), replace = TRUE); .lm.fit(cbind(1, m[i, -1]), m[i, 1])$coefficients }) }`,
  },
];

export const FIRST_FIT = "start to first fit";
export const RUNS = 3;

/** A new tab is still starting up, which would be counted against whatever it loads first. */
export const letTabStart = () => new Promise((resolve) => setTimeout(resolve, 1000));

/** @param {Job} job */
export const nameOf = (job) => `${job.work} ${job.table}`;

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @typedef {(name: string, value: number) => void} Report */
