//! The analysis's own kind of curve, fitted to any cloud.

use std::rc::Rc;

use residua_chart::Layer;
use residua_core::distributions::t_critical;
use residua_core::formula;
use residua_core::least_squares::{Fit, powers};
use residua_core::nonlinear::{self, Parameter, Problem};
use residua_core::robust::Robust;
use residua_core::scalar::spaced;
use residua_data::{Column, Table};
use residua_report::{Equation, Expr, Format, Operator};

use super::cloud::Cloud;
use super::subject::Formula;
use super::{Reading, Subject};
use crate::commands::curves::{Translator, substituted};
use crate::commands::regress::powers::forward;
use crate::evaluate::evaluate;
use crate::{Dataset, Prediction, Sample};

const STEPS: usize = 160;

pub struct Fitted {
    pub equation: String,
    pub readings: Vec<Reading>,
    /// In the units of the data.
    pub trace: Vec<(f64, Prediction)>,
    /// On the scale that is fitted.
    pub residuals: Vec<f64>,
}

impl Fitted {
    pub fn line(&self) -> Layer {
        Layer::line(self.trace.iter().map(|(x, at)| (*x, at.value)))
    }

    pub fn band(&self, edges: fn(&Prediction) -> (f64, f64)) -> Layer {
        Layer::band(self.trace.iter().map(|(x, at)| (*x, edges(at).0, edges(at).1)))
    }
}

pub fn grid((low, high): (f64, f64)) -> Vec<f64> {
    spaced(low, high, STEPS).collect()
}

pub fn least_squares(subject: &Subject, cloud: &Cloud, grid: &[f64]) -> Option<Fitted> {
    if let Some(formula) = &subject.formula {
        return formula.fit(cloud, grid, subject.level);
    }
    let scaled = cloud.as_fitted();
    let columns = powers(&scaled.x.values, subject.degree);
    let design = scaled.design(&columns).with_intercept(subject.intercept);
    let fit = design.fit_quickly().ok()?;
    let mut fitted = polynomial(subject, cloud, &fit, grid, fit.own_residuals(&design))?;
    let p = fit.f_test().map_or(f64::NAN, |test| test.p());
    fitted.readings.extend([
        Reading::ratio(if subject.degree == 1 { "r²" } else { "R²" }, fit.r2()),
        Reading::formatted("p", p, Format::P),
    ]);
    Some(fitted)
}

/// The robust fit, of which only the curve is of use, and the weight that it gives each point.
pub fn robust(subject: &Subject, cloud: &Cloud, grid: &[f64]) -> Option<(Fitted, Vec<f64>)> {
    let scaled = cloud.as_fitted();
    let columns = powers(&scaled.x.values, subject.degree);
    let design = scaled.design(&columns).with_intercept(subject.intercept);
    let robust = Robust::new(&design, cloud.frequencies.as_deref(), &|_| {})
        .ok()
        .filter(|fit| fit.converged)?;
    Some((polynomial(subject, cloud, &robust.fit, grid, robust.residuals)?, robust.weights))
}

fn polynomial(
    subject: &Subject,
    cloud: &Cloud,
    fit: &Fit,
    grid: &[f64],
    residuals: Vec<f64>,
) -> Option<Fitted> {
    let coefficients: Vec<f64> = fit.coefficients().iter().copied().collect::<Option<_>>()?;
    let (x_scale, y_scale) = (cloud.x.scale(), cloud.y.scale());
    let sigma = fit.sigma().unwrap_or(f64::NAN);
    let critical = fit.sigma().map_or(f64::NAN, |_| t_critical(subject.level, fit.df_residual()));
    let predict = |&x: &f64| {
        let columns = powers(&[x_scale.apply(x)?], subject.degree);
        let row: Vec<_> = columns
            .iter()
            .map(|column| residua_core::least_squares::Column::from(column).at(0))
            .collect();
        let at = fit.predict(&row);
        Some(Prediction::around(at.value, sigma * at.unit_se, sigma, critical).restored(y_scale))
    };
    let slope =
        (subject.degree == 1).then(|| Reading::new("Slope", coefficients[coefficients.len() - 1]));
    let intercept = (subject.degree == 1 && subject.intercept)
        .then(|| Reading::new("Intercept", coefficients[0]));
    Some(Fitted {
        equation: equation(cloud, &coefficients, subject.intercept),
        readings: slope.into_iter().chain(intercept).collect(),
        trace: grid.iter().map(|x| (*x, predict(x).unwrap_or(Prediction::UNDEFINED))).collect(),
        residuals,
    })
}

