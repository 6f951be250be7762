# Writes models.tsv: seeded data, commands, and R's answers for the curves and the other models.
# Run from this folder.
set.seed(5)
out <- file("models.tsv", "w")
number <- 0

case <- function(d, script, ...) {
  number <<- number + 1
  rows <- capture.output(write.csv(d, row.names = FALSE, quote = FALSE))
  writeLines(c(paste0("case\t", number), paste0("data\t", rows), paste0("run\t", script), ...), out)
}
want <- function(table, rows, ..., digits = 7) {
  columns <- list(...)
  unlist(lapply(names(columns), function(column) {
    v <- columns[[column]]
    sprintf("want\t%s\t%s\t%s\t%.15g\t%.3g", table, rows, column, v, abs(v) * 10^-digits + 1e-11)
  }))
}
estimates <- function(b, covariance, digits = 7) {
  want("coefficients", names(b), estimate = b, se = sqrt(diag(covariance)), digits = digits)
}
band <- function(value, se, scatter, k) {
  wide <- sqrt(se^2 + scatter^2)
  want("predictions", 1,
    predicted = value, ci_lower = value - k * se, ci_upper = value + k * se, pi_upper = value + k * wide, digits = 6
  )
}
quadratic_form <- function(g, v) sqrt(drop(g %*% v %*% g))
fit_nls <- function(...) do.call(nls, list(..., control = list(tol = 1e-7, maxiter = 500, nDcentral = TRUE)))

# Curves.
n <- 16
d <- data.frame(t = 1:n / 2, s = round(runif(n, 0.1, 0.4), 2))
d$y <- round(9 * exp(-0.4 * d$t) + 2 + rnorm(n, sd = d$s), 2)
decay <- y ~ a * exp(b * t) + c
start <- list(a = 9, b = -0.4, c = 2)
typed <- "NONLINEAR y = a * exp(b * t) + c"
m <- fit_nls(decay, d, start)
b <- coef(m)
at <- function(t) c(exp(b[[2]] * t), b[[1]] * t * exp(b[[2]] * t), 1)
curve <- function(t) b[[1]] * exp(b[[2]] * t) + b[[3]]
k <- qt(0.975, n - 3)
edge <- function(side, repeats) {
  reach <- function(t) k * sqrt(quadratic_form(at(t), vcov(m))^2 + sigma(m)^2 / repeats)
  uniroot(function(t) curve(t) + side * reach(t) - 6, c(0, 8), tol = 1e-12)$root
}
case(d, c(typed, "OPTIONS DT=Y"), estimates(b, vcov(m), 6),
  want("fit", "model", see = sigma(m), aic = AIC(m), bic = BIC(m), aicc = AIC(m) + 40 / (n - 5)),
  want("covariance", "a|b", value = vcov(m)[1, 2], digits = 6),
  want("cases", 1:2, predicted = fitted(m)[1:2], std_residual = resid(m)[1:2] / sigma(m), digits = 5)
)
case(d, c(typed, "PREDICT t=2.2"), band(curve(2.2), quadratic_form(at(2.2), vcov(m)), sigma(m), k))
case(d, c(typed, "DERIVE half = -log(2) / b"),
  want("derived", "half", estimate = -log(2) / b[[2]], se = log(2) / b[[2]]^2 * sqrt(vcov(m)[2, 2]), digits = 6)
)
case(d, c("CURVES y t CURVE=EXPOFFSET", "CALIBRATE 6 OPTIONS REPEATS=3"),
  want("calibration", 1, estimate = log((6 - b[[3]]) / b[[1]]) / b[[2]], lower = edge(-1, 3), upper = edge(1, 3))
)
m <- fit_nls(decay, d, start, weights = 1 / d$s^2)
case(d, paste(typed, "OPTIONS SIGMA=s"), estimates(coef(m), summary(m)$cov.unscaled, 6),
  want("tests", "chi_square", statistic = deviance(m), p = pchisq(deviance(m), n - 3, lower.tail = FALSE))
)
m <- fit_nls(decay, d, start, weights = d$s)
case(d, "CURVES y WITH t CURVE=EXPOFFSET WT=s", estimates(coef(m), vcov(m), 6), want("fit", "model", aic = AIC(m)))
m <- fit_nls(y ~ a * exp(b * t) + 1.5, d, start[1:2])
case(d, paste(typed, "FIX c=1.5"), estimates(coef(m), vcov(m), 6), want("coefficients", "c", estimate = 1.5, se = NA))
case(d, c("LET c = 1.5", typed), estimates(coef(m), vcov(m), 6))
case(d, paste(typed, "ATMOST c=1.5"), want("coefficients", c("a", "b", "c"), estimate = c(coef(m), 1.5), digits = 6))
m <- fit_nls(log(y) ~ a + b * pmax(0, k - t), d, list(a = 1, b = 0.3, k = 5.2))
case(d, "NONLINEAR log(y) = a + b * max(0, k - t)", estimates(coef(m), vcov(m), 6))
case(d, "NONLINEAR log(y) = if(t < k, a + b * (k - t), a)", estimates(coef(m), vcov(m), 6))
cubic <- lm(y ~ poly(t, 3), d)
straight <- coef(lm(log(y) ~ t, d))
case(d, "CURVES y WITH t", want("curves", "cubic", sse = deviance(cubic), aicc = AIC(cubic) + 60 / (n - 6)),
  want("straightened", "exponential.transformed", first = exp(straight[[1]]), second = straight[[2]])
)

