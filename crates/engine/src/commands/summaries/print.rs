//! `PRINT`: the values of constants and of formulas that give one number.

use residua_report::{Expr, Format, Heading, Row, Table, Visibility, cells};

use crate::evaluate::single_number;
use crate::language::{Field, Kind, Menu, Role, Spec, Tokens};
use crate::words::list;
use crate::{Context, Output, Result, Sample};

pub const FORMULAS: Field =
    Field::slot("formulas", "Numbers", Kind::Custom(|tokens| Ok(spell(&formulas(tokens)?))))
        .help("Constants or formulas, separated by commas: mean(x), f_cdf(3.2, 2, 47).");

pub static SPEC: Spec = Spec {
    keyword: "PRINT",
    aliases: &[],
    title: "Calculator",
    summary: "Shows constants, and formulas that give one number. LIST shows columns.",
    example: "PRINT mean(dist) / mean(speed), t_cdf(2.1, 48)",
    role: Role::Summary,
    menu: Menu::Describe,
    slots: &[FORMULAS],
    options: &[],
};

pub(crate) fn spell(formulas: &[Expr]) -> String {
    formulas.iter().map(Expr::to_string).collect::<Vec<_>>().join(", ")
}

pub(crate) fn formulas(tokens: &mut Tokens<'_>) -> Result<Vec<Expr>> {
    let mut formulas = vec![tokens.expression()?];
    while tokens.eat(",") {
        formulas.push(tokens.expression()?);
    }
    Ok(formulas)
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let formulas = context.command.reread(&FORMULAS, formulas)?;
    let sample = Sample::active(context.data);
    let row = |formula: &Expr| Ok(Row::new(formula, cells![single_number(formula, &sample)?]));
    let rows = formulas.iter().map(row).collect::<Result<Vec<Row>>>()?;
    let mut output =
        Output::new(list(&formulas.iter().map(Expr::label).collect::<Vec<_>>(), "and"));
    output.report.notes = sample.notes();
    let headings = vec![Heading::new("value", "Value", Format::Significant)];
    output
        .section("values", "Values", Visibility::Open)
        .ready(Table::new("values", "Values", "", headings).with_rows(rows));
    Ok(output)
}
