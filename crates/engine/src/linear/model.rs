//! Fits a linear model to cases, and predicts from it.

use std::cell::OnceCell;
use std::rc::Rc;

use residua_core::distributions::{Test, t_critical};
use residua_core::double::Double;
use residua_core::least_squares::{Design, Fit};
use residua_core::residual_tests::breusch_pagan;
use residua_core::robust::Robust;
use residua_core::transform::Transform;
use residua_core::vector;
use residua_data::{Column, Table};
use residua_report::Expr;

use super::options::{
    CLUSTER, COMPLETE_IN, ERRORS, MATRIX_CASES, MOST_MISSING, OUTLIER_ACTION, OUTLIER_CUTOFF,
};
use super::{Errors, Estimates};
use crate::design::{Frame, Weights};
use crate::fitted::Residuals;
use crate::{
    Command, Context, Error, Model, Parameters, Prediction, Result, Sample, fields, require_numeric,
};

pub struct Linear {
    pub command: Command,
    pub frame: Frame,
    /// Takes the response to the scale that is fitted.
    pub scale: Transform,
    /// The response on that scale, with any outliers adjusted.
    pub y: Rc<Vec<f64>>,
    pub estimates: Rc<Estimates>,
    pub robust: Option<Robust>,
    /// The fit that found the outliers, if some were then deleted or adjusted.
    pub screened: Option<Rc<Linear>>,
    /// The multiple of a standard error that gives an interval.
    critical: f64,
    residuals: OnceCell<Rc<Residuals>>,
    leverages: OnceCell<Vec<f64>>,
    spread_test: OnceCell<Option<Test>>,
}

impl Linear {
    /// The rows that a linear model may use: the active ones that `CLUSTER` and `COMPLETE` allow.
    pub fn sample(context: &Context<'_>) -> Result<Sample> {
        if context.command.has(&MATRIX_CASES) {
            let message = "N is for a correlation matrix, but these data are cases.";
            return Err(Error::about(MATRIX_CASES.key, message));
        }
        let mut sample = Sample::complete(context.data, context.column(&CLUSTER)?);
        let (needed, most) =
            (context.columns(&COMPLETE_IN)?, context.command.optional_number(&MOST_MISSING));
        if needed.is_empty() {
            let message = "MDHANDLING limits the rows that COMPLETE leaves out. Give COMPLETE too.";
            return most.map_or(Ok(sample), |_| Err(Error::about(MOST_MISSING.key, message)));
        }
        // A row without a weight is no case at all, so it does not count against the limit.
        Weights::restrict(context, &mut sample)?;
        let rows = sample.len();
        sample.require(needed);
        match most.filter(|&most| (rows - sample.len()) as f64 > most) {
            Some(most) => {
                let cause = sample.notes().pop().map_or_default(|note| note.text);
                let message =
                    format!("Too many cases have missing data: MDHANDLING allows {most}. {cause}");
                Err(Error::about(MOST_MISSING.key, message))
            }
            None => Ok(sample),
        }
    }

    /// Fits the frame as the command's options say, outlier treatment included.
    pub fn new(
        context: &Context<'_>,
        frame: Frame,
        scale: Transform,
        is_robust: bool,
    ) -> Result<Rc<Self>> {
        let transformed = |frame: &Frame| match scale == Transform::NONE {
            true => frame.response.values.clone(),
            false => Rc::new(scale.apply_all(&frame.response.values)),
        };
        require_numeric(&frame.response)?;
        let y = transformed(&frame);
        let first = Rc::new(Self::fit(context, frame, scale, y, is_robust)?);
        let action = context.command.choice(&OUTLIER_ACTION);
        if action == "N" || first.outliers().next().is_none() {
            return Ok(first);
        }
        let residuals = first.residuals();
        let (frame, y) = if action == "D" {
            let mut sample = first.frame.sample.clone();
            let is_outlier = |row| {
                first
                    .frame
                    .sample
                    .index_of_row(row)
                    .is_some_and(|index| residuals.is_flagged(index))
            };
            sample.leave_out("deleted as outliers", is_outlier);
            sample.require_rows(2, "a model")?;
            let frame = first.frame.on(context, sample)?;
            let y = transformed(&frame);
            (frame, y)
        } else {
            let mut y = first.y.to_vec();
            for index in first.outliers() {
                let shrinkage = residuals.cutoff / residuals.standardized[index].abs();
                y[index] = residuals.fitted[index] + residuals.raw[index] * shrinkage;
            }
            (first.frame.clone(), Rc::new(y))
        };
        Ok(Rc::new(Self {
            screened: Some(first),
            ..Self::fit(context, frame, scale, y, is_robust)?
        }))
    }

