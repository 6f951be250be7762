//! Controls that know nothing of the project.

mod canvas;
mod chart_data;
mod dialog;
mod frames;
mod hooks;
mod icon;
mod menu;
mod note;
mod scroller;
mod select;
mod tabs;
mod text_box;

pub use canvas::{ChartCanvas, use_chart_style};
pub use chart_data::ChartData;
pub use dialog::Dialog;
pub use hooks::{use_id, use_listener, use_media, use_size};
pub use icon::{Icon, icon_button, tool};
pub use menu::{Menu, menu_item};
pub use note::{Tone, link, note};
pub use scroller::Scroller;
pub use select::Select;
pub use tabs::tabs;
pub use text_box::TextBox;

/// An empty text node, for a component that may have nothing else to show. Yew 0.23 places nodes
/// ahead of an empty component by that component's old next sibling, and panics if it has gone.
pub fn nothing() -> yew::Html {
    "".into()
}
