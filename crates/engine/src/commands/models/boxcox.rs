//! `BOXCOX`: the power of y that a linear model fits best.

use std::rc::Rc;

use residua_chart::{Chart, Ink, Layer};
use residua_core::boxcox::{Estimate, LIMIT, Profile};
use residua_core::distributions::chi_square_upper;
use residua_core::scalar::spaced;
use residua_core::transform::Transform;
use residua_core::vector;
use residua_report::{
    Action, Expr, Format, Heading, Mark, Note, Operator, Row, Table, Visibility, cells, exact,
    significant,
};

use crate::commands::model;
use crate::design::Frame;
use crate::language::{Command, Group, Menu, Role, Spec, Value};
use crate::vocabulary::{heading, limits, percent};
use crate::{Context, Error, Output, Result, fields, fitted};

/// The simple powers and their names.
const POWERS: [(f64, &str); 9] = [
    (-2.0, "reciprocal square"),
    (-1.0, "reciprocal"),
    (-0.5, "reciprocal square root"),
    (0.0, "logarithm"),
    (1.0 / 3.0, "cube root"),
    (0.5, "square root"),
    (1.0, "original scale"),
    (2.0, "square"),
    (3.0, "cube"),
];

pub static SPEC: Spec = Spec {
    keyword: "BOXCOX",
    aliases: &[],
    title: "Box-Cox transformation",
    summary: "Finds the power of y that the model fits best, by maximum likelihood.",
    example: "BOXCOX dist ~ speed",
    role: Role::Summary,
    menu: Menu::OtherModels,
    slots: &[fields::RESPONSE, fields::TERMS],
    options: &[
        Group {
            title: "Results",
            open: true,
            fields: &[fields::LEVEL, fields::SAVE, fields::SAVE_AS],
        },
        super::WEIGHTS,
    ],
};

struct Search {
    frame: Frame,
    command: Command,
    /// What is added to y to make it positive.
    shift: f64,
    positive: Vec<f64>,
}

impl Search {
    fn with_profile<T>(&self, action: impl FnOnce(&Profile) -> T) -> Result<T> {
        let design = self.frame.design(&self.positive);
        let profile = Profile::new(&design, self.frame.weights.frequencies());
        Ok(action(&profile.map_err(|error| self.frame.explain(error))?))
    }

    /// A power of y as one would write it.
    fn written(&self, power: f64) -> Expr {
        let y = self.frame.response_expr.clone().shifted(self.shift);
        let reciprocal = |below: Expr| Expr::Number(1.0).binary(Operator::Divide, below);
        match power {
            -1.0 => reciprocal(y),
            -0.5 => reciprocal(Expr::call("sqrt", y)),
            0.0 => Expr::call("log", y),
            0.5 => Expr::call("sqrt", y),
            1.0 => self.frame.response_expr.clone(),
            _ if power == 1.0 / 3.0 => y.binary(Operator::Power, reciprocal(Expr::Number(3.0))),
            _ => y.binary(Operator::Power, Expr::Number(power)),
        }
    }

    /// Adds the same model of the transformed y.
    fn applying(&self, power: f64) -> Action {
        let y = self.written(power);
        let label = format!("Fit {}", y.pretty());
        let mut fit = self.command.recast(&model::SPEC).with(&fields::RESPONSE, Value::Expr(y));
        // The terms are spelt out, since `.` would take in a column that this step saves.
        let terms = self.frame.formula.terms.iter().map(|term| term.written()).collect();
        fit.put(&fields::TERMS, Some(Value::Blocks(vec![crate::language::Block::entering(terms)])));
        fit.put(&fields::SAVE, None);
        Action::new(label).add_command(fit.to_string())
    }
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let frame = super::numeric_frame(context)?;
    if !frame.schema.intercept {
        return Err(Error::new(
            "BOXCOX needs the constant: without it the power depends on y's units.",
        ));
    }
    frame.require_cases(2)?;
    frame.design(&frame.response.values).fit_quickly().map_err(|error| frame.explain(error))?;
    let shift = Transform::new(0.0, vector::range(&frame.response.values).0).shift;
    let positive = frame.response.values.iter().map(|y| y + shift).collect();
    let search = Rc::new(Search { frame, command: context.command.clone(), shift, positive });
    let (frame, level) = (&search.frame, context.command.number(&fields::LEVEL) / 100.0);
    let best = search.with_profile(|profile| profile.estimate(level, &**context.progress))?;
    let y = &frame.response.name;
    if !best.log_likelihood.is_finite() {
        return Err(Error::new(format!(
            "The model fits a power of {y} exactly (λ = {}), so there is no likelihood to compare.",
            significant(best.lambda, 3)
        )));
    }

