//! Nonlinear least squares: minimise Σ w·(y − f(x, θ))² over θ within bounds.
//!
//! The `levenberg-marquardt` crate has no bounds, progress or variable projection, and holds the
//! whole Jacobian in memory; here each block of rows is folded into a triangle as it is evaluated.

mod descent;
mod objective;
mod scales;
mod search;
mod verdict;

use alloc::vec::Vec;

use crate::Progress;
use crate::estimates::Estimates;
use crate::formula::Formula;
use descent::{Descent, Effort, descend};
use objective::Objective;
use search::Depth;

/// Above this many rows, passes over the data are rationed.
const LONG_TABLE: usize = 10_000;

/// What is known about a parameter before the fit. Equal bounds hold it fixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    pub start: Option<f64>,
    pub lower: f64,
    pub upper: f64,
}

impl Parameter {
    pub const FREE: Self = Self { start: None, lower: f64::NEG_INFINITY, upper: f64::INFINITY };

    pub fn fixed(value: f64) -> Self {
        Self { start: Some(value), lower: value, upper: value }
    }

    pub fn is_fixed(&self) -> bool {
        self.lower >= self.upper
    }

    fn confine(&self, value: f64) -> f64 {
        value.max(self.lower).min(self.upper)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    pub formula: &'a Formula,
    pub parameters: &'a [Parameter],
    pub columns: &'a [&'a [f64]],
    pub y: &'a [f64],
    pub weights: Option<&'a [f64]>,
    /// The weights are 1/σ² for known σ, so errors come from them and not from the scatter.
    pub known_variance: bool,
}

/// Where the values that led to the fit came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Given,
    Searched,
    /// The given values led nowhere, so a search replaced them.
    Retried,
    /// The given values led to a local minimum with this much larger sum of squares.
    Improved {
        local_sse: f64,
    },
}

/// A fit that converged, and whose parameters the data determine.
#[derive(Clone, Debug)]
pub struct Fit {
    /// A parameter that is fixed, or ended on a bound, has no variance.
    pub estimates: Estimates,
    pub on_bound: Vec<usize>,
    /// Σ w·e², which is χ² when the variance is known.
    pub sse: f64,
    pub rows: usize,
    /// The number of parameters that are not fixed.
    pub estimated: usize,
    pub iterations: usize,
    pub route: Route,
    known_variance: bool,
}

/// Why there is no fit. The lists hold parameters' indices.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    TooFewRows {
        needed: usize,
    },
    /// No values tried gave a finite result in every row; with the last, this row had none.
    Undefined {
        row: Option<usize>,
    },
    /// The search was still moving these parameters, often towards infinity.
    NotConverged(Vec<usize>),
    /// A change in one of these can be undone by the others.
    Confounded(Vec<usize>),
    /// These barely change the curve where there are data.
    NoEffect(Vec<usize>),
}

impl Fit {
    pub fn residual_df(&self) -> f64 {
        (self.rows - self.estimated) as f64
    }

    /// The standard deviation of a new case of weight 1.
    pub fn scatter(&self) -> f64 {
        if self.known_variance { 1.0 } else { libm::sqrt(self.sse / self.residual_df()) }
    }

    /// Akaike's criterion, counting the error variance unless it is known. `log_weights` is Σ ln w.
    pub fn aic(&self, log_weights: f64) -> f64 {
        let n = self.rows as f64;
        let misfit =
            if self.known_variance { self.sse } else { n * (libm::log(self.sse / n) + 1.0) };
        misfit + n * libm::log(core::f64::consts::TAU) - log_weights + 2.0 * self.aic_parameters()
    }

    pub fn bic(&self, log_weights: f64) -> f64 {
        self.aic(log_weights) + (libm::log(self.rows as f64) - 2.0) * self.aic_parameters()
    }

    /// AIC + 2k(k + 1)/(n − k − 1); `None` when there are too few rows for that.
    pub fn aicc(&self, log_weights: f64) -> Option<f64> {
        let k = self.aic_parameters();
        let spare = self.rows as f64 - k - 1.0;
        (spare > 0.0).then(|| self.aic(log_weights) + 2.0 * k * (k + 1.0) / spare)
    }

