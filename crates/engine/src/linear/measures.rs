//! Every per-case measure of a linear model, for one case at a time.

use std::cell::{OnceCell, Ref, RefCell};
use std::rc::Rc;

use residua_core::influence::{Case, Changes, Influence};
use residua_core::summary::Summary;
use residua_core::transform::Transform;

use super::Linear;
use crate::Prediction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Observed,
    Predicted,
    Residual,
    Lower,
    Upper,
    Normalized,
    RobustWeight,
    StdResidual,
    Studentized,
    Deleted,
    Leverage,
    CentredLeverage,
    Cook,
    Mahalanobis,
    Dffit,
    Dffits,
    Covratio,
    StdPredicted,
    SePredicted,
    AdjustedPredicted,
    DeletedResidual,
    /// Of the coefficient with this index.
    Dfbeta(usize),
    Dfbetas(usize),
}

impl Measure {
    /// The key of its column, without the name of any coefficient.
    pub fn key(self) -> &'static str {
        match self {
            Self::Observed => "observed",
            Self::Predicted => "predicted",
            Self::Residual => "residual",
            Self::Lower => "lower",
            Self::Upper => "upper",
            Self::Normalized => "normalized",
            Self::RobustWeight => "robust_weight",
            Self::StdResidual => "std_residual",
            Self::Studentized => "studentized",
            Self::Deleted => "deleted",
            Self::Leverage => "leverage",
            Self::CentredLeverage => "centred_leverage",
            Self::Cook => "cook",
            Self::Mahalanobis => "mahalanobis",
            Self::Dffit => "dffit",
            Self::Dffits => "dffits",
            Self::Covratio => "covratio",
            Self::StdPredicted => "std_predicted",
            Self::SePredicted => "se_predicted",
            Self::AdjustedPredicted => "adjusted_predicted",
            Self::DeletedResidual => "deleted_residual",
            Self::Dfbeta(_) => "dfbeta",
            Self::Dfbetas(_) => "dfbetas",
        }
    }
}

pub struct Measures {
    pub model: Rc<Linear>,
    influence: Influence,
    /// The mean and standard deviation of the fitted values.
    fitted_spread: OnceCell<(f64, f64)>,
    /// Those of the rows around the one last asked about.
    changes: RefCell<Changes>,
    is_prediction_interval: bool,
}

impl Measures {
    pub fn new(model: &Rc<Linear>) -> Self {
        Self {
            model: model.clone(),
            influence: Influence::new(&model.estimates.fit),
            fitted_spread: OnceCell::new(),
            changes: RefCell::default(),
            is_prediction_interval: model.command.choice(&crate::fields::INTERVALS) == "P",
        }
    }

