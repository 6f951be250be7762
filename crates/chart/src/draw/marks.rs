//! Draws a chart's layers inside its frame.

use plotters_backend::text_anchor::HPos;

use super::clip::{Area, Pixel};
use super::cloud;
use super::frame::{Drawn, Frame};
use super::scene::{SMALL, Scene, Shape, Stroke, Text};
use super::style::{Colour, Marker, Theme, dashes};
use super::text;
use crate::{BoxPlot, Heat, Ink, Layer, Mark, Span};

/// The opacity of bands and other filled shapes that lie beneath the data.
pub(super) const WASH: f64 = 0.17;
pub(super) const BAR_OPACITY: f64 = 0.7;

/// How a layer's lines look, on the chart and in its legend.
pub(super) fn stroke(layer: &Layer, theme: Theme) -> Stroke {
    let curve = matches!(layer.mark, Mark::Line(_));
    let width = match (&layer.mark, layer.ink) {
        (Mark::Line(points), _) if points.len() > 1000 => 1.0,
        (Mark::Line(_), Ink::Fit | Ink::Series(_)) if !layer.dashed => 2.2,
        (Mark::Intervals(spans), _) if spans.len() <= 40 => 1.7,
        (Mark::Rectangles(_) | Mark::Polygon(_), _) => 0.8,
        _ => 1.25,
    };
    let ink = if curve { layer.ink } else { Ink::Data };
    Stroke { colour: theme.ink(layer.ink), width, dashes: dashes(ink, layer.dashed) }
}

/// A heat map's colour for a value.
pub(super) fn heat_colour(heat: &Heat, value: f64, theme: Theme) -> Colour {
    let (low, high) = heat.range;
    let (ink, strength) = if value < 0.0 && high > 0.0 {
        (Ink::Fit, value / low)
    } else if low < 0.0 && high > 0.0 {
        (Ink::Data, value / high)
    } else {
        (Ink::Data, (value - low) / (high - low))
    };
    let strength = if strength > 0.0 { strength.min(1.0) } else { 0.0 };
    // Capped, so that the text on the strongest cell can still be read.
    let most = if theme == Theme::Light { 0.7 } else { 0.5 };
    theme.ink(ink).faded(0.04 + most * strength)
}

pub(super) fn draw(scene: &mut Scene, frame: &Frame, layers: &[Layer], drawn: &mut Drawn) {
    let count = |layer: &Layer| match &layer.mark {
        Mark::Points(cloud) => cloud.points.len(),
        _ => 0,
    };
    let crowd = layers.iter().map(count).sum();
    let depth = |layer: &Layer| match layer.mark {
        Mark::Band(_) if !layer.dashed => 0,
        Mark::Heat(_) | Mark::Bars(_) | Mark::Polygon(_) | Mark::Rectangles(_) => 0,
        Mark::Labels(_) => 2,
        _ => 1,
    };
    let first_case = drawn.cases.len();
    let mut painter = Painter { theme: scene.style.theme, scene, frame, labelled: Vec::new() };
    for level in 0..3 {
        for layer in layers.iter().filter(|layer| depth(layer) == level) {
            if let Mark::Points(points) = &layer.mark {
                // A few markers over a cloud, such as a prediction, keep their full size.
                let marks =
                    points.points.len() < 10 && points.points.iter().all(|p| p.row.is_none());
                let size = cloud::marker_size(if marks { 1 } else { crowd }, &frame.area);
                cloud::draw(painter.scene, frame, (points, layer.ink), size, &mut drawn.cases);
            } else {
                painter.layer(layer);
            }
        }
    }
    cloud::highlight(scene, &drawn.cases[first_case..]);
    drawn.frames.push(*frame);
}

struct Painter<'a> {
    scene: &'a mut Scene,
    frame: &'a Frame,
    theme: Theme,
    /// The room taken by labels so far.
    labelled: Vec<Area>,
}

