//! A model's residuals, and the charts and tables that need nothing else.

use std::cell::OnceCell;
use std::rc::Rc;

use residua_chart::{Axis, Chart, Histogram, Ink, Layer, Scatter};
use residua_core::distributions::{Test, normal_quantile, normal_upper};
use residua_core::residual_tests::{self, Autocorrelation};
use residua_core::smooth::{DEFAULT_SPAN, smooth};
use residua_core::summary::{self, Shape, Summary};
use residua_core::vector;
use residua_data::Column;
use residua_report::{Block, Mark, Row, Table, Visibility, cells};

use super::{axis, places};
use crate::design::Weights;
use crate::vocabulary::headings;
use crate::{Command, Drawing, Error, Output, Parts, Result, Sample, fields};

/// A smoother through fewer points than this only chases noise.
const LEAST_SMOOTHED: usize = 10;
/// Up to this many residuals are joined by a line in case order.
const MOST_JOINED: usize = 500;
/// A normal plot shows every case in each tail of this size, and this many from between them.
const QUANTILES_SHOWN: usize = 1500;

/// Each vector has one value for each of the sample's rows.
pub struct Residuals {
    pub sample: Sample,
    pub weights: Weights,
    pub fitted: Rc<Vec<f64>>,
    /// Observed less fitted, on the scale that was fitted.
    pub raw: Rc<Vec<f64>>,
    /// √w·e/σ; zeros where the fit is exact.
    pub standardized: Rc<Vec<f64>>,
    /// Standardised residuals past this are marked.
    pub cutoff: f64,
    /// The inputs to plot the residuals against.
    pub inputs: Vec<Column>,
    order: OnceCell<Vec<usize>>,
}

impl Residuals {
    pub fn new(
        sample: &Sample,
        weights: &Weights,
        inputs: &[Column],
        fitted: Vec<f64>,
        raw: Vec<f64>,
        sigma: f64,
    ) -> Self {
        let unit = if sigma > 0.0 { 1.0 / sigma } else { 0.0 };
        let standardized = match &weights.precision {
            Some(precision) => {
                raw.iter().zip(precision.iter()).map(|(e, w)| e * unit * vector::sqrt(*w)).collect()
            }
            None => raw.iter().map(|e| e * unit).collect(),
        };
        Self {
            sample: sample.clone(),
            weights: weights.clone(),
            fitted: Rc::new(fitted),
            raw: Rc::new(raw),
            standardized: Rc::new(standardized),
            cutoff: 3.0,
            inputs: inputs.to_vec(),
            order: OnceCell::new(),
        }
    }

    pub fn with_cutoff(self, cutoff: f64) -> Self {
        Self { cutoff, ..self }
    }

    pub fn is_flagged(&self, index: usize) -> bool {
        self.standardized[index].abs() > self.cutoff
    }

    pub fn durbin_watson(&self) -> Option<f64> {
        residual_tests::durbin_watson(&self.weights.repeated(&self.standardized)?)
    }

    pub fn shapiro_wilk(&self) -> Option<Test> {
        residual_tests::shapiro_wilk(&self.weights.repeated(&self.standardized)?)
    }

    pub fn shape(&self) -> Option<Shape> {
        let frequencies = self.weights.frequencies();
        Summary::of(&self.standardized, frequencies)
            .map(|summary| summary.shape(&self.standardized, frequencies))
    }

