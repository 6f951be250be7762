//! The functions that an expression may call.

use std::rc::Rc;

use residua_core::formula::Function;
use residua_core::summary::{self, Summary};
use residua_data::{Column, Kind};
use residua_report::{Expr, Operator};

use super::{Evaluator, Operand, as_truth};
use crate::{Error, Result};

/// How each function is written and what it gives, apart from the mathematical ones of [`Function`].
pub static FUNCTIONS: &[(&str, &str)] = &[
    ("if(condition, a, b)", "a where the condition is true, b where it is false"),
    (
        "when(c1, a, c2, b, otherwise)",
        "the value after the first condition that is true, or else the last value, even where a condition is missing",
    ),
    ("missing(x)", "1 where x is missing, otherwise 0; missing() is a missing value"),
    ("mean(x)", "the mean of the column; with several arguments, of those present in each row"),
    ("sd(x)", "the standard deviation, likewise"),
    ("median(x)", "the median, likewise"),
    ("sum(x)", "the sum, likewise"),
    ("min(x)", "the minimum, likewise"),
    ("max(x)", "the maximum, likewise"),
    ("count(x)", "how many values are present, likewise"),
    ("center(x)", "x less its mean"),
    ("standardize(x)", "x less its mean, divided by its standard deviation"),
    ("lag(x, k)", "x as it was k rows earlier; k is 1 if left out"),
    ("diff(x)", "x less its value one row earlier"),
    ("mod(a, b)", "the remainder of a/b, with the sign of b"),
    ("round(x, digits)", "x rounded to so many decimals; to a whole number if left out"),
    ("factor(x)", "x as a categorical variable"),
    ("case()", "the case number"),
    ("running_count(condition)", "in how many rows so far the condition is true"),
    (
        "dummies(x, 5, 6)",
        "x as a categorical variable that compares the listed codes with all the others",
    ),
    ("trunc(x)", "x without its fraction"),
    ("times(a, b)", "a*b, but 0 where one is 0 and the other missing, as in SPSS"),
    ("over(a, b)", "a/b, but 0 where a is 0 and b is missing, as in SPSS"),
    ("rem(a, b)", "the remainder of a/b with the sign of a, and 0 wherever a is 0, as in SPSS"),
    ("normal_cdf(z)", "the area below z under the standard normal curve"),
    ("t_cdf(t, df)", "the same for Student's t"),
    ("chi_square_cdf(x, df)", "the same for chi-square"),
    ("f_cdf(f, df1, df2)", "the same for F"),
];

type Statistic = fn(&[f64]) -> Option<f64>;

fn statistic(name: &str) -> Option<Statistic> {
    Some(match name {
        "mean" => summary::mean,
        "sd" => summary::sd,
        "median" => |values| summary::median(values, None),
        "sum" => |values| Summary::of(values, None).map(|summary| summary.sum),
        "min" => |values| values.iter().copied().reduce(f64::min),
        "max" => |values| values.iter().copied().reduce(f64::max),
        "count" => |values| Some(values.len() as f64),
        _ => return None,
    })
}

