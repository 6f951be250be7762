//! `LABEL`: a longer description of a column.

use residua_data::Column;

use super::{COLUMNS, change_each};
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::{Context, Output, Result};

pub const TEXT: Field = Field::slot("label", "Label", Kind::Literal)
    .after(&["="])
    .help("Shown in tables and on charts. Commands go on using the name.");

pub static SPEC: Spec = Spec {
    keyword: "LABEL",
    aliases: &[],
    title: "Label a column",
    summary: "Gives a column a description, such as a survey's question or a unit, for all output.",
    example: "LABEL dist = \"Stopping distance (ft)\"",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[COLUMNS, TEXT],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let label = context.command.literals(&TEXT).first().filter(|text| !text.trim().is_empty());
    change_each(context, |column, _| Ok(Column { label: label.cloned(), ..column.clone() }))
}
