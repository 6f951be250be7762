//! The right-hand side of a model formula, as it is written.

use std::fmt;

use residua_report::{Expr, Operator, quote_name};

use super::{Token, Tokens};
use crate::Result;

pub const MAX_DEGREE: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A column, or something computed from columns: `x`, `log(x)`, `x^2`, `I(a/b)`.
    Variable(Expr),
    /// `poly(x, 3)`: raw powers that enter and leave together.
    Polynomial(Expr, usize),
    /// `.`: every column that the command does not otherwise use.
    Others,
    /// `V2-V4`: the columns from one to the other.
    Range(String, String),
    /// `a:b`
    Interaction(Vec<Term>),
    /// `a*b`, short for `a + b + a:b`.
    Cross(Vec<Term>),
    /// `(a + b)^2`: the terms and their interactions up to that order, which is 1 for a plain bracket.
    Group(Vec<Term>, usize),
    /// `- a`
    Without(Box<Term>),
    /// `1` or `0`: whether there is a constant.
    Constant(bool),
}

/// How a block's terms get into the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Enter,
    Stepwise,
    Forward,
    Backward,
    Descending,
    Remove,
}

impl Method {
    pub const ALL: [Self; 6] = [
        Self::Enter,
        Self::Stepwise,
        Self::Forward,
        Self::Backward,
        Self::Descending,
        Self::Remove,
    ];

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Enter => "ENTER",
            Self::Stepwise => "STEPWISE",
            Self::Forward => "FORWARD",
            Self::Backward => "BACKWARD",
            Self::Descending => "DESCENDING",
            Self::Remove => "REMOVE",
        }
    }
}

/// One stage of a hierarchical model: `THEN STEPWISE a + b`.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub method: Method,
    pub terms: Vec<Term>,
}

impl Block {
    pub fn entering(terms: Vec<Term>) -> Self {
        Self { method: Method::Enter, terms }
    }

    /// Copies of `blocks` with each variable's expression replaced.
    pub fn map_variables(
        blocks: &[Self],
        replace: &impl Fn(&Expr) -> Result<Expr>,
    ) -> Result<Vec<Self>> {
        let map = |block: &Self| {
            let terms = block.terms.iter().map(|term| term.map_variables(replace));
            Ok(Self { method: block.method, terms: terms.collect::<Result<_>>()? })
        };
        blocks.iter().map(map).collect()
    }
}

impl Term {
    pub fn column(name: impl Into<String>) -> Self {
        Self::Variable(Expr::name(name))
    }

    /// A copy with each variable's expression replaced.
    pub fn map_variables(&self, replace: &impl Fn(&Expr) -> Result<Expr>) -> Result<Self> {
        let each =
            |terms: &[Self]| terms.iter().map(|t| t.map_variables(replace)).collect::<Result<_>>();
        Ok(match self {
            Self::Variable(expr) => Self::Variable(replace(expr)?),
            Self::Polynomial(expr, degree) => Self::Polynomial(replace(expr)?, *degree),
            Self::Interaction(terms) => Self::Interaction(each(terms)?),
            Self::Cross(terms) => Self::Cross(each(terms)?),
            Self::Group(terms, order) => Self::Group(each(terms)?, *order),
            Self::Without(term) => Self::Without(Box::new(term.map_variables(replace)?)),
            Self::Others | Self::Range(..) | Self::Constant(_) => self.clone(),
        })
    }
}

