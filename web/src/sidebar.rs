//! The left pane: the steps of the project, and the variables.

use residua_data::Kind;
use residua_engine::language::{Menu as Heading, Role};
use residua_engine::words::{count, grouped};
use residua_engine::{Command, Step, catalogue};
use residua_report::quote_name;
use residua_worker::summary::{Describe, Variable};
use yew::prelude::*;

use crate::client::use_answer;
use crate::store::{self, Modal, Tab, use_store, use_work};
use crate::widgets::{Icon, Menu, icon_button, menu_item, nothing};
use crate::work::Work;
use crate::{actions, dom, options};

/// A longer list of variables gets a search box.
const SHORT_LIST: usize = 24;
const LONGEST_LIST: usize = 200;

#[component]
pub fn Sidebar() -> Html {
    let work = use_work();
    let summary = use_answer(Some(Describe(None))).value().unwrap_or_default();
    let search = use_state(String::new);
    let Some(work) = work else { return nothing() };
    let failed = summary.failure.as_ref().map(|(id, _)| *id);
    let mut number = 0;
    let step = |step: &Step| {
        number += usize::from(step.is_analysis());
        step_item(step, number, work.current == Some(step.id), failed == Some(step.id))
    };
    let is_searchable = summary.columns.len() > SHORT_LIST;
    let wanted = if is_searchable { search.to_lowercase() } else { String::new() };
    let found: Vec<&Variable> = summary
        .columns
        .iter()
        .filter(|column| column.name.to_lowercase().contains(&wanted))
        .collect();
    let set_search = search.setter();
    html! {
        <>
            <div class="pane-group">
                <h2 class="eyebrow">{"Analyses"}</h2>
                <ol class="steps">{for work.project.steps.iter().filter(|step| step.role() != Role::FollowUp).map(step)}</ol>
                <div class="add-steps">
                    <Menu label="New analysis" icon={Icon::PLUS}>
                        {command_items(|role| matches!(role, Role::Model | Role::Summary))}
                        <hr />
                        {menu_item("SPSS, Minitab or IDAMS syntax", "Paste a handout's commands and run them here", || {
                            crate::syntax::show(String::new(), residua_dialects::Dialect::Spss)
                        })}
                    </Menu>
                    <Menu label="Change the data" icon={Icon::FILTER}>{command_items(|role| role == Role::Data)}</Menu>
                </div>
            </div>
            <div class="pane-group">
                <h2 class="eyebrow">{"Variables"}</h2>
                <div class="source-name">
                    <strong class="clipped" title={work.source.name.clone()}>{&work.source.name}</strong>
                    <small>{format!("{}, {}", count(summary.rows, "row"), count(summary.columns.len(), "column"))}</small>
                    if is_searchable {
                        <input type="search" aria-label="Find a variable" placeholder="Find a variable"
                            oninput={move |event: InputEvent| set_search.set(dom::value_of(&event))} />
                    }
                </div>
                <ul>{for found.iter().take(LONGEST_LIST).map(|variable| html! { <VariableItem variable={(*variable).clone()} /> })}</ul>
                if found.len() > LONGEST_LIST {
                    <p class="source-name hint">{format!("and {} more", grouped(found.len() - LONGEST_LIST))}</p>
                }
            </div>
        </>
    }
}

/// Menu items that start the commands of some roles, under their headings.
pub fn command_items(is_wanted: fn(Role) -> bool) -> Html {
    let group = |heading: Heading| {
        let specs =
            catalogue::SPECS.iter().filter(|spec| spec.menu == heading && is_wanted(spec.role));
        let items: Vec<Html> = specs
            .map(|spec| menu_item(spec.title, spec.summary, || actions::start_command(spec)))
            .collect();
        (!items.is_empty()).then(|| {
            html! {
                <div role="group" aria-label={heading.title()}>
                    <div class="menu-heading" aria-hidden="true">{heading.title()}</div>
                    {for items}
                </div>
            }
        })
    };
    Heading::ALL.into_iter().filter_map(group).collect()
}

/// What a command is of, and what kind it is with any options: "dist ~ speed", "Simple regression".
pub fn captions(command: &Command) -> (String, String) {
    let (spec, mut bare) = (command.spec(), command.clone());
    let mut kind = spec.title.to_owned();
    for field in spec.option_fields() {
        kind.extend(command.given(field.key).map(|value| format!(" · {}={value}", field.key)));
        bare.put(field, None);
    }
    let kind = kind.replace('`', "");
    match bare.to_string().replace('`', "").split_once(' ') {
        Some((keyword, "OFF")) => (format!("{keyword} OFF"), kind),
        Some((_, subject)) => (subject.replace(" WITH ", " ~ "), kind),
        None => (kind, String::new()),
    }
}

