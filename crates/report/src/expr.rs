//! Expressions in the variables' names: what users type, and the equations that they get back.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{exact, quote_name, significant};

const EQUATION_DIGITS: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Equation {
    /// "Fitted", "Solved for dist"; may be empty.
    pub label: String,
    pub left: Expr,
    pub right: Expr,
    /// The significant digits that readers see.
    pub digits: usize,
}

impl Equation {
    pub fn new(label: impl Into<String>, left: Expr, right: Expr) -> Self {
        Self { label: label.into(), left, right, digits: EQUATION_DIGITS }
    }

    /// `dist = −17.58 + 3.932·speed`
    pub fn pretty(&self) -> String {
        let style = Style::Pretty(self.digits);
        format!("{} = {}", self.left.write(style), self.right.write(style))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Equal => "=",
            Self::NotEqual => "<>",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Power => "^",
        }
    }

    /// Higher binds tighter.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide => 6,
            Self::Power => 8,
            _ => Expr::COMPARISON,
        }
    }
}

/// `Display` writes it at full precision, as the command language reads it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Expr {
    Number(f64),
    /// A column, a parameter or `pi`.
    Name(String),
    Text(String),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// A function, by its lower-case name.
    Call(String, Vec<Expr>),
}

impl Expr {
    pub const NOT: u8 = 3;
    pub const COMPARISON: u8 = 4;
    pub const NEGATE: u8 = 7;
    const ATOM: u8 = 9;

    pub fn name(name: impl Into<String>) -> Self {
        Self::Name(name.into())
    }

    pub fn call(function: &str, argument: Self) -> Self {
        Self::Call(function.into(), vec![argument])
    }

