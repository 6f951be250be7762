//! The triangular factor of a table: everything that least squares needs to know of its rows.

use super::design::{Column, Design, FitError};
use super::householder::{Real, Triangle, absorb, blocks, empty_triangle, length, narrowed};
use crate::Progress;
use crate::correlation::from_covariance;
use crate::double::Double;
use crate::vector::{range, scale_for, sum_pairs};
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;
use libm::sqrt;
use nalgebra::DMatrix;

/// A variable is held as `value · scale − shift`, which is centred and at most about 1 in size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Units {
    /// A power of two.
    pub scale: f64,
    pub shift: f64,
    /// Whether the values came with low parts.
    pub precise: bool,
}

impl Units {
    pub const CONSTANT: Self = Self { scale: 1.0, shift: 0.0, precise: true };

    /// `None` if a value is not finite. `share` turns a weight into its share of their sum.
    fn of(column: Column, weights: Option<&[f64]>, share: f64) -> Option<Self> {
        let values = column.high;
        let (least, greatest) = range(values);
        let scale = scale_for(greatest.max(-least));
        let mean = match weights {
            Some(weights) => sum_pairs(values, weights, |v, w| (v * scale) * (w * share)),
            None => sum_pairs(values, values, |v, _| v * scale) * share,
        };
        // The clamp makes a constant column exactly zero.
        mean.is_finite().then(|| Self {
            scale,
            shift: mean.clamp(least * scale, greatest * scale),
            precise: column.low.is_some(),
        })
    }

    /// Replaces `out` with a span of the column in these units.
    pub fn load<T: Real>(&self, column: Column, span: Range<usize>, out: &mut Vec<T>) {
        let Self { scale, shift, .. } = *self;
        out.clear();
        out.extend(column.high[span.clone()].iter().map(|v| T::from(v * scale) - T::from(shift)));
        if let Some(low) = column.low {
            out.iter_mut()
                .zip(&low[span])
                .for_each(|(value, low)| *value = *value + T::from(low * scale));
        }
    }
}

/// The matrix stops being positive definite at the variable with this index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotPositiveDefinite(pub usize);

/// R in the QR factorisation of √w·[1, predictors, y].
///
/// Its public methods number the *variables*: the predictors from 0, then y.
#[derive(Clone, Debug)]
pub struct Factor {
    /// The constant, the predictors and y. Together they have the cross-products of the data.
    pub(super) columns: Triangle,
    pub(super) units: Vec<Units>,
    /// The power of two by which the roots of the weights were multiplied.
    pub(super) weight_scale: f64,
    pub(super) observations: f64,
    /// Whether the rows were folded in double-double.
    pub(super) extended: bool,
}

impl Factor {
    pub(super) fn of<T: Real>(design: &Design, progress: Progress) -> Result<Self, FitError> {
        let rows = design.rows();
        let (weight_scale, total) = match design.weights {
            Some(weights) => {
                let (least, greatest) = range(weights);
                let total = sum_pairs(weights, weights, |w, _| w);
                if least < 0.0 || !total.is_finite() {
                    return Err(FitError::BadWeight);
                }
                (scale_for(sqrt(greatest)), total)
            }
            None => (1.0, rows as f64),
        };
        if total < f64::MIN_POSITIVE {
            return Err(FitError::NoRows);
        }
        let variables = || design.columns.iter().copied().chain([design.y.into()]);
        let mut units = vec![Units::CONSTANT];
        for (index, column) in variables().enumerate() {
            assert_eq!(column.high.len(), rows, "the columns of a design have one length");
            let error = if index < design.columns.len() {
                FitError::PredictorNotFinite(index)
            } else {
                FitError::ResponseNotFinite
            };
            units.push(Units::of(column, design.weights, 1.0 / total).ok_or(error)?);
        }

        let mut columns = empty_triangle(units.len());
        let mut block: Vec<Vec<T>> = vec![Vec::new(); units.len()];
        for (index, span) in blocks(rows).enumerate() {
            let (roots, rest) = block.split_at_mut(1);
            let roots = &mut roots[0];
            roots.clear();
            match design.weights {
                Some(weights) => {
                    roots.extend(
                        weights[span.clone()]
                            .iter()
                            .map(|w| T::from(w * weight_scale * weight_scale).root()),
                    );
                }
                None => roots.resize(span.len(), T::from(1.0)),
            }
            for ((column, units), out) in variables().zip(&units[1..]).zip(rest) {
                units.load(column, span.clone(), out);
                if design.weights.is_some() {
                    out.iter_mut().zip(&*roots).for_each(|(value, &root)| *value = *value * root);
                }
            }
            absorb(&mut columns, &mut block);
            if index % 16 == 15 {
                progress(span.end as f64 / rows as f64);
            }
        }
        let extended = size_of::<T>() > size_of::<f64>();
        Ok(Self { columns, units, weight_scale, observations: design.observations, extended })
    }

