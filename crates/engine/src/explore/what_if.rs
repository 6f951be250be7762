//! Points that can be moved, added and removed, under the analysis's curve or a robust one.

use residua_chart::{Chart, Ink, Layer, Scale};
use residua_core::vector;
use residua_report::Format;

use super::cloud::{Cloud, MARGIN, rounded, step_for};
use super::curve::{self, Fitted};
use super::subject::Variable;
use super::{Control, Exploration, Explorer, Grip, Mode, Place, Reading, Scene, Slider, WhatIf};
use crate::vocabulary::percent;

/// Added points are numbered from here, beyond any case.
const FIRST_ADDED: usize = 1 << 30;
const FEWEST_POINTS: usize = 3;
/// A point with less robust weight than this is marked.
const DISTRUSTED: f64 = 0.1;

/// A point is known by its case number less one, or by a number of its own if it was added.
impl Explorer<'_> {
    /// The changes that were made on these axes.
    pub(super) fn changes(&self) -> WhatIf {
        let axes = (self.x().name.clone(), self.subject.y.name.clone());
        let mut changes = self.state.what_if.clone();
        changes.changed.retain(|case, _| self.subject.cases.contains(case));
        if changes.axes == axes { changes } else { WhatIf { axes, ..WhatIf::default() } }
    }

    pub fn has_changed_points(&self) -> bool {
        let changes = self.changes();
        !(changes.changed.is_empty() && changes.added.is_empty())
    }

    /// Each point's number and place.
    pub fn points(&self) -> Vec<(usize, Place)> {
        let cloud = self.changed_cloud();
        cloud.cases.into_iter().zip(cloud.x.values.into_iter().zip(cloud.y.values)).collect()
    }

    pub fn point_name(point: usize) -> String {
        match point.checked_sub(FIRST_ADDED) {
            Some(index) => format!("New point {}", index + 1),
            None => format!("Case {}", point + 1),
        }
    }

    pub fn with_point_at(&self, point: usize, place: Place) -> Exploration {
        let place = (allowed(self.x(), place.0), allowed(&self.subject.y, place.1));
        let mut what_if = self.changes();
        match point.checked_sub(FIRST_ADDED) {
            Some(index) => {
                what_if.added.get_mut(index).into_iter().for_each(|added| *added = place)
            }
            None => drop(what_if.changed.insert(point, Some(place))),
        }
        Exploration { what_if, ..self.state.clone() }
    }

    /// The state with a point moved by shares of the frame, to round values within it.
    pub fn with_point_moved(&self, point: usize, by: Place) -> Exploration {
        let Some((_, from)) = self.points().into_iter().find(|own| own.0 == point) else {
            return self.state.clone();
        };
        let (x, y) = self.frame(&self.changed_cloud());
        let moved = |variable, from: f64, by: f64, range: (f64, f64)| match by == 0.0 {
            true => from,
            false => snapped(variable, from + by * (range.1 - range.0), range),
        };
        self.with_point_at(
            point,
            (moved(self.x(), from.0, by.0, x), moved(&self.subject.y, from.1, by.1, y)),
        )
    }

    /// The state with a new point at these shares of the frame, and that point's number.
    pub fn with_new_point(&self, at: Place) -> (Exploration, usize) {
        let (x, y) = self.frame(&self.changed_cloud());
        let along = |variable, share: f64, range: (f64, f64)| {
            allowed(variable, snapped(variable, range.0 + share * (range.1 - range.0), range))
        };
        let mut what_if = self.changes();
        let point = FIRST_ADDED + what_if.added.len();
        what_if.added.push((along(self.x(), at.0, x), along(&self.subject.y, at.1, y)));
        (Exploration { what_if, ..self.state.clone() }, point)
    }

    /// `None` if too few would be left for a fit.
    pub fn without_point(&self, point: usize) -> Option<Exploration> {
        let mut what_if = self.changes();
        match point.checked_sub(FIRST_ADDED) {
            Some(index) if index < what_if.added.len() => _ = what_if.added.remove(index),
            Some(_) => return None,
            None => drop(what_if.changed.insert(point, None)),
        }
        (self.points().len() > FEWEST_POINTS).then(|| Exploration { what_if, ..self.state.clone() })
    }

    fn changed_cloud(&self) -> Cloud {
        let (old, changes) = (Cloud::new(self), self.changes());
        let own = old.cases.iter().enumerate().filter_map(|(row, case)| {
            let unmoved = Some((old.x.values[row], old.y.values[row]));
            Some((*case, Some(row), changes.changed.get(case).copied().unwrap_or(unmoved)?))
        });
        let added = (FIRST_ADDED..).zip(&changes.added).map(|(point, place)| (point, None, *place));
        let points: Vec<(usize, Option<usize>, Place)> = own.chain(added).collect();
        // A new point weighs what a typical case does.
        let carried = |values: &Vec<f64>, new: f64| {
            points.iter().map(|point| point.1.map_or(new, |row| values[row])).collect()
        };
        let typical =
            old.weights.as_ref().map_or(1.0, |all| all.iter().sum::<f64>() / old.observations());
        Cloud {
            x: Variable { values: points.iter().map(|point| point.2.0).collect(), ..old.x },
            y: Variable { values: points.iter().map(|point| point.2.1).collect(), ..old.y },
            cases: points.iter().map(|point| point.0).collect(),
            weights: old.weights.as_ref().map(|all| carried(all, typical)),
            frequencies: old.frequencies.as_ref().map(|all| carried(all, 1.0)),
        }
    }

    fn room(&self) -> Slider {
        let slider = self.slider("room", "Room to move", (0.05, 2.0, 0.05), MARGIN);
        let shown = format!("{:.0}%", 100.0 * slider.value);
        slider.showing(shown)
    }

    /// The axes' ranges. They follow the data, and widen only for a point that lies beyond them.
    fn frame(&self, changed: &Cloud) -> ((f64, f64), (f64, f64)) {
        let (x, y) = Cloud::new(self).ranges(self.room().value);
        let holding = |range: (f64, f64), values: &[f64]| {
            let (low, high) = vector::range(values);
            let extra = 0.03 * (high - low);
            (
                if low < range.0 { low - extra } else { range.0 },
                if high > range.1 { high + extra } else { range.1 },
            )
        };
        (holding(x, &changed.x.values), holding(y, &changed.y.values))
    }
}

