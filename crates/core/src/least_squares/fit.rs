//! A fitted model: everything that needs no further pass over the rows.

use super::covariance::Covariance;
use super::design::{Design, FitError};
use super::factor::Factor;
use super::householder::length;
use super::solve::Solution;
use crate::distributions::FTest;
use crate::double::Double;
use crate::vector::norm;
use alloc::vec;
use alloc::vec::Vec;
use core::f64::consts::TAU;
use libm::{hypot, log, sqrt};
use nalgebra::DMatrix;

/// What a set of coefficients adds to a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TermTest {
    /// The number of those coefficients that are not aliased.
    pub df: usize,
    pub sum_of_squares: f64,
    /// The sum of squares as a share of the total.
    pub r2: f64,
    /// Against the whole model's residual.
    pub test: Option<FTest>,
}

/// Sums of squares are weighted, and about the mean only if there is an intercept. They overflow
/// for y beyond 1e154; every other result is computed without them.
#[derive(Clone, Debug)]
pub struct Fit {
    pub(super) factor: Factor,
    pub(super) solution: Solution,
    pub(super) intercept: bool,
    coefficients: Vec<Option<f64>>,
    /// For each kept column, its row of a root of (XᵀWX)⁻¹, in the factor's units but unshifted.
    pub(super) root_rows: Vec<Vec<f64>>,
}

impl Fit {
    /// Regresses the factor's last variable on the others.
    pub fn new(factor: Factor, intercept: bool) -> Result<Self, FitError> {
        let solution = Solution::new(&factor, intercept);
        let rank = solution.kept.len();
        let response = solution.response_units();
        let mut estimates = solution.estimates.clone();
        let mut root_rows: Vec<Vec<f64>> = (0..rank)
            .map(|j| {
                solution
                    .inverse
                    .iter()
                    .map(|column| column.get(j).map_or(0.0, |entry| entry.high))
                    .collect()
            })
            .collect();
        if intercept {
            estimates[0] = solution.unshifted_intercept(&estimates) + Double::from(response.shift);
            root_rows[0] = solution
                .inverse
                .iter()
                .map(|column| solution.unshifted_intercept(column).high)
                .collect();
        }
        let mut coefficients = vec![None; solution.units.len() - 1];
        for ((&j, estimate), root) in solution.kept.iter().zip(estimates).zip(&root_rows) {
            // An estimate that rounding alone could produce is 0, not 3e-17.
            let is_noise = estimate.high.abs() <= 2.0 * solution.noise * norm(root);
            let value = if is_noise {
                0.0
            } else {
                estimate.high * (solution.units[j].scale / response.scale)
            };
            if !value.is_finite() {
                return Err(FitError::Overflow);
            }
            coefficients[j] = Some(value);
        }
        Ok(Self { factor, solution, intercept, coefficients, root_rows })
    }

    /// The fit of the same rows on some of the predictors, given by their index among the columns.
    pub fn subset(&self, predictors: &[usize]) -> Result<Self, FitError> {
        Self::new(
            self.factor.select(&[predictors, &[self.factor.predictors()]].concat()),
            self.intercept,
        )
    }

    /// The source of means, standard deviations, correlations and cross-products.
    pub fn factor(&self) -> &Factor {
        &self.factor
    }

    pub fn has_intercept(&self) -> bool {
        self.intercept
    }

    /// `None` for a column that is a combination of earlier ones.
    pub fn coefficients(&self) -> &[Option<f64>] {
        &self.coefficients
    }

    /// The earlier coefficients whose columns combine to give an aliased one. Empty if that column
    /// is constant (or, without an intercept, zero), or is not aliased.
    pub fn aliased_with(&self, coefficient: usize) -> Vec<usize> {
        let Solution { aliases, kept, triangle, .. } = &self.solution;
        let Some(alias) = aliases.iter().find(|alias| alias.coefficient == coefficient) else {
            return Vec::new();
        };
        let parts: Vec<f64> = alias
            .combination
            .iter()
            .zip(triangle)
            .map(|(c, column)| c.abs() * length(column))
            .collect();
        let least = 1e-7 * norm(&parts);
        (usize::from(self.intercept)..parts.len())
            .filter(|&k| parts[k] > least)
            .map(|k| kept[k])
            .collect()
    }

