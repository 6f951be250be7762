//! Clouds of cases, binned when they are too many to draw one by one.

use serde::{Deserialize, Serialize};

use crate::thin::{Cells, whole};
use crate::{Ink, Layer, Mark};

/// Clouds up to this size are kept whole.
const MAX_UNBINNED: usize = 5000;
/// The cells across and up a binned cloud.
const GRID: (usize, usize) = (168, 112);
/// Points are placed in their cells this many at a time.
const RUN: usize = 256;
/// Past this many flagged cases, only one in each cell is kept apart.
const MAX_FLAGGED: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// The case's row in the data, from 0; `None` for a marker that is not a case.
    pub row: Option<u32>,
    /// How many cases this one stands for.
    pub count: u32,
    pub flagged: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Points {
    pub points: Vec<Point>,
    /// If the cloud is binned: the grid's origin and a cell's width, along x and along y.
    pub cells: Option<[(f64, f64); 2]>,
}

/// Builds a layer of any number of cases. The closures take an index into `x` and `y`.
///
/// A large cloud keeps one case and a count for each occupied cell of a grid, so a lone outlier
/// stays where it is. Flagged cases and the selected one are kept as well.
pub struct Scatter<'a> {
    x: &'a [f64],
    y: &'a [f64],
    row: Box<dyn Fn(usize) -> Option<u32> + 'a>,
    flagged: Option<Box<dyn Fn(usize) -> bool + 'a>>,
    selected: Option<u32>,
    shrink: usize,
}

impl<'a> Scatter<'a> {
    /// Pairs in which either value is not finite are skipped.
    pub fn new(x: &'a [f64], y: &'a [f64]) -> Self {
        let length = x.len().min(y.len());
        Self {
            x: &x[..length],
            y: &y[..length],
            row: Box::new(|i| Some(i as u32)),
            flagged: None,
            selected: None,
            shrink: 1,
        }
    }

    /// Gives each point's row in the data, where that is not its index.
    pub fn rows(mut self, row: impl Fn(usize) -> usize + 'a) -> Self {
        self.row = Box::new(move |i| Some(row(i) as u32));
        self
    }

    pub(crate) fn anonymous(mut self) -> Self {
        self.row = Box::new(|_| None);
        self
    }

    pub fn flagged(mut self, flagged: impl Fn(usize) -> bool + 'a) -> Self {
        self.flagged = Some(Box::new(flagged));
        self
    }

    /// A row that must survive binning.
    pub fn selected(mut self, row: Option<usize>) -> Self {
        self.selected = row.map(|row| row as u32);
        self
    }

    /// Bins sooner and more coarsely, for a chart `times` smaller on each side than usual:
    /// a thumbnail, or a panel of a matrix.
    pub fn shrunk(mut self, times: usize) -> Self {
        self.shrink = times.clamp(1, 12);
        self
    }

    pub fn layer(self) -> Layer {
        Layer::new(Mark::Points(self.gather(self.x, self.y, |at| at)), Ink::Data)
    }

    /// One labelled series for each name; `group` gives a point's index into `names`.
    pub fn by_group(
        mut self,
        names: &[impl AsRef<str>],
        group: impl Fn(usize) -> usize,
    ) -> Vec<Layer> {
        let mut members = vec![Vec::new(); names.len()];
        for i in 0..self.x.len() {
            if let Some(members) = members.get_mut(group(i)) {
                members.push(i as u32);
            }
        }
        if self.x.len() > MAX_UNBINNED {
            // The groups share one cloud's budget.
            self.shrink = (self.shrink * (names.len().isqrt() + 1)).min(GRID.1);
        }
        let layer = |(index, (members, name)): (usize, (&Vec<u32>, &_))| {
            let own =
                |values: &[f64]| members.iter().map(|&i| values[i as usize]).collect::<Vec<_>>();
            let points = self.gather(&own(self.x), &own(self.y), |at| members[at] as usize);
            Layer::new(Mark::Points(points), Ink::Series(index)).label(AsRef::<str>::as_ref(name))
        };
        members.iter().zip(names).enumerate().map(layer).collect()
    }