# After a line. Fieller's limits are where the prediction band crosses the observed value.
m <- lm(log(y) ~ t, d)
b <- coef(m)
crossing <- function(part) {
  miss <- function(t) predict(m, data.frame(t = t), interval = "prediction")[, part] - log(4)
  uniroot(miss, c(-20, 20), tol = 1e-12)$root
}
fieller <- want("calibration", 1, estimate = crossing("fit"), lower = crossing("lwr"), upper = crossing("upr"))
case(d, c("REGRESS y t TY=log", "CALIBRATE 4"), fieller)
case(d, c("MODEL log(y) ~ t", "CALIBRATE 4"), fieller)
case(d, c("MODEL log(y) ~ t", "DERIVE zero = -intercept / slope"),
  want("derived", "zero", estimate = -b[[1]] / b[[2]], se = quadratic_form(c(-1 / b[[2]], b[[1]] / b[[2]]^2), vcov(m)))
)

m <- lm(y ~ t, d, weights = 1 / s^2)
stray <- function(t) qnorm(0.975) * sqrt(quadratic_form(c(1, t), summary(m)$cov.unscaled)^2 + 0.2^2)
case(d, c("REGRESS y t SIGMA=s", "CALIBRATE 4 OPTIONS SIGMA=0.2"), want("calibration", 1,
  upper = uniroot(function(t) sum(coef(m) * c(1, t)) + stray(t) - 4, c(0, 9), tol = 1e-12)$root
))

# Errors in both variables. Deming's line is the first principal axis once y is rescaled.
e <- data.frame(sx = round(runif(n, 0.3, 1), 2), sy = round(runif(n, 0.5, 2), 2))
e <- within(e, x <- round(1:n + rnorm(n, sd = sx), 2))
e <- within(e, y <- round(3 + 1.5 * (1:n) + rnorm(n, sd = sy), 2))
deming <- function(e) {
  axis <- prcomp(cbind(e$x, e$y / 2))$rotation[, 1]
  slope <- 2 * axis[[2]] / axis[[1]]
  c(`(Intercept)` = mean(e$y) - slope * mean(e$x), x = slope)
}
left_out <- t(sapply(1:n, function(i) deming(e[-i, ])))
case(e, "DEMING y x RATIO=4", estimates(deming(e), cov(left_out) * (n - 1)^2 / n))
# York's line is the weighted fit in which every true x is a parameter too.
true_x <- function(p, index, is_y) ifelse(is_y, p[1] + p[2] * p[2 + index], p[2 + index])
both <- data.frame(v = c(e$x, e$y), index = 1:n, is_y = rep(c(FALSE, TRUE), each = n))
m <- fit_nls(v ~ true_x(p, index, is_y), both, list(p = c(3, 1.5, e$x)), weights = 1 / c(e$sx, e$sy)^2)
case(e, "DEMING y x SIGMA=sy SIGMAX=sx",
  estimates(setNames(coef(m)[1:2], c("(Intercept)", "x")), summary(m)$cov.unscaled[1:2, 1:2], 6),
  want("tests", "chi_square", statistic = deviance(m))
)

