//! Householder reflections that fold blocks of rows into a triangle, in either precision.

use crate::double::Double;
use crate::vector;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Add, Div, Mul, Range, Sub};

/// Small enough that a dozen columns stay in the first-level cache.
const BLOCK_ROWS: usize = 256;
/// Reflections applied together, so that a later column is read and written once for all of them.
pub(super) const PANEL: usize = 4;
/// Columns are scaled to about 1; a smaller sum of squares is rounding left by earlier columns.
const NEGLIGIBLE: f64 = 1e-250;

/// `f64` or [`Double`].
pub(super) trait Real:
    Copy + From<f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn narrow(value: Double) -> Self;
    fn widen(self) -> Double;
    fn root(self) -> Self;
    fn dot(a: &[Self], b: &[Self]) -> Self;
}

impl Real for f64 {
    #[inline]
    fn narrow(value: Double) -> Self {
        value.high
    }
    #[inline]
    fn widen(self) -> Double {
        self.into()
    }
    #[inline]
    fn root(self) -> Self {
        vector::sqrt(self)
    }
    #[inline]
    fn dot(a: &[Self], b: &[Self]) -> Self {
        vector::dot(a, b)
    }
}

impl Real for Double {
    #[inline]
    fn narrow(value: Double) -> Self {
        value
    }
    #[inline]
    fn widen(self) -> Double {
        self
    }
    fn root(self) -> Self {
        self.sqrt()
    }
    fn dot(a: &[Self], b: &[Self]) -> Self {
        a.iter().zip(b).map(|(&a, &b)| a * b).sum()
    }
}

/// target −= factor · source.
#[inline]
pub(super) fn subtract_multiple<T: Real>(target: &mut [T], factor: T, source: &[T]) {
    for (target, &source) in target.iter_mut().zip(source) {
        *target = *target - factor * source;
    }
}

/// The reflection that moves a vector v into the non-negative pivot above it.
///
/// It is written as an increment to the pivot's row. Adding those increments in double-double
/// keeps rounding from building up over the thousands of blocks of a long table.
#[derive(Clone, Copy)]
pub(super) struct Reflection<T> {
    /// New pivot − old pivot.
    growth: T,
    over_new_pivot: T,
    over_both_pivots: T,
}

impl<T: Real> Reflection<T> {
    /// Updates `pivot`, given v·v. A negligible v gives the identity.
    pub fn new(pivot: &mut Double, squares: T) -> Self {
        if squares.widen().high < NEGLIGIBLE {
            let zero = T::from(0.0);
            return Self { growth: zero, over_new_pivot: zero, over_both_pivots: zero };
        }
        let old = T::narrow(*pivot);
        let new = (old * old + squares).root();
        let growth = squares / (old + new);
        *pivot += growth.widen();
        Self {
            growth,
            over_new_pivot: T::from(1.0) / new,
            over_both_pivots: T::from(1.0) / (old + new),
        }
    }

    /// Updates another column's entry in the pivot's row, given v·column, and returns the
    /// multiple of v to subtract from that column.
    #[inline]
    pub fn apply(&self, entry: &mut Double, product: T) -> T {
        let old = T::narrow(*entry);
        let change = (product - self.growth * old) * self.over_new_pivot;
        *entry += change.widen();
        (old + old + change) * self.over_both_pivots
    }
}

/// An upper triangle by columns: column j has j + 1 entries.
pub(super) type Triangle = Vec<Vec<Double>>;

pub(super) fn empty_triangle(size: usize) -> Triangle {
    (1..=size).map(|length| vec![Double::ZERO; length]).collect()
}

/// The spans of rows in which a table is streamed.
pub(crate) fn blocks(rows: usize) -> impl Iterator<Item = Range<usize>> {
    (0..rows).step_by(BLOCK_ROWS).map(move |start| start..rows.min(start + BLOCK_ROWS))
}

/// Folds `block`, given by columns and destroyed, into `triangle`, so that RᵀR gains BᵀB.
pub(super) fn absorb<T: Real>(triangle: &mut Triangle, block: &mut [Vec<T>]) {
    let width = block.len();
    let mut start = 0;
    while start < width {
        // The last few columns have too little to their right to repay a panel's set-up.
        let end = if width - start >= 2 * PANEL { start + PANEL } else { width };
        let (panel, later) = block[start..].split_at_mut(end - start);
        let mut reflections = [Reflection::new(&mut Double::default(), T::from(0.0)); PANEL];
        for j in start..end {
            let (done, rest) = panel.split_at_mut(j - start + 1);
            let v = &done[j - start];
            let reflection = Reflection::new(&mut triangle[j][j], T::dot(v, v));
            for (column, entries) in rest.iter_mut().zip(&mut triangle[j + 1..]) {
                let factor = reflection.apply(&mut entries[j], T::dot(v, column));
                subtract_multiple(column, factor, v);
            }
            reflections[(j - start) % PANEL] = reflection;
        }
        if let [a, b, c, d] = &*panel {
            apply_panel([a, b, c, d], &reflections, later, &mut triangle[end..], start);
        }
        start = end;
    }
}

