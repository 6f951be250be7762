//! The values of a model's columns in some rows.

use std::collections::HashMap;
use std::rc::Rc;

use residua_core::double::Double;
use residua_core::least_squares::{self, PreciseColumn};
use residua_data::Column;

use super::{Coded, Part, Schema};
use crate::evaluate::evaluate;
use crate::words::grouped;
use crate::{Error, Result, Sample, require_numeric};

/// Values that coding may add to the table's own: 800 MB.
const MAX_CODED_VALUES: usize = 100_000_000;

/// One column. A plain variable shares the table's values.
#[derive(Clone, Debug)]
pub struct Values {
    pub high: Rc<Vec<f64>>,
    /// What rounding a power or a product would lose.
    low: Option<Rc<Vec<f64>>>,
}

impl Values {
    pub fn plain(high: Rc<Vec<f64>>) -> Self {
        Self { high, low: None }
    }

    fn times(&self, other: &Self) -> Self {
        let PreciseColumn { high, low } = PreciseColumn::product(self.into(), other.into());
        let low = low.iter().any(|&part| part != 0.0).then(|| Rc::new(low));
        Self { high: Rc::new(high), low }
    }
}

impl<'a> From<&'a Values> for least_squares::Column<'a> {
    fn from(values: &'a Values) -> Self {
        Self { high: &values.high, low: values.low.as_deref().map(Vec::as_slice) }
    }
}

/// A column for each of a schema's predictors. `Design::new(&matrix.columns, y)` fits them.
#[derive(Clone, Debug)]
pub struct Matrix {
    pub columns: Vec<Values>,
    /// Each of the schema's variables: its values, or each row's index among its levels.
    pub variables: Vec<Rc<Vec<f64>>>,
}

impl Matrix {
    /// Codes a sample of any data. A missing value, or a level that was not fitted, gives NaN.
    pub fn new(schema: &Schema, sample: &Sample) -> Result<Self> {
        let values = |coded: &Coded| Ok(sample.column(&evaluate(&coded.frozen, sample)?));
        Self::from_columns(
            schema,
            &schema.variables.iter().map(values).collect::<Result<Vec<_>>>()?,
        )
    }

    /// From the values of each of the schema's variables.
    pub fn from_columns(schema: &Schema, columns: &[Column]) -> Result<Self> {
        let numbers = |(coded, column): (&Coded, &Column)| match coded.is_categorical() {
            true => Ok(Rc::new(level_places(coded, column))),
            false => require_numeric(column).map(|column| column.values.clone()),
        };
        Self::from_variables(
            schema,
            schema.variables.iter().zip(columns).map(numbers).collect::<Result<_>>()?,
        )
    }

    /// From what [`Self::variables`] holds.
    pub fn from_variables(schema: &Schema, variables: Vec<Rc<Vec<f64>>>) -> Result<Self> {
        let rows = variables.first().map_or(0, |values| values.len());
        let coded = schema
            .predictors
            .iter()
            .filter(|p| !matches!(p.parts[..], [(_, Part::Power(1))]))
            .count();
        if rows.saturating_mul(coded) > MAX_CODED_VALUES {
            return Err(Error::new(format!(
                "Levels, powers and interactions make {} columns of {} rows; the limit is {} million values.",
                grouped(coded),
                grouped(rows),
                MAX_CODED_VALUES / 1_000_000
            )));
        }
        let mut powers: Vec<Vec<Values>> =
            variables.iter().map(|values| vec![Values::plain(values.clone())]).collect();
        let mut part = |&(variable, part): &(usize, Part)| match part {
            Part::Level(level) => {
                let indicate = |&place: &f64| {
                    if place.is_nan() { place } else { f64::from(place == level as f64) }
                };
                Values::plain(Rc::new(variables[variable].iter().map(indicate).collect()))
            }
            Part::Power(power) => {
                let known = &mut powers[variable];
                while known.len() < power {
                    known.push(known[known.len() - 1].times(&known[0]));
                }
                known[power - 1].clone()
            }
        };
        let products = schema
            .predictors
            .iter()
            .filter_map(|p| p.parts.iter().map(&mut part).reduce(|a, b| a.times(&b)));
        Ok(Self { columns: products.collect(), variables })
    }

    pub fn row(&self, row: usize) -> Vec<Double> {
        self.columns.iter().map(|values| least_squares::Column::from(values).at(row)).collect()
    }

    pub fn is_complete(&self, row: usize) -> bool {
        self.columns.iter().all(|values| values.high[row].is_finite())
    }
}

/// Matches by label, since another table codes the same levels differently.
fn level_places(coded: &Coded, column: &Column) -> Vec<f64> {
    let places: HashMap<&str, f64> =
        coded.levels.iter().zip(0u32..).map(|(label, at)| (label.as_str(), at.into())).collect();
    let column = column.as_categorical();
    let own: Vec<f64> = column
        .levels
        .iter()
        .map(|level| places.get(level.label.as_str()).copied().unwrap_or(f64::NAN))
        .collect();
    column
        .level_indexes()
        .into_iter()
        .map(|index| own.get(index as usize).copied().unwrap_or(f64::NAN))
        .collect()
}
