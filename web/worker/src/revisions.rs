//! Turns what is done in the grid, which shows the data after the script, into edits to the table
//! as read and changes to the script.

use residua_data::{Column, Edit, Table, pasted_cells};
use residua_engine::commands::data::{COLUMN, COLUMNS, rename, sort};
use residua_engine::language::{Kind, Role, Value};
use residua_engine::{Command, Error, Project, Result, Step};
use serde::{Deserialize, Serialize};

use crate::cells::Area;
use crate::changes::{Change, MakeEdit, Place, PutStep};
use crate::{Query, Session};

/// Rows and columns are positions in the grid.
#[derive(Serialize, Deserialize)]
pub enum Revision {
    /// The same text in every cell; empty text clears them.
    Fill(Area, String),
    /// Cells from a spreadsheet, from the area's first cell on; a single one fills the area.
    Paste(Area, String),
    InsertRows(Area),
    DeleteRows(Area),
    /// Excludes the rows, or includes them if all are excluded already.
    ToggleExclusion(Area),
    IncludeAll,
    InsertColumn {
        before: usize,
    },
    DeleteColumns(Area),
    Rename {
        column: String,
        name: String,
    },
    /// A data command about one column, put early enough for every analysis to follow it.
    Prepare(Command),
}

impl Query for Revision {
    type Answer = Change;

    fn answer(self, session: &mut Session) -> Result<Change> {
        let (shown, base) =
            (session.data(None)?, session.workspace.replay(&session.project, 0)?.data);
        let (shown, base) = (&shown.table, &base.table);
        let cases =
            |area: &Area| area.rows_of(shown).map(|row| shown.case_number(row)).collect::<Vec<_>>();
        let edit = match self {
            Self::Fill(area, text) => fill(shown, base, &area, &text)?,
            Self::Paste(area, text) => paste(shown, base, &area, &pasted_cells(&text))?,
            Self::InsertRows(area) => {
                Edit::InsertRows { before: case_at(shown, area.rows.start), count: area.rows.len() }
            }
            Self::DeleteRows(area) => Edit::DeleteRows { cases: cases(&area) },
            Self::ToggleExclusion(area)
                if area.rows_of(shown).all(|row| shown.is_excluded(row)) =>
            {
                Edit::Include { cases: cases(&area) }
            }
            Self::ToggleExclusion(area) => Edit::Exclude { cases: cases(&area) },
            Self::IncludeAll => {
                Edit::Include { cases: shown.excluded_cases().iter().copied().collect() }
            }
            Self::InsertColumn { before } => Edit::InsertColumn {
                name: new_name(shown, base, 0),
                before: shown.columns().get(before).and_then(|column| column.source.clone()),
            },
            Self::DeleteColumns(area) => {
                return delete_columns(session, area.columns_of(shown), base);
            }
            Self::Rename { column, name } => {
                return rename_column(session, shown, base, &column, name.trim());
            }
            Self::Prepare(command) => {
                return PutStep { place: place_for(session, &command)?, command }.answer(session);
            }
        };
        MakeEdit(edit).answer(session)
    }
}

/// The case number of a row, which may be past the last.
fn case_at(shown: &Table, row: usize) -> usize {
    if row < shown.row_count() { shown.case_number(row) } else { row + 1 }
}

fn new_name(shown: &Table, base: &Table, added: usize) -> String {
    base.unused_name(&shown.unused_name(&format!("V{}", shown.columns().len() + added + 1)))
}

fn fill(shown: &Table, base: &Table, area: &Area, text: &str) -> Result<Edit> {
    // Clearing adds no row.
    let rows = if text.trim().is_empty() { area.rows_of(shown) } else { area.rows.clone() };
    let edit =
        |column: &Column| set_cells(shown, base, column, rows.clone().map(|row| (row, text)));
    Ok(Edit::Group { edits: area.columns_of(shown).iter().map(edit).collect::<Result<_>>()? })
}

fn paste(shown: &Table, base: &Table, area: &Area, rows: &[Vec<String>]) -> Result<Edit> {
    if let [row] = rows
        && let [text] = &row[..]
    {
        return fill(shown, base, area, text);
    }
    let mut edits = Vec::new();
    for offset in 0..rows.iter().map(Vec::len).max().unwrap_or(0) {
        let cells = (area.rows.start..)
            .zip(rows)
            .filter_map(|(row, cells)| Some((row, cells.get(offset)?.as_str())));
        let position = area.columns.start + offset;
        if let Some(column) = shown.columns().get(position) {
            edits.push(set_cells(shown, base, column, cells)?);
        } else {
            let name = new_name(shown, base, position - shown.columns().len());
            edits.push(Edit::InsertColumn { name: name.clone(), before: None });
            edits.push(Edit::SetCells {
                column: name,
                cells: cells.map(|(row, text)| (case_at(shown, row), text.into())).collect(),
            });
        }
    }
    Ok(Edit::Group { edits })
}

