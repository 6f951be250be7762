//! One variable: its values, its kind and the labels of its levels.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::interner::Interner;
use crate::{date, number};

/// What a column's numbers stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Number,
    /// Whole days since 1970.
    Date,
    /// Days since 1970, with the time of day as the fraction.
    DateTime,
    /// A time of day or a duration, in days.
    Time,
    /// Levels whose codes mean something to the user, such as 1 = "agree".
    Category,
    /// Levels whose codes are arbitrary: only the labels mean anything.
    Text,
}

impl Kind {
    pub fn is_categorical(self) -> bool {
        matches!(self, Kind::Category | Kind::Text)
    }

    pub fn is_temporal(self) -> bool {
        matches!(self, Kind::Date | Kind::DateTime | Kind::Time)
    }

    /// `number`, `date` or `category`: the three kinds that users tell apart.
    pub fn word(self) -> &'static str {
        match self {
            Kind::Number => "number",
            Kind::Date | Kind::DateTime | Kind::Time => "date",
            Kind::Category | Kind::Text => "category",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub code: f64,
    pub label: String,
}

/// What [`Column::level_indexes`] gives for a missing value.
pub const NO_LEVEL: u32 = u32::MAX;

/// A variable. Cloning one shares its values.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    /// The variable label: a longer description for output.
    pub label: Option<String>,
    pub kind: Kind,
    /// One finite number a row, or NaN where it is missing.
    #[serde(with = "missing_as_null")]
    pub values: Rc<Vec<f64>>,
    /// In display order. A categorical column has a level for every value, and may have levels
    /// that no row uses. A number column keeps its value labels here until it is made categorical.
    pub levels: Rc<Vec<Level>>,
    /// The code of the reference level, if the user chose one.
    pub reference: Option<f64>,
    /// The column of the table as read that an edit to this one changes; `None` if it is computed.
    pub source: Option<String>,
}

impl Column {
    /// A column without levels. Infinite values become missing.
    pub fn new(name: impl Into<String>, kind: Kind, mut values: Vec<f64>) -> Self {
        for value in &mut values {
            *value = if value.is_finite() { *value } else { f64::NAN };
        }
        Self::from_finite(name.into(), kind, values)
    }

    pub(crate) fn from_finite(name: String, kind: Kind, values: Vec<f64>) -> Self {
        Self {
            name,
            label: None,
            kind,
            values: Rc::new(values),
            levels: Rc::default(),
            reference: None,
            source: None,
        }
    }

    pub fn number(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self::new(name, Kind::Number, values)
    }

    /// A text column with sorted levels. An empty cell is missing.
    pub fn text<S: AsRef<str>>(
        name: impl Into<String>,
        cells: impl IntoIterator<Item = S>,
    ) -> Self {
        let mut interner = Interner::default();
        let codes = cells.into_iter().map(|cell| interner.code(cell.as_ref())).collect();
        interner.into_column(name.into(), codes)
    }

    /// Takes levels coded 0, 1, … in any order, sorts them, and codes the values by position.
    pub(crate) fn with_text_levels(self, levels: Vec<Level>) -> Self {
        let mut column = self.with_sorted_levels(levels);
        let mut positions = vec![0.0; column.levels.len()];
        for (position, level) in Rc::make_mut(&mut column.levels).iter_mut().enumerate() {
            positions[level.code as usize] = position as f64;
            level.code = position as f64;
        }
        for value in Rc::make_mut(&mut column.values).iter_mut().filter(|value| !value.is_nan()) {
            *value = positions[*value as usize];
        }
        column
    }

    /// Sorts numbers by value, and text ignoring case.
    pub(crate) fn with_sorted_levels(mut self, mut levels: Vec<Level>) -> Self {
        levels.sort_unstable_by(|a, b| self.compare_levels(a, b));
        self.levels = Rc::new(levels);
        self
    }

    fn compare_levels(&self, a: &Level, b: &Level) -> Ordering {
        match self.kind {
            Kind::Text => compare_labels(&a.label, &b.label),
            _ => a.code.total_cmp(&b.code),
        }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn is_categorical(&self) -> bool {
        self.kind.is_categorical()
    }

    /// The variable label, or else the name.
    pub fn title(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.name)
    }

    pub fn missing_count(&self) -> usize {
        self.values.iter().filter(|value| value.is_nan()).count()
    }

    /// A cell as the user sees it: a label, a date, or a number in full; empty if missing.
    pub fn cell_text(&self, row: usize) -> String {
        self.value_text(self.values[row])
    }

    /// Any value as this column would show it.
    pub fn value_text(&self, value: f64) -> String {
        match self.level(value) {
            Some(level) if self.is_categorical() => level.label.clone(),
            _ => date::format(value, self.kind),
        }
    }

    pub fn level(&self, code: f64) -> Option<&Level> {
        // Text columns are coded by position, which spares a search through a million names.
        let guess = self.levels.get(code as usize).filter(|level| level.code == code);
        guess.or_else(|| {
            self.levels.iter().take_while(|_| !code.is_nan()).find(|level| level.code == code)
        })
    }

    /// The value that typed text stands for: a number, a date, or an existing level's label (exact,
    /// then ignoring case) or code.
    pub fn parse(&self, text: &str) -> Option<f64> {
        let text = text.trim();
        let labelled = || {
            let exact = self.levels.iter().find(|level| level.label == text);
            let similar =
                || self.levels.iter().find(|level| same_ignoring_case(&level.label, text));
            exact.or_else(similar).map(|level| level.code)
        };
        match self.kind {
            Kind::Number => number::parse(text).or_else(labelled),
            Kind::Text => labelled(),
            Kind::Category => labelled().or_else(|| Some(self.level(number::parse(text)?)?.code)),
            Kind::Date | Kind::DateTime | Kind::Time => {
                let (days, kind) = date::parse(text)?;
                ((kind == Kind::Time) == (self.kind == Kind::Time)).then_some(days)
            }
        }
    }

