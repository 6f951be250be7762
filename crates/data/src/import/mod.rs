//! From a file's bytes to a table, with an account of how it was read.

mod options;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use options::{IMPORT_OPTIONS, ImportOption, ImportOptions};

use crate::{Column, Table, number};

#[derive(Clone, Debug)]
pub struct Import {
    pub table: Table,
    pub reading: Reading,
    pub notes: Vec<Note>,
}

/// How a file was read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// Such as "Delimited text" or "SPSS".
    pub format: String,
    /// The options that bear on this file, with the values taken.
    pub settings: Vec<Setting>,
    /// A workbook's sheets.
    pub sheets: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub key: String,
    pub value: String,
}

/// Something that the user should know about the import.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub text: String,
    pub fix: Option<Fix>,
}

/// A one-click remedy; `label` is the button's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fix {
    /// Run this command before the analyses.
    Command { label: String, command: String },
    /// Read the file again with this option.
    Option {
        label: String,
        key: String,
        value: String,
    },
}

/// The note as a terminal shows it, with the fix as a command or a flag.
impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.text)?;
        self.fix
            .iter()
            .try_for_each(|fix| write!(formatter, " {fix}"))
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Fix::Command { label, command } => write!(formatter, "{label}: {command}"),
            Fix::Option { label, key, value } if value.chars().all(char::is_alphanumeric) => {
                write!(formatter, "{label}: --{key} {value}")
            }
            Fix::Option { label, key, value } => write!(formatter, "{label}: --{key} {value:?}"),
        }
    }
}

/// Why a file was refused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportError {
    pub message: String,
    /// An option under which the file may be readable.
    pub fix: Option<Fix>,
}

impl ImportError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            fix: None,
        }
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.message)?;
        self.fix
            .iter()
            .try_for_each(|fix| write!(formatter, " {fix}"))
    }
}

impl std::error::Error for ImportError {}

/// Reads a file or pasted cells. The format is told from the bytes; `name` only helps a refusal.
pub fn import(_name: &str, bytes: &[u8], _options: &ImportOptions) -> Result<Import, ImportError> {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.lines().map(|line| {
        line.split(',')
            .map(|cell| cell.trim_matches('"'))
            .collect::<Vec<_>>()
    });
    let names = lines
        .next()
        .ok_or_else(|| ImportError::new("The file is empty."))?;
    let rows: Vec<Vec<&str>> = lines.collect();
    let column = |(index, name): (usize, &str)| {
        let cells = rows.iter().map(|row| {
            row.get(index)
                .copied()
                .filter(|&cell| cell != "NA")
                .unwrap_or("")
        });
        let numbers = cells.clone().map(|cell| {
            if cell.is_empty() {
                Some(f64::NAN)
            } else {
                number::parse(cell)
            }
        });
        match numbers.collect() {
            Some(values) => Column::number(name, values),
            None => Column::text(name, cells),
        }
    };
    let table = Table::new(names.into_iter().enumerate().map(column).collect());
    Ok(Import {
        table,
        reading: Reading::default(),
        notes: Vec::new(),
    })
}