impl Tokens<'_> {
    pub(super) fn blocks(&mut self) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        loop {
            let method = self.method().unwrap_or(Method::Enter);
            blocks.push(Block { method, terms: self.terms(0)? });
            if !self.eat("THEN") {
                return Ok(blocks);
            }
        }
    }

    /// A method's keyword; followed by an operator, the same word is a column's name.
    fn method(&mut self) -> Option<Method> {
        let method = Method::ALL.into_iter().find(|method| self.is(method.keyword()))?;
        let is_operand =
            matches!(self.ahead(1), Some(Token::Symbol("+" | "-" | "*" | ":" | "^" | "," | "=")));
        let is_lower_case_alone = self.source() != method.keyword() && {
            let mut after = self.clone();
            after.advance();
            after.at_terms_end()
        };
        (!is_operand && !is_lower_case_alone).then(|| {
            self.advance();
            method
        })
    }

    fn at_terms_end(&self) -> bool {
        self.at_part_end() || self.is("THEN") || self.is(")")
    }

    /// Terms joined by `+`, `-`, commas or spaces.
    pub(super) fn terms(&mut self, nesting: usize) -> Result<Vec<Term>> {
        self.check_nesting(nesting)?;
        let mut terms = Vec::new();
        while !self.at_terms_end() {
            let is_removed = self.eat("-");
            if !is_removed && (self.eat("+") || self.eat(",")) && self.at_terms_end() {
                return Err(self.expected("a term"));
            }
            terms.push(match (self.product(nesting)?, is_removed) {
                (Term::Constant(present), true) => Term::Constant(!present),
                (term, true) => Term::Without(Box::new(term)),
                (term, false) => term,
            });
        }
        Ok(terms)
    }

    fn product(&mut self, nesting: usize) -> Result<Term> {
        self.joined("*", Term::Cross, &|tokens| {
            tokens.joined(":", Term::Interaction, &|tokens| tokens.factor(nesting))
        })
    }

    fn joined(
        &mut self,
        symbol: &str,
        combine: fn(Vec<Term>) -> Term,
        part: &dyn Fn(&mut Self) -> Result<Term>,
    ) -> Result<Term> {
        let mut parts = vec![part(self)?];
        while self.eat(symbol) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { combine(parts) })
    }

    fn factor(&mut self, nesting: usize) -> Result<Term> {
        if self.eat(".") {
            return Ok(Term::Others);
        }
        if self.is("(") {
            // What cannot be terms, such as `(x > 15)`, can only be a value.
            let start = self.clone();
            return self.group(nesting).or_else(|error| {
                *self = start;
                self.operand().map(Term::Variable).map_err(|_| error)
            });
        }
        if self.is("poly") && self.ahead(1) == Some(&Token::Symbol("(")) {
            self.advance();
            self.advance();
            let variable = self.arithmetic()?;
            self.expect(",")?;
            let degree = self.degree()?;
            self.expect(")")?;
            return Ok(Term::Polynomial(variable, degree));
        }
        if self.at_range() {
            let from = self.name()?;
            self.advance();
            return Ok(Term::Range(from, self.name()?));
        }
        match self.peek() {
            Some(&Token::Number(value)) if value == 0.0 || value == 1.0 => {
                self.advance();
                Ok(Term::Constant(value == 1.0))
            }
            Some(Token::Number(_) | Token::Text(_)) => Ok(Term::column(self.name()?)),
            Some(Token::Symbol("/")) => Err(self.error("In a formula, write a ratio as I(a/b).")),
            Some(Token::Symbol(_)) => Err(self.expected("a term")),
            _ => Ok(Term::Variable(match self.operand()? {
                Expr::Call(function, mut inner) if function == "i" && inner.len() == 1 => {
                    inner.remove(0)
                }
                other => other,
            })),
        }
    }

    fn group(&mut self, nesting: usize) -> Result<Term> {
        self.expect("(")?;
        let terms = self.terms(nesting + 1)?;
        self.expect(")")?;
        Ok(Term::Group(terms, if self.eat("^") { self.degree()? } else { 1 }))
    }

    /// Two names with a hyphen and no space between them.
    pub(super) fn at_range(&self) -> bool {
        let is_name = |count| matches!(self.ahead(count), Some(Token::Word(_) | Token::Name(_)));
        let is_hyphen = self.ahead(1) == Some(&Token::Symbol("-"));
        let goes_on = matches!(self.ahead(3), Some(Token::Symbol("(" | ":" | "*" | "^")));
        is_name(0) && is_hyphen && is_name(2) && self.is_joined(1) && self.is_joined(2) && !goes_on
    }

    fn degree(&mut self) -> Result<usize> {
        match self.peek() {
            Some(&Token::Number(n))
                if n.fract() == 0.0 && (1..=MAX_DEGREE).contains(&(n as usize)) =>
            {
                self.advance();
                Ok(n as usize)
            }
            _ => Err(self.expected(&format!("a whole number from 1 to {MAX_DEGREE}"))),
        }
    }
}

fn sum(terms: &[Term]) -> String {
    let part = |(index, term): (usize, &Term)| match (index, term) {
        (0, _) => term.to_string(),
        (_, Term::Without(_)) => format!(" {term}"),
        _ => format!(" + {term}"),
    };
    terms.iter().enumerate().map(part).collect()
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let join = |terms: &[Self], symbol| {
            terms.iter().map(Self::to_string).collect::<Vec<_>>().join(symbol)
        };
        match self {
            Self::Variable(Expr::Name(name)) if Method::ALL.iter().any(|m| m.keyword() == name) => {
                write!(out, "`{name}`")
            }
            Self::Variable(expr @ (Expr::Name(_) | Expr::Call(..))) => write!(out, "{expr}"),
            Self::Variable(expr @ Expr::Binary(Operator::Power, base, _))
                if matches!(**base, Expr::Name(_) | Expr::Call(..)) =>
            {
                write!(out, "{expr}")
            }
            Self::Variable(expr) => write!(out, "I({expr})"),
            Self::Polynomial(expr, degree) => write!(out, "poly({expr}, {degree})"),
            Self::Others => out.write_str("."),
            Self::Range(from, to) => write!(out, "{}-{}", quote_name(from), quote_name(to)),
            Self::Interaction(terms) => out.write_str(&join(terms, ":")),
            Self::Cross(terms) => out.write_str(&join(terms, " * ")),
            Self::Group(terms, 1) => write!(out, "({})", sum(terms)),
            Self::Group(terms, order) => write!(out, "({})^{order}", sum(terms)),
            Self::Without(term) => write!(out, "- {term}"),
            Self::Constant(present) => write!(out, "{}", u8::from(*present)),
        }
    }
}

impl fmt::Display for Block {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.method {
            Method::Enter => out.write_str(&sum(&self.terms)),
            method => {
                out.write_str(format!("{} {}", method.keyword(), sum(&self.terms)).trim_end())
            }
        }
    }
}
