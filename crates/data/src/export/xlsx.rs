//! An Excel workbook of one sheet, written a row at a time.
//!
//! rust_xlsxwriter would add 400 KB to the gzipped page, of a budget of 1 MB.

use std::io::{self, Write};

use super::office::{Package, RELATIONSHIPS, escape};
use crate::{Kind, Table, date};

/// Excel's number for 1 January 1970.
pub const EXCEL_EPOCH: f64 = 25_569.0;
/// Excel's numbers for 1 March 1900 to the year 9999. It miscounts earlier days, or lacks them.
const EXCEL_DAYS: std::ops::Range<f64> = 61.0..2_958_466.0;
const MAX_ROWS: usize = 1_048_575;
const MAX_COLUMNS: usize = 16_384;
const NAMESPACE: &str = "xmlns=\"http://schemas.openxmlformats.org/spreadsheetml/2006/main\"";

/// Cell styles 0 to 4: plain, heading, date, date and time, duration.
const STYLES: &str = r#"<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/><numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="5"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/><xf xfId="0" numFmtId="164" applyNumberFormat="1"/><xf xfId="0" numFmtId="165" applyNumberFormat="1"/><xf xfId="0" numFmtId="46" applyNumberFormat="1"/></cellXfs>"#;

/// A, B … Z, AA, AB … for a column counted from 0.
pub fn column_letters(index: usize) -> String {
    let before = if index < 26 { String::new() } else { column_letters(index / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (index % 26) as u8))
}

/// Writes numbers as numbers, dates as dates and everything else as text, never as a formula.
pub fn write_xlsx(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    if table.row_count() > MAX_ROWS || table.columns().len() > MAX_COLUMNS {
        return Err(io::Error::other(
            "An Excel sheet holds at most 1,048,575 rows of data in 16,384 columns. Use CSV instead.",
        ));
    }
    let mut package = Package::new("xl");
    write!(
        package.xml_part("workbook.xml", "spreadsheetml.sheet.main")?,
        "<workbook {NAMESPACE} xmlns:r=\"{RELATIONSHIPS}\"><bookViews><workbookView/></bookViews>\
         <sheets><sheet name=\"Data\" sheetId=\"1\" r:id=\"rId1\"/></sheets></workbook>"
    )?;
    write!(
        package.xml_part("styles.xml", "spreadsheetml.styles")?,
        "<styleSheet {NAMESPACE}>{STYLES}</styleSheet>"
    )?;
    sheet(table, &mut package.xml_part("worksheets/sheet1.xml", "spreadsheetml.worksheet")?)?;
    package.relate("rId1", "worksheet", "worksheets/sheet1.xml");
    package.relate("rId2", "styles", "styles.xml");
    package.finish("workbook.xml", out)
}

fn sheet(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let columns = table.columns();
    write!(
        out,
        "<worksheet {NAMESPACE}><sheetViews><sheetView workbookViewId=\"0\"><pane ySplit=\"1\" \
         topLeftCell=\"A2\" activePane=\"bottomLeft\" state=\"frozen\"/></sheetView></sheetViews>"
    )?;
    let width = |(i, column): (usize, &crate::Column)| {
        let texts = column.levels.iter().map(|level| &level.label).chain([&column.name]);
        let least = if column.kind == Kind::DateTime { 19 } else { 10 };
        let width = texts.map(|text| text.chars().count()).fold(least, usize::max).min(40) + 2;
        format!("<col min=\"{0}\" max=\"{0}\" width=\"{width}\" customWidth=\"1\"/>", i + 1)
    };
    if !columns.is_empty() {
        write!(out, "<cols>{}</cols>", columns.iter().enumerate().map(width).collect::<String>())?;
    }
    // Cells follow one another, so they need no addresses, which would double the file's size.
    let heading = |name| format!("<c s=\"1\"{}", text_cell(name));
    write!(out, "<sheetData><row>{}</row>", table.names().map(heading).collect::<String>())?;
    let labels: Vec<_> = columns.iter().map(super::labels).collect();
    let mut line = String::new();
    for row in 0..table.row_count() {
        line.replace_range(.., "<row>");
        for (column, label) in columns.iter().zip(&labels) {
            push_cell(&mut line, column.values[row], column.kind, label(row));
        }
        line.push_str("</row>");
        out.write_all(line.as_bytes())?;
    }
    write!(out, "</sheetData></worksheet>")?;
    out.flush()
}

fn push_cell(line: &mut String, value: f64, kind: Kind, label: Option<&str>) {
    line.push_str("<c");
    let serial = value + EXCEL_EPOCH;
    let (style, number) = match (label, kind) {
        _ if value.is_nan() => return line.push_str("/>"),
        (Some(label), _) => return line.push_str(&text_cell(label)),
        (_, Kind::Number) => ("", value),
        (_, Kind::Date) if EXCEL_DAYS.contains(&serial) => (" s=\"2\"", serial),
        (_, Kind::DateTime) if EXCEL_DAYS.contains(&serial) => (" s=\"3\"", serial),
        (_, Kind::Time) if value >= 0.0 => (" s=\"4\"", value),
        _ => return line.push_str(&text_cell(&date::format(value, kind))),
    };
    line.extend([style, "><v>"]);
    super::push_number(line, number);
    line.push_str("</v></c>");
}

/// The rest of a cell after `<c`.
fn text_cell(text: &str) -> String {
    // Excel reads `_x0041_` as a character's code, unless the underscore is itself so written.
    let text = escape(text).replace("_x0", "_x005F_x0");
    format!(" t=\"inlineStr\"><is><t xml:space=\"preserve\">{text}</t></is></c>")
}

#[cfg(all(test, feature = "spreadsheets"))]
mod tests {
    use super::*;
    use crate::{Column, ImportOptions, import};

    #[test]
    fn a_workbook_reads_back_as_it_was_written() {
        let table = Table::new(vec![
            Column::number("<b>x</b>", vec![f64::NAN, -0.1 - 0.2, 1e300]),
            Column::text("=1+1", ["a & b", "", "=A1"]),
            Column::new("day", Kind::Date, vec![19_782.0, 0.0, f64::NAN]),
        ]);
        let mut bytes = Vec::new();
        write_xlsx(&table, &mut bytes).unwrap();
        let read = import("data.xlsx", &bytes, &ImportOptions::default()).unwrap().table;
        let cells = |table: &Table| -> Vec<String> {
            let column =
                |c: &Column| (0..3).fold(c.name.clone(), |all, row| all + "|" + &c.cell_text(row));
            table.columns().iter().map(column).collect()
        };
        assert_eq!(cells(&read), cells(&table));
    }

    #[test]
    fn columns_are_lettered() {
        assert_eq!([0, 25, 26, 701, 702].map(column_letters), ["A", "Z", "AA", "ZZ", "AAA"]);
    }
}
