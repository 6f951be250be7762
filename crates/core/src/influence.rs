//! How unusual each case is, and how much it moves the fit. With weights these follow R, on √w·e.

use crate::least_squares::{Design, Fit};
use crate::vector::sqrt;
use alloc::vec::Vec;
use core::ops::Range;

/// What the measures need to know of one case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Case {
    /// y − ŷ, unweighted.
    pub residual: f64,
    /// From [`Fit::leverages`].
    pub leverage: f64,
    /// The precision weight, without any frequency; 1 if there are none.
    pub weight: f64,
}

/// The measures of one fit, each computed for a case on its own. A measure is `None` where it is
/// undefined: at leverage 1, in an exact fit, or with too few degrees of freedom.
#[derive(Clone, Debug)]
pub struct Influence {
    sigma: f64,
    df: f64,
    rank: usize,
    observations: f64,
    standard_errors: Vec<Option<f64>>,
}

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

impl Influence {
    pub fn new(fit: &Fit) -> Self {
        Self {
            sigma: fit.sigma().unwrap_or(f64::NAN),
            df: fit.df_residual(),
            rank: fit.rank(),
            observations: fit.observations(),
            standard_errors: fit.standard_errors(),
        }
    }

    /// e/σ.
    pub fn standardized(&self, case: Case) -> Option<f64> {
        finite(sqrt(case.weight) * case.residual / self.sigma)
    }

    /// e/(σ·√(1 − h)).
    pub fn studentized(&self, case: Case) -> Option<f64> {
        finite(self.standardized(case)? / sqrt(1.0 - case.leverage))
    }

    /// σ² without the case, over σ² with it; 0 if the other cases fit exactly.
    fn variance_ratio(&self, case: Case) -> Option<f64> {
        let studentized = self.studentized(case).filter(|_| self.df > 1.0)?;
        let left = self.df - studentized * studentized;
        Some(if left > 1e-13 * self.df { left / (self.df - 1.0) } else { 0.0 })
    }

    /// The studentized residual with σ estimated without the case.
    pub fn deleted(&self, case: Case) -> Option<f64> {
        finite(self.studentized(case)? / sqrt(self.variance_ratio(case)?))
    }

    /// Cook's distance.
    pub fn cook(&self, case: Case) -> Option<f64> {
        let studentized = self.studentized(case)?;
        finite(studentized * studentized * odds(case) / self.rank as f64)
    }

    /// (n − 1)(h − 1/n), the squared distance of the predictors from their means. It has that
    /// meaning only with an intercept and no precision weights.
    pub fn mahalanobis(&self, case: Case) -> f64 {
        (self.observations - 1.0) * self.centred_leverage(case)
    }

    /// h − 1/n.
    pub fn centred_leverage(&self, case: Case) -> f64 {
        (case.leverage - case.weight / self.observations).max(0.0)
    }

    /// e/(1 − h): the error in predicting the case from the others. PRESS is the sum of its squares.
    pub fn prediction_error(&self, case: Case) -> Option<f64> {
        finite(sqrt(case.weight) * case.residual / (1.0 - case.leverage))
    }

    /// e·h/(1 − h): how far the case moves its own fitted value.
    pub fn dffit(&self, case: Case) -> Option<f64> {
        Some(self.prediction_error(case)? * case.leverage)
    }

    /// [`dffit`](Self::dffit) in standard errors.
    pub fn dffits(&self, case: Case) -> Option<f64> {
        finite(self.deleted(case)? * sqrt(odds(case)))
    }

    /// The determinant of the coefficients' covariance without the case, over that with it.
    pub fn covratio(&self, case: Case) -> Option<f64> {
        let ratio = self.variance_ratio(case)?;
        finite((0..self.rank).fold(1.0 / (1.0 - case.leverage), |product, _| product * ratio))
    }

    /// How far each of a short span of the fitted rows moves each coefficient. A hundred rows
    /// together cost far less than one at a time.
    pub fn changes(
        &self,
        fit: &Fit,
        design: &Design,
        span: Range<usize>,
        case: impl Fn(usize) -> Case,
    ) -> Changes {
        let each = |case: Case| {
            let pull = case.weight * case.residual / (1.0 - case.leverage);
            (pull, 1.0 / sqrt(self.variance_ratio(case).unwrap_or(f64::NAN)))
        };
        let (pulls, over_sigma): (Vec<f64>, Vec<f64>) = span.clone().map(case).map(each).unzip();
        let columns =
            fit.sensitivities(design, span.clone(), &pulls).into_iter().zip(&self.standard_errors);
        let columns =
            columns.map(|(column, se)| Some((column?, 1.0 / se.unwrap_or(f64::NAN)))).collect();
        Changes { span, columns, over_sigma }
    }
}

/// DFBETA and DFBETAS for the rows of `span`.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub span: Range<usize>,
    /// For each coefficient, its changes and the reciprocal of its standard error.
    columns: Vec<Option<(Vec<f64>, f64)>>,
    /// For each row, σ over σ without it.
    over_sigma: Vec<f64>,
}

impl Changes {
    pub fn dfbeta(&self, row: usize, coefficient: usize) -> Option<f64> {
        finite(self.columns[coefficient].as_ref()?.0[row - self.span.start])
    }

    /// [`dfbeta`](Self::dfbeta) in standard errors.
    pub fn dfbetas(&self, row: usize, coefficient: usize) -> Option<f64> {
        let ((changes, over_se), at) = (self.columns[coefficient].as_ref()?, row - self.span.start);
        finite(changes[at] * over_se * self.over_sigma[at])
    }
}

fn odds(case: Case) -> f64 {
    case.leverage / (1.0 - case.leverage)
}