    fn fit(
        context: &Context<'_>,
        frame: Frame,
        scale: Transform,
        y: Rc<Vec<f64>>,
        is_robust: bool,
    ) -> Result<Self> {
        frame.require_cases(usize::from(frame.weights.sigma.is_none()))?;
        let (low, high) = vector::range(&y);
        if low == high && (frame.schema.intercept || low == 0.0) {
            let name = &frame.response.name;
            return Err(Error::about(
                name,
                format!("{name} is the same in every row used, so there is nothing to explain."),
            ));
        }
        let design = frame.design(&y);
        let robust = is_robust
            .then(|| Robust::new(&design, frame.weights.frequencies(), &**context.progress));
        let robust = robust.transpose().map_err(|error| frame.explain(error))?;
        let fit = match &robust {
            Some(robust) => robust.ordinary.clone(),
            None => design
                .fit_with_progress(&**context.progress)
                .map_err(|error| frame.explain(error))?,
        };
        let level = context.command.number(&fields::LEVEL) / 100.0;
        let mut estimates =
            Estimates::classical(fit, frame.schema.clone(), &frame.response.name, level);
        estimates.log_weights = frame.weights.log_sum();
        choose_errors(context, &frame, &design, robust.as_ref(), &mut estimates)?;
        Ok(Self {
            command: context.command.clone(),
            critical: if estimates.df() > 0.0 {
                t_critical(level, estimates.df())
            } else {
                f64::NAN
            },
            estimates: Rc::new(estimates),
            frame,
            scale,
            y,
            robust,
            screened: None,
            residuals: OnceCell::new(),
            leverages: OnceCell::new(),
            spread_test: OnceCell::new(),
        })
    }

    /// The estimates for other terms of the same formula, from this model's cases and values of y.
    pub fn with_terms(&self, context: &Context<'_>, mut frame: Frame) -> Result<Estimates> {
        if frame.sample.len() != self.frame.sample.len() {
            frame = frame.on(context, self.frame.sample.clone())?;
        }
        let model = Self::fit(context, frame, self.scale, self.y.clone(), self.robust.is_some())?;
        Ok(Rc::unwrap_or_clone(model.estimates))
    }

    pub fn design(&self) -> Design<'_> {
        self.frame.design(&self.y)
    }

    /// The fit whose coefficients are reported.
    pub fn curve_fit(&self) -> &Fit {
        self.robust.as_ref().map_or(&self.estimates.fit, |robust| &robust.fit)
    }

    /// The fit whose residuals decide which cases are outliers.
    pub fn first_pass(&self) -> &Self {
        self.screened.as_deref().unwrap_or(self)
    }

    /// The places in the sample of this fit's own outliers.
    pub fn outliers(&self) -> impl Iterator<Item = usize> + '_ {
        let residuals = self.residuals();
        (0..self.y.len()).filter(|&index| residuals.is_flagged(index))
    }

    pub fn residuals(&self) -> &Rc<Residuals> {
        self.residuals.get_or_init(|| {
            let raw = self.curve_fit().own_residuals(&self.design());
            // y − e loses the fitted value's digits only where y dwarfs it.
            let mut fitted: Vec<f64> = self.y.iter().zip(&raw).map(|(y, e)| y - e).collect();
            for (index, value) in fitted
                .iter_mut()
                .enumerate()
                .filter(|(index, value)| value.abs() < 1e-3 * raw[*index].abs())
            {
                *value = self.curve_fit().predict(&self.frame.matrix.row(index)).value;
            }
            let Frame { sample, weights, inputs, .. } = &self.frame;
            let residuals = Residuals::new(
                sample,
                weights,
                inputs,
                fitted,
                raw,
                self.estimates.sigma().unwrap_or(0.0),
            );
            Rc::new(residuals.with_cutoff(self.command.number(&OUTLIER_CUTOFF)))
        })
    }

    pub fn leverages(&self) -> &[f64] {
        self.leverages.get_or_init(|| {
            self.estimates.fit.leverages(&self.design(), self.frame.weights.frequencies())
        })
    }

    pub fn breusch_pagan(&self) -> Option<Test> {
        let test = || {
            breusch_pagan(
                &self.design(),
                &self.residuals().standardized,
                self.frame.weights.frequencies(),
            )
        };
        *self.spread_test.get_or_init(|| test().map(|(test, _)| test))
    }

    /// A value of the fitted scale in the response's own units; NaN if it has none.
    pub fn restore(&self, value: f64) -> f64 {
        self.scale.invert(value).unwrap_or(f64::NAN)
    }

    /// The response as it was fitted, in its own units.
    pub fn observed(&self, index: usize) -> f64 {
        let is_adjusted = self
            .screened
            .as_ref()
            .is_some_and(|first| first.y.len() == self.y.len() && first.y[index] != self.y[index]);
        if is_adjusted { self.restore(self.y[index]) } else { self.frame.response.values[index] }
    }

    /// The σ that turns √(xᵀ(XᵀWX)⁻¹x) into a standard error, where one does.
    pub(super) fn error_scale(&self) -> Option<f64> {
        match (&self.robust, &self.estimates.errors) {
            (Some(robust), _) => robust.sigma,
            (None, Errors::Classical) => self.estimates.fit.sigma(),
            (None, Errors::Known) => Some(1.0),
            _ => None,
        }
    }

    /// The value and standard error on the fitted scale at one row of predictors.
    pub fn estimate_at(&self, row: &[Double]) -> (f64, f64) {
        let ordinary = self.estimates.fit.predict(row);
        if !ordinary.estimable || row.iter().any(|value| !value.high.is_finite()) {
            return (f64::NAN, f64::NAN);
        }
        let se = match (self.error_scale(), &self.estimates.covariance) {
            (Some(sigma), _) => sigma * ordinary.unit_se,
            (None, Some(covariance)) => {
                let constant = self.frame.schema.intercept.then_some(1.0);
                covariance.standard_error_of(
                    &constant.into_iter().chain(row.iter().map(|v| v.high)).collect::<Vec<_>>(),
                )
            }
            (None, None) => f64::NAN,
        };
        (self.robust.as_ref().map_or(ordinary.value, |robust| robust.fit.predict(row).value), se)
    }

    /// The weight of a case that was not fitted. With a column of uncertainties it is unknown.
    pub fn new_case_weight(&self) -> f64 {
        match self.frame.weights.sigma {
            Some(_) => self
                .command
                .optional_number(&fields::SIGMA)
                .map_or(f64::NAN, |sigma| 1.0 / (sigma * sigma)),
            None => 1.0,
        }
    }

    /// Intervals on the fitted scale around a value and its standard error, for a case of some weight.
    pub fn intervals(&self, (value, se): (f64, f64), weight: f64) -> Prediction {
        let sigma =
            if self.estimates.errors == Errors::Known { Some(1.0) } else { self.estimates.sigma() };
        let around = |se: f64| (value - self.critical * se, value + self.critical * se);
        let individual = around(libm::hypot(se, sigma.unwrap_or(f64::NAN) / weight.sqrt()));
        Prediction { value, confidence: around(se), individual }
    }

    /// A prediction in the response's own units, lower below upper.
    pub fn restored(&self, prediction: Prediction) -> Prediction {
        prediction.restored(self.scale)
    }
}

