//! Straight lines for data whose x is measured with error too.

use alloc::{vec, vec::Vec};
use core::f64::consts::FRAC_PI_2;

use libm::{hypot, sqrt, tan};

use crate::estimates::Estimates;
use crate::least_squares::Covariance;
use crate::scalar::{minimum, root, spaced};
use crate::summary::Summary;
use crate::vector::{dot, sum_pairs};

#[derive(Clone, Debug)]
pub struct Line {
    /// The intercept, then the slope.
    pub estimates: Estimates,
    /// Σ e²/(σy² + b²σx²). Deming's line takes σx as 1.
    pub chi_square: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    TooFewRows,
    /// x is constant, or the best line is vertical or has no preferred direction.
    NoSlope,
}

/// Builds the line from its height at `centre` and its slope, and a root of their covariance.
fn line(centre: f64, values: [f64; 2], root: [[f64; 2]; 2], df: f64) -> Result<Estimates, Failure> {
    let ([height, slope], [of_height, of_slope]) = (values, root);
    let of_intercept = (0..2).map(|i| of_height[i] - centre * of_slope[i]).collect();
    let covariance = Covariance::from_root(vec![Some(of_intercept), Some(of_slope.to_vec())]);
    let finite = values.iter().chain(root.as_flattened()).all(|value| value.is_finite());
    let estimates = Estimates { values: vec![height - slope * centre, slope], covariance, df };
    finite.then_some(estimates).ok_or(Failure::NoSlope)
}

fn summaries(x: &[f64], y: &[f64]) -> Result<(Summary, Summary), Failure> {
    let both = Summary::of(x, None).zip(Summary::of(y, None)).filter(|_| x.len() > 2);
    let (of_x, of_y) = both.ok_or(Failure::TooFewRows)?;
    if of_x.min == of_x.max { Err(Failure::NoSlope) } else { Ok((of_x, of_y)) }
}

/// Deming's line for a known `ratio` σy²/σx², with jackknife standard errors.
pub fn deming(x: &[f64], y: &[f64], ratio: f64) -> Result<Line, Failure> {
    let (of_x, of_y) = summaries(x, y)?;
    let u: Vec<f64> = x.iter().map(|x| x - of_x.mean).collect();
    let v: Vec<f64> = y.iter().map(|y| y - of_y.mean).collect();
    let (n, xx, yy, xy) = (of_x.n, dot(&u, &u), dot(&v, &v), dot(&u, &v));
    let slope_from = |xx: f64, yy: f64, xy: f64| {
        let gap = yy - ratio * xx;
        let size = hypot(gap, 2.0 * sqrt(ratio) * xy);
        // Two forms of one root of the quadratic; each avoids the other's cancellation.
        if gap > 0.0 { (gap + size) / (2.0 * xy) } else { 2.0 * ratio * xy / (size - gap) }
    };
    let (mut heights, mut slopes): (Vec<f64>, Vec<f64>) = (u.iter().zip(&v))
        .map(|(u, v)| {
            let share = n / (n - 1.0);
            let slope = slope_from(xx - share * u * u, yy - share * v * v, xy - share * u * v);
            ((slope * u - v) / (n - 1.0), slope)
        })
        .unzip();
    for values in [&mut heights, &mut slopes] {
        let mean = values.iter().sum::<f64>() / n;
        values.iter_mut().for_each(|value| *value = (*value - mean) * sqrt((n - 1.0) / n));
    }
    let slope_error = sqrt(dot(&slopes, &slopes));
    let shared = if slope_error > 0.0 { dot(&heights, &slopes) / slope_error } else { 0.0 };
    let own = sqrt((dot(&heights, &heights) - shared * shared).max(0.0));
    let slope = slope_from(xx, yy, xy);
    let root = [[shared, own], [slope_error, 0.0]];
    Ok(Line {
        estimates: line(of_x.mean, [of_y.mean, slope], root, n - 2.0)?,
        chi_square: sum_pairs(&u, &v, |u, v| (v - slope * u) * (v - slope * u))
            / (ratio + slope * slope),
    })
}

/// York's line for known, independent uncertainties in every row, with the standard errors of
/// York, Evensen, Martínez and Delgado (2004).
pub fn york(x: &[f64], y: &[f64], sigma_x: &[f64], sigma_y: &[f64]) -> Result<Line, Failure> {
    let (of_x, of_y) = summaries(x, y)?;
    let at = |slope: f64| Trial::new(x, y, sigma_x, sigma_y, slope);
    // χ² can have several minima, so every direction is tried before the best is refined.
    let unit = (of_y.max - of_y.min) / (of_x.max - of_x.min);
    let misfit = |angle: f64| at(unit * tan(angle)).chi_square;
    let grid: Vec<_> = spaced(-FRAC_PI_2, FRAC_PI_2, 31).map(|a| (a, misfit(a))).collect();
    let (angle, _) = minimum(misfit, &grid, 1e-6);
    if angle.abs() > FRAC_PI_2 - 1e-5 {
        return Err(Failure::NoSlope);
    }
    let slope = unit * tan(root(|a| at(unit * tan(a)).gradient, angle - 1e-5, angle + 1e-5));

    let Trial { weights, adjusted_x, mean_x, mean_y, chi_square, .. } = at(slope);
    let total: f64 = weights.iter().sum();
    let shift = dot(&weights, &adjusted_x) / total;
    let spread = sum_pairs(&weights, &adjusted_x, |w, x| w * (x - shift) * (x - shift));
    let root = [[1.0 / sqrt(total), 0.0], [0.0, 1.0 / sqrt(spread)]];
    let estimates = line(mean_x + shift, [mean_y + slope * shift, slope], root, f64::INFINITY)?;
    Ok(Line { estimates, chi_square })
}

/// The best line of one slope.
struct Trial {
    weights: Vec<f64>,
    mean_x: f64,
    mean_y: f64,
    /// Each point's most likely true x, less `mean_x`.
    adjusted_x: Vec<f64>,
    chi_square: f64,
    /// Proportional to dχ²/db.
    gradient: f64,
}

impl Trial {
    fn new(x: &[f64], y: &[f64], sigma_x: &[f64], sigma_y: &[f64], slope: f64) -> Self {
        let weight = |(sx, sy): (&f64, &f64)| 1.0 / (sy * sy + slope * slope * sx * sx);
        let weights: Vec<f64> = sigma_x.iter().zip(sigma_y).map(weight).collect();
        let total: f64 = weights.iter().sum();
        let (mean_x, mean_y) = (dot(&weights, x) / total, dot(&weights, y) / total);
        let (mut chi_square, mut gradient) = (0.0, 0.0);
        let adjusted_x = (0..x.len())
            .map(|i| {
                let residual = (y[i] - mean_y) - slope * (x[i] - mean_x);
                let pull = weights[i] * residual;
                let adjusted = (x[i] - mean_x) + pull * slope * sigma_x[i] * sigma_x[i];
                chi_square += pull * residual;
                gradient -= pull * adjusted;
                adjusted
            })
            .collect();
        Self { weights, mean_x, mean_y, adjusted_x, chi_square, gradient }
    }
}
