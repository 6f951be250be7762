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

/// Above this variance inflation, leverages in plain doubles would have fewer than 12 digits.
const PLAIN_INFLATION: f64 = 1e7;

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
    /// A leverage this close to 1 is 1.
    pub const LEVERAGE_ROUNDING: f64 = 1e-11;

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

    fn load<T: Real>(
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

    /// xᵀ(XᵀWX)⁻¹x for each row: the variance of its fitted value over σ². Times the weight of
    /// one case it is that case's leverage.
    pub fn variance_factors(&self, design: &Design) -> Vec<f64> {
        let scale = self.factor.weight_scale;
        let mut factors = vec![0.0; design.rows()];
        self.for_each_orthonormal_block(design, |span, block| {
            for column in block {
                factors[span.clone()]
                    .iter_mut()
                    .zip(&*column)
                    .for_each(|(sum, z)| *sum += (z * scale) * (z * scale));
            }
        });
        factors
    }

    /// The diagonal of the hat matrix. `frequencies` are the part of the weights that repeats rows,
    /// and the leverage is that of one repeat.
    pub fn leverages(&self, design: &Design, frequencies: Option<&[f64]>) -> Vec<f64> {
        let mut leverages = self.variance_factors(design);
        for (row, leverage) in leverages.iter_mut().enumerate() {
            let value =
                *leverage * design.weight(row) / frequencies.map_or(1.0, |counts| counts[row]);
            *leverage = if value > 1.0 - Self::LEVERAGE_ROUNDING { 1.0 } else { value };
        }
        leverages
    }

    /// The Q of √w·X = Q·R, by columns.
    pub(crate) fn orthonormal_columns(&self, design: &Design) -> Vec<Vec<f64>> {
        let mut columns = vec![Vec::new(); self.rank()];
        self.for_each_orthonormal_block(design, |span, block| {
            for (column, part) in columns.iter_mut().zip(block) {
                let roots =
                    span.clone().map(|row| crate::vector::sqrt(self.scaled_weight(design, row)));
                column.extend(part.iter().zip(roots).map(|(z, root)| z * root));
            }
        });
        columns
    }

    pub(super) fn scaled_weight(&self, design: &Design, row: usize) -> f64 {
        design.weight(row) * self.factor.weight_scale * self.factor.weight_scale
    }

    /// Visits X·R⁻¹ by blocks of rows, each given by columns.
    pub(super) fn for_each_orthonormal_block(
        &self,
        design: &Design,
        mut visit: impl FnMut(Range<usize>, &mut [Vec<f64>]),
    ) {
        if self.solution.inflation.iter().any(|&factor| factor > PLAIN_INFLATION) {
            self.orthonormal_blocks_in::<Double>(design, &mut visit);
        } else {
            self.orthonormal_blocks_in::<f64>(design, &mut visit);
        }
    }

    fn orthonormal_blocks_in<T: Real>(
        &self,
        design: &Design,
        visit: &mut impl FnMut(Range<usize>, &mut [Vec<f64>]),
    ) {
        let mut block: Vec<Vec<T>> = vec![Vec::new(); self.rank()];
        let mut out: Vec<Vec<f64>> = vec![Vec::new(); self.rank()];
        let mut sum: Vec<T> = Vec::new();
        for span in blocks(design.rows()) {
            for (&j, column) in self.solution.kept.iter().zip(&mut block) {
                self.load(design, j, span.clone(), column);
            }
            for (inverse, out) in self.solution.inverse.iter().zip(&mut out) {
                sum.clear();
                sum.resize(span.len(), T::from(0.0));
                for (&entry, column) in inverse.iter().zip(&block) {
                    subtract_multiple(&mut sum, T::narrow(-entry), column);
                }
                out.clear();
                out.extend(sum.iter().map(|value| value.widen().high));
            }
            visit(span, &mut out);
        }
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

    /// (XᵀWX)⁻¹x·`pull`: how far the coefficients move when `pull` is added to w·y in this row.
    pub fn sensitivity<V: Copy + Into<Double>>(&self, row: &[V], pull: f64) -> Vec<Option<f64>> {
        let z = self.orthonormal_row(&self.kept_part(&self.scaled_row(row)));
        let pull = pull * self.factor.weight_scale * self.factor.weight_scale;
        let rows = self.solution.kept.iter().zip(&self.root_rows);
        self.by_coefficient(
            rows.map(|(&j, root)| dot(root, &z) * (pull * self.solution.units[j].scale)),
        )
    }
}
