//! Commands that change columns: their values, names, kinds, labels and order.

pub mod categorical;
pub mod constant;
pub mod drop;
pub mod indicator;
pub mod label;
pub mod missing;
pub mod numeric;
pub mod order;
mod patterns;
pub mod recode;
pub mod rename;
pub mod row_mean;
pub mod select;
pub mod sort;
pub mod title;
pub mod value_labels;
pub mod weight;

use residua_data::Column;
use residua_report::Note;

use crate::language::{Accepts, Field, Kind};
use crate::{Context, Output, Result};

pub const COLUMN: Field = Field::slot("column", "Column", Kind::Column(Accepts::Any));
pub const COLUMNS: Field = Field::slot("columns", "Columns", Kind::Columns(Accepts::Any));

/// Replaces each of the command's columns with what `change` makes of it.
fn change_each(
    context: &Context<'_>,
    mut change: impl FnMut(&Column, &mut Vec<Note>) -> Result<Column>,
) -> Result<Output> {
    let (mut table, mut notes) = (context.data.table.clone(), Vec::new());
    for column in context.columns(&COLUMNS)? {
        table.set_column(change(column, &mut notes)?);
    }
    let mut output = Output::changing(context.data.with_table(table));
    output.report.notes = notes;
    Ok(output)
}