    /// The cases at `x` and `y`, linked to the other charts and tables.
    pub fn scatter<'a>(&'a self, x: &'a [f64], y: &'a [f64], drawing: Drawing) -> Scatter<'a> {
        Scatter::new(x, y)
            .rows(|index| self.sample.case(index))
            .flagged(&self.standardized, self.cutoff)
            .selected(drawing.selected)
    }

    /// The names of the views of [`Self::against`].
    pub fn views(inputs: &[Column]) -> Vec<String> {
        let inputs = inputs.iter().map(|input| input.name.clone());
        ["Fitted".to_owned()].into_iter().chain(inputs).chain(["Order".to_owned()]).collect()
    }

    /// The residuals, or their sizes, against the fitted values, an input or the order of the cases.
    pub fn against(&self, drawing: Drawing, absolute: bool) -> Chart {
        let is_order = drawing.view > self.inputs.len();
        let input = self.inputs.get(drawing.view.wrapping_sub(1));
        let (x_axis, x) = match input {
            Some(input) => (axis(input), places(input)),
            None if is_order => (
                Axis::integer("Row"),
                Rc::new(self.sample.rows().map(|row| row as f64 + 1.0).collect()),
            ),
            None => (Axis::number("Fitted value"), self.fitted.clone()),
        };
        let (label, y) = match self.weights.precision {
            Some(_) => ("Standardised residual", &self.standardized),
            None => ("Residual", &self.raw),
        };
        let y = if absolute { Rc::new(y.iter().map(|e| e.abs()).collect()) } else { y.clone() };
        let along = if is_order {
            "in row order".into()
        } else {
            format!("against {}", input.map_or("fitted values", Column::title))
        };
        let (title, label, pattern) = match absolute {
            true => (
                "Size of residuals",
                format!("|{label}|"),
                "A rising or falling trend means unequal variance.",
            ),
            false => (
                "Residuals",
                label.into(),
                "A good fit leaves a level band around zero with no pattern.",
            ),
        };
        let is_smoothed =
            y.len() >= LEAST_SMOOTHED && !is_order && !input.is_some_and(Column::is_categorical);
        let path = || Layer::line(x.iter().copied().zip(y.iter().copied())).ink(Ink::Ghost);
        Chart::new(format!("{title} {along}"), x_axis, label)
            .describe(pattern)
            .with(Layer::hline(0.0))
            .with_all((is_order && y.len() <= MOST_JOINED).then(path))
            .with(self.scatter(&x, &y, drawing))
            .with_all(is_smoothed.then(|| Layer::line(smooth(&x, &y, DEFAULT_SPAN)).label("Trend")))
    }

    pub fn histogram(&self) -> Chart {
        let values = self.weights.repeated(&self.standardized).unwrap_or(self.standardized.clone());
        let histogram = Histogram::new(&values);
        let normal = Summary::of(&values, None)
            .and_then(|of| Some((of.mean, of.sd.filter(|sd| *sd > 0.0)?)));
        Chart::new("Distribution of residuals", "Standardised residual", Axis::integer("Cases"))
            .describe("A histogram of the standardised residuals, with the normal curve that they should follow.")
            .with(histogram.layer())
            .with_all(normal.map(|(mean, sd)| histogram.normal_curve(mean, sd).label("Normal")))
    }

    /// The Q-Q plot, or with `as_probabilities` the P-P plot.
    pub fn normal_plot(&self, drawing: Drawing, as_probabilities: bool) -> Chart {
        let order = self.order.get_or_init(|| summary::order(&self.standardized));
        let (n, stride) = (self.weights.observations, order.len() / QUANTILES_SHOWN + 1);
        // The plotting positions of R's `ppoints`.
        let offset = if n <= 10.0 { 0.375 } else { 0.5 };
        let selected = drawing.selected.and_then(|case| self.sample.index_of_case(case));
        let (mut shown, mut x, mut y, mut below) = (Vec::new(), Vec::new(), Vec::new(), 0.0);
        for (rank, &index) in order.iter().enumerate() {
            let count = self.weights.frequency(index);
            let share = (below + (count + 1.0) / 2.0 - offset) / (n + 1.0 - 2.0 * offset);
            below += count;
            if rank % stride == 0
                || rank.min(order.len() - 1 - rank) < QUANTILES_SHOWN
                || selected == Some(index)
            {
                let z = self.standardized[index];
                shown.push(index);
                x.push(if as_probabilities { share } else { normal_quantile(share) });
                y.push(if as_probabilities { normal_upper(-z) } else { z });
            }
        }
        let chart = match as_probabilities {
            true => Chart::new(
                "Normal P-P plot",
                "Observed cumulative share",
                "Expected cumulative share",
            ),
            false => Chart::new("Normal Q-Q plot", "Normal quantile", "Standardised residual"),
        };
        let (low, high) = vector::range(&x);
        let scores: Vec<f64> = shown.iter().map(|&index| self.standardized[index]).collect();
        let points = Scatter::new(&x, &y)
            .rows(|at| self.sample.case(shown[at]))
            .flagged(&scores, self.cutoff);
        chart
            .describe("Normal residuals lie close to the diagonal line.")
            .with(Layer::line([(low, low), (high, high)]).ink(Ink::Reference))
            .with(points.selected(drawing.selected))
    }

    fn autocorrelations(&self, expanding: bool) -> Result<Vec<Autocorrelation>> {
        let values = self.weights.repeated(&self.standardized).unwrap_or_default();
        let found =
            residual_tests::autocorrelations(&values, (values.len() / 4).clamp(1, 24), expanding);
        if found.is_empty() {
            return Err(Error::new(
                "There are no autocorrelations: the fit is exact, or the frequencies give the cases no order.",
            ));
        }
        Ok(found)
    }

    /// Adds the residuals against fitted values, inputs and order, under the key `residuals`.
    pub fn add_main_chart(
        parts: &mut Parts,
        inputs: &[Column],
        get: impl Fn() -> Rc<Self> + 'static,
    ) {
        parts.charts("residuals", Self::views(inputs), move |drawing| {
            Ok(get().against(drawing, false))
        });
    }

    /// Adds the sections `residual_charts` and `acf`. `get` is called only when one is looked at.
    pub fn add_sections(
        output: &mut Output,
        command: &Command,
        inputs: &[Column],
        get: impl Fn() -> Rc<Self> + Clone + 'static,
    ) {
        let (sizes, histogram, normal, chart) =
            (get.clone(), get.clone(), get.clone(), get.clone());
        output
            .section("residual_charts", "Residual charts", Visibility::Folded)
            .chart("histogram", move |_| Ok(histogram().histogram()))
            .charts("normal", vec!["Q-Q".into(), "P-P".into()], move |d| {
                Ok(normal().normal_plot(d, d.view == 1))
            })
            .charts("spread", Self::views(inputs), move |drawing| {
                Ok(sizes().against(drawing, true))
            });
        let expanding = command.flag(&fields::EXPANDING_LIMITS);
        output
            .section(
                "acf",
                "Residual autocorrelations",
                Visibility::requested(command.flag(&fields::AUTOCORRELATIONS)),
            )
            .chart("acf", move |_| Ok(autocorrelation_chart(&chart().autocorrelations(expanding)?)))
            .blocks(move || {
                Ok(vec![Block::Table(autocorrelation_table(&get().autocorrelations(expanding)?))])
            });
    }
}

