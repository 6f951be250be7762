//! The data as one step of a script sees it.

use std::rc::Rc;

use residua_data::{Column, Table};
use residua_report::{Expr, quote_name};

use crate::language::NameRange;
use crate::{Error, Result, Standing};

#[derive(Clone, Debug, Default)]
pub struct Dataset {
    pub table: Table,
    pub filter: Option<Filter>,
    pub standing: Standing,
}

#[derive(Clone, Debug)]
pub struct Filter {
    /// The condition, as typed.
    pub condition: String,
    /// By case number less one, so that it survives sorting.
    pub keeps: Rc<Vec<bool>>,
}

impl Dataset {
    pub fn new(table: Table) -> Self {
        Self { table, ..Self::default() }
    }

    /// The same filter and settings over another table of the same cases.
    pub fn with_table(&self, table: Table) -> Self {
        Self { table, filter: self.filter.clone(), standing: self.standing.clone() }
    }

    /// A row's case number less one, by which charts and tables refer to it.
    pub fn case(&self, row: usize) -> usize {
        self.table.case_number(row) - 1
    }

    /// Whether the filter or a selection leaves the row out.
    pub fn is_filtered_out(&self, row: usize) -> bool {
        self.filter.iter().chain(&self.standing.selection).any(|filter| self.fails(filter, row))
    }

    pub(crate) fn fails(&self, filter: &Filter, row: usize) -> bool {
        filter.keeps.get(self.case(row)) != Some(&true)
    }

    /// Whether analyses may use the row: it passes the filter, and the user has not excluded it.
    pub fn is_active(&self, row: usize) -> bool {
        !self.is_filtered_out(row) && !self.table.is_excluded(row)
    }

    pub fn position(&self, name: &str) -> Result<usize> {
        self.table.position(name).ok_or_else(|| {
            let mut error = Error::unknown("column", name, self.table.names());
            let begins_with_it =
                |other: &&str| other.split(|c: char| !c.is_alphanumeric()).next() == Some(name);
            if let Some(longer) = self
                .table
                .names()
                .find(begins_with_it)
                .map(quote_name)
                .filter(|n| n.starts_with('`'))
            {
                error.message += &format!(" Write such a name in backticks: {longer}.");
            }
            error
        })
    }

    pub fn column(&self, name: &str) -> Result<&Column> {
        Ok(&self.table.columns()[self.position(name)?])
    }

    /// The column's own spelling of `name`; a name that is no column is returned as it is.
    pub fn own_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.table.column(name).map_or(name, |column| &column.name)
    }

    /// `expr` with its names spelt as by [`Self::own_name`].
    pub fn with_own_names(&self, expr: &Expr) -> Result<Expr> {
        expr.map_names(&mut |name| Ok(Expr::name(self.own_name(name))))
    }

    pub fn numeric(&self, name: &str) -> Result<&Column> {
        require_numeric(self.column(name)?)
    }

    /// The columns of a list, each once, in the order written.
    pub fn columns(&self, names: &[NameRange]) -> Result<Vec<&Column>> {
        let mut positions: Vec<usize> = Vec::new();
        for name in names {
            let range = match &name.to {
                None => self.position(&name.from).map(|only| only..=only)?,
                Some(to) => self.range(&name.from, to)?,
            };
            let new: Vec<usize> = range.filter(|position| !positions.contains(position)).collect();
            positions.extend(new);
        }
        Ok(positions.into_iter().map(|position| &self.table.columns()[position]).collect())
    }

    pub fn range(&self, from: &str, to: &str) -> Result<std::ops::RangeInclusive<usize>> {
        if let Some(hyphenated) = self.table.named(&format!("{from}-{to}")) {
            return Ok(hyphenated..=hyphenated);
        }
        let (first, last) = (self.position(from)?, self.position(to)?);
        if first > last {
            return Err(Error::about(
                to,
                format!("The range {from}-{to} runs backwards: {to} comes before {from}."),
            ));
        }
        Ok(first..=last)
    }
}

/// Refuses a column of text or categories. Dates count as numbers.
pub fn require_numeric(column: &Column) -> Result<&Column> {
    if !column.is_categorical() {
        return Ok(column);
    }
    let name = &column.name;
    let message = match (column.kind, column.levels.first()) {
        (residua_data::Kind::Text, Some(level)) => {
            format!("{name} holds text, such as “{}”, but numbers are needed here.", level.label)
        }
        _ => format!(
            "{name} is categorical, but numbers are needed here. Change the data with Make numeric (NUMERIC {}).",
            quote_name(name)
        ),
    };
    Err(Error::about(name, message))
}

/// Typed text as a value of `column`: a number, a date or one of its levels.
pub fn parse_value(column: &Column, text: &str) -> Result<f64> {
    column.parse(text).ok_or_else(|| {
        let name = &column.name;
        if column.is_categorical() {
            Error::unknown(
                &format!("level of {name}"),
                text,
                column.levels.iter().map(|level| level.label.as_str()),
            )
        } else {
            Error::about(text, format!("{name} needs a {}, not “{text}”.", column.kind.word()))
        }
    })
}
