//! What follows a fit: the prediction box, and the follow-up commands that have been kept.

use std::collections::BTreeMap;

use residua_engine::commands::predict;
use residua_engine::language::Value;
use residua_engine::{Command, Step, StepId};
use residua_report::{PredictorInput, Report};
use residua_worker::changes::{Place, PutStep};
use residua_worker::reports::Preview;
use yew::prelude::*;

use super::{blocks, failed, head, section, use_report};
use crate::client::use_answer;
use crate::store::{Modal, use_store};
use crate::widgets::{Icon, Select, icon_button, link, nothing};
use crate::{actions, dom};

pub fn is_prediction(step: &Step) -> bool {
    step.command.spec().keyword == predict::SPEC.keyword
}

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub step: StepId,
    pub predictors: Vec<PredictorInput>,
    /// Whether the prediction box takes the focus.
    pub asks: bool,
    pub selected: Option<usize>,
}

#[component]
pub fn FollowUps(props: &Props) -> Html {
    let model = props.step;
    let kept: Vec<StepId> = use_store(move |state| {
        state
            .work
            .iter()
            .flat_map(|work| work.project.follow_ups(model))
            .map(|step| step.id)
            .collect()
    });
    html! {
        <>
            {nothing()}
            <>{for kept.into_iter().map(|step| html! { <FollowUp key={step.0} {step} selected={props.selected} /> })}</>
            if !props.predictors.is_empty() { <PredictionBox ..props.clone() /> }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct FollowUpProps {
    step: StepId,
    selected: Option<usize>,
}

#[component]
fn FollowUp(&FollowUpProps { step, selected }: &FollowUpProps) -> Html {
    let latest = use_report(Some(step), selected);
    let command =
        use_store(move |state| Some(state.work.as_ref()?.project.step(step)?.command.clone()));
    let (Some((_, answer)), Some(command)) = (&latest.answered, command) else { return nothing() };
    let form = (!command.spec().options.is_empty())
        .then(|| Modal::Step { command: command.clone(), replaces: Some(step) });
    let command = command.to_string();
    let (title, content) = match answer {
        Ok(report) => {
            (html! { <>{&report.method}<span>{" · "}{&report.title}</span></> }, body(step, report))
        }
        Err(failure) => (html! { {&command} }, failed(failure, None)),
    };
    html! {
        <div id={format!("step-{}", step.0)} class="card report-head follow-up">
            <div class="report-title">
                <h3>{title}</h3>
                <span class="spacer" />
                if form.is_some() { {link("Change options", move || actions::show_modal(form.clone()))} }
                {icon_button(Icon::CLOSE, format!("Remove {command}"), move || actions::remove_step(step))}
            </div>
            {content}
        </div>
    }
}

fn body(step: StepId, report: &Report) -> Html {
    let sections = match &report.sections[..] {
        [only] if only.blocks.is_some() => blocks::of_section(step, only),
        several => several.iter().map(|shown| section(step, shown)).collect(),
    };
    html! { <>{head(step, report, None)}{sections}</> }
}

#[component]
fn PredictionBox(props: &Props) -> Html {
    let typed = use_state(BTreeMap::<String, String>::new);
    let value = |input: &PredictorInput| {
        let is_valid = |text: &&String| input.levels.is_empty() || input.levels.contains(text);
        typed.get(&input.name).filter(is_valid).unwrap_or(&input.typical).clone()
    };
    let values = props.predictors.iter().map(|input| (input.name.clone(), value(input)));
    let values: Vec<_> = values.filter(|(_, text)| !text.trim().is_empty()).collect();
    let command = Command::new(&predict::SPEC).with(&predict::VALUES, Value::Assignments(values));
    let latest = use_answer(Some(Preview { after: props.step, command: command.clone() }));
    use_effect_with(props.asks, |asks| {
        asks.then(|| dom::focus("#predictor-0")).unwrap_or_default()
    });

    let control = |(index, input): (usize, &PredictorInput)| {
        let (id, typed, name) = (format!("predictor-{index}"), typed.clone(), input.name.clone());
        let set = Callback::from(move |text| {
            typed.set((*typed).clone().into_iter().chain([(name.clone(), text)]).collect())
        });
        let choices: Vec<_> =
            input.levels.iter().map(|level| (level.clone(), level.clone())).collect();
        html! {
            <div class="field">
                <label class="field-name clipped" for={id.clone()}><span class="unseen">{"Predict at "}</span>{&input.name}</label>
                if choices.is_empty() {
                    <input {id} type="text" autocomplete="off" value={value(input)} oninput={set.reform(|event: InputEvent| dom::value_of(&event))} />
                } else {
                    <Select {id} {choices} value={value(input)} on_change={set} />
                }
            </div>
        }
    };
    let model = props.step;
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        actions::attempt_or_tell(&PutStep {
            command: command.clone(),
            place: Place::After(Some(model)),
        });
    };
    html! {
        <form class="card report-head prediction" {onsubmit}>
            <h3>{"Predict"}</h3>
            <div class="predictor-inputs">
                {for props.predictors.iter().enumerate().map(control)}
                <button type="submit" class="button" title="Adds this prediction to the report">{"Keep"}</button>
            </div>
            <div class="stack" aria-live="polite">
                if let Some(report) = latest.value() { {head(model, &report, None)} }
                if let Some(failure) = latest.failure() { <p class="hint">{failure.to_string()}</p> }
            </div>
        </form>
    }
}
