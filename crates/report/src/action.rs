//! What a click on a result does to the project.

use serde::{Deserialize, Serialize};

/// A labelled change that the page offers as a button, and applies as one undoable step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub label: String,
    pub effects: Vec<Effect>,
}

/// One part of an [`Action`]. Commands travel as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// Sets a field of the analysis that offers the action; an empty value clears it.
    Set { key: String, value: String },
    /// Adds a command after that analysis and shows its result.
    Add(String),
    /// Adds a data command ahead of that analysis.
    Prepare(String),
    /// Reads the file again with one import option changed.
    Reread { key: String, value: String },
}

impl Action {
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), effects: Vec::new() }
    }

    pub fn set(self, key: &str, value: impl Into<String>) -> Self {
        self.then(Effect::Set { key: key.into(), value: value.into() })
    }

    pub fn add_command(self, command: impl Into<String>) -> Self {
        self.then(Effect::Add(command.into()))
    }

    pub fn prepare(self, command: impl Into<String>) -> Self {
        self.then(Effect::Prepare(command.into()))
    }

    pub fn then(mut self, effect: Effect) -> Self {
        self.effects.push(effect);
        self
    }
}
