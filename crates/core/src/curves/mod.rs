//! The library of curves, each fitted with starting values found from the data.

mod pooled;
mod shapes;
mod starts;

use alloc::{rc::Rc, vec::Vec};
use core::f64::consts::{PI, TAU};

pub use shapes::Curve;

use pooled::Pooled;

use crate::formula::Formula;
use crate::least_squares::Design;
use crate::nonlinear::{self, Parameter, Problem};
use crate::summary::{sorted, tally};

/// The points to fit, and what every curve needs to know of them.
pub struct Data {
    x: Rc<Vec<f64>>,
    y: Rc<Vec<f64>>,
    weights: Option<Rc<Vec<f64>>>,
    known_variance: bool,
    /// The distinct values of x, ascending.
    levels: Vec<f64>,
    origin: f64,
    pooled: Option<Pooled>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// x must be above 0.
    NeedsPositiveX,
    NeedsNonNegativeX,
    /// x reaches or crosses 0, where the curve is infinite.
    SpansZero,
    TooFewDistinctX {
        needed: usize,
    },
    /// The best fit would need a parameter outside the range in which the curve has its shape.
    WrongShape,
    Fit(nonlinear::Failure),
}

#[derive(Clone, Debug)]
pub struct Fitted {
    pub curve: Curve,
    /// In column 0 and the curve's parameters.
    pub formula: Formula,
    pub fit: nonlinear::Fit,
}

impl Data {
    pub fn new(
        x: Rc<Vec<f64>>,
        y: Rc<Vec<f64>>,
        weights: Option<Rc<Vec<f64>>>,
        known: bool,
    ) -> Self {
        let levels: Vec<f64> = tally(&x, None).into_iter().map(|(value, _)| value).collect();
        let origin = levels.first().zip(levels.last()).map_or(0.0, |(&a, &b)| origin_for(a, b));
        let pooled = Pooled::of(&x, &y, weights.as_deref().map(Vec::as_slice));
        Self { x, y, weights, known_variance: known, levels, origin, pooled }
    }

    /// Where x is measured from in polynomials, exponentials and waves; see [`origin_for`].
    pub fn origin(&self) -> f64 {
        self.origin
    }

    fn ends(&self) -> (f64, f64) {
        (self.levels[0], self.levels[self.levels.len() - 1])
    }

    pub fn fit(&self, curve: Curve) -> Result<Fitted, Failure> {
        let needed = curve.parameters().len();
        if self.levels.len() < needed {
            return Err(Failure::TooFewDistinctX { needed });
        }
        self.check_domain(curve)?;
        let mut parameters: Vec<Parameter> =
            (0..needed).map(|index| self.bounds(curve, index)).collect();
        let formula = curve.formula(self.origin);
        let fit_from = |parameters: &[Parameter], guesses: &[Vec<f64>]| {
            let (weights, known_variance) =
                (self.weights.as_deref().map(Vec::as_slice), self.known_variance);
            let (formula, columns, y) = (&formula, &[&self.x[..]], &self.y);
            let problem = Problem { formula, parameters, columns, y, weights, known_variance };
            let columns = [self.pooled.as_ref().map_or(&[][..], |pooled| &pooled.x)];
            let pooled = self.pooled.as_ref().map(|pooled| Problem {
                columns: &columns,
                y: &pooled.y,
                weights: Some(&pooled.weights),
                ..problem
            });
            nonlinear::fit_from_guesses(&problem, pooled.as_ref(), guesses).map_err(Failure::Fit)
        };
        let mut fit = fit_from(&parameters, &starts::guesses(curve, self))?;
        let usual = usual_form(curve, &fit.estimates.values);
        if usual != fit.estimates.values {
            // As starting values they also settle which signs are kept.
            parameters.iter_mut().zip(&usual).for_each(|(p, &value)| p.start = Some(value));
            fit = fit_from(&parameters, &[usual])?;
        }
        if !fit.on_bound.is_empty() {
            return Err(Failure::WrongShape);
        }
        Ok(Fitted { curve, formula, fit })
    }

