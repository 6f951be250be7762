//! `WEIGHT`: frequency weights for every analysis after it.

use crate::language::{Accepts, Field, Kind, Menu, Role, Spec};
use crate::{Context, Dataset, Error, Output, Result};

pub const OFF: Field = Field::switch("off", "Count each row once again").after(&["OFF"]);
pub const COUNTS: Field = Field::option("by", "Weight by", Kind::Column(Accepts::Numeric))
    .after(&["BY"])
    .help("How many cases each row stands for.");

pub static SPEC: Spec = Spec {
    keyword: "WEIGHT",
    aliases: &[],
    title: "Weight the cases",
    summary: "Gives every later analysis the same FQ. One that cannot use frequency weights is refused.",
    example: "WEIGHT BY speed",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[OFF, COUNTS],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let mut data = Dataset::clone(context.data);
    data.standing.weight = match context.command.name(&COUNTS) {
        _ if context.command.flag(&OFF) => None,
        Some(name) => Some(context.data.numeric(name)?.name.clone()),
        None => return Err(Error::new("WEIGHT needs BY and a column, or OFF.")),
    };
    Ok(Output::changing(data))
}
