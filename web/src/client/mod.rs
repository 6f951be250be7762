//! The page's end of the worker: one question at a time, and a new worker when one is lost.

mod latest;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Interval;
use js_sys::{Array, Uint8Array};
use residua_worker::{self as worker, Failure, Query};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, MessageEvent, Worker};
use yew::platform::pinned::oneshot;

use crate::host;
use crate::store;
use crate::work::Work;
pub use latest::{Latest, use_answer};

/// Time is counted in ticks, so that a computer's sleep is not taken for the worker's silence.
const TICK_MS: u32 = 100;
const TICKS_BEFORE_PROGRESS: u32 = 4;
/// An idle worker acknowledges a question at once, unless it has died unannounced.
const TICKS_TO_ACKNOWLEDGE: u32 = 30;
/// An unwanted answer is waited for this long, plus the time it would take to read the data again.
const TICKS_FOR_UNWANTED: u32 = 10;
const MOST_TRIES: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// Waiting for the full worker to be downloaded.
    Loading,
    Reading,
    Calculating,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Progress {
    pub stage: Stage,
    pub percent: Option<u8>,
}

pub type Answer<Q> = Result<<Q as Query>::Answer, Failure>;

/// Withdraws a question.
pub struct Ticket(Rc<Cell<bool>>);

impl Ticket {
    pub fn withdraw(&self) {
        self.0.set(false);
    }
}

/// An answer's bytes, and the file that came with it.
type Reply = Result<(Vec<u8>, Option<Blob>), Failure>;

struct Job {
    name: &'static str,
    query: Vec<u8>,
    /// `None` for whatever is open when its turn comes.
    about: Option<Work>,
    is_shared: bool,
    is_wanted: Rc<Cell<bool>>,
    tries: u32,
    done: Box<dyn FnOnce(Reply)>,
}

struct Running {
    job: Job,
    work: Work,
    is_acknowledged: bool,
    progress: Progress,
    ticks: u32,
    _clock: Interval,
}

struct Link {
    worker: Worker,
    is_full: bool,
    /// What the worker has been given.
    holds: Option<Work>,
    _listeners: [EventListener; 2],
}

#[derive(Default)]
struct Client {
    link: Option<Link>,
    waiting: VecDeque<Job>,
    running: Option<Running>,
    ticks_to_read: u32,
    has_full_worker: bool,
}

thread_local! {
    static CLIENT: RefCell<Client> = RefCell::default();
}

/// Asks about the open work. If that changes meanwhile the question is asked again, so `done`
/// never sees a stale answer.
pub fn ask<Q: Query>(query: &Q, done: impl FnOnce(Answer<Q>) + 'static) -> Ticket {
    ask_about(None, query, done)
}

/// [`ask`], for code that can wait.
pub async fn answer<Q: Query>(query: &Q) -> Answer<Q> {
    let (sender, receiver) = oneshot::channel();
    ask(query, move |answer| drop(sender.send(answer)));
    receiver.await.unwrap_or(Err(Failure::Cancelled))
}

/// Asks about work that need not be open.
pub fn ask_about<Q: Query>(
    about: Option<Work>,
    query: &Q,
    done: impl FnOnce(Answer<Q>) + 'static,
) -> Ticket {
    enqueue(about, query, |reply| done(reply.and_then(|(bytes, _)| worker::decode(&bytes))))
}

/// Asks a question whose answer is the file that it leaves in `Session::file`.
pub fn ask_for_file<Q: Query<Answer = ()>>(
    about: Option<Work>,
    query: &Q,
    done: impl FnOnce(Result<Blob, Failure>) + 'static,
) {
    enqueue(about, query, |reply| done(reply.and_then(|(_, file)| file.ok_or(Failure::Crashed))));
}

fn enqueue<Q: Query>(about: Option<Work>, query: &Q, done: impl FnOnce(Reply) + 'static) -> Ticket {
    let is_wanted = Rc::new(Cell::new(true));
    let job = Job {
        name: std::any::type_name::<Q>(),
        query: worker::encode(query),
        is_shared: Q::IS_SHARED && about.is_none(),
        about,
        is_wanted: is_wanted.clone(),
        tries: 0,
        done: Box::new(done),
    };
    CLIENT.with_borrow_mut(|client| client.waiting.push_back(job));
    advance();
    Ticket(is_wanted)
}

/// Starts the worker ahead of the first question.
pub fn start() {
    CLIENT.with_borrow_mut(|client| client.link = Some(Link::new(false)));
}

/// Downloads the full worker. It takes over as soon as the starter is free.
pub async fn load_full_worker() {
    let is_loaded = host::get().load_full_worker().await.is_ok();
    let given_up = CLIENT.with_borrow_mut(|client| {
        client.has_full_worker |= is_loaded;
        let job = client.running.take_if(|running| running.progress.stage == Stage::Loading)?.job;
        // A starter that has met its limit answers nothing more.
        client.link = None;
        if !is_loaded {
            return Some(job);
        }
        client.waiting.push_front(job);
        None
    });
    if let Some(job) = given_up {
        job.finish(Err(Failure::NeedsFullWorker));
    }
    advance();
}

/// Stops the worker and gives up every question.
pub fn cancel() {
    let jobs: Vec<Job> = CLIENT.with_borrow_mut(|client| {
        client.link = None;
        let running = client.running.take().map(|running| running.job);
        running.into_iter().chain(client.waiting.drain(..)).collect()
    });
    jobs.into_iter().for_each(|job| job.finish(Err(Failure::Cancelled)));
    advance();
}

