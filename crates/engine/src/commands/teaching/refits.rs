//! How each kind of model is refitted to a resample.

use std::rc::Rc;

use residua_core::binary::{self, Link};
use residua_core::nonlinear::{self, Parameter, Problem};
use residua_core::resample::{Basis, Draws, Gathered, Plan, Units, same_coefficients};
use residua_core::robust::Robust;
use residua_core::summary;
use residua_data::Column;
use residua_report::Note;

use super::bootstrap::{METHOD, RESAMPLES};
use super::resampling::{Cases, Fan, choices_held, downcast, linear_curves};
use crate::commands::curves::{FormulaModel, library};
use crate::commands::models::logistic::events;
use crate::commands::models::term_model::TermModel;
use crate::design::Weights;
use crate::fitted::Coefficient;
use crate::linear::Linear;
use crate::linear::options::CLUSTER;
use crate::words::count;
use crate::{Context, Error, Model, Result};

/// A fit by rounds costs about this many direct ones.
const ITERATED_COST: f64 = 200.0;

/// What resampling any kind of model gives.
pub struct Resampled {
    /// Those that are not aliased.
    pub coefficients: Vec<Coefficient>,
    pub draws: Draws,
    /// How many of what were drawn each time.
    pub units: (usize, &'static str),
    pub notes: Vec<Note>,
    pub fan: Fan,
}

pub enum Refittable {
    Linear(Rc<Linear>),
    Curve(Rc<FormulaModel>),
    Logistic(Rc<TermModel>, Link),
}

impl Refittable {
    pub fn of(model: &Rc<dyn Model>) -> Option<Self> {
        // Deming's line is a formula too, but not a least-squares one.
        let curve = || downcast::<FormulaModel>(model).filter(|model| model.scatter.is_some());
        let logistic = || {
            downcast::<TermModel>(model)
                .and_then(|model| Some(Self::Logistic(model.clone(), model.link?)))
        };
        downcast(model).map(Self::Linear).or_else(|| curve().map(Self::Curve)).or_else(logistic)
    }
}

pub fn resample(context: &Context<'_>) -> Result<Resampled> {
    match Refittable::of(context.model()?) {
        Some(Refittable::Linear(model)) => linear(context, &model),
        Some(Refittable::Curve(model)) => curve(context, model),
        Some(Refittable::Logistic(model, link)) => logistic(context, model, link),
        None => Err(Error::new(
            "BOOTSTRAP cannot refit this kind of model. It follows linear and logistic regressions, CURVES and NONLINEAR.",
        )),
    }
}

fn plan<'a>(
    context: &Context<'a>,
    cases: usize,
    coefficients: usize,
    is_iterated: bool,
) -> Result<Plan<'a>> {
    if coefficients == 0 {
        return Err(Error::new("The model estimates nothing, so there is nothing to resample."));
    }
    if cases <= coefficients + 1 {
        return Err(Error::new(format!(
            "{} are too few to resample for {}.",
            count(cases, "case"),
            count(coefficients, "coefficient")
        )));
    }
    if is_iterated && context.command.choice(&METHOD) != "CASES" {
        return Err(Error::about(
            "METHOD",
            "Only an ordinary linear fit can have its residuals resampled.",
        ));
    }
    let direct = cases as f64 * (20 + coefficients * (coefficients + 5) / 2) as f64;
    super::plan(
        context,
        &RESAMPLES,
        direct * if is_iterated { ITERATED_COST } else { 1.0 },
        coefficients,
    )
}

fn linear(context: &Context<'_>, model: &Rc<Linear>) -> Result<Resampled> {
    let cases = Cases::new(&model.frame, &model.y)?;
    let (design, values) = (cases.design(), &model.estimates.values);
    let plan = plan(context, design.rows(), model.estimates.fit.rank(), model.robust.is_some())?;
    let (units, mut drawn) = units(model, &cases)?;
    let draws = if model.robust.is_some() {
        Draws::bootstrap(&units, plan, |rows| {
            let refit = Robust::new(&Gathered::new(&design, rows).design(), None, &|_| {}).ok()?;
            same_coefficients(values, refit.fit.coefficients()).filter(|_| refit.converged)
        })
    } else {
        let basis = Basis::new(&design, &model.estimates.fit);
        match (context.command.choice(&METHOD), &units) {
            ("CASES", _) => basis.resample_cases(&units, plan),
            (_, Units::Rows(_)) => {
                drawn.1 = "residual";
                basis.resample_residuals(plan)
            }
            _ => {
                return Err(Error::about(
                    "METHOD",
                    "Resampling residuals would break up the clusters. Resample whole cases.",
                ));
            }
        }
    };
    Ok(Resampled {
        coefficients: model
            .estimates
            .coefficients()
            .into_iter()
            .filter(|c| c.estimate.is_some())
            .collect(),
        draws,
        units: drawn,
        notes: choices_held(context, model, "the intervals are too narrow")
            .into_iter()
            .chain(sigma_note(&model.frame.weights))
            .collect(),
        fan: Fan::of_linear(model),
    })
}

