//! `CROSSTAB`: counts by two variables, and the chi-square test of their independence.

use nalgebra::DMatrix;
use residua_chart::{Axis, Chart, Layer};
use residua_core::contingency::Contingency;
use residua_report::{
    Cell, Format, Heading, Heat, Matrix, Note, Row, Table, Visibility, cells, p_statement,
};

use super::{Groups, PERCENT, percent};
use crate::language::{Accepts, Field, Kind, Menu, Role, Spec};
use crate::vocabulary::{entry, heading};
use crate::{Context, Error, Output, Result, Sample};

const MAX_LEVELS: usize = 100;
/// Below this expected count, the chi-square distribution is a poor guide.
const SMALL_COUNT: f64 = 5.0;

pub const ROWS: Field = Field::slot("rows", "Rows", Kind::Column(Accepts::Groups));
pub const COLUMNS: Field =
    Field::slot("columns", "Columns", Kind::Column(Accepts::Groups)).after(&["BY", "WITH"]);

pub static SPEC: Spec = Spec {
    keyword: "CROSSTAB",
    aliases: &["CROSSTABS"],
    title: "Cross-table",
    summary: "Counts the cases in each combination of two variables, and tests whether the two are related.",
    example: "COMPUTE fast = speed > 15\nCOMPUTE far = dist > 40\nCROSSTAB fast BY far",
    role: Role::Summary,
    menu: Menu::Describe,
    slots: &[ROWS, COLUMNS],
    options: &[super::WEIGHTED],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let (Some(down), Some(across)) = (context.column(&ROWS)?, context.column(&COLUMNS)?) else {
        return Err(Error::new("CROSSTAB needs two columns."));
    };
    let (sample, weights) = super::weigh(context, Sample::complete(context.data, [down, across]))?;
    sample.require_rows(1, "a cross-table")?;
    let [rows, columns] = [down, across].map(|column| Groups::of(&sample, column, false));
    rows.require_at_most(MAX_LEVELS, down)?;
    columns.require_at_most(MAX_LEVELS, across)?;
    let mut counts = DMatrix::zeros(rows.labels.len(), columns.labels.len());
    let cells = rows.members.iter().flatten().zip(columns.members.iter().flatten());
    for (index, (row, column)) in cells.enumerate() {
        counts[(*row as usize, *column as usize)] += weights.frequency(index);
    }
    let crossed = Crossed {
        counts: Contingency::new(counts),
        titles: [down, across].map(|column| column.title().into()),
        labels: [rows.labels, columns.labels],
    };

    let mut output = Output::new(format!("{} by {}", down.title(), across.title()));
    output.report.notes = [sample.notes(), weights.notes].concat();
    output.section("counts", "Counts", Visibility::Open).ready(crossed.with_totals());
    let chart = crossed.chart();
    output
        .section("chart", "Bar chart", Visibility::Open)
        .chart("bar-chart", move |_| Ok(chart.clone()));
    add_test(&mut output, &crossed.counts);
    output
        .section("cells", "Percentages and expected counts", Visibility::Folded)
        .table(move || Ok(crossed.details()));
    Ok(output)
}

fn add_test(output: &mut Output, counts: &Contingency) {
    let Some(test) = counts.test() else {
        return output.note(Note::warning(
            "There is no test, since each variable needs at least two values.",
        ));
    };
    let entries = vec![
        (heading("statistic").labelled("χ²"), test.statistic.into()),
        entry("df", test.df),
        entry("p", test.p),
        (
            Heading {
                help: "The strength of the relation, from 0 to 1.".into(),
                ..Heading::new("cramers_v", "Cramér's V", Format::Decimals(4))
            },
            test.cramers_v.into(),
        ),
        entry("n", counts.total),
    ];
    entries.iter().for_each(|(heading, cell)| output.headline_as(heading.clone(), cell.clone()));
    let finding = if test.p < 0.05 {
        "The two variables appear related"
    } else {
        "There is no clear evidence that the two variables are related"
    };
    output.report.summary.push(format!("{finding} ({}).", p_statement(test.p)));
    let small = counts
        .counts
        .map_with_location(|row, column, _| counts.expected(row, column) < SMALL_COUNT)
        .iter()
        .filter(|&&small| small)
        .count();
    if small > 0 {
        let cells = counts.counts.len();
        output.note(Note::warning(format!("The expected count is below {SMALL_COUNT} in {small} of the {cells} cells, so p is only approximate.")));
    }
    let table = Table::record("tests", "Pearson's chi-square test", "chi_square", entries)
        .with_footnote("No continuity correction is made.");
    output.section("test", "Test of independence", Visibility::Open).ready(table);
}

