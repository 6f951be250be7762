//! Lessons: projects with a title, whose notes are shown step by step above the results.

use std::rc::Rc;

use residua_engine::StepId;
use residua_engine::examples::{LESSONS, Lesson};
use residua_engine::saved::EXTENSION;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, Response};
use yew::prelude::*;

use crate::messages::Message;
use crate::store::{self, Modal, Tab, use_work};
use crate::widgets::{Icon, TextBox, icon_button, link, nothing};
use crate::work::{Source, Work};
use crate::{actions, dom, export, help, opening};

const PENCIL: Icon = Icon("m4 16 .8-3.4L13.4 4 16 6.6l-8.6 8.6zM11.8 5.6l2.6 2.6");

#[component]
pub fn Lessons() -> Html {
    html! {
        <ol class="tiles lessons">
            for (lesson, number) in LESSONS.iter().zip(1..) {
                <li>
                    <button type="button" class="card tile" onclick={|_| spawn_local(open(lesson))}>
                        <strong><span class="step-mark" aria-hidden="true">{number}</span>{lesson.title}</strong>
                        <span>{lesson.description}</span>
                    </button>
                </li>
            }
        </ol>
    }
}

async fn open(lesson: &'static Lesson) {
    let name = format!("{}.{EXTENSION}", lesson.id);
    // The single file carries its lessons as data addresses.
    let carried = dom::find(&format!("meta[name='residua-lessons/{name}']"));
    let url = carried.and_then(|meta| meta.get_attribute("content"));
    store::update(|state| state.is_fetching = true);
    match fetch(&url.unwrap_or_else(|| format!("lessons/{name}"))).await {
        Ok(content) => opening::open(Work::new(Source::example(name, content))),
        Err(_) => {
            actions::show_modal(None);
            Message::error("The lesson could not be loaded. Check the connection.").show();
        }
    }
    store::update(|state| state.is_fetching = false);
}

async fn fetch(url: &str) -> Result<Blob, JsValue> {
    let response: Response = JsFuture::from(dom::window().fetch_with_str(url)).await?.dyn_into()?;
    if !response.ok() {
        return Err(response.into());
    }
    JsFuture::from(response.blob()?).await?.dyn_into()
}

/// Gives the open project a title, which makes it a lesson.
pub fn make() {
    let Some(work) = store::work() else { return };
    actions::change_project(|project| project.lesson = work.title().into());
}

pub fn paragraphs(notes: &str) -> impl Iterator<Item = Html> {
    let lines = notes.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| html! { <p>{help::with_code(line)}</p> })
}

/// Whether the step in view belongs to a lesson and has a way of exploring chosen.
pub fn explores(work: &Work) -> bool {
    let has_mode = work.current_step().is_some_and(|step| step.view.explore.mode.is_some());
    has_mode && !work.project.lesson.is_empty()
}

fn show_step_as_written() {
    let Some(work) = store::work().filter(|work| !work.project.lesson.is_empty()) else { return };
    if store::read(|state| matches!(state.tab, Tab::Results | Tab::Explore)) {
        actions::show_tab(if explores(&work) { Tab::Explore } else { Tab::Results });
    }
}

/// The current step's notes, with the way to the steps on either side.
#[component]
pub fn Guide() -> Html {
    let (work, is_editing, is_folded) =
        (use_work(), use_state_eq(|| false), use_state_eq(|| false));
    let place = work.as_ref().map(|work| (Rc::as_ptr(&work.source), work.current));
    use_effect_with(place, |_| {
        show_step_as_written();
        dom::find(".guide-text").inspect(|text| text.set_scroll_top(0));
    });
    let Some(work) = work.filter(|work| !work.project.lesson.is_empty()) else { return nothing() };
    let Some(step) = work.current_step() else { return nothing() };
    let all: Vec<StepId> = work.project.analyses().map(|step| step.id).collect();
    let at = all.iter().position(|id| *id == step.id).unwrap_or(0);
    let (back, next) = (at.checked_sub(1).map(|at| all[at]), all.get(at + 1).copied());
    let onward = move |_| {
        next.map_or_else(|| actions::show_modal(Some(Modal::Examples)), actions::show);
    };
    let flip = |state: &UseStateHandle<bool>| {
        let state = state.clone();
        move || state.set(!*state)
    };
    let fold = flip(&is_folded);
    let retitle = |title: String| actions::change_project(|project| project.lesson = title);
    html! {
        <section class="guide" aria-label="Lesson">
            <div class="guide-bar">
                <h2>
                    <button type="button" aria-expanded={(!*is_folded).to_string()} onclick={move |_| fold()}>
                        {Icon::RIGHT.view()}<span class="clipped">{&work.project.lesson}</span>
                    </button>
                </h2>
                <span class="place">{format!("{} of {}", at + 1, all.len())}</span>
                <span class="spacer" />
                {icon_button(PENCIL, if *is_editing { "Finish editing" } else { "Edit this lesson" }, flip(&is_editing))}
                <button type="button" class="button small" aria-disabled={back.is_none().then_some("true")}
                    onclick={move |_| back.map_or((), actions::show)}>{"Back"}</button>
                <button type="button" class="button small primary" onclick={onward}>{if next.is_some() { "Next" } else { "More lessons" }}</button>
            </div>
            <div class="guide-text" hidden={*is_folded} tabindex="0" role="group" aria-label="Notes of this step">
                <div aria-live="polite">if !*is_editing { {for paragraphs(&step.view.notes)} }</div>
                if *is_editing {
                    <div class="row">
                        <label for="lesson-title">{"Title"}</label>
                        <TextBox id="lesson-title" value={work.project.lesson.clone()} on_commit={retitle} />
                        {link("Make it an ordinary project", move || retitle(String::new()))}
                    </div>
                    {for [step.id].map(|step| html! { <export::Notes key={step.0} {step} /> })}
                } else if step.view.notes.is_empty() {
                    {link("Write notes for this step", flip(&is_editing))}
                }
            </div>
        </section>
    }
}
