//! Workbooks: XLSX, XLSB, XLS and ODS.
//!
//! A sheet is written out as text and read as such, so that titles, names, footnotes and numbers
//! stored as text are handled just as they are in a CSV file.

use std::fmt::Display;
use std::io::Cursor;

use calamine::{Data, DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets};

use super::account::listed;
use super::text::{self, Dialect, Separator};
use super::{Account, Fix, ImportError};
use crate::number::Numeral;
use crate::{Column, Kind, date, limits, number};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

fn unreadable(cause: impl Display) -> ImportError {
    ImportError::new(format!(
        "The file is not a readable workbook; it may be damaged, protected by a password, or another kind of archive ({cause})."
    ))
}

pub(super) fn read(bytes: &[u8], account: &mut Account) -> Result<Vec<Column>, ImportError> {
    if let Ok(archive) = zip::ZipArchive::new(Cursor::new(bytes)) {
        let size =
            archive.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX));
        limits::check_unpacked(size).map_err(ImportError::new)?;
    }
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    account.reading.format = if matches!(workbook, Sheets::Ods(_)) {
        "OpenDocument spreadsheet"
    } else {
        "Excel workbook"
    }
    .into();
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let (name, sheet) = match account.options.get("sheet") {
        Some(wanted) => {
            let name = chosen(&names, wanted)?;
            (name, written_out(&mut workbook, name)?)
        }
        None => {
            sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
            first_with_data(&mut workbook, sheets.iter().map(|sheet| sheet.name.as_str()))?
        }
    };
    account.took("sheet", name);
    let others: Vec<&String> = names.iter().filter(|other| *other != name).collect();
    if let (Some(next), None) = (others.first(), account.options.get("sheet")) {
        let text = format!(
            "Read the sheet {name}; the workbook also has {}.",
            listed(others.iter().map(|other| other.to_string()), others.len())
        );
        account.note(text, Some(Fix::option(&format!("Read {next}"), "sheet", next)));
    }
    if sheet.has_percentages {
        account.note("Cells shown as percentages were read as shown: 12% is 12.".into(), None);
    }
    account.reading.sheets.clone_from(&names);
    text::read_table(
        &sheet.finish(),
        0,
        Dialect { separator: Separator::Byte(b'\t'), quote: Some(b'"') },
        account,
    )
}

fn chosen<'a>(names: &'a [String], wanted: &str) -> Result<&'a str, ImportError> {
    let by_name = names.iter().find(|name| name.to_lowercase() == wanted.to_lowercase());
    let by_number = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    let name = by_name.or_else(by_number).map(String::as_str);
    name.ok_or_else(|| {
        ImportError::new(format!(
            "There is no sheet \"{wanted}\"; the workbook has {}.",
            names.join(", ")
        ))
    })
}

/// The first sheet with a table of numbers, which passes over a cover or notes; or else the fullest.
fn first_with_data<'a>(
    workbook: &mut Workbook,
    names: impl Iterator<Item = &'a str>,
) -> Result<(&'a str, Sheet), ImportError> {
    let mut fullest: Option<(&str, Sheet)> = None;
    for name in names {
        let sheet = written_out(workbook, name)?;
        if sheet.numbers >= 4 && sheet.numbers * 10 >= sheet.cells {
            return Ok((name, sheet));
        }
        if fullest.as_ref().is_none_or(|(_, other)| sheet.cells > other.cells) {
            fullest = Some((name, sheet));
        }
    }
    fullest.ok_or_else(|| ImportError::new("The workbook is empty: it has no sheet of cells."))
}

