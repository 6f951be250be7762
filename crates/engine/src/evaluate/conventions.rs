//! Functions that follow other packages' rules, so that their scripts give the same numbers here.

use std::rc::Rc;

use residua_core::distributions as law;
use residua_data::{Column, Kind, Level};

use super::{Evaluator, Operand, as_truth};
use crate::Result;

/// The level of `dummies` that the listed codes are compared with.
pub const OTHER_CODES: &str = "other";

impl Evaluator<'_> {
    /// `None` if no function here has this name and takes these operands.
    pub(super) fn conventional(&self, name: &str, operands: &[Operand]) -> Option<Result<Operand>> {
        use Operand::Number;
        let both = |function: fn(f64, f64) -> f64| {
            operands[0].clone().combine(operands[1].clone(), function)
        };
        Some(match (name, operands) {
            ("missing", []) => Ok(Number(f64::NAN)),
            ("when", [_, _, _, ..]) if operands.len() % 2 == 1 => self.when(operands),
            ("times", [_, _]) => both(|a, b| if a == 0.0 || b == 0.0 { 0.0 } else { a * b }),
            ("over", [_, _]) => both(|a, b| if a == 0.0 && b.is_nan() { 0.0 } else { a / b }),
            ("rem", [_, _]) => both(|a, b| if a == 0.0 { 0.0 } else { libm::fmod(a, b) }),
            ("trunc", [value]) => value.clone().map(libm::trunc),
            ("running_count", [condition]) => self.running_count(condition),
            ("dummies", [value, codes @ ..])
                if !codes.is_empty() && codes.iter().all(|code| matches!(code, Number(_))) =>
            {
                self.dummies(value, codes)
            }
            ("normal_cdf", [z]) => z.clone().map(|z| cdf(z, &[], |z| law::normal_upper(-z))),
            ("t_cdf", [_, _]) => both(|t, df| cdf(t, &[df], |t| law::t_upper(-t, df))),
            ("chi_square_cdf", [_, _]) => {
                both(|x, df| cdf(x, &[df], |x| law::chi_square_lower(x.max(0.0), df)))
            }
            ("f_cdf", [f, Number(df1), Number(df2)]) => f.clone().map(|f| {
                cdf(f, &[*df1, *df2], |f| match f > 0.0 {
                    true => law::f_upper(1.0 / f, *df2, *df1),
                    false => 0.0,
                })
            }),
            _ => return None,
        })
    }

    /// Pairs of a condition and a value, then the value for rows where no condition is true.
    fn when(&self, operands: &[Operand]) -> Result<Operand> {
        let (pairs, otherwise) = (operands.as_chunks::<2>().0, &operands[operands.len() - 1]);
        for [condition, _] in pairs {
            condition.clone().numeric()?;
        }
        let chosen = |row: usize| {
            let first =
                pairs.iter().find(|[condition, _]| as_truth(condition.number(row)) == Some(true));
            first.map_or(otherwise, |[_, value]| value)
        };
        let mut values = pairs.iter().map(|[_, value]| value).chain([otherwise]);
        if !values.any(Operand::is_text) {
            return Ok(self.by_row(|row| chosen(row).number(row)));
        }
        let text = |row: usize| match chosen(row) {
            Operand::Number(value) if value.is_nan() => String::new(),
            operand => operand.text(row),
        };
        Ok(Operand::Column(Column::text("", (0..self.rows()).map(text))))
    }

    fn running_count(&self, condition: &Operand) -> Result<Operand> {
        let (condition, mut count) = (condition.clone().numeric()?, 0.0);
        let counts = self.sample.rows().map(|row| {
            count += f64::from(as_truth(condition.number(row)) == Some(true));
            count
        });
        Ok(Operand::Column(Column::number("", self.sample.spread(counts))))
    }

    fn dummies(&self, value: &Operand, codes: &[Operand]) -> Result<Operand> {
        let value = value.clone().numeric()?;
        let labels = codes.iter().map(|code| code.text(0));
        let levels = [OTHER_CODES.to_owned()].into_iter().chain(labels).zip(0..);
        let level = |row: usize| match value.number(row) {
            value if value.is_nan() => value,
            value => codes.iter().position(|c| c.number(0) == value).map_or(0, |at| at + 1) as f64,
        };
        let mut column = Column::new("", Kind::Text, (0..self.rows()).map(level).collect());
        column.levels =
            Rc::new(levels.map(|(label, code)| Level { code: f64::from(code), label }).collect());
        Ok(Operand::Column(column))
    }
}

/// Missing unless the value is present and the degrees of freedom are within the tested range.
fn cdf(value: f64, degrees: &[f64], area: impl Fn(f64) -> f64) -> f64 {
    let is_defined = !value.is_nan() && degrees.iter().all(|df| (0.1..=1e9).contains(df));
    if is_defined { area(value) } else { f64::NAN }
}
