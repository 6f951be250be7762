//! The value of one field: read from tokens by the field's kind, and printed back.

use std::fmt;

use residua_report::{Expr, exact, quote_name, quote_text};

use super::{Block, Bounds, Choice, Field, Kind, Token, Tokens};
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Flag(bool),
    Number(f64),
    /// The codes of `Choice` and `Choices`.
    Codes(Vec<&'static str>),
    Name(String),
    Names(Vec<NameRange>),
    Expr(Expr),
    /// `Terms` has exactly one block.
    Blocks(Vec<Block>),
    Assignments(Vec<(String, String)>),
    /// `Literal`, `Literals` and `File`.
    Literals(Vec<String>),
    Analyses(Vec<usize>),
    Custom(String),
}

/// A column, or the columns from one to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameRange {
    pub from: String,
    pub to: Option<String>,
}

impl NameRange {
    pub fn single(name: impl Into<String>) -> Self {
        Self { from: name.into(), to: None }
    }
}

const YES_OR_NO: [Choice; 2] = [
    Choice::new("Y", "yes").or(&["YES", "TRUE", "ON", "1"]),
    Choice::new("N", "no").or(&["NO", "FALSE", "OFF", "0"]),
];

impl Value {
    pub fn names(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Names(names.into_iter().map(NameRange::single).collect())
    }

    /// Reads the whole of `text`, as a form's control gives it.
    pub fn parse(field: &Field, text: &str) -> Result<Self> {
        let mut tokens = Tokens::new(text)?;
        tokens.stops_at_option = false;
        let value = tokens.value(field)?;
        if tokens.peek().is_some() { Err(tokens.expected("nothing more")) } else { Ok(value) }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.to_string().is_empty()
    }
}

impl Tokens<'_> {
    pub(super) fn value(&mut self, field: &Field) -> Result<Value> {
        Ok(match field.kind {
            Kind::Flag => Value::Flag(self.choice(field, &YES_OR_NO)? == "Y"),
            Kind::Number(bounds) => Value::Number(self.number(field, bounds)?),
            Kind::Choice(choices) => Value::Codes(vec![self.choice(field, choices)?]),
            Kind::Choices(choices) => Value::Codes(self.list(|t| t.choice(field, choices))?),
            Kind::ColumnOrNumber
                if matches!(self.peek(), Some(Token::Number(_) | Token::Symbol(_))) =>
            {
                Value::Number(self.number(field, Bounds::POSITIVE)?)
            }
            Kind::Column(_) | Kind::ColumnOrNumber | Kind::NewName => Value::Name(self.name()?),
            Kind::Columns(_) => Value::Names(self.list(Self::name_range)?),
            Kind::Response(_) => Value::Expr(match self.response()? {
                Expr::Number(year) => Expr::Name(exact(year)),
                Expr::Text(name) => Expr::Name(name),
                other => other,
            }),
            Kind::Terms => Value::Blocks(vec![Block::entering(self.terms(0)?)]),
            Kind::Blocks => Value::Blocks(self.blocks()?),
            Kind::Expression => Value::Expr(self.expression()?),
            Kind::Assignments => Value::Assignments(self.list(Self::assignment)?),
            Kind::Literal | Kind::File => Value::Literals(vec![self.literal()?]),
            Kind::Literals => Value::Literals(self.list(Self::literal)?),
            Kind::Analyses => Value::Analyses(
                self.list(|tokens| Ok(tokens.number(field, Bounds::whole(1, 9999))? as usize))?,
            ),
            Kind::Custom(read) => Value::Custom(read(self)?),
        })
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.at_part_end() {
            items.push(item(self)?);
            self.eat(",");
        }
        Ok(items)
    }

    /// A condition, as in `LOGISTIC y > 0 ~ x`, needs brackets only where `=` ends the response.
    fn response(&mut self) -> Result<Expr> {
        if self.stop_words.contains(&"=") { self.arithmetic() } else { self.expression() }
    }

    fn name_range(&mut self) -> Result<NameRange> {
        let from = self.name()?;
        let to = if self.eat("-") { Some(self.name()?) } else { None };
        Ok(NameRange { from, to })
    }

    fn assignment(&mut self) -> Result<(String, String)> {
        let name = self.name()?;
        if !self.eat("=") {
            return Err(self.expected(&format!("= and a value after {name}")));
        }
        Ok((name, self.literal()?))
    }

    /// A literal that `read` must accept; `wanted` says what it should have been.
    fn checked<T>(
        &mut self,
        field: &Field,
        wanted: &dyn Fn() -> String,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<T> {
        let start = self.span().start;
        let refusal = |ending: &str| {
            let is_option = field.key.starts_with(char::is_uppercase);
            let subject = if is_option {
                format!("{} ({})", field.key, field.label)
            } else {
                field.label.into()
            };
            Error::new(format!("{subject} must be {}{ending}.", wanted()))
        };
        let mut end = self.clone();
        let text = self.literal().map_err(|_| refusal("").at(self.span()))?;
        read(&text).ok_or_else(|| {
            while end.is_joined(1) {
                end.advance();
            }
            refusal(&format!(", not {text}")).at(start..end.span().end)
        })
    }

    fn number(&mut self, field: &Field, bounds: Bounds) -> Result<f64> {
        self.checked(field, &|| bounds.describe(), |text| {
            text.parse().ok().filter(|value| bounds.contains(*value))
        })
    }

    fn choice(&mut self, field: &Field, choices: &'static [Choice]) -> Result<&'static str> {
        let wanted = || {
            let each: Vec<_> =
                choices.iter().map(|c| format!("{} ({})", c.code, c.label)).collect();
            format!("one of {}", each.join(", "))
        };
        self.checked(field, &wanted, |text| {
            let is_spelt = |choice: &&Choice| {
                let spellings = [&choice.code, &choice.label].into_iter().chain(choice.aliases);
                spellings.into_iter().any(|spelling| spelling.eq_ignore_ascii_case(text))
            };
            choices.iter().find(is_spelt).map(|choice| choice.code)
        })
    }
}

/// A value as a command must spell it: in quotes unless it is a number.
pub fn quote_literal(text: &str) -> String {
    if text.parse::<f64>().is_ok_and(f64::is_finite) { text.into() } else { quote_text(text) }
}

impl fmt::Display for NameRange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&quote_name(&self.from))?;
        self.to.iter().try_for_each(|to| write!(out, "-{}", quote_name(to)))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn join<T>(items: &[T], between: &str, show: impl Fn(&T) -> String) -> String {
            items.iter().map(show).collect::<Vec<_>>().join(between)
        }
        out.write_str(&match self {
            Self::Flag(on) => if *on { "Y" } else { "N" }.into(),
            Self::Number(value) => exact(*value),
            Self::Codes(codes) => codes.join(", "),
            Self::Name(name) => quote_name(name),
            Self::Names(names) => join(names, ", ", NameRange::to_string),
            Self::Expr(expr) => expr.to_string(),
            Self::Blocks(blocks) => join(blocks, " THEN ", Block::to_string).trim().into(),
            Self::Assignments(pairs) => join(pairs, " ", |(name, value)| {
                format!("{}={}", quote_name(name), quote_literal(value))
            }),
            Self::Literals(texts) => join(texts, ", ", |text| quote_literal(text)),
            Self::Analyses(numbers) => join(numbers, " ", usize::to_string),
            Self::Custom(text) => text.clone(),
        })
    }
}
