//! The charts that belong to linear models alone.

use std::rc::Rc;

use residua_chart::{Chart, Ink, Layer, Scatter};
use residua_core::least_squares::Design;
use residua_core::vector;

use super::measures::{Measure, Measures};
use super::{Estimates, Linear};
use crate::design::INTERCEPT;
use crate::fitted::{Coefficient, Curve, axis, group_input, interval_chart, places};
use crate::{Drawing, Error, Parts, Result};

const MOST_PANELS: usize = 7;
const MOST_INTERVALS: usize = 60;

/// The data and the fitted curve along one numeric input, with a curve for each level of a factor.
pub fn curve(model: &Linear, input: usize, selected: Option<usize>, label: &str) -> Result<Chart> {
    // The first pass has the outliers as they were.
    let (first, residuals) = (model.first_pass(), model.first_pass().residuals());
    let group = group_input(first);
    Curve {
        sample: &first.frame.sample,
        group,
        residuals: Some(residuals),
        sigma: first.frame.weights.sigma.as_deref().map(Vec::as_slice),
        label,
        // Where cases differ in weight or in other predictors, one band for them all would mislead.
        individual_band: first.frame.inputs.len() == 1 && first.frame.weights.precision.is_none(),
        ..Curve::new(model, &first.frame.inputs[input], &first.frame.response)
    }
    .chart(selected)
}

/// Adds the curve along each numeric input as the views of one figure.
pub fn add_scatter(parts: &mut Parts, key: &str, model: &Rc<Linear>) {
    let inputs = &model.frame.inputs;
    let numeric: Vec<usize> =
        (0..inputs.len()).filter(|&index| !inputs[index].is_categorical()).collect();
    let (views, model) =
        (numeric.iter().map(|&index| inputs[index].name.clone()).collect(), model.clone());
    if !numeric.is_empty() {
        parts.charts(key, views, move |drawing| {
            curve(&model, numeric[drawing.view], drawing.selected, "Fit")
        });
    }
}

/// In the second view the predictions are standardised.
pub fn observed_against_predicted(model: &Rc<Linear>, drawing: Drawing) -> Chart {
    let (residuals, name) = (model.residuals(), &model.estimates.response);
    let (x, label) = match drawing.view {
        0 => (residuals.fitted.clone(), format!("Predicted {name}")),
        _ => (Rc::new(measure(model, Measure::StdPredicted)), "Standardised prediction".into()),
    };
    let ((x_low, x_high), (low, high)) = (vector::range(&x), vector::range(&residuals.fitted));
    Chart::new("Observed against predicted", label, name)
        .describe("The closer the cases lie to the line, the better the model predicts them.")
        .with(residuals.scatter(&x, &model.y, drawing))
        .with(Layer::line([(x_low, low), (x_high, high)]).label("Perfect prediction"))
}

fn measure(model: &Rc<Linear>, wanted: Measure) -> Vec<f64> {
    let measures = Measures::new(model);
    (0..model.y.len()).map(|index| measures.fitted(index)(wanted).unwrap_or(f64::NAN)).collect()
}

pub fn leverage(model: &Rc<Linear>, drawing: Drawing) -> Chart {
    let (leverages, coefficients) = (model.leverages(), model.estimates.fit.rank() as f64);
    // A case of leverage 1 has no residual to scale, but must be seen.
    let residual = if model.robust.is_some() { Measure::StdResidual } else { Measure::Studentized };
    let studentized: Vec<f64> = measure(model, residual)
        .into_iter()
        .map(|value| if value.is_nan() { 0.0 } else { value })
        .collect();
    let widest = (1.1 * vector::range(leverages).1).min(1.0);
    // Cook's distance is r²·h/(p·(1 − h)), solved here for r.
    let contour = |cook: f64, sign: f64| {
        let layer = Layer::curve(widest / 200.0, widest, |h| {
            sign * (cook * coefficients * (1.0 - h) / h).sqrt()
        });
        let layer = layer.ink(Ink::Warning).label(format!("Cook's D = {cook}")).backdrop();
        if cook < 1.0 { layer.dashed() } else { layer }
    };
    Chart::new("Residuals against leverage", "Leverage", "Studentized residual")
        .describe(
            "Cases beyond the contours, far to the right and far from zero, move the fit most.",
        )
        .with(Layer::hline(0.0))
        .with(model.residuals().scatter(leverages, &studentized, drawing))
        .with_all([contour(0.5, 1.0), contour(0.5, -1.0), contour(1.0, 1.0), contour(1.0, -1.0)])
}

