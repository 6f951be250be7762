//! The worker: it owns the data and answers the page's questions about it. It is only a cache, as
//! the page can give a new worker everything that the old one had.
//!
//! There are two. The [`STARTER`] is small and comes with the page; the [`FULL`] one replaces it.
//! A new question is a type that implements [`Query`], and a line in `abilities.rs`.

mod abilities;
pub mod cells;
pub mod changes;
pub mod explore;
pub mod exports;
pub mod file;
pub mod reports;
pub mod revisions;
mod session;
pub mod summary;
pub mod syntax;

use std::fmt;

use js_sys::{Array, Uint8Array};
use residua_data::{Fix, ImportError};
use residua_engine::{Error, Project};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

pub use abilities::{Abilities, FULL, STARTER};
pub use session::{Session, pack_source};

pub trait Query: Serialize + DeserializeOwned + 'static {
    type Answer: Serialize + DeserializeOwned + 'static;
    /// Whether one answer serves all who are waiting with the same question.
    const IS_SHARED: bool = false;

    fn answer(self, session: &mut Session) -> residua_engine::Result<Self::Answer>;
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    Refused(Error),
    /// The file cannot be read, unless perhaps with the fix.
    Unreadable(String, Option<Fix>),
    /// The starter's answer to what it cannot do. It reaches the user only if the full worker
    /// cannot be loaded.
    NeedsFullWorker,
    Cancelled,
    Crashed,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<ImportError> for Failure {
    fn from(error: ImportError) -> Self {
        match error.needs_all_formats() {
            true => Self::NeedsFullWorker,
            false => Self::Unreadable(error.message, error.fix),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Refused(error) => &error.message,
            Self::Unreadable(message, _) => message,
            Self::NeedsFullWorker => {
                "The rest of Residua could not be loaded. Check the connection and try again."
            }
            Self::Cancelled => "The calculation was cancelled.",
            Self::Crashed => {
                "The calculation stopped: it ran out of memory or met a fault in Residua. \
                 Your work is unchanged."
            }
        })
    }
}

/// Besides its answer, `[succeeded, bytes, file]`, the worker posts the fraction done and these.
const HAS_BEGUN: &str = "begun";
pub const HAS_READ: &str = "read";

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("messages hold only plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Failure> {
    postcard::from_bytes(bytes).map_err(|error| {
        Error::new(format!("A message to the worker was garbled: {error}.")).into()
    })
}

/// A question as it is posted. The source and the project are left out where the worker has them.
pub fn envelope(
    name: &str,
    query: &[u8],
    source: Option<Array>,
    project: Option<&Project>,
) -> Array {
    let project = project.map(|project| Uint8Array::from(&encode(project)[..]));
    Array::of4(&name.into(), &Uint8Array::from(query), &source.into(), &project.into())
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(message: impl Into<JsValue>) {
    scope().post_message(&message.into()).ok();
}

fn bytes(value: JsValue) -> Vec<u8> {
    value.unchecked_into::<Uint8Array>().to_vec()
}

pub fn serve(abilities: &'static Abilities) {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    let mut session = None;
    let on_message = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        post(HAS_BEGUN);
        let reply = open_and_answer(&event.data().unchecked_into(), &mut session, abilities);
        let succeeded = reply.is_ok();
        let content = Uint8Array::from(&reply.unwrap_or_else(|failure| encode(&failure))[..]);
        let file = session.as_mut().and_then(|session| session.file.take());
        let reply = Array::of3(&succeeded.into(), &content, &file.into());
        scope().post_message_with_transfer(&reply, &Array::of1(&content.buffer())).ok();
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
}

fn open_and_answer(
    envelope: &Array,
    session: &mut Option<Session>,
    abilities: &Abilities,
) -> Result<Vec<u8>, Failure> {
    if let Ok(source) = envelope.get(2).dyn_into() {
        // Freed first, so that two large tables are never in memory together.
        *session = None;
        *session = Some(Session::read(&source, abilities)?);
        post(HAS_READ);
    }
    let session = session.as_mut().ok_or(Failure::Crashed)?;
    if !envelope.get(3).is_undefined() {
        session.project = decode(&bytes(envelope.get(3)))?;
    }
    let name = envelope.get(0).as_string().unwrap_or_default();
    (abilities.dispatch)(&name, &bytes(envelope.get(1)), session)
        .unwrap_or(Err(Failure::NeedsFullWorker))
}
