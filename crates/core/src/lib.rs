//! Regression and curve fitting on plain numbers, without the standard library.
//!
//! Inputs are finite unless a function says otherwise: the caller leaves out incomplete rows.
//! Sums are taken in a fixed order and without fused multiply-add, so every platform gives the
//! same bits.

#![no_std]

extern crate alloc;

pub mod correlation;
pub mod distributions;
pub mod double;
pub mod formula;
pub mod influence;
pub mod least_squares;
pub mod random;
pub mod residual_tests;
pub mod robust;
pub mod selection;
pub mod smooth;
pub mod summary;
pub mod transform;
pub mod vector;

/// Told the fraction of a long computation that is done, from 0 to 1.
pub type Progress<'a> = &'a dyn Fn(f64);
