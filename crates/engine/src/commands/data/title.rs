//! `TITLE`: a heading for the analyses after it.

use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::{Context, Dataset, Output, Result};

pub const TEXT: Field =
    Field::option("title", "Title", Kind::Literal).help("Leave it empty to end the title before.");

pub static SPEC: Spec = Spec {
    keyword: "TITLE",
    aliases: &[],
    title: "Title the analyses",
    summary: "Adds a line to the heading of every analysis after it.",
    example: "TITLE \"Braking tests\"",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[TEXT],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let mut data = Dataset::clone(context.data);
    let text = context.command.literals(&TEXT).first();
    data.standing.title = text.filter(|text| !text.trim().is_empty()).cloned();
    Ok(Output::changing(data))
}
