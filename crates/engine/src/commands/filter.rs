//! `FILTER`: which rows the analyses after it use.

use std::rc::Rc;

use residua_report::Note;

use crate::evaluate::evaluate;
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::words::{count, grouped};
use crate::{Context, Dataset, Error, Filter, Output, Result, Sample};

pub const OFF: Field = Field::switch("off", "Use all rows again").after(&["OFF"]);
pub const CONDITION: Field = Field::slot("condition", "Keep rows where", Kind::Expression)
    .optional()
    .help("For example age >= 18 and sex = \"female\". Rows where it is missing are not kept.");

pub static SPEC: Spec = Spec {
    keyword: "FILTER",
    aliases: &[],
    title: "Filter rows",
    summary: "Keeps the rows where a condition is true, for the analyses after it. It replaces the filter before.",
    example: "FILTER speed > 10 and dist < 100",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[OFF, CONDITION],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    if context.command.flag(&OFF) {
        return Ok(Output::changing(unfiltered(context)));
    }
    let (filter, missing) = rows_where(context)?;
    let kept = filter.keeps.iter().filter(|keep| **keep).count();
    let mut text =
        format!("The filter keeps {} of {}.", grouped(kept), count(filter.keeps.len(), "row"));
    if missing > 0 {
        text += &format!(" It drops {} where the condition is missing.", grouped(missing));
    }
    let mut output = Output::changing(Dataset { filter: Some(filter), ..unfiltered(context) });
    output.note(if kept == 0 { Note::warning(text) } else { Note::information(text) });
    Ok(output)
}

fn unfiltered(context: &Context<'_>) -> Dataset {
    Dataset { filter: None, ..Dataset::clone(context.data) }
}

/// The rows where the command's condition is true, and the number where it is missing.
pub(super) fn rows_where(context: &Context<'_>) -> Result<(Filter, usize)> {
    let (whole, condition) = (Rc::new(unfiltered(context)), context.command.expr(&CONDITION)?);
    let truth = evaluate(condition, &Sample::active(&whole))?;
    if truth.kind == residua_data::Kind::Text {
        return Err(Error::new(format!(
            "{condition} is text, not a condition. Compare it with a value, using =."
        )));
    }
    let mut keeps = vec![false; truth.len()];
    for (row, value) in truth.values.iter().enumerate() {
        keeps[whole.case(row)] = !value.is_nan() && *value != 0.0;
    }
    Ok((Filter { condition: condition.to_string(), keeps: Rc::new(keeps) }, truth.missing_count()))
}
