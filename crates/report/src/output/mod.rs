//! Reports as files. JSON and CSV list the tables at full precision, for programs. The other
//! formats are for readers, and each renders the same `outline`.

mod apa;
mod clipboard;
mod csv;
mod docx;
mod grid;
mod html;
mod json;
mod latex;
mod markdown;
mod outline;
#[cfg(test)]
mod tests;
pub(crate) mod tex;
mod text;

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

pub use clipboard::{CLIPBOARD_ROWS, Clipping, clip_table};
pub use outline::{DOCUMENT_ROWS, Picture, printed_size};

use crate::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OutputFormat {
    Text,
    Json,
    Html,
    Markdown,
    Csv,
    Latex,
    Docx,
}

impl OutputFormat {
    pub const ALL: [Self; 7] =
        [Self::Text, Self::Json, Self::Html, Self::Markdown, Self::Csv, Self::Latex, Self::Docx];

    /// The word for it on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Latex => "latex",
            other => other.extension(),
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Json => "json",
            Self::Html => "html",
            Self::Markdown => "md",
            Self::Csv => "csv",
            Self::Latex => "tex",
            Self::Docx => "docx",
        }
    }

    /// The format with this name or extension.
    pub fn named(word: &str) -> Option<Self> {
        let word = word.to_ascii_lowercase();
        Self::ALL.into_iter().find(|format| format.name() == word || format.extension() == word)
    }
}

/// One analysis of a document. Its sections are written if they have been computed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub report: Report,
    /// The user's own notes, as plain text.
    pub notes: String,
    /// The commands that changed the data since the entry before.
    pub data_steps: Vec<String>,
}

impl From<Report> for Entry {
    fn from(report: Report) -> Self {
        Self { report, notes: String::new(), data_steps: Vec::new() }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Document<'a> {
    pub title: &'a str,
    pub entries: &'a [Entry],
    /// Whether tables follow APA style.
    pub apa: bool,
    /// Where the caller writes the [`pictures`](Self::pictures) as SVG, for Markdown to link to.
    pub chart_folder: Option<&'a str>,
    /// Each of the pictures as PNG, for DOCX and Markdown to hold. Without them, DOCX holds SVG.
    pub pngs: &'a [Vec<u8>],
}

impl Document<'_> {
    /// Writes in many small pieces, so give it a buffered writer.
    pub fn write(&self, format: OutputFormat, out: &mut dyn Write) -> io::Result<()> {
        match format {
            OutputFormat::Text => text::write(self, out),
            OutputFormat::Json => json::write(self, out),
            OutputFormat::Html => html::write(self, out),
            OutputFormat::Markdown => markdown::write(self, out),
            OutputFormat::Csv => csv::write(self, out),
            OutputFormat::Latex => latex::write(self, out),
            OutputFormat::Docx => docx::write(self, out),
        }
    }
}

/// Every note in a report, wherever it stands.
fn notes(report: &Report) -> impl Iterator<Item = &crate::Note> {
    let within = report.blocks().filter_map(|block| match block {
        crate::Block::Note(note) => Some(note),
        _ => None,
    });
    report.notes.iter().chain(within)
}

/// The keys of a table's columns. `row` is taken by the rows' own keys.
fn column_keys(table: &crate::Table) -> Vec<String> {
    let key = |heading: &crate::Heading| {
        let mut key = heading.key.clone();
        if key == "row" {
            while table.headings.iter().any(|other| other.key == key) {
                key.push('_');
            }
        }
        key
    };
    table.headings.iter().map(key).collect()
}
