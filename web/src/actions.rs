//! Everything that changes the open work. Each change is one step of undo.

use std::rc::Rc;

use residua_engine::language::{Role, Spec};
use residua_engine::{Command, Project, Step, StepId};
use residua_report::{Action, Effect};
use residua_worker::changes::{Change, Perform, Place, PutStep, Suggest};
use residua_worker::reports::Render;
use residua_worker::{Failure, Query};

use crate::saving::autosave;
use crate::store::{self, Modal, Tab};
use crate::work::Work;
use crate::{client, messages, opening};

const UNDO_DEPTH: usize = 200;

/// Makes `work` the open work.
pub fn commit(mut work: Work) {
    if !work.current_step().is_some_and(Step::is_analysis) {
        work.current = work.project.analyses().next().map(|step| step.id);
    }
    store::update(|state| {
        state.messages.retain(|message| message.lasts);
        state.redo.clear();
        state.undo.extend(state.work.replace(work));
        state.undo.drain(..state.undo.len().saturating_sub(UNDO_DEPTH));
    });
    autosave::note_change();
}

pub fn undo() {
    store::update(|state| {
        if let Some(earlier) = state.undo.pop() {
            state.redo.extend(state.work.replace(earlier));
        }
    });
    autosave::note_change();
}

pub fn redo() {
    store::update(|state| {
        if let Some(later) = state.redo.pop() {
            state.undo.extend(state.work.replace(later));
        }
    });
    autosave::note_change();
}

/// Changes the project at once. If a step then fails, its report says why.
pub fn change_project(change: impl FnOnce(&mut Project)) {
    let Some(work) = store::work() else { return };
    let mut project = (*work.project).clone();
    change(&mut project);
    if project != *work.project {
        commit(Work { project: Rc::new(project), ..work });
    }
}

pub fn change_step(id: StepId, change: impl FnOnce(&mut Step)) {
    change_project(|project| project.step_mut(id).map_or((), change));
}

/// Has the worker try a change, and takes it if it succeeds.
pub fn attempt(
    query: &impl Query<Answer = Change>,
    done: impl FnOnce(Result<(), Failure>) + 'static,
) {
    client::ask(query, |answer| {
        done(answer.map(|change| {
            let show = change.show;
            if let Some(work) = store::work() {
                take(work, change);
            }
            show.into_iter().for_each(ask_ahead);
        }));
    });
}

/// Asks for a new step's report now, so that the worker makes it while the page is being redrawn.
/// The component that then asks the same question shares the answer.
pub fn ask_ahead(step: StepId) {
    if let (toggled, None) = store::read(|state| (state.toggled.clone(), state.selected_case)) {
        client::ask(&Render { step, toggled, selected: None }, drop);
    }
}

/// [`attempt`], with a refusal shown as a message.
pub fn attempt_or_tell(query: &impl Query<Answer = Change>) {
    attempt(query, |outcome| outcome.unwrap_or_else(|failure| messages::refusal(&failure)));
}

/// Commits the worker's change to `work`.
pub fn take(work: Work, Change { project, show, notes }: Change) {
    let position = show.and_then(|id| project.position(id));
    let follow_up = position.filter(|at| project.steps[*at].role() == Role::FollowUp);
    let model = follow_up.and_then(|at| project.followed(at)).map(|at| project.steps[at].id);
    let current = model.or(show).or(work.current);
    if store::work().as_ref() != Some(&work) || project != *work.project {
        commit(Work { project: Rc::new(project), current, ..work });
    }
    if let Some(id) = show.filter(|_| follow_up.is_some()) {
        store::update(|state| state.reveal = Some(format!("#step-{}", id.0)));
    }
    for note in notes {
        messages::note(&note);
    }
}

/// Brings an analysis into view.
pub fn show(id: StepId) {
    store::update(|state| {
        state.work.iter_mut().for_each(|work| work.current = Some(id));
        if state.tab != Tab::Explore {
            state.tab = Tab::Results;
        }
    });
    autosave::note_change();
}

pub fn show_tab(tab: Tab) {
    store::update(|state| state.tab = tab);
}

pub fn show_modal(modal: Option<Modal>) {
    store::update(|state| state.modal = modal);
}

pub fn select_case(case: Option<usize>) {
    store::update(|state| state.selected_case = case);
}

pub fn remove_step(id: StepId) {
    let Some(mut work) = store::work() else { return };
    if work.current == Some(id) {
        let earlier = work.project.analyses().take_while(|step| step.id != id).last();
        work.current = earlier.map(|step| step.id);
    }
    Rc::make_mut(&mut work.project).remove(id);
    commit(work);
}

/// Does what a button in a step's report offers.
pub fn perform(step: StepId, action: &Action) {
    match &action.effects[..] {
        [Effect::Reread { key, value }] => opening::reread(key, value),
        effects => attempt_or_tell(&Perform { step, effects: effects.to_vec() }),
    }
}

/// Where a command from a menu goes. A data step goes ahead of the analysis in view, so that the
/// result follows it, unless it might need a column that is made later.
pub fn place_for(command: &Command, work: &Work) -> Place {
    let later = work.current.and_then(|id| work.project.position(id));
    let ahead =
        later.filter(|at| !work.project.steps[*at..].iter().any(|step| step.changes_data()));
    match ahead {
        Some(position) if command.spec().role == Role::Data => Place::At(position),
        _ => Place::After(work.current),
    }
}

/// Adds a command from a menu; its form opens if it is incomplete or refused.
pub fn add_command(command: Command) {
    let Some(work) = store::work() else { return };
    let is_data_step = command.spec().role == Role::Data;
    attempt(
        &PutStep { place: place_for(&command, &work), command: command.clone() },
        move |outcome| match outcome {
            Ok(()) if !is_data_step => show_tab(Tab::Results),
            Err(Failure::Refused(_)) => show_modal(Some(Modal::Step { command, replaces: None })),
            other => other.unwrap_or_else(|failure| messages::refusal(&failure)),
        },
    );
}

/// Starts a command of this kind, on the variables in view.
pub fn start_command(spec: &'static Spec) {
    let (empty, current) = (Command::new(spec), store::work().and_then(|work| work.current));
    if spec.role == Role::Data {
        return show_modal(Some(Modal::Step { command: empty, replaces: None }));
    }
    client::ask(&Suggest { empty, current }, |answer| {
        answer.map_or_else(|failure| messages::refusal(&failure), add_command);
    });
}
