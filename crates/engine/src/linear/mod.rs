//! The linear model behind `REGRESS`, `MODEL` and the selection commands.
//!
//! [`Estimates`] is what a fit gives without looking at cases again, so it serves each step of a
//! selection and a correlation matrix too. [`Linear`] adds the cases. [`report`] lays them out.

pub mod blocks;
mod cases;
mod charts;
mod checks;
mod cutoffs;
mod effects;
mod estimates;
pub mod matrices;
mod measures;
mod model;
mod notes;
pub mod options;
pub mod plots;
pub mod report;
mod sentences;
pub mod tables;

pub use charts::curve;
pub use estimates::{Errors, Estimates};
pub use model::{Linear, clusters};
pub use sentences::describe;
