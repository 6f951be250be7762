//! Version 1 of the project file, as `docs/projects.md` describes it.
//!
//! These types are the format. They are kept apart from the engine's own so that no change there
//! can alter what a saved file means. Fields may be added, with defaults, but never changed.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub residua: u32,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lesson: String,
    #[serde(default)]
    pub edits: Vec<Edit>,
    #[serde(default)]
    pub steps: Vec<Step>,
    /// An index into `steps`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub current: Option<usize>,
    /// Written separately, as it is large and seldom changes.
    #[serde(skip_serializing)]
    pub data: Option<Data>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Data {
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    pub columns: Vec<Column>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Vec<Column>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    pub kind: Kind,
    /// Each level's code and label, in display order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub levels: Vec<(f64, String)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reference: Option<f64>,
    #[serde(serialize_with = "write_values", deserialize_with = "read_values")]
    pub values: Rc<Vec<f64>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Number,
    Date,
    DateTime,
    Time,
    Category,
    Text,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Edit {
    SetCells { column: String, cells: Vec<(usize, String)> },
    InsertRows { before: usize, count: usize },
    DeleteRows { cases: Vec<usize> },
    InsertColumn { name: String, before: Option<String> },
    DeleteColumn { column: String },
    RenameColumn { column: String, name: String },
    Exclude { cases: Vec<usize> },
    Include { cases: Vec<usize> },
    Group { edits: Vec<Edit> },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub command: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub views: BTreeMap<String, usize>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub charts: BTreeMap<String, Chart>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub explore: Explore,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Explore {
    pub mode: Option<String>,
    pub values: BTreeMap<String, f64>,
    /// The names of x and y, for the points below.
    pub axes: (String, String),
    /// Each case's number and its new place, or `null` if it is removed.
    pub changed: Vec<(std::num::NonZeroUsize, Option<(f64, f64)>)>,
    pub added: Vec<(f64, f64)>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Chart {
    pub title: Option<String>,
    pub x: Axis,
    pub y: Axis,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Axis {
    pub label: Option<String>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub log: Option<bool>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A value, which is `null` where it is missing.
struct Value(f64);

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as i32 {
            _ if self.0.is_nan() => serializer.serialize_none(),
            whole if f64::from(whole).to_bits() == self.0.to_bits() => {
                serializer.serialize_i32(whole)
            }
            _ => serializer.serialize_f64(self.0),
        }
    }
}

fn write_values<S: Serializer>(values: &Rc<Vec<f64>>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().copied().map(Value))
}

fn read_values<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rc<Vec<f64>>, D::Error> {
    let values = Vec::<Option<f64>>::deserialize(deserializer)?;
    Ok(Rc::new(values.iter().map(|value| value.unwrap_or(f64::NAN)).collect()))
}
