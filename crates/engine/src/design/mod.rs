//! From a formula to numbers: its terms, how they are coded, and the columns that are fitted.
//!
//! The steps are [`Formula`] (which terms), [`Schema`] (which coefficients) and [`Matrix`] (their
//! values). A model keeps its schema, so that new data are coded as the fitted data were.

mod formula;
mod frame;
mod matrix;
mod schema;
mod weights;

pub use formula::{Formula, MAX_COEFFICIENTS, ModelTerm, Variable};
pub use frame::Frame;
pub use matrix::{Matrix, Values};
pub use schema::{Coded, CodedTerm, Part, Predictor, Schema};
pub use weights::{Weights, repeat, uncertainties};

/// The key of the constant's row.
pub const INTERCEPT: &str = "(Intercept)";
