//! From a column of written cells to numbers, dates or levels, decided from the whole column.

mod dates;
mod numbers;
mod words;

use std::borrow::Cow;
use std::collections::HashSet;

pub(super) use numbers::loses_digits;
pub(crate) use words::case_may_matter;

use super::account::{EXAMPLES, counted, listed, quoted};
use super::{Account, Fix};
use crate::Column;
use crate::date::Written;
use crate::number::{Mark, Numeral};
use crate::quote_name;

/// A column's cells, trimmed and without their quotes.
pub(super) struct Cells<'a> {
    pub name: &'a str,
    pub rows: usize,
    pub cell: &'a dyn Fn(usize) -> Cow<'a, str>,
}

impl<'a> Cells<'a> {
    fn iter(&self) -> impl Iterator<Item = Cow<'a, str>> {
        (0..self.rows).map(self.cell)
    }

    /// The cells that are not missing, with their rows.
    fn present(&self) -> impl Iterator<Item = (usize, Cow<'a, str>)> {
        self.iter().enumerate().filter(|(_, cell)| !is_missing_number(cell))
    }
}

/// What the rest of the file suggests about a column that could be read in two ways.
#[derive(Clone, Copy)]
pub(super) struct Clues {
    /// The decimal mark of the other columns, if they show one and agree.
    pub mark: Option<Mark>,
    pub separator: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Blank,
    Missing,
    Number,
    Date,
    Word,
}

impl Class {
    pub fn of(cell: &str) -> Class {
        if cell.is_empty() {
            Class::Blank
        } else if Numeral::read(cell).is_some() {
            Class::Number
        } else if is_missing_number(cell) {
            Class::Missing
        } else if Written::read(cell).is_some() {
            Class::Date
        } else {
            Class::Word
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Class::Number | Class::Date)
    }
}

/// Marks that mean "missing" among words too. `None`, `Na` and `-` may be real answers there.
fn is_missing_word(cell: &str) -> bool {
    const MARKS: &[&str] = &[
        "", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", "\\N", ".", "?", "#N/A",
        "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV",
    ];
    MARKS.contains(&cell)
}

pub(crate) fn is_missing_number(cell: &str) -> bool {
    const MARKS: &[&str] = &[
        "na", "n/a", "n.a.", "n.a", "nan", "nat", "null", "none", "nil", "missing", "-", "--",
        "---", "–", "—", "..", "...", "…", "*",
    ];
    !cell.starts_with(|c: char| c.is_ascii_digit())
        && (is_missing_word(cell) || MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(cell)))
}

pub(super) fn column(cells: &Cells, clues: Clues, account: &mut Account) -> Column {
    if account.is_kept_as_text(cells.name) {
        return Column::text(cells.name, cells.iter());
    }
    // A spread of cells shows which reading is worth trying on them all.
    let spread = (0..cells.rows).step_by(cells.rows / 997 + 1);
    let classes: Vec<Class> = spread.map(|row| Class::of(&(cells.cell)(row))).collect();
    let count = |class: Class| classes.iter().filter(|&&other| other == class).count();
    let (numbers, dates, words) = (count(Class::Number), count(Class::Date), count(Class::Word));
    if words > 20 * (numbers + dates) {
        return words::read(cells, account);
    }
    let mut draft = Account::new(account.options);
    let column = if dates > numbers {
        dates::read(cells, clues, &mut draft)
    } else {
        Some(numbers::read(cells, clues, &mut draft))
    };
    let Some(column) = column else {
        return words::read(cells, account);
    };
    let strays = Strays::of(cells, &column.values);
    let (name, noun) = (cells.name, column.kind.word());
    if !strays.are_few(&column.values) {
        if strays.count <= strays.read && dates <= numbers {
            let text = format!(
                "{name} mixes numbers and words, so it is read as text: {}.",
                strays.examples(cells)
            );
            let command = format!("NUMERIC {}", quote_name(name));
            account.note(text, Some(Fix::Command { label: "Make it a number".into(), command }));
        }
        return words::read(cells, account);
    }
    if strays.count > 0 {
        let text = format!(
            "{name} has {} that cannot be read as a {noun}, now missing: {}.",
            counted(strays.count, "cell"),
            strays.examples(cells)
        );
        account.note(text, account.keep_as_text(name));
    }
    account.notes.append(&mut draft.notes);
    draft.reading.settings.iter().for_each(|setting| account.took(&setting.key, &setting.value));
    column
}

/// The cells that hold something, but gave no value.
#[derive(Default)]
struct Strays {
    count: usize,
    /// How many cells did give a value.
    read: usize,
    first_rows: Vec<usize>,
    /// The first few different texts.
    texts: HashSet<String>,
}

impl Strays {
    fn of(cells: &Cells, values: &[f64]) -> Self {
        let mut strays = Self::default();
        for (row, value) in values.iter().enumerate() {
            if !value.is_nan() {
                strays.read += 1;
            } else if let Some(cell) =
                Some((cells.cell)(row)).filter(|cell| !is_missing_number(cell))
            {
                strays.count += 1;
                if strays.first_rows.len() < EXAMPLES {
                    strays.first_rows.push(row);
                }
                if strays.texts.len() < EXAMPLES {
                    strays.texts.insert(cell.into_owned());
                }
            }
        }
        strays
    }

    /// Whether these are slips or marks such as "absent" among measurements, and not the levels of
    /// a category such as 1, 2, "3+".
    fn are_few(&self, values: &[f64]) -> bool {
        let varied = |least: usize| {
            let mut seen = HashSet::new();
            values
                .iter()
                .filter(|value| !value.is_nan() && seen.insert(value.to_bits()))
                .nth(least - 1)
                .is_some()
        };
        self.count == 0
            || (self.count == 1 && self.read >= 2)
            || self.count * 4 <= self.read
            || (self.count * 2 <= self.read && varied(4))
            || (self.texts.len() <= 2 && varied(10))
    }

    fn examples(&self, cells: &Cells) -> String {
        let example = |&row: &usize| format!("{} in row {}", quoted(&(cells.cell)(row)), row + 1);
        listed(self.first_rows.iter().map(example), self.count)
    }
}
