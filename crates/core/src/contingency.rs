//! Pearson's chi-square test of a table of counts.

use crate::distributions::chi_square_upper;
use alloc::vec::Vec;
use libm::sqrt;
use nalgebra::DMatrix;

/// A table of counts in which no row or column is empty.
#[derive(Clone, Debug)]
pub struct Contingency {
    pub counts: DMatrix<f64>,
    pub row_totals: Vec<f64>,
    pub column_totals: Vec<f64>,
    pub total: f64,
}

/// Without a continuity correction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Independence {
    pub statistic: f64,
    pub df: usize,
    pub p: f64,
    /// Cramér's V = √(χ² / (n·(k − 1))), where k is the shorter side.
    pub cramers_v: f64,
}

impl Contingency {
    pub fn new(counts: DMatrix<f64>) -> Self {
        Self {
            row_totals: counts.row_iter().map(|row| row.sum()).collect(),
            column_totals: counts.column_iter().map(|column| column.sum()).collect(),
            total: counts.sum(),
            counts,
        }
    }

    /// The count that independence would give.
    pub fn expected(&self, row: usize, column: usize) -> f64 {
        self.row_totals[row] * self.column_totals[column] / self.total
    }

    /// (count − expected) over its standard error, which is about normal under independence.
    pub fn adjusted_residual(&self, row: usize, column: usize) -> f64 {
        let expected = self.expected(row, column);
        let rest = (1.0 - self.row_totals[row] / self.total)
            * (1.0 - self.column_totals[column] / self.total);
        (self.counts[(row, column)] - expected) / sqrt(expected * rest)
    }

    /// `None` unless there are at least two rows and two columns.
    pub fn test(&self) -> Option<Independence> {
        let (rows, columns) = self.counts.shape();
        let shorter = rows.min(columns).checked_sub(1).filter(|&side| side > 0)?;
        let term = |row, column, count: f64| {
            let expected = self.expected(row, column);
            (count - expected) * (count - expected) / expected
        };
        let statistic = self.counts.map_with_location(term).sum();
        let df = (rows - 1) * (columns - 1);
        let cramers_v = sqrt(statistic / (self.total * shorter as f64));
        Some(Independence { statistic, df, p: chi_square_upper(statistic, df as f64), cramers_v })
    }
}
