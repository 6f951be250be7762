//! What the page needs to know of the data to offer its columns.

use std::rc::Rc;

use residua_chart::Histogram;
use residua_data::{Column, Fix, Kind, Note, Reading, number};
use residua_engine::{Command, Error, Result, StepId};
use serde::{Deserialize, Serialize};

use crate::{Query, Session};

/// The rows, evenly spread, that a sparkline is drawn from.
const GLANCE: usize = 1000;
const MOST_BARS: usize = 12;
const MOST_VALUES: usize = 24;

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
        if session.described.0.as_ptr() != Rc::as_ptr(&replay.data) {
            let columns = table.columns().iter().map(variable).collect();
            session.described = (Rc::downgrade(&replay.data), columns);
        }
        Ok(Summary {
            rows: table.row_count(),
            filter: filter(&replay.data),
            excluded: table.excluded_cases().len(),
            columns: session.described.1.clone(),
            failure: replay.failure,
            reading: session.reading.clone(),
            import_notes: open_notes(session),
        })
    }
}

/// The notes that no step has dealt with. Those on cells are made last, and matter most.
fn open_notes(session: &Session) -> Vec<Note> {
    let is_step = |fix: Command| session.project.steps.iter().any(|step| step.command == fix);
    let is_open = |note: &&Note| match &note.fix {
        Some(Fix::Command { command, .. }) => !command.parse::<Command>().is_ok_and(is_step),
        _ => true,
    };
    session.import_notes.iter().rev().filter(is_open).cloned().collect()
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

/// The different values of some columns in the data that a step is given: each as a command names
/// it, and as it is shown. There are none if there would be too many to list in a form.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Values {
    pub step: Option<StepId>,
    pub columns: Vec<String>,
}

impl Query for Values {
    type Answer = Vec<(String, String)>;

    fn answer(self, session: &mut Session) -> Result<Self::Answer> {
        let data = session.data(self.step)?;
        let mut found: Vec<(String, String)> = Vec::new();
        for column in data.table.columns().iter().filter(|each| self.columns.contains(&each.name)) {
            if !has_few_values(column) {
                return Ok(Vec::new());
            }
            let is_coded = matches!(column.kind, Kind::Number | Kind::Category);
            let levels = column.as_categorical().levels;
            for level in levels.iter() {
                let value = if is_coded { number::format(level.code) } else { level.label.clone() };
                if found.iter().all(|(other, _)| *other != value) {
                    found.push((value, level.label.clone()));
                }
            }
        }
        Ok(if found.len() <= MOST_VALUES { found } else { Vec::new() })
    }
}

fn has_few_values(column: &Column) -> bool {
    let mut seen: Vec<f64> = Vec::new();
    column.values.iter().all(|value| {
        if !value.is_nan() && !seen.contains(value) {
            seen.push(*value);
        }
        seen.len() <= MOST_VALUES
    })
}
