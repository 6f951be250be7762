//! From a [`Chart`](crate::Chart) to pixels: `layout` makes a scene of plain shapes, and `backend`
//! hands them to plotters.
//!
//! Plotters' own chart builder is not used. It measures text through the DOM, which a worker lacks,
//! moves points outside the axes onto their edge, and panics on a NaN range.

mod backend;
#[cfg(feature = "canvas")]
mod canvas;
mod clip;
mod cloud;
mod frame;
mod layout;
mod legend;
mod marks;
mod range;
mod scene;
mod style;
#[cfg(test)]
mod tests;
mod text;
mod ticks;
mod tikz;

pub use backend::to_svg;
#[cfg(feature = "canvas")]
pub use canvas::draw_on_canvas;
pub use frame::{Drawn, Frame, Hit};
pub(crate) use range::shown_ranges;
pub use style::{Style, Theme};
pub use tikz::to_tikz;
