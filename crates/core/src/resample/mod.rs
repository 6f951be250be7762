//! The bootstrap and the permutation test.

mod basis;

pub use basis::{Basis, Shuffled};

use crate::Progress;
use crate::least_squares::{Column, Design, PreciseColumn};
use crate::random::Random;
use crate::summary::quantile_in_place;
use alloc::vec::Vec;

#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub repeats: usize,
    pub seed: u64,
    pub progress: Progress<'a>,
}

impl Plan<'_> {
    pub(crate) fn run(&self, mut repeat: impl FnMut(&mut Random)) {
        // A browser optimises a function only between calls, so a repeat must not be inlined here.
        let repeat: &mut dyn FnMut(&mut Random) = core::hint::black_box(&mut repeat);
        let mut random = Random::new(self.seed);
        for done in 0..self.repeats {
            repeat(&mut random);
            if done % self.repeats.div_ceil(100) == 0 {
                (self.progress)(done as f64 / self.repeats as f64);
            }
        }
        (self.progress)(1.0);
    }
}

/// What is drawn with replacement.
#[derive(Clone, Debug)]
pub enum Units {
    /// This many rows, one at a time.
    Rows(usize),
    /// The rows of each cluster, which are drawn together.
    Clusters(Vec<Vec<usize>>),
}

/// For each coefficient, its value in each resample that could be fitted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draws(pub Vec<Vec<f64>>);

impl Draws {
    /// Gives `refit` the rows of each resample; it returns the coefficients, if there are any.
    pub fn bootstrap(
        units: &Units,
        plan: Plan,
        mut refit: impl FnMut(&[usize]) -> Option<Vec<f64>>,
    ) -> Self {
        let (mut draws, mut rows) = (Self::default(), Vec::new());
        plan.run(|random| {
            rows.clear();
            match units {
                Units::Rows(count) => rows.extend((0..*count).map(|_| random.below(*count))),
                Units::Clusters(all) => {
                    (0..all.len()).for_each(|_| rows.extend(&all[random.below(all.len())]));
                }
            }
            refit(&rows).into_iter().for_each(|coefficients| draws.push(&coefficients));
        });
        draws
    }

    fn push(&mut self, coefficients: &[f64]) {
        self.0.resize(coefficients.len(), Vec::new());
        self.0.iter_mut().zip(coefficients).for_each(|(values, &value)| values.push(value));
    }

    pub fn count(&self) -> usize {
        self.0.first().map_or(0, Vec::len)
    }

    /// The coefficients of one resample.
    pub fn resample(&self, index: usize) -> Vec<f64> {
        self.0.iter().map(|values| values[index]).collect()
    }

    /// The percentile interval: the middle `level` of a coefficient's values.
    pub fn interval(&self, coefficient: usize, level: f64) -> Option<(f64, f64)> {
        let (mut values, tail) = (self.0[coefficient].clone(), (1.0 - level) / 2.0);
        quantile_in_place(&mut values, tail).zip(quantile_in_place(&mut values, 1.0 - tail))
    }

    /// One less the level of the percentile interval that just reaches zero.
    pub fn p(&self, coefficient: usize) -> f64 {
        let values = &self.0[coefficient];
        let past_zero = |sign: f64| values.iter().filter(|&&value| sign * value <= 0.0).count();
        (2.0 * share(past_zero(1.0).min(past_zero(-1.0)), values.len())).min(1.0)
    }
}

/// The data count as one more draw, so that a p-value is never zero.
pub fn share(extreme: usize, repeats: usize) -> f64 {
    (extreme + 1) as f64 / (repeats + 1) as f64
}

/// Some rows of a design, copied as often as they are named.
pub struct Gathered {
    columns: Vec<PreciseColumn>,
    y: Vec<f64>,
    weights: Option<Vec<f64>>,
    intercept: bool,
}

impl Gathered {
    pub fn new(design: &Design, rows: &[usize]) -> Self {
        let take = |values: &[f64]| rows.iter().map(|&row| values[row]).collect::<Vec<_>>();
        let column = |column: &Column| PreciseColumn {
            high: take(column.high),
            low: column.low.map_or_default(take),
        };
        Self {
            columns: design.columns.iter().map(column).collect(),
            y: take(design.y),
            weights: design.weights.map(take),
            intercept: design.intercept,
        }
    }

    pub fn design(&self) -> Design<'_> {
        let columns = self.columns.iter().map(|PreciseColumn { high, low }| Column {
            high,
            low: (!low.is_empty()).then_some(low),
        });
        Design::new(columns, &self.y)
            .weighted(self.weights.as_deref())
            .with_intercept(self.intercept)
    }
}

/// The values of the coefficients that `original` has, unless a refit has lost one of them.
pub fn same_coefficients(original: &[Option<f64>], refitted: &[Option<f64>]) -> Option<Vec<f64>> {
    original.iter().zip(refitted).filter(|(kept, _)| kept.is_some()).map(|(_, new)| *new).collect()
}
