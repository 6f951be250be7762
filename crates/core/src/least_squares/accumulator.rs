//! The bare factorisation, for callers that make their rows as they go.

use super::householder::{Triangle, absorb, empty_triangle};
use alloc::vec::Vec;
use nalgebra::DMatrix;

/// The R factor of all the rows pushed so far, in plain doubles and with no centring or scaling:
/// values above 1e150 overflow, and a column below 1e-125 counts as zero.
#[derive(Clone, Debug)]
pub struct Accumulator(Triangle);

impl Accumulator {
    pub fn new(columns: usize) -> Self {
        Self(empty_triangle(columns))
    }

    /// Adds rows, given as columns of one length, and overwrites them. A few hundred rows at a
    /// time is fastest.
    pub fn push(&mut self, block: &mut [Vec<f64>]) {
        absorb(&mut self.0, block);
    }

    /// The upper triangle R, with no negative entry on its diagonal.
    pub fn triangle(&self) -> DMatrix<f64> {
        DMatrix::from_fn(self.0.len(), self.0.len(), |i, j| {
            self.0[j].get(i).map_or(0.0, |entry| entry.high)
        })
    }
}
