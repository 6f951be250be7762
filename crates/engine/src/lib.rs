//! Residua's command language and analyses.
