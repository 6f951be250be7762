//! A list of columns, as chips.

use residua_engine::language::{Accepts, Field, NameRange, Value};
use yew::prelude::*;

use super::Form;
use crate::widgets::{Icon, Menu, icon_button, menu_item};

pub fn chip(name: &str, face: Html, remove: impl Fn() + 'static) -> Html {
    html! { <span class="chip">{face}{icon_button(Icon::CLOSE, format!("Remove {name}"), remove)}</span> }
}

/// Menu items that add one of `unused`, or all of them.
pub fn additions(unused: Vec<String>, add: &Callback<Vec<String>>) -> Html {
    let item = |label: &str, names: Vec<String>| {
        let add = add.clone();
        menu_item(label, "", move || add.emit(names.clone()))
    };
    html! {
        <>
            {for unused.iter().map(|name| item(name, vec![name.clone()]))}
            if unused.len() > 1 { <hr />{item("All of these", unused.clone())} }
        </>
    }
}

pub(super) fn columns(form: &Form, field: &'static Field, accepts: Accepts) -> Html {
    let chosen = form.command.names(field);
    let set = form.setter(field, |names| Some(Value::Names(names)));
    let each = |range: &NameRange| {
        let (set, others) = (
            set.clone(),
            chosen.iter().filter(|other| *other != range).cloned().collect::<Vec<_>>(),
        );
        let name = if range.to.is_some() { range.to_string() } else { range.from.clone() };
        chip(&name, html! { <span class="clipped">{&name}</span> }, move || {
            set.emit(others.clone())
        })
    };
    let names = form.columns(accepts).map(|column| column.name.clone());
    let unused: Vec<String> =
        names.filter(|name| chosen.iter().all(|range| range.from != *name)).collect();
    let before = chosen.to_vec();
    let add = set.reform(move |names: Vec<String>| {
        before.iter().cloned().chain(names.into_iter().map(NameRange::single)).collect()
    });
    html! {
        <div class="chips">
            {for chosen.iter().map(each)}
            if !unused.is_empty() { <Menu label="Add" icon={Icon::PLUS}>{additions(unused, &add)}</Menu> }
        </div>
    }
}
