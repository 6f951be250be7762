//! A linear model in plain sentences. They speak of what goes together, never of causes.

use residua_core::transform::Transform;
use residua_core::vector;
use residua_data::{Column, Table};
use residua_report::{Expr, Operator, p_statement, significant};

use super::{Linear, effects};
use crate::design::Part;
use crate::fitted::Coefficient;
use crate::vocabulary::percent;
use crate::words::list;
use crate::{Model, Prediction};

/// Sentences are written for this many coefficients, those with the strongest evidence.
const MOST_DESCRIBED: usize = 3;

pub fn describe(model: &Linear) -> Vec<String> {
    let (estimates, schema) = (&model.estimates, &model.frame.schema);
    let reading = Reading::of(model);
    let coefficients = estimates.coefficients();
    let slopes = &coefficients[usize::from(schema.intercept)..];
    let mut order: Vec<usize> = (0..slopes.len()).collect();
    let strength = |index: usize| slopes[index].t.map_or(0.0, f64::abs);
    order.sort_by(|&a, &b| strength(b).total_cmp(&strength(a)));
    let mut described: Vec<(usize, String)> = order
        .into_iter()
        .filter_map(|index| Some((index, slope(model, &reading, index, &slopes[index])?)))
        .take(MOST_DESCRIBED)
        .collect();
    described.sort();

    let mut sentences: Vec<String> = described.into_iter().map(|(_, sentence)| sentence).collect();
    if let Some(sentence) = along_the_curve(model) {
        sentences = vec![sentence];
    } else if schema.terms.len() > 1 && !sentences.is_empty() {
        let subject = if sentences.len() == 1 { "This compares" } else { "Each of these compares" };
        sentences.push(format!("{subject} cases that are alike in the other predictors."));
    }
    let interactions = (0..schema.terms.len()).filter(|&term| schema.terms[term].term.0.len() == 2);
    sentences.extend(interactions.take(2).filter_map(|term| {
        let ([a, b], p) = (
            [0, 1].map(|at| schema.terms[term].term.0[at].label()),
            estimates.term_test(term)?.p(),
        );
        let verdict = if p < 1.0 - estimates.level { "depends" } else { "does not clearly depend" };
        Some(format!("How {} goes with {a} {verdict} on {b} ({}).", reading.fitted, p_statement(p)))
    }));
    if let Some(r2) = estimates
        .least_squares()
        .and_then(|fit| fit.r2())
        .filter(|_| schema.intercept && !slopes.is_empty())
    {
        // Only an exact fit may read as 100%.
        let share = if r2 > 0.9995 && !estimates.fit.is_exact() {
            "over 99.9".into()
        } else {
            significant(100.0 * r2, 3)
        };
        let subject = if schema.terms.len() == 1 {
            "The fit accounts"
        } else {
            "Together the predictors account"
        };
        sentences.push(format!("{subject} for {share}% of the variation in {}.", reading.fitted));
    }
    sentences
}

/// Values on a curve in one variable, where roots, reciprocals or powers leave no slope to read.
fn along_the_curve(model: &Linear) -> Option<String> {
    let [input] = model.frame.inputs.as_slice() else { return None };
    let is_bent = |expr: &Expr| match expr {
        Expr::Binary(operator, ..) => matches!(operator, Operator::Power | Operator::Divide),
        Expr::Call(function, _) => function == "sqrt",
        _ => false,
    };
    let x_is_bent = model.frame.schema.predictors.iter().any(|predictor| is_bent(&predictor.expr));
    if input.is_categorical() || (!x_is_bent && [0.0, 1.0].contains(&model.scale.power)) {
        return None;
    }
    let (low, high) = vector::range(&input.values);
    let places = vec![low, low / 2.0 + high / 2.0, high];
    let table = Table::new(vec![Column { values: places.clone().into(), ..input.clone() }]);
    let value = |(&x, at): (&f64, Prediction)| {
        let x = if input.kind.is_temporal() { input.value_text(x) } else { significant(x, 4) };
        at.value.is_finite().then(|| format!("{} at {x}", significant(at.value, 3)))
    };
    let values: Vec<String> =
        places.iter().zip(model.predict(&table).ok()?).map(value).collect::<Option<_>>()?;
    Some(format!(
        "Across the range of {}, the fitted {} is {}.",
        input.title(),
        model.frame.response.title(),
        list(&values, "and")
    ))
}

