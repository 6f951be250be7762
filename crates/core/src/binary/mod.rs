//! Logit and probit models, by maximum likelihood.

mod classification;

use alloc::{vec, vec::Vec};
use core::f64::consts::TAU;

use libm::{exp, log, log1p, sqrt};

pub use classification::{Confusion, Group, Ranking};

use crate::Progress;
use crate::distributions::{normal_density, normal_log_upper, normal_upper};
use crate::least_squares::{self, Design, FitError};

const MOST_ITERATIONS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Logit,
    Probit,
}

impl Link {
    /// The probability of the event at a value of the linear predictor.
    pub fn probability(self, eta: f64) -> f64 {
        match self {
            Self::Logit => 1.0 / (1.0 + exp(-eta)),
            Self::Probit => normal_upper(-eta),
        }
    }

    fn log_probability(self, eta: f64) -> f64 {
        match self {
            Self::Logit => eta.min(0.0) - log1p(exp(-eta.abs())),
            Self::Probit => normal_log_upper(-eta),
        }
    }

    /// The first derivative of ln P(η), and minus the second.
    fn slope_and_curvature(self, eta: f64) -> (f64, f64) {
        match self {
            Self::Logit => {
                let odds = exp(-eta.abs());
                let likelier = 1.0 / (1.0 + odds);
                (if eta < 0.0 { likelier } else { odds * likelier }, odds * likelier * likelier)
            }
            Self::Probit => {
                let slope = if eta > -30.0 {
                    normal_density(eta) / normal_upper(-eta)
                } else {
                    exp(-0.5 * eta * eta - normal_log_upper(-eta)) / sqrt(TAU)
                };
                (slope, slope * (slope + eta))
            }
        }
    }

    /// The expected information of one case: (dP/dη)²/(P·(1 − P)).
    fn information(self, eta: f64) -> f64 {
        self.slope_and_curvature(eta).0 * self.slope_and_curvature(-eta).0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Fit(FitError),
    /// Some direction predicts this many rows perfectly and none wrongly, so the likelihood has no
    /// maximum. The separation is complete if that is every row.
    Separation {
        rows: usize,
    },
    NotConverged,
}

#[derive(Clone, Debug)]
pub struct Fit {
    pub link: Link,
    /// The last weighted fit. Its coefficients and predictions are the model's on the link's scale,
    /// and its unscaled covariance is the inverse of the expected information.
    pub linear: least_squares::Fit,
    /// The linear predictor in each row.
    pub eta: Vec<f64>,
    pub deviance: f64,
    pub null_deviance: f64,
    pub iterations: usize,
}

/// +1 for an event and −1 otherwise, so that sign·η is the evidence for what happened.
fn sign(y: f64) -> f64 {
    2.0 * y - 1.0
}

fn deviance(design: &Design, link: Link, eta: &[f64]) -> f64 {
    let each = |i: usize| design.weight(i) * link.log_probability(sign(design.y[i]) * eta[i]);
    -2.0 * (0..eta.len()).map(each).sum::<f64>()
}

/// Newton's method. The design's y holds both 0 and 1, and its weights are frequencies.
pub fn fit(design: &Design, link: Link, progress: Progress) -> Result<Fit, Failure> {
    let mut eta = vec![0.0; design.rows()];
    let mut working = Working::at(design, link, &eta, false);
    let (mut rank, mut suspected) = (None, None);
    for iteration in 1..=MOST_ITERATIONS {
        progress(1.0 - libm::pow(0.75, iteration as f64));
        let (linear, mut next) = working.solve(design)?;
        if *rank.get_or_insert(linear.rank()) != linear.rank() {
            break;
        }
        let step = Step::between(design.y, &eta, &next);
        if step.longest <= 1e-7 {
            let (linear, eta) = match link {
                Link::Logit => (linear, next),
                Link::Probit => Working::at(design, link, &next, true).solve(design)?,
            };
            let (deviance, null_deviance) = (deviance(design, link, &eta), null_deviance(design));
            return Ok(Fit { link, linear, eta, deviance, null_deviance, iterations: iteration });
        }
        // Under separation the steps settle into the separating direction itself.
        if next.iter().zip(design.y).all(|(eta, &y)| sign(y) * eta > 1e-6) {
            return Err(Failure::Separation { rows: design.rows() });
        } else if step.furthest_back <= 1e-5 * step.longest && step.longest > 1e-2 {
            let gains = (0..eta.len()).map(|i| sign(design.y[i]) * (next[i] - eta[i]));
            suspected = Some(gains.filter(|&gain| gain > 1e-4 * step.longest.min(1.0)).count());
            if step.furthest_back <= 1e-11 * step.longest {
                break;
            }
        }
        working = Working::at(design, link, &next, false);
        // The likelihood is concave, so it has risen if it is still rising at the end of the step.
        if step.longest > 0.1 && working.rise_from(&eta, &next) < 0.0 {
            let ceiling = deviance(design, link, &eta) * (1.0 + 1e-10);
            for _ in 0..30 {
                if deviance(design, link, &next) <= ceiling {
                    break;
                }
                next.iter_mut().zip(&eta).for_each(|(next, eta)| *next = 0.5 * (*next + eta));
                working = Working::at(design, link, &next, false);
            }
        }
        eta = next;
    }
    Err(suspected.map_or(Failure::NotConverged, |rows| Failure::Separation { rows }))
}

/// A change of the linear predictor.
struct Step {
    /// Relative where η is beyond ±30, since it then no longer matters.
    longest: f64,
    /// The largest change that makes a row's outcome less likely.
    furthest_back: f64,
}

impl Step {
    fn between(y: &[f64], from: &[f64], to: &[f64]) -> Self {
        let mut step = Self { longest: 0.0, furthest_back: 0.0 };
        for ((&y, from), to) in y.iter().zip(from).zip(to) {
            let gain = sign(y) * (to - from);
            let gain = if from.abs() > 30.0 { gain * 30.0 / from.abs() } else { gain };
            if gain.abs() > step.longest {
                step.longest = gain.abs();
            }
            if -gain > step.furthest_back {
                step.furthest_back = -gain;
            }
        }
        step
    }
}

/// The weighted regression whose fitted values are the next linear predictor.
struct Working {
    y: Vec<f64>,
    weights: Vec<f64>,
}

impl Working {
    fn at(design: &Design, link: Link, eta: &[f64], expected_information: bool) -> Self {
        let row = |i: usize| {
            let sign = sign(design.y[i]);
            let (slope, curvature) = link.slope_and_curvature(sign * eta[i]);
            let weight = if expected_information { link.information(eta[i]) } else { curvature };
            // The floor keeps a hopelessly misfitted row's working value in range; its pull,
            // weight × change, is the same.
            let floor = 1e-9 * slope + 1e-200;
            let weight = if weight > floor { weight } else { floor };
            (eta[i] + sign * slope / weight, weight * design.weight(i))
        };
        let (y, weights) = (0..eta.len()).map(row).unzip();
        Self { y, weights }
    }

