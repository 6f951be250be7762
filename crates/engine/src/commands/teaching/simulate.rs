//! `SIMULATE`: many samples from a known curve, and how often their intervals cover the truth.

use std::rc::Rc;

use residua_chart::{Axis, Chart, Histogram, Ink, Layer};
use residua_core::random::Random;
use residua_core::simulation::{Attempt, Estimator, PROBE, Study};
use residua_core::{summary, vector};
use residua_report::{Action, Format, Heading, Note, Row, Table, Visibility, cells, significant};

use super::population::{self, SIZE, Z};
use super::{FAN_LINES, generate};
use crate::design::INTERCEPT;
use crate::language::{Bounds, Choice, Field, Group, Kind, Menu, Role, Spec};
use crate::vocabulary::percent;
use crate::words::{count, grouped, list};
use crate::{Command, Context, Error, Output, Result, fields};

const SAMPLES: Field =
    Field::option("SAMPLES", "Samples", Kind::Number(Bounds::whole(1, 100_000))).default("1000");
const FIT: Field = Field::option(
    "FIT",
    "Fit each by",
    Kind::Choice(&[
        Choice::new("ORDINARY", "least squares"),
        Choice::new("HC3", "least squares, HC3 errors"),
        Choice::new("ROBUST", "robust fit"),
    ]),
)
.default("ORDINARY");
const STRAIGHT: Field = Field::switch("STRAIGHT", "Fit a straight line to a curve")
    .help("Leaves x² out of the model, although the truth has it.");

pub static SPEC: Spec = Spec {
    keyword: "SIMULATE",
    aliases: &[],
    title: "Simulation",
    summary: "Fits many samples from a known curve, and counts the intervals that cover the truth.",
    example: "SIMULATE N=30 FAN=10",
    role: Role::Summary,
    menu: Menu::Teaching,
    slots: &[],
    options: &[
        population::TRUTH,
        population::ERRORS,
        population::SECOND,
        Group {
            title: "The fits",
            open: true,
            fields: &[SAMPLES, FIT, STRAIGHT, fields::LEVEL, fields::SEED],
        },
    ],
};

/// A count of covering intervals this many standard errors from its level is not chance.
const SURPRISE: f64 = 3.0;
/// x's place among the targets.
const SLOPE: usize = 1;

/// Something that each sample gives an interval for.
struct Target {
    key: &'static str,
    label: String,
    attempts: Vec<Attempt>,
}

impl Target {
    fn covered(&self) -> usize {
        self.attempts.iter().filter(|attempt| attempt.covers()).count()
    }

    fn coverage(&self) -> f64 {
        self.covered() as f64 / self.attempts.len() as f64
    }

    fn values(&self, value: fn(&Attempt) -> f64) -> Vec<f64> {
        self.attempts.iter().map(value).collect()
    }

    /// `None` for a new case, which differs from sample to sample.
    fn truth(&self) -> Option<f64> {
        (self.key != "new_case").then(|| self.attempts[0].truth)
    }
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let (command, study) = (context.command, study(context.command));
    // Of an ordinary fit's cost for each case, most goes on drawing three normal values.
    let cost = if study.estimator == Estimator::Robust { 20_000.0 } else { 2500.0 };
    let plan = super::plan(context, &SAMPLES, study.size as f64 * cost, 24)?;
    let coefficients = study.fitted([
        (INTERCEPT, "Intercept"),
        ("x", "Slope of x"),
        ("x^2", "Coefficient of x²"),
        ("z", "Slope of z"),
    ]);
    let at = format!("at x = {PROBE}{}", if command.choice(&Z) == "NONE" { "" } else { ", z = 0" });
    let predictions =
        [("curve", format!("The curve {at}")), ("new_case", format!("A new case {at}"))];
    let names = coefficients.into_iter().map(|(key, label)| (key, label.into())).chain(predictions);
    let targets: Rc<[Target]> = names
        .zip(study.run(plan))
        .map(|((key, label), attempts)| Target { key, label, attempts })
        .collect();
    let (slope, fitted) = (&targets[SLOPE], targets[SLOPE].attempts.len());
    if fitted == 0 {
        return Err(Error::new("No sample could be fitted. Use more cases or more noise."));
    }

