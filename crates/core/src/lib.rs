//! Regression and curve fitting on plain numbers, without the standard library.

#![no_std]

extern crate alloc;

pub mod formula;
