//! How each term is coded as columns, learnt from the rows that are fitted.

use std::ops::Range;

use residua_data::{Column, NO_LEVEL};
use residua_report::{Expr, Operator, quote_name};

use super::formula::dummied;
use super::{Formula, INTERCEPT, MAX_COEFFICIENTS, ModelTerm, Variable};
use crate::evaluate::OTHER_CODES;
use crate::words::grouped;
use crate::{Error, Result, require_numeric};

/// A variable, with what it takes to code it again on new data.
#[derive(Clone, Debug)]
pub struct Coded {
    pub variable: Variable,
    /// Its expression with summaries such as `mean(x)` replaced by their values.
    pub frozen: Expr,
    /// The labels of the levels that occur, in order; empty for a number.
    pub levels: Vec<String>,
    /// The index in `levels` that the others are compared with.
    pub reference: usize,
    /// The number of rows at each level.
    pub counts: Vec<usize>,
}

impl Coded {
    /// `values` are the variable's values in the rows that are fitted.
    pub fn learn(variable: &Variable, frozen: Expr, values: &Column) -> Result<Self> {
        let mut coded = Self::numeric(variable.clone(), frozen);
        if variable.degree.is_some() || !values.is_categorical() {
            return require_numeric(values).map(|_| coded);
        }
        let mut counts = vec![0; values.levels.len()];
        values
            .level_indexes()
            .into_iter()
            .filter(|&index| index != NO_LEVEL)
            .for_each(|index| counts[index as usize] += 1);
        for (level, count) in values.levels.iter().zip(counts).filter(|(_, count)| *count > 0) {
            if Some(level.code) == values.reference {
                coded.reference = coded.levels.len();
            }
            coded.levels.push(level.label.clone());
            coded.counts.push(count);
        }
        let (name, rows) = (variable.label(), values.len());
        match coded.levels.as_slice() {
            [only] => Err(Error::about(
                &name,
                format!(
                    "{name} has only one level ({only}) in the rows used, so there is nothing to compare."
                ),
            )),
            levels
                if levels.len() == rows || (levels.len() > 20 && levels.len() * 10 > rows * 9) =>
            {
                let (levels, rows, option) =
                    (grouped(levels.len()), grouped(rows), quote_name(&name));
                Err(Error::about(
                    &name,
                    format!(
                        "{name} has {levels} different values in {rows} rows, so it names the cases and cannot be a predictor. To label the cases with it, use ID={option}."
                    ),
                ))
            }
            _ => Ok(coded),
        }
    }

    pub fn numeric(variable: Variable, frozen: Expr) -> Self {
        Self { variable, frozen, levels: Vec::new(), reference: 0, counts: Vec::new() }
    }

    pub fn is_categorical(&self) -> bool {
        !self.levels.is_empty()
    }

    /// What has the levels: `x`, for `factor(x)`.
    pub fn subject(&self) -> &Expr {
        match &self.frozen {
            Expr::Call(function, inner) if function == "factor" && inner.len() == 1 => &inner[0],
            other => other,
        }
    }

    fn parts(&self, every_level: bool) -> Vec<Part> {
        if self.is_categorical() {
            (0..self.levels.len())
                .filter(|&level| every_level || level != self.reference)
                .map(Part::Level)
                .collect()
        } else {
            (1..=self.variable.degree.unwrap_or(1)).map(Part::Power).collect()
        }
    }

    fn name(&self, part: Part) -> String {
        let expr = &self.variable.expr;
        match part {
            Part::Level(level) => format!("{}[{}]", self.variable.label(), self.levels[level]),
            Part::Power(power) => raised(expr, power).label(),
        }
    }

    fn expr(&self, part: Part) -> Expr {
        match part {
            Part::Level(level) => {
                let label = &self.levels[level];
                let coded = dummied(&self.frozen).filter(|_| label != OTHER_CODES);
                coded
                    .unwrap_or(self.subject())
                    .clone()
                    .binary(Operator::Equal, Expr::Text(label.clone()))
            }
            Part::Power(power) => raised(&self.frozen, power),
        }
    }
}

fn raised(expr: &Expr, power: usize) -> Expr {
    if power == 1 {
        expr.clone()
    } else {
        expr.clone().binary(Operator::Power, Expr::Number(power as f64))
    }
}

/// One variable's share in a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Power(usize),
    /// 1 at this level, otherwise 0.
    Level(usize),
}

/// One column of the model, and so one coefficient.
#[derive(Clone, Debug)]
pub struct Predictor {
    /// The key of its coefficient's row: `a:g[level]`.
    pub name: String,
    /// Its place in an equation.
    pub expr: Expr,
    /// What it is the product of; each variable is an index into [`Schema::variables`].
    pub parts: Vec<(usize, Part)>,
}

