//! The page's one piece of state. Read it with [`use_store`] or [`read`]; change it with [`update`].

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::{Rc, Weak};

use residua_engine::{Command, StepId};
use yew::prelude::*;

use crate::client::Progress;
use crate::messages::Message;
use crate::saving::autosave;
use crate::work::Work;

#[derive(Default)]
pub struct State {
    /// Change it through [`crate::actions`], which keep the history.
    pub work: Option<Work>,
    pub undo: Vec<Work>,
    pub redo: Vec<Work>,
    pub tab: Tab,
    /// The selected case's number less one.
    pub selected_case: Option<usize>,
    /// The sections that the user has folded or unfolded: each key, and whether it starts open.
    pub toggled: BTreeSet<(String, bool)>,
    /// Whether the Data tab shows how the file was read, once the user has chosen.
    pub shows_reading: Option<bool>,
    /// A selector for what to scroll to once it has been drawn.
    pub reveal: Option<String>,
    pub modal: Option<Modal>,
    pub stage: crate::present::Stage,
    /// Whether a lesson is on its way.
    pub is_fetching: bool,
    pub messages: Vec<Message>,
    /// Whether the worker has a question to answer.
    pub busy: bool,
    /// Set once an answer is slow in coming.
    pub progress: Option<Progress>,
    /// Raised to ask every question again.
    pub attempt: u32,
    pub saving: autosave::Status,
    /// False until the last project, or the one in a link, has been looked for.
    pub has_started: bool,
}

/// The side panes are tabs only on a narrow screen.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    Variables,
    #[default]
    Results,
    Explore,
    Data,
    Options,
}

#[derive(Clone, PartialEq)]
pub enum Modal {
    Examples,
    /// With what to search for.
    Help(String),
    Paste,
    Recent,
    Script,
    Share,
    Syntax(residua_worker::syntax::Syntax),
    /// The form of a command that is not run until it is confirmed.
    Step {
        command: Command,
        replaces: Option<StepId>,
    },
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
    static WATCHERS: RefCell<Vec<Weak<dyn Fn()>>> = RefCell::default();
}

pub fn read<T>(look: impl FnOnce(&State) -> T) -> T {
    STATE.with_borrow(look)
}

/// `change` must not itself call [`read`] or [`update`].
pub fn update(change: impl FnOnce(&mut State)) {
    STATE.with_borrow_mut(change);
    let watchers: Vec<_> = WATCHERS.with_borrow_mut(|watchers| {
        watchers.retain(|watcher| watcher.strong_count() > 0);
        watchers.iter().filter_map(Weak::upgrade).collect()
    });
    watchers.iter().for_each(|watcher| watcher());
}

pub fn work() -> Option<Work> {
    read(|state| state.work.clone())
}

/// A part of the state. The component is drawn again whenever that part changes.
#[hook]
pub fn use_store<T, F>(select: F) -> T
where
    T: Clone + PartialEq + 'static,
    F: Fn(&State) -> T + 'static,
{
    let redraw = use_force_update();
    let has_changed = use_mut_ref(|| Box::new(|| false) as Box<dyn Fn() -> bool>);
    let value = read(&select);
    let shown = value.clone();
    *has_changed.borrow_mut() = Box::new(move || read(&select) != shown);
    use_memo((), move |()| {
        let watcher: Rc<dyn Fn()> = Rc::new(move || {
            if has_changed.borrow()() {
                redraw.force_update();
            }
        });
        WATCHERS.with_borrow_mut(|watchers| watchers.push(Rc::downgrade(&watcher)));
        watcher
    });
    value
}

/// The work, for a component that also follows which analysis is in view.
#[hook]
pub fn use_work() -> Option<Work> {
    use_store(|state| state.work.clone().map(|work| (work.current, work))).map(|(_, work)| work)
}
