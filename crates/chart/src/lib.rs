//! Residua's charts, drawn on any plotters backend.
//!
//! A [`Chart`] is plain data of bounded size: two axes and a list of layers. It names roles, never
//! colours or pixels, so the same chart serves the page, a projector and a printed report.
//!
//! ```
//! use residua_chart::{Chart, Layer, Scatter};
//!
//! let (speed, dist) = ([4.0, 7.0, 12.0], [2.0, 22.0, 28.0]);
//! let chart = Chart::new("dist against speed", "speed", "dist")
//!     .describe("Stopping distance rises with speed.")
//!     .with(Scatter::new(&speed, &dist).flagged(&[0.1, 3.2, -1.0], 3.0))
//!     .with(Layer::curve(4.0, 12.0, |x| 3.0 * x - 6.0).label("Fit"));
//! assert_eq!(chart.layers.len(), 2);
//! ```

mod chart;
mod distribution;
mod draw;
mod layer;
mod listing;
mod overrides;
mod scatter;
mod staging;
mod thin;

pub use chart::{Axis, Chart, Panels, Scale};
pub use distribution::{BoxPlot, Histogram};
#[cfg(feature = "canvas")]
pub use draw::draw_on_canvas;
pub use draw::{Drawn, Frame, Hit, Style, Theme, to_svg, to_tikz};
pub use layer::{Heat, Ink, Layer, Mark, Span};
pub use listing::Listing;
pub use overrides::{AxisOverrides, Overrides};
pub use scatter::{Point, Points, Scatter};
pub use staging::share_axes;