#[derive(Clone, Debug)]
pub struct CodedTerm {
    pub term: ModelTerm,
    /// Its place in [`Schema::predictors`].
    pub predictors: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Schema {
    pub variables: Vec<Coded>,
    pub terms: Vec<CodedTerm>,
    pub predictors: Vec<Predictor>,
    pub intercept: bool,
}

impl Schema {
    /// Follows R: a factor drops its reference level in a term only if the model has that term
    /// without the factor. With no constant, the first lone factor keeps every level.
    pub fn new(formula: &Formula, variables: Vec<Coded>) -> Result<Self> {
        let mut schema = Self {
            variables,
            terms: Vec::new(),
            predictors: Vec::new(),
            intercept: formula.intercept,
        };
        let mut spans_constant = formula.intercept;
        for term in &formula.terms {
            let mut products: Vec<Vec<(usize, Part)>> = vec![Vec::new()];
            for variable in &term.0 {
                let Some(index) =
                    schema.variables.iter().position(|coded| coded.variable == *variable)
                else {
                    continue;
                };
                let coded = &schema.variables[index];
                let margin =
                    ModelTerm(term.0.iter().filter(|other| *other != variable).cloned().collect());
                let every_level = coded.is_categorical()
                    && match margin.0.is_empty() {
                        true => !std::mem::replace(&mut spans_constant, true),
                        false => {
                            !schema.terms.iter().any(|earlier| earlier.term.contains(&margin))
                                && !formula.terms.contains(&margin)
                        }
                    };
                let parts = coded.parts(every_level);
                if schema.predictors.len() + products.len() * parts.len() > MAX_COEFFICIENTS {
                    let name = term.label();
                    return Err(Error::about(
                        &name,
                        format!(
                            "With {name} the model has more than {MAX_COEFFICIENTS} coefficients, which is the limit."
                        ),
                    ));
                }
                let extended = |part: Part| {
                    products
                        .iter()
                        .map(move |product| [product.as_slice(), &[(index, part)]].concat())
                };
                products = parts.into_iter().flat_map(extended).collect();
            }
            let predictors: Vec<Predictor> =
                products.into_iter().map(|parts| schema.predictor(parts)).collect();
            schema.push(term.clone(), predictors);
        }
        Ok(schema)
    }

    fn predictor(&self, parts: Vec<(usize, Part)>) -> Predictor {
        let names: Vec<String> =
            parts.iter().map(|&(index, part)| self.variables[index].name(part)).collect();
        let factors = parts.iter().map(|&(index, part)| self.variables[index].expr(part));
        let expr = factors.reduce(|product, factor| product.binary(Operator::Multiply, factor));
        Predictor { name: names.join(":"), expr: expr.unwrap_or(Expr::Number(1.0)), parts }
    }

    fn push(&mut self, term: ModelTerm, predictors: Vec<Predictor>) {
        let start = self.predictors.len();
        self.predictors.extend(predictors);
        self.terms.push(CodedTerm { term, predictors: start..self.predictors.len() });
    }

    /// The schema of some of the terms, coded as they are here.
    pub fn select(&self, terms: &[usize]) -> Self {
        let is_used = |coded: &Coded| {
            terms.iter().any(|&term| self.terms[term].term.0.contains(&coded.variable))
        };
        let used: Vec<usize> =
            (0..self.variables.len()).filter(|&index| is_used(&self.variables[index])).collect();
        let variables = used.iter().map(|&index| self.variables[index].clone()).collect();
        let mut schema = Self {
            variables,
            terms: Vec::new(),
            predictors: Vec::new(),
            intercept: self.intercept,
        };
        for CodedTerm { term, predictors } in terms.iter().map(|&term| &self.terms[term]) {
            let mut predictors = self.predictors[predictors.clone()].to_vec();
            for (variable, _) in predictors.iter_mut().flat_map(|predictor| &mut predictor.parts) {
                *variable = used.partition_point(|index| index < variable);
            }
            schema.push(term.clone(), predictors);
        }
        schema
    }

    /// The predictors of some of the terms, by index.
    pub fn predictors_of(&self, terms: &[usize]) -> Vec<usize> {
        terms.iter().flat_map(|&term| self.terms[term].predictors.clone()).collect()
    }

    /// The coefficients of some of the terms, by index: the constant comes first among them all.
    pub fn coefficients_of(&self, terms: &[usize]) -> Vec<usize> {
        self.predictors_of(terms)
            .into_iter()
            .map(|predictor| predictor + usize::from(self.intercept))
            .collect()
    }

    /// The interactions that contain a term.
    pub fn containing(&self, term: usize) -> Vec<usize> {
        let inner = &self.terms[term].term;
        let is_outer = |other: &ModelTerm| other.0.len() > inner.0.len() && other.contains(inner);
        (0..self.terms.len()).filter(|&other| is_outer(&self.terms[other].term)).collect()
    }

    /// The terms, for a title.
    pub fn in_words(&self) -> String {
        let labels: Vec<String> = self.terms.iter().map(|coded| coded.term.label()).collect();
        match labels.len() {
            0 => "a constant".into(),
            1..=4 => crate::words::list(&labels, "and"),
            many => format!("{many} terms"),
        }
    }

    pub fn coefficient_names(&self) -> Vec<String> {
        let predictors = self.predictors.iter().map(|predictor| predictor.name.clone());
        self.intercept.then(|| INTERCEPT.to_owned()).into_iter().chain(predictors).collect()
    }

    /// b₀ + b₁·x₁ + …, without the aliased columns; `None` if it is too long to read.
    pub fn equation(&self, coefficients: &[Option<f64>]) -> Option<Expr> {
        const MOST_TERMS: usize = 40;
        let terms = self.predictors.iter().map(|predictor| Some(predictor.expr.clone()));
        let terms = self.intercept.then_some(None).into_iter().chain(terms);
        let present = coefficients
            .iter()
            .zip(terms)
            .filter_map(|(coefficient, term)| Some(((*coefficient)?, term)));
        (coefficients.len() <= MOST_TERMS).then(|| Expr::linear(present))
    }
}
