//! The best subsets of each size, and the statistics that compare them across sizes.

use std::f64::consts::TAU;

use libm::log;
use residua_core::least_squares::Fit;
use residua_core::selection::{MAX_TERMS, Quality, Subset, Term, best_subsets};

use super::Candidates;
use super::options::{BEST, CRITERION, FORCED, LARGEST};
use crate::{Error, Result};

/// Up to this many terms, bounds keep the search to seconds unless the cases are very few.
const MOST_UNLIMITED: usize = 50;
/// Where bounds cannot be relied on, the number of subsets that may have to be visited.
const MOST_VISITS: f64 = 1e8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    Bic,
    Cp,
    AdjustedR2,
    F,
}

impl Criterion {
    pub const ALL: [Self; 4] = [Self::Bic, Self::Cp, Self::AdjustedR2, Self::F];

    /// Its key in the vocabulary.
    pub fn key(self) -> &'static str {
        match self {
            Self::Bic => "bic",
            Self::Cp => "cp",
            Self::AdjustedR2 => "adj_r2",
            Self::F => "f",
        }
    }

    pub fn prefers_low(self) -> bool {
        matches!(self, Self::Bic | Self::Cp)
    }

    pub fn of(self, subset: &Ranked) -> Option<f64> {
        match self {
            Self::Bic => subset.bic,
            Self::Cp => subset.cp,
            Self::AdjustedR2 => subset.quality.adjusted_r2(),
            Self::F => subset.quality.f_test().map(|test| test.f),
        }
    }

    /// The index of the preferred subset. An exact fit beats any other; of equals, the smallest wins.
    pub fn choose(self, subsets: &[Ranked]) -> Option<usize> {
        let sign = if self.prefers_low() { 1.0 } else { -1.0 };
        let scored = subsets
            .iter()
            .enumerate()
            .filter_map(|(index, subset)| Some((index, sign * self.of(subset)?)));
        let exact = subsets.iter().position(|subset| subset.quality.unexplained == 0.0);
        exact.or_else(|| scored.min_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0))
    }
}

#[derive(Clone)]
pub struct Ranked {
    pub terms: Vec<usize>,
    /// Its place among those of its size, from 1.
    pub rank: usize,
    pub quality: Quality,
    pub see: Option<f64>,
    pub cp: Option<f64>,
    pub bic: Option<f64>,
}

/// A search for the best subsets, ready to run on the candidates' factor or on part of their rows.
pub struct Ranking {
    pub terms: Vec<Term>,
    criterion: Criterion,
    best: usize,
    largest: usize,
    intercept: bool,
    log_weights: f64,
}

impl Ranking {
    pub fn new(candidates: &Candidates) -> Result<Self> {
        let command = &candidates.command;
        let terms = candidates.terms(command.number(&FORCED) as usize);
        if !(1..=MAX_TERMS).contains(&terms.len()) {
            return Err(Error::new(format!(
                "SUBSETS takes from 1 to {MAX_TERMS} terms, and there are {}. STEPWISE takes more.",
                terms.len()
            )));
        }
        let is_chosen = |criterion: &Criterion| {
            criterion.key().eq_ignore_ascii_case(command.choice(&CRITERION))
        };
        Ok(Self {
            criterion: Criterion::ALL.into_iter().find(is_chosen).unwrap_or(Criterion::Bic),
            best: command.number(&BEST) as usize,
            largest: command.optional_number(&LARGEST).map_or(terms.len(), |size| size as usize),
            intercept: candidates.schema.intercept,
            log_weights: candidates.log_weights(),
            terms,
        })
    }

    /// By size, and then by R². `all` is the fit of every candidate.
    pub fn run(&self, all: &Fit, progress: &dyn Fn(f64)) -> Result<Vec<Ranked>> {
        let n = all.observations();
        let constant = f64::from(u8::from(self.intercept));
        let largest = self.largest.min(self.terms.len()).min((n - constant - 1.0) as usize);
        self.require_feasible(all, largest)?;
        let found =
            best_subsets(all.factor(), &self.terms, self.intercept, self.best, largest, progress);
        let error_variance = all.unexplained().unwrap_or(f64::NAN) / all.df_residual();
        let mut ranked: Vec<Ranked> = Vec::new();
        for Subset { terms, quality } in
            found.into_iter().filter(|subset| subset.quality.df_residual > 0.0)
        {
            let coefficients = quality.df_model + constant;
            let log_sse = log(quality.unexplained) + 2.0 * log(all.total_norm());
            let deviance = n * (log(TAU / n) + 1.0 + log_sse) - self.log_weights;
            let finite = |value: f64| value.is_finite().then_some(value);
            ranked.push(Ranked {
                rank: ranked
                    .last()
                    .filter(|last| last.terms.len() == terms.len())
                    .map_or(1, |last| last.rank + 1),
                see: quality.sigma(all.total_norm()),
                cp: finite(quality.unexplained / error_variance - n + 2.0 * coefficients),
                bic: finite(deviance + log(n) * (coefficients + 1.0)),
                terms,
                quality,
            });
        }
        if ranked.is_empty() {
            return Err(Error::new(
                "No subset can be fitted: there are too few cases, no predictor varies, or FO forces more terms than SIZE allows.",
            ));
        }
        Ok(ranked)
    }

    /// The criterion that decides, and the index of its choice. BIC stands in where there is no Cp.
    pub fn choose(&self, subsets: &[Ranked]) -> (Criterion, usize) {
        let choice = |criterion: Criterion| Some((criterion, criterion.choose(subsets)?));
        choice(self.criterion).or(choice(Criterion::Bic)).unwrap_or((Criterion::Bic, 0))
    }

    fn require_feasible(&self, all: &Fit, largest: usize) -> Result<()> {
        let free = self.terms.iter().filter(|term| !term.forced).count();
        let cause = match (free > MOST_UNLIMITED, all.df_residual() < 1.0) {
            (true, _) => format!("more than {MOST_UNLIMITED} terms"),
            (_, true) => "more coefficients than cases".into(),
            _ => return Ok(()),
        };
        let mut of_size = 1.0;
        let mut visits = 0.0;
        let within = (1..=free).take_while(|&size| {
            of_size *= (free - size + 1) as f64 / size as f64;
            visits += of_size;
            visits <= MOST_VISITS
        });
        let feasible = within.count() + self.terms.len() - free;
        if largest <= feasible {
            return Ok(());
        }
        Err(Error::new(format!(
            "With {cause}, a search of every size could take hours. Set SIZE={feasible} or less, or use STEPWISE."
        )))
    }
}
