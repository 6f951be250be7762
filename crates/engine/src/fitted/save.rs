//! `SR=Y`: per-case results as new columns.

use std::rc::Rc;

use residua_data::Column;
use residua_report::Note;

use crate::words::list;
use crate::{Context, Output, fields};

/// Adds whole columns to the data of the steps that follow. No existing column is replaced.
pub fn save_columns(context: &Context<'_>, output: &mut Output, columns: Vec<(String, Vec<f64>)>) {
    let prefix = context.command.name(&fields::SAVE_AS).map_or_default(|name| format!("{name}_"));
    let mut table = context.data.table.clone();
    let mut names = Vec::new();
    for (name, values) in columns {
        let name = table.unused_name(&format!("{prefix}{name}"));
        table.set_column(Column::number(&name, values));
        names.push(name);
    }
    output.note(Note::information(format!("Saved as columns: {}.", list(&names, "and"))));
    output.data = Some(Rc::new(context.data.with_table(table)));
}
