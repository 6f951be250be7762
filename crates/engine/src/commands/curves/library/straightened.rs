//! The answer that a spreadsheet gives, by fitting a line to transformed y, beside the direct one.

use std::rc::Rc;

use residua_chart::{Ink, Layer};
use residua_core::curves::{Curve, Fitted};
use residua_report::{Block, Format, Heading, Note, Row, Table, Visibility, cells};

use super::{Library, shapes};
use crate::Output;
use crate::vocabulary::heading;

/// Each curve that a transformation makes straight, and what y becomes.
const STRAIGHTENED: [(Curve, &str); 3] =
    [(Curve::Exponential, "ln y"), (Curve::Power, "ln y"), (Curve::MichaelisMenten, "1/y")];

fn transformation(curve: Curve) -> Option<&'static str> {
    STRAIGHTENED.iter().find(|(known, _)| *known == curve).map(|(_, of_y)| *of_y)
}

pub fn line(library: &Library, fitted: &Fitted) -> Option<Layer> {
    let label = format!("Fitted through {}", transformation(fitted.curve)?);
    let values = library.points.fit_straightened(fitted.curve)?;
    Some(library.line(&fitted.formula, &values).label(label).ink(Ink::Reference).dashed())
}

/// The section is open when the current curve is one of those that it compares.
pub fn add_section(output: &mut Output, library: &Rc<Library>, current: &Fitted) {
    let is_relevant = transformation(current.curve).is_some();
    let visibility = if is_relevant { Visibility::Open } else { Visibility::Folded };
    let (library, only) = (library.clone(), is_relevant.then_some(current.curve));
    output
        .section("straightened", "Why a spreadsheet's answer differs", visibility)
        .blocks(move || Ok(blocks(&library, only)));
}

fn blocks(library: &Library, only: Option<Curve>) -> Vec<Block> {
    let (data, total) = (&library.data, library.data.total_squares());
    let columns = vec![
        Heading::new("equation", "Equation", Format::Text),
        Heading::new("first", "First parameter", Format::Significant).hidden_if(true),
        Heading::new("second", "Second parameter", Format::Significant).hidden_if(true),
        heading("sse").labelled("SSE of y"),
        heading("r2").labelled("R² of y"),
    ];
    let mut table = Table::new("straightened", "Direct and transformed fits", "Fit", columns);
    for (curve, of_y) in
        STRAIGHTENED.into_iter().filter(|(c, _)| only.is_none_or(|only| only == *c))
    {
        let (Ok(fitted), Some(through)) =
            (library.fit(curve), library.points.fit_straightened(curve))
        else {
            continue;
        };
        for (key, way, values) in [
            ("direct", "direct".to_owned(), &fitted.fit.estimates.values[..]),
            ("transformed", format!("through {of_y}"), &through[..]),
        ] {
            let sse =
                data.squares_about(fitted.formula.evaluate(&data.columns(), values, data.y.len()));
            let equation = library.equation(fitted, values).right.pretty();
            let cells = cells![equation, values[0], values[1], sse, 1.0 - sse / total];
            let row = Row::new(format!("{}.{key}", shapes::key(curve)), cells);
            table.rows.push(row.labelled(format!("{}, {way}", shapes::choice(curve).label)));
        }
    }
    if table.rows.is_empty() {
        let text = "Spreadsheets fit some curves as a straight line in ln y or 1/y. That cannot be done with these data: it needs values above 0.";
        return vec![Block::Note(Note::information(text))];
    }
    let why = "Spreadsheets and calculators fit these curves as an unweighted straight line in ln y or 1/y. \
               That counts a miss at a small y for far more than the same miss at a large y, so the parameters differ. \
               The direct fit makes the misses in y itself smallest, and suits errors of one size; \
               the fit through ln y suits errors that are a percentage of y.";
    vec![Block::Table(table), Block::Note(Note::information(why))]
}
