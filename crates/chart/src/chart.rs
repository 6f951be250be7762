//! A chart and its axes.

use serde::{Deserialize, Serialize};

use crate::Layer;

/// Everything needed to draw one figure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub title: String,
    /// What the picture shows, in a sentence or two, for those who cannot see it.
    pub description: String,
    pub x: Axis,
    pub y: Axis,
    /// Drawn in order, except that filled shapes go beneath everything else.
    pub layers: Vec<Layer>,
    /// Small charts that take the place of the axes and layers.
    pub panels: Option<Panels>,
}

/// A grid of charts, row by row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panels {
    pub columns: usize,
    pub charts: Vec<Chart>,
    /// Packed tightly, with each panel's title inside it and no axes of its own.
    pub matrix: bool,
}

impl Chart {
    /// An empty chart. A plain label stands for a numeric axis.
    pub fn new(title: impl Into<String>, x: impl Into<Axis>, y: impl Into<Axis>) -> Self {
        Self { title: title.into(), x: x.into(), y: y.into(), ..Self::default() }
    }

    /// Complete charts side by side.
    pub fn grid(title: impl Into<String>, columns: usize, charts: Vec<Chart>) -> Self {
        Self::of_panels(title.into(), columns, charts, false)
    }

    /// A scatterplot matrix of `size` × `size` panels, each made by `panel(row, column)`.
    /// Give the diagonal panels the variables' names as titles, and leave the others untitled.
    pub fn matrix(
        title: impl Into<String>,
        size: usize,
        mut panel: impl FnMut(usize, usize) -> Chart,
    ) -> Self {
        let charts = (0..size * size).map(|i| panel(i / size, i % size));
        Self::of_panels(title.into(), size, charts.collect(), true)
    }

    fn of_panels(title: String, columns: usize, charts: Vec<Chart>, matrix: bool) -> Self {
        Self { title, panels: Some(Panels { columns, charts, matrix }), ..Self::default() }
    }

    pub fn describe(mut self, description: impl Into<String>) -> Self {
        self.description = description.into();
        self
    }

    pub fn with(mut self, layer: impl Into<Layer>) -> Self {
        self.layers.push(layer.into());
        self
    }

    /// Adds several layers, or an optional one.
    pub fn with_all(mut self, layers: impl IntoIterator<Item = Layer>) -> Self {
        self.layers.extend(layers);
        self
    }

    /// The height that suits a given width, in pixels.
    pub fn height_for(&self, width: f64) -> f64 {
        let usual = width * 0.66;
        match (&self.panels, &self.y.scale) {
            (Some(panels), _) if panels.matrix => width * 0.95,
            (Some(panels), _) => {
                let columns = panels.columns.max(1);
                let rows = panels.charts.len().div_ceil(columns).max(1);
                rows as f64 * (width / columns as f64 * 0.75).max(170.0) + 30.0
            }
            (None, Scale::Category(names)) => {
                let rows = names.len() as f64;
                let least = if self.x.scale == self.y.scale {
                    usual + 60.0
                } else {
                    usual.min(110.0 + 30.0 * rows)
                };
                least.max(90.0 + 18.0 * rows).min(width * 1.5)
            }
            (None, _) => usual,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
    /// The lowest value shown; without one the data decide.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Applies to numbers only. Values that are not positive are left out, and the chart says so.
    pub log: bool,
}

/// What an axis's values mean, which decides its ticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Scale {
    #[default]
    Number,
    /// Counts, lags and case numbers: no tick falls between two whole numbers.
    Integer,
    /// Days since 1970-01-01.
    Date,
    /// The names stand at 0, 1, 2 …, from the left or from the top.
    Category(Vec<String>),
}

impl Axis {
    pub fn number(label: impl Into<String>) -> Self {
        Self::of_scale(label.into(), Scale::Number)
    }

    pub fn integer(label: impl Into<String>) -> Self {
        Self::of_scale(label.into(), Scale::Integer)
    }

    pub fn date(label: impl Into<String>) -> Self {
        Self::of_scale(label.into(), Scale::Date)
    }

    pub fn category(
        label: impl Into<String>,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let names = names.into_iter().map(Into::into).collect();
        Self::of_scale(label.into(), Scale::Category(names))
    }

    fn of_scale(label: String, scale: Scale) -> Self {
        Self { label, scale, ..Self::default() }
    }

    pub fn range(mut self, min: f64, max: f64) -> Self {
        (self.min, self.max) = (Some(min), Some(max));
        self
    }

    pub fn log(mut self) -> Self {
        self.log = true;
        self
    }
}

impl From<&str> for Axis {
    fn from(label: &str) -> Self {
        Self::number(label)
    }
}

impl From<String> for Axis {
    fn from(label: String) -> Self {
        Self::number(label)
    }
}

impl From<&String> for Axis {
    fn from(label: &String) -> Self {
        Self::number(label)
    }
}
