//! The commands written so far, and the columns that the data will have once they have run.

use std::ops::Range;

use residua_data::Kind;
use residua_engine::language::{Statement, Tokens};
use residua_engine::{Dataset, Error, Result};
use residua_report::{Expr, Operator, quote_name, quote_text};

use crate::words::{Word, numbered};
use crate::{Remark, Translation, line_of};

/// Each step is replayed for every later one, so the time grows much faster than their number.
pub const MAX_COMMANDS: usize = 500;

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub kind: Kind,
    /// Whether any of its values may be missing.
    pub has_gaps: bool,
}

#[derive(Clone)]
pub struct Script<'a> {
    pub source: &'a str,
    pub data: &'a Dataset,
    /// The place of the source command that is being translated.
    pub span: Range<usize>,
    pub variables: Vec<Variable>,
    pub statements: Vec<Statement>,
    /// The filter in force.
    pub filter: Option<Expr>,
    remarks: Vec<Remark>,
    /// Columns that only the translation needs, which are dropped at its end.
    helpers: Vec<String>,
    /// The data file that the script has named.
    file: Option<String>,
}

impl<'a> Script<'a> {
    pub fn new(source: &'a str, data: &'a Dataset) -> Self {
        let variables = data.table.columns().iter().map(|column| Variable {
            name: column.name.clone(),
            kind: column.kind,
            has_gaps: column.missing_count() > 0,
        });
        let condition = |text: &str| Tokens::new(text).ok()?.expression().ok();
        Self {
            source,
            data,
            span: 0..0,
            variables: variables.collect(),
            statements: Vec::new(),
            filter: data.filter.as_ref().and_then(|filter| condition(&filter.condition)),
            remarks: Vec::new(),
            helpers: Vec::new(),
            file: None,
        }
    }

    pub fn finish(mut self) -> Result<Translation> {
        if !self.helpers.is_empty() {
            self.emit(format!("DROP {}", list(&self.helpers)))?;
        }
        self.remarks.sort_by_key(|remark| remark.line);
        Ok(Translation { statements: self.statements, remarks: self.remarks })
    }

