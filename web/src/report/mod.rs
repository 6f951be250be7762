//! The Results tab: any report, rendered from its blocks.

pub mod blocks;
mod figure;
mod follow_up;
mod long_table;
mod matrix;
mod table;

use std::rc::Rc;

use residua_engine::language::Role;
use residua_engine::words::{count, list};
use residua_engine::{Step, StepId};
use residua_report::{Action, Report, Section, Severity};
use residua_worker::Failure;
use residua_worker::reports::Render;
use residua_worker::summary::Describe;
use yew::prelude::*;

use crate::client::{Latest, use_answer};
use crate::store::{self, Modal, Tab, use_store, use_work};
use crate::widgets::{Icon, Tone, icon_button, link, note, nothing};
use crate::work::Work;
use crate::{actions, dom, export, opening};
pub use follow_up::is_prediction;

/// Charts of more rows than this are binned, and must be made again to hold the selected case.
const UNBINNED_ROWS: usize = 1500;

/// The step and the section that a block comes from.
#[derive(Clone, PartialEq)]
pub struct Origin {
    pub step: StepId,
    pub section: Rc<str>,
}

impl Origin {
    fn performer(&self, action: Action) -> Callback<MouseEvent> {
        let step = self.step;
        Callback::from(move |_| actions::perform(step, &action))
    }
}

#[component]
pub fn Results() -> Html {
    let current = use_store(|state| state.work.as_ref()?.current);
    let summary = use_answer(Some(Describe(None))).value().unwrap_or_default();
    let selected = use_store(|state| state.selected_case).filter(|_| summary.rows > UNBINNED_ROWS);
    let latest = use_report(current, selected);
    // Fading the old report repaints all of it, which would hold up a quick new one.
    let is_slow = use_store(|state| state.progress.is_some());
    let answered = latest.answered.as_ref().filter(|_| current.is_some());
    use_effect_with(answered.map(|(query, _)| query.step), |step| {
        // On leaving a report: before the first there is nothing to scroll, and it costs a layout.
        let pane = step.and_then(|_| dom::find(".centre-body"));
        move || pane.iter().for_each(|pane| pane.set_scroll_top(0))
    });
    let content = match answered {
        Some((query, Ok(report))) => {
            html! { <ReportView step={query.step} report={Shared(report.clone())} {selected} /> }
        }
        Some((_, Err(failure))) => failed(failure, summary.failure.as_ref().map(|(id, _)| *id)),
        None if current.is_some() => Html::default(),
        None => html! {
            <div class="placeholder">
                <p>{"There is no analysis yet. Choose New analysis, or type a command below."}</p>
                {link("Look at the data", || actions::show_tab(Tab::Data))}
            </div>
        },
    };
    let spoken = latest.value().as_deref().map(spoken).or(latest.failure().map(Failure::to_string));
    html! {
        <div class={classes!("report", (is_slow && !latest.is_fresh && current.is_some()).then_some("stale"))}>
            <ImportNotes />
            <LaterSteps />
            {content}
            <p class="unseen" role="status">{spoken}</p>
        </div>
    }
}

/// What a screen reader is told of a new result.
pub fn spoken(report: &Report) -> String {
    let statistics = report.headline.iter().map(|each| format!(", {} {}", each.label, each.value));
    let opening = report.summary.first().map_or("", String::as_str);
    let warnings =
        match report.notes.iter().filter(|note| note.severity == Severity::Warning).count() {
            0 => String::new(),
            some => format!(" {}.", count(some, "warning")),
        };
    format!(
        "{}: {}{}. {opening}{warnings}",
        report.method,
        report.title,
        statistics.collect::<String>()
    )
}

/// A step's report, with the sections that the user has unfolded.
#[hook]
fn use_report(step: Option<StepId>, selected: Option<usize>) -> Latest<Render> {
    let toggled = use_store(|state| state.toggled.clone());
    let latest = use_answer(step.map(|step| Render { step, toggled, selected }));
    let (reveal, is_fresh) = (use_store(|state| state.reveal.clone()), latest.is_fresh);
    use_effect_with((reveal, is_fresh), |(reveal, is_fresh)| {
        if let Some(element) = reveal.as_deref().filter(|_| *is_fresh).and_then(dom::find) {
            // After the charts above it have taken their heights.
            dom::after_render(move || dom::scroll_to(&element));
            store::update(|state| state.reveal = None);
        }
    });
    latest
}

/// Compared by address, which is enough to tell a new answer from an old one.
#[derive(Clone)]
struct Shared(Rc<Report>);

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Properties, PartialEq)]
struct ReportProps {
    step: StepId,
    report: Shared,
    selected: Option<usize>,
}

#[component]
fn ReportView(ReportProps { step, report: Shared(report), selected }: &ReportProps) -> Html {
    let is_lesson =
        use_store(|state| state.work.iter().any(|work| !work.project.lesson.is_empty()));
    let (picture, sections) = match report.sections.split_first() {
        Some((first, others)) if first.key == "picture" => (Some(first), others),
        _ => (None, &report.sections[..]),
    };
    // Predictions and other follow-ups come once the coefficients have been seen.
    let open = sections.iter().take_while(|section| section.visibility.is_unfolded()).count();
    let coefficients = sections.iter().position(|section| section.key == "coefficients");
    let (open, rest) = sections.split_at(coefficients.map_or(open, |at| at + 1));
    html! {
        <>
            <div class="card report-head">
                <div class="report-title">
                    <h2>{&report.method}<span>{" · "}{&report.title}</span></h2>
                    <span class="spacer" />
                    {export::equation_menu(&report.equations)}
                </div>
                {head(*step, report, picture)}
                <crate::explore::Invitation step={*step} />
                if !is_lesson { {for [step].map(|step| html! { <export::Notes key={step.0} step={*step} /> })} }
            </div>
            <>{for open.iter().map(|shown| section(*step, shown))}</>
            <follow_up::FollowUps step={*step} predictors={report.predictors.clone()} asks={report.asks_for_prediction} selected={*selected} />
            <>{for rest.iter().map(|shown| section(*step, shown))}</>
        </>
    }
}