    fn solve(&self, design: &Design) -> Result<(least_squares::Fit, Vec<f64>), Failure> {
        let weighted = design.with_y(&self.y).weighted(Some(&self.weights));
        let fit = weighted.fit_quickly().map_err(Failure::Fit)?;
        let next = fit.fitted(&weighted);
        Ok((fit, next))
    }

    /// The slope of the log-likelihood at this regression's `eta`, along the step that led to it.
    fn rise_from(&self, before: &[f64], eta: &[f64]) -> f64 {
        (0..eta.len()).map(|i| self.weights[i] * (self.y[i] - eta[i]) * (eta[i] - before[i])).sum()
    }
}

/// The deviance with only the intercept, or without one at a probability of a half.
fn null_deviance(design: &Design) -> f64 {
    let n = design.observations;
    let events: f64 = (0..design.rows()).map(|i| design.weight(i) * design.y[i]).sum();
    let share = if design.intercept { events / n } else { 0.5 };
    -2.0 * (events * log(share) + (n - events) * log1p(-share))
}

/// How one row sits in the fit.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub probability: f64,
    pub deviance_residual: f64,
    pub pearson_residual: f64,
    pub leverage: f64,
    pub cook: f64,
}

impl Fit {
    pub fn aic(&self) -> f64 {
        self.deviance + 2.0 * self.linear.rank() as f64
    }

    pub fn bic(&self) -> f64 {
        self.deviance + log(self.linear.observations()) * self.linear.rank() as f64
    }

    pub fn mcfadden_r2(&self) -> f64 {
        1.0 - self.deviance / self.null_deviance
    }

    pub fn cox_snell_r2(&self) -> f64 {
        -libm::expm1((self.deviance - self.null_deviance) / self.linear.observations())
    }

    pub fn nagelkerke_r2(&self) -> f64 {
        self.cox_snell_r2() / -libm::expm1(-self.null_deviance / self.linear.observations())
    }

    /// A fitted row with outcome `y`, whose linear predictor has this value and standard error.
    pub fn case(&self, y: f64, eta: f64, standard_error: f64) -> Case {
        let (link, sign) = (self.link, sign(y));
        let (happened, did_not) =
            (link.log_probability(sign * eta), link.log_probability(-sign * eta));
        let pearson_residual = sign * exp(0.5 * (did_not - happened));
        let leverage = link.information(eta) * standard_error * standard_error;
        let studentised = pearson_residual / (1.0 - leverage);
        Case {
            probability: link.probability(eta),
            deviance_residual: sign * sqrt(-2.0 * happened),
            pearson_residual,
            leverage,
            cook: studentised * studentised * leverage / self.linear.rank() as f64,
        }
    }
}
