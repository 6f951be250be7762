//! Results for single rows, and passes over all of them.
//!
//! A `design` here has the columns that were fitted, but may hold other rows.

use super::design::{Column, Design};
use super::fit::Fit;
use super::householder::{Real, blocks, length, narrowed, subtract_multiple};
use super::solve::Solution;
use crate::double::Double;
use crate::vector::{add_multiple, dot, norm};
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

/// The model at one row of predictor values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    pub value: f64,
    /// √(xᵀ(XᵀWX)⁻¹x); times σ it is the standard error of `value`.
    pub unit_se: f64,
    /// False if the row breaks a relation that made a column aliased, so that `value` is arbitrary.
    pub estimable: bool,
}

impl Fit {
    /// y − ŷ, unweighted.
    pub fn residuals(&self, design: &Design) -> Vec<f64> {
        self.combine(design, true)
    }

    /// The residuals of the very rows that were fitted: those of an exact fit are 0, not rounding.
    pub fn own_residuals(&self, design: &Design) -> Vec<f64> {
        if self.is_exact() { vec![0.0; design.rows()] } else { self.residuals(design) }
    }

    /// ŷ. The values of the design's y are not used.
    pub fn fitted(&self, design: &Design) -> Vec<f64> {
        self.combine(design, false)
    }

    fn combine(&self, design: &Design, from_y: bool) -> Vec<f64> {
        if self.factor.extended {
            self.combine_in::<Double>(design, from_y)
        } else {
            self.combine_in::<f64>(design, from_y)
        }
    }

    fn combine_in<T: Real>(&self, design: &Design, from_y: bool) -> Vec<f64> {
        let response = self.solution.response_units();
        let size = if from_y { 1.0 } else { -1.0 } / response.scale;
        let mut out = Vec::with_capacity(design.rows());
        let (mut left, mut column): (Vec<T>, Vec<T>) = (Vec::new(), Vec::new());
        for span in blocks(design.rows()) {
            if from_y {
                response.load(design.y.into(), span.clone(), &mut left);
            } else {
                left.clear();
                left.resize(span.len(), T::from(-response.shift));
            }
            for (&j, &estimate) in self.solution.kept.iter().zip(&self.solution.estimates) {
                self.load(design, j, span.clone(), &mut column);
                subtract_multiple(&mut left, T::narrow(estimate), &column);
            }
            out.extend(left.iter().map(|value| value.widen().high * size + 0.0));
        }
        out
    }

    pub(super) fn load<T: Real>(
        &self,
        design: &Design,
        coefficient: usize,
        span: Range<usize>,
        out: &mut Vec<T>,
    ) {
        match self.column_of(design, coefficient) {
            Some(column) => self.solution.units[coefficient].load(column, span, out),
            None => {
                out.clear();
                out.resize(span.len(), T::from(1.0));
            }
        }
    }

    fn column_of<'a>(&self, design: &Design<'a>, coefficient: usize) -> Option<Column<'a>> {
        coefficient.checked_sub(usize::from(self.intercept)).map(|index| design.columns[index])
    }

    /// Subtracts from `residuals` the change in the fitted values that takes them towards the
    /// solution for the design's weights: X·(XᵀWX)⁻¹·XᵀW′e, with W the weights that were fitted and
    /// W′ the design's. If the two are close, this does nearly what refitting would, at far less cost.
    pub(crate) fn correct_residuals(&self, design: &Design, residuals: &mut [f64]) {
        let Solution { kept, inverse, .. } = &self.solution;
        let scale = self.solution.response_units().scale;
        let (mut pulls, mut column): (Vec<f64>, Vec<f64>) = (Vec::new(), Vec::new());
        let mut gradient = vec![Double::ZERO; kept.len()];
        for span in blocks(design.rows()) {
            pulls.clear();
            pulls.extend(
                span.clone().map(|row| residuals[row] * scale * self.scaled_weight(design, row)),
            );
            for (&j, sum) in kept.iter().zip(&mut gradient) {
                self.load(design, j, span.clone(), &mut column);
                *sum += dot(&column, &pulls).into();
            }
        }
        let mut steps = vec![0.0; kept.len()];
        for (z, column) in self.orthonormal_row(&gradient).into_iter().zip(inverse) {
            add_multiple(&mut steps, z / scale, &narrowed(column));
        }
        for span in blocks(design.rows()) {
            for (&j, &step) in kept.iter().zip(&steps) {
                self.load(design, j, span.clone(), &mut column);
                add_multiple(&mut residuals[span.clone()], -step, &column);
            }
        }
    }

    pub(super) fn scaled_weight(&self, design: &Design, row: usize) -> f64 {
        design.weight(row) * self.factor.weight_scale * self.factor.weight_scale
    }

    /// A row of predictor values in the factor's units, for every coefficient.
    fn scaled_row<V: Copy + Into<Double>>(&self, row: &[V]) -> Vec<Double> {
        let values = self
            .intercept
            .then_some(Double::from(1.0))
            .into_iter()
            .chain(row.iter().map(|&v| v.into()));
        values
            .zip(&self.solution.units)
            .map(|(value, units)| value.scaled(units.scale) - units.shift.into())
            .collect()
    }

    fn kept_part(&self, scaled: &[Double]) -> Vec<Double> {
        self.solution.kept.iter().map(|&j| scaled[j]).collect()
    }

    fn orthonormal_row(&self, kept: &[Double]) -> Vec<f64> {
        self.solution.inverse.iter().map(|column| Double::dot(column, kept).high).collect()
    }

    /// The model at one value of each predictor, given as `f64` or [`Double`].
    pub fn predict<V: Copy + Into<Double>>(&self, row: &[V]) -> Prediction {
        let solution = &self.solution;
        let scaled = self.scaled_row(row);
        let kept = self.kept_part(&scaled);
        let response = solution.response_units();
        let rounded: Vec<f64> = narrowed(&kept);
        let estimable = solution.aliases.iter().all(|alias| {
            let j = alias.coefficient;
            let column = &self.factor.columns[j + usize::from(!self.intercept)];
            let parts: f64 =
                alias.combination.iter().zip(&rounded).map(|(c, x)| (c * x).abs()).sum();
            let spread = length(column) / self.factor.columns[0][0].high;
            let allowed = 1e-7 * (parts + spread) + 1e-12 * solution.units[j].shift.abs();
            (scaled[j].high - dot(&alias.combination, &rounded)).abs() <= allowed
        });
        Prediction {
            value: (Double::dot(&solution.estimates, &kept) + response.shift.into()).high
                / response.scale,
            unit_se: norm(&self.orthonormal_row(&kept)) * self.factor.weight_scale,
            estimable,
        }
    }
}
