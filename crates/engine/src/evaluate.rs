//! Evaluates an expression over the data, a column at a time.

mod conventions;
mod functions;

use std::cmp::Ordering;
use std::rc::Rc;

use residua_core::formula;
use residua_data::{Column, Kind};
use residua_report::{Expr, Operator};

use crate::{Error, Result, Sample};

pub use conventions::OTHER_CODES;
pub use functions::FUNCTIONS;

/// Computes `expr` for every row of the data, as a column named after it. Whatever is undefined is
/// missing. Summaries such as `mean(x)` are of the sample's rows.
pub fn evaluate(expr: &Expr, sample: &Sample) -> Result<Column> {
    let evaluator = Evaluator { sample };
    let column = evaluator.operand(expr)?.into_column(evaluator.rows());
    Ok(match expr {
        Expr::Name(name) if sample.data().table.column(name).is_some() => column,
        _ => Column { name: expr.label(), label: None, source: None, ..column },
    })
}

/// The value of an expression that is the same for every row; NaN if it is undefined.
pub fn single_number(expr: &Expr, sample: &Sample) -> Result<f64> {
    match (Evaluator { sample }).operand(expr)?.numeric()? {
        Operand::Number(value) => Ok(value),
        _ => Err(Error::new(format!(
            "{expr} has a value for each row, but one number is needed here, such as a mean."
        ))),
    }
}

/// `expr` with each summary replaced by its value in the sample, so that it means the same on new data.
pub fn freeze(expr: &Expr, sample: &Sample) -> Result<Expr> {
    let inner = |expr: &Expr| freeze(expr, sample).map(Box::new);
    Ok(match expr {
        Expr::Name(name) if sample.data().table.column(name).is_none() => {
            sample.data().standing.constant(name).map_or_else(|| expr.clone(), Expr::Number)
        }
        Expr::Negate(operand) => Expr::Negate(inner(operand)?),
        Expr::Not(operand) => Expr::Not(inner(operand)?),
        Expr::Binary(operator, left, right) => Expr::Binary(*operator, inner(left)?, inner(right)?),
        Expr::Call(name, arguments) => {
            let arguments = arguments
                .iter()
                .map(|argument| freeze(argument, sample))
                .collect::<Result<Vec<_>>>()?;
            Evaluator { sample }
                .frozen_call(name, &arguments)?
                .unwrap_or(Expr::Call(name.clone(), arguments))
        }
        _ => expr.clone(),
    })
}

/// The value of a name that is no column, if it is a constant.
pub fn constant(name: &str) -> Option<f64> {
    (name.eq_ignore_ascii_case("pi") || name == "π").then_some(std::f64::consts::PI)
}

#[derive(Clone)]
enum Operand {
    Number(f64),
    Text(String),
    Column(Column),
}

impl Operand {
    fn into_column(self, rows: usize) -> Column {
        match self {
            Self::Number(value) => Column::number("", vec![value; rows]),
            Self::Text(text) => Column::text("", std::iter::repeat_n(text, rows)),
            Self::Column(column) => column,
        }
    }

    fn is_text(&self) -> bool {
        matches!(self, Self::Text(_)) || self.kind() == Kind::Text
    }

    fn kind(&self) -> Kind {
        if let Self::Column(column) = self { column.kind } else { Kind::Number }
    }

    /// Refuses text. A category's codes count as numbers.
    fn numeric(self) -> Result<Self> {
        match &self {
            Self::Text(text) => Err(Error::about(
                text,
                format!("“{text}” is text, but a number is needed here. Names go in backticks."),
            )),
            Self::Column(column) if column.kind == Kind::Text => {
                crate::require_numeric(column).map(|_| self.clone())
            }
            _ => Ok(self),
        }
    }

    fn number(&self, row: usize) -> f64 {
        match self {
            Self::Number(value) => *value,
            Self::Text(_) => f64::NAN,
            Self::Column(column) => column.values[row],
        }
    }

    fn text(&self, row: usize) -> String {
        match self {
            Self::Number(value) => residua_data::number::format(*value),
            Self::Text(text) => text.clone(),
            Self::Column(column) => column.cell_text(row),
        }
    }

    fn map(self, function: impl Fn(f64) -> f64) -> Result<Self> {
        self.combine(Self::Number(0.0), |value, _| function(value))
    }

    fn combine(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Result<Self> {
        let values = match (self.numeric()?, other.numeric()?) {
            (Self::Column(a), Self::Column(b)) => {
                a.values.iter().zip(b.values.iter()).map(|(a, b)| function(*a, *b)).collect()
            }
            (Self::Column(a), b) => a.values.iter().map(|a| function(*a, b.number(0))).collect(),
            (a, Self::Column(b)) => b.values.iter().map(|b| function(a.number(0), *b)).collect(),
            (a, b) => {
                let value = function(a.number(0), b.number(0));
                return Ok(Self::Number(if value.is_finite() { value } else { f64::NAN }));
            }
        };
        Ok(Self::Column(Column::number("", values)))
    }
}

struct Evaluator<'a> {
    sample: &'a Sample,
}

