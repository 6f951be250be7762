//! The commands behind the results: seen, edited, saved, and run on another file.

use std::rc::Rc;

use js_sys::Uint8Array;
use residua_dialects::Dialect;
use residua_engine::{Error, Project, parse_script};
use residua_worker::Failure;
use residua_worker::changes::{ReplaceScript, RunScript};
use residua_worker::file::DecodeText;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use crate::command_line::explanation;
use crate::work::{Source, Work};
use crate::{actions, client, dom, messages, opening, store};

const EXTENSION: &str = "rsd";
const LARGEST_SCRIPT_BYTES: f64 = 5e6;

pub fn is_script(file: &File) -> bool {
    file.name()
        .rsplit_once('.')
        .is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(EXTENSION))
        || Dialect::of_file(&file.name()).is_some()
}

/// A script's text, decoded as the terminal decodes it.
async fn text_of(file: File) -> Option<String> {
    let file = Some(file).filter(|file| file.size() <= LARGEST_SCRIPT_BYTES)?;
    let bytes = Uint8Array::new(&JsFuture::from(file.array_buffer()).await.ok()?);
    client::answer(&DecodeText(bytes.to_vec())).await.ok()
}

/// Adds a saved script's commands to the open project.
pub fn run_script_file(file: File) {
    let name = file.name();
    let Some(work) = store::work() else {
        return messages::error(format!(
            "{name} is a script. Open the data that it is for, and then the script."
        ));
    };
    spawn_local(async move {
        let Some(text) = text_of(file).await else {
            return messages::error(format!(
                "{name} cannot be read, or is larger than a script's limit of 5 MB."
            ));
        };
        if let Some(dialect) = Dialect::of_file(&name) {
            return crate::syntax::show(text, dialect);
        }
        actions::attempt(
            &RunScript { text: text.clone(), current: work.current, keeps_current: true },
            move |outcome| match outcome {
                Err(Failure::Refused(error)) => {
                    let cause = error.pointing_into(&text);
                    messages::error(format!(
                        "{name} was not run: {}",
                        cause.lines().next().unwrap_or_default()
                    ));
                }
                other => other.unwrap_or_else(|failure| messages::refusal(&failure)),
            },
        );
    });
}

/// Opens another file with these commands. Edits stay behind, as they belong to particular cases.
fn run_on(file: &File, text: &str) -> Result<(), Error> {
    let work = Work::new(Source::new(file.name(), Some(file.clone().into())));
    let project = Project::of(parse_script(text)?.into_iter().map(|statement| statement.command));
    opening::open(Work { project: Rc::new(project), ..work });
    Ok(())
}

#[component]
pub fn ScriptDialog() -> Html {
    let work = store::work();
    let text = use_state(|| work.as_ref().map_or_default(|work| work.project.script()));
    let refusal = use_state(|| None::<(String, Error)>);
    let refuse = {
        let (refusal, text) = (refusal.setter(), (*text).clone());
        Callback::from(move |error| refusal.set(Some((text.clone(), error))))
    };
    let apply = {
        let (text, refuse) = (text.clone(), refuse.clone());
        move |_| {
            let refuse = refuse.clone();
            actions::attempt(&ReplaceScript((*text).clone()), move |outcome| match outcome {
                Ok(()) => actions::show_modal(None),
                Err(failure) => refuse.emit(match failure {
                    Failure::Refused(error) => error,
                    other => Error::new(other.to_string()),
                }),
            });
        }
    };
    let save = {
        let (text, title) = (text.clone(), work.as_ref().map_or("script", Work::title).to_owned());
        move |_| {
            dom::download(
                &format!("{title}.{EXTENSION}"),
                &dom::blob(text.as_bytes(), "application/octet-stream"),
            )
        }
    };
    let on_file = {
        let text = text.clone();
        move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            if let Some(file) = input.files().and_then(|files| files.get(0)) {
                run_on(&file, &text).unwrap_or_else(|error| refuse.emit(error));
            }
            input.set_value("");
        }
    };
    let set_text = text.setter();
    html! {
        <>
            <textarea class="code" aria-label="Commands" rows="12" wrap="off" spellcheck="false" value={(*text).clone()}
                oninput={move |event: InputEvent| set_text.set(dom::value_of(&event))} />
            if work.is_some_and(|work| !work.project.edits.is_empty()) {
                <small>{"Changes made by hand to cells and cases are not in the script. A project file keeps them."}</small>
            }
            if let Some((text, error)) = &*refusal { {explanation(text, error)} }
            <input id="rerun-file" type="file" aria-label="Another data file" hidden=true onchange={on_file} />
            <div class="row">
                <button type="button" class="button" onclick={save}>{"Save as a file"}</button>
                <button type="button" class="button" onclick={|_| drop(dom::find("#rerun-file").inspect(|input| input.click()))}>{"Run on another file…"}</button>
                <span class="spacer" />
                <button type="button" class="button primary" onclick={apply}>{"Apply"}</button>
            </div>
        </>
    }
}
