//! `LIST`: the rows themselves.

use std::rc::Rc;

use residua_data::{Column, Kind as ColumnKind, number};
use residua_report::{Cell, Format, Heading, Row, RowSource, Table, Visibility};

use super::value_cell;
use crate::language::{Accepts, Field, Kind, Menu, Role, Spec};
use crate::words::count;
use crate::{Context, Output, Result, Sample};

pub const COLUMNS: Field = Field::option("columns", "Columns", Kind::Columns(Accepts::Any))
    .help("All of them if left empty.");

pub static SPEC: Spec = Spec {
    keyword: "LIST",
    aliases: &[],
    title: "List the rows",
    summary: "Shows the rows that analyses would use.",
    example: "LIST speed, dist",
    role: Role::Summary,
    menu: Menu::Describe,
    slots: &[COLUMNS],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let sample = Sample::active(context.data);
    let columns: Vec<Column> = match context.columns(&COLUMNS)? {
        chosen if chosen.is_empty() => context.data.table.columns().to_vec(),
        chosen => chosen.into_iter().cloned().collect(),
    };
    let heading = |column: &Column| {
        // Values as they were read are shown in full, and computed ones rounded.
        let format = match (column.is_categorical(), &column.source) {
            (true, _) => Format::Text,
            (false, Some(_)) => Format::Exact,
            (false, None) => Format::Common,
        };
        Heading::new(&column.name, column.title(), format)
    };
    let table = Table::new("data", "Data", "Case", columns.iter().map(heading).collect());
    let mut output = Output::new(count(sample.len(), "row"));
    output.report.notes = sample.notes();
    output
        .section("data", "Data", Visibility::Open)
        .ready(table.with_source(Rc::new(Rows { sample, columns })));
    Ok(output)
}

struct Rows {
    sample: Sample,
    columns: Vec<Column>,
}

impl RowSource for Rows {
    fn count(&self) -> usize {
        self.sample.len()
    }

    fn row(&self, index: usize) -> Row {
        Row::of_case(
            self.sample.case(index),
            (0..self.columns.len()).map(|column| self.cell(index, column)).collect(),
        )
    }

    fn cell(&self, index: usize, column: usize) -> Cell {
        let Some(column) = self.columns.get(column) else { return Cell::Missing };
        let value = column.values[self.sample.row(index)];
        match column.level(value).filter(|_| column.is_categorical()) {
            Some(level)
                if column.kind == ColumnKind::Text || level.label != number::format(value) =>
            {
                level.label.as_str().into()
            }
            _ => value_cell(column, Some(value)),
        }
    }

    fn index_of_case(&self, case: usize) -> Option<usize> {
        self.sample.index_of_case(case)
    }
}
