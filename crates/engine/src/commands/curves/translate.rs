//! Between expressions in names and the core's formulas in numbered columns and parameters.

use std::f64::consts::PI;

use residua_core::formula::{self, Formula, Function};
use residua_report::{Expr, Operator};

use crate::evaluate::{FUNCTIONS, arithmetic, constant};
use crate::{Error, Result};

/// `min`, `max` and `if` repeat an argument, so nesting them multiplies a formula's size.
const MOST_NODES: usize = 5000;

/// Turns an expression into a formula in `parameters`.
///
/// Each largest part that has no parameter becomes a column, so that it is computed once and may
/// use anything that `COMPUTE` can.
pub struct Translator<'a> {
    parameters: &'a [String],
    pub columns: Vec<Expr>,
    nodes: usize,
}

impl<'a> Translator<'a> {
    pub fn new(parameters: &'a [String]) -> Self {
        Self { parameters, columns: Vec::new(), nodes: 0 }
    }

    pub fn formula(&mut self, expr: &Expr) -> Result<Formula> {
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            return Err(Error::new(format!("A formula may come to {MOST_NODES} steps at most.")));
        }
        let names = expr.names();
        let is_parameter = |name: &&str| self.parameters.iter().any(|known| known == name);
        let reads_data = names.iter().any(|name| !is_parameter(name) && constant(name).is_none());
        let is_nullary = matches!(expr, Expr::Call(name, _) if name == "case");
        if is_nullary || (reads_data && !names.iter().any(is_parameter)) {
            if !self.columns.contains(expr) {
                self.columns.push(expr.clone());
            }
            return Ok(Formula::Column(self.columns.iter().take_while(|c| *c != expr).count()));
        }
        match expr {
            Expr::Number(value) => Ok(Formula::Constant(*value)),
            Expr::Name(name) => Ok(match self.parameters.iter().position(|known| known == name) {
                Some(index) => Formula::Parameter(index),
                None => Formula::Constant(constant(name).unwrap_or(f64::NAN)),
            }),
            Expr::Text(text) => Err(Error::about(
                text,
                format!(
                    "The text “{text}” can only be compared with a column, spelt in its own case."
                ),
            )),
            Expr::Negate(inner) => Ok(-self.formula(inner)?),
            Expr::Not(inner) => Ok(not(self.formula(inner)?)),
            Expr::Binary(operator, left, right) => {
                Ok(binary(*operator, self.formula(left)?, self.formula(right)?))
            }
            Expr::Call(name, arguments) => self.call(name, arguments),
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expr]) -> Result<Formula> {
        match (Function::named(name), name, arguments) {
            (Some(function), _, [argument]) => Ok(self.formula(argument)?.through(function)),
            (Some(_), ..) => Err(Error::about(name, format!("{name} takes one argument here."))),
            (_, "if", [condition, yes, no]) => Ok(truth(self.formula(condition)?)
                * self.formula(yes)?
                + not(self.formula(condition)?) * self.formula(no)?),
            (_, "min" | "max", [a, b]) => {
                let gap = (self.formula(a)? - self.formula(b)?).through(Function::Abs);
                let sum = self.formula(a)? + self.formula(b)?;
                Ok((if name == "max" { sum + gap } else { sum - gap }) * Formula::Constant(0.5))
            }
            _ if FUNCTIONS.iter().any(|(usage, _)| usage.split('(').next() == Some(name)) => {
                let message = format!("{name} cannot take a parameter in this way.");
                Err(Error::about(name, message))
            }
            _ => {
                let mut error = Error::unknown("function", name, Function::ALL.map(Function::name));
                error.message += &format!(" To multiply, write {name} * (…).");
                Err(error)
            }
        }
    }
}

/// 1 where the value is not 0.
fn truth(value: Formula) -> Formula {
    value.through(Function::Sign).through(Function::Abs)
}

fn not(value: Formula) -> Formula {
    Formula::Constant(1.0) - truth(value)
}

/// Comparisons are written as steps, which have a derivative everywhere but at the step.
fn binary(operator: Operator, left: Formula, right: Formula) -> Formula {
    let is_positive = |value: Formula| {
        (value.through(Function::Sign) * Formula::Constant(0.5)).through(Function::Ceil)
    };
    match (arithmetic(operator), operator) {
        (Some(operator), _) => Formula::binary(operator, left, right),
        (_, Operator::Greater) => is_positive(left - right),
        (_, Operator::Less) => is_positive(right - left),
        (_, Operator::GreaterOrEqual) => not(is_positive(right - left)),
        (_, Operator::LessOrEqual) => not(is_positive(left - right)),
        (_, Operator::Equal) => not(left - right),
        (_, Operator::NotEqual) => truth(left - right),
        (_, Operator::And) => truth(left) * truth(right),
        _ => truth(truth(left) + truth(right)),
    }
}

/// A formula in one column, written with these names.
pub fn named(formula: &Formula, x: &str, parameters: &[String]) -> Expr {
    let inner = |formula: &Formula| named(formula, x, parameters);
    match formula {
        Formula::Constant(PI) => Expr::name("pi"),
        Formula::Constant(value) => Expr::Number(*value),
        Formula::Column(_) => Expr::name(x),
        Formula::Parameter(index) => Expr::name(&parameters[*index]),
        Formula::Negate(operand) => Expr::Negate(Box::new(inner(operand))),
        Formula::Call(function, argument) => Expr::call(function.name(), inner(argument)),
        Formula::Binary(operator, left, right) => {
            let operator = match operator {
                formula::Operator::Add => Operator::Add,
                formula::Operator::Subtract => Operator::Subtract,
                formula::Operator::Multiply => Operator::Multiply,
                formula::Operator::Divide => Operator::Divide,
                formula::Operator::Power => Operator::Power,
            };
            inner(left).binary(operator, inner(right))
        }
    }
}

/// The expression with values in place of its parameters, and no doubled signs.
pub fn substituted(expr: &Expr, parameters: &[String], values: &[f64]) -> Expr {
    let inner = |expr: &Expr| substituted(expr, parameters, values);
    match expr {
        Expr::Name(name) => match parameters.iter().position(|known| known == name) {
            Some(index) => Expr::Number(values[index]),
            None => expr.clone(),
        },
        Expr::Negate(operand) => match inner(operand) {
            Expr::Number(value) => Expr::Number(-value),
            operand => Expr::Negate(Box::new(operand)),
        },
        Expr::Not(operand) => Expr::Not(Box::new(inner(operand))),
        Expr::Binary(operator, left, right) => {
            let mut right = inner(right);
            let operator = match operator {
                Operator::Add if drop_minus(&mut right) => Operator::Subtract,
                Operator::Subtract if drop_minus(&mut right) => Operator::Add,
                _ => *operator,
            };
            inner(left).binary(operator, right)
        }
        Expr::Call(name, arguments) => {
            Expr::Call(name.clone(), arguments.iter().map(inner).collect())
        }
        Expr::Number(_) | Expr::Text(_) => expr.clone(),
    }
}

/// Makes a product's leading number positive, and says whether it was negative.
fn drop_minus(expr: &mut Expr) -> bool {
    match expr {
        Expr::Number(value) => std::mem::replace(value, value.abs()) < 0.0,
        Expr::Binary(Operator::Multiply | Operator::Divide, first, _) => drop_minus(first),
        _ => false,
    }
}
