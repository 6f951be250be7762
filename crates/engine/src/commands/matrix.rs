//! `MATRIX`: replaces the cases with their correlation matrix, to be saved or fitted.

use residua_core::correlation;
use residua_core::summary::Summary;
use residua_data::{Column, Table};
use residua_report::Note;

use crate::design::Weights;
use crate::fields::{FREQUENCY, WEIGHT};
use crate::language::{Accepts, Field, Group, Kind, Menu, Role, Spec};
use crate::selection::matrix_input::{ROW_TYPE, VARIABLE};
use crate::words::count;
use crate::{Context, Dataset, Error, Output, Result, Sample, require_numeric};

const VARIABLES: Field = Field::slot("variables", "Variables", Kind::Columns(Accepts::Numeric))
    .help("The rows that are complete in all of them are used.");

pub static SPEC: Spec = Spec {
    keyword: "MATRIX",
    aliases: &[],
    title: "Correlation matrix as data",
    summary: "Replaces the data, for the steps after it, with means, standard deviations, N and correlations. Save the data to keep the matrix.",
    example: "MATRIX speed dist\nMODEL dist ~ speed",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[VARIABLES],
    options: &[Group { title: "Weights", open: false, fields: &[WEIGHT, FREQUENCY] }],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let whole = context
        .columns(&VARIABLES)?
        .into_iter()
        .map(require_numeric)
        .collect::<Result<Vec<_>>>()?;
    let mut sample = Sample::complete(context.data, whole.iter().copied());
    Weights::restrict(context, &mut sample)?;
    sample.require_rows(3, "a correlation matrix")?;
    let weights = Weights::read(context, &sample)?;
    let columns: Vec<Column> = whole.iter().map(|column| sample.column(column)).collect();
    let values: Vec<&[f64]> = columns.iter().map(|column| column.values.as_slice()).collect();
    let correlations = correlation::matrix(&values, weights.combined());

    let kinds = ["MEAN", "STDDEV", "N"].into_iter().chain(columns.iter().map(|_| "CORR"));
    let names = [""; 3].into_iter().chain(columns.iter().map(|column| column.name.as_str()));
    let mut matrix = vec![Column::text(ROW_TYPE, kinds), Column::text(VARIABLE, names)];
    for (column, correlations) in columns.iter().zip(correlations.column_iter()) {
        let summary = Summary::of(&column.values, weights.combined());
        let Some((mean, sd)) =
            summary.and_then(|of| Some((of.mean, of.sd.filter(|sd| *sd > 0.0)?)))
        else {
            let name = &column.name;
            return Err(Error::about(
                name,
                format!("{name} is the same in every row used, so it has no correlations."),
            ));
        };
        let values =
            [mean, sd, weights.observations].into_iter().chain(correlations.iter().copied());
        matrix.push(Column {
            label: column.label.clone(),
            ..Column::number(&column.name, values.collect())
        });
    }
    let mut output = Output::changing(Dataset::new(Table::new(matrix)));
    output.report.notes = sample.notes();
    output.note(Note::information(format!(
        "From here on, the data are the correlation matrix of {}.",
        count(sample.len(), "row")
    )));
    Ok(output)
}
