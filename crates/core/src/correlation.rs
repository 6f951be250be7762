//! Pearson correlations and the matrices derived from them.

use crate::distributions::t_two_sided;
use crate::summary::Summary;
use crate::vector::{dot, sqrt};
use alloc::vec;
use alloc::vec::Vec;
use nalgebra::{Cholesky, DMatrix, Dyn};

/// A variable with a smaller share of its variance to itself is lost in the matrix's rounding.
const LEAST_TOLERANCE: f64 = 1e-13;
const BLOCK_ROWS: usize = 256;

/// The t test of a correlation against zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CorrelationTest {
    /// `None` when r is ±1.
    pub t: Option<f64>,
    pub p: f64,
}

/// `df` is n − 2, less one for each variable held constant. `None` if that leaves none.
pub fn test(r: f64, df: f64) -> Option<CorrelationTest> {
    let t = r * sqrt(df / ((1.0 - r) * (1.0 + r)));
    (df > 0.0).then(|| CorrelationTest { t: t.is_finite().then_some(t), p: t_two_sided(t, df) })
}

/// `None` if either variable is constant.
pub fn pearson(x: &[f64], y: &[f64], weights: Option<&[f64]>) -> Option<f64> {
    Some(matrix(&[x, y], weights)[(0, 1)]).filter(|r| r.is_finite())
}

/// The correlations of columns of one length. The row and column of a constant are NaN.
pub fn matrix(columns: &[&[f64]], weights: Option<&[f64]>) -> DMatrix<f64> {
    let size = columns.len();
    let rows = columns.first().map_or(0, |column| column.len());
    let standardisers: Vec<(f64, f64)> = columns
        .iter()
        .map(|column| match Summary::of(column, weights) {
            Some(summary) if summary.max > summary.min => {
                (summary.mean, 0.5 * summary.max - 0.5 * summary.min)
            }
            _ => (0.0, f64::NAN),
        })
        .collect();
    let mut products = DMatrix::<f64>::zeros(size, size);
    let mut block = vec![Vec::new(); size];
    for start in (0..rows).step_by(BLOCK_ROWS) {
        let span = start..rows.min(start + BLOCK_ROWS);
        for (i, &(mean, spread)) in standardisers.iter().enumerate() {
            block[i].clear();
            block[i].extend(columns[i][span.clone()].iter().map(|v| (v - mean) / spread));
            if let Some(weights) = weights {
                block[i].iter_mut().zip(&weights[span.clone()]).for_each(|(v, &w)| *v *= sqrt(w));
            }
            for j in 0..=i {
                products[(j, i)] += dot(&block[i], &block[j]);
            }
        }
    }
    products.fill_lower_triangle_with_upper_triangle();
    from_covariance(&products)
}

/// Rescales a covariance or cross-product matrix to a unit diagonal.
pub fn from_covariance(covariance: &DMatrix<f64>) -> DMatrix<f64> {
    covariance.map_with_location(|i, j, value| {
        (value / sqrt(covariance[(i, i)] * covariance[(j, j)])).clamp(-1.0, 1.0)
    })
}

fn factor(correlations: &DMatrix<f64>) -> Option<Cholesky<f64, Dyn>> {
    Cholesky::new(correlations.clone()).filter(|factor| {
        factor.l_dirty().diagonal().iter().all(|pivot| pivot * pivot > LEAST_TOLERANCE)
    })
}

/// `None` unless the matrix is positive definite.
pub fn inverse(correlations: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    factor(correlations).map(|factor| factor.inverse())
}

/// 0 unless the matrix is positive definite.
pub fn determinant(correlations: &DMatrix<f64>) -> f64 {
    factor(correlations).map_or(0.0, |factor| factor.determinant())
}

/// The correlation of each pair with all the other variables held constant.
pub fn partial(correlations: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let mut partial = -from_covariance(&inverse(correlations)?);
    partial.fill_diagonal(1.0);
    Some(partial)
}

/// The correlations of the leading variables with the last `controls` held constant.
///
/// Also gives the number of controls that count, since one that is constant or a combination of
/// the others costs no degree of freedom. A variable that the controls determine gets NaN.
pub fn partial_given(correlations: &DMatrix<f64>, controls: usize) -> (DMatrix<f64>, usize) {
    let size = correlations.nrows();
    let kept = size - controls;
    let mut left = correlations.clone();
    let mut used = 0;
    for control in kept..size {
        let pivot = left[(control, control)];
        if pivot > LEAST_TOLERANCE {
            left = left.map_with_location(|i, j, value| {
                value - left[(i, control)] * left[(control, j)] / pivot
            });
            used += 1;
        }
    }
    for i in 0..kept {
        if left[(i, i)] <= LEAST_TOLERANCE {
            left[(i, i)] = f64::NAN;
        }
    }
    (from_covariance(&left.view((0, 0), (kept, kept)).into_owned()), used)
}
