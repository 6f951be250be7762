//! Commands that list and summarise the data without fitting a model.

pub mod alpha;
pub mod columns;
pub mod correlate;
pub mod crosstab;
pub mod describe;
pub mod distribution;
pub mod list;
mod openings;
pub mod plot;
pub mod print;
pub mod tally;

use residua_data::{Column, Kind};
use residua_report::{Cell, Format};

use crate::design::Weights;
use crate::language::{Field, Group};
use crate::{Context, Result, Sample, require_numeric};

const WEIGHTED: Group =
    Group { title: "Weights", open: false, fields: &[crate::fields::FREQUENCY] };

/// `sample` less the rows that `FQ` gives no weight, and the weights of the rest.
fn weigh(context: &Context<'_>, mut sample: Sample) -> Result<(Sample, Weights)> {
    Weights::restrict(context, &mut sample)?;
    let weights = Weights::read(context, &sample)?;
    Ok((sample, weights))
}

/// A field's columns as numbers. Labelled codes count by their codes, as Likert items must.
pub(crate) fn numeric_columns(context: &Context<'_>, field: &Field) -> Result<Vec<Column>> {
    let numeric = |column: &Column| match column.kind {
        Kind::Category => Ok(column.as_numeric()),
        _ => require_numeric(column).cloned(),
    };
    context.columns(field)?.into_iter().map(numeric).collect()
}

/// [`numeric_columns`], or every column of numbers if the field is empty.
fn numeric_columns_or_all(context: &Context<'_>, field: &Field) -> Result<Vec<Column>> {
    if context.command.has(field) {
        return numeric_columns(context, field);
    }
    Ok(context
        .data
        .table
        .columns()
        .iter()
        .filter(|column| column.kind == Kind::Number)
        .cloned()
        .collect())
}

/// The sample's values of a column, without the missing ones.
fn present(sample: &Sample, column: &Column) -> Vec<f64> {
    sample.rows().map(|row| column.values[row]).filter(|value| !value.is_nan()).collect()
}

/// A value on a column's own scale, so that the mean of dates is shown as a date.
fn value_cell(column: &Column, value: Option<f64>) -> Cell {
    match value.filter(|value| value.is_finite()) {
        Some(days) if column.kind.is_temporal() => Cell::Labelled(days, column.value_text(days)),
        value => value.into(),
    }
}

fn percent(part: f64, whole: f64) -> Cell {
    (100.0 * part / whole).into()
}

const PERCENT: Format = Format::Decimals(1);

/// The levels of a column that a sample's rows have, and the rows of each.
struct Groups {
    labels: Vec<String>,
    /// For each of the sample's rows, an index into `labels`; `None` where it is missing.
    members: Vec<Option<u32>>,
    counts: Vec<usize>,
}

impl Groups {
    /// With `keep_empty`, labelled answers that nobody gave are listed too.
    fn of(sample: &Sample, column: &Column, keep_empty: bool) -> Self {
        let taken = sample.column(column).as_categorical();
        let indexes = taken.level_indexes();
        let mut counts = vec![0; taken.levels.len()];
        for &index in &indexes {
            counts.get_mut(index as usize).into_iter().for_each(|count| *count += 1);
        }
        let mut groups = Self { labels: Vec::new(), members: Vec::new(), counts: Vec::new() };
        let mut places = Vec::new();
        for (level, count) in taken.levels.iter().zip(counts) {
            places.push(groups.labels.len() as u32);
            let is_answer = || {
                taken.kind == Kind::Category
                    && level.label != residua_data::number::format(level.code)
            };
            if count > 0 || (keep_empty && is_answer()) {
                groups.labels.push(level.label.clone());
                groups.counts.push(count);
            }
        }
        groups.members =
            indexes.into_iter().map(|index| places.get(index as usize).copied()).collect();
        groups
    }

    fn require_at_most(&self, most: usize, column: &Column) -> Result<()> {
        if self.labels.len() <= most {
            return Ok(());
        }
        let (name, levels) = (&column.name, crate::words::grouped(self.labels.len()));
        Err(crate::Error::about(
            name,
            format!(
                "{name} has {levels} different values; the limit here is {most}. RECODE can cut it into bands."
            ),
        ))
    }
}
