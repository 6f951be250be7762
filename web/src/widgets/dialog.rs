//! A modal dialog, which is open for as long as it is rendered.

use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlElement};
use yew::prelude::*;

use super::{Icon, icon_button, use_id};
use crate::dom;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub title: AttrValue,
    pub on_close: Callback<()>,
    #[prop_or_default]
    pub wide: bool,
    pub children: Html,
}

#[component]
pub fn Dialog(props: &Props) -> Html {
    let (node, id) = (use_node_ref(), use_id());
    use_effect_with(node.clone(), |node| {
        let opener = dom::document().active_element();
        node.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal());
        move || {
            let opener = opener.map(JsCast::unchecked_into::<HtmlElement>);
            dom::after_render(move || drop(opener.map(|opener| opener.focus())));
        }
    });
    let close = props.on_close.clone();
    // A press on the dialog itself, rather than on its content, is a press on the backdrop.
    let dismiss = props.on_close.clone();
    let onpointerdown = move |event: PointerEvent| {
        if event.target_dyn_into::<HtmlDialogElement>().is_some() {
            dismiss.emit(());
        }
    };
    html! {
        <dialog ref={node} class={classes!(props.wide.then_some("wide"))} aria-labelledby={&id}
            onclose={props.on_close.reform(drop)} {onpointerdown}>
            <div class="dialog-head">
                <h2 {id}>{&props.title}</h2>
                {icon_button(Icon::CLOSE, "Close", move || close.emit(()))}
            </div>
            <div class="dialog-body">{props.children.clone()}</div>
        </dialog>
    }
}
