//! Clouds of cases, binned when they are too many to draw one by one.

use serde::{Deserialize, Serialize};
use wide::f64x2;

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
    /// Each point's score, if there are any, and the size past which it is flagged.
    flagging: (&'a [f64], f64),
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
            flagging: (&[], 0.0),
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

    /// Flags the points whose scores are further than `limit` from zero.
    pub fn flagged(self, scores: &'a [f64], limit: f64) -> Self {
        Self { flagging: (scores, limit), ..self }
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
        let (scores, limit) = self.flagging;
        scores.get(i).is_some_and(|score| score.abs() > limit)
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
        let [x_ends, y_ends] = ends(x, y);
        let across = Cells::over(x_ends, GRID.0 / self.shrink);
        let up = Cells::over(y_ends, GRID.1 / self.shrink);
        let mut plain = Tally::new(across.count * up.count);
        let mut flagged = Tally::new(across.count * up.count);
        let mut apart = Vec::new();
        let mut cells = [[0.0; 2]; RUN / 2];
        for (start, (x, y)) in (0..).step_by(RUN).zip(x.chunks(RUN).zip(y.chunks(RUN))) {
            let mut cell = cells.iter_mut();
            in_twos(x, y, |x, y| {
                let place = up.places(y) * across.count as f64 + across.places(x);
                *cell.next().expect("a run fits") = (place + nan_unless_finite(x, y)).to_array();
            });
            let cells = cells.as_flattened();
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

/// Visits the points two at a time; an odd last one is given twice.
#[inline]
fn in_twos(x: &[f64], y: &[f64], mut visit: impl FnMut(f64x2, f64x2)) {
    let ((x, last_x), (y, last_y)) = (x.as_chunks::<2>(), y.as_chunks::<2>());
    x.iter().zip(y).for_each(|(&x, &y)| visit(x.into(), y.into()));
    last_x.iter().zip(last_y).for_each(|(&x, &y)| visit(x.into(), y.into()));
}

/// Zero where both are finite.
#[inline]
fn nan_unless_finite(x: f64x2, y: f64x2) -> f64x2 {
    x * 0.0 + y * 0.0
}

/// Values that include the least and the greatest x, and likewise y, of the finite points.
fn ends(x: &[f64], y: &[f64]) -> [Vec<f64>; 2] {
    let mut ends = [[f64::INFINITY, f64::NEG_INFINITY].map(f64x2::splat); 2];
    in_twos(x, y, |x, y| {
        for ([low, high], value) in ends.iter_mut().zip([x, y]) {
            // NaN fails both comparisons.
            let value = value + nan_unless_finite(x, y);
            *low = value.simd_lt(*low).select(value, *low);
            *high = high.simd_lt(value).select(value, *high);
        }
    });
    ends.map(|ends| ends.map(f64x2::to_array).concat())
}

/// The first index and the number of points in each cell.
struct Tally(Vec<(u32, u32)>);

impl Tally {
    fn new(cells: usize) -> Self {
        Self(vec![(u32::MAX, 0); cells])
    }

    fn add(&mut self, cell: usize, index: usize) {
        let (first, count) = &mut self.0[cell];
        *first = (*first).min(index as u32);
        *count += 1;
    }
}

impl From<Scatter<'_>> for Layer {
    fn from(scatter: Scatter<'_>) -> Self {
        scatter.layer()
    }
}
