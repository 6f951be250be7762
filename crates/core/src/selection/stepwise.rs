//! Stepwise selection: each step removes the weakest term if it can, or else enters the strongest.

use super::basis::{Basis, part_along};
use super::{Quality, Term, forced};
use crate::Progress;
use crate::distributions::FTest;
use crate::least_squares::Factor;
use crate::vector::{dot, sqrt};
use alloc::vec;
use alloc::vec::Vec;
use libm::log;

/// Strengths this close are equal but for rounding, and the earlier term wins.
const TIE: f64 = 1e-10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// From the forced terms, entering and removing.
    Stepwise,
    /// From the forced terms, only entering.
    Forward,
    /// From all terms, only removing.
    Backward,
    /// From all terms, removing and entering.
    Descending,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thresholds {
    /// A term enters with p below `enter` and leaves with p above `remove`.
    P { enter: f64, remove: f64 },
    /// A term enters with F above `enter` and leaves with F below `remove`.
    F { enter: f64, remove: f64 },
}

impl Thresholds {
    /// The strengths to enter and to stay.
    fn limits(self) -> (f64, f64) {
        match self {
            Self::P { enter, remove } => (-log(enter), -log(remove)),
            Self::F { enter, remove } => (enter, remove),
        }
    }

    fn strength(self, test: FTest) -> f64 {
        match self {
            Self::P { .. } => -test.log_p(),
            Self::F { .. } => test.f,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub method: Method,
    pub thresholds: Thresholds,
    pub intercept: bool,
}

/// A term outside the model, and what entering it would do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Excluded {
    pub term: usize,
    /// 0 if the model's terms determine it.
    pub df: usize,
    pub r2_change: f64,
    /// `None` if it is aliased, or would leave no residual.
    pub test: Option<FTest>,
    /// The standardised coefficient it would get. This and the next two are for one-column terms.
    pub beta: Option<f64>,
    pub partial_r: Option<f64>,
    pub tolerance: Option<f64>,
}

/// One of the models passed through.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// Its terms, ascending.
    pub terms: Vec<usize>,
    pub quality: Quality,
    pub excluded: Vec<Excluded>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub term: usize,
    pub entered: bool,
    /// The test of the term in the larger model; `None` if that is exact or the term was redundant.
    pub test: Option<FTest>,
    pub after: Stage,
}

/// The starting model leaves no degrees of freedom to test a term with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooFewCases;

#[derive(Clone, Debug, PartialEq)]
pub struct Stepwise {
    pub start: Stage,
    pub steps: Vec<Step>,
    /// Whether it stopped because the next step would have returned to an earlier model.
    pub cycled: bool,
}

impl Stepwise {
    pub fn new(
        factor: &Factor,
        terms: &[Term],
        rules: Rules,
        progress: Progress,
    ) -> Result<Self, TooFewCases> {
        let mut search = Search::start(factor, terms, rules);
        let mut result = Self { start: search.stage(), steps: Vec::new(), cycled: false };
        if result.start.quality.df_residual <= 0.0 {
            return Err(TooFewCases);
        }
        while let Some(Move { term, test, .. }) =
            search.removal().or_else(|| search.entry(result.last()))
        {
            let entered = search.toggle(term);
            let after = search.stage();
            if result.stages().any(|stage| stage.terms == after.terms) {
                result.cycled = true;
                break;
            }
            result.steps.push(Step { term, entered, test, after });
            progress((result.steps.len() as f64 / terms.len() as f64).min(1.0));
        }
        Ok(result)
    }

    /// The starting model, then the model after each step.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        [&self.start].into_iter().chain(self.steps.iter().map(|step| &step.after))
    }

    /// The chosen model.
    pub fn last(&self) -> &Stage {
        self.steps.last().map_or(&self.start, |step| &step.after)
    }
}

struct Move {
    term: usize,
    test: Option<FTest>,
    strength: f64,
}

struct Search<'a> {
    terms: &'a [Term],
    rules: Rules,
    basis: Basis,
    forced: Vec<bool>,
    inside: Vec<bool>,
}

impl<'a> Search<'a> {
    fn start(factor: &Factor, terms: &'a [Term], rules: Rules) -> Self {
        let basis = Basis::new(factor, rules.intercept);
        let mut search =
            Self { terms, rules, basis, forced: forced(terms), inside: vec![false; terms.len()] };
        for term in 0..terms.len() {
            if search.forced[term] {
                search.toggle(term);
            }
        }
        if matches!(rules.method, Method::Backward | Method::Descending) {
            for (index, term) in terms.iter().enumerate() {
                if !search.inside[index] && search.basis.try_adding(&term.columns).df > 0 {
                    search.toggle(index);
                }
            }
        }
        search
    }

