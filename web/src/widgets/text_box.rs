//! A text input that reports its value when the user has finished typing.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::dom;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub id: AttrValue,
    pub value: AttrValue,
    #[prop_or_default]
    pub placeholder: AttrValue,
    #[prop_or_default]
    pub class: Classes,
    #[prop_or_default]
    pub invalid: bool,
    /// Called on Enter and when the focus leaves.
    pub on_commit: Callback<String>,
}

/// Unlike a bound `<input>`, it keeps half-typed text when the page is redrawn around it.
#[component]
pub fn TextBox(props: &Props) -> Html {
    let node = use_node_ref();
    use_effect_with((props.value.clone(), node.clone()), |(value, node)| {
        node.cast::<HtmlInputElement>().inspect(|input| input.set_value(value));
    });
    let commit = {
        let (on_commit, shown) = (props.on_commit.clone(), props.value.clone());
        let invalid = props.invalid;
        move |event: &Event| {
            let text = dom::value_of(event);
            if text != *shown || invalid {
                on_commit.emit(text);
            }
        }
    };
    let onblur = {
        let commit = commit.clone();
        move |event: FocusEvent| commit(&event)
    };
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            commit(&event);
        }
    };
    html! {
        <input ref={node} id={&props.id} class={props.class.clone()} type="text" placeholder={&props.placeholder}
            autocomplete="off" autocapitalize="off" spellcheck="false" aria-invalid={props.invalid.then_some("true")}
            {onblur} {onkeydown} />
    }
}
