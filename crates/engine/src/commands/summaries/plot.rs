//! `PLOT`: a scatterplot, without a fit.

use residua_data::Column;
use residua_report::Visibility;

use super::numeric_columns;
use crate::fitted::scatterplot;
use crate::language::{Accepts, Field, Kind, Menu, Role, Spec};
use crate::words::list;
use crate::{Context, Output, Result, Sample};

pub const UP: Field = Field::slot("y", "Up (y)", Kind::Columns(Accepts::Numeric));
pub const ACROSS: Field =
    Field::slot("x", "Across (x)", Kind::Columns(Accepts::Numeric)).after(&["WITH"]);

pub static SPEC: Spec = Spec {
    keyword: "PLOT",
    aliases: &[],
    title: "Scatterplot",
    summary: "Plots each y against each x.",
    example: "PLOT dist WITH speed",
    role: Role::Summary,
    menu: Menu::Describe,
    slots: &[UP, ACROSS],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let (ys, xs) = (numeric_columns(context, &UP)?, numeric_columns(context, &ACROSS)?);
    let titles =
        |columns: &[Column]| list(&columns.iter().map(Column::title).collect::<Vec<_>>(), "and");
    let mut output = Output::new(format!("{} against {}", titles(&ys), titles(&xs)));
    let is_single = ys.len() * xs.len() == 1;
    let sample = Sample::complete(context.data, ys.iter().chain(&xs).filter(|_| is_single));
    sample.require_rows(1, "a plot")?;
    output.report.notes = sample.notes();
    output.headline("n", is_single.then_some(sample.len() as f64));
    let pairs = ys.iter().flat_map(|y| xs.iter().map(move |x| (y, x)));
    let views = pairs.map(|(y, x)| format!("{} against {}", y.title(), x.title())).collect();
    output.section("chart", "Scatterplot", Visibility::Open).charts(
        "plot",
        views,
        move |drawing| {
            let (y, x) = (&ys[drawing.view / xs.len()], &xs[drawing.view % xs.len()]);
            Ok(scatterplot(&sample.column(y), &sample.column(x), &sample, drawing.selected))
        },
    );
    Ok(output)
}
