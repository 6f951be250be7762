//! Excel 97 workbooks. calamine reads their values; which cells are percentages it does not tell,
//! so that is read here, from the records of [MS-XLS] section 2.4.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read};

use calamine::{Reader, Xls, XlsError, XlsOptions};

use super::sheet::Sheet;
use super::workbook::Source;
use super::{ImportError, is_percent, unreadable};

/// calamine stores the whole rectangle around a sheet's cells, so its empty part is limited.
const MOST_EMPTY_CELLS: usize = 4_000_000;

const FORMULA: u16 = 0x0006;
const END: u16 = 0x000A;
const SHEET: u16 = 0x0085;
const NUMBERS: u16 = 0x00BD;
const STYLE: u16 = 0x00E0;
const NUMBER: u16 = 0x0203;
const SHORT_NUMBER: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
const BEGIN: u16 = 0x0809;

pub(super) struct Book<'a> {
    values: Xls<Source<'a>>,
    stream: Vec<u8>,
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ImportError> {
        let mut options = XlsOptions::default();
        // A filled cell takes six bytes of the file or more, and counts twice if it is a formula.
        options.max_cells = MOST_EMPTY_CELLS + bytes.len() / 3;
        let values =
            Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
                XlsError::CellLimitExceeded { .. } => ImportError::new(format!(
                    "The workbook's cells lie so far apart that they span more than the limit of {} million empty ones. Delete the stray cells (Ctrl+End finds the last), or save it as XLSX.",
                    MOST_EMPTY_CELLS / 1_000_000
                )),
                error => unreadable(error),
            })?;
        let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(unreadable)?;
        let mut stream = Vec::new();
        let part = file.open_stream("Workbook").or_else(|_| file.open_stream("Book"));
        part.and_then(|mut part| part.read_to_end(&mut stream)).map_err(unreadable)?;
        Ok(Self { values, stream })
    }

    pub fn sheets(&self) -> &[calamine::Sheet] {
        self.values.sheets_metadata()
    }

    pub fn write(&mut self, name: &str, sheet: &mut Sheet) -> Result<(), ImportError> {
        let index = self.sheets().iter().position(|sheet| sheet.name == name);
        let percent =
            index.and_then(|index| percent_cells(&self.stream, index)).unwrap_or_default();
        let range = self.values.worksheet_range(name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        range.used_cells().try_for_each(|(row, column, value)| {
            let place = (top + row as u32, left + column as u32);
            sheet.write(place, value, percent.contains(&place))
        })
    }
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// The type and content of each record of the part that begins here, without its embedded charts.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        loop {
            let (kind, length) = (word(rest, 0)?, usize::from(word(rest, 2)?));
            let content = &rest.split_off(..4 + length)?[4..];
            depth += i32::from(kind == BEGIN) - i32::from(kind == END);
            match depth {
                ..=0 => return None,
                1 => return Some((kind, content)),
                _ => {}
            }
        }
    })
}

/// The row and column of each number in a percent format, in the sheet of this index.
fn percent_cells(stream: &[u8], sheet: usize) -> Option<HashSet<(u32, u32)>> {
    let is_unicode = word(stream, 4)? >= 0x0600;
    // 0% and 0.00% are built in.
    let mut formats = HashMap::from([(9, true), (10, true)]);
    let (mut styles, mut starts) = (Vec::new(), Vec::new());
    for (kind, content) in records(stream) {
        match kind {
            FORMAT => {
                let is_wide = is_unicode && content.get(4)? & 1 == 1;
                let letters = content.get(if is_unicode { 5 } else { 3 }..)?;
                let code: String = (letters.chunks(1 + usize::from(is_wide)))
                    .map(|unit| if let [byte] | [byte, 0] = *unit { byte.into() } else { '?' })
                    .collect();
                formats.insert(word(content, 0)?, is_percent(&code));
            }
            STYLE => styles.push(word(content, 2)?),
            SHEET => starts.push(u32::from_le_bytes(*content.first_chunk()?) as usize),
            _ => {}
        }
    }
    let mut cells = HashSet::new();
    for (kind, content) in records(stream.get(*starts.get(sheet)?..)?) {
        let count = match kind {
            NUMBER | SHORT_NUMBER | FORMULA => 1,
            NUMBERS => content.len().saturating_sub(6) / 6,
            _ => continue,
        };
        let (row, first) = (word(content, 0)?, word(content, 2)?);
        for offset in 0..count {
            let format = styles.get(usize::from(word(content, 4 + 6 * offset)?));
            if format.and_then(|format| formats.get(format)) == Some(&true) {
                cells.insert((row.into(), u32::from(first) + offset as u32));
            }
        }
    }
    Some(cells)
}
