//! Levenberg–Marquardt descent to the nearest minimum, with or without variable projection.

use alloc::{vec, vec::Vec};

use super::LONG_TABLE;
use super::objective::{Objective, Point};
use crate::formula::{Formula, Function};
use crate::vector::norm;

#[derive(Clone, Copy)]
pub struct Effort {
    iterations: usize,
    /// How many iterations in a row may fail to halve the distance to the minimum.
    patience: usize,
    /// How near the minimum to stop, in standard errors.
    tolerance: f64,
    /// Solve for the linear parameters exactly at every trial (Kaufman's variable projection).
    /// That straightens curved valleys, but lets like terms trade places.
    projected: bool,
}

impl Effort {
    /// Enough to compare one minimum with another.
    pub const ROUGH: Self = Self { iterations: 40, patience: 40, tolerance: 1e-3, projected: true };

    /// Passes over a long table are dear, and there the closing step gains several more digits.
    pub fn exact(rows: usize) -> Self {
        let tolerance = if rows > LONG_TABLE { 1e-3 } else { 1e-8 };
        Self {
            iterations: (4_000_000 / rows).clamp(60, 1000),
            patience: usize::MAX,
            tolerance,
            projected: false,
        }
    }

    pub fn impatient(self) -> Self {
        Self { patience: 8, ..self }
    }

    pub fn projected(self) -> Self {
        Self { projected: true, ..self }
    }
}

pub struct Descent {
    pub at: Point,
    pub converged: bool,
    pub iterations: usize,
}

/// The length of the part of the residual that the free parameters could still explain (Bates and
/// Watts's offset). Divided by the scatter, it is the distance to the minimum in standard errors.
fn offset(objective: &Objective, at: &Point) -> f64 {
    let held = objective.held_by_bounds(at);
    let moving: Vec<usize> =
        (0..at.norms.len()).filter(|j| at.norms[*j] > 0.0 && !held.contains(j)).collect();
    let triangle = at.damped(&moving, &vec![0.0; at.norms.len()], at.residual());
    norm(&triangle.column(moving.len()).as_slice()[..moving.len()])
}

/// The length that rounding alone could give the residual.
pub fn rounding(objective: &Objective, at: &Point) -> f64 {
    let terms = objective.free.iter().zip(&at.norms).map(|(&i, norm)| at.values[i].abs() * norm);
    f64::EPSILON * (objective.y_norm + terms.sum::<f64>())
}

/// Whether the formula has corners and one nonlinear parameter, as a broken line has. Its minimum
/// can then lie at a corner, where no step helps although the slope is not zero.
fn is_kinked(objective: &Objective) -> bool {
    let nonlinear = objective.nonlinear();
    nonlinear.len() == 1
        && objective.problem.formula.contains(&|node| {
            matches!(node, Formula::Call(Function::Abs | Function::Sign, _))
                && node.uses_any(nonlinear)
        })
}

/// `None` if the formula is undefined at the start.
pub fn descend(objective: &Objective, start: &[f64], effort: Effort) -> Option<Descent> {
    let visit = |mut values: Vec<f64>, ceiling: f64| {
        let hopeless =
            effort.projected && objective.linear > 0 && objective.project(&mut values) >= ceiling;
        if hopeless { None } else { objective.linearise(values) }
    };
    let undamped = if effort.projected { objective.linear } else { 0 };
    let residual_df = (objective.rows() - objective.free.len()) as f64;
    let mut at = visit(start.to_vec(), f64::INFINITY)?;
    let mut distance = offset(objective, &at);
    let mut scales = vec![0.0_f64; at.norms.len()];
    let (mut damping, mut iterations) = (1e-3_f64, 0);
    let mut last_halved = (0, distance);
    let converged = 'descent: loop {
        let (scatter, rounding) = (libm::sqrt(at.sse / residual_df), rounding(objective, &at));
        if distance <= effort.tolerance * scatter {
            // The closing Gauss-Newton step needs no pass over the rows.
            let held = objective.held_by_bounds(&at);
            let (values, _) = objective.step(&at, &vec![0.0; scales.len()], &held);
            let is_short = |(new, old): (&f64, &f64)| (new - old).abs() <= 1e-3 * old.abs();
            if values.iter().zip(&at.values).all(is_short) {
                at.values = values;
            }
            break true;
        }
        // Rounding can stop the descent short of the tolerance, yet near enough.
        let near_enough = distance <= 1e-4 * scatter + 16.0 * rounding;
        if distance <= 0.5 * last_halved.1 {
            last_halved = (iterations, distance);
        }
        if iterations == effort.iterations || iterations - last_halved.0 >= effort.patience {
            break near_enough;
        }
        iterations += 1;
        for (scale, norm) in scales.iter_mut().zip(&at.norms).skip(undamped) {
            // Remembering a larger slope keeps a parameter from running off as its effect fades.
            *scale = norm.max(0.5 * *scale);
        }
        let held = objective.held_by_bounds(&at);
        let noise = 1e-14 * at.sse + 4.0 * rounding * (rounding + libm::sqrt(at.sse));
        let mut rejections = 0;
        loop {
            let weights: Vec<f64> = scales.iter().map(|scale| damping * scale).collect();
            let (values, expected) = objective.step(&at, &weights, &held);
            let promised = at.sse - expected;
            if promised <= noise && rejections == 0 && damping > 1e-14 {
                damping *= 1e-3;
                continue;
            }
            if let Some(trial) = visit(values, at.sse + noise).filter(|t| t.sse <= at.sse + noise) {
                // Where the sum of squares is too flat to show progress, the offset still does.
                let (gained, remaining) = (at.sse - trial.sse, offset(objective, &trial));
                if gained > noise || remaining < 0.95 * distance {
                    damping *= match gained / promised {
                        ratio if (0.98..1.02).contains(&ratio) => 0.05,
                        0.75.. => 0.4,
                        0.25.. => 1.0,
                        _ => 1.5,
                    };
                    (at, distance) = (trial, remaining);
                    break;
                }
            }
            rejections += 1;
            if promised <= noise || rejections > 30 {
                break 'descent near_enough
                    || (effort.projected && is_kinked(objective) && distance <= 2.0 * scatter);
            }
            damping = damping.max(1e-12) * f64::from(1 + rejections);
        }
    };
    Some(Descent { at, converged, iterations })
}
