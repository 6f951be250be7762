//! Residua's command language and analyses.

pub use residua_examples as examples;
