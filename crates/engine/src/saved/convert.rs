//! Between the engine's types and the file's. Each is taken apart whole, so that a field added to
//! one cannot be forgotten in the other.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::rc::Rc;

use residua_chart::{AxisOverrides, Overrides};
use residua_data::{Column, Edit, Kind, Level, NO_LEVEL, Table, limits};

use super::schema;
use crate::explore::{Exploration, Mode, WhatIf};
use crate::{Step, StepId, StepView};

/// Writes both conversions between two types that have the same variants.
macro_rules! mirrored {
    ($ours:ty, $saved:ty, { $($variant:ident $({ $($field:ident),* })?,)* } $($group:ident)?) => {
        mirrored!(@one $ours, $saved, { $($variant $({ $($field),* })?,)* } $($group)?);
        mirrored!(@one $saved, $ours, { $($variant $({ $($field),* })?,)* } $($group)?);
    };
    (@one $from:ty, $to:ty, { $($variant:ident $({ $($field:ident),* })?,)* } $($group:ident)?) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                type Given = $from;
                match value {
                    $(Given::$variant $({ $($field),* })? => Self::$variant $({ $($field),* })?,)*
                    $(Given::$group { edits } => Self::$group { edits: edits.into_iter().map(Into::into).collect() },)?
                }
            }
        }
    };
}

mirrored!(Kind, schema::Kind, { Number, Date, DateTime, Time, Category, Text, });
mirrored!(Edit, schema::Edit, {
    SetCells { column, cells },
    InsertRows { before, count },
    DeleteRows { cases },
    InsertColumn { name, before },
    DeleteColumn { column },
    RenameColumn { column, name },
    Exclude { cases },
    Include { cases },
} Group);

pub fn saved_columns(table: &Table) -> Vec<schema::Column> {
    let saved = |column: &Column| {
        let Column { name, label, kind, values, levels, reference, source: _ } = column.clone();
        let levels = levels.iter().map(|level| (level.code, level.label.clone())).collect();
        schema::Column { name, label, kind: kind.into(), levels, reference, values }
    };
    table.columns().iter().map(saved).collect()
}

/// The table, or what is wrong with it.
pub fn table(saved: Vec<schema::Column>) -> Result<Table, String> {
    let rows = saved.first().map_or(0, |column| column.values.len());
    limits::check_shape(rows, saved.len())?;
    let mut names = BTreeSet::new();
    let checked = |schema::Column { name, label, kind, levels, reference, values }| {
        let levels =
            Rc::new(levels.into_iter().map(|(code, label)| Level { code, label }).collect());
        let column =
            Column { name, label, kind: kind.into(), values, levels, reference, source: None };
        let lacks_level = |(index, value): (u32, &f64)| index == NO_LEVEL && !value.is_nan();
        if column.name.is_empty() || !names.insert(column.name.clone()) {
            Err(format!("The column name “{}” is empty or used twice.", column.name))
        } else if column.len() != rows {
            Err(format!("Column {} has {} values for {rows} rows.", column.name, column.len()))
        } else if column.is_categorical()
            && column.level_indexes().into_iter().zip(&*column.values).any(lacks_level)
        {
            Err(format!("Column {} has a value that is not among its levels.", column.name))
        } else {
            Ok(column)
        }
    };
    Ok(Table::new(saved.into_iter().map(checked).collect::<Result<_, _>>()?))
}

pub fn saved_step(step: &Step) -> schema::Step {
    let StepView { figures, charts, notes, explore } = step.view.clone();
    let axis = |AxisOverrides { label, min, max, log }| schema::Axis { label, min, max, log };
    let chart =
        |(key, Overrides { title, x, y })| (key, schema::Chart { title, x: axis(x), y: axis(y) });
    let charts = charts.into_iter().map(chart).collect();
    schema::Step {
        command: step.command.to_string(),
        notes,
        views: figures,
        charts,
        explore: saved_exploration(explore),
    }
}

fn saved_exploration(Exploration { mode, values, what_if }: Exploration) -> schema::Explore {
    let WhatIf { axes, changed, added } = what_if;
    let numbered = |(case, place)| (NonZeroUsize::MIN.saturating_add(case), place);
    let changed = changed.into_iter().map(numbered).collect();
    schema::Explore { mode: mode.map(|mode| mode.key().into()), values, axes, changed, added }
}

fn exploration(
    schema::Explore { mode, values, axes, changed, added }: schema::Explore,
) -> Result<Exploration, String> {
    let named = |key: String| Mode::named(&key).ok_or(format!("Explore has no mode named {key}."));
    let changed = changed.into_iter().map(|(case, place)| (case.get() - 1, place)).collect();
    Ok(Exploration {
        mode: mode.map(named).transpose()?,
        values,
        what_if: WhatIf { axes, changed, added },
    })
}

pub fn step(
    id: StepId,
    schema::Step { command, notes, views, charts, explore }: schema::Step,
) -> Result<Step, String> {
    let axis = |schema::Axis { label, min, max, log }| AxisOverrides { label, min, max, log };
    let chart =
        |(key, schema::Chart { title, x, y })| (key, Overrides { title, x: axis(x), y: axis(y) });
    let view = StepView {
        figures: views,
        charts: charts.into_iter().map(chart).collect(),
        notes,
        explore: exploration(explore)?,
    };
    let command = command.parse().map_err(|error| format!("Step {}: {error}", id.0))?;
    Ok(Step { id, command, view })
}
