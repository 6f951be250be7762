//! Robust regression: iterated least squares with Tukey's bisquare weights.

use crate::Progress;
use crate::least_squares::{Covariance, Design, Fit, FitError};
use crate::summary::{Summary, median, quantile_in_place};
use crate::vector::{accurate_sum, sqrt};
use alloc::vec;
use alloc::vec::Vec;
use libm::log;

/// A residual of this many scales gets no weight; it gives 95% efficiency on normal errors.
pub const BISQUARE_LIMIT: f64 = 4.685;
/// The median of |z| for a standard normal z, to the customary four digits.
const NORMAL_MEDIAN: f64 = 0.6745;
const TOLERANCE: f64 = 1e-10;
/// Below this change the weights barely move from round to round.
const SETTLED: f64 = 1e-2;
const MAX_ROUNDS: usize = 1000;

#[derive(Clone, Debug)]
pub struct Robust {
    /// The last weighted fit. Its coefficients are the robust ones; its standard errors are not.
    pub fit: Fit,
    /// The ordinary fit that the rounds began from.
    pub ordinary: Fit,
    /// The bisquare weight of each row, from 0 to 1.
    pub weights: Vec<f64>,
    /// y − ŷ, unweighted.
    pub residuals: Vec<f64>,
    /// median|e| / 0.6745; 0 if at least half the cases lie exactly on the fit.
    pub scale: f64,
    /// The σ that gives `ordinary` the standard errors of R's `MASS::rlm`; `None` if the scale is 0.
    pub sigma: Option<f64>,
    pub rounds: usize,
    pub converged: bool,
}

impl Robust {
    /// `frequencies` are the part of the design's weights that repeats rows; the rest is precision.
    pub fn new(
        design: &Design,
        frequencies: Option<&[f64]>,
        progress: Progress,
    ) -> Result<Self, FitError> {
        let roots: Vec<f64> = (0..design.rows())
            .map(|row| sqrt(design.weight(row) / frequencies.map_or(1.0, |f| f[row])))
            .collect();
        let ordinary = design.fit()?;
        let mut state = Self {
            fit: ordinary.clone(),
            weights: vec![1.0; design.rows()],
            residuals: ordinary.own_residuals(design),
            ordinary,
            scale: 0.0,
            sigma: None,
            rounds: 0,
            converged: false,
        };
        let mut scratch = Vec::new();
        let (mut change, mut refit) = (f64::INFINITY, true);
        while !state.converged && state.rounds < MAX_ROUNDS {
            scratch.clear();
            scratch.extend(state.residuals.iter().zip(&roots).map(|(e, root)| (e * root).abs()));
            let middle = if frequencies.is_some() {
                median(&scratch, frequencies)
            } else {
                quantile_in_place(&mut scratch, 0.5)
            };
            state.scale =
                if state.fit.is_exact() { 0.0 } else { middle.unwrap_or(0.0) / NORMAL_MEDIAN };
            if state.scale == 0.0 {
                state.converged = true;
                return Ok(state);
            }
            let previous = core::mem::replace(
                &mut change,
                state.reweight(design, &roots, &mut scratch, refit)?,
            );
            state.converged = refit && change <= TOLERANCE;
            // Settled weights can reuse the last factorisation; the final round is a full fit.
            refit = !(TOLERANCE..SETTLED.min(previous)).contains(&change);
            progress((log(change) / log(TOLERANCE)).clamp(0.0, 1.0));
        }
        state.sigma = state.effective_sigma(&roots, frequencies);
        Ok(state)
    }

    /// One round. Returns the relative change in the residuals, weighted so that a wild outlier's
    /// size cannot make the change look small.
    fn reweight(
        &mut self,
        design: &Design,
        roots: &[f64],
        combined: &mut Vec<f64>,
        refit: bool,
    ) -> Result<f64, FitError> {
        let over_limit = 1.0 / (BISQUARE_LIMIT * self.scale);
        for ((weight, e), root) in self.weights.iter_mut().zip(&self.residuals).zip(roots) {
            let room = room(e * root * over_limit);
            *weight = room * room;
        }
        combined.clone_from(&self.weights);
        if let Some(prior) = design.weights {
            combined.iter_mut().zip(prior).for_each(|(weight, prior)| *weight *= prior);
        }
        let weighted = design.clone().weighted(Some(combined));
        let previous = self.residuals.clone();
        if refit {
            self.fit = weighted.fit()?;
            self.residuals = self.fit.residuals(design);
        } else {
            self.fit.correct_residuals(&weighted, &mut self.residuals);
        }
        let (mut moved, mut size) = (0.0, 0.0);
        for ((old, new), weight) in previous.iter().zip(&self.residuals).zip(&*combined) {
            let (step, old) = ((old - new) * over_limit, old * over_limit);
            moved += weight * step * step;
            size += weight * old * old;
        }
        self.rounds += 1;
        Ok(sqrt(moved / size))
    }

    /// Huber's estimate: √(Σψ²/df) / mean ψ′, times his correction for the number of coefficients.
    fn effective_sigma(&self, roots: &[f64], frequencies: Option<&[f64]>) -> Option<f64> {
        let limit = BISQUARE_LIMIT * self.scale;
        let units: Vec<f64> = self
            .residuals
            .iter()
            .zip(roots)
            .map(|(e, root)| (e * root / limit).clamp(-1.0, 1.0))
            .collect();
        let psi = |u: f64| u * room(u) * room(u);
        let slopes: Vec<f64> = units.iter().map(|&u| room(u) * (1.0 - 5.0 * u * u)).collect();
        let slope = Summary::of(&slopes, frequencies)?;
        let variation = slope.sd? / slope.mean;
        let correction = 1.0 + self.ordinary.rank() as f64 * variation * variation / slope.n;
        let squares = accurate_sum(&units, frequencies, |u| psi(u) * psi(u)).high;
        let sigma = limit * sqrt(squares / self.ordinary.df_residual()) * correction / slope.mean;
        (sigma.is_finite() && sigma > 0.0).then_some(sigma)
    }

    pub fn covariance(&self) -> Option<Covariance> {
        self.sigma.map(|sigma| self.ordinary.covariance_given(sigma))
    }
}

/// 1 − u², or 0 beyond the limit.
#[inline]
fn room(u: f64) -> f64 {
    let room = 1.0 - u * u;
    if room > 0.0 { room } else { 0.0 }
}
