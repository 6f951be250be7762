//! The best subsets of each size, exactly, by branch and bound.
//!
//! The search starts from all the terms and drops one at a time. Dropping never lowers the
//! residual sum of squares, so a model that is already worse than the best known of every size
//! below it has nothing worth visiting. At each model the terms still free to go are sorted by the
//! cost of dropping them, which puts the costliest at the head of the largest branches.

use super::basis::{Basis, part_along};
use super::{Quality, Term, forced};
use crate::Progress;
use crate::least_squares::Factor;
use crate::vector::{add_multiple, dot};
use alloc::vec;
use alloc::vec::Vec;

/// A set of terms is the bits of one word.
pub const MAX_TERMS: usize = 64;
/// Makes collinear candidates invertible. It moves a bound by about its square.
const RIDGE: f64 = 1e-7;

#[derive(Clone, Debug, PartialEq)]
pub struct Subset {
    /// Ascending.
    pub terms: Vec<usize>,
    pub quality: Quality,
}

/// Up to `best` subsets of each size from 1 to `max_size` terms, by size and then by R².
///
/// A subset holds the forced terms and whatever its terms require, and no term that its earlier
/// ones determine. There may be at most [`MAX_TERMS`] terms.
pub fn best_subsets(
    factor: &Factor,
    terms: &[Term],
    intercept: bool,
    best: usize,
    max_size: usize,
    progress: Progress,
) -> Vec<Subset> {
    assert!(terms.len() <= MAX_TERMS && best > 0);
    let empty = Basis::new(factor, intercept);
    let columns: Vec<usize> = terms.iter().flat_map(|term| term.columns.iter().copied()).collect();
    if columns.is_empty() {
        return Vec::new();
    }
    let mut full = empty.clone();
    full.add(&columns);
    let collinear = full.has_aliases() || terms.iter().any(|term| term.columns.is_empty());
    if collinear {
        full = empty.with_ridge(RIDGE);
        full.add(&columns);
    }

    let forced = forced(terms);
    let inverse = full.inverse_rows();
    let mut root = Node { effects: full.effects().to_vec(), ..Node::default() };
    for (index, term) in terms.iter().enumerate().filter(|(index, _)| !forced[*index]) {
        root.push(index, term.columns.iter().map(|&column| &inverse[column][..]), &[]);
    }
    root.sort();
    let mut search = Search {
        terms,
        requirements: terms
            .iter()
            .map(|term| term.requires.iter().fold(0, |set, index| set | 1 << index))
            .collect(),
        empty,
        collinear,
        best,
        found: vec![Vec::new(); terms.len() + 1],
        limits: (0..=terms.len())
            .map(|size| if (1..=max_size).contains(&size) { f64::INFINITY } else { -1.0 })
            .collect(),
        progress,
    };
    let all = u64::MAX >> (MAX_TERMS - terms.len());
    let unexplained = dot(full.residual(), full.residual());
    let mut stack = vec![Node::default(); terms.len() + 1];
    search.offer(all, unexplained);
    search.explore(&root, &mut stack, all, unexplained, (0.0, 1.0));
    search.found.iter().flatten().filter_map(|&(_, set)| search.evaluate(set)).collect()
}

/// A term that may still be dropped.
#[derive(Clone, Copy)]
struct Free {
    term: usize,
    /// Where its rows lie in the node's `rows`.
    start: usize,
    end: usize,
    /// The R² lost by dropping it.
    cost: f64,
}

/// A model, as the free terms' rows of R⁻¹ with those of the dropped terms projected out.
#[derive(Clone, Default)]
struct Node {
    free: Vec<Free>,
    rows: Vec<f64>,
    effects: Vec<f64>,
}

