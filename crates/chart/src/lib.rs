//! Residua's charts, drawn on any plotters backend.
