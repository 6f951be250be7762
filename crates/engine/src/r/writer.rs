//! Collects a script's lines, and the columns that they use.

use std::collections::BTreeMap;
use std::rc::Rc;

use residua_data::export::inert;
use residua_data::{Column, Table};
use residua_report::{Expr, Operator};

use super::{RScript, syntax};
use crate::design::{Frame, ModelTerm, Variable};
use crate::evaluate::{arithmetic, constant, evaluate, freeze};
use crate::language::{Block, Field};
use crate::linear::Linear;
use crate::{Command, Context, Dataset, Output, Progress, Result, Sample, fields, parse_value};

/// More values than this go into a file of their own.
const MOST_INLINE_VALUES: usize = 10_000;

pub struct Writer<'a> {
    pub command: &'a Command,
    pub output: &'a Output,
    /// The rows of the script's data frame, `d`.
    pub sample: Sample,
    /// Names that are not columns.
    pub parameters: Vec<String>,
    /// Each column of `d`, and what it is computed as.
    columns: Vec<(String, Expr)>,
    body: String,
}

impl<'a> Writer<'a> {
    pub fn new(command: &'a Command, data: Rc<Dataset>, output: &'a Output) -> Self {
        let sample = output
            .model
            .as_ref()
            .map_or_else(|| Sample::active(&data), |model| model.sample().clone());
        Self {
            command,
            output,
            sample,
            parameters: Vec::new(),
            columns: Vec::new(),
            body: String::new(),
        }
    }

    pub fn line(&mut self, code: impl AsRef<str>) {
        self.body.extend([code.as_ref(), "\n"]);
    }

    /// Starts a new paragraph of the script.
    pub fn comment(&mut self, words: &str) {
        self.body.extend(["\n", &comment(words)]);
    }

    /// A field that the command is known to have, or else one that is never set.
    pub fn field(&self, key: &str) -> Field {
        self.command.spec().field(key).copied().unwrap_or(Field::switch("", ""))
    }

    pub fn level(&self) -> String {
        let percent = self.command.optional_number(&fields::LEVEL).unwrap_or(95.0);
        residua_report::significant(percent / 100.0, 12)
    }

    /// The frame of the command's response on the terms of one of its slots.
    pub fn frame(&self, terms: &str) -> Result<Frame> {
        let (files, progress): (_, Progress) = (BTreeMap::new(), Rc::new(|_| {}));
        let (command, data) = (self.command, self.sample.data());
        let context = Context {
            command,
            data,
            followed: None,
            earlier: &[],
            preparation: &[],
            files: &files,
            progress: &progress,
        };
        let blocks: &[Block] = command.blocks(&self.field(terms));
        let sample = if self.output.model.is_some() {
            self.sample.clone()
        } else {
            Linear::sample(&context)?
        };
        Frame::within(&context, command.expr(&fields::RESPONSE)?, blocks, sample)
    }

    /// Puts a column into `d`, and gives its name in R.
    pub fn column(&mut self, name: &str) -> Result<String> {
        let name = self.sample.data().column(name)?.name.clone();
        Ok(self.keep(name.clone(), Expr::Name(name)))
    }

    /// `d$name` for the column that a field names, if it is set.
    pub fn option_column(&mut self, field: &Field) -> Result<Option<String>> {
        self.command.name(field).map(|name| Ok(format!("d${}", self.column(name)?))).transpose()
    }

    /// Puts a categorical column's numeric codes into `d`, and gives the name that they have there.
    pub fn codes(&mut self, name: &str) -> String {
        let own_name = format!("{name} code");
        self.keep(own_name.clone(), Expr::name(name).binary(Operator::Add, Expr::Number(0.0)));
        own_name
    }

    fn keep(&mut self, name: String, expr: Expr) -> String {
        let written = syntax::name(&name);
        if self.columns.iter().all(|column| column.0 != name) {
            self.columns.push((name, expr));
        }
        written
    }

