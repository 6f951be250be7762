//! An Excel workbook of one sheet, written a row at a time.
//!
//! rust_xlsxwriter would add 400 KB to the gzipped page, of a budget of 1 MB.

use std::io::{self, Write};

use super::office::{Package, RELATIONSHIPS, escape};
use crate::{Kind, Table, date, number};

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
    let letters: Vec<String> = (0..columns.len()).map(column_letters).collect();
    write!(out, "<sheetData><row r=\"1\">")?;
    for (column, letters) in columns.iter().zip(&letters) {
        write!(out, "<c r=\"{letters}1\" s=\"1\"{}", text_cell(&column.name))?;
    }
    let labels: Vec<_> = columns.iter().map(super::labels).collect();
    for row in 0..table.row_count() {
        let line = (row + 2).to_string();
        write!(out, "</row><row r=\"{line}\">")?;
        for ((column, label), letters) in columns.iter().zip(&labels).zip(&letters) {
            let value = column.values[row];
            if value.is_nan() {
                continue;
            }
            write!(out, "<c r=\"{letters}{line}\"")?;
            let serial = value + EXCEL_EPOCH;
            match (label(row), column.kind) {
                (Some(label), _) => out.write_all(text_cell(label).as_bytes()),
                (_, Kind::Number) => write!(out, "><v>{}</v></c>", number::format(value)),
                (_, Kind::Date | Kind::DateTime) if EXCEL_DAYS.contains(&serial) => {
                    let style = if column.kind == Kind::Date { 2 } else { 3 };
                    write!(out, " s=\"{style}\"><v>{serial}</v></c>")
                }
                (_, Kind::Time) if value >= 0.0 => write!(out, " s=\"4\"><v>{value}</v></c>"),
                (_, kind) => out.write_all(text_cell(&date::format(value, kind)).as_bytes()),
            }?;
        }
    }
    write!(out, "</row></sheetData></worksheet>")?;
    out.flush()
}

/// The rest of a cell after its address.
fn text_cell(text: &str) -> String {
    // Excel reads `_x0041_` as a character's code, unless the underscore is itself so written.
    let text = escape(text).replace("_x0", "_x005F_x0");
    format!(" t=\"inlineStr\"><is><t xml:space=\"preserve\">{text}</t></is></c>")
}
