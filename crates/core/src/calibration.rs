//! Inverse prediction: the x at which a fitted curve takes an observed value.

use alloc::vec::Vec;

use crate::scalar::{root, spaced};

/// A curve's value at some x, with the limits within which an observation should fall.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    pub value: f64,
    pub lower: f64,
    pub upper: f64,
}

/// An x that gives the observed value. A missing limit means that no x on that side is ruled out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solution {
    pub x: f64,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
}

/// Every solution within the data's `range`, or failing that the nearest on each side of it.
///
/// The interval holds the neighbouring x whose band includes `observed`. For a straight line that
/// is Fieller's exact interval. `band` gives NaN where the curve is undefined.
pub fn invert(band: impl Fn(f64) -> Band, range: (f64, f64), observed: f64) -> Vec<Solution> {
    let span = range.1 - range.0;
    let miss = |x: f64| band(x).value - observed;
    let mut roots: Vec<f64> = crossings(&miss, spaced(range.0, range.1, 512)).collect();
    if roots.is_empty() {
        roots.extend(crossings(&miss, outwards(&miss, range.0, -span)).next());
        roots.extend(crossings(&miss, outwards(&miss, range.1, span)).next());
    }
    roots.dedup();
    let excess = |x: f64| {
        let Band { lower, upper, .. } = band(x);
        (lower - observed).max(observed - upper)
    };
    let limit = |x: f64, direction: f64| match excess(x) {
        0.0.. => Some(x),
        _ => crossings(&excess, outwards(&excess, x, direction * span)).next(),
    };
    roots.into_iter().map(|x| Solution { x, lower: limit(x, -1.0), upper: limit(x, 1.0) }).collect()
}

/// Points ever further from `start`, up to a million spans away or to the edge of `f`'s domain.
fn outwards(f: &impl Fn(f64) -> f64, start: f64, span: f64) -> impl Iterator<Item = f64> {
    let (mut x, mut step) = (start, span / 1024.0);
    let later = core::iter::from_fn(move || {
        step =
            (0..60).map(|halvings| libm::scalbn(step, -halvings)).find(|s| f(x + s).is_finite())?;
        x += step;
        step *= 1.2;
        ((x - start).abs() <= 1e6 * span.abs()).then_some(x)
    });
    core::iter::once(start).chain(later.take(300))
}

/// The roots of `f` between successive points. A jump across zero, as at a pole, is no root.
fn crossings(
    f: &impl Fn(f64) -> f64,
    points: impl Iterator<Item = f64>,
) -> impl Iterator<Item = f64> {
    let mut previous = (f64::NAN, f64::NAN);
    points.filter_map(move |b| {
        let fb = f(b);
        let (a, fa) = core::mem::replace(&mut previous, (b, fb));
        if fb == 0.0 {
            return (fa != 0.0).then_some(b);
        }
        let x = (fa * fb.signum() < 0.0).then(|| root(f, a, b))?;
        (f(x).abs() <= 1e-3 * fa.abs().max(fb.abs())).then_some(x)
    })
}
