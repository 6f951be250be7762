//! Tables that both summaries and models print.

use nalgebra::DMatrix;
use residua_core::correlation;
use residua_core::summary::{self, Summary};
use residua_data::Column;
use residua_report::{Cell, Heading, Heat, Matrix, Row, Table, cells};

use crate::vocabulary::headings;

const DESCRIPTIVES: [&str; 13] = [
    "n", "mean", "sd", "variance", "median", "mode", "min", "max", "range", "sum", "cv",
    "skewness", "kurtosis",
];

/// The empty table that [`describe`] gives the rows of.
pub fn descriptives() -> Table {
    Table::new("descriptives", "Descriptive statistics", "Variable", headings(&DESCRIPTIVES))
}

/// The descriptive statistics of a column that has no missing values.
pub fn describe(column: &Column, weights: Option<&[f64]>) -> Row {
    let values = column.values.as_slice();
    let mut cells = match Summary::of(values, weights) {
        None => cells![0.0],
        Some(of) => {
            let shape = of.shape(values, weights);
            let place = |value: Option<f64>| match value {
                Some(days) if column.kind.is_temporal() => {
                    Cell::Labelled(days, column.value_text(days))
                }
                _ => value.into(),
            };
            let mode = summary::mode(values, weights)
                .filter(|(_, count)| *count > 1.0)
                .map(|(value, _)| value);
            let mut cells = vec![
                of.n.into(),
                place(Some(of.mean)),
                of.sd.into(),
                of.sd.map(|sd| sd * sd).into(),
            ];
            cells.extend(
                [summary::median(values, weights), mode, Some(of.min), Some(of.max)].map(place),
            );
            cells.extend(cells![
                of.max - of.min,
                of.sum,
                of.sd.map(|sd| sd / of.mean),
                shape.skewness,
                shape.kurtosis
            ]);
            cells
        }
    };
    cells.resize(DESCRIPTIVES.len(), Cell::Missing);
    Row::new(&column.name, cells).labelled(column.title())
}

/// A symmetric matrix, with a row `a|b` for each pair in order. `cells` gives `None` to skip a pair.
pub fn pairs(
    key: &str,
    title: &str,
    names: &[String],
    headings: Vec<Heading>,
    cells: impl Fn(usize, usize) -> Option<Vec<Cell>>,
) -> Table {
    let heat = if headings.first().is_some_and(|heading| heading.key == "r") {
        Heat::Diverging
    } else {
        Heat::None
    };
    let places = (0..names.len()).flat_map(|a| (a..names.len()).map(move |b| (a, b)));
    let rows = places.filter_map(|(a, b)| {
        Some(Row::new(format!("{}|{}", names[a], names[b]), cells(a, b)?).at(b, a))
    });
    let (row_labels, column_labels) = (names.to_vec(), names.to_vec());
    Table::new(key, title, "", headings).with_rows(rows).with_matrix(Matrix {
        row_labels,
        column_labels,
        shown: 0,
        symmetric: true,
        heat,
    })
}

/// Correlations of the same `n` cases, each tested on `df` degrees of freedom.
pub fn correlations(
    key: &str,
    title: &str,
    names: &[String],
    r: &DMatrix<f64>,
    n: f64,
    df: f64,
) -> Table {
    let headings = headings(&["r", "n", "t", "p"]).into_iter().map(|heading| {
        let is_detail = heading.key == "n" || heading.key == "t";
        heading.hidden_if(is_detail)
    });
    pairs(key, title, names, headings.collect(), |a, b| {
        let test = Some(r[(a, b)]).filter(|r| r.is_finite()).and_then(|r| correlation::test(r, df));
        (a != b)
            .then(|| cells![r[(a, b)], n, test.and_then(|test| test.t), test.map(|test| test.p)])
    })
}
