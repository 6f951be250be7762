//! Loops over slices, written with independent lanes so that they compile to SIMD.

use crate::double::Double;
use wide::f64x2;

const LANES: usize = 8;

/// Σ term(aᵢ, bᵢ) over the common length.
#[inline]
pub fn sum_pairs(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let length = a.len().min(b.len());
    let (a_groups, a_rest) = a[..length].as_chunks::<LANES>();
    let (b_groups, b_rest) = b[..length].as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for (a, b) in a_groups.iter().zip(b_groups) {
        for lane in 0..LANES {
            lanes[lane] += term(a[lane], b[lane]);
        }
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum();
    let pair = |i: usize| (lanes[i] + lanes[i + 2]) + (lanes[i + 4] + lanes[i + 6]);
    pair(0) + pair(1) + rest
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_pairs(a, b, |a, b| a * b)
}

/// target += factor · source.
#[inline]
pub fn add_multiple(target: &mut [f64], factor: f64, source: &[f64]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target += factor * source;
    }
}

/// Σ wᵢ·term(vᵢ), with the rounding error of each addition carried along.
#[inline]
pub fn accurate_sum(values: &[f64], weights: Option<&[f64]>, term: impl Fn(f64) -> f64) -> Double {
    match weights {
        Some(weights) => accurate_sum_pairs(values, weights, |v, w| w * term(v)),
        None => accurate_sum_pairs(values, values, |v, _| term(v)),
    }
}

/// Σ term(aᵢ, bᵢ) over slices of one length, with the rounding error of each addition carried along.
#[inline]
pub fn accurate_sum_pairs(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> Double {
    let ((a_groups, a_rest), (b_groups, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let (mut high, mut low) = ([0.0; 4], [0.0; 4]);
    for (a, b) in a_groups.iter().zip(b_groups) {
        for lane in 0..4 {
            let sum = Double::sum(high[lane], term(a[lane], b[lane]));
            high[lane] = sum.high;
            low[lane] += sum.low;
        }
    }
    let rest = a_rest.iter().zip(b_rest).map(|(&a, &b)| Double::from(term(a, b)));
    (0..4).map(|lane| Double::sum(high[lane], low[lane])).chain(rest).sum()
}

/// The least and the greatest value, ignoring NaN; (∞, −∞) if there is none.
pub fn range(values: &[f64]) -> (f64, f64) {
    let (pairs, odd) = values.as_chunks::<2>();
    let (groups, rest) = pairs.as_chunks::<4>();
    // Explicit SIMD, as the compiler leaves these comparisons scalar in WebAssembly.
    let mut ends = [(f64x2::splat(f64::INFINITY), f64x2::splat(f64::NEG_INFINITY)); 4];
    let widen = |(least, greatest): (f64x2, f64x2), (low, high): (f64x2, f64x2)| {
        (low.simd_lt(least).select(low, least), greatest.simd_lt(high).select(high, greatest))
    };
    for group in groups {
        for (ends, &pair) in ends.iter_mut().zip(group) {
            *ends = widen(*ends, (pair.into(), pair.into()));
        }
    }
    let others = rest.iter().map(|&pair| f64x2::from(pair)).chain(odd.iter().map(|&v| v.into()));
    let (least, greatest) = others.map(|pair| (pair, pair)).chain(ends).fold(ends[0], widen);
    let ([a, b], [c, d]) = (least.to_array(), greatest.to_array());
    (a.min(b), c.max(d))
}

/// A power of two that brings `magnitude` near 1, so that squares neither overflow nor vanish.
pub fn scale_for(magnitude: f64) -> f64 {
    if magnitude == 0.0 || !magnitude.is_finite() {
        return 1.0;
    }
    libm::scalbn(1.0, -libm::ilogb(magnitude).clamp(-1022, 1022))
}

/// [`scale_for`] the largest of `values`.
pub fn unit_scale(values: &[f64]) -> f64 {
    let (least, greatest) = range(values);
    scale_for(greatest.max(-least))
}

/// √Σv², for values of any size.
pub fn norm(values: &[f64]) -> f64 {
    let scale = unit_scale(values);
    sqrt(sum_pairs(values, values, |v, _| (v * scale) * (v * scale))) / scale
}

/// The square root, for inner loops. On stable Rust, libm computes WebAssembly's in software.
/// Both are correctly rounded, so the results are the same.
#[inline]
pub fn sqrt(value: f64) -> f64 {
    f64x2::splat(value).sqrt().to_array()[0]
}

/// Replaces each value with its [`sqrt`], two at a time.
pub fn sqrt_in_place(values: &mut [f64]) {
    let (pairs, odd) = values.as_chunks_mut::<2>();
    pairs.iter_mut().for_each(|pair| *pair = f64x2::from(*pair).sqrt().to_array());
    odd.iter_mut().for_each(|value| *value = sqrt(*value));
}

#[cfg(test)]
mod tests {
    use super::range;
    use crate::random::Random;
    use alloc::vec::Vec;

    #[test]
    fn the_range_passes_over_nan_at_any_length() {
        let mut random = Random::new(3);
        for length in (0..40).cycle().take(400) {
            let draw = |_| if random.below(3) == 0 { f64::NAN } else { random.normal() };
            let values: Vec<f64> = (0..length).map(draw).collect();
            let least = values.iter().copied().fold(f64::INFINITY, f64::min);
            let greatest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            assert_eq!(range(&values), (least, greatest));
        }
    }
}
