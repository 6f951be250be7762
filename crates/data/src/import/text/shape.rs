//! What a file's rows of data look like, against which titles, names and footnotes stand out.

use super::records::{Record, commonest};
use crate::import::Account;
use crate::import::cells::Class;
use crate::number::Numeral;

pub(super) struct Shape {
    /// The usual number of cells in a row.
    pub width: usize,
    /// The usual number that are not blank.
    filled: usize,
    /// For each column, `Number`, `Date`, `Word`, or `Blank` if it shows nothing.
    pub classes: Vec<Class>,
    /// Whether it is usual for a row to begin like "Name:".
    keyed: bool,
}

impl Record<'_> {
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(|cell| &**cell).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub fn class(&self, column: usize) -> Class {
        self.classes.get(column).copied().unwrap_or(Class::Blank)
    }

    /// The cells as one phrase, for a note.
    pub fn phrase(&self, account: &Account) -> String {
        // A workbook's 1.234 was given a zero, so that it could not be taken for a thousand.
        let is_workbook = !account.reading.sheets.is_empty();
        let is_padded = |bare: &&str| {
            is_workbook && Numeral::read(bare).is_some_and(|numeral| numeral.is_ambiguous())
        };
        let cells =
            self.filled().map(|(_, cell)| cell.strip_suffix('0').filter(is_padded).unwrap_or(cell));
        cells.take(20).collect::<Vec<_>>().join(" ")
    }

    pub fn is_keyed(&self) -> bool {
        self.filled().next().is_some_and(|(_, cell)| cell.ends_with(':') || cell.contains(": "))
    }
}

impl Shape {
    pub fn of(records: &[Record]) -> Self {
        let rows: Vec<&Record> = records.iter().filter(|record| record.filler.is_none()).collect();
        // Rows that hold values are the data, if there are any; titles and names seldom do.
        let lower =
            &rows[if rows.len() > 20 { rows.len() / 2 } else { usize::from(rows.len() > 1) }..];
        let mut rows: Vec<&Record> = lower
            .iter()
            .copied()
            .filter(|record| {
                record.classes.iter().any(|class| class.is_value()) && !record.is_keyed()
            })
            .collect();
        if rows.len() * 4 < lower.len() {
            rows = lower.to_vec();
        }
        let (width, _) = commonest(rows.iter().map(|record| record.cells.len()));
        let class = |column: usize| {
            let count =
                |class: Class| rows.iter().filter(|record| record.class(column) == class).count();
            let likeliest = [Class::Date, Class::Number, Class::Word]
                .into_iter()
                .max_by_key(|&class| count(class));
            likeliest.filter(|&class| count(class) > 0).unwrap_or(Class::Blank)
        };
        Self {
            width,
            filled: commonest(rows.iter().map(|record| record.filled().count())).0,
            classes: (0..width).map(class).collect(),
            keyed: rows.iter().filter(|record| record.is_keyed()).count() * 2 > rows.len(),
        }
    }

    pub fn value_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.width).filter(|&column| self.classes[column].is_value())
    }

    /// How many values, and how many words, a row has where the data has values.
    pub fn values_and_words(&self, record: &Record) -> (usize, usize) {
        let count = |test: fn(Class) -> bool| {
            self.value_columns().filter(|&column| test(record.class(column))).count()
        };
        (count(Class::is_value), count(|class| class == Class::Word))
    }

    /// Whether a row reaches across the table, as names and data do and titles do not.
    pub fn spans(&self, record: &Record) -> bool {
        let filled = record.filled().count();
        // R leaves the name of its row names out, or blank.
        let over_row_names = self.width == 2 && record.class(0) == Class::Blank;
        record.filler.is_none()
            && (filled * 2 > self.filled || over_row_names)
            && (self.keyed || !record.is_keyed() || filled > 2)
    }

    /// Whether a row is like the data.
    pub fn fits(&self, record: &Record) -> bool {
        let (values, words) = self.values_and_words(record);
        let marked_missing =
            || self.value_columns().any(|column| record.class(column) == Class::Missing);
        let labelled = record.is_keyed() && !self.keyed && record.filled().count() <= 2;
        let prose = record.filled().count() > self.width && record.classes.contains(&Class::Word);
        let scrap = record.cells.len() * 2 <= self.width && !self.spans(record);
        match self.value_columns().next() {
            None => self.spans(record),
            Some(_) => {
                record.filler.is_none()
                    && !labelled
                    && !scrap
                    && !prose
                    && (values > words || (words == 0 && marked_missing()))
            }
        }
    }
}
