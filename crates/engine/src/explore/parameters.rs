//! Sliders for the parameters of a nonlinear formula.

use residua_chart::{Ink, Layer};
use residua_core::vector;
use residua_report::{Action, exact, quote_name, significant};

use super::cloud::{Cloud, MARGIN, padded, rounded, step_for};
use super::curve::{self, Placed};
use super::subject::Formula;
use super::{Control, Explorer, Glide, Reading, Scene, Slider};
use crate::commands::curves::nonlinear::{SPEC, START};

/// A slider that reaches about as far as it takes to move the curve across the chart.
fn slider(
    explorer: &Explorer,
    formula: &Formula,
    cases: &Placed,
    index: usize,
    height: f64,
) -> Slider {
    let (name, estimate, (start, lower, upper)) =
        (&formula.names[index], formula.estimates[index], formula.limits[index]);
    let size = if estimate == 0.0 { 1.0 } else { estimate.abs() };
    let mut nudged = formula.estimates.clone();
    nudged[index] += 1e-6 * size;
    let moves = cases.values(&nudged).into_iter().zip(cases.values(&formula.estimates));
    let steepest =
        moves.map(|(after, before)| (after - before).abs()).fold(0.0, f64::max) / (1e-6 * size);
    let reach = Some(0.6 * height / steepest).filter(|reach| reach.is_normal()).unwrap_or(size);

    let (key, step) = (format!("parameter {name}"), step_for(reach, 100.0));
    let value = explorer.value(&key).or(start).unwrap_or(estimate).max(lower).min(upper);
    let [min, max] =
        [-reach, reach].map(|offset| rounded(estimate + offset, step).max(lower).min(upper));
    let shown = significant(value, 6).replace('−', "-");
    Slider {
        key,
        label: name.clone(),
        min: min.min(value),
        max: max.max(value),
        step,
        value,
        shown,
        is_typed: true,
    }
}

pub fn scene(explorer: &Explorer) -> Option<Scene> {
    let (formula, cloud) = (explorer.subject.formula.as_ref()?, Cloud::new(explorer));
    let frame = (padded(&cloud.x.values, 0.04), padded(&cloud.y.values, MARGIN));
    let grid = curve::grid(vector::range(&cloud.x.values));
    let (cases, across) =
        (formula.at(&cloud.x.name, &cloud.x.values)?, formula.at(&cloud.x.name, &grid)?);
    let free =
        (0..formula.names.len()).filter(|&index| formula.limits[index].1 < formula.limits[index].2);
    let sliders: Vec<(usize, Slider)> = free
        .map(|index| (index, slider(explorer, formula, &cases, index, frame.1.1 - frame.1.0)))
        .collect();
    let mut values = formula.estimates.clone();
    sliders.iter().for_each(|(index, slider)| values[*index] = slider.value);

    let [own, best] =
        [&values, &formula.estimates].map(|values| cloud.errors(&cases.values(values)));
    let line = |values: &[f64]| Layer::line(grid.iter().copied().zip(across.values(values)));
    let sum = |errors: &[f64]| Reading::new("Sum of squares", cloud.squares(errors));
    let r2 = |errors: &[f64]| {
        Reading::ratio("R²", Some(1.0 - cloud.squares(errors) / cloud.total_squares()))
    };

    let moves =
        sliders.iter().map(|(index, slider)| slider.to(formula.estimates[*index])).collect();
    let starts: Vec<String> = sliders
        .iter()
        .map(|(_, slider)| format!("{}={}", quote_name(&slider.label), exact(slider.value)))
        .collect();
    let start = (explorer.subject.command.spec().keyword == SPEC.keyword).then(|| {
        Control::Act(Action::new("Use as starting values").set(START.key, starts.join(" ")))
    });
    Some(Scene {
        invitation: "Slide each parameter to see what it does to the curve. A curve that lies roughly among the points makes good starting values.",
        caption: formula.equation(&cloud, &values),
        readings: vec![
            sum(&own).beside("fitted", &sum(&best)),
            r2(&own).beside("fitted", &r2(&best)),
        ],
        stage: cloud
            .chart(frame)
            .describe("The points, the curve that the sliders give, and the fitted curve.")
            .with(line(&formula.estimates).ink(Ink::Reference).dashed().label("Fitted"))
            .with(cloud.scatter(&cloud.y.values))
            .with(line(&values).label("Yours")),
        aside: Some(cloud.residual_chart(&[&own, &best]).with(cloud.scatter(&own))),
        controls: sliders
            .into_iter()
            .map(|(_, slider)| Control::Slider(slider))
            .chain([Glide::direct("Move to the fit", moves)])
            .chain(start)
            .collect(),
        ..Scene::default()
    })
}
