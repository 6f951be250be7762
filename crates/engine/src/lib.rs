//! Residua's command language and analyses.
//!
//! Text or a form gives a [`Command`]; a [`Project`] keeps commands in order; a [`Workspace`]
//! replays them on a table; each leaves an [`Output`], whose report is computed as it is read.

pub mod catalogue;
pub mod commands;
mod context;
mod dataset;
pub mod design;
mod error;
pub mod evaluate;
pub mod explain;
pub mod explore;
pub mod fields;
pub mod fitted;
pub mod language;
pub mod linear;
mod model;
mod output;
mod precision;
mod project;
mod r;
pub mod reference;
mod rename;
mod resolve;
mod sample;
pub mod saved;
pub mod selection;
mod standing;
pub mod suggest;
pub mod tables;
pub mod vocabulary;
pub mod words;
mod workspace;

pub use context::{Context, Earlier, Progress};
pub use dataset::{Dataset, Filter, parse_value, require_numeric};
pub use error::{Error, Result};
pub use language::{Command, parse_script};
pub use model::{Model, Parameters, Prediction};
pub use output::{Drawing, Extent, Output, Parts, View};
pub use project::{Project, Step, StepId, StepView};
pub use r::{RScript, r_script};
pub use residua_examples as examples;
pub use resolve::spell_out;
pub use sample::Sample;
pub use standing::Standing;
pub use workspace::{Replay, Runner, Workspace};
