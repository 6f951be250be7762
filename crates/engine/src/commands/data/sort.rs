//! `SORT`: the order of the rows.

use residua_core::summary::order;
use residua_data::{Column, NO_LEVEL};

use super::COLUMNS;
use crate::language::{Field, Group, Menu, Role, Spec};
use crate::{Context, Output, Result};

pub const DESCENDING: Field = Field::switch("DESCENDING", "Largest first");

pub static SPEC: Spec = Spec {
    keyword: "SORT",
    aliases: &[],
    title: "Sort the rows",
    summary: "Puts the rows in order for what follows, such as lag() and the Durbin-Watson test. Cases keep their numbers.",
    example: "SORT dist DESCENDING=Y",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[COLUMNS],
    options: &[Group { title: "Options", open: true, fields: &[DESCENDING] }],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let table = &context.data.table;
    let mut rows: Vec<usize> = (0..table.row_count()).collect();
    for column in context.columns(&COLUMNS)?.into_iter().rev() {
        rows = sorted_by(column, context.command.flag(&DESCENDING), &rows);
    }
    Ok(Output::changing(context.data.with_table(table.reordered(&rows))))
}

/// `rows` in the order of a column's values or levels. Ties keep their order; missing values go last.
pub fn sorted_by(column: &Column, descending: bool, rows: &[usize]) -> Vec<usize> {
    let levels = column.is_categorical().then(|| column.level_indexes());
    let key = |&row: &usize| {
        let value = match &levels {
            Some(levels) if levels[row] != NO_LEVEL => f64::from(levels[row]),
            None if !column.values[row].is_nan() => column.values[row],
            _ => return f64::INFINITY,
        };
        if descending { -value } else { value }
    };
    order(&rows.iter().map(key).collect::<Vec<_>>()).into_iter().map(|index| rows[index]).collect()
}
