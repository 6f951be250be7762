//! A model's data: the rows that are complete in it, its response and its coded predictors.

use std::rc::Rc;

use residua_core::least_squares::{Design, FitError};
use residua_data::{Column, Table};
use residua_report::{Action, Expr, Note, quote_name, quote_text};

use super::{Coded, Formula, Matrix, Schema, Weights};
use crate::evaluate::{evaluate, freeze};
use crate::language::{Block, Kind};
use crate::{Context, Dataset, Error, Result, Sample, fields};

#[derive(Clone)]
pub struct Frame {
    pub sample: Sample,
    pub formula: Formula,
    pub schema: Schema,
    pub matrix: Matrix,
    /// In the sample's rows. It may be categorical: a model of numbers must check.
    pub response: Column,
    /// With summaries replaced by their values.
    pub response_expr: Expr,
    pub weights: Weights,
    /// The table's columns that the predictors are computed from, in the sample's rows.
    pub inputs: Vec<Column>,
}

impl Frame {
    /// The frame of a formula on the active rows, with the command's weights and `CZ`.
    pub fn new(context: &Context<'_>, response: &Expr, blocks: &[Block]) -> Result<Self> {
        Self::within(context, response, blocks, Sample::active(context.data))
    }

    /// Like [`Self::new`], on no more than the rows of `sample`.
    pub fn within(
        context: &Context<'_>,
        response: &Expr,
        blocks: &[Block],
        mut sample: Sample,
    ) -> Result<Self> {
        let command = context.command;
        let options = command
            .spec()
            .option_fields()
            .filter(|f| matches!(f.kind, Kind::Column(_) | Kind::ColumnOrNumber));
        let reserved: Vec<&str> =
            options.filter_map(|field| command.name(field)).chain(response.names()).collect();
        let mut formula = Formula::expand(blocks, context.data, &reserved)?;
        formula.intercept &= !command.flag(&fields::ZERO_CONSTANT);
        let variables = formula.variables();
        let own_name = |name: &str| context.data.table.column(name).map(|column| &column.name);
        if let Expr::Name(name) = response
            && variables
                .iter()
                .any(|v| matches!(&v.expr, Expr::Name(other) if own_name(name) == Some(other)))
        {
            return Err(Error::about(
                name,
                format!("{name} is the response, so it cannot also be a predictor."),
            ));
        }

        let exprs: Vec<&Expr> =
            [response].into_iter().chain(variables.iter().map(|v| &v.expr)).collect();
        // Missing values first, so that `center(x)` is the mean of the rows that are fitted.
        let plain = |expr: &&&Expr| matches!(expr, Expr::Name(_));
        let named = exprs
            .iter()
            .filter(plain)
            .map(|expr| evaluate(expr, &sample))
            .collect::<Result<Vec<_>>>()?;
        sample.require(&named);
        Weights::restrict(context, &mut sample)?;
        for expr in exprs.iter().filter(|expr| !plain(expr)) {
            if !sample.is_empty() {
                let values = evaluate(expr, &sample)?.values;
                sample.leave_out_missing(
                    &format!("{} is missing or undefined", expr.label()),
                    |row| values[row].is_nan(),
                );
            }
        }
        sample.require_rows(
            if sample.is_empty() || !context.command.has(&fields::FREQUENCY) { 2 } else { 1 },
            "a model",
        )?;

        let frozen = exprs.iter().map(|expr| freeze(expr, &sample)).collect::<Result<Vec<_>>>()?;
        let values = frozen.iter().zip(&exprs).map(|(frozen, written)| {
            Ok(Column { name: written.label(), ..sample.column(&evaluate(frozen, &sample)?) })
        });
        let values = values.collect::<Result<Vec<_>>>()?;
        let coded = (variables.iter().zip(&frozen[1..]).zip(&values[1..]))
            .map(|((variable, frozen), values)| Coded::learn(variable, frozen.clone(), values));
        let schema = Schema::new(&formula, coded.collect::<Result<_>>()?)?;
        Ok(Self {
            matrix: Matrix::from_columns(&schema, &values[1..])?,
            response: values[0].clone(),
            response_expr: frozen[0].clone(),
            weights: Weights::read(context, &sample)?,
            inputs: inputs(&schema, &sample, &values[1..]),
            sample,
            formula,
            schema,
        })
    }

    /// The same rows with only some of the terms, as one entered block.
    pub fn select(&self, terms: &[usize]) -> Self {
        let schema = self.schema.select(terms);
        let is_kept =
            |coded: &Coded| schema.variables.iter().any(|kept| kept.variable == coded.variable);
        let variables = self
            .schema
            .variables
            .iter()
            .zip(&self.matrix.variables)
            .filter(|(coded, _)| is_kept(coded));
        let columns = self
            .schema
            .predictors_of(terms)
            .into_iter()
            .map(|index| self.matrix.columns[index].clone());
        let formula = Formula {
            terms: schema.terms.iter().map(|coded| coded.term.clone()).collect(),
            blocks: vec![(crate::language::Method::Enter, (0..terms.len()).collect())],
            intercept: schema.intercept,
        };
        Self {
            matrix: Matrix {
                columns: columns.collect(),
                variables: variables.map(|(_, values)| values.clone()).collect(),
            },
            inputs: inputs(&schema, &self.sample, &self.inputs),
            formula,
            schema,
            ..self.clone()
        }
    }

