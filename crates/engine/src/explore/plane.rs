//! The regression plane of two predictors, in a box that can be turned.

use residua_chart::{Axis, Chart, Ink, Layer, Scatter};
use residua_core::vector;
use residua_report::{Equation, Expr};

use super::cloud::Cloud;
use super::subject::Variable;
use super::{Control, Exploration, Explorer, Glide, Grip, Place, Reading, Scene, Slider};

/// The cells along each side of the plane's mesh.
const MESH: u32 = 6;
/// More residuals than this would hide the plane.
const MOST_STICKS: usize = 300;

/// Across, back and up, each from −½ to ½ within the box.
type Spot = [f64; 3];

fn angles(explorer: &Explorer) -> [Slider; 2] {
    let turn = explorer.slider("turn", "Turn", (-180.0, 180.0, 1.0), 12.0);
    [turn, explorer.slider("tilt", "Tilt", (-30.0, 90.0, 1.0), 18.0)].map(|slider| {
        let shown = format!("{}°", residua_report::Format::Decimals(0).show(slider.value));
        slider.showing(shown)
    })
}

pub fn turned(explorer: &Explorer, (across, up): Place) -> Exploration {
    let [turn, tilt] = angles(explorer);
    let around = (turn.value + 240.0 * across + 180.0).rem_euclid(360.0) - 180.0;
    explorer
        .state
        .clone()
        .with(&turn.key, around)
        .with(&tilt.key, (tilt.value - 150.0 * up).clamp(tilt.min, tilt.max))
}

/// An orthographic view, on the blank chart that two nameless category axes make.
struct Camera {
    turn: (f64, f64),
    tilt: (f64, f64),
    aspect: f64,
}

impl Camera {
    fn depth(&self, [across, back, _]: Spot) -> f64 {
        across * self.turn.0 + back * self.turn.1
    }

    fn see(&self, spot @ [across, back, up]: Spot) -> Place {
        let right = across * self.turn.1 - back * self.turn.0;
        let height = up * self.tilt.1 + self.depth(spot) * self.tilt.0;
        // The largest scale at which the box fits at this tilt, whichever way it is turned.
        let zoom = 0.45 / (0.5 * self.tilt.1 + 0.71 * self.tilt.0.abs());
        (right * (1.45 * zoom / self.aspect).min(0.6), -height * zoom)
    }

    fn segments(&self, ends: impl IntoIterator<Item = [Spot; 2]>) -> Layer {
        Layer::segments(ends.into_iter().map(|ends| ends.map(|spot| self.see(spot))))
    }

    /// The floor, the upright edges, and each variable's name and range along an edge in view.
    fn cage(&self, sides: [(&Variable, (f64, f64)); 3]) -> [Layer; 4] {
        let floor = CORNERS.map(|(across, back)| [across, back, -0.5]);
        let near = |axis: usize| {
            if self.depth([f64::from(axis == 0), f64::from(axis == 1), 0.0]) > 0.0 {
                -0.5
            } else {
                0.5
            }
        };
        let leftmost = floor
            .into_iter()
            .min_by(|a, b| self.see(*a).0.total_cmp(&self.see(*b).0))
            .unwrap_or(floor[0]);
        let edges: [&dyn Fn(f64) -> Spot; 3] = [
            &|along| [along, 1.12 * near(1), -0.5],
            &|along| [1.12 * near(0), along, -0.5],
            &|along| [1.04 * leftmost[0], 1.04 * leftmost[1], along],
        ];
        let label = |spot: Spot, words: String| (self.see(spot).0, self.see(spot).1, words);
        let names = sides
            .iter()
            .zip(edges)
            .map(|((variable, _), edge)| label(edge(0.0), variable.name.clone()));
        let marks = sides.iter().zip(edges).flat_map(|((variable, (low, high)), edge)| {
            let step = super::cloud::step_for(high - low, 10.0);
            [0.12, 0.88].map(|share| {
                let value = super::cloud::rounded(low + share * (high - low), step);
                label(edge((value - low) / (high - low) - 0.5), variable.axis.scale.format(value))
            })
        });
        [
            self.segments((0..4).map(|side| [floor[side], floor[(side + 1) % 4]])),
            self.segments(
                floor.map(|[across, back, up]| [[across, back, up], [across, back, 0.5]]),
            )
            .ink(Ink::Ghost),
            Layer::labels(names.collect::<Vec<_>>()),
            Layer::labels(marks.collect::<Vec<_>>()),
        ]
    }
}

const CORNERS: [Place; 4] = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];

