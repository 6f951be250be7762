//! `SELECT`: rows that no later analysis uses, whatever the filter.

use std::rc::Rc;

use residua_report::Note;

use crate::commands::filter::{self, CONDITION};
use crate::language::{Field, Menu, Role, Spec};
use crate::words::{count, grouped};
use crate::{Context, Dataset, Output, Result};

pub static SPEC: Spec = Spec {
    keyword: "SELECT",
    aliases: &[],
    title: "Select rows for good",
    summary: "Keeps the rows where a condition is true. Unlike filters, selections add up and stay.",
    example: "SELECT speed > 10",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[Field { required: true, ..CONDITION }],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let mut data = Dataset::clone(context.data);
    let (mut selection, _) = filter::rows_where(context)?;
    if let Some(earlier) = &data.standing.selection {
        selection.condition = format!("{}, then {}", earlier.condition, selection.condition);
        let both = selection.keeps.iter().zip(earlier.keeps.iter()).map(|(a, b)| *a && *b);
        selection.keeps = Rc::new(both.collect());
    }
    let kept = selection.keeps.iter().filter(|keep| **keep).count();
    let text = format!(
        "The selection keeps {} of {}.",
        grouped(kept),
        count(selection.keeps.len(), "row")
    );
    data.standing.selection = Some(selection);
    let mut output = Output::changing(data);
    output.note(if kept == 0 { Note::warning(text) } else { Note::information(text) });
    Ok(output)
}
