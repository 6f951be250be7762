//! `RENAME`: another name for a column.

use residua_data::Column;

use super::COLUMN;
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::{Context, Error, Output, Result};

pub const NAME: Field = Field::slot("name", "New name", Kind::NewName).after(&["TO", "=", "AS"]);

pub static SPEC: Spec = Spec {
    keyword: "RENAME",
    aliases: &[],
    title: "Rename a column",
    summary: "Gives a column another name, for the commands after it.",
    example: "RENAME dist TO distance",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[COLUMN, NAME],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let [old, name] = [COLUMN, NAME].map(|field| context.command.name(&field).unwrap_or_default());
    let (position, mut table) = (context.data.position(old)?, context.data.table.clone());
    let column = table.columns()[position].clone();
    if column.name != name {
        table.check_new_name(name).map_err(|message| Error::about(name, message))?;
    }
    let is_weight = context.data.standing.weight.as_ref() == Some(&column.name);
    table.replace_column(position, Column { name: name.into(), ..column });
    let mut data = context.data.with_table(table);
    if is_weight {
        data.standing.weight = Some(name.into());
    }
    Ok(Output::changing(data))
}
