//! The exploration while it moves. A drag or an animation changes a draft, and the project takes
//! that as one step of undo when it ends.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use residua_engine::StepId;
use residua_engine::explore::{Exploration, Explorer, Glide, Mode, Subject};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::store::{self, State, use_store};
use crate::{actions, dom};

#[derive(Clone)]
pub struct Live {
    pub step: StepId,
    subject: Rc<Subject>,
    shared: Rc<Shared>,
}

struct Shared {
    draft: RefCell<Option<Exploration>>,
    /// The animation that is running; one that finds itself replaced stops.
    glide: RefCell<Option<Rc<Glide>>>,
    point: Cell<Option<usize>>,
    redraw: UseForceUpdateHandle,
}

impl PartialEq for Live {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.subject, &other.subject)
    }
}

fn saved(state: &State, step: StepId) -> Exploration {
    let step = state.work.as_ref().and_then(|work| work.project.step(step));
    step.map_or_default(|step| step.view.explore.clone())
}

#[hook]
pub fn use_live(step: StepId, subject: Rc<Subject>) -> Live {
    use_store(move |state| saved(state, step));
    let redraw = use_force_update();
    let shared = use_memo((), |()| Shared {
        draft: RefCell::default(),
        glide: RefCell::default(),
        point: Cell::default(),
        redraw,
    });
    let own = shared.clone();
    use_effect_with((), move |()| move || drop(own.glide.take()));
    Live { step, subject, shared }
}

impl Live {
    pub fn state(&self) -> Exploration {
        self.shared
            .draft
            .borrow()
            .clone()
            .unwrap_or_else(|| store::read(|state| saved(state, self.step)))
    }

    pub fn ask<T>(&self, question: impl FnOnce(Explorer) -> T) -> T {
        question(Explorer { subject: &self.subject, state: &self.state() })
    }

    /// [`Self::ask`] of an earlier state.
    pub fn ask_of<T>(&self, state: &Exploration, question: impl FnOnce(Explorer) -> T) -> T {
        question(Explorer { subject: &self.subject, state })
    }

    pub fn is_moving(&self) -> bool {
        self.shared.draft.borrow().is_some()
    }

    /// Shows a state without keeping it yet.
    pub fn preview(&self, state: Exploration) {
        self.shared.glide.take();
        self.show(state);
    }

    fn show(&self, state: Exploration) {
        self.shared.draft.replace(Some(state));
        self.shared.redraw.force_update();
    }

    /// Keeps what is being shown.
    pub fn settle(&self) {
        self.shared.glide.take();
        if let Some(draft) = self.shared.draft.take() {
            actions::change_step(self.step, |step| step.view.explore = draft);
            self.shared.redraw.force_update();
        }
    }

    pub fn set(&self, state: Exploration) {
        self.preview(state);
        self.settle();
    }

    pub fn choose(&self, mode: Mode) {
        self.set(Exploration { mode: Some(mode), ..self.state() });
    }

    pub fn start_again(&self) {
        self.set(Exploration { mode: self.state().mode, ..Exploration::default() });
    }

    /// The point that the keys move.
    pub fn point(&self) -> Option<usize> {
        self.shared.point.get()
    }

    pub fn select(&self, point: Option<usize>) {
        self.shared.point.set(point);
        self.shared.redraw.force_update();
    }

    /// Selects the next point to the right, or with a negative `direction` to the left.
    pub fn select_next(&self, direction: f64) {
        let points = self.ask(|explorer| explorer.points());
        let order =
            |&(point, (x, _)): &(usize, (f64, f64))| (x * direction, point as f64 * direction);
        let from = points.iter().find(|own| Some(own.0) == self.point()).map(order);
        let first = |after: Option<(f64, f64)>| {
            let beyond = points.iter().filter(|own| after.is_none_or(|after| order(own) > after));
            beyond.reduce(|a, b| if order(b) < order(a) { b } else { a })
        };
        self.select(first(from).or(first(None)).map(|own| own.0));
    }

    /// `at` is in shares of the frame.
    pub fn add_point(&self, at: (f64, f64)) {
        let (state, point) = self.ask(|explorer| explorer.with_new_point(at));
        self.set(state);
        self.select(Some(point));
    }

    pub fn remove_point(&self) {
        let Some(point) = self.point() else { return };
        match self.ask(|explorer| explorer.without_point(point)) {
            Some(state) => self.set(state),
            None => {
                crate::messages::Message::information("A fit needs at least three points.").show()
            }
        }
        self.select(None);
    }

    pub fn is_gliding(&self, glide: &Glide) -> bool {
        self.shared.glide.borrow().as_ref().is_some_and(|running| running.label == glide.label)
    }

    pub fn glide(&self, glide: Glide) {
        let glide = Rc::new(glide);
        self.shared.glide.replace(Some(glide.clone()));
        let reduced = dom::window().match_media("(prefers-reduced-motion: reduce)").ok().flatten();
        self.clone().advance(
            glide,
            js_sys::Date::now(),
            !reduced.is_some_and(|list| list.matches()),
        );
    }

    fn advance(self, glide: Rc<Glide>, start: f64, is_smooth: bool) {
        if !self.shared.glide.borrow().as_ref().is_some_and(|running| Rc::ptr_eq(running, &glide)) {
            return;
        }
        let (values, is_done) = glide.at((js_sys::Date::now() - start) / 1000.0, is_smooth);
        self.show(
            values.into_iter().fold(self.state(), |state, (key, value)| state.with(key, value)),
        );
        if is_done {
            return self.settle();
        }
        let next = Closure::once_into_js(move || self.advance(glide, start, is_smooth));
        dom::window().request_animation_frame(next.unchecked_ref()).ok();
    }
}