    let mut output = Output::new(format!("{y} on {}", frame.schema.in_words()));
    output.report.notes = frame.notes();
    if shift != 0.0 {
        output.note(Note::warning(format!(
            "{y} is not always above 0, so {} is added to it first. The best power depends on that shift.",
            exact(shift)
        )));
    }
    if best.lambda.abs() > LIMIT - 1e-3 {
        output.note(Note::warning(format!(
            "The likelihood is still rising at λ = {}, where the search ends. A power is unlikely to be the remedy.",
            significant(best.lambda, 2)
        )));
    }
    let lambda = Heading::new("estimate", "Power λ", Format::Decimals(3));
    output.headline_as(lambda.clone(), best.lambda);
    output.headline("n", frame.weights.observations);
    let (power, advice) = recommend(&best, y);
    let interval = best.lower.zip(best.upper).map(|(lower, upper)| {
        format!(
            ", with a {} interval of {} to {}",
            percent(level),
            significant(lower, 3),
            significant(upper, 3)
        )
    });
    let opening = format!(
        "The best power of {y} is {}{}.",
        significant(best.lambda, 3),
        interval.unwrap_or_default()
    );
    output.report.summary.push(opening);
    output.note(Note::information(advice).offering(search.applying(power)));

    let (drawn, listed) = (search.clone(), search.clone());
    let columns = [lambda.clone()]
        .into_iter()
        .chain(limits(level).map(|h| Heading { format: lambda.format, ..h }));
    let estimate = Table::new("boxcox", "Best power", "", columns.collect()).with_rows([Row::new(
        "lambda",
        cells![best.lambda, best.lower, best.upper],
    )
    .labelled(y)]);
    output
        .section("picture", "Profile likelihood", Visibility::Open)
        .chart("profile", move |_| drawn.with_profile(|profile| chart(profile, &best, level)))
        .ready(estimate);
    output
        .section("powers", "Simple powers", Visibility::Open)
        .table(move || powers(&listed, &best, power));
    if context.command.flag(&fields::SAVE) {
        let values = crate::evaluate::evaluate(&search.written(power), &frame.sample)?.values;
        fitted::save_columns(context, &mut output, vec![("transformed".into(), values.to_vec())]);
    }
    Ok(output)
}

/// No change if the interval allows that; otherwise the nearest simple power within it, or failing
/// that the estimate itself.
fn recommend(best: &Estimate, y: &str) -> (f64, String) {
    let allowed = best.lower.unwrap_or(-LIMIT)..=best.upper.unwrap_or(LIMIT);
    // The cube root is the least familiar, so it is kept for when nothing else will do.
    let distance = |power: f64| (power - best.lambda).abs() + f64::from(power == 1.0 / 3.0) * LIMIT;
    let within = POWERS.into_iter().filter(|(power, _)| allowed.contains(power));
    match within.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))) {
        _ if allowed.contains(&1.0) => {
            (1.0, format!("The interval includes 1, so {y} can stay as it is."))
        }
        Some((power, name)) => {
            (power, format!("The nearest simple power in the interval is the {name}."))
        }
        None => {
            let rounded = (best.lambda * 100.0).round() / 100.0;
            (
                rounded,
                "No simple power lies in the interval; the table below shows the nearest.".into(),
            )
        }
    }
}

fn chart(profile: &Profile, best: &Estimate, level: f64) -> Chart {
    let (lower, upper) = (best.lower.unwrap_or(-LIMIT), best.upper.unwrap_or(LIMIT));
    let margin = (upper - lower).max(1e-3);
    let (from, to) = ((lower - margin).max(-LIMIT), (upper + margin).min(LIMIT));
    let points = spaced(from, to, 40).map(|lambda| (lambda, profile.log_likelihood(lambda)));
    let interval = Layer::intervals([(best.cut_off, lower, upper)]).ink(Ink::Data);
    Chart::new("Profile likelihood of the power", "Power λ", "Log-likelihood")
        .describe("The interval holds the powers whose likelihood is near the highest.")
        .with(Layer::line(points))
        .with(Layer::vline(best.lambda).dashed())
        .with(interval.label(format!("{} interval", percent(level))))
}

fn powers(search: &Search, best: &Estimate, chosen: f64) -> Result<Table> {
    let likelihoods =
        search.with_profile(|profile| POWERS.map(|(power, _)| profile.log_likelihood(power)))?;
    let row = |((power, _), likelihood): ((f64, &str), f64)| {
        let statistic = 2.0 * (best.log_likelihood - likelihood).max(0.0);
        let p = statistic.is_finite().then(|| chi_square_upper(statistic, 1.0));
        Row::new(exact((power * 1e3).round() / 1e3), cells![power, likelihood, statistic, p])
            .labelled(search.written(power).pretty())
            .marked_if(power == chosen, Mark::Best)
            .on_click(search.applying(power))
    };
    let columns = vec![
        Heading::new("power", "λ", Format::Decimals(2)),
        heading("loglik"),
        heading("lr_chi_square"),
        heading("p"),
    ];
    Ok(Table::new("powers", "Simple powers", "Response", columns)
        .with_rows(POWERS.into_iter().zip(likelihoods).map(row))
        .with_footnote("A small p says that the power fits clearly worse than the best one."))
}
