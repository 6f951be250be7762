//! The seven transformations: their letters, their words and their algebra.

use residua_core::transform::{LADDER, Transform};
use residua_report::{Expr, Operator};

use crate::language::Choice;

/// The two searches, the rungs of [`LADDER`] in its order, and the robust fit.
pub const CHOICES: [Choice; 10] = [
    Choice::new("L", "find the best").or(&["BEST", "LIKELIHOOD"]),
    Choice::new("A", "highest r²").or(&["AUTO", "AUTOMATIC"]),
    Choice::new("B", "reciprocal").or(&["INVERSE"]),
    Choice::new("C", "reciprocal square root").or(&["INVSQRT"]),
    Choice::new("D", "reciprocal fourth root").or(&["INVROOT4"]),
    Choice::new("E", "logarithm").or(&["LOG", "LN"]),
    Choice::new("F", "fourth root").or(&["ROOT4"]),
    Choice::new("G", "square root").or(&["SQRT", "ROOT"]),
    Choice::new("H", "none"),
    Choice::new("I", "robust fit").or(&["ROBUST"]),
];
const FIRST_RUNG: usize = 2;

pub fn is_search(code: &str) -> bool {
    CHOICES[..FIRST_RUNG].iter().any(|choice| choice.code == code)
}

/// The powers that a code stands for: all of them for a search.
pub fn of_code(code: &str) -> Vec<f64> {
    LADDER.into_iter().filter(|&power| is_search(code) || choice(power).code == code).collect()
}

pub fn choice(power: f64) -> &'static Choice {
    &CHOICES[FIRST_RUNG + LADDER.iter().position(|rung| *rung == power).unwrap_or(LADDER.len() - 1)]
}

/// The transformation of `value`, written out.
pub fn forward(transform: Transform, value: Expr) -> Expr {
    let value = value.shifted(transform.shift);
    match transform.power {
        0.0 => Expr::call("log", value),
        power => raised(value, power),
    }
}

/// What has this transformation, written out.
pub fn backward(transform: Transform, transformed: Expr) -> Expr {
    match transform.power {
        0.0 => Expr::call("exp", transformed),
        power => raised(transformed, 1.0 / power),
    }
    .shifted(-transform.shift)
}

fn raised(value: Expr, power: f64) -> Expr {
    match power {
        _ if power < 0.0 => Expr::Number(1.0).binary(Operator::Divide, raised(value, -power)),
        1.0 => value,
        0.5 => Expr::call("sqrt", value),
        _ => value.binary(Operator::Power, Expr::Number(power)),
    }
}
