//! Ridge regression on the correlations: β solves (R + K·I)β = r.

use alloc::{vec, vec::Vec};

use crate::components::components;
use crate::least_squares::{Factor, Fit};
use crate::scalar::{minimum, spaced};
use crate::vector::{add_multiple, dot};

/// The powers of ten between which K is sought.
const SEARCHED: (f64, f64) = (-8.0, 4.0);

/// One principal direction of the predictors.
struct Direction {
    eigenvalue: f64,
    vector: Vec<f64>,
    /// vᵀr.
    pull: f64,
}

/// The solutions for every K.
pub struct Ridge {
    factor: Factor,
    directions: Vec<Direction>,
    /// 1 − R² of least squares.
    unexplained: f64,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub betas: Vec<f64>,
    /// In the variables' own units, the intercept first.
    pub coefficients: Vec<f64>,
    /// The diagonal of (R + K·I)⁻¹·R·(R + K·I)⁻¹.
    pub vif: Vec<f64>,
    /// Σ λ/(λ + K): how many free slopes the fit is worth.
    pub effective_df: f64,
    pub r2: f64,
    pub sse: f64,
}

impl Ridge {
    /// From the least-squares fit, with an intercept, of variables none of which is constant.
    pub fn new(fit: &Fit) -> Self {
        let factor = fit.factor().clone();
        let (count, correlations) = (factor.predictors(), factor.correlations());
        let with_y = correlations.column(count);
        let directions = (components(&factor, count).iter())
            .take(fit.rank() - 1)
            .filter_map(|component| {
                let vector = component.weights()?;
                let pull = dot(&vector, with_y.as_slice());
                Some(Direction { eigenvalue: component.eigenvalue, vector, pull })
            })
            .collect();
        Self { factor, directions, unexplained: fit.unexplained().unwrap_or(0.0) }
    }

    pub fn solve(&self, k: f64) -> Solution {
        let (factor, count) = (&self.factor, self.factor.predictors());
        let (mut betas, mut vif) = (vec![0.0; count], vec![0.0; count]);
        for Direction { eigenvalue, vector, pull } in &self.directions {
            let damped = eigenvalue + k;
            add_multiple(&mut betas, pull / damped, vector);
            vif.iter_mut()
                .zip(vector)
                .for_each(|(f, v)| *f += v * v * eigenvalue / (damped * damped));
        }
        let slope = |j: usize| betas[j] * factor.sd(count) / factor.sd(j);
        let explained: f64 = (0..count).map(|j| slope(j) * factor.mean(j)).sum();
        let coefficients =
            [factor.mean(count) - explained].into_iter().chain((0..count).map(slope)).collect();
        let (unexplained, effective_df) = self.misfit(k);
        let sse = unexplained * self.total_squares();
        Solution { betas, coefficients, vif, effective_df, r2: 1.0 - unexplained, sse }
    }

    /// The generalised cross-validation estimate of the mean squared error of prediction,
    /// n·SSE/(n − 1 − df)²: leave-one-out with every leverage replaced by their mean.
    pub fn cross_validated_error(&self, k: f64) -> f64 {
        let (n, (unexplained, df)) = (self.factor.observations(), self.misfit(k));
        let spare = n - 1.0 - df;
        // With less than one degree of freedom left the ratio tends to 0/0, and means nothing.
        if spare < 1.0 - 1e-9 {
            return f64::INFINITY;
        }
        n * unexplained * self.total_squares() / (spare * spare)
    }

    /// The K with the least cross-validated error.
    pub fn best_k(&self) -> f64 {
        let error = |power: f64| self.cross_validated_error(libm::exp10(power));
        let grid: Vec<_> = spaced(SEARCHED.0, SEARCHED.1, 120).map(|p| (p, error(p))).collect();
        libm::exp10(minimum(error, &grid, 1e-7).0)
    }

    /// 1 − R², and the effective degrees of freedom.
    fn misfit(&self, k: f64) -> (f64, f64) {
        self.directions.iter().fold((self.unexplained, 0.0), |(unexplained, df), direction| {
            let Direction { eigenvalue, pull, .. } = direction;
            let lost = pull * k / (eigenvalue + k);
            (unexplained + lost * lost / eigenvalue, df + eigenvalue / (eigenvalue + k))
        })
    }

    fn total_squares(&self) -> f64 {
        let sd = self.factor.sd(self.factor.predictors());
        sd * sd * (self.factor.observations() - 1.0)
    }
}
