//! Loops over slices, written with independent lanes so that they compile to SIMD.

use crate::double::Double;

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
    let (groups, rest) = values.as_chunks::<LANES>();
    let (mut least, mut greatest) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
    for group in groups {
        for lane in 0..LANES {
            // Plain comparisons become one instruction; `f64::min` does not.
            least[lane] = if group[lane] < least[lane] { group[lane] } else { least[lane] };
            greatest[lane] =
                if group[lane] > greatest[lane] { group[lane] } else { greatest[lane] };
        }
    }
    (
        least.iter().chain(rest).copied().fold(f64::INFINITY, f64::min),
        greatest.iter().chain(rest).copied().fold(f64::NEG_INFINITY, f64::max),
    )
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
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    {
        use core::arch::wasm32::{f64x2_extract_lane, f64x2_splat, f64x2_sqrt};
        f64x2_extract_lane::<0>(f64x2_sqrt(f64x2_splat(value)))
    }
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    libm::sqrt(value)
}

/// Replaces each value with its [`sqrt`], two at a time in WebAssembly.
pub fn sqrt_in_place(values: &mut [f64]) {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    let values = {
        use core::arch::wasm32::{f64x2, f64x2_extract_lane, f64x2_sqrt};
        let (pairs, rest) = values.as_chunks_mut::<2>();
        for pair in pairs {
            let roots = f64x2_sqrt(f64x2(pair[0], pair[1]));
            *pair = [f64x2_extract_lane::<0>(roots), f64x2_extract_lane::<1>(roots)];
        }
        rest
    };
    values.iter_mut().for_each(|value| *value = sqrt(*value));
}
