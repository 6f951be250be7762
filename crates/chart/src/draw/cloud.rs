//! Draws points: one marker each, or shaded cells where a cloud is binned.

use super::clip::Area;
use super::frame::{Frame, Hit};
use super::scene::{Scene, Shape};
use super::style::Marker;
use crate::{Ink, Point, Points};

/// Shades of density. With few of them, neighbouring cells merge into one rectangle.
const SHADES: f64 = 9.0;
/// A cell larger than this many pixels, as on a zoomed or log axis, is drawn as its case instead.
const LARGEST_CELL: f64 = 14.0;
const MANY_FLAGGED: usize = 300;

/// A marker's radius and opacity, which fall as more of them share the frame.
pub(super) fn marker_size(count: usize, area: &Area) -> (f64, f64) {
    let pixels_each = area.width() * area.height() / count.max(1) as f64;
    let roominess = ((libm::log10(pixels_each) - 1.4) / 2.2).clamp(0.0, 1.0);
    let largest = ((area.width() * area.height()).sqrt() / 50.0).clamp(1.8, 4.0);
    (1.5 + (largest - 1.5) * roominess, 0.4 + 0.42 * roominess)
}

/// Draws one layer's points and records the cases among them.
pub(super) fn draw(
    scene: &mut Scene,
    frame: &Frame,
    (cloud, ink): (&Points, Ink),
    (radius, opacity): (f64, f64),
    cases: &mut Vec<Hit>,
) {
    let theme = scene.style.theme;
    let colour = theme.ink(ink);
    let most = cloud.points.iter().map(|p| p.count).max().unwrap_or(1);
    let density = |point: &Point| libm::log(point.count.into()) / libm::log(most.max(20).into());
    // A few heaps, as discrete data make, show better as markers than as specks.
    let shaded = cloud.points.len() as f64 > frame.area.width() * frame.area.height() / 300.0;
    let mut run: Option<(Area, f64)> = None;
    let mut flagged = Vec::new();
    for point in &cloud.points {
        let pixel = frame.to_pixel((point.x, point.y));
        if !frame.contains(pixel) {
            continue;
        }
        cases.extend(point.row.map(|row| Hit {
            row: row as usize,
            count: point.count,
            flagged: point.flagged,
            data: (point.x, point.y),
            pixel,
        }));
        let cell = cloud.cells.filter(|_| shaded && point.count > 1);
        if point.flagged {
            flagged.push(pixel);
        } else if let Some(cell) = cell.and_then(|cells| cell_of(point, cells, frame)) {
            let shade = 0.3 + 0.7 * (density(point) * SHADES).round() / SHADES;
            match &mut run {
                Some((area, same))
                    if *same == shade && area.top == cell.top && area.right == cell.left =>
                {
                    area.right = cell.right;
                }
                _ => {
                    if let Some((area, shade)) = run.replace((cell, shade)) {
                        scene.rectangle(area, &frame.area, colour.faded(shade));
                    }
                }
            }
        } else {
            let weight = density(point);
            let opacity = match point.row {
                Some(_) => opacity + (1.0 - opacity) * weight,
                None => 1.0,
            };
            let radius = radius * (1.0 + 0.6 * weight);
            scene.marker(Marker::of(ink), pixel, radius, colour.faded(opacity));
        }
    }
    if let Some((area, shade)) = run {
        scene.rectangle(area, &frame.area, colour.faded(shade));
    }
    let warning = theme.ink(Ink::Warning);
    // Thousands of them at full strength would hide the cloud.
    let is_crowd = flagged.len() > MANY_FLAGGED;
    let (warning, growth) = if is_crowd { (warning.faded(0.45), -0.3) } else { (warning, 0.4) };
    for pixel in flagged {
        if let Ink::Series(_) = ink {
            // The marker keeps its group's shape and colour.
            scene.marker(Marker::of(ink), pixel, radius, colour);
            scene.add(Shape::Ring(pixel, radius + 3.0, 1.3), warning);
        } else {
            scene.marker(Marker::Diamond, pixel, radius + growth, warning);
        }
    }
}

fn cell_of(point: &Point, [across, up]: [(f64, f64); 2], frame: &Frame) -> Option<Area> {
    let edges = |value: f64, (origin, width): (f64, f64)| {
        let index = ((value - origin) / width).floor();
        (origin + index * width, origin + (index + 1.0) * width)
    };
    let ((left, right), (bottom, top)) = (edges(point.x, across), edges(point.y, up));
    let cell = Area::spanning(frame.to_pixel((left, bottom)), frame.to_pixel((right, top)));
    let fitting = |side: f64| side > 0.5 && side < LARGEST_CELL;
    (fitting(cell.width()) && fitting(cell.height())).then_some(cell)
}

/// Rings the selected case, if it is among these.
pub(super) fn highlight(scene: &mut Scene, cases: &[Hit]) {
    let (theme, selected) = (scene.style.theme, scene.style.selected);
    for hit in cases.iter().filter(|hit| Some(hit.row) == selected) {
        scene.add(Shape::Ring(hit.pixel, 7.5, 5.0), theme.background());
        scene.add(Shape::Ring(hit.pixel, 7.5, 2.0), theme.text());
        scene.add(Shape::Disc(hit.pixel, 3.5), theme.text());
    }
}
