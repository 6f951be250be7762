//! The incomplete beta and gamma functions, as logarithms so that far tails do not underflow.
//!
//! statrs is not used: it has no log tails, stops its beta fraction at 140 terms, and subtracts
//! log-gammas, which costs seven digits at a million degrees of freedom.

use core::f64::consts::TAU;
use libm::{exp, expm1, lgamma, log, log1p};

/// Both expansions need a few times √(degrees of freedom) terms at worst.
const MAX_TERMS: u32 = 5_000_000;

/// A distribution on (0, ∞) evaluated at one point x.
#[derive(Clone, Copy)]
pub(super) struct LogTails {
    pub lower: f64,
    pub upper: f64,
    /// ln(x · density), the density of ln x.
    pub kernel: f64,
}

impl LogTails {
    pub const AT_ZERO: Self =
        Self { lower: f64::NEG_INFINITY, upper: 0.0, kernel: f64::NEG_INFINITY };
    pub const AT_INFINITY: Self =
        Self { lower: 0.0, upper: f64::NEG_INFINITY, kernel: f64::NEG_INFINITY };

    fn from_lower(lower: f64, kernel: f64) -> Self {
        Self { lower, upper: log_complement(lower), kernel }
    }

    fn from_upper(upper: f64, kernel: f64) -> Self {
        Self { lower: log_complement(upper), upper, kernel }
    }
}

/// ln(1 − p) from ln p.
fn log_complement(log_p: f64) -> f64 {
    if log_p > -0.7 { log(-expm1(log_p)) } else { log1p(-exp(log_p)) }
}

/// ln Γ(a + 1) less Stirling's approximation to it.
fn stirling_error(a: f64) -> f64 {
    if a < 15.0 {
        return lgamma(a + 1.0) - (a + 0.5) * log(a) + a - 0.5 * log(TAU);
    }
    let s = 1.0 / (a * a);
    (1.0 / 12.0 - s * (1.0 / 360.0 - s * (1.0 / 1260.0 - s * (1.0 / 1680.0 - s / 1188.0)))) / a
}

/// a·ln(a/m) + m − a, without cancellation when m is near a.
fn deviance(a: f64, m: f64) -> f64 {
    let ratio = (a - m) / (a + m);
    if ratio.abs() > 0.2 {
        let log_quotient = if (a / m).is_normal() { log(a / m) } else { log(a) - log(m) };
        return a * log_quotient + m - a;
    }
    let series =
        (1..=12).rev().fold(0.0, |sum, k| (sum + 1.0 / f64::from(2 * k + 1)) * ratio * ratio);
    (a - m) * ratio + 2.0 * a * ratio * series
}

/// b₀ + a₁/(b₁ + a₂/(b₂ + …)) by Lentz's method; `term(m)` is (aₘ, bₘ).
fn continued_fraction(first: f64, term: impl Fn(f64) -> (f64, f64)) -> f64 {
    let nonzero = |v: f64| if v == 0.0 { 1e-300 } else { v };
    let mut value = nonzero(first);
    let (mut forward, mut backward) = (value, 0.0);
    for m in 1..MAX_TERMS {
        let (a, b) = term(f64::from(m));
        backward = 1.0 / nonzero(b + a * backward);
        forward = nonzero(b + a / forward);
        let change = forward * backward;
        value *= change;
        if (change - 1.0).abs() <= f64::EPSILON || change.is_nan() {
            break;
        }
    }
    value
}

/// The tails of the ratio of two gamma variables with shapes `a` and `b`, at `odds`.
pub(super) fn beta_prime(a: f64, b: f64, odds: f64) -> LogTails {
    if odds <= 0.0 {
        return LogTails::AT_ZERO;
    }
    if odds == f64::INFINITY {
        return LogTails::AT_INFINITY;
    }
    let (x, y) = (odds / (1.0 + odds), 1.0 / (1.0 + odds));
    let n = a + b;
    let kernel = 0.5 * log(a * b / (TAU * n)) + stirling_error(n)
        - stirling_error(a)
        - stirling_error(b)
        - deviance(a, n * x)
        - deviance(b, n * y);
    if odds < (a + 1.0) / (b + 1.0) {
        LogTails::from_lower(kernel - log(beta_fraction(a, b, x, y)), kernel)
    } else {
        LogTails::from_upper(kernel - log(beta_fraction(b, a, y, x)), kernel)
    }
}

/// DiDonato and Morris's fraction, which takes y = 1 − x as given and so keeps its digits.
fn beta_fraction(a: f64, b: f64, x: f64, y: f64) -> f64 {
    let offset = a * y - b * x + 1.0;
    continued_fraction(a * offset / (a + 1.0), |m| {
        let width = a + 2.0 * m - 1.0;
        let shared = m * (b - m) * x / width;
        (
            shared * (a + m - 1.0) * (a + b + m - 1.0) * x / width,
            m + shared + (a + m) * (offset + m * (1.0 + y)) / (width + 2.0),
        )
    })
}

/// The tails of a gamma variable with shape `a` and unit scale.
pub(super) fn gamma(a: f64, x: f64) -> LogTails {
    if x <= 0.0 {
        return LogTails::AT_ZERO;
    }
    if x == f64::INFINITY {
        return LogTails::AT_INFINITY;
    }
    let kernel = 0.5 * log(a / TAU) - stirling_error(a) - deviance(a, x);
    if x >= a + 1.0 {
        let fraction = continued_fraction(x - a + 1.0, |m| (m * (a - m), x - a + 1.0 + 2.0 * m));
        return LogTails::from_upper(kernel - log(fraction), kernel);
    }
    let (mut term, mut sum) = (1.0, 1.0);
    for m in 1..MAX_TERMS {
        term *= x / (a + f64::from(m));
        sum += term;
        if term < sum * 1e-18 || term.is_nan() {
            break;
        }
    }
    LogTails::from_lower(kernel + log(sum / a), kernel)
}

/// The x whose tails are `lower` and `upper`, which sum to 1; the smaller one is matched.
///
/// Newton's method on ln tail against ln x. That function is concave for every distribution
/// here, so the iteration converges from any start.
pub(super) fn invert(lower: f64, upper: f64, start: f64, tails: impl Fn(f64) -> LogTails) -> f64 {
    if lower <= 0.0 {
        return 0.0;
    }
    if upper <= 0.0 {
        return f64::INFINITY;
    }
    let target = log(lower.min(upper));
    let mut x = start;
    for _ in 0..1000 {
        let at = tails(x);
        let (tail, direction) = if lower < upper { (at.lower, 1.0) } else { (at.upper, -1.0) };
        let step = (direction * (target - tail) * exp(tail - at.kernel)).clamp(-3.0, 3.0);
        x *= exp(step);
        if step.abs() < 1e-12 || !x.is_normal() {
            break;
        }
    }
    x
}
