//! Points on two axes, and the pieces of chart that several scenes make of them.

use residua_chart::{Axis, Chart, Ink, Layer, Scatter};
use residua_core::least_squares::{Column, Design};
use residua_core::summary::{Summary, total_weight};
use residua_core::transform::Transform;
use residua_core::vector;
use residua_report::Expr;

use super::Explorer;
use super::subject::Variable;
use crate::commands::regress::powers::forward;

/// The space left around the points, as a share of their range.
pub const MARGIN: f64 = 0.15;

#[derive(Clone)]
pub struct Cloud {
    pub x: Variable,
    pub y: Variable,
    pub cases: Vec<usize>,
    pub weights: Option<Vec<f64>>,
    pub frequencies: Option<Vec<f64>>,
}

impl Cloud {
    pub fn new(explorer: &Explorer) -> Self {
        Self::along(explorer, explorer.x())
    }

    pub fn along(Explorer { subject, .. }: &Explorer, x: &Variable) -> Self {
        Self {
            x: x.clone(),
            y: subject.y.clone(),
            cases: subject.cases.clone(),
            weights: subject.weights.clone(),
            frequencies: subject.frequencies.clone(),
        }
    }

    /// On the scales that the model is fitted on.
    pub fn as_fitted(&self) -> Self {
        let [x, y] = [&self.x, &self.y].map(|variable| transformed(variable, variable.scale()));
        Self { x, y, ..self.clone() }
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    pub fn observations(&self) -> f64 {
        total_weight(self.cases.len(), self.frequencies.as_deref())
    }

    pub fn mean(&self, values: &[f64]) -> f64 {
        Summary::of(values, self.weights.as_deref()).map_or(f64::NAN, |summary| summary.mean)
    }

    /// Σ w·e².
    pub fn squares(&self, errors: &[f64]) -> f64 {
        errors.iter().enumerate().map(|(row, e)| self.weight(row) * e * e).sum()
    }

    /// Σ w·(y − ȳ)².
    pub fn total_squares(&self) -> f64 {
        let mean = self.mean(&self.y.values);
        self.squares(&self.y.values.iter().map(|y| y - mean).collect::<Vec<_>>())
    }

    /// y less these values.
    pub fn errors(&self, fitted: &[f64]) -> Vec<f64> {
        self.y.values.iter().zip(fitted).map(|(y, fitted)| y - fitted).collect()
    }

    /// The problem of y on any columns of these cases.
    pub fn design<'a, C: Into<Column<'a>>>(
        &'a self,
        columns: impl IntoIterator<Item = C>,
    ) -> Design<'a> {
        Design::new(columns, &self.y.values)
            .weighted(self.weights.as_deref())
            .with_observations(self.observations())
    }

    pub fn scatter<'a>(&'a self, y: &'a [f64]) -> Scatter<'a> {
        Scatter::new(&self.x.values, y).rows(|row| self.cases[row])
    }

    /// The points, with some as diamonds. Those have their place in the legend even while there are
    /// none, so that the frame stays still under a drag.
    pub fn marked(
        &self,
        y: &[f64],
        label: Option<&str>,
        is_marked: impl Fn(usize) -> bool,
    ) -> Vec<Layer> {
        let groups = self.scatter(y).by_group(&[""; 2], |row| is_marked(row).into());
        let styles = [(Ink::Data, None), (Ink::Warning, label.map(Into::into))];
        groups
            .into_iter()
            .zip(styles)
            .map(|(layer, (ink, label))| Layer { ink, label, ..layer })
            .collect()
    }

    /// Empty, with axes that stay still whatever is drawn on them.
    pub fn chart(&self, (x, y): ((f64, f64), (f64, f64))) -> Chart {
        let title = format!("{} against {}", self.y.name, self.x.name);
        Chart::new(title, self.x.axis.clone().range(x.0, x.1), self.y.axis.clone().range(y.0, y.1))
    }

    pub fn ranges(&self, margin: f64) -> ((f64, f64), (f64, f64)) {
        (padded(&self.x.values, margin), padded(&self.y.values, margin))
    }

    /// An empty chart for residuals, with zero in the middle.
    pub fn residual_chart(&self, residuals: &[&[f64]]) -> Chart {
        let sizes =
            residuals.iter().flat_map(|some| *some).map(|e| e.abs()).filter(|e| e.is_finite());
        let reach = 1.1 * sizes.fold(0.0, f64::max);
        Chart::new("Residuals", self.x.axis.clone(), Axis::number("Residual").range(-reach, reach))
            .describe("How far each point lies above or below the curve.")
            .with(Layer::hline(0.0))
    }
}

pub fn padded(values: &[f64], margin: f64) -> (f64, f64) {
    let (low, high) = vector::range(values);
    let room = if high > low { margin * (high - low) } else { low.abs().max(1.0) };
    (low - room, high + room)
}

pub fn transformed(variable: &Variable, scale: Transform) -> Variable {
    if scale == Transform::NONE {
        return Variable { transform: None, ..variable.clone() };
    }
    let name = forward(scale, Expr::name(&variable.name)).pretty();
    Variable {
        axis: Axis::number(&name),
        name,
        values: scale.apply_all(&variable.values),
        ..Variable::default()
    }
}

/// The power of ten that divides `length` into at least `parts`.
pub fn step_for(length: f64, parts: f64) -> f64 {
    libm::exp10(libm::log10(length / parts).floor())
}

/// The nearest multiple of a power of ten, with no stray digits.
pub fn rounded(value: f64, step: f64) -> f64 {
    let per_unit = (1.0 / step).round();
    let near = if step < 1.0 {
        (value * per_unit).round() / per_unit
    } else {
        (value / step).round() * step
    };
    if near.is_finite() { near } else { value }
}
