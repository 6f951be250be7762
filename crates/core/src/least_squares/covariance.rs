//! The covariance of the coefficients: classical, HC3 or clustered.

use super::design::Design;
use super::fit::Fit;
use super::householder::{Triangle, absorb, blocks, empty_triangle, narrowed};
use crate::vector::{add_multiple, dot, norm, sqrt};
use alloc::vec;
use alloc::vec::Vec;
use nalgebra::DMatrix;

/// A covariance matrix held as a root L with V = L·Lᵀ, whose entries are the size of standard
/// errors and so overflow no sooner than they do.
#[derive(Clone, Debug)]
pub struct Covariance {
    /// A row for each coefficient that is not aliased.
    pub(super) root: Vec<Option<Vec<f64>>>,
}

impl Covariance {
    /// From the rows of a square root, with `None` for a value that was not estimated.
    pub fn from_root(root: Vec<Option<Vec<f64>>>) -> Self {
        Self { root }
    }

    pub fn standard_errors(&self) -> Vec<Option<f64>> {
        self.root.iter().map(|row| row.as_deref().map(norm)).collect()
    }

    pub fn get(&self, i: usize, j: usize) -> Option<f64> {
        Some(dot(self.root[i].as_ref()?, self.root[j].as_ref()?))
    }

    /// The whole matrix, with zeros for aliased coefficients.
    pub fn matrix(&self) -> DMatrix<f64> {
        DMatrix::from_fn(self.root.len(), self.root.len(), |i, j| self.get(i, j).unwrap_or(0.0))
    }

    /// L, with a row for each coefficient; that of an aliased one is zero.
    pub fn root(&self) -> DMatrix<f64> {
        let rank = self.root.iter().flatten().count();
        DMatrix::from_fn(self.root.len(), rank, |i, k| {
            self.root[i].as_ref().map_or(0.0, |row| row[k])
        })
    }

    /// The standard error of Σ cⱼ·bⱼ, with one multiplier for each coefficient.
    pub fn standard_error_of(&self, multipliers: &[f64]) -> f64 {
        let mut combined = vec![0.0; self.root.iter().flatten().count()];
        for (row, &multiplier) in self.root.iter().zip(multipliers) {
            add_multiple(&mut combined, multiplier, row.as_deref().unwrap_or_default());
        }
        norm(&combined)
    }

    /// Wald's bᵀV⁻¹b for the `tested` coefficients, and how many are not aliased; their ratio is F.
    /// `None` if there are none or their covariance is singular, as with too few clusters.
    pub fn wald(&self, coefficients: &[Option<f64>], tested: &[usize]) -> Option<(f64, usize)> {
        let (rows, estimates): (Vec<&Vec<f64>>, Vec<f64>) =
            tested.iter().filter_map(|&j| self.root[j].as_ref().zip(coefficients[j])).unzip();
        let zeros = vec![0.0; rows.first()?.len()];
        // V is the cross-product matrix of these rows, so bᵀV⁻¹b is the variance factor at b.
        let fit = Design::new(rows, &zeros).with_intercept(false).fit().ok()?;
        let root = fit.predict(&estimates).unit_se;
        (fit.rank() == estimates.len()).then_some((root * root, estimates.len()))
    }
}

impl Fit {
    /// The HC3 sandwich. `frequencies` are the part of the weights that repeats rows.
    /// `None` if a case has leverage 1.
    pub fn hc3(
        &self,
        design: &Design,
        residuals: &[f64],
        frequencies: Option<&[f64]>,
    ) -> Option<Covariance> {
        let mut meat = empty_triangle(self.rank());
        let mut defined = true;
        self.for_each_orthonormal_block(design, |span, block| {
            for (at, row) in span.enumerate() {
                let count = frequencies.map_or(1.0, |counts| counts[row]);
                let weight = self.scaled_weight(design, row) / count;
                let room =
                    1.0 - weight * block.iter().map(|column| column[at] * column[at]).sum::<f64>();
                defined &= room > Self::LEVERAGE_ROUNDING;
                let score = sqrt(count) * weight * self.scaled_residual(residuals[row]) / room;
                block.iter_mut().for_each(|column| column[at] *= score);
            }
            absorb(&mut meat, block);
        });
        defined.then(|| self.sandwich(&meat, 1.0))
    }

    /// The cluster-robust sandwich, with the small-sample factor G/(G − 1)·(n − 1)/(n − p) that
    /// Stata and R's `sandwich::vcovCL` use. Each row's cluster is one of `0..count`, all of which
    /// occur. `None` with fewer than two clusters or no residual degrees of freedom.
    pub fn clustered(
        &self,
        design: &Design,
        residuals: &[f64],
        clusters: &[usize],
        count: usize,
    ) -> Option<Covariance> {
        if count < 2 || self.df_residual() <= 0.0 {
            return None;
        }
        let mut totals = vec![vec![0.0; count]; self.rank()];
        self.for_each_orthonormal_block(design, |span, block| {
            for (total, column) in totals.iter_mut().zip(block) {
                for (row, value) in span.clone().zip(column) {
                    total[clusters[row]] += *value
                        * self.scaled_weight(design, row)
                        * self.scaled_residual(residuals[row]);
                }
            }
        });
        let mut meat = empty_triangle(self.rank());
        for span in blocks(count) {
            absorb(
                &mut meat,
                &mut totals.iter().map(|total| total[span.clone()].to_vec()).collect::<Vec<_>>(),
            );
        }
        let groups = count as f64;
        Some(self.sandwich(
            &meat,
            groups / (groups - 1.0) * (self.observations() - 1.0) / self.df_residual(),
        ))
    }

    fn scaled_residual(&self, residual: f64) -> f64 {
        residual * self.solution.response_units().scale
    }

    /// factor · R⁻¹·MᵀM·R⁻ᵀ, where M is the triangle of the scores in orthonormal coordinates.
    fn sandwich(&self, meat: &Triangle, factor: f64) -> Covariance {
        let meat: Vec<Vec<f64>> = meat.iter().map(|column| narrowed(column)).collect();
        let rows = self.solution.kept.iter().zip(&self.root_rows).map(|(&j, bread)| {
            let size = sqrt(factor)
                * (self.solution.units[j].scale / self.solution.response_units().scale);
            let mut row = vec![0.0; bread.len()];
            for (entry, column) in bread.iter().zip(&meat) {
                add_multiple(&mut row, *entry, column);
            }
            row.iter().map(|entry| entry * size).collect()
        });
        Covariance { root: self.by_coefficient(rows) }
    }
}
