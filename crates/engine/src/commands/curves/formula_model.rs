//! A fitted formula: what `CURVES`, `NONLINEAR` and `DEMING` leave for the commands after them.

use std::rc::Rc;

use residua_core::distributions::t_critical;
use residua_core::estimates::Estimates;
use residua_core::formula::Formula;
use residua_core::nonlinear::Parameter;
use residua_core::summary::Summary;
use residua_core::vector;
use residua_data::{Column, Table};
use residua_report::{Equation, Expr, Note};

use super::translate::substituted;
use crate::design::Weights;
use crate::evaluate::{evaluate, freeze};
use crate::fitted::{Coefficient, Residuals};
use crate::{
    Context, Dataset, Error, Model, Parameters, Prediction, Result, Sample, require_numeric,
};

/// The rows that a formula is fitted to.
pub struct Observations {
    pub sample: Sample,
    pub weights: Weights,
    pub response: Expr,
    pub y: Column,
    /// What each of the formula's columns is computed as.
    parts: Vec<Expr>,
    values: Vec<Rc<Vec<f64>>>,
    /// The table's columns that those are computed from.
    pub inputs: Vec<Column>,
}

impl Observations {
    pub fn new(
        context: &Context<'_>,
        mut sample: Sample,
        response: &Expr,
        parts: &[Expr],
    ) -> Result<Self> {
        let mut inputs: Vec<&Column> = Vec::new();
        for name in parts.iter().flat_map(Expr::names) {
            let is_new = |column: &&Column| inputs.iter().all(|input| input.name != column.name);
            inputs.extend(context.data.table.column(name).filter(is_new));
        }
        let measured = response.names().into_iter().filter_map(|n| context.data.table.column(n));
        if let (Expr::Name(name), true) =
            (response, inputs.iter().any(|c| Expr::name(&c.name) == *response))
        {
            let message = format!("{name} is the response, so it cannot also be a predictor.");
            return Err(Error::about(name, message));
        }
        sample.require(measured.chain(inputs.iter().copied()));
        Weights::restrict(context, &mut sample)?;
        let mut computed = Vec::new();
        for expr in [response].into_iter().chain(parts) {
            sample.require_rows(2, "a curve")?;
            let frozen = freeze(expr, &sample)?;
            let column = require_numeric(&evaluate(&frozen, &sample)?)?.clone();
            if !matches!(expr, Expr::Name(_)) {
                let reason = format!("{} is undefined", expr.label());
                sample.leave_out_missing(&reason, |row| column.values[row].is_nan());
            }
            computed.push((frozen, column));
        }
        sample.require_rows(2, "a curve")?;
        let (response, y) = computed.remove(0);
        let y = sample.column(&y);
        let (least, greatest) = vector::range(&y.values);
        let fault = match greatest.max(-least) {
            _ if least == greatest => Some("is the same in every row, so there is no curve to fit"),
            1e-100..1e100 => None,
            _ => Some("has values too large or too small to compute with. Rescale it"),
        };
        if let Some(fault) = fault {
            return Err(Error::about(&y.name, format!("{} {fault}.", y.name)));
        }
        Ok(Self {
            weights: Weights::read(context, &sample)?,
            values: computed.iter().map(|(_, column)| sample.take(&column.values)).collect(),
            parts: computed.into_iter().map(|(frozen, _)| frozen).collect(),
            inputs: inputs.into_iter().map(|input| sample.column(input)).collect(),
            response,
            y,
            sample,
        })
    }

    pub fn columns(&self) -> Vec<&[f64]> {
        self.values.iter().map(|values| values.as_slice()).collect()
    }

    /// The formula's columns in another table.
    pub fn columns_in(&self, table: &Table) -> Result<Vec<Rc<Vec<f64>>>> {
        let rows = Sample::active(&Rc::new(Dataset::new(Table::new(table.columns().to_vec()))));
        let part = |expr| Ok(require_numeric(&evaluate(expr, &rows)?)?.values.clone());
        self.parts.iter().map(part).collect()
    }

    pub fn notes(&self) -> Vec<Note> {
        [self.sample.notes(), self.weights.notes.clone()].concat()
    }

