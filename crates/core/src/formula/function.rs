//! The functions of one argument that a formula may call.

use core::f64::consts::{FRAC_2_SQRT_PI, LN_2, LN_10};

/// A function of one number. Angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Function {
    Log,
    Log10,
    Log2,
    Exp,
    Sqrt,
    Abs,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Erf,
    Sign,
    Floor,
    Ceil,
    Round,
}

impl Function {
    pub const ALL: [Self; 20] = [
        Self::Log,
        Self::Log10,
        Self::Log2,
        Self::Exp,
        Self::Sqrt,
        Self::Abs,
        Self::Sin,
        Self::Cos,
        Self::Tan,
        Self::Asin,
        Self::Acos,
        Self::Atan,
        Self::Sinh,
        Self::Cosh,
        Self::Tanh,
        Self::Erf,
        Self::Sign,
        Self::Floor,
        Self::Ceil,
        Self::Round,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Log => "log",
            Self::Log10 => "log10",
            Self::Log2 => "log2",
            Self::Exp => "exp",
            Self::Sqrt => "sqrt",
            Self::Abs => "abs",
            Self::Sin => "sin",
            Self::Cos => "cos",
            Self::Tan => "tan",
            Self::Asin => "asin",
            Self::Acos => "acos",
            Self::Atan => "atan",
            Self::Sinh => "sinh",
            Self::Cosh => "cosh",
            Self::Tanh => "tanh",
            Self::Erf => "erf",
            Self::Sign => "sign",
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::Round => "round",
        }
    }

    /// Finds a function by its name in any case, or by a common synonym such as `ln`.
    pub fn named(name: &str) -> Option<Self> {
        let synonyms = [
            ("ln", Self::Log),
            ("arcsin", Self::Asin),
            ("arccos", Self::Acos),
            ("arctan", Self::Atan),
        ];
        let names = Self::ALL.map(|function| (function.name(), function));
        names
            .into_iter()
            .chain(synonyms)
            .find_map(|(known, function)| known.eq_ignore_ascii_case(name).then_some(function))
    }

    /// The value at `x`: NaN or infinite outside the function's domain.
    #[inline]
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::Log => libm::log(x),
            Self::Log10 => libm::log10(x),
            Self::Log2 => libm::log2(x),
            Self::Exp => libm::exp(x),
            Self::Sqrt => crate::vector::sqrt(x),
            Self::Abs => x.abs(),
            Self::Sin => libm::sin(x),
            Self::Cos => libm::cos(x),
            Self::Tan => libm::tan(x),
            Self::Asin => libm::asin(x),
            Self::Acos => libm::acos(x),
            Self::Atan => libm::atan(x),
            Self::Sinh => libm::sinh(x),
            Self::Cosh => libm::cosh(x),
            Self::Tanh => libm::tanh(x),
            Self::Erf => libm::erf(x),
            Self::Sign if x == 0.0 => 0.0,
            Self::Sign => x.signum(),
            Self::Floor => libm::floor(x),
            Self::Ceil => libm::ceil(x),
            Self::Round => libm::round(x),
        }
    }

    /// The derivative at `x`, where the function's value is `value`.
    #[inline]
    pub(super) fn slope(self, x: f64, value: f64) -> f64 {
        match self {
            Self::Log => 1.0 / x,
            Self::Log10 => 1.0 / (x * LN_10),
            Self::Log2 => 1.0 / (x * LN_2),
            Self::Exp => value,
            Self::Sqrt => 0.5 / value,
            Self::Abs => Self::Sign.apply(x),
            Self::Sin => libm::cos(x),
            Self::Cos => -libm::sin(x),
            Self::Tan => 1.0 + value * value,
            Self::Asin => 1.0 / libm::sqrt((1.0 - x) * (1.0 + x)),
            Self::Acos => -Self::Asin.slope(x, value),
            Self::Atan => 1.0 / (1.0 + x * x),
            Self::Sinh => libm::cosh(x),
            Self::Cosh => libm::sinh(x),
            Self::Tanh => {
                let cosh = libm::cosh(x);
                1.0 / (cosh * cosh)
            }
            Self::Erf => FRAC_2_SQRT_PI * libm::exp(-x * x),
            Self::Sign | Self::Floor | Self::Ceil | Self::Round => 0.0,
        }
    }
}
