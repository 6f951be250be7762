//! The things that a chart draws.

use serde::{Deserialize, Serialize};

use crate::{BoxPlot, Points, Scatter, thin};

/// Steps along a curve: enough to look smooth across a projector's screen.
const CURVE_STEPS: u32 = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub mark: Mark,
    /// The legend's entry. Layers with the same label share one.
    pub label: Option<String>,
    pub ink: Ink,
    pub dashed: bool,
    /// Left out when the axes' ranges are chosen, and clipped to them.
    pub backdrop: bool,
}

/// A layer's role. The theme chooses the colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ink {
    /// Observations.
    Data,
    /// The model: its curve and bands.
    Fit,
    /// Guides, such as zero or the diagonal.
    Reference,
    /// Cut-offs, and what lies past them.
    Warning,
    /// A faint trace: the fit before a change, or one of many resampled fits.
    Ghost,
    /// One of several groups or models; it also has its own marker shape and dash.
    Series(usize),
}

/// Geometry in data units. Whatever is not finite is not drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    Points(Points),
    /// A NaN breaks the line.
    Line(Vec<(f64, f64)>),
    /// `(x, lower, upper)`; a NaN breaks the band.
    Band(Vec<(f64, f64, f64)>),
    HorizontalRule(f64),
    VerticalRule(f64),
    /// Solid rectangles that stand on zero.
    Bars(Vec<Span>),
    /// Translucent, outlined rectangles.
    Rectangles(Vec<Span>),
    Segments(Vec<Span>),
    /// Segments with a cap at each end.
    Intervals(Vec<Span>),
    /// A stroke from zero up to a dot at each `(x, y)`.
    Stems(Vec<(f64, f64)>),
    /// A translucent, outlined polygon.
    Polygon(Vec<(f64, f64)>),
    Boxes(Vec<BoxPlot>),
    Heat(Heat),
    /// Text beside each `(x, y)`.
    Labels(Vec<(f64, f64, String)>),
}

/// The two ends of a segment, or opposite corners of a rectangle.
pub type Span = [(f64, f64); 2];

/// Coloured cells for two category axes, row by row from the top left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heat {
    pub columns: usize,
    pub values: Vec<f64>,
    /// The values with the strongest colours. Those below zero take another hue.
    pub range: (f64, f64),
}

impl Layer {
    pub(crate) fn new(mark: Mark, ink: Ink) -> Self {
        Self { mark, label: None, ink, dashed: false, backdrop: false }
    }

    /// Markers that are not cases. For cases, use [`Scatter`].
    pub fn points(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let (x, y): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
        Scatter::new(&x, &y).anonymous().into()
    }

    /// A line through any number of points; a long one is thinned to its outline.
    pub fn line(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = thin::line(points.into_iter().collect());
        Self::new(Mark::Line(points), Ink::Fit)
    }

    /// The graph of a function.
    pub fn curve(from: f64, to: f64, mut function: impl FnMut(f64) -> f64) -> Self {
        Self::line(steps(from, to).map(|x| (x, function(x))))
    }

    /// The region between `lower` and `upper` at each `(x, lower, upper)`.
    pub fn band(edges: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        Self::new(Mark::Band(edges.into_iter().collect()), Ink::Fit)
    }

    /// The region between zero and a function, such as a distribution's tail.
    pub fn area(from: f64, to: f64, mut function: impl FnMut(f64) -> f64) -> Self {
        Self::band(steps(from, to).map(|x| (x, 0.0, function(x))))
    }

    /// A horizontal rule across the chart.
    pub fn hline(y: f64) -> Self {
        Self::new(Mark::HorizontalRule(y), Ink::Reference)
    }

    /// A vertical rule across the chart.
    pub fn vline(x: f64) -> Self {
        Self::new(Mark::VerticalRule(x), Ink::Reference)
    }

    /// Upright bars at 0, 1, 2 …, for a category axis.
    pub fn bars(heights: impl IntoIterator<Item = f64>) -> Self {
        let bar = |(i, height): (usize, f64)| [(i as f64 - 0.38, 0.0), (i as f64 + 0.38, height)];
        let bars = heights.into_iter().enumerate().map(bar);
        Self::new(Mark::Bars(bars.collect()), Ink::Data)
    }

    pub fn rectangles(corners: impl IntoIterator<Item = Span>) -> Self {
        Self::new(Mark::Rectangles(thin::spans(corners)), Ink::Fit)
    }

    pub fn segments(ends: impl IntoIterator<Item = Span>) -> Self {
        Self::new(Mark::Segments(thin::spans(ends)), Ink::Reference)
    }

    /// Upright intervals, each `(x, lower, upper)`.
    pub fn error_bars(bars: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        let ends = bars.into_iter().map(|(x, low, high)| [(x, low), (x, high)]);
        Self::new(Mark::Intervals(thin::spans(ends)), Ink::Data)
    }

    /// Horizontal intervals, each `(y, lower, upper)`.
    pub fn intervals(bars: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        let ends = bars.into_iter().map(|(y, low, high)| [(low, y), (high, y)]);
        Self::new(Mark::Intervals(thin::spans(ends)), Ink::Data)
    }

    pub fn stems(tips: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(Mark::Stems(tips.into_iter().collect()), Ink::Data)
    }

    pub fn polygon(corners: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(Mark::Polygon(corners.into_iter().collect()), Ink::Fit)
    }

    pub fn boxes(boxes: impl IntoIterator<Item = BoxPlot>) -> Self {
        Self::new(Mark::Boxes(boxes.into_iter().collect()), Ink::Data)
    }

    pub fn heat(columns: usize, values: Vec<f64>, range: (f64, f64)) -> Self {
        let heat = Heat { columns, values, range };
        Self::new(Mark::Heat(heat), Ink::Data)
    }

    pub fn labels(labels: impl IntoIterator<Item = (f64, f64, String)>) -> Self {
        Self::new(Mark::Labels(labels.into_iter().collect()), Ink::Reference)
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    pub fn ink(mut self, ink: Ink) -> Self {
        self.ink = ink;
        self
    }

    pub fn series(self, index: usize) -> Self {
        self.ink(Ink::Series(index))
    }

    /// Dashes a line or rule; a dashed band is drawn as its two edges.
    pub fn dashed(mut self) -> Self {
        self.dashed = true;
        self
    }

    /// Keeps the layer from stretching the axes: for contours, and curves that may run away.
    pub fn backdrop(mut self) -> Self {
        self.backdrop = true;
        self
    }
}

fn steps(from: f64, to: f64) -> impl Iterator<Item = f64> {
    (0..=CURVE_STEPS).map(move |step| {
        let share = f64::from(step) / f64::from(CURVE_STEPS);
        from * (1.0 - share) + to * share
    })
}
