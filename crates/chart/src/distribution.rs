//! Pictures of one variable: histograms and box plots.

use serde::{Deserialize, Serialize};

use crate::thin::{Cells, extent};
use crate::{Ink, Layer, Mark};

const MAX_BINS: f64 = 60.0;
/// Outlying values closer together than this share of their range are drawn as one.
const OUTLIER_CELLS: usize = 400;

/// The round number (1, 2 or 5 times a power of ten) nearest to `rough`, by ratio.
pub(crate) fn round_step(rough: f64) -> f64 {
    let power = libm::exp10(libm::log10(rough).floor());
    let digit = match rough / power {
        ..1.42 => 1.0,
        ..3.17 => 2.0,
        ..7.08 => 5.0,
        _ => 10.0,
    };
    digit * power
}

/// Counts in equal bins with round edges; a bin holds its lower edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    pub start: f64,
    pub width: f64,
    pub counts: Vec<u32>,
}

impl Histogram {
    /// Chooses about 2·∛n bins (Rice's rule), centred on the values if they are a few whole numbers.
    pub fn new(values: &[f64]) -> Self {
        let finite = || values.iter().copied().filter(|value| value.is_finite());
        let (low, high) = extent(finite()).unwrap_or_default();
        let wanted = (2.0 * libm::cbrt(values.len() as f64)).clamp(5.0, MAX_BINS);
        let rough = high / wanted - low / wanted;
        let size = low.abs().max(high.abs());
        let (start, width) = if rough < 1.5 && size < 1e15 && finite().all(|v| v == v.trunc()) {
            (low - 0.5, 1.0)
        } else if rough > (size * 1e-14).max(1e-300) {
            let width = round_step(rough);
            ((low / width + 1e-9).floor() * width, width)
        } else {
            let width = if size > 1e-290 { size / 10.0 } else { 1.0 };
            (low - width / 2.0, width)
        };
        // The nudge keeps a value such as 0.3 out of the bin below its own edge.
        let bin = |value: f64| (2.0 * ((value / 2.0 - start / 2.0) / width) + 1e-9) as usize;
        let last = bin(high).min(4 * MAX_BINS as usize);
        let mut counts = vec![0; last + 1];
        for value in finite() {
            counts[bin(value).min(last)] += 1;
        }
        Self { start, width, counts }
    }

    /// The last bin's upper edge.
    pub fn end(&self) -> f64 {
        self.start + self.width * self.counts.len() as f64
    }

    /// The bars' total area: a density times this lies on the scale of the counts.
    pub fn area(&self) -> f64 {
        self.width * f64::from(self.counts.iter().sum::<u32>())
    }

    pub fn layer(&self) -> Layer {
        let edge = |bin: usize| self.start + self.width * bin as f64;
        let bar = |(bin, &count): (usize, &u32)| [(edge(bin), 0.0), (edge(bin + 1), count.into())];
        let bars = self.counts.iter().enumerate().map(bar);
        Layer::new(Mark::Bars(bars.collect()), Ink::Data)
    }

    /// The counts that a normal distribution would give.
    pub fn normal_curve(&self, mean: f64, sd: f64) -> Layer {
        let peak = self.area() / (sd * std::f64::consts::TAU.sqrt());
        let from = self.start.min(mean - 3.0 * sd);
        let to = self.end().max(mean + 3.0 * sd);
        Layer::curve(from, to, |x| {
            let z = (x - mean) / sd;
            peak * libm::exp(-z * z / 2.0)
        })
    }
}

/// One upright box with Tukey's whiskers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoxPlot {
    /// The place on the x axis.
    pub at: f64,
    /// The lower quartile, median and upper quartile.
    pub quartiles: [f64; 3],
    /// The furthest values within 1.5 box lengths of the box.
    pub whiskers: (f64, f64),
    pub outliers: Vec<f64>,
}

impl BoxPlot {
    /// Summarises the finite values, if there are any. Quartiles are interpolated as R's are.
    pub fn new(at: f64, values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.into_iter().filter(|v| v.is_finite()).collect();
        let last = values.len().checked_sub(1)?;
        let quartiles = [0.25, 0.5, 0.75].map(|share| {
            let position = share * last as f64;
            let (_, &mut below, rest) =
                values.select_nth_unstable_by(position as usize, f64::total_cmp);
            let above = extent(rest.iter().copied()).map_or(below, |(least, _)| least);
            below * (1.0 - position.fract()) + above * position.fract()
        });
        let reach = 1.5 * (quartiles[2] - quartiles[0]);
        let fences = quartiles[0] - reach..=quartiles[2] + reach;
        let whiskers = extent(values.iter().copied().filter(|v| fences.contains(v)))?;
        let cells = Cells::over(values.iter().copied(), OUTLIER_CELLS);
        let mut taken = [false; OUTLIER_CELLS];
        let is_new_outlier = |&value: &f64| {
            !fences.contains(&value) && !std::mem::replace(&mut taken[cells.index(value)], true)
        };
        Some(Self {
            at,
            quartiles,
            whiskers,
            outliers: values.iter().copied().filter(is_new_outlier).collect(),
        })
    }
}
