//! The search for starting values.
//!
//! Linear parameters are solved for exactly, so only the others are searched. Each round draws
//! values on the scales of the data, one parameter at a time, keeps those that lower the sum of
//! squares, and descends from there. Alternate rounds start afresh or disturb the best point so
//! far. The seed is fixed, so the same data always give the same answer.

use alloc::{vec, vec::Vec};

use super::descent::{Effort, descend};
use super::objective::{Objective, Point};
use super::scales::Scales;
use crate::Progress;

/// The search looks at no more rows than this.
const SAMPLE_ROWS: usize = 500;
/// How many of the lowest minima go on to be fitted on all the rows.
const FINALISTS: usize = 4;

/// How many rounds must reach the lowest minimum before it is believed.
const CONFIRMATIONS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// A check on a fit that looks sound.
    Brief,
    UntilConfirmed,
    /// Goes on after that, to meet the same minimum with its terms in every order.
    Full,
}

/// Starting values for the exact fit, the most promising first.
pub fn candidates(objective: &Objective, depth: Depth, progress: Progress) -> Vec<Vec<f64>> {
    let sample = objective.sample(SAMPLE_ROWS);
    let nonlinear = sample.nonlinear();
    if nonlinear.is_empty() {
        return vec![sample.default_values()];
    }
    let mut scales = Scales::new(&sample);
    let mut minima: Vec<Point> = Vec::new();
    let rounds = if depth == Depth::Brief { 10 } else { (24 * nonlinear.len()).min(120) };
    for round in 0..rounds {
        progress(round as f64 / rounds as f64);
        let lowest = minima.iter().min_by(|a, b| a.sse.total_cmp(&b.sse));
        let ceiling = lowest.map_or(0.0, |lowest| sample.tie_with(lowest.sse));
        let reached = minima.iter().filter(|point| point.sse <= ceiling).count();
        if depth != Depth::Full && reached >= CONFIRMATIONS && 3 * round >= rounds {
            break;
        }
        let (mut values, mut loose) = (sample.default_values(), nonlinear.to_vec());
        scales.random.shuffle(&mut loose);
        match lowest {
            Some(lowest) if round % 2 == 1 && loose.len() > 1 => {
                values.clone_from(&lowest.values);
                loose.truncate(1 + scales.random.below(2));
            }
            _ if round == 0 => {
                let given = |index: usize| sample.problem.parameters[index].start.is_some();
                loose.retain(|&index| !given(index));
            }
            _ => {}
        }
        // Long greedy sweeps find narrow basins, and short ones keep the rounds from all agreeing.
        let thoroughness = [1.0, 1.0, 0.5, 0.5, 0.1, 0.1][round % 6];
        improve(&sample, &mut scales, &mut values, &loose, thoroughness);
        minima.extend(descend(&sample, &values, Effort::ROUGH).map(|end| end.at));
    }
    finalists(&sample, objective.rows(), minima)
}

/// Redraws the `loose` parameters together, then each in turn, keeping what fits better.
fn improve(
    objective: &Objective,
    scales: &mut Scales,
    values: &mut Vec<f64>,
    loose: &[usize],
    thoroughness: f64,
) {
    let mut lowest = f64::INFINITY;
    let sweeps = if loose.len() > 1 { 2 } else { 0 };
    let singly = loose.chunks(1).cycle().take(sweeps * loose.len());
    for group in [loose].into_iter().chain(singly) {
        let needed = group.iter().map(|&index| scales.draws_needed(index)).min().unwrap_or(0);
        for _ in 0..(needed as f64 * thoroughness) as usize {
            let mut trial = values.clone();
            group.iter().for_each(|&index| trial[index] = scales.draw(index, values[index]));
            let sse = objective.project(&mut trial);
            if sse < lowest || lowest == f64::INFINITY {
                (lowest, *values) = (sse, trial);
            }
        }
    }
}

/// Descends from the best few guesses, and gives starting values for the exact fit.
pub fn refine_guesses(objective: &Objective, guesses: &[Vec<f64>]) -> Vec<Vec<f64>> {
    if objective.nonlinear().is_empty() {
        return vec![objective.default_values()];
    }
    let sample = objective.sample(SAMPLE_ROWS);
    let mut scored: Vec<(f64, Vec<f64>)> = guesses
        .iter()
        .map(|guess| {
            let confined = guess.iter().zip(sample.problem.parameters).map(|(&v, p)| p.confine(v));
            let mut values: Vec<f64> = confined.collect();
            (sample.project(&mut values), values)
        })
        .collect();
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    let ends =
        scored.iter().take(6).filter_map(|(_, start)| descend(&sample, start, Effort::ROUGH));
    finalists(&sample, objective.rows(), ends.map(|end| end.at).collect())
}

/// The lowest minima, with the plainest of each set that ties.
fn finalists(sample: &Objective, all_rows: usize, mut minima: Vec<Point>) -> Vec<Vec<f64>> {
    minima.sort_by(|a, b| a.sse.total_cmp(&b.sse));
    // On a sample, a minimum within sampling error of the lowest may be the lowest on all the rows.
    let slack = if all_rows > sample.rows() { 0.02 } else { 1.0 };
    let ceiling = minima.first().map_or(0.0, |lowest| sample.tie_with(lowest.sse) * (1.0 + slack));
    let mut rest = &minima[..minima.partition_point(|point| point.sse <= ceiling)];
    let mut chosen = Vec::new();
    while let Some(lowest) = rest.first().filter(|_| chosen.len() < FINALISTS) {
        let tied;
        (tied, rest) =
            rest.split_at(rest.partition_point(|p| p.sse <= sample.tie_with(lowest.sse)));
        let plain = tied
            .iter()
            .map(|point| with_usual_signs(sample, point).unwrap_or_else(|| point.clone()));
        let plainest = plain.min_by(|a, b| oddness(sample, a).total_cmp(&oddness(sample, b)));
        chosen.extend(plainest.map(|point| point.values));
    }
    chosen
}

/// Flips each sign that makes no difference to the fit, such as a peak's width's, to that of the
/// starting value, or else to positive. `None` if there is no such sign.
pub fn with_usual_signs(objective: &Objective, point: &Point) -> Option<Point> {
    let mut values = point.values.clone();
    for &index in objective.nonlinear() {
        let parameter = objective.problem.parameters[index];
        if values[index] * parameter.start.unwrap_or(1.0) < 0.0 {
            let mut flipped = values.clone();
            flipped[index] = parameter.confine(-values[index]);
            // Only a true symmetry counts, not a parameter that is too small to matter.
            let same = |sse: f64| {
                (sse - point.sse).abs() <= 1e-12 * point.sse + objective.negligible_sse()
            };
            if same(objective.project(&mut flipped)) {
                values = flipped;
            }
        }
    }
    (values != point.values).then(|| objective.linearise(values)).flatten()
}

/// Orders equally good fits. Near the starting values is plainer than far from them; failing that,
/// a curve that is less sensitive to its parameters is, which prefers a wave to its faster aliases.
fn oddness(objective: &Objective, point: &Point) -> f64 {
    let each = objective.free.iter().enumerate().map(|(position, &index)| {
        let value = point.values[index];
        match objective.parameter(position).start {
            Some(start) => 1e3 * (value - start).abs() / (value.abs() + start.abs()).max(1e-300),
            None => {
                let sensitivity = value.abs() * point.norms[position] / objective.y_norm;
                libm::log1p(sensitivity) + if value < 0.0 { 0.01 } else { 0.0 }
            }
        }
    });
    each.sum()
}
