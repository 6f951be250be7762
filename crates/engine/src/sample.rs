//! The rows that an analysis uses, and the account of those that it leaves out.

use std::rc::Rc;

use residua_data::Column;
use residua_report::Note;

use crate::words::{count, list};
use crate::{Dataset, Error, Result};

#[derive(Clone)]
pub struct Sample {
    data: Rc<Dataset>,
    /// `None` while every row is used, which spares copying the columns.
    rows: Option<Rc<Vec<u32>>>,
    /// Why rows were left out, and how many for each reason.
    left_out: Vec<(usize, String)>,
    missing: usize,
}

impl Sample {
    /// The rows that pass the filter and are not excluded.
    pub fn active(data: &Rc<Dataset>) -> Self {
        let mut sample = Self { data: data.clone(), rows: None, left_out: Vec::new(), missing: 0 };
        for (kind, filter) in [("selection", &data.standing.selection), ("filter", &data.filter)] {
            if let Some(filter) = filter {
                let reason = format!("the {kind} is {}", filter.condition);
                sample.leave_out(&reason, |row| data.fails(filter, row));
            }
        }
        if !data.table.excluded_cases().is_empty() {
            sample.leave_out("excluded by hand", |row| data.table.is_excluded(row));
        }
        sample
    }

    /// The active rows that have a value in every one of `columns`.
    pub fn complete<'a>(data: &Rc<Dataset>, columns: impl IntoIterator<Item = &'a Column>) -> Self {
        let mut sample = Self::active(data);
        sample.require(columns);
        sample
    }

    /// Leaves out the rows that lack a value in any of `columns`.
    pub fn require<'a>(&mut self, columns: impl IntoIterator<Item = &'a Column>) {
        let has_gap = |column: &&Column| match &self.rows {
            // No early exit, so that this scan of every value is vectorised.
            None => column.values.iter().fold(false, |any, value| any | value.is_nan()),
            Some(rows) => rows.iter().any(|&row| column.values[row as usize].is_nan()),
        };
        let gappy: Vec<&Column> = columns.into_iter().filter(has_gap).collect();
        if !gappy.is_empty() {
            let mut names: Vec<&str> = gappy.iter().map(|column| column.name.as_str()).collect();
            names.dedup();
            let reason = format!("{} is missing", list(&names, "or"));
            self.missing +=
                self.leave_out(&reason, |row| gappy.iter().any(|c| c.values[row].is_nan()));
        }
    }

    /// Leaves out the rows of the table that pass `test`, and says how many there were.
    pub fn leave_out(&mut self, reason: &str, test: impl Fn(usize) -> bool) -> usize {
        let kept: Vec<u32> = self.rows().filter(|&row| !test(row)).map(|row| row as u32).collect();
        let dropped = self.len() - kept.len();
        if dropped > 0 {
            self.rows = Some(Rc::new(kept));
            self.left_out.push((dropped, reason.into()));
        }
        dropped
    }

    /// Like [`Self::leave_out`], for rows that count as missing.
    pub fn leave_out_missing(&mut self, reason: &str, test: impl Fn(usize) -> bool) {
        self.missing += self.leave_out(reason, test);
    }

    pub fn data(&self) -> &Rc<Dataset> {
        &self.data
    }

    pub fn len(&self) -> usize {
        self.rows.as_ref().map_or(self.data.table.row_count(), |rows| rows.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many active rows were left out for lack of a value.
    pub fn missing(&self) -> usize {
        self.missing
    }

    /// The table's row that is the sample's `index`th.
    pub fn row(&self, index: usize) -> usize {
        self.rows.as_ref().map_or(index, |rows| rows[index] as usize)
    }

    pub fn rows(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.len()).map(|index| self.row(index))
    }

    /// The case number less one of the sample's `index`th row: what charts and tables link by.
    pub fn case(&self, index: usize) -> usize {
        self.data.case(self.row(index))
    }

    pub fn index_of_row(&self, row: usize) -> Option<usize> {
        match &self.rows {
            Some(rows) => rows.binary_search(&(row as u32)).ok(),
            None => (row < self.len()).then_some(row),
        }
    }

    pub fn index_of_case(&self, case: usize) -> Option<usize> {
        self.index_of_row(self.data.table.row_of_case(case + 1)?)
    }

    /// The sample's part of a whole column's values.
    pub fn take(&self, values: &Rc<Vec<f64>>) -> Rc<Vec<f64>> {
        match &self.rows {
            Some(rows) => Rc::new(rows.iter().map(|&row| values[row as usize]).collect()),
            None => values.clone(),
        }
    }

    pub fn column(&self, column: &Column) -> Column {
        Column { values: self.take(&column.values), ..column.clone() }
    }

    /// A whole column from one value for each of the sample's rows; the other rows are missing.
    pub fn spread(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut whole = vec![f64::NAN; self.data.table.row_count()];
        self.rows().zip(values).for_each(|(row, value)| whole[row] = value);
        whole
    }

    /// "1 row left out: y is missing.", for each reason.
    pub fn notes(&self) -> Vec<Note> {
        let note = |(rows, reason): &(usize, String)| {
            Note::information(format!("{} left out: {reason}.", count(*rows, "row")))
        };
        self.left_out.iter().map(note).collect()
    }

    /// Refuses a sample of fewer than `least` rows; `purpose` is "a line", "3 coefficients".
    pub fn require_rows(&self, least: usize, purpose: &str) -> Result<()> {
        if self.len() >= least {
            return Ok(());
        }
        let found = match self.len() {
            0 => "there are none".into(),
            1 => "there is only 1".into(),
            rows => format!("there are only {rows}"),
        };
        let reasons: String = self.notes().iter().map(|note| format!(" {}", note.text)).collect();
        let needed = count(least, "complete row");
        Err(Error::new(format!(
            "Too few rows for {purpose}: it takes {needed}, and {found}.{reasons}"
        )))
    }
}