    pub fn binary(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new(self), Box::new(right))
    }

    /// `self + amount`, written with a minus sign or left alone as the amount calls for.
    pub fn shifted(self, amount: f64) -> Self {
        if amount == 0.0 { self } else { self.plus_multiple(amount, None) }
    }

    /// b₀ + b₁·x₁ − b₂·x₂ …, where a term without an expression is the constant.
    pub fn linear(terms: impl IntoIterator<Item = (f64, Option<Self>)>) -> Self {
        let mut terms = terms.into_iter();
        let first = terms.next().map_or(Self::Number(0.0), |(b, x)| Self::multiple(b, x));
        terms.fold(first, |sum, (b, x)| sum.plus_multiple(b, x))
    }

    fn plus_multiple(self, coefficient: f64, term: Option<Self>) -> Self {
        let operator = if coefficient < 0.0 { Operator::Subtract } else { Operator::Add };
        self.binary(operator, Self::multiple(coefficient.abs(), term))
    }

    fn multiple(coefficient: f64, term: Option<Self>) -> Self {
        match term {
            None => Self::Number(coefficient),
            Some(Self::Binary(Operator::Divide, one, below)) if *one == Self::Number(1.0) => {
                Self::Number(coefficient).binary(Operator::Divide, *below)
            }
            Some(Self::Binary(Operator::Multiply, first, last)) => {
                Self::multiple(coefficient, Some(*first)).binary(Operator::Multiply, *last)
            }
            Some(term) => Self::Number(coefficient).binary(Operator::Multiply, term),
        }
    }

    /// Higher binds tighter; an operand below its operator's level needs brackets.
    pub fn precedence(&self) -> u8 {
        match self {
            Self::Binary(operator, ..) => operator.precedence(),
            Self::Not(_) => Self::NOT,
            Self::Negate(_) => Self::NEGATE,
            Self::Number(value) if *value < 0.0 => Self::NEGATE,
            _ => Self::ATOM,
        }
    }

    /// The names in it, in order of first appearance.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        let mut pending = vec![self];
        while let Some(expr) = pending.pop() {
            match expr {
                Self::Name(name) if !names.contains(&name.as_str()) => names.push(name.as_str()),
                Self::Negate(inner) | Self::Not(inner) => pending.push(inner),
                Self::Binary(_, left, right) => pending.extend([&**right, &**left]),
                Self::Call(_, arguments) => pending.extend(arguments.iter().rev()),
                _ => {}
            }
        }
        names
    }

    /// A copy with each name replaced by what `replace` gives for it.
    pub fn map_names<E>(
        &self,
        replace: &mut impl FnMut(&str) -> Result<Self, E>,
    ) -> Result<Self, E> {
        self.map_leaves(&mut |leaf| match leaf {
            Self::Name(name) => replace(name),
            _ => Ok(leaf.clone()),
        })
    }

    /// A copy with each number rounded to so many significant digits.
    pub fn rounded(&self, digits: usize) -> Self {
        let round = |value: f64| format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
        let Ok(rounded) = self.map_leaves::<std::convert::Infallible>(&mut |leaf| match leaf {
            Self::Number(value) => Ok(Self::Number(round(*value))),
            _ => Ok(leaf.clone()),
        });
        rounded
    }

    fn map_leaves<E>(&self, replace: &mut dyn FnMut(&Self) -> Result<Self, E>) -> Result<Self, E> {
        Ok(match self {
            Self::Name(_) | Self::Number(_) | Self::Text(_) => replace(self)?,
            Self::Negate(inner) => Self::Negate(Box::new(inner.map_leaves(replace)?)),
            Self::Not(inner) => Self::Not(Box::new(inner.map_leaves(replace)?)),
            Self::Binary(operator, left, right) => {
                left.map_leaves(replace)?.binary(*operator, right.map_leaves(replace)?)
            }
            Self::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| argument.map_leaves(replace));
                Self::Call(function.clone(), arguments.collect::<Result<_, _>>()?)
            }
        })
    }

    /// For readers: rounded numbers, and signs such as · √ ² −.
    pub fn pretty(&self) -> String {
        self.write(Style::Pretty(EQUATION_DIGITS))
    }

    /// As typed, but without backticks: the name of a coefficient's row.
    pub fn label(&self) -> String {
        self.write(Style::Label)
    }

    fn write(&self, style: Style) -> String {
        let pretty = matches!(style, Style::Pretty(_));
        let operand = |expr: &Self, least: u8| {
            let text = expr.write(style);
            // Without brackets, the square of `length (m)` would read as a square of its last word.
            let is_phrase = pretty
                && least == Self::ATOM
                && matches!(expr, Self::Name(_))
                && text.contains(' ');
            if expr.precedence() < least || is_phrase { format!("({text})") } else { text }
        };
        match self {
            Self::Number(value) => match style {
                Style::Pretty(digits) => significant(*value, digits),
                _ => exact(*value),
            },
            Self::Name(name) if pretty && name == "pi" => "π".into(),
            Self::Name(name) if style == Style::Source => quote_name(name),
            Self::Name(name) => name.clone(),
            Self::Text(text) if pretty => text.clone(),
            Self::Text(text) => quote_text(text),
            Self::Negate(inner) => {
                format!("{}{}", if pretty { "−" } else { "-" }, operand(inner, Self::NEGATE + 1))
            }
            Self::Not(inner) => format!("not {}", operand(inner, Self::NOT)),
            Self::Binary(Operator::Power, base, root) if pretty && **root == Self::Number(0.25) => {
                format!("⁴√{}", operand(base, Self::ATOM))
            }
            Self::Binary(Operator::Power, base, exponent) => {
                let base = operand(base, Self::ATOM);
                match superscript(exponent).filter(|_| pretty) {
                    Some(raised) => base + &raised,
                    None => format!("{base}^{}", operand(exponent, Self::ATOM)),
                }
            }
            Self::Binary(operator, left, right) => {
                let level = operator.precedence();
                let left = operand(left, level + u8::from(level == Self::COMPARISON));
                let right = operand(right, level + 1);
                match operator {
                    Operator::Multiply if pretty => format!("{left}·{right}"),
                    Operator::Divide => format!("{left}/{right}"),
                    Operator::Subtract if pretty => format!("{left} − {right}"),
                    _ => format!("{left} {} {right}", operator.symbol()),
                }
            }
            Self::Call(function, arguments) => match (function.as_str(), arguments.as_slice()) {
                ("sqrt", [inner]) if pretty => format!("√{}", operand(inner, Self::ATOM)),
                ("log", [inner]) if pretty => format!("ln({})", inner.write(style)),
                _ => {
                    let arguments: Vec<_> = arguments.iter().map(|a| a.write(style)).collect();
                    format!("{function}({})", arguments.join(", "))
                }
            },
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Source,
    Label,
    /// With this many significant digits.
    Pretty(usize),
}

impl fmt::Display for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.write(Style::Source))
    }
}

fn superscript(exponent: &Expr) -> Option<String> {
    let Expr::Number(power) = exponent else {
        return None;
    };
    let raise = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    exact(*power).chars().map(raise).collect()
}

/// A text value as a command must spell it.
pub fn quote_text(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_an_equation_for_readers_and_for_the_parser() {
        let root = Expr::call("sqrt", Expr::name("top speed").shifted(4.0));
        let line = Expr::linear([(-17.579095, None), (-3.25, Some(root))]);
        let squared = line.binary(Operator::Power, Expr::Number(2.0));
        assert_eq!(squared.pretty(), "(−17.58 − 3.25·√(top speed + 4))²");
        assert_eq!(squared.to_string(), "(-17.579095 - 3.25 * sqrt(`top speed` + 4))^2");
    }

    #[test]
    fn quotes_only_the_names_that_need_it() {
        let quoted = ["Acid.Conc.", "größe", "2015", "with", "a`b"].map(quote_name);
        assert_eq!(quoted, ["Acid.Conc.", "größe", "`2015`", "`with`", "`a``b`"]);
    }
}
