//! Workbooks: XLSX, XLSB, XLS and ODS.
//!
//! A sheet is written out as text and read as such, so that titles, names, footnotes and numbers
//! stored as text are handled just as they are in a CSV file.

mod ods;
mod sheet;
mod workbook;
mod xls;

use std::fmt::Display;

use calamine::{SheetType, SheetVisible};

use super::account::listed;
use super::text::{self, Dialect, Separator};
use super::{Account, Fix, ImportError};
use crate::Column;
use sheet::Sheet;
use workbook::Workbook;

fn unreadable(cause: impl Display) -> ImportError {
    ImportError::new(format!(
        "The file is not a readable workbook; it may be damaged, protected by a password, or another kind of archive ({cause})."
    ))
}

/// Whether a number format has a percent sign that is neither quoted nor escaped.
fn is_percent(code: &str) -> bool {
    code.split('"').step_by(2).any(|bare| bare.replace("\\%", "").contains('%'))
}

pub(super) fn read(bytes: &[u8], account: &mut Account) -> Result<Vec<Column>, ImportError> {
    let mut workbook = Workbook::open(bytes)?;
    account.reading.format = workbook.format().into();
    let mut sheets = workbook.sheets();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let (name, sheet) = match account.options.get("sheet") {
        Some(wanted) => {
            let name = chosen(&names, wanted)?;
            (name, workbook.read(name)?)
        }
        None => {
            sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
            first_with_data(&mut workbook, sheets.iter().map(|sheet| sheet.name.as_str()))?
        }
    };
    drop(workbook);
    if sheet.cell_count() == 0 && account.options.get("sheet").is_some() {
        return Err(ImportError::new(format!("The sheet {name} is empty.")));
    }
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
        &sheet.into_text(),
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
        let sheet = workbook.read(name)?;
        if sheet.numbers >= 4 && sheet.numbers * 10 >= sheet.cell_count() {
            return Ok((name, sheet));
        }
        if fullest.as_ref().is_none_or(|(_, other)| sheet.cell_count() > other.cell_count()) {
            fullest = Some((name, sheet));
        }
    }
    fullest.ok_or_else(|| ImportError::new("The workbook is empty: it has no sheet of cells."))
}
