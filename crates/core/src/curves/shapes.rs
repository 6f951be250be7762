//! The curves and their formulas.

use core::f64::consts::PI;

use crate::formula::Formula::{self, Column, Constant, Parameter};
use crate::formula::Function::{Exp, Log, Sin};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    Line,
    Quadratic,
    Cubic,
    Quartic,
    Exponential,
    ExponentialOffset,
    Power,
    Logarithmic,
    Reciprocal,
    Logistic3,
    Logistic4,
    DoseResponse,
    Gompertz,
    MichaelisMenten,
    Gaussian,
    GaussianBaseline,
    Sinusoid,
}

impl Curve {
    pub const ALL: [Self; 17] = [
        Self::Line,
        Self::Quadratic,
        Self::Cubic,
        Self::Quartic,
        Self::Exponential,
        Self::ExponentialOffset,
        Self::Power,
        Self::Logarithmic,
        Self::Reciprocal,
        Self::Logistic3,
        Self::Logistic4,
        Self::DoseResponse,
        Self::Gompertz,
        Self::MichaelisMenten,
        Self::Gaussian,
        Self::GaussianBaseline,
        Self::Sinusoid,
    ];

    /// The symbols of the formula's parameters, in order.
    pub fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Line | Self::Exponential | Self::Power | Self::Logarithmic | Self::Reciprocal => {
                &["a", "b"]
            }
            Self::Quadratic | Self::ExponentialOffset => &["a", "b", "c"],
            Self::Cubic => &["a", "b", "c", "d"],
            Self::Quartic => &["a", "b", "c", "d", "e"],
            Self::Logistic3 | Self::Gompertz => &["top", "rate", "middle"],
            Self::Logistic4 => &["bottom", "top", "rate", "middle"],
            Self::DoseResponse => &["bottom", "top", "hill", "ec50"],
            Self::MichaelisMenten => &["top", "k"],
            Self::Gaussian => &["height", "centre", "width"],
            Self::GaussianBaseline => &["height", "centre", "width", "base"],
            Self::Sinusoid => &["amplitude", "period", "phase", "base"],
        }
    }

    /// The formula in column 0. Curves with no location of their own measure x from `origin`.
    pub fn formula(self, origin: f64) -> Formula {
        let (x, p, one) = (|| Column(0), Parameter, || Constant(1.0));
        let shifted = || match origin {
            0.0 => x(),
            0.0.. => x() - Constant(origin),
            _ => x() + Constant(-origin),
        };
        let polynomial = |degree: u8| {
            let term = |power: u8| p(power.into()) * shifted().pow(Constant(power.into()));
            (2..=degree).map(term).fold(p(0) + p(1) * shifted(), |sum, term| sum + term)
        };
        let exponential = || p(0) * (p(1) * shifted()).through(Exp);
        let decay = |rate: usize| (-p(rate) * (x() - p(rate + 1))).through(Exp);
        let squared = |value: Formula| value.pow(Constant(2.0));
        let peak = || p(0) * (Constant(-0.5) * squared((x() - p(1)) / p(2))).through(Exp);
        match self {
            Self::Line => p(0) + p(1) * x(),
            Self::Quadratic => polynomial(2),
            Self::Cubic => polynomial(3),
            Self::Quartic => polynomial(4),
            Self::Exponential => exponential(),
            Self::ExponentialOffset => exponential() + p(2),
            Self::Power if origin > 0.0 => p(0) * (x() / Constant(origin)).pow(p(1)),
            Self::Power => p(0) * x().pow(p(1)),
            Self::Logarithmic => p(0) + p(1) * x().through(Log),
            Self::Reciprocal => p(0) + p(1) / x(),
            Self::Logistic3 => p(0) / (one() + decay(1)),
            Self::Logistic4 => p(0) + (p(1) - p(0)) / (one() + decay(2)),
            Self::DoseResponse => p(0) + (p(1) - p(0)) / (one() + (x() / p(3)).pow(-p(2))),
            Self::Gompertz => p(0) * (-decay(1)).through(Exp),
            Self::MichaelisMenten => p(0) * x() / (p(1) + x()),
            Self::Gaussian => peak(),
            Self::GaussianBaseline => peak() + p(3),
            Self::Sinusoid => {
                let angle = Constant(2.0) * Constant(PI) * shifted() / p(1) + p(2);
                p(0) * angle.through(Sin) + p(3)
            }
        }
    }
}
