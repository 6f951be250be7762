//! A drop-down list.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::dom;

#[derive(Properties, PartialEq)]
pub struct Props {
    #[prop_or_default]
    pub id: Option<AttrValue>,
    /// Its name, where no `<label>` gives one.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    /// Each choice's value and text.
    pub choices: Vec<(String, String)>,
    pub value: String,
    pub on_change: Callback<String>,
}

#[component]
pub fn Select(props: &Props) -> Html {
    let node = use_node_ref();
    // Once the user has chosen, browsers ignore the `selected` attribute, so undo would not show.
    let (list, value) = (node.clone(), props.value.clone());
    use_effect(move || list.cast::<HtmlSelectElement>().map_or((), |list| list.set_value(&value)));
    html! {
        <select ref={node} id={&props.id} aria-label={&props.label} onchange={props.on_change.reform(|event| dom::value_of(&event))}>
            for (value, text) in &props.choices { <option value={value.clone()}>{text}</option> }
        </select>
    }
}
