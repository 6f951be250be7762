//! Saves each change in the browser, and brings the work back after a reload or a lost tab.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use residua_worker::Failure;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, DomException, IdbTransactionMode, Storage};
use yew::platform::time::sleep;

use super::database::{Entry, Transaction};
use super::{head, project_file, save_project, snapshot};
use crate::messages::{self, Message};
use crate::work::{Source, Work};
use crate::{dom, opening, store};

/// Where the browser remembers which project is open.
const OPEN_PROJECT: &str = "residua-open-project";
/// Begins the key of an unchanged example, which is kept only so that a reload brings it back.
pub const EXAMPLE_KEY: &str = "example ";
/// Copying a table from a larger file holds up the worker, so it waits for a pause in the work.
const SMALL_FILE_BYTES: f64 = 2e6;
const PAUSE: std::time::Duration = std::time::Duration::from_millis(100);
const PAUSES_BEFORE_LARGE_COPY: u32 = 15;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Status {
    #[default]
    Saved,
    Pending,
    Failed,
}

/// What this tab last knew of a project's place in the database.
#[derive(Default)]
pub struct Record {
    entry: Option<Entry>,
    head: String,
    table_of: Weak<Source>,
}

thread_local! {
    /// The latest state of each project that is still to be written; the first is under way.
    static PENDING: RefCell<Vec<Work>> = RefCell::default();
}

/// To be called after each change of the open work.
pub fn note_change() {
    let Some(work) = store::work() else { return };
    let was_idle = PENDING.with_borrow_mut(|pending| {
        let waiting = pending
            .iter()
            .skip(1)
            .position(|other| Rc::ptr_eq(&other.source.record, &work.source.record));
        waiting.map(|index| pending.remove(index + 1));
        pending.push(work);
        pending.len() == 1
    });
    if was_idle {
        spawn_local(save_pending());
    }
}

async fn save_pending() {
    let had_failed = store::read(|state| state.saving == Status::Failed);
    let mut status = if had_failed { Status::Failed } else { Status::Pending };
    store::update(|state| state.saving = status);
    while let Some(work) = PENDING.with_borrow(|pending| pending.first().cloned()) {
        let outcome = save(&work).await;
        if let Some(cause) = outcome.as_ref().err().filter(|_| status != Status::Failed) {
            Message::error(format!("Your work is not being saved automatically: {cause}."))
                .offering("Save a project file", save_project)
                .lasting()
                .show();
        }
        status = if outcome.is_ok() { Status::Saved } else { Status::Failed };
        PENDING.with_borrow_mut(|pending| pending.remove(0));
    }
    store::update(|state| state.saving = status);
}

async fn save(work: &Work) -> Result<(), &'static str> {
    let is_example = work.source.is_new_example.take();
    let is_large =
        work.source.content.borrow().as_ref().is_some_and(|file| file.size() > SMALL_FILE_BYTES);
    let table = loop {
        let mut quiet = 0;
        while is_large && work.source.snapshot.get().is_none() && quiet < PAUSES_BEFORE_LARGE_COPY {
            sleep(PAUSE).await;
            quiet = if store::read(|state| state.busy) { 0 } else { quiet + 1 };
        }
        match snapshot(work).await {
            Ok(table) => break table,
            // It was some calculation that the user meant to stop.
            Err(Failure::Cancelled) => {}
            Err(_) => return Err("the data could not be copied"),
        }
    };
    write(work, &table, is_example).await.map_err(|error| {
        match error.dyn_ref().map(DomException::name).as_deref() {
            Some("QuotaExceededError") => "this browser's storage is full",
            _ => "this browser does not let the page store it",
        }
    })
}

