//! What earlier commands have set for every step after them, besides the columns and the filter.

use crate::language::{Menu, Role, Value};
use crate::{Command, Error, Filter, Result, fields};

/// Analyses whose numbers no case weight could change.
const UNWEIGHTED: [&str; 5] = ["COLUMNS", "LIST", "PLOT", "PRINT", "COMPARE"];

#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// The rows that every `SELECT` so far has kept.
    pub selection: Option<Filter>,
    /// The column of `WEIGHT`.
    pub weight: Option<String>,
    pub title: Option<String>,
    /// The names and values of `LET`; NaN is a missing value.
    pub constants: Vec<(String, f64)>,
}

impl Standing {
    pub fn constant(&self, name: &str) -> Option<f64> {
        let found = self.constants.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, value)| *value)
    }

    /// `command` with the standing weight as its `FQ`, unless it has its own.
    pub(crate) fn weighted(&self, command: &Command) -> Command {
        match self.weight.as_ref().filter(|_| !command.has(&fields::FREQUENCY)) {
            Some(weight) => command.clone().with(&fields::FREQUENCY, Value::Name(weight.clone())),
            None => command.clone(),
        }
    }

    /// Refuses an analysis that would ignore the standing weight.
    pub(crate) fn check_weight(&self, command: &Command) -> Result<()> {
        let spec = command.spec();
        let needs_it = matches!(spec.role, Role::Summary | Role::Model)
            && spec.menu != Menu::Teaching
            && !UNWEIGHTED.contains(&spec.keyword);
        match &self.weight {
            Some(weight) if needs_it && !command.has(&fields::FREQUENCY) => {
                Err(Error::new(format!(
                    "{} cannot weight the cases by {weight}. Put WEIGHT OFF before it.",
                    spec.keyword
                )))
            }
            _ => Ok(()),
        }
    }
}
