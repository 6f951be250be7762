//! Estimates with their covariance, and the errors of anything computed from them.

use alloc::{vec, vec::Vec};

use crate::formula::{Formula, Program};
use crate::least_squares::Covariance;

#[derive(Clone, Debug)]
pub struct Estimates {
    pub values: Vec<f64>,
    pub covariance: Covariance,
    /// Of the t distribution for tests and intervals; infinite where they are normal.
    pub df: f64,
}

impl Estimates {
    /// A formula's value and standard error in each row, by the delta method: se² = gᵀVg, where g
    /// is its gradient in the estimates.
    pub fn propagate(&self, formula: &Formula, columns: &[&[f64]], rows: usize) -> Vec<(f64, f64)> {
        let errors = self.covariance.standard_errors();
        let uncertain: Vec<usize> = (0..errors.len()).filter(|&i| errors[i].is_some()).collect();
        let (mut gradient, mut results) = (vec![0.0; errors.len()], Vec::with_capacity(rows));
        Program::new(formula, &uncertain).run(columns, &self.values, rows, |block| {
            for (row, &value) in block.values().iter().enumerate() {
                for (position, &index) in uncertain.iter().enumerate() {
                    gradient[index] = block.derivative(position)[row];
                }
                results.push((value, self.covariance.standard_error_of(&gradient)));
            }
        });
        results
    }
}
