//! The user's changes to a chart, kept apart from it so that they outlive a refit.

use serde::{Deserialize, Serialize};

use crate::{Axis, Chart};

/// Whatever is `None` stays as the analysis made it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Overrides {
    pub title: Option<String>,
    pub x: AxisOverrides,
    pub y: AxisOverrides,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AxisOverrides {
    pub label: Option<String>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub log: Option<bool>,
}

impl Overrides {
    pub fn apply(&self, chart: &mut Chart) {
        if let Some(title) = &self.title {
            chart.title.clone_from(title);
        }
        self.x.apply(&mut chart.x);
        self.y.apply(&mut chart.y);
    }
}

impl AxisOverrides {
    fn apply(&self, axis: &mut Axis) {
        if let Some(label) = &self.label {
            axis.label.clone_from(label);
        }
        axis.min = self.min.or(axis.min);
        axis.max = self.max.or(axis.max);
        axis.log = self.log.unwrap_or(axis.log);
    }
}
