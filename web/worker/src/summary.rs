//! What the page needs to know of the data to offer its columns.

use residua_chart::Histogram;
use residua_data::{Column, Kind, Note, Reading};
use residua_engine::{Error, Result, StepId};
use serde::{Deserialize, Serialize};

use crate::{Query, Session};

/// The rows, evenly spread, that a sparkline is drawn from.
const GLANCE: usize = 1000;
const MOST_BARS: usize = 12;

/// Describes the data that a step is given, or with `None` the data after the whole script.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Describe(pub Option<StepId>);

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub rows: usize,
    /// The filter's condition, and how many rows pass it.
    pub filter: Option<(String, usize)>,
    pub excluded: usize,
    pub columns: Vec<Variable>,
    /// The data step past which the script cannot be replayed.
    pub failure: Option<(StepId, Error)>,
    pub reading: Reading,
    pub import_notes: Vec<Note>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub label: Option<String>,
    pub kind: Kind,
    pub bars: Vec<u32>,
}

impl Query for Describe {
    type Answer = Summary;
    const IS_SHARED: bool = true;

    fn answer(self, session: &mut Session) -> Result<Summary> {
        let project = &session.project;
        let position = self.0.and_then(|step| project.position(step));
        let replay = session.workspace.replay(project, position.unwrap_or(project.steps.len()))?;
        let table = &replay.data.table;
        let variable = |column: &Column| Variable {
            name: column.name.clone(),
            label: column.label.clone(),
            kind: column.kind,
            bars: bars(column),
        };
        Ok(Summary {
            rows: table.row_count(),
            filter: filter(&replay.data),
            excluded: table.excluded_cases().len(),
            columns: table.columns().iter().map(variable).collect(),
            failure: replay.failure,
            reading: session.reading.clone(),
            import_notes: session.import_notes.clone(),
        })
    }
}

/// The conditions of `SELECT` and `FILTER` together, and how many rows pass them.
fn filter(data: &residua_engine::Dataset) -> Option<(String, usize)> {
    let filters = data.standing.selection.iter().chain(&data.filter);
    let conditions: Vec<&str> = filters.map(|filter| filter.condition.as_str()).collect();
    let kept = || (0..data.table.row_count()).filter(|&row| !data.is_filtered_out(row)).count();
    (!conditions.is_empty()).then(|| (conditions.join("; "), kept()))
}

fn bars(column: &Column) -> Vec<u32> {
    let glance = column.values.iter().step_by(column.len() / GLANCE + 1);
    let values: Vec<f64> = glance.copied().filter(|value| value.is_finite()).collect();
    if column.is_categorical() {
        let count = |code| values.iter().filter(|value| **value == code).count() as u32;
        let levels = column.levels.iter().filter(|_| column.levels.len() <= MOST_BARS);
        return levels.map(|level| count(level.code)).collect();
    }
    let counts = Histogram::new(&values).counts;
    counts.chunks(counts.len().div_ceil(MOST_BARS).max(1)).map(|bins| bins.iter().sum()).collect()
}
