//! Squares drawn on the chart: fitting a line by eye, and the sums behind R².

use residua_chart::{Axis, Chart, Ink, Layer};
use residua_core::least_squares::powers;
use residua_report::significant;

use super::cloud::{Cloud, MARGIN};
use super::{Control, Exploration, Explorer, Glide, Grip, Place, Reading, Scene, Slider, curve};

/// Where the line's two handles stand, as shares of the frame's width.
const HANDLES: [f64; 2] = [0.2, 0.8];
/// Up to this many squares can be told apart. Of more cases, only some get one.
const MOST_SQUARES: usize = 200;

const SQUARES: Ink = Ink::Series(2);

type Frame = ((f64, f64), (f64, f64));

fn along((low, high): (f64, f64), share: f64) -> f64 {
    low + share * (high - low)
}

fn share((low, high): (f64, f64), value: f64) -> f64 {
    (value - low) / (high - low)
}

/// The heights of the line at its handles, as shares of the frame. It starts flat, at the mean.
fn heights(explorer: &Explorer) -> [Slider; 2] {
    let cloud = Cloud::new(explorer).as_fitted();
    let range = cloud.ranges(MARGIN).1;
    [("left", "Left end"), ("right", "Right end")].map(|(key, label)| {
        let slider = explorer.slider(
            key,
            label,
            (-1.0, 2.0, 0.002),
            share(range, cloud.mean(&cloud.y.values)),
        );
        let shown = significant(along(range, slider.value), 4);
        Slider { min: slider.value.min(0.0), max: slider.value.max(1.0), ..slider }.showing(shown)
    })
}

fn raised(explorer: &Explorer, by: [f64; 2]) -> Exploration {
    let raise = |state: Exploration, (height, by): (Slider, f64)| {
        state.with(&height.key, (height.value + by).clamp(height.min, height.max))
    };
    heights(explorer).into_iter().zip(by).fold(explorer.state.clone(), raise)
}

/// A drag near either end tilts the line, and one in the middle lifts it.
pub fn dragged(explorer: &Explorer, from: Place, to: Place) -> Exploration {
    let rise = to.1 - from.1;
    raised(explorer, [from.0 < 0.62, from.0 > 0.38].map(|moves| if moves { rise } else { 0.0 }))
}

pub fn nudged(explorer: &Explorer, (tilt, lift): Place) -> Exploration {
    raised(explorer, [lift - tilt, lift + tilt])
}

/// The gaps between two heights at each x, as sticks and as squares whose areas carry the weights.
fn squares(cloud: &Cloud, [from, to]: [&[f64]; 2], (x, y): Frame, aspect: f64) -> [Layer; 2] {
    let rows = || (0..from.len()).step_by(from.len().div_ceil(MOST_SQUARES));
    let typical =
        cloud.weights.as_ref().map_or(1.0, |all| all.iter().sum::<f64>() / all.len() as f64);
    let square = |row: usize| {
        let (at, side) =
            (cloud.x.values[row], (to[row] - from[row]) * (cloud.weight(row) / typical).sqrt());
        let inwards = if share(x, at) < 0.5 { 1.0 } else { -1.0 };
        let width = side.abs() / (y.1 - y.0) / aspect * (x.1 - x.0);
        [(at, from[row]), (at + inwards * width, from[row] + side)]
    };
    let stick = |row: usize| [from[row], to[row]].map(|height| (cloud.x.values[row], height));
    [
        Layer::rectangles(rows().map(square)).ink(SQUARES),
        Layer::segments(rows().map(stick)).ink(SQUARES),
    ]
}

fn thinning_note(cloud: &Cloud) -> Vec<String> {
    let every = cloud.cases.len().div_ceil(MOST_SQUARES);
    Vec::from_iter(
        (every > 1).then(|| format!("One square in {every} is drawn; the sums count them all.")),
    )
}

/// Bars on an axis that stays still while they are no higher than `usual`.
fn bars(title: &str, sums: &[(&str, f64)], usual: f64, marked: usize) -> Chart {
    let top = sums.iter().map(|sum| sum.1).fold(usual, f64::max);
    let only = |is_marked: bool| {
        Layer::bars(
            sums.iter()
                .enumerate()
                .map(|(index, sum)| if (index == marked) == is_marked { sum.1 } else { f64::NAN }),
        )
    };
    let words: Vec<String> =
        sums.iter().map(|(name, sum)| format!("{name} {}", significant(*sum, 5))).collect();
    Chart::new(
        title,
        Axis::category("", sums.iter().map(|sum| sum.0)),
        Axis::number("").range(0.0, 1.05 * top),
    )
    .describe(words.join(", "))
    .with(only(false).ink(Ink::Reference))
    .with(only(true).ink(SQUARES))
}