impl Job {
    fn finish(self, reply: Reply) {
        if self.is_wanted.get() {
            (self.done)(reply);
        }
    }
}

impl Link {
    fn new(is_full: bool) -> Self {
        let worker = host::get().spawn_worker(is_full);
        let on_message = EventListener::new(&worker, "message", |event| {
            receive(event.unchecked_ref::<MessageEvent>().data());
        });
        let options = EventListenerOptions::enable_prevent_default();
        let on_error = EventListener::new_with_options(&worker, "error", options, |event| {
            event.prevent_default();
            replace_worker();
        });
        Self { worker, is_full, holds: None, _listeners: [on_message, on_error] }
    }

    /// Sends a question, with whatever part of the work the worker lacks. True if that is the data.
    fn send(&mut self, job: &Job, work: &Work) -> bool {
        let held = self.holds.replace(work.clone());
        let is_reading = !held.as_ref().is_some_and(|held| Rc::ptr_eq(&held.source, &work.source));
        let source = is_reading.then(|| work.source.pack());
        let project = (held.as_ref() != Some(work)).then_some(&*work.project);
        let message = worker::envelope(job.name, &job.query, source, project);
        // It fails only for what cannot be cloned, and bytes and blobs can.
        self.worker.post_message(&message).ok();
        is_reading
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// Sends the next question if the worker is free, and tells the page how things stand.
fn advance() {
    let (busy, progress) = CLIENT.with_borrow_mut(|client| {
        while client.running.is_none() {
            let is_full = client.has_full_worker;
            if client.link.as_ref().is_some_and(|link| link.is_full != is_full) {
                client.link = Some(Link::new(is_full));
            }
            let Some(job) = client.waiting.pop_front() else { break };
            let work = job.about.clone().or_else(store::work).filter(|_| job.is_wanted.get());
            let Some(work) = work else { continue };
            let is_reading =
                client.link.get_or_insert_with(|| Link::new(is_full)).send(&job, &work);
            let stage = if is_reading { Stage::Reading } else { Stage::Calculating };
            let progress = Progress { stage, percent: None };
            let _clock = Interval::new(TICK_MS, tick);
            client.running =
                Some(Running { job, work, is_acknowledged: false, progress, ticks: 0, _clock });
        }
        let slow = client.running.as_ref().filter(|running| running.ticks >= TICKS_BEFORE_PROGRESS);
        (client.running.is_some(), slow.map(|running| running.progress))
    });
    if store::read(|state| (state.busy, state.progress) != (busy, progress)) {
        store::update(|state| (state.busy, state.progress) = (busy, progress));
    }
}

fn tick() {
    let should_replace = CLIENT.with_borrow_mut(|client| {
        let Some(running) = &mut client.running else { return false };
        running.ticks += 1;
        let is_silent = !running.is_acknowledged
            && running.ticks > TICKS_TO_ACKNOWLEDGE << (2 * running.job.tries);
        let is_in_the_way = !running.job.is_wanted.get()
            && running.progress.stage != Stage::Reading
            && running.ticks > TICKS_FOR_UNWANTED + client.ticks_to_read;
        is_silent || is_in_the_way
    });
    if should_replace { replace_worker() } else { advance() }
}

/// Starts afresh, and tries the interrupted question again unless it is what kills workers.
fn replace_worker() {
    let given_up = CLIENT.with_borrow_mut(|client| {
        client.link = None;
        let mut job = client.running.take()?.job;
        job.tries += 1;
        if job.tries >= MOST_TRIES {
            return Some(job);
        }
        client.waiting.push_front(job);
        None
    });
    if let Some(job) = given_up {
        job.finish(Err(Failure::Crashed));
    }
    advance();
}

fn receive(message: JsValue) {
    let finished = CLIENT.with_borrow_mut(|client| {
        let running = client.running.as_mut()?;
        running.is_acknowledged = true;
        if let Some(fraction) = message.as_f64() {
            running.progress.percent = Some((fraction * 100.0) as u8);
        } else if message.as_string().as_deref() == Some(worker::HAS_READ) {
            running.progress.stage = Stage::Calculating;
            client.ticks_to_read = running.ticks;
        }
        let reply: &Array = message.dyn_ref()?;
        let bytes = reply.get(1).unchecked_into::<Uint8Array>().to_vec();
        let failure = |bytes: &[u8]| worker::decode(bytes).unwrap_or_else(|failure| failure);
        let reply = match reply.get(0).is_truthy() {
            true => Ok((bytes, reply.get(2).dyn_into().ok())),
            false => Err(failure(&bytes)),
        };
        if reply == Err(Failure::NeedsFullWorker) && !client.link.as_ref()?.is_full {
            running.progress = Progress { stage: Stage::Loading, percent: None };
            spawn_local(load_full_worker());
            return None;
        }
        let Running { job, work, progress, .. } = client.running.take()?;
        if let Some(link) = client.link.as_mut().filter(|_| progress.stage == Stage::Reading) {
            link.holds = None;
        }
        if job.about.is_none() && store::work() != Some(work) {
            client.waiting.push_front(job);
            return None;
        }
        let is_twin = |other: &Job| {
            job.is_shared
                && other.about.is_none()
                && (other.name, &other.query) == (job.name, &job.query)
        };
        let (mut answered, waiting): (VecDeque<_>, _) = client.waiting.drain(..).partition(is_twin);
        client.waiting = waiting;
        answered.push_front(job);
        Some((answered, reply))
    });
    if let Some((jobs, reply)) = finished {
        jobs.into_iter().for_each(|job| job.finish(reply.clone()));
    }
    advance();
}
