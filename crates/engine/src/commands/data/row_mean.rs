//! `ROWMEAN`: a scale's score from its items.

use residua_core::summary::mean;
use residua_data::Column;
use residua_report::{Format, Note};

use crate::commands::summaries::alpha::{ITEMS, reliability};
use crate::commands::summaries::numeric_columns;
use crate::language::{Bounds, Field, Group, Kind, Menu, Role, Spec};
use crate::words::count;
use crate::{Context, Error, Output, Result, Sample};

pub const NAME: Field = Field::slot("name", "New column", Kind::NewName);
pub const LEAST: Field =
    Field::option("MIN", "Fewest items answered", Kind::Number(Bounds::whole(1, 9999)))
        .help("A row with fewer gets no score. Half the items if left empty.");

pub static SPEC: Spec = Spec {
    keyword: "ROWMEAN",
    aliases: &[],
    title: "Mean of items",
    summary: "Adds each row's mean of the items that it has, and reports their Cronbach's alpha.",
    example: "ROWMEAN score = speed, dist MIN=1",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[NAME, ITEMS.after(&["="])],
    options: &[Group { title: "Options", open: true, fields: &[LEAST] }],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let (name, items) =
        (context.command.name(&NAME).unwrap_or_default(), numeric_columns(context, &ITEMS)?);
    let least = context
        .command
        .optional_number(&LEAST)
        .map_or(items.len().div_ceil(2), |least| least as usize);
    if least > items.len() {
        return Err(Error::about(
            "MIN",
            format!("MIN is {least}, but the list has {}.", count(items.len(), "item")),
        ));
    }
    let mut table = context.data.table.clone();
    table.check_new_name(name).map_err(|message| Error::about(name, message))?;
    let (mut answers, mut partial) = (Vec::new(), 0);
    let score = |row: usize| {
        answers.clear();
        answers.extend(items.iter().map(|item| item.values[row]).filter(|value| !value.is_nan()));
        partial += usize::from((least..items.len()).contains(&answers.len()));
        mean(&answers).filter(|_| answers.len() >= least).unwrap_or(f64::NAN)
    };
    let scores = Column::number(name, (0..table.row_count()).map(score).collect());
    let (partial, none) = (count(partial, "row"), count(scores.missing_count(), "row"));
    table.set_column(scores);

    let mut output = Output::changing(context.data.with_table(table));
    output.note(Note::information(format!(
        "{name} needs {least} of {}: {partial} scored with some missing, {none} not scored.",
        count(items.len(), "item")
    )));
    let sample = Sample::complete(context.data, &items);
    if let Some(scale) = reliability(&sample, &items) {
        let (alpha, rows) =
            (Format::Decimals(3).show(scale.alpha), count(sample.len(), "complete row"));
        output.note(Note::information(format!(
            "Cronbach's alpha is {alpha}, from {rows}. ALPHA gives the details."
        )));
    }
    Ok(output)
}
