//! `LET`, and the names and functions of its formulas.

use residua_engine::Result;
use residua_report::{Expr, Operator};

use super::Minitab;
use super::columns::Place;
use crate::Dialect;
use crate::formula::{Grammar, Reader, across, call, missing};
use crate::words::{Kind, Word, Words};

/// Functions of one argument: Minitab's name, of which four letters count, and Residua's.
const RENAMED: [(&str, &str); 27] = [
    ("ABS", "abs"),
    ("ABSOLUTE", "abs"),
    ("SQRT", "sqrt"),
    ("EXP", "exp"),
    ("EXPONENTIATE", "exp"),
    ("LN", "log"),
    ("LOG", "log"),
    ("LOGE", "log"),
    ("LOGTEN", "log10"),
    ("ROUND", "round"),
    ("SIGNS", "sign"),
    ("SIN", "sin"),
    ("COS", "cos"),
    ("TAN", "tan"),
    ("ASIN", "asin"),
    ("ACOS", "acos"),
    ("ATAN", "atan"),
    ("LAG", "lag"),
    ("MEAN", "mean"),
    ("MEDIAN", "median"),
    ("STDEV", "sd"),
    ("SUM", "sum"),
    ("MIN", "min"),
    ("MINIMUM", "min"),
    ("MAX", "max"),
    ("MAXIMUM", "max"),
    ("N", "count"),
];
const ACROSS: [(&str, &str); 6] = [
    ("RMEAN", "mean"),
    ("RSUM", "sum"),
    ("RSTDEV", "sd"),
    ("RMINIMUM", "min"),
    ("RMAXIMUM", "max"),
    ("RN", "count"),
];
const COMPOSED: &[&str] = &["ANTILOG", "SSQ", "NMISS", "COUNT", "IF"];

impl Grammar for Minitab<'_> {
    fn operand(&mut self, word: Word, reader: &mut Reader<'_>) -> Result<Expr> {
        let place = self.place(&word);
        match word.kind {
            Kind::Quoted(_) if word.text == "*" || word.text.is_empty() => return Ok(missing()),
            Kind::Quoted('"' | '“') => return Ok(Expr::Text(word.text)),
            Kind::Name
                if reader.words.is("(") && (place.is_none() || word.numbered('C').is_none()) =>
            {
                if let Some(found) = self.function(&word, reader)? {
                    return Ok(found);
                } else if place.is_none() {
                    return Err(word.unsupported("a Minitab function"));
                }
            }
            _ => {}
        }
        let value = Expr::Name(self.name_of(self.known(&word)?, &word)?);
        Ok(match self.row(reader.words)? {
            Some(is_row) => Expr::call("sum", call("when", [is_row, value, missing()])),
            None => value,
        })
    }
}

impl Minitab<'_> {
    pub(super) fn assign(&mut self, words: &mut Words) -> Result<()> {
        let word = words.take("a column or a constant")?;
        let row = self.row(words)?;
        words.expect("=")?;
        let mut value = self.formula(words)?;
        if let Some(is_row) = row {
            let place @ Place::Column(_) = self.known(&word)? else {
                return Err(word.error("A constant has no rows."));
            };
            value = call("when", [is_row, value, Expr::Name(self.name_of(place, &word)?)]);
        }
        let target = self.target(word);
        self.store(&target, &value)
    }

    /// Reads a subscript such as the `(3)` of `C1(3)`, as the condition for being in that row.
    fn row(&self, words: &mut Words) -> Result<Option<Expr>> {
        if !words.eat("(") {
            return Ok(None);
        }
        let (row, rows) = (words.whole_number()?, self.script.data.table.row_count());
        if !(1..=rows).contains(&row) {
            return Err(words.error(format!("There is no row {row}: the table has {rows}.")));
        }
        words.expect(")")?;
        Ok(Some(call("case", []).binary(Operator::Equal, Expr::Number(row as f64))))
    }

    /// `None`, with nothing read, if `word` names no function.
    fn function(&mut self, word: &Word, reader: &mut Reader<'_>) -> Result<Option<Expr>> {
        let known: Vec<&str> = RENAMED
            .iter()
            .chain(&ACROSS)
            .map(|entry| entry.0)
            .chain(COMPOSED.iter().copied())
            .collect();
        let Some(name) = Words::new(vec![word.clone()], Dialect::Minitab).keyword(&known) else {
            return Ok(None);
        };
        reader.words.expect("(")?;
        let mut arguments = vec![reader.expression(self)?];
        while reader.words.eat(",") {
            arguments.push(reader.expression(self)?);
        }
        reader.words.expect(")")?;
        let own = |table: &[(&str, &'static str)]| {
            table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
        };
        if let Some(function) = own(&ACROSS) {
            return Ok(Some(across(function, arguments)));
        }
        let gaps = |column: &Expr| Expr::call("missing", column.clone());
        Ok(Some(match (name, arguments.as_slice(), own(&RENAMED)) {
            (_, [_], Some(function)) | ("ROUND" | "LAG", [_, _], Some(function)) => {
                call(function, arguments)
            }
            ("ANTILOG", [power], _) => Expr::Number(10.0).binary(Operator::Power, power.clone()),
            ("SSQ", [column], _) => {
                Expr::call("sum", column.clone().binary(Operator::Power, Expr::Number(2.0)))
            }
            ("NMISS", [column], _) => Expr::call("sum", gaps(column)),
            ("COUNT", [column], _) => Expr::call("count", gaps(column)),
            ("IF", [_, _, _], _) => call("if", arguments),
            _ => {
                return Err(
                    word.error(format!("{name} does not take {} arguments here.", arguments.len()))
                );
            }
        }))
    }
}
