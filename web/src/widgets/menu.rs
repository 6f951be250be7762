//! A button that opens a list of choices.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::Icon;
use crate::dom;

/// The gap that a list keeps from its button and from the window's edges.
const MARGIN: f64 = 6.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The button's name.
    pub label: AttrValue,
    #[prop_or_default]
    pub icon: Option<Icon>,
    /// The button's look: `tool`, `button` or `icon-button`, which hides the label.
    #[prop_or(AttrValue::Static("tool"))]
    pub class: AttrValue,
    /// What the button shows in place of the icon and the label.
    #[prop_or_default]
    pub face: Option<Html>,
    /// [`menu_item`]s, with `<hr />` or `<div class="menu-heading">` between groups.
    pub children: Html,
}

#[component]
pub fn Menu(props: &Props) -> Html {
    let (button, list) = (use_node_ref(), use_node_ref());
    let open = use_state_eq(|| false);
    use_effect_with((*open, button.clone(), list.clone()), |(_, button, list)| {
        if let (Some(button), Some(list)) = (button.cast(), list.cast::<HtmlElement>()) {
            place(&list, &button);
            move_focus(&list, "Home");
        }
    });
    let close = {
        let (open, button) = (open.clone(), button.clone());
        Callback::from(move |()| {
            button.cast::<HtmlElement>().map(|button| button.focus());
            open.set(false);
        })
    };
    let onkeydown = {
        let (close, list) = (close.clone(), list.clone());
        move |event: KeyboardEvent| match event.key().as_str() {
            "Escape" | "Tab" => close.emit(()),
            key if list.cast().is_some_and(|list| move_focus(&list, key)) => {
                event.prevent_default()
            }
            _ => {}
        }
    };
    let show = open.setter();
    html! {
        <>
            <button ref={button} type="button" class={props.class.to_string()} aria-label={&props.label}
                title={(props.class == "icon-button").then(|| props.label.clone())} aria-haspopup="menu"
                aria-expanded={open.to_string()} onclick={move |_| show.set(true)}>
                if let Some(face) = &props.face { {face.clone()} } else {
                    {props.icon.map(Icon::view)}<span class="label">{&props.label}</span>
                }
            </button>
            if *open {
                <div class="menu-backdrop" onclick={close.reform(drop)} />
                <div ref={list} class="menu" role="menu" tabindex="0" aria-label={&props.label} {onkeydown} onclick={close.reform(drop)}>
                    {props.children.clone()}
                </div>
            }
        </>
    }
}

/// One choice; `hint` is a line of small print, or empty. The style sheet draws it, so that the
/// label alone is the item's text and its name.
pub fn menu_item(label: &str, hint: &str, choose: impl Fn() + 'static) -> Html {
    html! {
        <button type="button" role="menuitem" tabindex="-1" aria-label={label.to_owned()}
            aria-description={(!hint.is_empty()).then(|| hint.to_owned())} onclick={move |_| choose()}>
            {label}
            if !hint.is_empty() { <small data-hint={hint.to_owned()} /> }
        </button>
    }
}

/// Puts the list below its button, or above it where there is more room, and inside the window.
fn place(list: &HtmlElement, button: &Element) {
    let Some(root) = dom::document().document_element() else { return };
    let (width, height) = (f64::from(root.client_width()), f64::from(root.client_height()));
    let anchor = button.get_bounding_client_rect();
    let (above, below) = (anchor.top(), height - anchor.bottom());
    let (edge, offset, room) = if below > list.offset_height().into() || below > above {
        ("top", anchor.bottom(), below)
    } else {
        ("bottom", height - anchor.top(), above)
    };
    let left = anchor.left().min(width - f64::from(list.offset_width()) - MARGIN).max(MARGIN);
    let (offset, room) = (offset + MARGIN, room - 2.0 * MARGIN);
    list.style().set_css_text(&format!("{edge}:{offset}px;left:{left}px;max-height:{room}px"));
}

/// Moves among the items as a key asks, and says whether the key was one that does.
fn move_focus(list: &HtmlElement, key: &str) -> bool {
    let items = dom::find_all(list, "[role^=menuitem]:not(:disabled)");
    let active = dom::document().active_element();
    let at = items.iter().position(|item| Some(item.unchecked_ref()) == active.as_ref());
    let (at, count) = (at.unwrap_or(0), items.len().max(1));
    let starts_with_key = |index: &usize| {
        let text = items.get(*index).and_then(|item| item.text_content()).unwrap_or_default();
        key.chars().count() == 1 && text.to_lowercase().starts_with(key)
    };
    let next = match key {
        "Home" => Some(0),
        "End" => Some(count - 1),
        "ArrowDown" => Some((at + 1) % count),
        "ArrowUp" => Some((at + count - 1) % count),
        _ => (1..=count).map(|step| (at + step) % count).find(starts_with_key),
    };
    next.and_then(|index| items.get(index)).is_some_and(|item| item.focus().is_ok())
}
