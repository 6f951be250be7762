//! `PREDICT`: the latest model's prediction for typed values.

use std::rc::Rc;

use residua_core::vector;
use residua_data::Column;
use residua_report::{
    Cell, Format, Heading, Note, PredictorInput, Row, Table, Visibility, cells, significant,
};

use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::vocabulary::percent;
use crate::words::list;
use crate::{Context, Error, Output, Prediction, Result, parse_value};

pub const VALUES: Field = Field::slot("values", "Values", Kind::Assignments)
    .optional()
    .help("A value for each predictor. Put a level or a date in quotes.");

pub static SPEC: Spec = Spec {
    keyword: "PREDICT",
    aliases: &[],
    title: "Prediction",
    summary: "Predicts from the latest model, with confidence and prediction intervals.",
    example: "REGRESS dist WITH speed\nPREDICT speed=21",
    role: Role::FollowUp,
    menu: Menu::AfterFit,
    slots: &[VALUES],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let model = context.model()?;
    let case = typed_case(context, model.inputs())?;
    let prediction = model
        .predict(&residua_data::Table::new(case.clone()))?
        .pop()
        .unwrap_or(Prediction::UNDEFINED);
    let setting: Vec<String> =
        case.iter().map(|c| format!("{} = {}", c.name, c.cell_text(0))).collect();
    let (response, setting) = (model.response().label(), list(&setting, "and"));
    let at = if setting.is_empty() { setting } else { format!(" at {setting}") };
    let mut output = Output::new(format!("{response}{at}"));

    for (typed, fitted) in
        case.iter().zip(model.inputs()).filter(|(typed, _)| !typed.is_categorical())
    {
        let (low, high) = vector::range(&fitted.values);
        if !(low..=high).contains(&typed.values[0]) {
            let [value, low, high] =
                [typed.values[0], low, high].map(|value| fitted.value_text(value));
            output.note(Note::warning(format!(
                "{} = {value} is outside the range of the data ({low} to {high}): the fit may not hold there.",
                typed.name
            )));
        }
    }
    let level = percent(model.level());
    if prediction.value.is_finite() {
        let mut sentence =
            format!("The predicted {response}{at} is {}.", significant(prediction.value, 4));
        for ((low, high), target) in
            [(prediction.confidence, "the fitted value"), (prediction.individual, "a new case")]
        {
            if (high - low).is_finite() {
                sentence += &format!(
                    " The {level} interval for {target} is {} to {}.",
                    significant(low, 4),
                    significant(high, 4)
                );
            }
        }
        output.report.summary.push(sentence);
    } else {
        output.note(Note::warning(format!(
            "The model gives no value for {response}{at}: its equation is undefined there."
        )));
    }

    let row = Row::new(1, cells(prediction)).labelled(response);
    let table =
        Table::new("predictions", "Prediction", "", headings(model.level())).with_rows([row]);
    output.section("predictions", "Prediction", Visibility::Open).ready(table);
    Ok(output)
}

pub fn headings(level: f64) -> Vec<Heading> {
    let heading = |key: &str, label: String| Heading::new(key, label, Format::Significant);
    let limits =
        [("ci", "confidence"), ("pi", "prediction")].into_iter().flat_map(|(key, kind)| {
            ["lower", "upper"].map(|end| {
                heading(&format!("{key}_{end}"), format!("{} {kind}, {end}", percent(level)))
            })
        });
    [heading("predicted", "Predicted".into())].into_iter().chain(limits).collect()
}

pub fn cells(Prediction { value, confidence, individual }: Prediction) -> Vec<Cell> {
    cells![value, confidence.0, confidence.1, individual.0, individual.1]
}

/// A one-row column for each of the model's inputs.
fn typed_case(context: &Context<'_>, inputs: &[Column]) -> Result<Vec<Column>> {
    let mut typed: Vec<Option<&str>> = vec![None; inputs.len()];
    let names = || inputs.iter().map(|input| input.name.as_str());
    for (name, text) in context.command.assignments(&VALUES) {
        let own_name = context.data.own_name(name);
        match names()
            .position(|input| input == name)
            .or(names().position(|input| input == own_name))
        {
            Some(index) if typed[index].is_some() => {
                return Err(Error::about(name, format!("{name} is given twice.")));
            }
            Some(index) => typed[index] = Some(text),
            // A candidate that selection left out may be given, so that one line serves any outcome.
            None if is_candidate(context, own_name) => {}
            None => return Err(Error::unknown("predictor", name, names())),
        }
    }
    let column = |(input, text): (&Column, Option<&str>)| {
        let text =
            text.ok_or_else(|| Error::new(format!("PREDICT needs a value for {}.", input.name)))?;
        Ok(Column { values: Rc::new(vec![parse_value(input, text)?]), ..input.clone() })
    };
    inputs.iter().zip(typed).map(column).collect()
}

fn is_candidate(context: &Context<'_>, name: &str) -> bool {
    let selects = context.followed.is_some_and(|(_, output)| {
        output.report.sections.iter().any(|s| s.key == "steps" || s.key == "subsets")
    });
    selects && context.data.table.column(name).is_some()
}

/// What the prediction box offers for one of a model's inputs.
pub(crate) fn input(column: &Column) -> PredictorInput {
    const GLANCE: usize = 1001;
    const MOST_LEVELS: usize = 1000;
    let mut glance: Vec<f64> =
        column.values.iter().step_by(column.len() / GLANCE + 1).copied().collect();
    glance.sort_by(f64::total_cmp);
    let levels = column.levels.iter().filter(|_| column.is_categorical()).take(MOST_LEVELS);
    PredictorInput {
        name: column.name.clone(),
        levels: levels.map(|level| level.label.clone()).collect(),
        typical: glance.get(glance.len() / 2).map_or_default(|middle| column.value_text(*middle)),
    }
}
