//! One module for each command: its declaration `SPEC`, and `run`.

pub mod compare;
pub mod compute;
pub mod data;
pub mod filter;
pub mod model;
pub mod predict;
pub mod regress;
pub mod score;
pub mod summaries;
