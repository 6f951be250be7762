//! The small copy of an analysis that is explored.

use std::any::Any;

use residua_chart::Axis;
use residua_core::random::Random;
use residua_core::transform::{LADDER, Transform};
use residua_core::vector;
use residua_data::Column;
use residua_report::Expr;
use serde::{Deserialize, Serialize};

use super::Mode;
use super::steps::Run;
use crate::commands::curves::{FormulaModel, Translator};
use crate::commands::regress;
use crate::design::Weights;
use crate::evaluate::freeze;
use crate::linear::{Errors, Linear};
use crate::words::grouped;
use crate::{Command, Error, Output, Result, Sample, fitted};

/// Of more cases than this, a random sample is explored, so that each frame is drawn in time.
pub const MOST_CASES: usize = 2000;
/// "Controlling for" refits all the model's columns in each frame.
const MOST_PREDICTORS: usize = 30;
const MOST_PARAMETERS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Variable {
    pub name: String,
    pub axis: Axis,
    pub values: Vec<f64>,
    /// How a formula spells it.
    pub written: String,
    /// The power and the shift with which it is fitted, if it is transformed.
    pub transform: Option<(f64, f64)>,
}

impl Variable {
    pub fn scale(&self) -> Transform {
        self.transform.map_or(Transform::NONE, |(power, shift)| Transform { power, shift })
    }
}

/// A nonlinear model of one predictor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Formula {
    pub expr: Expr,
    /// What its columns are computed as.
    pub parts: Vec<Expr>,
    pub names: Vec<String>,
    pub estimates: Vec<f64>,
    /// Each parameter's starting value, if it was given one, and its bounds.
    pub limits: Vec<(Option<f64>, f64, f64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    /// At least one.
    pub modes: Vec<Mode>,
    pub(super) command: Command,
    /// Each row's case number less one.
    pub(super) cases: Vec<usize>,
    pub(super) y: Variable,
    /// The numeric variables among the predictors.
    pub(super) xs: Vec<Variable>,
    /// The model's columns, for [`Mode::Controlling`].
    pub(super) predictors: Vec<Variable>,
    /// Precision times frequency.
    pub(super) weights: Option<Vec<f64>>,
    pub(super) frequencies: Option<Vec<f64>>,
    /// Whether the model is no more than a curve in one x.
    pub(super) is_simple: bool,
    pub(super) degree: usize,
    pub(super) intercept: bool,
    pub(super) formula: Option<Formula>,
    pub(super) run: Run,
    pub(super) level: f64,
    pub(super) notes: Vec<String>,
}

fn model_of<M: Any>(output: &Output) -> Option<&M> {
    (&**output.model.as_ref()? as &dyn Any).downcast_ref()
}

/// A least-squares curve in one numeric predictor.
fn curve_of(output: &Output) -> Option<&FormulaModel> {
    model_of::<FormulaModel>(output).filter(|model| {
        let has_one_x = matches!(&model.data.inputs[..], [x] if !x.is_categorical());
        has_one_x && model.scatter.is_some() && model.names.len() <= MOST_PARAMETERS
    })
}

/// The ways in which a result can be explored, the most telling first.
pub fn modes(output: &Output) -> Vec<Mode> {
    let mut modes =
        Vec::from_iter(output.steps.as_deref().is_some_and(Run::suits).then_some(Mode::Steps));
    if curve_of(output).is_some() {
        modes.extend([Mode::Parameters, Mode::WhatIf]);
    }
    let Some(model) = model_of::<Linear>(output).filter(|model| model.y.len() > 2) else {
        return modes;
    };
    let schema = &model.frame.schema;
    let numeric = schema.variables.iter().filter(|coded| !coded.is_categorical()).count();
    modes.extend((numeric > 1 && model.frame.inputs.len() > 1).then_some(Mode::Plane));
    if schema.intercept && schema.terms.len() > 1 && schema.predictors.len() <= MOST_PREDICTORS {
        modes.push(Mode::Controlling);
    }
    if numeric > 0 {
        modes.extend([
            Mode::WhatIf,
            Mode::Eye,
            Mode::Sums,
            Mode::Robust,
            Mode::Powers,
            Mode::Degree,
        ]);
    }
    modes
}

/// The places in a sample of the cases that are explored.
struct Picked(Vec<usize>);

impl Picked {
    /// Knuth's selection sampling, with a fixed seed.
    fn new(rows: usize) -> Self {
        let (mut random, mut picked) = (Random::new(1), Vec::new());
        for row in 0..rows {
            if random.below(rows - row) < MOST_CASES - picked.len() {
                picked.push(row);
            }
        }
        Self(picked)
    }

    fn take(&self, values: &[f64]) -> Vec<f64> {
        self.0.iter().map(|&index| values[index]).collect()
    }

    fn variable(&self, expr: &Expr, values: &[f64], columns: &[Column]) -> Variable {
        let name = if let Expr::Name(name) = expr { name.clone() } else { expr.pretty() };
        let column = columns.iter().find(|column| column.name == name && !column.is_categorical());
        let axis = column.map_or_else(|| Axis::number(&name), fitted::axis);
        Variable {
            name,
            axis,
            values: self.take(values),
            written: expr.to_string(),
            transform: None,
        }
    }
}

