//! What the mouse, the keys and the clipboard do in the grid.

use std::cell::RefCell;
use std::rc::Rc;

use residua_worker::cells::{Area, CopyCells, Window};
use residua_worker::revisions::Revision;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, HtmlInputElement};
use yew::prelude::*;

use super::selection::{Position, Selection};
use crate::messages::{self, Message};
use crate::{actions, client, dom, opening, store};

pub const SCROLLER: &str = ".sheet .scroller";

/// A cell that is being typed in.
#[derive(Clone, PartialEq)]
pub struct Draft {
    pub cell: Position,
    pub text: String,
    /// Whether typing began over the old content, in which case the arrow keys leave the cell.
    pub overtypes: bool,
}

#[derive(Default)]
pub struct State {
    pub window: Rc<Window>,
    pub selection: Selection,
    pub draft: Option<Draft>,
    /// The draft as it was last refused.
    pub refused: Option<Draft>,
    pub is_dragging: bool,
    /// The column where a run of Tab presses began, to which Enter returns.
    pub tab_start: Option<usize>,
    /// The rows that typing has added but the worker has not yet reported.
    pub rows_awaited: usize,
    pub renaming: Option<String>,
}

/// A handle on the grid's state. Keys come faster than drawings, so they must not read a drawing's copy.
#[derive(Clone)]
pub struct Control {
    pub state: Rc<RefCell<State>>,
    pub redraw: UseForceUpdateHandle,
}

pub fn revise(revision: Revision) {
    actions::attempt_or_tell(&revision);
}

pub fn focus() {
    dom::find(SCROLLER).map(|scroller| scroller.focus());
}

impl State {
    /// The last cell of the empty row below the data.
    pub fn last(&self) -> Position {
        Position {
            row: self.window.row_count + self.rows_awaited,
            column: self.window.column_count.saturating_sub(1),
        }
    }
}

