//! Cutting large data down to what a screen can show, in linear time.

use wide::f64x2;

use crate::Span;

/// Lines and sets of segments up to this size are kept whole.
const MAX_ITEMS: usize = 4000;

/// The smallest and largest finite value.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for value in values.into_iter().filter(|value| value.is_finite()) {
        low = if value < low { value } else { low };
        high = if value > high { value } else { high };
    }
    (low <= high).then_some((low, high))
}

/// A small whole number as an integer. Adding 2⁵² leaves it in the low bits, which in WebAssembly is
/// quicker than a cast.
pub(crate) fn whole(value: f64) -> usize {
    (value + (1u64 << 52) as f64).to_bits() as u32 as usize
}

/// Equal cells along one axis. Values are halved first, so that no difference overflows.
#[derive(Clone, Copy)]
pub(crate) struct Cells {
    low: f64,
    half_width: f64,
    pub count: usize,
}

impl Cells {
    pub fn over(values: impl IntoIterator<Item = f64>, count: usize) -> Self {
        let (low, high) = extent(values).unwrap_or_default();
        Self { low, half_width: (high / 2.0 - low / 2.0) / count as f64, count }
    }

    pub fn index(&self, value: f64) -> usize {
        whole(self.places(value.into()).to_array()[0])
    }

    /// The indices of two values, before they are made integers.
    #[inline]
    pub fn places(&self, values: f64x2) -> f64x2 {
        let (first, last) = (f64x2::ZERO, f64x2::splat(self.count as f64 - 1.0));
        let place = (values * 0.5 - self.low / 2.0) / self.half_width;
        let place = first.simd_lt(place).select(place, first);
        place.simd_lt(last).select(place, last).floor()
    }

    /// The first cell's lower edge, and the width of each.
    pub fn origin_and_width(&self) -> (f64, f64) {
        (self.low, 2.0 * self.half_width)
    }
}

/// Keeps the first, lowest, highest and last point of each short run, so that no spike is lost.
pub(crate) fn line(points: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
    if points.len() <= MAX_ITEMS {
        return points;
    }
    let mut kept = Vec::with_capacity(MAX_ITEMS);
    for run in points.chunks(points.len().div_ceil(MAX_ITEMS / 4)) {
        let finite = || (0..run.len()).filter(|&i| run[i].1.is_finite());
        let by_height = |a: &usize, b: &usize| run[*a].1.total_cmp(&run[*b].1);
        let lowest = finite().min_by(by_height).unwrap_or(0);
        let highest = finite().max_by(by_height).unwrap_or(0);
        let order = [0, lowest.min(highest), lowest.max(highest), run.len() - 1];
        kept.extend(order.map(|i| run[i]));
    }
    kept
}

/// Of the spans whose centres nearly coincide, keeps the first.
pub(crate) fn spans(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut spans: Vec<Span> = spans.into_iter().collect();
    if spans.len() > MAX_ITEMS {
        let centre = |[a, b]: &Span| (a.0 / 2.0 + b.0 / 2.0, a.1 / 2.0 + b.1 / 2.0);
        let side = MAX_ITEMS.isqrt();
        let across = Cells::over(spans.iter().map(|span| centre(span).0), side);
        let up = Cells::over(spans.iter().map(|span| centre(span).1), side);
        let mut taken = vec![false; side * side];
        spans.retain(|span| {
            let (x, y) = centre(span);
            !std::mem::replace(&mut taken[up.index(y) * side + across.index(x)], true)
        });
        spans.shrink_to_fit();
    }
    spans
}
