//! The four kinds of workbook behind one face.

use std::io::{self, Cursor};

use calamine::{Reader, Xlsb, Xlsx};
use zip::ZipArchive;

use super::sheet::Sheet;
use super::{ImportError, is_percent, ods, unreadable, xls};
use crate::limits;

pub(super) type Source<'a> = Cursor<&'a [u8]>;

pub(super) enum Workbook<'a> {
    Xlsx(Box<Xlsx<Source<'a>>>),
    Xlsb(Box<Xlsb<Source<'a>>>),
    Xls(Box<xls::Book<'a>>),
    Ods(Vec<ods::Table>),
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ImportError> {
        if !bytes.starts_with(b"PK") {
            return Ok(Self::Xls(xls::Book::open(bytes)?.into()));
        }
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        check_parts(&mut archive)?;
        if let Ok(content) = archive.by_name("content.xml") {
            return Ok(Self::Ods(ods::tables(content)?));
        }
        Ok(if archive.index_for_name("xl/workbook.bin").is_some() {
            Self::Xlsb(Xlsb::new(Cursor::new(bytes)).map_err(unreadable)?.into())
        } else {
            Self::Xlsx(Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?.into())
        })
    }

    pub fn format(&self) -> &'static str {
        if matches!(self, Self::Ods(_)) { "OpenDocument spreadsheet" } else { "Excel workbook" }
    }

    pub fn sheets(&self) -> Vec<calamine::Sheet> {
        match self {
            Self::Xlsx(book) => book.sheets_metadata().to_vec(),
            Self::Xlsb(book) => book.sheets_metadata().to_vec(),
            Self::Xls(book) => book.sheets().to_vec(),
            Self::Ods(tables) => tables.iter().map(|table| table.about.clone()).collect(),
        }
    }

    /// Cells are streamed where they can be, since a range takes 32 bytes a cell, filled or not.
    pub fn read(&mut self, name: &str) -> Result<Sheet, ImportError> {
        let mut sheet = Sheet::default();
        match self {
            Self::Xlsx(book) => {
                let mut cells = book.worksheet_cells_reader(name).map_err(unreadable)?;
                let percent: Vec<bool> = (cells.styles().iter())
                    .map(|style| style.number_format.as_ref())
                    .map(|format| format.is_some_and(|format| is_percent(&format.format_code)))
                    .collect();
                while let Some((cell, style)) =
                    cells.next_cell_with_style_id().map_err(unreadable)?
                {
                    let is_percent = percent.get(style) == Some(&true);
                    sheet.write(
                        cell.get_position(),
                        &cell.get_value().clone().into(),
                        is_percent,
                    )?;
                }
            }
            Self::Xlsb(book) => {
                let mut cells = book.worksheet_cells_reader(name).map_err(unreadable)?;
                while let Some(cell) = cells.next_cell().map_err(unreadable)? {
                    sheet.write(cell.get_position(), &cell.get_value().clone().into(), false)?;
                }
            }
            Self::Xls(book) => book.write(name, &mut sheet)?,
            Self::Ods(tables) => {
                let table = tables.iter().find(|table| table.about.name == name);
                table.map_or(Ok(()), |table| table.write(&mut sheet))?;
            }
        }
        Ok(sheet)
    }
}

/// Refuses an archive that is too large or damaged. `zip` holds a part to its stated size, but checks
/// its checksum only at its end, which the readers need not reach.
fn check_parts(archive: &mut ZipArchive<Source>) -> Result<(), ImportError> {
    // `decompressed_size` gives nothing for an archive that was written as a stream.
    let mut total: u64 = 0;
    for index in 0..archive.len() {
        total = total.saturating_add(archive.by_index_raw(index).map_err(unreadable)?.size());
    }
    limits::check_unpacked(total).map_err(ImportError::new)?;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?;
        io::copy(&mut part, &mut io::sink()).map_err(unreadable)?;
    }
    Ok(())
}