    let mut output =
        Output::new(format!("{} of {}", count(plan.repeats, "sample"), count(study.size, "case")));
    output.report.equations.push(population::equation(&study.population));
    let text = |label: String| Heading::new("", label, Format::Text);
    output.headline_as(
        text(format!("{} intervals that cover the slope", percent(study.level))),
        format!("{} of {}", grouped(slope.covered()), grouped(fitted)),
    );
    output.headline_as(text("Coverage".into()), format!("{:.1}%", 100.0 * slope.coverage()));
    output.report.summary = verdict(&study, &targets);
    output.report.notes.extend(population::unused_options(command));
    if fitted < plan.repeats {
        let lost = count(plan.repeats - fitted, "sample");
        output.note(Note::information(format!(
            "{lost} could not be fitted, and the counts leave them out."
        )));
    }
    let seed = Note::information(format!("Seed {}.", plan.seed));
    output.note(seed.offering(super::draw_again(context)).offering(first_as_data(command, &study)));

    let seed = plan.seed;
    // The slope is shown first.
    let mut views: Vec<String> = targets.iter().map(|target| target.label.clone()).collect();
    views.swap(0, SLOPE);
    let viewed = |view: usize| if view > SLOPE { view } else { SLOPE - view };
    let [for_intervals, for_fan, for_histogram] = [(); 3].map(|()| targets.clone());
    output
        .section("picture", "Picture", Visibility::Open)
        .charts("intervals", views.clone(), move |drawing| {
            Ok(intervals(&for_intervals[viewed(drawing.view)]))
        })
        .chart("fan", move |_| Ok(fan(&study, &for_fan, seed)));
    output.section("coverage", "Coverage", Visibility::Open).ready(table(&targets));
    output.section("distribution", "Sampling distribution", Visibility::Open).charts(
        "distribution",
        views,
        move |drawing| Ok(distribution(&for_histogram[viewed(drawing.view)])),
    );
    Ok(output)
}

fn study(command: &Command) -> Study {
    let population = population::read(command);
    Study {
        population,
        size: command.number(&SIZE) as usize,
        fits_square: population.curvature != 0.0 && !command.flag(&STRAIGHT),
        fits_z: command.choice(&Z) == "FITTED",
        estimator: match command.choice(&FIT) {
            "HC3" => Estimator::Sandwich,
            "ROBUST" => Estimator::Robust,
            _ => Estimator::Ordinary,
        },
        level: command.number(&fields::LEVEL) / 100.0,
    }
}

fn first_as_data(command: &Command, study: &Study) -> Action {
    let x = if study.fits_square { "poly(x, 2)" } else { "x" };
    let z = if study.fits_z { " + z" } else { "" };
    let option = match study.estimator {
        Estimator::Ordinary => "",
        Estimator::Sandwich => " SE=HC3",
        Estimator::Robust => " ROBUST=Y",
    };
    Action::new("Analyse the first sample")
        .add_command(command.recast(&generate::SPEC).to_string())
        .add_command(format!("MODEL y ~ {x}{z}{option}"))
}

fn verdict(study: &Study, targets: &[Target]) -> Vec<String> {
    let (slope, level, truth) = (&targets[SLOPE], study.level, &study.population);
    let leeway = SURPRISE * (level * (1.0 - level) / slope.attempts.len() as f64).sqrt();
    let promise = percent(level);
    let mut sentences = vec![match slope.coverage() - level {
        gap if gap < -leeway => format!(
            "The slope's intervals miss the truth more often than their {promise} promises."
        ),
        gap if gap > leeway => format!(
            "The slope's intervals cover the truth more often than {promise}: they are wider than they need be."
        ),
        _ => format!(
            "The slope's intervals cover the truth about as often as their {promise} promises."
        ),
    }];
    let falls_short =
        |target: &&Target| target.key != slope.key && target.coverage() < level - leeway;
    let short: Vec<String> =
        targets.iter().filter(falls_short).map(|target| target.label.to_lowercase()).collect();
    if !short.is_empty() {
        sentences.push(format!("Coverage falls short for: {}.", list(&short, "and")));
    }
    if !study.fits_z && truth.z_slope * truth.correlation != 0.0 {
        let aim = significant(truth.slope + truth.z_slope * truth.correlation, 4);
        sentences.push(format!(
            "With z left out, x takes the credit for part of it, so the estimates centre on {aim}."
        ));
    }
    sentences
}

