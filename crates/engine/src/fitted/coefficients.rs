//! Estimates with their standard errors, as tables and as a chart.

use residua_chart::{Axis, Chart, Ink, Layer};
use residua_core::distributions::{t_critical, t_two_sided};
use residua_report::{Cell, Format, Heading, Row, Table, Visibility, cells};

use crate::design::INTERCEPT;
use crate::vocabulary::{heading, headings, limits, percent};
use crate::{Model, Output, Parameters, tables};

/// An estimate with its test and interval. Whatever is undefined is `None`.
#[derive(Clone, Debug)]
pub struct Coefficient {
    pub name: String,
    pub estimate: Option<f64>,
    pub se: Option<f64>,
    pub t: Option<f64>,
    pub p: Option<f64>,
    pub interval: Option<(f64, f64)>,
}

impl Coefficient {
    /// One for each (name, estimate, standard error). An infinite `df` gives normal tests.
    pub fn all(
        estimates: impl IntoIterator<Item = (String, Option<f64>, Option<f64>)>,
        df: f64,
        level: f64,
    ) -> Vec<Self> {
        let critical = (df > 0.0).then(|| t_critical(level, df));
        let one = |(name, estimate, se): (String, Option<f64>, Option<f64>)| {
            let both = estimate.zip(se);
            let t = both.map(|(b, se)| b / se).filter(|t| t.is_finite() && df > 0.0);
            let interval = both.zip(critical).map(|((b, se), k)| (b - k * se, b + k * se));
            Self { name, estimate, se, t, p: t.map(|t| t_two_sided(t, df)), interval }
        };
        estimates.into_iter().map(one).collect()
    }

    pub fn row(&self) -> Row {
        let (lower, upper) = self.interval.unzip();
        let row =
            Row::new(&self.name, cells![self.estimate, self.se, self.t, self.p, lower, upper]);
        if self.name == INTERCEPT { row.labelled("Constant") } else { row }
    }
}

/// The table `coefficients`; a caller may add columns, or give it another key.
pub fn coefficient_table(coefficients: &[Coefficient], df: f64, level: f64) -> Table {
    let mut columns = headings(&["estimate", "se"]);
    columns.extend([heading("t").labelled(if df.is_finite() { "t" } else { "z" }), heading("p")]);
    columns.extend(limits(level));
    Table::new("coefficients", "Coefficients", "Term", columns)
        .with_rows(coefficients.iter().map(Coefficient::row))
}

/// Adds the section `covariance`, if the model has standard errors.
pub fn add_covariance(output: &mut Output, model: &dyn Model, visibility: Visibility) {
    if let Some(parameters) = model.parameters() {
        output
            .section("covariance", "Covariances of the estimates", visibility)
            .table(move || Ok(covariance_table(&parameters)));
    }
}

pub fn covariance_table(parameters: &Parameters) -> Table {
    let at = |a: usize, b: usize| parameters.covariance[a * parameters.names.len() + b];
    let columns = vec![
        Heading::new("value", "Covariance", Format::Significant),
        heading("r").labelled("Correlation"),
    ];
    tables::pairs(
        "covariance",
        "Covariances of the estimates",
        &parameters.names,
        columns,
        |a, b| {
            Some(vec![at(a, b).into(), Cell::from(at(a, b) / at(a, a).sqrt() / at(b, b).sqrt())])
        },
    )
}

/// Each estimate as a dot on its interval, one below another.
pub fn interval_chart(title: &str, unit: &str, coefficients: &[Coefficient], level: f64) -> Chart {
    let names = coefficients.iter().map(|coefficient| &coefficient.name);
    let placed = || {
        coefficients.iter().zip(0u32..).map(|(coefficient, place)| (coefficient, f64::from(place)))
    };
    Chart::new(title, unit, Axis::category("", names))
        .describe(format!("Each estimate with its {} confidence interval.", percent(level)))
        .with(
            Layer::intervals(
                placed().filter_map(|(c, at)| c.interval.map(|(low, high)| (at, low, high))),
            )
            .ink(Ink::Data),
        )
        .with(Layer::points(placed().filter_map(|(c, at)| Some((c.estimate?, at)))))
}
