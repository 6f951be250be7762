//! The list of completions above the command line.

use residua_engine::language::{Completion, complete};
use residua_engine::reference::syntax;
use residua_worker::summary::{Describe, Summary};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::client::use_answer;
use crate::dom;

/// More than this many would not be read, and a table may have thousands of columns.
const MOST_SHOWN: usize = 100;

#[derive(Clone)]
struct Offer {
    completion: Completion,
    /// The candidate that the arrow keys have reached. Until they have, Enter runs the command.
    chosen: Option<usize>,
}

#[derive(Clone)]
pub struct Completer {
    entry: NodeRef,
    offer: UseStateHandle<Option<Offer>>,
    summary: std::rc::Rc<Summary>,
}

#[hook]
pub fn use_completer(entry: &NodeRef) -> Completer {
    let summary = use_answer(Some(Describe(None))).value().unwrap_or_default();
    let offer = use_state(|| None::<Offer>);
    use_effect_with(offer.as_ref().and_then(|offer| offer.chosen), |_| {
        dom::find("#completions [aria-selected=true]").inspect(|option| dom::scroll_to(option));
    });
    Completer { entry: entry.clone(), offer, summary }
}

impl Completer {
    fn before_caret(&self) -> Option<(HtmlTextAreaElement, String)> {
        let entry: HtmlTextAreaElement = self.entry.cast()?;
        let caret = entry.selection_start().ok()?? as usize;
        let units: Vec<u16> = entry.value().encode_utf16().take(caret).collect();
        Some((entry, String::from_utf16_lossy(&units)))
    }

    /// Offers what fits at the caret. Unless asked, it waits for a word to be begun or an `=`.
    pub fn refresh(&self, is_asked: bool) {
        let Some((_, typed)) = self.before_caret() else { return };
        let columns: Vec<&str> = self.summary.columns.iter().map(|column| &*column.name).collect();
        let mut completion = complete(&typed, &columns);
        let word = &typed[completion.word.clone()];
        let is_whole = completion.candidates.iter().any(|candidate| candidate.text == word);
        let is_wanted = is_asked || typed.ends_with('=') || !(word.is_empty() || is_whole);
        completion.candidates.truncate(if is_wanted { MOST_SHOWN } else { 0 });
        self.offer.set(Some(Offer { completion, chosen: None }));
    }

    pub fn close(&self) {
        self.offer.set(None);
    }

    fn listed(&self) -> Option<&Offer> {
        self.offer.as_ref().filter(|offer| !offer.completion.candidates.is_empty())
    }

    fn accept(&self, index: usize) {
        let (Some(offer), Some((entry, typed))) = (self.listed(), self.before_caret()) else {
            return;
        };
        let Some(kept) = typed.get(..offer.completion.word.start) else { return };
        let start = format!("{kept}{}", offer.completion.candidates[index].text);
        let value = entry.value();
        entry.set_value(&format!("{start}{}", value.get(typed.len()..).unwrap_or_default()));
        let caret = start.encode_utf16().count() as u32;
        entry.set_selection_range(caret, caret).ok();
        self.refresh(false);
    }

    /// Acts on a key if it is one for the list, and says whether it was.
    pub fn takes(&self, event: &KeyboardEvent) -> bool {
        let key = event.key();
        if key == " " && event.ctrl_key() {
            self.refresh(true);
            return true;
        }
        let Some(offer) = self.listed() else {
            if matches!(&*key, "Enter" | "Escape" | "ArrowUp" | "ArrowDown") {
                self.close();
            }
            return false;
        };
        let count = offer.completion.candidates.len();
        let choose = |index| self.offer.set(Some(Offer { chosen: Some(index), ..offer.clone() }));
        match (&*key, offer.chosen) {
            ("ArrowDown", chosen) => choose(chosen.map_or(0, |at| (at + 1) % count)),
            ("ArrowUp", chosen) => choose((chosen.unwrap_or(0) + count - 1) % count),
            ("Tab", chosen) if !event.shift_key() => self.accept(chosen.unwrap_or(0)),
            ("Enter", Some(chosen)) => self.accept(chosen),
            ("Escape", _) => self.close(),
            ("Enter" | "ArrowLeft" | "ArrowRight" | "Home" | "End", _) => {
                self.close();
                return false;
            }
            _ => return false,
        }
        true
    }

    /// The entry's `aria-controls`.
    pub fn list_id(&self) -> Option<&'static str> {
        self.listed().map(|_| "completions")
    }

    /// The entry's `aria-activedescendant`.
    pub fn chosen_id(&self) -> Option<String> {
        Some(format!("completion-{}", self.listed()?.chosen?))
    }

    pub fn view(&self) -> Html {
        let spec = self.offer.as_ref().and_then(|offer| offer.completion.spec);
        let spoken = self.listed().map(|offer| {
            let candidates = &offer.completion.candidates;
            format!("{} to choose from. Tab takes {}", candidates.len(), candidates[0].text)
        });
        // Pressing here would otherwise take the focus from the entry, which closes the list.
        let onmousedown = |event: MouseEvent| event.prevent_default();
        html! {
            <>
                <p class="unseen" aria-live="polite">{spoken}</p>
                if spec.is_some() || self.listed().is_some() {
                    <div class="completion" {onmousedown}>
                        {self.listed().map(|offer| self.list(offer))}
                        <p>
                            <code>{spec.map(syntax)}</code>
                            <small>{if self.listed().is_some() { "Tab completes" } else { "Ctrl+Space lists · F1 explains" }}</small>
                        </p>
                    </div>
                }
            </>
        }
    }

    fn list(&self, offer: &Offer) -> Html {
        let option = |index: usize| {
            let (candidate, completer) = (&offer.completion.candidates[index], self.clone());
            html! {
                <li id={format!("completion-{index}")} role="option" onclick={move |_| completer.accept(index)}
                    aria-selected={(offer.chosen == Some(index)).to_string()}>
                    <code>{&candidate.text}</code><span class="clipped">{&candidate.hint}</span>
                </li>
            }
        };
        html! {
            <ul id="completions" role="listbox" aria-label="Completions" tabindex="0">
                {for (0..offer.completion.candidates.len()).map(option)}
            </ul>
        }
    }
}
