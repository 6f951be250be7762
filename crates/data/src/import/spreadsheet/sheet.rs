//! A sheet's filled cells, gathered in order and written out as tab-separated text.

use std::collections::BTreeSet;

use calamine::{Data, ExcelDateTime};

use super::{ImportError, unreadable};
use crate::number::Numeral;
use crate::{Kind, date, limits, number};

/// The rows of the tallest sheet that any program writes, which is LibreOffice.
const MOST_ROWS: usize = 1 << 24;

/// Only filled cells take room, so a stray one in a far corner costs nothing.
#[derive(Default)]
pub(super) struct Sheet {
    /// The cells' texts, end to end.
    text: String,
    /// Each cell's column, and where it ends in `text`.
    cells: Vec<(u32, u32)>,
    /// Each filled row, and how many cells it has.
    rows: Vec<(usize, usize)>,
    columns: BTreeSet<u32>,
    pub numbers: usize,
    pub has_percentages: bool,
}

impl Sheet {
    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// Adds the next cell. `is_percent` says that it is shown as a hundred times its value.
    pub fn write(
        &mut self,
        (row, column): (u32, u32),
        value: &Data,
        is_percent: bool,
    ) -> Result<(), ImportError> {
        let content = match value {
            Data::Empty => return Ok(()),
            Data::Int(share) if is_percent => self.percentage(*share as f64),
            Data::Float(share) if is_percent => self.percentage(*share),
            Data::Int(number) => number.to_string(),
            Data::Float(number) => unambiguous(*number),
            Data::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
            Data::DateTime(moment) => moment_text(moment),
            Data::DateTimeIso(text) => quoted(text),
            Data::DurationIso(text) => quoted(
                &text.trim_start_matches("PT").trim_end_matches('S').replace(['H', 'M'], ":"),
            ),
            Data::Error(_) => "#N/A".into(),
            Data::String(text) => quoted(text),
        };
        let row = row as usize;
        let previous = self.rows.last().zip(self.cells.last()).map(|(row, cell)| (row.0, cell.0));
        if row >= MOST_ROWS || Some((row, column)) <= previous {
            return Err(unreadable(format!("row {} has a cell out of place", row as u64 + 1)));
        }
        match self.rows.last_mut() {
            Some((last, count)) if *last == row => *count += 1,
            _ => self.rows.push((row, 1)),
        }
        self.columns.insert(column);
        self.check_room(0, content.len())?;
        self.text.push_str(&content);
        self.cells.push((column, self.text.len() as u32));
        self.numbers += usize::from(!matches!(value, Data::String(_)));
        Ok(())
    }

    /// Refuses the sheet if so many more rows, and bytes of text, would take it past a limit.
    pub fn check_room(&self, rows: usize, bytes: usize) -> Result<(), ImportError> {
        limits::check_shape(self.rows.len().saturating_add(rows), self.columns.len())
            .and(limits::check_unpacked(self.text.len().saturating_add(bytes) as u64 * 2))
            .map_err(ImportError::new)
    }

    pub fn text_length(&self) -> usize {
        self.text.len()
    }

    fn percentage(&mut self, share: f64) -> String {
        self.has_percentages = true;
        // Moving the exponent keeps 0.07 from becoming 7.000000000000001.
        unambiguous(format!("{share}e2").parse().unwrap_or(f64::NAN))
    }

    /// Each line is the row of the same number. Columns with nothing in them are left out.
    pub fn into_text(self) -> String {
        let columns: Vec<u32> = self.columns.into_iter().collect();
        let mut text = String::with_capacity(self.text.len() + self.rows.len() * columns.len());
        let (mut cells, mut line, mut start) = (self.cells.into_iter(), 0, 0);
        for (row, count) in self.rows {
            text.extend(std::iter::repeat_n('\n', row - line));
            let mut place = 0;
            for (column, end) in cells.by_ref().take(count) {
                while columns[place] < column {
                    text.push('\t');
                    place += 1;
                }
                text.push_str(&self.text[start..end as usize]);
                start = end as usize;
            }
            text.extend(std::iter::repeat_n('\t', columns.len() - 1 - place).chain(['\n']));
            line = row + 1;
        }
        text
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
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
