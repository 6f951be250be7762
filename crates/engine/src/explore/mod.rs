//! Pictures of a fit that move: what the page's Explore view shows.
//!
//! A [`Subject`] is a small copy of an analysis, and an [`Exploration`] is what the user has done to
//! it. An [`Explorer`] turns the two into a [`Scene`], quickly enough to do so for every frame.

mod cloud;
mod controlling;
mod curve;
mod degree;
mod keep;
mod parameters;
mod plane;
mod powers;
mod scene;
mod squares;
mod steps;
mod subject;
mod what_if;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use keep::keep;
pub use scene::{Control, Glide, Grip, Reading, Scene, Slider};
pub use subject::{MOST_CASES, Subject, modes};

use crate::{Error, Result};

/// A place in the units of the data.
pub type Place = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    Steps,
    Parameters,
    Plane,
    Controlling,
    WhatIf,
    Eye,
    Sums,
    Robust,
    Powers,
    Degree,
}

impl Mode {
    /// Each mode, its name in a project file, and its title.
    const ALL: [(Self, &str, &str); 10] = [
        (Self::Steps, "steps", "Play the steps"),
        (Self::Parameters, "parameters", "Sliders"),
        (Self::Plane, "plane", "Plane"),
        (Self::Controlling, "control", "Controlling for"),
        (Self::WhatIf, "what-if", "What if"),
        (Self::Eye, "eye", "Fit by eye"),
        (Self::Sums, "sums", "Behind R²"),
        (Self::Robust, "robust", "Robust"),
        (Self::Powers, "powers", "Straighten"),
        (Self::Degree, "degree", "Degree"),
    ];

    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.iter().find(|entry| entry.1 == key).map(|entry| entry.0)
    }

    pub fn key(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].2
    }
}

/// What the user has set. It changes no result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exploration {
    pub mode: Option<Mode>,
    /// The controls that have been moved, by key.
    pub values: BTreeMap<String, f64>,
    pub what_if: WhatIf,
}

/// Changes to the points, which the data do not have until they are kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WhatIf {
    /// The names of x and y. On other axes the changes mean nothing, and are not shown.
    pub axes: (String, String),
    /// By case number less one; `None` removes the case.
    pub changed: BTreeMap<usize, Option<Place>>,
    pub added: Vec<Place>,
}

impl Exploration {
    pub fn with(mut self, key: &str, value: f64) -> Self {
        if value.is_finite() {
            self.values.insert(key.into(), value);
        }
        self
    }
}

#[derive(Clone, Copy)]
pub struct Explorer<'a> {
    pub subject: &'a Subject,
    pub state: &'a Exploration,
}

impl Explorer<'_> {
    /// The chosen mode, or else the first that suits the analysis.
    pub fn mode(&self) -> Mode {
        let modes = &self.subject.modes;
        self.state.mode.filter(|mode| modes.contains(mode)).unwrap_or(modes[0])
    }

    /// `aspect` is the width of the main chart's frame over its height.
    pub fn scene(&self, aspect: f64) -> Result<Scene> {
        let mut scene = match self.mode() {
            Mode::Steps => Some(steps::scene(self)),
            Mode::Parameters => parameters::scene(self),
            Mode::Plane => plane::scene(self, aspect),
            Mode::Controlling => controlling::scene(self),
            Mode::WhatIf | Mode::Robust => Some(what_if::scene(self)),
            Mode::Eye => squares::by_eye(self, aspect),
            Mode::Sums => squares::behind_r2(self, aspect),
            Mode::Powers => powers::scene(self),
            Mode::Degree => degree::scene(self),
        }
        .ok_or_else(|| {
            Error::new("These values are too large, or vary too little, to be shown in this way.")
        })?;
        self.add_scope(&mut scene);
        Ok(scene)
    }

    /// The state after a drag of the line or of the view. Places are shares of the frame, from its
    /// bottom left corner.
    pub fn dragged(&self, from: Place, to: Place) -> Exploration {
        match self.mode() {
            Mode::Plane => plane::turned(self, (to.0 - from.0, to.1 - from.1)),
            _ => squares::dragged(self, from, to),
        }
    }

    /// The state after an arrow key, which moves the line or the view by these shares of the frame.
    pub fn nudged(&self, by: Place) -> Exploration {
        match self.mode() {
            Mode::Plane => plane::turned(self, by),
            _ => squares::nudged(self, by),
        }
    }

    /// The state without what has been done in this scene.
    pub fn reset(&self, scene: &Scene) -> Exploration {
        let mut state = self.state.clone();
        for control in &scene.controls {
            if let Control::Slider(Slider { key, .. }) | Control::Switch { key, .. } = control {
                state.values.remove(key);
            }
        }
        if scene.grip == Grip::Points {
            state.what_if = WhatIf::default();
        }
        state
    }

    fn value(&self, key: &str) -> Option<f64> {
        self.state.values.get(key).copied()
    }

    fn slider(
        &self,
        key: &str,
        label: &str,
        (min, max, step): (f64, f64, f64),
        at_first: f64,
    ) -> Slider {
        let value = self.value(key).unwrap_or(at_first).clamp(min, max);
        let shown = residua_report::significant(value, 3);
        Slider {
            key: key.into(),
            label: label.into(),
            min,
            max,
            step,
            value,
            shown,
            is_typed: false,
        }
    }

    fn chosen(&self, key: &str, count: usize, at_first: usize) -> usize {
        self.value(key)
            .map(|value| value as usize)
            .filter(|&index| index < count)
            .unwrap_or(at_first)
    }

    /// The predictor on the horizontal axis.
    fn x(&self) -> &subject::Variable {
        &self.subject.xs[self.chosen("x", self.subject.xs.len(), 0)]
    }

    /// Says how the scene's cases and model differ from the analysis's own.
    fn add_scope(&self, scene: &mut Scene) {
        let subject = self.subject;
        if self.mode() == Mode::Steps {
            return;
        }
        if !matches!(self.mode(), Mode::Plane | Mode::Controlling) && !subject.is_simple {
            let (x, y) = (&self.x().name, &subject.y.name);
            scene.notes.push(format!("This is {y} on {x} alone, without the model's other terms."));
            if subject.xs.len() > 1 {
                let chosen = self.chosen("x", subject.xs.len(), 0);
                scene.controls.insert(0, Control::choice("x", "Predictor", &subject.xs, chosen));
            }
        }
        scene.notes.extend(subject.notes.iter().cloned());
    }
}