fn apply_panel<T: Real>(
    panel: [&[T]; PANEL],
    reflections: &[Reflection<T>; PANEL],
    columns: &mut [Vec<T>],
    triangle: &mut [Vec<Double>],
    first_row: usize,
) {
    let mut overlaps = [[T::from(0.0); PANEL]; PANEL];
    for i in 1..PANEL {
        for j in 0..i {
            overlaps[i][j] = T::dot(panel[i], panel[j]);
        }
    }
    let factors = |mut factors: [T; PANEL], entries: &mut [Double]| {
        for i in 0..PANEL {
            // The product with the column as the earlier reflections would have left it.
            let product =
                (0..i).fold(factors[i], |product, j| product - overlaps[i][j] * factors[j]);
            factors[i] = reflections[i].apply(&mut entries[first_row + i], product);
        }
        factors
    };
    // Two columns at a time halve the loads of the panel, which are what limits the speed.
    let (pairs, odd) = columns.as_chunks_mut::<2>();
    let (pair_entries, odd_entries) = triangle.as_chunks_mut::<2>();
    for ([left, right], [left_entries, right_entries]) in pairs.iter_mut().zip(pair_entries) {
        let [on_left, on_right] = [panel_products(panel, left), panel_products(panel, right)];
        subtract_panel(
            panel,
            [factors(on_left, left_entries), factors(on_right, right_entries)],
            left,
            right,
        );
    }
    if let ([column], [entries]) = (odd, odd_entries) {
        for (factor, v) in factors(panel.map(|v| T::dot(v, column)), entries).into_iter().zip(panel)
        {
            subtract_multiple(column, factor, v);
        }
    }
}

// This loop and the next measured faster in WebAssembly as functions of their own.
#[inline(never)]
pub(super) fn subtract_panel<T: Real>(
    panel: [&[T]; PANEL],
    factors: [[T; PANEL]; 2],
    left: &mut [T],
    right: &mut [T],
) {
    let [a, b, c, d] = panel.map(|v| &v[..left.len()]);
    let right = &mut right[..left.len()];
    for row in 0..left.len() {
        let combined =
            |f: [T; PANEL]| (f[0] * a[row] + f[1] * b[row]) + (f[2] * c[row] + f[3] * d[row]);
        let (for_left, for_right) = (combined(factors[0]), combined(factors[1]));
        left[row] = left[row] - for_left;
        right[row] = right[row] - for_right;
    }
}

#[inline(never)]
fn panel_products<T: Real>(panel: [&[T]; PANEL], column: &[T]) -> [T; PANEL] {
    let (groups, rest) = column.as_chunks::<4>();
    let grouped = panel.map(|v| &v.as_chunks::<4>().0[..groups.len()]);
    let mut lanes = [[T::from(0.0); 4]; PANEL];
    for (at, group) in groups.iter().enumerate() {
        for i in 0..PANEL {
            for lane in 0..4 {
                lanes[i][lane] = lanes[i][lane] + grouped[i][at][lane] * group[lane];
            }
        }
    }
    // Without the barrier the compiler pairs lanes across the four sums, and shuffles in the loop.
    let lanes = core::hint::black_box(lanes);
    core::array::from_fn(|i| {
        (lanes[i][0] + lanes[i][2])
            + (lanes[i][1] + lanes[i][3])
            + T::dot(&panel[i][4 * groups.len()..], rest)
    })
}

/// Solves R·x = `values` in place, for the leading columns of R.
pub(super) fn back_substitute<T: Real>(triangle: &[Vec<T>], values: &mut [T]) {
    for j in (0..values.len()).rev() {
        let solved = values[j] / triangle[j][j];
        values[j] = solved;
        subtract_multiple(&mut values[..j], solved, &triangle[j]);
    }
}

pub(super) fn narrowed<T: Real>(values: &[Double]) -> Vec<T> {
    values.iter().map(|&value| T::narrow(value)).collect()
}

/// The length of a vector of scaled values.
pub(super) fn length(values: &[Double]) -> f64 {
    vector::sqrt(values.iter().map(|value| value.high * value.high).sum())
}
