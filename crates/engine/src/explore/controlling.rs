//! "Controlling for": the move from the raw scatter to the added-variable plot.

use residua_chart::{Chart, Ink, Layer, Scatter};
use residua_core::least_squares::Design;
use residua_core::vector;

use super::cloud::{Cloud, padded};
use super::subject::Variable;
use super::{Control, Explorer, Glide, Reading, Scene};
use crate::words::list;

/// Less than this share of a predictor's spread, left by the others, is rounding error.
const NOTHING_LEFT: f64 = 1e-7;

pub fn scene(explorer: &Explorer) -> Option<Scene> {
    let predictors = &explorer.subject.predictors;
    let chosen = explorer.chosen("term", predictors.len(), 0);
    let raw = Cloud::along(explorer, &predictors[chosen]);
    let others: Vec<&Variable> =
        predictors.iter().filter(|other| other.name != raw.x.name).collect();
    let held = match others.len() {
        1..=2 => list(&others.iter().map(|other| &other.name).collect::<Vec<_>>(), "and"),
        _ => "the other predictors".into(),
    };
    let predicted = |variable: &Variable| {
        let design =
            Design { y: &variable.values, ..raw.design(others.iter().map(|other| &other.values)) };
        Some(design.fit_quickly().ok()?.fitted(&design))
    };
    let (x_predicted, y_predicted) = (predicted(&raw.x)?, predicted(&raw.y)?);
    // The mean stays, so that the cloud stays in place.
    let adjusted = |variable: &Variable, predicted: &[f64], share: f64| {
        let mean = raw.mean(&variable.values);
        let values = variable
            .values
            .iter()
            .zip(predicted)
            .map(|(own, predicted)| own - share * (predicted - mean));
        let label = if share > 0.5 {
            format!("{}, adjusted", variable.axis.label)
        } else {
            variable.axis.label.clone()
        };
        Variable {
            values: values.collect(),
            axis: residua_chart::Axis { label, ..variable.axis.clone() },
            ..variable.clone()
        }
    };
    let at = |stage: f64| Cloud {
        x: adjusted(&raw.x, &x_predicted, stage.min(1.0)),
        y: adjusted(&raw.y, &y_predicted, (stage - 1.0).max(0.0)),
        ..raw.clone()
    };
    let slider = explorer.slider("control", "Stage", (0.0, 2.0, 0.05), 0.0);
    let (cloud, last, stage) = (at(slider.value), at(2.0), slider.value.round() as usize);
    let both = |pick: fn(&Cloud) -> &Variable| {
        padded(&[&pick(&raw).values[..], &pick(&last).values].concat(), 0.06)
    };
    let frame = (both(|cloud| &cloud.x), both(|cloud| &cloud.y));

    let spread =
        |cloud: &Cloud| Some(vector::range(&cloud.x.values)).map_or(0.0, |(low, high)| high - low);
    let slope = |cloud: &Cloud| {
        let fit = cloud
            .design([&cloud.x.values])
            .fit_quickly()
            .ok()
            .filter(|_| spread(cloud) > NOTHING_LEFT * spread(&raw));
        fit.and_then(|fit| fit.coefficients()[1]).unwrap_or(f64::NAN)
    };
    let centre = (raw.mean(&raw.x.values), raw.mean(&raw.y.values));
    let line = |cloud: &Cloud| {
        let slope = slope(cloud);
        Layer::line([frame.0.0, frame.0.1].map(|x| (x, centre.1 + slope * (x - centre.0))))
    };
    let (x, y) = (&raw.x.name, &raw.y.name);
    let captions = [
        format!("The raw data: {y} against {x}"),
        format!("From {x}, take what goes with {held}"),
        format!("Do the same to {y}: the added-variable plot"),
    ];
    let stage_name = ["raw", "x adjusted", "both adjusted"][stage];
    Some(Scene {
        invitation: "To control for the other predictors is to take what they predict out of both axes. The slope that is left is the model's coefficient.",
        readings: vec![
            Reading::new("Slope now", slope(&cloud)),
            Reading::new("Raw slope", slope(&raw)),
            Reading::new("Controlled slope", slope(&last)),
        ],
        stage: cloud
            .chart(frame)
            .describe(&captions[stage])
            .with(line(&raw).ink(Ink::Reference).dashed().label("Raw slope"))
            .with(cloud.scatter(&cloud.y.values))
            .with(line(&cloud).label("Slope now")),
        caption: captions[stage].clone(),
        aside: Some(
            Chart::new(
                format!("What {x} shares with {held}"),
                "As the others predict it",
                cloud.x.axis.clone().range(frame.0.0, frame.0.1),
            )
            .describe("Once it is adjusted, the other predictors tell nothing about this one.")
            .with(Scatter::new(&x_predicted, &cloud.x.values).rows(|row| raw.cases[row])),
        ),
        controls: vec![
            Control::choice("term", "Predictor", predictors, chosen),
            Control::Slider(slider.clone().showing(stage_name)),
            Glide::play("Control for the others", &slider),
        ],
        notes: Vec::from_iter(
            slope(&last).is_nan().then(|| format!("Nothing of {x} is left: {held} determine it.")),
        ),
        ..Scene::default()
    })
}
