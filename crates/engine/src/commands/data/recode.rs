//! `RECODE`: new values for old, by rules.

use std::rc::Rc;

use residua_data::{Column, Kind as ColumnKind, Level, number};
use residua_report::Note;

use super::COLUMNS;
use super::patterns::{Matcher, Rule, Target, rules, spell_rules};
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::words::count;
use crate::{Context, Error, Output, Result};

pub const RULES: Field = Field::slot("rules", "Rules", Kind::Custom(spell_rules))
    .help("For example (1, 2 = 1) (3 THRU 5 = \"high\") (9 = MISSING) (ELSE = 0). The first rule that matches is used; other values stay as they are.");
pub const INTO: Field = Field::option("into", "New columns", Kind::Literals)
    .after(&["INTO"])
    .help("One name for each column. Leave it empty to recode in place.");

pub static SPEC: Spec = Spec {
    keyword: "RECODE",
    aliases: &[],
    title: "Recode values",
    summary: "Replaces values by rules: to merge levels, cut a number into bands, or reverse a scale.",
    example: "RECODE speed (LOWEST THRU 12 = \"slow\") (ELSE = \"fast\") INTO pace",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[COLUMNS, RULES, INTO],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let (rules, columns) = (context.command.reread(&RULES, rules)?, context.columns(&COLUMNS)?);
    let names = context.command.literals(&INTO);
    if !names.is_empty() && names.len() != columns.len() {
        return Err(Error::about(
            "INTO",
            format!("INTO needs {}: one for each column.", count(columns.len(), "name")),
        ));
    }
    let (mut table, mut notes) = (context.data.table.clone(), Vec::new());
    for (index, old) in columns.iter().enumerate() {
        let matchers: Vec<Matcher> = rules
            .iter()
            .map(|rule| Matcher::new(&rule.patterns, old, &columns))
            .collect::<Result<_>>()?;
        let matching = |value: f64| matchers.iter().position(|matcher| matcher.matches(value));
        let target = |value: f64| matching(value).map_or(&Target::Copy, |rule| &rules[rule].target);
        let mut new = recoded(old, &rules, target);
        if let Some(name) = names.get(index) {
            table.check_new_name(name).map_err(|message| Error::about(name, message))?;
            (new.name, new.label) = (name.clone(), None);
        }
        let unmatched = old
            .values
            .iter()
            .filter(|value| !value.is_nan() && matching(**value).is_none())
            .count();
        if unmatched > 0 {
            notes.push(Note::information(format!(
                "{} of {} matched no rule and stayed the same.",
                count(unmatched, "value"),
                old.name
            )));
        }
        table.set_column(new);
    }
    let mut output = Output::changing(context.data.with_table(table));
    output.report.notes = notes;
    Ok(output)
}

fn recoded<'a>(old: &Column, rules: &'a [Rule], target: impl Fn(f64) -> &'a Target) -> Column {
    let given = || {
        rules.iter().filter_map(|rule| {
            if let Target::Value(text) = &rule.target { Some(text.as_str()) } else { None }
        })
    };
    let all_numbers = given().all(|text| text.parse::<f64>().is_ok_and(f64::is_finite));
    let all_dates = old.kind.is_temporal() && given().all(|text| old.parse(text).is_some());
    let keeps_any =
        || old.values.iter().any(|&value| !value.is_nan() && matches!(target(value), Target::Copy));
    // Kept words or dates cannot share a column with numbers.
    let new = if all_dates
        || (all_numbers
            && (matches!(old.kind, ColumnKind::Number | ColumnKind::Category) || !keeps_any()))
    {
        let kind = if all_dates || old.kind == ColumnKind::Category {
            old.kind
        } else {
            ColumnKind::Number
        };
        let value = |text: &str| if all_dates { old.parse(text) } else { text.parse().ok() };
        with_numbers(old, kind, |code| match target(code) {
            Target::Value(text) => value(text).unwrap_or(f64::NAN),
            Target::Missing => f64::NAN,
            Target::Copy => code,
        })
    } else {
        let shown = if old.levels.is_empty() { old.clone() } else { old.as_categorical() };
        let word = |&value: &f64| match target(value) {
            Target::Value(text) => text.clone(),
            Target::Missing => String::new(),
            Target::Copy => shown.value_text(value),
        };
        let mut new = Column::text(&old.name, old.values.iter().map(word));
        // Bands made from numbers keep the order of their rules.
        if old.kind != ColumnKind::Text {
            Rc::make_mut(&mut new.levels).sort_by_key(|level| {
                given().position(|text| text == level.label).unwrap_or(usize::MAX)
            });
        }
        new
    };
    Column { label: old.label.clone(), ..new }
}

/// A label follows its value to the new code, unless other values are merged with it.
fn with_numbers(old: &Column, kind: ColumnKind, new_code: impl Fn(f64) -> f64) -> Column {
    let is_category = kind == ColumnKind::Category;
    let kind = if is_category { ColumnKind::Number } else { kind };
    let mut new =
        Column::new(&old.name, kind, old.values.iter().map(|&value| new_code(value)).collect());
    if !old.levels.is_empty() {
        let sources = old.as_categorical().levels;
        let mut moved: Vec<(f64, &Level)> =
            sources.iter().map(|level| (new_code(level.code), level)).collect();
        moved.sort_by(|a, b| a.0.total_cmp(&b.0));
        let alone = moved
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|group| group.len() == 1)
            .map(|group| group[0]);
        let labelled = alone
            .filter(|(code, level)| !code.is_nan() && level.label != number::format(level.code));
        new.levels = Rc::new(
            labelled.map(|(code, level)| Level { code, label: level.label.clone() }).collect(),
        );
    }
    if is_category { new.as_categorical() } else { new }
}
