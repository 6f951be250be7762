//! Tests of a model's assumptions. With precision weights, pass the residuals as √w·e.

use crate::distributions::{FTest, Test, chi_square_upper, normal_quantile, normal_upper};
use crate::least_squares::{Column, Design, Fit, powers};
use crate::summary::{Summary, sorted};
use crate::vector::{dot, range, sqrt, sum_pairs, unit_scale};
use alloc::vec::Vec;
use core::f64::consts::{FRAC_PI_3, PI};
use libm::{asin, exp, log};

/// Royston's approximation to the Shapiro-Wilk test holds up to this many values.
pub const SHAPIRO_WILK_LIMIT: usize = 5000;

/// Σ(eᵢ − eᵢ₋₁)² / Σe²; `None` if all are zero.
pub fn durbin_watson(residuals: &[f64]) -> Option<f64> {
    let scale = unit_scale(residuals);
    let steps = sum_pairs(residuals, residuals.get(1..)?, |a, b| {
        (a * scale - b * scale) * (a * scale - b * scale)
    });
    Some(steps / sum_pairs(residuals, residuals, |e, _| (e * scale) * (e * scale)))
        .filter(|d| d.is_finite())
}

/// Values less their mean, over their standard deviation; `None` if they are constant.
fn standardised(values: &[f64]) -> Option<Vec<f64>> {
    let summary = Summary::of(values, None)?;
    let sd = summary.sd.filter(|&sd| sd > 0.0)?;
    Some(values.iter().map(|v| (v - summary.mean) / sd).collect())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Autocorrelation {
    pub r: f64,
    pub se: f64,
}

/// The autocorrelations at lags 1 to `lags`; empty for constant values. The standard error is
/// 1/√n or, if `expanding`, Bartlett's √((1 + 2·Σ earlier r²)/n).
pub fn autocorrelations(values: &[f64], lags: usize, expanding: bool) -> Vec<Autocorrelation> {
    let Some(z) = standardised(values) else {
        return Vec::new();
    };
    let total = dot(&z, &z);
    let mut earlier = 0.0;
    let at_lag = |lag: usize| {
        let r = dot(&z, &z[lag..]) / total;
        let se = sqrt((1.0 + 2.0 * earlier) / z.len() as f64);
        earlier += if expanding { r * r } else { 0.0 };
        Autocorrelation { r, se }
    };
    (1..=lags.min(z.len() - 1)).map(at_lag).collect()
}

/// c₀ + c₁x + c₂x² + …
fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, c| sum * x + c)
}

/// The Shapiro-Wilk test of normality, with the constants of Royston (1995), algorithm AS R94.
/// `None` for constant values, fewer than 3, or more than [`SHAPIRO_WILK_LIMIT`].
pub fn shapiro_wilk(values: &[f64]) -> Option<Test> {
    if !(3..=SHAPIRO_WILK_LIMIT).contains(&values.len()) {
        return None;
    }
    let z = sorted(&standardised(values)?);
    let n = z.len() as f64;
    let weights = shapiro_wilk_weights(z.len());
    let contrast: f64 =
        weights.iter().zip(z.iter().rev().zip(&z)).map(|(a, (high, low))| a * (high - low)).sum();
    let w = (contrast * contrast / dot(&z, &z)).min(1.0);
    let p = match z.len() {
        3 => (6.0 / PI * (asin(sqrt(w)) - FRAC_PI_3)).clamp(0.0, 1.0),
        4..=11 => {
            let gap = polynomial(&[-2.273, 0.459], n) - log(1.0 - w);
            let mean = polynomial(&[0.544, -0.39978, 0.025054, -6.714e-4], n);
            let sd = exp(polynomial(&[1.3822, -0.77857, 0.062767, -0.0020322], n));
            normal_upper((-log(gap.max(0.0)) - mean) / sd)
        }
        _ => {
            let mean = polynomial(&[-1.5861, -0.31082, -0.083751, 0.0038915], log(n));
            let sd = exp(polynomial(&[-0.4803, -0.082676, 0.0030302], log(n)));
            normal_upper((log(1.0 - w) - mean) / sd)
        }
    };
    Some(Test { statistic: w, p })
}

/// The weights of the upper half of the order statistics, largest first; their squares sum to ½.
fn shapiro_wilk_weights(count: usize) -> Vec<f64> {
    const CORRECTIONS: [[f64; 6]; 2] = [
        [0.0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056],
        [0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
    ];
    let n = count as f64;
    let mut weights: Vec<f64> =
        (1..=count / 2).map(|i| -normal_quantile((i as f64 - 0.375) / (n + 0.25))).collect();
    let length = sqrt(2.0 * dot(&weights, &weights));
    let (corrected, rest) = weights.split_at_mut(usize::from(count > 3) + usize::from(count > 5));
    for (weight, correction) in corrected.iter_mut().zip(&CORRECTIONS) {
        *weight = *weight / length + polynomial(correction, 1.0 / sqrt(n));
    }
    let rescale = sqrt((0.5 - dot(corrected, corrected)) / dot(rest, rest));
    rest.iter_mut().for_each(|weight| *weight *= rescale);
    weights
}

/// Koenker's form of the Breusch-Pagan test of equal variance: n·R² of the squared residuals on
/// the design's predictors, with its degrees of freedom.
pub fn breusch_pagan(
    design: &Design,
    residuals: &[f64],
    frequencies: Option<&[f64]>,
) -> Option<(Test, f64)> {
    let scale = unit_scale(residuals);
    let squares: Vec<f64> = residuals.iter().map(|e| (e * scale) * (e * scale)).collect();
    let (least, greatest) = range(&squares);
    if greatest - least <= 1e-12 * greatest {
        return None;
    }
    let fit =
        design.with_y(&squares).weighted(frequencies).with_intercept(true).fit_quickly().ok()?;
    let (statistic, df) = (fit.observations() * fit.r2()?, fit.df_model());
    (df > 0.0).then(|| (Test { statistic, p: chi_square_upper(statistic, df) }, df))
}

/// What the square and cube of the fitted values would add to a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curvature {
    pub test: FTest,
    /// The share of the residual sum of squares that they explain.
    pub share: f64,
}

/// Ramsey's RESET test of linearity. `None` if the powers add no new column, as when the model
/// only compares groups, or if no degrees of freedom are left.
pub fn reset(design: &Design, fit: &Fit, fitted: &[f64]) -> Option<Curvature> {
    let base = if design.intercept {
        standardised(fitted)?
    } else {
        let scale = unit_scale(fitted);
        fitted.iter().map(|value| value * scale).collect()
    };
    let powers = powers(&base, 3);
    let mut wider = design.clone();
    wider.columns.extend(powers[1..].iter().map(|power| Column::from(&power.high)));
    let wider = wider.fit_quickly().ok().filter(|_| !fit.is_exact())?;
    let first = fit.coefficients().len();
    let added = wider.sequential_test(&[first, first + 1]);
    let left = wider.unexplained()?.max(f64::EPSILON * f64::EPSILON);
    let test = FTest::from_sums(added.r2, added.df as f64, left, wider.df_residual())?;
    Some(Curvature { test, share: added.r2 / (added.r2 + left) })
}
