//! Fits a line to every pair of transformations of x and y, in one pass over the rows.

use super::Transform;
use crate::least_squares::{Design, blocks};
use crate::summary::Summary;
use crate::vector::{accurate_sum_pairs, dot, range, scale_for, sqrt, sum_pairs, unit_scale};
use alloc::vec;
use alloc::vec::Vec;
use core::f64::consts::TAU;
use core::ops::Range;
use libm::log;

/// Cross-products give 1 − r² to about 1e-15, so a closer fit than this is redone by QR.
const CLOSE_FIT: f64 = 1e-5;

/// The line through one pair of transformations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub x: Transform,
    pub y: Transform,
    /// On the transformed scales; `None` if either variable is constant or overflows there.
    pub r2: Option<f64>,
    /// Of the untransformed y; `None` if it is not finite.
    pub log_likelihood: Option<f64>,
    exact: bool,
    intercept: f64,
    slope: f64,
}

/// A candidate for each pair of powers, with x's power varying fastest.
#[derive(Clone, Debug)]
pub struct Search {
    pub candidates: Vec<Candidate>,
    x_count: usize,
}

impl Search {
    /// `design` has one column. `frequencies` are the part of its weights that repeats rows.
    pub fn new(
        design: &Design,
        frequencies: Option<&[f64]>,
        x_powers: &[f64],
        y_powers: &[f64],
    ) -> Self {
        let mut x = Rungs::new(design.columns[0].high, x_powers);
        let mut y = Rungs::new(design.y, y_powers);
        let mut products = vec![0.0; x_powers.len() * y_powers.len()];
        let mut seen = 0.0;
        for span in blocks(design.rows()) {
            let weights = design.weights.map(|weights| &weights[span.clone()]);
            let added = weights.map_or(span.len() as f64, |weights| weights.iter().sum());
            for rungs in [&mut x, &mut y] {
                rungs.advance(span.clone(), weights, design.intercept.then_some((seen, added)));
            }
            let pairs = y.rungs.iter().flat_map(|y| x.rungs.iter().map(move |x| (x, y)));
            products
                .iter_mut()
                .zip(pairs)
                .for_each(|(product, (x, y))| *product += dot(&x.block, &y.block));
            seen += added;
        }

        let n = design.observations;
        let weight_term = match (design.weights, frequencies) {
            (None, _) => 0.0,
            (Some(weights), None) => accurate_sum_pairs(weights, weights, |w, _| 0.5 * log(w)).high,
            (Some(weights), Some(counts)) => {
                accurate_sum_pairs(weights, counts, |w, f| 0.5 * f * log(w / f)).high
            }
        };
        let mut candidates = Vec::new();
        // The logarithm's rung has already summed ln y, if its mean was weighted as the cases count.
        let counts_cases = design.intercept && design.weights == frequencies;
        let logarithm = y.rungs.iter().find(|rung| counts_cases && rung.transform.power == 0.0);
        let mut log_sum = logarithm.map(|rung| (rung.transform.shift, n * rung.mean / rung.scale));
        for (y, products) in y.rungs.iter().zip(products.chunks(x_powers.len())) {
            let shift = y.transform.shift;
            let jacobian = y.transform.log_jacobian_from(n, || {
                log_sum.take_if(|known| known.0 != shift);
                log_sum.get_or_insert_with(|| (shift, y.transform.log_sum(design.y, frequencies))).1
            });
            for (x, &product) in x.rungs.iter().zip(products) {
                let slope = product / x.squares;
                let mut r2 = slope * product / y.squares;
                let mut unexplained = 1.0 - r2;
                if unexplained < CLOSE_FIT {
                    unexplained = refit(design, x.transform, y.transform).unwrap_or(f64::NAN);
                    r2 = 1.0 - unexplained;
                }
                let log_sse = log(unexplained * y.squares) - 2.0 * log(y.scale);
                let log_likelihood =
                    jacobian + weight_term - 0.5 * n * (log(TAU / n) + 1.0 + log_sse);
                candidates.push(Candidate {
                    x: x.transform,
                    y: y.transform,
                    r2: r2.is_finite().then_some(r2),
                    log_likelihood: log_likelihood.is_finite().then_some(log_likelihood),
                    exact: unexplained == 0.0,
                    intercept: (y.mean - slope * x.mean) / y.scale,
                    slope: slope * (x.scale / y.scale),
                });
            }
        }
        Self { candidates, x_count: x_powers.len() }
    }

    /// The index of the highest r².
    pub fn best_by_r2(&self) -> Option<usize> {
        self.best(|candidate| candidate.r2)
    }

