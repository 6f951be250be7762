# Writes seeded random analyses with R's answers to them, for against_r.rs.
# Usage: Rscript random_cases.R FILE COUNT [FIRST_SEED] [MOST_ROWS]. Needs MASS, car and sandwich.
# The sample beside this script is `Rscript random_cases.R sample.tsv 40 1 24`.

arguments <- commandArgs(TRUE)
number <- function(at, default) if (length(arguments) >= at) as.integer(arguments[at]) else default
most_rows <- number(4, 400)

pick <- function(...) list(...)[[sample.int(...length(), 1)]]
chance <- function(p) runif(1) < p
digits <- function(value) sprintf("%.15g", value)

# Tables and options ------------------------------------------------------------------------------

random_table <- function() {
  n <- round(exp(runif(1, log(16), log(most_rows))))
  z <- matrix(rnorm(3 * n), n) + rnorm(n) * runif(1)
  g <- sample(rep_len(head(c("east", "North", "south", "West"), pick(2, 3, 4)), n))
  h <- sample(rep_len(c("no", "yes"), n))
  signal <- c(z %*% rnorm(3)) + (g == "North") + 0.5 * z[, 1] * (h == "yes")
  # Capped, because beside a value 1e20 times the rest R returns only rounding noise.
  skewed <- function(v) exp(pmin(v, 20) / 2)
  scaled <- function(v) signif((pick(identity, identity, skewed)(v) + pick(0, 6, 20)) * 10^runif(1, -4, 4), 6)
  d <- data.frame(y = scaled(signal + rt(n, pick(3, 30))), a = scaled(z[, 1]), b = scaled(z[, 2]), c = scaled(z[, 3]),
                  g, h, w = round(runif(n, 0.1, 5), 2), f = sample(1:3, n, TRUE), k = sample(rep_len(1:6, n)),
                  hit = rbinom(n, 1, plogis(signal / 3)))
  if (chance(0.5)) for (name in c("y", "a", "b", "g", "w")) d[[name]][runif(n) < 0.04] <- NA
  if (chance(0.3)) d$w[sample(n, 1)] <- pick(0, -1)
  d
}

random_options <- function() {
  list(filter = chance(0.3), weights = pick("", "", "WT=w", "WT=w RAWWT=Y"), repeats = chance(0.2),
       origin = chance(0.12),
       outliers = pick("N", "N", "D", "A"), cutoff = pick(1.5, 2, 3), level = pick(80, 95, 99), interval = pick("Y",
                                                                                                                "P"))
}

script <- function(o, command, ...) {
  options <- c(o$weights, if (o$repeats) "FQ=f", if (o$origin) "CZ=Y",
               sprintf("OA=%s OD=%g CL=%g CI=%s DT=Y", o$outliers, o$cutoff, o$level, o$interval))
  c(if (o$filter) "FILTER k <> 2", paste(c(command, options), collapse = " "), ...)
}

# The cases that a model of these columns uses, each row repeated as its frequency says.
cases_used <- function(d, o, columns) {
  d$case <- seq_len(nrow(d))
  d$g <- factor(d$g, intersect(c("east", "North", "south", "West"), d$g))
  d <- d[complete.cases(d[columns]) & (!o$filter | d$k != 2) & (o$weights == "" | (d$w > 0) %in% TRUE), ]
  droplevels(if (o$repeats) d[rep(seq_len(nrow(d)), d$f), ] else d)
}

weighted_fit <- function(formula, d, o) {
  d$weight <- switch(o$weights, "WT=w" = d$w / mean(d$w), "WT=w RAWWT=Y" = d$w, 1)
  fit <- do.call(lm, list(if (o$origin) update(formula, . ~ . - 1) else formula, d, weights = d$weight))
  stopifnot(!anyNA(coef(fit)), fit$df.residual > 2, max(hatvalues(fit)) < 0.999)
  c(list(fit = fit), list(d = d))
}

