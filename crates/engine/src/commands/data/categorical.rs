//! `CATEGORICAL`: treat a column's values as levels.

use super::{COLUMNS, change_each};
use crate::language::{Field, Group, Kind, Menu, Role, Spec};
use crate::{Context, Output, Result, parse_value};

pub const REFERENCE: Field = Field::option("REF", "Reference level", Kind::Literal)
    .help("The level that models compare the others with; the first if left empty.");

pub static SPEC: Spec = Spec {
    keyword: "CATEGORICAL",
    aliases: &[],
    title: "Make categorical",
    summary: "Treats each value of a column as a level, so that a model gives each its own coefficient.",
    example: "CATEGORICAL speed REF=10",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[COLUMNS],
    options: &[Group { title: "Options", open: true, fields: &[REFERENCE] }],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    change_each(context, |column, _| {
        let mut column = column.as_categorical();
        if let Some(level) = context.command.literals(&REFERENCE).first() {
            column.reference = Some(parse_value(&column, level)?);
        }
        Ok(column)
    })
}