    /// The index of the highest likelihood, which is that of an exact fit if there is one.
    pub fn best_by_likelihood(&self) -> Option<usize> {
        self.best(
            |candidate| if candidate.exact { Some(f64::MAX) } else { candidate.log_likelihood },
        )
    }

    /// Of scores that differ only by rounding, the mildest transformations win.
    fn best(&self, score: impl Fn(&Candidate) -> Option<f64>) -> Option<usize> {
        let top = self.candidates.iter().filter_map(&score).reduce(f64::max)?;
        let tied = |candidate: &Candidate| {
            score(candidate).is_some_and(|score| top - score <= 1e-13 * top.abs())
        };
        self.candidates.iter().rposition(tied)
    }

    /// For each candidate, 1 − SSE/SST of its back-transformed predictions; `None` if one of them
    /// does not exist. This is a second and slower pass over the design that was searched.
    pub fn original_r2(&self, design: &Design) -> Vec<Option<f64>> {
        let scale = unit_scale(design.y);
        let mean = Summary::of(design.y, design.weights).map_or(0.0, |summary| summary.mean);
        let mut errors = vec![0.0; self.candidates.len()];
        let mut total = 0.0;
        let mut predicted = Vec::new();
        for span in blocks(design.rows()) {
            let y = &design.y[span.clone()];
            let squared_error = |predicted: &mut [f64]| {
                predicted.iter_mut().zip(y).for_each(|(p, y)| *p = *p * scale - y * scale);
                match design.weights {
                    Some(weights) => sum_pairs(predicted, &weights[span.clone()], |e, w| w * e * e),
                    None => dot(predicted, predicted),
                }
            };
            total += squared_error(&mut vec![mean; y.len()]);
            for first in 0..self.x_count {
                let x = self.candidates[first].x.apply_all(&design.columns[0].high[span.clone()]);
                for (candidate, error) in
                    self.candidates.iter().zip(&mut errors).skip(first).step_by(self.x_count)
                {
                    predicted.clear();
                    predicted.extend(x.iter().map(|x| candidate.intercept + candidate.slope * x));
                    candidate.y.invert_in_place(&mut predicted);
                    *error += squared_error(&mut predicted);
                }
            }
        }
        errors.iter().map(|error| Some(1.0 - error / total).filter(|r2| r2.is_finite())).collect()
    }
}

/// 1 − r².
fn refit(design: &Design, x: Transform, y: Transform) -> Option<f64> {
    let (x, y) = (x.apply_all(design.columns[0].high), y.apply_all(design.y));
    Design { columns: vec![(&x).into()], ..design.with_y(&y) }.fit().ok()?.unexplained()
}

/// One variable under each of its transformations.
struct Rungs<'a> {
    values: &'a [f64],
    rungs: Vec<Rung>,
}

/// The running moments of a transformed variable, times `scale`.
struct Rung {
    transform: Transform,
    scale: f64,
    mean: f64,
    squares: f64,
    /// What the latest rows add to the cross-products about the running mean.
    block: Vec<f64>,
}

impl<'a> Rungs<'a> {
    fn new(values: &'a [f64], powers: &[f64]) -> Self {
        let (min, max) = range(values);
        let rung = |&power: &f64| {
            let transform = Transform::new(power, min);
            let ends = transform.apply_all(&[min, max]);
            let scale = if ends[0] == ends[1] {
                f64::NAN
            } else {
                scale_for(ends[0].abs().max(ends[1].abs()))
            };
            Rung { transform, scale, mean: 0.0, squares: 0.0, block: Vec::new() }
        };
        Self { values, rungs: powers.iter().map(rung).collect() }
    }

    /// Takes in a span of rows. To centre them, `totals` gives the weight before the span and in it.
    fn advance(&mut self, span: Range<usize>, weights: Option<&[f64]>, totals: Option<(f64, f64)>) {
        for Rung { transform, scale, mean, squares, block } in &mut self.rungs {
            let scale = *scale;
            block.clear();
            block.extend_from_slice(&self.values[span.clone()]);
            transform.apply_in_place(block);
            let own_mean = totals.map_or(0.0, |(_, added)| match weights {
                Some(weights) => sum_pairs(block, weights, |v, w| v * scale * w) / added,
                None => sum_pairs(block, block, |v, _| v * scale) / added,
            });
            block.iter_mut().for_each(|v| *v = *v * scale - own_mean);
            if let Some(weights) = weights {
                block.iter_mut().zip(weights).for_each(|(v, &w)| *v *= sqrt(w));
            }
            if let Some((seen, added)) = totals {
                // Chan's update: the distance between the two means counts as one more row.
                block.push((own_mean - *mean) * sqrt(seen * added / (seen + added)));
                *mean += (own_mean - *mean) * (added / (seen + added));
            }
            *squares += dot(block, block);
        }
    }
}