/// Titles and labels are those of the rows, then of the columns.
struct Crossed {
    counts: Contingency,
    titles: [String; 2],
    labels: [Vec<String>; 2],
}

impl Crossed {
    fn with_totals(&self) -> Table {
        let (counts, [rows, columns]) = (&self.counts, &self.labels);
        // A level may itself be called Total.
        let mut total = String::from("Total");
        while rows.contains(&total) || columns.contains(&total) {
            total += "*";
        }
        let headings = columns
            .iter()
            .chain([&total])
            .map(|label| Heading::new(label, label, Format::Exact))
            .collect();
        let line = |label: &String, values: Vec<f64>, sum: f64| {
            Row::new(label, values.into_iter().chain([sum]).map(Cell::from).collect())
        };
        let body = rows
            .iter()
            .zip(counts.counts.row_iter())
            .zip(&counts.row_totals)
            .map(|((label, row), &sum)| line(label, row.iter().copied().collect(), sum));
        Table::new(
            "counts",
            format!("{} (rows) by {} (columns)", self.titles[0], self.titles[1]),
            &self.titles[0],
            headings,
        )
        .with_rows(body.chain([line(&total, counts.column_totals.clone(), counts.total)]))
    }

    fn details(&self) -> Table {
        let (counts, [rows, columns]) = (&self.counts, &self.labels);
        let headings = vec![
            Heading::new("row_percent", "Percent of row", PERCENT),
            Heading::new("column_percent", "Percent of column", PERCENT),
            Heading::new("expected", "Expected count", Format::Decimals(1)),
            Heading {
                help: "Beyond ±2, the count is far from what independence gives.".into(),
                ..Heading::new("adjusted_residual", "Adjusted residual", Format::Decimals(2))
            },
            Heading::new("count", "Count", Format::Exact).hidden_if(true),
        ];
        let cell = |(i, j): (usize, usize)| {
            let count = counts.counts[(i, j)];
            let values = cells![
                percent(count, counts.row_totals[i]),
                percent(count, counts.column_totals[j]),
                counts.expected(i, j),
                counts.adjusted_residual(i, j),
                count
            ];
            Row::new(format!("{}|{}", rows[i], columns[j]), values).at(i, j)
        };
        let places = (0..rows.len()).flat_map(|i| (0..columns.len()).map(move |j| (i, j)));
        let matrix = Matrix {
            row_labels: rows.clone(),
            column_labels: columns.clone(),
            shown: 0,
            symmetric: false,
            heat: Heat::None,
        };
        Table::new("cells", "Cells", &self.titles[0], headings)
            .with_rows(places.map(cell))
            .with_matrix(matrix)
    }

    /// For each row, a cluster of bars that add up to 100%.
    fn chart(&self) -> Chart {
        let (counts, [rows, columns], [down, across]) = (&self.counts, &self.labels, &self.titles);
        let width = 0.8 / columns.len() as f64;
        let series = columns.iter().enumerate().map(|(j, label)| {
            let bar = |i: usize| {
                let left = i as f64 - 0.4 + j as f64 * width;
                [(left, 0.0), (left + width, 100.0 * counts.counts[(i, j)] / counts.row_totals[i])]
            };
            Layer {
                mark: residua_chart::Mark::Bars((0..rows.len()).map(bar).collect()),
                ..Layer::bars([])
            }
            .series(j)
            .label(label)
        });
        Chart::new(format!("{across} within each {down}"), Axis::category(down, rows), format!("Percent with each {across}"))
            .describe(format!("Clustered bars give the percentage at each level of {across}, for each level of {down}."))
            .with_all(series)
    }
}
