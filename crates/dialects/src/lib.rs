//! Translates SPSS, Minitab and IDAMS syntax into Residua's commands.
//!
//! A translator reads the names and kinds of the loaded columns and computes nothing. It takes in
//! the whole script before any of it runs, so a refusal leaves no half-finished work.

mod formula;
mod idams;
mod minitab;
mod model;
mod recognise;
mod script;
mod spss;
mod words;

use std::fmt;

use residua_engine::language::Statement;
use residua_engine::{Dataset, Result};
use serde::{Deserialize, Serialize};

use script::Script;

/// A longer text is refused: it is surely data, not a script.
const MAX_BYTES: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dialect {
    Spss,
    Minitab,
    Idams,
}

/// What a script became.
#[derive(Clone, Debug, PartialEq)]
pub struct Translation {
    /// Each span is of the source command that this one came from.
    pub statements: Vec<Statement>,
    pub remarks: Vec<Remark>,
}

/// Something that the reader should know about a line of the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    /// From 1.
    pub line: usize,
    pub text: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.text)
    }
}

impl Dialect {
    pub const ALL: [Self; 3] = [Self::Spss, Self::Minitab, Self::Idams];

    pub fn name(self) -> &'static str {
        match self {
            Self::Spss => "SPSS",
            Self::Minitab => "Minitab",
            Self::Idams => "IDAMS",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|dialect| dialect.name().eq_ignore_ascii_case(name))
    }

    /// The dialect that a file's extension stands for.
    pub fn of_file(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "sps" => Some(Self::Spss),
            "mtb" => Some(Self::Minitab),
            "set" => Some(Self::Idams),
            _ => None,
        }
    }

    /// The commands that do to `data` what `source` would do in its own package. The span of an
    /// error is in `source`.
    pub fn translate(self, source: &str, data: &Dataset) -> Result<Translation> {
        if source.len() > MAX_BYTES {
            let message = format!("A script may have {} kB at most.", MAX_BYTES / 1000);
            return Err(residua_engine::Error::new(message));
        }
        let script = Script::new(source, data);
        match self {
            Self::Spss => spss::translate(script),
            Self::Minitab => minitab::translate(script),
            Self::Idams => idams::translate(script),
        }?
        .finish()
    }
}

/// The line, from 1, that holds the byte at `offset`.
pub fn line_of(source: &str, offset: usize) -> usize {
    words::lines(source).take_while(|line| line.start <= offset).count()
}
