//! Decides whether the end of a descent is a result, and gives it standard errors.

use alloc::{vec, vec::Vec};

use nalgebra::DMatrix;

use super::descent::{Descent, rounding};
use super::objective::{Objective, Point};
use super::{Failure, Fit, Route};
use crate::estimates::Estimates;
use crate::least_squares::Covariance;

/// Parameters cannot be told apart when their likeness inflates a standard error this many times.
const CONFOUNDED: f64 = 1e11;

pub fn judge(objective: &Objective, end: &Descent) -> Result<Fit, Failure> {
    let at = &end.at;
    let on_bound = objective.held_by_bounds(at);
    let moving: Vec<usize> = (0..at.norms.len()).filter(|j| !on_bound.contains(j)).collect();
    let those = |test: &dyn Fn(usize, usize) -> bool| {
        let chosen = moving.iter().enumerate().filter(|&(i, &j)| test(i, j));
        let mut indices: Vec<usize> = chosen.map(|(_, &j)| objective.free[j]).collect();
        indices.sort_unstable();
        Some(indices).filter(|indices| !indices.is_empty())
    };
    if let Some(idle) = those(&|_, j| at.norms[j] == 0.0) {
        return Err(Failure::NoEffect(idle));
    }

    let (count, undamped) = (moving.len(), vec![0.0; at.norms.len()]);
    let mut inverse = DMatrix::identity(count, count);
    let triangle = at.damped(&moving, &undamped, at.residual());
    triangle.view((0, 0), (count, count)).solve_upper_triangular_mut(&mut inverse);
    let inflation: Vec<f64> = inverse.row_iter().map(|row| row.norm()).collect();
    let worst = inflation.iter().copied().fold(0.0, f64::max);
    if let Some(alike) = those(&|i, _| worst > CONFOUNDED && inflation[i] > 1e-4 * worst) {
        return Err(Failure::Confounded(alike));
    }

    let residual_df = (objective.rows() - objective.free.len()) as f64;
    // Residuals that are only rounding are no scatter.
    let sse = if libm::sqrt(at.sse) <= 8.0 * rounding(objective, at) { 0.0 } else { at.sse };
    let scatter = libm::sqrt(sse / residual_df);
    let least_scatter = 1e-10 * objective.y_norm / libm::sqrt(objective.rows() as f64);
    let error = |i: usize, j: usize| scatter.max(least_scatter) * inflation[i] / at.norms[j];
    if let Some(idle) = those(&|i, j| is_on_plateau(objective, at, j, error(i, j))) {
        return Err(Failure::NoEffect(idle));
    }
    if !end.converged {
        let (wanted, _) = objective.step(at, &undamped, &on_bound);
        let drifts = |i: usize| (wanted[i] - at.values[i]).abs() > 0.1 * at.values[i].abs();
        let drifting = those(&|_, j| drifts(objective.free[j]));
        return Err(Failure::NotConverged(drifting.unwrap_or_default()));
    }

    let known_variance = objective.problem.known_variance;
    let (scale, df) = if known_variance { (1.0, f64::INFINITY) } else { (scatter, residual_df) };
    let mut root = vec![None; at.values.len()];
    for (i, &j) in moving.iter().enumerate() {
        root[objective.free[j]] =
            Some(inverse.row(i).iter().map(|v| v * scale / at.norms[j]).collect());
    }
    Ok(Fit {
        estimates: Estimates {
            values: at.values.clone(),
            covariance: Covariance::from_root(root),
            df,
        },
        on_bound: on_bound.iter().map(|&j| objective.free[j]).collect(),
        sse,
        rows: objective.rows(),
        estimated: objective.free.len(),
        iterations: end.iterations,
        route: Route::Searched,
        known_variance,
    })
}

/// Whether a parameter's huge standard error comes from a vanishing slope, as when a decay is
/// complete before the first row, and not from an estimate that happens to be near zero. On a
/// plateau the slope changes out of recognition within a hundredth of that error.
fn is_on_plateau(objective: &Objective, at: &Point, position: usize, error: f64) -> bool {
    let index = objective.free[position];
    if position < objective.linear || error <= 100.0 * at.values[index].abs() {
        return false;
    }
    let mut nudged = at.values.clone();
    nudged[index] += 0.01 * error;
    let ratio = objective.linearise(nudged).map(|near| near.norms[position] / at.norms[position]);
    !ratio.is_some_and(|ratio| (0.5..2.0).contains(&ratio))
}
