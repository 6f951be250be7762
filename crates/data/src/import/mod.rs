//! From a file's bytes to a table, with an account of how it was read.

mod account;
mod cells;
#[cfg_attr(not(feature = "encodings"), path = "decode_utf8.rs")]
mod decode;
mod foreign;
#[cfg(any(feature = "spss", feature = "stata"))]
mod labelled;
mod names;
mod options;
mod sentinel;
#[cfg(feature = "spreadsheets")]
mod spreadsheet;
#[cfg(feature = "spss")]
mod spss;
#[cfg(feature = "stata")]
mod stata;
mod text;

use std::fmt;

use serde::{Deserialize, Serialize};

#[cfg(feature = "encodings")]
pub use decode::decode_text;
pub use options::{IMPORT_OPTIONS, ImportOption, ImportOptions};
pub use sentinel::missing_code_notes;
pub use text::pasted_cells;

use crate::{Table, limits};
use account::Account;
pub(crate) use cells::{case_may_matter, is_missing_number};

#[derive(Clone, Debug, Serialize, Deserialize)]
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
    Option { label: String, key: String, value: String },
}

impl Fix {
    fn option(label: &str, key: &str, value: impl ToString) -> Self {
        Fix::Option { label: label.into(), key: key.into(), value: value.to_string() }
    }
}

/// The note as a terminal shows it, with the fix as a command or a flag.
impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.text)?;
        self.fix.iter().try_for_each(|fix| write!(formatter, " {fix}"))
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

const NO_READER: &str = "The readers for this kind of file are not loaded.";

/// Why a file was refused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportError {
    pub message: String,
    /// An option under which the file may be readable.
    pub fix: Option<Fix>,
}

impl ImportError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), fix: None }
    }

    #[cfg(not(all(feature = "spreadsheets", feature = "spss", feature = "stata")))]
    fn no_reader() -> Self {
        Self::new(NO_READER)
    }

    /// Whether a build with the feature `all-formats` might read the file.
    pub fn needs_all_formats(&self) -> bool {
        self.message == NO_READER
    }

    fn offering(self, label: &str, key: &str, value: impl ToString) -> Self {
        Self { fix: Some(Fix::option(label, key, value)), ..self }
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.message)?;
        self.fix.iter().try_for_each(|fix| write!(formatter, " {fix}"))
    }
}

impl std::error::Error for ImportError {}

/// A family of files with one reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Text,
    Spreadsheet,
    Spss,
    Stata,
}

impl Format {
    /// Tells the format from a file's first four bytes or more, whatever its name claims.
    fn of(bytes: &[u8]) -> Format {
        match bytes {
            [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => Format::Spreadsheet,
            [b'$', b'F', b'L', b'2' | b'3', ..] => Format::Spss,
            // Before release 117: the release, the byte order, and a 1.
            [b'<', b's', b't', b'a', ..] | [102..=115, 0..=2, 1, ..] => Format::Stata,
            _ => Format::Text,
        }
    }
}

/// Refuses a file that is too large, which callers can ask before they load it.
pub fn check_file_size(bytes: u64) -> Result<(), ImportError> {
    if bytes <= limits::FILE_BYTES as u64 {
        return Ok(());
    }
    let (size, limit) = (bytes.div_ceil(1_000_000), limits::FILE_BYTES / 1_000_000);
    Err(ImportError::new(format!("The file is {size} MB; the limit is {limit} MB.")))
}

/// Reads a file or pasted cells. The format is told from the bytes; `name` only helps a refusal.
pub fn import(name: &str, bytes: &[u8], options: &ImportOptions) -> Result<Import, ImportError> {
    check_file_size(bytes.len() as u64)?;
    let mut account = Account::new(options);
    let columns = match Format::of(bytes) {
        Format::Text => {
            let text = decode::text(bytes, &mut account)?;
            foreign::refuse(name, &text)?;
            text::read(&text, &mut account)?
        }
        #[cfg(feature = "spreadsheets")]
        Format::Spreadsheet => spreadsheet::read(bytes, &mut account)?,
        #[cfg(feature = "spss")]
        Format::Spss => spss::read(bytes, &mut account)?,
        #[cfg(feature = "stata")]
        Format::Stata => stata::read(bytes, &mut account)?,
        #[cfg(not(all(feature = "spreadsheets", feature = "spss", feature = "stata")))]
        _ => return Err(ImportError::no_reader()),
    };
    let table = Table::new(columns);
    if table.row_count() == 0 {
        account.note("The file has column names but no rows of data.".into(), None);
    }
    account.notes.extend(missing_code_notes(&table));
    Ok(account.close(table))
}