fn set_cells<'a>(
    shown: &Table,
    base: &Table,
    column: &Column,
    cells: impl Iterator<Item = (usize, &'a str)>,
) -> Result<Edit> {
    let Some(source) = column.source.as_deref().and_then(|name| base.column(name)) else {
        return Err(Error::new(format!(
            "{} is computed. Change its step, or the columns that it is made from.",
            column.name
        )));
    };
    // A label that the script gave stands for its code in the table as read.
    let as_read = |text: &str| {
        let code = column
            .parse(text)
            .filter(|_| column.levels != source.levels && column.is_categorical());
        let code = code.filter(|&code| !source.is_categorical() || source.level(code).is_some());
        code.map_or(text.into(), |code| source.value_text(code))
    };
    Ok(Edit::SetCells {
        column: source.name.clone(),
        cells: cells.map(|(row, text)| (case_at(shown, row), as_read(text))).collect(),
    })
}

/// Whether a step gives this name to a column.
fn makes(step: &Step, name: &str) -> bool {
    let is_given = |field: &residua_engine::language::Field| match step.command.given(field.key) {
        Some(Value::Name(new)) => matches!(field.kind, Kind::NewName) && new == name,
        Some(Value::Literals(new)) => field.leads.contains(&"INTO") && new[..] == [name],
        _ => false,
    };
    step.role() == Role::Data && step.command.spec().fields().any(is_given)
}

fn delete_columns(session: &mut Session, columns: &[Column], base: &Table) -> Result<Change> {
    let mut change = Change::of(session);
    for column in columns {
        let (name, project) = (&column.name, &mut change.project);
        let source =
            column.source.as_ref().or(base.names().any(|other| other == name).then_some(name));
        let is_only_about_it = |step: &Step| {
            let named = step.command.names(&COLUMNS);
            step.role() == Role::Data
                && named.len() == 1
                && named[0].from == *name
                && !step.command.has(&residua_engine::commands::data::recode::INTO)
        };
        if source.is_none() && !project.steps.iter().any(|step| makes(step, name)) {
            return Err(Error::new(format!(
                "{name} is made together with other columns. Remove the step that makes them."
            )));
        }
        project.steps.retain(|step| !makes(step, name) && !is_only_about_it(step));
        project.edits.extend(source.map(|source| Edit::DeleteColumn { column: source.clone() }));
    }
    match failure(session, &change.project)? {
        Some(step) => {
            Err(Error::new(format!("The step {step} needs that column. Remove the step first.")))
        }
        None => Ok(change),
    }
}

/// The data step that `project` would newly break.
fn failure(session: &mut Session, project: &Project) -> Result<Option<Command>> {
    let mut failed = |project: &Project| {
        session
            .workspace
            .replay(project, project.steps.len())
            .map(|replay| replay.failure.map(|(id, _)| id))
    };
    let (before, after) = (failed(&session.project)?, failed(project)?);
    Ok(after.filter(|_| after != before).and_then(|id| Some(project.step(id)?.command.clone())))
}

fn rename_column(
    session: &mut Session,
    shown: &Table,
    base: &Table,
    old: &str,
    name: &str,
) -> Result<Change> {
    let mut change = Change::of(session);
    if old == name {
        return Ok(change);
    }
    shown.check_new_name(name).map_err(Error::new)?;
    change.project.rename_column(old, name)?;
    if base.names().any(|other| other == old) {
        change.project.edits.push(Edit::RenameColumn { column: old.into(), name: name.into() });
    }
    let replay = session.workspace.replay(&change.project, change.project.steps.len());
    if replay.is_ok_and(|replay| {
        replay.failure.is_none() && replay.data.table.names().any(|other| other == name)
    }) {
        return Ok(change);
    }
    // The name is one that a step derives, or others derive from it: rename it from here on.
    let command = Command::new(&rename::SPEC)
        .with(&COLUMN, Value::Name(old.into()))
        .with(&rename::NAME, Value::Name(name.into()));
    PutStep { command, place: Place::After(None) }.answer(session)
}

/// Just after the last step that changes the command's column. A sort takes the place of the last one.
fn place_for(session: &mut Session, command: &Command) -> Result<Place> {
    let is_sort = |command: &Command| command.spec().keyword == sort::SPEC.keyword;
    let name = command.names(&COLUMNS).first().map_or("", |range| &range.from);
    let project = session.project.clone();
    for (position, step) in
        project.steps.iter().enumerate().rev().filter(|(_, step)| step.changes_data())
    {
        if is_sort(&step.command) {
            if is_sort(command) {
                return Ok(Place::InsteadOf(step.id));
            }
            continue;
        }
        let mut column = |position| {
            session
                .workspace
                .replay(&project, position)
                .map(|replay| replay.data.table.column(name).cloned())
        };
        if column(position)? != column(position + 1)? {
            return Ok(Place::At(project.end_of(step.id)));
        }
    }
    Ok(Place::At(0))
}
