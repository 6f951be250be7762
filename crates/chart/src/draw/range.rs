//! The stretch of values that each axis shows.

use crate::thin::extent;
use crate::{Axis, Chart, Mark, Scale};

/// The margin beyond the data, as a share of their spread.
const MARGIN: f64 = 0.045;
/// A spread below this share of the values' size is rounding error.
const RESOLUTION: f64 = 1e-13;

/// Its ends are finite and differ. On a log axis they are logarithms to base ten.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Range {
    pub low: f64,
    pub high: f64,
    pub log: bool,
}

impl Range {
    /// The x and y ranges, or `None` if the chart holds nothing to draw.
    pub fn of(chart: &Chart) -> Option<(Self, Self)> {
        let mut reach = Reach::default();
        // A curve on its way to zero would stretch a log axis by many decades.
        let is_cloud = |mark: &Mark| matches!(mark, Mark::Points(cloud) if cloud.points.iter().any(|p| p.row.is_some()));
        let points_alone =
            (chart.x.log || chart.y.log) && chart.layers.iter().any(|l| is_cloud(&l.mark));
        let counts = |mark: &Mark| !points_alone || !matches!(mark, Mark::Line(_) | Mark::Band(_));
        for backdrop in [false, true] {
            if reach.x.is_empty() {
                let layers =
                    chart.layers.iter().filter(|l| l.backdrop == backdrop && counts(&l.mark));
                layers.for_each(|layer| reach.add(&layer.mark));
            }
        }
        if reach.x.is_empty() {
            return None;
        }
        let bars = (chart.layers.iter()).any(|layer| matches!(layer.mark, Mark::Bars(_)));
        reach.x.extend(reach.vertical_rules);
        reach.y.extend(reach.horizontal_rules);
        let x = Self::fitting(&chart.x, &reach.x, false);
        Some((x, Self::fitting(&chart.y, &reach.y, bars)))
    }

    fn fitting(axis: &Axis, values: &[f64], stands_on_zero: bool) -> Self {
        if let Scale::Category(names) = &axis.scale {
            return Self { low: -0.5, high: names.len().max(1) as f64 - 0.5, log: false };
        }
        let numeric = matches!(axis.scale, Scale::Number | Scale::Integer);
        let log = axis.log && numeric && values.iter().any(|&value| value > 0.0);
        let along = |value: f64| if log { libm::log10(value) } else { value };
        let (low, high) = extent(values.iter().map(|&value| along(value))).unwrap_or_default();
        let floored = stands_on_zero && low == 0.0 && !log;
        let flat_margin = match axis.scale {
            Scale::Number if !log && high.abs() > 1e-290 => high.abs() / 10.0,
            _ => (high.abs() * 1e-9).max(1.0),
        };
        let margin = if distinct(low, high) { high * MARGIN - low * MARGIN } else { flat_margin };
        let (low, high) = (if floored { 0.0 } else { low - margin }, high + margin);
        let (low, high) = (low.max(f64::MIN), high.min(f64::MAX));
        let limit = |limit: Option<f64>| limit.map(along).filter(|limit| limit.is_finite());
        let (min, max) = (limit(axis.min), limit(axis.max));
        let wanted = (min.unwrap_or(low), max.unwrap_or(high));
        // Limits that leave no room are ignored.
        let (low, high) = if distinct(wanted.0, wanted.1) { wanted } else { (low, high) };
        Self { low, high, log }
    }

    /// Where a value lies, from 0 at the low end to 1 at the high. What a log axis cannot show lies
    /// far below it; what is not finite lies nowhere (NaN).
    pub fn share(&self, value: f64) -> f64 {
        if !value.is_finite() {
            return f64::NAN;
        }
        let along = if self.log { libm::log10(value.max(0.0)) } else { value };
        ((along / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0)).clamp(-1e6, 1e6)
    }

    pub fn value(&self, share: f64) -> f64 {
        let along = self.low * (1.0 - share) + self.high * share;
        if self.log { libm::exp10(along).min(f64::MAX) } else { along }
    }

    pub fn holds(&self, value: f64) -> bool {
        (-1e-9..=1.0 + 1e-9).contains(&self.share(value))
    }
}

/// The lowest and highest x shown, and the same for y.
pub(crate) fn shown_ranges(chart: &Chart) -> Option<[(f64, f64); 2]> {
    Range::of(chart).map(|(x, y)| [x, y].map(|range| (range.value(0.0), range.value(1.0))))
}

fn distinct(low: f64, high: f64) -> bool {
    high - low > (low.abs().max(high.abs()) * RESOLUTION).max(1e-300)
}

/// The values that the axes must hold.
#[derive(Default)]
struct Reach {
    x: Vec<f64>,
    y: Vec<f64>,
    horizontal_rules: Vec<f64>,
    vertical_rules: Vec<f64>,
}

impl Reach {
    fn extend(&mut self, points: impl IntoIterator<Item = (f64, f64)>) {
        for (x, y) in points {
            if x.is_finite() && y.is_finite() {
                self.x.push(x);
                self.y.push(y);
            }
        }
    }

    fn add(&mut self, mark: &Mark) {
        match mark {
            Mark::Points(cloud) => self.extend(cloud.points.iter().map(|p| (p.x, p.y))),
            Mark::Line(points) | Mark::Polygon(points) => self.extend(points.iter().copied()),
            Mark::Band(edges) => {
                self.extend(edges.iter().flat_map(|&(x, a, b)| [(x, a), (x, b)]));
            }
            Mark::HorizontalRule(y) => self.horizontal_rules.push(*y),
            Mark::VerticalRule(x) => self.vertical_rules.push(*x),
            Mark::Bars(spans)
            | Mark::Rectangles(spans)
            | Mark::Segments(spans)
            | Mark::Intervals(spans) => self.extend(spans.iter().flatten().copied()),
            Mark::Stems(tips) => self.extend(tips.iter().flat_map(|&(x, y)| [(x, y), (x, 0.0)])),
            Mark::Boxes(boxes) => {
                for plot in boxes {
                    let (low, high) = plot.whiskers;
                    self.extend([(plot.at - 0.5, low), (plot.at + 0.5, high)]);
                    self.extend(plot.outliers.iter().map(|&y| (plot.at, y)));
                }
            }
            Mark::Heat(heat) => self.extend(heat.values.first().map(|_| (0.0, 0.0))),
            Mark::Labels(labels) => self.extend(labels.iter().map(|label| (label.0, label.1))),
        }
    }
}
