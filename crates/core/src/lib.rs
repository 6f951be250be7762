//! Regression and curve fitting on plain numbers, without the standard library.
//!
//! Inputs are finite unless a function says otherwise: the caller leaves out incomplete rows.
//! Sums are taken in a fixed order and without fused multiply-add, so every platform gives the
//! same bits.

#![no_std]

extern crate alloc;

pub mod binary;
pub mod boxcox;
pub mod calibration;
pub mod components;
pub mod contingency;
pub mod correlation;
pub mod curves;
pub mod distributions;
pub mod double;
pub mod errors_in_both;
pub mod estimates;
pub mod formula;
pub mod influence;
pub mod least_squares;
pub mod nonlinear;
pub mod random;
pub mod reliability;
pub mod resample;
pub mod residual_tests;
pub mod ridge;
pub mod robust;
pub mod scalar;
pub mod selection;
pub mod simulation;
pub mod smooth;
pub mod summary;
pub mod transform;
pub mod two_stage;
pub mod vector;

/// Told the fraction of a long computation that is done, from 0 to 1.
pub type Progress<'a> = &'a dyn Fn(f64);
