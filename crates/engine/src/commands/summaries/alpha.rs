//! `ALPHA`: the reliability of a scale.

use residua_core::reliability::Reliability;
use residua_core::summary::{mean, sd};
use residua_data::Column;
use residua_report::{
    Action, Format, Heading, Mark, Note, Row, Table, Visibility, cells, quote_name,
};

use super::numeric_columns;
use crate::language::{Accepts, Field, Kind, Menu, Role, Spec};
use crate::vocabulary::{entry, heading};
use crate::words::list;
use crate::{Context, Error, Output, Result, Sample};

pub const ITEMS: Field = Field::slot("items", "Items", Kind::Columns(Accepts::Any))
    .help("Numbers or labelled codes, all scored in the same direction.");

pub static SPEC: Spec = Spec {
    keyword: "ALPHA",
    aliases: &["RELIABILITY"],
    title: "Cronbach's alpha",
    summary: "Shows how consistently several items measure one thing, and which item does not fit.",
    example: "ALPHA speed, dist",
    role: Role::Summary,
    menu: Menu::Describe,
    slots: &[ITEMS],
    options: &[],
};

pub(crate) fn reliability(sample: &Sample, items: &[Column]) -> Option<Reliability> {
    let values: Vec<_> = items.iter().map(|item| sample.take(&item.values)).collect();
    Reliability::of(&values.iter().map(|values| values.as_slice()).collect::<Vec<_>>())
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let items = numeric_columns(context, &ITEMS)?;
    if items.len() < 2 {
        return Err(Error::new("Alpha needs at least two items."));
    }
    let sample = Sample::complete(context.data, &items);
    sample.require_rows(2, "alpha")?;
    let scale = reliability(&sample, &items).ok_or_else(|| {
        Error::new("Alpha is undefined: the items' total is the same in every row.")
    })?;

    let names: Vec<String> = items.iter().map(|item| quote_name(&item.name).to_string()).collect();
    let mut output = Output::new(list(&names, "and"));
    output.report.notes = sample.notes();
    output.report.summary.push(super::openings::reliability(scale.alpha, items.len()));
    let ratio = |key: &str, label: &str, help: &str| Heading {
        help: help.into(),
        ..Heading::new(key, label, Format::Decimals(4))
    };
    let entries = vec![
        (
            ratio(
                "alpha",
                "Cronbach's α",
                "Near 1 when the items agree; 0.7 is often asked of a scale.",
            ),
            scale.alpha.into(),
        ),
        (Heading::new("items", "Items", Format::Exact), items.len().into()),
        entry("n", sample.len()),
    ];
    entries.iter().for_each(|(heading, cell)| output.headline_as(heading.clone(), cell.clone()));

    let is_contrary = |index: usize| scale.items[index].item_rest.is_some_and(|r| r < 0.0);
    let contrary: Vec<&String> =
        (0..items.len()).filter(|&index| is_contrary(index)).map(|index| &names[index]).collect();
    if !contrary.is_empty() {
        output.note(Note::warning(format!("The other items fall as {} rises. If it is worded the other way round, reverse it with RECODE.", list(&contrary, "or"))));
    }
    let score =
        format!("ROWMEAN {} = {}", context.data.table.unused_name("score"), names.join(", "));
    output.note(
        Note::information("The mean of the items can be a new column.")
            .offering(Action::new("Add the mean").add_command(score)),
    );

    let headings = vec![
        heading("mean"),
        heading("sd"),
        ratio("item_rest", "Item-rest r", "The item's correlation with the sum of the others."),
        ratio(
            "alpha_without",
            "α without it",
            "If this is above α, the scale is better without the item.",
        ),
    ];
    let rows = items.iter().zip(&scale.items).enumerate().map(|(index, (column, item))| {
        let values = sample.take(&column.values);
        Row::new(
            &column.name,
            cells![mean(&values), sd(&values), item.item_rest, item.alpha_without],
        )
        .labelled(column.title())
        .marked_if(is_contrary(index), Mark::Flagged)
    });
    output
        .section("items", "Items", Visibility::Open)
        .ready(Table::new("items", "Items", "Item", headings).with_rows(rows));
    output.section("reliability", "Reliability", Visibility::Folded).ready(Table::record(
        "reliability",
        "Reliability",
        "scale",
        entries,
    ));
    Ok(output)
}
