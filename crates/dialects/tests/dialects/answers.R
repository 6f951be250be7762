# Writes answers.tsv: what R gives for the parts of the dialects that PSPP cannot run.
# Run from this folder: Rscript answers.R
farm <- read.csv("farm.csv")
lines <- character()
put <- function(name, table, row, values) {
  lines <<- c(lines, sprintf("%s\t%s\t%s\t%s\t%.10f", name, table, row, names(values), values))
}
put_model <- function(name, model) {
  estimates <- coef(summary(model))
  for (row in rownames(estimates)) {
    key <- sub("^site(.)$", "site[\\1]", row)
    put(name, "coefficients", key, c(estimate = estimates[row, 1], se = estimates[row, 2]))
  }
  put(name, "fit", "model", c(n = nobs(model), r2 = summary(model)$r.squared, see = sigma(model)))
}

put_model("unscaled", lm(yield ~ rain + sun, farm, weights = care))
put_model("scaled", lm(yield ~ rain + sun, farm, weights = care / mean(care)))
put_model("listwise", lm(yield ~ rain + sun, na.omit(farm[c("yield", "rain", "sun", "shade", "noise")])))
put_model("first_cases", lm(yield ~ rain, head(subset(farm, !site %in% c(1, 3)), 15)))
coded <- transform(farm, site = factor(ifelse(site %in% c(1, 3), 0, site), c(0, 4, 2)))
put_model("dummies", lm(yield ~ rain + site, coded))
first <- lm(yield ~ rain + sun, farm)
put_model("second_stage", lm(fitted(first) ~ soil + care, farm))

hat <- hatvalues(first)
single <- predict(first, farm, interval = "prediction", level = 0.9)
average <- predict(first, farm, interval = "confidence", level = 0.9, se.fit = TRUE)
left_out <- resid(first) / (1 - hat)
saved <- cbind(
  PRE_1 = fitted(first), ZPR_1 = c(scale(fitted(first))), ADJ_1 = farm$yield - left_out, SEP_1 = average$se.fit,
  error = resid(first), ZRE_1 = resid(first) / sigma(first), SRE_1 = rstandard(first), DRE_1 = left_out,
  SDR_1 = rstudent(first), COO_1 = cooks.distance(first), LEV_1 = hat - 1 / nobs(first),
  MAH_1 = mahalanobis(farm[c("rain", "sun")], colMeans(farm[c("rain", "sun")]), cov(farm[c("rain", "sun")])),
  DFF_1 = left_out * hat, SDF_1 = dffits(first), COV_1 = covratio(first),
  DFB0_1 = dfbeta(first)[, 1], DFB2_1 = dfbeta(first)[, 3], SDB1_1 = dfbetas(first)[, 2],
  LMCI_1 = average$fit[, "lwr"], UICI_1 = single[, "upr"]
)
stored <- cbind(C12 = rstandard(first), C13 = fitted(first), C14 = resid(first), C15 = hat)
for (case in c(1, 20)) {
  put("saved", "data", case, saved[case, ])
  put("stored", "data", case, stored[case, ])
}
ratio <- ((12.5 + 30.1 + 7.4) / 3) / 4.2
put("constants", "values", "K1", c(value = ratio))
put("constants", "values", "K2", c(value = pf(ratio, 3, 40)))
put("constants", "values", "K3", c(value = (farm$rain[2] - mean(farm$rain)) / sd(farm$rain)))
put("constants", "values", "K4", c(value = pnorm(1.2, 1, 2) + pt(1.2, 7) + pchisq(1.2, 3) + pnorm(1.2)))
writeLines(lines, "answers.tsv")
