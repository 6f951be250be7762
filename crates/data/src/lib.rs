//! Residua's data table and the file formats that it is read from.
