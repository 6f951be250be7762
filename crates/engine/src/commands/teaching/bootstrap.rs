//! `BOOTSTRAP`: the latest model, refitted to resamples of its cases.

use residua_chart::{Chart, Histogram, Ink, Layer};
use residua_core::resample::Draws;
use residua_core::summary::Summary;
use residua_report::{Action, Format, Heading, Note, Row, Table, Visibility, cells, significant};

use super::refits::{self, Resampled};
use super::resampling::downcast;
use crate::design::INTERCEPT;
use crate::fitted::Coefficient;
use crate::language::{Bounds, Choice, Field, Group, Kind, Menu, Role, Spec};
use crate::linear::Linear;
use crate::linear::options::CLUSTER;
use crate::vocabulary::{heading, limits, percent};
use crate::words::{count, grouped};
use crate::{Context, Error, Output, Result, fields};

pub(super) const RESAMPLES: Field =
    Field::option("N", "Resamples", Kind::Number(Bounds::whole(100, 1_000_000))).default("10000");
pub(super) const METHOD: Field = Field::option(
    "METHOD",
    "Resample",
    Kind::Choice(&[Choice::new("CASES", "whole cases"), Choice::new("RESIDUALS", "residuals")]),
)
.default("CASES")
.help("Drawing residuals keeps the predictors as they are, but assumes that the errors are alike.");
const LEVEL: Field =
    Field { default: "", help: "In percent; without it, the model's own level.", ..fields::LEVEL };

pub static SPEC: Spec = Spec {
    keyword: "BOOTSTRAP",
    aliases: &[],
    title: "Bootstrap",
    summary: "Refits the latest model to resamples of its cases, for intervals that assume less.",
    example: "REGRESS dist WITH speed\nBOOTSTRAP N=2000 SEED=7",
    role: Role::FollowUp,
    menu: Menu::AfterFit,
    slots: &[],
    options: &[Group {
        title: "Resampling",
        open: true,
        fields: &[RESAMPLES, METHOD, LEVEL, fields::SEED],
    }],
};

/// With fewer cases or clusters than this, percentile intervals are clearly too narrow.
const FEW_UNITS: usize = 30;

pub fn run(context: &Context<'_>) -> Result<Output> {
    report(context, refits::resample(context)?)
}

fn report(context: &Context<'_>, resampled: Resampled) -> Result<Output> {
    let Resampled { coefficients, draws, units: (units, unit), notes, fan } = resampled;
    let asked = context.command.number(&RESAMPLES) as usize;
    let lost = lost_resamples(context, asked, draws.count())?;
    let level =
        context.command.optional_number(&LEVEL).map_or(fan.model.level(), |level| level / 100.0);
    let interval = |index| draws.interval(index, level).unwrap_or((f64::NAN, f64::NAN));
    let intervals: Vec<(f64, f64)> = (0..coefficients.len()).map(interval).collect();
    // The constant comes last, as it is seldom what is wanted.
    let mut shown: Vec<usize> = (0..coefficients.len()).collect();
    shown.sort_by_key(|&index| coefficients[index].name == INTERCEPT);

    let mut output = Output::new(format!("{} resamples of {}", grouped(asked), count(units, unit)));
    let (name, (low, high)) = (&coefficients[shown[0]].name, intervals[shown[0]]);
    let (low, high, middle) = (significant(low, 4), significant(high, 4), percent(level));
    output.headline_as(
        Heading::new("interval", format!("{middle} interval for {name}"), Format::Text),
        format!("{low} to {high}"),
    );
    output.headline("p", draws.p(shown[0]));
    output.report.summary.push(format!(
        "Each resample draws {} from the data, with replacement, and is fitted as the data were. The middle {middle} of their estimates for {name} run from {low} to {high}.",
        count(units, unit)
    ));
    output.report.notes.extend(notes.into_iter().chain(lost));
    if units < FEW_UNITS {
        output.note(Note::warning(format!(
            "With only {}, bootstrap intervals tend to be too narrow.",
            count(units, unit)
        )));
    }
    output.note(
        Note::information(format!("Seed {}.", super::seed(context)))
            .offering(super::draw_again(context)),
    );

    let table = table(&coefficients, &draws, &intervals, level);
    let parts = output.section("bootstrap", "Bootstrap", Visibility::Open);
    fan.add(parts, &draws, "resamples");
    let views = shown.iter().map(|&index| coefficients[index].name.clone()).collect();
    parts.charts("distribution", views, move |drawing| {
        let index = shown[drawing.view];
        Ok(distribution(&coefficients[index], &draws.0[index], intervals[index], level))
    });
    parts.ready(table);
    Ok(output)
}

