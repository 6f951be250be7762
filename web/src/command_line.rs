//! The command line. It shows the command of the analysis in view, and runs what is typed.

use residua_engine::Error;
use residua_worker::Failure;
use residua_worker::changes::RunScript;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::store::{self, Tab, use_store};
use crate::{actions, help, messages};

const TALLEST_ROWS: usize = 8;

#[derive(Default)]
struct History {
    lines: Vec<String>,
    /// How many lines back the text in the box comes from.
    back: usize,
    /// What was in the box before going back.
    draft: String,
}

impl History {
    fn record(&mut self, line: &str) {
        self.lines.retain(|earlier| earlier != line);
        self.lines.push(line.into());
        self.back = 0;
    }

    fn step(&mut self, by: isize, shown: String) -> Option<&str> {
        let back = self.back.checked_add_signed(by).filter(|back| *back <= self.lines.len())?;
        if self.back == 0 {
            self.draft = shown;
        }
        self.back = back;
        Some(self.lines.get(self.lines.len() - back).unwrap_or(&self.draft))
    }
}

#[derive(Clone, PartialEq)]
struct Entry(NodeRef);

impl Entry {
    fn element(&self) -> Option<HtmlTextAreaElement> {
        self.0.cast()
    }

    fn text(&self) -> String {
        self.element().map_or_default(|entry| entry.value())
    }

    fn set(&self, text: &str) {
        self.element().inspect(|entry| entry.set_value(text));
        self.fit();
    }

    fn fit(&self) {
        let rows = self.text().split('\n').count().min(TALLEST_ROWS);
        self.element().inspect(|entry| entry.set_rows(rows as u32));
    }

    /// Shows the command in view, selected, so that typing starts a new one.
    fn reset(&self) {
        self.set(&store::read(command_in_view));
        self.select(0..self.text().len());
    }

    fn select(&self, bytes: std::ops::Range<usize>) {
        let text = self.text();
        let units =
            |end: usize| text.get(..end).map_or(0, |start| start.encode_utf16().count() as u32);
        if let Some(entry) = self.element().filter(|entry| entry.matches(":focus") == Ok(true)) {
            entry.set_selection_range(units(bytes.start), units(bytes.end)).ok();
        }
    }
}

fn command_in_view(state: &store::State) -> String {
    let step = state.work.as_ref().and_then(|work| work.current_step());
    step.map_or_default(|step| step.command.to_string())
}

#[component]
pub fn CommandLine() -> Html {
    let entry = Entry(use_node_ref());
    let completer = help::use_completer(&entry.0);
    let history = use_mut_ref(History::default);
    let refusal = use_state_eq(|| None::<(String, Error)>);
    let shown = use_store(command_in_view);
    {
        let (entry, refusal) = (entry.clone(), refusal.setter());
        use_effect_with(shown.clone(), move |_| {
            entry.reset();
            refusal.set(None);
        });
    }
    let run = {
        let (entry, history, refusal) = (entry.clone(), history.clone(), refusal.setter());
        Callback::from(move |keeps_current| {
            let (text, entry, refusal) = (entry.text(), entry.clone(), refusal.clone());
            history.borrow_mut().record(&text);
            let current = store::work().and_then(|work| work.current);
            crate::syntax::offer(text, move |text| {
                actions::attempt(
                    &RunScript { text: text.clone(), current, keeps_current },
                    move |outcome| match outcome {
                        Ok(()) => {
                            refusal.set(None);
                            if entry.text() == text {
                                entry.reset();
                            }
                            if store::work().and_then(|work| work.current) != current {
                                actions::show_tab(Tab::Results);
                            }
                        }
                        Err(Failure::Refused(error)) => {
                            entry.select(error.span.clone().unwrap_or(text.len()..text.len()));
                            refusal.set(Some((text, error)));
                        }
                        Err(failure) => messages::refusal(&failure),
                    },
                )
            });
        })
    };
    let onkeydown = {
        let (entry, run, refusal) = (entry.clone(), run.clone(), refusal.setter());
        let completer = completer.clone();
        move |event: KeyboardEvent| {
            match event.key().as_str() {
                _ if event.is_composing() => return,
                _ if completer.takes(&event) => {}
                "Enter" => run.emit(event.shift_key()),
                "Escape" => {
                    entry.reset();
                    refusal.set(None);
                }
                key @ ("ArrowUp" | "ArrowDown") if !entry.text().contains('\n') => {
                    let by = if key == "ArrowUp" { 1 } else { -1 };
                    history.borrow_mut().step(by, entry.text()).inspect(|line| entry.set(line));
                }
                _ => return,
            }
            event.prevent_default();
        }
    };
    let oninput = {
        let (entry, completer) = (entry.clone(), completer.clone());
        move |_| {
            entry.fit();
            completer.refresh(false);
        }
    };
    let onblur = {
        let completer = completer.clone();
        move |_| completer.close()
    };
    html! {
        <footer class="command-bar">
            if let Some((text, error)) = &*refusal { {explanation(text, error)} }
            {completer.view()}
            <div class="command-entry">
                <label for="command" class="eyebrow">{"Command"}</label>
                <textarea ref={entry.0} id="command" rows="1" wrap="off" spellcheck="false" autocapitalize="off" autocomplete="off"
                    placeholder="REGRESS y WITH x" enterkeyhint="go" aria-invalid={refusal.as_ref().map(|_| "true")}
                    aria-describedby={refusal.as_ref().map(|_| "command-error")} {onkeydown} {oninput} {onblur}
                    aria-autocomplete="list" aria-controls={completer.list_id()} aria-activedescendant={completer.chosen_id()} />
                <button type="button" class="button small" title="Enter runs the command; Shift+Enter always adds it as a new analysis"
                    onclick={run.reform(|event: MouseEvent| event.shift_key())}>{"Enter ↵"}</button>
            </div>
        </footer>
    }
}

/// The error, and the line that it is about with the word at fault marked.
pub fn explanation(text: &str, error: &Error) -> Html {
    let parts = error.span.clone().and_then(|span| {
        let before = text.get(..span.start)?.rsplit('\n').next()?;
        Some((before, text.get(span.clone())?, text.get(span.end..)?.split('\n').next()?))
    });
    html! {
        <div id="command-error" class="command-error" role="alert">
            <p>{&error.message}</p>
            if let Some((before, word, after)) = parts {
                <code>{before}<mark>{if word.is_empty() { "\u{a0}\u{a0}" } else { word }}</mark>{after}</code>
            }
        </div>
    }
}
