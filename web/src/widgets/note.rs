//! A remark in a tinted box.

use yew::prelude::*;

use super::Icon;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Information,
    Warning,
    Error,
}

/// `offers` follow the text, and `corner` stands at the far end.
pub fn note(tone: Tone, text: &str, offers: Html, corner: Html) -> Html {
    let (class, icon, spoken) = match tone {
        Tone::Information => ("note", Icon::INFO, ""),
        Tone::Warning => ("note warning", Icon::WARNING, "Warning: "),
        Tone::Error => ("note error", Icon::WARNING, "Error: "),
    };
    html! {
        <div {class} role={(tone == Tone::Error).then_some("alert")}>
            {icon.view()}
            <div class="row"><p><span class="unseen">{spoken}</span>{text}</p>{offers}</div>
            {corner}
        </div>
    }
}

/// A button that looks like a link.
pub fn link(label: &str, click: impl Fn() + 'static) -> Html {
    html! { <button type="button" class="link" onclick={move |_| click()}>{label}</button> }
}
