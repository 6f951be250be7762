//! A correlation matrix in place of cases, in the layout of SPSS's matrix files.

use nalgebra::DMatrix;
use residua_core::least_squares::{Factor, Fit, NotPositiveDefinite};
use residua_data::{Column, Table};
use residua_report::{Expr, Note, Row, Visibility, cells, exact};

use crate::design::{Coded, Formula, Schema};
use crate::fields::*;
use crate::language::{Block, Command, Role, Spec};
use crate::linear::Estimates;
use crate::linear::options::{CLUSTER, DESCRIPTIVES, ERRORS, MATRIX_CASES, OUTLIER_ACTION, ROBUST};
use crate::vocabulary::headings;
use crate::words::list;
use crate::{Context, Dataset, Error, Output, Result};

pub const ROW_TYPE: &str = "ROWTYPE_";
pub const VARIABLE: &str = "VARNAME_";
/// The two halves of a matrix may differ by rounding, and so may its diagonal from 1.
const ROUNDING: f64 = 1e-6;

pub fn is_matrix(table: &Table) -> bool {
    let begins = |index: usize, name: &str| {
        table.columns().get(index).is_some_and(|column| column.name.eq_ignore_ascii_case(name))
    };
    begins(0, ROW_TYPE) && begins(1, VARIABLE)
}

/// Stops a command that would take a matrix's rows for cases.
pub fn require_cases(context: &Context<'_>) -> Result<()> {
    let Spec { keyword, role, .. } = context.command.spec();
    let needs_cases = match *keyword {
        "MODEL" | "STEPWISE" | "SUBSETS" => false,
        "DESCRIBE" | "CORRELATE" | "ALPHA" | "PCA" | "MATRIX" => true,
        _ => *role == Role::Model,
    };
    if !(needs_cases && is_matrix(&context.data.table)) {
        return Ok(());
    }
    Err(Error::new(format!(
        "These data are a correlation matrix, and {keyword} needs cases. MODEL, STEPWISE and SUBSETS run on a matrix."
    )))
}

pub(super) fn too_large() -> Error {
    Error::new(
        "The means and standard deviations give a coefficient too large to be held. Rescale them.",
    )
}

pub(super) struct Input {
    pub formula: Formula,
    pub schema: Schema,
    pub fit: Fit,
    pub notes: Vec<Note>,
}

pub(super) fn read(context: &Context<'_>, response: &Expr, blocks: &[Block]) -> Result<Input> {
    let (command, data) = (context.command, &**context.data);
    let changes_the_fit = [WEIGHT, FREQUENCY, SIGMA, ROBUST, ERRORS, CLUSTER, OUTLIER_ACTION, SAVE];
    if let Some(field) = changes_the_fit.iter().find(|field| command.has(field)) {
        return Err(Error::about(
            field.key,
            format!("{} needs cases, but these data are a correlation matrix.", field.key),
        ));
    }
    let reserved: Vec<&str> = [ROW_TYPE, VARIABLE].into_iter().chain(response.names()).collect();
    let formula = Formula::expand(blocks, data, &reserved)?;
    if !formula.intercept || command.flag(&ZERO_CONSTANT) {
        return Err(Error::about(
            ZERO_CONSTANT.key,
            "A model of a correlation matrix always has a constant.",
        ));
    }
    let mut columns = Vec::new();
    for term in &formula.terms {
        match term.0.as_slice() {
            [only] if only.degree.is_none() => columns.push(plain_column(data, &only.expr)?),
            _ => return Err(not_plain(&term.label())),
        }
    }
    let y = plain_column(data, response)?;
    if columns.iter().any(|column| column.name == y.name) {
        return Err(Error::about(
            &y.name,
            format!("{} is the response, so it cannot also be a predictor.", y.name),
        ));
    }
    columns.push(y);

    let sheet = Sheet::new(data);
    let mut notes = vec![Note::information(
        "Fitted from a correlation matrix, so there are no per-case results, charts of cases or checks.",
    )];
    let stated = command.optional_number(&MATRIX_CASES);
    let n = stated.map_or_else(|| sheet.cases(&columns, &mut notes), Ok)?;
    let each = |kinds: &[&str]| {
        columns.iter().map(|column| sheet.statistic(kinds, column)).collect::<Result<Vec<f64>>>()
    };
    let (means, sds) = (each(&["MEAN"])?, each(&["STDDEV", "SD"])?);
    if let Some((column, sd)) = columns.iter().zip(&sds).find(|(_, sd)| **sd <= 0.0) {
        return Err(Error::about(
            &column.name,
            format!("The STDDEV of {} is {}, but it must be above 0.", column.name, exact(*sd)),
        ));
    }
    let factor = Factor::from_correlations(&sheet.correlations(&columns)?, &means, &sds, n).map_err(|NotPositiveDefinite(at)| {
        let earlier: Vec<&str> = columns[..at].iter().map(|column| column.name.as_str()).collect();
        let (name, earlier) = (&columns[at].name, list(&earlier, "and"));
        Error::about(name, format!(
            "The matrix is not positive definite: the correlations of {name} with {earlier} are impossible together, or make it an exact combination of them. Look for a typing slip, coarse rounding or pairwise deletion."
        ))
    })?;
    let coded = formula
        .variables()
        .into_iter()
        .map(|variable| Coded::numeric(variable.clone(), variable.expr.clone()));
    let schema = Schema::new(&formula, coded.collect())?;
    Ok(Input { fit: Fit::new(factor, true).map_err(|_| too_large())?, formula, schema, notes })
}