fn step_item(step: &Step, number: usize, is_current: bool, has_failed: bool) -> Html {
    let (id, command, is_analysis) = (step.id, step.command.clone(), step.is_analysis());
    let (subject, kind) = captions(&command);
    let onclick = move |_| {
        if is_analysis {
            actions::show(id);
        } else {
            actions::show_modal(Some(Modal::Step { command: command.clone(), replaces: Some(id) }));
        }
    };
    html! {
        <li key={id.0} class={classes!("step", is_current.then_some("current"), has_failed.then_some("failed"))}>
            <button type="button" class="step-name" title={step.command.to_string()} aria-current={is_current.then_some("true")} {onclick}>
                <span class="step-mark">
                    if is_analysis { {number} } else if has_failed { {Icon::WARNING.view()} } else { {Icon::TABLE.view()} }
                </span>
                <div><span class="clipped">{&subject}</span><small class="clipped">{kind}</small></div>
            </button>
            {icon_button(Icon::CLOSE, format!("Remove {subject}"), move || actions::remove_step(id))}
        </li>
    }
}

#[derive(Properties, PartialEq)]
struct VariableProps {
    variable: Variable,
}

#[component]
fn VariableItem(VariableProps { variable }: &VariableProps) -> Html {
    let name = &variable.name;
    let sign = match variable.kind {
        kind if kind.is_temporal() => Icon::CALENDAR.view(),
        Kind::Number => Icon::NUMBER.view(),
        _ => Icon::LETTER.view(),
    };
    let face = html! {
        <>
            <span class="kind" title={variable.kind.word()} aria-hidden="true">{sign}</span>
            <span class="clipped" title={variable.label.clone()}>{name}</span>
            {sparkline(&variable.bars)}
        </>
    };
    html! { <li><Menu label={name.clone()} class="variable" {face}><VariableChoices variable={variable.clone()} /></Menu></li> }
}

/// A component, so that the choices are worked out only when the menu opens.
#[component]
fn VariableChoices(VariableProps { variable }: &VariableProps) -> Html {
    let (name, work) = (&variable.name, store::work());
    let uses = work.as_ref().and_then(Work::current_step).into_iter().flat_map(|step| {
        options::uses_of(&step.command, variable).into_iter().map(|(label, command)| {
            let id = step.id;
            menu_item(label, "", move || {
                actions::change_step(id, |step| step.command = command.clone())
            })
        })
    });
    let commands = match (variable.kind.is_categorical(), variable.kind.is_temporal()) {
        (true, _) => &[("Count its values", "TALLY"), ("Treat as numbers", "NUMERIC")][..],
        (_, false) => &[("Describe it", "DESCRIBE"), ("Treat as categories", "CATEGORICAL")],
        _ => &[("Describe it", "DESCRIBE")],
    };
    let commands = commands.iter().filter_map(|(label, keyword)| {
        let command: Command = format!("{keyword} {}", quote_name(name)).parse().ok()?;
        Some(menu_item(label, "", move || actions::add_command(command.clone())))
    });
    uses.chain(commands).collect()
}

fn sparkline(bars: &[u32]) -> Html {
    let tallest = f64::from(bars.iter().copied().max().unwrap_or(0).max(1));
    let bar = |(index, count): (usize, &u32)| {
        format!("M{index} 1v-{:.2}h.8V1z", f64::from(*count) / tallest)
    };
    html! {
        <svg class="sparkline" viewBox={format!("0 0 {} 1", bars.len().max(1))} preserveAspectRatio="none" aria-hidden="true">
            <path d={bars.iter().enumerate().map(bar).collect::<String>()} />
        </svg>
    }
}

/// Keeps in sight that what is shown leaves rows out.
#[component]
pub fn ActiveFilter() -> Html {
    let step = use_store(|state| state.work.as_ref()?.current.filter(|_| state.tab != Tab::Data));
    let summary = use_answer(Some(Describe(step))).value().unwrap_or_default();
    let chip = |text: String| {
        html! {
            <span class="chip warning fixed" title={text.clone()}>{Icon::FILTER.view()}<span class="clipped">{text}</span></span>
        }
    };
    let filter = summary.filter.as_ref().map(|(condition, kept)| {
        chip(format!("{} of {}: {condition}", grouped(*kept), count(summary.rows, "row")))
    });
    html! {
        <>{nothing()}{filter}if summary.excluded > 0 { {chip(format!("{} excluded", count(summary.excluded, "case")))} }</>
    }
}
