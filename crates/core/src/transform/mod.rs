//! Power transformations of a variable, and the search for the pair that straightens a curve.

mod search;

pub use search::{Candidate, Search};

use crate::vector::{accurate_sum, sqrt_in_place};
use alloc::vec::Vec;
use libm::{exp, log, pow};

/// The seven powers, from the reciprocal to none; 0 stands for the logarithm.
pub const LADDER: [f64; 7] = [-1.0, -0.5, -0.25, 0.0, 0.25, 0.5, 1.0];

/// z = (v + shift)^power, or ln(v + shift) for power 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub power: f64,
    pub shift: f64,
}

impl Transform {
    pub const NONE: Self = Self { power: 1.0, shift: 0.0 };

    /// The power for data whose least value is `min`, shifted to start at 1 if it must be.
    pub fn new(power: f64, min: f64) -> Self {
        let needs_shift = power != 1.0 && (min < 0.0 || (power <= 0.0 && min == 0.0));
        Self { power, shift: if needs_shift { 1.0 - min } else { 0.0 } }
    }

    /// `None` outside the transformation's domain.
    pub fn apply(&self, value: f64) -> Option<f64> {
        let mut values = [value];
        self.apply_in_place(&mut values);
        (values[0].is_finite() && (self.power == 1.0 || value + self.shift >= 0.0))
            .then_some(values[0])
    }

    /// For values in the domain, such as those that chose the shift.
    pub fn apply_all(&self, values: &[f64]) -> Vec<f64> {
        let mut values = values.to_vec();
        self.apply_in_place(&mut values);
        values
    }

    fn apply_in_place(&self, values: &mut [f64]) {
        let Self { power, shift } = *self;
        let roots = match power.abs() {
            0.0 => return replace(values, |v| log(v + shift)),
            1.0 => 0,
            0.5 => 1,
            0.25 => 2,
            _ => return replace(values, |v| pow(v + shift, power)),
        };
        if shift != 0.0 {
            replace(values, |v| v + shift);
        }
        (0..roots).for_each(|_| sqrt_in_place(values));
        if power < 0.0 {
            replace(values, |v| 1.0 / v);
        }
    }

    /// The value that transforms to `z`; `None` if there is none.
    pub fn invert(&self, z: f64) -> Option<f64> {
        let mut values = [z];
        self.invert_in_place(&mut values);
        values[0].is_finite().then_some(values[0])
    }

    /// Back-transforms every value; the result is not finite where there is none.
    pub fn invert_in_place(&self, values: &mut [f64]) {
        let shift = self.shift;
        let positive = |z: f64| if z > 0.0 { z } else { f64::NAN };
        let square = |z: f64| z * z;
        match self.power {
            -1.0 => replace(values, |z| 1.0 / positive(z) - shift),
            -0.5 => replace(values, |z| 1.0 / square(positive(z)) - shift),
            -0.25 => replace(values, |z| 1.0 / square(square(positive(z))) - shift),
            0.0 => replace(values, |z| exp(z) - shift),
            0.25 => replace(values, |z| square(square(positive(z))) - shift),
            0.5 => replace(values, |z| square(positive(z)) - shift),
            1.0 => replace(values, |z| z - shift),
            power => replace(values, |z| pow(positive(z), 1.0 / power) - shift),
        }
    }

    /// Whether larger values become smaller, which swaps the ends of an interval.
    pub fn reverses_order(&self) -> bool {
        self.power < 0.0
    }

    /// Σ ln|dz/dv|, which makes likelihoods comparable across transformations of y.
    pub fn log_jacobian(&self, values: &[f64], frequencies: Option<&[f64]>) -> f64 {
        let n = crate::summary::total_weight(values.len(), frequencies);
        self.log_jacobian_from(n, || self.log_sum(values, frequencies))
    }

    fn log_sum(&self, values: &[f64], frequencies: Option<&[f64]>) -> f64 {
        accurate_sum(values, frequencies, |v| log(v + self.shift)).high
    }

    fn log_jacobian_from(&self, n: f64, log_sum: impl FnOnce() -> f64) -> f64 {
        match self.power {
            1.0 => 0.0,
            0.0 => -log_sum(),
            power => n * log(power.abs()) + (power - 1.0) * log_sum(),
        }
    }
}

#[inline]
fn replace(values: &mut [f64], function: impl Fn(f64) -> f64) {
    values.iter_mut().for_each(|value| *value = function(*value));
}
