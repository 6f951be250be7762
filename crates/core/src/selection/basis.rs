//! A QR factorisation that predictors can join and leave, updated by Givens rotations.

use super::Quality;
use crate::least_squares::Factor;
use crate::vector::{add_multiple, dot, norm, sqrt};
use alloc::vec;
use alloc::vec::Vec;

/// A predictor with less than this fraction of its length to itself cannot join.
const LEAST_PIVOT: f64 = 1e-9;
/// Rounding in the data, as a fraction of a column's length about zero.
const DATA_ROUNDING: f64 = 5e-14;

/// The candidates and y, each of length 1, rotated so that the model's columns form a triangle.
#[derive(Clone)]
pub(super) struct Basis {
    /// The predictors, then y.
    columns: Vec<Vec<f64>>,
    /// For each of those, the length below which what is left of it is rounding.
    noise: Vec<f64>,
    /// The model's columns, in the order of the triangle.
    active: Vec<usize>,
    /// The model's columns that the active ones determine.
    dormant: Vec<usize>,
    df_total: f64,
}

/// The effect of adding columns.
pub(super) struct Addition {
    pub df: usize,
    pub gain: f64,
    pub unexplained: f64,
}

impl Basis {
    pub fn new(factor: &Factor, intercept: bool) -> Self {
        let mut columns = factor.compressed(intercept);
        let height = columns.iter().map(Vec::len).max().unwrap_or(0);
        let mut noise = Vec::new();
        for (column, uncentred) in columns.iter_mut().zip(factor.compressed(false)) {
            let length = norm(column);
            column.resize(height, 0.0);
            if length > 0.0 {
                column.iter_mut().for_each(|value| *value /= length);
            }
            noise.push((DATA_ROUNDING * norm(&uncentred) / length).min(1.0));
        }
        let df_total = factor.observations() - f64::from(u8::from(intercept));
        Self { columns, noise, active: Vec::new(), dormant: Vec::new(), df_total }
    }

    /// An empty model in which every predictor also has a row of its own holding `ridge`, so that
    /// none is aliased.
    pub fn with_ridge(&self, ridge: f64) -> Self {
        let predictors = self.columns.len() - 1;
        let mut columns = self.columns.clone();
        for (j, column) in columns.iter_mut().enumerate() {
            column.extend((0..predictors).map(|i| if i == j { ridge } else { 0.0 }));
        }
        Self {
            columns,
            noise: vec![0.0; predictors + 1],
            active: Vec::new(),
            dormant: Vec::new(),
            df_total: f64::MAX,
        }
    }

    /// An empty model of some of the predictors, numbered afresh from 0.
    pub fn restricted_to(&self, predictors: &[usize]) -> Self {
        let response = self.columns.len() - 1;
        let (columns, noise) = predictors
            .iter()
            .chain([&response])
            .map(|&j| (self.columns[j].clone(), self.noise[j]))
            .unzip();
        Self { columns, noise, active: Vec::new(), dormant: Vec::new(), df_total: self.df_total }
    }

    /// The part of a column that the model does not explain.
    pub fn remainder(&self, column: usize) -> &[f64] {
        &self.columns[column][self.active.len()..]
    }

    pub fn residual(&self) -> &[f64] {
        self.remainder(self.columns.len() - 1)
    }

    /// Qᵀy.
    pub fn effects(&self) -> &[f64] {
        &self.columns[self.columns.len() - 1][..self.active.len()]
    }

    fn noise_of(&self, column: usize) -> f64 {
        self.active.iter().fold(self.noise[column], |noise, &other| noise.max(self.noise[other]))
    }

    /// A share of y's variation, or 0 if it is only rounding.
    pub fn above_rounding(&self, share: f64) -> f64 {
        if sqrt(share) > self.noise_of(self.columns.len() - 1).min(1e-9) { share } else { 0.0 }
    }

    pub fn quality(&self) -> Quality {
        let df_model = self.active.len() as f64;
        let unexplained = if self.active.is_empty() {
            1.0
        } else {
            self.above_rounding(dot(self.residual(), self.residual()))
        };
        Quality { unexplained, df_model, df_residual: self.df_total - df_model }
    }

