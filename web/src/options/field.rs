//! The control for one field, chosen by its kind.

use residua_engine::Command;
use residua_engine::language::{Accepts, Choice, Field, Kind, Role, Value};
use residua_report::Expr;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::typed::{Typed, insert_menu};
use super::{Form, chips, takes_one, terms, values};
use crate::widgets::{Select, use_id};
use crate::{opening, sidebar, store};

/// The choice that stands for a number in a list of columns; no column's name holds a line break.
const A_NUMBER: &str = "\n";

#[derive(Properties, PartialEq)]
pub struct Props {
    pub(super) form: Form,
    pub name: &'static str,
}

#[component]
pub fn FieldView(Props { form, name }: &Props) -> Html {
    let id = use_id();
    let Some(field) = form.command.spec().field(name) else { return Html::default() };
    let is_option = field.key.starts_with(char::is_uppercase);
    let key =
        is_option.then(|| html! { <span class="field-key" aria-hidden="true">{field.key}</span> });
    let title = Some(field.help).filter(|help| !help.is_empty());
    let explains = form.explains || matches!(field.kind, Kind::Expression | Kind::Assignments);
    let typed = || html! { <Typed form={form.clone()} name={field.key} id={&id} /> };
    let (control, is_group) = match field.kind {
        Kind::Flag => {
            let is_on = form.command.flag(field);
            let toggle = form.setter(field, move |()| Some(Value::Flag(!is_on)));
            return html! { <div class="field flag" {title}><div class="field-name">{check_box(field.label, is_on, toggle)}{key}</div></div> };
        }
        Kind::Choice(choices) => (choice(form, field, &id, choices), false),
        Kind::Choices(choices) => (several_choices(form, field, choices), true),
        Kind::Column(accepts) => (column(form, field, &id, accepts), false),
        Kind::Columns(accepts) if takes_one(&form.command) => {
            (column(form, field, &id, accepts), false)
        }
        Kind::Columns(accepts) => (chips::columns(form, field, accepts), true),
        Kind::ColumnOrNumber => {
            let number = form.command.optional_number(field).map(|_| html! {
                <label class="field"><span class="unseen">{field.label}{", the number"}</span><Typed form={form.clone()} name={field.key} id={format!("{id}-number")} /></label>
            });
            (html! { <>{column(form, field, &id, Accepts::Numeric)}{number}</> }, false)
        }
        Kind::Response(accepts) => (response(form, field, &id, accepts), false),
        Kind::Terms | Kind::Blocks => {
            (html! { <terms::Terms form={form.clone()} name={field.key} /> }, true)
        }
        Kind::Analyses => (analyses(form, field), true),
        Kind::File => (file(form, field, &id), false),
        // A follow-up's formula is in the model's parameters, not in columns.
        Kind::Expression if form.command.spec().role == Role::FollowUp => (typed(), false),
        Kind::Expression => {
            (html! { <div class="beside">{typed()}{insert_menu(form, &id)}</div> }, false)
        }
        _ if values::are_listed(&form.command, field) => (
            html! { <><values::ValueList form={form.clone()} name={field.key} />{typed()}</> },
            false,
        ),
        Kind::Number(_)
        | Kind::NewName
        | Kind::Assignments
        | Kind::Literal
        | Kind::Literals
        | Kind::Custom(_) => (typed(), false),
    };
    html! {
        <div class="field" role={is_group.then_some("group")} aria-label={is_group.then_some(field.label)}>
            <div class="field-name" {title}>
                if is_group { <span>{field.label}</span> } else { <label for={&id}>{field.label}</label> }
                {key}
            </div>
            {control}
            if explains && title.is_some() { <small>{field.help}</small> }
        </div>
    }
}

fn check_box(label: &str, is_on: bool, toggle: Callback<()>) -> Html {
    html! { <label class="check-box"><input type="checkbox" checked={is_on} onchange={toggle.reform(drop)} />{label}</label> }
}

/// `list` with `item` taken out if it is there, and put in if it is not.
fn toggled<T: Clone + PartialEq>(list: &[T], item: &T) -> Vec<T> {
    let others = list.iter().filter(|other| *other != item);
    others.chain((!list.contains(item)).then_some(item)).cloned().collect()
}

fn choice(form: &Form, field: &'static Field, id: &AttrValue, choices: &'static [Choice]) -> Html {
    let text = |choice: &Choice| match choice.code.len() {
        1 => format!("{} ({})", choice.label, choice.code),
        _ => choice.label.into(),
    };
    let unset = field.default.is_empty().then(|| (String::new(), "—".into()));
    let shown: Vec<_> = unset
        .into_iter()
        .chain(choices.iter().map(|choice| (choice.code.into(), text(choice))))
        .collect();
    let on_change = form.setter(field, move |code: String| {
        choices
            .iter()
            .find(|choice| choice.code == code)
            .map(|choice| Value::Codes(vec![choice.code]))
    });
    html! { <Select id={id.clone()} choices={shown} value={form.command.choice(field)} {on_change} /> }
}

