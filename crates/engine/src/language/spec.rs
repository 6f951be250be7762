//! How a command is declared. Its parser, printer, form and reference page all come from this.

use residua_report::exact;

use super::Tokens;
use crate::Result;

#[derive(Debug)]
pub struct Spec {
    pub keyword: &'static str,
    /// Other spellings of the keyword.
    pub aliases: &'static [&'static str],
    /// Its name in menus: "Simple regression".
    pub title: &'static str,
    pub summary: &'static str,
    /// Commands that run on the `cars` example (`speed`, `dist`) or say which data they need.
    pub example: &'static str,
    pub role: Role,
    pub menu: Menu,
    /// The parts that follow the keyword, in order.
    pub slots: &'static [Field],
    /// The `KEY=value` options.
    pub options: &'static [Group],
}

/// How a command relates to the steps around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Changes the data for the steps after it, and adds no analysis.
    Data,
    /// An analysis that nothing follows up.
    Summary,
    /// An analysis that leaves a fitted model.
    Model,
    /// Belongs to the latest model before it.
    FollowUp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    Regression,
    Curves,
    OtherModels,
    Describe,
    Data,
    AfterFit,
    Teaching,
}

impl Menu {
    pub const ALL: [Self; 7] = [
        Self::Regression,
        Self::Curves,
        Self::OtherModels,
        Self::Describe,
        Self::Data,
        Self::AfterFit,
        Self::Teaching,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Regression => "Regression",
            Self::Curves => "Curve fitting",
            Self::OtherModels => "Other models",
            Self::Describe => "Describe",
            Self::Data => "Change the data",
            Self::AfterFit => "After a fit",
            Self::Teaching => "Teaching",
        }
    }
}

impl Spec {
    pub fn option_fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.options.iter().flat_map(|group| group.fields)
    }

    pub fn fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.slots.iter().chain(self.option_fields())
    }

    /// A slot's key is in lower case and an option's in upper case.
    pub fn field(&self, key: &str) -> Option<&'static Field> {
        self.fields().find(|field| field.key == key)
    }

    /// Where `a=b` can be part of the command itself, options must follow the word `OPTIONS`.
    pub fn needs_options_word(&self) -> bool {
        self.slots.iter().any(|slot| matches!(slot.kind, Kind::Expression | Kind::Assignments))
    }
}

/// Options that the form shows together.
#[derive(Debug)]
pub struct Group {
    pub title: &'static str,
    /// Whether the form starts with the group unfolded.
    pub open: bool,
    pub fields: &'static [Field],
}

/// A slot or an option.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    /// As it would be typed; empty where there is none.
    pub default: &'static str,
    /// The words or symbols that may introduce a slot; the first is the one printed.
    pub leads: &'static [&'static str],
    pub required: bool,
}

impl Field {
    /// A required part of the command.
    pub const fn slot(key: &'static str, label: &'static str, kind: Kind) -> Self {
        Self { key, label, help: "", kind, default: "", leads: &[], required: true }
    }

    pub const fn option(key: &'static str, label: &'static str, kind: Kind) -> Self {
        Self::slot(key, label, kind).optional()
    }

    /// A `Y` or `N` option that is off by default.
    pub const fn switch(key: &'static str, label: &'static str) -> Self {
        Self::option(key, label, Kind::Flag).default("N")
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn default(self, default: &'static str) -> Self {
        Self { default, required: false, ..self }
    }

    pub const fn after(self, leads: &'static [&'static str]) -> Self {
        Self { leads, ..self }
    }

    pub const fn optional(self) -> Self {
        Self { required: false, ..self }
    }
}

/// What a field holds, which decides both its syntax and its control on the form.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// `Y` or `N`. As a slot it is on when its lead is present: `FILTER OFF`.
    Flag,
    Number(Bounds),
    Choice(&'static [Choice]),
    /// Any number of the choices.
    Choices(&'static [Choice]),
    Column(Accepts),
    /// Names and ranges, separated by spaces or commas.
    Columns(Accepts),
    /// A column, or one positive number for every row.
    ColumnOrNumber,
    /// A name that need not exist yet.
    NewName,
    /// A column, or a function of columns: the left of a formula.
    Response(Accepts),
    /// The right of a formula.
    Terms,
    /// Terms in stages, joined by `THEN`.
    Blocks,
    Expression,
    /// `a=1 g="b"`
    Assignments,
    /// A number, a word or quoted text.
    Literal,
    Literals,
    /// Earlier analyses, by their numbers.
    Analyses,
    /// The name of a second data file.
    File,
    /// A syntax of the command's own. The function reads it and returns its standard spelling.
    Custom(fn(&mut Tokens<'_>) -> Result<String>),
}

/// The columns that a form offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accepts {
    Any,
    Numeric,
    /// Any column, but one with few values suits best.
    Groups,
    /// Any column, but one with two values suits best.
    Binary,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Choice {
    /// In upper case; this is what is printed.
    pub code: &'static str,
    pub label: &'static str,
    pub aliases: &'static [&'static str],
}

impl Choice {
    pub const fn new(code: &'static str, label: &'static str) -> Self {
        Self { code, label, aliases: &[] }
    }

    pub const fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: f64,
    pub max: f64,
    /// Whether `min` and `max` themselves are refused.
    pub exclusive: bool,
    pub whole: bool,
}

impl Bounds {
    pub const ANY: Self = Self::from_to(f64::NEG_INFINITY, f64::INFINITY);
    pub const POSITIVE: Self = Self::between(0.0, f64::INFINITY);

    pub const fn from_to(min: f64, max: f64) -> Self {
        Self { min, max, exclusive: false, whole: false }
    }

    pub const fn between(min: f64, max: f64) -> Self {
        Self { exclusive: true, ..Self::from_to(min, max) }
    }

    pub const fn whole(min: u32, max: u32) -> Self {
        Self { whole: true, ..Self::from_to(min as f64, max as f64) }
    }

    pub fn contains(&self, value: f64) -> bool {
        let on_edge = value == self.min || value == self.max;
        value.is_finite()
            && (self.min..=self.max).contains(&value)
            && !(self.exclusive && on_edge)
            && !(self.whole && value.fract() != 0.0)
    }

    /// "a number above 0 and below 100"
    pub fn describe(&self) -> String {
        let noun = if self.whole { "a whole number" } else { "a number" };
        let (min, max) = (exact(self.min), exact(self.max));
        match (self.min.is_finite(), self.max.is_finite(), self.exclusive) {
            (true, true, true) => format!("{noun} above {min} and below {max}"),
            (true, true, false) => format!("{noun} from {min} to {max}"),
            (true, false, true) => format!("{noun} above {min}"),
            (true, false, false) => format!("{noun} of {min} or more"),
            (false, true, _) => format!("{noun} up to {max}"),
            (false, false, _) => noun.into(),
        }
    }
}
