//! `VALIDATE`: how well the latest linear model predicts cases that it has not seen. If its terms
//! were selected, they are selected again without those cases.

use std::any::Any;
use std::rc::Rc;

use residua_chart::{Chart, Ink, Layer, Scatter};
use residua_core::least_squares::Fit;
use residua_core::selection::{Score, Term, Validation, assign_folds};
use residua_core::transform::Transform;
use residua_core::vector;
use residua_report::{Format, Heading, Note, Row, Table, Visibility, cells, significant};

use super::subsets;
use crate::design::Frame;
use crate::fields::{SEED, TERMS};
use crate::language::{Bounds, Field, Group, Kind, Menu, Role, Spec};
use crate::linear::options::CLUSTER;
use crate::linear::{Linear, clusters};
use crate::selection::{Candidates, Plan, Ranking};
use crate::vocabulary::{entry, heading};
use crate::words::count;
use crate::{Context, Error, Output, Result};

const FOLDS: Field = Field::option("FOLDS", "Folds", Kind::Number(Bounds::whole(2, 1000)))
    .default("10")
    .help("The cases are dealt at random into so many parts, and each part is predicted from the others.");
const HALF: Field = Field::switch("HALF", "Hold out one half")
    .help("Fits one random half and predicts the other, in place of folds.");

pub static SPEC: Spec = Spec {
    keyword: "VALIDATE",
    aliases: &[],
    title: "Cross-validation",
    summary: "Tests the latest linear model on held-out cases, repeating any selection of terms without them.",
    example: "STEPWISE dist ~ speed + speed^2\nVALIDATE FOLDS=5",
    role: Role::FollowUp,
    menu: Menu::AfterFit,
    slots: &[],
    options: &[Group { title: "Held-out cases", open: true, fields: &[FOLDS, HALF, SEED] }],
};

/// Picks terms, given the fit of all the candidates to some of the rows.
type Chooser = Box<dyn Fn(&Fit) -> Result<Vec<usize>>>;

/// What made the model, in a form that can be repeated.
struct Procedure {
    /// The rows and all the candidates.
    frame: Frame,
    /// `None` if the terms were not selected.
    choose: Option<Chooser>,
}

impl Procedure {
    fn of(context: &Context<'_>, model: &Linear) -> Result<Self> {
        let fixed = || Ok(Self { frame: model.frame.clone(), choose: None });
        if model.command.spec().field(TERMS.key).is_none() {
            return fixed();
        }
        let candidates = Candidates::new(&context.with(&model.command, model.frame.sample.data()))?;
        let choose: Chooser = if model.command.spec().keyword == subsets::SPEC.keyword {
            let ranking = Ranking::new(&candidates)?;
            Box::new(move |all| {
                let mut found = ranking.run(all, &|_| {})?;
                Ok(found.swap_remove(ranking.choose(&found).1).terms)
            })
        } else {
            let plan = Plan::new(&candidates)?;
            if !plan.selects() {
                return fixed();
            }
            Box::new(move |all| {
                Ok(plan.run(Some(all.factor()), &|_| {})?.pop().map_or_default(|last| last.terms))
            })
        };
        Ok(Self { frame: candidates.frame().unwrap_or(&model.frame).clone(), choose: Some(choose) })
    }
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let followed: &dyn Any = &**context.model()?;
    let reported = followed
        .downcast_ref::<Linear>()
        .ok_or_else(|| Error::new("VALIDATE follows REGRESS, MODEL, STEPWISE or SUBSETS."))?;
    let model = reported.first_pass();
    let Procedure { frame, choose } = Procedure::of(context, model)?;
    let mut output = Output::new(format!("{} in held-out cases", model.estimates.response));
    let (assigned, held_out) = deal(context, model, &mut output)?;

