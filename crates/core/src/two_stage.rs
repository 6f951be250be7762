//! Two-stage least squares.

use alloc::vec::Vec;

use crate::distributions::{Test, chi_square_upper};
use crate::least_squares::{Column, Covariance, Design, Fit, FitError, TermTest};
use crate::vector::sum_pairs;

/// The regression of one endogenous predictor on all the instruments.
#[derive(Clone, Debug)]
pub struct FirstStage {
    /// Its index among the predictors.
    pub predictor: usize,
    pub r2: Option<f64>,
    /// What the instruments outside the model add; weak instruments give a small F.
    pub excluded: TermTest,
    /// The share of what the exogenous predictors leave that those instruments explain.
    pub partial_r2: f64,
    fitted: Vec<f64>,
}

#[derive(Clone, Debug)]
pub struct TwoStage {
    /// y on the first-stage fitted values. Its coefficients are the estimates; its residuals and
    /// standard errors are not the model's.
    pub second: Fit,
    pub first: Vec<FirstStage>,
    /// y − X·b with the actual predictors.
    pub residuals: Vec<f64>,
    pub sse: f64,
    /// The ordinary fit of the same model.
    pub ordinary: Fit,
    /// How many more instruments there are than are needed.
    pub surplus: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Fit(FitError),
    TooFewInstruments {
        endogenous: usize,
        excluded: usize,
    },
    /// The instruments say nothing about this predictor that they do not say about the others.
    NotIdentified(usize),
    /// The instruments or the predictors leave no residual degrees of freedom.
    TooFewRows,
}

impl From<FitError> for Failure {
    fn from(error: FitError) -> Self {
        Self::Fit(error)
    }
}

/// The model, with the columns of the predictors at the `endogenous` indices instrumented by the
/// other predictors and the `excluded` instruments.
pub struct Problem<'a> {
    pub model: Design<'a>,
    pub endogenous: Vec<usize>,
    pub excluded: Vec<Column<'a>>,
}

impl<'a> Problem<'a> {
    pub fn fit(&self) -> Result<TwoStage, Failure> {
        let (ordinary, instruments) = (self.model.fit()?, self.instruments());
        let end = usize::from(self.model.intercept) + instruments.columns.len();
        let tested: Vec<usize> = (end - self.excluded.len()..end).collect();
        let mut first = Vec::new();
        for &predictor in &self.endogenous {
            let design = instruments.with_y(self.model.columns[predictor].high);
            let fit = design.fit()?;
            if fit.df_residual() <= 0.0 {
                return Err(Failure::TooFewRows);
            }
            let excluded = fit.sequential_test(&tested);
            let partial_r2 = excluded.sum_of_squares / (excluded.sum_of_squares + fit.sse());
            let fitted = fit.fitted(&design);
            first.push(FirstStage { predictor, r2: fit.r2(), excluded, partial_r2, fitted });
        }
        let offset = usize::from(self.model.intercept);
        let in_model = |&&j: &&usize| ordinary.coefficients()[j + offset].is_some();
        let endogenous = self.endogenous.iter().filter(in_model).count();
        let excluded = first.first().map_or(0, |stage| stage.excluded.df);
        if excluded < endogenous {
            return Err(Failure::TooFewInstruments { endogenous, excluded });
        }
        let second = self.projected(&first).fit()?;
        let mut pairs = second.coefficients().iter().zip(ordinary.coefficients());
        let lost = pairs.position(|(second, ordinary)| second.is_none() && ordinary.is_some());
        let unrelated = first.iter().find(|s| s.partial_r2 < 1e-20).map(|s| s.predictor);
        if let Some(predictor) = unrelated.or(lost.map(|j| j.saturating_sub(offset))) {
            return Err(Failure::NotIdentified(predictor));
        }
        if second.df_residual() <= 0.0 {
            return Err(Failure::TooFewRows);
        }
        let residuals = second.residuals(&self.model);
        let sse = match self.model.weights {
            Some(weights) => sum_pairs(&residuals, weights, |e, w| w * e * e),
            None => sum_pairs(&residuals, &residuals, |e, _| e * e),
        };
        Ok(TwoStage { second, first, residuals, sse, ordinary, surplus: excluded - endogenous })
    }

    /// Standard errors that allow the spread to vary: the HC3 sandwich on the second stage.
    pub fn hc3(&self, fit: &TwoStage, frequencies: Option<&[f64]>) -> Option<Covariance> {
        fit.second.hc3(&self.projected(&fit.first), &fit.residuals, frequencies)
    }

    /// Wu and Hausman's test that ordinary least squares would have done: whether the first-stage
    /// fitted values add anything to it.
    pub fn endogeneity(&self, fit: &TwoStage) -> Option<TermTest> {
        let mut design: Design = self.model.clone();
        let start = usize::from(design.intercept) + design.columns.len();
        design.columns.extend(fit.first.iter().map(|stage| Column::from(&stage.fitted)));
        let added: Vec<usize> = (start..start + fit.first.len()).collect();
        Some(design.fit().ok()?.sequential_test(&added))
    }

    /// Sargan's test that surplus instruments agree: n·R² of the residuals on the instruments.
    pub fn overidentification(&self, fit: &TwoStage) -> Option<Test> {
        let auxiliary = (fit.surplus > 0).then(|| self.instruments().with_y(&fit.residuals).fit());
        let statistic = self.model.observations * auxiliary?.ok()?.r2()?;
        Some(Test { statistic, p: chi_square_upper(statistic, fit.surplus as f64) })
    }

    /// The exogenous predictors, then the excluded instruments.
    fn instruments(&self) -> Design<'a> {
        let exogenous = (0..self.model.columns.len()).filter(|j| !self.endogenous.contains(j));
        let columns = exogenous.map(|j| self.model.columns[j]).chain(self.excluded.iter().copied());
        Design { columns: columns.collect(), ..self.model.clone() }
    }

    fn projected<'b>(&'b self, first: &'b [FirstStage]) -> Design<'b> {
        let mut design: Design = self.model.clone();
        first.iter().for_each(|stage| design.columns[stage.predictor] = (&stage.fitted).into());
        design
    }
}

impl TwoStage {
    pub fn sigma(&self) -> f64 {
        libm::sqrt(self.sse / self.second.df_residual())
    }

    /// s²·(X̂ᵀX̂)⁻¹, with s from the residuals of the actual predictors.
    pub fn covariance(&self) -> Covariance {
        self.second.covariance_given(self.sigma())
    }
}