fn lost_resamples(context: &Context<'_>, asked: usize, fitted: usize) -> Result<Option<Note>> {
    let lost = format!(
        "{} of the {} resamples could not be fitted, as happens when one misses a rare level or value",
        grouped(asked - fitted),
        grouped(asked)
    );
    let is_ordinary = downcast::<Linear>(context.model()?)
        .is_some_and(|model| model.robust.is_none() && !model.command.has(&CLUSTER));
    if 2 * fitted < asked {
        let advice = if is_ordinary { "Use METHOD=RESIDUALS, or simplify" } else { "Simplify" };
        return Err(Error::new(format!("{lost}. {advice} the model.")));
    }
    let text = format!("{lost}. They are left out.");
    let note =
        if 100 * (asked - fitted) > asked { Note::warning(text) } else { Note::information(text) };
    let remedy =
        is_ordinary.then(|| Action::new("Resample residuals instead").set(METHOD.key, "RESIDUALS"));
    Ok((fitted < asked).then(|| remedy.into_iter().fold(note, Note::offering)))
}

fn table(
    coefficients: &[Coefficient],
    draws: &Draws,
    intervals: &[(f64, f64)],
    level: f64,
) -> Table {
    let own = |key, label: &str, help: &str| Heading {
        help: help.into(),
        ..heading(key).labelled(label)
    };
    let [lower, upper] = limits(level);
    let headings = vec![
        heading("estimate"),
        own("bias", "Bias", "The mean of the resamples' estimates, less the data's."),
        own("se", "Bootstrap SE", "The standard deviation of the resamples' estimates."),
        own("model_se", "Model's SE", "The standard error that the model itself gives."),
        lower,
        upper,
        own("p", "p", "Twice the share of resamples on the far side of zero."),
    ];
    let row = |(index, coefficient): (usize, &Coefficient)| {
        let (spread, (low, high)) = (Summary::of(&draws.0[index], None), intervals[index]);
        let bias = spread.as_ref().zip(coefficient.estimate).map(|(spread, own)| spread.mean - own);
        let se = spread.and_then(|spread| spread.sd);
        Row::new(
            &coefficient.name,
            cells![coefficient.estimate, bias, se, coefficient.se, low, high, draws.p(index)],
        )
    };
    Table::new("bootstrap", "Percentile intervals", "Term", headings)
        .with_rows(coefficients.iter().enumerate().map(row))
}

fn distribution(
    coefficient: &Coefficient,
    values: &[f64],
    (low, high): (f64, f64),
    level: f64,
) -> Chart {
    let (name, label) = (&coefficient.name, format!("Middle {}", percent(level)));
    Chart::new(format!("Estimates for {name}"), "Estimate in a resample", "Resamples")
        .describe(format!(
            "A histogram. {label}: {} to {}.",
            significant(low, 4),
            significant(high, 4)
        ))
        .with(Histogram::new(values).layer())
        .with_all(coefficient.estimate.map(|own| Layer::vline(own).ink(Ink::Fit).label("The data")))
        .with_all([low, high].map(|end| Layer::vline(end).ink(Ink::Warning).dashed().label(&label)))
}
