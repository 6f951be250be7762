# Writes survey.csv, and R's answers for it in expected.tsv. Run from this folder.
set.seed(11)
n <- 60
trait <- rnorm(n)
item <- function() pmin(5, pmax(1, round(3 + trait + rnorm(n))))
d <- data.frame(
  q1 = item(), q2 = item(), q3 = item(), x = round(exp(trait), 2), z = round(rnorm(n) + trait, 2),
  g = sample(c("a", "b", "c"), n, TRUE)
)
d$q1[c(3, 9)] <- NA
d$x[c(9, 20, 41)] <- NA
write.csv(d, "survey.csv", row.names = FALSE)

expect <- function(command, where, key, ...) {
  values <- c(...)
  sprintf("%s\t%s\t%s\t%s\t%.17g", command, where, key, names(values), values)
}
alpha <- function(items) ncol(items) / (ncol(items) - 1) * (1 - sum(diag(cov(items))) / sum(cov(items)))
area <- function(options, value) expect(paste("DISTRIBUTION", options), "distribution", "region", value)

b <- na.omit(d$x[d$g == "b"])
ranked <- cor.test(d$q1, d$x, method = "spearman", exact = FALSE)
partial <- summary(lm(q1 ~ x + z + q2, d))$coefficients["x", ]
crossed <- suppressWarnings(chisq.test(d$g, d$q2, correct = FALSE))
items <- na.omit(d[c("q1", "q2", "q3")])

writeLines(con = "expected.tsv", c(
  expect("DESCRIBE x BY g", "descriptives", "x[b]",
    n = length(b), mean = mean(b), sd = sd(b), q1 = quantile(b)[[2]], median = median(b), cv = sd(b) / mean(b)
  ),
  expect("TALLY q1", "frequencies", "3", percent = 100 * mean(d$q1 == 3, na.rm = TRUE)),
  expect("CORRELATE q1 x z", "correlations", "q1|x", p = cor.test(d$q1, d$x)$p.value, n = sum(!is.na(d$q1 + d$x))),
  expect("CORRELATE q1 q2 z", "correlations", "q2|z", r = cor(d$q2, d$z)),
  expect("CORRELATE q1 x METHOD=SPEARMAN", "correlations", "q1|x", r = ranked$estimate[[1]], p = ranked$p.value),
  expect("CORRELATE q1 x COV=Y", "covariances", "q1|x", value = cov(d$q1, d$x, use = "pairwise")),
  expect("CORRELATE q1 x GIVEN z q2", "partial_correlations", "q1|x", t = partial[[3]], p = partial[[4]]),
  expect("CROSSTAB g BY q2", "tests", "chi_square", statistic = crossed$statistic[[1]], p = crossed$p.value),
  expect("CROSSTAB g BY q2", "cells", "b|3",
    expected = crossed$expected["b", "3"], adjusted_residual = crossed$stdres["b", "3"]
  ),
  expect("ALPHA q1-q3", "reliability", "scale", alpha = alpha(items)),
  expect("ALPHA q1-q3", "items", "q1", alpha_without = alpha(items[-1]), item_rest = cor(items$q1, rowSums(items[-1]))),
  area("X=130 MEAN=100 SD=15", c(area = pnorm(130, 100, 15, lower.tail = FALSE))),
  area("P=0.95 TAIL=MIDDLE", c(lower = qnorm(0.025), upper = qnorm(0.975))),
  area("T DF=7 X=-2.5 TAIL=BOTH", c(area = 2 * pt(-2.5, 7), upper = 2.5)),
  area("F DF=3 DF2=12 P=1e-20", c(upper = qf(1e-20, 3, 12, lower.tail = FALSE))),
  area("F DF=3 DF2=12 X=1e-9 TAIL=LOWER", c(area = pf(1e-9, 3, 12))),
  area("CHISQUARE DF=1 TAIL=BOTH", c(lower = qchisq(0.025, 1), upper = qchisq(0.975, 1))),
  area("CHISQUARE DF=30 X=0.5 TAIL=LOWER", c(area = pchisq(0.5, 30)))
))
