//! Residua's data table and the file formats that it is read from.

mod column;
pub mod date;
mod edit;
pub mod export;
mod import;
mod interner;
pub mod limits;
mod name;
pub mod number;
mod table;

pub use column::{Column, Kind, Level, NO_LEVEL};
pub use edit::{Edit, EditError};

#[cfg(feature = "encodings")]
pub use import::decode_text;
pub use import::{
    Fix, IMPORT_OPTIONS, Import, ImportError, ImportOption, ImportOptions, Note, Reading, Setting,
    check_file_size, import, missing_code_notes, pasted_cells,
};
pub use name::quote_name;
pub use table::Table;
