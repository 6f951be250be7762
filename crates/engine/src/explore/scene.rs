//! One frame of the Explore view, as plain data that the page lays out.

use residua_chart::Chart;
use residua_report::{Action, Format, significant};

use super::Place;
use super::subject::Variable;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// What to try.
    pub invitation: &'static str,
    /// The equation, or a sentence on what is happening.
    pub caption: String,
    pub readings: Vec<Reading>,
    pub stage: Chart,
    pub aside: Option<Chart>,
    pub grip: Grip,
    pub controls: Vec<Control>,
    pub notes: Vec<String>,
}

/// What dragging on the main chart moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Grip {
    #[default]
    Nothing,
    Points,
    /// A line, with a handle at each of these places.
    Line([Place; 2]),
    View,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub label: String,
    /// NaN where there is none.
    pub value: f64,
    pub shown: String,
    /// What to compare it with: "was 3.932".
    pub remark: String,
}

impl Reading {
    pub(super) fn new(label: impl Into<String>, value: f64) -> Self {
        Self::formatted(label, value, Format::Significant)
    }

    /// A proportion, to three decimals.
    pub(super) fn ratio(label: impl Into<String>, value: Option<f64>) -> Self {
        Self::formatted(label, value.unwrap_or(f64::NAN), Format::Decimals(3))
    }

    pub(super) fn formatted(label: impl Into<String>, value: f64, format: Format) -> Self {
        let shown = match format {
            _ if !value.is_finite() => "–".into(),
            Format::Significant if value.abs() >= 1e4 => format.show(value),
            Format::Significant => significant(value, 4),
            _ => format.show(value),
        };
        Self { label: label.into(), value, shown, remark: String::new() }
    }

    /// `word` is "was", "best" or the like.
    pub(super) fn beside(self, word: &str, other: &Self) -> Self {
        Self { remark: format!("{word} {}", other.shown), ..self }
    }
}

/// Those with a key set that value of the exploration.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    Slider(Slider),
    Choice {
        key: &'static str,
        label: &'static str,
        options: Vec<String>,
        chosen: usize,
    },
    Switch {
        key: String,
        label: &'static str,
        is_on: bool,
    },
    Glide(Glide),
    /// Changes the analysis itself.
    Act(Action),
}

impl Control {
    pub(super) fn choice(
        key: &'static str,
        label: &'static str,
        among: &[Variable],
        chosen: usize,
    ) -> Self {
        Self::Choice {
            key,
            label,
            options: among.iter().map(|each| each.name.clone()).collect(),
            chosen,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slider {
    pub key: String,
    pub label: String,
    pub min: f64,
    pub max: f64,
    pub step: f64,
    pub value: f64,
    pub shown: String,
    /// Whether a value may also be typed, even one beyond the ends.
    pub is_typed: bool,
}

impl Slider {
    pub(super) fn showing(self, shown: impl Into<String>) -> Self {
        Self { shown: shown.into(), ..self }
    }

    /// A move from where it stands.
    pub(super) fn to(&self, target: f64) -> (String, f64, f64) {
        (self.key.clone(), self.value, target)
    }
}

/// A button that moves sliders.
#[derive(Clone, Debug, PartialEq)]
pub struct Glide {
    pub label: &'static str,
    /// Each slider's key, start and end.
    pub moves: Vec<(String, f64, f64)>,
    /// Whether it rests at each whole number on the way.
    pub in_stages: bool,
}

impl Glide {
    const SECONDS_A_STAGE: f64 = 1.3;
    /// The share of a stage's time that it spends moving.
    const MOVING: f64 = 0.7;

    pub(super) fn direct(label: &'static str, moves: Vec<(String, f64, f64)>) -> Control {
        Control::Glide(Self { label, moves, in_stages: false })
    }

    /// Runs a slider of whole stages to its end, from its start if it is there already.
    pub(super) fn play(label: &'static str, slider: &Slider) -> Control {
        let from = if slider.value >= slider.max { slider.min } else { slider.value.floor() };
        Control::Glide(Self {
            label,
            moves: vec![(slider.key.clone(), from, slider.max)],
            in_stages: true,
        })
    }

    /// The sliders' values some seconds in, and whether those are the last. Unless `is_smooth`,
    /// they jump from one resting place to the next.
    pub fn at(&self, seconds: f64, is_smooth: bool) -> (Vec<(&str, f64)>, bool) {
        let first = self.moves.first().filter(|_| self.in_stages);
        let stages = first.map_or(1.0, |(_, from, to)| (to - from).max(1.0));
        let time = seconds.max(0.0) / Self::SECONDS_A_STAGE;
        let part = (time.fract() / Self::MOVING).min(1.0);
        let eased = match (is_smooth, self.in_stages) {
            (true, _) => part * part * (3.0 - 2.0 * part),
            (false, true) => part.floor(),
            (false, false) => 1.0,
        };
        let done = ((time.floor() + eased) / stages).min(1.0);
        let values = self
            .moves
            .iter()
            .map(|(key, from, to)| (key.as_str(), from * (1.0 - done) + to * done));
        (values.collect(), done == 1.0)
    }
}