    pub fn has_aliases(&self) -> bool {
        !self.dormant.is_empty()
    }

    fn is_new(&self, column: usize, remainder: &[f64]) -> bool {
        sqrt(dot(remainder, remainder)) > self.noise_of(column).max(LEAST_PIVOT)
    }

    /// Returns the number of columns that were not aliased.
    pub fn add(&mut self, columns: &[usize]) -> usize {
        let before = self.active.len();
        for &column in columns {
            if self.is_new(column, self.remainder(column)) {
                self.clear_below(self.active.len(), column);
                self.active.push(column);
            } else {
                self.dormant.push(column);
            }
        }
        self.active.len() - before
    }

    pub fn remove(&mut self, columns: &[usize]) {
        self.active.retain(|column| !columns.contains(column));
        for row in 0..self.active.len() {
            self.clear_below(row, self.active[row]);
        }
        let mut dormant = core::mem::take(&mut self.dormant);
        dormant.retain(|column| !columns.contains(column));
        self.add(&dormant);
    }

    /// Rotates neighbouring rows, from the bottom up, until `column` ends at `row`.
    fn clear_below(&mut self, row: usize, column: usize) {
        for below in (row + 1..self.columns[column].len()).rev() {
            let (a, b) = (self.columns[column][below - 1], self.columns[column][below]);
            if b.abs() > 1e-100 {
                let length = sqrt(a * a + b * b);
                let (cosine, sine) = (a / length, b / length);
                for other in &mut self.columns {
                    let (a, b) = (other[below - 1], other[below]);
                    (other[below - 1], other[below]) =
                        (cosine * a + sine * b, cosine * b - sine * a);
                }
            }
            self.columns[column][below] = 0.0;
        }
    }

    /// What [`add`](Self::add) would do.
    pub fn try_adding(&self, columns: &[usize]) -> Addition {
        let mut residual = self.residual().to_vec();
        let mut directions: Vec<Vec<f64>> = Vec::new();
        let mut gain = 0.0;
        for &column in columns {
            let mut remainder = self.remainder(column).to_vec();
            for direction in &directions {
                project_out(&mut remainder, direction);
            }
            if self.is_new(column, &remainder) {
                gain += project_out(&mut residual, &remainder);
                directions.push(remainder);
            }
        }
        Addition {
            df: directions.len(),
            gain,
            unexplained: self.above_rounding(dot(&residual, &residual)),
        }
    }

    /// Each predictor's row of R⁻¹; empty unless it is active. Removing predictors loses the part
    /// of the [`effects`](Self::effects) that lies along their rows.
    pub fn inverse_rows(&self) -> Vec<Vec<f64>> {
        let size = self.active.len();
        let mut rows = vec![Vec::new(); self.columns.len() - 1];
        for (place, &column) in self.active.iter().enumerate() {
            let mut row = vec![0.0; size];
            for k in place..size {
                let pivots = &self.columns[self.active[k]];
                row[k] = (f64::from(u8::from(k == place)) - dot(&row[place..k], &pivots[place..k]))
                    / pivots[k];
            }
            rows[column] = row;
        }
        rows
    }
}

/// Takes from `vector` its part along `direction`, and returns that part's squared length.
fn project_out(vector: &mut [f64], direction: &[f64]) -> f64 {
    let product = dot(vector, direction);
    let factor = product / dot(direction, direction);
    add_multiple(vector, -factor, direction);
    factor * product
}

/// The squared length of the part of `vector` in the span of `rows`, which are independent and
/// laid end to end. Makes them orthogonal to each other.
#[inline]
pub(super) fn part_along(vector: &[f64], rows: &mut [f64]) -> f64 {
    let mut total = 0.0;
    for start in (0..rows.len()).step_by(vector.len()) {
        let (earlier, rest) = rows.split_at_mut(start);
        let row = &mut rest[..vector.len()];
        for direction in earlier.chunks_exact(vector.len()) {
            project_out(row, direction);
        }
        let product = dot(vector, row);
        total += product * product / dot(row, row);
    }
    total
}
