//! One module for each command: its declaration `SPEC`, and `run`.

pub mod compare;
pub mod compute;
pub mod curves;
pub mod data;
pub mod filter;
pub mod matrix;
pub mod model;
pub mod models;
pub mod predict;
pub mod regress;
pub mod score;
pub mod stepwise;
pub mod subsets;
pub mod summaries;
pub mod teaching;
pub mod validate;