    /// Returns whether the term is now in the model.
    fn toggle(&mut self, term: usize) -> bool {
        self.inside[term] ^= true;
        if self.inside[term] {
            self.basis.add(&self.terms[term].columns);
        } else {
            self.basis.remove(&self.terms[term].columns);
        }
        self.inside[term]
    }

    fn stage(&self) -> Stage {
        let quality = self.basis.quality();
        let (terms, outside): (Vec<usize>, Vec<usize>) =
            (0..self.terms.len()).partition(|&term| self.inside[term]);
        Stage {
            terms,
            quality,
            excluded: outside.into_iter().map(|term| self.excluded(term, quality)).collect(),
        }
    }

    fn excluded(&self, term: usize, quality: Quality) -> Excluded {
        let columns = &self.terms[term].columns;
        let added = self.basis.try_adding(columns);
        let df = added.df as f64;
        let single =
            (columns.len() == 1 && added.df == 1).then(|| self.basis.remainder(columns[0]));
        let tolerance = single.map(|remainder| dot(remainder, remainder).min(1.0));
        let product = single
            .filter(|_| quality.unexplained > 0.0)
            .map(|remainder| dot(remainder, self.basis.residual()));
        Excluded {
            term,
            df: added.df,
            r2_change: added.gain.min(quality.unexplained),
            test: FTest::from_sums(added.gain, df, added.unexplained, quality.df_residual - df),
            beta: product.zip(tolerance).map(|(product, tolerance)| product / tolerance),
            partial_r: product.zip(tolerance).map(|(product, tolerance)| {
                (product / sqrt(tolerance * quality.unexplained)).clamp(-1.0, 1.0)
            }),
            tolerance,
        }
    }

    fn entry(&self, stage: &Stage) -> Option<Move> {
        if self.rules.method == Method::Backward || stage.quality.unexplained == 0.0 {
            return None;
        }
        let thresholds = self.rules.thresholds;
        let eligible = stage.excluded.iter().filter(|excluded| {
            let testable = excluded.df > 0 && (excluded.df as f64) < stage.quality.df_residual;
            testable
                && self.terms[excluded.term].requires.iter().all(|&required| self.inside[required])
        });
        // A testable term with no test completes an exact fit.
        let moves = eligible.map(|&Excluded { term, test, .. }| Move {
            term,
            test,
            strength: test.map_or(f64::INFINITY, |test| thresholds.strength(test)),
        });
        moves
            .reduce(
                |best, next| if next.strength > best.strength * (1.0 + TIE) { next } else { best },
            )
            .filter(|best| best.strength > thresholds.limits().0)
    }

    fn removal(&self) -> Option<Move> {
        if self.rules.method == Method::Forward {
            return None;
        }
        let mut free: Vec<bool> =
            self.inside.iter().zip(&self.forced).map(|(inside, forced)| inside & !forced).collect();
        for (term, _) in self.terms.iter().zip(&self.inside).filter(|(_, inside)| **inside) {
            term.requires.iter().for_each(|&required| free[required] = false);
        }
        let quality = self.basis.quality();
        let inverse = self.basis.inverse_rows();
        let moves = (0..free.len()).filter(|&term| free[term]).map(|term| {
            let (loss, df) = self.loss_without(&self.terms[term].columns, &inverse, quality);
            let test = FTest::from_sums(loss, df, quality.unexplained, quality.df_residual);
            // With no test, either the fit is exact or the other terms determine this one.
            let needed = df > 0.0 && self.basis.above_rounding(loss) > 0.0;
            let untested = if needed { f64::INFINITY } else { -1.0 };
            Move {
                term,
                test,
                strength: test.map_or(untested, |test| self.rules.thresholds.strength(test)),
            }
        });
        moves
            .reduce(|best, next| {
                if next.strength * (1.0 + TIE) < best.strength && best.strength >= 0.0 {
                    next
                } else {
                    best
                }
            })
            .filter(|weakest| weakest.strength < self.rules.thresholds.limits().1)
    }

    /// The R² and the degrees of freedom that go with some of the model's columns.
    fn loss_without(
        &self,
        columns: &[usize],
        inverse: &[Vec<f64>],
        quality: Quality,
    ) -> (f64, f64) {
        if self.basis.has_aliases() {
            // An aliased column may take over from one that leaves, which only trying will show.
            let mut smaller = self.basis.clone();
            smaller.remove(columns);
            let smaller = smaller.quality();
            return (
                (smaller.unexplained - quality.unexplained).max(0.0),
                quality.df_model - smaller.df_model,
            );
        }
        let mut rows: Vec<f64> =
            columns.iter().flat_map(|&column| inverse[column].iter().copied()).collect();
        (part_along(self.basis.effects(), &mut rows), columns.len() as f64)
    }
}
