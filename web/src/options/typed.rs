//! Fields that are typed as they would be in a command.

use residua_engine::language::{Accepts, Kind, Value};
use residua_report::{quote_name, quote_text};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Form;
use crate::dom;
use crate::widgets::{Icon, Menu, TextBox, menu_item};

/// Types a column's name at the caret of a formula's text box.
pub fn insert_menu(form: &Form, id: &AttrValue) -> Html {
    let item = |name: &str| {
        let (selector, text) = (format!("#{id}"), quote_name(name));
        menu_item(name, "", move || {
            if let Some(input) =
                dom::find(&selector).map(JsCast::unchecked_into::<HtmlInputElement>)
            {
                let [start, end] = [input.selection_start(), input.selection_end()]
                    .map(|place| place.ok().flatten().unwrap_or(0));
                let caret = start + text.encode_utf16().count() as u32;
                input.set_range_text_with_start_and_end(&text, start, end).ok();
                input.set_selection_range(caret, caret).ok();
                if let Ok(event) = Event::new("input") {
                    event.init_event_with_bubbles("input", true);
                    input.dispatch_event(&event).ok();
                }
                dom::focus(&selector);
            }
        })
    };
    html! {
        <Menu label="Insert a column" class="icon-button" icon={Icon::PLUS}>
            {for form.columns(Accepts::Any).map(|column| item(&column.name))}
        </Menu>
    }
}

/// Puts backticks round each name such as `Length (cm)` that was typed as it is shown.
fn with_quoted_names(formula: &str, form: &Form) -> String {
    let in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    // A name such as `a - b` is left alone, as it is a formula too.
    let is_phrase = |name: &str| {
        let mut before_unit = name.chars().take_while(|letter| !"([".contains(*letter));
        name.starts_with(char::is_alphabetic)
            && name.contains(' ')
            && before_unit.all(|letter| in_word(letter) || letter == ' ')
    };
    let names = form.columns(Accepts::Any).map(|column| column.name.as_str());
    let names: Vec<&str> = names.filter(|name| is_phrase(name)).collect();
    let (mut quoted, mut rest, mut open_quote) = (String::new(), formula, None::<char>);
    while let Some(first) = rest.chars().next() {
        let may_start = open_quote.is_none() && !quoted.ends_with(in_word);
        let is_next =
            |name: &str| rest.strip_prefix(name).is_some_and(|after| !after.starts_with(in_word));
        let found = names.iter().copied().filter(|name| may_start && is_next(name));
        if let Some(name) = found.max_by_key(|name| name.len()) {
            quoted.push_str(&quote_name(name));
            rest = &rest[name.len()..];
            continue;
        }
        open_quote = match open_quote {
            Some(quote) => (quote != first).then_some(quote),
            None => "`\"'".contains(first).then_some(first),
        };
        quoted.push(first);
        rest = &rest[first.len_utf8()..];
    }
    quoted
}

#[derive(Properties, PartialEq)]
pub struct TypedProps {
    pub(super) form: Form,
    pub name: &'static str,
    pub id: AttrValue,
}

/// Text that does not parse stays, with the reason.
#[component]
pub fn Typed(TypedProps { form, name, id }: &TypedProps) -> Html {
    let refusal = use_state_eq(|| None);
    let Some(field) = form.command.spec().field(name) else { return Html::default() };
    let value = match form.command.value(field).as_deref() {
        Some(Value::Name(name)) => name.clone(),
        Some(Value::Literals(texts)) if matches!(field.kind, Kind::Literal) => texts.concat(),
        value => value.map_or_default(Value::to_string),
    };
    let on_commit = {
        let (form, refusal, shown) = (form.clone(), refusal.setter(), value.clone());
        move |text: String| {
            let text = match field.kind {
                _ if text.trim().is_empty() => text,
                Kind::NewName => quote_name(text.trim()),
                Kind::Literal => quote_text(text.trim()),
                Kind::Expression => with_quoted_names(&text, &form),
                _ => text,
            };
            let mut command = form.command.clone();
            let outcome = command.set(field.key, &text).map(|()| form.on_change.emit(command));
            refusal.set(outcome.err().map(|error| (shown.clone(), error.message)));
        }
    };
    let message = refusal.as_ref().filter(|(about, _)| *about == value).map(|(_, message)| message);
    let is_code = !matches!(
        field.kind,
        Kind::Number(_) | Kind::ColumnOrNumber | Kind::NewName | Kind::Literal
    );
    // Were the reason to go only when the focus leaves, what is being clicked would move away.
    let forgive = refusal.setter();
    html! {
        <div class="field" oninput={move |_: InputEvent| forgive.set(None)}>
            <TextBox id={id.clone()} {value} class={classes!(is_code.then_some("code"))} placeholder={field.default} invalid={message.is_some()} {on_commit} />
            if let Some(message) = message { <p class="field-error" role="alert">{message}</p> }
        </div>
    }
}
