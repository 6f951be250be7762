//! `TWOSTAGE`: two-stage least squares, for predictors that are correlated with the errors.

use std::rc::Rc;

use residua_core::distributions::FTest;
use residua_core::two_stage::{Failure, Problem, TwoStage};
use residua_report::{
    Block, Check, Format, Heading, Note, Row, Table, Visibility, cells, p_statement, plus_or_minus,
    significant,
};

use super::term_model::{Errors, TermModel};
use crate::design::{Frame, Predictor};
use crate::fitted::case_columns;
use crate::fitted::checks::{check, judge};
use crate::language::{Field, Group, Kind, Menu, Role, Spec};
use crate::linear::options::{ERRORS, INTERVAL_GROUP};
use crate::vocabulary::{entry, heading, headings};
use crate::words::{count, list};
use crate::{Context, Error, Output, Result, fields, fitted};

/// Staiger and Stock's rule of thumb for the first-stage F.
const WEAK: f64 = 10.0;

const INSTRUMENTS: Field = Field::slot("instruments", "Instruments", Kind::Terms)
    .after(&["INSTRUMENTS"])
    .help("The outside instruments and every exogenous predictor. A predictor not listed here is endogenous.");

pub static SPEC: Spec = Spec {
    keyword: "TWOSTAGE",
    aliases: &[],
    title: "Two-stage least squares",
    summary: "Uses instruments to estimate the effect of predictors that are correlated with the errors.",
    example: "TWOSTAGE dist ~ speed INSTRUMENTS (speed > 15)",
    role: Role::Model,
    menu: Menu::OtherModels,
    slots: &[fields::RESPONSE, fields::TERMS, INSTRUMENTS],
    options: &[
        Group { title: "Errors", open: true, fields: &[ERRORS] },
        super::WEIGHTS,
        INTERVAL_GROUP,
        case_columns::OPTIONS,
    ],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let (frame, instruments) = frames(context)?;
    let (own, outside) = (&frame.schema.predictors, &instruments.schema.predictors);
    let lacks = |all: &[Predictor], one: &Predictor| !all.iter().any(|other| is_same(other, one));
    let excluded: Vec<usize> = (0..outside.len()).filter(|&j| lacks(own, &outside[j])).collect();
    let problem = Problem {
        model: frame.design(&frame.response.values),
        endogenous: (0..own.len()).filter(|&j| lacks(outside, &own[j])).collect(),
        excluded: excluded.iter().map(|&j| (&instruments.matrix.columns[j]).into()).collect(),
    };
    let names = |all: &[Predictor], some: &[usize]| {
        list(&some.iter().map(|&j| &all[j].name).collect::<Vec<_>>(), "and")
    };
    let endogenous = names(own, &problem.endogenous);
    if problem.endogenous.is_empty() {
        return Err(Error::new(
            "Every predictor is among the instruments, so this is ordinary least squares. Leave the endogenous ones out of INSTRUMENTS.",
        ));
    }
    let fit = problem.fit().map_err(|failure| explain(failure, &frame, &endogenous))?;
    let covariance = match context.command.choice(&ERRORS) {
        "HC3" => problem.hc3(&fit, frame.weights.frequencies()).ok_or_else(|| {
            Error::about("SE", "HC3 errors are undefined, because a case has leverage 1.")
        })?,
        _ => fit.covariance(),
    };
    let (df, scatter) = (fit.second.df_residual(), fit.sigma());
    let model = Rc::new(TermModel {
        frame: frame.clone(),
        response: frame.response_expr.clone(),
        estimates: fit.second.coefficients().to_vec(),
        errors: Some(Errors { covariance, df, scatter, fit: fit.second.clone() }),
        link: None,
        level: context.command.number(&fields::LEVEL) / 100.0,
    });

    let mut output = Output::new(format!("{} on {}", frame.response.name, frame.schema.in_words()));
    output.report.equations.extend(model.equation(frame.response_expr.clone()));
    output.report.notes = model.notes();
    output.note(Note::information(format!(
        "Endogenous: {endogenous}. Outside instruments: {}.",
        names(outside, &excluded)
    )));
    output.model = Some(model.clone());
    let weakest =
        fit.first.iter().filter_map(|stage| Some(stage.excluded.test?.f)).reduce(f64::min);
    output.headline_as(heading("f").labelled("First-stage F"), weakest);
    output.headline("see", scatter);
    output.headline("n", frame.weights.observations);
    if let Some(f) = weakest.filter(|&f| f < WEAK) {
        output.note(Note::warning(format!(
            "The instruments are weak (first-stage F = {}, below {WEAK}): the estimates lean towards least squares, and their intervals cannot be trusted.",
            significant(f, 3)
        )));
    }
    output.report.summary = summary(&model, &fit);
    add_tables(&mut output, &model, &problem, &fit);
    model.add_residuals(context, &mut output, scatter)?;
    fitted::add_covariance(&mut output, &*model, Visibility::OnRequest);
    Ok(output)
}

/// The frames of the model and of the instruments, on the rows that are complete in both.
fn frames(context: &Context<'_>) -> Result<(Frame, Frame)> {
    let (command, first) = (context.command, super::numeric_frame(context)?);
    let y = command.expr(&fields::RESPONSE)?;
    let instruments =
        Frame::within(context, y, command.blocks(&INSTRUMENTS), first.sample.clone())?;
    let frame = match instruments.sample.len() == first.sample.len() {
        true => first,
        false => {
            Frame::within(context, y, command.blocks(&fields::TERMS), instruments.sample.clone())?
        }
    };
    frame.require_cases(1)?;
    super::require_response(&frame.response)?;
    Ok((frame, instruments))
}

