//! `INDICATOR`: a column of ones and zeros for each level.

use residua_data::{Column, limits};
use residua_report::Note;

use super::COLUMNS;
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::words::{count, grouped, list};
use crate::{Context, Error, Output, Result};

const MAX_LEVELS: usize = 500;

pub const INTO: Field = Field::option("into", "Names", Kind::Literals).after(&["INTO"]).help(
    "One for each value, from the first; a column of that name is replaced. Made up if left empty.",
);

pub static SPEC: Spec = Spec {
    keyword: "INDICATOR",
    aliases: &[],
    title: "Indicator columns",
    summary: "Adds a column of ones and zeros for each level. Models do this by themselves.",
    example: "INDICATOR speed",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[COLUMNS, INTO],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let mut table = context.data.table.clone();
    let (mut names, given) = (Vec::new(), context.command.literals(&INTO));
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
            let made_up = || table.unused_name(&format!("{name}_{word}"));
            let name = given.get(names.len()).cloned().unwrap_or_else(made_up);
            if table.names().all(|other| other != name) {
                table.check_new_name(&name).map_err(|message| Error::about(&name, message))?;
            }
            let indicator =
                |&value: &f64| if value.is_nan() { value } else { f64::from(value == level.code) };
            table.set_column(Column::number(&name, column.values.iter().map(indicator).collect()));
            names.push(name);
        }
    }
    if !given.is_empty() && given.len() != names.len() {
        let (values, columns) = (count(names.len(), "value"), count(given.len(), "column"));
        return Err(Error::new(format!(
            "INDICATOR found {values} but was given {columns} for them."
        )));
    }
    let mut output = Output::changing(context.data.with_table(table));
    output.note(Note::information(format!(
        "Added {}. In a model, leave one level's column out.",
        list(&names, "and")
    )));
    Ok(output)
}
