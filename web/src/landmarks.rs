//! Finding one's way without a mouse: the page's title, a skip link, and a key between the panes.

use yew::prelude::*;

use crate::dom;
use crate::store::{Tab, use_store};

const PANES: &str = ".topbar, .sidebar, .guide, .centre-body, .options, .command-bar";
const SHOWN_CENTRE: &str = ".centre-body:not([hidden])";

/// Names the tab after the open work, and takes the focus there when its opener has gone.
#[hook]
pub fn use_title_and_focus() {
    let name = use_store(|state| {
        let work = state.work.as_ref()?;
        Some(
            if work.project.lesson.is_empty() { work.title() } else { &work.project.lesson }
                .to_owned(),
        )
    });
    use_effect_with(name, |name| {
        let title = name.as_ref().map_or("Residua".into(), |name| format!("{name} – Residua"));
        dom::document().set_title(&title);
        dom::after_render(|| {
            let is_lost = dom::find("body :focus").is_none();
            // After a drop or a reload no click has been seen, so a browser would ring the pane.
            let options = web_sys::FocusOptions::new();
            options.set_focus_visible(false);
            let centre = dom::find(SHOWN_CENTRE).filter(|_| is_lost);
            centre.map(|centre| centre.focus_with_options(&options));
        });
    });
}

pub fn skip_link() -> Html {
    let onclick = |_| {
        crate::actions::show_tab(Tab::Results);
        dom::focus(SHOWN_CENTRE);
    };
    html! { <button type="button" class="button skip" {onclick}>{"Skip to the results"}</button> }
}

/// Moves the focus to the next pane in sight.
pub fn next_pane(backwards: bool) {
    let Some(app) = dom::find(".app") else { return };
    let mut panes = dom::find_all(&app, PANES);
    panes.retain(|pane| pane.offset_width() > 0);
    if backwards {
        panes.reverse();
    }
    let at = panes.iter().position(|pane| pane.matches(":focus-within") == Ok(true));
    let Some(pane) = at.and_then(|at| panes.get(at + 1)).or(panes.first()) else { return };
    let controls = dom::find_all(
        pane,
        ":is(button, select, input, textarea, [tabindex='0']):not(:disabled, .skip)",
    );
    let first = controls.into_iter().find(|control| control.offset_width() > 0);
    if pane.tab_index() == 0 { Some(pane) } else { first.as_ref() }.map(|target| target.focus());
}
