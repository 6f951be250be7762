//! Textbook formulas, written in terms of a report's own cells.

use Rows::{Nth, Own};

#[derive(Clone, Copy)]
pub enum Rows {
    /// The row with the same key as the one being explained.
    Own,
    Nth(usize),
}

/// A quantity that formulas name in braces.
pub struct Symbol {
    pub id: &'static str,
    pub shown: &'static str,
    /// Empty where `shown` says it all.
    pub meaning: &'static str,
    /// The table's key; empty for the table being explained.
    pub table: &'static str,
    pub row: Rows,
    pub column: &'static str,
}

const fn symbol(
    (id, shown, meaning): (&'static str, &'static str, &'static str),
    (table, row, column): (&'static str, Rows, &'static str),
) -> Symbol {
    Symbol { id, shown, meaning, table, row, column }
}

/// A cell of the row being explained, which formulas name by its column's key.
const fn beside(column: &'static str, shown: &'static str, meaning: &'static str) -> Symbol {
    symbol((column, shown, meaning), ("", Own, column))
}

#[rustfmt::skip]
pub static SYMBOLS: &[Symbol] = &[
    symbol(("N", "n", ""), ("fit", Nth(0), "n")),
    symbol(("K", "k", "coefficients apart from the constant"), ("fit", Nth(0), "df_model")),
    symbol(("DF", "df", "residual degrees of freedom"), ("fit", Nth(0), "df_resid")),
    symbol(("R", "r", ""), ("fit", Nth(0), "r")),
    symbol(("R2", "R²", ""), ("fit", Nth(0), "r2")),
    symbol(("S", "s", "standard error of estimate"), ("fit", Nth(0), "see")),
    symbol(("SSE", "SSE", "sum of squared residuals"), ("fit", Nth(0), "sse")),
    symbol(("SSR", "SSR", "regression sum of squares"), ("anova", Nth(0), "ss")),
    symbol(("SST", "SST", "total sum of squares"), ("anova", Nth(2), "ss")),
    symbol(("MSR", "MSR", "regression mean square"), ("anova", Nth(0), "ms")),
    symbol(("MSE", "MSE", "residual mean square"), ("anova", Nth(1), "ms")),
    symbol(("SLOPE", "slope", ""), ("coefficients", Nth(1), "estimate")),
    symbol(("SDX", "SD(x)", ""), ("descriptives", Own, "sd")),
    symbol(("SDY", "SD(y)", ""), ("descriptives", Nth(0), "sd")),
    symbol(("MEANX", "mean(x)", ""), ("descriptives", Nth(1), "mean")),
    symbol(("MEANY", "mean(y)", ""), ("descriptives", Nth(0), "mean")),
    beside("estimate", "estimate", ""),
    beside("se", "SE", "standard error"),
    beside("t", "t", ""),
    beside("f", "F", ""),
    beside("df", "df", ""),
    beside("ss", "SS", "sum of squares"),
    beside("adj_r2", "adjusted R²", ""),
    beside("tolerance", "tolerance", ""),
    beside("vif", "VIF", ""),
    beside("observed", "observed", ""),
    beside("predicted", "predicted", ""),
    beside("residual", "e", "residual"),
    beside("leverage", "h", "leverage"),
    beside("studentized", "r", "studentized residual"),
    beside("deleted", "t", "deleted residual"),
    beside("n", "n", ""),
    beside("r", "r", ""),
    beside("mean", "mean", ""),
    beside("sum", "sum", ""),
    beside("sd", "SD", ""),
    beside("min", "minimum", ""),
    beside("max", "maximum", ""),
    beside("deviance", "deviance", ""),
    beside("null_deviance", "null deviance", ""),
    beside("lr_chi_square", "χ²", "likelihood-ratio χ²"),
];

/// Each statistic's key and a formula for it. The first that gives the cell's value is shown.
#[rustfmt::skip]
pub static FORMULAS: &[(&str, &str)] = &[
    ("r2", "1 − {SSE} / {SST}"),
    ("r", "√({R2})"),
    ("r", "−√({R2})"),
    ("adj_r2", "1 − (1 − {R2}) × ({N} − 1) / {DF}"),
    ("adj_r2", "1 − (1 − {R2}) × {N} / {DF}"),
    ("adj_r", "√({adj_r2})"),
    ("adj_r", "−√({adj_r2})"),
    ("see", "√({SSE} / {DF})"),
    ("sse", "{SST} − {SSR}"),
    ("mse", "{SSE} / {N}"),
    ("f", "{MSR} / {MSE}"),
    ("df_resid", "{N} − {K} − 1"),
    ("df_resid", "{N} − {K}"),
    ("aic", "{N} × (ln(2 × π × {SSE} / {N}) + 1) + 2 × ({N} − {DF} + 1)"),
    ("bic", "{N} × (ln(2 × π × {SSE} / {N}) + 1) + ln({N}) × ({N} − {DF} + 1)"),
    ("ss", "{SSR} + {SSE}"),
    ("ss", "{SST} − {SSE}"),
    ("ms", "{ss} / {df}"),

    ("estimate", "{R} × {SDY} / {SDX}"),
    ("estimate", "{MEANY} − {SLOPE} × {MEANX}"),
    ("se", "{S} / ({SDX} × √({N} − 1))"),
    ("se", "{S} × √({vif}) / ({SDX} × √({N} − 1))"),
    ("se", "{sd} / √({n})"),
    ("t", "{estimate} / {se}"),
    ("t", "{r} × √(({n} − 2) / (1 − {r}²))"),
    ("beta", "{estimate} × {SDX} / {SDY}"),
    ("se_beta", "{se} × {SDX} / {SDY}"),
    ("vif", "1 / {tolerance}"),
    ("tolerance", "1 / {vif}"),
    ("partial_r2", "{t}² / ({t}² + {DF})"),
    ("marginal_r2", "{t}² × (1 − {R2}) / {DF}"),
    ("odds_ratio", "exp({estimate})"),

    ("residual", "{observed} − {predicted}"),
    ("std_residual", "{residual} / {S}"),
    ("studentized", "{residual} / ({S} × √(1 − {leverage}))"),
    ("deleted", "{studentized} × √(({DF} − 1) / ({DF} − {studentized}²))"),
    ("cook", "{studentized}² × {leverage} / (({N} − {DF}) × (1 − {leverage}))"),
    ("centred_leverage", "{leverage} − 1 / {N}"),
    ("mahalanobis", "({N} − 1) × ({leverage} − 1 / {N})"),
    ("dffit", "{residual} × {leverage} / (1 − {leverage})"),
    ("dffits", "{deleted} × √({leverage} / (1 − {leverage}))"),
    ("se_predicted", "{S} × √({leverage})"),

    ("mean", "{sum} / {n}"),
    ("variance", "{sd}²"),
    ("cv", "{sd} / {mean}"),
    ("range", "{max} − {min}"),

    ("lr_chi_square", "{null_deviance} − {deviance}"),
    ("mcfadden_r2", "1 − {deviance} / {null_deviance}"),
    ("cox_snell_r2", "1 − exp(−{lr_chi_square} / {N})"),
];