    /// The number of coefficients that are not aliased.
    pub fn rank(&self) -> usize {
        self.solution.kept.len()
    }

    pub fn observations(&self) -> f64 {
        self.factor.observations
    }

    pub fn df_model(&self) -> f64 {
        (self.rank() - usize::from(self.intercept)) as f64
    }

    pub fn df_residual(&self) -> f64 {
        (self.observations() - self.rank() as f64).max(0.0)
    }

    /// Whether the residuals are no more than the rounding of the data. They are then taken as 0.
    pub fn is_exact(&self) -> bool {
        self.solution.exact
    }

    /// Converts a weighted length from the factor's units to y's.
    fn in_y_units(&self, length: f64) -> f64 {
        length / self.factor.weight_scale / self.solution.response_units().scale
    }

    fn total_length(&self) -> f64 {
        hypot(self.solution.explained_length, self.solution.residual_length)
    }

    /// √SSE.
    pub fn residual_norm(&self) -> f64 {
        self.in_y_units(self.solution.residual_length)
    }

    /// √SST.
    pub fn total_norm(&self) -> f64 {
        self.in_y_units(self.total_length())
    }

    pub fn sse(&self) -> f64 {
        square(self.residual_norm())
    }

    /// The regression sum of squares.
    pub fn ssr(&self) -> f64 {
        square(self.in_y_units(self.solution.explained_length))
    }

    pub fn sst(&self) -> f64 {
        square(self.total_norm())
    }

    /// The standard error of estimate; `None` with no residual degrees of freedom.
    pub fn sigma(&self) -> Option<f64> {
        let df = self.df_residual();
        (df > 0.0).then(|| self.in_y_units(self.solution.residual_length / sqrt(df)))
    }

    /// `None` if y is constant.
    pub fn r2(&self) -> Option<f64> {
        self.share_of_total(self.solution.explained_length)
    }

    /// 1 − R², with all its digits when R² is near 1.
    pub fn unexplained(&self) -> Option<f64> {
        self.share_of_total(self.solution.residual_length)
    }

    fn share_of_total(&self, length: f64) -> Option<f64> {
        Some(square(length / self.total_length())).filter(|share| share.is_finite())
    }

    pub fn adjusted_r2(&self) -> Option<f64> {
        let df = self.df_residual();
        self.unexplained()
            .filter(|_| df > 0.0)
            .map(|share| 1.0 - share * (df + self.df_model()) / df)
    }

    /// The test of all coefficients but the intercept.
    pub fn f_test(&self) -> Option<FTest> {
        FTest::from_sums(self.r2()?, self.df_model(), self.unexplained()?, self.df_residual())
    }

    /// The normal log-likelihood; `None` for an exact fit. With precision weights, add ½·Σ ln w.
    pub fn log_likelihood(&self) -> Option<f64> {
        let n = self.observations();
        (!self.is_exact())
            .then(|| -0.5 * n * (log(TAU / n) + 1.0 + 2.0 * log(self.residual_norm())))
    }

    /// Classical standard errors; `None` if aliased or with no residual degrees of freedom.
    pub fn standard_errors(&self) -> Vec<Option<f64>> {
        self.covariance().map_or_else(
            || vec![None; self.coefficients.len()],
            |covariance| covariance.standard_errors(),
        )
    }

    /// σ²·(XᵀWX)⁻¹ with the estimated σ.
    pub fn covariance(&self) -> Option<Covariance> {
        self.sigma().map(|sigma| self.covariance_given(sigma))
    }

