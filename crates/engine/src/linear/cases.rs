//! The case table, and the same values as saved columns.

use std::rc::Rc;

use residua_data::Column;
use residua_report::{Cell, Format, Heading, Mark, Row, RowSource, Table};

use super::Linear;
use super::measures::{Measure, Measures};
use super::options::{INFLUENCE, OUTLIER_ACTION, SAVED_MEASURES};
use crate::design::Matrix;
use crate::evaluate::evaluate;
use crate::vocabulary::{heading, limits};
use crate::{Result, Sample, fields};

/// What a column of the table holds.
#[derive(Clone)]
enum Source {
    /// A column of the data.
    Data(Column),
    Measure(Measure),
    Flagged,
}

/// The fitted rows, and with them every other row that can be predicted: those that lack y or a
/// weight, and deleted outliers.
pub struct Cases {
    measures: Measures,
    listed: Sample,
    /// The listed rows that were not fitted, and their predictors.
    others: (Sample, Matrix),
    /// The response in every row of the data.
    response: Column,
    columns: Vec<(Heading, Source)>,
}

impl Cases {
    pub fn new(model: &Rc<Linear>) -> Result<Self> {
        let (frame, data) = (&model.frame, model.frame.sample.data());
        let is_fitted = |row| frame.sample.index_of_row(row).is_some();
        let mut others = Sample::active(data);
        others.leave_out("", is_fitted);
        let matrix = Matrix::new(&frame.schema, &others)?;
        let mut listed = Sample::active(data);
        listed.leave_out("", |row| {
            others.index_of_row(row).is_some_and(|index| !matrix.is_complete(index))
        });
        let response = evaluate(&frame.response_expr, &listed)?;
        Ok(Self {
            measures: Measures::new(model),
            columns: columns(model, &response)?,
            listed,
            others: (others, matrix),
            response,
        })
    }

    pub fn table(self) -> Table {
        let model = self.measures.model.clone();
        let headings = self.columns.iter().map(|(heading, _)| heading.clone()).collect();
        let has_others = self.listed.len() > model.frame.sample.len();
        let mut table = Table::new("cases", "Cases", "Case", headings).with_source(Rc::new(self));
        if has_others {
            table = table.with_footnote("Rows that were not fitted are predicted from the others.");
        }
        if model.scale != residua_core::transform::Transform::NONE {
            table = table.with_footnote("Observed, predicted, residual and the limits are in the response's own units; the rest are on the fitted scale.");
        }
        table
    }

    /// What `SR=Y` saves, as whole columns of the data.
    pub fn saved(&self) -> Vec<(String, Vec<f64>)> {
        let asked = self.measures.model.command.choices(&SAVED_MEASURES);
        let wanted: Vec<(&String, Measure)> = (self.columns.iter())
            .filter_map(|(heading, source)| match *source {
                Source::Measure(
                    measure @ (Measure::Predicted
                    | Measure::Residual
                    | Measure::Lower
                    | Measure::Upper),
                ) => Some((&heading.key, measure)),
                Source::Measure(measure)
                    if asked.iter().any(|code| code.eq_ignore_ascii_case(measure.key())) =>
                {
                    Some((&heading.key, measure))
                }
                _ => None,
            })
            .collect();
        let mut columns = vec![vec![f64::NAN; self.response.len()]; wanted.len()];
        for row in self.listed.rows() {
            self.with_measures(row, |measure| {
                for (column, (_, wanted)) in columns.iter_mut().zip(&wanted) {
                    column[row] = measure(*wanted).unwrap_or(f64::NAN);
                }
            });
        }
        let plain = |key: &str| key.replace('[', "_").replace([']', '(', ')'], "");
        wanted.iter().map(|(key, _)| plain(key)).zip(columns).collect()
    }

    /// Calls `use_them` with the measures of a row of the data.
    fn with_measures<T>(
        &self,
        row: usize,
        use_them: impl FnOnce(&dyn Fn(Measure) -> Option<f64>) -> T,
    ) -> T {
        let (model, (others, matrix)) = (&self.measures.model, &self.others);
        if let Some(index) = model.frame.sample.index_of_row(row) {
            return use_them(&self.measures.fitted(index));
        }
        let (value, se) = others
            .index_of_row(row)
            .map_or((f64::NAN, f64::NAN), |index| model.estimate_at(&matrix.row(index)));
        let observed = self.response.values[row];
        use_them(&|measure| match measure {
            Measure::Observed => Some(observed),
            Measure::Residual => Some(observed - model.restore(value)),
            _ => self.measures.of_prediction(measure, value, || se, model.new_case_weight()),
        })
    }

