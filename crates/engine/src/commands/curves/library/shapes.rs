//! The library's curves in words.

use residua_core::curves::{Curve, Failure, Fitted};
use residua_core::nonlinear;
use residua_report::significant;

use crate::commands::curves::formula_model::Observations;
use crate::commands::curves::report;
use crate::language::Choice;
use crate::words::list;

/// The best curve, and then each of [`Curve::ALL`] in order.
pub static CHOICES: [Choice; 1 + Curve::ALL.len()] = [
    Choice::new("BEST", "the best by AICc"),
    Choice::new("LINE", "Line").or(&["LINEAR"]),
    Choice::new("QUADRATIC", "Quadratic"),
    Choice::new("CUBIC", "Cubic"),
    Choice::new("QUARTIC", "Quartic"),
    Choice::new("EXPONENTIAL", "Exponential").or(&["EXP", "GROWTH", "DECAY"]),
    Choice::new("EXPOFFSET", "Exponential with offset"),
    Choice::new("POWER", "Power"),
    Choice::new("LOGARITHMIC", "Logarithmic").or(&["LOG"]),
    Choice::new("RECIPROCAL", "Reciprocal").or(&["INVERSE"]),
    Choice::new("LOGISTIC3", "Logistic, 3 parameters").or(&["LOGISTIC"]),
    Choice::new("LOGISTIC4", "Logistic, 4 parameters"),
    Choice::new("DOSERESPONSE", "Dose-response").or(&["HILL"]),
    Choice::new("GOMPERTZ", "Gompertz"),
    Choice::new("MICHAELIS", "Michaelis-Menten").or(&["MM"]),
    Choice::new("GAUSSIAN", "Gaussian peak").or(&["PEAK"]),
    Choice::new("GAUSSIANBASE", "Gaussian peak on a baseline"),
    Choice::new("SINUSOID", "Sinusoid").or(&["SINE"]),
];

pub fn choice(curve: Curve) -> &'static Choice {
    &CHOICES[1 + curve as usize]
}

pub fn with_code(code: &str) -> Option<Curve> {
    Curve::ALL.into_iter().find(|&curve| choice(curve).code == code)
}

/// The key of the curve's row in tables.
pub fn key(curve: Curve) -> String {
    choice(curve).code.to_lowercase()
}

/// The curve's name, which for an exponential says whether it grows or decays.
pub fn title(fitted: &Fitted) -> String {
    let label = choice(fitted.curve).label;
    let way = if fitted.fit.estimates.values[1] < 0.0 { "decay" } else { "growth" };
    label.replace("Exponential", &format!("Exponential {way}"))
}

/// The parameters' names. One that a column has taken gets an underscore, so that the equation is
/// unambiguous and can be handed to `NONLINEAR`.
pub fn names(curve: Curve, data: &Observations) -> Vec<String> {
    let unused = |symbol: &&str| {
        let mut name = symbol.to_string();
        while data.sample.data().table.names().any(|column| column == name) {
            name.push('_');
        }
        name
    };
    curve.parameters().iter().map(unused).collect()
}

pub fn explain(curve: Curve, failure: &Failure, data: &Observations) -> String {
    let x = &data.inputs[0].name;
    match failure {
        Failure::NeedsPositiveX => format!("It needs {x} above 0 in every row."),
        Failure::NeedsNonNegativeX => format!("It is undefined where {x} is negative."),
        Failure::SpansZero => format!("It is infinite at 0, which {x} reaches or crosses."),
        Failure::TooFewDistinctX { needed } => {
            format!("It takes {needed} different values of {x}.")
        }
        Failure::WrongShape => "The data do not have this shape.".into(),
        // No curve of the library is redundant in itself, so this is a limit that it ran off to.
        Failure::Fit(nonlinear::Failure::Confounded(alike)) => {
            let names = names(curve, data);
            let alike: Vec<&String> = alike.iter().map(|&index| &names[index]).collect();
            format!("The data show too little of this shape to tell {} apart.", list(&alike, "and"))
        }
        Failure::Fit(failure) => report::explain(failure, &names(curve, data), data),
    }
}

/// What the fitted parameters mean.
pub fn meaning(fitted: &Fitted, x: &str, y: &str) -> Option<String> {
    let values = &fitted.fit.estimates.values;
    let shown = |value: f64| significant(value, 4);
    let halving = |rate: f64, what: &str| {
        let change = if rate < 0.0 { "halves" } else { "doubles" };
        let period = shown(std::f64::consts::LN_2 / rate.abs());
        format!("{what} {change} each time {x} rises by {period}.")
    };
    let sentence = match (fitted.curve, values.as_slice()) {
        (Curve::Line, &[_, b]) => {
            format!("The fitted {y} changes by {} for each unit of {x}.", shown(b))
        }
        (Curve::Quadratic | Curve::Cubic | Curve::Quartic, _) => {
            "A polynomial is no guide outside the range of the data.".into()
        }
        (Curve::Exponential, &[_, b]) => halving(b, &format!("The fitted {y}")),
        (Curve::ExponentialOffset, &[_, b, c]) => {
            halving(b, &format!("The gap between the fitted {y} and {}", shown(c)))
        }
        (Curve::Power, &[_, b]) => {
            format!("Doubling {x} multiplies the fitted {y} by {}.", shown(libm::exp2(b)))
        }
        (Curve::Logarithmic, &[_, b]) => {
            format!("Doubling {x} changes the fitted {y} by {}.", shown(b * std::f64::consts::LN_2))
        }
        (Curve::Reciprocal, &[a, _]) => {
            format!("Far from {x} = 0 the curve levels off at {}.", shown(a))
        }
        (Curve::Logistic3 | Curve::Gompertz, &[top, _, middle]) => format!(
            "The curve runs between 0 and {}, and is steepest at {x} = {}.",
            shown(top),
            shown(middle)
        ),
        (Curve::Logistic4 | Curve::DoseResponse, &[bottom, top, _, middle]) => format!(
            "The curve runs between {} and {}, and is halfway at {x} = {}.",
            shown(bottom),
            shown(top),
            shown(middle)
        ),
        (Curve::MichaelisMenten, &[top, k]) if k > 0.0 => format!(
            "The curve levels off at {}, and reaches half of that at {x} = {}.",
            shown(top),
            shown(k)
        ),
        (Curve::Gaussian | Curve::GaussianBaseline, &[height, centre, width, ..]) => format!(
            "The {} is at {x} = {}, and its full width at half height is {}.",
            if height < 0.0 { "dip" } else { "peak" },
            shown(centre),
            shown(width * (8.0 * std::f64::consts::LN_2).sqrt())
        ),
        (Curve::Sinusoid, &[amplitude, period, _, base]) => format!(
            "The curve swings {} either side of {}, and repeats each time {x} rises by {}.",
            shown(amplitude),
            shown(base),
            shown(period)
        ),
        _ => return None,
    };
    Some(sentence)
}
