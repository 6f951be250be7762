//! What can be done with the case that is selected in a chart or a table.

use residua_data::Edit;
use residua_worker::cells::FindCase;
use residua_worker::changes::MakeEdit;
use yew::prelude::*;

use crate::actions;
use crate::client::use_answer;
use crate::store::{Tab, use_store};
use crate::widgets::{Icon, icon_button, link, nothing};

#[component]
pub fn ChosenCase() -> Html {
    let selected = use_store(|state| state.selected_case.filter(|_| state.tab != Tab::Data));
    let found = use_answer(selected.map(|index| FindCase(index + 1)))
        .answered
        .filter(|_| selected.is_some());
    let Some((FindCase(case), is_excluded)) =
        found.and_then(|(query, found)| Some((query, (*found.ok()?)?.is_excluded)))
    else {
        return nothing();
    };
    let cases = vec![case];
    let (verb, edit) = if is_excluded {
        ("Include", Edit::Include { cases })
    } else {
        ("Exclude", Edit::Exclude { cases })
    };
    html! {
        <span class="chip chosen-case" role="group" aria-label={format!("Case {case}")}>
            {format!("Case {case}")}
            {link(verb, move || actions::attempt_or_tell(&MakeEdit(edit.clone())))}
            {link("Show", || actions::show_tab(Tab::Data))}
            {icon_button(Icon::CLOSE, "Deselect", || actions::select_case(None))}
        </span>
    }
}
