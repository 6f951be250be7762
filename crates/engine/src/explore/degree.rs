//! A slider for a polynomial's degree, with its error on the cases fitted and on cases left out.

use residua_chart::{Axis, Chart, Layer};
use residua_core::least_squares::{Design, Fit};
use residua_core::summary::sorted;
use residua_core::vector;
use residua_report::Action;

use super::cloud::{Cloud, MARGIN, padded};
use super::{Control, Explorer, Glide, Reading, Scene, curve};
use crate::commands::model;
use crate::fields::{FREQUENCY, SIGMA, WEIGHT};

const HIGHEST: usize = 12;
/// The errors' axis ends at this many times the straight line's, as they can grow without limit.
const HEADROOM: f64 = 2.0;

/// Chebyshev's polynomials over `range`. They give the same curves as raw powers, in plain doubles.
fn polynomials(x: &[f64], (low, high): (f64, f64), degree: usize) -> Vec<Vec<f64>> {
    let unit: Vec<f64> = x.iter().map(|x| 2.0 * (x - low) / (high - low) - 1.0).collect();
    let mut all = vec![vec![1.0; x.len()], unit.clone()];
    for last in 1..degree {
        all.push(
            (0..x.len()).map(|row| 2.0 * unit[row] * all[last][row] - all[last - 1][row]).collect(),
        );
    }
    all.split_off(1)
}

/// The root mean square of the residuals, and of the errors when each case in turn is left out.
fn errors(cloud: &Cloud, fit: &Fit, design: &Design) -> (f64, f64) {
    let (residuals, leverages) =
        (fit.own_residuals(design), fit.leverages(design, cloud.frequencies.as_deref()));
    let left_out: Vec<f64> = residuals.iter().zip(leverages).map(|(e, h)| e / (1.0 - h)).collect();
    let total = fit.factor().total_weight();
    ((cloud.squares(&residuals) / total).sqrt(), (cloud.squares(&left_out) / total).sqrt())
}

pub fn scene(explorer: &Explorer) -> Option<Scene> {
    let (subject, cloud) = (explorer.subject, Cloud::new(explorer));
    let mut distinct = sorted(&cloud.x.values);
    distinct.dedup();
    let (highest, range) =
        (distinct.len().saturating_sub(2).clamp(1, HIGHEST), vector::range(&distinct));
    let columns = polynomials(&cloud.x.values, range, highest);
    let all = cloud.design(&columns).fit_quickly().ok()?;
    let fits = (1..=highest)
        .map(|degree| all.subset(&Vec::from_iter(0..degree)).ok())
        .collect::<Option<Vec<Fit>>>()?;
    let by_degree: Vec<(f64, f64)> = (1..)
        .zip(&fits)
        .map(|(degree, fit)| errors(&cloud, fit, &cloud.design(&columns[..degree])))
        .collect();
    let validated = |degree: usize| {
        Some(by_degree[degree - 1].1).filter(|error| error.is_finite()).unwrap_or(f64::MAX)
    };
    let best = (1..=highest).min_by(|&a, &b| validated(a).total_cmp(&validated(b)))?;

    let slider =
        explorer.slider("degree", "Degree", (1.0, highest as f64, 1.0), subject.degree as f64);
    let degree = slider.value.round() as usize;
    let frame = (padded(&cloud.x.values, 0.04), padded(&cloud.y.values, MARGIN));
    let grid = curve::grid(frame.0);
    let across = fits[degree - 1]
        .fitted(&Design::new(&polynomials(&grid, range, degree), &vec![0.0; grid.len()]));
    let (training, left_out) = by_degree[degree - 1];

    let series =
        |pick: fn(&(f64, f64)) -> f64| (1u32..).map(f64::from).zip(by_degree.iter().map(pick));
    let top = series(|pair| pair.1)
        .map(|point| point.1)
        .fold(by_degree[0].0, f64::max)
        .min(HEADROOM * validated(1));
    let aside = Chart::new("Error by degree", Axis::integer("Degree"), Axis::number("Typical error").range(0.0, 1.1 * top))
        .describe(format!("Training error never rises with the degree. Cross-validated error is least at degree {best}."))
        .with(Layer::vline(degree as f64))
        .with(Layer::line(series(|pair| pair.0)).series(0).label("Training"))
        .with(Layer::line(series(|pair| pair.1)).series(1).label("Cross-validated"))
        .with(Layer::points([(degree as f64, training)]).series(0))
        .with(Layer::points([(degree as f64, left_out)]).series(1));

    let weights = [WEIGHT, FREQUENCY, SIGMA]
        .into_iter()
        .filter_map(|field| Some(format!(" {}={}", field.key, subject.command.given(field.key)?)));
    let command = format!(
        "{} {} ~ poly({}, {degree}){}",
        model::SPEC.keyword,
        cloud.y.written,
        cloud.x.written,
        weights.collect::<String>()
    );
    Some(Scene {
        invitation: "A higher degree always fits these points better. Cross-validation predicts each point from the others, and shows when that stops helping.",
        caption: format!("A polynomial of degree {degree}"),
        readings: vec![
            Reading::new("Training error", training),
            Reading {
                remark: format!("least at degree {best}"),
                ..Reading::new("Cross-validated error", left_out)
            },
            Reading::ratio("R²", fits[degree - 1].r2()),
        ],
        stage: cloud
            .chart(frame)
            .describe(format!("The points and their polynomial of degree {degree}."))
            .with(cloud.scatter(&cloud.y.values))
            .with(Layer::line(grid.into_iter().zip(across))),
        aside: Some(aside),
        controls: vec![
            Control::Slider(slider.clone().showing(degree.to_string())),
            Glide::play("Play", &slider),
            Control::Act(Action::new("Add this model").add_command(command)),
        ],
        ..Scene::default()
    })
}