    /// The same coding on other rows of the same data, which must be complete.
    pub fn on(&self, context: &Context<'_>, sample: Sample) -> Result<Self> {
        Ok(Self {
            matrix: Matrix::new(&self.schema, &sample)?,
            response: Column {
                name: self.response.name.clone(),
                ..sample.column(&evaluate(&self.response_expr, &sample)?)
            },
            weights: Weights::read(context, &sample)?,
            inputs: inputs(&self.schema, &sample, &[]),
            sample,
            ..self.clone()
        })
    }

    /// The least-squares problem of `y` on these predictors, with these weights.
    pub fn design<'a>(&'a self, y: &'a [f64]) -> Design<'a> {
        Design::new(&self.matrix.columns, y)
            .weighted(self.weights.combined())
            .with_intercept(self.schema.intercept)
            .with_observations(self.weights.observations)
    }

    /// Codes another table as these data were coded.
    pub fn code(&self, table: &Table) -> Result<Matrix> {
        Matrix::new(
            &self.schema,
            &Sample::active(&Rc::new(Dataset::new(Table::new(table.columns().to_vec())))),
        )
    }

    /// Refuses more coefficients than the cases can carry with `spare` degrees of freedom left.
    pub fn require_cases(&self, spare: usize) -> Result<()> {
        let coefficients = self.schema.predictors.len() + usize::from(self.schema.intercept);
        if coefficients == 0 {
            return Err(Error::new("The model has neither a constant nor a predictor."));
        }
        if self.weights.observations >= (coefficients + spare) as f64 {
            return Ok(());
        }
        let purpose = crate::words::count(coefficients, "coefficient");
        self.sample.require_rows(coefficients + spare, &purpose)?;
        Err(Error::new(format!("The frequencies add up to too few cases for {purpose}.")))
    }

    pub fn explain(&self, error: FitError) -> Error {
        let too_large = |name: &str| {
            Error::about(name, format!("{name} has values too large to compute with. Rescale it."))
        };
        match error {
            FitError::NoRows => Error::new("There are no rows to fit."),
            FitError::PredictorNotFinite(index) => too_large(&self.schema.predictors[index].name),
            FitError::ResponseNotFinite => too_large(&self.response.name),
            FitError::BadWeight => {
                Error::new("The weights are too large to compute with. Rescale them.")
            }
            FitError::Overflow => {
                Error::new("A coefficient is too large to be held. Rescale the variables.")
            }
        }
    }

    /// The rows left out, the weights, and each factor's reference level.
    pub fn notes(&self) -> Vec<Note> {
        let references = self.schema.variables.iter().enumerate().filter_map(|(index, coded)| {
            let reference = (index, super::Part::Level(coded.reference));
            let has_own_column =
                self.schema.predictors.iter().any(|predictor| predictor.parts == [reference]);
            (coded.is_categorical() && !has_own_column).then(|| reference_note(coded))
        });
        self.sample
            .notes()
            .into_iter()
            .chain(self.weights.notes.clone())
            .chain(references)
            .collect()
    }
}

/// `taken` are columns already cut to the sample, which are shared rather than cut again.
fn inputs(schema: &Schema, sample: &Sample, taken: &[Column]) -> Vec<Column> {
    let mut inputs: Vec<Column> = Vec::new();
    for name in schema.variables.iter().flat_map(|coded| coded.frozen.names()) {
        if let Some(column) = sample
            .data()
            .table
            .column(name)
            .filter(|c| inputs.iter().all(|input| input.name != c.name))
        {
            let is_own = |other: &&Column| {
                other.name == column.name && other.source == column.source && other.source.is_some()
            };
            let mut input =
                taken.iter().find(is_own).cloned().unwrap_or_else(|| sample.column(column));
            // A level that was not fitted cannot be predicted for.
            if let Some(coded) =
                schema.variables.iter().find(|c| c.is_categorical() && c.frozen == Expr::name(name))
            {
                let fitted: std::collections::HashSet<&String> = coded.levels.iter().collect();
                Rc::make_mut(&mut input.levels).retain(|level| fitted.contains(&level.label));
            }
            inputs.push(input);
        }
    }
    inputs
}

fn reference_note(coded: &Coded) -> Note {
    let (name, reference) = (coded.variable.label(), &coded.levels[coded.reference]);
    let note = Note::information(format!("The levels of {name} are compared with {reference}."));
    let commonest = (0..coded.levels.len()).max_by_key(|&level| coded.counts[level]);
    match (
        commonest.filter(|&level| coded.counts[level] > coded.counts[coded.reference]),
        &coded.variable.expr,
    ) {
        (Some(level), Expr::Name(column)) => {
            let label = &coded.levels[level];
            let command = format!("CATEGORICAL {} REF={}", quote_name(column), quote_text(label));
            note.offering(
                Action::new(format!("Compare with the most frequent, {label}")).prepare(command),
            )
        }
        _ => note,
    }
}
