//! The sum of squares and its linear approximation at a point.

use alloc::{borrow::Cow, vec, vec::Vec};

use nalgebra::DMatrix;

use super::{Failure, Parameter, Problem};
use crate::formula::Program;
use crate::least_squares::Accumulator;
use crate::random::Random;
use crate::summary::Summary;
use crate::vector::{norm, sum_pairs};

/// Keeps a step finite when columns of the Jacobian are exactly dependent.
const LEAST_DAMPING: f64 = 1e-14;

#[derive(Clone)]
pub struct Objective<'a> {
    pub problem: Problem<'a>,
    pub columns: Vec<Cow<'a, [f64]>>,
    pub y: Cow<'a, [f64]>,
    root_weights: Option<Vec<f64>>,
    /// ‖√w·y‖, against which rounding errors are measured.
    pub y_norm: f64,
    /// The parameters to estimate. The first `linear` of them can be solved for exactly.
    pub free: Vec<usize>,
    pub linear: usize,
    by_free: Program,
    by_linear: Program,
}

/// The problem near `values`: the triangle of √w·[J | e], with J's columns for the free parameters.
#[derive(Clone)]
pub struct Point {
    pub values: Vec<f64>,
    pub sse: f64,
    pub triangle: DMatrix<f64>,
    pub norms: Vec<f64>,
}

impl<'a> Objective<'a> {
    pub fn new(problem: &Problem<'a>) -> Result<Self, Failure> {
        let (mut free, mut nonlinear) = (Vec::new(), Vec::new());
        for index in (0..problem.parameters.len()).filter(|&i| !problem.parameters[i].is_fixed()) {
            free.push(index);
            if !problem.formula.is_linear_in(&free) {
                nonlinear.extend(free.pop());
            }
        }
        let (linear, by_linear) = (free.len(), Program::new(problem.formula, &free));
        free.append(&mut nonlinear);
        if problem.y.len() <= free.len() {
            return Err(Failure::TooFewRows { needed: free.len() + 1 });
        }
        let root_weights: Option<Vec<f64>> = problem
            .weights
            .map(|weights| weights.iter().map(|&w| crate::vector::sqrt(w)).collect());
        Ok(Self {
            problem: *problem,
            columns: problem.columns.iter().map(|&column| column.into()).collect(),
            y: problem.y.into(),
            y_norm: weighted_norm(problem.y, root_weights.as_deref()),
            root_weights,
            by_free: Program::new(problem.formula, &free),
            free,
            linear,
            by_linear,
        })
    }

