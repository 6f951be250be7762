//! Opening data: by picker, drop, paste or example. What is open stays until the new data is read.

use std::rc::Rc;

use residua_data::Fix;
use residua_engine::examples::Example;
use residua_engine::{Project, parse_script};
use residua_worker::Failure;
use residua_worker::changes::{Begin, Place, PutStep};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, File, FileList, Response};

use crate::messages::{self, Message};
use crate::store::{self, Tab};
use crate::work::{Source, Work};
use crate::{actions, client, dom, saving};

pub fn choose_file() {
    dom::find("#open-file").inspect(|input| input.click());
}

pub fn file(file: &File) {
    if saving::is_script(file) {
        return saving::run_script_file(file.clone());
    }
    open(Work::new(Source::new(file.name(), Some(file.clone().into()))));
}

/// What was dropped, pasted or chosen.
pub fn files(files: &FileList) {
    match (files.get(0), files.length()) {
        (Some(only), 1) => file(&only),
        (Some(_), count) => messages::error(format!("That was {count} files. Open one at a time.")),
        (None, _) => {}
    }
}

pub fn pasted(text: &str) {
    open(Work::new(Source::new("Pasted data", Some(dom::blob(text.as_bytes(), "text/plain")))));
}

pub fn blank() {
    actions::commit(Work::new(Source::new("New data", None)));
    store::update(|state| (state.tab, state.modal) = (Tab::Data, None));
}

pub fn example(example: &Example) {
    let content = dom::blob(example.csv.as_bytes(), "text/csv");
    let project = match parse_script(&example.commands.join("\n")) {
        Ok(statements) => Project::of(statements.into_iter().map(|statement| statement.command)),
        Err(error) => return messages::refusal(&error.into()),
    };
    let work = Work::new(Source::example(format!("{}.csv", example.id), content));
    open(Work { project: Rc::new(project), ..work });
}

/// Reads the open file again with one import option changed, and keeps the project.
pub fn reread(key: &str, value: &str) {
    store::work().into_iter().for_each(|work| open_with_option(work, key, value));
}

/// Does what an import note offers.
pub fn apply_fix(fix: &Fix) {
    match fix {
        Fix::Option { key, value, .. } => reread(key, value),
        Fix::Command { command, .. } => match command.parse() {
            Ok(command) => actions::attempt_or_tell(&PutStep { command, place: Place::At(0) }),
            Err(error) => messages::refusal(&error.into()),
        },
    }
}

/// Makes a second data file available to commands, by its name.
pub fn attach(file: &File, done: impl FnOnce() + 'static) {
    let Some(work) = store::work() else { return };
    let mut source = work.source.revised();
    source.attachments.retain(|(name, _)| *name != file.name());
    source.attachments.push((file.name(), file.clone().into()));
    let work = Work { source: Rc::new(source), ..work };
    client::ask_about(
        Some(work.clone()),
        &Begin { may_replace: false },
        move |answer| match answer {
            Ok(_) => {
                store::work()
                    .into_iter()
                    .for_each(|now| actions::commit(Work { source: work.source.clone(), ..now }));
                done();
            }
            Err(failure) => messages::refusal(&failure),
        },
    );
}

fn open_with_option(mut work: Work, key: &str, value: &str) {
    // Edits name cases by number, and these options renumber them.
    if ["sheet", "separator", "quote", "skip", "header"].contains(&key)
        && !work.project.edits.is_empty()
    {
        Rc::make_mut(&mut work.project).edits.clear();
        let mut message = Message::information(
            "Reading the file this way moves its rows, so your edits to cells are set aside. Undo brings them back.",
        );
        message.lasts = true;
        message.show();
    }
    let mut source = work.source.revised();
    match source.options.set(key, value) {
        Ok(()) => read(Work { source: Rc::new(source), ..work }, true),
        Err(error) => messages::refusal(&error.into()),
    }
}

pub fn open(work: Work) {
    read(work, false);
}

fn read(work: Work, is_reread: bool) {
    client::ask_about(Some(work.clone()), &Begin { may_replace: is_reread }, move |answer| {
        match answer {
            Ok(change) => {
                keep_a_copy(work.source.clone());
                actions::take(work, change);
                store::update(|state| {
                    (state.modal, state.selected_case) = (None, None);
                    if !is_reread {
                        state.tab = Tab::Results;
                        state.toggled.clear();
                        state.shows_reading = None;
                    }
                });
                store::work()
                    .and_then(|work| work.current)
                    .into_iter()
                    .for_each(actions::ask_ahead);
            }
            Err(Failure::Cancelled) => {}
            Err(failure) => {
                actions::show_modal(None);
                let mut message =
                    Message::error(format!("{} was not opened. {failure}", work.source.name));
                if let Failure::Unreadable(_, Some(Fix::Option { label, key, value })) = failure {
                    message = message
                        .offering(label, move || open_with_option(work.clone(), &key, &value));
                }
                message.show();
            }
        }
    });
}

/// A browser refuses to read a file again once it has changed on disk, and a new worker must.
fn keep_a_copy(source: Rc<Source>) {
    let Some(file) = source.content.borrow().clone().filter(Blob::is_instance_of::<File>) else {
        return;
    };
    spawn_local(async move {
        let copy = Response::new_with_opt_readable_stream(Some(&file.stream()))
            .and_then(|response| response.blob());
        if let Ok(copy) = copy
            && let Ok(copy) = JsFuture::from(copy).await
        {
            source.content.replace(copy.dyn_into().ok());
        }
    });
}
