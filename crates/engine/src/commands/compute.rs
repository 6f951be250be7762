//! `COMPUTE`: a column from an expression.

use residua_data::Column;
use residua_report::Note;

use crate::evaluate::evaluate;
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::words::count;
use crate::{Context, Error, Output, Result, Sample};

pub const NAME: Field =
    Field::slot("name", "New column", Kind::NewName).help("A column of this name is replaced.");
pub const FORMULA: Field = Field::slot("formula", "Formula", Kind::Expression)
    .after(&["="])
    .help("For example log(x), a / b or if(age >= 18, \"adult\", \"child\").");

pub static SPEC: Spec = Spec {
    keyword: "COMPUTE",
    aliases: &[],
    title: "Compute a column",
    summary: "Makes a column from a formula. It follows later edits to the columns that it uses.",
    example: "COMPUTE metres = dist * 0.3048",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[NAME, FORMULA],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let (name, formula) =
        (context.command.name(&NAME).unwrap_or_default(), context.command.expr(&FORMULA)?);
    let values = evaluate(formula, &Sample::active(context.data))?;
    let mut table = context.data.table.clone();
    let mut notes = Vec::new();
    let (position, name) = match table.position(name) {
        Some(position) => {
            let name = table.columns()[position].name.clone();
            notes.push(Note::information(format!(
                "{name} now holds the computed values in place of its earlier ones."
            )));
            (position, name)
        }
        None => {
            table.check_new_name(name).map_err(|message| Error::about(name, message))?;
            (table.columns().len(), name.to_owned())
        }
    };

    let sources: Vec<&Column> =
        formula.names().into_iter().filter_map(|name| table.column(name)).collect();
    let is_undefined = |&row: &usize| {
        values.values[row].is_nan() && sources.iter().all(|source| !source.values[row].is_nan())
    };
    let undefined: Vec<usize> = (0..table.row_count()).filter(is_undefined).collect();
    let is_meant = formula.to_string().contains("missing()");
    if let Some(&first) = undefined.first().filter(|_| !is_meant) {
        let (rows, case) = (count(undefined.len(), "row"), table.case_number(first));
        notes.push(Note::warning(format!(
            "{formula} is undefined in {rows}, from case {case}, so {name} is missing there."
        )));
    }

    table.replace_column(position, Column { name, label: None, source: None, ..values });
    let mut output = Output::changing(context.data.with_table(table));
    output.report.notes = notes;
    Ok(output)
}