    /// The same problem on one random row from each of `size` equal runs of rows.
    pub fn sample(&self, size: usize) -> Cow<'_, Self> {
        if self.rows() <= size {
            return Cow::Borrowed(self);
        }
        let (mut random, run) = (Random::new(1), self.rows() as f64 / size as f64);
        let rows: Vec<usize> = (0..size)
            .map(|i| (((i as f64 + random.uniform()) * run) as usize).min(self.rows() - 1))
            .collect();
        let pick = |values: &[f64]| rows.iter().map(|&row| values[row]).collect::<Vec<_>>();
        let (y, root_weights) = (pick(&self.y), self.root_weights.as_deref().map(pick));
        Cow::Owned(Self {
            columns: self.columns.iter().map(|column| pick(column).into()).collect(),
            y_norm: weighted_norm(&y, root_weights.as_deref()),
            y: y.into(),
            root_weights,
            free: self.free.clone(),
            by_free: self.by_free.clone(),
            by_linear: self.by_linear.clone(),
            ..*self
        })
    }

    pub fn rows(&self) -> usize {
        self.y.len()
    }

    pub fn nonlinear(&self) -> &[usize] {
        &self.free[self.linear..]
    }

    /// The parameter at this position among the free ones.
    pub fn parameter(&self, position: usize) -> &Parameter {
        &self.problem.parameters[self.free[position]]
    }

    /// The given starting values, with 1 for any that is missing.
    pub fn default_values(&self) -> Vec<f64> {
        self.problem.parameters.iter().map(|p| p.confine(p.start.unwrap_or(1.0))).collect()
    }

    /// `None` unless every nonlinear parameter has a starting value.
    pub fn given_start(&self) -> Option<Vec<f64>> {
        let known = |&index: &usize| self.problem.parameters[index].start.is_some();
        if self.free.iter().all(known) {
            return Some(self.default_values());
        }
        let mut values = self.default_values();
        (!self.nonlinear().is_empty() && self.nonlinear().iter().all(known)).then(|| {
            self.project(&mut values);
            values
        })
    }

    /// The sum of squares about y's mean.
    pub fn total_squares(&self) -> f64 {
        let (y, weights) = (self.problem.y, self.problem.weights);
        let mean = Summary::of(y, weights).map_or(0.0, |summary| summary.mean);
        match weights {
            Some(weights) => sum_pairs(y, weights, |y, w| w * (y - mean) * (y - mean)),
            None => sum_pairs(y, y, |y, _| (y - mean) * (y - mean)),
        }
    }

    /// A sum of squares that is no more than rounding error.
    pub fn negligible_sse(&self) -> f64 {
        1e-24 * self.y_norm * self.y_norm
    }

    /// The largest sum of squares that counts as equal to `sse`.
    pub fn tie_with(&self, sse: f64) -> f64 {
        sse * (1.0 + 1e-6) + self.negligible_sse()
    }

    /// The first row in which the formula has no finite value.
    pub fn undefined_row(&self, values: Option<&Vec<f64>>) -> Option<usize> {
        let values = values.cloned().unwrap_or_else(|| self.default_values());
        let fitted = self.problem.formula.evaluate(self.problem.columns, &values, self.rows());
        fitted.iter().position(|value| !value.is_finite())
    }

    /// `None` where the formula or a derivative is not finite.
    pub fn linearise(&self, values: Vec<f64>) -> Option<Point> {
        self.reduce(&self.by_free, self.free.len(), values)
    }

    /// Sets the linear parameters to their best values given the others, and returns the sum of
    /// squares there: infinite where the formula is undefined.
    pub fn project(&self, values: &mut [f64]) -> f64 {
        let linear = &self.free[..self.linear];
        linear.iter().for_each(|&index| values[index] = 0.0);
        let Some(origin) = self.reduce(&self.by_linear, self.linear, values.to_vec()) else {
            return f64::INFINITY;
        };
        let (moved, sse) = self.step(&origin, &vec![0.0; self.linear], &[]);
        values.copy_from_slice(&moved);
        if sse.is_finite() { sse } else { f64::INFINITY }
    }

    fn reduce(&self, program: &Program, width: usize, values: Vec<f64>) -> Option<Point> {
        let columns: Vec<&[f64]> = self.columns.iter().map(AsRef::as_ref).collect();
        let (mut accumulator, mut cells) = (Accumulator::new(width + 1), vec![vec![]; width + 1]);
        program.run(&columns, &values, self.rows(), |block| {
            for (position, column) in cells.iter_mut().enumerate() {
                column.clear();
                if position < width {
                    column.extend_from_slice(block.derivative(position));
                } else {
                    let pairs = self.y[block.rows.clone()].iter().zip(block.values());
                    column.extend(pairs.map(|(y, fitted)| y - fitted));
                }
                if let Some(roots) = &self.root_weights {
                    let roots = &roots[block.rows.clone()];
                    column.iter_mut().zip(roots).for_each(|(cell, root)| *cell *= root);
                }
            }
            accumulator.push(&mut cells);
        });
        let triangle = accumulator.triangle();
        let sse = triangle.column(width).norm_squared();
        let norms = (0..width).map(|j| norm(triangle.column(j).as_slice())).collect();
        (sse.is_finite() && triangle.iter().all(|cell| cell.is_finite())).then_some(Point {
            values,
            sse,
            triangle,
            norms,
        })
    }

    /// Minimises ‖e − Jδ‖² + Σ(dampingⱼ·δⱼ)² within the bounds, leaving the `held` positions alone.
    /// Returns the new values and the sum of squares that the approximation expects there.
    pub fn step(&self, from: &Point, damping: &[f64], held: &[usize]) -> (Vec<f64>, f64) {
        let width = from.norms.len();
        let mut values = from.values.clone();
        let mut residual = from.triangle.column(width).into_owned();
        let mut moving: Vec<usize> =
            (0..width).filter(|j| from.norms[*j] > 0.0 && !held.contains(j)).collect();
        for j in (0..width).filter(|j| !moving.contains(j)) {
            values[self.free[j]] = self.parameter(j).confine(values[self.free[j]]);
        }
        loop {
            let solved = from.damped(&moving, damping, residual.as_slice());
            let count = moving.len();
            let mut change = solved.view((0, count), (count, 1)).into_owned();
            solved.view((0, 0), (count, count)).solve_upper_triangular_mut(&mut change);
            let change = |i: usize| change[i] / from.norms[moving[i]];
            let wanted = |i: usize| from.values[self.free[moving[i]]] + change(i);
            let allowed = |i: usize| self.parameter(moving[i]).confine(wanted(i));
            // A parameter that would cross a bound stops on it, and the others are solved again.
            let stopped = (0..count).find(|&i| wanted(i).is_finite() && allowed(i) != wanted(i));
            for i in stopped.map_or(0..count, |i| i..i + 1) {
                let index = self.free[moving[i]];
                let moved = if stopped.is_some() { allowed(i) - values[index] } else { change(i) };
                residual.axpy(-moved, &from.triangle.column(moving[i]), 1.0);
                values[index] = allowed(i);
            }
            match stopped {
                Some(i) => moving.remove(i),
                None => return (values, residual.norm_squared()),
            };
        }
    }

    /// The positions of the parameters that sit on a bound and are pulled against it.
    pub fn held_by_bounds(&self, at: &Point) -> Vec<usize> {
        let pull = |j| at.triangle.column(j).dot(&at.triangle.column(self.free.len()));
        (0..self.free.len())
            .filter(|&j| {
                let (value, bounds) = (at.values[self.free[j]], self.parameter(j));
                (value <= bounds.lower && pull(j) <= 0.0)
                    || (value >= bounds.upper && pull(j) >= 0.0)
            })
            .collect()
    }
}

