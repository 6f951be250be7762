//! The names and functions of SPSS's expressions.

use residua_engine::Result;
use residua_report::{Expr, Operator};

use super::{Spss, values};
use crate::formula::{Grammar, Reader, across, any, between, call, missing};
use crate::words::{Kind, Word};

/// SPSS's name, Residua's, and the number of arguments.
const RENAMED: [(&str, &str, usize); 19] = [
    ("ABS", "abs", 1),
    ("SQRT", "sqrt", 1),
    ("EXP", "exp", 1),
    ("LN", "log", 1),
    ("LG10", "log10", 1),
    ("SIN", "sin", 1),
    ("COS", "cos", 1),
    ("ARSIN", "asin", 1),
    ("ASIN", "asin", 1),
    ("ARTAN", "atan", 1),
    ("ATAN", "atan", 1),
    ("RND", "round", 1),
    ("TRUNC", "trunc", 1),
    ("MOD", "rem", 2),
    ("MISSING", "missing", 1),
    ("CDFNORM", "normal_cdf", 1),
    ("CDF.T", "t_cdf", 2),
    ("CDF.CHISQ", "chi_square_cdf", 2),
    ("CDF.F", "f_cdf", 3),
];
const ACROSS: [&str; 7] = ["MEAN", "SUM", "SD", "VARIANCE", "MIN", "MAX", "MEDIAN"];

impl Grammar for Spss<'_> {
    fn operand(&mut self, word: Word, reader: &mut Reader<'_>) -> Result<Expr> {
        let name = word.text.to_uppercase();
        match name.as_str() {
            _ if word.kind != Kind::Name => Ok(values::text(&word.text)),
            _ if reader.words.eat("(") => self.function(&word, &name, reader),
            "$SYSMIS" => Ok(missing()),
            "$CASENUM" if self.has_selection => Err(word.error(
                "$CASENUM is not supported after SELECT IF, which renumbers the cases in SPSS.",
            )),
            "$CASENUM" => {
                self.has_counted = true;
                Ok(call("case", []))
            }
            _ => self.read(self.script.existing(&word)?),
        }
    }

    /// In SPSS, zero times a missing value is zero, and so is zero over one.
    fn binary(&self, left: Expr, operator: Operator, right: Expr) -> Expr {
        let meets = |zero: &Expr, gap: &Expr| {
            !matches!(zero, Expr::Number(value) if *value != 0.0)
                && zero != gap
                && self.script.has_gaps(gap)
        };
        match operator {
            Operator::Multiply if meets(&left, &right) || meets(&right, &left) => {
                call("times", [left, right])
            }
            Operator::Divide if meets(&left, &right) => call("over", [left, right]),
            _ => left.binary(operator, right),
        }
    }
}

impl Spss<'_> {
    fn function(&mut self, word: &Word, name: &str, reader: &mut Reader<'_>) -> Result<Expr> {
        let mut arguments = Vec::new();
        while arguments.is_empty() || reader.words.eat(",") {
            if reader.words.is_ahead(1, "TO") {
                for name in self.item(reader.words, &[])? {
                    arguments.push(self.read(name)?);
                }
            } else {
                arguments.push(reader.expression(self)?);
            }
        }
        reader.words.expect(")")?;

        let is_named = |own: &str| {
            own == name || (name.len() >= 3 && own.starts_with(name) && !own.contains('.'))
        };
        if let Some((_, own, _)) =
            RENAMED.iter().find(|(own, _, count)| is_named(own) && *count == arguments.len())
        {
            return Ok(call(own, arguments));
        }
        let (stem, least) = name.split_once('.').unwrap_or((name, "1"));
        if let Some(least) = least.parse::<u32>().ok().filter(|_| ACROSS.contains(&stem)) {
            return Ok(statistic(stem, arguments, least));
        }
        let count = Expr::Number(arguments.len() as f64);
        Ok(match (name, arguments.as_slice()) {
            ("NVALID", _) => across("count", arguments),
            ("NMISS", _) => count.binary(Operator::Subtract, across("count", arguments)),
            ("VALUE", [Expr::Name(name)]) => self.with_codes(name)?,
            ("SYSMIS", [Expr::Name(name)]) => Expr::call("missing", self.with_codes(name)?),
            ("SYSMIS", [_]) => call("missing", arguments),
            ("ANY", [value, choices @ ..]) if !choices.is_empty() => any(choices
                .iter()
                .map(|choice| value.clone().binary(Operator::Equal, choice.clone()))),
            ("RANGE", [value, ends @ ..]) if !ends.is_empty() && ends.len() % 2 == 0 => {
                any(ends.chunks(2).map(|pair| between(value, pair[0].clone(), pair[1].clone())))
            }
            ("CDF.NORMAL", [value, mean, sd]) => {
                let centred = value.clone().binary(Operator::Subtract, mean.clone());
                Expr::call("normal_cdf", centred.binary(Operator::Divide, sd.clone()))
            }
            ("LAG", _) if self.has_selection => {
                return Err(word.error(
                    "LAG is not supported after SELECT IF, which changes what the case before is.",
                ));
            }
            ("LAG", [Expr::Name(name)] | [Expr::Name(name), Expr::Number(_)]) => {
                self.lagged.push(name.clone());
                call("lag", arguments)
            }
            _ => {
                let arguments = residua_engine::words::count(arguments.len(), "argument");
                return Err(word.unsupported(&format!("an SPSS function of {arguments}")));
            }
        })
    }
}

/// `MEAN.3(a TO e)`: a statistic of each row's values, where at least `least` are present.
fn statistic(name: &str, arguments: Vec<Expr>, least: u32) -> Expr {
    let value = match name {
        "VARIANCE" => across("sd", arguments.clone()).binary(Operator::Power, Expr::Number(2.0)),
        _ => across(&name.to_lowercase(), arguments.clone()),
    };
    let has_enough =
        across("count", arguments).binary(Operator::GreaterOrEqual, Expr::Number(least.into()));
    if least > 1 { call("when", [has_enough, value, missing()]) } else { value }
}
