//! The normal, t, F and chi-square distributions.
//!
//! `upper` is P(X > x), computed directly so that far tails keep their digits. `quantile` takes
//! the lower-tail probability, as R's does. Degrees of freedom are positive and need not be whole;
//! those of t, and of F's denominator, may be infinite.

mod special;

use core::f64::consts::{FRAC_1_SQRT_2, TAU};
use libm::{erf, erfc, exp, log, log1p, sqrt};
use special::LogTails;

/// The standard normal density.
pub fn normal_density(z: f64) -> f64 {
    exp(-0.5 * z * z) / sqrt(TAU)
}

/// P(Z > z); the distribution function is `normal_upper(-z)`.
pub fn normal_upper(z: f64) -> f64 {
    0.5 * erfc(z * FRAC_1_SQRT_2)
}

/// ln P(Z > z), finite far beyond the point where the tail underflows.
pub fn normal_log_upper(z: f64) -> f64 {
    if z < 0.0 {
        log1p(-normal_upper(-z))
    } else if z < 30.0 {
        log(normal_upper(z))
    } else {
        chi_square_tails(z * z, 1.0).upper + log(0.5)
    }
}

/// The z with P(Z ≤ z) = p.
pub fn normal_quantile(p: f64) -> f64 {
    let tail = p.min(1.0 - p);
    if tail <= 0.0 {
        return f64::INFINITY.copysign(p - 0.5);
    }
    if p == 0.5 {
        return 0.0;
    }
    // Hastings's approximation is within 4.5e-4; each of Halley's steps cubes the error.
    let t = sqrt(-2.0 * log(tail));
    let mut z = t
        - (2.515517 + t * (0.802853 + t * 0.010328))
            / (1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
    for _ in 0..2 {
        let excess = if tail > 0.25 {
            0.5 - tail - 0.5 * erf(z * FRAC_1_SQRT_2)
        } else {
            normal_upper(z) - tail
        };
        let step = excess / normal_density(z);
        z += step / (1.0 - 0.5 * z * step);
    }
    z.copysign(p - 0.5)
}

/// The density of Student's t.
pub fn t_density(t: f64, df: f64) -> f64 {
    // The density is flat at 0, where the kernel of t² vanishes.
    let t = t.abs().max(1e-10);
    exp(f_tails(t * t, 1.0, df).kernel) / t
}

/// P(|T| > |t|).
pub fn t_two_sided(t: f64, df: f64) -> f64 {
    f_upper(t * t, 1.0, df)
}

/// P(T > t).
pub fn t_upper(t: f64, df: f64) -> f64 {
    let tail = 0.5 * t_two_sided(t, df);
    if t < 0.0 { 1.0 - tail } else { tail }
}

/// The t with P(T ≤ t) = p.
pub fn t_quantile(p: f64, df: f64) -> f64 {
    let outside = 2.0 * p.min(1.0 - p);
    sqrt(special::invert(1.0 - outside, outside, 1.0, |f| f_tails(f, 1.0, df))).copysign(p - 0.5)
}

/// The multiple of a standard error that gives a two-sided interval at `level`, such as 0.95.
pub fn t_critical(level: f64, df: f64) -> f64 {
    sqrt(f_quantile(level, 1.0, df))
}

fn f_tails(f: f64, df1: f64, df2: f64) -> LogTails {
    if df2 == f64::INFINITY {
        chi_square_tails(f * df1, df1)
    } else {
        special::beta_prime(0.5 * df1, 0.5 * df2, f * (df1 / df2))
    }
}

/// The density of F, for f > 0.
pub fn f_density(f: f64, df1: f64, df2: f64) -> f64 {
    exp(f_tails(f, df1, df2).kernel) / f.max(f64::MIN_POSITIVE)
}

/// P(F > f).
pub fn f_upper(f: f64, df1: f64, df2: f64) -> f64 {
    exp(f_log_upper(f, df1, df2))
}

/// ln P(F > f), which orders p-values that would all underflow to 0.
pub fn f_log_upper(f: f64, df1: f64, df2: f64) -> f64 {
    f_tails(f, df1, df2).upper
}

/// The f with P(F ≤ f) = p.
pub fn f_quantile(p: f64, df1: f64, df2: f64) -> f64 {
    special::invert(p, 1.0 - p, 1.0, |f| f_tails(f, df1, df2))
}

fn chi_square_tails(x: f64, df: f64) -> LogTails {
    special::gamma(0.5 * df, 0.5 * x)
}

/// The density of chi-square, for x > 0.
pub fn chi_square_density(x: f64, df: f64) -> f64 {
    exp(chi_square_tails(x, df).kernel) / x.max(f64::MIN_POSITIVE)
}

/// P(χ² > x).
pub fn chi_square_upper(x: f64, df: f64) -> f64 {
    exp(chi_square_tails(x, df).upper)
}

/// The x with P(χ² ≤ x) = p.
pub fn chi_square_quantile(p: f64, df: f64) -> f64 {
    special::invert(p, 1.0 - p, df, |x| chi_square_tails(x, df))
}

/// P(χ² ≤ x).
pub fn chi_square_lower(x: f64, df: f64) -> f64 {
    exp(chi_square_tails(x, df).lower)
}

/// The x with P(χ² > x) = p.
pub fn chi_square_upper_quantile(p: f64, df: f64) -> f64 {
    special::invert(1.0 - p, p, df, |x| chi_square_tails(x, df))
}

/// A test statistic with its p-value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    pub statistic: f64,
    pub p: f64,
}

/// An F statistic with its degrees of freedom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FTest {
    pub f: f64,
    pub df1: f64,
    pub df2: f64,
}

impl FTest {
    /// Compares an explained sum of squares with the residual one. `None` if either has no degrees
    /// of freedom or nothing is left unexplained.
    pub fn from_sums(explained: f64, df1: f64, residual: f64, df2: f64) -> Option<Self> {
        let f = (explained.max(0.0) / residual) * (df2 / df1);
        (df1 > 0.0 && df2 > 0.0 && f.is_finite()).then_some(Self { f, df1, df2 })
    }

    pub fn p(&self) -> f64 {
        f_upper(self.f, self.df1, self.df2)
    }

    pub fn log_p(&self) -> f64 {
        f_log_upper(self.f, self.df1, self.df2)
    }
}
