//! A model that is linear in its terms but was not fitted by ordinary least squares.

use std::cell::LazyCell;
use std::rc::Rc;

use residua_chart::{Chart, Ink, Layer};
use residua_core::binary::Link;
use residua_core::distributions::t_critical;
use residua_core::least_squares::{Covariance, Fit};
use residua_core::vector;
use residua_data::{Column, Table};
use residua_report::{Block, Equation, Expr, Note, Visibility};

use crate::design::{Frame, Matrix};
use crate::fitted::{self, Coefficient, Residuals, case_columns, checks};
use crate::words::list;
use crate::{Context, Model, Output, Parameters, Prediction, Result, Sample, fields};

pub struct TermModel {
    pub frame: Frame,
    pub response: Expr,
    /// `None` for a column that is a combination of earlier ones.
    pub estimates: Vec<Option<f64>>,
    /// `None` where the estimates are biased, so that intervals would mislead.
    pub errors: Option<Errors>,
    /// Turns the linear predictor into a probability.
    pub link: Option<Link>,
    pub level: f64,
}

pub struct Errors {
    pub covariance: Covariance,
    pub df: f64,
    /// The standard deviation of a new case; NaN where there is none.
    pub scatter: f64,
    /// The weighted fit that gave the estimates, which knows which new rows they apply to.
    pub fit: Fit,
}

impl TermModel {
    pub fn equation(&self, left: Expr) -> Option<Equation> {
        Some(Equation::new("", left, self.frame.schema.equation(&self.estimates)?))
    }

    pub fn coefficients(&self) -> Vec<Coefficient> {
        let errors = self.errors.as_ref();
        let ses =
            errors.map_or(vec![None; self.estimates.len()], |e| e.covariance.standard_errors());
        let each = self.frame.schema.coefficient_names().into_iter().zip(&self.estimates).zip(ses);
        let df = errors.map_or(0.0, |errors| errors.df);
        Coefficient::all(each.map(|((name, b), se)| (name, *b, se)), df, self.level)
    }

    /// The rows left out, the reference levels, and the columns that have no estimate.
    pub fn notes(&self) -> Vec<Note> {
        let names = self.frame.schema.coefficient_names();
        let aliased: Vec<&String> = names
            .iter()
            .zip(&self.estimates)
            .filter(|(_, b)| b.is_none())
            .map(|(name, _)| name)
            .collect();
        let warning = (!aliased.is_empty()).then(|| {
            Note::warning(format!(
                "There is no estimate for {}: it is constant, or a combination of the terms before it.",
                list(&aliased, "or")
            ))
        });
        self.frame.notes().into_iter().chain(warning).collect()
    }

    /// The linear predictor and its standard error in each row of some columns.
    pub fn linear_predictor(&self, matrix: &Matrix, rows: usize) -> Vec<(f64, f64)> {
        let coefficients: Vec<f64> = self.estimates.iter().map(|b| b.unwrap_or(0.0)).collect();
        let has_aliases = self.estimates.contains(&None);
        let mut values = Vec::new();
        let one = |row: usize| {
            values.clear();
            values.extend(self.frame.schema.intercept.then_some(1.0));
            values.extend(matrix.columns.iter().map(|column| column.high[row]));
            match &self.errors {
                Some(errors) if has_aliases && !errors.fit.predict(&matrix.row(row)).estimable => {
                    (f64::NAN, f64::NAN)
                }
                errors => (
                    vector::dot(&values, &coefficients),
                    errors.as_ref().map_or(f64::NAN, |e| e.covariance.standard_error_of(&values)),
                ),
            }
        };
        (0..rows).map(one).collect()
    }

    fn residuals(&self, scatter: f64) -> Residuals {
        let Frame { sample, weights, inputs, matrix, response, schema, .. } = &self.frame;
        let (constant, slopes) = self.estimates.split_at(usize::from(schema.intercept));
        let mut fitted = vec![constant.iter().flatten().sum(); sample.len()];
        for (column, slope) in matrix.columns.iter().zip(slopes) {
            vector::add_multiple(&mut fitted, slope.unwrap_or(0.0), &column.high);
        }
        let raw = response.values.iter().zip(&fitted).map(|(y, fitted)| y - fitted).collect();
        Residuals::new(sample, weights, inputs, fitted, raw, scatter)
    }

    /// Adds the residuals' charts and checks, and the per-case results, for a y of numbers.
    pub fn add_residuals(
        self: &Rc<Self>,
        context: &Context<'_>,
        output: &mut Output,
        scatter: f64,
    ) -> Result<()> {
        let model = self.clone();
        let residuals = Rc::new(LazyCell::new(move || Rc::new(model.residuals(scatter))));
        let residuals = move || Rc::clone(residuals.as_ref());
        let (model, drawn, checked) = (self.clone(), residuals.clone(), residuals.clone());
        let parts = output
            .section("picture", "Fitted values and residuals", Visibility::Open)
            .chart("observed", move |drawing| {
                let (residuals, y) = (drawn(), &model.frame.response);
                let (low, high) = vector::range(&residuals.fitted);
                Ok(Chart::new(
                    format!("{} against its fitted values", y.title()),
                    "Fitted value",
                    fitted::axis(y),
                )
                .describe("A perfect fit would put every case on the diagonal.")
                .with(Layer::line([(low, low), (high, high)]).ink(Ink::Reference))
                .with(residuals.scatter(&residuals.fitted, &y.values, drawing)))
            });
        Residuals::add_main_chart(parts, &self.frame.inputs, residuals.clone());
        output.section("checks", "Checks", checks::visibility(4 * self.frame.sample.len())).blocks(
            move || {
                let residuals = checked();
                let spread =
                    checks::equal_variance(&residuals, checks::spread_test(&residuals), Vec::new());
                Ok(vec![Block::Checks(vec![spread, checks::normality(&residuals, Vec::new())])])
            },
        );
        Residuals::add_sections(output, context.command, &self.frame.inputs, residuals.clone());
        let (model, intervals) = (self.clone(), context.command.choice(&fields::INTERVALS));
        case_columns::add_cases(context, output, &self.frame.sample, move || {
            case_columns::predictions(&*model, &residuals(), intervals)
        })
    }
}

impl Model for TermModel {
    fn response(&self) -> Expr {
        self.response.clone()
    }

    fn sample(&self) -> &Sample {
        &self.frame.sample
    }

    fn inputs(&self) -> &[Column] {
        &self.frame.inputs
    }

    fn predict(&self, table: &Table) -> Result<Vec<Prediction>> {
        let rows = table.row_count().max(usize::from(table.columns().is_empty()));
        let (critical, scatter) =
            self.errors.as_ref().map_or((0.0, 0.0), |e| (t_critical(self.level, e.df), e.scatter));
        let linked = |eta: f64| self.link.map_or(eta, |link| link.probability(eta));
        let one = |(eta, se): (f64, f64)| {
            let at = Prediction::around(eta, se, scatter, critical);
            let confidence = (linked(at.confidence.0), linked(at.confidence.1));
            Prediction { value: linked(at.value), confidence, ..at }
        };
        Ok(self.linear_predictor(&self.frame.code(table)?, rows).into_iter().map(one).collect())
    }

    fn level(&self) -> f64 {
        self.level
    }

    fn parameters(&self) -> Option<Parameters> {
        let Errors { covariance, df, .. } = self.errors.as_ref()?;
        Some(Parameters::new(
            &self.frame.schema.coefficient_names(),
            &self.estimates,
            covariance,
            *df,
        ))
    }
}
