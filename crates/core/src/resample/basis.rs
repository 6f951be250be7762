//! Refits of one least-squares problem, which need not factorise it again.
//!
//! With √w·X = Q·R, any refit is b + R⁻¹·d. For new residuals e*, d = Qᵀe*. For rows counted c
//! times, (QᵀCQ)·d = QᵀCe: these normal equations are safe however collinear X is, because QᵀCQ is
//! near the identity.

use super::{Draws, Gathered, Plan, Units, same_coefficients};
use crate::least_squares::{Design, Fit};
use crate::vector::{add_multiple, dot, norm, sqrt, unit_scale};
use alloc::vec;
use alloc::vec::Vec;

/// A smaller pivot would cost six digits, so that resample is factorised afresh.
const LEAST_PIVOT: f64 = 1e-6;
/// Correlations this close differ only by rounding.
const TIE: f64 = 1e-10;

/// Coefficients are numbered as in the fit, without the aliased ones.
pub struct Basis<'a> {
    design: &'a Design<'a>,
    fit: &'a Fit,
    estimates: Vec<f64>,
    /// By columns.
    q: Vec<Vec<f64>>,
    /// R⁻¹ by rows, for the residuals as they are scaled here.
    root: Vec<Vec<f64>>,
    /// √w·e, scaled so that no square overflows.
    residuals: Vec<f64>,
}

/// A statistic of the data, and its value in each shuffle.
#[derive(Clone, Debug, PartialEq)]
pub struct Shuffled {
    pub observed: f64,
    pub values: Vec<f64>,
}

impl Shuffled {
    /// How many shuffles are at least as far from zero as the data.
    pub fn extreme(&self) -> usize {
        self.values.iter().filter(|value| value.abs() >= self.observed.abs() - TIE).count()
    }

    pub fn p(&self) -> f64 {
        super::share(self.extreme(), self.values.len())
    }
}

impl<'a> Basis<'a> {
    /// `fit` is that of `design`, each of whose rows is one case.
    pub fn new(design: &'a Design<'a>, fit: &'a Fit) -> Self {
        let weighted = |(row, value): (usize, f64)| value * sqrt(design.weight(row));
        let scale =
            unit_scale(&design.y.iter().copied().enumerate().map(weighted).collect::<Vec<_>>());
        let residuals = fit.own_residuals(design).into_iter().enumerate().map(weighted);
        let root = fit.covariance_given(1.0 / scale).root();
        let kept = fit.coefficients().iter().enumerate().filter(|(_, value)| value.is_some());
        Self {
            estimates: fit.coefficients().iter().flatten().copied().collect(),
            q: fit.orthonormal_columns(design),
            root: kept.map(|(j, _)| root.row(j).iter().copied().collect()).collect(),
            residuals: residuals.map(|e| e * scale).collect(),
            design,
            fit,
        }
    }

    /// The bootstrap of whole cases.
    pub fn resample_cases(&self, units: &Units, plan: Plan) -> Draws {
        let (rows, rank) = (self.residuals.len(), self.q.len());
        let (mut counts, mut counted) = (vec![0.0; rows], vec![0.0; rows]);
        let (mut lower, mut step) = (vec![0.0; rank * rank], vec![0.0; rank]);
        Draws::bootstrap(units, plan, |drawn| {
            counts.fill(0.0);
            drawn.iter().for_each(|&row| counts[row] += 1.0);
            // Cholesky's method and the forward substitution, a row at a time.
            for (j, column) in self.q.iter().enumerate() {
                counted.iter_mut().zip(column).zip(&counts).for_each(|((to, q), c)| *to = q * c);
                let (above, own) = lower.split_at_mut(j * rank);
                for (k, earlier) in above.chunks_exact(rank).enumerate() {
                    own[k] = (dot(&counted, &self.q[k]) - dot(&own[..k], earlier)) / earlier[k];
                }
                let pivot = dot(&counted, column) - dot(&own[..j], own);
                if pivot < LEAST_PIVOT {
                    let refit = Gathered::new(self.design, drawn).design().fit_quickly().ok()?;
                    return same_coefficients(self.fit.coefficients(), refit.coefficients());
                }
                own[j] = sqrt(pivot);
                step[j] = (dot(&counted, &self.residuals) - dot(&own[..j], &step)) / own[j];
            }
            for (j, row) in lower.chunks_exact(rank).enumerate().rev() {
                step[j] /= row[j];
                let solved = step[j];
                add_multiple(&mut step[..j], -solved, row);
            }
            Some(self.moved(&self.estimates, &step))
        })
    }

