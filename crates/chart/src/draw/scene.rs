//! A list of plain shapes, in pixels before the style's scale is applied.

use plotters_backend::text_anchor::HPos;

use super::clip::{Area, Pixel, dash};
use super::style::{Colour, Marker, Style};
use super::text;

/// The size of tick labels and legends.
pub(super) const SMALL: f64 = 12.0;

const SMALLEST_TYPE: f64 = 10.0;

pub(super) enum Shape {
    /// Its edges are moved onto whole device pixels, to keep them sharp.
    Rectangle(Area),
    Polygon(Vec<Pixel>),
    Line(Vec<Pixel>, f64),
    Disc(Pixel, f64),
    Ring(Pixel, f64, f64),
    Text(Text),
}

/// One line of text, centred on `at` from top to bottom.
pub(super) struct Text {
    pub content: String,
    pub at: Pixel,
    pub align: HPos,
    pub size: f64,
    pub bold: bool,
    /// Read from the bottom up.
    pub turned: bool,
}

impl Text {
    pub fn new(content: &str, at: Pixel, align: HPos, size: f64, room: f64) -> Self {
        Self {
            content: text::fit(content, size, room),
            at,
            align,
            size,
            bold: false,
            turned: false,
        }
    }

    /// Centred text that is set smaller before it is cut short.
    pub fn squeezed(content: &str, at: Pixel, size: f64, room: f64) -> Self {
        let fitting = (room / text::width(content, 1.0)).floor();
        Self::new(content, at, HPos::Center, fitting.clamp(SMALLEST_TYPE, size), room)
    }

    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub fn turned(self) -> Self {
        Self { turned: true, ..self }
    }

    pub fn bounds(&self) -> Area {
        let length = text::width(&self.content, self.size);
        let start = match self.align {
            HPos::Left => 0.0,
            HPos::Center => -length / 2.0,
            HPos::Right => -length,
        };
        let ((x, y), half) = (self.at, self.size / 2.0);
        if self.turned {
            Area::spanning((x - half, y - start), (x + half, y - start - length))
        } else {
            Area::spanning((x + start, y - half), (x + start + length, y + half))
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub colour: Colour,
    pub width: f64,
    pub dashes: &'static [f64],
}

impl Stroke {
    pub fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashes: &[] }
    }
}

pub(super) struct Scene {
    pub style: Style,
    pub shapes: Vec<(Shape, Colour)>,
}

impl Scene {
    pub fn add(&mut self, shape: Shape, colour: Colour) {
        self.shapes.push((shape, colour));
    }

    pub fn text(&mut self, text: Text, colour: Colour) {
        if !text.content.is_empty() {
            self.add(Shape::Text(text), colour);
        }
    }

    /// A sharp horizontal or vertical line, one pixel thick.
    pub fn hairline(&mut self, from: Pixel, to: Pixel, colour: Colour) {
        let area = Area::spanning(from, to).inset(-0.5, -0.5);
        self.add(Shape::Rectangle(area), colour);
    }

    pub fn line(&mut self, line: &[Pixel], within: &Area, stroke: Stroke) {
        for piece in within.clip_line(line) {
            let strokes = match stroke.dashes {
                [] => vec![piece],
                pattern => dash(&piece, pattern),
            };
            for points in strokes {
                self.add(Shape::Line(points, stroke.width), stroke.colour);
            }
        }
    }

    pub fn rectangle(&mut self, area: Area, within: &Area, colour: Colour) {
        if let Some(visible) = area.intersection(within) {
            self.add(Shape::Rectangle(visible), colour);
        }
    }

    pub fn polygon(&mut self, corners: Vec<Pixel>, within: &Area, colour: Colour) {
        let corners = within.clip_polygon(corners);
        if corners.len() > 2 {
            self.add(Shape::Polygon(corners), colour);
        }
    }

    pub fn marker(&mut self, marker: Marker, at: Pixel, radius: f64, colour: Colour) {
        let place = |&(x, y): &Pixel| (at.0 + x * radius, at.1 + y * radius);
        let shape = match marker.corners() {
            [] => Shape::Disc(at, radius),
            corners => Shape::Polygon(corners.iter().map(place).collect()),
        };
        self.add(shape, colour);
    }
}
