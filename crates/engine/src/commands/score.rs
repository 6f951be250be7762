//! `SCORE`: the latest model's predictions for the rows of a second file.

use std::rc::Rc;

use residua_chart::{Chart, Layer, Points, Scatter};
use residua_core::summary::Summary;
use residua_core::vector;
use residua_data::Column;
use residua_report::{Format, Heading, Note, Row, RowSource, Table, Visibility, cells};

use super::predict;
use crate::evaluate::{evaluate, freeze};
use crate::language::{Field, Kind, Menu, Role, Spec, Value};
use crate::vocabulary::{entry, heading, headings};
use crate::words::{count, list};
use crate::{Context, Dataset, Error, Output, Prediction, Result, Sample, catalogue};

pub const FILE: Field = Field::slot("file", "Data file", Kind::File)
    .help("A file with the model's predictors, under the same names.");

pub static SPEC: Spec = Spec {
    keyword: "SCORE",
    aliases: &[],
    title: "Score a second file",
    summary: "Predicts every row of another file from the latest model, and measures the errors if the file has y.",
    example: "REGRESS dist WITH speed\nSCORE \"cars.csv\"",
    role: Role::FollowUp,
    menu: Menu::AfterFit,
    slots: &[FILE],
    options: &[],
};

/// Commands that make, choose or order the fitted rows, and say nothing about what a value means.
const NOT_REPEATED: [&str; 6] = ["GENERATE", "FILTER", "SELECT", "SORT", "WEIGHT", "TITLE"];

struct Scores {
    observed: Vec<f64>,
    predictions: Vec<Prediction>,
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let (model, name) = (context.model()?, context.command.literals(&FILE).concat());
    let table = context.files.get(&name).ok_or_else(|| {
        Error::about(&name, format!("The file {name} is not open. Choose it again."))
    })?;
    let mut output = Output::new(&name);
    let data = prepare(context, Dataset::new(table.clone()), &mut output)?;
    let input = |fitted: &Column| {
        let found = data.table.named(&fitted.name).map(|at| data.table.columns()[at].clone());
        found.ok_or_else(|| {
            Error::new(format!(
                "{name} has no column named {}, which the model needs.",
                fitted.name
            ))
        })
    };
    let inputs = model.inputs().iter().map(input).collect::<Result<Vec<_>>>()?;
    let rows = data.table.row_count();
    let mut predictions = model.predict(&residua_data::Table::new(inputs.clone()))?;
    predictions.resize(rows, predictions.first().copied().unwrap_or(Prediction::UNDEFINED));
    let response = evaluate(&model.response(), &Sample::active(&data))
        .ok()
        .filter(|column| !column.is_categorical());
    let scores = Rc::new(Scores {
        observed: response.map_or(vec![f64::NAN; rows], |column| column.values.to_vec()),
        predictions,
    });

    let unpredicted =
        scores.predictions.iter().filter(|prediction| !prediction.value.is_finite()).count();
    if unpredicted > 0 {
        let rows = count(unpredicted, "row");
        output.note(Note::warning(format!("No prediction for {rows}: a predictor is missing or undefined there, or has a level that was not fitted.")));
    }
    for (new, fitted) in
        inputs.iter().zip(model.inputs()).filter(|(_, fitted)| !fitted.is_categorical())
    {
        let (low, high) = vector::range(&fitted.values);
        let outside = new.values.iter().filter(|&&value| value < low || value > high).count();
        if outside > 0 {
            output.note(Note::warning(format!(
                "{} is outside the range of the fitted data in {}.",
                new.name,
                count(outside, "row")
            )));
        }
    }
    if let Some(accuracy) = scores.accuracy() {
        let (own, label) = (scores.clone(), model.response().label());
        output
            .section("score", "Accuracy", Visibility::Open)
            .chart("score", move |_| Ok(own.chart(&label)))
            .ready(accuracy);
    }
    let mut columns = predict::headings(model.level());
    columns.extend(headings(&["observed", "residual"]));
    columns.iter_mut().for_each(|heading| heading.format = Format::Common);
    output
        .section("predictions", "Predictions", Visibility::Open)
        .ready(Table::new("predictions", "Predictions", "Row", columns).with_source(scores));
    Ok(output)
}