    let terms: Vec<Term> = frame
        .schema
        .terms
        .iter()
        .map(|term| Term { columns: term.predictors.clone().collect(), ..Term::default() })
        .collect();
    let (design, frequencies) = (frame.design(&model.y), frame.weights.frequencies());
    let pick = |all: &Fit| match &choose {
        Some(choose) => choose(all).ok(),
        None => (all.df_residual() > 0.0).then(|| (0..terms.len()).collect()),
    };
    let validation = Validation::new(&design, frequencies, &terms, (&assigned, held_out), &pick, &**context.progress).map_err(|fold| {
        Error::new(format!("Without fold {}, too few cases are left to make the model. Use more folds, or fewer terms.", fold + 1))
    })?;
    let rows_in = |wanted: &dyn Fn(usize) -> bool| {
        (0..assigned.len()).filter(|&row| wanted(assigned[row])).collect::<Vec<_>>().into_iter()
    };
    let score = validation
        .score(&design, frequencies, rows_in(&|fold| fold < held_out))
        .ok_or_else(|| Error::new("No held-out case could be predicted."))?;

    let unpredicted = rows_in(&|fold| fold < held_out)
        .filter(|&row| validation.predictions[row].is_nan())
        .count();
    if unpredicted > 0 {
        output.note(Note::warning(format!("{} left out: nothing like it, such as its level of a factor, was among the other cases.", count(unpredicted, "held-out row"))));
    }
    if reported.robust.is_some() || reported.screened.is_some() {
        output.note(Note::warning("This tests the ordinary fit: the robust weights and the treatment of outliers are not repeated."));
    }
    if model.scale != Transform::NONE
        || ["TX", "TY"].iter().any(|key| model.command.given(key).is_some())
    {
        output.note(Note::information(
            "The transformations are kept as they are, and the errors are on the fitted scale.",
        ));
    }
    let fitted_r2 = model.estimates.fit.r2();
    describe(&mut output, score, fitted_r2, choose.is_some());

    let (observed, predicted, sample) =
        (model.y.clone(), Rc::new(validation.predictions.clone()), frame.sample.clone());
    let name = model.estimates.response.clone();
    output.section("validation", "Held-out predictions", Visibility::Open).ready(overall(score, fitted_r2)).chart("held_out", move |drawing| {
        let (low, high) = vector::range(&predicted);
        Ok(Chart::new("Observed against held-out prediction", format!("Predicted {name}"), name.as_str())
            .describe("Each held-out case's value against its prediction from the other cases, with the line of equality.")
            .with(Layer::line([(low, low), (high, high)]).ink(Ink::Reference).dashed())
            .with(Scatter::new(&predicted, &observed).rows(|index| sample.case(index)).selected(drawing.selected).layer()))
    });
    let scores: Vec<Option<Score>> = (0..held_out)
        .map(|own| validation.score(&design, frequencies, rows_in(&|fold| fold == own)))
        .collect();
    if choose.is_some() {
        output
            .section("stability", "How often each term was chosen", Visibility::Open)
            .ready(stability(&frame, model, &validation));
    }
    output.section("folds", "Each fold", Visibility::Folded).ready(folds(
        &frame,
        &validation,
        &scores,
        choose.is_some(),
    ));
    Ok(output)
}

/// Each row's fold, and how many of the folds are held out in turn.
fn deal(context: &Context<'_>, model: &Linear, output: &mut Output) -> Result<(Vec<usize>, usize)> {
    let (command, sample) = (context.command, &model.frame.sample);
    let cluster =
        model.command.name(&CLUSTER).map(|name| sample.data().column(name)).transpose()?;
    let (members, units, unit): (Vec<usize>, usize, &str) = match cluster {
        Some(column) => {
            let (members, clusters) = clusters(&sample.column(column));
            (members, clusters, "cluster")
        }
        None => ((0..sample.len()).collect(), sample.len(), "row"),
    };
    let is_half = command.flag(&HALF);
    let folds = if is_half { 2 } else { (command.number(&FOLDS) as usize).min(units) };
    let seed = command.number(&SEED);
    let dealt = assign_folds(units, folds, seed as u64);
    let units = count(units, unit);
    output.note(Note::information(match is_half {
        true => format!("A random half of the {units} was held out (seed {seed})."),
        false => format!("The {units} were dealt at random into {folds} folds (seed {seed}), each predicted from the others."),
    }));
    if model.frame.weights.frequencies.is_some() {
        output.note(Note::information("All the cases that a row stands for are in the same fold."));
    }
    Ok((members.iter().map(|&member| dealt[member]).collect(), if is_half { 1 } else { folds }))
}

