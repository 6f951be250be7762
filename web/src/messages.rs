//! Messages and progress, shown over the foot of the page.

use gloo_timers::callback::Timeout;
use residua_report::{Note, Severity};
use residua_worker::Failure;
use yew::prelude::*;

use crate::client::{self, Stage};
use crate::store::{self, use_store};
use crate::widgets::{Icon, Tone, icon_button, note as note_view};

const READING_TIME_MS: u32 = 7000;
const MOST_SHOWN: usize = 5;

#[derive(Clone, PartialEq)]
pub struct Message {
    tone: Tone,
    text: String,
    offer: Option<(String, Callback<()>)>,
    /// Whether it stays when the work next changes.
    pub lasts: bool,
}

impl Message {
    /// It goes by itself, unless it offers something.
    pub fn information(text: impl Into<String>) -> Self {
        Self { tone: Tone::Information, text: text.into(), offer: None, lasts: false }
    }

    pub fn error(text: impl Into<String>) -> Self {
        Self { tone: Tone::Error, ..Self::information(text) }
    }

    pub fn offering(self, label: impl Into<String>, accept: impl Fn() + 'static) -> Self {
        Self { offer: Some((label.into(), Callback::from(move |()| accept()))), ..self }
    }

    pub fn lasting(self) -> Self {
        Self { lasts: true, ..self }
    }

    pub fn show(self) {
        let text = self.text.clone();
        dismiss(&text);
        if self.tone == Tone::Information && self.offer.is_none() {
            Timeout::new(READING_TIME_MS, move || dismiss(&text)).forget();
        }
        store::update(|state| {
            // A step on many columns has a remark on each, and they would cover the page.
            let is_remark = |other: &Self| {
                other.tone == Tone::Information && !other.lasts && other.offer.is_none()
            };
            let oldest = state.messages.iter().position(is_remark);
            if let Some(oldest) = oldest.filter(|_| state.messages.len() >= MOST_SHOWN) {
                state.messages.remove(oldest);
            }
            state.messages.push(self);
        });
    }
}

fn dismiss(text: &str) {
    store::update(|state| state.messages.retain(|message| message.text != text));
}

pub fn error(text: impl Into<String>) {
    Message::error(text).show();
}

pub fn refusal(failure: &Failure) {
    if *failure != Failure::Cancelled {
        error(failure.to_string());
    }
}

pub fn note(note: &Note) {
    let tone = if note.severity == Severity::Warning { Tone::Warning } else { Tone::Information };
    Message { tone, ..Message::information(&note.text) }.show();
}

#[component]
pub fn Messages() -> Html {
    let (messages, progress) = use_store(|state| (state.messages.clone(), state.progress));
    let message = |Message { tone, text, offer, .. }: Message| {
        let close = {
            let text = text.clone();
            move || dismiss(&text)
        };
        let offer = offer.map(|(label, accept)| {
            let close = close.clone();
            let onclick = move |_| {
                close();
                accept.emit(());
            };
            html! { <button type="button" class="link" {onclick}>{label}</button> }
        });
        note_view(
            tone,
            &text,
            offer.unwrap_or_default(),
            icon_button(Icon::CLOSE, "Dismiss", close),
        )
    };
    html! {
        <section class="messages" aria-label="Messages" aria-live="polite">
            {for messages.into_iter().map(message)}
            if let Some(progress) = progress {
                <div class="progress">
                    <span id="progress-label">{match progress.stage {
                        Stage::Loading => "Loading the rest of Residua…",
                        Stage::Reading => "Reading the data…",
                        Stage::Calculating => "Calculating…",
                    }}</span>
                    <progress aria-labelledby="progress-label" max="100" value={progress.percent.map(|percent| percent.to_string())} />
                    <button type="button" class="button small" onclick={|_| client::cancel()}>{"Cancel"}</button>
                </div>
            }
        </section>
    }
}
