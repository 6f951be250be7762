//! Present mode: the analyses as slides, alone or side by side.

mod slide;

use residua_chart::{Chart, share_axes};
use residua_engine::{Project, Result, StepId};
use residua_report::{Block, Report};
use residua_worker::reports::Slides;
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::client::use_answer;
use crate::store::{self, use_store, use_work};
use crate::widgets::{Icon, Select, icon_button, nothing, use_listener};
use crate::{actions, dom, lessons};

pub const ICON: Icon = Icon("M2.5 4h15M4 4v9h12V4M10 13v2l-3 2.5M10 15l3 2.5");
const LEFT: Icon = Icon("m12 6-4 4 4 4");
const MOST_PANELS: usize = 4;
/// Stands among the sections' keys for the Explore view.
const EXPLORE: &str = "(explore)";

/// The presenter's choices, which last until the page is closed.
#[derive(Clone, Default, PartialEq)]
pub struct Stage {
    pub is_on: bool,
    /// The analyses beside the current one. Without a choice, those that follow it.
    beside: Vec<Option<StepId>>,
    /// The section's key; empty for the first, or for Explore at a lesson's steps that use it.
    section: String,
    /// Which of its charts is compared, side by side.
    figure: usize,
    has_own_axes: bool,
    hides_results: bool,
    hides_notes: bool,
    is_revealed: bool,
}

fn change(change: impl FnOnce(&mut Stage)) {
    store::update(|state| change(&mut state.stage));
}

pub fn start() {
    if store::work().is_some_and(|work| work.current.is_some()) {
        change(|stage| (stage.is_on, stage.is_revealed) = (true, false));
        store::update(|state| {
            state.selected_case = None;
            if state.tab == store::Tab::Explore {
                state.stage.section = EXPLORE.into();
            } else if state.stage.section == EXPLORE {
                state.stage.section.clear();
            }
        });
        set_full_screen(true);
    }
}

fn stop() {
    change(|stage| stage.is_on = false);
    set_full_screen(false);
    dom::focus(".centre-body");
}

/// Where the browser refuses, as on an iPhone, the slides fill the window instead.
fn set_full_screen(is_wanted: bool) {
    let document = dom::document();
    match (is_wanted, document.fullscreen_element().is_some()) {
        (true, false) if document.fullscreen_enabled() => {
            document.document_element().map(|root| root.request_fullscreen());
        }
        (false, true) => document.exit_fullscreen(),
        _ => {}
    }
}

fn analyses(project: &Project) -> Vec<StepId> {
    project.analyses().map(|step| step.id).collect()
}

/// The current analysis and those beside it. Near the end the run of them starts earlier.
fn on_stage(all: &[StepId], at: usize, beside: &[Option<StepId>]) -> Vec<StepId> {
    let is_chosen = beside.iter().any(Option::is_some);
    let first = if is_chosen { at } else { at.min(all.len().saturating_sub(beside.len() + 1)) };
    let run = all.iter().cycle().skip(first).take(all.len());
    let chosen = [&None].into_iter().chain(beside);
    run.zip(chosen)
        .map(|(next, chosen)| chosen.filter(|id| all.contains(id)).unwrap_or(*next))
        .collect()
}

/// Moves by so many analyses, as far as there are any.
fn go(by: isize) {
    let Some(work) = store::work() else { return };
    let all = analyses(&work.project);
    let at = all.iter().position(|id| Some(*id) == work.current).unwrap_or(0);
    let last = all.len().saturating_sub(store::read(|state| state.stage.beside.len()) + 1);
    let to = at.min(last).saturating_add_signed(by).min(last);
    if let Some(id) = all.get(to).filter(|_| to != at.min(last)) {
        change(|stage| {
            stage.is_revealed = false;
            stage.beside.fill(None);
            if !work.project.lesson.is_empty() {
                stage.section.clear();
            }
        });
        actions::show(*id);
    }
}

/// Reveals what is hidden, or else moves on: the one button of a presenter's remote.
fn advance() {
    match store::read(|state| state.stage.hides_results && !state.stage.is_revealed) {
        true => change(|stage| stage.is_revealed = true),
        false => go(1),
    }
}