# The second fit, and the first one's flags. The response is the column z.
screened_fit <- function(formula, d, o) {
  first <- weighted_fit(formula, d, o)
  size <- abs(weighted.residuals(first$fit) / sigma(first$fit))
  flagged <- size > o$cutoff
  if (o$outliers == "A") d$z <- fitted(first$fit) + resid(first$fit) * pmin(1, o$cutoff / size)
  kept <- if (o$outliers == "D") d[!flagged, ] else d
  stopifnot(nlevels(droplevels(kept$g)) == nlevels(d$g))
  c(weighted_fit(formula, kept, o), list(flags = wanted("cases", d$case, list(flagged = +flagged), 8)))
}

# Expected values ---------------------------------------------------------------------------------

# One line a cell: table, row, column, value, and the tolerance.
wanted <- function(table, rows, columns, most = 12, precision = 1e-7) {
  shown <- head(which(!duplicated(rows)), most)
  unlist(lapply(names(columns), function(name) {
    values <- unname(columns[[name]])
    floor <- if (name %in% c("p", "p_change")) 1e-300 else max(abs(values[is.finite(values)]), 0) / 100
    slack <- precision * if (name %in% c("p", "p_change")) 100 else 1
    paste("want", table, rows, name, digits(values), signif(slack * (abs(values) + floor), 2), sep = "\t")[shown]
  }))
}

row_names <- function(fit) {
  gsub("(^|:)([gh])([A-Za-z]+)", "\\1\\2[\\3]", gsub("I\\((.\\^2)\\)", "\\1", names(coef(fit))))
}

estimates <- function(fit, o, names = row_names(fit), covariance = vcov(fit), df = fit$df.residual) {
  se <- sqrt(diag(covariance))
  reach <- se * qt(0.5 + o$level / 200, df)
  b <- coef(fit)
  wanted("coefficients", names, list(estimate = b, se = se, p = 2 * pt(-abs(b / se), df), lower = b - reach))
}

statistics <- function(fit) {
  s <- summary(fit)
  e <- weighted.residuals(fit)
  wanted("fit", "model", list(n = nobs(fit), r2 = s$r.squared, adj_r2 = s$adj.r.squared, see = s$sigma, aic = AIC(fit),
                              f = s$fstatistic[1], press = sum((e / (1 - hatvalues(fit)))^2),
                              durbin_watson = sum(diff(e)^2) / sum(e^2)))
}

influence_measures <- function(m) {
  fit <- m$fit
  last <- length(coef(fit))
  columns <- list(studentized = rstandard(fit), deleted = rstudent(fit), leverage = hatvalues(fit),
                  cook = cooks.distance(fit), dffits = dffits(fit), covratio = covratio(fit))
  columns[[sprintf("dfbeta[%s]", m$names[last])]] <- dfbeta(fit)[, last]
  columns[[sprintf("dfbetas[%s]", m$names[last])]] <- dfbetas(fit)[, last]
  wanted("cases", m$d$case, columns, 3)
}

limits <- function(fit, o, kind, new, weights, back) {
  band <- predict(fit, new, interval = kind, level = o$level / 100, weights = weights)
  band <- matrix(back(band), ncol = 3)
  if (back(2) < back(1)) band[, c(1, 3, 2), drop = FALSE] else band
}

# The case table, a typed prediction, or the saved columns: a script's last analysis is what is checked.
ending <- function(m, o, command, typed, back = identity) {
  band <- limits(m$fit, o, if (o$interval == "P") "prediction" else "confidence", m$d, m$d$weight, back)
  choice <- pick("fit", "fit", "fit", "predict", "save")
  if (choice == "predict") {
    at <- m$d[nrow(m$d), ]
    ci <- limits(m$fit, o, "confidence", at, 1, back)
    pi <- limits(m$fit, o, "prediction", at, 1, back)
    values <- sapply(at[typed], function(v) if (is.numeric(v)) digits(v) else sprintf('"%s"', v))
    list(script(o, command, paste("PREDICT", paste0(typed, "=", values, collapse = " "))),
         wanted("predictions", 1,
                list(predicted = ci[1], ci_lower = ci[2], ci_upper = ci[3], pi_lower = pi[2], pi_upper = pi[3])))
  } else if (choice == "save") {
    list(script(o, paste(command, "SR=Y KEEP=COOK"), "FILTER OFF", "LIST predicted upper cook"),
         wanted("data", m$d$case, list(predicted = band[, 1], upper = band[, 3], cook = cooks.distance(m$fit)), 6))
  } else {
    cases <- list(predicted = band[, 1], residual = back(m$d$z) - band[, 1], lower = band[, 2], upper = band[, 3])
    list(script(o, command), c(estimates(m$fit, o, m$names), statistics(m$fit), m$flags, m$more,
                               wanted("cases", m$d$case, cases, 3), influence_measures(m)))
  }
}

