//! A line for each value of the chosen columns, to label, recode or order them without the syntax.

use residua_engine::Command;
use residua_engine::commands::data::{COLUMNS, order, recode, value_labels};
use residua_engine::language::{Field, Tokens, Value, quote_literal};
use residua_worker::summary::Values;
use yew::prelude::*;

use super::Form;
use crate::client::use_answer;
use crate::widgets::{Icon, TextBox, icon_button, nothing, use_id};

const UP: Icon = Icon("m6 12 4-4 4 4");

/// A value, and what is shown or put in its place.
type Pair = (String, String);

pub fn are_listed(command: &Command, field: &Field) -> bool {
    let listed = [
        (order::SPEC.keyword, order::LEVELS.key),
        (recode::SPEC.keyword, recode::RULES.key),
        (value_labels::SPEC.keyword, value_labels::LABELS.key),
    ];
    listed.contains(&(command.spec().keyword, field.key))
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub(super) form: Form,
    pub name: &'static str,
}

#[component]
pub fn ValueList(Props { form, name }: &Props) -> Html {
    let id = use_id();
    let columns = form.command.names(&COLUMNS).iter().map(|range| range.from.clone()).collect();
    let latest = use_answer(Some(Values { step: form.step, columns }));
    let values = latest.value().unwrap_or_default();
    match form.command.spec().field(name) {
        Some(_) if values.is_empty() => nothing(),
        Some(field) if field.key == order::LEVELS.key => ordering(form, field, &values),
        Some(field) => replacements(form, field, &values, &id),
        None => nothing(),
    }
}

fn ordering(form: &Form, field: &'static Field, values: &[Pair]) -> Html {
    let named = form.command.literals(field);
    let mut values = values.to_vec();
    values.sort_by_key(|(value, shown)| {
        let is_it = |text: &String| text == value || text.eq_ignore_ascii_case(shown);
        named.iter().position(is_it).unwrap_or(named.len())
    });
    let levels: Vec<String> = values.into_iter().map(|(_, shown)| shown).collect();
    let line = |at: usize| {
        let level = &levels[at];
        let mover = |icon: Icon, way: &str, to: usize| {
            let mut moved = levels.clone();
            moved.swap(at, to);
            let set = form.setter(field, move |()| Some(Value::Literals(moved.clone())));
            icon_button(icon, format!("Move {level} {way}"), move || set.emit(()))
        };
        html! {
            <li key={level.clone()}>
                <span class="clipped">{level.clone()}</span>
                {mover(UP, "up", at.saturating_sub(1))}
                {mover(Icon::DOWN, "down", (at + 1).min(levels.len() - 1))}
            </li>
        }
    };
    html! { <ol class="value-list">{for (0..levels.len()).map(line)}</ol> }
}

fn replacements(form: &Form, field: &'static Field, values: &[Pair], id: &str) -> Html {
    let rules = form.command.given(field.key).map_or_default(Value::to_string);
    // Ranges, lists and words such as ELSE are left to the text box.
    let Some(pairs) = read(&rules).filter(|pairs| spell(pairs) == rules) else { return nothing() };
    let placeholder: &'static str =
        if field.key == recode::RULES.key { "unchanged" } else { "label" };
    let line = |(index, (value, shown)): (usize, &Pair)| {
        let at = pairs.iter().position(|(old, _)| old == value || old == shown);
        let given = at.map_or_default(|at| pairs[at].1.clone());
        let (before, old) = (pairs.clone(), value.clone());
        let on_commit = form.setter(field, move |new: String| {
            let (mut pairs, new) = (before.clone(), new.trim().to_owned());
            match at {
                Some(at) => pairs[at].1 = new,
                None => pairs.push((old.clone(), new)),
            }
            pairs.retain(|(_, new)| !new.is_empty());
            Some(Value::Custom(spell(&pairs)))
        });
        let label = if value == shown { value.clone() } else { format!("{value} ({shown})") };
        let id = format!("{id}-{index}");
        html! {
            <li key={value.clone()}>
                <label class="clipped" for={id.clone()}>{label}</label>
                <TextBox {id} value={given} {placeholder} {on_commit} />
            </li>
        }
    };
    html! { <ol class="value-list">{for values.iter().enumerate().map(line)}</ol> }
}

/// Reads rules that each replace one value: `(1 = "no") (2 = "yes")`.
fn read(rules: &str) -> Option<Vec<Pair>> {
    let (mut tokens, mut pairs) = (Tokens::new(rules).ok()?, Vec::new());
    while tokens.eat("(") {
        let old = tokens.literal().ok()?;
        tokens.expect("=").ok()?;
        pairs.push((old, tokens.literal().ok()?));
        tokens.expect(")").ok()?;
    }
    Some(pairs)
}

fn spell(pairs: &[Pair]) -> String {
    let rule = |(old, new): &Pair| format!("({} = {})", quote_literal(old), quote_literal(new));
    pairs.iter().map(rule).collect::<Vec<_>>().join(" ")
}
