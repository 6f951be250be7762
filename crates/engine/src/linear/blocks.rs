//! Hierarchical models: the tables that set models side by side.

use residua_core::least_squares::Fit;
use residua_report::{Cell, Format, Heading, Row, Table, cells};

use super::Estimates;
use crate::design::INTERCEPT;
use crate::fitted::Coefficient;
use crate::vocabulary::{heading, headings};

/// R² and its change at each stage. The test of a change uses the larger model's residual.
pub fn changes(stages: &[Estimates]) -> Table {
    let row = |(index, stage): (usize, &Estimates)| {
        let (fit, before) = (&stage.fit, index.checked_sub(1).map(|earlier| &stages[earlier].fit));
        let test = match before {
            None => fit.f_test(),
            Some(before) if before.rank() > fit.rank() => before.test_against(fit),
            Some(before) => fit.test_against(before),
        };
        let change = fit.r2().map(|r2| r2 - before.and_then(Fit::r2).unwrap_or(0.0));
        let cells = cells![
            fit.r2(),
            fit.adjusted_r2(),
            fit.sigma(),
            change,
            test.map(|t| t.f),
            test.map(|t| t.df1),
            test.map(|t| t.df2),
            test.map(|t| t.p())
        ];
        Row::new(index + 1, cells).labelled(format!("Model {}", index + 1))
    };
    let mut columns = headings(&[
        "r2",
        "adj_r2",
        "see",
        "r2_change",
        "f_change",
        "df_change",
        "df_resid",
        "p_change",
    ]);
    columns[2].label = "Std. error".into();
    Table::new("blocks", "Change at each block", "", columns)
        .with_rows(stages.iter().enumerate().map(row))
}

/// One column of the "Model 1, 2, 3" table.
pub struct Side {
    pub name: String,
    pub coefficients: Vec<Coefficient>,
    /// The statistics beneath its coefficients, by their keys in the vocabulary.
    pub statistics: Vec<(&'static str, Option<f64>)>,
}

impl Side {
    pub fn of(name: String, estimates: &Estimates) -> Self {
        let fit = estimates.least_squares();
        let statistics = vec![
            ("n", Some(estimates.fit.observations())),
            ("r2", fit.and_then(Fit::r2)),
            ("adj_r2", fit.and_then(Fit::adjusted_r2)),
        ];
        Self { name, coefficients: estimates.coefficients(), statistics }
    }
}

pub fn side_by_side(sides: &[Side]) -> Table {
    let mut columns = Vec::new();
    let mut names: Vec<&String> = Vec::new();
    for (index, side) in sides.iter().enumerate() {
        for (key, label) in [("estimate", side.name.as_str()), ("se", "SE"), ("p", "p")] {
            columns.push(Heading {
                key: format!("{key}_{}", index + 1),
                ..heading(key).labelled(label)
            });
        }
        let new: Vec<&String> = side
            .coefficients
            .iter()
            .map(|c| &c.name)
            .filter(|name| !names.contains(name))
            .collect();
        names.extend(new);
    }
    let coefficient_row = |name: &&String| {
        let found = sides.iter().map(|side| side.coefficients.iter().find(|c| c.name == **name));
        let cells = found.flat_map(|c| {
            cells![c.and_then(|c| c.estimate), c.and_then(|c| c.se), c.and_then(|c| c.p)]
        });
        Row::new(name, cells.collect()).labelled(if *name == INTERCEPT { "Constant" } else { name })
    };
    let statistic_row = |(place, (key, _)): (usize, &(&str, Option<f64>))| {
        let Heading { label, format, .. } = heading(key);
        let shown = |value: f64| Cell::Labelled(value, Format::show(format, value));
        let values = || sides.iter().map(|side| side.statistics[place].1);
        let cells = values()
            .flat_map(|value| [value.map_or(Cell::Missing, shown), Cell::Missing, Cell::Missing]);
        values()
            .any(|value| value.is_some())
            .then(|| Row::new(format!("({key})"), cells.collect()).labelled(label))
    };
    Table::new("models", "Models side by side", "Term", columns)
        .with_rows(names.iter().map(coefficient_row))
        .with_rows(
            sides
                .iter()
                .take(1)
                .flat_map(|side| side.statistics.iter().enumerate())
                .filter_map(statistic_row),
        )
}
