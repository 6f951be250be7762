//! All the terms of a formula, on the rows that are complete in every one of them.

use std::cell::OnceCell;
use std::rc::Rc;

use residua_core::least_squares::{Fit, FitError};
use residua_core::selection::Term;
use residua_core::transform::Transform;
use residua_report::{Action, Expr, Note};

use super::matrix_input;
use crate::commands::model;
use crate::design::{CodedTerm, Formula, Frame, Schema};
use crate::fields::{LEVEL, RESPONSE, SAVE, TERMS};
use crate::language::{self, Block, Command, Value};
use crate::linear::options::ROBUST;
use crate::linear::{Estimates, Linear, report, tables};
use crate::{Context, Error, Output, Result, require_numeric};

pub struct Candidates {
    pub command: Command,
    pub formula: Formula,
    pub schema: Schema,
    /// `None` when the data are a correlation matrix.
    frame: Option<Frame>,
    matrix_notes: Vec<Note>,
    /// The fit of every term, which a model without selection never needs.
    all: OnceCell<Fit>,
}

impl Candidates {
    pub fn new(context: &Context<'_>) -> Result<Self> {
        let command = context.command.clone();
        let (response, blocks) = (command.expr(&RESPONSE)?, command.blocks(&TERMS));
        if matrix_input::is_matrix(&context.data.table) {
            let matrix_input::Input { formula, schema, fit, notes } =
                matrix_input::read(context, response, blocks)?;
            return Ok(Self {
                command,
                formula,
                schema,
                frame: None,
                matrix_notes: notes,
                all: fit.into(),
            });
        }
        let frame = Frame::within(context, response, blocks, Linear::sample(context)?)?;
        require_numeric(&frame.response)?;
        let (formula, schema) = (frame.formula.clone(), frame.schema.clone());
        Ok(Self {
            command,
            formula,
            schema,
            frame: Some(frame),
            matrix_notes: Vec::new(),
            all: OnceCell::new(),
        })
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.frame.as_ref()
    }

    pub fn response(&self) -> Expr {
        self.command.expr(&RESPONSE).cloned().unwrap_or(Expr::name("y"))
    }

    /// The rows left out and the weights, or what was assumed of the matrix.
    pub fn notes(&self) -> Vec<Note> {
        match &self.frame {
            Some(frame) => {
                frame.sample.notes().into_iter().chain(frame.weights.notes.clone()).collect()
            }
            None => self.matrix_notes.clone(),
        }
    }

    /// The ordinary fit of all the terms, whose factor selection works on.
    pub fn fit_all(&self, progress: &dyn Fn(f64)) -> Result<&Fit> {
        if let (None, Some(frame)) = (self.all.get(), &self.frame) {
            let fit = frame.design(&frame.response.values).fit_with_progress(progress);
            let fit = fit.map_err(|error| frame.explain(error))?;
            self.all.get_or_init(|| fit);
        }
        self.all.get().filter(|fit| fit.r2().is_some()).ok_or_else(|| {
            let name = self.response().label();
            Error::about(
                &name,
                format!("{name} is the same in every row used, so there is nothing to explain."),
            )
        })
    }

    fn explain(&self, error: FitError) -> Error {
        match &self.frame {
            Some(frame) => frame.explain(error),
            None => matrix_input::too_large(),
        }
    }

    /// The terms as selection sees them, with the first `forced` in every model.
    pub fn terms(&self, forced: usize) -> Vec<Term> {
        let term = |(index, coded): (usize, &CodedTerm)| Term {
            columns: coded.predictors.clone().collect(),
            requires: Vec::new(),
            forced: index < forced,
        };
        let mut terms: Vec<Term> = self.schema.terms.iter().enumerate().map(term).collect();
        for inner in 0..terms.len() {
            self.schema
                .containing(inner)
                .into_iter()
                .for_each(|outer| terms[outer].requires.push(inner));
        }
        terms
    }

    /// Σ ln w over the cases, which the likelihood of a weighted fit includes.
    pub fn log_weights(&self) -> f64 {
        self.frame.as_ref().map_or(0.0, |frame| frame.weights.log_sum())
    }