# Binary models.
n <- 50
d <- data.frame(x = round(rnorm(n), 2), g = sample(c("a", "b", "c"), n, TRUE), f = sample(3, n, TRUE))
d$y <- ifelse(d$x + (d$g == "b") + rlogis(n) > 0.3, "yes", "no")
fit_glm <- function(formula, link, d) glm(formula, binomial(link), d, control = list(epsilon = 1e-15, maxit = 200))
for (link in c("logit", "probit")) {
  m <- fit_glm(y == "yes" ~ x + g, link, d)
  p <- fitted(m)
  event <- d$y == "yes"
  tests <- drop1(m, test = "LRT")[-1, ]
  command <- paste0("LOGISTIC y ~ x + g LINK=", link)
  case(d, paste(command, "DT=Y CUT=0.4"),
    estimates(setNames(coef(m), c("(Intercept)", "x", "g[b]", "g[c]")), vcov(m), 6),
    want("fit", "model",
      deviance = deviance(m), null_deviance = m$null.deviance, aic = AIC(m), bic = BIC(m),
      nagelkerke_r2 = expm1((deviance(m) - m$null.deviance) / n) / expm1(-m$null.deviance / n),
      auc = mean(sign(outer(p[event], p[!event], "-")) + 1) / 2
    ),
    want("terms", c("x", "g"), df = tests$Df, statistic = tests$LRT, p = tests$`Pr(>Chi)`),
    want("classification", c("non_event", "event"), event = tapply(p >= 0.4, event, sum)),
    want("cases", 1:2,
      predicted = p[1:2], leverage = hatvalues(m)[1:2], cook = cooks.distance(m)[1:2],
      deviance_residual = resid(m)[1:2], digits = 6
    )
  )
}
new <- predict(m, data.frame(x = 0.5, g = "b"), se.fit = TRUE)
case(d, c(command, "PREDICT x=0.5 g=\"b\""),
  want("predictions", 1, predicted = pnorm(new$fit), ci_lower = pnorm(new$fit - qnorm(0.975) * new$se.fit), digits = 6)
)
m <- fit_glm(y == "yes" ~ x, "logit", d[rep(1:n, d$f), ])
case(d, "LOGISTIC y ~ x FQ=f", estimates(coef(m), vcov(m), 6),
  want("fit", "model", n = nobs(m), deviance = deviance(m)),
  want("odds_ratios", "x", odds_ratio = exp(coef(m)[[2]]), upper = exp(confint.default(m)[2, 2]), digits = 6)
)

# Collinear and endogenous predictors.
n <- 24
d <- data.frame(z1 = rnorm(n), z2 = rnorm(n), w = rnorm(n))
shock <- rnorm(n)
d$x <- d$z1 + d$z2 + 0.5 * shock
d <- round(within(d, y <- 12 + 2 * x - w + shock + rnorm(n)), 2)
z <- scale(d[c("x", "z1", "z2", "w")])
hat <- function(k) z %*% solve(crossprod(z) + k * (n - 1) * diag(4), t(z)) + 1 / n
gcv <- function(k) n * sum((d$y - hat(k) %*% d$y)^2) / (n - sum(diag(hat(k))))^2
k <- signif(exp(optimize(function(l) gcv(exp(l)), c(-12, 3), tol = 1e-9)$minimum), 3)
inverse <- solve(cor(z) + k * diag(4))
case(d, "RIDGE y ~ x + z1 + z2 + w DT=Y", want("fit", "model", k = k, gcv = gcv(k)),
  want("coefficients", colnames(z), beta = inverse %*% cor(z, d$y), vif = diag(inverse %*% cor(z) %*% inverse)),
  want("cases", 1, predicted = (hat(k) %*% d$y)[1])
)
m <- prcomp(z)
axis <- m$rotation[, 2] * sign(m$rotation[which.max(abs(m$rotation[, 2])), 2])
case(d, "PCA x z1 z2 w DT=Y", want("components", 1:4, eigenvalue = m$sdev^2),
  want("loadings", colnames(z), pc2 = axis * m$sdev[2]), want("cases", 1:2, pc2 = (z %*% axis)[1:2])
)
first <- lm(x ~ w + z1 + z2, d)
second <- lm(y ~ x + w, within(d, x <- fitted(first)))
errors <- drop(d$y - model.matrix(~ x + w, d) %*% coef(second))
bread <- summary(second)$cov.unscaled
command <- "TWOSTAGE y ~ x + w INSTRUMENTS z1 + z2 + w"
case(d, command, estimates(coef(second), bread * sum(errors^2) / (n - 3)),
  want("first_stage", "x", f = anova(lm(x ~ w, d), first)$F[2]),
  want("tests", c("wu_hausman", "sargan"), statistic = c(
    anova(lm(y ~ x + w, d), lm(y ~ x + w + resid(first), d))$F[2], n * summary(lm(errors ~ w + z1 + z2, d))$r.squared
  ))
)
meat <- crossprod(model.matrix(second) * errors / (1 - hatvalues(second)))
case(d, paste(command, "SE=HC3"), estimates(coef(second), bread %*% meat %*% bread))
profile <- function(l) logLik(lm((y^l - 1) / l ~ x + w, d))[1] + (l - 1) * sum(log(d$y))
top <- optimize(profile, c(-3, 3), maximum = TRUE, tol = 1e-10)
limit <- function(to) {
  uniroot(function(l) top$objective - profile(l) - qchisq(0.9, 1) / 2, sort(c(top$maximum, to)), tol = 1e-10)$root
}
case(d, "BOXCOX y ~ x + w CL=90",
  want("boxcox", "lambda", estimate = top$maximum, lower = limit(-5), upper = limit(5), digits = 5),
  want("powers", 0.5, loglik = profile(0.5))
)
close(out)