fn choose_errors(
    context: &Context<'_>,
    frame: &Frame,
    design: &Design,
    robust: Option<&Robust>,
    estimates: &mut Estimates,
) -> Result<()> {
    let (cluster, is_hc3) = (context.column(&CLUSTER)?, context.command.choice(&ERRORS) == "HC3");
    let asked = [
        (robust.is_some(), "a robust fit"),
        (frame.weights.sigma.is_some(), "SIGMA"),
        (is_hc3, "SE=HC3"),
        (cluster.is_some(), "CLUSTER"),
    ];
    if let [first, second, ..] =
        asked.iter().filter(|(is_asked, _)| *is_asked).map(|(_, name)| name).collect::<Vec<_>>()[..]
    {
        return Err(Error::new(format!(
            "Both {first} and {second} set the standard errors. Use one of them."
        )));
    }
    let fit = &estimates.fit;
    (estimates.covariance, estimates.errors) = if let Some(robust) = robust {
        if !robust.converged {
            return Err(Error::new(
                "The robust fit does not settle on one answer for these data. Use the ordinary fit.",
            ));
        }
        estimates.values = robust.fit.coefficients().to_vec();
        (robust.covariance(), Errors::Robust { scale: robust.scale })
    } else if frame.weights.sigma.is_some() {
        (Some(fit.covariance_given(1.0)), Errors::Known)
    } else if is_hc3 {
        let covariance = fit.hc3(design, &fit.own_residuals(design), frame.weights.frequencies());
        let message = "HC3 errors are undefined here: one case has leverage 1, so it alone decides a coefficient.";
        (Some(covariance.ok_or_else(|| Error::about("SE", message))?), Errors::Hc3)
    } else if let Some(column) = cluster {
        let (members, clusters) = clusters(&frame.sample.column(column));
        let covariance = fit.clustered(design, &fit.own_residuals(design), &members, clusters);
        let message =
            format!("Clustered errors need at least two clusters, and {} has one.", column.name);
        (
            Some(covariance.ok_or_else(|| Error::about(&column.name, message))?),
            Errors::Clustered { by: column.name.clone(), clusters },
        )
    } else {
        return Ok(());
    };
    Ok(())
}

/// Each row's cluster, numbered from 0, and the number of clusters.
pub fn clusters(column: &Column) -> (Vec<usize>, usize) {
    let mut distinct = residua_core::summary::sorted(&column.values);
    distinct.dedup();
    (
        column.values.iter().map(|value| distinct.partition_point(|other| other < value)).collect(),
        distinct.len(),
    )
}

impl Model for Linear {
    fn response(&self) -> Expr {
        self.frame.response_expr.clone()
    }

    fn sample(&self) -> &Sample {
        &self.frame.sample
    }

    fn inputs(&self) -> &[Column] {
        &self.frame.inputs
    }

    fn predict(&self, table: &Table) -> Result<Vec<Prediction>> {
        let (matrix, weight) = (self.frame.code(table)?, self.new_case_weight());
        let rows = if table.columns().is_empty() { 1 } else { table.row_count() };
        Ok((0..rows)
            .map(|row| self.restored(self.intervals(self.estimate_at(&matrix.row(row)), weight)))
            .collect())
    }

    fn level(&self) -> f64 {
        self.estimates.level
    }

    fn parameters(&self) -> Option<Parameters> {
        self.estimates.parameters()
    }
}
