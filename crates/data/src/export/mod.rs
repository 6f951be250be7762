//! Writing a table out, and the plumbing that reports share with it.

mod csv;
pub mod office;
mod xlsx;

pub use csv::{csv_field, inert, write_csv};
pub use xlsx::{EXCEL_EPOCH, column_letters, write_xlsx};

use crate::Column;

/// Looks up each row's label; `None` where it is missing or the column has no levels to show.
fn labels<'a>(column: &'a Column) -> impl Fn(usize) -> Option<&'a str> {
    let indexes = if column.is_categorical() { column.level_indexes() } else { Vec::new() };
    move |row| Some(column.levels.get(*indexes.get(row)? as usize)?.label.as_str())
}
