//! Cronbach's alpha: how consistently several items measure one thing.

use crate::correlation::pearson;
use crate::summary::sd;
use crate::vector::add_multiple;
use alloc::vec;
use alloc::vec::Vec;

#[derive(Clone, Debug, PartialEq)]
pub struct Reliability {
    /// k/(k − 1) · (1 − Σ item variances / variance of the total).
    pub alpha: f64,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    /// Its correlation with the sum of the other items.
    pub item_rest: Option<f64>,
    pub alpha_without: Option<f64>,
}

impl Reliability {
    /// `None` without two items, two rows and a total that varies.
    pub fn of(items: &[&[f64]]) -> Option<Self> {
        let mut total = vec![0.0; items.first()?.len()];
        items.iter().for_each(|item| add_multiple(&mut total, 1.0, item));
        let variances: Vec<f64> = items.iter().map(|item| variance(item)).collect::<Option<_>>()?;
        let all: f64 = variances.iter().sum();
        let without = |(item, own): (&&[f64], &f64)| {
            let mut rest = total.clone();
            add_multiple(&mut rest, -1.0, item);
            Item {
                item_rest: pearson(item, &rest, None),
                alpha_without: alpha(items.len() - 1, all - own, &rest),
            }
        };
        Some(Self {
            alpha: alpha(items.len(), all, &total)?,
            items: items.iter().zip(&variances).map(without).collect(),
        })
    }
}

fn variance(values: &[f64]) -> Option<f64> {
    sd(values).map(|sd| sd * sd)
}

fn alpha(items: usize, item_variances: f64, total: &[f64]) -> Option<f64> {
    let k = items as f64;
    Some(k / (k - 1.0) * (1.0 - item_variances / variance(total)?))
        .filter(|alpha| alpha.is_finite())
}