/// `a:b` is the same column as `b:a`.
fn is_same(a: &Predictor, b: &Predictor) -> bool {
    let parts = |predictor: &Predictor| {
        let mut parts: Vec<String> = predictor.name.split(':').map(Into::into).collect();
        parts.sort();
        parts
    };
    a.name.len() == b.name.len() && parts(a) == parts(b)
}

fn explain(failure: Failure, frame: &Frame, endogenous: &str) -> Error {
    Error::new(match failure {
        Failure::Fit(residua_core::least_squares::FitError::PredictorNotFinite(_)) => {
            "A predictor or an instrument has values too large to compute with. Rescale it.".into()
        }
        Failure::Fit(error) => return frame.explain(error),
        Failure::TooFewInstruments { endogenous: needed, excluded } => format!(
            "The model is not identified: it has {} ({endogenous}) but {} from outside it. List the exogenous predictors among the INSTRUMENTS too.",
            count(needed, "endogenous predictor"),
            count(excluded, "usable instrument")
        ),
        Failure::NotIdentified(index) => format!(
            "The model is not identified: the instruments say nothing about {} that they do not say about the other terms.",
            frame.schema.predictors[index].name
        ),
        Failure::TooFewRows => {
            "There are too few rows: it takes more of them than there are instruments.".into()
        }
    })
}

fn summary(model: &TermModel, fit: &TwoStage) -> Vec<String> {
    let (coefficients, offset) = (model.coefficients(), usize::from(model.frame.schema.intercept));
    let sentence = |index: usize| {
        let (own, ordinary) = (&coefficients[index], fit.ordinary.coefficients()[index]?);
        Some(format!(
            "The coefficient of {} is {}, where least squares gives {}.",
            own.name,
            plus_or_minus(own.estimate?, own.se?),
            significant(ordinary, 4)
        ))
    };
    let caveat = "That holds if the instruments are related to the response only through the predictors, which the data cannot confirm.";
    let each = fit.first.iter().take(2).filter_map(|stage| sentence(stage.predictor + offset));
    each.chain([caveat.into()]).collect()
}

fn add_tables(output: &mut Output, model: &TermModel, problem: &Problem, fit: &TwoStage) {
    let (frame, df) = (&model.frame, fit.second.df_residual());
    let mut table = fitted::coefficient_table(&model.coefficients(), df, model.level);
    table.headings.push(heading("ols_estimate"));
    for (row, ordinary) in table.rows.iter_mut().zip(fit.ordinary.coefficients()) {
        row.cells.push((*ordinary).into());
    }
    output.section("coefficients", "Coefficients", Visibility::Open).ready(table);

    let f_cells = |test: Option<FTest>| {
        cells![test.map(|t| t.f), test.map(|t| t.df1), test.map(|t| t.df2), test.map(|t| t.p())]
    };
    let degrees = || vec![heading("df"), heading("df_resid"), heading("p")];
    let stages = fit.first.iter().map(|stage| {
        let cells = [cells![stage.r2, stage.partial_r2], f_cells(stage.excluded.test)].concat();
        Row::new(&frame.schema.predictors[stage.predictor].name, cells)
    });
    let partial = Heading {
        help: "The share of what the exogenous predictors leave that the outside instruments account for.".into(),
        ..heading("partial_r2")
    };
    let columns = [vec![heading("r2"), partial, heading("f")], degrees()].concat();
    let first = Table::new("first_stage", "First stage", "Predictor", columns)
        .with_rows(stages)
        .with_footnote("F tests the outside instruments, and assumes equal variance.");
    let (hausman, sargan) =
        (problem.endogeneity(fit).and_then(|t| t.test), problem.overidentification(fit));
    let mut tests = Table::new(
        "tests",
        "Specification tests",
        "Test",
        [headings(&["statistic"]), degrees()].concat(),
    )
    .with_rows([Row::new("wu_hausman", f_cells(hausman)).labelled("Wu-Hausman F")])
    .with_rows(sargan.map(|test| {
        Row::new("sargan", cells![test.statistic, fit.surplus, None::<f64>, test.p])
            .labelled("Sargan χ²")
    }))
    .with_footnote(
        "A small Wu-Hausman p says that least squares is biased, so the instruments are needed.",
    );
    tests
        .footnotes
        .extend(sargan.map(|_| "A small Sargan p says that the instruments disagree.".into()));
    output.section("first_stage", "Instruments", Visibility::Open).ready(first).ready(tests);

    let r2 = Heading {
        help: "1 − SSE/SST. With instruments it is not maximised, and can be negative.".into(),
        ..Heading::new("r2", "R²", Format::Decimals(4))
    };
    let entries = vec![
        entry("n", frame.weights.observations),
        entry("n_missing", frame.sample.missing()),
        (r2, (1.0 - fit.sse / fit.ordinary.sst()).into()),
        entry("see", fit.sigma()),
        entry("sse", fit.sse),
        entry("df_resid", df),
    ];
    output
        .section("fit", "Fit", Visibility::Open)
        .ready(Table::record("fit", "Fit", "model", entries));
    if let Some(test) = sargan {
        let agreement = agreement(test.p);
        output
            .section("checks", "Checks", fitted::checks::visibility(4 * frame.sample.len()))
            .blocks(move || Ok(vec![Block::Checks(vec![agreement.clone()])]));
    }
}

fn agreement(p: f64) -> Check {
    let finding = match p < 0.05 {
        true => "The instruments give different answers, so at least one is not valid",
        false => "There is no clear sign that the instruments disagree",
    };
    let check = check("Instruments agree", "A concern if Sargan's test gives p < 0.05.", None);
    judge(check, p < 0.05, format!("{finding} ({}).", p_statement(p)), Vec::new())
}
