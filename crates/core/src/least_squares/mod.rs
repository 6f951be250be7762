//! Linear least squares by Householder QR: the one solver behind every model.
//!
//! A [`Design`] borrows the data. Fitting it streams the rows once into a small triangular
//! [`Factor`], from which the [`Fit`] and all its sums of squares follow. Residuals and leverages
//! are further passes, made only when asked for.
//!
//! Coefficients are numbered from 0, the intercept first if there is one.
//!
//! ```
//! use residua_core::least_squares::Design;
//!
//! let (x, y) = ([1.0, 2.0, 3.0, 4.0], [3.0, 5.0, 7.0, 9.0]);
//! let fit = Design::new([&x[..]], &y).fit().unwrap();
//! assert_eq!(fit.coefficients(), [Some(1.0), Some(2.0)]);
//! ```

mod accumulator;
mod collinearity;
mod covariance;
mod design;
mod factor;
mod fit;
mod householder;
mod leverage;
mod rows;
mod solve;

pub use accumulator::Accumulator;
pub use collinearity::Dimension;
pub(crate) use collinearity::orthogonalise;
pub use covariance::Covariance;
pub use design::{Column, Design, FitError, PreciseColumn, powers};
pub use factor::{Factor, NotPositiveDefinite};
pub use fit::{Fit, TermTest};
pub(crate) use householder::blocks;
pub use rows::Prediction;