impl Subject {
    pub fn of(command: &Command, output: &Output) -> Result<Self> {
        let mut subject = Self {
            modes: modes(output),
            command: command.clone(),
            cases: Vec::new(),
            y: Variable::default(),
            xs: Vec::new(),
            predictors: Vec::new(),
            weights: None,
            frequencies: None,
            is_simple: true,
            degree: 1,
            intercept: true,
            formula: None,
            run: Run::default(),
            level: output.model.as_ref().map_or(f64::NAN, |model| model.level()),
            notes: Vec::new(),
        };
        if subject.modes.is_empty() {
            return Err(Error::new(
                "This analysis has nothing to move. Explore works on a regression with a numeric predictor, a fitted curve or a stepwise run.",
            ));
        }
        if let Some(steps) = output.steps.as_deref().filter(|steps| Run::suits(steps)) {
            subject.run = Run::of(steps)?;
        }
        model_of::<Linear>(output).into_iter().for_each(|model| subject.copy_linear(model));
        curve_of(output).into_iter().try_for_each(|model| subject.copy_curve(model))?;
        Ok(subject)
    }

    fn copy_cases(&mut self, sample: &Sample, weights: &Weights) -> Picked {
        let picked = Picked::new(sample.len());
        self.cases = picked.0.iter().map(|&index| sample.case(index)).collect();
        self.weights = weights.combined().map(|all| picked.take(all));
        self.frequencies = weights.frequencies().map(|all| picked.take(all));
        if sample.len() > MOST_CASES {
            let (shown, all) = (grouped(MOST_CASES), grouped(sample.len()));
            self.notes.push(format!("This is a random sample of {shown} of the {all} cases, and the numbers are the sample's."));
        }
        if self.weights.is_some() {
            self.notes.push("The cases keep their weights.".into());
        }
        picked
    }

    fn copy_linear(&mut self, model: &Linear) {
        let (frame, schema) = (&model.frame, &model.frame.schema);
        let picked = self.copy_cases(&frame.sample, &frame.weights);
        let columns = frame.sample.data().table.columns();
        let transform =
            |scale: Transform| (scale != Transform::NONE).then_some((scale.power, scale.shift));
        let written =
            self.command.expr(&crate::fields::RESPONSE).ok().filter(|_| !self.is_regress());
        self.y = picked.variable(
            written.unwrap_or(&frame.response_expr),
            &frame.response.values,
            columns,
        );
        self.y.values = picked.0.iter().map(|&index| model.observed(index)).collect();
        self.y.transform = transform(model.scale);
        (self.is_simple, self.intercept) =
            (schema.terms.len() == 1 && schema.variables.len() == 1, schema.intercept);
        if self.is_regress() {
            let x = &frame.inputs[0];
            let (name, least) =
                (Expr::name(&x.name), vector::range(&model.first_pass().frame.inputs[0].values).0);
            let mut scales = LADDER.into_iter().map(|power| Transform::new(power, least));
            let scale = scales.find(|scale| {
                regress::powers::forward(*scale, name.clone()) == schema.variables[0].frozen
            });
            self.xs = vec![Variable {
                transform: scale.and_then(transform),
                ..picked.variable(&name, &x.values, columns)
            }];
        } else {
            let numeric = schema
                .variables
                .iter()
                .zip(&frame.matrix.variables)
                .filter(|(coded, _)| !coded.is_categorical());
            let copied = numeric
                .map(|(coded, values)| picked.variable(&coded.variable.expr, values, columns));
            self.xs = copied.take(MOST_PREDICTORS).collect();
            self.degree =
                if self.is_simple { schema.variables[0].variable.degree.unwrap_or(1) } else { 1 };
        }
        if self.modes.contains(&Mode::Controlling) {
            let each = schema.predictors.iter().zip(&frame.matrix.columns);
            self.predictors = each
                .map(|(own, column)| picked.variable(&Expr::name(&own.name), &column.high, columns))
                .collect();
        }
        if model.estimates.errors != Errors::Classical {
            self.notes.push(
                "Unless it says otherwise, this view uses ordinary least squares and its errors."
                    .into(),
            );
        }
    }

    fn copy_curve(&mut self, model: &FormulaModel) -> Result<()> {
        let (data, x) = (&model.data, &model.data.inputs[0]);
        let picked = self.copy_cases(&data.sample, &data.weights);
        let columns = data.sample.data().table.columns();
        self.y = picked.variable(&data.response, &data.y.values, columns);
        self.xs = vec![picked.variable(&Expr::name(&x.name), &x.values, columns)];
        let mut translator = Translator::new(&model.names);
        translator.formula(&model.expr)?;
        self.formula = Some(Formula {
            expr: model.expr.clone(),
            parts: translator
                .columns
                .iter()
                .map(|part| freeze(part, &data.sample))
                .collect::<Result<_>>()?,
            names: model.names.clone(),
            estimates: model.estimates.values.clone(),
            limits: model
                .limits
                .iter()
                .map(|limit| (limit.start, limit.lower, limit.upper))
                .collect(),
        });
        if data.weights.sigma.is_some() {
            self.notes.push("The bands here come from the scatter, not from SIGMA.".into());
        }
        Ok(())
    }

    pub(super) fn is_regress(&self) -> bool {
        self.command.spec().keyword == regress::SPEC.keyword
    }
}