    /// `None` for a row that the first pass did not fit.
    fn is_flagged(&self, row: usize) -> Option<bool> {
        let first = self.measures.model.first_pass();
        first.frame.sample.index_of_row(row).map(|index| first.residuals().is_flagged(index))
    }

    fn value(&self, row: usize, source: &Source, measure: &dyn Fn(Measure) -> Option<f64>) -> Cell {
        match source {
            Source::Data(column) if column.values[row].is_nan() => Cell::Missing,
            Source::Data(column) if column.is_categorical() => column.cell_text(row).into(),
            Source::Data(column) if column.kind.is_temporal() => {
                Cell::Labelled(column.values[row], column.cell_text(row))
            }
            Source::Data(column) => column.values[row].into(),
            Source::Measure(wanted) => measure(*wanted).into(),
            Source::Flagged => self.is_flagged(row).into(),
        }
    }
}

impl RowSource for Cases {
    fn count(&self) -> usize {
        self.listed.len()
    }

    fn row(&self, index: usize) -> Row {
        let row = self.listed.row(index);
        let cells = self.with_measures(row, |measure| {
            self.columns.iter().map(|(_, source)| self.value(row, source, measure)).collect()
        });
        Row::of_case(self.listed.case(index), cells)
            .marked_if(self.is_flagged(row) == Some(true), Mark::Flagged)
            .marked_if(self.others.0.index_of_row(row).is_some(), Mark::LeftOut)
    }

    fn cell(&self, index: usize, column: usize) -> Cell {
        let row = self.listed.row(index);
        self.columns.get(column).map_or(Cell::Missing, |(_, source)| {
            self.with_measures(row, |measure| self.value(row, source, measure))
        })
    }

    fn index_of_case(&self, case: usize) -> Option<usize> {
        self.listed.index_of_case(case)
    }
}

fn columns(model: &Linear, response: &Column) -> Result<Vec<(Heading, Source)>> {
    use Measure::*;
    let (command, data) = (&model.command, model.frame.sample.data());
    let of = |measure: Measure| (heading(measure.key()), Source::Measure(measure));
    let of_data = |key: &str, label: &str, column: &Column| {
        (Heading::new(key, label, Format::Common), Source::Data(column.clone()))
    };
    let mut columns = Vec::new();
    if let Some(name) = command.name(&fields::CASE_LABEL) {
        columns.push(of_data("id", name, data.column(name)?));
    }
    if let [input] = model.frame.inputs.as_slice() {
        columns.push(of_data("x", &input.name, data.column(&input.name)?));
    }
    if model.screened.is_some() && command.choice(&OUTLIER_ACTION) == "A" {
        columns.push(of_data("original", "Before adjustment", response));
    }
    columns.extend([Observed, Predicted, Residual].map(of));
    if command.choice(&fields::INTERVALS) != "N" {
        let limits =
            limits(model.estimates.level).map(|limit| Heading { format: Format::Common, ..limit });
        columns.extend(limits.into_iter().zip([Lower, Upper].map(Source::Measure)));
    }
    columns.extend(model.frame.weights.sigma.is_some().then(|| of(Normalized)));
    columns.extend(model.robust.is_some().then(|| of(RobustWeight)));
    columns.extend([of(StdResidual), (heading("flagged"), Source::Flagged)]);

    let is_hidden = !command.flag(&INFLUENCE) || model.robust.is_some();
    let hide = |(heading, source): (Heading, Source)| (heading.hidden_if(is_hidden), source);
    columns.extend(
        [
            Studentized,
            Deleted,
            Leverage,
            CentredLeverage,
            Cook,
            Mahalanobis,
            Dffit,
            Dffits,
            Covratio,
            StdPredicted,
            SePredicted,
            AdjustedPredicted,
            DeletedResidual,
        ]
        .map(of)
        .map(hide),
    );
    let names = model.frame.schema.coefficient_names();
    for measure in [Dfbeta, Dfbetas] {
        columns.extend(names.iter().enumerate().map(|(index, name)| {
            let (plain, source) = of(measure(index));
            hide((
                Heading {
                    key: format!("{}[{name}]", plain.key),
                    label: format!("{} {name}", plain.label),
                    ..plain
                },
                source,
            ))
        }));
    }
    Ok(columns)
}
