# Writes answers.json: R's results on seeded data. Run it in this folder.
# Needs MASS, car, jsonlite, lmtest and sandwich.

set.seed(1)
n <- 40
d <- data.frame(a = round(runif(n, 1, 9), 2), b = round(rnorm(n), 2), c = round(rexp(n), 2))
d$y <- round(5 + 2 * d$a + d$a * d$b / 4 + rnorm(n), 2)
d$y[c(3, 17)] <- d$y[c(3, 17)] + c(9, 14)
d$w <- round(runif(n, 0.2, 3), 2)
d$count <- sample(1:4, n, replace = TRUE)
d$cluster <- rep(0:7, 5)

tails <- expand.grid(x = c(1e-6, 0.3, 1, 1.01, 2.5, 9, 80, 1e4), df1 = c(1, 3, 40, 1e6), df2 = c(1, 4.5, 30, 1e6))
# R's own log tail is unreliable once the tail is below the range of a double.
tails$f <- suppressWarnings(with(tails, pf(x, df1, df2, lower.tail = FALSE, log.p = TRUE)))
tails <- tails[tails$f > -600, ]
tails$chi_square <- with(tails, pchisq(x * df1, df1, lower.tail = FALSE))
tails$t <- with(tails, 2 * pt(-x, df2))
tails$t_density <- with(tails, dt(x, df2))
quantiles <- expand.grid(p = c(1e-30, 1e-4, 0.025, 0.4, 0.9, 0.999), df = c(1, 2, 7, 200, 1e6))
quantiles <- transform(quantiles, normal = qnorm(p), t = qt(p, df), chi_square = qchisq(p, df))

model <- function(m) {
  s <- summary(m)
  list(
    estimate = coef(m), se = coef(s)[, 2], sigma = s$sigma, r2 = s$r.squared, adj_r2 = s$adj.r.squared,
    f = s$fstatistic[[1]], residual = resid(m), leverage = hatvalues(m), studentized = rstandard(m),
    deleted = rstudent(m), cook = cooks.distance(m), dffits = dffits(m), covratio = covratio(m),
    dfbeta = dfbeta(m)[, 2], dfbetas = dfbetas(m)[, 1], sequential = head(anova(m)$`Sum Sq`, -1),
    hc3 = sqrt(diag(sandwich::vcovHC(m, "HC3"))), clustered = sqrt(diag(sandwich::vcovCL(m, d$cluster))),
    new_se = predict(m, data.frame(a = 12, b = -1, c = 2), se.fit = TRUE)$se.fit
  )
}
robust <- function(weights) {
  m <- MASS::rlm(y ~ a + b + c, d, weights = weights, psi = MASS::psi.bisquare, acc = 1e-13, maxit = 1000)
  list(estimate = coef(m), se = coef(summary(m))[, 2], scale = m$s)
}
test <- function(result) c(result$statistic, result$p.value)

plain <- lm(y ~ a + b + c, d)
unit <- svd(apply(model.matrix(plain), 2, function(v) v / sqrt(sum(v^2))))
parts <- t(t(unit$v) / unit$d)^2

powers <- c(-1, -0.5, -0.25, 0, 0.25, 0.5, 1)
raise <- function(v, power) if (power == 0) log(v) else v^power
search <- t(apply(expand.grid(powers, powers), 1, function(pair) {
  m <- lm(raise(d$y, pair[2]) ~ raise(d$b + (pair[1] < 1) * (1 - min(d$b)), pair[1]))
  back <- if (pair[2] == 0) exp(fitted(m)) else fitted(m)^(1 / pair[2])
  slope <- if (pair[2] == 0) 1 / d$y else pair[2] * d$y^(pair[2] - 1)
  c(summary(m)$r.squared, logLik(m) + sum(log(abs(slope))), 1 - sum((d$y - back)^2) / sum((d$y - mean(d$y))^2))
}))
z <- scale(d$y)

answers <- list(
  data = d, tails = tails, quantiles = quantiles,
  summary = c(
    mean(d$y), sd(d$y), median(d$y), quantile(d$y, 0.3), n * sum(z^3) / ((n - 1) * (n - 2)),
    n * (n + 1) * sum(z^4) / ((n - 1) * (n - 2) * (n - 3)) - 3 * (n - 1)^2 / ((n - 2) * (n - 3))
  ),
  ranks = rank(d$count), correlation = test(cor.test(d$a, d$y)),
  partial = cor(resid(lm(y ~ b + c, d)), resid(lm(a ~ b + c, d))),
  plain = model(plain), weighted = model(lm(y ~ a + b + c, d, weights = w)), origin = model(lm(y ~ 0 + a + b + c, d)),
  type_two = head(car::Anova(lm(y ~ a * b, d))$`Sum Sq`, -1),
  wald = car::linearHypothesis(plain, c("a", "b"), white.adjust = "hc3")$F[2],
  vif = car::vif(plain), determinant = det(cor(d[1:3])), condition = unit$d[1] / unit$d,
  proportions = parts[, 4] / rowSums(parts),
  robust = robust(rep(1, n)), robust_weighted = robust(d$w),
  search = list(r2 = search[, 1], log_likelihood = search[, 2], original_r2 = search[, 3]),
  durbin_watson = lmtest::dwtest(plain)$statistic, acf = acf(resid(plain), 5, plot = FALSE)$acf[-1],
  breusch_pagan = test(lmtest::bptest(plain)), reset = test(lmtest::resettest(plain)),
  shapiro_wilk = c(sapply(c(3, 4, 5, 6, 11, 12, 40), function(k) test(shapiro.test(d$y[1:k])))),
  lowess = with(lowess(d$a, d$y, iter = 0, delta = 0), y[!duplicated(x)])
)
writeLines(jsonlite::toJSON(answers, digits = I(15), dataframe = "columns", pretty = TRUE), "answers.json")