fn several_choices(form: &Form, field: &'static Field, choices: &'static [Choice]) -> Html {
    let chosen = form.command.choices(field);
    let each = |choice: &Choice| {
        let codes = toggled(&chosen, &choice.code);
        check_box(
            choice.label,
            chosen.contains(&choice.code),
            form.setter(field, move |()| Some(Value::Codes(codes.clone()))),
        )
    };
    html! { <div>{for choices.iter().map(each)}</div> }
}

fn analyses(form: &Form, field: &'static Field) -> Html {
    let Some(work) = store::work() else { return Html::default() };
    let chosen = form.command.analyses(field);
    let earlier = (1..).zip(work.project.analyses().take_while(|step| Some(step.id) != form.step));
    let each = earlier.filter(|(_, step)| step.role() == Role::Model).map(|(number, step)| {
        let numbers = toggled(chosen, &number);
        let toggle = form.setter(field, move |()| Some(Value::Analyses(numbers.clone())));
        check_box(
            &format!("{number}. {}", sidebar::captions(&step.command).0),
            chosen.contains(&number),
            toggle,
        )
    });
    html! { <div>{for each}</div> }
}

/// The columns to choose from. The current one is listed even if the data has lost it.
fn column_choices(
    form: &Form,
    field: &Field,
    accepts: Accepts,
    current: &str,
) -> Vec<(String, String)> {
    let mut choices: Vec<(String, String)> =
        form.columns(accepts).map(|column| (column.name.clone(), column.name.clone())).collect();
    if !current.is_empty()
        && current != A_NUMBER
        && !choices.iter().any(|(name, _)| name == current)
    {
        choices.insert(0, (current.into(), current.into()));
    }
    if !field.required || current.is_empty() {
        choices.insert(0, (String::new(), if field.required { "Choose…" } else { "none" }.into()));
    }
    choices
}

fn column(form: &Form, field: &'static Field, id: &AttrValue, accepts: Accepts) -> Html {
    let value = match form.command.given(field.key) {
        Some(Value::Name(name)) => name.clone(),
        Some(Value::Names(names)) => names.first().map_or_default(|range| range.from.clone()),
        Some(_) => A_NUMBER.into(),
        None => String::new(),
    };
    let mut choices = column_choices(form, field, accepts, &value);
    if matches!(field.kind, Kind::ColumnOrNumber) {
        choices.insert(choices.len().min(1), (A_NUMBER.into(), "one number for all cases".into()));
    }
    let command = form.command.clone();
    let on_change = form.on_change.reform(move |name: String| with_column(&command, field, name));
    html! { <Select id={id.clone()} {choices} {value} {on_change} /> }
}

/// Choosing x's column for y, or y's for x, swaps the two.
fn with_column(command: &Command, field: &Field, name: String) -> Command {
    let value = match (field.kind, name.as_str()) {
        (_, "") => None,
        (_, A_NUMBER) => Some(Value::Number(1.0)),
        (Kind::Columns(_), _) => Some(Value::names([name])),
        _ => Some(Value::Name(name)),
    };
    let mut changed = command.clone();
    let twin = command.spec().slots.iter().find(|slot| command.given(slot.key) == value.as_ref());
    if let Some(twin) =
        twin.filter(|_| takes_one(command) && matches!(field.kind, Kind::Columns(_)))
    {
        changed.put(twin, command.given(field.key).cloned());
    }
    changed.put(field, value);
    changed
}

fn response(form: &Form, field: &'static Field, id: &AttrValue, accepts: Accepts) -> Html {
    let current = form.command.expr(field).ok();
    let parts = current.map(|expr| terms::taken_apart(expr).ok_or(expr));
    let (shape, name) = match parts {
        Some(Ok(parts)) => parts,
        Some(Err(_)) => {
            return html! { <Typed form={form.clone()} name={field.key} id={id.clone()} /> };
        }
        None => (0, String::new()),
    };
    let value = |shape: usize, name: String| {
        Some(Value::Expr((terms::SHAPES[shape].apply)(Expr::Name(name))))
    };
    let command = form.command.clone();
    let on_column = form.on_change.reform(move |name: String| {
        let response = (terms::SHAPES[shape].apply)(Expr::Name(name));
        super::with_value(&command, field, Value::Expr(response))
    });
    let column = name.clone();
    let on_shape =
        form.setter(field, move |shape: String| value(shape.parse().ok()?, column.clone()));
    let shapes: Vec<_> = terms::SHAPES
        .iter()
        .enumerate()
        .map(|(index, shape)| (index.to_string(), shape.label.into()))
        .collect();
    html! {
        <div class="beside">
            <Select id={id.clone()} choices={column_choices(form, field, accepts, &name)} value={name.clone()} on_change={on_column} />
            if accepts == Accepts::Numeric && !name.is_empty() {
                <Select label="Function of the response" choices={shapes} value={shape.to_string()} on_change={on_shape} />
            }
        </div>
    }
}

fn file(form: &Form, field: &'static Field, id: &AttrValue) -> Html {
    let set = form.setter(field, |name| Some(Value::Literals(vec![name])));
    let onchange = move |event: Event| {
        if let Some(file) =
            event.target_unchecked_into::<HtmlInputElement>().files().and_then(|files| files.get(0))
        {
            let (set, name) = (set.clone(), file.name());
            opening::attach(&file, move || set.emit(name));
        }
    };
    html! { <input id={id.clone()} type="file" {onchange} /> }
}
