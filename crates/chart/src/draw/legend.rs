//! The legend. It has its own rows above the frame, so it never covers data.

use plotters_backend::text_anchor::HPos;

use super::clip::{Area, Pixel};
use super::marks::{BAR_OPACITY, WASH, heat_colour, stroke};
use super::range::Range;
use super::scene::{SMALL, Scene, Shape, Stroke, Text};
use super::style::{Colour, Marker, Theme};
use super::text;
use super::ticks::significant;
use crate::{Chart, Ink, Layer, Mark, Point};

const ROW: f64 = 18.0;
const SWATCH: f64 = 24.0;
const GAP: f64 = 14.0;

enum Swatch {
    Marker(Marker, Colour),
    Ring(Colour),
    Line(Stroke),
    Fill(Colour),
}

struct Entry {
    label: String,
    swatches: Vec<Swatch>,
}

impl Entry {
    fn indent(&self) -> f64 {
        let narrow = |swatch: &Swatch| matches!(swatch, Swatch::Marker(..) | Swatch::Ring(_));
        match &self.swatches[..] {
            [] => 0.0,
            swatches if swatches.iter().all(narrow) => 15.0,
            _ => SWATCH + 5.0,
        }
    }
}

fn swatch(layer: &Layer, theme: Theme) -> Swatch {
    let colour = theme.ink(layer.ink);
    match layer.mark {
        Mark::Points(_) | Mark::Stems(_) => Swatch::Marker(Marker::of(layer.ink), colour),
        Mark::Bars(_) => Swatch::Fill(colour.faded(BAR_OPACITY)),
        Mark::Band(_) if !layer.dashed => Swatch::Fill(colour.faded(WASH * 1.3)),
        Mark::Rectangles(_) | Mark::Polygon(_) | Mark::Boxes(_) => {
            Swatch::Fill(colour.faded(WASH * 1.3))
        }
        _ => Swatch::Line(stroke(layer, theme)),
    }
}

fn points(layer: &Layer) -> &[Point] {
    match &layer.mark {
        Mark::Points(cloud) => &cloud.points,
        _ => &[],
    }
}

fn entries(chart: &Chart, (x, y): (Range, Range), theme: Theme) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut add = |label: &str, swatch: Option<Swatch>| {
        match entries.iter_mut().rev().take(64).find(|entry| entry.label == label) {
            Some(entry) if entry.swatches.len() < 3 => entry.swatches.extend(swatch),
            Some(_) => {}
            None => {
                entries.push(Entry { label: label.into(), swatches: swatch.into_iter().collect() })
            }
        };
    };
    // First, so that it is never among the entries for which there is no room.
    let all_points = || chart.layers.iter().filter(|l| !l.backdrop).flat_map(points);
    let outside = all_points().filter(|point| !x.holds(point.x) || !y.holds(point.y));
    match outside.map(|point| point.count).sum() {
        0 => {}
        1 => add("1 point is off the axes", None),
        count => add(&format!("{} points are off the axes", significant(count.into(), 1)), None),
    }
    if (chart.x.log && !x.log) || (chart.y.log && !y.log) {
        add("A log axis needs positive numbers", None);
    }
    for layer in &chart.layers {
        if let Some(label) = &layer.label {
            add(label, Some(swatch(layer, theme)));
        }
        if let Mark::Heat(heat) = &layer.mark {
            for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
                let value = heat.range.0 * (1.0 - share) + heat.range.1 * share;
                let fill = Swatch::Fill(heat_colour(heat, value, theme));
                add(&significant(value, 2), Some(fill));
            }
        }
    }
    let has_flagged = |layer: &&Layer| points(layer).iter().any(|point| point.flagged);
    if let Some(layer) = chart.layers.iter().find(has_flagged) {
        let warning = theme.ink(Ink::Warning);
        let swatch = match layer.ink {
            Ink::Series(_) => Swatch::Ring(warning),
            _ => Swatch::Marker(Marker::Diamond, warning),
        };
        add("Flagged", Some(swatch));
    }
    entries
}

/// Draws the legend along the top of `area`, and returns the height that it took.
pub(super) fn draw(scene: &mut Scene, chart: &Chart, ranges: (Range, Range), area: &Area) -> f64 {
    let theme = scene.style.theme;
    let entries = entries(chart, ranges, theme);
    let last_row = (area.height() / 4.0 / ROW).clamp(1.0, 4.0).floor() - 1.0;
    let more_width = text::width("+ 000 more", SMALL);
    let (mut x, mut row) = (area.left, 0.0);
    for (i, entry) in entries.iter().enumerate() {
        let room = area.width() - entry.indent();
        let width = entry.indent() + text::width(&entry.label, SMALL).min(room);
        if x + width > area.right && x > area.left && row < last_row {
            (x, row) = (area.left, row + 1.0);
        }
        let y = area.top + (row + 0.5) * ROW;
        let reserved = if row == last_row && i + 1 < entries.len() { more_width } else { 0.0 };
        if x + width + reserved > area.right && x > area.left {
            let more = format!("+ {} more", entries.len() - i);
            scene.text(Text::new(&more, (x, y), HPos::Left, SMALL, area.right - x), theme.muted());
            break;
        }
        for swatch in &entry.swatches {
            draw_swatch(scene, swatch, (x + (entry.indent() - 5.0) / 2.0, y), area);
        }
        let label = Text::new(&entry.label, (x + entry.indent(), y), HPos::Left, SMALL, room);
        let notice = entry.swatches.is_empty();
        scene.text(label, if notice { theme.ink(Ink::Warning) } else { theme.muted() });
        x += width + GAP;
    }
    if entries.is_empty() { 0.0 } else { (row + 1.0) * ROW + 2.0 }
}

fn draw_swatch(scene: &mut Scene, swatch: &Swatch, (x, y): Pixel, area: &Area) {
    let (left, right) = (x - SWATCH / 2.0, x + SWATCH / 2.0);
    match *swatch {
        Swatch::Marker(marker, colour) => scene.marker(marker, (x, y), 3.8, colour),
        Swatch::Ring(colour) => scene.add(Shape::Ring((x, y), 5.0, 1.3), colour),
        Swatch::Line(stroke) => scene.line(&[(left, y), (right, y)], area, stroke),
        Swatch::Fill(colour) => {
            scene.rectangle(Area::spanning((left, y - 5.0), (right, y + 5.0)), area, colour);
        }
    }
}