/// What the other predictors leave of y, against what they leave of this one.
pub fn added_variable(model: &Linear, drawing: Drawing) -> Result<Chart> {
    let (estimates, index) = (&model.estimates, drawing.view);
    let name = &estimates.schema.predictors[index].name;
    let slope = estimates.values[index + usize::from(estimates.schema.intercept)]
        .ok_or_else(|| Error::new(format!("{name} adds nothing to the other predictors.")))?;
    let mut others = model.design();
    let own = others.columns.remove(index);
    let others = Design { y: own.high, ..others };
    let x = match others.columns.is_empty() && !others.intercept {
        true => own.high.to_vec(),
        false => {
            others.fit_quickly().map_err(|error| model.frame.explain(error))?.residuals(&others)
        }
    };
    let y: Vec<f64> =
        x.iter().zip(model.residuals().raw.iter()).map(|(x, e)| slope * x + e).collect();
    let (low, high) = vector::range(&x);
    Ok(Chart::new(
        format!("Added variable: {name}"),
        format!("{name}, given the others"),
        format!("{}, given the others", estimates.response),
    )
    .describe(format!("The slope of this line is the coefficient of {name}."))
    .with(model.residuals().scatter(&x, &y, drawing))
    .with(Layer::line([(low, slope * low), (high, slope * high)])))
}

/// The first view is in standard deviations, which makes the terms comparable.
pub fn coefficients(estimates: &Estimates, view: usize) -> Chart {
    let factor = estimates.fit.factor();
    let predictors =
        estimates.coefficients().into_iter().filter(|coefficient| coefficient.name != INTERCEPT);
    let scaled = predictors.enumerate().take(MOST_INTERVALS).map(|(index, coefficient)| {
        let scale = if view == 0 { factor.sd(index) / factor.sd(factor.predictors()) } else { 1.0 };
        let interval = coefficient.interval.map(|(low, high)| (low * scale, high * scale));
        Coefficient {
            estimate: coefficient.estimate.map(|value| value * scale),
            interval,
            ..coefficient
        }
    });
    let title = if factor.predictors() > MOST_INTERVALS {
        format!("The first {MOST_INTERVALS} coefficients")
    } else {
        "Coefficients".into()
    };
    let unit = if view == 0 { "Beta (standard deviations)" } else { "Estimate" };
    interval_chart(&title, unit, &scaled.collect::<Vec<_>>(), estimates.level)
        .with(Layer::vline(0.0))
}

pub fn scatterplot_matrix(model: &Linear, selected: Option<usize>) -> Chart {
    let frame = &model.frame;
    let columns: Vec<_> =
        [&frame.response].into_iter().chain(&frame.inputs).take(MOST_PANELS).collect();
    let values: Vec<_> = columns.iter().map(|column| places(column)).collect();
    let title = if frame.inputs.len() < MOST_PANELS {
        "Scatterplot matrix".into()
    } else {
        format!("Scatterplot matrix of the first {MOST_PANELS} variables")
    };
    let panel = |row: usize, column: usize| {
        let chart = Chart::new(
            if row == column { columns[row].name.as_str() } else { "" },
            axis(columns[column]),
            axis(columns[row]),
        );
        let points = || {
            Scatter::new(&values[column], &values[row])
                .rows(|index| frame.sample.case(index))
                .selected(selected)
                .shrunk(columns.len())
        };
        chart.with_all((row != column).then(|| points().layer()))
    };
    Chart::matrix(title, columns.len(), panel)
        .describe("Each of the model's variables against each other one.")
}
