//! Sliders for the powers of x and y.

use residua_chart::{Axis, Chart, Layer};
use residua_core::smooth::{DEFAULT_SPAN, smooth};
use residua_core::transform::{LADDER, Search, Transform};
use residua_core::vector;
use residua_report::{Action, Expr, Format};

use super::cloud::{Cloud, rounded};
use super::subject::Variable;
use super::{Control, Explorer, Glide, Reading, Scene, curve};
use crate::commands::regress::powers::{choice, forward};
use crate::commands::regress::{TRANSFORM_X, TRANSFORM_Y};

/// The variable under a power. A negative power is negated, so that the cloud does not turn over
/// as the slider passes zero.
fn raised(variable: &Variable, power: f64) -> (Variable, Transform) {
    let scale = Transform::new(power, vector::range(&variable.values).0);
    let mut raised = super::cloud::transformed(variable, scale);
    if scale.reverses_order() {
        raised.values.iter_mut().for_each(|value| *value = -*value);
        raised.name = Expr::Negate(forward(scale, Expr::name(&variable.name)).into()).pretty();
        raised.axis = Axis::number(&raised.name);
    }
    (raised, scale)
}

pub fn scene(explorer: &Explorer) -> Option<Scene> {
    let plain = Cloud::new(explorer);
    let sliders = [("power x", &plain.x), ("power y", &plain.y)].map(|(key, variable)| {
        let mut slider = explorer.slider(
            key,
            &format!("Power of {}", variable.name),
            (-2.0, 3.0, 0.05),
            variable.scale().power,
        );
        slider.value = rounded(slider.value, 0.01) + 0.0;
        let word =
            LADDER.contains(&slider.value).then(|| format!(" ({})", choice(slider.value).label));
        let shown = format!("{}{}", Format::Exact.show(slider.value), word.unwrap_or_default());
        slider.showing(shown)
    });
    let ((x, _), (y, y_scale)) =
        (raised(&plain.x, sliders[0].value), raised(&plain.y, sliders[1].value));
    let cloud = Cloud { x, y, ..plain.clone() };
    let design = cloud.design([&cloud.x.values]);
    let fit = design.fit_quickly().ok()?;
    let coefficients = [fit.coefficients()[0]?, fit.coefficients()[1]?];
    let (residuals, (low, high)) = (fit.own_residuals(&design), vector::range(&cloud.x.values));

    let (untransformed, counts) = (plain.design([&plain.x.values]), plain.frequencies.as_deref());
    let likelihood = |own: Option<f64>| {
        Reading::formatted("Log-likelihood", own.unwrap_or(f64::NAN), Format::Decimals(1))
    };
    let before = untransformed.fit_quickly().ok()?;
    let own = fit.log_likelihood().map(|own| own + y_scale.log_jacobian(&plain.y.values, counts));
    let readings = vec![
        Reading::ratio("r² on these scales", fit.r2())
            .beside("untransformed", &Reading::ratio("", before.r2())),
        likelihood(own).beside("untransformed", &likelihood(before.log_likelihood())),
    ];

    let search = Search::new(&untransformed, counts, &LADDER, &LADDER);
    let best = search
        .best_by_likelihood()
        .map(|index| &search.candidates[index])
        .map(|best| vec![sliders[0].to(best.x.power), sliders[1].to(best.y.power)]);
    let is_on_ladder = sliders.iter().all(|slider| LADDER.contains(&slider.value));
    let apply = (explorer.subject.is_regress() && is_on_ladder).then(|| {
        let [x, y] = [0, 1].map(|axis| choice(sliders[axis].value).code);
        Control::Act(
            Action::new("Use in the analysis").set(TRANSFORM_X.key, x).set(TRANSFORM_Y.key, y),
        )
    });
    Some(Scene {
        invitation: "Slide the powers until the cloud is straight and evenly spread. Across powers of y, compare the likelihood, not r².",
        caption: curve::equation(&cloud, &coefficients, true),
        readings,
        stage: Chart::new(
            format!("{} against {}", cloud.y.name, cloud.x.name),
            cloud.x.axis.clone(),
            cloud.y.axis.clone(),
        )
        .describe("The transformed points, their straight line, and a smooth curve through them.")
        .with(cloud.scatter(&cloud.y.values))
        .with(
            Layer::line(smooth(&cloud.x.values, &cloud.y.values, DEFAULT_SPAN))
                .series(2)
                .label("Trend")
                .backdrop(),
        )
        .with(
            Layer::line([low, high].map(|x| (x, fit.predict(&[x]).value)))
                .label("Straight line")
                .backdrop(),
        ),
        aside: Some(cloud.residual_chart(&[&residuals]).with(cloud.scatter(&residuals))),
        controls: sliders
            .map(Control::Slider)
            .into_iter()
            .chain(best.map(|moves| Glide::direct("Find the best", moves)))
            .chain(apply)
            .collect(),
        ..Scene::default()
    })
}