/// A polynomial in the cloud's own names and transformations.
pub fn equation(cloud: &Cloud, coefficients: &[f64], intercept: bool) -> String {
    let [x, y] =
        [&cloud.x, &cloud.y].map(|variable| forward(variable.scale(), Expr::name(&variable.name)));
    let term = |(power, &value): (u32, &f64)| match power {
        0 => (value, None),
        1 => (value, Some(x.clone())),
        _ => (value, Some(x.clone().binary(Operator::Power, Expr::Number(power.into())))),
    };
    let terms = (u32::from(!intercept)..).zip(coefficients).map(term);
    Equation::new("", y, Expr::linear(terms)).pretty()
}

/// A formula, ready to be evaluated at some values of x.
pub struct Placed {
    formula: formula::Formula,
    parts: Vec<Rc<Vec<f64>>>,
    rows: usize,
}

impl Placed {
    fn columns(&self) -> Vec<&[f64]> {
        self.parts.iter().map(|part| part.as_slice()).collect()
    }

    pub fn values(&self, parameters: &[f64]) -> Vec<f64> {
        self.formula.evaluate(&self.columns(), parameters, self.rows)
    }
}

impl Formula {
    pub fn at(&self, name: &str, x: &[f64]) -> Option<Placed> {
        let table = Table::new(vec![Column::number(name, x.to_vec())]);
        let sample = Sample::active(&Rc::new(Dataset::new(table)));
        Some(Placed {
            formula: Translator::new(&self.names).formula(&self.expr).ok()?,
            parts: self
                .parts
                .iter()
                .map(|part| Some(evaluate(part, &sample).ok()?.values))
                .collect::<Option<_>>()?,
            rows: x.len(),
        })
    }

    pub fn equation(&self, cloud: &Cloud, values: &[f64]) -> String {
        Equation::new("", Expr::name(&cloud.y.name), substituted(&self.expr, &self.names, values))
            .pretty()
    }

    fn fit(&self, cloud: &Cloud, grid: &[f64], level: f64) -> Option<Fitted> {
        let (cases, across) =
            (self.at(&cloud.x.name, &cloud.x.values)?, self.at(&cloud.x.name, grid)?);
        let parameter = |(&(_, lower, upper), &start): (&(_, f64, f64), &f64)| Parameter {
            start: Some(start),
            lower,
            upper,
        };
        let problem = Problem {
            formula: &cases.formula,
            parameters: &self.limits.iter().zip(&self.estimates).map(parameter).collect::<Vec<_>>(),
            columns: &cases.columns(),
            y: &cloud.y.values,
            weights: cloud.weights.as_deref(),
            known_variance: false,
        };
        let fit = nonlinear::refit(&problem)?;
        let (values, critical) = (&fit.estimates.values, t_critical(level, fit.estimates.df));
        let traced = fit.estimates.propagate(&across.formula, &across.columns(), grid.len());
        let around = |(value, se)| Prediction::around(value, se, fit.scatter(), critical);
        let each = self.names.iter().zip(values).map(|(name, value)| Reading::new(name, *value));
        Some(Fitted {
            equation: self.equation(cloud, values),
            readings: each
                .chain([Reading::ratio("R²", Some(1.0 - fit.sse / cloud.total_squares()))])
                .collect(),
            trace: grid.iter().copied().zip(traced.into_iter().map(around)).collect(),
            residuals: cloud.errors(&cases.values(values)),
        })
    }
}