/// The equations, the headline statistics, the summary and the notes. Warnings come before the
/// picture, so that they are seen; the other notes come after it, so that it is.
fn head(step: StepId, report: &Report, picture: Option<&Section>) -> Html {
    let notes = |severity: Severity| {
        let wanted = report.notes.iter().filter(move |remark| remark.severity == severity);
        wanted.map(|remark| blocks::remark(step, remark)).collect::<Html>()
    };
    html! {
        <>
            if !report.equations.is_empty() || !report.headline.is_empty() {
                <div class="findings">
                    if !report.equations.is_empty() {
                        <div class="equations">
                            for (index, equation) in report.equations.iter().enumerate() { {blocks::equation(equation, index == 0)} }
                        </div>
                    }
                    {blocks::headline(step, &report.headline)}
                </div>
            }
            if !report.summary.is_empty() { <p class="summary">{report.summary.join(" ")}</p> }
            {notes(Severity::Warning)}
            if let Some(picture) = picture {
                <div class="picture" data-section={picture.key.clone()}>
                    <h3 class="unseen">{&picture.title}</h3>
                    {blocks::of_section(step, picture)}
                </div>
            }
            {notes(Severity::Information)}
        </>
    }
}

fn section(step: StepId, section: &Section) -> Html {
    let toggle = (section.key.clone(), section.visibility.is_unfolded());
    let onclick = move |_| {
        store::update(|state| {
            if !state.toggled.remove(&toggle) {
                state.toggled.insert(toggle.clone());
            }
        });
    };
    html! {
        <div key={section.key.clone()} class={classes!("card", "section", section.blocks.is_none().then_some("folded"))} data-section={section.key.clone()}>
            <h3>
                <button type="button" aria-expanded={section.blocks.is_some().to_string()} {onclick}>
                    {Icon::RIGHT.view()}{&section.title}
                </button>
            </h3>
            {blocks::of_section(step, section)}
        </div>
    }
}

fn failed(failure: &Failure, data_step: Option<StepId>) -> Html {
    let mend =
        data_step.and_then(|id| Some((id, store::work()?.project.step(id)?.command.clone())));
    let can_undo = store::read(|state| !state.undo.is_empty());
    let offers = html! {
        <>
            if !matches!(failure, Failure::Refused(_)) {
                {link("Try again", || store::update(|state| state.attempt += 1))}
            } else if let Some((id, command)) = mend {
                {link("Mend that step", move || actions::show_modal(Some(Modal::Step { command: command.clone(), replaces: Some(id) })))}
            }
            if can_undo { {link("Undo the last change", actions::undo)} }
        </>
    };
    let tone = if *failure == Failure::Cancelled { Tone::Information } else { Tone::Error };
    note(tone, &failure.to_string(), offers, Html::default())
}

/// What the importer had to decide, until the user has seen it.
#[component]
fn ImportNotes() -> Html {
    const MOST_SHOWN: usize = 3;
    let summary = use_answer(Some(Describe(None))).value().unwrap_or_default();
    let seen = use_state_eq(Vec::<String>::new);
    let (source, forget) = (
        use_store(|state| state.work.as_ref().map(|work| Rc::as_ptr(&work.source.record))),
        seen.setter(),
    );
    use_effect_with(source, move |_| forget.set(Vec::new()));
    let unseen: Vec<_> =
        summary.import_notes.iter().filter(|remark| !seen.contains(&remark.text)).collect();
    let each = |remark: &&residua_data::Note| {
        let (seen, text) = (seen.clone(), remark.text.clone());
        let dismiss = move || seen.set([&seen[..], std::slice::from_ref(&text)].concat());
        let offer = remark.fix.clone().map(|fix| {
            let (residua_data::Fix::Command { label, .. }
            | residua_data::Fix::Option { label, .. }) = fix.clone();
            let dismiss = dismiss.clone();
            link(&label, move || {
                opening::apply_fix(&fix);
                dismiss();
            })
        });
        note(
            Tone::Information,
            &remark.text,
            offer.unwrap_or_default(),
            icon_button(Icon::CLOSE, "Dismiss", dismiss),
        )
    };
    html! {
        <>
            {nothing()}
            {for unseen.iter().take(MOST_SHOWN).map(each)}
            if unseen.len() > MOST_SHOWN {
                {link(&format!("See all {} notes on this file", summary.import_notes.len()), || {
                    store::update(|state| (state.tab, state.shows_reading) = (Tab::Data, Some(true)))
                })}
            }
        </>
    }
}

/// Says that the data has been changed since this analysis, and offers to catch it up.
#[component]
fn LaterSteps() -> Html {
    let Some(Work { project, current: Some(current), .. }) = use_work() else {
        return nothing();
    };
    let later = project.data_steps_after(current).filter(|step| step.role() == Role::Data);
    let later: Vec<String> = later.map(|step: &Step| step.command.to_string()).collect();
    // A lesson changes its data between the steps on purpose.
    let is_lesson = !project.lesson.is_empty();
    if later.is_empty() || is_lesson || project.step(current).is_some_and(Step::changes_data) {
        return nothing();
    }
    let text = format!("This analysis comes before {}.", list(&later, "and"));
    let offer = link("Use the changed data", move || {
        actions::change_project(|project| project.move_to_end(current))
    });
    note(Tone::Information, &text, offer, Html::default())
}
