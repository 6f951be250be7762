//! The card that explains whichever statistic has the focus, the pointer or a tap.
//!
//! It listens on the window and reads the place from the element's attributes, so a table of
//! thousands of cells needs no handlers of its own.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use residua_engine::StepId;
use residua_engine::explain::{Spot, Working};
use residua_report::Statistic;
use residua_worker::reports::Explain;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::client::use_answer;
use crate::dom;

const SPOTS: &str = ".headline > div, .record > div, .table :is([data-heading], td[data-column], \
                     td[data-row]:not(:has(button)))";
/// How long the pointer must rest before a card opens, and be away before it closes.
const REST_MS: u32 = 450;
const AWAY_MS: u32 = 200;
/// The gap that the card keeps from its statistic and from the window's edges.
const GAP: f64 = 6.0;

fn question(element: &Element) -> Option<Explain> {
    let around = |name: &str| element.closest(&format!("[{name}]")).ok()??.get_attribute(name);
    let inside = |selector| element.query_selector(selector).ok().flatten();
    let spot = match element.get_attribute("data-help") {
        Some(help) => {
            let [label, value] = ["dt", "dd"].map(|part| inside(part)?.text_content());
            Spot::Headline(Statistic { label: label?, value: value?, help })
        }
        None => Spot::Cell {
            section: around("data-in-section")?,
            table: around("data-table")?,
            row: around("data-row"),
            column: (around("data-heading").or_else(|| around("data-column")))
                .or_else(|| inside("[data-column]")?.get_attribute("data-column"))?,
        },
    };
    Some(Explain { step: StepId(around("data-of-step")?.parse().ok()?), spot })
}

#[component]
pub fn Explainer() -> Html {
    let (anchor, card) = (use_state_eq(|| None::<Element>), use_node_ref());
    let redraw = use_force_update();
    let show = anchor.setter();
    use_effect_with((), move |()| {
        let listeners = listen(show, redraw);
        move || drop(listeners)
    });
    let latest = use_answer(anchor.as_ref().and_then(question));
    let explanation = latest.value().filter(|_| latest.is_fresh);
    let (at, placed) = ((*anchor).clone(), card.clone());
    use_effect(move || at.zip(placed.cast()).map_or((), |(anchor, card)| place(&card, &anchor)));
    html! {
        <div role="status">
            if let Some(Some(explanation)) = explanation.as_deref() {
                <div ref={card} class="explanation">
                    <strong>{&explanation.title}</strong>
                    if !explanation.meaning.is_empty() { <p>{&explanation.meaning}</p> }
                    {explanation.working.as_ref().map(working)}
                </div>
            }
        </div>
    }
}

fn working(Working { name, formula, numbers, result, legend }: &Working) -> Html {
    let last = result.strip_prefix('<').map_or(("=", &**result), |bound| ("<", bound));
    html! {
        <>
            <div class="working">
                <span class="name">{name}</span>
                for (sign, side) in [("=", &**formula), ("=", numbers), last] {
                    <span class="sign">{format!(" {sign} ")}</span><span>{side}</span>
                }
            </div>
            if !legend.is_empty() {
                <ul>for (symbol, meaning) in legend { <li><b>{symbol}</b>{" "}{meaning}</li> }</ul>
            }
        </>
    }
}