pub fn by_eye(explorer: &Explorer, aspect: f64) -> Option<Scene> {
    let named = Cloud::new(explorer);
    let cloud = named.as_fitted();
    let frame @ (x, y) = cloud.ranges(MARGIN);
    let best = cloud.design([&cloud.x.values]).fit_quickly().ok()?;
    let best_at = |at: f64| best.predict(&[at]).value;
    let sliders = heights(explorer);
    let [left, right] = [0, 1].map(|end| (along(x, HANDLES[end]), along(y, sliders[end].value)));
    let slope = (right.1 - left.1) / (right.0 - left.0);
    let own_at = |at: f64| left.1 + slope * (at - left.0);
    let fitted: Vec<f64> = cloud.x.values.iter().map(|&at| own_at(at)).collect();
    let sum = Some(cloud.squares(&cloud.errors(&fitted))).filter(|sum| sum.is_finite())?;
    let is_revealed = explorer.value("reveal") == Some(1.0);

    let stage = cloud
        .chart(frame)
        .describe("The points and your line, with a square on each residual.")
        .with_all(squares(&cloud, [&fitted, &cloud.y.values], frame, aspect))
        .with(cloud.scatter(&cloud.y.values))
        .with(Layer::line([x.0, x.1].map(|at| (at, own_at(at)))).label("Your line"))
        .with_all(is_revealed.then(|| {
            Layer::line([x.0, x.1].map(|at| (at, best_at(at)))).series(5).label("Least squares")
        }));
    let readings = |sum, slope, intercept| {
        [
            Reading::new("Sum of squares", sum),
            Reading::new("Slope", slope),
            Reading::new("Intercept", intercept),
        ]
    };
    let least = readings(best.sse(), best.coefficients()[1]?, best_at(0.0));
    let compared = |(own, least): (Reading, Reading)| {
        if is_revealed { own.beside("best", &least) } else { own }
    };
    let sums = [
        ("Flat", best.sst()),
        ("Yours", sum),
        ("Least", if is_revealed { best.sse() } else { f64::NAN }),
    ];

    let moves = sliders
        .iter()
        .zip(HANDLES)
        .map(|(slider, at)| slider.to(share(y, best_at(along(x, at)))))
        .collect();
    let mut controls = Vec::from(sliders.map(Control::Slider));
    controls.push(Control::Switch {
        key: "reveal".into(),
        label: "Reveal the least-squares line",
        is_on: is_revealed,
    });
    controls.extend(is_revealed.then(|| Glide::direct("Move mine onto it", moves)));
    Some(Scene {
        invitation: "Drag the line by its ends or its middle, and make the squares as small as you can. Then reveal the best line.",
        caption: curve::equation(&named, &[own_at(0.0), slope], true),
        readings: readings(sum, slope, own_at(0.0)).into_iter().zip(least).map(compared).collect(),
        stage,
        aside: Some(bars("Sums of squares", &sums[..2 + usize::from(is_revealed)], best.sst(), 1)),
        grip: Grip::Line([left, right]),
        controls,
        notes: thinning_note(&cloud),
    })
}

pub fn behind_r2(explorer: &Explorer, aspect: f64) -> Option<Scene> {
    let (subject, cloud) = (explorer.subject, Cloud::new(explorer).as_fitted());
    let frame = cloud.ranges(MARGIN);
    let columns = powers(&cloud.x.values, subject.degree);
    let design = cloud.design(&columns).with_intercept(subject.intercept);
    let fit = design.fit_quickly().ok().filter(|fit| fit.sst().is_finite())?;
    let (y, fitted) = (&cloud.y.values, fit.fitted(&design));
    let (base, base_name) = if subject.intercept { (cloud.mean(y), "Mean") } else { (0.0, "Zero") };
    let flat = vec![base; y.len()];

    // Each stage's squares run between two heights, which pass smoothly from stage to stage.
    let sums = [("Total", fit.sst()), ("Residual", fit.sse()), ("Explained", fit.ssr())];
    let ends = [[&flat, y], [&fitted, y], [&fitted, &flat]];
    let slider = explorer.slider("sum", "Squares", (0.0, 2.0, 1.0), 0.0);
    let (stage, shown) = (slider.value.floor().min(1.0), slider.value.round() as usize);
    let [from, to] = [0, 1].map(|end| {
        let pairs = ends[stage as usize][end].iter().zip(ends[stage as usize + 1][end]);
        pairs
            .map(|(&before, &after)| along((before, after), slider.value - stage))
            .collect::<Vec<_>>()
    });
    let base_word = if subject.intercept { "the mean" } else { "zero" };
    let captions = [
        format!("Total: how far the points lie from {base_word}"),
        "Residual: how far they still lie from the fit".into(),
        format!("Explained: how far the fit lies from {base_word}"),
    ];
    let grid = curve::grid(frame.0);
    let across = fit.fitted(&residua_core::least_squares::Design::new(
        &powers(&grid, subject.degree),
        &vec![0.0; grid.len()],
    ));
    let stage = cloud
        .chart(frame)
        .describe(&captions[shown])
        .with_all(squares(&cloud, [&from, &to], frame, aspect))
        .with(Layer::hline(base).dashed().label(base_name))
        .with(cloud.scatter(y))
        .with(Layer::line(grid.into_iter().zip(across)).label("Fit"));
    let r2 = Reading { remark: "explained ÷ total".into(), ..Reading::ratio("R²", fit.r2()) };
    Some(Scene {
        invitation: "The total sum of squares splits exactly into a part that the fit explains and a part that it leaves. R² is the explained share.",
        caption: captions[shown].clone(),
        readings: sums.iter().map(|(name, sum)| Reading::new(*name, *sum)).chain([r2]).collect(),
        stage,
        aside: Some(bars("Total = residual + explained", &sums, 0.0, shown)),
        controls: vec![
            Control::Slider(slider.clone().showing(sums[shown].0)),
            Glide::play("Play", &slider),
        ],
        notes: thinning_note(&cloud),
        ..Scene::default()
    })
}