impl Evaluator<'_> {
    fn rows(&self) -> usize {
        self.sample.data().table.row_count()
    }

    fn operand(&self, expr: &Expr) -> Result<Operand> {
        match expr {
            Expr::Number(value) => Ok(Operand::Number(*value)),
            Expr::Text(text) => Ok(Operand::Text(text.clone())),
            Expr::Name(name) => match self.sample.data().column(name) {
                Ok(column) => Ok(Operand::Column(column.clone())),
                Err(error) => {
                    let named = self.sample.data().standing.constant(name);
                    named.or(constant(name)).map(Operand::Number).ok_or(error)
                }
            },
            Expr::Negate(inner) => self.operand(inner)?.map(|value| -value),
            Expr::Not(inner) => {
                self.operand(inner)?.map(|value| truth(as_truth(value).map(|is| !is)))
            }
            Expr::Binary(operator, left, right) => {
                self.binary(*operator, self.operand(left)?, self.operand(right)?)
            }
            Expr::Call(name, arguments) => self.call(name, arguments),
        }
    }

    fn binary(&self, operator: Operator, left: Operand, right: Operand) -> Result<Operand> {
        if let Some(arithmetic) = arithmetic(operator) {
            let is_shifted_date = matches!(operator, Operator::Add | Operator::Subtract)
                && left.kind().is_temporal()
                && !right.kind().is_temporal();
            let kind = if is_shifted_date { left.kind() } else { Kind::Number };
            return Ok(match left.combine(right, |a, b| arithmetic.apply(a, b))? {
                Operand::Column(column) => Operand::Column(Column { kind, ..column }),
                other => other,
            });
        }
        match operator {
            // One true settles `or` and one false settles `and`, even if the other side is missing.
            Operator::Or | Operator::And => {
                let settles = Some(operator == Operator::Or);
                left.combine(right, |a, b| match (as_truth(a), as_truth(b)) {
                    (a, b) if a == settles || b == settles => truth(settles),
                    (a, b) => truth(a.and(b)),
                })
            }
            _ => self.compare(operator, left, right),
        }
    }

    fn compare(&self, operator: Operator, left: Operand, right: Operand) -> Result<Operand> {
        let holds = move |order: Option<Ordering>| {
            truth(order.map(|order| match operator {
                Operator::Equal => order.is_eq(),
                Operator::NotEqual => order.is_ne(),
                Operator::Less => order.is_lt(),
                Operator::LessOrEqual => order.is_le(),
                Operator::Greater => order.is_gt(),
                _ => order.is_ge(),
            }))
        };
        let is_fixed = |operand: &Operand| !matches!(operand, Operand::Column(_));
        let (left, right) = match (&left, &right) {
            _ if !left.is_text() && !right.is_text() => (left, right),
            (Operand::Column(column), fixed) if is_fixed(fixed) => {
                comparable(column, &fixed.text(0))?
            }
            (fixed, Operand::Column(column)) if is_fixed(fixed) => {
                comparable(column, &fixed.text(0)).map(|(a, b)| (b, a))?
            }
            _ => {
                let order =
                    |a: String, b: String| (!a.is_empty() && !b.is_empty()).then(|| a.cmp(&b));
                let values =
                    (0..self.rows()).map(|row| holds(order(left.text(row), right.text(row))));
                return Ok(Operand::Column(Column::number("", values.collect())));
            }
        };
        left.combine(right, |a, b| holds(a.partial_cmp(&b)))
    }
}

/// A column and one of its values, as numbers that compare in the order of its levels.
fn comparable(column: &Column, text: &str) -> Result<(Operand, Operand)> {
    let value = crate::parse_value(column, text)?;
    if column.kind != Kind::Text {
        return Ok((Operand::Column(column.clone()), Operand::Number(value)));
    }
    let place = |index: u32| if index == residua_data::NO_LEVEL { f64::NAN } else { index.into() };
    let places = Column {
        values: Rc::new(column.level_indexes().into_iter().map(place).collect()),
        kind: Kind::Number,
        ..column.clone()
    };
    let own = column
        .levels
        .iter()
        .position(|level| level.code == value)
        .map_or(f64::NAN, |index| index as f64);
    Ok((Operand::Column(places), Operand::Number(own)))
}

/// The core's operator, for those that are arithmetic.
pub fn arithmetic(operator: Operator) -> Option<formula::Operator> {
    Some(match operator {
        Operator::Add => formula::Operator::Add,
        Operator::Subtract => formula::Operator::Subtract,
        Operator::Multiply => formula::Operator::Multiply,
        Operator::Divide => formula::Operator::Divide,
        Operator::Power => formula::Operator::Power,
        _ => return None,
    })
}

fn as_truth(value: f64) -> Option<bool> {
    (!value.is_nan()).then_some(value != 0.0)
}

fn truth(value: Option<bool>) -> f64 {
    value.map_or(f64::NAN, f64::from)
}
