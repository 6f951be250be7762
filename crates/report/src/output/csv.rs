//! Every table at full precision: its name and command, its heading and its rows, then a blank line.

use std::io::{self, Write};

use residua_data::export::csv_field;

use super::Document;
use crate::{Cell, exact};

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    for entry in document.entries {
        let command = csv_field(&entry.report.command);
        for table in entry.report.tables() {
            write!(out, "{},{command}\nrow", csv_field(&table.key))?;
            for key in super::column_keys(table) {
                write!(out, ",{}", csv_field(&key))?;
            }
            for row in table.all_rows() {
                write!(out, "\n{}", csv_field(&row.key))?;
                for cell in &row.cells {
                    match cell {
                        Cell::Missing => write!(out, ","),
                        Cell::Number(value) => write!(out, ",{}", exact(*value)),
                        Cell::Flag(flag) => write!(out, ",{flag}"),
                        Cell::Labelled(_, text) | Cell::Text(text) => {
                            write!(out, ",{}", csv_field(text))
                        }
                        Cell::List(items) => write!(out, ",{}", csv_field(&items.join(", "))),
                    }?;
                }
            }
            write!(out, "\n\n")?;
        }
        let notes = super::notes(&entry.report).map(|note| note.text.as_str());
        let notes: Vec<_> = notes.chain(entry.notes.lines()).map(csv_field).collect();
        if !notes.is_empty() {
            write!(out, "notes,{command}\n{}\n\n", notes.join("\n"))?;
        }
    }
    Ok(())
}
