//! From a factor to coefficients, leaving out each column that the earlier ones determine.

use super::factor::{Factor, Units};
use super::householder::{
    Real, Reflection, Triangle, back_substitute, length, narrowed, subtract_multiple,
};
use crate::double::Double;
use crate::vector::dot;
use alloc::vec;
use alloc::vec::Vec;

/// A column is aliased if what is left of it is within this fraction of the values that cancelled
/// to leave it: the rounding in a file written with 15 digits.
const DATA_ROUNDING: f64 = 1e-14;
/// It is also aliased below this fraction of its own spread, unless it is an exact power or product.
const LEAST_SPREAD: f64 = 1e-10;
/// A fit is exact if the residuals are within this fraction of the values that cancelled.
const EXACT_ROUNDING: f64 = 2e-15;
/// What double-double arithmetic leaves of a quantity that is truly zero.
const EXTENDED_ROUNDING: f64 = 1e-29;

/// A column that is a combination of the kept columns before it.
#[derive(Clone, Debug)]
pub(super) struct Alias {
    pub coefficient: usize,
    pub combination: Vec<f64>,
}

/// A fit in the factor's units. Unless said otherwise, vectors run over the kept columns.
#[derive(Clone, Debug)]
pub(super) struct Solution {
    /// The units of every coefficient's column, then of y. Without an intercept nothing is shifted.
    pub units: Vec<Units>,
    /// The coefficient number of each kept column.
    pub kept: Vec<usize>,
    pub aliases: Vec<Alias>,
    pub triangle: Triangle,
    /// R⁻¹, by columns.
    pub inverse: Triangle,
    /// Qᵀy.
    pub effects: Vec<Double>,
    pub estimates: Vec<Double>,
    pub residual_length: f64,
    /// The length of the fitted values, about their mean if there is an intercept.
    pub explained_length: f64,
    pub exact: bool,
    /// The size of the rounding errors in y and the fitted values, as a length.
    pub noise: f64,
    pub inflation: Vec<f64>,
    /// Roughly, the factor by which rounding in the factorisation grows in the results.
    pub error_growth: f64,
}

impl Solution {
    pub fn new(factor: &Factor, intercept: bool) -> Self {
        let first = usize::from(!intercept);
        let indices = first..factor.columns.len();
        let raw_lengths: Vec<f64> =
            indices.clone().map(|index| length(&factor.uncentred(index))).collect();
        let mut units = factor.units[first..].to_vec();
        let mut columns: Triangle = if intercept {
            factor.columns.clone()
        } else {
            units.iter_mut().for_each(|units| units.shift = 0.0);
            indices.map(|index| factor.uncentred(index)).collect()
        };
        let response = columns.len() - 1;

        let (mut kept, mut aliases) = (Vec::new(), Vec::new());
        let (mut triangle, mut rounded): (Triangle, Vec<Vec<f64>>) = (Vec::new(), Vec::new());
        // The lengths that cancel when a combination of the kept columns is taken from another.
        let cancelled = |kept: &[usize], combination: &[f64], own: usize| {
            raw_lengths[own]
                + kept.iter().zip(combination).map(|(&k, c)| c.abs() * raw_lengths[k]).sum::<f64>()
        };
        for j in 0..response {
            let rank = kept.len();
            let mut column = core::mem::take(&mut columns[j]);
            pad(&mut column, rank + 1);
            let mut combination = narrowed(&column[..rank]);
            back_substitute(&rounded, &mut combination);
            let least = if units[j].precise { 0.0 } else { LEAST_SPREAD * length(&column) };
            if length(&column[rank..])
                <= least.max(DATA_ROUNDING * cancelled(&kept, &combination, j))
            {
                aliases.push(Alias { coefficient: j, combination });
                continue;
            }
            eliminate_below(rank, &mut column, &mut columns[j + 1..]);
            kept.push(j);
            rounded.push(narrowed(&column));
            triangle.push(column);
        }

        let rank = kept.len();
        let mut effects = core::mem::take(&mut columns[response]);
        pad(&mut effects, rank);
        let left = length(&effects.split_off(rank));
        let mut estimates = effects.clone();
        back_substitute(&triangle, &mut estimates);
        let explained_length = length(&effects[usize::from(intercept)..]);
        let size = cancelled(&kept, &narrowed(&estimates), response);
        let exact = left <= (EXACT_ROUNDING * size).min(1e-9 * explained_length)
            || factor.observations <= rank as f64;

        let mut inverse = invert(&rounded);
        let inflation = inflation(&rounded, &inverse);
        let worst = inflation.iter().copied().fold(1.0, f64::max);
        if factor.extended {
            inverse = invert(&triangle);
        }
        let fitted_size: f64 =
            triangle.iter().zip(&estimates).map(|(column, b)| length(column) * b.high.abs()).sum();
        // Errors grow with collinearity, the more so with a large residual; and a tiny residual is
        // itself a small difference of large numbers.
        let large_residual = if rank > usize::from(intercept) {
            (left / explained_length).clamp(1.0, 1e3)
        } else {
            1.0
        };
        let error_growth = (worst * large_residual).max(fitted_size / left);
        Self {
            units,
            kept,
            aliases,
            triangle,
            inverse,
            effects,
            estimates,
            residual_length: if exact { 0.0 } else { left },
            explained_length,
            exact,
            noise: if exact { left } else { 0.0 } + EXTENDED_ROUNDING * size,
            inflation,
            error_growth,
        }
    }

    pub fn response_units(&self) -> Units {
        self.units[self.units.len() - 1]
    }

    /// The intercept at the origin, for a vector of coefficients of the shifted columns.
    pub fn unshifted_intercept(&self, coefficients: &[Double]) -> Double {
        let shifts = self
            .kept
            .iter()
            .zip(coefficients)
            .map(|(&j, &b)| b * Double::from(self.units[j].shift));
        coefficients[0] - shifts.sum()
    }
}

fn pad(column: &mut Vec<Double>, least_length: usize) {
    column.resize(column.len().max(least_length), Double::ZERO);
}

/// Reflects so that `column` ends at `row` with a positive entry, and carries `later` along.
fn eliminate_below(row: usize, column: &mut Vec<Double>, later: &mut [Vec<Double>]) {
    let end = column.len();
    let flip = column[row].high < 0.0;
    if end == row + 1 && !flip {
        return;
    }
    let sign = if flip { -1.0 } else { 1.0 };
    let below = column.split_off(row + 1);
    column[row] = column[row].scaled(sign);
    let reflection = Reflection::new(&mut column[row], Double::dot(&below, &below));
    for other in later {
        pad(other, end);
        other[row] = other[row].scaled(sign);
        let product = Double::dot(&below, &other[row + 1..]);
        let factor = reflection.apply(&mut other[row], product);
        subtract_multiple(&mut other[row + 1..], factor, &below);
    }
}

fn invert<T: Real>(triangle: &[Vec<T>]) -> Triangle {
    let invert_column = |j: usize| {
        let mut column = vec![T::from(0.0); j + 1];
        column[j] = T::from(1.0);
        back_substitute(triangle, &mut column);
        column.into_iter().map(T::widen).collect()
    };
    (0..triangle.len()).map(invert_column).collect()
}

/// Each column's sum of squares times its diagonal entry of (RᵀR)⁻¹.
fn inflation(triangle: &[Vec<f64>], inverse: &Triangle) -> Vec<f64> {
    let diagonal =
        |j: usize| inverse[j..].iter().map(|column| column[j].high * column[j].high).sum::<f64>();
    triangle.iter().enumerate().map(|(j, column)| dot(column, column) * diagonal(j)).collect()
}