impl Node {
    /// Adds a free term. `dropped` are orthogonal rows, each with the reciprocal of its square.
    fn push<'a>(
        &mut self,
        term: usize,
        rows: impl Iterator<Item = &'a [f64]>,
        dropped: &[(&[f64], f64)],
    ) {
        let start = self.rows.len();
        for row in rows {
            let at = self.rows.len();
            self.rows.extend_from_slice(row);
            remove_parts(&mut self.rows[at..], dropped);
        }
        let cost = part_along(&self.effects, &mut self.rows[start..]);
        self.free.push(Free { term, start, end: self.rows.len(), cost });
    }

    fn sort(&mut self) {
        self.free.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost).then(b.term.cmp(&a.term)));
    }

    fn rows_of(&self, free: Free) -> impl Iterator<Item = &[f64]> {
        self.rows[free.start..free.end].chunks_exact(self.effects.len())
    }

    /// Becomes `parent` without its free term at `place`; only the cheaper ones stay free.
    fn branch_from(&mut self, parent: &Self, place: usize) {
        let dropped: Vec<(&[f64], f64)> =
            parent.rows_of(parent.free[place]).map(|row| (row, 1.0 / dot(row, row))).collect();
        self.free.clear();
        self.rows.clear();
        self.effects.clone_from(&parent.effects);
        remove_parts(&mut self.effects, &dropped);
        for &free in &parent.free[..place] {
            self.push(free.term, parent.rows_of(free), &dropped);
        }
        self.sort();
    }
}

#[inline]
fn remove_parts(vector: &mut [f64], directions: &[(&[f64], f64)]) {
    for &(direction, reciprocal) in directions {
        add_multiple(vector, -dot(vector, direction) * reciprocal, direction);
    }
}

struct Search<'a> {
    terms: &'a [Term],
    /// The set that each term requires.
    requirements: Vec<u64>,
    empty: Basis,
    collinear: bool,
    best: usize,
    /// For each size, the best sets so far with their 1 − R², ascending.
    found: Vec<Vec<(f64, u64)>>,
    /// For each size, the 1 − R² that a set must beat to be kept.
    limits: Vec<f64>,
    progress: Progress<'a>,
}

fn members(set: u64) -> impl Iterator<Item = usize> {
    let rests = core::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl Search<'_> {
    /// Visits the subsets of `set`. `share` is where this branch starts in the whole, and its width.
    fn explore(
        &mut self,
        node: &Node,
        stack: &mut [Node],
        set: u64,
        unexplained: f64,
        share: (f64, f64),
    ) {
        let size = set.count_ones() as usize;
        let width = share.1 / node.free.len() as f64;
        let mut still_free = 0;
        for (place, free) in node.free.iter().enumerate() {
            let (smaller, unexplained) = (set & !(1 << free.term), unexplained + free.cost);
            let start = share.0 + width * place as f64;
            self.offer(smaller, unexplained);
            let promising =
                self.limits[size - 1 - place..size - 1].iter().any(|&limit| unexplained < limit);
            if promising && self.satisfied(smaller & !still_free, smaller) {
                let (child, stack) = stack.split_at_mut(1);
                child[0].branch_from(node, place);
                self.explore(&child[0], stack, smaller, unexplained, (start, width));
                if width > 1e-6 {
                    (self.progress)(start + width);
                }
            }
            still_free |= 1 << free.term;
        }
    }

    /// Whether `available` holds all that the terms of `set` require.
    fn satisfied(&self, set: u64, available: u64) -> bool {
        members(set).all(|term| self.requirements[term] & !available == 0)
    }

    fn offer(&mut self, set: u64, unexplained: f64) {
        let size = set.count_ones() as usize;
        if unexplained >= self.limits[size]
            || !self.satisfied(set, set)
            || (self.collinear && self.evaluate(set).is_none())
        {
            return;
        }
        let found = &mut self.found[size];
        found.insert(found.partition_point(|other| other.0 <= unexplained), (unexplained, set));
        found.truncate(self.best);
        if found.len() == self.best {
            self.limits[size] = found[self.best - 1].0;
        }
    }

    /// Fits a set afresh; `None` if one of its terms adds nothing.
    fn evaluate(&self, set: u64) -> Option<Subset> {
        let columns: Vec<usize> =
            members(set).flat_map(|term| self.terms[term].columns.iter().copied()).collect();
        let mut basis = self.empty.restricted_to(&columns);
        let mut next = 0;
        for term in members(set) {
            let own: Vec<usize> = (next..next + self.terms[term].columns.len()).collect();
            next += own.len();
            if basis.add(&own) == 0 {
                return None;
            }
        }
        Some(Subset { terms: members(set).collect(), quality: basis.quality() })
    }
}
