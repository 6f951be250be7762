//! The Box–Cox power of y that a linear model fits best, by maximum likelihood.

use alloc::vec::Vec;

use libm::{expm1, log};

use crate::Progress;
use crate::distributions::chi_square_quantile;
use crate::least_squares::{Design, FitError};
use crate::scalar::{minimum, root, spaced};
use crate::summary::Summary;

/// Powers are sought between −LIMIT and LIMIT.
pub const LIMIT: f64 = 5.0;

/// The log-likelihood of each power, with the coefficients and the variance at their best.
pub struct Profile<'a> {
    design: &'a Design<'a>,
    /// ln(y / geometric mean). Dividing by that mean absorbs the Jacobian, and keeps yᵏ in range.
    logs: Vec<f64>,
    mean_log: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub lambda: f64,
    pub log_likelihood: f64,
    /// The log-likelihood at the ends of the interval.
    pub cut_off: f64,
    /// `None` where the interval runs past [`LIMIT`].
    pub lower: Option<f64>,
    pub upper: Option<f64>,
}

impl<'a> Profile<'a> {
    /// The design needs an intercept and a positive y. `frequencies` are the part of its weights
    /// that repeats rows.
    pub fn new(design: &'a Design<'a>, frequencies: Option<&[f64]>) -> Result<Self, FitError> {
        let mut logs: Vec<f64> = design.y.iter().map(|&y| log(y)).collect();
        let mean_log = Summary::of(&logs, frequencies).ok_or(FitError::NoRows)?.mean;
        logs.iter_mut().for_each(|value| *value -= mean_log);
        Ok(Self { design, logs, mean_log })
    }

    /// The normal log-likelihood of (y^λ − 1)/λ plus (λ − 1)·Σ ln y. It is infinite for an exact
    /// fit, and −∞ where the power overflows.
    pub fn log_likelihood(&self, lambda: f64) -> f64 {
        let power = |&log: &f64| if lambda == 0.0 { log } else { expm1(lambda * log) / lambda };
        let z: Vec<f64> = self.logs.iter().map(power).collect();
        let Ok(fit) = self.design.with_y(&z).fit_quickly() else {
            return f64::NEG_INFINITY;
        };
        fit.log_likelihood().unwrap_or(f64::INFINITY) - self.design.observations * self.mean_log
    }

    /// The best power, and those that a likelihood-ratio test at `level` does not reject.
    pub fn estimate(&self, level: f64, progress: Progress) -> Estimate {
        let misfit = |lambda: f64| -self.log_likelihood(lambda);
        let grid: Vec<(f64, f64)> = spaced(-LIMIT, LIMIT, 10)
            .inspect(|lambda| progress(0.15 * (1.0 + lambda / LIMIT)))
            .map(|lambda| (lambda, misfit(lambda)))
            .collect();
        let (lambda, least) = minimum(misfit, &grid, 1e-7);
        let drop = 0.5 * chi_square_quantile(level, 1.0);
        // The root of the fall in likelihood is nearly straight in λ, so few fits find the limit.
        let excess = |at: f64| libm::sqrt((misfit(at) - least).max(0.0) / drop) - 1.0;
        let beyond = |point: &&(f64, f64)| point.1 > least + drop;
        let limit = |end: &(f64, f64)| root(|at| snap(excess(at)), lambda, end.0);
        progress(0.6);
        let lower = grid.iter().rev().filter(|point| point.0 < lambda).find(beyond).map(limit);
        progress(0.8);
        let upper = grid.iter().filter(|point| point.0 > lambda).find(beyond).map(limit);
        Estimate { lambda, log_likelihood: -least, cut_off: -least - drop, lower, upper }
    }
}

/// Ends the search for a limit once rounding in the likelihood would start to steer it.
fn snap(excess: f64) -> f64 {
    if excess.abs() < 1e-8 { 0.0 } else { excess }
}
