//! Slots and options that several commands share.

use crate::Command;
use crate::language::{Accepts, Bounds, Choice, Field, Kind};

pub const RESPONSE: Field = Field::slot("y", "Response (y)", Kind::Response(Accepts::Numeric))
    .help("The variable to explain, or a function of it such as log(y).");
pub const TERMS: Field =
    Field::slot("terms", "Predictors", Kind::Terms).after(&["~", "WITH"]).help(
        "Columns, functions such as log(x), powers as poly(x, 3), and interactions as a:b or a*b.",
    );

pub const LEVEL: Field =
    Field::option("CL", "Confidence level, %", Kind::Number(Bounds::between(0.0, 100.0)))
        .default("95")
        .help("The level of every interval, in percent.");
pub const INTERVALS: Field = Field::option(
    "CI",
    "Intervals in the case table",
    Kind::Choice(&[
        Choice::new("N", "none").or(&["NO"]),
        Choice::new("Y", "confidence").or(&["YES", "C"]),
        Choice::new("P", "prediction"),
    ]),
)
.default("N")
.help("A confidence interval is for the mean response; a prediction interval is for one new case.");
pub const CASE_TABLE: Field =
    Field::switch("DT", "Case table").help("Lists each case with its prediction and residual.");
pub const CASE_LABEL: Field = Field::option("ID", "Label cases by", Kind::Column(Accepts::Any))
    .help("A column whose values name the cases in tables and charts.");
/// A step with this option on is run whenever a later step needs the data.
pub const SAVE: Field = Field::switch("SR", "Save results as columns")
    .help("Adds the per-case results to the data, for later steps and for export.");
pub const ASK_PREDICTION: Field = Field::switch("PR", "Ask for predictions")
    .help("Opens the prediction box; in a terminal, asks for values after the results.");

pub const WEIGHT: Field = Field::option("WT", "Precision weights", Kind::Column(Accepts::Numeric))
    .help("Weights inverse to each case's variance. These are not survey weights.");
pub const FREQUENCY: Field =
    Field::option("FQ", "Frequency weights", Kind::Column(Accepts::Numeric))
        .help("How many cases each row stands for.");
pub const SIGMA: Field = Field::option("SIGMA", "Known uncertainty of y", Kind::ColumnOrNumber)
    .help("A column or one number. Errors then come from it, not from the scatter, and χ² tests the fit.");
pub const SEED: Field = Field::option("SEED", "Seed", Kind::Number(Bounds::whole(0, u32::MAX)))
    .default("1")
    .help("The same seed gives the same random numbers, on the page and in the terminal.");
pub const UNSCALED_WEIGHTS: Field = Field::switch("RAWWT", "Leave the weights unscaled")
    .help("Uses WT as given, as R and SPSS do. This changes the standard error of estimate, not the coefficients.");
pub const ZERO_CONSTANT: Field = Field::switch("CZ", "Force the constant to zero")
    .help("Fits through the origin. R² is then measured about zero, and cannot be compared with the usual one.");
pub const SAVE_AS: Field = Field::option("AS", "Begin saved columns' names with", Kind::NewName)
    .help("AS=first saves first_predicted and first_residual, which keeps several models' columns apart.");
pub const AUTOCORRELATIONS: Field = Field::switch("AC", "Residual autocorrelations")
    .help("For data in time order: the correlation of each residual with earlier ones.");
pub const EXPANDING_LIMITS: Field = Field::switch("EX", "Expanding limits")
    .help("Widens the autocorrelations' limits with the lag, by Bartlett's formula.");

/// Whether the case table is asked for: by `DT`, or by intervals that have nowhere else to go.
pub fn lists_cases(command: &Command) -> bool {
    command.flag(&CASE_TABLE) || (command.has(&INTERVALS) && !command.flag(&SAVE))
}
