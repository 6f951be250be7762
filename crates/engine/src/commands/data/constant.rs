//! `LET`: a named number.

use residua_report::{Note, significant};

use crate::commands::compute::FORMULA;
use crate::evaluate::single_number;
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::{Context, Dataset, Error, Output, Result, Sample};

pub const NAME: Field = Field::slot("name", "Name", Kind::NewName);

pub static SPEC: Spec = Spec {
    keyword: "LET",
    aliases: &[],
    title: "Name a number",
    summary: "Keeps one number, such as a column's mean, for later formulas.",
    example: "LET typical = mean(dist)\nCOMPUTE relative = dist / typical",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[NAME, FORMULA.help("For example mean(x) or (269 + 38.7) / 2.")],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let name = context.command.name(&NAME).unwrap_or_default();
    if context.data.table.column(name).is_some() {
        let message =
            format!("{name} is a column. COMPUTE changes a column; LET needs another name.");
        return Err(Error::about(name, message));
    }
    let value = single_number(context.command.expr(&FORMULA)?, &Sample::active(context.data))?;
    let mut data = Dataset::clone(context.data);
    data.standing.constants.push((name.into(), value));
    let mut output = Output::changing(data);
    output.note(match value.is_nan() {
        true => Note::warning(format!("{name} is undefined.")),
        false => Note::information(format!("{name} is {}.", significant(value, 6))),
    });
    Ok(output)
}