    /// The bootstrap that keeps the predictors and draws residuals, which are first centred and
    /// given the variance that the fit estimates.
    pub fn resample_residuals(&self, plan: Plan) -> Draws {
        let rows = self.residuals.len();
        let mean = self.residuals.iter().sum::<f64>() / rows as f64;
        let stretch = sqrt(rows as f64 / self.fit.df_residual());
        let mut errors = Vec::new();
        Draws::bootstrap(&Units::Rows(rows), plan, |drawn| {
            errors.clear();
            errors.extend(drawn.iter().map(|&row| (self.residuals[row] - mean) * stretch));
            Some(self.moved(&self.estimates, &self.project(&errors)))
        })
    }

    /// Shuffles y about its mean, in a model with a constant. Gives R², and the coefficients of the
    /// first `kept` shuffles.
    pub fn shuffle_response(&self, plan: Plan, kept: usize) -> (Shuffled, Draws) {
        // The slopes are R⁻¹·effects, and R⁻¹ is upper triangular.
        let mut effects = vec![0.0; self.q.len()];
        for j in (1..effects.len()).rev() {
            effects[j] = (self.estimates[j] - dot(&self.root[j], &effects)) / self.root[j][j];
        }
        let mut flat = vec![0.0; effects.len()];
        flat[0] = self.estimates[0] - dot(&self.root[0], &effects);
        let mut draws = Draws::default();
        let r2 = |step: &[f64], sse: f64| {
            let explained = dot(&step[1..], &step[1..]);
            explained / (explained + sse)
        };
        let shuffled = self.shuffle(&effects, plan, r2, |step| {
            if draws.count() < kept {
                draws.push(&self.moved(&flat, step));
            }
        });
        (shuffled, draws)
    }

    /// Freedman and Lane's test of one coefficient: shuffles the residuals of the model without it.
    /// The statistic is the partial correlation, which orders the shuffles as t does.
    pub fn shuffle_coefficient(&self, coefficient: usize, plan: Plan) -> Shuffled {
        let length = norm(&self.root[coefficient]);
        let direction: Vec<f64> = self.root[coefficient].iter().map(|r| r / length).collect();
        let size = self.estimates[coefficient] / length;
        let effects: Vec<f64> = direction.iter().map(|share| share * size).collect();
        let partial_r = |step: &[f64], sse: f64| {
            let own = dot(&direction, step);
            own / sqrt(own * own + sse)
        };
        self.shuffle(&effects, plan, partial_r, |_| {})
    }

    /// Shuffles e + Q·effects. `statistic` is given Qᵀ times that, and the sum of squares left.
    fn shuffle(
        &self,
        effects: &[f64],
        plan: Plan,
        statistic: impl Fn(&[f64], f64) -> f64,
        mut visit: impl FnMut(&[f64]),
    ) -> Shuffled {
        let mut left = self.residuals.clone();
        self.q.iter().zip(effects).for_each(|(q, &effect)| add_multiple(&mut left, effect, q));
        let total = dot(&left, &left);
        let judge = |step: &[f64]| {
            let value = statistic(step, (total - dot(step, step)).max(0.0));
            if value.is_nan() { 0.0 } else { value }
        };
        let mut values = Vec::with_capacity(plan.repeats);
        plan.run(|random| {
            random.shuffle(&mut left);
            let step = self.project(&left);
            visit(&step);
            values.push(judge(&step));
        });
        Shuffled { observed: judge(effects), values }
    }

    fn project(&self, values: &[f64]) -> Vec<f64> {
        self.q.iter().map(|column| dot(column, values)).collect()
    }

    fn moved(&self, from: &[f64], step: &[f64]) -> Vec<f64> {
        from.iter().zip(&self.root).map(|(from, row)| from + dot(row, step)).collect()
    }
}