/// A round value, just inside the range.
fn snapped(variable: &Variable, value: f64, (low, high): (f64, f64)) -> f64 {
    let step = step_for(high - low, 400.0);
    let is_daily =
        variable.axis.scale == Scale::Date && variable.values.iter().all(|day| day.fract() == 0.0);
    let edge = (high - low) / 100.0;
    rounded(value.min(high - edge).max(low + edge), if is_daily { step.max(1.0) } else { step })
}

/// The value itself if it can be transformed, and otherwise the least of the data.
fn allowed(variable: &Variable, value: f64) -> f64 {
    if variable.scale().apply(value).is_some() { value } else { vector::range(&variable.values).0 }
}

/// What both scenes start from.
struct Canvas {
    original: Cloud,
    cloud: Cloud,
    changes: WhatIf,
    grid: Vec<f64>,
    chart: Chart,
}

pub fn scene(explorer: &Explorer) -> Scene {
    let (original, cloud, changes) =
        (Cloud::new(explorer), explorer.changed_cloud(), explorer.changes());
    let frame = explorer.frame(&cloud);
    let was = |row: usize| (original.x.values[row], original.y.values[row]);
    let changed = || {
        original
            .cases
            .iter()
            .enumerate()
            .filter_map(|(row, case)| Some((was(row), *changes.changed.get(case)?)))
    };
    let chart = cloud
        .chart(frame)
        .with(Layer::segments(changed().filter_map(|(was, now)| Some([was, now?]))).ink(Ink::Ghost))
        .with(Layer::points(changed().map(|(was, _)| was)).ink(Ink::Ghost));
    let canvas = Canvas { original, cloud, changes, grid: curve::grid(frame.0), chart };
    let mut scene = match explorer.mode() {
        Mode::Robust => with_robust_fit(explorer, canvas),
        _ => with_ghost(explorer, canvas),
    };
    scene.controls.push(Control::Slider(explorer.room()));
    if let Some(aside) = &mut scene.aside {
        aside.x = aside.x.clone().range(frame.0.0, frame.0.1);
    }
    if scene.caption.is_empty() {
        scene.caption = "The curve cannot be fitted to these points.".into();
    }
    Scene { grip: Grip::Points, ..scene }
}

