//! The "Show in R" dialog.

use residua_engine::StepId;
use residua_worker::exports::{ShowInR, WriteDataForR};
use yew::prelude::*;

use super::clipboard::copy_text;
use super::{ask_for_file, save};
use crate::client::use_answer;
use crate::dom;
use crate::widgets::{Tone, note};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub step: StepId,
}

#[component]
pub fn Script(&Props { step }: &Props) -> Html {
    let latest = use_answer(Some(ShowInR(step)));
    let is_copied = use_state_eq(|| false);
    if let Some(failure) = latest.failure() {
        return note(Tone::Information, &failure.to_string(), Html::default(), Html::default());
    }
    let Some(script) = latest.value() else {
        return html! { <p class="hint">{"Writing the script…"}</p> };
    };
    let (copied, saved, with_data, confirm) =
        (script.clone(), script.clone(), script.clone(), is_copied.setter());
    let copy = move |_| confirm.set(copy_text(copied.code.clone(), "The script is copied.".into()));
    let save_script = move |_| save(&format!("{}.R", saved.name), saved.code.as_bytes());
    let save_data = move |_| {
        let name = format!("{}.csv", with_data.name);
        ask_for_file(&WriteDataForR(step), move |file| dom::download(&name, &file));
    };
    html! {
        <>
            <pre class="code r-script" role="region" aria-label="R script" tabindex="0">{&script.code}</pre>
            <div class="row">
                <span class="hint">
                    if script.needs_file { {"Save the data too, in R's working folder."} } else { {"The data are in the script: paste it into R."} }
                </span>
                <span class="spacer" />
                if script.needs_file { <button type="button" class="button" onclick={save_data}>{"Save the data"}</button> }
                <button type="button" class="button" onclick={save_script}>{"Save the script"}</button>
                <button type="button" class="button primary" onclick={copy}>{if *is_copied { "Copied" } else { "Copy" }}</button>
            </div>
        </>
    }
}
