//! A chart in a report, with its choice of views.

use std::rc::Rc;

use residua_report::Figure;
use residua_worker::reports::CaseName;
use yew::prelude::*;

use super::Origin;
use crate::client::use_answer;
use crate::store::use_store;
use crate::widgets::{ChartCanvas, ChartData, Select};
use crate::{actions, export};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub origin: Origin,
    pub figure: Rc<Figure>,
    /// Whether it gets more of a row than its neighbour.
    pub leads: bool,
    /// False where the section's heading already says the same.
    pub titled: bool,
}

#[component]
pub fn FigureView(Props { origin, figure, leads, titled }: &Props) -> Html {
    let step = origin.step;
    let selected = use_store(|state| state.selected_case);
    let chart = use_memo(figure.clone(), |figure| figure.chart.clone());
    let pointed = use_state_eq(|| None);
    let named = use_answer(pointed.map(|case| CaseName { step, case })).answered;
    let case_name =
        named.and_then(|(query, name)| Some((query.case, AttrValue::from((*name.ok()?).clone()))));
    let key = figure.key.clone();
    let on_view = move |view: String| {
        actions::change_step(step, |step| {
            step.view.figures.insert(key.clone(), view.parse().unwrap_or(0));
        });
    };
    let views: Vec<_> = figure
        .views
        .iter()
        .enumerate()
        .map(|(index, name)| (index.to_string(), name.clone()))
        .collect();
    let class =
        classes!("figure", leads.then_some("leading"), chart.panels.as_ref().map(|_| "panels"));
    html! {
        <div {class} data-figure={figure.key.clone()}>
            <div class="block-bar">
                if *titled { <h4 class="clipped" title={chart.title.clone()}>{&chart.title}</h4> }
                <span class="spacer" />
                if !views.is_empty() {
                    <Select label={format!("View of {}", figure.key.replace(['_', '-'], " "))} choices={views} value={figure.view.to_string()} on_change={on_view} />
                }
                <ChartData chart={chart.clone()} />
                <export::ChartMenu {step} figure={figure.clone()} />
            </div>
            <ChartCanvas {chart} {selected} on_select={actions::select_case} on_point={move |case| pointed.set(Some(case))} {case_name} />
        </div>
    }
}