fn set_panels(count: usize) {
    let most = store::work().map_or(1, |work| work.project.analyses().count());
    change(|stage| stage.beside.resize(count.min(most).saturating_sub(1), None));
}

fn toggle_hiding(stage: &mut Stage) {
    (stage.hides_results, stage.is_revealed) = (!stage.hides_results, false);
}

fn on_key(event: &Event) {
    let Some(key) = event.dyn_ref::<KeyboardEvent>() else { return };
    let is_taken = event.default_prevented()
        || dom::is_within(event, "dialog, .menu, input[type=text], textarea");
    if is_taken || key.ctrl_key() || key.meta_key() || key.alt_key() {
        return;
    }
    match key.key().to_lowercase().as_str() {
        "escape" => stop(),
        "pagedown" => advance(),
        "pageup" => go(-1),
        // Left and right still turn the slides after a list has been used; up and down work the list.
        key if dom::is_within(
            event,
            if key.starts_with("arrow") { "input" } else { "select, input" },
        ) =>
        {
            return;
        }
        " " if dom::is_within(event, "button, summary") => return,
        "arrowright" | " " => advance(),
        "arrowleft" => go(-1),
        "home" => go(isize::MIN),
        "end" => go(isize::MAX),
        "h" => change(toggle_hiding),
        "l" => change(|stage| stage.has_own_axes ^= true),
        "n" => change(|stage| stage.hides_notes ^= true),
        "f" => set_full_screen(true),
        other => match other.parse() {
            Ok(count @ 1..=MOST_PANELS) => set_panels(count),
            _ => return,
        },
    }
    event.prevent_default();
}

fn charts(report: &Report) -> impl Iterator<Item = &Chart> {
    report.blocks().filter_map(|block| match block {
        Block::Figure(figure) => Some(&figure.chart),
        _ => None,
    })
}

#[component]
pub fn Presentation() -> Html {
    let (work, stage) = (use_work(), use_store(|state| state.stage.clone()));
    let selected = use_store(|state| state.selected_case);
    use_listener("keydown", on_key);
    // The browser keeps Escape to itself when it leaves the full screen.
    use_listener("fullscreenchange", |_| {
        dom::document().fullscreen_element().map_or_else(stop, drop)
    });
    use_effect_with((), |()| dom::focus(".stage"));
    let all = work.as_ref().map_or_default(|work| analyses(&work.project));
    let at = all.iter().position(|id| work.as_ref().is_some_and(|work| work.current == Some(*id)));
    let steps = on_stage(&all, at.unwrap_or(0), &stage.beside);
    let latest = use_answer(Some(Slides { steps, section: stage.section.clone(), selected }));
    let Some(work) = work else { return nothing() };

    let reports = latest.value().unwrap_or_default();
    let steps = latest.answered.as_ref().map_or(&[][..], |(query, _)| &query.steps);
    let is_compared = reports.len() > 1;
    let mut compared: Vec<Chart> = (reports.iter().filter(|_| is_compared))
        .map(|report| {
            let all: Vec<_> = report.iter().flat_map(charts).collect();
            all.get(stage.figure).or(all.first()).map_or_default(|chart| (*chart).clone())
        })
        .collect();
    if !stage.has_own_axes {
        share_axes(&mut compared);
    }
    let is_hidden = stage.hides_results && !stage.is_revealed;
    let explores = !is_compared
        && (stage.section == EXPLORE || (stage.section.is_empty() && lessons::explores(&work)));
    let titles: Vec<_> = (work.project.analyses().zip(1..))
        .map(|(step, number)| (step.id.0.to_string(), format!("{number}. {}", step.command)))
        .collect();
    let slide = |(place, (step, report)): (usize, (&StepId, &Result<Report>))| {
        let shown = steps.to_vec();
        let choose = move |id: String| {
            let mut shown = shown.clone();
            shown[place] = StepId(id.parse().unwrap_or_default());
            change(|stage| stage.beside = shown[1..].iter().copied().map(Some).collect());
            actions::show(shown[0]);
        };
        let chooser = is_compared.then(|| html! {
            <Select label={format!("Analysis in panel {}", place + 1)} choices={titles.clone()} value={step.0.to_string()} on_change={choose} />
        });
        let charts = match compared.get(place) {
            Some(chart) => Vec::from_iter((*chart != Chart::default()).then(|| chart.clone())),
            None => report.iter().flat_map(charts).cloned().collect(),
        };
        let notes = work.project.step(*step).filter(|_| !stage.hides_notes && !is_compared);
        let notes = notes.map_or("", |step| &step.view.notes);
        slide::Slide { step: *step, report, charts, chooser, notes, is_hidden, explores, selected }
            .view()
    };
    let numbers: Vec<_> = (steps.iter().filter_map(|step| all.iter().position(|id| id == step)))
        .map(|at| (at + 1).to_string())
        .collect();
    let place = format!("{} of {}", numbers.join(", "), all.len());
    let first = reports.first().and_then(|report| report.as_ref().ok());
    html! {
        <main class="present">
            <h1 class="unseen">{"Presentation"}</h1>
            <section class="stage" data-panels={reports.len().to_string()} tabindex="0" aria-label="Slide">
                {for steps.iter().zip(reports.iter()).enumerate().map(slide)}
                if let Some(failure) = latest.failure() { <p class="placeholder">{failure.to_string()}</p> }
            </section>
            <p class="unseen" role="status">{first.map(|report| slide::spoken(report, is_hidden))}</p>
            {controls(&stage, first, explores, place, all.len())}
        </main>
    }
}

