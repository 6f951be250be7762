//! A local linear smoother for charts, in time proportional to the number of points.

use crate::summary::sorted;
use crate::vector::{range, unit_scale};
use alloc::vec;
use alloc::vec::Vec;

/// Points are pooled into at most this many groups of about equal count before smoothing.
const GROUPS: usize = 256;
/// Points are given their groups this many at a time.
const RUN: usize = 256;
/// The span that R's `lowess` uses.
pub const DEFAULT_SPAN: f64 = 2.0 / 3.0;

/// The mean of some neighbouring points.
#[derive(Clone, Copy, Default)]
struct Group {
    x: f64,
    y: f64,
    count: f64,
}

/// The trend of y along x, as points in ascending x: at each, a line fitted to the nearest `span`
/// of the data with tricube weights. Pairs that are not finite are skipped.
pub fn smooth(x: &[f64], y: &[f64], span: f64) -> Vec<(f64, f64)> {
    let (x_scale, y_scale) = (unit_scale(x), unit_scale(y));
    let groups = pool(x, y, x_scale, y_scale);
    let total: f64 = groups.iter().map(|group| group.count).sum();
    let wanted = libm::floor(span * total + 1e-7).max(2.0);
    let point = |at: usize| (groups[at].x / x_scale, local_line(&groups, at, wanted) / y_scale);
    (0..groups.len()).map(point).collect()
}

fn pool(x: &[f64], y: &[f64], x_scale: f64, y_scale: f64) -> Vec<Group> {
    let sample: Vec<f64> =
        x.iter().step_by(x.len() / (16 * GROUPS) + 1).copied().filter(|v| v.is_finite()).collect();
    let mut edges: Vec<f64> =
        sorted(&sample).into_iter().step_by(sample.len().div_ceil(GROUPS).max(1)).collect();
    edges.dedup();
    let locate = locator(&edges);
    let mut groups = vec![Group::default(); edges.len() + 1];
    let mut places = [0; RUN];
    for (x, y) in x.chunks(RUN).zip(y.chunks(RUN)) {
        // Apart from the sums, so that no search waits for the one before it to be stored.
        places.iter_mut().zip(x).for_each(|(place, &x)| *place = locate(x));
        for ((x, y), &place) in x.iter().zip(y).zip(&places) {
            if x.is_finite() && y.is_finite() {
                let group = &mut groups[place];
                group.x += x * x_scale;
                group.y += y * y_scale;
                group.count += 1.0;
            }
        }
    }
    groups.retain(|group| group.count > 0.0);
    groups
        .iter()
        .map(|&Group { x, y, count }| Group { x: x / count, y: y / count, count })
        .collect()
}

/// Counts the sorted `edges` that are not above a value. A table of equal cells narrows the binary
/// search to next to nothing.
fn locator(edges: &[f64]) -> impl Fn(f64) -> usize {
    let cells = 16 * edges.len() as i32 + 1;
    let (low, high) = range(edges);
    let density = f64::from(cells) / (high - low);
    let cell = move |value: f64| (((value - low) * density) as i32).clamp(0, cells - 1);
    let starts: Vec<usize> =
        (0..cells).map(|at| edges.partition_point(|&edge| cell(edge) < at)).collect();
    let bounds = [edges, &[f64::INFINITY]].concat();
    move |value| {
        // Most cells hold one edge or none, which takes no branch.
        let start = starts[cell(value) as usize];
        let next = start + usize::from(bounds[start] <= value);
        if value < bounds[next] { next } else { edges.partition_point(|&edge| edge <= value) }
    }
}

fn local_line(groups: &[Group], at: usize, wanted: f64) -> f64 {
    let centre = groups[at];
    let distance =
        |index: usize| groups.get(index).map_or(f64::INFINITY, |group| (group.x - centre.x).abs());
    let (mut first, mut last, mut count) = (at, at, centre.count);
    while count < wanted && last - first + 1 < groups.len() {
        if distance(first.wrapping_sub(1)) <= distance(last + 1) {
            first -= 1;
            count += groups[first].count;
        } else {
            last += 1;
            count += groups[last].count;
        }
    }
    let reach = distance(first).max(distance(last));
    if reach == 0.0 {
        return centre.y;
    }
    let cube = |v: f64| v * v * v;
    let [mut w, mut wx, mut wxx, mut wy, mut wxy] = [0.0; 5];
    for group in &groups[first..=last] {
        let x = (group.x - centre.x) / reach;
        let weight = group.count * cube(1.0 - cube(x.abs()));
        w += weight;
        wx += weight * x;
        wxx += weight * x * x;
        wy += weight * group.y;
        wxy += weight * x * group.y;
    }
    let determinant = w * wxx - wx * wx;
    if determinant > 1e-9 * w * w { (wxx * wy - wx * wxy) / determinant } else { wy / w }
}