# Analyses ----------------------------------------------------------------------------------------

transformation <- function(values) {
  code <- pick("B", "C", "D", "E", "F", "G", "H", "H")
  power <- c(B = -1, C = -1 / 2, D = -1 / 4, E = 0, F = 1 / 4, G = 1 / 2, H = 1)[[code]]
  shift <- if (code != "H" && min(values) <= 0) 1 - min(values) else 0
  if (power == 0) return(list(code = code, values = log(values + shift), back = function(z) exp(z) - shift))
  list(code = code, values = (values + shift)^power,
       back = function(z) (if (power == 1) z else ifelse(z > 0, abs(z)^(1 / power), NA)) - shift)
}

simple <- function(d, o) {
  d <- cases_used(d, o, c("y", "a"))
  x <- transformation(d$a)
  y <- transformation(d$y)
  m <- screened_fit(z ~ u, cbind(d, u = x$values, z = y$values), o)
  m$names <- c(if (!o$origin) "(Intercept)", "a")
  ending(m, o, sprintf("REGRESS y WITH a TX=%s TY=%s", x$code, y$code), "a", y$back)
}

random_terms <- function() {
  pick("a + b", "a + b + c", "a + g", "a * h", "g * h", "a * b + g", "a + I(a^2) + h", "g + g:a", "g")
}
formula_of <- function(terms, response = "z") reformulate(terms, response)
response_used <- function(d, o, terms) transform(cases_used(d, o, c("y", all.vars(formula_of(terms))[-1])), z = y)

multiple <- function(d, o) {
  terms <- random_terms()
  m <- screened_fit(formula_of(terms), response_used(d, o, terms), o)
  m$names <- row_names(m$fit)
  labels <- attr(terms(m$fit), "term.labels")
  if (!o$origin) {
    m$more <- wanted("terms", sub("I\\((.*)\\)", "\\1", labels),
                     list(seq_ss = anova(m$fit)[labels, "Sum Sq"], f = car::Anova(m$fit)[labels, "F value"]))
  }
  ending(m, o, paste("MODEL y ~", terms), all.vars(formula_of(terms))[-1])
}

sandwiched <- function(d, o) {
  terms <- random_terms()
  m <- screened_fit(formula_of(terms), response_used(d, o, terms), o)
  if (chance(0.5)) {
    return(list(script(o, paste("MODEL y ~", terms, "SE=HC3")),
                estimates(m$fit, o, covariance = sandwich::vcovHC(m$fit, "HC3"))))
  }
  covariance <- sandwich::vcovCL(m$fit, m$d$k, type = "HC1")
  list(script(o, paste("MODEL y ~", terms, "CLUSTER=k")),
       estimates(m$fit, o, covariance = covariance, df = length(unique(m$d$k)) - 1))
}

robust <- function(d, o) {
  o[c("outliers", "origin")] <- list("N", FALSE)
  terms <- pick("a", "a + b", "a + h")
  d <- weighted_fit(formula_of(terms), response_used(d, o, terms), o)$d
  fit <- do.call(MASS::rlm,
                 list(formula_of(terms), d, weights = d$weight, psi = MASS::psi.bisquare, acc = 1e-13, maxit = 500))
  stopifnot(fit$converged)
  list(script(o, paste("MODEL y ~", terms, "ROBUST=Y")),
       wanted("coefficients", row_names(fit), list(estimate = coef(fit), se = coef(summary(fit))[, 2]),
              precision = 1e-5))
}

