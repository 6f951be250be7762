//! Summaries of one variable. Where weights are taken they are positive frequencies.

use crate::double::Double;
use crate::vector::{accurate_sum, range, scale_for};
use alloc::vec;
use alloc::vec::Vec;
use libm::{floor, sqrt};

/// Size, centre, spread and range, from two passes over the values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The number of values, or the sum of their weights.
    pub n: f64,
    /// Infinite only if the true sum is too large for a double.
    pub sum: f64,
    pub mean: f64,
    /// With divisor n − 1; `None` for a single value.
    pub sd: Option<f64>,
    pub min: f64,
    pub max: f64,
}

/// The bias-adjusted G1 and G2, which need three and four values that are not all equal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shape {
    pub skewness: Option<f64>,
    pub kurtosis: Option<f64>,
}

impl Summary {
    /// `None` if there are no values.
    pub fn of(values: &[f64], weights: Option<&[f64]>) -> Option<Self> {
        let n = total_weight(values.len(), weights);
        if n <= 0.0 {
            return None;
        }
        let (min, max) = range(values);
        let scale = scale_for(max.max(-min));
        let sum = accurate_sum(values, weights, |v| v * scale);
        let mean = if min == max { Double::from(min * scale) } else { sum / Double::from(n) };
        let squares = accurate_sum(values, weights, |v| {
            let deviation = v * scale - mean.high - mean.low;
            deviation * deviation
        });
        let sd = (n > 1.0).then(|| sqrt(squares.high / (n - 1.0)) / scale);
        Some(Self { n, sum: sum.high / scale, mean: mean.high / scale, sd, min, max })
    }

    /// Skewness and kurtosis of the values that this summarises.
    pub fn shape(&self, values: &[f64], weights: Option<&[f64]>) -> Shape {
        let Some(sd) = self.sd.filter(|&sd| sd > 0.0) else {
            return Shape::default();
        };
        let n = self.n;
        let z = |v: f64| (v - self.mean) / sd;
        let cubes = accurate_sum(values, weights, |v| z(v) * z(v) * z(v)).high;
        let fourths = accurate_sum(values, weights, |v| (z(v) * z(v)) * (z(v) * z(v))).high;
        Shape {
            skewness: (n > 2.0).then(|| n * cubes / ((n - 1.0) * (n - 2.0))),
            kurtosis: (n > 3.0).then(|| {
                (n * (n + 1.0) * fourths / (n - 1.0) - 3.0 * (n - 1.0) * (n - 1.0))
                    / ((n - 2.0) * (n - 3.0))
            }),
        }
    }
}

/// The sum of the weights, or `rows` if there are none.
pub fn total_weight(rows: usize, weights: Option<&[f64]>) -> f64 {
    weights.map_or(rows as f64, |weights| accurate_sum(weights, None, |w| w).high)
}

pub fn mean(values: &[f64]) -> Option<f64> {
    Summary::of(values, None).map(|summary| summary.mean)
}

pub fn sd(values: &[f64]) -> Option<f64> {
    Summary::of(values, None)?.sd
}

pub fn median(values: &[f64], weights: Option<&[f64]>) -> Option<f64> {
    quantile(values, weights, 0.5)
}

/// The `p` quantile, interpolated as by R's default and Excel's PERCENTILE.
pub fn quantile(values: &[f64], weights: Option<&[f64]>, p: f64) -> Option<f64> {
    let Some(weights) = weights else {
        return quantile_in_place(&mut values.to_vec(), p);
    };
    let mut pairs: Vec<(f64, f64)> = values.iter().copied().zip(weights.iter().copied()).collect();
    let position = p * (total_weight(values.len(), Some(weights)) - 1.0).max(0.0);
    let mut at = |index: f64| weighted_select(&mut pairs, index);
    Some(interpolate(at(floor(position))?, at(floor(position) + 1.0)?, position - floor(position)))
}

/// The least value at which the weights up to it pass `index`, or else the greatest, by halving.
fn weighted_select(mut pairs: &mut [(f64, f64)], mut index: f64) -> Option<f64> {
    while pairs.len() > 1 {
        let middle = pairs.len() / 2;
        pairs.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0));
        let below: f64 = pairs[..middle].iter().map(|pair| pair.1).sum();
        (pairs, index) = if below > index {
            (&mut pairs[..middle], index)
        } else {
            (&mut pairs[middle..], index - below)
        };
    }
    pairs.first().map(|pair| pair.0)
}

/// [`quantile`] in linear time and without a copy; reorders `values`.
pub fn quantile_in_place(values: &mut [f64], p: f64) -> Option<f64> {
    let position = p.clamp(0.0, 1.0) * values.len().checked_sub(1)? as f64;
    let (_, &mut below, above) = values.select_nth_unstable_by(position as usize, f64::total_cmp);
    Some(interpolate(below, range(above).0, position - floor(position)))
}

fn interpolate(below: f64, above: f64, fraction: f64) -> f64 {
    if fraction == 0.0 || below == above {
        below
    } else {
        (1.0 - fraction) * below + fraction * above
    }
}

/// Each distinct value, ascending, with its count.
pub fn tally(values: &[f64], weights: Option<&[f64]>) -> Vec<(f64, f64)> {
    let Some(weights) = weights else {
        return sorted(values)
            .chunk_by(|a, b| a == b)
            .map(|run| (run[0], run.len() as f64))
            .collect();
    };
    order(values)
        .chunk_by(|&a, &b| values[a] == values[b])
        .map(|run| (values[run[0]], run.iter().map(|&row| weights[row]).sum()))
        .collect()
}

/// The most frequent value with its count; the smallest of several that tie.
pub fn mode(values: &[f64], weights: Option<&[f64]>) -> Option<(f64, f64)> {
    tally(values, weights)
        .into_iter()
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
}

pub fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

/// The indices that sort `values` ascending; ties keep their order.
pub fn order(values: &[f64]) -> Vec<usize> {
    // Adding 0 turns −0 into 0, which `total_cmp` would tell apart.
    let mut pairs: Vec<(f64, usize)> = values.iter().map(|v| v + 0.0).zip(0..).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    pairs.into_iter().map(|(_, index)| index).collect()
}

/// Ranks from 1; ties share their mean rank.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut ranks = vec![0.0; values.len()];
    let mut passed = 0.0;
    for run in order(values).chunk_by(|&a, &b| values[a] == values[b]) {
        for &row in run {
            ranks[row] = passed + (run.len() as f64 + 1.0) / 2.0;
        }
        passed += run.len() as f64;
    }
    ranks
}
