//! Turns what-if points into edits of the data.

use residua_data::{Column, Edit};

use super::{Explorer, Subject, WhatIf};
use crate::{Error, Model, Project, Result, StepId, Workspace};

/// The project with a step's moved and added points written into the data, and its removed ones
/// excluded. It is refused unless the analysis then has just those points.
pub fn keep(workspace: &mut Workspace, project: &Project, id: StepId) -> Result<Project> {
    let output = workspace.run(project, id)?;
    let (Some(step), Some(model)) = (project.step(id), &output.model) else {
        return Ok(project.clone());
    };
    let subject = Subject::of(&step.command, &output)?;
    if subject.xs.is_empty() {
        return Ok(project.clone());
    }
    let changes = Explorer { subject: &subject, state: &step.view.explore }.changes();
    if !changes.added.is_empty() && (model.inputs().len() > 1 || subject.weights.is_some()) {
        return Err(Error::new(
            "A new point has no values for the model's other columns. Remove it here, and add the case in the Data tab.",
        ));
    }
    let rows = workspace.replay(project, 0)?.data.table.row_count();
    let moved = changes.changed.iter().filter_map(|(case, place)| Some((case + 1, (*place)?)));
    let placed: Vec<(usize, (f64, f64))> =
        moved.chain((rows + 1..).zip(changes.added.iter().copied())).collect();
    let axes = [
        (&changes.axes.0, placed.iter().map(|(case, place)| (*case, place.0)).collect::<Vec<_>>()),
        (&changes.axes.1, placed.iter().map(|(case, place)| (*case, place.1)).collect()),
    ];

    let mut edits = Vec::new();
    for (name, values) in axes.iter().filter(|_| !placed.is_empty()) {
        let editable =
            column(&**model, name).and_then(|column| Some((column, column.source.clone()?)));
        let (column, source) = editable.ok_or_else(|| {
            Error::new(format!(
                "{name} is computed, so it cannot be edited. Change the columns that it comes from."
            ))
        })?;
        let cells = values.iter().map(|&(case, value)| (case, column.value_text(value))).collect();
        edits.push(Edit::SetCells { column: source, cells });
    }
    let cases: Vec<usize> = changes
        .changed
        .iter()
        .filter(|(_, place)| place.is_none())
        .map(|(case, _)| case + 1)
        .collect();
    edits.extend((!cases.is_empty()).then_some(Edit::Exclude { cases }));

    let mut kept = project.clone();
    kept.edits.push(Edit::Group { edits });
    kept.step_mut(id).into_iter().for_each(|step| step.view.explore.what_if = WhatIf::default());
    let data = workspace.replay(&kept, project.position(id).unwrap_or(0))?.data;
    for (name, values) in &axes {
        let arrived = |&(case, value): &(usize, f64)| {
            let (column, row) = (data.table.column(name)?, data.table.row_of_case(case)?);
            (data.is_active(row) && column.cell_text(row) == column.value_text(value)).then_some(())
        };
        if let Some((case, _)) = values.iter().find(|cell| arrived(cell).is_none()) {
            return Err(Error::new(format!(
                "A data step would change or filter out case {case} before it reached this analysis, so nothing was kept."
            )));
        }
    }
    Ok(kept)
}

fn column<'a>(model: &'a dyn Model, name: &str) -> Option<&'a Column> {
    model
        .sample()
        .data()
        .table
        .columns()
        .iter()
        .find(|column| column.name == name && !column.is_categorical())
}
