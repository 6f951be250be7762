//! The coefficients of a linear model, and the source of their standard errors.

use residua_core::distributions::FTest;
use residua_core::least_squares::{Covariance, Fit};

use crate::Parameters;
use crate::design::Schema;
use crate::fitted::Coefficient;

#[derive(Clone, Debug, PartialEq)]
pub enum Errors {
    /// From the scatter about the fit.
    Classical,
    /// From the uncertainties that `SIGMA` gives.
    Known,
    Hc3,
    Clustered {
        by: String,
        clusters: usize,
    },
    /// Those of the robust fit, whose residual scale this is.
    Robust {
        scale: f64,
    },
}

#[derive(Clone)]
pub struct Estimates {
    /// The least-squares fit. In a robust model it is the ordinary one that the rounds began from.
    pub fit: Fit,
    pub schema: Schema,
    /// The name of what was fitted.
    pub response: String,
    /// `None` for an aliased column.
    pub values: Vec<Option<f64>>,
    /// `None` where the data leave nothing to estimate it from.
    pub covariance: Option<Covariance>,
    pub errors: Errors,
    /// The coverage of intervals, as a fraction.
    pub level: f64,
    /// Σ ln w over the cases, which the likelihood of a weighted fit includes.
    pub log_weights: f64,
}

impl Estimates {
    pub fn classical(fit: Fit, schema: Schema, response: &str, level: f64) -> Self {
        let (values, covariance) = (fit.coefficients().to_vec(), fit.covariance());
        Self {
            fit,
            schema,
            response: response.into(),
            values,
            covariance,
            errors: Errors::Classical,
            level,
            log_weights: 0.0,
        }
    }

    pub fn is_robust(&self) -> bool {
        matches!(self.errors, Errors::Robust { .. })
    }

    /// The degrees of freedom of tests and intervals.
    pub fn df(&self) -> f64 {
        match self.errors {
            Errors::Known => f64::INFINITY,
            Errors::Clustered { clusters, .. } => (clusters - 1) as f64,
            _ => self.fit.df_residual(),
        }
    }

    /// The typical size of a residual of weight 1.
    pub fn sigma(&self) -> Option<f64> {
        match self.errors {
            Errors::Robust { scale } => Some(scale),
            _ => self.fit.sigma(),
        }
    }

    /// The fit, where its sums of squares describe these coefficients.
    pub fn least_squares(&self) -> Option<&Fit> {
        (!self.is_robust()).then_some(&self.fit)
    }

    pub fn coefficients(&self) -> Vec<Coefficient> {
        let errors = self
            .covariance
            .as_ref()
            .map_or(vec![None; self.values.len()], Covariance::standard_errors);
        let each = self.schema.coefficient_names().into_iter().zip(&self.values).zip(errors);
        Coefficient::all(each.map(|((name, value), se)| (name, *value, se)), self.df(), self.level)
    }

    /// The test of all the predictors together.
    pub fn overall_test(&self) -> Option<FTest> {
        match self.errors {
            Errors::Classical => self.fit.f_test(),
            _ => self.wald(&(0..self.schema.terms.len()).collect::<Vec<_>>()),
        }
    }

    /// The type II test: what a term adds to all the others, apart from its own interactions.
    pub fn term_test(&self, term: usize) -> Option<FTest> {
        let outer = self.schema.containing(term);
        if self.errors == Errors::Classical {
            let [tested, absent] =
                [&[term][..], &outer].map(|terms| self.schema.coefficients_of(terms));
            return self.fit.partial_test(&tested, &absent).test;
        }
        // Wald statistics of nested sets differ as sums of squares do.
        let both = self.wald(&[&outer[..], &[term]].concat())?;
        let (statistic, df) = if outer.is_empty() {
            (0.0, 0.0)
        } else {
            self.wald(&outer).map(|t| (t.f * t.df1, t.df1))?
        };
        let df1 = both.df1 - df;
        (df1 > 0.0).then(|| FTest {
            f: (both.f * both.df1 - statistic).max(0.0) / df1,
            df1,
            df2: both.df2,
        })
    }

    fn wald(&self, terms: &[usize]) -> Option<FTest> {
        let (statistic, count) =
            self.covariance.as_ref()?.wald(&self.values, &self.schema.coefficients_of(terms))?;
        Some(FTest { f: statistic / count as f64, df1: count as f64, df2: self.df() })
    }

    /// The coefficients that are not aliased.
    pub fn parameters(&self) -> Option<Parameters> {
        let (names, covariance) = (self.schema.coefficient_names(), self.covariance.as_ref()?);
        Some(Parameters::new(&names, &self.values, covariance, self.df()))
    }
}
