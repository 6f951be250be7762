//! Every table at full precision, written a row at a time.

use std::io::{self, Write};

use serde::Serialize;

use super::{Document, Entry};
use crate::{Cell, Table};

/// Whole numbers up to this size are written without a decimal point.
const LARGEST_WHOLE: f64 = 1e15;

fn value(out: &mut dyn Write, value: &(impl Serialize + ?Sized)) -> io::Result<()> {
    Ok(serde_json::to_writer(out, value)?)
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{{\"analyses\": [")?;
    for (i, entry) in document.entries.iter().enumerate() {
        writeln!(out, "{}", if i == 0 { "" } else { "," })?;
        analysis(entry, out)?;
    }
    writeln!(out, "]}}")
}

fn analysis(Entry { report, notes, .. }: &Entry, out: &mut dyn Write) -> io::Result<()> {
    write!(out, " {{\"command\": ")?;
    value(out, &report.command)?;
    write!(out, ",\n  \"equations\": ")?;
    let equations = report.equations.iter().map(|e| format!("{} = {}", e.left, e.right));
    value(out, &equations.collect::<Vec<_>>())?;
    write!(out, ",\n  \"tables\": {{")?;
    for (i, table) in report.tables().enumerate() {
        write!(out, "{}\n   ", if i == 0 { "" } else { "," })?;
        value(out, &table.key)?;
        rows(table, out)?;
    }
    write!(out, "}},\n  \"notes\": ")?;
    value(out, &super::notes(report).map(|note| &note.text).collect::<Vec<_>>())?;
    if !notes.is_empty() {
        write!(out, ",\n  \"user_notes\": ")?;
        value(out, notes)?;
    }
    write!(out, "}}")
}

fn rows(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let prefix = |key: String| format!(", {}: ", serde_json::Value::String(key));
    let prefixes: Vec<String> = super::column_keys(table).into_iter().map(prefix).collect();
    write!(out, ": [")?;
    for (i, row) in table.all_rows().enumerate() {
        write!(out, "{}\n    {{\"row\": ", if i == 0 { "" } else { "," })?;
        value(out, &row.key)?;
        for (column, prefix) in prefixes.iter().enumerate() {
            out.write_all(prefix.as_bytes())?;
            match row.cells.get(column).unwrap_or(&Cell::Missing) {
                Cell::Missing => out.write_all(b"null"),
                Cell::Number(number) | Cell::Labelled(number, _) => {
                    if number.fract() == 0.0 && number.abs() < LARGEST_WHOLE {
                        value(out, &(*number as i64))
                    } else {
                        value(out, number)
                    }
                }
                Cell::Text(text) => value(out, text),
                Cell::Flag(flag) => value(out, flag),
                Cell::List(items) => value(out, items),
            }?;
        }
        write!(out, "}}")?;
    }
    write!(out, "]")
}