fn table(targets: &[Target]) -> Table {
    let number = |key, label| Heading::new(key, label, Format::Significant);
    let headings = vec![
        number("truth", "Truth"),
        number("mean", "Mean estimate"),
        Heading {
            help: "How much the estimates really vary.".into(),
            ..number("sd", "SD of estimates")
        },
        Heading { help: "How much the fits say that they vary.".into(), ..number("se", "Mean SE") },
        Heading::new("covered", "Covered", Format::Exact),
        Heading::new("coverage", "Coverage, %", Format::Decimals(1)),
    ];
    let row = |target: &Target| {
        let (estimates, se) =
            (target.values(|a| a.estimate), summary::mean(&target.values(|a| a.se)));
        let sd = summary::sd(&target.values(|a| a.estimate - a.truth));
        let cells = cells![
            target.truth(),
            summary::mean(&estimates),
            sd,
            se,
            target.covered() as f64,
            100.0 * target.coverage()
        ];
        Row::new(target.key, cells).labelled(&target.label)
    };
    Table::new("coverage", "Coverage", "Interval for", headings).with_rows(targets.iter().map(row))
}

fn intervals(target: &Target) -> Chart {
    let shown = || (1u32..).map(f64::from).zip(target.attempts.iter().take(FAN_LINES));
    let those = |covers: bool| shown().filter(move |(_, attempt)| attempt.covers() == covers);
    let bars = |covers| {
        those(covers).map(|(at, a)| [(at, a.estimate - a.margin), (at, a.estimate + a.margin)])
    };
    let (hits, misses) =
        (format!("{} cover", those(true).count()), format!("{} miss", those(false).count()));
    let truth = match target.truth() {
        Some(truth) => Layer::hline(truth).ink(Ink::Fit).label("Truth"),
        None => Layer::points(shown().map(|(at, attempt)| (at, attempt.truth)))
            .ink(Ink::Fit)
            .label("The new case"),
    };
    Chart::new(
        format!("The first {}", count(shown().count(), "interval")),
        Axis::integer("Sample"),
        &target.label,
    )
    .describe(format!("Of these intervals, {hits} the truth and {misses} it."))
    .with(Layer::segments(bars(true)).ink(Ink::Data).label(hits))
    .with(Layer::segments(bars(false)).ink(Ink::Warning))
    .with(
        Layer::points(those(false).map(|(at, attempt)| (at, attempt.estimate)))
            .ink(Ink::Warning)
            .label(misses),
    )
    .with(truth)
}

fn fan(study: &Study, targets: &[Target], seed: u64) -> Chart {
    const REACH: f64 = 2.5;
    let first = study.population.sample(study.size, &mut Random::new(seed));
    let fit = |sample: usize| {
        let values: Vec<f64> =
            targets.iter().map(|target| target.attempts[sample].estimate).collect();
        let grid = (-10..=10).map(|step| REACH * f64::from(step) / 10.0);
        Layer::line(grid.map(|x| (x, vector::dot(&study.row(x), &values))))
            .ink(Ink::Ghost)
            .label("Fits")
            .backdrop()
    };
    Chart::new("The truth and the fits", "x", "y")
        .describe("The true curve, the first sample, and the samples' fits as faint lines.")
        .with_all((0..targets[SLOPE].attempts.len().min(FAN_LINES)).map(fit))
        .with(Layer::points(first.x.into_iter().zip(first.y)).label("First sample"))
        .with(Layer::curve(-REACH, REACH, |x| study.population.mean(x, 0.0)).label("Truth"))
}

fn distribution(target: &Target) -> Chart {
    Chart::new("The estimates of all the samples", &target.label, "Samples")
        .describe("A histogram of the estimates, with a line at the truth.")
        .with(Histogram::new(&target.values(|attempt| attempt.estimate)).layer())
        .with_all(target.truth().map(|truth| Layer::vline(truth).ink(Ink::Fit).label("Truth")))
}
