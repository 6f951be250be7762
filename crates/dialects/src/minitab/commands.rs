//! Minitab's commands other than the regressions.

use residua_engine::Result;
use residua_engine::language::quote_literal;
use residua_report::{Expr, Operator, quote_name};

use super::Minitab;
use super::columns::{Place, Value};
use crate::formula::call;
use crate::script::{Variable, list};
use crate::words::Words;

impl Minitab<'_> {
    /// A command whose subcommands, if it has any, ask only for what Residua shows anyway.
    pub(super) fn plain(
        &mut self,
        command: &str,
        words: &mut Words,
        subcommands: &mut [Words],
    ) -> Result<()> {
        let harmless: &[&str] = match command {
            "TALLY" => &["COUNTS", "PERCENTS", "CUMCOUNTS", "CUMPERCENTS", "ALL"],
            "TABLE" => &["COUNTS", "ROWPERCENTS", "COLPERCENTS", "TOTPERCENTS", "CHISQUARE"],
            "PLOT" => &["SYMBOL", "TITLE", "XLABEL", "YLABEL"],
            "WRITE" => &["FORMAT", "TAB", "NONAMES", "REPLACE"],
            "READ" => &["TAB", "NONAMES"],
            _ => &[],
        };
        for subcommand in subcommands {
            subcommand.one_of(harmless, &format!("a subcommand of {command}"))?;
            subcommand.skip(subcommand.all.len());
        }
        match command {
            "LET" => self.assign(words),
            "NAME" => self.name(words),
            "INDICATOR" => self.indicator(words),
            "TALLY" => self.summarise("TALLY", words),
            "DESCRIBE" | "HISTOGRAM" => self.summarise("DESCRIBE", words),
            "CORRELATION" => self.summarise("CORRELATE", words),
            "TABLE" => match self.columns(words)?.as_slice() {
                [only] => self.script.emit(format!("TALLY {}", quote_name(only))),
                [rows, columns] => self.script.emit(format!(
                    "CROSSTAB {} BY {}",
                    quote_name(rows),
                    quote_name(columns)
                )),
                _ => Err(words.error("TABLE is supported for one column or two.")),
            },
            "PRINT" => self.print(words),
            "PLOT" => self.plot(words),
            "WRITE" => {
                let file = words
                    .peek()
                    .is_some_and(|word| self.place(word).is_none())
                    .then(|| words.quoted())
                    .flatten();
                let names = self.columns(words)?;
                self.script.write(file.as_deref(), &names)
            }
            "RETRIEVE" | "READ" => self.retrieve(command, words),
            "INFO" => self.script.emit("COLUMNS"),
            // The rest set how much Minitab prints, or close a macro.
            _ => {
                words.optional_number();
                Ok(())
            }
        }
    }

    fn summarise(&mut self, keyword: &str, words: &mut Words) -> Result<()> {
        let names = self.columns(words)?;
        self.script.emit(format!("{keyword} {}", list(&names)))
    }

    fn retrieve(&mut self, command: &str, words: &mut Words) -> Result<()> {
        let file = words.quoted().ok_or_else(|| {
            words.error(format!("{command} is supported only with a file's name in quotes. Load typed data as a table."))
        })?;
        for (argument, number) in self.arguments(words)?.iter().zip(1..) {
            self.column(argument)?;
            if argument.value != Value::Place(Place::Column(number)) {
                return Err(argument.word.error("The loaded table's columns are C1, C2 and so on, so READ must name them in that order."));
            }
        }
        self.script.open_file(&file)
    }

    fn indicator(&mut self, words: &mut Words) -> Result<()> {
        let arguments = self.arguments(words)?;
        let [source, targets @ ..] = arguments.as_slice() else {
            return Err(words.expected("a column"));
        };
        if targets.is_empty() {
            return Err(words.expected("a column for each value"));
        }
        let source = self.column(source)?;
        let names =
            targets.iter().map(|target| self.storage(target)).collect::<Result<Vec<_>>>()?;
        let into: Vec<String> = names.iter().map(|name| quote_literal(name)).collect();
        for name in names {
            self.script.define(Variable { name, kind: residua_data::Kind::Number, has_gaps: true });
        }
        self.script.emit(format!("INDICATOR {} INTO {}", quote_name(&source), into.join(", ")))
    }

    fn print(&mut self, words: &mut Words) -> Result<()> {
        let (mut constants, mut columns) = (Vec::new(), Vec::new());
        for argument in self.arguments(words)? {
            match argument.value {
                Value::Place(Place::Column(_)) => columns.push(self.column(&argument)?),
                _ => constants.push(self.value(&argument)?.to_string()),
            }
        }
        if !constants.is_empty() {
            self.script.emit(format!("PRINT {}", constants.join(", ")))?;
        } else if columns.is_empty() {
            return Err(words.expected("a column or a constant"));
        }
        if columns.is_empty() { Ok(()) } else { self.script.write(None, &columns) }
    }

    /// `PLOT C1 C2`, or `PLOT C1*C2` for one pair or more.
    fn plot(&mut self, words: &mut Words) -> Result<()> {
        let mut names = self.columns(words)?;
        while words.eat("*") {
            names.extend(self.columns(words)?);
        }
        if names.len() % 2 != 0 {
            return Err(words.error("PLOT needs columns in pairs, as in PLOT C2*C1."));
        }
        names.chunks(2).try_for_each(|pair| {
            self.script.emit(format!("PLOT {} WITH {}", quote_name(&pair[0]), quote_name(&pair[1])))
        })
    }

    /// `CDF value [storage]`, of the standard normal unless a subcommand names a distribution.
    pub(super) fn cdf(&mut self, words: &mut Words, subcommands: &mut [Words]) -> Result<()> {
        let arguments = self.arguments(words)?;
        let ([input] | [input, _]) = arguments.as_slice() else {
            return Err(words.error("CDF needs a value, and may name where to store the result."));
        };
        let value = self.value(input)?;
        let area = match subcommands.first_mut() {
            None => Expr::call("normal_cdf", value.clone()),
            Some(subcommand) => self.distribution(subcommand, value.clone())?,
        };
        match (arguments.get(1), input.value) {
            (Some(target), _) => self.store(target, &area),
            (None, Value::Place(Place::Column(_))) => {
                let areas = self.script.helper("cdf", &area)?;
                self.script.emit(format!("LIST {value}, {areas}"))
            }
            (None, _) => self.script.emit(format!("PRINT {area}, 1 - {area}")),
        }
    }

    fn distribution(&self, words: &mut Words, value: Expr) -> Result<Expr> {
        let family = words.one_of(&["NORMAL", "T", "F", "CHISQUARE"], "a distribution of CDF")?;
        let parameters = self
            .arguments(words)?
            .iter()
            .map(|argument| self.value(argument))
            .collect::<Result<Vec<_>>>()?;
        let with =
            |function, value: Expr| call(function, [value].into_iter().chain(parameters.clone()));
        let less = |value: Expr, mean: &Expr| value.binary(Operator::Subtract, mean.clone());
        Ok(match (family, parameters.as_slice()) {
            ("NORMAL", []) => Expr::call("normal_cdf", value),
            ("NORMAL", [mean]) => Expr::call("normal_cdf", less(value, mean)),
            ("NORMAL", [_, Expr::Number(sd)]) if *sd <= 0.0 => {
                return Err(words.error("A standard deviation must be above 0."));
            }
            ("NORMAL", [mean, sd]) => {
                Expr::call("normal_cdf", less(value, mean).binary(Operator::Divide, sd.clone()))
            }
            ("T", [_]) => with("t_cdf", value),
            ("CHISQUARE", [_]) => with("chi_square_cdf", value),
            ("F", [_, _]) => with("f_cdf", value),
            _ => return Err(words.error("Write NORMAL mean sd, T df, CHISQUARE df or F df1 df2.")),
        })
    }
}
