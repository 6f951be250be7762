//! `GENERATE`: one sample from a known curve, as the data for the steps that follow.

use residua_core::random::Random;
use residua_data::{Column, Table, limits};
use residua_report::Note;

use super::population::{self, SIZE, Z};
use crate::language::{Bounds, Field, Group, Kind, Menu, Role, Spec};
use crate::words::count;
use crate::{Context, Dataset, Error, Output, Result, fields};

const EXTRA: Field =
    Field::option("EXTRA", "Useless predictors", Kind::Number(Bounds::whole(0, 500)))
        .default("0")
        .help("Columns x2, x3 … of pure noise. With SLOPE=0, nothing at all is related to y.");

pub static SPEC: Spec = Spec {
    keyword: "GENERATE",
    aliases: &[],
    title: "Draw a sample",
    summary: "Draws x and y from a known curve, in place of the data, for the steps that follow.",
    example: "GENERATE N=50 SLOPE=0 EXTRA=19\nMODEL y ~ .",
    role: Role::Data,
    menu: Menu::Teaching,
    slots: &[],
    options: &[
        population::TRUTH,
        population::ERRORS,
        population::SECOND,
        Group { title: "Sample", open: true, fields: &[EXTRA, fields::SEED] },
    ],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let command = context.command;
    let (size, extra) = (command.number(&SIZE) as usize, command.number(&EXTRA) as usize);
    limits::check_shape(size, extra + 3).map_err(Error::new)?;
    let (truth, mut random) = (population::read(command), Random::new(super::seed(context)));
    let cases = truth.sample(size, &mut random);
    let mut columns = vec![Column::number("x", cases.x)];
    columns.extend((command.choice(&Z) != "NONE").then(|| Column::number("z", cases.z)));
    for number in 2..extra + 2 {
        columns.push(Column::number(
            format!("x{number}"),
            (0..size).map(|_| random.normal()).collect(),
        ));
    }
    columns.push(Column::number("y", cases.y));
    let mut table = Table::default();
    // Added one by one they count as computed, so they cannot be edited by hand.
    columns.into_iter().for_each(|column| table.set_column(column));

    let mut output = Output::changing(Dataset::new(table));
    let instead = if context.data.table.row_count() > 0 { ", in place of the data" } else { "" };
    let truth = population::equation(&truth).pretty();
    output.note(Note::information(format!(
        "The steps after this use {} drawn from {truth}{instead}.",
        count(size, "case")
    )));
    output.report.notes.extend(population::unused_options(command));
    Ok(output)
}
