//! A table whose rows are the cells of a grid, shaded by their values.

use std::rc::Rc;

use residua_report::{Cell, Heat, Mark, Matrix, Row, Table};
use yew::prelude::*;

use super::Origin;
use super::table::{ShownColumn, badges, corner, framed, mark_classes};
use crate::dom;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub origin: Origin,
    pub table: Rc<Table>,
    pub layout: Matrix,
}

#[component]
pub fn MatrixView(Props { origin, table, layout }: &Props) -> Html {
    let chosen = use_state_eq(|| None::<String>);
    let columns = ShownColumn::all(table);
    let shown = columns.iter().find(|column| Some(&column.heading.key) == chosen.as_ref());
    let shown = shown.map_or(layout.shown, |column| column.index);
    let choice = |column: &ShownColumn| {
        let (choose, key) = (chosen.setter(), column.heading.key.clone());
        html! {
            <button type="button" aria-pressed={(column.index == shown).to_string()} title={column.help()}
                onclick={move |_| choose.set(Some(key.clone()))}>{&column.heading.label}</button>
        }
    };
    html! {
        <div>
            if columns.len() > 1 {
                <div class="segments" role="group" aria-label="Statistic shown">{for columns.iter().map(choice)}</div>
            }
            {framed(table, grid(origin, table, layout, shown))}
        </div>
    }
}

fn grid(origin: &Origin, table: &Table, layout: &Matrix, shown: usize) -> Html {
    let width = layout.column_labels.len();
    let mut grid = vec![None; layout.row_labels.len() * width];
    for row in &table.rows {
        let Some((down, across)) = row.position else { continue };
        let mirrored = layout.symmetric.then_some(across * width + down);
        for place in mirrored.into_iter().chain([down * width + across]) {
            grid.get_mut(place).into_iter().for_each(|cell| *cell = Some(row));
        }
    }
    let format = table.formats()[shown];
    let value = |row: &Row| row.cells.get(shown)?.number();
    let mut ranked: Vec<f64> = table.rows.iter().filter_map(value).collect();
    ranked.sort_by(f64::total_cmp);
    // One tab stop for the whole grid; the arrow keys do the rest.
    let current = table.rows.iter().find(|row| row.marks.contains(&Mark::Current));
    let entry = current.or(table.rows.iter().find(|row| row.action.is_some()));
    let cell = |row: &Option<&Row>| {
        let Some(row) = row else { return html! { <td /> } };
        let text = row.cells.get(shown).map_or_default(|cell| cell.show(format));
        let content = html! { <><span data-column={table.headings[shown].key.clone()}>{text}</span>{badges(row)}</> };
        // Shades from −1 to 1 belong to the table's own statistic, whichever is written in them.
        let shaded = if layout.heat == Heat::Diverging { layout.shown } else { shown };
        let style = row
            .cells
            .get(shaded)
            .and_then(Cell::number)
            .and_then(|value| shade(layout.heat, value, &ranked));
        html! {
            <td class={mark_classes(row)} data-row={row.key.clone()} {style}>
                if let Some(action) = &row.action {
                    <button type="button" title={action.label.clone()} onclick={origin.performer(action.clone())}
                        tabindex={if entry.is_some_and(|entry| entry.key == row.key) { "0" } else { "-1" }}>{content}</button>
                } else { {content} }
            </td>
        }
    };
    html! {
        <table class={classes!("numbers", (layout.heat != Heat::None).then_some("matrix heat"))} aria-label={table.title.clone()}
            onkeydown={move |event| move_in_grid(&event, width)}>
            <thead><tr>
                <th scope="col">{corner(table)}</th>
                for label in &layout.column_labels { <th scope="col">{label}</th> }
            </tr></thead>
            <tbody>
                for (label, cells) in layout.row_labels.iter().zip(grid.chunks(width.max(1))) {
                    <tr><th scope="row">{label}</th>{for cells.iter().map(cell)}</tr>
                }
            </tbody>
        </table>
    }
}

/// A cell's background. Rising values are shaded by rank, so that one very poor value does not
/// wash out the differences among the good ones.
fn shade(heat: Heat, value: f64, ranked: &[f64]) -> Option<String> {
    let (hue, strength) = match heat {
        Heat::None => return None,
        Heat::Diverging => (if value < 0.0 { "low" } else { "high" }, value.abs()),
        Heat::Rising => {
            let share =
                ranked.partition_point(|other| *other <= value) as f64 / ranked.len() as f64;
            ("high", 0.04 + 0.96 * share * share)
        }
    };
    Some(format!("background:rgb(var(--heat-{hue})/{:.2})", 0.7 * strength))
}

fn move_in_grid(event: &KeyboardEvent, width: usize) {
    let step = match event.key().as_str() {
        "ArrowRight" => 1,
        "ArrowLeft" => -1,
        "ArrowDown" => width as isize,
        "ArrowUp" => -(width as isize),
        _ => return,
    };
    event.prevent_default();
    let next = || {
        let from: web_sys::Element = event.target_dyn_into()?;
        let cells = dom::find_all(&from.closest("table").ok()??, "td");
        let at = cells.iter().position(|cell| cell.contains(Some(&from)))?;
        dom::find_all(cells.get(at.checked_add_signed(step)?)?, "button").pop()
    };
    next().map(|button| button.focus());
}
