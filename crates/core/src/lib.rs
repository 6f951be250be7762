//! Regression and curve fitting on plain numbers, without the standard library.

#![no_std]
