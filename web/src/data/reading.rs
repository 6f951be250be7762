//! How the file was read, with a control for each choice.

use std::rc::Rc;

use residua_data::{Fix, IMPORT_OPTIONS, ImportOption, Note, Reading, Setting};
use residua_engine::words::count;
use residua_worker::summary::Summary;
use yew::prelude::*;

use crate::opening;
use crate::widgets::{Select, TextBox, Tone, link, note};
use crate::work::Source;

/// "Delimited text · semicolon · decimal comma · 2 notes"
pub fn synopsis(summary: &Summary) -> String {
    let telling = summary.reading.settings.iter().filter_map(|Setting { key, value }| {
        match (key.as_str(), value.as_str()) {
            ("sheet", _) => Some(value.clone()),
            ("encoding", _) if value != "UTF-8" => Some(value.clone()),
            ("decimal", "comma") => Some("decimal comma".into()),
            _ => None,
        }
    });
    let notes =
        (!summary.import_notes.is_empty()).then(|| count(summary.import_notes.len(), "note"));
    [summary.reading.format.clone()]
        .into_iter()
        .chain(telling)
        .chain(notes)
        .collect::<Vec<_>>()
        .join(" · ")
}

pub fn panel(summary: &Summary, source: &Rc<Source>) -> Html {
    let reading = &summary.reading;
    let control = |option: &'static ImportOption| {
        let taken = reading
            .settings
            .iter()
            .find(|setting| setting.key == option.key)
            .map(|setting| setting.value.as_str());
        let chosen = source.options.get(option.key);
        Some(control(option, taken.or(chosen)?, chosen, reading))
    };
    html! {
        <section id="reading" class="reading" aria-label="How the file was read">
            <div class="reading-choices">{for IMPORT_OPTIONS.iter().filter_map(control)}</div>
            {for summary.import_notes.iter().map(import_note)}
        </section>
    }
}

fn control(
    option: &'static ImportOption,
    taken: &str,
    chosen: Option<&str>,
    reading: &Reading,
) -> Html {
    let id = format!("import-{}", option.key);
    let change = Callback::from(|value: String| opening::reread(option.key, value.trim()));
    let mut choices: Vec<(String, String)> =
        option.choices.iter().map(|&(value, label)| (value.into(), label.into())).collect();
    if option.key == "sheet" {
        choices.extend(reading.sheets.iter().map(|name| (name.clone(), name.clone())));
    }
    let input = if choices.is_empty() {
        let placeholder =
            if taken.is_empty() { "Column names".into() } else { format!("Auto: {taken}") };
        html! { <TextBox id={id.clone()} value={chosen.unwrap_or("").to_owned()} {placeholder} on_commit={change} /> }
    } else {
        let label =
            choices.iter().find(|choice| choice.0 == taken).map_or(taken, |choice| &choice.1);
        let automatic = if chosen.is_some() { "Auto".into() } else { format!("Auto: {label}") };
        choices.insert(0, (String::new(), automatic));
        html! { <Select id={id.clone()} {choices} value={chosen.unwrap_or("").to_owned()} on_change={change} /> }
    };
    html! { <div title={option.help}><label for={id} class="hint">{option.label}</label>{input}</div> }
}

fn import_note(Note { text, fix }: &Note) -> Html {
    let offer = fix.clone().map(|fix| {
        let (Fix::Command { label, .. } | Fix::Option { label, .. }) = fix.clone();
        link(&label, move || opening::apply_fix(&fix))
    });
    note(Tone::Information, text, offer.unwrap_or_default(), html! {})
}
