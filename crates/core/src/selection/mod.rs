//! Choosing terms: stepwise and best subsets. Both work on the [`Factor`] of all the candidates,
//! so their cost does not depend on the number of rows.
//!
//! [`Factor`]: crate::least_squares::Factor

mod basis;
mod stepwise;
mod subsets;
mod validation;

pub use stepwise::{Excluded, Method, Rules, Stage, Step, Stepwise, Thresholds, TooFewCases};
pub use subsets::{MAX_TERMS, Subset, best_subsets};
pub use validation::{Fold, Score, Validation, assign_folds};

use crate::distributions::FTest;
use alloc::vec::Vec;

/// A candidate, which enters or leaves a model as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Term {
    /// Its indices among the predictors.
    pub columns: Vec<usize>,
    /// Every term that must be in a model for this one to be: an interaction's lower-order terms.
    pub requires: Vec<usize>,
    /// Whether it is in every model, together with the terms it requires.
    pub forced: bool,
}

/// For each term, whether it is forced or required by one that is.
fn forced(terms: &[Term]) -> Vec<bool> {
    let mut forced: Vec<bool> = terms.iter().map(|term| term.forced).collect();
    for &required in terms.iter().filter(|term| term.forced).flat_map(|term| &term.requires) {
        forced[required] = true;
    }
    forced
}

/// The predictors of the `chosen` terms.
pub fn columns_of(terms: &[Term], chosen: &[usize]) -> Vec<usize> {
    chosen.iter().flat_map(|&term| terms[term].columns.iter().copied()).collect()
}

/// How well one model fits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quality {
    /// 1 − R².
    pub unexplained: f64,
    pub df_model: f64,
    pub df_residual: f64,
}

impl Quality {
    pub fn r2(&self) -> f64 {
        (1.0 - self.unexplained).max(0.0)
    }

    pub fn adjusted_r2(&self) -> Option<f64> {
        (self.df_residual > 0.0)
            .then(|| 1.0 - self.unexplained * (self.df_model + self.df_residual) / self.df_residual)
    }

    /// The standard error of estimate, given √SST.
    pub fn sigma(&self, total_norm: f64) -> Option<f64> {
        (self.df_residual > 0.0)
            .then(|| total_norm * libm::sqrt(self.unexplained / self.df_residual))
    }

    pub fn f_test(&self) -> Option<FTest> {
        FTest::from_sums(self.r2(), self.df_model, self.unexplained, self.df_residual)
    }
}
