//! Colours, marker shapes and dashes.

use crate::Ink;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

/// How a chart is shown. The default suits a figure that stands alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub theme: Theme,
    /// Enlarges text, lines and markers together, as for a projector.
    pub scale: f64,
    /// A thumbnail: the marks alone, with no text.
    pub compact: bool,
    /// Whether the title is drawn, as opposed to being set beside the chart.
    pub title: bool,
    /// Whether the background is painted.
    pub opaque: bool,
    /// The row to ring.
    pub selected: Option<usize>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            theme: Theme::Light,
            scale: 1.0,
            compact: false,
            title: true,
            opaque: true,
            selected: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Colour {
    pub rgb: u32,
    pub alpha: f64,
}

impl Colour {
    pub fn faded(self, by: f64) -> Self {
        Self { alpha: self.alpha * by, ..self }
    }
}

/// Okabe and Ito's hues, which those with any common colour blindness can tell apart, darkened or
/// lightened to a contrast of at least 3:1 with each theme's background.
const SERIES: [(u32, u32); 7] = [
    (0x0072b2, 0x56b4e9),
    (0xd55e00, 0xf59a4a),
    (0x00916a, 0x35cfa0),
    (0xb8589a, 0xe79bc8),
    (0xa67c00, 0xe8d94a),
    (0x3b3f46, 0xd5d9e0),
    (0x3a9ad0, 0x8f92ff),
];

impl Theme {
    fn pick(self, (light, dark): (u32, u32)) -> Colour {
        let rgb = if self == Self::Light { light } else { dark };
        Colour { rgb, alpha: 1.0 }
    }

    pub(super) fn background(self) -> Colour {
        self.pick((0xffffff, 0x171b22))
    }

    pub(super) fn text(self) -> Colour {
        self.pick((0x1c2330, 0xe8ebf0))
    }

    pub(super) fn muted(self) -> Colour {
        self.pick((0x566070, 0xa3adbd))
    }

    pub(super) fn grid(self) -> Colour {
        self.text().faded(0.08)
    }

    pub(super) fn rule(self) -> Colour {
        self.text().faded(0.32)
    }

    pub(super) fn ink(self, ink: Ink) -> Colour {
        match ink {
            Ink::Data => self.pick(SERIES[0]),
            Ink::Fit => self.pick(SERIES[1]),
            Ink::Reference => self.pick((0x6b7585, 0x97a1b2)),
            Ink::Warning => self.pick((0xb3124f, 0xff7aa2)),
            Ink::Ghost => self.muted().faded(0.35),
            Ink::Series(index) => self.pick(SERIES[index % SERIES.len()]),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Marker {
    Circle,
    Triangle,
    Square,
    Diamond,
    Wedge,
}

impl Marker {
    /// Five shapes and seven colours give 35 series before one repeats.
    pub fn of(ink: Ink) -> Self {
        use Marker::{Circle, Diamond, Square, Triangle, Wedge};
        match ink {
            Ink::Series(index) => [Circle, Triangle, Square, Diamond, Wedge][index % 5],
            Ink::Warning => Diamond,
            _ => Circle,
        }
    }

    /// The corners of a shape with about the area of a unit circle; none for the circle itself.
    pub fn corners(self) -> &'static [(f64, f64)] {
        match self {
            Self::Circle => &[],
            Self::Triangle => &[(0.0, -1.45), (1.3, 0.85), (-1.3, 0.85)],
            Self::Square => &[(-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)],
            Self::Diamond => &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
            Self::Wedge => &[(0.0, 1.45), (1.3, -0.85), (-1.3, -0.85)],
        }
    }
}

/// Lengths of stroke and gap in turn; empty for a solid line.
pub(super) fn dashes(ink: Ink, dashed: bool) -> &'static [f64] {
    const BY_SERIES: [&[f64]; 4] = [&[], &[10.0, 4.0], &[2.5, 3.0], &[10.0, 3.0, 2.5, 3.0]];
    match ink {
        _ if dashed => &[5.0, 4.0],
        Ink::Series(index) => BY_SERIES[index % BY_SERIES.len()],
        _ => &[],
    }
}