/// Repeats the script's data commands on the second file, so that its columns mean the same.
/// A summary such as `mean(x)` keeps the value that it had in the fitted data.
fn prepare(context: &Context<'_>, data: Dataset, output: &mut Output) -> Result<Rc<Dataset>> {
    let (mut data, mut skipped, mut repeated) = (Rc::new(data), Vec::new(), 0);
    for earlier in context
        .preparation
        .iter()
        .filter(|earlier| !NOT_REPEATED.contains(&earlier.command.spec().keyword))
    {
        let mut command = earlier.command.clone();
        for slot in command.spec().slots.iter().filter(|slot| matches!(slot.kind, Kind::Expression))
        {
            let frozen = freeze(earlier.command.expr(slot)?, &Sample::active(&earlier.data))?;
            command.put(slot, Some(Value::Expr(frozen)));
        }
        match catalogue::run(&context.with(&command, &data)).map(|changed| changed.data) {
            Ok(Some(changed)) => (data, repeated) = (changed, repeated + 1),
            _ => skipped.push(earlier.command.to_string()),
        }
    }
    if repeated > 0 {
        output.note(Note::information(format!(
            "The file was prepared like the fitted data, by {}.",
            count(repeated, "data command")
        )));
    }
    if !skipped.is_empty() {
        output.note(Note::warning(format!(
            "Could not be repeated on this file: {}.",
            list(&skipped, "and")
        )));
    }
    Ok(data)
}

impl Scores {
    /// The predictions and the observations of the rows that have both.
    fn pairs(&self) -> (Vec<f64>, Vec<f64>) {
        let pairs = self
            .predictions
            .iter()
            .map(|prediction| prediction.value)
            .zip(self.observed.iter().copied());
        pairs.filter(|(predicted, observed)| (observed - predicted).is_finite()).unzip()
    }

    fn accuracy(&self) -> Option<Table> {
        let (predicted, observed) = self.pairs();
        let errors: Vec<f64> =
            observed.iter().zip(&predicted).map(|(y, predicted)| y - predicted).collect();
        let Summary { n, sd, .. } = Summary::of(&observed, None)?;
        let size = vector::norm(&errors);
        let plain = |key: &str, label: &str, value: f64| {
            (Heading::new(key, label, Format::Significant), value.into())
        };
        let r2 = sd.map(|sd| 1.0 - (size / sd) * (size / sd) / (n - 1.0));
        Some(Table::record(
            "score",
            "Accuracy on this file",
            "file",
            vec![
                entry("n", n),
                plain("rmse", "Root mean squared error", size / n.sqrt()),
                plain(
                    "mae",
                    "Mean absolute error",
                    errors.iter().map(|error| error.abs()).sum::<f64>() / n,
                ),
                plain("bias", "Mean error", errors.iter().sum::<f64>() / n),
                (heading("r2").labelled("R² about this file's mean"), r2.into()),
            ],
        ))
    }

    fn chart(&self, response: &str) -> Chart {
        let (predicted, observed) = self.pairs();
        let (low, high) = vector::range(&predicted);
        let mut points = Scatter::new(&predicted, &observed).layer();
        // These rows are not cases of the table in view, so they must not select any.
        if let residua_chart::Mark::Points(Points { points, .. }) = &mut points.mark {
            points.iter_mut().for_each(|point| point.row = None);
        }
        Chart::new("Observed against predicted", format!("Predicted {response}"), response)
            .describe("The closer the second file's rows lie to the line, the better the model carries over.")
            .with(points)
            .with(Layer::line([(low, low), (high, high)]).label("Perfect prediction"))
    }
}

impl RowSource for Scores {
    fn count(&self) -> usize {
        self.predictions.len()
    }

    fn row(&self, index: usize) -> Row {
        let (prediction, observed) = (self.predictions[index], self.observed[index]);
        Row::new(
            index + 1,
            [predict::cells(prediction), cells![observed, observed - prediction.value]].concat(),
        )
    }

    fn index_of_case(&self, _case: usize) -> Option<usize> {
        None
    }
}