fn held_out_r2() -> Heading {
    let help = "1 less the squared errors of the held-out predictions over those of predicting the mean of the other cases. Below 0, the model does worse than that mean.";
    Heading { help: help.into(), ..heading("r2").labelled("Held-out R²") }
}

fn rmse() -> Heading {
    Heading {
        help: "The typical error in predicting a new case: √mean(error²).".into(),
        ..Heading::new("rmse", "Root mean squared error", Format::Significant)
    }
}

fn training_r2() -> Heading {
    Heading { key: "fitted_r2".into(), ..heading("r2").labelled("R² as fitted") }
}

fn describe(output: &mut Output, score: Score, fitted_r2: Option<f64>, reselected: bool) {
    output.headline_as(held_out_r2(), score.r2);
    output.headline_as(training_r2(), fitted_r2);
    output.headline_as(rmse().labelled("Typical error"), score.root_mean_square);
    output.headline("n", score.cases);
    let mut sentence = format!(
        "On cases that it had not seen, the model's typical error is {}",
        significant(score.root_mean_square, 3)
    );
    if let Some((held_out, fitted)) = score.r2.zip(fitted_r2) {
        let [held_out, fitted] = [held_out, fitted].map(|r2| Format::Decimals(3).show(r2));
        sentence +=
            &format!(" and its R² is {held_out}, against {fitted} on the cases it was fitted to");
    }
    output.report.summary.push(sentence + ".");
    if score.r2.is_some_and(|r2| r2 <= 0.0) {
        output
            .report
            .summary
            .push("It predicts new cases no better than a model with no terms does.".into());
    }
    if reselected {
        output
            .report
            .summary
            .push("The terms were selected again each time, without the held-out cases.".into());
    }
}

fn overall(score: Score, fitted_r2: Option<f64>) -> Table {
    let entries = vec![
        entry("n", score.cases),
        (held_out_r2(), score.r2.into()),
        (training_r2(), fitted_r2.into()),
        (rmse(), score.root_mean_square.into()),
        (
            Heading::new("mae", "Mean absolute error", Format::Significant),
            score.mean_absolute.into(),
        ),
    ];
    Table::record("validation", "Held-out predictions", "model", entries)
}

fn folds(
    frame: &Frame,
    validation: &Validation,
    scores: &[Option<Score>],
    reselected: bool,
) -> Table {
    let columns = vec![
        Heading::new("n_fitted", "Fitted", Format::Exact),
        heading("n").labelled("Held out"),
        training_r2(),
        held_out_r2(),
        rmse().labelled("Typical error"),
        heading("terms").hidden_if(!reselected),
    ];
    let rows = (1..).zip(&validation.folds).zip(scores).map(|((number, fold), score)| {
        let terms: Vec<String> =
            fold.terms.iter().map(|&term| frame.schema.terms[term].term.label()).collect();
        Row::new(
            number,
            cells![
                fold.training_cases,
                score.map(|s| s.cases),
                fold.training_r2,
                score.and_then(|s| s.r2),
                score.map(|s| s.root_mean_square),
                terms
            ],
        )
    });
    Table::new("folds", "Each fold", "Fold", columns).with_rows(rows)
}

fn stability(frame: &Frame, model: &Linear, validation: &Validation) -> Table {
    let columns = vec![
        Heading::new(
            "chosen",
            format!("Times chosen, of {}", validation.folds.len()),
            Format::Exact,
        ),
        Heading::new("in_model", "In the reported model", Format::Text),
    ];
    let rows = frame.schema.terms.iter().enumerate().filter_map(|(index, coded)| {
        let times = validation.folds.iter().filter(|fold| fold.terms.contains(&index)).count();
        let in_model = model.frame.formula.terms.contains(&coded.term);
        (times > 0 || in_model).then(|| {
            Row::new(coded.term.label(), cells![times, if in_model { "yes" } else { "no" }])
        })
    });
    Table::new("stability", "How often each term was chosen", "Term", columns)
        .with_rows(rows)
        .with_footnote("Terms that were never chosen are not listed.")
}
