//! `INDICATOR`: a column of ones and zeros for each level.

use residua_data::{Column, limits};
use residua_report::Note;

use super::COLUMNS;
use crate::language::{Menu, Role, Spec};
use crate::words::{grouped, list};
use crate::{Context, Error, Output, Result};

const MAX_LEVELS: usize = 500;

pub static SPEC: Spec = Spec {
    keyword: "INDICATOR",
    aliases: &[],
    title: "Indicator columns",
    summary: "Adds a column of ones and zeros for each level. Models do this by themselves.",
    example: "INDICATOR speed",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[COLUMNS],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let mut table = context.data.table.clone();
    let mut names = Vec::new();
    for column in context.columns(&COLUMNS)? {
        let column = column.as_categorical();
        let (name, levels) = (&column.name, column.levels.len());
        if levels > MAX_LEVELS {
            return Err(Error::about(
                name,
                format!(
                    "{name} has {} levels; the limit for indicators is {MAX_LEVELS}.",
                    grouped(levels)
                ),
            ));
        }
        limits::check_shape(table.row_count(), table.columns().len() + levels)
            .map_err(Error::new)?;
        for level in column.levels.iter() {
            let word: String = level
                .label
                .chars()
                .map(|c| if c.is_alphanumeric() || c == '.' { c } else { '_' })
                .collect();
            let name = table.unused_name(&format!("{name}_{word}"));
            let indicator =
                |&value: &f64| if value.is_nan() { value } else { f64::from(value == level.code) };
            table.set_column(Column::number(&name, column.values.iter().map(indicator).collect()));
            names.push(name);
        }
    }
    let mut output = Output::changing(context.data.with_table(table));
    output.note(Note::information(format!(
        "Added {}. In a model, leave one level's column out.",
        list(&names, "and")
    )));
    Ok(output)
}
