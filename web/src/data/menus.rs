//! The changes that can be made to the selected rows and columns.

use residua_engine::Command;
use residua_engine::commands::data::{
    COLUMNS, categorical, label, missing, numeric, order, recode, sort, value_labels,
};
use residua_engine::language::{Spec, Value};
use residua_engine::words::count;
use residua_worker::cells::{Area, Head};
use residua_worker::revisions::Revision;
use yew::prelude::*;

use super::control::{Control, revise};
use crate::actions;
use crate::dom;
use crate::store::Modal;
use crate::widgets::{Dialog, menu_item};

pub fn row_items(control: &Control) -> Html {
    let (area, state) = (control.area(), control.state.borrow());
    let stored = area.rows.end.min(state.window.row_count).saturating_sub(area.rows.start);
    let rows = if stored == 1 { "the row".into() } else { count(stored, "row") };
    let is_excluded =
        area.rows.clone().filter_map(|row| state.window.line(row)).all(|line| line.is_excluded);
    let item = |label: String, hint: &str, revision: fn(Area) -> Revision| {
        let area = area.clone();
        menu_item(&label, hint, move || revise(revision(area.clone())))
    };
    html! {
        <>
            {item(format!("Insert {} above", count(area.rows.len(), "row")), "", Revision::InsertRows)}
            if stored > 0 {
                {item(format!("Delete {rows}"), "", Revision::DeleteRows)}
                <hr />
                if is_excluded {
                    {item(format!("Include {rows} again"), "", Revision::ToggleExclusion)}
                } else {
                    {item(format!("Exclude {rows}"), "Kept in the data, but left out of every analysis.", Revision::ToggleExclusion)}
                }
            }
            {menu_item("Include all rows again", "", || revise(Revision::IncludeAll))}
        </>
    }
}

/// For the column at `position`; if it is one of several selected, deleting takes them all.
pub fn column_items(control: &Control, position: usize, head: &Head) -> Html {
    let about = |spec: &'static Spec| Command::new(spec).with(&COLUMNS, Value::names([&head.name]));
    let at_once = |label: &str, command: Command| {
        menu_item(label, "", move || revise(Revision::Prepare(command.clone())))
    };
    let form = |label: &str, command: Command| {
        menu_item(label, "", move || {
            actions::show_modal(Some(Modal::Step { command: command.clone(), replaces: None }))
        })
    };
    let selected = Some(control.area()).filter(|area| area.columns.contains(&position));
    let doomed = selected.unwrap_or(Area { rows: 0..0, columns: position..position + 1 });
    let delete = if doomed.columns.len() == 1 {
        "Delete the column".into()
    } else {
        format!("Delete {}", count(doomed.columns.len(), "column"))
    };
    let (control, name) = (control.clone(), head.name.clone());
    html! {
        <>
            {menu_item("Rename…", "", move || control.change(|state| state.renaming = Some(name.clone())))}
            {at_once("Sort ascending", about(&sort::SPEC))}
            {at_once("Sort descending", about(&sort::SPEC).with(&sort::DESCENDING, Value::Flag(true)))}
            <hr />
            if head.kind != residua_data::Kind::Number { {at_once("Make numeric", about(&numeric::SPEC))} }
            if head.kind.is_categorical() {
                {form("Order the levels…", about(&order::SPEC).with(&order::LEVELS, Value::Literals(head.levels.clone())))}
            } else {
                {at_once("Make categorical", about(&categorical::SPEC))}
            }
            {form("Label…", about(&label::SPEC).with(&label::TEXT, Value::Literals(head.label.iter().cloned().collect())))}
            {form("Label the values…", about(&value_labels::SPEC))}
            {form("Missing values…", about(&missing::SPEC))}
            {form("Recode…", about(&recode::SPEC))}
            <hr />
            {menu_item("Insert a column before", "", move || revise(Revision::InsertColumn { before: position }))}
            {menu_item(&delete, "", move || revise(Revision::DeleteColumns(doomed.clone())))}
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct RenameProps {
    pub column: String,
    pub on_close: Callback<()>,
}

#[component]
pub fn RenameDialog(props: &RenameProps) -> Html {
    let (input, refusal) = (use_node_ref(), use_state(|| None::<String>));
    use_effect_with((input.clone(), props.column.clone()), |(input, column)| {
        if let Some(input) = input.cast::<web_sys::HtmlInputElement>() {
            input.set_value(column);
            dom::after_render(move || drop(input.focus().map(|()| input.select())));
        }
    });
    let onsubmit = {
        let (input, column, close, refusal) =
            (input.clone(), props.column.clone(), props.on_close.clone(), refusal.setter());
        move |event: SubmitEvent| {
            event.prevent_default();
            let name =
                input.cast::<web_sys::HtmlInputElement>().map_or_default(|input| input.value());
            let (close, refusal) = (close.clone(), refusal.clone());
            actions::attempt(&Revision::Rename { column: column.clone(), name }, move |outcome| {
                match outcome {
                    Ok(()) => close.emit(()),
                    Err(failure) => refusal.set(Some(failure.to_string())),
                }
            });
        }
    };
    html! {
        <Dialog title={format!("Rename {}", props.column)} on_close={props.on_close.clone()}>
            <form class="stack" {onsubmit}>
                <input ref={input} type="text" aria-label="New name" autocomplete="off" spellcheck="false" />
                if let Some(text) = &*refusal { {crate::widgets::note(crate::widgets::Tone::Error, text, html! {}, html! {})} }
                <div class="row"><span class="hint">{"The analyses that use it follow."}</span><span class="spacer" /><button class="button primary">{"Rename"}</button></div>
            </form>
        </Dialog>
    }
}
