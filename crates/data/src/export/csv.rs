//! Comma-separated text that a spreadsheet opens without running any of it.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::{Table, date};

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@'])
        && text.len() > 1
        && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}").into() } else { text.into() }
}

pub fn csv_field(text: &str) -> Cow<'_, str> {
    let text = inert(text);
    // Spreadsheets in much of Europe split lines at semicolons.
    if text.contains([',', ';', '"', '\t', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text
    }
}

/// Writes numbers in full, categories by label, dates as ISO 8601 and missing values as nothing.
pub fn write_csv(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let names: Vec<_> = table.names().map(csv_field).collect();
    // Without a byte-order mark, Excel does not read the file as UTF-8.
    writeln!(out, "\u{feff}{}", names.join(","))?;
    let labels: Vec<_> = table.columns().iter().map(super::labels).collect();
    let mut line = String::new();
    for row in 0..table.row_count() {
        line.clear();
        for (column, label) in table.columns().iter().zip(&labels) {
            match (label(row), column.values[row]) {
                (Some(label), _) => line.push_str(&csv_field(label)),
                (_, value) if value.is_nan() => {}
                (_, value) if column.kind.is_temporal() => {
                    line.push_str(&date::format(value, column.kind))
                }
                (_, value) => super::push_number(&mut line, value),
            }
            line.push(',');
        }
        line.pop();
        // Most readers skip a blank line, which would shift the rows below it.
        line.push_str(if line.is_empty() { "\"\"\n" } else { "\n" });
        out.write_all(line.as_bytes())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Column, Kind};

    #[test]
    fn text_stays_text_and_numbers_stay_whole() {
        let table = Table::new(vec![
            Column::text("=1+1", ["@SUM(A1)", "a, \"b\"", "-"]),
            Column::number("x", vec![-0.1 - 0.2, f64::NAN, 1e300]),
            Column::new("day", Kind::Date, vec![19_782.0, 0.0, f64::NAN]),
        ]);
        let mut bytes = Vec::new();
        write_csv(&table, &mut bytes).unwrap();
        let expected = "\u{feff}'=1+1,x,day\n'@SUM(A1),-0.30000000000000004,2024-02-29\n\
                        \"a, \"\"b\"\"\",,1970-01-01\n-,1e+300,\n";
        assert_eq!(String::from_utf8(bytes).unwrap(), expected);
    }
}
