//! The input to a fit, and the choice of precision.

use super::factor::Factor;
use super::fit::Fit;
use crate::Progress;
use crate::double::Double;
use alloc::vec;
use alloc::vec::Vec;

/// Below this many rows × columns², double-double takes about a millisecond, so it is always used.
const SMALL_PROBLEM: f64 = 4e5;
/// The growth of rounding errors beyond which a fit is repeated in double-double.
const REPORTED_GROWTH: f64 = 1e5;
const QUICK_GROWTH: f64 = 1e10;

/// A predictor. Its values are `high + low`; `low` keeps what rounding a product would lose.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    pub high: &'a [f64],
    pub low: Option<&'a [f64]>,
}

impl Column<'_> {
    #[inline]
    pub fn at(&self, row: usize) -> Double {
        Double { high: self.high[row], low: self.low.map_or(0.0, |low| low[row]) }
    }
}

impl<'a> From<&'a [f64]> for Column<'a> {
    fn from(high: &'a [f64]) -> Self {
        Self { high, low: None }
    }
}

impl<'a> From<&'a Vec<f64>> for Column<'a> {
    fn from(high: &'a Vec<f64>) -> Self {
        Self { high, low: None }
    }
}

impl<'a> From<&'a PreciseColumn> for Column<'a> {
    fn from(column: &'a PreciseColumn) -> Self {
        Self { high: &column.high, low: Some(&column.low) }
    }
}

/// A power or product of columns, to twice the precision of a double.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PreciseColumn {
    pub high: Vec<f64>,
    pub low: Vec<f64>,
}

impl PreciseColumn {
    pub fn product(a: Column, b: Column) -> Self {
        let (mut high, mut low) = (vec![0.0; a.high.len()], vec![0.0; a.high.len()]);
        for (row, (high, low)) in high.iter_mut().zip(&mut low).enumerate() {
            let exact = a.at(row) * b.at(row);
            // Splitting a factor above 1e300 overflows, though the product may not.
            (*high, *low) = if exact.high.is_finite() {
                (exact.high, exact.low)
            } else {
                (a.high[row] * b.high[row], 0.0)
            };
        }
        Self { high, low }
    }
}

/// x, x², … up to `degree`. Rounding these to doubles would cost a tenth-degree fit six digits.
pub fn powers(x: &[f64], degree: usize) -> Vec<PreciseColumn> {
    let first = PreciseColumn { high: x.to_vec(), low: vec![0.0; x.len()] };
    let mut powers = Vec::from([first]);
    while powers.len() < degree {
        powers.push(PreciseColumn::product((&powers[powers.len() - 1]).into(), x.into()));
    }
    powers.truncate(degree);
    powers
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FitError {
    /// There are no rows, or none with a positive weight.
    NoRows,
    /// The predictor with this index among the columns holds NaN or an infinity.
    PredictorNotFinite(usize),
    ResponseNotFinite,
    /// A weight is negative, NaN or infinite.
    BadWeight,
    /// A coefficient is too large for a double.
    Overflow,
}

/// A least-squares problem. All slices have one length.
#[derive(Clone, Debug)]
pub struct Design<'a> {
    pub columns: Vec<Column<'a>>,
    pub y: &'a [f64],
    /// Non-negative, and used as given. For frequencies, set `observations` to their sum.
    pub weights: Option<&'a [f64]>,
    pub intercept: bool,
    /// The n of the degrees of freedom; at first the number of rows.
    pub observations: f64,
}

impl<'a> Design<'a> {
    /// An unweighted problem with an intercept.
    pub fn new<C: Into<Column<'a>>>(columns: impl IntoIterator<Item = C>, y: &'a [f64]) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { columns, y, weights: None, intercept: true, observations: y.len() as f64 }
    }

    pub fn weighted(self, weights: Option<&'a [f64]>) -> Self {
        Self { weights, ..self }
    }

    pub fn with_intercept(self, intercept: bool) -> Self {
        Self { intercept, ..self }
    }

    pub fn with_observations(self, observations: f64) -> Self {
        Self { observations, ..self }
    }

    /// The same predictors and weights for another response.
    pub fn with_y(&self, y: &'a [f64]) -> Self {
        Self { y, ..self.clone() }
    }

    pub fn rows(&self) -> usize {
        self.y.len()
    }

    /// The predictors' values in one row.
    pub fn row(&self, row: usize) -> Vec<Double> {
        self.columns.iter().map(|column| column.at(row)).collect()
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// Fits to full accuracy.
    pub fn fit(&self) -> Result<Fit, FitError> {
        self.fit_with_progress(&|_| {})
    }

    pub fn fit_with_progress(&self, progress: Progress) -> Result<Fit, FitError> {
        let width = self.columns.len() as f64 + 2.0;
        if self.rows() as f64 * width * width <= SMALL_PROBLEM {
            return Fit::new(Factor::of::<Double>(self, progress)?, self.intercept);
        }
        self.fit_within(REPORTED_GROWTH, progress)
    }

    /// For the inner loop of an iteration or a bootstrap: in plain doubles, unless fewer than about
    /// six digits would be left.
    pub fn fit_quickly(&self) -> Result<Fit, FitError> {
        self.fit_within(QUICK_GROWTH, &|_| {})
    }

    fn fit_within(&self, growth: f64, progress: Progress) -> Result<Fit, FitError> {
        let fit = Fit::new(Factor::of::<f64>(self, progress)?, self.intercept)?;
        if fit.solution.error_growth <= growth {
            return Ok(fit);
        }
        Fit::new(Factor::of::<Double>(self, progress)?, self.intercept)
    }
}
