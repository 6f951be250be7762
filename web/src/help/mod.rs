//! Help that is built in: the searchable manual, completion, and explanations of statistics.

mod completion;
mod explainer;
mod topics;

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::store::{self, Modal};
use crate::widgets::Icon;
use crate::{actions, dom};
pub use completion::use_completer;
pub use explainer::Explainer;
use topics::{Line, Topic};

pub const ICON: Icon = Icon(
    "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15zM7.8 8a2.2 2.2 0 1 1 3.3 1.9c-.7.4-1.1.8-1.1 1.5M10 14v.1",
);

/// Opens the help; from the command line, at the command that is in it.
pub fn open() {
    let typed =
        dom::find("#command:focus").and_then(|entry| command_line(entry).map(|e| e.value()));
    let keyword = typed.as_deref().and_then(|typed| typed.split_whitespace().next());
    actions::show_modal(Some(Modal::Help(keyword.unwrap_or_default().into())));
}

fn command_line(element: web_sys::HtmlElement) -> Option<HtmlTextAreaElement> {
    wasm_bindgen::JsCast::dyn_into(element).ok()
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub search: String,
}

#[component]
pub fn Help(props: &Props) -> Html {
    let topics = use_memo((), |()| topics::all());
    let (search, chosen) = (use_state(|| props.search.clone()), use_state(|| None::<usize>));
    let words = topics::words(&search);
    let found = topics::search(&topics, &words);
    let shown = chosen.or(found.first().copied());
    use_effect_with((), |()| dom::focus("#help-search"));
    use_effect_with((shown, words.clone()), |_| {
        dom::find(".help article").inspect(|article| article.set_scroll_top(0));
        dom::find(".help article .found").inspect(|line| dom::scroll_to(line));
        dom::find(".help [aria-current]").inspect(|link| dom::scroll_to(link));
    });
    let oninput = {
        let (search, chosen) = (search.setter(), chosen.setter());
        move |event: InputEvent| {
            search.set(dom::value_of(&event));
            chosen.set(None);
        }
    };
    let onkeydown = {
        let (found, chosen) = (found.clone(), chosen.setter());
        move |event: KeyboardEvent| {
            let at = found.iter().position(|index| Some(*index) == shown).unwrap_or(0);
            let next = match event.key().as_str() {
                "ArrowDown" => at + 1,
                "ArrowUp" => at.saturating_sub(1),
                "Enter" => return dom::focus(".help article"),
                _ => return,
            };
            event.prevent_default();
            chosen.set(found.get(next).copied().or(shown));
        }
    };
    let link = |(place, &index): (usize, &usize)| {
        let (topic, chosen) = (&topics[index], chosen.setter());
        let starts_group = place == 0 || topics[found[place - 1]].group != topic.group;
        html! {
            <li>
                if starts_group && words.is_empty() { <div class="menu-heading">{topic.group}</div> }
                // The arrow keys in the search box reach every topic, so the list is one tab stop.
                <button type="button" aria-current={(shown == Some(index)).then_some("true")}
                    tabindex={if shown == Some(index) { "0" } else { "-1" }} onclick={move |_| chosen.set(Some(index))}>
                    <span class="clipped">{&topic.title}</span><code>{topic.keyword}</code>
                </button>
            </li>
        }
    };
    let status = match shown {
        Some(index) => format!("{} found. Showing {}", found.len(), topics[index].title),
        None => "Nothing found".into(),
    };
    html! {
        <div class="help">
            <input id="help-search" type="search" aria-label="Search the help" placeholder="Search: weights, R2, present …"
                autocomplete="off" value={(*search).clone()} {oninput} onkeydown={onkeydown.clone()} />
            <p class="unseen" role="status">{status}</p>
            <nav aria-label="Topics"><ul {onkeydown}>{for found.iter().enumerate().map(link)}</ul></nav>
            <article tabindex="0" aria-label="Topic">
                if let Some(index) = shown { {article(&topics[index], &words)} } else {
                    <p>{"Nothing in the help has all of those words. Try fewer."}</p>
                }
            </article>
        </div>
    }
}

fn article(topic: &Topic, words: &[String]) -> Html {
    let is_named = |keyword: &str| words.iter().any(|word| word.eq_ignore_ascii_case(keyword));
    let words = if topic.keyword.is_some_and(is_named) { &[] } else { words };
    let line = |line: &Line| {
        let found = line.mentions(words).then_some("found");
        match *line {
            Line::Paragraph(ref text) => html! { <p class={found}>{with_code(text)}</p> },
            Line::Heading(text) => html! { <h4 class="eyebrow">{text}</h4> },
            Line::Syntax(ref text) => html! { <p><code class="syntax">{text}</code></p> },
            Line::Example(text) => html! {
                <div class="example">
                    <code>{text}</code>
                    if store::work().is_some() {
                        <button type="button" class="link" onclick={move |_| try_out(text)}>{"Copy to the command line"}</button>
                    }
                </div>
            },
            Line::Entry(ref term, ref meaning) => html! {
                <dl class={found}><dt>{with_code(term)}</dt><dd>{with_code(meaning)}</dd></dl>
            },
        }
    };
    html! { <><h3>{&topic.title}</h3>{for topic.lines.iter().map(line)}</> }
}

/// Text in which backticks mark code.
pub fn with_code(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => html! { {part} },
        _ => html! { <code>{part}</code> },
    };
    text.split('`').enumerate().map(part).collect()
}

fn try_out(commands: &'static str) {
    actions::show_modal(None);
    // After the dialog has handed the focus back to whatever opened it.
    dom::after_render(move || {
        if let Some(entry) = dom::find("#command").and_then(command_line) {
            entry.set_value(commands);
            entry.set_rows(commands.lines().count() as u32);
            dom::focus("#command");
        }
    });
}
