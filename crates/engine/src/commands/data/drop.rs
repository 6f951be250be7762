//! `DROP`: columns that are no longer needed.

use super::COLUMNS;
use crate::language::{Menu, Role, Spec};
use crate::{Context, Output, Result};

pub static SPEC: Spec = Spec {
    keyword: "DROP",
    aliases: &[],
    title: "Drop columns",
    summary: "Takes columns out of the data, for the commands after it.",
    example: "DROP speed",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[COLUMNS],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let mut table = context.data.table.clone();
    for column in context.columns(&COLUMNS)? {
        table.named(&column.name).into_iter().for_each(|position| table.remove_column(position));
    }
    Ok(Output::changing(context.data.with_table(table)))
}
