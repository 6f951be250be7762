//! The Data tab: the data after the whole script, as a grid that can be typed in.

mod chosen_case;
mod control;
mod menus;
mod reading;
mod selection;
mod sheet;

use std::ops::Range;

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use residua_engine::commands::{compute, filter};
use residua_engine::words::count;
use residua_worker::cells::{Area, Cells, FindCase};
use residua_worker::revisions::Revision;
use residua_worker::summary::Describe;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::client::{self, use_answer};
use crate::store::use_store;
use crate::widgets::{Icon, Menu, Scroller, menu_item};
use crate::{actions, dom, store};
pub use chosen_case::ChosenCase;
use control::{Control, SCROLLER, State, revise};
use menus::RenameDialog;
use selection::{Position, Selection};

/// Rows are fetched in blocks, with one to spare on each side, so that scrolling seldom waits.
const BLOCK_ROWS: usize = 32;
/// In rem, as in grid.css.
const COLUMN_WIDTH: f64 = 8.0;
const CASE_WIDTH: f64 = 4.75;

#[component]
pub fn DataView() -> Html {
    let control = Control { state: use_mut_ref(State::default), redraw: use_force_update() };
    let (rows, columns) = (use_state_eq(|| 0..0), use_columns_in_sight());
    let blocks = (rows.start / BLOCK_ROWS).saturating_sub(1) * BLOCK_ROWS
        ..(rows.end / BLOCK_ROWS + 2) * BLOCK_ROWS;
    if let Some(window) = use_answer(Some(Cells(Area { rows: blocks, columns }))).value() {
        let mut state = control.state.borrow_mut();
        state.rows_awaited = state
            .rows_awaited
            .saturating_sub(window.row_count.saturating_sub(state.window.row_count));
        state.window = window;
        if state.window.column_count > 0 {
            state.selection = state.selection.within(state.last());
        }
    }
    let (selection, last, renaming) = {
        let state = control.state.borrow();
        (state.selection, state.last(), state.renaming.clone())
    };
    use_arrival(&control);
    use_editor(&control, &rows);
    use_effect_with(selection.corner.column, |&column| reveal_column(column));

    let on = |handle: fn(&Control, &MouseEvent)| {
        let control = control.clone();
        move |event: MouseEvent| handle(&control, &event)
    };
    let (keys, closing, set_rows) = (control.clone(), control.clone(), rows.setter());
    html! {
        <div class="data-view">
            <Toolbar rows={menus::row_items(&control)} column={column_menu(&control)} />
            <div class="sheet" onmousedown={on(Control::press)} onmouseover={on(Control::drag)} ondblclick={on(Control::double_click)}
                onkeydown={move |event| keys.key(&event)}>
                <Scroller label="Data" role="grid" count={last.row + 1} head={sheet::head(&control)} reveal={selection.corner.row}
                    on_range={move |range| set_rows.set(range)}>
                    {for (*rows).clone().take_while(|&row| row <= last.row).map(|row| sheet::line(&control, row))}
                </Scroller>
            </div>
            {status(&control.state.borrow())}
            if let Some(column) = renaming {
                <RenameDialog {column} on_close={move |()| closing.change(|state| state.renaming = None)} />
            }
        </div>
    }
}