impl Control {
    pub fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.borrow_mut());
        self.redraw.force_update();
    }

    pub fn area(&self) -> Area {
        self.state.borrow().selection.area()
    }

    pub fn select(&self, selection: Selection) {
        self.change(|state| {
            (state.selection, state.tab_start) = (selection.within(state.last()), None)
        });
    }

    pub fn select_columns(&self, from: usize, to: usize) {
        let bottom = self.state.borrow().window.row_count.saturating_sub(1);
        self.select(Selection {
            active: Position { row: bottom, column: from },
            corner: Position { row: 0, column: to },
        });
    }

    /// Starts typing in the active cell: over its content, or else at its end.
    pub fn begin(&self, typed: Option<String>) {
        let (window, cell) = {
            let state = self.state.borrow();
            (state.window.clone(), state.selection.active)
        };
        match window.head(cell.column) {
            Some(head) if head.is_computed => Message::information(format!(
                "{} is computed. Change its step, or the columns that it is made from.",
                head.name
            ))
            .show(),
            _ if window.column_count == 0 => {}
            _ => self.change(|state| {
                state.selection = Selection::of(cell);
                state.draft = Some(Draft {
                    cell,
                    overtypes: typed.is_some(),
                    text: typed.unwrap_or_else(|| window.text(cell.row, cell.column).into()),
                });
            }),
        }
    }

    /// Stores what was typed. If it is refused, the cell opens again with the text still in it.
    pub fn commit(&self) {
        let Some(draft) = self.state.borrow_mut().draft.take() else { return };
        let window = self.state.borrow().window.clone();
        let Position { row, column } = draft.cell;
        let adds_row =
            usize::from(row >= self.state.borrow().last().row && !draft.text.trim().is_empty());
        self.change(|state| state.rows_awaited += adds_row);
        // While the worker is busy, the window may lack an earlier change to this cell.
        let may_differ = draft.overtypes && store::read(|state| state.busy);
        if draft.text == window.text(row, column) && window.line(row).is_some() && !may_differ {
            return;
        }
        let (control, revision) =
            (self.clone(), Revision::Fill(Selection::of(draft.cell).area(), draft.text.clone()));
        actions::attempt(&revision, move |outcome| {
            let Err(failure) = outcome else { return };
            messages::refusal(&failure);
            control.change(|state| {
                state.rows_awaited = 0;
                if state.draft.is_none() {
                    (state.selection, state.draft) =
                        (Selection::of(draft.cell), Some(Draft { overtypes: false, ..draft }));
                    state.refused = state.draft.clone();
                }
            });
        });
    }

    /// Commits, but gives up text that has been refused already, as a mouse has no Escape.
    pub fn leave(&self) {
        let refused = self.state.borrow_mut().refused.take();
        if refused.is_some() && refused == self.state.borrow().draft {
            self.change(|state| state.draft = None);
        } else {
            self.commit();
        }
    }

    pub fn key(&self, event: &KeyboardEvent) {
        let is_typing = self.state.borrow().draft.is_some();
        if event.is_composing() || dom::is_within(event, "button, .menu") {
            return;
        }
        let is_handled = if is_typing { self.key_in_cell(event) } else { self.key_in_grid(event) };
        if is_handled {
            event.prevent_default();
            event.stop_propagation();
        }
    }

    fn key_in_cell(&self, event: &KeyboardEvent) -> bool {
        let overtypes = self.state.borrow().draft.as_ref().is_some_and(|draft| draft.overtypes);
        let (key, back) = (event.key(), event.shift_key());
        let step = match key.as_str() {
            "Escape" => {
                self.change(|state| state.draft = None);
                focus();
                return true;
            }
            "Enter" if back => "ArrowUp",
            "Enter" => "ArrowDown",
            "Tab" if back => "ArrowLeft",
            "Tab" => "ArrowRight",
            "ArrowUp" | "ArrowDown" | "ArrowLeft" | "ArrowRight" if overtypes => &key,
            _ => return self.key_before_editor(event),
        };
        self.commit();
        focus();
        self.change(|state| {
            let (last, Position { column, .. }) = (state.last(), state.selection.active);
            let wraps = key == "Tab" && !back && column == last.column;
            let start = state.tab_start.take();
            let mut next = state
                .selection
                .moved(if wraps { "ArrowDown" } else { step }, false, false, last)
                .unwrap_or(state.selection)
                .active;
            match key.as_str() {
                "Tab" if wraps => next.column = start.unwrap_or(0),
                "Tab" => state.tab_start = start.or(Some(column)),
                "Enter" => next.column = start.unwrap_or(column),
                _ => {}
            }
            state.selection = Selection::of(next);
        });
        true
    }

    /// A busy page can get the next keys before it has drawn the cell's editor.
    fn key_before_editor(&self, event: &KeyboardEvent) -> bool {
        let key = event.key();
        let is_text = key.chars().count() == 1 && !dom::is_shortcut(event);
        let is_taken = !dom::is_within(event, ".editor") && (is_text || key == "Backspace");
        if is_taken {
            self.change(|state| match &mut state.draft {
                Some(draft) if is_text => draft.text.push_str(&key),
                Some(draft) => drop(draft.text.pop()),
                None => {}
            });
        }
        is_taken
    }

    fn key_in_grid(&self, event: &KeyboardEvent) -> bool {
        let (selection, last) = {
            let state = self.state.borrow();
            (state.selection, state.last())
        };
        let key = event.key();
        let command = event.ctrl_key() || event.meta_key();
        if let Some(moved) = selection.moved(&key, event.shift_key(), command, last) {
            self.select(moved);
            return true;
        }
        match (key.as_str(), dom::is_shortcut(event)) {
            ("Enter" | "F2", false) => self.begin(None),
            ("Delete" | "Backspace", false) => revise(Revision::Fill(self.area(), String::new())),
            ("a", true) => self.select_columns(0, last.column),
            ("c", true) => self.copy(false),
            ("x", true) => self.copy(true),
            ("Dead" | "Process", false) => {
                self.begin(Some(String::new()));
                return false;
            }
            (_, false) if key.chars().count() == 1 => self.begin(Some(key)),
            _ => return false,
        }
        true
    }

    fn copy(&self, cuts: bool) {
        let area = self.area();
        client::ask(&CopyCells(area.clone()), move |answer| match answer {
            Ok(text) => wasm_bindgen_futures::spawn_local(async move {
                let clipboard = dom::window().navigator().clipboard();
                if clipboard.is_undefined()
                    || wasm_bindgen_futures::JsFuture::from(clipboard.write_text(&text))
                        .await
                        .is_err()
                {
                    Message::error("The browser did not allow copying.").show();
                } else if cuts {
                    revise(Revision::Fill(area, String::new()));
                }
            }),
            Err(failure) => messages::refusal(&failure),
        });
    }

    /// Takes a paste that is meant for the grid, before the page opens it as a new table.
    pub fn paste(&self, event: &Event) {
        let has_focus = dom::document()
            .active_element()
            .is_some_and(|element| element.matches(SCROLLER) == Ok(true));
        let text = event
            .unchecked_ref::<ClipboardEvent>()
            .clipboard_data()
            .and_then(|data| data.get_data("text/plain").ok());
        let Some(text) = text.filter(|text| has_focus && !text.is_empty()) else { return };
        event.prevent_default();
        event.stop_propagation();
        if self.state.borrow().window.row_count == 0 && text.trim().contains('\n') {
            opening::pasted(&text);
        } else {
            revise(Revision::Paste(self.area(), text));
        }
    }

    pub fn press(&self, event: &MouseEvent) {
        if dom::is_within(event, "input, button, .menu, .menu-backdrop") || event.button() != 0 {
            return;
        }
        let (row, column) = place_of(event);
        self.leave();
        // A finger has no double click and no keys, so a second tap opens the cell.
        let is_again = row.zip(column).is_some_and(|(row, column)| {
            self.state.borrow().selection == Selection::of(Position { row, column })
        });
        if is_again
            && dom::window()
                .match_media("(hover: none)")
                .ok()
                .flatten()
                .is_some_and(|query| query.matches())
        {
            event.prevent_default();
            return self.begin(None);
        }
        let (from, last) = {
            let state = self.state.borrow();
            (event.shift_key().then_some(state.selection.active), state.last())
        };
        match (row, column) {
            (Some(row), Some(column)) => {
                let corner = Position { row, column };
                self.select(Selection { active: from.unwrap_or(corner), corner });
                self.state.borrow_mut().is_dragging = true;
            }
            (Some(row), None) => {
                let active =
                    Position { row: from.map_or(row, |from| from.row), column: last.column };
                self.select(Selection { active, corner: Position { row, column: 0 } });
            }
            (None, Some(column)) => {
                self.select_columns(from.map_or(column, |from| from.column), column)
            }
            (None, None) => {}
        }
        let case = row.and_then(|row| Some(self.state.borrow().window.line(row)?.case - 1));
        if case.is_some() {
            actions::select_case(case);
        }
    }

    pub fn drag(&self, event: &MouseEvent) {
        let is_dragging = event.buttons() == 1 && self.state.borrow().is_dragging;
        self.state.borrow_mut().is_dragging = is_dragging;
        if let (true, (Some(row), Some(column))) = (is_dragging, place_of(event)) {
            self.change(|state| state.selection.corner = Position { row, column });
        }
    }

    pub fn double_click(&self, event: &MouseEvent) {
        match place_of(event) {
            _ if dom::is_within(event, "input, button, .menu") => {}
            (Some(_), Some(_)) => self.begin(None),
            (None, Some(column)) => self.change(|state| {
                state.renaming = state.window.head(column).map(|head| head.name.clone())
            }),
            _ => {}
        }
    }

    pub fn input(&self, event: &InputEvent) {
        if let Some(draft) = &mut self.state.borrow_mut().draft {
            draft.text = event.target_unchecked_into::<HtmlInputElement>().value();
        }
    }
}

/// The row and the column under the pointer; a heading has only one of them.
fn place_of(event: &MouseEvent) -> (Option<usize>, Option<usize>) {
    let read = |name: &str| {
        let holder = event.target_dyn_into::<Element>()?.closest(&format!("[{name}]")).ok()??;
        holder.get_attribute(name)?.parse().ok()
    };
    (read("data-row"), read("data-column"))
}
