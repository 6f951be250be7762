//! Plausible values for a parameter, drawn on the scales of the data.

use alloc::vec::Vec;
use core::f64::consts::TAU;

use super::objective::Objective;
use crate::formula::{Formula, Function};
use crate::random::Random;
use crate::vector::range;

/// Draws values for the nonlinear parameters. It does not know what a parameter means, so it
/// tries it as a place on an axis, a width, a rate, a pure number, and so on.
pub struct Scales<'a> {
    objective: &'a Objective<'a>,
    /// Of each column, and then of y.
    axes: Vec<Axis>,
    /// The parameters inside a sine or cosine, which may be frequencies or periods.
    periodic: Vec<usize>,
    pub random: Random,
}

#[derive(Clone, Copy)]
struct Axis {
    least: f64,
    span: f64,
    size: f64,
}

impl Axis {
    fn of(values: &[f64]) -> Self {
        let (least, greatest) = range(values);
        let positive = |value: f64| if value > 0.0 { value } else { 1.0 };
        Self { least, span: positive(greatest - least), size: positive(greatest.max(-least)) }
    }
}

impl<'a> Scales<'a> {
    pub fn new(objective: &'a Objective<'a>) -> Self {
        let in_wave = |&index: &usize| {
            objective.problem.formula.contains(&|node| match node {
                Formula::Call(Function::Sin | Function::Cos, angle) => angle.uses_any(&[index]),
                _ => false,
            })
        };
        Self {
            objective,
            axes: objective.columns.iter().chain([&objective.y]).map(|v| Axis::of(v)).collect(),
            periodic: objective.nonlinear().iter().copied().filter(in_wave).collect(),
            random: Random::new(1),
        }
    }

    /// How many draws it takes to have a fair chance at this parameter's best value.
    pub fn draws_needed(&self, index: usize) -> usize {
        if self.periodic.contains(&index) { 40 + 2 * self.objective.rows() } else { 40 }
    }

    /// A value within the bounds of the parameter, whose best value so far is `current`.
    pub fn draw(&mut self, index: usize, current: f64) -> f64 {
        let bounds = self.objective.problem.parameters[index];
        let value = self.draw_unbounded(index, current);
        let inside = |value: &f64| (bounds.lower..=bounds.upper).contains(value);
        let share = self.random.uniform();
        [value, -value, bounds.lower + share * (bounds.upper - bounds.lower)]
            .into_iter()
            .chain([bounds.lower + value.abs(), bounds.upper - value.abs()])
            .find(|value| value.is_finite() && inside(value))
            .unwrap_or(current)
    }

    fn draw_unbounded(&mut self, index: usize, current: f64) -> f64 {
        let y = self.axes[self.axes.len() - 1];
        let x = self.axes[self.random.below((self.axes.len() - 1).max(1))];
        if self.periodic.contains(&index) && self.random.below(4) > 0 {
            let share = [self.power_of_ten(-2.5, 0.0), self.random.uniform()][self.random.below(2)];
            let cycles = 0.5 * self.objective.rows() as f64 * share;
            let frequency = cycles / x.span * [1.0, TAU][self.random.below(2)];
            return [frequency, 1.0 / frequency][self.random.below(2)];
        }
        let magnitude = match self.random.below(16) {
            0..=2 => {
                let sign = if self.random.below(5) == 0 { -1.0 } else { 1.0 };
                return sign * (x.least + x.span * (1.2 * self.random.uniform() - 0.1));
            }
            3 | 4 => x.span * self.power_of_ten(-2.0, 0.7),
            5 | 6 => self.power_of_ten(-1.0, 1.7) / x.span,
            7 | 8 => self.power_of_ten(-1.0, 1.0),
            9 | 10 => {
                let power = [-3.0, -2.0, -2.0, -1.0, 1.0, 2.0][self.random.below(6)];
                let length = [x.size, x.span][self.random.below(2)];
                libm::pow(length, power) * self.power_of_ten(-1.5, 1.5)
            }
            11 | 12 => {
                let height = [y.size, 1.0 / y.size][self.random.below(2)];
                let length = [1.0, 1.0, x.size, 1.0 / x.size][self.random.below(4)];
                height * length * self.power_of_ten(-1.0, 1.0)
            }
            13 => x.size / x.span * self.power_of_ten(-0.5, 1.5),
            14 => current.abs() * self.power_of_ten(-1.0, 1.0),
            _ => self.power_of_ten(-8.0, 8.0),
        };
        if self.random.below(3) == 0 { -magnitude } else { magnitude }
    }

    fn power_of_ten(&mut self, least: f64, greatest: f64) -> f64 {
        libm::exp10(least + (greatest - least) * self.random.uniform())
    }
}