impl Evaluator<'_> {
    /// A call that summarises a column, rewritten with the summary's value.
    pub(super) fn frozen_call(&self, name: &str, arguments: &[Expr]) -> Result<Option<Expr>> {
        let [argument] = arguments else { return Ok(None) };
        let summarise = |statistic: Statistic| -> Result<f64> {
            let column = self.operand(argument)?.numeric()?.into_column(self.rows());
            let present: Vec<f64> =
                self.sample.rows().map(|row| column.values[row]).filter(|v| !v.is_nan()).collect();
            statistic(&present).filter(|value| value.is_finite()).ok_or_else(|| {
                Error::about(
                    name,
                    format!("{name}({argument}) is undefined: too few rows have a value."),
                )
            })
        };
        let centred =
            || -> Result<Expr> { Ok(argument.clone().shifted(-summarise(summary::mean)?)) };
        Ok(match name {
            "center" | "centre" => Some(centred()?),
            "standardize" | "standardise" => {
                Some(centred()?.binary(Operator::Divide, Expr::Number(summarise(summary::sd)?)))
            }
            _ => statistic(name).map(summarise).transpose()?.map(Expr::Number),
        })
    }

    pub(super) fn call(&self, name: &str, arguments: &[Expr]) -> Result<Operand> {
        if let Some(frozen) = self.frozen_call(name, arguments)? {
            return self.operand(&frozen);
        }
        let operands =
            arguments.iter().map(|argument| self.operand(argument)).collect::<Result<Vec<_>>>()?;
        if let (Some(function), [operand]) = (Function::named(name), operands.as_slice()) {
            return operand.clone().map(|value| function.apply(value));
        }
        if let Some(statistic) = statistic(name).filter(|_| !operands.is_empty()) {
            return self.across(operands, statistic);
        }
        let column = |operand: &Operand| operand.clone().into_column(self.rows());
        match (name, operands.as_slice()) {
            ("if", [condition, yes, no]) => self.choose(&condition.clone().numeric()?, yes, no),
            ("missing", [operand]) => {
                let values = column(operand).values;
                Ok(self.by_row(|row| values[row].is_nan().into()))
            }
            ("lag", [operand]) => Ok(lag(column(operand), 1)),
            ("lag", [operand, Operand::Number(rows)]) if *rows >= 0.0 && rows.fract() == 0.0 => {
                Ok(lag(column(operand), *rows as usize))
            }
            ("diff", [operand]) => {
                operand.clone().combine(lag(column(operand), 1), |now, before| now - before)
            }
            ("mod", [a, b]) => a.clone().combine(b.clone(), |a, b| {
                let remainder = libm::fmod(a, b);
                if remainder * b < 0.0 { remainder + b } else { remainder }
            }),
            ("round", [value, digits]) => value.clone().combine(digits.clone(), |value, digits| {
                let scale = libm::pow(10.0, digits.abs());
                if digits < 0.0 {
                    libm::round(value / scale) * scale
                } else {
                    libm::round(value * scale) / scale
                }
            }),
            ("factor", [operand]) => Ok(Operand::Column(column(operand).as_categorical())),
            ("case", []) => Ok(self.by_row(|row| self.sample.data().table.case_number(row) as f64)),
            _ => self.conventional(name, &operands).unwrap_or_else(|| Err(misuse(name))),
        }
    }

    pub(super) fn by_row(&self, value: impl FnMut(usize) -> f64) -> Operand {
        Operand::Column(Column::number("", (0..self.rows()).map(value).collect()))
    }

    /// A statistic of the values that are present in each row.
    fn across(&self, operands: Vec<Operand>, statistic: Statistic) -> Result<Operand> {
        let operands = operands.into_iter().map(Operand::numeric).collect::<Result<Vec<_>>>()?;
        let mut present = Vec::new();
        Ok(self.by_row(|row| {
            present.clear();
            present.extend(
                operands.iter().map(|operand| operand.number(row)).filter(|value| !value.is_nan()),
            );
            statistic(&present).unwrap_or(f64::NAN)
        }))
    }

    fn choose(&self, condition: &Operand, yes: &Operand, no: &Operand) -> Result<Operand> {
        let chosen =
            |row: usize| as_truth(condition.number(row)).map(|is| if is { yes } else { no });
        let column = if yes.is_text() || no.is_text() {
            Column::text(
                "",
                (0..self.rows()).map(|row| chosen(row).map_or_default(|o| o.text(row))),
            )
        } else {
            let kind = [yes.kind(), no.kind()]
                .into_iter()
                .find(|kind| kind.is_temporal())
                .unwrap_or(Kind::Number);
            Column::new(
                "",
                kind,
                (0..self.rows())
                    .map(|row| chosen(row).map_or(f64::NAN, |o| o.number(row)))
                    .collect(),
            )
        };
        Ok(Operand::Column(column))
    }
}

fn lag(column: Column, rows: usize) -> Operand {
    let gap = std::iter::repeat_n(f64::NAN, rows.min(column.len()));
    let values = Rc::new(gap.chain(column.values.iter().copied()).take(column.len()).collect());
    Operand::Column(Column { values, ..column })
}

fn misuse(name: &str) -> Error {
    let name_in = |usage: &'static str| usage.split('(').next().unwrap_or(usage);
    match FUNCTIONS.iter().find(|(usage, _)| name_in(usage) == name) {
        Some((usage, meaning)) => {
            Error::about(name, format!("Write {name} as {usage}: {meaning}."))
        }
        None if Function::named(name).is_some() => {
            Error::about(name, format!("{name} takes one argument, as in {name}(x)."))
        }
        None => {
            let known = Function::ALL
                .map(Function::name)
                .into_iter()
                .chain(FUNCTIONS.iter().map(|f| name_in(f.0)));
            Error::unknown("function", name, known)
        }
    }
}