    fn aic_parameters(&self) -> f64 {
        (self.estimated + usize::from(!self.known_variance)) as f64
    }
}

/// Fits from the given starting values, and searches for those that are missing or lead nowhere.
pub fn fit(problem: &Problem, progress: Progress) -> Result<Fit, Failure> {
    let objective = Objective::new(problem)?;
    let effort = Effort::exact(objective.rows());
    let searched =
        |depth| best_of(&objective, search::candidates(&objective, depth, progress), effort);
    let Some(start) = objective.given_start() else {
        return searched(Depth::UntilConfirmed);
    };
    let from_start = |effort| {
        let mut end = descend(&objective, &start, effort)?;
        if let Some(flipped) = search::with_usual_signs(&objective, &end.at) {
            end.at = flipped;
        }
        verdict::judge(&objective, &end).ok()
    };
    let Some(given) = from_start(effort).or_else(|| from_start(effort.projected())) else {
        return searched(Depth::Full).map(|fit| Fit { route: Route::Retried, ..fit });
    };
    let flat = given.sse >= objective.total_squares();
    if flat || objective.rows() <= LONG_TABLE {
        let clearly_below = 0.9 * given.sse - objective.negligible_sse();
        let depth = if flat { Depth::Full } else { Depth::Brief };
        if let Some(better) = searched(depth).ok().filter(|fit| fit.sse < clearly_below) {
            return Ok(Fit { route: Route::Improved { local_sse: given.sse }, ..better });
        }
    }
    Ok(Fit { route: Route::Given, ..given })
}

/// Follows the starting values to the nearest minimum, with no search: for data that differ little
/// from those that gave the values.
pub fn refit(problem: &Problem) -> Option<Fit> {
    let objective = Objective::new(problem).ok()?;
    best_of(&objective, Vec::from([objective.given_start()?]), Effort::exact(objective.rows())).ok()
}

/// Fits from the most promising of some guesses, in which linear parameters may have any value.
///
/// `pooled` is the same problem on the means of many small groups of rows. Most curves of a library
/// do not suit the data, and those rows show it at a fraction of the cost.
pub fn fit_from_guesses(
    problem: &Problem,
    pooled: Option<&Problem>,
    guesses: &[Vec<f64>],
) -> Result<Fit, Failure> {
    let objective = Objective::new(problem)?;
    let mut candidates = search::refine_guesses(&objective, guesses);
    let mut effort = Effort::exact(objective.rows());
    if let Some(pooled) = pooled.filter(|_| !objective.nonlinear().is_empty()) {
        match best_of(&Objective::new(pooled)?, candidates.clone(), effort) {
            Ok(fit) => candidates = alloc::vec![fit.estimates.values],
            // Only the real rows can say which case is at fault.
            Err(Failure::Undefined { .. }) => candidates.truncate(1),
            Err(failure) => return Err(failure),
        }
        effort = effort.impatient();
    }
    best_of(&objective, candidates, effort)
}

/// Takes each candidate to its minimum on all the rows, and judges the lowest.
fn best_of(
    objective: &Objective,
    candidates: Vec<Vec<f64>>,
    effort: Effort,
) -> Result<Fit, Failure> {
    let effort = effort.projected();
    let mut ends: Vec<Descent> =
        candidates.iter().filter_map(|start| descend(objective, start, effort)).collect();
    // Ties keep the search's order of preference.
    let lowest = ends.iter().map(|end| end.at.sse).fold(f64::INFINITY, f64::min);
    let rank = |end: &Descent| end.at.sse.max(objective.tie_with(lowest));
    ends.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    // A true minimum may stand in for a lower limit at infinity only if it is about as good.
    let acceptable = objective.tie_with(lowest) * (1.0 + 2.0 / objective.rows() as f64);
    let mut verdicts = ends
        .iter()
        .take_while(|end| end.at.sse <= acceptable)
        .map(|end| verdict::judge(objective, end));
    match verdicts.next() {
        Some(Err(failure)) => verdicts.find(Result::is_ok).unwrap_or(Err(failure)),
        Some(fit) => fit,
        None => Err(Failure::Undefined { row: objective.undefined_row(candidates.first()) }),
    }
}