    /// Adds a level: in its sorted place, or last if the user has chosen another order.
    pub fn add_level(&mut self, level: Level) {
        let sorted = self.levels.is_sorted_by(|a, b| self.compare_levels(a, b).is_le());
        let place = match sorted {
            true => self.levels.partition_point(|other| self.compare_levels(other, &level).is_lt()),
            false => self.levels.len(),
        };
        Rc::make_mut(&mut self.levels).insert(place, level);
    }

    /// A whole number above every level's code.
    pub fn unused_code(&self) -> f64 {
        self.levels.iter().map(|level| level.code.floor() + 1.0).fold(0.0, f64::max)
    }

    /// Whether every value that is present has a label.
    pub fn is_fully_labelled(&self) -> bool {
        self.level_indexes()
            .iter()
            .zip(self.values.iter())
            .all(|(&index, value)| index != NO_LEVEL || value.is_nan())
    }

    /// Each row's position in `levels`, or [`NO_LEVEL`].
    pub fn level_indexes(&self) -> Vec<u32> {
        let mut by_code: Vec<(f64, u32)> =
            self.levels.iter().map(|level| level.code).zip(0..).collect();
        by_code.sort_by(|a, b| a.0.total_cmp(&b.0));
        let first = by_code.first().map_or(0.0, |entry| entry.0);
        let index = |value: f64| {
            // Codes are nearly always consecutive.
            let guess = by_code.get((value - first) as usize).filter(|entry| entry.0 == value);
            let entry =
                guess.or_else(|| by_code.get(by_code.partition_point(|entry| entry.0 < value)));
            entry.filter(|entry| entry.0 == value).map_or(NO_LEVEL, |entry| entry.1)
        };
        self.values.iter().map(|&value| index(value)).collect()
    }

    /// The position in `levels` of the reference that the user chose, if there is one.
    pub fn reference_index(&self) -> Option<usize> {
        self.levels.iter().position(|level| Some(level.code) == self.reference)
    }

    /// This column with a level for each distinct value; a categorical column is returned as it is.
    pub fn as_categorical(&self) -> Column {
        if self.is_categorical() {
            return self.clone();
        }
        // Adding zero turns −0 into 0, so that the two are one level.
        let key = |value: f64| (value + 0.0).to_bits();
        let mut seen: HashSet<u64> = self.levels.iter().map(|level| key(level.code)).collect();
        let mut levels = self.levels.to_vec();
        for &value in self.values.iter() {
            if !value.is_nan() && seen.insert(key(value)) {
                levels.push(Level { code: value + 0.0, label: self.value_text(value) });
            }
        }
        Column { kind: Kind::Category, ..self.clone() }.with_sorted_levels(levels)
    }

    /// This column as plain numbers: codes, days, or text read as numbers (missing where it is none).
    pub fn as_numeric(&self) -> Column {
        let mut column = Column { kind: Kind::Number, reference: None, ..self.clone() };
        if self.kind == Kind::Text {
            let numbers =
                number::parse_together(self.levels.iter().map(|level| level.label.as_str()));
            let number =
                |index: u32| numbers.get(index as usize).copied().flatten().unwrap_or(f64::NAN);
            column.values = Rc::new(self.level_indexes().into_iter().map(number).collect());
            column.levels = Rc::default();
        } else {
            Rc::make_mut(&mut column.levels)
                .retain(|level| level.label != number::format(level.code));
        }
        column
    }

    /// The given rows, in the given order.
    pub fn select(&self, rows: &[usize]) -> Column {
        let values = Rc::new(rows.iter().map(|&row| self.values[row]).collect());
        Column { values, ..self.clone() }
    }
}

/// Missing values are equal to each other here, unlike NaN.
impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
        (&self.name, &self.label, self.kind, self.reference)
            == (&other.name, &other.label, other.kind, other.reference)
            && (Rc::ptr_eq(&self.levels, &other.levels) || self.levels == other.levels)
            && (Rc::ptr_eq(&self.values, &other.values)
                || (self.len() == other.len()
                    && self.values.iter().zip(other.values.iter()).all(same)))
    }
}

fn lower_case(text: &str) -> impl Iterator<Item = char> + '_ {
    text.chars().flat_map(char::to_lowercase)
}

pub(crate) fn same_ignoring_case(a: &str, b: &str) -> bool {
    lower_case(a).eq(lower_case(b))
}

/// Numbers by value, then words ignoring case; capitals first where only case differs.
fn compare_labels(a: &str, b: &str) -> Ordering {
    let value = |label: &str| {
        let number = label
            .starts_with(|c: char| c.is_ascii_digit() || "-+.".contains(c))
            .then(|| label.parse::<f64>().ok());
        number.flatten().filter(|value| value.is_finite()).unwrap_or(f64::INFINITY)
    };
    let by_letters = || {
        // Folding case is slow, and the start that the two share cannot decide.
        let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
        let from = if a.is_char_boundary(shared) { shared } else { 0 };
        lower_case(&a[from..]).cmp(lower_case(&b[from..]))
    };
    value(a).total_cmp(&value(b)).then_with(by_letters).then_with(|| a.cmp(b))
}

/// JSON has no NaN.
mod missing_as_null {
    use std::rc::Rc;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(
        values: &Rc<Vec<f64>>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(values.iter().map(|value| (!value.is_nan()).then_some(value)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Rc<Vec<f64>>, D::Error> {
        let values = Vec::<Option<f64>>::deserialize(deserializer)?;
        Ok(Rc::new(values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect()))
    }
}
