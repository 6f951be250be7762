//! Values and ranges, as `RECODE` and `MISSING VALUES` list them.

use std::fmt;

use residua_engine::Result;
use residua_report::{Expr, Operator};

use crate::formula::{between, missing, present};
use crate::words::Words;

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Value(Expr),
    /// An open end is `None`.
    Range(Option<f64>, Option<f64>),
}

impl Pattern {
    pub fn read(words: &mut Words) -> Result<Self> {
        let low = if words.eat("LO") || words.keyword(&["LOWEST"]).is_some() {
            None
        } else {
            match value(words)? {
                Expr::Number(low) if words.is("THRU") => Some(low),
                value => return Ok(Self::Value(value)),
            }
        };
        words.expect("THRU")?;
        let is_open = words.eat("HI") || words.keyword(&["HIGHEST"]).is_some();
        let high = (!is_open).then(|| words.number()).transpose()?;
        // SPSS turns a backward range round.
        Ok(if high.is_some() && low > high {
            Self::Range(high, low)
        } else {
            Self::Range(low, high)
        })
    }

    /// The condition that `value` is among these.
    pub fn test(&self, value: &Expr) -> Expr {
        let compare = |operator, limit| value.clone().binary(operator, limit);
        match *self {
            Self::Value(ref own) if *own == missing() => Expr::call("missing", value.clone()),
            Self::Value(ref own) => compare(Operator::Equal, own.clone()),
            Self::Range(Some(low), Some(high)) => {
                between(value, Expr::Number(low), Expr::Number(high))
            }
            Self::Range(Some(low), None) => compare(Operator::GreaterOrEqual, Expr::Number(low)),
            Self::Range(None, Some(high)) => compare(Operator::LessOrEqual, Expr::Number(high)),
            Self::Range(None, None) => present(value.clone()),
        }
    }
}

/// As Residua's `MISSING` reads it.
impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |end: &Option<f64>, open: &str| end.map_or(open.into(), residua_report::exact);
        match self {
            Self::Value(value) if *value == missing() => out.write_str("MISSING"),
            Self::Value(value) => value.fmt(out),
            Self::Range(low, high) => {
                write!(out, "{} THRU {}", end(low, "LOWEST"), end(high, "HIGHEST"))
            }
        }
    }
}

/// A number or a string.
pub fn value(words: &mut Words) -> Result<Expr> {
    let number = words.optional_number().map(Expr::Number);
    number
        .or_else(|| words.quoted().map(|own| text(&own)))
        .ok_or_else(|| words.expected("a number or a string"))
}

/// SPSS pads strings with spaces, and an empty cell is a blank string there.
pub fn text(text: &str) -> Expr {
    if text.trim().is_empty() { missing() } else { Expr::Text(text.trim_end().into()) }
}
