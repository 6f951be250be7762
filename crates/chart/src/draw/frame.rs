//! Where things were drawn: pixels to data and back, and the case under the pointer.

use super::clip::{Area, Pixel};
use super::range::Range;

/// One pair of axes on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub(super) area: Area,
    pub(super) x: Range,
    pub(super) y: Range,
    /// Categories run from the top down.
    pub(super) y_downwards: bool,
}

impl Frame {
    pub fn to_pixel(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (self.pixel_x(x), self.pixel_y(y))
    }

    pub fn contains(&self, pixel: (f64, f64)) -> bool {
        self.area.contains(pixel)
    }

    /// The lowest and highest x shown. Give them to an axis to hold it still.
    pub fn x_range(&self) -> (f64, f64) {
        (self.x.value(0.0), self.x.value(1.0))
    }

    pub fn y_range(&self) -> (f64, f64) {
        (self.y.value(0.0), self.y.value(1.0))
    }

    pub(super) fn pixel_x(&self, x: f64) -> f64 {
        self.area.left + self.x.share(x) * self.area.width()
    }

    pub(super) fn pixel_y(&self, y: f64) -> f64 {
        let share = self.y.share(y);
        let down = if self.y_downwards { share } else { 1.0 - share };
        self.area.top + down * self.area.height()
    }
}

/// A case that is visible on a chart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Its row in the data, from 0.
    pub row: usize,
    /// How many cases it stands for.
    pub count: u32,
    pub flagged: bool,
    pub data: (f64, f64),
    pub pixel: (f64, f64),
}

/// The outcome of drawing, in CSS pixels from the chart's top left corner.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawn {
    /// One for each panel that holds something.
    pub frames: Vec<Frame>,
    pub cases: Vec<Hit>,
}

impl Drawn {
    /// The case nearest to a pixel, if one is within `reach` pixels of it.
    pub fn nearest(&self, (x, y): (f64, f64), reach: f64) -> Option<Hit> {
        let squared = |hit: &Hit| (hit.pixel.0 - x).powi(2) + (hit.pixel.1 - y).powi(2);
        let near = self.cases.iter().filter(|hit| squared(hit) <= reach * reach);
        near.min_by(|a, b| squared(a).total_cmp(&squared(b))).copied()
    }

    pub(super) fn enlarge(&mut self, scale: f64) {
        let enlarged = |(x, y): Pixel| (x * scale, y * scale);
        for frame in &mut self.frames {
            let [top_left, _, bottom_right, _] = frame.area.corners().map(enlarged);
            frame.area = Area::spanning(top_left, bottom_right);
        }
        for hit in &mut self.cases {
            hit.pixel = enlarged(hit.pixel);
        }
    }
}