/// What is drawn, with its number and its name.
fn units(model: &Linear, cases: &Cases<'_>) -> Result<(Units, (usize, &'static str))> {
    let (sample, rows) = (&model.frame.sample, cases.design().rows());
    let Some(name) = model.command.name(&CLUSTER) else {
        return Ok((Units::Rows(rows), (rows, "case")));
    };
    let codes = sample.take(&sample.data().column(name)?.values);
    let codes: Vec<f64> = (0..rows).map(|case| codes[cases.row(case)]).collect();
    let clusters: Vec<Vec<usize>> =
        summary::order(&codes).chunk_by(|&a, &b| codes[a] == codes[b]).map(Into::into).collect();
    let drawn = (clusters.len(), "cluster");
    Ok((Units::Clusters(clusters), drawn))
}

fn sigma_note(weights: &Weights) -> Option<Note> {
    let text = "SIGMA still weights the cases, but these intervals come from their scatter.";
    weights.sigma.as_ref().map(|_| Note::information(text))
}

fn logistic(context: &Context<'_>, model: Rc<TermModel>, link: Link) -> Result<Resampled> {
    let y = events(&model.frame)?;
    let cases = Cases::new(&model.frame, &y)?;
    let (design, estimates) =
        (cases.design(), Vec::from_iter(model.estimates.iter().flatten().copied()));
    let plan = plan(context, design.rows(), estimates.len(), true)?;
    let draws = Draws::bootstrap(&Units::Rows(design.rows()), plan, |rows| {
        let resample = Gathered::new(&design, rows);
        let has_both = rows.iter().any(|&row| design.y[row] != design.y[rows[0]]);
        let refit = has_both.then(|| binary::fit(&resample.design(), link, &|_| {}))?.ok()?;
        same_coefficients(&model.estimates, refit.linear.coefficients())
    });
    Ok(Resampled {
        coefficients: model.coefficients().into_iter().filter(|c| c.estimate.is_some()).collect(),
        draws,
        units: (design.rows(), "case"),
        notes: Vec::new(),
        fan: Fan {
            response: Column {
                values: y.clone(),
                ..Column::number(model.response().label(), Vec::new())
            },
            curves: linear_curves(&model.frame, &model.estimates, move |eta| link.probability(eta)),
            estimates,
            model: model.clone(),
        },
    })
}

/// Each refit starts from the data's own estimates.
fn curve(context: &Context<'_>, model: Rc<FormulaModel>) -> Result<Resampled> {
    let (data, estimates) = (&model.data, model.estimates.values.clone());
    let (columns, cases) = (data.columns(), data.y.len());
    let restarted =
        |(limit, &start): (&Parameter, &f64)| Parameter { start: Some(start), ..*limit };
    let parameters: Vec<Parameter> = model.limits.iter().zip(&estimates).map(restarted).collect();
    let is_free: Vec<bool> = parameters.iter().map(|parameter| !parameter.is_fixed()).collect();
    let plan = plan(context, cases, only(&is_free, estimates.clone()).len(), true)?;
    let draws = Draws::bootstrap(&Units::Rows(cases), plan, |rows| {
        let take = |values: &[f64]| rows.iter().map(|&row| values[row]).collect::<Vec<_>>();
        let drawn: Vec<Vec<f64>> = columns.iter().map(|column| take(column)).collect();
        let refit = nonlinear::refit(&Problem {
            formula: &model.formula,
            parameters: &parameters,
            columns: &drawn.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            y: &take(&data.y.values),
            weights: data.weights.combined().map(take).as_deref(),
            known_variance: data.weights.sigma.is_some(),
        })?;
        Some(only(&is_free, refit.estimates.values))
    });
    let is_ranked = context
        .followed
        .is_some_and(|(earlier, _)| earlier.command.spec().keyword == library::SPEC.keyword);
    let chosen =
        is_ranked.then(|| Note::information("Every resample is given this same kind of curve."));
    let (coefficients, free, own) =
        (only(&is_free, model.coefficients()), only(&is_free, estimates), model.clone());
    let curves = move |table: &residua_data::Table, sets: &[Vec<f64>]| {
        let parts = own.data.columns_in(table)?;
        let columns: Vec<&[f64]> = parts.iter().map(|part| part.as_slice()).collect();
        let curve = |set: &Vec<f64>| {
            let mut values = own.estimates.values.clone();
            only(&is_free, values.iter_mut().collect())
                .into_iter()
                .zip(set)
                .for_each(|(value, new)| *value = *new);
            own.formula.evaluate(&columns, &values, table.row_count())
        };
        Ok(sets.iter().map(curve).collect())
    };
    Ok(Resampled {
        coefficients,
        draws,
        units: (cases, "case"),
        notes: chosen.into_iter().chain(sigma_note(&data.weights)).collect(),
        fan: Fan {
            response: data.y.clone(),
            estimates: free,
            curves: Box::new(curves),
            model: model.clone(),
        },
    })
}

fn only<T>(is_kept: &[bool], items: Vec<T>) -> Vec<T> {
    items.into_iter().zip(is_kept).filter_map(|(item, is_kept)| is_kept.then_some(item)).collect()
}
