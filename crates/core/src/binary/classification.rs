//! How well fitted probabilities sort events from non-events.

use alloc::{vec, vec::Vec};

use crate::distributions::{Test, chi_square_upper};

/// Counts of cases by what happened and what a cut-off predicts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Confusion {
    pub true_events: f64,
    pub false_events: f64,
    pub true_non_events: f64,
    pub false_non_events: f64,
}

impl Confusion {
    /// Predicts the event where the probability is at least `cut_off`.
    pub fn at(cut_off: f64, cases: impl Iterator<Item = Group>) -> Self {
        cases.fold(Self::default(), |mut counts, case| {
            let (events, non_events) = if case.probability() >= cut_off {
                (&mut counts.true_events, &mut counts.false_events)
            } else {
                (&mut counts.false_non_events, &mut counts.true_non_events)
            };
            *events += case.events;
            *non_events += case.count - case.events;
            counts
        })
    }

    pub fn sensitivity(&self) -> f64 {
        self.true_events / (self.true_events + self.false_non_events)
    }

    pub fn specificity(&self) -> f64 {
        self.true_non_events / (self.true_non_events + self.false_events)
    }

    pub fn accuracy(&self) -> f64 {
        let right = self.true_events + self.true_non_events;
        right / (right + self.false_events + self.false_non_events)
    }
}

/// Some cases, with the number of events seen and expected among them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Group {
    pub count: f64,
    pub events: f64,
    pub expected: f64,
}

impl Group {
    /// A row that stands for `count` cases.
    pub fn of_row(y: f64, probability: f64, count: f64) -> Self {
        Self { count, events: y * count, expected: probability * count }
    }

    pub fn probability(&self) -> f64 {
        self.expected / self.count
    }

    fn absorb(&mut self, other: &Self) {
        self.count += other.count;
        self.events += other.events;
        self.expected += other.expected;
    }
}

/// The cases in order of fitted probability, lowest first, with ties merged.
pub struct Ranking {
    ties: Vec<Group>,
    total: Group,
}

impl Ranking {
    /// Takes each row with its linear predictor, which still orders probabilities that round to 1.
    pub fn new(rows: impl Iterator<Item = (f64, Group)>) -> Self {
        let mut rows: Vec<(f64, Group)> = rows.collect();
        rows.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut total = Group::default();
        rows.iter().for_each(|(_, row)| total.absorb(row));
        rows.dedup_by(|later, kept| {
            let tied = later.0 - kept.0 <= 1e-12 * (1.0 + kept.0.abs());
            if tied {
                kept.1.absorb(&later.1);
            }
            tied
        });
        Self { ties: rows.into_iter().map(|(_, group)| group).collect(), total }
    }

    /// The ROC curve as (false positive rate, true positive rate), from (0, 0) to (1, 1).
    pub fn roc(&self) -> Vec<(f64, f64)> {
        let (mut above, total) = (Group::default(), self.total);
        let points = self.ties.iter().rev().map(|tie| {
            above.absorb(tie);
            (
                (above.count - above.events) / (total.count - total.events),
                above.events / total.events,
            )
        });
        [(0.0, 0.0)].into_iter().chain(points).collect()
    }

    /// The chance that an event outranks a non-event, with a tie counting a half.
    pub fn area_under_roc(&self) -> f64 {
        self.roc().array_windows().map(|[a, b]| 0.5 * (b.0 - a.0) * (b.1 + a.1)).sum()
    }

    /// At most ten groups of about equal size; tied cases stay together.
    pub fn deciles(&self) -> Vec<Group> {
        let (mut groups, mut below) = (vec![Group::default(); 10], 0.0);
        for tie in &self.ties {
            groups[((10.0 * (below + 0.5 * tie.count) / self.total.count) as usize).min(9)]
                .absorb(tie);
            below += tie.count;
        }
        groups.retain(|group| group.count > 0.0);
        groups
    }

    /// Hosmer and Lemeshow's test on the deciles, and its degrees of freedom.
    pub fn hosmer_lemeshow(&self) -> Option<(Test, usize)> {
        let groups = self.deciles();
        let df = groups.len().checked_sub(2).filter(|&df| df > 0)?;
        let misfit = |group: &Group| {
            let (gap, variance) =
                (group.events - group.expected, group.expected * (1.0 - group.probability()));
            gap * gap / variance.max(1e-12)
        };
        let statistic = groups.iter().map(misfit).sum();
        Some((Test { statistic, p: chi_square_upper(statistic, df as f64) }, df))
    }
}
