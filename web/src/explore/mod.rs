//! The Explore tab. The engine makes each frame's [`Scene`] from a small copy of the analysis, here
//! on the page, and this lays it out.

mod controls;
mod live;
mod stage;

use std::rc::Rc;

use residua_engine::explore::{Explorer, Grip, Mode, Reading, Scene, Subject};
use residua_engine::{Command, Project, StepId, catalogue, commands::teaching::simulate};
use residua_worker::explore::{Offers, SubjectOf};
use yew::prelude::*;

use crate::client::use_answer;
use crate::store::{self, Tab, use_store};
use crate::widgets::{ChartCanvas, ChartData, Icon, Tone, link, note, nothing};
use crate::work::{Source, Work};
use crate::{actions, dom};
use live::{Live, use_live};

const SIGN: Icon = Icon(
    "M3 15.5 17 6M6 7.5v.1M10 15v.1M15 12.5v.1M12 2.5a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6z",
);

#[component]
pub fn Explore() -> Html {
    let current = use_store(|state| state.work.as_ref()?.current);
    let placeholder = |text: &str| html! { <div class="placeholder"><p>{text}</p>{link("Back to the results", || actions::show_tab(Tab::Results))}</div> };
    match use_answer(current.map(SubjectOf)).answered {
        _ if current.is_none() => placeholder("There is no analysis to explore yet."),
        Some((SubjectOf(step), Ok(subject))) if Some(step) == current => {
            html! { <>{for [step].map(|step| html! { <Bench key={step.0} {step} subject={subject.clone()} /> })}</> }
        }
        Some((_, Err(failure))) => placeholder(&failure.to_string()),
        _ => nothing(),
    }
}

#[derive(Properties, PartialEq)]
struct BenchProps {
    step: StepId,
    subject: Rc<Subject>,
}

#[component]
fn Bench(BenchProps { step, subject }: &BenchProps) -> Html {
    let live = use_live(*step, subject.clone());
    let aspect = use_state_eq(|| 1.5);
    let state = live.state();
    let explorer = Explorer { subject, state: &state };
    let scene = use_memo((subject.clone(), state.clone(), *aspect), |_| {
        explorer.scene(*aspect).map(Rc::new)
    });
    // A screen reader hears of a change once it is complete.
    let spoken = use_mut_ref(String::new);
    if let (Ok(scene), false) = (&*scene, live.is_moving()) {
        let readings =
            scene.readings.iter().map(|reading| format!(". {} {}", reading.label, reading.shown));
        spoken.replace([scene.caption.clone()].into_iter().chain(readings).collect());
    }
    let choice = |&mode: &Mode| {
        let live = live.clone();
        let onclick = move |_| live.choose(mode);
        html! { <button type="button" class="pill" aria-pressed={(mode == explorer.mode()).to_string()} {onclick}>{mode.title()}</button> }
    };
    use_effect_with(explorer.mode(), |_| {
        dom::find(".explore-modes [aria-pressed=true]")
            .iter()
            .for_each(|pill| dom::scroll_to(pill));
    });
    let set_aspect = aspect.setter();
    html! {
        <div class="explore" data-mode={explorer.mode().key()}>
            <h2 class="unseen">{"Explore"}</h2>
            <div class="explore-modes" role="group" aria-label="Ways to explore">{for subject.modes.iter().map(choice)}</div>
            {match &*scene {
                Ok(scene) => laid_out(&live, explorer, scene, Callback::from(move |aspect| set_aspect.set(aspect))),
                Err(error) => {
                    let live = live.clone();
                    note(Tone::Warning, &error.message, link("Start again", move || live.start_again()), Html::default())
                }
            }}
            <p class="unseen" role="status">{spoken.borrow().clone()}</p>
        </div>
    }
}

fn laid_out(live: &Live, explorer: Explorer, scene: &Rc<Scene>, on_aspect: Callback<f64>) -> Html {
    let reading = |reading: &Reading| {
        html! {
            <div data-reading={reading.label.clone()}>
                <dt class="clipped">{&reading.label}</dt>
                <dd>{&reading.shown}</dd>
                <dd class="hint clipped">{&reading.remark}</dd>
            </div>
        }
    };
    let selected = live.point().filter(|_| scene.grip == Grip::Points);
    html! {
        <div class="card explore-card">
            <div class="explore-head">
                <p class="explore-caption" title={scene.caption.clone()}>{&scene.caption}</p>
                <ChartData chart={Rc::new(scene.stage.clone())} />
                <dl class="explore-readings">{for scene.readings.iter().map(reading)}</dl>
            </div>
            <stage::Stage live={live.clone()} scene={scene.clone()} {selected} {on_aspect} />
            <div class="explore-side">
                <p class="explore-invitation">{scene.invitation}</p>
                {controls::panel(live, explorer, scene)}
                if let Some(chart) = &scene.aside {
                    <div class="explore-aside">
                        <div class="block-bar"><h3 class="clipped">{&chart.title}</h3><ChartData chart={Rc::new(chart.clone())} /></div>
                        <ChartCanvas chart={Rc::new(chart.clone())} {selected} fills=true />
                    </div>
                }
            </div>
            if !scene.notes.is_empty() { <p class="hint explore-notes">{scene.notes.join(" ")}</p> }
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct InvitationProps {
    pub step: StepId,
}

/// The ways into Explore, and the resampling commands, beneath a result.
#[component]
pub fn Invitation(&InvitationProps { step }: &InvitationProps) -> Html {
    let offers = use_answer(Some(Offers(step))).value().unwrap_or_default();
    let (modes, keywords) = &*offers;
    if modes.is_empty() && keywords.is_empty() {
        return nothing();
    }
    let open = move |mode: Mode| {
        actions::change_step(step, |step| step.view.explore.mode = Some(mode));
        actions::show_tab(Tab::Explore);
        dom::focus("[role=tab][aria-selected=true]");
    };
    html! {
        <div class="explore-offers" role="group" aria-label="Explore this fit">
            <span class="eyebrow" aria-hidden="true">{SIGN.view()}{"Explore"}</span>
            for &mode in modes { <button type="button" class="pill" onclick={move |_| open(mode)}>{mode.title()}</button> }
            for spec in keywords.iter().filter_map(|keyword| catalogue::find(keyword)) {
                <button type="button" class="pill" title={spec.summary} onclick={move |_| actions::add_command(Command::new(spec))}>{spec.title}</button>
            }
        </div>
    }
}

/// Opens the simulator, which needs no data.
pub fn simulate_button() -> Html {
    let onclick = |_| {
        let mut project = Project::default();
        project.insert(0, Command::new(&simulate::SPEC));
        actions::commit(Work {
            project: Rc::new(project),
            ..Work::new(Source::new("Simulation", None))
        });
        store::update(|state| state.tab = Tab::Results);
    };
    html! { <button type="button" class="button" {onclick}>{SIGN.view()}{"Simulate"}</button> }
}
