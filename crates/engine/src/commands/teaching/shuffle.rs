//! `SHUFFLE`: permutation tests of the latest linear model.

use std::rc::Rc;

use residua_chart::{Chart, Histogram, Ink, Layer};
use residua_core::resample::{Basis, Plan, Shuffled};
use residua_report::{Format, Heading, Note, Row, Table, Visibility, cells, significant};

use super::FAN_LINES;
use super::resampling::{Cases, Fan, choices_held, downcast};
use crate::language::{Bounds, Field, Group, Kind, Menu, Role, Spec};
use crate::linear::{Errors, Linear};
use crate::vocabulary::heading;
use crate::words::{count, grouped};
use crate::{Context, Error, Model, Output, Result, fields};

const SHUFFLES: Field =
    Field::option("N", "Shuffles", Kind::Number(Bounds::whole(100, 1_000_000))).default("10000");

pub static SPEC: Spec = Spec {
    keyword: "SHUFFLE",
    aliases: &["PERMUTE"],
    title: "Shuffle test",
    summary: "Shuffles y to see how often chance alone fits as well as the latest model.",
    example: "REGRESS dist WITH speed\nSHUFFLE N=2000 SEED=7",
    role: Role::FollowUp,
    menu: Menu::AfterFit,
    slots: &[],
    options: &[Group { title: "Shuffling", open: true, fields: &[SHUFFLES, fields::SEED] }],
};

/// The test of one coefficient, or of the whole model.
struct Test {
    key: String,
    /// "R²", "r"
    statistic: &'static str,
    shuffled: Shuffled,
    /// The p-value that the model's own formulas give.
    usual_p: Option<f64>,
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let model = testable(context.model()?)?;
    let cases = Cases::new(&model.frame, &model.y)?;
    let (design, fit) = (cases.design(), &model.estimates.fit);
    let rank = fit.rank();
    let plan =
        super::plan(context, &SHUFFLES, design.rows() as f64 * (rank * (rank + 15)) as f64, rank)?;
    let basis = Basis::new(&design, fit);
    let progress =
        |test: usize| move |done: f64| (plan.progress)((test as f64 + done) / rank as f64);

    let (shuffled, draws) =
        basis.shuffle_response(Plan { progress: &progress(0), ..plan }, FAN_LINES);
    let whole = Test {
        key: "model".into(),
        statistic: "R²",
        shuffled,
        usual_p: model.estimates.overall_test().map(|test| test.p()),
    };
    let kept = model.estimates.coefficients().into_iter().filter(|c| c.estimate.is_some());
    let each = kept.enumerate().skip(1).map(|(index, coefficient)| Test {
        key: coefficient.name,
        statistic: if rank == 2 { "r" } else { "partial r" },
        shuffled: basis.shuffle_coefficient(index, Plan { progress: &progress(index), ..plan }),
        usual_p: coefficient.p,
    });
    // With one predictor the two tests are the same.
    let tests: Vec<Test> = (rank > 2).then_some(whole).into_iter().chain(each).collect();

    let Test { statistic, shuffled, .. } = &tests[0];
    let (y, repeats) = (&model.estimates.response, grouped(plan.repeats));
    let mut output = Output::new(format!("{repeats} shuffles of {}", count(design.rows(), "case")));
    output.headline_as(heading("r").labelled(*statistic), shuffled.observed);
    output.headline_as(
        Heading::new("extreme", "Shuffles as strong", Format::Text),
        format!("{} of {repeats}", grouped(shuffled.extreme())),
    );
    output.headline("p", shuffled.p());
    output.report.summary.push(format!(
        "Shuffling {y} among the cases breaks any link with the predictors. In {} of {repeats} shuffles, {statistic} was at least as far from zero as the data's {}.",
        if shuffled.extreme() == 0 { "none".into() } else { grouped(shuffled.extreme()) },
        significant(shuffled.observed, 3)
    ));
    output.report.notes.extend(choices_held(context, &model, "the p-values are too small"));
    output.note(
        Note::information(format!("Seed {}.", plan.seed)).offering(super::draw_again(context)),
    );

    let table = table(&tests);
    let parts = output.section("shuffle", "Shuffle test", Visibility::Open);
    Fan::of_linear(&model).add(parts, &draws, "shuffles");
    let views = tests.iter().map(|test| test.key.clone()).collect();
    parts
        .charts("distribution", views, move |drawing| Ok(distribution(&tests[drawing.view])))
        .ready(table);
    Ok(output)
}

/// The model, if its cases are interchangeable when the predictors have no effect.
pub(super) fn testable(model: &Rc<dyn Model>) -> Result<Rc<Linear>> {
    let model = downcast::<Linear>(model).ok_or_else(|| {
        Error::new("SHUFFLE tests linear models. It follows REGRESS, MODEL and STEPWISE.")
    })?;
    let fit = &model.estimates.fit;
    let fault = match &model.estimates.errors {
        Errors::Robust { .. } => {
            "SHUFFLE tests least-squares fits. After a robust fit, use BOOTSTRAP."
        }
        Errors::Hc3 => "SHUFFLE assumes the equal variance that SE=HC3 doubts. Use BOOTSTRAP.",
        Errors::Clustered { .. } => {
            "SHUFFLE would break up the clusters. BOOTSTRAP keeps them whole."
        }
        _ if !fit.has_intercept() => {
            "SHUFFLE needs a model with a constant, since shuffling keeps the mean of y."
        }
        _ if fit.rank() < 2 => "The model has no predictor for SHUFFLE to test.",
        _ if fit.df_residual() < 1.0 => {
            "The model fits every shuffle exactly: it has as many coefficients as cases."
        }
        _ => return Ok(model),
    };
    Err(Error::new(fault))
}

fn table(tests: &[Test]) -> Table {
    let headings = vec![
        Heading::new("statistic", "Statistic", Format::Text),
        Heading::new("observed", "In the data", Format::Decimals(4)),
        Heading::new("extreme", "Shuffles as strong", Format::Exact),
        Heading { help: "(Shuffles as strong + 1)/(shuffles + 1).".into(), ..heading("p") },
        Heading::new("model_p", "Model's p", Format::P),
    ];
    let row = |Test { key, statistic, shuffled, usual_p }: &Test| {
        Row::new(
            key,
            cells![
                *statistic,
                shuffled.observed,
                shuffled.extreme() as f64,
                shuffled.p(),
                *usual_p
            ],
        )
    };
    let table = Table::new("shuffle", "Permutation tests", "Term", headings)
        .with_rows(tests.iter().map(row));
    match tests.len() {
        1 => table,
        _ => table.with_footnote("A term is tested by shuffling the residuals of the model without it (Freedman and Lane)."),
    }
}

fn distribution(Test { key, statistic, shuffled, .. }: &Test) -> Chart {
    let mirror = (*statistic != "R²").then(|| {
        Layer::vline(-shuffled.observed).ink(Ink::Warning).dashed().label("As strong, reversed")
    });
    Chart::new(
        format!("What chance gives for {key}"),
        format!("{statistic} in a shuffle"),
        "Shuffles",
    )
    .describe(format!(
        "A histogram. {} are as far from zero as the data.",
        count(shuffled.extreme(), "shuffle")
    ))
    .with(Histogram::new(&shuffled.values).layer())
    .with(Layer::vline(shuffled.observed).ink(Ink::Fit).label("The data"))
    .with_all(mirror)
}
