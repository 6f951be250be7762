# Random selections, answered by refitting every model with lm, in the format of random_cases.R.
# Usage: Rscript selection_cases.R FILE COUNT. selection.tsv holds the first 12.

pick <- function(...) sample(list(...), 1)[[1]]
wanted <- function(table, rows, values) {
  unlist(lapply(names(values), function(column) {
    value <- values[[column]]
    sprintf("want\t%s\t%s\t%s\t%.13g\t%.2g", table, rows, column, value, 1e-8 * abs(value) + 1e-11)
  }))
}

random_table <- function(n = 28) {
  d <- data.frame(a = rnorm(n, 5), b = rnorm(n), c = rnorm(n), g = sample(rep_len(c("p", "q", "r"), n)))
  d$d <- d$a + d$b + rnorm(n, sd = 0.5)
  d$y <- d$a + d$b + runif(1) * (d$g == "q") + runif(1, 0, 0.6) * d$a * d$b + rnorm(n)
  d[-4] <- round(d[-4], 2)
  d$c[sample(n, 2)] <- NA
  cbind(d, w = round(runif(n, 0.3, 3), 1), f = sample(3, n, replace = TRUE))
}

# The formula, the options and a function that fits any subset of the terms.
random_problem <- function(d) {
  zero <- runif(1) < 0.15
  weighting <- pick("", "", "WT=w", "FQ=f")
  terms <- c(sample(c("a", "b", "c", "d", if (!zero) "g")), pick(NULL, "a:b"))
  d <- na.omit(d)
  if (weighting == "FQ=f") d <- d[rep(seq_len(nrow(d)), d$f), ]
  d$w <- if (weighting == "WT=w") d$w / mean(d$w) else 1
  list(
    terms = terms, options = paste(weighting, if (zero) "CZ=Y"), forced = pick(0, 0, 1, 2),
    fit = function(set) lm(reformulate(c(if (zero) "0" else "1", intersect(terms, set)), "y"), d, weights = w)
  )
}
is_allowed <- function(set, kept) all(kept %in% set) && (!"a:b" %in% set || all(c("a", "b") %in% set))
toggled <- function(set, term) if (term %in% set) setdiff(set, term) else c(set, term)
r2 <- function(fit) summary(fit)$r.squared
term_test <- function(problem, set, term) anova(problem$fit(setdiff(set, term)), problem$fit(union(set, term)))[2, ]

stepwise <- function(problem) {
  method <- pick("STEPWISE", "FORWARD", "BACKWARD", "DESCENDING")
  by_f <- runif(1) < 0.4
  limits <- if (by_f) c(3, 2.5) else -log(c(0.15, 0.2))
  kept <- head(problem$terms, problem$forced)
  set <- if (method %in% c("BACKWARD", "DESCENDING")) problem$terms else kept
  strengths <- function(terms) {
    movable <- Filter(function(term) is_allowed(toggled(set, term), kept), terms)
    vapply(movable, function(term) with(term_test(problem, set, term), if (by_f) get("F") else -log(`Pr(>F)`)), 0)
  }
  lines <- NULL
  for (step in 1:20) {
    inside <- if (method != "FORWARD") strengths(set)
    outside <- if (method != "BACKWARD") strengths(setdiff(problem$terms, set))
    term <- if (any(inside < limits[2])) which.min(inside) else if (any(outside > limits[1])) which.max(outside)
    if (is.null(term)) break
    test <- term_test(problem, set, names(term))
    set <- toggled(set, names(term))
    fit <- problem$fit(set)
    lines <- c(
      lines, wanted("steps", step, list(r2 = r2(fit), see = sigma(fit), f_change = test$F, p_change = test$`Pr(>F)`)),
      wanted(paste0("fit_", step), "model", list(sse = deviance(fit), aic = AIC(fit)))
    )
  }
  for (term in setdiff(problem$terms, set)) {
    lines <- c(lines, wanted("excluded", term, list(f = term_test(problem, set, term)$F)))
  }
  options <- sprintf("METHOD=%s PS=Y %s", method, if (by_f) "FE=3 FR=2.5" else "PIN=0.15 POUT=0.2")
  fit <- problem$fit(set)
  list("STEPWISE", options, c(lines, wanted("fit", "model", list(n = nobs(fit), sse = deviance(fit)))))
}

subsets <- function(problem) {
  full <- problem$fit(problem$terms)
  of_size <- function(size) {
    sets <- combn(problem$terms, size, simplify = FALSE)
    fits <- lapply(Filter(function(set) is_allowed(set, head(problem$terms, problem$forced)), sets), problem$fit)
    if (!length(fits)) return(NULL)
    fits <- head(fits[order(sapply(fits, deviance))], 2)
    wanted("subsets", paste0(size, ".", seq_along(fits)), list(
      adj_r2 = sapply(fits, function(fit) summary(fit)$adj.r.squared), bic = sapply(fits, BIC),
      cp = sapply(fits, function(fit) deviance(fit) / sigma(full)^2 - nobs(fit) + 2 * fit$rank)
    ))
  }
  list("SUBSETS", "", unlist(lapply(seq_along(problem$terms), of_size)))
}

random_case <- function(seed) {
  set.seed(seed)
  d <- random_table()
  problem <- random_problem(d)
  case <- if (seed %% 4 == 0) subsets(problem) else stepwise(problem)
  formula <- paste("y ~", paste(problem$terms, collapse = " + "))
  c(
    paste0("case\t", seed), paste0("data\t", capture.output(write.csv(d, row.names = FALSE, quote = FALSE))),
    paste0("run\t", paste(case[[1]], formula, case[[2]], problem$options, paste0("FO=", problem$forced))), case[[3]]
  )
}

arguments <- commandArgs(TRUE)
writeLines(unlist(lapply(seq_len(as.integer(arguments[2])), random_case)), arguments[1])
