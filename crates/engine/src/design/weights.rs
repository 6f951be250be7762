//! The options `WT`, `FQ` and `SIGMA`, as numbers for each row.

use std::rc::Rc;

use residua_core::summary::total_weight;
use residua_core::vector::accurate_sum;
use residua_data::Column;
use residua_report::{Note, quote_name};

use crate::language::Field;
use crate::{Context, Error, Result, Sample, fields, require_numeric};

/// Statistics that depend on the order of the cases repeat the rows for real, up to this many.
const MOST_REPEATS: f64 = 5e6;

#[derive(Clone, Debug, Default)]
pub struct Weights {
    /// One case's weight: `WT` after rescaling, or 1/σ².
    pub precision: Option<Rc<Vec<f64>>>,
    pub frequencies: Option<Rc<Vec<f64>>>,
    /// The known uncertainties, which also fix the scale of the errors at 1.
    pub sigma: Option<Rc<Vec<f64>>>,
    /// The number of cases: rows, or the sum of the frequencies.
    pub observations: f64,
    pub notes: Vec<Note>,
    product: Option<Rc<Vec<f64>>>,
}

impl Weights {
    /// Leaves out the rows that have no usable weight. Call it before [`Self::read`].
    pub fn restrict(context: &Context<'_>, sample: &mut Sample) -> Result<()> {
        for field in [&fields::WEIGHT, &fields::FREQUENCY] {
            if let Some(column) = numeric(context, field)? {
                let reason = format!("the weight {} is zero, negative or missing", column.name);
                sample.leave_out_missing(&reason, |row| {
                    column.values[row].is_nan() || column.values[row] <= 0.0
                });
            }
        }
        sample.require(numeric(context, &fields::SIGMA)?);
        Ok(())
    }

    /// The weights of a sample to which no more will be done.
    pub fn read(context: &Context<'_>, sample: &Sample) -> Result<Self> {
        let command = context.command;
        let mut weights =
            Self { sigma: uncertainties(context, &fields::SIGMA, sample)?, ..Self::default() };
        if let Some(column) = numeric(context, &fields::FREQUENCY)? {
            let counts = sample.take(&column.values);
            let fractions = if counts.iter().all(|count| count.fract() == 0.0) {
                ""
            } else {
                ", which is not always a whole number"
            };
            weights.notes.push(Note::information(format!(
                "Each row counts as often as {} says{fractions}.",
                column.name
            )));
            weights.frequencies = Some(counts);
        }
        weights.observations = total_weight(sample.len(), weights.frequencies());
        weights.precision = weights
            .sigma
            .as_ref()
            .map(|sigma| Rc::new(sigma.iter().map(|s| 1.0 / (s * s)).collect()));
        if let Some(column) = numeric(context, &fields::WEIGHT)? {
            if weights.sigma.is_some() {
                return Err(Error::about(
                    "WT",
                    "WT and SIGMA both set the weights. Use one of them.",
                ));
            }
            let given = sample.take(&column.values);
            let is_scaled = !command.flag(&fields::UNSCALED_WEIGHTS);
            let mean = residua_core::summary::Summary::of(&given, weights.frequencies())
                .map_or(1.0, |summary| summary.mean);
            weights.precision = Some(if is_scaled {
                Rc::new(given.iter().map(|w| w / mean).collect())
            } else {
                given
            });
            let scaling = if is_scaled { "rescaled to sum to n" } else { "as given" };
            weights.notes.push(Note::information(format!(
                "Weighted by {}, {scaling}. A new case has weight 1.",
                column.name
            )));
        }
        weights.product = match (&weights.precision, &weights.frequencies) {
            (Some(a), Some(b)) => {
                Some(Rc::new(a.iter().zip(b.iter()).map(|(a, b)| a * b).collect()))
            }
            (a, b) => a.clone().or(b.clone()),
        };
        Ok(weights)
    }

    /// What least squares weights each row by: precision × frequency.
    pub fn combined(&self) -> Option<&[f64]> {
        self.product.as_deref().map(Vec::as_slice)
    }

    pub fn frequencies(&self) -> Option<&[f64]> {
        self.frequencies.as_deref().map(Vec::as_slice)
    }

    /// Σ ln w over the cases, for the precision weights.
    pub fn log_sum(&self) -> f64 {
        self.precision
            .as_ref()
            .map_or(0.0, |weights| accurate_sum(weights, self.frequencies(), libm::log).high)
    }

    /// The weight of one case of a row.
    pub fn of_case(&self, index: usize) -> f64 {
        self.precision.as_ref().map_or(1.0, |precision| precision[index])
    }

    pub fn frequency(&self, index: usize) -> f64 {
        self.frequencies.as_ref().map_or(1.0, |frequencies| frequencies[index])
    }

    /// Each value as often as its row counts; `None` if the counts are fractions or too many.
    pub fn repeated(&self, values: &Rc<Vec<f64>>) -> Option<Rc<Vec<f64>>> {
        let Some(counts) = self.frequencies() else { return Some(values.clone()) };
        repeat(values, counts).map(Rc::new)
    }
}

/// Each value as often as its count says; `None` if the counts are fractions or too many.
pub fn repeat(values: &[f64], counts: &[f64]) -> Option<Vec<f64>> {
    let is_feasible = counts.iter().sum::<f64>() <= MOST_REPEATS
        && counts.iter().all(|count| count.fract() == 0.0);
    let repeats = values
        .iter()
        .zip(counts)
        .flat_map(|(&value, &count)| std::iter::repeat_n(value, count as usize));
    is_feasible.then(|| repeats.collect())
}

fn numeric<'a>(context: &Context<'a>, field: &Field) -> Result<Option<&'a Column>> {
    context.column(field)?.map(require_numeric).transpose()
}

/// The standard uncertainties that an option such as `SIGMA` gives.
pub fn uncertainties(
    context: &Context<'_>,
    field: &Field,
    sample: &Sample,
) -> Result<Option<Rc<Vec<f64>>>> {
    let (name, sigma) = match (numeric(context, field)?, context.command.optional_number(field)) {
        (Some(column), _) => (quote_name(&column.name), sample.take(&column.values)),
        (None, Some(sigma)) => (field.key.into(), Rc::new(vec![sigma; sample.len()])),
        (None, None) => return Ok(None),
    };
    match sigma.iter().position(|&sigma| sigma <= 0.0 || !(sigma * sigma).is_normal()) {
        None => Ok(Some(sigma)),
        Some(index) => Err(Error::about(
            &name,
            format!(
                "An uncertainty must be above 0 (from 1e-150 to 1e150), but {name} is {} in case {}.",
                residua_report::exact(sigma[index]),
                sample.case(index) + 1
            ),
        )),
    }
}
