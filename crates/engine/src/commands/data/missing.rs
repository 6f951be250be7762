//! `MISSING`: values that stand for no answer.

use std::rc::Rc;

use residua_report::Note;

use super::patterns::{Matcher, joined, patterns};
use super::{COLUMNS, change_each};
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::words::count;
use crate::{Context, Output, Result};

pub const VALUES: Field = Field::slot(
    "values",
    "Values that mean missing",
    Kind::Custom(|tokens| Ok(joined(&patterns(tokens)?, ", "))),
)
.after(&["="])
.help("For example -9999, 99 or \"refused\" or 90 THRU HIGHEST.");

pub static SPEC: Spec = Spec {
    keyword: "MISSING",
    aliases: &[],
    title: "Declare missing values",
    summary: "Treats codes such as -9999 as missing.",
    example: "MISSING dist = 2, 100 THRU HIGHEST",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[COLUMNS, VALUES],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let (patterns, all) = (context.command.reread(&VALUES, patterns)?, context.columns(&COLUMNS)?);
    change_each(context, |original, notes| {
        let matcher = Matcher::new(&patterns, original, &all)?;
        let mut column = original.clone();
        column.values = Rc::new(
            column
                .values
                .iter()
                .map(|&value| if matcher.matches(value) { f64::NAN } else { value })
                .collect(),
        );
        Rc::make_mut(&mut column.levels).retain(|level| !matcher.matches(level.code));
        column.reference = column.reference.filter(|&code| !matcher.matches(code));
        let values = count(column.missing_count() - original.missing_count(), "value");
        notes.push(Note::information(format!("{values} of {} became missing.", column.name)));
        Ok(column)
    })
}
