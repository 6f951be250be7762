//! The options that describe the known curve of `SIMULATE` and `GENERATE`.

use residua_core::simulation::Population;
use residua_report::{Equation, Expr, Operator};

use crate::Command;
use crate::language::{Bounds, Choice, Field, Group, Kind};

const COEFFICIENT: Kind = Kind::Number(Bounds::from_to(-1e6, 1e6));
const CORRELATION: Kind = Kind::Number(Bounds::from_to(-0.999, 0.999));

pub const SIZE: Field =
    Field::option("N", "Cases in a sample", Kind::Number(Bounds::whole(6, 1_000_000)))
        .default("30");
const INTERCEPT: Field = Field::option("INTERCEPT", "True intercept", COEFFICIENT).default("10");
const SLOPE: Field = Field::option("SLOPE", "True slope", COEFFICIENT)
    .default("2")
    .help("x is normal, with mean 0 and standard deviation 1.");
const CURVE: Field = Field::option("CURVE", "True coefficient of x²", COEFFICIENT).default("0");

const NOISE: Field = Field::option("NOISE", "Noise", Kind::Number(Bounds::from_to(1e-6, 1e6)))
    .default("2")
    .help("The errors' standard deviation at x = 0.");
const SKEWED: Field =
    Field::switch("SKEWED", "Skewed errors").help("Exponential errors in place of normal ones.");
const FAN: Field =
    Field::option("FAN", "Unequal variance", Kind::Number(Bounds::from_to(0.01, 100.0)))
        .default("1")
        .help("How many times larger the noise is at x = 2 than at x = −2. Try 10.");
const OUTLIERS: Field =
    Field::option("OUTLIERS", "Outliers, %", Kind::Number(Bounds::from_to(0.0, 50.0)))
        .default("0")
        .help("The share of cases whose error is ten times as large.");
const AUTOCORRELATION: Field = Field::option("AR", "Autocorrelation", CORRELATION)
    .default("0")
    .help("The correlation of neighbouring errors, with x as time. Try 0.8.");

pub const Z: Field = Field::option(
    "Z",
    "Second predictor, z",
    Kind::Choice(&[
        Choice::new("NONE", "none"),
        Choice::new("FITTED", "in the model"),
        Choice::new("OMITTED", "left out (a confounder)"),
    ]),
)
.default("NONE")
.help("Another standard normal variable that affects y and is correlated with x.");
const Z_SLOPE: Field = Field::option("ZSLOPE", "True slope of z", COEFFICIENT).default("2");
const RHO: Field = Field::option("RHO", "Correlation of x and z", CORRELATION).default("0.7");

pub const TRUTH: Group =
    Group { title: "The true curve", open: true, fields: &[SIZE, INTERCEPT, SLOPE, CURVE] };
pub const ERRORS: Group = Group {
    title: "The errors",
    open: true,
    fields: &[NOISE, FAN, OUTLIERS, AUTOCORRELATION, SKEWED],
};
pub const SECOND: Group =
    Group { title: "Another predictor", open: true, fields: &[Z, Z_SLOPE, RHO] };

pub fn read(command: &Command) -> Population {
    let has_z = command.choice(&Z) != "NONE";
    Population {
        intercept: command.number(&INTERCEPT),
        slope: command.number(&SLOPE),
        curvature: command.number(&CURVE),
        z_slope: if has_z { command.number(&Z_SLOPE) } else { 0.0 },
        correlation: if has_z { command.number(&RHO) } else { 0.0 },
        noise: command.number(&NOISE),
        skewed: command.flag(&SKEWED),
        fan: command.number(&FAN),
        outliers: command.number(&OUTLIERS) / 100.0,
        autocorrelation: command.number(&AUTOCORRELATION),
    }
}

/// Says so if z's options are set while there is no z.
pub fn unused_options(command: &Command) -> Option<residua_report::Note> {
    let is_unused = command.choice(&Z) == "NONE" && (command.has(&Z_SLOPE) || command.has(&RHO));
    is_unused.then(|| {
        residua_report::Note::warning("ZSLOPE and RHO do nothing without Z=FITTED or Z=OMITTED.")
    })
}

pub fn equation(truth: &Population) -> Equation {
    let square = Expr::name("x").binary(Operator::Power, Expr::Number(2.0));
    let optional = [(truth.curvature, Some(square)), (truth.z_slope, Some(Expr::name("z")))];
    let terms = [(truth.intercept, None), (truth.slope, Some(Expr::name("x")))];
    let curve =
        Expr::linear(terms.into_iter().chain(optional.into_iter().filter(|term| term.0 != 0.0)));
    Equation::new("The truth", Expr::name("y"), curve.binary(Operator::Add, Expr::name("error")))
}
