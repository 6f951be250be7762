//! Per-case results held as whole columns, which serve both the case table and `SR=Y`.

use std::rc::Rc;

use residua_data::Column;
use residua_report::{Cell, Heading, Mark, Row, RowSource, Table, Visibility};

use super::{Residuals, save_columns};
use crate::evaluate::evaluate;
use crate::language::Group;
use crate::vocabulary::{heading, limits};
use crate::{Context, Model, Output, Result, Sample, fields};

/// The options that [`add_cases`] reads.
pub const OPTIONS: Group = Group {
    title: "Cases",
    open: false,
    fields: &[
        fields::CASE_TABLE,
        fields::CASE_LABEL,
        fields::SAVE,
        fields::SAVE_AS,
        fields::ASK_PREDICTION,
    ],
};

/// Each result has a value for every row of the table.
pub type CaseColumns = Vec<(Heading, Vec<f64>)>;

/// Adds the section `cases`, and saves the columns if asked. `compute` waits until one is needed.
pub fn add_cases(
    context: &Context<'_>,
    output: &mut Output,
    sample: &Sample,
    compute: impl Fn() -> Result<CaseColumns> + 'static,
) -> Result<()> {
    let command = context.command;
    if command.flag(&fields::SAVE) {
        let results = compute()?.into_iter().filter(|(heading, _)| heading.key != "observed");
        save_columns(context, output, results.map(|(of, values)| (of.key, values)).collect());
    }
    let (sample, labels) = (sample.clone(), context.column(&fields::CASE_LABEL)?.cloned());
    let visibility = Visibility::requested(fields::lists_cases(command));
    output.section("cases", "Cases", visibility).table(move || {
        let (headings, columns): (Vec<_>, Vec<_>) = compute()?.into_iter().unzip();
        let mut listed = Sample::active(sample.data());
        let is_result = |(heading, _): &(&Heading, _)| heading.key != "observed";
        let results: Vec<_> = headings.iter().zip(&columns).filter(is_result).collect();
        listed.leave_out("", |row| results.iter().all(|(_, values)| values[row].is_nan()));
        let rows = CaseRows { listed, fitted: sample.clone(), columns, labels: labels.clone() };
        Ok(Table::new("cases", "Cases", "Case", headings).with_source(Rc::new(rows)))
    });
    Ok(())
}

/// Observed, predicted and residual values, with the intervals that `CI` chose. A row that lacks
/// only y still gets a prediction.
pub fn predictions(
    model: &dyn Model,
    residuals: &Residuals,
    intervals: &str,
) -> Result<CaseColumns> {
    let sample = model.sample();
    let observed = evaluate(&model.response(), sample)?.values.to_vec();
    let [mut predicted, lower, upper] = predict_all(model, intervals == "P")?;
    sample.rows().zip(residuals.fitted.iter()).for_each(|(row, &value)| predicted[row] = value);
    let mut columns = vec![
        (heading("observed"), observed),
        (heading("predicted"), predicted),
        (heading("residual"), sample.spread(residuals.raw.iter().copied())),
        (heading("std_residual"), sample.spread(residuals.standardized.iter().copied())),
    ];
    if matches!(intervals, "Y" | "P") {
        columns.extend(limits(model.level()).into_iter().zip([lower, upper]));
    }
    Ok(columns)
}

/// The prediction and its limits in every active row of the model's table.
pub fn predict_all(model: &dyn Model, individual: bool) -> Result<[Vec<f64>; 3]> {
    let active = Sample::active(model.sample().data());
    let predictions = model.predict(&active.data().table)?;
    Ok(std::array::from_fn(|part| {
        active.spread(active.rows().map(|row| {
            let at = predictions[row];
            let (lower, upper) = if individual { at.individual } else { at.confidence };
            [at.value, lower, upper][part]
        }))
    }))
}

struct CaseRows {
    listed: Sample,
    fitted: Sample,
    columns: Vec<Vec<f64>>,
    labels: Option<Column>,
}

impl RowSource for CaseRows {
    fn count(&self) -> usize {
        self.listed.len()
    }

    fn row(&self, index: usize) -> Row {
        let (row, case) = (self.listed.row(index), self.listed.case(index));
        let cells = self.columns.iter().map(|values| values[row].into()).collect();
        let shown = Row::of_case(case, cells)
            .marked_if(self.fitted.index_of_row(row).is_none(), Mark::LeftOut);
        match &self.labels {
            Some(labels) => shown.labelled(format!("{} {}", case + 1, labels.cell_text(row))),
            None => shown,
        }
    }

    fn cell(&self, index: usize, column: usize) -> Cell {
        self.columns.get(column).map(|values| values[self.listed.row(index)]).into()
    }

    fn index_of_case(&self, case: usize) -> Option<usize> {
        self.listed.index_of_case(case)
    }
}
