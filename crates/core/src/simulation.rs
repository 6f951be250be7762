//! Samples from a known curve, and how often intervals fitted to them cover the truth.

use crate::distributions::t_critical;
use crate::least_squares::{Covariance, Design, Fit};
use crate::random::Random;
use crate::resample::Plan;
use crate::robust::Robust;
use crate::summary::sorted;
use crate::vector::{dot, sqrt};
use alloc::vec;
use alloc::vec::Vec;
use libm::{hypot, log, pow};

/// An outlier's error is this many times what it would have been.
pub const OUTLIER_FACTOR: f64 = 10.0;
/// The x at which the curve and a new case are predicted: two standard deviations out.
pub const PROBE: f64 = 2.0;

/// y = intercept + slope·x + curvature·x² + z_slope·z + error, with x and z standard normal.
#[derive(Clone, Copy, Debug)]
pub struct Population {
    pub intercept: f64,
    pub slope: f64,
    pub curvature: f64,
    pub z_slope: f64,
    /// Between x and z.
    pub correlation: f64,
    /// The errors' standard deviation at x = 0.
    pub noise: f64,
    /// Whether the errors are exponential, less their mean, rather than normal.
    pub skewed: bool,
    /// Their standard deviation at x = 2 over that at x = −2.
    pub fan: f64,
    /// The chance that a case is an outlier.
    pub outliers: f64,
    /// Between the errors of cases that are neighbours in x.
    pub autocorrelation: f64,
}

/// In the order of x.
#[derive(Clone, Debug, PartialEq)]
pub struct Cases {
    pub x: Vec<f64>,
    pub z: Vec<f64>,
    pub y: Vec<f64>,
}

impl Population {
    /// The same random numbers are used whatever the settings, so a changed setting changes
    /// nothing else about the sample.
    pub fn sample(&self, size: usize, random: &mut Random) -> Cases {
        let x = sorted(&(0..size).map(|_| random.normal()).collect::<Vec<_>>());
        let blend = |r: f64, old: f64, new: f64| r * old + sqrt(1.0 - r * r) * new;
        let z: Vec<f64> = x.iter().map(|&x| blend(self.correlation, x, random.normal())).collect();
        let mut error = self.shock(random);
        let respond = |(&x, &z): (&f64, &f64)| {
            error = blend(self.autocorrelation, error, self.shock(random));
            self.mean(x, z) + error * self.spread(x, random)
        };
        Cases { y: x.iter().zip(&z).map(respond).collect(), x, z }
    }

    pub fn mean(&self, x: f64, z: f64) -> f64 {
        self.intercept + self.slope * x + self.curvature * x * x + self.z_slope * z
    }

    fn shock(&self, random: &mut Random) -> f64 {
        if self.skewed { -log(random.uniform()) - 1.0 } else { random.normal() }
    }

    fn spread(&self, x: f64, random: &mut Random) -> f64 {
        let wildness = if random.uniform() < self.outliers { OUTLIER_FACTOR } else { 1.0 };
        self.noise * pow(self.fan, x / 4.0) * wildness
    }

    /// A new case at x = [`PROBE`] and z = 0.
    fn new_case(&self, random: &mut Random) -> f64 {
        self.mean(PROBE, 0.0) + self.shock(random) * self.spread(PROBE, random)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Estimator {
    Ordinary,
    /// Least squares with HC3 standard errors.
    Sandwich,
    Robust,
}

/// What is fitted to each sample. The coefficients are the constant's, x's, then x²'s and z's if
/// those are fitted.
#[derive(Clone, Copy, Debug)]
pub struct Study {
    pub population: Population,
    pub size: usize,
    pub fits_square: bool,
    pub fits_z: bool,
    pub estimator: Estimator,
    pub level: f64,
}

/// An interval from one sample, and the value that it aims at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attempt {
    pub truth: f64,
    pub estimate: f64,
    pub se: f64,
    /// Half the interval's width.
    pub margin: f64,
}

impl Attempt {
    pub fn covers(&self) -> bool {
        (self.estimate - self.truth).abs() <= self.margin
    }
}

impl Study {
    /// For each coefficient, then the curve at [`PROBE`], then a new case there: the attempt of
    /// each sample that could be fitted.
    pub fn run(&self, plan: Plan) -> Vec<Vec<Attempt>> {
        let Population { intercept, slope, curvature, z_slope, .. } = self.population;
        let truths = self.fitted([intercept, slope, curvature, z_slope]);
        let probe = self.row(PROBE);
        let critical = t_critical(self.level, (self.size - truths.len()) as f64);
        let mut attempts = vec![Vec::new(); truths.len() + 2];
        plan.run(|random| {
            let cases = self.population.sample(self.size, random);
            let new_case = self.population.new_case(random);
            let Some((values, covariance, sigma)) = self.fit(&cases) else { return };
            let (height, se) = (dot(&values, &probe), covariance.standard_error_of(&probe));
            let errors = covariance.standard_errors().into_iter().flatten();
            let coefficients = truths.iter().zip(values).zip(errors).map(|((t, b), s)| (*t, b, s));
            let predictions = [
                (self.population.mean(PROBE, 0.0), height, se),
                (new_case, height, hypot(se, sigma)),
            ];
            for (list, (truth, estimate, se)) in
                attempts.iter_mut().zip(coefficients.chain(predictions))
            {
                list.push(Attempt { truth, estimate, se, margin: critical * se });
            }
        });
        attempts
    }

    /// Of the four possible coefficients' items, those of the ones that are fitted.
    pub fn fitted<T>(&self, items: [T; 4]) -> Vec<T> {
        let is_fitted = [true, true, self.fits_square, self.fits_z];
        items.into_iter().zip(is_fitted).filter_map(|(item, kept)| kept.then_some(item)).collect()
    }

    /// What multiplies each coefficient at this x and z = 0.
    pub fn row(&self, x: f64) -> Vec<f64> {
        self.fitted([1.0, x, x * x, 0.0])
    }

    /// The coefficients, their covariance, and the scale of the residuals.
    fn fit(&self, cases: &Cases) -> Option<(Vec<f64>, Covariance, f64)> {
        let squares: Vec<f64> = cases.x.iter().map(|x| x * x).collect();
        let columns = self.fitted([None, Some(&cases.x), Some(&squares), Some(&cases.z)]);
        let design = Design::new(columns.into_iter().flatten(), &cases.y);
        let values = |fit: &Fit| fit.coefficients().iter().copied().collect::<Option<Vec<_>>>();
        if self.estimator == Estimator::Robust {
            let robust = Robust::new(&design, None, &|_| {}).ok().filter(|fit| fit.converged)?;
            return Some((values(&robust.fit)?, robust.covariance()?, robust.scale));
        }
        let fit = design.fit_quickly().ok()?;
        let covariance = match self.estimator {
            Estimator::Sandwich => fit.hc3(&design, &fit.own_residuals(&design), None),
            _ => fit.covariance(),
        };
        Some((values(&fit)?, covariance?, fit.sigma()?))
    }
}