impl Painter<'_> {
    fn layer(&mut self, layer: &Layer) {
        let stroke = stroke(layer, self.theme);
        let area = self.frame.area;
        match &layer.mark {
            Mark::Points(_) => {}
            Mark::Line(points) => self.line(points.iter().copied(), stroke),
            Mark::Band(edges) if layer.dashed => {
                self.line(edges.iter().map(|edge| (edge.0, edge.1)), stroke);
                self.line(edges.iter().map(|edge| (edge.0, edge.2)), stroke);
            }
            Mark::Band(edges) => self.band(edges, stroke.colour.faded(WASH)),
            Mark::HorizontalRule(y) => {
                let y = self.frame.pixel_y(*y);
                self.scene.line(&[(area.left, y), (area.right, y)], &area, stroke);
            }
            Mark::VerticalRule(x) => {
                let x = self.frame.pixel_x(*x);
                self.scene.line(&[(x, area.top), (x, area.bottom)], &area, stroke);
            }
            Mark::Bars(bars) => {
                for bar in self.areas(bars) {
                    let gap = if bar.width() > 4.0 { 0.5 } else { 0.0 };
                    let colour = stroke.colour.faded(BAR_OPACITY);
                    self.scene.rectangle(bar.inset(gap, 0.0), &area, colour);
                }
            }
            Mark::Rectangles(spans) => {
                for rectangle in self.areas(spans) {
                    self.outlined(rectangle.corners().to_vec(), stroke);
                }
            }
            Mark::Polygon(corners) => {
                let corners = corners.iter().map(|&corner| self.frame.to_pixel(corner));
                self.outlined(corners.filter(is_placed).collect(), stroke);
            }
            Mark::Segments(spans) => spans.iter().for_each(|&span| self.line(span, stroke)),
            Mark::Intervals(spans) => spans.iter().for_each(|&span| self.interval(span, stroke)),
            Mark::Stems(tips) => {
                let room = area.width() / tips.len() as f64;
                for &(x, y) in tips {
                    let width = (room / 4.0).clamp(1.0, 2.0);
                    self.interval_body([(x, 0.0), (x, y)], Stroke { width, ..stroke });
                    self.dot((x, y), (room / 3.0).clamp(1.0, 3.5), stroke.colour);
                }
            }
            Mark::Boxes(boxes) => boxes.iter().for_each(|plot| self.box_plot(plot, stroke)),
            Mark::Heat(heat) => self.heat(heat),
            Mark::Labels(labels) if !self.scene.style.compact => {
                let colour = match layer.ink {
                    Ink::Reference => self.theme.text(),
                    _ => stroke.colour,
                };
                for (x, y, words) in labels {
                    self.label(self.frame.to_pixel((*x, *y)), words, colour);
                }
            }
            Mark::Labels(_) => {}
        }
    }

    fn areas(&self, spans: &[Span]) -> Vec<Area> {
        let corners = spans.iter().map(|span| span.map(|p| self.frame.to_pixel(p)));
        let placed = corners.filter(|corners| corners.iter().all(is_placed));
        placed.map(|[a, b]| Area::spanning(a, b)).collect()
    }

    /// A line that breaks at what a log axis cannot show.
    fn line(&mut self, points: impl IntoIterator<Item = (f64, f64)>, stroke: Stroke) {
        let frame = self.frame;
        let place = |(x, y): (f64, f64)| {
            let hidden = (frame.x.log && x <= 0.0) || (frame.y.log && y <= 0.0);
            frame.to_pixel((if hidden { f64::NAN } else { x }, y))
        };
        let line: Vec<Pixel> = points.into_iter().map(place).collect();
        self.scene.line(&line, &frame.area, stroke);
    }

    fn dot(&mut self, at: (f64, f64), radius: f64, colour: Colour) {
        let pixel = self.frame.to_pixel(at);
        if self.frame.contains(pixel) {
            self.scene.marker(Marker::Circle, pixel, radius, colour);
        }
    }

    fn band(&mut self, edges: &[(f64, f64, f64)], colour: Colour) {
        let broken =
            |&(x, low, high): &(f64, f64, f64)| ![x, low, high].iter().all(|v| v.is_finite());
        for piece in edges.split(broken) {
            let lower = piece.iter().map(|edge| (edge.0, edge.1));
            let upper = piece.iter().rev().map(|edge| (edge.0, edge.2));
            let corners = lower.chain(upper).map(|corner| self.frame.to_pixel(corner));
            self.scene.polygon(corners.collect(), &self.frame.area, colour);
        }
    }

    fn outlined(&mut self, mut corners: Vec<Pixel>, stroke: Stroke) {
        let area = &self.frame.area;
        self.scene.polygon(corners.clone(), area, stroke.colour.faded(WASH));
        corners.extend(corners.first().copied());
        self.scene.line(&corners, area, stroke);
    }

    /// A segment that runs to the edge of a log axis where it passes zero.
    fn interval_body(&mut self, span: Span, stroke: Stroke) -> [Pixel; 2] {
        let ends = span.map(|end| self.frame.to_pixel(end));
        self.scene.line(&ends, &self.frame.area, stroke);
        ends
    }

    fn interval(&mut self, span: Span, stroke: Stroke) {
        let ends = self.interval_body(span, stroke);
        let (across, down) = if ends[0].0 == ends[1].0 { (3.5, 0.0) } else { (0.0, 3.5) };
        for (x, y) in ends {
            let cap = [(x - across, y - down), (x + across, y + down)];
            self.scene.line(&cap, &self.frame.area, stroke);
        }
    }

    fn box_plot(&mut self, plot: &BoxPlot, stroke: Stroke) {
        let frame = self.frame;
        let x = frame.pixel_x(plot.at);
        let half = ((frame.pixel_x(plot.at + 1.0) - x) * 0.3).min(36.0);
        let [lower, median, upper] = plot.quartiles.map(|value| frame.pixel_y(value));
        let body = Area::spanning((x - half, lower), (x + half, upper));
        self.outlined(body.corners().to_vec(), stroke);
        let bold = Stroke::solid(stroke.colour, 2.6);
        self.scene.line(&[(x - half, median), (x + half, median)], &frame.area, bold);
        for (from, to) in [(lower, plot.whiskers.0), (upper, plot.whiskers.1)] {
            let to = frame.pixel_y(to);
            self.scene.line(&[(x, from), (x, to)], &frame.area, stroke);
            let cap = [(x - half / 2.5, to), (x + half / 2.5, to)];
            self.scene.line(&cap, &frame.area, stroke);
        }
        for &value in &plot.outliers {
            self.dot((plot.at, value), 2.8, stroke.colour.faded(0.75));
        }
    }

    fn heat(&mut self, heat: &Heat) {
        let columns = heat.columns.max(1);
        for (i, &value) in heat.values.iter().enumerate().filter(|cell| cell.1.is_finite()) {
            let (x, y) = ((i % columns) as f64, (i / columns) as f64);
            let [a, b] = [-0.5, 0.5].map(|half| self.frame.to_pixel((x + half, y + half)));
            let cell = Area::spanning(a, b);
            let gap = if cell.height() > 8.0 { 0.5 } else { 0.0 };
            let colour = heat_colour(heat, value, self.theme);
            self.scene.add(Shape::Rectangle(cell.inset(gap, gap)), colour);
            if cell.height() >= SMALL + 2.0 && cell.width() >= 36.0 && !self.scene.style.compact {
                let number = format!("{value:.2}").replace("-0.00", "0.00").replace('-', "−");
                let label = Text::new(&number, cell.centre(), HPos::Center, SMALL, cell.width());
                self.scene.text(label, self.theme.text());
            }
        }
    }

    /// Puts a label on the first side of its point that is free, or leaves it out.
    fn label(&mut self, (x, y): Pixel, words: &str, colour: Colour) {
        let area = self.frame.area;
        let room = text::width(words, SMALL).min(area.width() / 2.0);
        let sides = [
            ((x + 8.0, y), HPos::Left),
            ((x - 8.0, y), HPos::Right),
            ((x, y - 13.0), HPos::Center),
            ((x, y + 13.0), HPos::Center),
        ];
        let free = |label: &Text| {
            let bounds = label.bounds();
            bounds.corners().iter().all(|&corner| area.contains(corner))
                && (self.labelled.iter()).all(|taken| taken.intersection(&bounds).is_none())
        };
        let mut choices =
            (sides.into_iter()).map(|(at, align)| Text::new(words, at, align, SMALL, room));
        if let Some(label) = choices.find(free).filter(|_| area.contains((x, y))) {
            self.labelled.push(label.bounds());
            self.scene.text(label, colour);
        }
    }
}

fn is_placed(pixel: &Pixel) -> bool {
    !(pixel.0 + pixel.1).is_nan()
}
