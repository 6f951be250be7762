//! What a command is given to run on.

use std::collections::BTreeMap;
use std::rc::Rc;

use residua_data::{Column, Table};

use crate::language::{Command, Field};
use crate::{Dataset, Error, Model, Output, Result};

/// Called with the fraction done, from 0 to 1.
pub type Progress = Rc<dyn Fn(f64)>;

pub struct Context<'a> {
    pub command: &'a Command,
    pub data: &'a Rc<Dataset>,
    /// For a follow-up command: the model that it follows, and what that gave.
    pub followed: Option<(&'a Earlier, &'a Output)>,
    /// For a command that refers to other analyses: those before it.
    pub earlier: &'a [Earlier],
    /// For a command that reads a second file: the data commands before it.
    pub preparation: &'a [Earlier],
    /// Second data files, by name.
    pub files: &'a BTreeMap<String, Table>,
    pub progress: &'a Progress,
}

/// An analysis earlier in the script, and the data that it saw.
#[derive(Clone)]
pub struct Earlier {
    /// Its place among the analyses, from 1.
    pub number: usize,
    pub command: Command,
    pub data: Rc<Dataset>,
}

impl PartialEq for Earlier {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
            && self.command == other.command
            && Rc::ptr_eq(&self.data, &other.data)
    }
}

impl<'a> Context<'a> {
    /// The column that a field names, if it is set.
    pub fn column(&self, field: &Field) -> Result<Option<&'a Column>> {
        self.command.name(field).map(|name| self.data.column(name)).transpose()
    }

    pub fn columns(&self, field: &Field) -> Result<Vec<&'a Column>> {
        self.data.columns(self.command.names(field))
    }

    /// The model that a follow-up command follows.
    pub fn model(&self) -> Result<&'a Rc<dyn Model>> {
        let keyword = self.command.spec().keyword;
        let (earlier, output) = self.followed.ok_or_else(|| {
            Error::new(format!("{keyword} needs a model before it, such as REGRESS y x."))
        })?;
        output.model.as_ref().ok_or_else(|| {
            Error::new(format!(
                "{keyword} cannot follow this {}: it leaves no model of cases.",
                earlier.command.spec().keyword
            ))
        })
    }

    /// The same surroundings for another command, on other data.
    pub fn with<'b>(&'b self, command: &'b Command, data: &'b Rc<Dataset>) -> Context<'b> {
        Context { command, data, ..*self }
    }
}
