//! Seeded simulations of the curves and of the models beyond least squares. Their agreement with R
//! is tested through the commands, in the engine's tests.

mod binary;
mod curves;
mod nonlinear;
