//! `DESCRIBE`: centre, spread and shape, overall or by group.

use std::rc::Rc;

use residua_chart::{Axis, BoxPlot, Chart, Histogram, Layer};
use residua_core::summary::{Summary, quantile, quantile_in_place};
use residua_data::Column;
use residua_report::{Format, Heading, Note, Row, Table, Visibility, cells, significant};

use super::{Groups, numeric_columns_or_all, value_cell};
use crate::design::{Weights, repeat};
use crate::language::{Accepts, Field, Kind, Menu, Role, Spec};
use crate::vocabulary::heading;
use crate::words::{count, list};
use crate::{Context, Error, Output, Result, Sample, tables};

const MAX_GROUPS: usize = 200;
/// The statistics of the first table; the others are in a second, so that neither is too wide to read.
const MAIN: [&str; 9] = ["n", "n_missing", "mean", "sd", "min", "q1", "median", "q3", "max"];
const MORE: [&str; 8] = ["se", "variance", "mode", "range", "sum", "cv", "skewness", "kurtosis"];

pub const COLUMNS: Field = Field::option("columns", "Columns", Kind::Columns(Accepts::Numeric))
    .help("Every column of numbers if left empty.");
pub const BY: Field =
    Field::option("by", "For each group of", Kind::Column(Accepts::Groups)).after(&["BY"]);

pub static SPEC: Spec = Spec {
    keyword: "DESCRIBE",
    aliases: &["DESCRIPTIVES"],
    title: "Descriptive statistics",
    summary: "Gives means, quartiles, spread and shape, with histograms and box plots.",
    example: "DESCRIBE speed, dist",
    role: Role::Summary,
    menu: Menu::Describe,
    slots: &[COLUMNS, BY],
    options: &[super::WEIGHTED],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let by = context.column(&BY)?.cloned();
    let mut columns = numeric_columns_or_all(context, &COLUMNS)?;
    columns.retain(|column| {
        context.command.has(&COLUMNS) || by.as_ref().is_none_or(|by| by.name != column.name)
    });
    if columns.is_empty() {
        return Err(Error::new("There is no column of numbers to describe. TALLY counts words."));
    }
    let (sample, weights) = super::weigh(context, Sample::complete(context.data, &by))?;
    sample.require_rows(1, "a summary")?;
    let groups = by.as_ref().map(|by| Groups::of(&sample, by, false));
    groups.iter().zip(&by).try_for_each(|(groups, by)| groups.require_at_most(MAX_GROUPS, by))?;

    let titles: Vec<String> = columns.iter().map(|column| column.title().into()).collect();
    let mut output = Output::new(
        list(&titles, "and")
            + &by.as_ref().map_or(String::new(), |by| format!(" by {}", by.title())),
    );
    output.report.notes = [sample.notes(), weights.notes.clone()].concat();
    let coded: Vec<&str> = columns
        .iter()
        .filter(|column| !column.levels.is_empty())
        .map(|column| column.name.as_str())
        .collect();
    if !coded.is_empty() {
        output.note(Note::information(format!(
            "The statistics of {} are of the codes behind the labels.",
            list(&coded, "and")
        )));
    }
    let data = Rc::new(Described { sample, weights, columns, groups: by.zip(groups) });
    let all = data.table();
    output.report.summary = super::openings::descriptives(&all);
    let more =
        Table::new("more_descriptives", "More statistics", &all.corner, all.headings.clone());
    let (more, main) = (showing(more.with_rows(all.rows.clone()), &MORE), showing(all, &MAIN));

    let (for_histogram, for_boxes) = (data.clone(), data);
    output
        .section("charts", "Charts", Visibility::Open)
        .charts("histogram", titles.clone(), move |drawing| for_histogram.histogram(drawing.view))
        .charts("box-plot", titles, move |drawing| for_boxes.box_plot(drawing.view));
    output.section("descriptives", "Descriptive statistics", Visibility::Open).ready(main);
    output.section("more", "More statistics", Visibility::Folded).ready(more);
    Ok(output)
}

/// Every statistic of `columns` in one table.
pub(super) fn table(sample: &Sample, weights: &Weights, columns: Vec<Column>) -> Table {
    let described =
        Described { sample: sample.clone(), weights: weights.clone(), columns, groups: None };
    showing(described.table(), &[&MAIN[..], &MORE].concat())
}

struct Described {
    sample: Sample,
    weights: Weights,
    columns: Vec<Column>,
    groups: Option<(Column, Groups)>,
}

/// A column's values in one group.
#[derive(Clone, Default)]
struct Values {
    present: Vec<f64>,
    /// One for each value that is present, if there are weights.
    frequencies: Vec<f64>,
    missing: f64,
}

impl Values {
    fn frequencies(&self) -> Option<&[f64]> {
        (!self.frequencies.is_empty()).then_some(&self.frequencies)
    }

    /// Each value as often as it counts, for a chart.
    fn repeated(self) -> Result<Vec<f64>> {
        let Some(counts) = self.frequencies() else { return Ok(self.present) };
        repeat(&self.present, counts).ok_or_else(|| {
            Error::new(
                "This chart needs frequency weights that are whole numbers, and not too large.",
            )
        })
    }
}

