//! The statistics that tables share: each one's key, label, format and meaning.

use residua_report::Format::{self, Common, Decimals, Exact, P, Ratio, Significant, Text};
use residua_report::{Cell, Heading};

/// A test statistic or a standardised value.
const SCORE: Format = Decimals(3);

#[rustfmt::skip]
pub static STATISTICS: &[(&str, &str, Format, &str)] = &[
    ("n", "n", Exact, "The number of cases used."),
    ("n_missing", "Missing", Exact, "Rows left out because a value is missing."),
    ("mean", "Mean", Significant, "The sum divided by n."),
    ("sd", "SD", Significant, "The standard deviation: √(Σ(v − mean)²/(n − 1))."),
    ("variance", "Variance", Significant, "The square of the standard deviation."),
    ("median", "Median", Significant, "The middle value."),
    ("mode", "Mode", Significant, "The most frequent value."),
    ("min", "Minimum", Significant, ""),
    ("max", "Maximum", Significant, ""),
    ("range", "Range", Significant, "The maximum less the minimum."),
    ("sum", "Sum", Significant, ""),
    ("cv", "CV", Significant, "The coefficient of variation: SD/mean."),
    ("skewness", "Skewness", SCORE, "Lopsidedness (G1): 0 for a symmetric distribution, positive for a long right tail."),
    ("kurtosis", "Kurtosis", SCORE, "Tail weight (G2): 0 for a normal distribution, positive for heavier tails."),

    ("r", "r", Ratio, "The correlation, from −1 to 1."),
    ("adj_r", "Adjusted r", Ratio, "The square root of adjusted R²."),
    ("r2", "R²", Ratio, "The share of the variation in y that the model accounts for: 1 − SSE/SST."),
    ("adj_r2", "Adjusted R²", Ratio, "R² with a charge for each predictor: 1 − (1 − R²)(n − 1)/df."),
    ("see", "Standard error of estimate", Significant, "The typical size of a residual: √(SSE/df)."),
    ("f", "F", SCORE, "Variation accounted for against variation left, each per degree of freedom."),
    ("p", "p", P, "The chance of a result at least this extreme if there were no effect."),
    ("df", "df", Exact, "Degrees of freedom."),
    ("df_model", "Model df", Exact, "The number of coefficients apart from the constant."),
    ("df_resid", "Residual df", Exact, "Cases less coefficients."),
    ("ss", "Sum of squares", Significant, ""),
    ("ms", "Mean square", Significant, "The sum of squares divided by its degrees of freedom."),
    ("sse", "Residual sum of squares", Significant, "SSE: the sum of the squared residuals, which least squares makes smallest."),
    ("mpe", "Mean percent error", SCORE, "100·mean(residual/y): whether predictions run high or low."),
    ("mape", "Mean absolute percent error", SCORE, "100·mean|residual/y|."),
    ("mse", "Mean squared error", Significant, "The mean of the squared residuals, in y's own units."),
    ("press", "PRESS", Significant, "The sum of squared errors when each case is predicted from all the others."),
    ("durbin_watson", "Durbin-Watson", SCORE, "Near 2 when neighbouring residuals are unrelated; lower when they run together."),
    ("aic", "AIC", Decimals(2), "Misfit plus 2 for each parameter. Lower is better, among models of the same cases and the same y."),
    ("bic", "BIC", Decimals(2), "Misfit plus ln n for each parameter. Lower is better."),
    ("cp", "Cp", Decimals(2), "Mallows's Cp: SSE/MSE(all terms) − n + 2·coefficients. Lower is better; near the number of coefficients, little has been missed."),
    ("loglik", "Log-likelihood", Decimals(2), "How probable the data are under the model. Higher is better."),
    ("determinant", "Determinant", Significant, "Of the predictors' correlations: 1 if they are unrelated, near 0 if they are collinear."),
    ("reduced_chi_square", "χ²/df", SCORE, "Near 1 if the uncertainties account for the scatter; far above 1 if the model or the uncertainties are wrong."),
    ("statistic", "Statistic", Significant, ""),

    ("estimate", "Estimate", Significant, "The change in the prediction for one more unit of the term, with the others held constant."),
    ("se", "Std. error", Significant, "How much the estimate would vary from sample to sample."),
    ("t", "t", SCORE, "The estimate divided by its standard error."),
    ("lower", "Lower", Significant, "The lower end of the interval."),
    ("upper", "Upper", Significant, "The upper end of the interval."),
    ("beta", "Beta", Ratio, "The coefficient in standard deviations: b·sd(x)/sd(y)."),
    ("se_beta", "SE of beta", Ratio, "The standard error on the same scale as beta."),
    ("tolerance", "Tolerance", Ratio, "The share of this predictor's variation that the other predictors do not account for."),
    ("vif", "VIF", SCORE, "How many times collinearity inflates the coefficient's variance: 1/tolerance."),
    ("partial_r2", "Partial R²", Ratio, "The share of what the other terms leave that this one accounts for: t²/(t² + df)."),
    ("marginal_r2", "Marginal R²", Ratio, "The R² that is lost without it."),
    ("seq_ss", "Sequential SS", Significant, "The sum of squares that the term adds to those above it."),
    ("term", "Term", Text, ""),
    ("terms", "Terms", Text, ""),
    ("r2_change", "R² change", Ratio, "The R² gained over the model before."),
    ("f_change", "F change", SCORE, "The F test of that gain."),
    ("df_change", "df change", Exact, "The number of coefficients added or removed."),
    ("p_change", "p of change", P, "The chance of so large a gain if the added terms had no effect."),

    ("aicc", "AICc", Decimals(2), "AIC with a further charge for each parameter in a small sample. Lower is better."),
    ("deviance", "Deviance", SCORE, "−2 times the log-likelihood: the misfit of a binary model."),
    ("null_deviance", "Null deviance", SCORE, "The deviance with no predictors."),
    ("lr_chi_square", "Likelihood-ratio χ²", SCORE, "Twice the gain in log-likelihood."),
    ("mcfadden_r2", "McFadden R²", Ratio, "1 − deviance/null deviance."),
    ("cox_snell_r2", "Cox-Snell R²", Ratio, "1 − exp(−χ²/n), which cannot reach 1."),
    ("nagelkerke_r2", "Nagelkerke R²", Ratio, "Cox-Snell R² divided by the most that it could be."),
    ("auc", "Area under ROC", Ratio, "The chance that an event has a higher fitted probability than a non-event; 0.5 is guessing."),
    ("odds_ratio", "Odds ratio", Significant, "What the odds of the event are multiplied by for one more unit of the term: exp(estimate)."),
    ("deviance_residual", "Deviance residual", SCORE, "The signed square root of the case's share of the deviance."),
    ("pearson_residual", "Pearson residual", SCORE, "The residual divided by √(P·(1 − P))."),
    ("ols_estimate", "Least squares", Significant, "The estimate that ordinary least squares gives."),
    ("effective_df", "Effective df", SCORE, "How many free coefficients the shrunken fit is worth."),
    ("gcv", "Cross-validated MSE", Significant, "The mean squared error to expect on new cases, by generalised cross-validation."),

    ("observed", "Observed", Common, ""),
    ("predicted", "Predicted", Common, "The value on the fitted curve."),
    ("residual", "Residual", Common, "Observed less predicted."),
    ("std_residual", "Std. residual", SCORE, "The residual divided by the standard error of estimate."),
    ("studentized", "Studentized", SCORE, "The residual divided by its own standard error: e/(s·√(1 − h))."),
    ("deleted", "Deleted", SCORE, "The studentized residual with s taken from the other cases."),
    ("leverage", "Leverage", Ratio, "h: how unusual the case's predictors are, and so how hard it pulls on the fit."),
    ("centred_leverage", "Centred leverage", Ratio, "h − 1/n, which is what SPSS prints."),
    ("cook", "Cook's D", Ratio, "How far all the predictions move when the case is left out."),
    ("mahalanobis", "Mahalanobis", SCORE, "The squared distance of the case's predictors from their means: (n − 1)(h − 1/n)."),
    ("dffit", "DFFIT", Common, "How far the case's own prediction moves when it is left out."),
    ("dffits", "DFFITS", SCORE, "DFFIT in standard errors."),
    ("covratio", "Cov. ratio", SCORE, "How the coefficients' joint variance changes without the case; 1 is no change."),
    ("std_predicted", "Std. predicted", SCORE, "The prediction in standard deviations from the mean prediction."),
    ("se_predicted", "SE of prediction", Common, "The standard error of the fitted value."),
    ("adjusted_predicted", "Adjusted prediction", Common, "The prediction from the other cases."),
    ("deleted_residual", "Deleted residual", Common, "Observed less the prediction from the other cases: e/(1 − h)."),
    ("dfbeta", "DFBETA", Common, "How far the coefficient moves when the case is left out."),
    ("dfbetas", "DFBETAS", SCORE, "DFBETA in standard errors."),
    ("normalized", "Residual/σ", SCORE, "The residual divided by the case's own uncertainty."),
    ("robust_weight", "Robust weight", SCORE, "From 1 for a case on the fit to 0 for one that is ignored."),
    ("flagged", "Outlier", Text, "A star marks a standardised residual past the cut-off."),
    ("acf", "Autocorrelation", Ratio, "The correlation of each residual with the one so many rows earlier."),
];

/// The heading of a statistic. A key that is not listed above is its own label.
pub fn heading(key: &str) -> Heading {
    match STATISTICS.iter().find(|entry| entry.0 == key) {
        Some(&(_, label, format, help)) => {
            Heading { help: help.into(), ..Heading::new(key, label, format) }
        }
        None => Heading::new(key, key, Significant),
    }
}

pub fn headings(keys: &[&str]) -> Vec<Heading> {
    keys.iter().map(|key| heading(key)).collect()
}

/// One line of a [`residua_report::Table::record`].
pub fn entry(key: &str, value: impl Into<Cell>) -> (Heading, Cell) {
    (heading(key), value.into())
}

/// "95%", from 0.95.
pub fn percent(level: f64) -> String {
    format!("{}%", residua_report::significant(100.0 * level, 6))
}

/// The headings `lower` and `upper`, labelled with their level.
pub fn limits(level: f64) -> [Heading; 2] {
    ["lower", "upper"].map(|key| heading(key).labelled(format!("{} {key}", percent(level))))
}