impl Point {
    /// The triangle of the chosen columns, scaled to unit length, beside `residual`, with the
    /// damping appended as extra rows.
    pub fn damped(&self, positions: &[usize], damping: &[f64], residual: &[f64]) -> DMatrix<f64> {
        let (top, count) = (residual.len(), positions.len());
        let mut columns = vec![vec![0.0; top + count]; count + 1];
        for (i, (column, &j)) in columns.iter_mut().zip(positions).enumerate() {
            let source = self.triangle.column(j);
            column.iter_mut().zip(&source).for_each(|(cell, value)| *cell = value / self.norms[j]);
            column[top + i] = (damping[j] / self.norms[j]).clamp(LEAST_DAMPING, 1e100);
        }
        columns[count][..top].copy_from_slice(residual);
        let mut accumulator = Accumulator::new(count + 1);
        accumulator.push(&mut columns);
        accumulator.triangle()
    }

    pub fn residual(&self) -> &[f64] {
        let height = self.triangle.nrows();
        &self.triangle.as_slice()[height * (height - 1)..]
    }
}

fn weighted_norm(y: &[f64], root_weights: Option<&[f64]>) -> f64 {
    root_weights
        .map_or_else(|| norm(y), |roots| libm::sqrt(sum_pairs(y, roots, |y, r| (y * r) * (y * r))))
}