fn autocorrelation_table(lags: &[Autocorrelation]) -> Table {
    let row = |(lag, at): (usize, &Autocorrelation)| {
        Row::new(lag + 1, cells![at.r, at.se]).marked_if(at.r.abs() > 2.0 * at.se, Mark::Flagged)
    };
    Table::new("acf", "Residual autocorrelations", "Lag", headings(&["acf", "se"]))
        .with_rows(lags.iter().enumerate().map(row))
        .with_footnote("Marked lags are more than two standard errors from zero. Lags count the rows that were fitted.")
}

fn autocorrelation_chart(lags: &[Autocorrelation]) -> Chart {
    let placed = || lags.iter().zip(1u32..).map(|(at, lag)| (f64::from(lag), at));
    let limits = placed()
        .flat_map(|(lag, at)| [lag - 0.5, lag + 0.5].map(|x| (x, -2.0 * at.se, 2.0 * at.se)));
    Chart::new("Residual autocorrelations", Axis::integer("Lag"), "Autocorrelation")
        .describe("Independent residuals keep nearly every stem inside the limits.")
        .with(Layer::hline(0.0))
        .with(Layer::band(limits).label("± 2 standard errors"))
        .with(Layer::stems(placed().map(|(lag, at)| (lag, at.r))))
}
