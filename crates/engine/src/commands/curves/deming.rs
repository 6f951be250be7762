//! `DEMING`: a straight line when x is measured with error too.

use std::rc::Rc;

use residua_chart::{Ink, Layer};
use residua_core::curves::Curve;
use residua_core::errors_in_both::{self, Failure, Line};
use residua_core::least_squares::Design;
use residua_report::{
    Block, Equation, Expr, Note, Table, Visibility, exact, plus_or_minus, significant,
};

use super::formula_model::{FormulaModel, Observations};
use super::{checks, report};
use crate::design::{INTERCEPT, uncertainties};
use crate::fitted::{self, MOST_ERROR_BARS, Residuals, case_columns};
use crate::language::{Bounds, Field, Group, Kind, Menu, Role, Spec};
use crate::linear::options::INTERVAL_GROUP;
use crate::vocabulary::entry;
use crate::{Context, Error, Output, Result, Sample, fields};

const RATIO: Field =
    Field::option("RATIO", "Ratio of error variances", Kind::Number(Bounds::between(1e-100, 1e100)))
        .default("1")
        .help("The variance of y's errors divided by that of x's. 1 suits two instruments that are equally precise.");
const SIGMA_X: Field = Field::option("SIGMAX", "Known uncertainty of x", Kind::ColumnOrNumber)
    .help("A column or one number. With SIGMA for y, it gives York's line.");

pub static SPEC: Spec = Spec {
    keyword: "DEMING",
    aliases: &["YORK"],
    title: "Line with errors in x and y",
    summary: "Fits Deming's line from the ratio of the errors, or York's from known uncertainties.",
    example: "DEMING dist WITH speed RATIO=100",
    role: Role::Model,
    menu: Menu::Curves,
    slots: &[fields::RESPONSE, super::X],
    options: &[
        Group { title: "Errors", open: true, fields: &[RATIO, fields::SIGMA, SIGMA_X] },
        INTERVAL_GROUP,
        case_columns::OPTIONS,
    ],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let command = context.command;
    let mut sample = Sample::active(context.data);
    sample.require(context.column(&SIGMA_X)?);
    let x = Expr::name(command.name(&super::X).unwrap_or_default());
    let data = Rc::new(Observations::new(context, sample, command.expr(&fields::RESPONSE)?, &[x])?);
    data.sample.require_rows(3, "a line with standard errors")?;
    let sigma_x = uncertainties(context, &SIGMA_X, &data.sample)?;
    let (x, y) = (&data.inputs[0], &data.y);
    let line = fit(context, &data, sigma_x.as_deref().map(Vec::as_slice))?;

    let (names, formula) = (vec![INTERCEPT.to_owned(), x.name.clone()], Curve::Line.formula(0.0));
    let values = &line.estimates.values;
    let model = Rc::new(FormulaModel {
        data: data.clone(),
        expr: Expr::linear([(values[0], None), (values[1], Some(Expr::name(&x.name)))]),
        names,
        formula,
        estimates: line.estimates.clone(),
        limits: vec![residua_core::nonlinear::Parameter::FREE; 2],
        scatter: None,
        level: command.number(&fields::LEVEL) / 100.0,
    });
    let author = if sigma_x.is_some() { "York" } else { "Deming" };
    let mut output = Output::new(format!("{} on {}: {author}'s line", y.name, x.name));
    output.report.equations.push(Equation::new("", data.response.clone(), model.expr.clone()));
    data.notes().into_iter().for_each(|note| output.note(note));
    output.headline("n", y.len());
    let ordinary = Design::new([x.values.as_slice()], &y.values).weighted(data.weights.combined());
    let ordinary =
        ordinary.fit().ok().and_then(|fit| fit.coefficients()[0].zip(fit.coefficients()[1]));
    let error = line.estimates.covariance.standard_errors()[1].unwrap_or(0.0);
    output.report.summary.push(format!(
        "Allowing for errors in both variables, the slope is {} (± one standard error).",
        plus_or_minus(values[1], error)
    ));
    output.report.summary.extend(ordinary.map(|(_, slope)| {
        format!("Least squares, which takes {} as exact, gives {}.", x.name, significant(slope, 4))
    }));

    let residuals = Rc::new(standardised_residuals(&model, sigma_x.as_deref().map(Vec::as_slice)));
    let (drawn, bars, shown) = (model.clone(), sigma_x.clone(), residuals.clone());
    let parts =
        output.section("picture", "Fitted line", Visibility::Open).chart("curve", move |drawing| {
            let (x, y) = (&drawn.data.inputs[0], &drawn.data.y);
            let sigma = drawn.data.weights.sigma.as_deref().map(Vec::as_slice);
            let curve = fitted::Curve { sigma, label: author, ..fitted::Curve::new(&*drawn, x, y) };
            let across = bars.as_ref().filter(|bars| bars.len() <= MOST_ERROR_BARS).map(|bars| {
                let each = x.values.iter().zip(y.values.iter()).zip(bars.iter());
                Layer::intervals(each.map(|((x, y), s)| (*y, x - s, x + s))).ink(Ink::Data)
            });
            let (low, high) = residua_core::vector::range(&x.values);
            let plain = ordinary.map(|(a, b)| {
                let line = Layer::line([low, high].map(|x| (x, a + b * x)));
                line.label("Least squares").ink(Ink::Reference).dashed().backdrop()
            });
            Ok(curve.chart(drawing.selected)?.with_all(across).with_all(plain))
        });
    Residuals::add_main_chart(parts, &data.inputs, move || shown.clone());
    report::add_parameters(&mut output, &model);
    add_fit(context, &mut output, &data, &line);
    fitted::add_covariance(&mut output, &*model, Visibility::Folded);
    let intervals = command.choice(&fields::INTERVALS);
    output.model = Some(model.clone());
    case_columns::add_cases(context, &mut output, &data.sample, move || {
        case_columns::predictions(&*model, &residuals, intervals)
    })?;
    Ok(output)
}

