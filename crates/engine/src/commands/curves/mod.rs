//! Curve fitting, and what a laboratory does with a fitted curve.

pub mod calibrate;
mod checks;
pub mod deming;
pub mod derive;
mod formula_model;
pub mod library;
pub mod nonlinear;
mod report;
mod translate;

pub(crate) use formula_model::FormulaModel;
pub(crate) use translate::{Translator, substituted};

use crate::fields;
use crate::language::{Accepts, Field, Group, Kind};

const WEIGHTS: Group = Group {
    title: "Uncertainties and weights",
    open: false,
    fields: &[fields::SIGMA, fields::WEIGHT],
};

const X: Field = Field::slot("x", "Predictor (x)", Kind::Column(Accepts::Numeric))
    .after(&["WITH", "~"])
    .help("The variable along the horizontal axis.");
