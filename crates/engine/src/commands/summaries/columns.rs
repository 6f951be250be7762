//! `COLUMNS`: what the table holds.

use residua_core::summary::mean;
use residua_report::{Format, Heading, Row, Table, Visibility, cells};

use super::{present, value_cell};
use crate::language::{Menu, Role, Spec};
use crate::vocabulary::heading;
use crate::words::{count, list};
use crate::{Context, Output, Result, Sample};

pub static SPEC: Spec = Spec {
    keyword: "COLUMNS",
    aliases: &[],
    title: "Columns",
    summary: "Lists the columns with their kinds, labels and numbers of missing values.",
    example: "COLUMNS",
    role: Role::Summary,
    menu: Menu::Describe,
    slots: &[],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let (columns, sample) = (context.data.table.columns(), Sample::active(context.data));
    let headings = vec![
        Heading::new("label", "Label", Format::Text)
            .hidden_if(columns.iter().all(|column| column.label.is_none())),
        Heading::new("kind", "Kind", Format::Text),
        Heading::new("valid", "Valid", Format::Exact),
        Heading::new("missing", "Missing", Format::Exact),
        heading("mean"),
        Heading::new("levels", "Levels", Format::Text)
            .hidden_if(columns.iter().all(|column| !column.is_categorical())),
    ];
    let rows = columns.iter().map(|column| {
        let values = present(&sample, column);
        let mean = value_cell(column, mean(&values).filter(|_| !column.is_categorical()));
        let labels: Vec<&str> = column.levels.iter().map(|level| level.label.as_str()).collect();
        let levels = column.is_categorical().then(|| list(&labels, "and"));
        Row::new(
            &column.name,
            cells![
                column.label.clone(),
                column.kind.word(),
                values.len(),
                sample.len() - values.len(),
                mean,
                levels
            ],
        )
    });
    let mut output = Output::new(format!(
        "{} of {}",
        count(columns.len(), "column"),
        count(sample.len(), "row")
    ));
    output
        .section("columns", "Columns", Visibility::Open)
        .ready(Table::new("columns", "Columns", "Column", headings).with_rows(rows));
    output.report.notes = sample.notes();
    Ok(output)
}
