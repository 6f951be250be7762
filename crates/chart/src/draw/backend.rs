//! Hands a scene to a plotters backend, such as that for SVG.

use std::convert::Infallible;

use plotters_backend::text_anchor::{Pos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontFamily, FontStyle, FontTransform,
};

use super::clip::Pixel;
use super::layout::lay_out;
use super::scene::{Scene, Shape, Text};
use super::style::{Colour, Style};
use super::text;
use crate::Chart;

/// Backends take whole coordinates, which makes a gentle slope a staircase. So they are given this
/// many units to a pixel, and the picture is scaled down.
pub(super) const UNITS: f64 = 10.0;
/// plotters-svg divides every font size by this.
const SVG_FONT_DIVISOR: f64 = 1.24;

/// The chart as an SVG element, which is also a complete SVG file.
pub fn to_svg(chart: &Chart, (width, height): (f64, f64), style: &Style) -> String {
    let (scene, _) = lay_out(chart, (width, height), style);
    let units = ((width * UNITS) as u32, (height * UNITS) as u32);
    let mut drawing = String::new();
    let mut backend = plotters_svg::SVGBackend::with_string(&mut drawing, units);
    // Only a backend that writes to a file can fail.
    let _ = replay(&scene, &mut backend, 1.0, SVG_FONT_DIVISOR);
    drop(backend);
    // The opening tag is replaced, to scale the picture and to name it for screen readers.
    let body = drawing.split_once('\n').map_or("", |(_, body)| body);
    let escape = |words: &str| {
        let printable = text::fit(words, 1.0, f64::INFINITY);
        let escaped = printable.replace('&', "&amp;").replace('<', "&lt;");
        escaped.replace('>', "&gt;")
    };
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
         viewBox=\"0 0 {} {}\" stroke-linejoin=\"round\" role=\"img\">\n\
         <title>{}</title>\n<desc>{}</desc>\n{}",
        units.0,
        units.1,
        escape(&chart.title),
        escape(&chart.description),
        body.replace("<rect ", "<rect shape-rendering=\"crispEdges\" "),
    )
}

pub(super) fn replay<B: DrawingBackend>(
    scene: &Scene,
    backend: &mut B,
    pixel_ratio: f64,
    font_factor: f64,
) -> Result<(), DrawingErrorKind<B::ErrorType>> {
    let zoom = scene.style.scale * pixel_ratio;
    let units = |length: f64| (length * zoom * UNITS).round() as i32;
    let place = |&(x, y): &Pixel| (units(x), units(y));
    let snapped = |from: f64, to: f64| {
        let start = (from * zoom).round();
        let end = (to * zoom).round().max(start + 1.0);
        ((start * UNITS) as i32, (end * UNITS) as i32)
    };
    for (shape, colour) in &scene.shapes {
        let pen = |width: f64| Pen(*colour, units(width) as u32);
        match shape {
            Shape::Rectangle(area) => {
                let (left, right) = snapped(area.left, area.right);
                let (top, bottom) = snapped(area.top, area.bottom);
                backend.draw_rect((left, top), (right, bottom), &pen(0.0), true)
            }
            Shape::Polygon(corners) => backend.fill_polygon(corners.iter().map(place), &pen(0.0)),
            Shape::Line(points, width) => backend.draw_path(points.iter().map(place), &pen(*width)),
            Shape::Disc(at, radius) => {
                backend.draw_circle(place(at), units(*radius) as u32, &pen(0.0), true)
            }
            Shape::Ring(at, radius, width) => {
                backend.draw_circle(place(at), units(*radius) as u32, &pen(*width), false)
            }
            Shape::Text(text) => {
                let font = Font(text, *colour, f64::from(units(text.size)) * font_factor);
                backend.draw_text(&text.content, &font, place(&text.at))
            }
        }?;
    }
    backend.present()
}

impl From<Colour> for BackendColor {
    fn from(colour: Colour) -> Self {
        let [_, red, green, blue] = colour.rgb.to_be_bytes();
        Self { alpha: (colour.alpha * 100.0).round() / 100.0, rgb: (red, green, blue) }
    }
}

/// A colour and a line width.
struct Pen(Colour, u32);

impl BackendStyle for Pen {
    fn color(&self) -> BackendColor {
        self.0.into()
    }

    fn stroke_width(&self) -> u32 {
        self.1
    }
}

/// A text's style, with its colour and its size in the backend's units.
struct Font<'a>(&'a Text, Colour, f64);

impl BackendTextStyle for Font<'_> {
    type FontError = Infallible;

    fn color(&self) -> BackendColor {
        self.1.into()
    }

    fn size(&self) -> f64 {
        self.2
    }

    fn transform(&self) -> FontTransform {
        if self.0.turned { FontTransform::Rotate270 } else { FontTransform::None }
    }

    fn style(&self) -> FontStyle {
        if self.0.bold { FontStyle::Bold } else { FontStyle::Normal }
    }

    fn anchor(&self) -> Pos {
        Pos::new(self.0.align, VPos::Center)
    }

    fn family(&self) -> FontFamily<'_> {
        FontFamily::Name(text::FONT)
    }

    fn layout_box(&self, content: &str) -> Result<(BackendCoord, BackendCoord), Infallible> {
        Ok(((0, 0), (text::width(content, self.2) as i32, self.2 as i32)))
    }

    /// Only bitmap backends ask for glyphs; both of ours set text themselves.
    fn draw<E, F: FnMut(i32, i32, BackendColor) -> Result<(), E>>(
        &self,
        _: &str,
        _: BackendCoord,
        _: F,
    ) -> Result<Result<(), E>, Infallible> {
        Ok(Ok(()))
    }
}