    /// The factor of any data with these correlations, means and standard deviations; y is last.
    pub fn from_correlations(
        correlations: &DMatrix<f64>,
        means: &[f64],
        sds: &[f64],
        observations: f64,
    ) -> Result<Self, NotPositiveDefinite> {
        let mut cholesky: Triangle = Vec::new();
        for j in 0..means.len() {
            let mut column: Vec<Double> = Vec::new();
            for (i, earlier) in cholesky.iter().enumerate() {
                column.push(
                    (Double::from(correlations[(i, j)]) - Double::dot(earlier, &column))
                        / earlier[i],
                );
            }
            let left = Double::from(1.0) - Double::dot(&column, &column);
            if !(left.high > 1e-13 && sds[j] > 0.0) {
                return Err(NotPositiveDefinite(j));
            }
            column.push(left.sqrt());
            cholesky.push(column);
        }
        let mut columns = vec![vec![Double::from(observations).sqrt()]];
        let mut units = vec![Units::CONSTANT];
        for ((column, &mean), &sd) in cholesky.iter().zip(means).zip(sds) {
            let scale = scale_for(sd.max(mean.abs()));
            let size = Double::from(observations - 1.0).sqrt() * Double::from(sd * scale);
            columns.push(
                [Double::ZERO]
                    .into_iter()
                    .chain(column.iter().map(|&value| value * size))
                    .collect(),
            );
            units.push(Units { scale, shift: mean * scale, precise: false });
        }
        Ok(Self { columns, units, weight_scale: 1.0, observations, extended: true })
    }

    /// The factor of some of the variables, in the order given; the last is the response.
    pub fn select(&self, variables: &[usize]) -> Self {
        let chosen = || [0].into_iter().chain(variables.iter().map(|variable| variable + 1));
        Self {
            columns: chosen().map(|index| self.columns[index].clone()).collect(),
            units: chosen().map(|index| self.units[index]).collect(),
            ..*self
        }
    }

    /// The number of predictors, which is also the index of y.
    pub fn predictors(&self) -> usize {
        self.columns.len() - 2
    }

    pub fn observations(&self) -> f64 {
        self.observations
    }

    /// The sum of the weights.
    pub fn total_weight(&self) -> f64 {
        let root = self.columns[0][0];
        (root * root).high / self.weight_scale / self.weight_scale
    }

    /// The weighted mean.
    pub fn mean(&self, variable: usize) -> f64 {
        (self.uncentred(variable + 1)[0] / self.columns[0][0]).high / self.units[variable + 1].scale
    }

    /// The weighted standard deviation, with the weights taken to sum to the observations.
    pub fn sd(&self, variable: usize) -> f64 {
        let n = self.observations;
        let spread = length(&self.columns[variable + 1][1..]) / self.columns[0][0].high;
        spread * sqrt(n / (n - 1.0)) / self.units[variable + 1].scale
    }

    /// Weighted sums of squares and products of the variables, about their means or about zero.
    pub fn cross_products(&self, centred: bool) -> DMatrix<f64> {
        let size = |variable: usize| self.units[variable + 1].scale * self.weight_scale;
        self.scaled_products(centred).map_with_location(|i, j, product| product / size(i) / size(j))
    }

    /// The weighted correlations of the variables; NaN for a constant.
    pub fn correlations(&self) -> DMatrix<f64> {
        from_covariance(&self.scaled_products(true))
    }

    fn scaled_products(&self, centred: bool) -> DMatrix<f64> {
        let columns = self.compressed(centred);
        DMatrix::from_fn(columns.len(), columns.len(), |i, j| f64::dot(&columns[i], &columns[j]))
    }

    /// Short stand-ins for the variables, each in units of its own, with the same cross-products.
    /// Entries past the end of a column are zero.
    pub(crate) fn compressed(&self, centred: bool) -> Vec<Vec<f64>> {
        (1..self.columns.len())
            .map(|index| {
                if centred {
                    narrowed(&self.columns[index][1..])
                } else {
                    narrowed(&self.uncentred(index))
                }
            })
            .collect()
    }

    /// A column with its shift put back.
    pub(super) fn uncentred(&self, index: usize) -> Vec<Double> {
        let mut column = self.columns[index].clone();
        column[0] += self.columns[0][0] * Double::from(self.units[index].shift);
        column
    }
}