fn written_out(workbook: &mut Workbook, name: &str) -> Result<Sheet, ImportError> {
    let mut sheet = Sheet::default();
    if let Sheets::Xlsx(workbook) = workbook {
        // Streamed, since a whole range takes 32 bytes a cell and has no number formats.
        let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
        let is_percent = |code: &str| {
            code.split('"').step_by(2).any(|bare| bare.replace("\\%", "").contains('%'))
        };
        let percent: Vec<bool> = cells
            .styles()
            .iter()
            .map(|style| {
                style.number_format.as_ref().is_some_and(|format| is_percent(&format.format_code))
            })
            .collect();
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
            let (row, column) = cell.get_position();
            let value = match *cell.get_value() {
                DataRef::Float(share) if percent.get(style) == Some(&true) => {
                    sheet.has_percentages = true;
                    // Moving the exponent keeps 0.07 from becoming 7.000000000000001.
                    Data::Float(format!("{share}e2").parse().unwrap_or(f64::NAN))
                }
                ref value => value.clone().into(),
            };
            sheet.write(row as usize, column as usize, &value)?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            sheet.write(top as usize + row, left as usize + column, value)?;
        }
    }
    Ok(sheet)
}

/// A sheet as tab-separated text, in which each line is the row of the same number.
#[derive(Default)]
struct Sheet {
    text: String,
    /// Where each finished row ends in `text`, and the last column that it has.
    ends: Vec<(usize, usize)>,
    column: usize,
    last_column: usize,
    cells: usize,
    numbers: usize,
    has_percentages: bool,
}

impl Sheet {
    fn write(&mut self, row: usize, column: usize, value: &Data) -> Result<(), ImportError> {
        let content = match value {
            Data::Empty => return Ok(()),
            Data::Int(number) => number.to_string(),
            Data::Float(number) => unambiguous(*number),
            Data::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
            Data::DateTime(moment) => moment_text(moment),
            Data::DateTimeIso(text) => text.clone(),
            Data::DurationIso(text) => {
                text.trim_start_matches("PT").trim_end_matches('S').replace(['H', 'M'], ":")
            }
            Data::Error(_) => "#N/A".into(),
            Data::String(text) => format!("\"{}\"", text.replace('"', "\"\"")),
        };
        self.last_column = self.last_column.max(column);
        limits::check_shape(row + 1, self.last_column + 1)
            .and(limits::check_unpacked(self.text.len() as u64 * 2))
            .map_err(ImportError::new)?;
        if self.cells > 0 && (row, column) <= (self.ends.len(), self.column) {
            return Err(unreadable(format!("the cells of row {} are out of order", row + 1)));
        }
        while self.ends.len() < row {
            self.ends.push((self.text.len(), std::mem::take(&mut self.column)));
        }
        self.text.extend(std::iter::repeat_n('\t', column - self.column));
        self.text.push_str(&content);
        self.column = column;
        self.cells += 1;
        self.numbers += usize::from(!matches!(value, Data::String(_)));
        Ok(())
    }

    /// The text, with every row as wide as the widest.
    fn finish(mut self) -> String {
        self.ends.push((self.text.len(), self.column));
        let (mut text, mut start) = (String::with_capacity(self.text.len() + self.ends.len()), 0);
        for (end, column) in self.ends {
            text.push_str(&self.text[start..end]);
            text.extend(std::iter::repeat_n('\t', self.last_column - column).chain(['\n']));
            start = end;
        }
        text
    }
}

/// A trailing zero keeps 1.234 from being taken for a thousand and more.
fn unambiguous(value: f64) -> String {
    let text = number::format(value);
    if Numeral::read(&text).is_some_and(|numeral| numeral.is_ambiguous()) {
        text + "0"
    } else {
        text
    }
}

fn moment_text(moment: &ExcelDateTime) -> String {
    let serial = moment.as_f64();
    if moment.is_duration() || (0.0..1.0).contains(&serial) {
        return date::format(serial, Kind::Time);
    }
    let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
    let civil = format!("{year:04}-{month:02}-{day:02}");
    if serial.fract() == 0.0 {
        civil
    } else {
        format!("{civil} {hour:02}:{minute:02}:{second:02}.{millisecond:03}")
    }
}