fn listen(
    show: UseStateSetter<Option<Element>>,
    redraw: UseForceUpdateHandle,
) -> Vec<EventListener> {
    // The statistic under the pointer, and the timer that will act on it.
    let resting = Rc::new(RefCell::new((None::<Element>, None::<Timeout>)));
    let kinds = ["pointermove", "pointerdown", "click", "focusin", "focusout", "keydown"];
    let listeners = kinds.map(|kind| {
        let (show, resting) = (show.clone(), resting.clone());
        dom::listen(kind, move |event| {
            let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
            let spot = target.as_ref().and_then(|target| target.closest(SPOTS).ok()?);
            let pointer = event.dyn_ref::<PointerEvent>();
            let is_mouse = pointer.is_some_and(|pointer| pointer.pointer_type() == "mouse");
            let mut resting = resting.borrow_mut();
            match kind {
                _ if dom::is_within(event, ".explanation") => *resting = (target, None),
                "pointermove" if is_mouse && spot != resting.0 => {
                    let is_open = dom::find(".explanation").is_some();
                    let (show, next) = (show.clone(), spot.clone());
                    let wait = if is_open { AWAY_MS } else { REST_MS };
                    *resting = (spot, Some(Timeout::new(wait, move || show.set(next))));
                }
                "pointermove" => {}
                // A mouse that clicks a row or a heading's button wants what that does.
                "click" if is_mouse && dom::is_within(event, "button, .clickable") => {}
                "click" => show.set(spot),
                "focusin" if dom::is_within(event, ":focus-visible") => {
                    resting.1 = None;
                    show.set(spot);
                }
                "focusin" => {}
                "keydown" => on_key(event, &show),
                _ => {
                    resting.1 = None;
                    show.set(None);
                }
            }
        })
    });
    let follow = move |_: &Event| dom::find(".explanation").map_or((), |_| redraw.force_update());
    let everywhere = EventListenerOptions::run_in_capture_phase();
    let scroll = EventListener::new_with_options(&dom::window(), "scroll", everywhere, follow);
    listeners.into_iter().chain([scroll]).collect()
}

fn on_key(event: &Event, show: &UseStateSetter<Option<Element>>) {
    let Some(key) = event.dyn_ref::<KeyboardEvent>().map(KeyboardEvent::key) else { return };
    let from = event.target_dyn_into::<Element>().filter(|_| !event.default_prevented());
    if let Some(next) = from.and_then(|from| neighbour(&from, &key)) {
        event.prevent_default();
        let control = dom::find_all(&next, "button").pop().unwrap_or_else(|| {
            next.set_tab_index(-1);
            next
        });
        // Later, as the focus events call these listeners again.
        dom::after_render(move || drop(control.focus()));
    } else if dom::find(".explanation").is_some() {
        if key == "Escape" {
            event.prevent_default();
        }
        show.set(None);
    }
}

/// The cell of a table that an arrow key leads to.
fn neighbour(from: &Element, key: &str) -> Option<HtmlElement> {
    let (across, down) = match key {
        "ArrowRight" => (1, 0),
        "ArrowLeft" => (-1, 0),
        "ArrowDown" => (0, 1),
        "ArrowUp" => (0, -1),
        _ => return None,
    };
    let frame = from.closest(".table :is(.record, .table-frame, .scroller)").ok()??;
    if frame == *from {
        // The arrows scroll a long table, whose rows are reached by their buttons.
        let first = dom::find_all(&frame, ".record > div, tbody td").into_iter().next();
        return first.filter(|_| frame.matches(".scroller") == Ok(false));
    }
    let is_record = frame.matches(".record") == Ok(true);
    let rows = dom::find_all(&frame, if is_record { ":scope > div" } else { "tr" });
    let row = rows.iter().position(|row| row.contains(Some(from)))?;
    let within = |at: usize, by: isize, all: Vec<HtmlElement>| {
        all.get(at.saturating_add_signed(by)).or(all.last()).cloned()
    };
    if is_record {
        return within(row, across + down, rows);
    }
    let cells = |row: &HtmlElement| dom::find_all(row, "th, td");
    let column = cells(&rows[row]).iter().position(|cell| cell.contains(Some(from)))?;
    within(column, across, cells(&within(row, down, rows)?))
}

/// Puts the card under its statistic, or over it where there is no room, and inside the window.
fn place(card: &HtmlElement, anchor: &Element) {
    let Some(root) = dom::document().document_element() else { return };
    let (width, height) = (f64::from(card.offset_width()), f64::from(card.offset_height()));
    let anchor = anchor.get_bounding_client_rect();
    let fits_below = anchor.bottom() + height + 2.0 * GAP < root.client_height().into();
    let top = if fits_below { anchor.bottom() + GAP } else { anchor.top() - height - GAP };
    let left = anchor.left().min(f64::from(root.client_width()) - width - GAP).max(GAP);
    card.style().set_css_text(&format!("top:{}px;left:{left}px", top.max(GAP)));
}