impl Described {
    /// A column's values in each of `groups`; without groups there is one.
    fn split(&self, column: &Column, groups: Option<&(Column, Groups)>) -> Vec<Values> {
        let groups = groups.map(|(_, groups)| groups);
        let mut split = vec![Values::default(); groups.map_or(1, |groups| groups.labels.len())];
        for (index, row) in self.sample.rows().enumerate() {
            let Some(group) = groups.map_or(Some(0), |groups| groups.members[index]) else {
                continue;
            };
            let values = &mut split[group as usize];
            if column.values[row].is_nan() {
                values.missing += self.weights.frequency(index);
            } else {
                values.present.push(column.values[row]);
                values.frequencies.extend(self.weights.frequencies().map(|counts| counts[index]));
            }
        }
        split
    }

    fn table(&self) -> Table {
        let mut table = tables::descriptives();
        let extra = [("q1", "Q1"), ("q3", "Q3"), ("se", "SE of mean")]
            .map(|(key, label)| Heading::new(key, label, Format::Significant));
        table.headings.extend([heading("n_missing")].into_iter().chain(extra));
        for column in &self.columns {
            for (index, values) in self.split(column, self.groups.as_ref()).into_iter().enumerate()
            {
                table.rows.push(match &self.groups {
                    None => statistics(column, values),
                    Some((_, groups)) => {
                        let (level, row) = (&groups.labels[index], statistics(column, values));
                        Row { key: format!("{}[{level}]", column.name), ..row }
                            .labelled(format!("{}, {level}", column.title()))
                    }
                });
            }
        }
        table
    }

    fn histogram(&self, index: usize) -> Result<Chart> {
        let column = &self.columns[index];
        let values = self.split(column, None).remove(0).repeated()?;
        let summary = Summary::of(&values, None)
            .ok_or_else(|| Error::new(format!("{} has no values to draw.", column.name)))?;
        let histogram = Histogram::new(&values);
        let normal =
            summary.sd.filter(|&sd| sd > 0.0).map(|sd| histogram.normal_curve(summary.mean, sd));
        let [min, max] = [summary.min, summary.max]
            .map(|value| value_cell(column, Some(value)).show(Format::Significant));
        let description = format!(
            "A histogram of {}, from {min} to {max}, with a normal curve.",
            count(values.len(), "value")
        );
        Ok(Chart::new(
            format!("Histogram of {}", column.title()),
            axis(column),
            Axis::integer("Count"),
        )
        .describe(description)
        .with(histogram.layer())
        .with_all(normal))
    }

    fn box_plot(&self, index: usize) -> Result<Chart> {
        let column = &self.columns[index];
        let groups = self.split(column, self.groups.as_ref()).into_iter().map(Values::repeated);
        let boxes: Vec<BoxPlot> = groups
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .enumerate()
            .filter_map(|(at, values)| BoxPlot::new(at as f64, values))
            .collect();
        let x = match &self.groups {
            Some((by, groups)) => Axis::category(by.title(), &groups.labels),
            None => Axis::category("", [column.title()]),
        };
        let medians: Vec<String> =
            boxes.iter().map(|plot| significant(plot.quartiles[1], 4)).collect();
        let description =
            format!("Boxes span the middle half of the values. Median: {}.", list(&medians, "and"));
        Ok(Chart::new(format!("Box plot of {}", column.title()), x, axis(column))
            .describe(description)
            .with(Layer::boxes(boxes)))
    }
}

fn axis(column: &Column) -> Axis {
    match column.kind {
        residua_data::Kind::Date | residua_data::Kind::DateTime => Axis::date(column.title()),
        _ => Axis::number(column.title()),
    }
}

/// The shared statistics, then the missing count, the quartiles and the mean's standard error.
fn statistics(column: &Column, mut values: Values) -> Row {
    let present = Column { values: Rc::new(std::mem::take(&mut values.present)), ..column.clone() };
    let counts = values.frequencies();
    let mut row = tables::describe(&present, counts);
    let mut present = Rc::unwrap_or_clone(present.values);
    let se = Summary::of(&present, counts).and_then(|of| Some(of.sd? / libm::sqrt(of.n)));
    let [q1, q3] = [0.25, 0.75].map(|p| match counts {
        Some(_) => value_cell(column, quantile(&present, counts, p)),
        None => value_cell(column, quantile_in_place(&mut present, p)),
    });
    row.cells.extend(cells![values.missing, q1, q3, se]);
    row
}

/// The table with its columns in the order of `keys`, and the others after them, hidden.
fn showing(mut table: Table, keys: &[&str]) -> Table {
    let place = |heading: &Heading| keys.iter().position(|key| *key == heading.key);
    let mut order: Vec<usize> = (0..table.headings.len()).collect();
    order.sort_by_key(|&index| place(&table.headings[index]).unwrap_or(keys.len()));
    let headings = order.iter().map(|&index| &table.headings[index]);
    table.headings =
        headings.map(|heading| heading.clone().hidden_if(place(heading).is_none())).collect();
    for row in &mut table.rows {
        row.cells = order.iter().map(|&index| row.cells[index].clone()).collect();
    }
    table
}
