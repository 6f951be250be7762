//! Draws the rows and columns that are in sight.

use std::ops::Range;

use residua_data::Kind;
use residua_report::significant;
use residua_worker::cells::{Head, Window};
use residua_worker::revisions::Revision;
use yew::prelude::*;

use super::control::{Control, State, revise};
use super::menus::column_items;
use super::selection::Position;
use crate::widgets::{Icon, Menu, icon_button};

/// Longer numbers are rounded until their cell is opened.
const LONGEST_NUMBER: usize = 12;

/// The columns that have arrived. The others are left as two gaps of their width.
fn drawn(window: &Window) -> Range<usize> {
    let start = window.area.columns.start.min(window.column_count);
    start..start + window.heads.len()
}

fn gap(columns: usize) -> Html {
    html! { if columns > 0 { <td class="gap" aria-hidden="true" style={format!("--columns:{columns}")} /> } }
}

pub fn head(control: &Control) -> Html {
    let (window, selected) = (control.state.borrow().window.clone(), control.area().columns);
    let columns = drawn(&window);
    let heading = |(position, head): (usize, &Head)| {
        let what =
            format!("{}{}", if head.is_computed { "computed " } else { "" }, head.kind.word());
        let title = format!("{} ({what})", head.label.as_ref().unwrap_or(&head.name));
        let class = classes!(
            selected.contains(&position).then_some("marked"),
            (head.kind == Kind::Number).then_some("numeric")
        );
        html! {
            <th key={position} scope="col" {class} data-column={position.to_string()} aria-colindex={(position + 2).to_string()} {title}>
                <div>
                    if head.is_computed { <span class="computed-mark" aria-hidden="true">{"ƒ"}</span> }
                    <span class="clipped">{&head.name}</span>
                    <Menu label={format!("Change {}", head.name)} icon={Icon::DOWN} class="icon-button">{column_items(control, position, head)}</Menu>
                </div>
            </th>
        }
    };
    let end = window.column_count;
    html! {
        <tr aria-rowindex="1">
            <th scope="col">{"Case"}</th>
            {gap(columns.start)}
            <>{for columns.clone().zip(&window.heads).map(heading)}</>
            {gap(end - columns.end)}
            <td class="rest">{icon_button(Icon::PLUS, "Add a column", move || revise(Revision::InsertColumn { before: end }))}</td>
        </tr>
    }
}

pub fn line(control: &Control, row: usize) -> Html {
    let state = control.state.borrow();
    let (columns, line) = (drawn(&state.window), state.window.line(row));
    let (class, status) = match line {
        Some(line) if line.is_excluded => ("excluded", ", excluded"),
        Some(line) if line.is_filtered_out => ("filtered", ", filtered out"),
        _ => ("", ""),
    };
    let is_new = row >= state.window.row_count;
    html! {
        <tr key={row} {class} data-row={row.to_string()} aria-rowindex={(row + 2).to_string()}>
            <th scope="row" class={classes!(state.selection.area().rows.contains(&row).then_some("marked"))} title={line.map(|line| format!("Case {}{status}", line.case))}>
                if let Some(line) = line { {line.case}<span class="unseen">{status}</span> }
                else if is_new { <span class="hint">{"new"}</span> }
                else { <span class="unseen">{"Loading"}</span> }
            </th>
            {gap(columns.start)}
            <>{for columns.clone().zip(&state.window.heads).map(|(column, head)| cell(control, &state, Position { row, column }, head))}</>
            {gap(state.window.column_count - columns.end)}
            <td class="rest" />
        </tr>
    }
}

fn cell(control: &Control, state: &State, at: Position, head: &Head) -> Html {
    let text = state.window.text(at.row, at.column);
    let is_selected = state.selection.contains(at);
    let class = classes!(
        (head.kind != Kind::Number).then_some("text"),
        head.is_computed.then_some("computed"),
        (state.selection.active == at).then_some("active"),
        (text.is_empty() && state.window.line(at.row).is_some()).then_some("missing"),
    );
    let content = if state.draft.as_ref().is_some_and(|draft| draft.cell == at) {
        editor(control, head)
    } else {
        let long_number =
            text.parse().ok().filter(|_| head.kind == Kind::Number && text.len() > LONGEST_NUMBER);
        long_number.map_or(text.to_owned(), |value| significant(value, 7)).into()
    };
    html! {
        <td key={at.column} {class} data-column={at.column.to_string()} aria-colindex={(at.column + 2).to_string()}
            aria-selected={is_selected.to_string()} title={(text.len() > LONGEST_NUMBER).then(|| text.to_owned())}>{content}</td>
    }
}

fn editor(control: &Control, head: &Head) -> Html {
    let (typing, leaving) = (control.clone(), control.clone());
    // Removing the input blurs it too, in the middle of a drawing.
    let onblur = move |_| {
        let (control, left) = (
            leaving.clone(),
            leaving.state.try_borrow().ok().and_then(|state| state.draft.clone()),
        );
        crate::dom::after_render(move || {
            if left.is_some() && control.state.borrow().draft == left {
                control.leave();
            }
        });
    };
    html! {
        <>
            <input class="editor" aria-label={head.name.clone()} list={(!head.levels.is_empty()).then_some("levels")} autocomplete="off"
                autocapitalize="off" spellcheck="false" oninput={move |event| typing.input(&event)} {onblur} />
            <datalist id="levels">for level in &head.levels { <option value={level.clone()} /> }</datalist>
        </>
    }
}
