//! One analysis on the stage.

use std::rc::Rc;

use residua_chart::{Chart, Mark};
use residua_engine::{Result, StepId};
use residua_report::{Block, Report, Section, Severity};
use yew::prelude::*;

use crate::report::blocks;
use crate::widgets::{ChartCanvas, ChartData};
use crate::{actions, explore, lessons, report};

pub struct Slide<'a> {
    pub step: StepId,
    pub report: &'a Result<Report>,
    pub charts: Vec<Chart>,
    /// Side by side, the list from which this panel's analysis is chosen.
    pub chooser: Option<Html>,
    pub notes: &'a str,
    pub is_hidden: bool,
    pub explores: bool,
    pub selected: Option<usize>,
}

impl Slide<'_> {
    pub fn view(self) -> Html {
        let report = match self.report {
            Ok(report) => report,
            Err(error) => {
                return html! { <div class="slide">{self.chooser}<p class="placeholder">{&error.message}</p></div> };
            }
        };
        if self.explores && !self.is_hidden {
            return html! {
                <div class="slide exploring">
                    <div class="slide-question">{lessons::paragraphs(self.notes).next()}</div>
                    <explore::Explore />
                </div>
            };
        }
        let is_alone = self.chooser.is_none();
        // The first paragraph sets the question; the others give the answer away.
        let paragraphs =
            lessons::paragraphs(self.notes).take(if self.is_hidden { 1 } else { usize::MAX });
        let warnings = report.notes.iter().filter(|note| note.severity == Severity::Warning);
        html! {
            <div class="slide">
                <div class="slide-head">
                    <h2>{&report.title}<span class="chooser">{self.chooser.clone()}</span></h2>
                    if self.is_hidden {
                        <button type="button" class="button reveal" onclick={|_| { super::advance(); crate::dom::focus(".stage") }}>{"Reveal the result"}</button>
                    } else {
                        {report.equations.first().map(|equation| blocks::equation(equation, true))}
                        {blocks::headline(self.step, &report.headline)}
                    }
                </div>
                <div class="slide-body">
                    <div class="slide-content">{self.content(report)}</div>
                    if !self.notes.is_empty() { <div class="slide-notes" tabindex="0" role="group" aria-label="Notes">{for paragraphs}</div> }
                </div>
                if !self.is_hidden && is_alone {
                    for warning in warnings { {blocks::remark(self.step, warning)} }
                }
            </div>
        }
    }

    fn content(&self, report: &Report) -> Html {
        let chart = |chart: Chart| {
            let chart = Rc::new(chart);
            html! {
                <div class="slide-chart">
                    <div class="block-bar"><h3 class="clipped">{&chart.title}</h3><ChartData chart={chart.clone()} /></div>
                    <ChartCanvas {chart} fills=true selected={self.selected} on_select={actions::select_case} />
                </div>
            }
        };
        if self.is_hidden {
            // Only a picture of the data themselves gives nothing away. Its place is kept for the others.
            let mut each = self.charts.iter().enumerate().map(|(index, own)| {
                match index == 0 && shows_data(own, report) {
                    true => chart(own.clone().cases_only()),
                    false => html! { <div class="slide-chart veiled">{"Hidden"}</div> },
                }
            });
            return html! { <div class="slide-charts">{each.next()}{for each}</div> };
        }
        let others = report.sections.iter().find_map(|section| {
            let mut blocks = section.blocks.clone()?;
            blocks.retain(|block| !matches!(block, Block::Figure(_)));
            (!blocks.is_empty()).then(|| Section { blocks: Some(blocks), ..section.clone() })
        });
        html! {
            <>
                if !self.charts.is_empty() {
                    <div class="slide-charts">{for self.charts.iter().cloned().map(chart)}</div>
                }
                if let Some(section) = others.filter(|_| self.chooser.is_none() || self.charts.is_empty()) {
                    <div class="slide-blocks"><h3>{&section.title}</h3>{blocks::of_section(self.step, &section)}</div>
                }
            </>
        }
    }
}

/// Whether a chart is the scatter that a model was fitted to.
fn shows_data(chart: &Chart, report: &Report) -> bool {
    let is_fit = |block: &Block| matches!(block, Block::Figure(figure) if figure.chart.title == chart.title && figure.key == "fit");
    report.blocks().any(is_fit)
        && chart.layers.iter().any(|layer| matches!(layer.mark, Mark::Points(_)))
}

pub fn spoken(report: &Report, is_hidden: bool) -> String {
    if is_hidden {
        format!("{}. The result is hidden.", report.title)
    } else {
        report::spoken(report)
    }
}