    /// Σ ln w, which the likelihood needs.
    pub fn log_weights(&self) -> f64 {
        self.weights.combined().map_or(0.0, |weights| weights.iter().map(|&w| libm::log(w)).sum())
    }

    /// Σ w·(y − ȳ)².
    pub fn total_squares(&self) -> f64 {
        let mean = Summary::of(&self.y.values, self.weights.combined()).map_or(0.0, |of| of.mean);
        self.squares_about(std::iter::repeat(mean))
    }

    /// Σ w·(y − fitted)².
    pub fn squares_about(&self, fitted: impl IntoIterator<Item = f64>) -> f64 {
        let errors = self.y.values.iter().zip(fitted).map(|(y, fitted)| y - fitted);
        errors.enumerate().map(|(index, e)| self.weights.of_case(index) * e * e).sum()
    }
}

pub struct FormulaModel {
    pub data: Rc<Observations>,
    /// The right-hand side, in the parameters' names.
    pub expr: Expr,
    pub names: Vec<String>,
    pub formula: Formula,
    pub estimates: Estimates,
    /// What was known of each parameter before the fit.
    pub limits: Vec<Parameter>,
    /// The standard deviation of a case of weight 1; `None` where x's errors share the blame.
    pub scatter: Option<f64>,
    pub level: f64,
}

impl FormulaModel {
    pub fn equation(&self, label: &str) -> Equation {
        let right = substituted(&self.expr, &self.names, &self.estimates.values);
        Equation::new(label, self.data.response.clone(), right)
    }

    pub fn coefficients(&self) -> Vec<Coefficient> {
        let Estimates { values, covariance, df } = &self.estimates;
        let each = self.names.iter().zip(values).zip(covariance.standard_errors());
        Coefficient::all(each.map(|((name, b), se)| (name.clone(), Some(*b), se)), *df, self.level)
    }

    pub fn residuals(&self) -> Residuals {
        let Observations { sample, weights, inputs, y, .. } = &*self.data;
        let fitted = self.formula.evaluate(&self.data.columns(), &self.estimates.values, y.len());
        let is_exact = self.scatter == Some(0.0);
        let error = |(y, fitted): (&f64, &f64)| if is_exact { 0.0 } else { y - fitted };
        let raw: Vec<f64> = y.values.iter().zip(&fitted).map(error).collect();
        let own_scatter = || vector::norm(&raw) / ((raw.len() - self.names.len()) as f64).sqrt();
        let scatter = self.scatter.unwrap_or_else(own_scatter);
        Residuals::new(sample, weights, inputs, fitted, raw, scatter)
    }

    /// The standard deviation of a new case, which is unknown if each case has its own σ.
    fn new_case_sd(&self) -> f64 {
        let common = |sigma: &Rc<Vec<f64>>| sigma.iter().all(|s| *s == sigma[0]).then(|| sigma[0]);
        let unit = self.data.weights.sigma.as_ref().map_or(Some(1.0), common);
        self.scatter.zip(unit).map_or(f64::NAN, |(scatter, unit)| scatter * unit)
    }
}

impl Model for FormulaModel {
    fn response(&self) -> Expr {
        self.data.response.clone()
    }

    fn sample(&self) -> &Sample {
        &self.data.sample
    }

    fn inputs(&self) -> &[Column] {
        &self.data.inputs
    }

    fn predict(&self, table: &Table) -> Result<Vec<Prediction>> {
        let parts = self.data.columns_in(table)?;
        let columns: Vec<&[f64]> = parts.iter().map(|values| values.as_slice()).collect();
        let (critical, sd) = (t_critical(self.level, self.estimates.df), self.new_case_sd());
        let values = self.estimates.propagate(&self.formula, &columns, table.row_count());
        Ok(values
            .into_iter()
            .map(|(value, se)| Prediction::around(value, se, sd, critical))
            .collect())
    }

    fn level(&self) -> f64 {
        self.level
    }

    fn parameters(&self) -> Option<Parameters> {
        let Estimates { values, covariance, df } = &self.estimates;
        let values: Vec<_> = values.iter().copied().map(Some).collect();
        Some(Parameters::new(&self.names, &values, covariance, *df))
    }
}