    /// The measures of the sample's `index`th row.
    pub fn fitted(&self, index: usize) -> impl Fn(Measure) -> Option<f64> + '_ {
        move |measure| self.of_fitted(index, measure)
    }

    /// How far the sample's `index`th row moves the coefficient that it moves most, in standard errors.
    pub fn largest_dfbetas(&self, index: usize) -> Option<f64> {
        let changes = self.changes(index)?;
        let sizes =
            (0..self.model.estimates.values.len()).filter_map(|at| changes.dfbetas(index, at));
        sizes.map(f64::abs).reduce(|most, size| if size > most { size } else { most })
    }

    fn case(&self, index: usize) -> Case {
        let model = &self.model;
        Case {
            residual: model.residuals().raw[index],
            leverage: model.leverages()[index],
            weight: model.frame.weights.of_case(index),
        }
    }

    /// `None` for a robust fit.
    fn changes(&self, index: usize) -> Option<Ref<'_, Changes>> {
        let model = self.model.robust.is_none().then_some(&self.model)?;
        if !self.changes.borrow().span.contains(&index) {
            // Fewer rows for a wide model, so that jumping about a sorted table stays quick.
            let rows = (1_000_000 / model.estimates.values.len().pow(2)).clamp(1, 256);
            let span = index - index % rows..model.y.len().min(index - index % rows + rows);
            self.changes.replace(self.influence.changes(
                &model.estimates.fit,
                &model.design(),
                span,
                |row| self.case(row),
            ));
        }
        Some(self.changes.borrow())
    }

    fn of_fitted(&self, index: usize, measure: Measure) -> Option<f64> {
        let (model, influence) = (&*self.model, &self.influence);
        let (residuals, weights) = (model.residuals(), &model.frame.weights);
        let (residual, weight) = (residuals.raw[index], weights.of_case(index));
        let case = || self.case(index);
        // The formulas for leaving a case out hold for least squares only.
        let ordinary = || model.robust.is_none().then(case);
        let left_out_residual = || {
            let case = ordinary().filter(|case| influence.dffit(*case).is_some())?;
            Some(residual / (1.0 - case.leverage))
        };
        match measure {
            Measure::Observed => Some(model.observed(index)),
            Measure::Residual if model.scale == Transform::NONE => Some(residual),
            Measure::Residual => {
                Some(model.observed(index) - model.restore(residuals.fitted[index]))
            }
            Measure::Normalized => weights.sigma.as_ref().map(|sigma| residual / sigma[index]),
            Measure::RobustWeight => model.robust.as_ref().map(|robust| robust.weights[index]),
            Measure::StdResidual => model
                .estimates
                .sigma()
                .filter(|sigma| *sigma > 0.0)
                .map(|_| residuals.standardized[index]),
            Measure::Studentized => influence.studentized(ordinary()?),
            Measure::Deleted => influence.deleted(ordinary()?),
            Measure::Leverage => Some(case().leverage),
            Measure::CentredLeverage => {
                model.frame.schema.intercept.then(|| influence.centred_leverage(case()))
            }
            Measure::Cook => influence.cook(ordinary()?),
            Measure::Mahalanobis => (model.frame.schema.intercept && weights.precision.is_none())
                .then(|| influence.mahalanobis(case())),
            Measure::Dffit => influence.dffit(ordinary()?),
            Measure::Dffits => influence.dffits(ordinary()?),
            Measure::DeletedResidual => left_out_residual(),
            Measure::AdjustedPredicted => Some(model.y[index] - left_out_residual()?),
            Measure::Covratio => influence.covratio(ordinary()?),
            Measure::Dfbeta(at) => self.changes(index)?.dfbeta(index, at),
            Measure::Dfbetas(at) => self.changes(index)?.dfbetas(index, at),
            _ => {
                let se = || match model.error_scale() {
                    Some(sigma) => sigma * (case().leverage / weight).sqrt(),
                    None => model.estimate_at(&model.frame.matrix.row(index)).1,
                };
                self.of_prediction(measure, residuals.fitted[index], se, weight)
            }
        }
        .filter(|value| value.is_finite())
    }

    /// The measures that need only a value on the fitted scale and its standard error.
    pub fn of_prediction(
        &self,
        measure: Measure,
        value: f64,
        se: impl Fn() -> f64,
        weight: f64,
    ) -> Option<f64> {
        let model = &self.model;
        let interval = || {
            let Prediction { confidence, individual, .. } =
                model.restored(model.intervals((value, se()), weight));
            if self.is_prediction_interval { individual } else { confidence }
        };
        match measure {
            Measure::Predicted => Some(model.restore(value)),
            Measure::Lower => Some(interval().0),
            Measure::Upper => Some(interval().1),
            Measure::SePredicted => Some(se()),
            Measure::StdPredicted => {
                let (mean, sd) = self.fitted_spread.get_or_init(|| {
                    let summary =
                        Summary::of(&model.residuals().fitted, model.frame.weights.frequencies());
                    summary.map_or((f64::NAN, f64::NAN), |summary| {
                        (summary.mean, summary.sd.unwrap_or(f64::NAN))
                    })
                });
                (!model.frame.schema.predictors.is_empty()).then(|| (value - mean) / sd)
            }
            _ => None,
        }
    }
}
