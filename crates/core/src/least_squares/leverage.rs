//! The rows in orthonormal coordinates, X·R⁻¹, and the leverages that follow from them.

use super::design::Design;
use super::fit::Fit;
use super::householder::{PANEL, Real, blocks, narrowed, subtract_multiple, subtract_panel};
use crate::double::Double;
use crate::vector::sqrt;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

/// Above this variance inflation, leverages in plain doubles would have fewer than 12 digits.
const PLAIN_INFLATION: f64 = 1e7;

impl Fit {
    /// A leverage this close to 1 is 1.
    pub const LEVERAGE_ROUNDING: f64 = 1e-11;

    /// xᵀ(XᵀWX)⁻¹x for each row: the variance of its fitted value over σ². Times the weight of
    /// one case it is that case's leverage.
    pub fn variance_factors(&self, design: &Design) -> Vec<f64> {
        let scale = self.factor.weight_scale;
        let mut factors = vec![0.0; design.rows()];
        self.for_each_orthonormal_block(design, |span, block| {
            for column in block {
                let sums = factors[span.clone()].iter_mut();
                sums.zip(&*column).for_each(|(sum, z)| *sum += (z * scale) * (z * scale));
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

    /// (XᵀWX)⁻¹x·pull for a short span of rows, by coefficient: how far each moves when `pull` is
    /// added to a row's w·y.
    pub(crate) fn sensitivities(
        &self,
        design: &Design,
        span: Range<usize>,
        pulls: &[f64],
    ) -> Vec<Option<Vec<f64>>> {
        let mut changes = vec![Vec::new(); self.rank()];
        self.visit_orthonormal(design, &mut [span].into_iter(), &mut |_, block| {
            multiply(block, &mut changes, |j| j..self.rank(), |j, k| self.root_rows[j][k]);
        });
        let scale = self.factor.weight_scale * self.factor.weight_scale;
        for (column, &j) in changes.iter_mut().zip(&self.solution.kept) {
            let unit = self.solution.units[j].scale;
            column.iter_mut().zip(pulls).for_each(|(change, pull)| *change *= pull * scale * unit);
        }
        self.by_coefficient(changes)
    }

    /// The Q of √w·X = Q·R, by columns.
    pub(crate) fn orthonormal_columns(&self, design: &Design) -> Vec<Vec<f64>> {
        let mut columns = vec![Vec::new(); self.rank()];
        self.for_each_orthonormal_block(design, |span, block| {
            for (column, part) in columns.iter_mut().zip(block) {
                let roots = span.clone().map(|row| sqrt(self.scaled_weight(design, row)));
                column.extend(part.iter().zip(roots).map(|(z, root)| z * root));
            }
        });
        columns
    }

    /// Visits X·R⁻¹ by blocks of rows, each given by columns.
    pub(super) fn for_each_orthonormal_block(
        &self,
        design: &Design,
        mut visit: impl FnMut(Range<usize>, &mut [Vec<f64>]),
    ) {
        self.visit_orthonormal(design, &mut blocks(design.rows()), &mut visit);
    }

    fn visit_orthonormal(
        &self,
        design: &Design,
        spans: &mut dyn Iterator<Item = Range<usize>>,
        visit: &mut Visitor,
    ) {
        if self.solution.inflation.iter().all(|&factor| factor <= PLAIN_INFLATION) {
            return self.orthonormal_in::<f64>(design, spans, visit);
        }
        self.orthonormal_in::<Double>(design, spans, &mut |span, block| {
            visit(span, &mut block.iter().map(|column| narrowed(column)).collect::<Vec<_>>());
        });
    }

    fn orthonormal_in<T: Real>(
        &self,
        design: &Design,
        spans: &mut dyn Iterator<Item = Range<usize>>,
        visit: &mut Visitor<T>,
    ) {
        let inverse = &self.solution.inverse;
        let mut block: Vec<Vec<T>> = vec![Vec::new(); self.rank()];
        let mut out = block.clone();
        for span in spans {
            for (&j, column) in self.solution.kept.iter().zip(&mut block) {
                self.load(design, j, span.clone(), column);
            }
            let entry = |k: usize, j: usize| {
                inverse[k].get(j).map_or(T::from(0.0), |&entry| T::narrow(entry))
            };
            multiply(&block, &mut out, |k| 0..k + 1, entry);
            visit(span, &mut out);
        }
    }
}

type Visitor<'a, T = f64> = dyn FnMut(Range<usize>, &mut [Vec<T>]) + 'a;

/// Sets output k to Σⱼ entry(k, j)·input j, where the entries outside `nonzero(k)` are zero.
fn multiply<T: Real>(
    inputs: &[Vec<T>],
    outputs: &mut [Vec<T>],
    nonzero: impl Fn(usize) -> Range<usize>,
    entry: impl Fn(usize, usize) -> T,
) {
    let negated = |k: usize, j: usize| T::from(0.0) - entry(k, j);
    for (first, pair) in (0..).step_by(2).zip(outputs.chunks_mut(2)) {
        for output in &mut *pair {
            output.clear();
            output.resize(inputs[0].len(), T::from(0.0));
        }
        let mut left = nonzero(first).start..nonzero(first + pair.len() - 1).end;
        if let [one, other] = pair {
            while left.len() >= PANEL {
                let panel = core::array::from_fn(|i| &inputs[left.start + i][..]);
                let factors = [first, first + 1]
                    .map(|k| core::array::from_fn(|i| negated(k, left.start + i)));
                subtract_panel(panel, factors, one, other);
                left.start += PANEL;
            }
        }
        for (k, output) in (first..).zip(pair) {
            left.clone().for_each(|j| subtract_multiple(output, negated(k, j), &inputs[j]));
        }
    }
}
