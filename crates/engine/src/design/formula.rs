//! Expands what was written into a list of distinct terms.

use residua_report::Expr;

use crate::language::{Block, Method, Term};
use crate::{Dataset, Error, Result};

pub const MAX_COEFFICIENTS: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub expr: Expr,
    /// The highest power, for `poly`.
    pub degree: Option<usize>,
}

impl Variable {
    pub fn label(&self) -> String {
        match self.degree {
            Some(degree) => format!("poly({}, {degree})", self.expr.label()),
            None => dummied(&self.expr).unwrap_or(&self.expr).label(),
        }
    }

    fn term(&self) -> Term {
        match self.degree {
            Some(degree) => Term::Polynomial(self.expr.clone(), degree),
            None => Term::Variable(self.expr.clone()),
        }
    }
}

/// The x of `dummies(x, 5, 6)`, whose levels are named after x alone.
pub(super) fn dummied(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::Call(function, arguments) if function == "dummies" => arguments.first(),
        _ => None,
    }
}

/// A main effect, or an interaction of its variables in the order written.
#[derive(Clone, Debug)]
pub struct ModelTerm(pub Vec<Variable>);

impl ModelTerm {
    pub fn label(&self) -> String {
        self.0.iter().map(Variable::label).collect::<Vec<_>>().join(":")
    }

    /// Whether every variable of `other` is in this term.
    pub fn contains(&self, other: &Self) -> bool {
        other.0.iter().all(|variable| self.0.contains(variable))
    }

    /// The term as a command writes it.
    pub fn written(&self) -> Term {
        match self.0.as_slice() {
            [only] => only.term(),
            several => Term::Interaction(several.iter().map(Variable::term).collect()),
        }
    }

    fn times(&self, other: &Self) -> Self {
        let new = other.0.iter().filter(|variable| !self.0.contains(variable));
        Self(self.0.iter().chain(new).cloned().collect())
    }
}

/// `a:b` and `b:a` are one term.
impl PartialEq for ModelTerm {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.contains(other)
    }
}

#[derive(Clone, Debug)]
pub struct Formula {
    /// Block by block; within a block, main effects come before interactions, as in R.
    pub terms: Vec<ModelTerm>,
    /// Each block's method and its terms, as indexes into `terms`.
    pub blocks: Vec<(Method, Vec<usize>)>,
    pub intercept: bool,
}

impl Formula {
    /// `reserved` are the columns that `.` and ranges leave out: the response, weights and labels.
    pub fn expand(blocks: &[Block], data: &Dataset, reserved: &[&str]) -> Result<Self> {
        let mut expander = Expander { data, reserved, intercept: true };
        let mut terms: Vec<ModelTerm> = Vec::new();
        let mut stages = Vec::new();
        for block in blocks {
            let mut own = expander.sum(&block.terms)?;
            own.sort_by_key(|term| term.0.len());
            extend(&mut terms, own.clone())?;
            let indexes =
                own.iter().filter_map(|term| terms.iter().position(|other| other == term));
            stages.push((block.method, indexes.collect()));
        }
        Ok(Self { terms, blocks: stages, intercept: expander.intercept })
    }

    /// The distinct variables, in order of first use.
    pub fn variables(&self) -> Vec<&Variable> {
        let mut variables = Vec::new();
        for variable in self.terms.iter().flat_map(|term| &term.0) {
            if !variables.contains(&variable) {
                variables.push(variable);
            }
        }
        variables
    }
}

struct Expander<'a> {
    data: &'a Dataset,
    reserved: &'a [&'a str],
    intercept: bool,
}

impl Expander<'_> {
    fn sum(&mut self, written: &[Term]) -> Result<Vec<ModelTerm>> {
        let mut terms = Vec::new();
        for term in written {
            match term {
                Term::Without(unwanted) => {
                    let unwanted = self.term(unwanted)?;
                    if !unwanted.iter().any(|term| terms.contains(term)) {
                        let name = unwanted.first().map_or_default(ModelTerm::label);
                        let message = format!(
                            "{name} is not among the terms, so it cannot be taken out. For a difference, write I(a - b); for a range of columns, a-b without spaces."
                        );
                        return Err(Error::about(&name, message));
                    }
                    terms.retain(|term| !unwanted.contains(term));
                }
                // In `. + a-b`, b is already a term, so the hyphen is a minus.
                Term::Range(from, to)
                    if self.data.position(to).is_ok_and(|to| terms.contains(&self.column(to))) =>
                {
                    let unwanted = self.column(self.data.position(to)?);
                    extend(&mut terms, vec![self.column(self.data.position(from)?)])?;
                    terms.retain(|term| *term != unwanted);
                }
                _ => extend(&mut terms, self.term(term)?)?,
            }
        }
        Ok(terms)
    }

    fn term(&mut self, term: &Term) -> Result<Vec<ModelTerm>> {
        match term {
            Term::Variable(expr) => self.variable(expr, None),
            Term::Polynomial(expr, degree) => self.variable(expr, Some(*degree)),
            Term::Others => Ok(self.unreserved(0..self.data.table.columns().len())),
            Term::Range(from, to) => Ok(self.unreserved(self.data.range(from, to)?)),
            Term::Interaction(parts) => {
                parts.iter().try_fold(vec![ModelTerm(Vec::new())], |so_far, part| {
                    products(&so_far, &self.term(part)?)
                })
            }
            Term::Cross(parts) => {
                parts.iter().try_fold(Vec::new(), |so_far, part| cross(so_far, &self.term(part)?))
            }
            Term::Group(parts, order) => {
                let each = self.sum(parts)?;
                (1..*order).try_fold(each.clone(), |so_far, _| cross(so_far, &each))
            }
            Term::Without(_) => self.sum(std::slice::from_ref(term)),
            Term::Constant(present) => {
                self.intercept = *present;
                Ok(Vec::new())
            }
        }
    }

    fn variable(&self, expr: &Expr, degree: Option<usize>) -> Result<Vec<ModelTerm>> {
        let expr = self.data.with_own_names(expr)?;
        Ok(vec![ModelTerm(vec![Variable { expr, degree }])])
    }

    fn column(&self, position: usize) -> ModelTerm {
        let expr = Expr::name(&self.data.table.columns()[position].name);
        ModelTerm(vec![Variable { expr, degree: None }])
    }

    fn unreserved(&self, positions: impl Iterator<Item = usize>) -> Vec<ModelTerm> {
        let reserved: Vec<usize> =
            self.reserved.iter().filter_map(|name| self.data.table.position(name)).collect();
        positions
            .filter(|position| !reserved.contains(position))
            .map(|position| self.column(position))
            .collect()
    }
}

fn extend(terms: &mut Vec<ModelTerm>, more: Vec<ModelTerm>) -> Result<()> {
    for term in more {
        if !terms.contains(&term) {
            terms.push(term);
        }
        if terms.len() > MAX_COEFFICIENTS {
            return Err(Error::new(format!(
                "The formula has more than {MAX_COEFFICIENTS} terms, which is the limit."
            )));
        }
    }
    Ok(())
}

fn products(left: &[ModelTerm], right: &[ModelTerm]) -> Result<Vec<ModelTerm>> {
    let mut terms = Vec::new();
    for first in left {
        extend(&mut terms, right.iter().map(|second| first.times(second)).collect())?;
    }
    Ok(terms)
}

fn cross(mut terms: Vec<ModelTerm>, other: &[ModelTerm]) -> Result<Vec<ModelTerm>> {
    let both = products(&terms, other)?;
    extend(&mut terms, other.to_vec())?;
    extend(&mut terms, both)?;
    Ok(terms)
}
