//! How nearly the predictors determine each other.

use super::fit::Fit;
use super::householder::{length, narrowed};
use crate::double::Double;
use crate::vector::{dot, norm};
use alloc::vec::Vec;
use libm::{hypot, sqrt};

/// One row of Belsley's collinearity table.
#[derive(Clone, Debug, PartialEq)]
pub struct Dimension {
    pub eigenvalue: f64,
    pub condition_index: f64,
    /// The share of each coefficient's variance that comes from this dimension.
    pub proportions: Vec<Option<f64>>,
}

impl Fit {
    /// Variance inflation factors; `None` for the intercept and for aliased columns. Without an
    /// intercept they are taken about zero.
    pub fn vif(&self) -> Vec<Option<f64>> {
        let mut factors =
            self.by_coefficient(self.solution.inflation.iter().map(|factor| factor.max(1.0)));
        if self.intercept {
            factors[0] = None;
        }
        factors
    }

    /// The determinant of the correlations of the predictors that are not aliased.
    pub fn determinant(&self) -> f64 {
        let first = usize::from(self.intercept);
        let pivots = self.solution.triangle.iter().enumerate().skip(first);
        let root: f64 =
            pivots.map(|(j, column)| column[j].high / length(&column[first..])).product();
        root * root
    }

    /// The dimensions of the uncentred columns scaled to unit length, largest eigenvalue first.
    pub fn dimensions(&self) -> Vec<Dimension> {
        let solution = &self.solution;
        // Rotating the columns of R⁻¹ until they are orthogonal leaves vᵢ/σᵢ in each, whose squares
        // are the parts of the coefficients' variances.
        let lengths = solution.kept.iter().zip(&solution.triangle).map(|(&j, column)| {
            let mut column = column.clone();
            column[0] += solution.triangle[0][0] * Double::from(solution.units[j].shift);
            norm(&narrowed(&column))
        });
        let rows: Vec<Vec<f64>> = self
            .root_rows
            .iter()
            .zip(lengths)
            .map(|(row, size)| row.iter().map(|v| v * size).collect())
            .collect();
        let mut columns: Vec<Vec<f64>> =
            (0..rows.len()).map(|k| rows.iter().map(|row| row[k]).collect()).collect();
        orthogonalise(&mut columns);
        columns.sort_by(|a, b| dot(a, a).total_cmp(&dot(b, b)));
        let variances: Vec<f64> = rows.iter().map(|row| dot(row, row)).collect();
        let dimension = |column: &Vec<f64>| Dimension {
            eigenvalue: 1.0 / dot(column, column),
            condition_index: norm(column) / norm(&columns[0]),
            proportions: self
                .by_coefficient(column.iter().zip(&variances).map(|(v, total)| v * v / total)),
        };
        columns.iter().map(dimension).collect()
    }
}

/// One-sided Jacobi rotations, which find small singular values to full relative accuracy.
pub(crate) fn orthogonalise(columns: &mut [Vec<f64>]) {
    for _sweep in 0..60 {
        let mut rotated = false;
        for j in 1..columns.len() {
            let (earlier, rest) = columns.split_at_mut(j);
            let b = &mut rest[0];
            for a in earlier {
                let (aa, bb, ab) = (dot(a, a), dot(b, b), dot(a, b));
                if ab.abs() <= 1e-14 * sqrt(aa * bb) {
                    continue;
                }
                rotated = true;
                let cotangent = (bb - aa) / (2.0 * ab);
                let tangent = 1f64.copysign(cotangent) / (cotangent.abs() + hypot(1.0, cotangent));
                let cosine = 1.0 / hypot(1.0, tangent);
                for (a, b) in a.iter_mut().zip(b.iter_mut()) {
                    (*a, *b) = (cosine * (*a - tangent * *b), cosine * (*b + tangent * *a));
                }
            }
        }
        if !rotated {
            break;
        }
    }
}
