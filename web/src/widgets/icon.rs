//! Line icons on a 20 × 20 grid.

use yew::prelude::*;

/// An icon is its SVG path.
#[derive(Clone, Copy, PartialEq)]
pub struct Icon(pub &'static str);

impl Icon {
    pub const OPEN: Self = Self("M2.5 15.5v-11h5l2 2h6v2.5M2.5 15.5 5 9h13l-2.5 6.5z");
    pub const EXAMPLES: Self =
        Self("M3 3h5.5v5.5H3zM11.5 3H17v5.5h-5.5zM3 11.5h5.5V17H3zM11.5 11.5H17V17h-5.5z");
    pub const SAVE: Self = Self("M10 3v9.5M6 9l4 4 4-4M3.5 14v3h13v-3");
    pub const UNDO: Self = Self("M7 4 3.5 7.5 7 11M4 7.5h8a4.25 4.25 0 0 1 0 8.5H8");
    pub const REDO: Self = Self("m13 4 3.5 3.5L13 11M16 7.5H8A4.25 4.25 0 0 0 8 16h4");
    pub const CLOSE: Self = Self("m5.5 5.5 9 9m0-9-9 9");
    pub const PLUS: Self = Self("M10 4.5v11M4.5 10h11");
    pub const DOWN: Self = Self("m6 8 4 4 4-4");
    pub const RIGHT: Self = Self("m8 6 4 4-4 4");
    pub const CHECK: Self = Self("m4.5 10.5 3.5 3.5 7.5-8");
    pub const DASH: Self = Self("M6 10h8");
    pub const INFO: Self =
        Self("M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15zM10 9.5v4M10 6.5v.1");
    pub const WARNING: Self = Self("M10 3 2.5 16.5h15zM10 8.5v3.5M10 14.2v.1");
    pub const FILTER: Self = Self("M3 4.5h14l-5.5 6.5v5l-3-1.5V11z");
    pub const PASTE: Self = Self("M7 4H4.5v13.5h11V4H13M7 2.5h6v3H7z");
    pub const TABLE: Self = Self("M3 4h14v12H3zM3 8h14M3 12h14M8 4v12");
    pub const CALENDAR: Self = Self("M3.5 5h13v11.5h-13zM3.5 8.5h13M7 3v3M13 3v3");
    pub const NUMBER: Self = Self("M8.5 4 7 16M13.5 4 12 16M4.5 7.8H16M4 12.2h11.5");
    pub const LETTER: Self = Self("m5 16 5-12 5 12M6.8 12h6.4");
    pub const LOCK: Self = Self("M4.5 9h11v8h-11zM7 9V6a3 3 0 0 1 6 0v3");

    pub fn view(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d={self.0} /></svg> }
    }
}

/// A button that shows only an icon; `label` is its name and its tooltip.
pub fn icon_button(icon: Icon, label: impl Into<AttrValue>, click: impl Fn() + 'static) -> Html {
    let label = label.into();
    html! {
        <button type="button" class="icon-button" aria-label={&label} title={&label} onclick={move |_| click()}>
            {icon.view()}
        </button>
    }
}

/// A button of the top bar; on a narrow screen only its icon shows.
pub fn tool(icon: Icon, label: &'static str, enabled: bool, click: impl Fn() + 'static) -> Html {
    html! {
        <button type="button" class="tool" disabled={!enabled} onclick={move |_| click()}>
            {icon.view()}<span class="label">{label}</span>
        </button>
    }
}