    /// Arithmetic is written out. What R would read otherwise, such as a comparison of levels or
    /// `lag`, becomes a column that Residua has computed.
    pub fn expr(&mut self, expr: &Expr) -> Result<String> {
        let operand = |r: &mut Self, inner: &Expr, least: u8| -> Result<String> {
            let code = match inner {
                Expr::Name(name) if r.is_factor(name) => syntax::name(&r.codes(name)),
                _ => r.expr(inner)?,
            };
            Ok(if inner.precedence() < least { format!("({code})") } else { code })
        };
        let tightest = Operator::Power.precedence() + 1;
        Ok(match expr {
            Expr::Number(value) => syntax::number(*value),
            Expr::Name(name) if self.parameters.contains(name) => syntax::name(name),
            Expr::Name(name)
                if constant(name).is_some() && self.sample.data().column(name).is_err() =>
            {
                "pi".into()
            }
            Expr::Name(name) => match self.sample.data().standing.constant(name) {
                Some(value) if self.sample.data().column(name).is_err() => {
                    format!("({})", syntax::number(value))
                }
                _ => self.column(name)?,
            },
            Expr::Negate(inner) => format!("-{}", operand(self, inner, Expr::NEGATE + 1)?),
            Expr::Binary(Operator::Power, base, power) => {
                format!("{}^{}", operand(self, base, tightest)?, operand(self, power, tightest)?)
            }
            Expr::Binary(operator, left, right) if arithmetic(*operator).is_some() => {
                let level = operator.precedence();
                let (left, right) = (operand(self, left, level)?, operand(self, right, level + 1)?);
                format!("{left} {} {right}", operator.symbol())
            }
            Expr::Call(name, arguments) => match (syntax::function(name), &arguments[..]) {
                (Some(function), [only]) => format!("{function}({})", operand(self, only, 0)?),
                (None, [only]) if name == "erf" => {
                    format!("(2 * pnorm(sqrt(2) * {}) - 1)", operand(self, only, tightest)?)
                }
                _ => self.computed(expr)?,
            },
            _ => self.computed(expr)?,
        })
    }

    fn is_factor(&self, name: &str) -> bool {
        let column = self.sample.data().table.column(name);
        column.is_some_and(Column::is_categorical)
            && !self.parameters.iter().any(|other| other == name)
    }

    fn computed(&mut self, expr: &Expr) -> Result<String> {
        if expr.names().iter().any(|name| self.parameters.iter().any(|other| other == name)) {
            return Err(super::unsupported(&expr.label()));
        }
        Ok(self.keep(expr.label(), freeze(expr, &self.sample)?))
    }

    /// An expression as one term of a model formula.
    pub fn variable(&mut self, expr: &Expr) -> Result<String> {
        let code = self.expr(expr)?;
        let is_column = self.columns.iter().any(|column| syntax::name(&column.0) == code);
        let is_call = matches!(expr, Expr::Call(name, _) if syntax::function(name).is_some());
        Ok(if is_column || is_call { code } else { format!("I({code})") })
    }

    /// Each of a frame's terms.
    pub fn terms(&mut self, frame: &Frame) -> Result<Vec<String>> {
        let part = |r: &mut Self, variable: &Variable| {
            let coded = frame.schema.variables.iter().find(|coded| coded.variable == *variable);
            let expr = coded.map_or(&variable.expr, |coded| &coded.frozen);
            match variable.degree {
                Some(degree) => Ok(format!("poly({}, {degree}, raw = TRUE)", r.expr(expr)?)),
                None => r.variable(expr),
            }
        };
        let mut term = |ModelTerm(variables): &ModelTerm| {
            let parts = variables.iter().map(|variable| part(self, variable));
            Ok(parts.collect::<Result<Vec<_>>>()?.join(":"))
        };
        frame.schema.terms.iter().map(|coded| term(&coded.term)).collect()
    }

    /// Repeats the rows as `FQ` says.
    pub fn repeat_rows(&mut self) -> Result<()> {
        let Some(name) = self.command.name(&fields::FREQUENCY) else { return Ok(()) };
        let counts = self.sample.data().column(name)?.clone();
        self.sample.leave_out("the frequency is zero, negative or missing", |row| {
            counts.values[row].is_nan() || counts.values[row] <= 0.0
        });
        if self.sample.rows().any(|row| counts.values[row].fract() != 0.0) {
            return Err(super::unsupported("frequencies that are not whole numbers"));
        }
        let counts = self.column(name)?;
        self.comment("Each row stands for several cases.");
        self.line(format!("d <- d[rep(seq_len(nrow(d)), d${counts}), , drop = FALSE]"));
        Ok(())
    }