async fn write(work: &Work, table: &Blob, is_example: bool) -> Result<(), JsValue> {
    let (record, head) = (&work.source.record, head(work));
    let known = record.borrow().entry.clone();
    let has_table = record.borrow().table_of.as_ptr() == Rc::as_ptr(&work.source);
    if let Some(entry) = known.as_ref().filter(|_| has_table && record.borrow().head == head) {
        remember(Some(&entry.key));
        return Ok(());
    }
    // A changed example becomes a project of its own.
    let known = known.filter(|entry| !entry.key.starts_with(EXAMPLE_KEY));
    let new_key = if is_example { format!("{EXAMPLE_KEY}{}", work.source.name) } else { unique() };
    // Reading and writing in one transaction is what keeps two tabs from overwriting each other.
    let transaction = Transaction::begin(IdbTransactionMode::Readwrite).await?;
    let stored = match &known {
        Some(entry) => transaction.entry(&entry.key).await?,
        None => None,
    };
    let own_key = stored.as_ref().filter(|_| stored == known).map(|entry| entry.key.clone());
    let entry = Entry {
        key: own_key.clone().unwrap_or(new_key),
        revision: unique(),
        name: work.source.name.clone(),
        analyses: work.project.analyses().count(),
        time: js_sys::Date::now(),
    };
    transaction.put(&entry, &head, (!has_table || own_key.is_none()).then_some(table))?;
    transaction.finish().await?;
    if stored.is_some() && own_key.is_none() {
        Message::information("Another tab has changed this project, so your work here is now saved as a copy of its own.").show();
    }
    if store::work().is_some_and(|open| Rc::ptr_eq(&open.source.record, record)) {
        remember(Some(&entry.key));
    }
    record.replace(Record { entry: Some(entry), head, table_of: Rc::downgrade(&work.source) });
    Ok(())
}

fn unique() -> String {
    format!("{:x}-{:x}", js_sys::Date::now() as u64, js_sys::Math::random().to_bits())
}

/// This tab's storage, which outlasts a reload, and then the browser's, which outlasts the tab.
fn storages() -> impl Iterator<Item = Storage> {
    [dom::window().session_storage(), dom::window().local_storage()].into_iter().flatten().flatten()
}

/// With `None`, the next visit starts at the welcome page.
pub fn remember(key: Option<&str>) {
    for storage in storages() {
        storage.set_item(OPEN_PROJECT, key.unwrap_or_default()).ok();
    }
}

pub async fn restore_last() {
    let key = storages().find_map(|storage| storage.get_item(OPEN_PROJECT).ok()?);
    if let Some(key) = key.filter(|key| !key.is_empty())
        && let Ok(work) = stored(&key).await
        // The user may have been quicker.
        && store::read(|state| state.work.is_none() && !state.busy)
    {
        opening::open(work);
    }
}

pub async fn restore(key: String) {
    match stored(&key).await {
        Ok(work) => opening::open(work),
        Err(_) => messages::error("That project is no longer in this browser."),
    }
}

async fn stored(key: &str) -> Result<Work, JsValue> {
    let transaction = Transaction::begin(IdbTransactionMode::Readonly).await?;
    let entry = transaction.entry(key).await?.ok_or(JsValue::NULL)?;
    let (head, table) = transaction.content(key).await?;
    let work = Work::new(Source::new(&entry.name, Some(project_file(&head, &table))));
    work.source.snapshot.get_or_init(|| table);
    work.source.record.replace(Record {
        entry: Some(entry),
        head,
        table_of: Rc::downgrade(&work.source),
    });
    Ok(work)
}

/// Goes back to the welcome page.
pub fn close() {
    remember(None);
    store::update(|state| state.undo.extend(state.work.take()));
}

/// Deletes projects, and whatever this tab still holds of them.
pub async fn delete(keys: &[String]) -> Result<(), JsValue> {
    let transaction = Transaction::begin(IdbTransactionMode::Readwrite).await?;
    keys.iter().try_for_each(|key| transaction.delete(key))?;
    transaction.finish().await?;
    let is_deleted = |work: &Work| {
        work.source.record.borrow().entry.as_ref().is_some_and(|entry| keys.contains(&entry.key))
    };
    store::update(|state| {
        state.work.take_if(|work| is_deleted(work));
        state.undo.retain(|work| !is_deleted(work));
        state.redo.retain(|work| !is_deleted(work));
    });
    Ok(())
}

/// Whether leaving the page now would lose nothing.
pub fn is_safe() -> bool {
    store::read(|state| state.saving == Status::Saved)
}

/// Waits for the saves under way, and says whether they succeeded.
pub async fn settled() -> bool {
    while PENDING.with_borrow(|pending| !pending.is_empty()) {
        sleep(PAUSE).await;
    }
    is_safe()
}
