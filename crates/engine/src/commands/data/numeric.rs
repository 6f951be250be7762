//! `NUMERIC`: treat a column's values as numbers.

use residua_data::{Column, NO_LEVEL};
use residua_report::Note;

use super::{COLUMNS, change_each};
use crate::language::{Field, Group, Menu, Role, Spec};
use crate::words::count;
use crate::{Context, Error, Output, Result};

pub const SCORES: Field = Field::switch("SCORES", "Score the levels 1, 2, 3 …")
    .help("Numbers the levels in their order, as for a Likert scale. ORDER sets that order.");

pub static SPEC: Spec = Spec {
    keyword: "NUMERIC",
    aliases: &[],
    title: "Make numeric",
    summary: "Treats a column as numbers: a category's codes, a date's days, or text read as numbers.",
    example: "CATEGORICAL speed\nNUMERIC speed",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[COLUMNS],
    options: &[Group { title: "Options", open: true, fields: &[SCORES] }],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    change_each(context, |column, notes| {
        if context.command.flag(&SCORES) {
            return Ok(scored(&column.as_categorical()));
        }
        let (name, numeric) = (&column.name, column.as_numeric());
        let mut lost = (0..column.len())
            .filter(|&row| numeric.values[row].is_nan() && !column.values[row].is_nan());
        let Some(first) = lost.next() else { return Ok(numeric) };
        let example = column.cell_text(first);
        if numeric.missing_count() == numeric.len() {
            let message = format!(
                "{name} holds only words, such as “{example}”. SCORES=Y numbers its levels in order, and RECODE gives them any numbers."
            );
            return Err(Error::about(name, message));
        }
        let (cells, case) =
            (count(1 + lost.count(), "cell"), context.data.table.case_number(first));
        notes.push(Note::warning(format!("{name} is now missing in {cells} that held no number, such as “{example}” in case {case}.")));
        Ok(numeric)
    })
}

/// The levels stay on as the scores' labels.
fn scored(column: &Column) -> Column {
    let score = |index: u32| if index == NO_LEVEL { f64::NAN } else { f64::from(index + 1) };
    let mut scores =
        Column::number(&column.name, column.level_indexes().into_iter().map(score).collect());
    let mut levels = column.levels.to_vec();
    levels.iter_mut().zip(0..).for_each(|(level, index)| level.code = score(index));
    (scores.levels, scores.label) = (levels.into(), column.label.clone());
    scores
}