    fn is_flagged(&self, i: usize) -> bool {
        self.flagged.as_ref().is_some_and(|flagged| flagged(i))
    }

    fn point(&self, i: usize) -> Point {
        Point {
            x: self.x[i],
            y: self.y[i],
            row: (self.row)(i),
            count: 1,
            flagged: self.is_flagged(i),
        }
    }

    /// `index` gives the place among all the points of each of these.
    fn gather(&self, x: &[f64], y: &[f64], index: impl Fn(usize) -> usize) -> Points {
        if x.len() <= MAX_UNBINNED / (self.shrink * self.shrink) {
            let shown = (0..x.len()).filter(|&at| x[at].is_finite() && y[at].is_finite());
            return Points { points: shown.map(|at| self.point(index(at))).collect(), cells: None };
        }
        let across = Cells::over(ends(x, y), GRID.0 / self.shrink);
        let up = Cells::over(ends(y, x), GRID.1 / self.shrink);
        let mut plain = Tally::new(across.count * up.count);
        let mut flagged = Tally::new(across.count * up.count);
        let mut apart = Vec::new();
        let mut cells = [0.0; RUN];
        for (start, (x, y)) in (0..).step_by(RUN).zip(x.chunks(RUN).zip(y.chunks(RUN))) {
            // On its own, this loop is vectorised. The last term is NaN unless both are finite.
            for ((cell, &x), &y) in cells.iter_mut().zip(x).zip(y) {
                *cell = up.place(y) * across.count as f64 + across.place(x) + (0.0 * x + 0.0 * y);
            }
            for (at, cell) in (start..).zip(&cells[..x.len()]).filter(|(_, cell)| !cell.is_nan()) {
                let (i, cell) = (index(at), whole(*cell));
                if self.selected.is_some() && (self.row)(i) == self.selected {
                    apart.push(self.point(i));
                } else if !self.is_flagged(i) {
                    plain.add(cell, i);
                } else if apart.len() < MAX_FLAGGED {
                    apart.push(self.point(i));
                } else {
                    flagged.add(cell, i);
                }
            }
        }
        let occupied = plain.0.iter().chain(&flagged.0).filter(|cell| cell.1 > 0);
        let representatives =
            occupied.map(|&(first, count)| Point { count, ..self.point(first as usize) });
        Points {
            points: representatives.chain(apart).collect(),
            cells: Some([across.origin_and_width(), up.origin_and_width()]),
        }
    }
}

/// The least and greatest of `values`, among the pairs in which both are finite.
fn ends(values: &[f64], partners: &[f64]) -> [f64; 4] {
    let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
    let mut widen = |lane: usize, value: f64, partner: f64| {
        // NaN unless both are finite, and NaN fails both comparisons.
        let value = value + (0.0 * value + 0.0 * partner);
        low[lane] = if value < low[lane] { value } else { low[lane] };
        high[lane] = if value > high[lane] { value } else { high[lane] };
    };
    let ((pairs, rest), (partner_pairs, partner_rest)) =
        (values.as_chunks::<2>(), partners.as_chunks::<2>());
    for (pair, partners) in pairs.iter().zip(partner_pairs) {
        (0..2).for_each(|lane| widen(lane, pair[lane], partners[lane]));
    }
    rest.iter().zip(partner_rest).for_each(|(&value, &partner)| widen(0, value, partner));
    [low[0], low[1], high[0], high[1]]
}

/// The first index and the number of points in each cell.
struct Tally(Vec<(u32, u32)>);

impl Tally {
    fn new(cells: usize) -> Self {
        Self(vec![(0, 0); cells])
    }

    fn add(&mut self, cell: usize, index: usize) {
        let (first, count) = &mut self.0[cell];
        if *count == 0 {
            *first = index as u32;
        }
        *count += 1;
    }
}

impl From<Scatter<'_>> for Layer {
    fn from(scatter: Scatter<'_>) -> Self {
        scatter.layer()
    }
}
