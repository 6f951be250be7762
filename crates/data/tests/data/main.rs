//! The table, its edits and its readers, through the crate's public face.

mod cells;
mod edits;

mod formats;
mod layouts;
mod properties;
mod workbooks;

use residua_data::{Import, ImportError, ImportOptions, Table, import};

fn try_read(bytes: impl AsRef<[u8]>, choices: &[(&str, &str)]) -> Result<Import, ImportError> {
    let mut options = ImportOptions::default();
    for (key, value) in choices {
        options.set(key, value)?;
    }
    import("table.csv", bytes.as_ref(), &options)
}

fn read(bytes: impl AsRef<[u8]>) -> Import {
    try_read(&bytes, &[])
        .unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(bytes.as_ref())))
}

/// One column as `a|b|c`.
fn shown(table: &Table, name: &str) -> String {
    let column = table.column(name).unwrap_or_else(|| panic!("no {name} in {}", whole(table)));
    (0..column.len()).map(|row| column.cell_text(row)).collect::<Vec<_>>().join("|")
}

/// Every column, as `x=1|2 y=3|4`.
fn whole(table: &Table) -> String {
    table.names().map(|name| format!("{name}={}", shown(table, name))).collect::<Vec<_>>().join(" ")
}

fn notes(import: &Import) -> String {
    import.notes.iter().map(|note| format!("{note}\n")).collect()
}

/// Each case is a file, its table as [`whole`] prints it, and a piece of its notes ("" for none).
fn check(cases: &[(&str, &str, &str)]) {
    let mut faults = String::new();
    for (text, table, note) in cases {
        let (got, said) = match try_read(text, &[]) {
            Ok(import) => (whole(&import.table), notes(&import)),
            Err(error) => ("refused".into(), error.to_string()),
        };
        if got != *table || !said.contains(note) || said.is_empty() != note.is_empty() {
            faults += &format!("{text:?}\n  gave {got}\n  said {said}\n");
        }
    }
    assert!(faults.is_empty(), "{faults}");
}
