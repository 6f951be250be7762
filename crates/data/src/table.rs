//! The data set: named columns of one length.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::Column;
use crate::column::same_ignoring_case;

/// A data set. Cloning one shares its values.
///
/// A *row* is a position, from 0. A *case number* counts from 1 in the table as read and edited,
/// and stays with its values when the rows are sorted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct Table {
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: usize,
    /// The numbers of the cases that the user has set aside.
    pub(crate) excluded: Rc<BTreeSet<usize>>,
    /// Each row's case number, once the rows have been sorted.
    #[serde(skip)]
    cases: Option<Rc<Vec<u32>>>,
}

impl Table {
    /// A table of editable columns. Short ones are padded with missing values.
    pub fn new(mut columns: Vec<Column>) -> Self {
        let rows = columns.iter().map(Column::len).max().unwrap_or(0);
        for column in &mut columns {
            column.source = Some(column.name.clone());
            pad(column, rows);
        }
        Self { columns, rows, ..Self::default() }
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn row_count(&self) -> usize {
        self.rows
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// The column with exactly this name, or with it in another case, or else numbered as in `V3`.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.named(name).or_else(|| {
            let digits = name.strip_prefix(['V', 'v']).filter(|digits| !digits.starts_with('+'))?;
            digits.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < self.columns.len())
        })
    }

    /// Like [`Self::position`], without the numbers.
    pub fn named(&self, name: &str) -> Option<usize> {
        let exact = self.names().position(|other| other == name);
        exact.or_else(|| self.names().position(|other| same_ignoring_case(other, name)))
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.position(name).map(|index| &self.columns[index])
    }

    /// Replaces the column of exactly this name, or else adds one at the end.
    pub fn set_column(&mut self, column: Column) {
        let index = self.names().position(|name| name == column.name);
        self.replace_column(index.unwrap_or(self.columns.len()), column);
    }

    /// Puts `column` at `index`, which may be one past the last. The shorter side is padded.
    pub fn replace_column(&mut self, index: usize, mut column: Column) {
        self.grow(column.len());
        pad(&mut column, self.rows);
        match self.columns.get_mut(index) {
            Some(old) => *old = column,
            None => self.columns.push(column),
        }
    }

    pub fn remove_column(&mut self, index: usize) {
        self.columns.remove(index);
    }

    /// `wanted`, or else the first of `wanted_2`, `wanted_3`, … that no column has.
    pub fn unused_name(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while self.named(&name).is_some() {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }

    pub fn case_number(&self, row: usize) -> usize {
        self.cases.as_ref().map_or(row + 1, |cases| cases[row] as usize)
    }

    pub fn row_of_case(&self, case: usize) -> Option<usize> {
        match &self.cases {
            Some(cases) => cases.iter().position(|&other| other as usize == case),
            None => case.checked_sub(1).filter(|&row| row < self.rows),
        }
    }

    /// The numbers of the cases that analyses leave out, and count.
    pub fn excluded_cases(&self) -> &BTreeSet<usize> {
        &self.excluded
    }

    pub fn is_excluded(&self, row: usize) -> bool {
        !self.excluded.is_empty() && self.excluded.contains(&self.case_number(row))
    }

    /// The same cases in another order; `rows` names every row once.
    pub fn reordered(&self, rows: &[usize]) -> Table {
        Table {
            columns: self.columns.iter().map(|column| column.select(rows)).collect(),
            rows: rows.len(),
            excluded: self.excluded.clone(),
            cases: Some(Rc::new(rows.iter().map(|&row| self.case_number(row) as u32).collect())),
        }
    }

    pub(crate) fn grow(&mut self, rows: usize) {
        if rows > self.rows {
            if let Some(cases) = &mut self.cases {
                Rc::make_mut(cases).extend(self.rows as u32 + 1..=rows as u32);
            }
            self.rows = rows;
            self.columns.iter_mut().for_each(|column| pad(column, rows));
        }
    }
}

fn pad(column: &mut Column, rows: usize) {
    if column.len() < rows {
        Rc::make_mut(&mut column.values).resize(rows, f64::NAN);
    }
}

/// A table from a saved project, before it is known to be sound.
#[derive(Deserialize)]
struct Saved {
    columns: Vec<Column>,
    rows: usize,
    excluded: Rc<BTreeSet<usize>>,
}

impl TryFrom<Saved> for Table {
    type Error = String;

    fn try_from(Saved { columns, rows, excluded }: Saved) -> Result<Self, String> {
        crate::limits::check_shape(rows, columns.len())?;
        match columns.iter().find(|column| column.len() != rows) {
            Some(column) => {
                Err(format!("column {} has {} values for {rows} rows", column.name, column.len()))
            }
            None => Ok(Table { columns, rows, excluded, cases: None }),
        }
    }
}