    /// The line that sets `d$.w`, if the command has precision weights or known uncertainties.
    pub fn weights_line(&mut self) -> Result<Option<String>> {
        let sigma = self.option_column(&fields::SIGMA)?;
        let sigma = sigma.or(self.command.optional_number(&fields::SIGMA).map(syntax::number));
        Ok(match (sigma, self.option_column(&fields::WEIGHT)?) {
            (Some(sigma), _) => Some(format!("1 / {sigma}^2")),
            (_, Some(given)) if self.command.flag(&fields::UNSCALED_WEIGHTS) => Some(given),
            (_, given) => given.map(|given| format!("{given} / mean({given})")),
        }
        .map(|weights| format!("d$.w <- {weights}")))
    }

    /// Applies frequencies and weights, and gives the arguments that a fitting function needs.
    pub fn data_arguments(&mut self) -> Result<&'static str> {
        self.repeat_rows()?;
        let Some(line) = self.weights_line()? else { return Ok("data = d") };
        self.line(line);
        Ok("data = d, weights = .w")
    }

    /// Writes `new`, a data frame of one case with these typed values.
    pub fn new_case(&mut self, values: &[(String, String)]) -> Result<()> {
        let typed = |(name, text): &(String, String)| {
            let column = self.sample.data().column(name)?;
            Ok(Column { values: Rc::new(vec![parse_value(column, text)?]), ..column.clone() })
        };
        let table = Table::new(values.iter().map(typed).collect::<Result<_>>()?);
        let case = Sample::active(&Rc::new(Dataset::new(table)));
        // The response and the weights cannot be computed for a new case, and are not needed.
        let columns: Vec<Column> = self.values(&case).filter_map(Result::ok).collect();
        self.line(format!("new <- {}", syntax::data_frame(&columns)));
        Ok(())
    }

    fn values(&self, sample: &Sample) -> impl Iterator<Item = Result<Column>> {
        let column = |(name, expr): &(String, Expr)| {
            Ok(Column { name: name.clone(), ..sample.column(&evaluate(expr, sample)?) })
        };
        self.columns.iter().map(column)
    }

    pub fn finish(self, name: String) -> Result<RScript> {
        let mut code = comment(&self.command.to_string()) + "\n";
        code += &comment("The rows that the analysis used, after any changes to the data.");
        code.extend(self.sample.notes().iter().map(|note| comment(&note.text)));
        let columns = self.values(&self.sample).collect::<Result<Vec<_>>>()?;
        if columns.iter().any(|column| column.kind.is_temporal()) {
            code += &comment("Dates and times are in days, counted from 1970.");
        }
        let is_inline = columns.len() * self.sample.len() <= MOST_INLINE_VALUES;
        code += &if is_inline {
            format!("d <- {}\n", syntax::data_frame(&columns))
        } else {
            reading(&name, &columns)
        };
        let plain =
            |column: Column| if column.is_categorical() { column } else { column.as_numeric() };
        let data = (!is_inline).then(|| Table::new(columns.into_iter().map(plain).collect()));
        Ok(RScript { name, code: code + &self.body, data })
    }
}

/// A name may hold a line break, which must not end the comment.
fn comment(words: &str) -> String {
    format!("# {}\n", words.replace(char::is_control, " "))
}

/// Reads the file that `write_csv` makes of these columns.
fn reading(name: &str, columns: &[Column]) -> String {
    let names = syntax::vector(columns.iter().map(|column| syntax::text(&column.name)));
    let class = |column: &Column| {
        syntax::text(if column.is_categorical() { "character" } else { "numeric" })
    };
    let mut code = format!(
        "d <- read.csv({}, check.names = FALSE, na.strings = \"\", encoding = \"UTF-8\",\n  \
         col.names = {names},\n  colClasses = {})\n",
        syntax::text(&format!("{name}.csv")),
        syntax::vector(columns.iter().map(class)),
    );
    for column in columns.iter().filter(|column| column.is_categorical()) {
        let (name, labels) = (syntax::name(&column.name), syntax::levels(column));
        let stored = syntax::vector(labels.iter().map(|label| syntax::text(&inert(label))));
        let labels = syntax::vector(labels.into_iter().map(syntax::text));
        let relabel = if stored == labels { String::new() } else { format!(", labels = {labels}") };
        code += &format!("d${name} <- factor(d${name}, levels = {stored}{relabel})\n");
    }
    code
}

/// The right-hand side of a model formula.
pub fn sum(terms: &[String], intercept: bool) -> String {
    let constant = (!intercept || terms.is_empty()).then(|| u8::from(intercept).to_string());
    constant.iter().chain(terms).cloned().collect::<Vec<_>>().join(" + ")
}
