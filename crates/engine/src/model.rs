//! What every fitted model offers to the commands that follow it.

use std::any::Any;

use residua_core::least_squares::Covariance;
use residua_data::{Column, Table};
use residua_report::Expr;

use crate::{Result, Sample};

/// A command that needs more than this downcasts to the model's own type.
pub trait Model: Any {
    /// What is predicted, in the units of [`Model::predict`].
    fn response(&self) -> Expr;

    /// The rows that were fitted.
    fn sample(&self) -> &Sample;

    /// The columns that a prediction needs, holding the rows that were fitted.
    fn inputs(&self) -> &[Column];

    /// A prediction for each row of a table that has the columns of [`Model::inputs`].
    fn predict(&self, table: &Table) -> Result<Vec<Prediction>>;

    /// The coverage of the intervals, as a fraction.
    fn level(&self) -> f64;

    fn parameters(&self) -> Option<Parameters>;
}

/// NaN stands for whatever is undefined.
#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    pub value: f64,
    /// The interval for the mean response.
    pub confidence: (f64, f64),
    /// The interval for one new case.
    pub individual: (f64, f64),
}

impl Prediction {
    /// Transformed back to the response's own units, lower below upper.
    pub fn restored(self, scale: residua_core::transform::Transform) -> Self {
        let restore = |value: f64| scale.invert(value).unwrap_or(f64::NAN);
        let interval = |(low, high): (f64, f64)| match scale.reverses_order() {
            true => (restore(high), restore(low)),
            false => (restore(low), restore(high)),
        };
        Self {
            value: restore(self.value),
            confidence: interval(self.confidence),
            individual: interval(self.individual),
        }
    }

    pub const UNDEFINED: Self = Self {
        value: f64::NAN,
        confidence: (f64::NAN, f64::NAN),
        individual: (f64::NAN, f64::NAN),
    };

    /// A value with standard error `se`, about which new cases have standard deviation `scatter`.
    pub fn around(value: f64, se: f64, scatter: f64, critical: f64) -> Self {
        let interval = |sd: f64| (value - critical * sd, value + critical * sd);
        let individual = interval(libm::hypot(se, scatter));
        if value.is_finite() {
            Self { value, confidence: interval(se), individual }
        } else {
            Self::UNDEFINED
        }
    }
}

pub struct Parameters {
    /// The keys of the coefficient table's rows.
    pub names: Vec<String>,
    pub estimates: Vec<f64>,
    /// Row by row.
    pub covariance: Vec<f64>,
    /// Infinite where the intervals are normal.
    pub df: f64,
}

impl Parameters {
    /// Leaves out those that have no estimate.
    pub fn new(names: &[String], values: &[Option<f64>], covariance: &Covariance, df: f64) -> Self {
        let kept = || (0..values.len()).filter(|&index| values[index].is_some());
        let row = |a: usize| kept().map(move |b| covariance.get(a, b).unwrap_or(0.0));
        Self {
            names: kept().map(|index| names[index].clone()).collect(),
            estimates: values.iter().flatten().copied().collect(),
            covariance: kept().flat_map(row).collect(),
            df,
        }
    }
}
