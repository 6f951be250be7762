//! The data with a model's curve and bands drawn through them.

use std::rc::Rc;

use residua_chart::{Chart, Ink, Layer, Scatter};
use residua_core::{summary, vector};
use residua_data::{Column, Table};

use super::{Residuals, axis, places};
use crate::vocabulary::percent;
use crate::{Model, Prediction, Result, Sample};

const STEPS: usize = 200;
const MOST_GROUPS: usize = 8;
/// More error bars than this hide the data.
pub const MOST_ERROR_BARS: usize = 500;

/// The picture of a model along one of its inputs. Its other inputs are held at typical values.
pub struct Curve<'a> {
    pub model: &'a dyn Model,
    /// The rows that are drawn, and their values.
    pub sample: &'a Sample,
    pub x: &'a Column,
    pub y: &'a Column,
    /// A categorical input, each of whose levels gets its own colour and curve.
    pub group: Option<&'a Column>,
    /// These say which cases to flag.
    pub residuals: Option<&'a Residuals>,
    /// The uncertainty of each y, for error bars.
    pub sigma: Option<&'a [f64]>,
    /// The curve's name in the legend.
    pub label: &'a str,
    /// Whether to draw the band for new cases as well as that for the curve.
    pub individual_band: bool,
}

impl<'a> Curve<'a> {
    /// For the rows that the model was fitted to.
    pub fn new(model: &'a dyn Model, x: &'a Column, y: &'a Column) -> Self {
        let sample = model.sample();
        Self {
            model,
            sample,
            x,
            y,
            group: None,
            residuals: None,
            sigma: None,
            label: "Fit",
            individual_band: true,
        }
    }

    pub fn chart(&self, selected: Option<usize>) -> Result<Chart> {
        let (x, y) = (self.x.title(), self.y.title());
        let held = self.model.inputs().len() > 1 + usize::from(self.group.is_some());
        let others = if held { ", others held at typical values" } else { "" };
        let mut chart =
            Chart::new(format!("{y} against {x}{others}"), axis(self.x), axis(self.y)).describe(
                format!("A scatter plot of {} cases with the fitted curve.", self.sample.len()),
            );
        if let Some(sigma) = self.sigma.filter(|sigma| sigma.len() <= MOST_ERROR_BARS) {
            let bars = self.x.values.iter().zip(self.y.values.iter()).zip(sigma);
            chart = chart
                .with(Layer::error_bars(bars.map(|((x, y), s)| (*x, y - s, y + s))).ink(Ink::Data));
        }
        let (scores, limit) =
            self.residuals.map_or((&[][..], 0.0), |all| (&all.standardized, all.cutoff));
        let points = Scatter::new(&self.x.values, &self.y.values)
            .rows(|index| self.sample.case(index))
            .flagged(scores, limit)
            .selected(selected);
        let Some(group) = self.group else {
            return Ok(chart.with(points).with_all(self.layers()?));
        };
        let names: Vec<String> = group
            .levels
            .iter()
            .map(|level| format!("{} = {}", group.title(), level.label))
            .collect();
        let member = places(group);
        chart = chart.with_all(points.by_group(&names, |index| member[index] as usize));
        for (index, level) in group.levels.iter().enumerate() {
            let trace = self.trace(Some((&group.name, level.code)))?;
            let band =
                Layer::band(trace.iter().map(|(x, at)| (*x, at.confidence.0, at.confidence.1)));
            let line = Layer::line(trace.iter().map(|(x, at)| (*x, at.value)));
            chart = chart
                .with(band.series(index).backdrop())
                .with(line.series(index).label(&names[index]).backdrop());
        }
        Ok(chart)
    }

    /// The curve and its bands.
    pub fn layers(&self) -> Result<Vec<Layer>> {
        let (trace, level) = (self.trace(None)?, percent(self.model.level()));
        let band = |edges: fn(&Prediction) -> (f64, f64), name: &str| {
            let is_defined = trace.iter().any(|(_, at)| edges(at).1 > edges(at).0);
            let band = Layer::band(trace.iter().map(|(x, at)| (*x, edges(at).0, edges(at).1)));
            is_defined.then(|| band.label(format!("{level} {name}")).backdrop())
        };
        let line =
            Layer::line(trace.iter().map(|(x, at)| (*x, at.value))).label(self.label).backdrop();
        let individual = band(|at| at.individual, "prediction")
            .filter(|_| self.individual_band)
            .map(Layer::dashed);
        Ok([Some(line), band(|at| at.confidence, "confidence"), individual]
            .into_iter()
            .flatten()
            .collect())
    }

    /// Predictions across the range of x, with one other input set to a value.
    pub fn trace(&self, set: Option<(&str, f64)>) -> Result<Vec<(f64, Prediction)>> {
        let (low, high) = vector::range(&self.x.values);
        let even = (0..=STEPS).map(|step| step as f64 / STEPS as f64);
        let mut grid: Vec<f64> =
            even.clone().map(|part| low * (1.0 - part) + high * part).collect();
        // Curves of a skewed x bend most near its low end, and may be shown on a log axis.
        if low > 0.0 && high > 20.0 * low {
            grid.extend(even.map(|part| low * libm::pow(high / low, part)));
            grid.sort_by(f64::total_cmp);
        }
        let column = |input: &Column| {
            let values = match set {
                _ if input.name == self.x.name => grid.clone(),
                Some((name, value)) if input.name == name => vec![value; grid.len()],
                _ => vec![typical_value(input); grid.len()],
            };
            Column { values: Rc::new(values), ..input.clone() }
        };
        let predictions =
            self.model.predict(&Table::new(self.model.inputs().iter().map(column).collect()))?;
        Ok(grid.into_iter().zip(predictions).collect())
    }
}

/// The mean of a number or the median of one that takes few values; a factor's first level.
pub fn typical_value(input: &Column) -> f64 {
    if input.is_categorical() {
        return input.levels.first().map_or(f64::NAN, |level| level.code);
    }
    // `factor(x)` has no level at the mean of x.
    let glance: Vec<f64> = input.values.iter().step_by(input.len() / 1000 + 1).copied().collect();
    let mut distinct = summary::sorted(&glance);
    let middle = distinct.get(distinct.len() / 2).copied();
    distinct.dedup();
    if distinct.len() <= MOST_GROUPS { middle } else { summary::mean(&input.values) }
        .unwrap_or(f64::NAN)
}

/// The first input that has few enough levels to draw a curve for each.
pub fn group_input(model: &dyn Model) -> Option<&Column> {
    model.inputs().iter().find(|input| input.is_categorical() && input.levels.len() <= MOST_GROUPS)
}
