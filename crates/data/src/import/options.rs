//! The choices that can be made about how a file is read, declared once for flags and controls.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ImportError;

/// One choice about reading a file. Left unset, or set to `auto`, it is worked out from the file.
#[derive(Debug)]
pub struct ImportOption {
    /// Also the name of the command line's flag.
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// Values, each with its label.
    pub choices: &'static [(&'static str, &'static str)],
    /// Whether values other than `choices` are taken.
    pub open: bool,
}

pub const IMPORT_OPTIONS: &[ImportOption] = &[
    ImportOption {
        key: "sheet",
        label: "Sheet",
        help: "The sheet of a workbook, by name or number",
        choices: &[],
        open: true,
    },
    ImportOption {
        key: "encoding",
        label: "Encoding",
        help: "How the file's bytes stand for letters; any name that browsers know",
        choices: &[
            ("UTF-8", "Unicode (UTF-8)"),
            ("UTF-16LE", "Unicode (UTF-16)"),
            ("UTF-16BE", "Unicode (UTF-16, big-endian)"),
            ("windows-1252", "Western (Windows)"),
            ("macintosh", "Western (Mac)"),
            ("windows-1250", "Central European"),
            ("windows-1257", "Baltic"),
            ("windows-1251", "Cyrillic"),
            ("windows-1253", "Greek"),
            ("windows-1254", "Turkish"),
            ("windows-1255", "Hebrew"),
            ("windows-1256", "Arabic"),
            ("Shift_JIS", "Japanese"),
            ("GBK", "Chinese, simplified"),
            ("Big5", "Chinese, traditional"),
            ("EUC-KR", "Korean"),
        ],
        open: true,
    },
    ImportOption {
        key: "separator",
        label: "Separator",
        help: "What stands between the cells of a line: a name from the list, or the character itself",
        choices: &[
            ("comma", "Comma"),
            ("semicolon", "Semicolon"),
            ("tab", "Tab"),
            ("bar", "Vertical bar"),
            ("spaces", "Spaces"),
            ("aligned", "Aligned columns"),
            ("none", "None (one column)"),
        ],
        open: true,
    },
    ImportOption {
        key: "quote",
        label: "Quotes",
        help: "The mark around cells that hold a separator or a line break",
        choices: &[("double", "Double"), ("single", "Single"), ("none", "None")],
        open: false,
    },
    ImportOption {
        key: "skip",
        label: "Lines above the table",
        help: "How many lines at the top to leave out",
        choices: &[],
        open: true,
    },
    ImportOption {
        key: "header",
        label: "First row",
        help: "Whether the table's first row holds the column names",
        choices: &[("yes", "Column names"), ("no", "Data")],
        open: false,
    },
    ImportOption {
        key: "footer",
        label: "Rows below the table",
        help: "How many rows at the bottom to leave out, not counting empty ones",
        choices: &[],
        open: true,
    },
    ImportOption {
        key: "overlong",
        label: "Rows with too many cells",
        help: "What to do with a row that has more cells than the table has columns",
        choices: &[("refuse", "Refuse the file"), ("blank", "Read as missing")],
        open: false,
    },
    ImportOption {
        key: "decimal",
        label: "Decimal mark",
        help: "The decimal mark; the other of point and comma then groups thousands",
        choices: &[("point", "Point (1,234.5)"), ("comma", "Comma (1.234,5)")],
        open: false,
    },
    ImportOption {
        key: "dates",
        label: "Dates",
        help: "The order of a date such as 03/04/24",
        choices: &[("dmy", "Day first"), ("mdy", "Month first"), ("ymd", "Year first")],
        open: false,
    },
    ImportOption {
        key: "levels",
        label: "Similar words",
        help: "Whether words that differ only in case or spacing are one level",
        choices: &[("merge", "One level"), ("exact", "Kept apart")],
        open: false,
    },
    ImportOption {
        key: "text",
        label: "Keep as text",
        help: "Columns to read exactly as written, separated by commas",
        choices: &[],
        open: true,
    },
];

/// The choices that the user has made, by key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ImportOptions(BTreeMap<String, String>);

impl ImportOptions {
    /// Sets one of [`IMPORT_OPTIONS`]; `auto` or nothing unsets it.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), ImportError> {
        let Some(option) = IMPORT_OPTIONS.iter().find(|option| option.key == key) else {
            return Err(ImportError::new(format!("There is no import option \"{key}\".")));
        };
        let choice = option.choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(value));
        if value.is_empty() || value == "auto" {
            self.0.remove(key);
        } else if choice.is_some() || option.open {
            self.0.insert(key.into(), choice.map_or(value, |choice| choice.0).into());
        } else {
            let choices: Vec<&str> = option.choices.iter().map(|choice| choice.0).collect();
            return Err(ImportError::new(format!(
                "{key} is one of {}, not \"{value}\".",
                choices.join(", ")
            )));
        }
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// An option whose value is a whole number.
    pub(super) fn count(&self, key: &str) -> Result<Option<usize>, ImportError> {
        let read = |text: &str| {
            text.trim()
                .parse()
                .map_err(|_| ImportError::new(format!("{key} is a whole number, not \"{text}\".")))
        };
        self.get(key).map(read).transpose()
    }
}