    /// The parameters that a spreadsheet finds, by fitting a straight line to ln y or 1/y. `None`
    /// if the curve has no such form, or a value cannot be transformed.
    pub fn fit_straightened(&self, curve: Curve) -> Option<[f64; 2]> {
        let line = |of_x: &dyn Fn(f64) -> f64, of_y: fn(f64) -> f64| {
            let x: Vec<f64> = self.x.iter().map(|&x| of_x(x)).collect();
            let y: Vec<f64> = self.y.iter().map(|&y| of_y(y)).collect();
            let fit = Design::new([&x], &y).fit().ok()?;
            fit.coefficients()[0].zip(fit.coefficients()[1])
        };
        let unit = if self.origin > 0.0 { self.origin } else { 1.0 };
        let grown = |(a, b): (f64, f64)| [libm::exp(a), b];
        match curve {
            Curve::Exponential => line(&|x| x - self.origin, libm::log).map(grown),
            Curve::Power => line(&|x| libm::log(x / unit), libm::log).map(grown),
            Curve::MichaelisMenten => line(&f64::recip, f64::recip).map(|(a, b)| [1.0 / a, b / a]),
            _ => None,
        }
    }

    fn check_domain(&self, curve: Curve) -> Result<(), Failure> {
        let (least, greatest) = self.ends();
        match curve {
            Curve::Logarithmic if least <= 0.0 => Err(Failure::NeedsPositiveX),
            Curve::Power | Curve::MichaelisMenten | Curve::DoseResponse if least < 0.0 => {
                Err(Failure::NeedsNonNegativeX)
            }
            Curve::Reciprocal if least <= 0.0 && greatest >= 0.0 => Err(Failure::SpansZero),
            _ => Ok(()),
        }
    }

    /// The usual distance between neighbouring values of x.
    fn spacing(&self) -> f64 {
        let gaps: Vec<f64> = self.levels.array_windows().map(|[low, high]| high - low).collect();
        sorted(&gaps)[(gaps.len() - 1) / 2]
    }

    fn bounds(&self, curve: Curve, index: usize) -> Parameter {
        let lower = match (curve, curve.parameters()[index]) {
            // Otherwise there is a pole among the data.
            (Curve::MichaelisMenten, "k") => -0.999 * self.ends().0,
            // Anything faster is an alias of a slower wave, or threads the noise.
            (Curve::Sinusoid, "period") => 2.0 * self.spacing(),
            _ => f64::NEG_INFINITY,
        };
        Parameter { lower, ..Parameter::FREE }
    }
}

/// 0, unless x lies as far from 0 as calendar years do: then a round number at the near end of the
/// data. Measured from 0, a·exp(b·x) would need an a of 1e-300, or overflow.
fn origin_for(least: f64, greatest: f64) -> f64 {
    let span = greatest - least;
    if span <= 0.0 || least.abs().min(greatest.abs()) <= 4.0 * span {
        return 0.0;
    }
    let step = libm::exp10(libm::floor(libm::log10(span / 3.0)));
    if step >= 1.0 {
        libm::floor(least / step) * step
    } else {
        let parts = libm::round(1.0 / step);
        libm::floor(least * parts) / parts
    }
}

/// The same curve with its parameters as textbooks have them.
fn usual_form(curve: Curve, values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    match (curve, &mut values[..]) {
        (Curve::Gaussian | Curve::GaussianBaseline, [_, _, width, ..]) => *width = width.abs(),
        (Curve::Logistic4 | Curve::DoseResponse, [bottom, top, rate, _]) if *top < *bottom => {
            (*bottom, *top, *rate) = (*top, *bottom, -*rate);
        }
        (Curve::Sinusoid, [amplitude, _, phase, _]) => {
            *phase = libm::remainder(*phase + if *amplitude < 0.0 { PI } else { 0.0 }, TAU);
            *amplitude = amplitude.abs();
        }
        _ => {}
    }
    values
}
