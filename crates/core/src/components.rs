//! Principal components of standardised variables.

use alloc::vec::Vec;

use crate::least_squares::{Factor, orthogonalise};
use crate::vector::{add_multiple, dot, norm};

/// An eigenvalue below this is rounding: the variables have fewer dimensions than columns.
const NEGLIGIBLE: f64 = 1e-22;

#[derive(Clone, Debug)]
pub struct Component {
    pub eigenvalue: f64,
    /// Its correlation with each variable: the eigenvector times √eigenvalue, with the largest
    /// entry positive.
    pub loadings: Vec<f64>,
}

impl Component {
    /// The unit eigenvector; `None` for an eigenvalue of zero.
    pub fn weights(&self) -> Option<Vec<f64>> {
        let size = libm::sqrt(self.eigenvalue);
        (size > 0.0).then(|| self.loadings.iter().map(|loading| loading / size).collect())
    }

    /// Its value in each row of the variables that `factor` summarises.
    pub fn scores(&self, factor: &Factor, columns: &[&[f64]]) -> Option<Vec<f64>> {
        let mut scores = alloc::vec![0.0; columns.first()?.len()];
        for (j, (column, weight)) in columns.iter().zip(self.weights()?).enumerate() {
            let mean = factor.mean(j);
            let centred: Vec<f64> = column.iter().map(|value| value - mean).collect();
            add_multiple(&mut scores, weight / factor.sd(j), &centred);
        }
        Some(scores)
    }
}

/// The components of the factor's first `count` variables, none of them constant, largest first.
///
/// With R scaled so that RᵀR is the correlation matrix, rotating R's rows until they are orthogonal
/// leaves the loadings in them. Never forming RᵀR keeps the digits of the small eigenvalues.
pub fn components(factor: &Factor, count: usize) -> Vec<Component> {
    let columns = &factor.compressed(true)[..count];
    let lengths: Vec<f64> = columns.iter().map(|column| norm(column)).collect();
    let entry = |i: usize, j: usize| columns[j].get(i).map_or(0.0, |value| value / lengths[j]);
    let mut rows: Vec<Vec<f64>> =
        (0..count).map(|i| (0..count).map(|j| entry(i, j)).collect()).collect();
    orthogonalise(&mut rows);
    let mut components: Vec<Component> = (rows.into_iter())
        .map(|row| {
            // The margin settles ties, as between two variables, in favour of the first.
            let larger = |a: f64, b: f64| if b.abs() > a.abs() * (1.0 + 1e-9) { b } else { a };
            let sign = row.iter().copied().fold(0.0, larger).signum();
            let kept = if dot(&row, &row) > NEGLIGIBLE { sign } else { 0.0 };
            let loadings: Vec<f64> = row.iter().map(|value| value * kept).collect();
            Component { eigenvalue: dot(&loadings, &loadings), loadings }
        })
        .collect();
    components.sort_by(|a, b| b.eigenvalue.total_cmp(&a.eigenvalue));
    components
}
