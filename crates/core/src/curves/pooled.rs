//! A long table as the weighted means of neighbouring points. A smooth curve fitted to these has
//! almost the same parameters and standard errors as one fitted to every row.

use alloc::vec::Vec;

use crate::summary::order;

/// Shorter tables are fitted as they are.
const LEAST_ROWS: usize = 20_000;
/// A group holds at most this share of the rows, and spans at most this share of x's range. That
/// leaves ten groups to a cycle of the fastest wave that is tried.
const SHARE: f64 = 1.0 / 4000.0;

#[derive(Default)]
pub(super) struct Pooled {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub weights: Vec<f64>,
}

impl Pooled {
    pub fn of(x: &[f64], y: &[f64], weights: Option<&[f64]>) -> Option<Self> {
        let order = (x.len() > LEAST_ROWS).then(|| order(x))?;
        let widest = x[order[order.len() - 1]] * SHARE - x[order[0]] * SHARE;
        let longest = (x.len() as f64 * SHARE) as usize;
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let (mut pooled, mut rest) = (Self::default(), &order[..]);
        while let Some(&first) = rest.first() {
            let is_near = |row: &&usize| x[**row] - x[first] <= widest;
            let group;
            (group, rest) = rest.split_at(rest.iter().take(longest).take_while(is_near).count());
            let total: f64 = group.iter().map(|&row| weight(row)).sum();
            // Measured from the first, so that the mean of equal values is that value.
            let mean = |values: &[f64]| {
                let part = |&row: &usize| weight(row) / total * (values[row] - values[first]);
                values[first] + group.iter().map(part).sum::<f64>()
            };
            pooled.x.push(mean(x));
            pooled.y.push(mean(y));
            pooled.weights.push(total);
        }
        Some(pooled)
    }
}
