//! Clouds of cases, binned when they are too many to draw one by one.

use serde::{Deserialize, Serialize};

use crate::thin::Cells;
use crate::{Ink, Layer, Mark};

/// Clouds up to this size are kept whole.
const MAX_UNBINNED: usize = 5000;
/// The cells across and up a binned cloud.
const GRID: (usize, usize) = (168, 112);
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
        Layer::new(Mark::Points(self.gather(0..self.x.len())), Ink::Data)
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
            let points = self.gather(members.iter().map(|&i| i as usize));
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

    fn gather(&self, indices: impl ExactSizeIterator<Item = usize> + Clone) -> Points {
        let small = indices.len() <= MAX_UNBINNED / (self.shrink * self.shrink);
        let indices = indices.filter(|&i| self.x[i].is_finite() && self.y[i].is_finite());
        if small {
            let points = indices.map(|i| self.point(i)).collect();
            return Points { points, cells: None };
        }
        let widen = |[low, high]: [f64; 2], v: f64| {
            [if v < low { v } else { low }, if v > high { v } else { high }]
        };
        let empty = [f64::INFINITY, f64::NEG_INFINITY];
        let (x_ends, y_ends) = indices
            .clone()
            .fold((empty, empty), |(x, y), i| (widen(x, self.x[i]), widen(y, self.y[i])));
        let across = Cells::over(x_ends, GRID.0 / self.shrink);
        let up = Cells::over(y_ends, GRID.1 / self.shrink);
        let mut plain = Tally::new(across.count * up.count);
        let mut flagged = Tally::new(across.count * up.count);
        let mut apart = Vec::new();
        for i in indices {
            let cell = up.index(self.y[i]) * across.count + across.index(self.x[i]);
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
        let occupied = plain.0.iter().chain(&flagged.0).filter(|cell| cell.1 > 0);
        let representatives =
            occupied.map(|&(first, count)| Point { count, ..self.point(first as usize) });
        Points {
            points: representatives.chain(apart).collect(),
            cells: Some([across.origin_and_width(), up.origin_and_width()]),
        }
    }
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