    pub fn label(&self, term: usize) -> String {
        self.schema.terms[term].term.label()
    }

    pub fn labels(&self, terms: &[usize]) -> Vec<String> {
        terms.iter().map(|&term| self.label(term)).collect()
    }

    /// The ordinary fit of some of the terms, without another pass over the rows.
    pub fn estimates(&self, terms: &[usize]) -> Result<Estimates> {
        let fit = self
            .fit_all(&|_| {})?
            .subset(&self.schema.predictors_of(terms))
            .map_err(|error| self.explain(error))?;
        let level = self.command.number(&LEVEL) / 100.0;
        let estimates =
            Estimates::classical(fit, self.schema.select(terms), &self.response().label(), level);
        Ok(Estimates { log_weights: self.log_weights(), ..estimates })
    }

    /// The model of some of the terms, as the command's options ask; `None` without cases.
    pub fn model(&self, context: &Context<'_>, terms: &[usize]) -> Result<Option<Rc<Linear>>> {
        let fit = |frame: &Frame| {
            Linear::new(context, frame.select(terms), Transform::NONE, self.command.flag(&ROBUST))
        };
        self.frame.as_ref().map(fit).transpose()
    }

    /// The full report of the last of `stages`. `add_own` gets the estimates of them all.
    pub fn report(
        &self,
        context: &Context<'_>,
        stages: &[&[usize]],
        add_own: impl FnOnce(&mut Output, &[Estimates]),
    ) -> Result<Output> {
        let Some((last, earlier)) = stages.split_last() else {
            return Err(Error::new("The model needs at least one term."));
        };
        if let Some((frame, model)) = self.frame.as_ref().zip(self.model(context, last)?) {
            // Every stage is fitted to the last one's cases, after any outliers have been dealt with.
            let earlier =
                earlier.iter().map(|terms| model.with_terms(context, frame.select(terms)));
            let estimates =
                earlier.chain([Ok((*model.estimates).clone())]).collect::<Result<Vec<_>>>()?;
            return report::multiple(context, &model, |output| add_own(output, &estimates));
        }
        let estimates =
            stages.iter().map(|terms| self.estimates(terms)).collect::<Result<Vec<_>>>()?;
        let last = Rc::new(estimates[earlier.len()].clone());
        if last.fit.df_residual() < 1.0 {
            return Err(Error::new(format!(
                "The matrix's N of {} is too small for {} coefficients.",
                last.fit.observations(),
                last.values.len()
            )));
        }
        let mut output = report::head(&last, self.response());
        output.report.notes.splice(0..0, self.notes());
        add_own(&mut output, &estimates);
        report::add_coefficients(&mut output, &self.command, &last);
        report::add_fit(
            &mut output,
            &self.command,
            &last,
            report::lazily(&last, |last| tables::fit_entries(last)),
        );
        matrix_input::add_descriptives(&mut output, &self.command, &last);
        report::add_matrices(context, &mut output, &last)?;
        Ok(output)
    }

    /// Adds a `MODEL` of some of the terms, with the options that it shares with this command.
    pub fn opening(&self, terms: &[usize]) -> Action {
        let mut written: Vec<_> =
            terms.iter().map(|&term| self.schema.terms[term].term.written()).collect();
        if written.is_empty() || !self.schema.intercept {
            written.push(language::Term::Constant(self.schema.intercept));
        }
        let mut command =
            self.command.recast(&model::SPEC).with(&RESPONSE, Value::Expr(self.response()));
        command.put(&TERMS, Some(Value::Blocks(vec![Block::entering(written)])));
        super::options::STEPWISE_BLOCKS
            .fields
            .iter()
            .chain([&SAVE])
            .for_each(|field| command.put(field, None));
        Action::new("Open as a model").add_command(command.to_string())
    }

    /// The footnote of a table whose rows have [`Self::opening`] actions, if they need one.
    pub fn opening_footnote(&self) -> Option<&'static str> {
        let has_gaps = self.frame.as_ref().is_some_and(|frame| frame.sample.missing() > 0);
        has_gaps.then_some("All these use the rows that are complete in every candidate. Fitted on its own, one may use more rows.")
    }
}