fn controls(
    stage: &Stage,
    report: Option<&Report>,
    explores: bool,
    place: String,
    analyses: usize,
) -> Html {
    let toggle = |label: &str, key: &'static str, is_on: bool, flip: fn(&mut Stage)| {
        html! {
            <button type="button" class="tool" aria-pressed={is_on.to_string()} aria-keyshortcuts={key}
                title={format!("Key: {key}")} onclick={move |_| change(flip)}>{label}</button>
        }
    };
    let sections = report.map_or(&[][..], |report| &report.sections);
    let choose = |key| change(|stage| (stage.section, stage.figure) = (key, 0));
    let key = |index: usize| sections[index].key.clone();
    let shown = sections.iter().position(|section| section.blocks.is_some()).map(key);
    let shown = if explores { EXPLORE.into() } else { shown.unwrap_or_default() };
    let titled = sections.iter().enumerate().map(|(index, each)| (key(index), each.title.clone()));
    let explore = stage.beside.is_empty().then(|| (EXPLORE.into(), "Explore".into()));
    let choices: Vec<_> = titled.chain(explore).collect();
    let figures: Vec<_> = (report.into_iter().flat_map(charts).enumerate())
        .map(|(index, chart)| (index.to_string(), chart.title.clone()))
        .collect();
    let panels = stage.beside.len() + 1;
    html! {
        <div class="present-bar" role="group" aria-label="Presentation controls">
            {icon_button(LEFT, "Previous", || go(-1))}
            <span class="place">{place}</span>
            {icon_button(Icon::RIGHT, "Next", advance)}
            <Select label="Section shown" {choices} value={shown}
                on_change={choose} />
            if panels > 1 && figures.len() > 1 {
                <Select label="Chart compared" choices={figures} value={stage.figure.to_string()}
                    on_change={|index: String| change(|stage| stage.figure = index.parse().unwrap_or(0))} />
            }
            <span class="spacer" />
            if analyses > 1 {
                <div class="panel-counts" role="group" aria-label="Side by side">
                    <span aria-hidden="true">{"Side by side"}</span>
                    for count in 1..=analyses.min(MOST_PANELS) {
                        <button type="button" class="tool" aria-pressed={(count == panels).to_string()} onclick={move |_| set_panels(count)}>{count}</button>
                    }
                </div>
            }
            if panels > 1 { {toggle("Same axes", "L", !stage.has_own_axes, |stage| stage.has_own_axes ^= true)} }
            else { {toggle("Notes", "N", !stage.hides_notes, |stage| stage.hides_notes ^= true)} }
            {toggle("Hide results", "H", stage.hides_results, toggle_hiding)}
            {icon_button(Icon::CLOSE, "Stop presenting", stop)}
        </div>
    }
}
