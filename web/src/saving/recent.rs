//! The list of projects that autosave keeps in this browser.

use js_sys::{Date, Object, Reflect};
use residua_engine::words::grouped;
use wasm_bindgen_futures::spawn_local;
use web_sys::IdbTransactionMode;
use yew::prelude::*;

use super::autosave;
use super::database::{Entry, Transaction};
use crate::messages;
use crate::store::use_store;
use crate::widgets::{Icon, icon_button, link, nothing};

#[derive(Properties, PartialEq)]
pub struct Props {
    /// As a part of the welcome page: only the latest few, and nothing if there are none.
    #[prop_or_default]
    pub is_brief: bool,
}

#[component]
pub fn Recent(props: &Props) -> Html {
    const BRIEF: usize = 4;
    let (entries, shows_all) = (use_state(Vec::<Entry>::new), use_state_eq(|| !props.is_brief));
    // The keys that the user has been asked to confirm the deletion of.
    let doomed = use_state_eq(Vec::<String>::new);
    let list = entries.setter();
    let saving = use_store(|state| state.saving);
    use_effect_with((saving, doomed.is_empty()), |_| {
        spawn_local(async move { list.set(latest_first().await.unwrap_or_default()) });
    });
    if entries.is_empty() {
        return if props.is_brief {
            nothing()
        } else {
            html! { <p>{"No project is saved in this browser."}</p> }
        };
    }
    let condemn = |keys: Vec<String>| {
        let doomed = doomed.setter();
        move || doomed.set(keys.clone())
    };
    let delete = {
        let doomed = doomed.clone();
        move || {
            let doomed = doomed.clone();
            spawn_local(async move {
                autosave::delete(&doomed)
                    .await
                    .unwrap_or_else(|_| messages::error("The browser refused to delete it."));
                doomed.set(Vec::new());
            });
        }
    };
    let tile = |entry: &Entry| {
        let key = entry.key.clone();
        let analyses = format!(
            "{} {}",
            grouped(entry.analyses),
            if entry.analyses == 1 { "analysis" } else { "analyses" }
        );
        html! {
            <li class={classes!(doomed.contains(&key).then_some("doomed"))}>
                <button type="button" class="card tile" onclick={move |_| spawn_local(autosave::restore(key.clone()))}>
                    <strong class="clipped">{&entry.name}</strong>
                    <span>{analyses}{" · "}{when(entry.time)}</span>
                </button>
                {icon_button(Icon::CLOSE, format!("Delete {}", entry.name), condemn(vec![entry.key.clone()]))}
            </li>
        }
    };
    let (shown, show_all) = (if *shows_all { entries.len() } else { BRIEF }, shows_all.setter());
    html! {
        <section class="recent stack">
            if props.is_brief { <h2 class="eyebrow">{"Carry on with"}</h2> }
            <ul class="tiles">{for entries.iter().take(shown).map(tile)}</ul>
            <div class="row" aria-live="polite">
                if doomed.is_empty() {
                    <small>{"Kept in this browser only. On a shared computer, delete yours before you leave."}</small>
                    <span class="spacer" />
                    if shown < entries.len() { {link(&format!("Show all {}", entries.len()), move || show_all.set(true))} }
                    {link("Delete all", condemn(entries.iter().map(|entry| entry.key.clone()).collect()))}
                } else {
                    <span class="spacer" />
                    <strong>{if doomed.len() == 1 { "Delete this project for good?" } else { "Delete all of these for good?" }}</strong>
                    {link("Yes, delete", delete)}
                    {link("No, keep", condemn(Vec::new()))}
                }
            </div>
        </section>
    }
}

async fn latest_first() -> Option<Vec<Entry>> {
    let transaction = Transaction::begin(IdbTransactionMode::Readonly).await.ok()?;
    let mut entries = transaction.entries().await.ok()?;
    entries.retain(|entry| !entry.key.starts_with(autosave::EXAMPLE_KEY));
    entries.sort_by(|a, b| b.time.total_cmp(&a.time));
    Some(entries)
}

fn when(time: f64) -> String {
    let style = Object::new();
    for (part, form) in
        [("month", "short"), ("day", "numeric"), ("hour", "numeric"), ("minute", "2-digit")]
    {
        Reflect::set(&style, &part.into(), &form.into()).ok();
    }
    Date::new(&time.into()).to_locale_string("default", &style).into()
}
