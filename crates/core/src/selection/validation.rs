//! Cross-validation of a whole procedure: the terms are chosen again without each fold.

use super::{Term, columns_of};
use crate::Progress;
use crate::least_squares::{Design, Fit};
use crate::random::Random;
use crate::summary::total_weight;
use crate::vector::{norm, sqrt};
use alloc::vec;
use alloc::vec::Vec;

/// Deals rows at random into folds whose sizes differ by at most one.
pub fn assign_folds(rows: usize, folds: usize, seed: u64) -> Vec<usize> {
    let mut assigned: Vec<usize> = (0..rows).map(|row| row % folds).collect();
    Random::new(seed).shuffle(&mut assigned);
    assigned
}

/// The model made without one fold.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub terms: Vec<usize>,
    pub training_cases: f64,
    pub training_r2: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Validation {
    pub folds: Vec<Fold>,
    /// Each row's prediction by the model that did not see it. NaN if its fold was not held out,
    /// or if that model cannot predict it, as when only the fold has its category.
    pub predictions: Vec<f64>,
    /// The prediction of the model with no terms, made the same way.
    baselines: Vec<f64>,
}

/// How well held-out rows were predicted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub cases: f64,
    pub root_mean_square: f64,
    pub mean_absolute: f64,
    /// 1 − SSE over the SSE of predicting the training mean (or 0, without an intercept).
    pub r2: Option<f64>,
}

impl Validation {
    /// Holds out each of the folds `0..held_out` in turn. `choose` picks the terms from the fit
    /// of them all to the other rows. `frequencies` are the part of the weights that repeats rows.
    ///
    /// Fails with the index of a fold without which no model could be chosen or fitted.
    pub fn new(
        design: &Design,
        frequencies: Option<&[f64]>,
        terms: &[Term],
        (assigned, held_out): (&[usize], usize),
        choose: &dyn Fn(&Fit) -> Option<Vec<usize>>,
        progress: Progress,
    ) -> Result<Self, usize> {
        let rows = design.rows();
        let mut result = Self {
            folds: Vec::new(),
            predictions: vec![f64::NAN; rows],
            baselines: vec![f64::NAN; rows],
        };
        for fold in 0..held_out {
            let unless_held =
                |row: usize, value: f64| if assigned[row] == fold { 0.0 } else { value };
            let weights: Vec<f64> =
                (0..rows).map(|row| unless_held(row, design.weight(row))).collect();
            let cases = (0..rows)
                .map(|row| unless_held(row, frequencies.map_or(1.0, |counts| counts[row])))
                .sum();
            let all = design
                .clone()
                .weighted(Some(&weights))
                .with_observations(cases)
                .fit()
                .map_err(|_| fold)?;
            let chosen = choose(&all).ok_or(fold)?;
            let columns = columns_of(terms, &chosen);
            let fit = all.subset(&columns).map_err(|_| fold)?;
            let narrow = Design {
                columns: columns.iter().map(|&j| design.columns[j]).collect(),
                ..design.clone()
            };
            result.record(&fit, &narrow, (0..rows).filter(|&row| assigned[row] == fold));
            result.folds.push(Fold { terms: chosen, training_cases: cases, training_r2: fit.r2() });
            progress((fold + 1) as f64 / held_out as f64);
        }
        Ok(result)
    }

    fn record(&mut self, fit: &Fit, design: &Design, rows: impl Iterator<Item = usize>) {
        let fitted = fit.fitted(design);
        let baseline = if design.intercept { fit.factor().mean(design.columns.len()) } else { 0.0 };
        let aliased = fit.rank() < fit.coefficients().len();
        for row in rows.filter(|&row| !aliased || fit.predict(&design.row(row)).estimable) {
            self.predictions[row] = fitted[row];
            self.baselines[row] = baseline;
        }
    }

    /// The weighted errors of those of `rows` that were predicted; `None` if none was.
    pub fn score(
        &self,
        design: &Design,
        frequencies: Option<&[f64]>,
        rows: impl Iterator<Item = usize>,
    ) -> Option<Score> {
        let rows: Vec<usize> = rows.filter(|&row| self.predictions[row].is_finite()).collect();
        let weights: Vec<f64> = rows.iter().map(|&row| design.weight(row)).collect();
        let total = total_weight(rows.len(), Some(&weights));
        let errors = |predictions: &[f64]| -> Vec<f64> {
            rows.iter()
                .zip(&weights)
                .map(|(&row, w)| (design.y[row] - predictions[row]) * sqrt(w / total))
                .collect()
        };
        let own = errors(&self.predictions);
        let ratio = norm(&own) / norm(&errors(&self.baselines));
        (!rows.is_empty()).then(|| Score {
            cases: rows.iter().map(|&row| frequencies.map_or(1.0, |counts| counts[row])).sum(),
            root_mean_square: norm(&own),
            mean_absolute: own
                .iter()
                .zip(&weights)
                .map(|(error, w)| error.abs() * sqrt(w / total))
                .sum(),
            r2: ratio.is_finite().then_some(1.0 - ratio * ratio),
        })
    }
}
