//! `ORDER`: the order of a column's levels.

use std::rc::Rc;

use super::{COLUMNS, change_each};
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::{Context, Output, Result, parse_value};
use residua_data::Level;

pub const LEVELS: Field = Field::slot("levels", "Levels in order", Kind::Literals)
    .after(&["="])
    .help("For example \"low\", \"medium\", \"high\". Levels that are not named come after these.");

pub static SPEC: Spec = Spec {
    keyword: "ORDER",
    aliases: &[],
    title: "Order the levels",
    summary: "Puts levels in a chosen order for tables and charts. The first is the reference in models.",
    example: "COMPUTE pace = if(speed < 15, \"slow\", \"fast\")\nORDER pace = \"slow\", \"fast\"",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[COLUMNS, LEVELS],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let named = context.command.literals(&LEVELS);
    let all: Vec<_> =
        context.columns(&COLUMNS)?.iter().map(|column| column.as_categorical()).collect();
    change_each(context, |column, _| {
        let mut column = column.as_categorical();
        let mut codes = Vec::new();
        for text in named {
            // Items of one scale get the same levels, even if nobody gave some answer to one of them.
            let is_shared = column.kind == residua_data::Kind::Text
                && all.iter().any(|other| other.parse(text).is_some());
            if is_shared && column.parse(text).is_none() {
                column.add_level(Level { code: column.unused_code(), label: text.clone() });
            }
            codes.push(parse_value(&column, text)?);
        }
        let place = |level: &Level| {
            codes.iter().position(|&code| code == level.code).unwrap_or(codes.len())
        };
        Rc::make_mut(&mut column.levels).sort_by_key(place);
        Ok(column)
    })
}
