//! SPSS, Minitab and IDAMS syntax: shown beside the commands that it becomes, and then run.

use residua_dialects::{Dialect, line_of};
use residua_engine::Error;
use residua_worker::Failure;
use residua_worker::syntax::{Recognise, RunSyntax, Syntax, Translated};
use yew::prelude::*;

use crate::client::{self, use_answer};
use crate::command_line::explanation;
use crate::store::{self, Modal, Tab};
use crate::widgets::{Select, Tone, note};
use crate::{actions, dom, messages};

pub fn show(text: String, dialect: Dialect) {
    actions::show_modal(Some(Modal::Syntax(Syntax { text, dialect })));
}

/// Opens `text` as another package's syntax if it is that, and otherwise hands it on.
pub fn offer(text: String, otherwise: impl FnOnce(String) + 'static) {
    match Dialect::recognise(&text, |_| false) {
        None => otherwise(text),
        Some(dialect) if store::work().is_none() => messages::error(format!(
            "This is {} syntax. Open the data that it is for, and then paste it again.",
            dialect.name()
        )),
        // What looks like C1, or a name with a closing period, may be a column's real name.
        Some(_) => drop(client::ask(&Recognise(text.clone()), |answer| match answer {
            Ok(Some(dialect)) => show(text, dialect),
            _ => otherwise(text),
        })),
    }
}

fn example(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Spss => "REGRESSION\n  /DEPENDENT y\n  /METHOD=ENTER x1 x2.",
        Dialect::Minitab => "MTB > REGRESS C1 2 C2 C3",
        Dialect::Idams => "$RUN REGRESSN\n$SETUP\nA LABEL\nMDHANDLING=10\nDEPV=V1 VARS=(V2,V3)",
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub given: Syntax,
}

#[component]
pub fn SyntaxDialog(Props { given }: &Props) -> Html {
    let syntax = use_state_eq(|| given.clone());
    let latest = use_answer(Some((*syntax).clone()));
    let failed_run = use_state(|| None::<(Syntax, Failure)>);
    let is_running = use_state_eq(|| false);
    use_effect_with(given.text.is_empty(), |&is_empty| {
        dom::after_render(move || {
            dom::focus(if is_empty { "#syntax-text" } else { "#syntax-run" })
        });
    });

    let oninput = {
        let syntax = syntax.clone();
        move |event: InputEvent| {
            let text = dom::value_of(&event);
            let is_pasted = event.input_type() == "insertFromPaste";
            let recognised = is_pasted.then(|| Dialect::recognise(&text, |_| false)).flatten();
            syntax.set(Syntax { dialect: recognised.unwrap_or(syntax.dialect), text });
        }
    };
    let on_dialect = {
        let syntax = syntax.clone();
        move |name: String| {
            let dialect = Dialect::named(&name).unwrap_or(syntax.dialect);
            syntax.set(Syntax { dialect, ..(*syntax).clone() });
        }
    };
    let run = {
        let (syntax, failed_run, is_running) =
            ((*syntax).clone(), failed_run.setter(), is_running.clone());
        move |_| {
            if *is_running {
                return;
            }
            is_running.set(true);
            let (syntax, failed_run, is_running) =
                (syntax.clone(), failed_run.clone(), is_running.setter());
            actions::attempt(&RunSyntax(syntax.clone()), move |outcome| match outcome {
                Ok(()) => store::update(|state| (state.modal, state.tab) = (None, Tab::Results)),
                Err(failure) => {
                    is_running.set(false);
                    failed_run.set(Some((syntax, failure)));
                }
            });
        }
    };

    let refused =
        latest.answered.as_ref().and_then(|(asked, answer)| Some((asked, answer.as_ref().err()?)));
    let failed =
        failed_run.as_ref().filter(|(run, _)| *run == *syntax).map(|(run, failure)| (run, failure));
    let translated = latest.value();
    let remarks = translated.iter().flat_map(|translated| &translated.remarks);
    let choices =
        Dialect::ALL.map(|dialect| (dialect.name().into(), dialect.name().into())).to_vec();
    html! {
        <>
            <div class="syntax">
                <div class="row">
                    <label for="syntax-dialect" class="eyebrow">{"Written for"}</label>
                    <Select id="syntax-dialect" {choices} value={syntax.dialect.name()} on_change={on_dialect} />
                </div>
                <textarea id="syntax-text" class="code" aria-label="Syntax" wrap="off" spellcheck="false" autocapitalize="off"
                    placeholder={example(syntax.dialect)} value={syntax.text.clone()} {oninput} />
                <h3 class="eyebrow">{"In Residua, by source line"}</h3>
                <div class="translation" role="region" aria-label="Residua commands" tabindex="0">
                    {commands(translated.as_deref())}
                </div>
            </div>
            if let Some((asked, failure)) = refused.or(failed) { {refusal(&asked.text, failure)} }
            for remark in remarks {
                {note(Tone::Information, &format!("Line {}: {}", remark.line, remark.text), Html::default(), Html::default())}
            }
            <div class="dialog-foot">
                <span class="hint">{"It runs on the open table. No file is read or written."}</span>
                <button id="syntax-run" type="button" class="button primary" disabled={syntax.text.trim().is_empty()} onclick={run}>{"Run"}</button>
            </div>
        </>
    }
}

fn commands(translated: Option<&Translated>) -> Html {
    match translated.filter(|translated| !translated.commands.is_empty()) {
        None => {
            html! { <p class="hint">{"The commands appear here once the whole script can be read."}</p> }
        }
        Some(translated) => html! {
            <ol>
                for (line, command) in &translated.commands {
                    <li><span class="line"><span class="unseen">{"Line "}</span>{line}</span><code>{command}</code></li>
                }
            </ol>
        },
    }
}

fn refusal(text: &str, failure: &Failure) -> Html {
    let error = match failure {
        Failure::Refused(error) => error.clone(),
        other => Error::new(other.to_string()),
    };
    let place = error.span.as_ref().map(|span| format!("Line {}: ", line_of(text, span.start)));
    explanation(text, &Error { message: place.unwrap_or_default() + &error.message, ..error })
}
