//! The language, projects and linear models, through the engine's public interface.

mod against_r;
mod bad_input;
mod checks;
mod documented;
mod language;
mod models;
mod projects;
mod properties;
mod selection;
#[path = "../support/mod.rs"]
mod support;