nested <- function(d, o) {
  o$origin <- FALSE
  as_blocks <- chance(0.5)
  if (!as_blocks) o$outliers <- "N"
  large <- screened_fit(z ~ a + b + g, response_used(d, o, "a + b + g"), o)
  small <- weighted_fit(z ~ a, large$d, o)$fit
  test <- anova(small, large$fit)
  if (as_blocks) {
    return(list(script(o, "MODEL y ~ a THEN b + g"),
                c(wanted("blocks", 2, list(f_change = test$F[2], p_change = test[2, "Pr(>F)"])),
                  wanted("models", "a", list(estimate_1 = coef(small)[2], se_2 = sqrt(vcov(large$fit)[2, 2]))))))
  }
  list(c(script(o, "MODEL y ~ a"), script(o, "MODEL y ~ a + b + g"), "COMPARE"),
       c(wanted("comparison", 1:2, list(aic = c(AIC(small), AIC(large$fit)))),
         wanted("comparison", 2, list(f = test$F[2]))))
}

effects <- function(d, o) {
  o$origin <- FALSE
  m <- screened_fit(z ~ a * h + g, response_used(d, o, "a * h + g"), o)
  slope <- as.numeric(names(coef(m$fit)) %in% c("a", "a:hyes"))
  grid <- data.frame(a = mean(m$d$a), h = factor("yes", c("no", "yes")), g = factor(levels(m$d$g), levels(m$d$g)))
  level <- colMeans(model.matrix(~ a * h + g, grid))
  combined <- function(by) list(estimate = sum(by * coef(m$fit)), se = sqrt(c(by %*% vcov(m$fit) %*% by)))
  list(script(o, "MODEL y ~ a * h + g"),
       c(wanted("simple_slopes", "a at h = yes", combined(slope)),
         wanted("adjusted_means", "h = yes", combined(level))))
}

backward <- function(d, o) {
  o[c("outliers", "origin")] <- list("N", FALSE)
  terms <- c("a", "b", "c", "g", "h")
  d <- response_used(d, o, terms)
  repeat {
    fit <- weighted_fit(formula_of(c("1", terms)), d, o)$fit
    p <- drop1(fit, test = "F")[terms, "Pr(>F)"]
    if (!any(p > 0.1)) break
    terms <- terms[-which.max(p)]
  }
  list(script(o, "STEPWISE y a b c g h METHOD=BACKWARD"), estimates(fit, o))
}

binary <- function(d, o) {
  o$weights <- ""
  terms <- pick("a", "a + b", "a + h")
  link <- pick("logit", "probit")
  fit <- glm(formula_of(terms, "hit"), binomial(link), cases_used(d, o, all.vars(formula_of(terms, "hit"))),
             epsilon = 1e-14, maxit = 200)
  stopifnot(fit$converged, all(abs(fitted(fit) - 0.5) < 0.4999))
  list(c(if (o$filter) "FILTER k <> 2", paste("LOGISTIC hit ~", terms, paste0("LINK=", link), if (o$repeats) "FQ=f")),
       c(wanted("coefficients", row_names(fit), list(estimate = coef(fit), se = sqrt(diag(vcov(fit)))),
                precision = 1e-4),
         wanted("fit", "model", list(deviance = deviance(fit), aic = AIC(fit)))))
}

# A draw that R cannot answer well (an empty cell, leverage 1, separation) is drawn again.
random_case <- function(seed) {
  set.seed(seed)
  analysis <- pick(simple, simple, simple, multiple, multiple, multiple, sandwiched, robust, nested, effects, backward,
                   binary)
  for (attempt in 1:100) {
    d <- random_table()
    case <- tryCatch(suppressWarnings(analysis(d, random_options())), error = identity)
    if (!inherits(case, "error")) {
      csv <- capture.output(write.csv(d, row.names = FALSE, quote = FALSE))
      return(c(paste0("case\t", seed), paste0("data\t", csv), paste0("run\t", case[[1]]), case[[2]]))
    }
  }
  stop(case)
}

writeLines(unlist(lapply(number(3, 1) + seq_len(number(2, 1)) - 1, random_case)), arguments[1])
