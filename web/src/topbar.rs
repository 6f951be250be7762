//! The bar along the top.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::saving::{SaveMenu, SaveStatus};
use crate::store::{Modal, use_store};
use crate::widgets::{Icon, tool};
use crate::{actions, export, help, landmarks, opening, present};

#[component]
pub fn Topbar() -> Html {
    let (has_work, can_undo, can_redo) =
        use_store(|state| (state.work.is_some(), !state.undo.is_empty(), !state.redo.is_empty()));
    let has_analysis = use_store(|state| state.work.iter().any(|work| work.current.is_some()));
    let onchange = |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        input.files().inspect(opening::files);
        // Or choosing the same file again would go unnoticed.
        input.set_value("");
    };
    html! {
        <header class="topbar">
            if has_work { {landmarks::skip_link()} }
            <h1 class="brand">
                {Html::from_html_unchecked(include_str!("../static/icon.svg").into())}
                <span>{"Residua"}</span>
            </h1>
            <input id="open-file" type="file" aria-label="Data or project file" hidden=true {onchange} />
            {tool(Icon::OPEN, "Open", true, opening::choose_file)}
            {tool(Icon::EXAMPLES, "Examples", true, || actions::show_modal(Some(Modal::Examples)))}
            if has_work {
                <SaveMenu />
                <export::ExportMenu />
                <span class="spacer" />
                <SaveStatus />
                {tool(Icon::UNDO, "Undo", can_undo, actions::undo)}
                {tool(Icon::REDO, "Redo", can_redo, actions::redo)}
                {tool(present::ICON, "Present", has_analysis, present::start)}
            } else { <span class="spacer" /> }
            {tool(help::ICON, "Help", true, help::open)}
        </header>
    }
}
