//! The largest input that is accepted. Anything past a limit is refused at once.

/// Bytes in one file.
pub const FILE_BYTES: usize = 1_000_000_000;
/// Bytes that a compressed file may unpack to.
pub const UNPACKED_BYTES: u64 = 2_000_000_000;
/// Bytes in one line of text.
pub const LINE_BYTES: usize = 10_000_000;
/// Rows times columns: 800 MB of values.
pub const CELLS: usize = 100_000_000;
/// Columns in a table; as many as Excel has.
pub const COLUMNS: usize = 16_384;

/// Says which limit a table of this shape would pass, if any.
pub fn check_shape(rows: usize, columns: usize) -> Result<(), String> {
    if columns > COLUMNS {
        Err(format!("The table has more columns than the limit of {COLUMNS}."))
    } else if rows.saturating_mul(columns.max(1)) > CELLS {
        Err(format!(
            "The table has {rows} rows of {columns} columns; the limit is {} million cells.",
            CELLS / 1_000_000
        ))
    } else {
        Ok(())
    }
}

#[cfg(any(feature = "spreadsheets", feature = "spss"))]
pub(crate) fn check_unpacked(bytes: u64) -> Result<(), String> {
    match bytes > UNPACKED_BYTES {
        true => Err(format!(
            "The file unpacks to more than the limit of {} MB.",
            UNPACKED_BYTES / 1_000_000
        )),
        false => Ok(()),
    }
}