    /// σ²·(XᵀWX)⁻¹ with a known σ; 1 gives the unscaled covariance.
    pub fn covariance_given(&self, sigma: f64) -> Covariance {
        let scaled_sigma = sigma * self.factor.weight_scale;
        let rows = self.solution.kept.iter().zip(&self.root_rows).map(|(&j, row)| {
            let size = scaled_sigma * self.solution.units[j].scale;
            row.iter().map(|entry| entry * size).collect()
        });
        Covariance { root: self.by_coefficient(rows) }
    }

    /// Spreads values of the kept columns over all the coefficients.
    pub(super) fn by_coefficient<T: Clone>(
        &self,
        values: impl IntoIterator<Item = T>,
    ) -> Vec<Option<T>> {
        let mut spread = vec![None; self.coefficients.len()];
        for (&j, value) in self.solution.kept.iter().zip(values) {
            spread[j] = Some(value);
        }
        spread
    }

    /// The places among the kept columns of those coefficients that are not aliased.
    fn places(&self, coefficients: &[usize]) -> Vec<usize> {
        coefficients.iter().filter_map(|j| self.solution.kept.binary_search(j).ok()).collect()
    }

    /// What the coefficients add, each to those before it: the type I test.
    pub fn sequential_test(&self, coefficients: &[usize]) -> TermTest {
        let effects: Vec<Double> =
            self.places(coefficients).iter().map(|&k| self.solution.effects[k]).collect();
        self.term_test(effects.len(), length(&effects))
    }

    /// What `tested` adds to the model that has every other coefficient except `absent`. With
    /// `absent` the interactions that contain a term, this is its type II test. Aliased columns
    /// stay out of both models, and neither list may hold the intercept.
    pub fn partial_test(&self, tested: &[usize], absent: &[usize]) -> TermTest {
        let (tested, absent) = (self.places(tested), self.places(absent));
        // Dropping coefficients loses the part of Qᵀy that lies along their rows of R⁻¹.
        let effects: Vec<f64> = self.solution.effects.iter().map(|effect| effect.high).collect();
        let rows = absent.iter().chain(&tested).map(|&k| &self.root_rows[k]);
        let Ok(projection) = Design::new(rows, &effects).with_intercept(false).fit() else {
            return self.term_test(0, 0.0);
        };
        let own: Vec<usize> = (absent.len()..absent.len() + tested.len()).collect();
        self.term_test(tested.len(), sqrt(projection.sequential_test(&own).sum_of_squares))
    }

    fn term_test(&self, df: usize, length: f64) -> TermTest {
        let residual = square(self.solution.residual_length);
        TermTest {
            df,
            sum_of_squares: square(self.in_y_units(length)),
            r2: self.share_of_total(length).unwrap_or(0.0),
            test: FTest::from_sums(square(length), df as f64, residual, self.df_residual()),
        }
    }

    /// The F test of this model against a smaller one of the same rows that is nested in it.
    pub fn test_against(&self, smaller: &Self) -> Option<FTest> {
        let ratio = smaller.residual_norm() / self.residual_norm();
        let df = smaller.df_residual() - self.df_residual();
        FTest::from_sums((ratio - 1.0) * (ratio + 1.0), df, 1.0, self.df_residual())
    }

    /// The inverse of the correlations of the predictors that are not aliased, with as many digits
    /// as the fit. Without an intercept these are correlations about zero.
    pub fn inverse_correlations(&self) -> DMatrix<f64> {
        let first = usize::from(self.intercept);
        let lengths: Vec<f64> =
            self.solution.triangle[first..].iter().map(|column| length(&column[first..])).collect();
        let rows = &self.root_rows[first..];
        DMatrix::from_fn(rows.len(), rows.len(), |i, j| {
            crate::vector::dot(&rows[i], &rows[j]) * lengths[i] * lengths[j]
        })
    }
}

fn square(value: f64) -> f64 {
    value * value
}
