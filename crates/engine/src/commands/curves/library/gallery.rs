//! All the curves side by side, as cards and as a table.

use residua_chart::{Chart, Scatter};
use residua_core::curves::{Curve, Fitted};
use residua_report::{Action, Card, Format, Heading, Mark, Row, Table, cells, exact};

use super::{CURVE, Library, OVERLAY, shapes};
use crate::commands::curves::nonlinear;
use crate::fields;
use crate::fitted::axis;
use crate::language::{Command, Value};
use crate::vocabulary::{heading, headings};

/// Each curve that fits, best first, with how far its AICc is above the lowest.
fn standings(library: &Library) -> Vec<(&Fitted, Option<f64>)> {
    let ranked = library.ranked();
    let lowest = ranked.first().and_then(|best| library.aicc(best));
    let gap = |fitted| library.aicc(fitted).zip(lowest).map(|(aicc, lowest)| aicc - lowest);
    ranked.into_iter().map(|fitted| (fitted, gap(fitted).filter(|gap| gap.is_finite()))).collect()
}

fn failures(library: &Library) -> impl Iterator<Item = (Curve, String)> {
    Curve::ALL.into_iter().filter_map(|curve| {
        Some((curve, shapes::explain(curve, library.fit(curve).as_ref().err()?, &library.data)))
    })
}

fn opening(curve: Curve) -> Action {
    Action::new("Open").set(CURVE.key, shapes::choice(curve).code)
}

pub fn cards(
    library: &Library,
    command: &Command,
    current: Curve,
    overlaid: &[Curve],
) -> Vec<Card> {
    let (x, y, total) = (&library.data.inputs[0], &library.data.y, library.data.total_squares());
    let points = Scatter::new(&x.values, &y.values).shrunk(4).layer();
    let card = |(index, (fitted, gap)): (usize, (&Fitted, Option<f64>))| {
        let (title, values) = (shapes::title(fitted), &fitted.fit.estimates.values);
        let chart = Chart::new(&title, axis(x), axis(y))
            .describe(library.equation(fitted, values).pretty())
            .with(points.clone())
            .with(library.line(&fitted.formula, values));
        let standing = match gap {
            _ if fitted.fit.sse == 0.0 => " · exact".into(),
            Some(_) if index == 0 => " · lowest AICc".into(),
            Some(gap) => format!(" · AICc +{gap:.1}"),
            None => String::new(),
        };
        let r2 = heading("r2").format.show(1.0 - fitted.fit.sse / total);
        let overlay = (fitted.curve != current).then(|| toggle_overlay(fitted.curve, overlaid));
        let actions =
            [Some(opening(fitted.curve)), overlay, Some(editing(library, fitted, command))];
        Card {
            title: format!("{}. {title}", index + 1),
            caption: format!("R² {r2}{standing}"),
            chart: Some(chart),
            highlighted: fitted.curve == current,
            actions: actions.into_iter().flatten().collect(),
        }
    };
    let failed = failures(library).map(|(curve, caption)| Card {
        title: shapes::choice(curve).label.into(),
        caption,
        chart: None,
        highlighted: false,
        actions: Vec::new(),
    });
    standings(library).into_iter().enumerate().map(card).chain(failed).collect()
}

fn toggle_overlay(curve: Curve, overlaid: &[Curve]) -> Action {
    let wanted =
        Curve::ALL.into_iter().filter(|other| overlaid.contains(other) != (*other == curve));
    let codes: Vec<&str> = wanted.map(|curve| shapes::choice(curve).code).collect();
    let label = if overlaid.contains(&curve) { "Remove overlay" } else { "Overlay" };
    Action::new(label).set(OVERLAY.key, codes.join(", "))
}

/// The same fit as a `NONLINEAR` command, where it can be changed, bounded or held.
fn editing(library: &Library, fitted: &Fitted, command: &Command) -> Action {
    let (expr, names) = library.written(fitted);
    let rounded = |value: &f64| format!("{value:.5e}").parse().map_or(exact(*value), exact);
    let start = names.into_iter().zip(fitted.fit.estimates.values.iter().map(rounded)).collect();
    let mut typed = (command.recast(&nonlinear::SPEC))
        .with(&nonlinear::FORMULA, Value::Expr(expr))
        .with(&nonlinear::START, Value::Assignments(start));
    typed.put(&fields::RESPONSE, command.given(fields::RESPONSE.key).cloned());
    Action::new("Edit formula").add_command(typed.to_string())
}

pub fn ranking(library: &Library, current: Curve) -> Table {
    let (standings, total) = (standings(library), library.data.total_squares());
    let support = |gap: &Option<f64>| gap.map(|gap| libm::exp(-0.5 * gap));
    let all_support: f64 = standings.iter().filter_map(|(_, gap)| support(gap)).sum();
    let rows = standings.iter().map(|(fitted, gap)| {
        let (fit, equation) = (&fitted.fit, library.equation(fitted, &fitted.fit.estimates.values));
        let (aicc, weight) = (library.aicc(fitted), support(gap).map(|own| own / all_support));
        let r2 = 1.0 - fit.sse / total;
        let cells = cells![fit.estimated, r2, fit.sse, aicc, *gap, weight, equation.right.pretty()];
        Row::new(shapes::key(fitted.curve), cells)
            .labelled(shapes::title(fitted))
            .marked_if(fitted.curve == current, Mark::Current)
            .on_click(opening(fitted.curve))
    });
    let mut columns = vec![Heading::new("parameters", "Parameters", Format::Exact)];
    columns.extend(headings(&["r2"]));
    columns.extend([
        heading("sse").labelled("SSE"),
        heading("aicc"),
        Heading::new("delta", "Above best", Format::Decimals(2)),
        Heading {
            help: "The curve's share of the evidence among those listed: its Akaike weight.".into(),
            ..Heading::new("weight", "Weight", Format::Decimals(3))
        },
        Heading::new("equation", "Equation", Format::Text),
    ]);
    let mut table = Table::new("curves", "Curves by AICc", "Curve", columns).with_rows(rows);
    let reason = |(curve, why)| format!("{} cannot be fitted. {why}", shapes::choice(curve).label);
    table.footnotes.extend(failures(library).map(reason));
    table
}
