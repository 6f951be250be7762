//! Writing a table out, and the plumbing that reports share with it.

mod csv;
pub mod office;
mod xlsx;

pub use csv::{csv_field, inert, write_csv};
pub use xlsx::{EXCEL_EPOCH, column_letters, write_xlsx};

use crate::Column;

/// The shortest digits that read back as a finite `value`, several times faster than `Display`.
fn push_number(text: &mut String, value: f64) {
    let mut buffer = zmij::Buffer::new();
    let digits = buffer.format_finite(value + 0.0);
    text.push_str(digits.trim_suffix(".0"));
}

/// Looks up each row's label; `None` where it is missing or the column has no levels to show.
fn labels<'a>(column: &'a Column) -> impl Fn(usize) -> Option<&'a str> {
    let indexes = if column.is_categorical() { column.level_indexes() } else { Vec::new() };
    move |row| Some(column.levels.get(*indexes.get(row)? as usize)?.label.as_str())
}