    /// An error about the whole of the current command.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self.span.clone())
    }

    pub fn remark(&mut self, text: impl Into<String>) {
        let remark = Remark { line: line_of(self.source, self.span.start), text: text.into() };
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    /// Adds a command, given as it would be typed.
    pub fn emit(&mut self, text: impl AsRef<str>) -> Result<()> {
        if self.statements.len() == MAX_COMMANDS {
            return Err(self.error(format!(
                "By here the script has become more than {MAX_COMMANDS} commands, which is the limit."
            )));
        }
        let command = text.as_ref().parse().map_err(|error: Error| error.at(self.span.clone()))?;
        self.statements.push(Statement { command, span: self.span.clone() });
        Ok(())
    }

    pub fn title(&mut self, text: &str) -> Result<()> {
        let words: Vec<&str> = text.split_whitespace().collect();
        self.emit(format!("TITLE {}", quote_text(&words.join(" "))))
    }

    /// Matches a data file that the script names to the loaded table. No file is ever opened.
    pub fn match_file(&mut self, name: &str) -> Result<()> {
        if let Some(first) = self.file.as_ref().filter(|first| !first.eq_ignore_ascii_case(name)) {
            return Err(self.error(format!(
                "The script names two data files, {first} and {name}, but it runs on one table. Run each part on its own data."
            )));
        }
        self.file = Some(name.into());
        self.remark(format!("The loaded table is used as {name}, which is not opened."));
        Ok(())
    }

    /// [`Self::match_file`] for a command that would also discard what the script has done.
    pub fn open_file(&mut self, name: &str) -> Result<()> {
        let changes_data = |statement: &Statement| {
            let spec = statement.command.spec();
            spec.role == residua_engine::language::Role::Data && spec.keyword != "TITLE"
        };
        if self.statements.iter().any(changes_data) {
            return Err(self.error(format!(
                "Opening {name} here would undo the changes to the data above. Run the two parts separately."
            )));
        }
        if self.data.standing.selection.is_some() {
            return Err(self.error(format!(
                "Opening {name} would bring back the rows that an earlier SELECT step left out. Remove that step first."
            )));
        }
        if self.filter.is_some() {
            self.set_filter(None)?;
        }
        if self.data.standing.weight.is_some() {
            self.emit("WEIGHT OFF")?;
        }
        if self.data.table.columns().iter().any(|column| column.source.is_none()) {
            self.remark("Columns that earlier steps made or changed stay as they are now.");
        }
        self.match_file(name)
    }

    /// Lists columns in place of writing them to `file`.
    pub fn write(&mut self, file: Option<&str>, names: &[String]) -> Result<()> {
        if let Some(file) = file {
            self.remark(format!(
                "{file} is not written: a script never writes files. The rows are listed, and that table can be saved as CSV."
            ));
        }
        self.emit(format!("LIST {}", list(names)))
    }

    /// The place of a column among the variables. An exact match wins over one in another case.
    pub fn position(&self, name: &str) -> Option<usize> {
        let names = || self.variables.iter().map(|variable| &variable.name);
        let folded = name.to_lowercase();
        names()
            .position(|own| own == name)
            .or_else(|| names().position(|own| own.to_lowercase() == folded))
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.position(name).map(|position| &self.variables[position])
    }

    /// The column that a word names. The period that ends a command may also end its last name.
    pub fn existing(&self, word: &Word) -> Result<String> {
        let found = self.variable(&word.text).or_else(|| self.variable(&format!("{}.", word.text)));
        found.map(|variable| variable.name.clone()).ok_or_else(|| {
            let known = self.variables.iter().map(|variable| variable.name.as_str());
            Error::unknown("column", &word.text, known).at(word.span.clone())
        })
    }

    pub fn is_text(&self, expr: &Expr) -> bool {
        self.kind_of(expr) == Kind::Text
    }

    fn kind_of(&self, expr: &Expr) -> Kind {
        match expr {
            Expr::Text(_) => Kind::Text,
            Expr::Name(name) => self.variable(name).map_or(Kind::Number, |variable| variable.kind),
            Expr::Call(function, arguments) if function == "when" => {
                let mut values = arguments.iter().skip(1).step_by(2).chain(arguments.last());
                if values.any(|value| self.is_text(value)) { Kind::Text } else { Kind::Number }
            }
            _ => Kind::Number,
        }
    }

    /// Whether `expr` may be missing in some row.
    pub fn has_gaps(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Number(_) | Expr::Text(_) => false,
            Expr::Name(name) => self.variable(name).is_none_or(|variable| variable.has_gaps),
            Expr::Negate(inner) | Expr::Not(inner) => self.has_gaps(inner),
            Expr::Binary(Operator::Divide | Operator::Power, ..) => true,
            Expr::Binary(_, left, right) => self.has_gaps(left) || self.has_gaps(right),
            Expr::Call(function, arguments) => {
                function != "when" || arguments.iter().any(|argument| self.has_gaps(argument))
            }
        }
    }

    /// Records a column that a command has made or changed.
    pub fn define(&mut self, variable: Variable) {
        match self.variables.iter().position(|other| other.name == variable.name) {
            Some(position) => self.variables[position] = variable,
            None => self.variables.push(variable),
        }
    }

    pub fn compute(&mut self, name: &str, value: &Expr) -> Result<()> {
        let known = self.variable(name).map(|variable| variable.name.clone());
        // COMPUTE would read a new name such as V2 as the second column.
        if known.is_none() && numbered(name, 'V').is_some() {
            let stand_in = quote_name(&self.unused_name(&format!("new_{name}")));
            self.emit(format!("COMPUTE {stand_in} = {value}"))?;
            self.emit(format!("RENAME {stand_in} TO {name}"))?;
        } else {
            self.emit(format!(
                "COMPUTE {} = {value}",
                quote_name(known.as_deref().unwrap_or(name))
            ))?;
        }
        let name = known.unwrap_or_else(|| name.into());
        self.define(Variable { name, kind: self.kind_of(value), has_gaps: self.has_gaps(value) });
        Ok(())
    }

    /// `wanted`, made longer until no column's name begins with it.
    pub fn unused_name(&self, wanted: &str) -> String {
        let names = || self.variables.iter().map(|variable| &variable.name).chain(&self.helpers);
        let is_free = |name: &String| {
            names().all(|other| !other.to_lowercase().starts_with(&name.to_lowercase()))
        };
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        [wanted.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    /// Keeps the present value of an expression in a column of its own.
    pub fn helper(&mut self, wanted: &str, value: &Expr) -> Result<Expr> {
        let name = self.unused_name(wanted);
        self.emit(format!("COMPUTE {} = {value}", quote_name(&name)))?;
        self.helpers.push(name.clone());
        Ok(Expr::Name(name))
    }

    /// The other packages fit labelled codes as numbers, and refuse text.
    pub fn require_numbers(&mut self, names: &[String]) -> Result<()> {
        let mut coded = Vec::new();
        for variable in self.variables.iter_mut().filter(|variable| names.contains(&variable.name))
        {
            let name = variable.name.clone();
            match variable.kind {
                Kind::Text => {
                    let message = format!(
                        "{name} holds text, but numbers are needed here. Make a dummy variable for each of its values but one."
                    );
                    return Err(self.error(message));
                }
                Kind::Category => {
                    variable.kind = Kind::Number;
                    coded.push(name);
                }
                _ => {}
            }
        }
        if coded.is_empty() { Ok(()) } else { self.emit(format!("NUMERIC {}", list(&coded))) }
    }

    pub fn set_filter(&mut self, filter: Option<Expr>) -> Result<()> {
        self.filter = filter;
        self.emit(self.filter.as_ref().map_or("FILTER OFF".into(), |kept| format!("FILTER {kept}")))
    }

    /// Narrows the filter by `conditions` while `write` adds its commands.
    pub fn filtered(
        &mut self,
        conditions: Vec<Expr>,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if conditions.is_empty() {
            return write(self);
        }
        let (standing, span) = (self.filter.clone(), self.span.clone());
        self.set_filter(crate::formula::all(standing.iter().cloned().chain(conditions)))?;
        write(self)?;
        self.span = span;
        self.set_filter(standing)
    }
}

/// Names as a command lists them.
pub fn list(names: &[String]) -> String {
    names.iter().map(|name| quote_name(name)).collect::<Vec<_>>().join(", ")
}

/// Adds the names that `names` does not have yet.
pub fn extend(names: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for name in more {
        if !names.contains(&name) {
            names.push(name);
        }
    }
}