pub fn scene(explorer: &Explorer, aspect: f64) -> Option<Scene> {
    let xs = &explorer.subject.xs;
    let first = explorer.chosen("x", xs.len(), 0);
    let second = Some(explorer.chosen("z", xs.len(), 1))
        .filter(|&second| second != first)
        .unwrap_or(usize::from(first == 0));
    let (cloud, z) = (Cloud::new(explorer), &xs[second]);
    let design =
        cloud.design([&cloud.x.values, &z.values]).with_intercept(explorer.subject.intercept);
    let fit = design.fit_quickly().ok()?;
    let (fitted, y) = (fit.fitted(&design), &cloud.y.values);

    let [x_range, z_range] =
        [&cloud.x, z].map(|variable| super::cloud::padded(&variable.values, 0.04));
    let out_of_box = |(low, high): (f64, f64), at: f64| low + (at + 0.5) * (high - low);
    let height =
        |across, back| fit.predict(&[out_of_box(x_range, across), out_of_box(z_range, back)]).value;
    let y_range =
        vector::range(&[&y[..], &CORNERS.map(|(across, back)| height(across, back))].concat());
    let into_box = |(low, high): (f64, f64), value: f64| (value - low) / (high - low) - 0.5;
    let on_plane = |across, back| [across, back, into_box(y_range, height(across, back))];
    let spot = |row: usize, y: f64| {
        [
            into_box(x_range, cloud.x.values[row]),
            into_box(z_range, z.values[row]),
            into_box(y_range, y),
        ]
    };

    let [turn, tilt] = angles(explorer);
    let camera = Camera {
        turn: libm::sincos(turn.value.to_radians()),
        tilt: libm::sincos(tilt.value.to_radians()),
        aspect,
    };
    let mesh = (1..MESH).map(|line| f64::from(line) / f64::from(MESH) - 0.5);
    let mesh = mesh.flat_map(|at| {
        [[on_plane(at, -0.5), on_plane(at, 0.5)], [on_plane(-0.5, at), on_plane(0.5, at)]]
    });
    let sticks = (0..y.len())
        .filter(|_| y.len() <= MOST_STICKS)
        .map(|row| [spot(row, y[row]), spot(row, fitted[row])]);
    let (right, down): (Vec<f64>, Vec<f64>) =
        (0..y.len()).map(|row| camera.see(spot(row, y[row]))).unzip();
    let points = Scatter::new(&right, &down).rows(|row| cloud.cases[row]);
    let mut sides =
        points.by_group(&["Above the plane", "Below it"], |row| usize::from(y[row] < fitted[row]));
    sides[1].ink = Ink::Series(2);
    let blank = || Axis::category("", [""]);
    let stage = Chart::new(
        format!("{} against {} and {}", cloud.y.name, cloud.x.name, z.name),
        blank(),
        blank(),
    )
    .describe("The points in three dimensions, each tied to the fitted plane by its residual.")
    .with_all(camera.cage([(&cloud.x, x_range), (z, z_range), (&cloud.y, y_range)]))
    .with(Layer::polygon(CORNERS.map(|(across, back)| camera.see(on_plane(across, back)))))
    .with(camera.segments(mesh).ink(Ink::Ghost))
    .with(camera.segments(sticks))
    .with_all(sides);

    // Seen along a level line of the plane, the plane is itself a line.
    let rises =
        [on_plane(1.0, 0.0), on_plane(0.0, 1.0)].map(|spot| spot[2] - on_plane(0.0, 0.0)[2]);
    let edge_on = Some(libm::atan(-rises[1] / rises[0]).to_degrees())
        .filter(|angle| angle.is_finite())
        .unwrap_or(0.0);
    let edge_on = Glide::direct("See it edge-on", vec![turn.to(edge_on), tilt.to(0.0)]);
    let choices = (xs.len() > 2).then(|| {
        [Control::choice("x", "Across", xs, first), Control::choice("z", "Back", xs, second)]
    });
    let names = [None, Some(&cloud.x), Some(z)].into_iter().skip(usize::from(!design.intercept));
    let terms: Vec<(f64, Option<&Variable>)> =
        fit.coefficients().iter().map(|b| b.unwrap_or(f64::NAN)).zip(names).collect();
    let right = Expr::linear(
        terms
            .iter()
            .filter(|term| term.0.is_finite())
            .map(|(b, x)| (*b, x.map(|x| Expr::name(&x.name)))),
    );
    let slopes = terms
        .iter()
        .filter_map(|(b, x)| Some(Reading::new(format!("Slope of {}", (*x)?.name), *b)));
    let is_whole = explorer.subject.predictors.len() == 2;
    Some(Scene {
        invitation: "Drag to turn the box. Each slope is the plane's tilt along one predictor, with the other held still.",
        caption: Equation::new("", Expr::name(&cloud.y.name), right).pretty(),
        readings: slopes.chain([Reading::ratio("R²", fit.r2())]).collect(),
        stage,
        grip: Grip::View,
        controls: choices
            .into_iter()
            .flatten()
            .chain([Control::Slider(turn), Control::Slider(tilt), edge_on])
            .collect(),
        notes: Vec::from_iter(
            (!is_whole).then(|| {
                "This is the plane of these two predictors, without any other term.".into()
            }),
        ),
        ..Scene::default()
    })
}
