//! Grids of guesses at each curve's nonlinear parameters, laid out on the scale of x.

use alloc::{vec, vec::Vec};
use core::f64::consts::{FRAC_PI_2, TAU};

use libm::{exp, exp2, log};

use super::{Curve, Data};
use crate::scalar::spaced;

/// The most cycles across the data that a wave is tried with.
const MOST_CYCLES: f64 = 400.0;

/// Linear parameters are 0 here; they are solved for.
pub(super) fn guesses(curve: Curve, data: &Data) -> Vec<Vec<f64>> {
    let (least, greatest) = data.ends();
    let span = greatest - least;
    let signed = |size: f64| [size, -size];
    let doublings = |from: i32, to: i32| (from..=to).map(|power| exp2(power.into()));
    let rates = |from, to| doublings(from, to).map(move |size| size / span).flat_map(signed);
    // Evenly along the axis, and evenly through the data, which differ when x is skewed.
    let places = |steps: usize| {
        let last = (data.levels.len() - 1) as f64;
        let through = spaced(0.0, last, steps).map(|position| data.levels[position as usize]);
        spaced(least - 0.25 * span, greatest + 0.25 * span, steps).chain(through)
    };
    let least_positive = data.levels.iter().copied().find(|&x| x > 0.0).unwrap_or(1.0);
    let log_span = log(greatest / least_positive).max(1e-12);
    let doses = spaced(-0.2, 1.2, 10).map(|share| least_positive * exp(share * log_span));
    match curve {
        Curve::Exponential => rates(-2, 9).map(|rate| vec![0.0, rate]).collect(),
        Curve::ExponentialOffset => rates(-2, 9).map(|rate| vec![0.0, rate, 0.0]).collect(),
        Curve::Power => rates(-2, 5).map(|rate| vec![0.0, rate * span / log_span]).collect(),
        Curve::MichaelisMenten => doses
            .chain(doublings(-4, 6).map(|size| size * greatest))
            .map(|k| vec![0.0, k])
            .collect(),
        Curve::Logistic3 | Curve::Gompertz => {
            grid(rates(1, 6), places(6), |rate, middle| vec![0.0, rate, middle])
        }
        Curve::Logistic4 => {
            grid(doublings(1, 7), places(8), |size, middle| vec![0.0, 0.0, size / span, middle])
        }
        Curve::DoseResponse => {
            grid(doublings(1, 5), doses, |size, dose| vec![0.0, 0.0, size / log_span, dose])
        }
        Curve::Gaussian | Curve::GaussianBaseline => {
            let rows = || data.y.iter().zip(data.x.iter());
            let by_y = |a: &(&f64, &f64), b: &(&f64, &f64)| a.0.total_cmp(b.0);
            let extremes = [rows().max_by(by_y), rows().min_by(by_y)].map(|row| row.map(|r| *r.1));
            let centres = places(8).chain(extremes.into_iter().flatten());
            let count = curve.parameters().len();
            grid(doublings(-8, 0), centres, |size, at| {
                [0.0, at, size * span, 0.0][..count].to_vec()
            })
        }
        Curve::Sinusoid => {
            let most = (0.5 * span / data.spacing()).min(MOST_CYCLES);
            let periods = (1..=(3.0 * most) as usize).map(|thirds| 3.0 * span / thirds as f64);
            // Phases are taken at the middle of the data, where an error in the period costs least.
            let middle = least + 0.5 * span - data.origin;
            grid(periods, [0.0, FRAC_PI_2].into_iter(), |period, phase| {
                vec![0.0, period, phase - TAU * middle / period, 0.0]
            })
        }
        Curve::Line
        | Curve::Quadratic
        | Curve::Cubic
        | Curve::Quartic
        | Curve::Logarithmic
        | Curve::Reciprocal => Vec::new(),
    }
}

fn grid(
    first: impl Iterator<Item = f64>,
    second: impl Iterator<Item = f64>,
    guess: impl Fn(f64, f64) -> Vec<f64>,
) -> Vec<Vec<f64>> {
    let (second, guess): (Vec<f64>, _) = (second.collect(), &guess);
    first.flat_map(|a| second.iter().map(move |&b| guess(a, b))).collect()
}