fn with_ghost(
    explorer: &Explorer,
    Canvas { original, cloud, changes, grid, chart }: Canvas,
) -> Scene {
    let subject = explorer.subject;
    let now = curve::least_squares(subject, &cloud, &grid);
    let before = explorer
        .has_changed_points()
        .then(|| curve::least_squares(subject, &original, &grid))
        .flatten();
    let is_changed = |row: usize| {
        cloud.cases[row] >= FIRST_ADDED || changes.changed.contains_key(&cloud.cases[row])
    };
    let level = percent(subject.level);
    let curves = now.iter().flat_map(|now| {
        let individual = cloud
            .weights
            .is_none()
            .then(|| now.band(|at| at.individual).dashed().label(format!("{level} prediction")));
        [now.line().label("Fit"), now.band(|at| at.confidence).label(format!("{level} confidence"))]
            .into_iter()
            .chain(individual)
    });
    // It has its place in the legend from the start, so that the frame stays still under a drag.
    let ghost = before
        .as_ref()
        .or(now.as_ref())
        .map(|fit| fit.line().ink(Ink::Reference).dashed().label("Original"));
    let stage = chart
        .describe("The points, their fitted curve with its bands, and the original curve.")
        .with_all(ghost)
        .with_all(cloud.marked(&cloud.y.values, Some("Changed"), is_changed))
        .with_all(curves);
    let readings = |fit: &Fitted, cloud: &Cloud| {
        [&fit.readings[..], &[Reading::formatted("n", cloud.observations(), Format::Exact)]]
            .concat()
    };
    let earlier = before.as_ref().map(|before| readings(before, &original));
    let compared = |(index, reading): (usize, Reading)| match &earlier {
        Some(earlier) => reading.beside("was", &earlier[index]),
        None => reading,
    };
    Scene {
        invitation: "Drag a point, click an empty place to add one, or double-click one to remove it. The data change only if you keep the changes.",
        caption: now.as_ref().map_or_default(|now| now.equation.clone()),
        readings: now
            .iter()
            .flat_map(|now| readings(now, &cloud))
            .enumerate()
            .map(compared)
            .collect(),
        aside: now.as_ref().map(|now| {
            let earlier = before.as_ref().map_or(&[][..], |before| &before.residuals);
            cloud.residual_chart(&[&now.residuals, earlier]).with_all(cloud.marked(
                &now.residuals,
                None,
                is_changed,
            ))
        }),
        stage,
        ..Scene::default()
    }
}

fn with_robust_fit(explorer: &Explorer, Canvas { cloud, grid, chart, .. }: Canvas) -> Scene {
    let ordinary = curve::least_squares(explorer.subject, &cloud, &grid);
    let (robust, weights) = curve::robust(explorer.subject, &cloud, &grid).unzip();
    let is_distrusted =
        |row: usize| weights.as_ref().is_some_and(|weights| weights[row] < DISTRUSTED);
    let stage = chart
        .describe("The points with their ordinary and robust fits. Diamonds have almost no weight in the robust one.")
        .with_all(cloud.marked(&cloud.y.values, Some("All but ignored"), is_distrusted))
        .with_all(ordinary.as_ref().map(|fit| fit.line().series(5).label("Ordinary")))
        .with_all(robust.as_ref().map(|fit| fit.line().label("Robust")));
    let pairs = robust
        .iter()
        .zip(&ordinary)
        .flat_map(|(robust, ordinary)| robust.readings.iter().zip(&ordinary.readings));
    let compared = pairs.map(|(own, other)| {
        Reading { label: format!("Robust {}", own.label.to_lowercase()), ..own.clone() }
            .beside("ordinary", other)
    });
    let distrusted = (0..cloud.cases.len()).filter(|&row| is_distrusted(row)).count();
    Scene {
        invitation: "Drag a point far from the rest. The ordinary fit follows it; the robust fit takes away its weight.",
        caption: robust.as_ref().map_or_default(|fit| fit.equation.clone()),
        readings: compared
            .chain([Reading::formatted("All but ignored", distrusted as f64, Format::Exact)])
            .collect(),
        aside: weights.as_ref().map(|weights| {
            Chart::new(
                "Weights in the robust fit",
                cloud.x.axis.clone(),
                residua_chart::Axis::number("Weight").range(-0.05, 1.05),
            )
            .describe("From 1 for a point on the fit to 0 for one that is ignored.")
            .with_all(cloud.marked(weights, None, is_distrusted))
        }),
        stage,
        ..Scene::default()
    }
}