fn fit(context: &Context<'_>, data: &Observations, sigma_x: Option<&[f64]>) -> Result<Line> {
    let (x, y) = (&data.inputs[0], &data.y);
    let line = match (sigma_x, &data.weights.sigma) {
        (None, None) => {
            errors_in_both::deming(&x.values, &y.values, context.command.number(&RATIO))
        }
        (Some(_), Some(_)) if context.command.has(&RATIO) => {
            return Err(Error::about(
                "RATIO",
                "SIGMA and SIGMAX already set the ratio. Leave RATIO out.",
            ));
        }
        (Some(of_x), Some(of_y)) => errors_in_both::york(&x.values, &y.values, of_x, of_y),
        _ => return Err(Error::new("York's line needs both SIGMA, for y, and SIGMAX, for x.")),
    };
    line.map_err(|_: Failure| {
        Error::new(format!(
            "No slope can be found: {} is constant or nearly so, or is unrelated to {}.",
            x.name, y.name
        ))
    })
}

/// With known uncertainties, each residual is judged against √(σy² + b²σx²).
fn standardised_residuals(model: &FormulaModel, sigma_x: Option<&[f64]>) -> Residuals {
    let mut residuals = model.residuals();
    if let Some((of_x, of_y)) = sigma_x.zip(model.data.weights.sigma.as_ref()) {
        let sd = |index: usize| libm::hypot(of_y[index], model.estimates.values[1] * of_x[index]);
        residuals.standardized =
            Rc::new(residuals.raw.iter().enumerate().map(|(i, e)| e / sd(i)).collect());
    }
    residuals
}

fn add_fit(context: &Context<'_>, output: &mut Output, data: &Observations, line: &Line) {
    let df = (data.y.len() - 2) as f64;
    let entries = vec![
        entry("n", data.y.len()),
        entry("n_missing", data.sample.missing()),
        entry("df_resid", df),
    ];
    output
        .section("fit", "Fit", Visibility::Open)
        .ready(Table::record("fit", "Fit", "model", entries));
    if data.weights.sigma.is_some() {
        report::add_chi_square(output, line.chi_square, df);
        let check = checks::uncertainties(line.chi_square, df);
        output
            .section("checks", "Checks", Visibility::Open)
            .blocks(move || Ok(vec![Block::Checks(vec![check.clone()])]));
        return;
    }
    let ratio = context.command.number(&RATIO);
    let of_x = (line.chi_square / df).sqrt();
    output.note(Note::information(format!(
        "The errors of {} are taken to have {} times the variance of those of {}, which puts their standard deviations at {} and {}. Standard errors are by the jackknife.",
        data.y.name,
        exact(ratio),
        data.inputs[0].name,
        significant(of_x * ratio.sqrt(), 3),
        significant(of_x, 3)
    )));
}
