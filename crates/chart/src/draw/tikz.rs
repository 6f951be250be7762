//! A chart as a TikZ picture, so that a LaTeX report needs no other file.

use std::collections::BTreeSet;

use plotters_backend::text_anchor::HPos;

use super::clip::Pixel;
use super::layout::lay_out;
use super::scene::Shape;
use super::style::Style;
use crate::Chart;

/// Points to a pixel.
const POINTS: f64 = 0.72;

/// `escape` turns plain text into LaTeX.
pub fn to_tikz(chart: &Chart, size: (f64, f64), escape: impl Fn(&str) -> String) -> String {
    let (scene, _) = lay_out(chart, size, &Style { opaque: false, ..Style::default() });
    let place = |&(x, y): &Pixel| format!("({x:.1},{y:.1})");
    let path = |points: &[Pixel]| points.iter().map(place).collect::<Vec<_>>().join("--\n");
    let pen = |width: f64| format!("line width={:.2}pt", width * POINTS);
    let mut picture =
        format!("\\begin{{tikzpicture}}[x={POINTS}pt,y=-{POINTS}pt,line join=round]\n");
    for rgb in scene.shapes.iter().map(|shape| shape.1.rgb).collect::<BTreeSet<_>>() {
        picture += &format!("\\definecolor{{c{rgb:06x}}}{{HTML}}{{{rgb:06X}}}\n");
    }
    picture += &format!("\\useasboundingbox (0,0) rectangle {};\n", place(&size));
    for (shape, colour) in &scene.shapes {
        let ink = format!("c{:06x},opacity={:.2}", colour.rgb, colour.alpha);
        picture += &match shape {
            Shape::Rectangle(area) => {
                let [from, _, to, _] = area.corners().map(|corner| place(&corner));
                format!("\\fill[{ink}]{from} rectangle {to};\n")
            }
            Shape::Polygon(corners) => format!("\\fill[{ink}]{}--cycle;\n", path(corners)),
            Shape::Line(points, width) => {
                format!("\\draw[{ink},{}]{};\n", pen(*width), path(points))
            }
            Shape::Disc(at, radius) => {
                format!("\\fill[{ink}]{} circle ({radius:.1});\n", place(at))
            }
            Shape::Ring(at, radius, width) => {
                format!("\\draw[{ink},{}]{} circle ({radius:.1});\n", pen(*width), place(at))
            }
            Shape::Text(text) => {
                let anchor = match text.align {
                    HPos::Left => "mid west",
                    HPos::Center => "mid",
                    HPos::Right => "mid east",
                };
                format!(
                    "\\node[{ink},inner sep=0,anchor={anchor},rotate={},\
                     font=\\sffamily{}\\fontsize{{{:.1}}}{{10}}\\selectfont] at {}{{{}}};\n",
                    if text.turned { 90 } else { 0 },
                    if text.bold { "\\bfseries" } else { "" },
                    text.size * POINTS,
                    place(&text.at),
                    escape(&text.content),
                )
            }
        };
    }
    picture + "\\end{tikzpicture}"
}
