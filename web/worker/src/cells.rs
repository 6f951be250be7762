//! The part of the data that the grid has in sight.

use std::ops::Range;

use residua_data::{Column, Kind, Table};
use residua_engine::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::{Query, Session};

/// The most levels that are offered while a cell is typed.
const MOST_SUGGESTIONS: usize = 30;
const MOST_COPIED: usize = 2_000_000;

/// A rectangle of the data after the whole script, by position. It may reach past the data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

impl Area {
    pub(crate) fn rows_of(&self, table: &Table) -> Range<usize> {
        self.rows.start.min(table.row_count())..self.rows.end.min(table.row_count())
    }

    pub(crate) fn columns_of<'a>(&self, table: &'a Table) -> &'a [Column] {
        let all = table.columns();
        &all[self.columns.start.min(all.len())..self.columns.end.min(all.len())]
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Cells(pub Area);

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub area: Area,
    pub row_count: usize,
    pub column_count: usize,
    pub heads: Vec<Head>,
    pub lines: Vec<Line>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub name: String,
    pub label: Option<String>,
    pub kind: Kind,
    pub is_computed: bool,
    /// Empty if there are many.
    pub levels: Vec<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub case: usize,
    pub is_excluded: bool,
    pub is_filtered_out: bool,
    pub cells: Vec<String>,
}

impl Window {
    pub fn head(&self, column: usize) -> Option<&Head> {
        self.heads.get(column.checked_sub(self.area.columns.start)?)
    }

    pub fn line(&self, row: usize) -> Option<&Line> {
        self.lines.get(row.checked_sub(self.area.rows.start)?)
    }

    pub fn text(&self, row: usize, column: usize) -> &str {
        let cell = || self.line(row)?.cells.get(column.checked_sub(self.area.columns.start)?);
        cell().map_or("", String::as_str)
    }
}

impl Query for Cells {
    type Answer = Window;

    fn answer(self, session: &mut Session) -> Result<Window> {
        let data = session.data(None)?;
        let (table, columns) = (&data.table, self.0.columns_of(&data.table));
        let head = |column: &Column| {
            let is_listed = column.is_categorical() && column.levels.len() <= MOST_SUGGESTIONS;
            Head {
                name: column.name.clone(),
                label: column.label.clone(),
                kind: column.kind,
                is_computed: column.source.is_none(),
                levels: column
                    .levels
                    .iter()
                    .take_while(|_| is_listed)
                    .map(|level| level.label.clone())
                    .collect(),
            }
        };
        let line = |row: usize| Line {
            case: table.case_number(row),
            is_excluded: table.is_excluded(row),
            is_filtered_out: data.is_filtered_out(row),
            cells: columns.iter().map(|column| column.cell_text(row)).collect(),
        };
        Ok(Window {
            row_count: table.row_count(),
            column_count: table.columns().len(),
            heads: columns.iter().map(head).collect(),
            lines: self.0.rows_of(table).map(line).collect(),
            area: self.0,
        })
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Found {
    pub row: usize,
    pub is_excluded: bool,
}

/// The case with this number.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FindCase(pub usize);

impl Query for FindCase {
    type Answer = Option<Found>;

    fn answer(self, session: &mut Session) -> Result<Option<Found>> {
        let table = &session.data(None)?.table;
        Ok(table.row_of_case(self.0).map(|row| Found { row, is_excluded: table.is_excluded(row) }))
    }
}

/// Cells as text for the clipboard.
#[derive(Serialize, Deserialize)]
pub struct CopyCells(pub Area);

impl Query for CopyCells {
    type Answer = String;

    fn answer(self, session: &mut Session) -> Result<String> {
        let data = session.data(None)?;
        let (rows, columns) = (self.0.rows_of(&data.table), self.0.columns_of(&data.table));
        if rows.len().saturating_mul(columns.len()) > MOST_COPIED {
            return Err(Error::new("That is too many cells to copy. Export the data instead."));
        }
        let cell = |column: &Column, row: usize| {
            let mut text = column.cell_text(row);
            if column.is_categorical() {
                text = residua_data::export::inert(&text).into();
            }
            if text.contains(['\t', '\n', '\r', '"']) {
                format!("\"{}\"", text.replace('"', "\"\""))
            } else {
                text
            }
        };
        let line = |row: usize| {
            columns.iter().map(|column| cell(column, row)).collect::<Vec<_>>().join("\t") + "\n"
        };
        Ok(rows.map(line).collect())
    }
}