/// How a difference on the fitted scale is put into words.
struct Reading {
    /// The name of what was fitted.
    fitted: String,
    /// If that is a logarithm: what of, and the natural logarithm of its base.
    logarithm: Option<(String, f64)>,
}

impl Reading {
    fn of(model: &Linear) -> Self {
        let written = model.frame.response_expr.clone();
        let fitted = if model.scale == Transform::NONE {
            written
        } else {
            crate::commands::regress::powers::forward(model.scale, written)
        };
        let name = if matches!(fitted, Expr::Name(_)) {
            model.frame.response.title().into()
        } else {
            fitted.pretty()
        };
        Self {
            fitted: name,
            logarithm: logarithm(&fitted).map(|(inner, base)| (inner.pretty(), base)),
        }
    }

    /// "dist is on average 3.93 higher (95% interval 3.1 to 4.77)"
    fn difference(&self, coefficient: &Coefficient, step: f64, level: f64) -> Option<String> {
        let size = |value: f64| {
            self.logarithm
                .as_ref()
                .map_or(value * step, |(_, base)| 100.0 * libm::expm1(value * step * base))
        };
        let change = Some(size(coefficient.estimate?)).filter(|change| change.is_finite())?;
        let (name, manner, unit) = self
            .logarithm
            .as_ref()
            .map_or((&self.fitted, "on average", ""), |(name, _)| (name, "typically", "%"));
        let direction = if change < 0.0 { "lower" } else { "higher" };
        let mut text =
            format!("{name} is {manner} {}{unit} {direction}", significant(change.abs(), 3));
        if let Some((low, high)) = coefficient
            .interval
            .map(|(low, high)| (size(low), size(high)))
            .filter(|(low, high)| low < high && high.is_finite())
        {
            let (near, far) = if change < 0.0 { (-high, -low) } else { (low, high) };
            text += &match near > 0.0 {
                true => format!(
                    " ({} interval {}{unit} to {}{unit})",
                    percent(level),
                    significant(near, 3),
                    significant(far, 3)
                ),
                false => format!(
                    ", though the {} interval includes no difference at all",
                    percent(level)
                ),
            };
        }
        Some(text)
    }
}

fn logarithm(expr: &Expr) -> Option<(&Expr, f64)> {
    let Expr::Call(function, arguments) = expr else { return None };
    let base = match function.as_str() {
        "log" => 1.0,
        "log10" => std::f64::consts::LN_10,
        "log2" => std::f64::consts::LN_2,
        _ => return None,
    };
    Some((arguments.first()?, base))
}

/// `None` for a coefficient that cannot be read on its own: a power, or part of an interaction.
fn slope(
    model: &Linear,
    reading: &Reading,
    index: usize,
    coefficient: &Coefficient,
) -> Option<String> {
    let schema = &model.frame.schema;
    let [(variable, part)] = schema.predictors[index].parts[..] else { return None };
    let interacts = schema
        .predictors
        .iter()
        .any(|other| other.parts.len() > 1 && other.parts.iter().any(|part| part.0 == variable));
    let coded = &schema.variables[variable];
    let (contrast, step) = match part {
        _ if interacts => return None,
        Part::Level(_) if !schema.intercept => return None,
        Part::Level(level) => (
            format!(
                "Where {} is {} rather than {}",
                coded.subject().label(),
                coded.levels[level],
                coded.levels[coded.reference]
            ),
            1.0,
        ),
        Part::Power(_) if !effects::is_straight(model, variable) => return None,
        Part::Power(_) => match (logarithm(&coded.frozen), &coded.frozen) {
            (Some((inner, base)), _) => {
                (format!("Where {} is 10% higher", inner.pretty()), libm::log(1.1) / base)
            }
            (None, Expr::Name(name))
                if model
                    .frame
                    .inputs
                    .iter()
                    .any(|input| input.name == *name && input.kind.is_temporal()) =>
            {
                (format!("Where {name} is a day later"), 1.0)
            }
            (None, Expr::Binary(Operator::Add | Operator::Subtract, inner, shift))
                if matches!(**shift, Expr::Number(_)) =>
            {
                (format!("Where {} is 1 higher", inner.pretty()), 1.0)
            }
            (None, expr) => (format!("Where {} is 1 higher", expr.pretty()), 1.0),
        },
    };
    Some(format!("{contrast}, {}.", reading.difference(coefficient, step, model.estimates.level)?))
}
