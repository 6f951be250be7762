# Writes expected.tsv. Run it from this folder.
cars <- read.csv("../../../../examples/data/cars.csv")
hills <- read.csv("../../../../examples/data/hills.csv")
small <- data.frame(x = 1:7, z = c(3, 1, 4, 1, 5, 9, 2), y = c(2, 5, 3, 4, 8, 6, 7.5))
set.seed(1)
answers <- c()

# The bootstrap, with enough resamples that its own error does not matter.
slopes <- replicate(200000, {
  rows <- sample.int(nrow(cars), replace = TRUE)
  .lm.fit(cbind(1, cars$speed[rows]), cars$dist[rows])$coefficients[2]
})
answers[c("boot_se", "boot_lower", "boot_upper")] <- c(sd(slopes), quantile(slopes, c(0.025, 0.975)))

# Exact permutation tests, from all 5,040 orders.
orders <- function(v) {
  if (length(v) == 1) return(matrix(v))
  do.call(rbind, lapply(seq_along(v), function(i) cbind(v[i], orders(v[-i]))))
}
exact_p <- function(values, statistic) {
  mean(apply(orders(values), 1, statistic) >= statistic(values) - 1e-9)
}
two <- function(v) summary(lm(v ~ x + z, small))
answers["shuffle_simple"] <- exact_p(small$y, function(v) abs(cor(v, small$x)))
answers["shuffle_model"] <- exact_p(small$y, function(v) two(v)$r.squared)
answers["shuffle_x"] <- exact_p(resid(lm(y ~ z, small)), function(v) abs(coef(two(v))["x", 3]))

# What the Explore view shows.
changed <- rbind(cars[-3, ], data.frame(speed = 28, dist = 20))
changed[1, ] <- c(6, 90)
what_if <- lm(dist ~ speed, changed)
answers[c("what_if_slope", "what_if_r2")] <- c(coef(what_if)[2], summary(what_if)$r.squared)
answers["what_if_root_r2"] <- summary(lm(sqrt(dist) ~ speed, changed))$r.squared
resistant <- MASS::rlm(dist ~ speed, changed, psi = MASS::psi.bisquare, acc = 1e-12, maxit = 200)
answers["what_if_robust"] <- coef(resistant)[2]
answers["what_if_power"] <- coef(nls(dist ~ a * speed^b, changed, c(a = 5, b = 1), nls.control(tol = 1e-7)))["b"]
line <- lm(dist ~ speed, cars)
answers[c("ssr", "sse")] <- anova(line)$`Sum Sq`
answers["powers_r2"] <- cor(log(cars$speed), cars$dist^0.35)^2
quintic <- lm(dist ~ poly(speed, 5), cars)
answers["degree_training"] <- sqrt(mean(resid(quintic)^2))
answers["degree_validated"] <- sqrt(mean(sapply(seq_len(nrow(cars)), function(i) {
  (cars$dist[i] - predict(lm(dist ~ poly(speed, 5), cars[-i, ]), cars[i, ]))^2
})))
answers["parameters_sse"] <- sum((cars$dist - 0.5 * cars$speed^1.5)^2)
answers["climb_alone"] <- coef(lm(minutes ~ climb_ft, hills))[2]
answers["climb_controlled"] <- coef(lm(minutes ~ climb_ft + miles, hills))[2]

write.table(answers, "expected.tsv", sep = "\t", quote = FALSE, col.names = FALSE)
