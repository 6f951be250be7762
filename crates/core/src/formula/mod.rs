//! Numeric formulas over columns and parameters, with exact derivatives.
//!
//! A [`Formula`] is the tree; a [`Program`] is that tree, and the derivatives asked for, compiled
//! into steps that each work on a block of rows.

mod function;
mod program;

use alloc::{boxed::Box, vec::Vec};

pub use function::Function;
pub use program::{Block, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

impl Operator {
    /// A missing (NaN) operand always gives NaN, even in `x^0` and `1^x`.
    #[inline]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Power if right == 2.0 => left * left,
            Self::Power if left.is_nan() || right.is_nan() => f64::NAN,
            Self::Power => libm::pow(left, right),
        }
    }
}

/// An arithmetic expression. Rust's `+ - * /` build one from others.
#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Constant(f64),
    Column(usize),
    Parameter(usize),
    Negate(Box<Formula>),
    Call(Function, Box<Formula>),
    Binary(Operator, Box<Formula>, Box<Formula>),
}

impl Formula {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    pub fn pow(self, exponent: Self) -> Self {
        Self::binary(Operator::Power, self, exponent)
    }

    /// `function(self)`.
    pub fn through(self, function: Function) -> Self {
        Self::Call(function, Box::new(self))
    }

    /// The value in each of `rows` rows.
    pub fn evaluate(&self, columns: &[&[f64]], parameters: &[f64], rows: usize) -> Vec<f64> {
        let mut values = Vec::with_capacity(rows);
        Program::new(self, &[]).run(columns, parameters, rows, |block| {
            values.extend_from_slice(block.values());
        });
        values
    }

    /// Whether this node or any below it passes `test`.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Constant(_) | Self::Column(_) | Self::Parameter(_) => false,
                Self::Negate(inner) | Self::Call(_, inner) => inner.contains(test),
                Self::Binary(_, left, right) => left.contains(test) || right.contains(test),
            }
    }

    pub fn uses_any(&self, parameters: &[usize]) -> bool {
        self.contains(&|node| matches!(node, Self::Parameter(index) if parameters.contains(index)))
    }

    /// Whether the formula is g₀ + Σ θⱼ·gⱼ over these parameters, with no g depending on them.
    pub fn is_linear_in(&self, parameters: &[usize]) -> bool {
        let linear = |part: &Self| part.is_linear_in(parameters);
        let free = |part: &Self| !part.uses_any(parameters);
        match self {
            Self::Constant(_) | Self::Column(_) | Self::Parameter(_) => true,
            Self::Negate(inner) => linear(inner),
            Self::Call(..) | Self::Binary(Operator::Power, ..) => free(self),
            Self::Binary(Operator::Add | Operator::Subtract, a, b) => linear(a) && linear(b),
            Self::Binary(Operator::Multiply, a, b) if free(a) => linear(b),
            Self::Binary(Operator::Multiply | Operator::Divide, a, b) => free(b) && linear(a),
        }
    }
}

macro_rules! arithmetic {
    ($($name:ident $method:ident $operator:ident),*) => {$(
        impl core::ops::$name for Formula {
            type Output = Self;
            fn $method(self, right: Self) -> Self {
                Self::binary(Operator::$operator, self, right)
            }
        }
    )*};
}
arithmetic!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);

impl core::ops::Neg for Formula {
    type Output = Self;
    fn neg(self) -> Self {
        Self::Negate(Box::new(self))
    }
}

#[cfg(test)]
mod tests {
    use super::Formula::{Column, Constant, Parameter};
    use super::*;

    fn slope_at(formula: &Formula, x: f64, parameter: f64) -> f64 {
        let mut slope = f64::NAN;
        Program::new(formula, &[0]).run(&[&[x]], &[parameter], 1, |block| {
            slope = block.derivative(0)[0];
        });
        slope
    }

    #[test]
    fn derivatives_agree_with_central_differences() {
        let inner = || Parameter(0) * Column(0);
        let calls = Function::ALL.map(|function| inner().through(function));
        let others = [
            inner().pow(Parameter(0)),
            inner().pow(Constant(3.0)),
            -inner() / (Parameter(0) + Column(0)) - Parameter(0),
        ];
        for formula in calls.iter().chain(&others) {
            let at = |parameter| formula.evaluate(&[&[0.6]], &[parameter], 1)[0];
            let expected = (at(0.7 + 1e-6) - at(0.7 - 1e-6)) / 2e-6;
            let error = slope_at(formula, 0.6, 0.7) - expected;
            assert!(error.abs() < 1e-8, "{formula:?}");
        }
    }

    #[test]
    fn derivatives_take_their_limit_at_zero_and_on_overflow() {
        assert_eq!(slope_at(&Column(0).pow(Parameter(0)), 0.0, 0.5), 0.0);
        let root = (Parameter(0) * Column(0)).through(Function::Sqrt);
        assert_eq!(slope_at(&root, 0.0, 2.0), 0.0);
        let growth = (Parameter(0) * Column(0)).through(Function::Exp);
        let logistic = Constant(1.0) / (Constant(1.0) + growth);
        assert_eq!(slope_at(&logistic, 1000.0, 1.0), 0.0);
    }

    #[test]
    fn evaluates_across_blocks() {
        let x: Vec<f64> = (0..1500).map(f64::from).collect();
        let values = (Parameter(0) * Column(0) + Constant(1.0)).evaluate(&[&x], &[2.0], x.len());
        assert!(values.iter().zip(&x).all(|(y, x)| *y == 2.0 * x + 1.0));
        assert_eq!(values.len(), x.len());
    }

    #[test]
    fn finds_linear_parameters() {
        let formula = Parameter(0) * (Column(0) + Parameter(1)) / Parameter(2) + Parameter(3);
        assert!(formula.is_linear_in(&[0, 3]) && formula.is_linear_in(&[1, 3]));
        assert!(!formula.is_linear_in(&[0, 1]) && !formula.is_linear_in(&[2]));
    }
}
