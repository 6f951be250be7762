//! One command: a declaration and the values given for its fields.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use residua_report::Expr;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Block, Field, Kind, NameRange, Spec, Tokens, Value};
use crate::{Error, Result};

/// What a form, a typed line and a saved project all produce. It prints as one line that parses
/// back to itself, even while a form has left it incomplete, and it is stored as that line.
///
/// The accessors give the field's default where no value was set.
#[derive(Clone)]
pub struct Command {
    spec: &'static Spec,
    values: BTreeMap<&'static str, Value>,
}

impl Command {
    pub fn new(spec: &'static Spec) -> Self {
        Self { spec, values: BTreeMap::new() }
    }

    pub fn spec(&self) -> &'static Spec {
        self.spec
    }

    /// The value that was given, if it is not the default.
    pub fn given(&self, key: &str) -> Option<&Value> {
        self.values.get(key)
    }

    pub fn has(&self, field: &Field) -> bool {
        self.values.contains_key(field.key)
    }

    pub fn value(&self, field: &Field) -> Option<Cow<'_, Value>> {
        let declared = self.spec.field(field.key).unwrap_or(field);
        self.given(field.key).map(Cow::Borrowed).or_else(|| default_of(declared).map(Cow::Owned))
    }

    /// Sets or clears a field. One that this command does not have is ignored.
    pub fn put(&mut self, field: &Field, value: Option<Value>) {
        let Some(field) = self.spec.field(field.key) else { return };
        match value.filter(|value| !value.is_empty() && Some(value) != default_of(field).as_ref()) {
            Some(value) => self.values.insert(field.key, value),
            None => self.values.remove(field.key),
        };
    }

    pub fn with(mut self, field: &Field, value: Value) -> Self {
        self.put(field, Some(value));
        self
    }

    /// Sets a field from text as it would be typed; blank text clears it.
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        let keys = self.spec.fields().map(|field| field.key);
        let field = self.spec.field(key).ok_or_else(|| Error::unknown("option", key, keys))?;
        let value = (!text.trim().is_empty()).then(|| Value::parse(field, text)).transpose()?;
        self.put(field, value);
        Ok(())
    }

    /// Another kind of command with every option that the two share.
    pub fn recast(&self, spec: &'static Spec) -> Self {
        let mut other = Self::new(spec);
        for field in spec.option_fields() {
            other.put(field, self.given(field.key).cloned());
        }
        other
    }

    pub fn check_complete(&self) -> Result<()> {
        let Some(slot) = self.spec.slots.iter().find(|slot| slot.required && !self.has(slot))
        else {
            return Ok(());
        };
        let example = self.spec.example.lines().rfind(|line| line.starts_with(self.spec.keyword));
        let hint = example.map_or_default(|line| format!(" For example: {line}"));
        Err(Error::new(format!("{} still needs “{}”.{hint}", self.spec.keyword, slot.label)))
    }

    pub fn flag(&self, field: &Field) -> bool {
        matches!(self.value(field).as_deref(), Some(Value::Flag(true)))
    }

    pub fn optional_number(&self, field: &Field) -> Option<f64> {
        match self.value(field).as_deref() {
            Some(Value::Number(value)) => Some(*value),
            _ => None,
        }
    }

    /// For a field that is required or has a default.
    pub fn number(&self, field: &Field) -> f64 {
        self.optional_number(field).unwrap_or(f64::NAN)
    }

    pub fn choices(&self, field: &Field) -> Vec<&'static str> {
        match self.value(field).as_deref() {
            Some(Value::Codes(codes)) => codes.clone(),
            _ => Vec::new(),
        }
    }

    /// The code of the choice; empty where there is none.
    pub fn choice(&self, field: &Field) -> &'static str {
        self.choices(field).first().unwrap_or(&"")
    }

    pub fn name(&self, field: &Field) -> Option<&str> {
        match self.given(field.key) {
            Some(Value::Name(name)) => Some(name),
            _ => None,
        }
    }

    pub fn names(&self, field: &Field) -> &[NameRange] {
        match self.given(field.key) {
            Some(Value::Names(names)) => names,
            _ => &[],
        }
    }

    pub fn expr(&self, field: &Field) -> Result<&Expr> {
        match self.given(field.key) {
            Some(Value::Expr(expr)) => Ok(expr),
            _ => Err(Error::new(format!("{} still needs “{}”.", self.spec.keyword, field.label))),
        }
    }

    pub fn blocks(&self, field: &Field) -> &[Block] {
        match self.given(field.key) {
            Some(Value::Blocks(blocks)) => blocks,
            _ => &[],
        }
    }

    pub fn assignments(&self, field: &Field) -> &[(String, String)] {
        match self.given(field.key) {
            Some(Value::Assignments(pairs)) => pairs,
            _ => &[],
        }
    }

    pub fn literals(&self, field: &Field) -> &[String] {
        match self.given(field.key) {
            Some(Value::Literals(texts)) => texts,
            _ => &[],
        }
    }

    /// Reads again what a `Custom` field holds.
    pub fn reread<T>(&self, field: &Field, read: fn(&mut Tokens<'_>) -> Result<T>) -> Result<T> {
        read(&mut Tokens::new(&self.given(field.key).map_or_default(ToString::to_string))?)
    }

    pub fn analyses(&self, field: &Field) -> &[usize] {
        match self.given(field.key) {
            Some(Value::Analyses(numbers)) => numbers,
            _ => &[],
        }
    }
}

fn default_of(field: &Field) -> Option<Value> {
    (!field.default.is_empty()).then(|| Value::parse(field, field.default).ok()).flatten()
}

impl PartialEq for Command {
    fn eq(&self, other: &Self) -> bool {
        self.spec.keyword == other.spec.keyword && self.values == other.values
    }
}

impl fmt::Display for Command {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.spec.keyword)?;
        for slot in self.spec.slots {
            let value = self.given(slot.key);
            if let Some(lead) = slot.leads.first().filter(|_| slot.required || value.is_some()) {
                write!(out, " {lead}")?;
            }
            match (slot.kind, value) {
                (Kind::Response(_), Some(Value::Expr(condition)))
                    if condition.precedence() <= Expr::COMPARISON =>
                {
                    write!(out, " ({condition})")?;
                }
                (_, None | Some(Value::Flag(_))) => {}
                (_, Some(value)) => write!(out, " {value}")?,
            }
        }
        let mut options =
            self.spec.option_fields().filter_map(|f| Some((f.key, self.given(f.key)?))).peekable();
        if self.spec.needs_options_word() && options.peek().is_some() {
            out.write_str(" OPTIONS")?;
        }
        options.try_for_each(|(key, value)| write!(out, " {key}={value}"))
    }
}

impl fmt::Debug for Command {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl FromStr for Command {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Tokens::new(text)?.command()
    }
}

impl Serialize for Command {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
