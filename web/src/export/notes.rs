//! The user's own words on an analysis, which go into its report.

use gloo_timers::callback::Timeout;
use residua_engine::StepId;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::store::use_store;
use crate::widgets::link;
use crate::{actions, dom};

/// A pause in typing this long puts the text into the project, and so into the autosave.
const PAUSE_MS: u32 = 1000;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub step: StepId,
}

#[component]
pub fn Notes(&Props { step }: &Props) -> Html {
    let kept =
        use_store(move |state| Some(state.work.as_ref()?.project.step(step)?.view.notes.clone()));
    let kept = kept.unwrap_or_default();
    let (node, pending, is_writing) =
        (use_node_ref(), use_mut_ref(|| None), use_state_eq(|| false));
    let is_shown = *is_writing || !kept.is_empty();
    let is_typing = *is_writing;
    use_effect_with((kept, node.clone(), is_shown), move |(kept, node, _)| {
        // While the user types, the box is ahead of the project.
        if let Some(area) = node.cast::<HtmlTextAreaElement>().filter(|_| !is_typing) {
            area.set_value(kept);
        }
    });
    let keep = move |text: String| actions::change_step(step, |step| step.view.notes = text);
    let oninput = {
        let pending = pending.clone();
        move |event: InputEvent| {
            let text = dom::value_of(&event);
            pending.replace(Some(Timeout::new(PAUSE_MS, move || keep(text))));
        }
    };
    let (start, focus, stop) = (is_writing.setter(), is_writing.setter(), is_writing.setter());
    let onblur = move |event: FocusEvent| {
        if pending.take().is_some() {
            keep(dom::value_of(&event));
        }
        stop.set(false);
    };
    let begin = move || {
        start.set(true);
        dom::focus("#own-notes");
    };
    html! {
        <div class="own-notes">
            if is_shown {
                <label class="eyebrow" for="own-notes">{"Your notes"}</label>
                <textarea ref={node} id="own-notes" rows="2" placeholder="They go into the exported report."
                    {oninput} {onblur} onfocus={move |_| focus.set(true)} />
            } else {
                {link("Add your notes", begin)}
            }
        </div>
    }
}
