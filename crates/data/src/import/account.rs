//! The record that readers keep of their choices, and of what the user should be told.

use super::{Fix, IMPORT_OPTIONS, Import, ImportOptions, Note, Reading, Setting};
use crate::Table;

pub(super) struct Account<'a> {
    pub options: &'a ImportOptions,
    pub reading: Reading,
    pub notes: Vec<Note>,
}

impl<'a> Account<'a> {
    pub fn new(options: &'a ImportOptions) -> Self {
        Self { options, reading: Reading::default(), notes: Vec::new() }
    }

    pub fn note(&mut self, text: String, fix: Option<Fix>) {
        self.notes.push(Note { text, fix });
    }

    /// Records the value taken for an option, unless one is recorded already.
    pub fn took(&mut self, key: &str, value: impl ToString) {
        if !self.reading.settings.iter().any(|setting| setting.key == key) {
            self.reading.settings.push(Setting { key: key.into(), value: value.to_string() });
        }
    }

    /// The fix that adds a column to those read exactly as written.
    pub fn keep_as_text(&self, name: &str) -> Option<Fix> {
        let names =
            self.options.get("text").map_or(name.into(), |others| format!("{others},{name}"));
        Some(Fix::option("Keep it as written", "text", names))
    }

    pub fn is_kept_as_text(&self, name: &str) -> bool {
        let listed = |list: &str| format!(",{},", list.replace(", ", ",").trim().to_lowercase());
        self.options.get("text").is_some_and(|names| listed(names).contains(&listed(name)))
    }

    pub fn close(mut self, table: Table) -> Import {
        let place =
            |setting: &Setting| IMPORT_OPTIONS.iter().position(|option| option.key == setting.key);
        self.reading.settings.sort_by_key(place);
        Import { table, reading: self.reading, notes: self.notes }
    }
}

/// "1 row", "2 rows".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A short, one-line quotation from the file.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 50;
    let start: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("\"{start}{}\"", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// How many examples a note gives.
pub(super) const EXAMPLES: usize = 5;

/// The first few of `total` things.
pub(super) fn listed(examples: impl IntoIterator<Item = String>, total: usize) -> String {
    let shown: Vec<String> = examples.into_iter().take(EXAMPLES).collect();
    match total.saturating_sub(shown.len()) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
