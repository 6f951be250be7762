//! Saved work: project files, autosave, links and scripts.

pub mod autosave;
mod database;
mod link;
mod recent;
mod script;

use std::time::Duration;

use js_sys::Array;
use residua_engine::saved;
use residua_worker::Failure;
use residua_worker::file::Snapshot;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;
use yew::platform::pinned::oneshot;
use yew::platform::time::sleep;
use yew::prelude::*;

use crate::store::{self, Modal, use_store};
use crate::widgets::{Icon, Menu, menu_item};
use crate::work::Work;
use crate::{actions, client, dom, host, lessons, messages};
pub use link::{ShareDialog, open_link};
pub use recent::Recent;
pub use script::{ScriptDialog, is_script, run_script_file};

/// Opens what the address asks for, or else what was open last.
pub fn resume() {
    spawn_local(async {
        if !open_link().await {
            autosave::restore_last().await;
        }
        // The welcome page would only flash by while that is read.
        while store::read(|state| state.busy && state.work.is_none()) {
            sleep(Duration::from_millis(20)).await;
        }
        store::update(|state| state.has_started = true);
    });
}

/// The table's part of a project file. The worker writes it once for each source.
async fn snapshot(work: &Work) -> Result<Blob, Failure> {
    if let Some(blob) = work.source.snapshot.get() {
        return Ok(blob.clone());
    }
    let (sender, receiver) = oneshot::channel();
    client::ask_for_file(Some(work.clone()), &Snapshot, move |file| drop(sender.send(file)));
    let blob = receiver.await.unwrap_or(Err(Failure::Cancelled))?;
    Ok(work.source.snapshot.get_or_init(|| blob).clone())
}

fn head(work: &Work) -> String {
    saved::head(&work.source.name, &work.project, work.current)
}

fn project_file(head: &str, data: &Blob) -> Blob {
    let parts = Array::of3(&head.into(), data, &saved::TAIL.into());
    Blob::new_with_blob_sequence(&parts).expect("text and blobs make a blob")
}

pub fn save_project() {
    let Some(work) = store::work() else { return };
    spawn_local(async move {
        match snapshot(&work).await {
            Ok(data) => dom::download(
                &format!("{}.{}", work.title(), saved::EXTENSION),
                &project_file(&head(&work), &data),
            ),
            Err(failure) => messages::refusal(&failure),
        }
    });
}

#[component]
pub fn SaveMenu() -> Html {
    let is_lesson =
        use_store(|state| state.work.iter().any(|work| !work.project.lesson.is_empty()));
    let show = |modal: Modal| move || actions::show_modal(Some(modal.clone()));
    html! {
        <Menu label="Save" icon={Icon::SAVE}>
            {menu_item("Project file", "The data and all your work, to keep or hand in", save_project)}
            {menu_item("Share link", "A link that holds this project", show(Modal::Share))}
            {menu_item("Script", "See, edit and save the commands, or run them on another file", show(Modal::Script))}
            if !is_lesson { {menu_item("Make it a lesson", "Shows your notes step by step, above the results", lessons::make)} }
            <hr />
            {menu_item("Recent projects", "Saved automatically in this browser", show(Modal::Recent))}
            {menu_item("Close this project", "It stays among the recent ones", autosave::close)}
            if host::get().edition() == "hosted" {
                <hr />
                {menu_item("Residua as one file", "Runs by double click, with no network", || dom::download_from("residua.html", "residua.html"))}
            }
        </Menu>
    }
}

#[component]
pub fn SaveStatus() -> Html {
    let (class, icon, text) = match use_store(|state| state.saving) {
        autosave::Status::Saved => ("saved", Icon::CHECK, "Saved in this browser"),
        autosave::Status::Pending => ("pending", Icon::DASH, "Saving…"),
        autosave::Status::Failed => ("failed", Icon::WARNING, "Not saved"),
    };
    html! { <span class={classes!("save-status", class)} title={text}>{icon.view()}<span class="label">{text}</span></span> }
}