fn column_menu(control: &Control) -> Html {
    let (window, position) = {
        let state = control.state.borrow();
        (state.window.clone(), state.selection.active.column)
    };
    let end = window.column_count;
    html! {
        <>
            if let Some(head) = window.head(position) {
                <div class="menu-heading clipped">{&head.name}</div>
                {menus::column_items(control, position, head)}
                <hr />
            }
            {menu_item("Add a column at the end", "", move || revise(Revision::InsertColumn { before: end }))}
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ToolbarProps {
    rows: Html,
    column: Html,
}

#[component]
fn Toolbar(props: &ToolbarProps) -> Html {
    let (summary, work) = (use_answer(Some(Describe(None))).value(), store::use_work());
    let read = summary.filter(|summary| !summary.reading.format.is_empty()).zip(work);
    let toggled = use_store(|state| state.shows_reading);
    let is_open = toggled
        .unwrap_or(read.as_ref().is_some_and(|(summary, _)| !summary.import_notes.is_empty()));
    let face = |label: &str| html! { <>{label}{Icon::DOWN.view()}</> };
    html! {
        <>
            <div class="data-tools">
                <Menu label="Rows" face={face("Rows")}>{props.rows.clone()}</Menu>
                <Menu label="Column" face={face("Column")}>{props.column.clone()}</Menu>
                <button type="button" class="tool" onclick={|_| actions::start_command(&compute::SPEC)}>{Icon::PLUS.view()}{"Compute"}</button>
                <button type="button" class="tool" onclick={|_| actions::start_command(&filter::SPEC)}>{Icon::FILTER.view()}{"Filter"}</button>
                <span class="spacer" />
                if let Some((summary, _)) = &read {
                    <button type="button" class="tool" title="How the file was read" aria-expanded={is_open.to_string()}
                        onclick={move |_| store::update(|state| state.shows_reading = Some(!is_open))}>
                        {Icon::INFO.view()}<span class="unseen">{"How the file was read: "}</span><span class="clipped">{reading::synopsis(summary)}</span>{Icon::DOWN.view()}
                    </button>
                }
            </div>
            if let Some((summary, work)) = read.filter(|_| is_open) { {reading::panel(&summary, &work.source)} }
        </>
    }
}

/// Names the active cell, which is also how a screen reader follows it.
fn status(state: &State) -> Html {
    let (window, Position { row, column }, area) =
        (&state.window, state.selection.active, state.selection.area());
    let place = match (window.head(column), window.line(row)) {
        _ if area.rows.len() * area.columns.len() > 1 => format!(
            "{} of {} selected",
            count(area.rows.len(), "row"),
            count(area.columns.len(), "column")
        ),
        (Some(head), Some(line)) => {
            let text = Some(window.text(row, column)).filter(|text| !text.is_empty());
            format!(
                "{}, case {}: {}",
                head.label.as_ref().unwrap_or(&head.name),
                line.case,
                text.unwrap_or("missing")
            )
        }
        (Some(head), None) if row >= window.row_count => {
            format!("{}, new row: type a value, or paste cells", head.name)
        }
        _ => String::new(),
    };
    html! {
        <div class="data-status">
            <span class="clipped" role="status">{place}</span>
            <span>{format!("{}, {}", count(window.row_count, "row"), count(window.column_count, "column"))}</span>
        </div>
    }
}

fn capturing(kind: &'static str, handle: impl FnMut(&Event) + 'static) -> EventListener {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&dom::window(), kind, options, handle)
}

/// When the tab opens: goes to the case selected elsewhere, and starts to take pasted cells.
#[hook]
fn use_arrival(control: &Control) {
    let control = control.clone();
    use_effect_with((), move |()| {
        let finder = control.clone();
        let ticket = store::read(|state| state.selected_case).map(|case| {
            client::ask(&FindCase(case + 1), move |row| {
                row.ok().flatten().into_iter().map(|found| found.row).for_each(|row| {
                    finder.change(|state| {
                        state.selection = Selection::of(Position { row, column: 0 })
                    })
                });
            })
        });
        if store::work().is_some_and(|work| work.source.content.borrow().is_none()) {
            dom::focus(SCROLLER);
        }
        let pasting = control.clone();
        let listener = capturing("paste", move |event| pasting.paste(event));
        move || {
            ticket.iter().for_each(client::Ticket::withdraw);
            drop(listener);
            dom::after_render(move || control.commit());
        }
    });
}

/// Puts the caret in the cell being typed, and stores that cell if it is scrolled away.
#[hook]
fn use_editor(control: &Control, rows: &Range<usize>) {
    let (control, was_shown) = (control.clone(), use_mut_ref(|| None));
    let rows = rows.clone();
    use_effect(move || {
        let draft = control.state.borrow().draft.clone();
        // An effect can run late, when the document still holds the editor of an earlier cell.
        let shown = draft.as_ref().and_then(|draft| Some((draft.cell, editor_of(draft.cell)?)));
        let before = was_shown.replace(shown.clone());
        let Some(draft) = draft else { return };
        match &shown {
            Some((_, input)) if before != shown || input.value() != draft.text => {
                input.set_value(&draft.text);
                input.focus().ok();
            }
            None if before.is_some_and(|(cell, _)| cell == draft.cell)
                && !rows.contains(&draft.cell.row) =>
            {
                control.commit();
                control::focus();
            }
            _ => {}
        }
    });
}

fn editor_of(Position { row, column }: Position) -> Option<HtmlInputElement> {
    dom::find(&format!(".sheet [data-row='{row}'] [data-column='{column}'] .editor"))
        .map(JsCast::unchecked_into)
}

fn pixels_a_rem() -> f64 {
    let style = dom::document()
        .document_element()
        .and_then(|root| dom::window().get_computed_style(&root).ok()?);
    style
        .and_then(|style| {
            style.get_property_value("font-size").ok()?.trim_end_matches("px").parse().ok()
        })
        .unwrap_or(16.0)
}

/// The columns that the window could show at the present scroll, and a few more on each side.
#[hook]
fn use_columns_in_sight() -> Range<usize> {
    let measure = || {
        let width = COLUMN_WIDTH * pixels_a_rem();
        let left = dom::find(SCROLLER).map_or(0, |scroller| scroller.scroll_left());
        let first = (f64::from(left) / width) as usize / 2 * 2;
        let across =
            dom::window().inner_width().ok().and_then(|width| width.as_f64()).unwrap_or(0.0)
                / width;
        first.saturating_sub(2)..first + across as usize + 4
    };
    let columns = use_state_eq(measure);
    let set = columns.setter();
    use_effect_with((), move |()| {
        let listeners = ["scroll", "resize"].map(|kind| {
            let set = set.clone();
            capturing(kind, move |_| set.set(measure()))
        });
        move || drop(listeners)
    });
    (*columns).clone()
}

fn reveal_column(column: usize) {
    let Some(scroller) = dom::find(SCROLLER) else { return };
    let rem = pixels_a_rem();
    let left = column as f64 * COLUMN_WIDTH * rem;
    let least = left + (COLUMN_WIDTH + CASE_WIDTH) * rem - f64::from(scroller.client_width());
    scroller.set_scroll_left(f64::from(scroller.scroll_left()).max(least.ceil()).min(left) as i32);
}