fn plain_column<'a>(data: &'a Dataset, expr: &Expr) -> Result<&'a Column> {
    match expr {
        Expr::Name(name) => data.numeric(name),
        other => Err(not_plain(&other.label())),
    }
}

fn not_plain(term: &str) -> Error {
    Error::about(
        term,
        format!(
            "{term} cannot be computed from a correlation matrix: only its own variables can be used."
        ),
    )
}

/// The table's active rows, each with its type and its variable's name.
struct Sheet<'a> {
    data: &'a Dataset,
    rows: Vec<(usize, String, String)>,
}

impl<'a> Sheet<'a> {
    fn new(data: &'a Dataset) -> Self {
        let text = |column: usize, row: usize| {
            data.table.columns()[column].cell_text(row).trim().to_owned()
        };
        let active = (0..data.table.row_count()).filter(|&row| data.is_active(row));
        Self {
            data,
            rows: active.map(|row| (row, text(0, row).to_uppercase(), text(1, row))).collect(),
        }
    }

    fn of_kind(&self, kinds: &[&str]) -> Vec<(usize, &str)> {
        self.rows
            .iter()
            .filter(|row| kinds.contains(&row.1.as_str()))
            .map(|row| (row.0, row.2.as_str()))
            .collect()
    }

    fn statistic(&self, kinds: &[&str], column: &Column) -> Result<f64> {
        let (kind, name) = (kinds[0], &column.name);
        match self.of_kind(kinds)[..] {
            [(row, _)] if column.values[row].is_finite() => Ok(column.values[row]),
            [_] => Err(Error::about(name, format!("The matrix has no {kind} for {name}."))),
            [] => Err(Error::new(format!(
                "The matrix has no {kind} row. It needs rows MEAN, STDDEV, N and CORR."
            ))),
            _ => Err(Error::new(format!("The matrix has more than one {kind} row."))),
        }
    }

    /// The smallest N of the variables used. A pairwise matrix has an N row for each variable.
    fn cases(&self, columns: &[&Column], notes: &mut Vec<Note>) -> Result<f64> {
        let is_used = |name: &str| {
            self.data
                .table
                .column(name)
                .is_none_or(|own| columns.iter().any(|column| column.name == own.name))
        };
        let rows = self.of_kind(&["N"]).into_iter().filter(|(_, name)| is_used(name));
        let counts: Vec<f64> = rows
            .flat_map(|(row, _)| columns.iter().map(move |column| column.values[row]))
            .collect();
        let (least, most) = residua_core::vector::range(&counts);
        if !(least.is_finite() && least >= 3.0) {
            return Err(Error::new(
                "The matrix needs an N row that gives the number of cases, which must be at least 3.",
            ));
        }
        if most > least {
            notes.push(Note::warning(format!(
                "The variables' N runs from {} to {}. The tests use the smallest.",
                exact(least),
                exact(most)
            )));
        }
        Ok(least)
    }

    /// Either half of the matrix may be blank.
    fn correlations(&self, columns: &[&Column]) -> Result<DMatrix<f64>> {
        let given = self.of_kind(&["CORR"]);
        let owners: Vec<Option<&Column>> =
            given.iter().map(|(_, name)| self.data.table.column(name)).collect();
        let row_of = |column: &&Column| {
            let name = &column.name;
            let mut own = given
                .iter()
                .zip(&owners)
                .filter(|(_, owner)| owner.is_some_and(|owner| owner.name == *name));
            match (own.next(), own.next()) {
                (Some(((row, _), _)), None) => Ok(*row),
                (None, _) => Err(Error::about(
                    name,
                    format!("The matrix has no CORR row whose {VARIABLE} is {name}."),
                )),
                _ => Err(Error::about(
                    name,
                    format!("The matrix has more than one CORR row for {name}."),
                )),
            }
        };
        let rows = columns.iter().map(row_of).collect::<Result<Vec<usize>>>()?;
        let mut matrix = DMatrix::identity(rows.len(), rows.len());
        for (i, j) in (0..rows.len()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let (one, other) = (columns[i].values[rows[j]], columns[j].values[rows[i]]);
            let r = if one.is_nan() { other } else { one };
            let fault = match r {
                _ if i == j && (r - 1.0).abs() > ROUNDING => format!("is {}, not 1", exact(r)),
                _ if i == j => continue,
                _ if r.is_nan() => "is missing".into(),
                _ if (one - other).abs() > ROUNDING => {
                    format!("is given as both {} and {}", exact(one), exact(other))
                }
                _ if r.abs() > 1.0 => format!("is {}, outside −1 to 1", exact(r)),
                _ => {
                    (matrix[(i, j)], matrix[(j, i)]) = (r, r);
                    continue;
                }
            };
            let (a, b) = (&columns[j].name, &columns[i].name);
            return Err(Error::about(b, format!("The correlation of {a} with {b} {fault}.")));
        }
        Ok(matrix)
    }
}

pub(super) fn add_descriptives(output: &mut Output, command: &Command, estimates: &Estimates) {
    let factor = estimates.fit.factor();
    let predictors =
        estimates.schema.predictors.iter().map(|predictor| &predictor.name).enumerate();
    let rows = [(factor.predictors(), &estimates.response)].into_iter().chain(predictors).map(
        |(index, name)| {
            Row::new(name, cells![factor.observations(), factor.mean(index), factor.sd(index)])
        },
    );
    let table = residua_report::Table::new(
        "descriptives",
        "Descriptive statistics",
        "Variable",
        headings(&["n", "mean", "sd"]),
    );
    output
        .section(
            "descriptives",
            "Descriptive statistics",
            Visibility::requested(command.flag(&DESCRIPTIVES)),
        )
        .ready(table.with_rows(rows));
}
