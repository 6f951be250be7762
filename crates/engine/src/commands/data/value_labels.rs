//! `VALUELABELS`: words for a column's codes.

use std::rc::Rc;

use residua_data::{Column, Level};
use residua_report::Note;

use super::patterns::{Pattern, Target, rules, spell_rules};
use super::{COLUMNS, change_each};
use crate::language::{Field, Kind, Menu, Role, Spec};
use crate::{Context, Error, Output, Result, parse_value};

pub const LABELS: Field = Field::slot("labels", "Labels", Kind::Custom(spell_rules))
    .help("For example (1 = \"no\") (2 = \"yes\").");

pub static SPEC: Spec = Spec {
    keyword: "VALUELABELS",
    aliases: &[],
    title: "Label the values",
    summary: "Shows codes as words in all output. A column whose values all have labels is categorical.",
    example: "COMPUTE fast = speed > 15\nVALUELABELS fast (0 = \"slow\") (1 = \"fast\")",
    role: Role::Data,
    menu: Menu::Data,
    slots: &[COLUMNS, LABELS],
    options: &[],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let rules = context.command.reread(&LABELS, rules)?;
    change_each(context, |original, notes| {
        let mut column = original.clone();
        for rule in &rules {
            let ([Pattern::Value(value)], Target::Value(label)) =
                (&rule.patterns[..], &rule.target)
            else {
                return Err(Error::new(format!(
                    "{rule} must give one value one label. To merge values, use RECODE."
                )));
            };
            let code = value.parse().ok().filter(|_| original.kind == residua_data::Kind::Category);
            set_label(&mut column, code.map_or_else(|| parse_value(original, value), Ok)?, label);
        }
        let mut labels: Vec<&str> =
            column.levels.iter().map(|level| level.label.as_str()).collect();
        labels.sort_unstable();
        if let Some(pair) = labels.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::about(
                pair[0],
                format!(
                    "Two values of {} would be labelled “{}”. To merge them, use RECODE.",
                    column.name, pair[0]
                ),
            ));
        }
        if !column.is_categorical() && column.is_fully_labelled() {
            column = column.as_categorical();
            notes.push(Note::information(format!(
                "{} is now categorical. Make numeric (NUMERIC) makes it a number again.",
                column.name
            )));
        }
        Ok(column)
    })
}

fn set_label(column: &mut Column, code: f64, label: &str) {
    match Rc::make_mut(&mut column.levels).iter_mut().find(|level| level.code == code) {
        Some(level) => level.label = label.into(),
        None => column.add_level(Level { code, label: label.into() }),
    }
}
