//! The blocks of a section.

use std::rc::Rc;

use residua_engine::StepId;
use residua_report::{
    Action, Block, Card, Check, Equation, Note, Section, Severity, Statistic, Verdict,
};
use yew::prelude::*;

use super::Origin;
use super::figure::FigureView;
use super::table::TableView;
use crate::widgets::{ChartCanvas, Icon, Tone, link, note};
use crate::{actions, store};

/// An equation with more characters than this is set smaller.
const SHORT_EQUATION: usize = 60;

pub fn of_section(step: StepId, section: &Section) -> Html {
    let Some(blocks) = &section.blocks else { return Html::default() };
    let origin = Origin { step, section: section.key.as_str().into() };
    let figures = blocks.iter().filter(|block| matches!(block, Block::Figure(_))).count();
    let block = |(index, block): (usize, &Block)| match block {
        Block::Table(table) => html! {
            <TableView origin={origin.clone()} table={Rc::new(table.clone())} titled={index > 0 || table.title != section.title} />
        },
        Block::Figure(figure) => html! {
            <FigureView origin={origin.clone()} figure={Rc::new(figure.clone())} leads={index == 0 && figures == 2}
                titled={figure.chart.title != section.title} />
        },
        Block::Note(shown) => remark(step, shown),
        Block::Equation(shown) => equation(shown, false),
        Block::Checks(checks) => {
            html! { <ul class="checks">{for checks.iter().map(|shown| check(step, shown))}</ul> }
        }
        Block::Gallery(cards) => {
            html! { <ul class="gallery">{for cards.iter().map(|shown| card(&origin, shown))}</ul> }
        }
    };
    html! {
        <div class="blocks">
            {for blocks.iter().enumerate().map(block)}
            if blocks.is_empty() { <p class="hint">{"There is nothing to show for this analysis."}</p> }
        </div>
    }
}

pub fn equation(equation: &Equation, is_main: bool) -> Html {
    let text = equation.pretty();
    let is_long = text.chars().count() > SHORT_EQUATION;
    html! {
        <p class={classes!("equation", is_main.then_some("main"), is_long.then_some("long"))}>
            <span class="formula" tabindex={is_long.then_some("0")}>{summands(&text)}</span>
            if !equation.label.is_empty() { <small>{&equation.label}</small> }
        </p>
    }
}

/// An equation in pieces, so that a line breaks before a term's sign rather than inside the term.
fn summands(text: &str) -> Html {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, letter) in text.char_indices() {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        if depth == 0 && [" + ", " − "].iter().any(|sign| text[at..].starts_with(sign)) {
            pieces.push(html! { <><span>{&text[start..at]}</span>{" "}</> });
            start = at + 1;
        }
    }
    html! { <>{for pieces}<span>{&text[start..]}</span></> }
}

pub fn headline(step: StepId, statistics: &[Statistic]) -> Html {
    html! {
        if !statistics.is_empty() {
            <dl class="headline" data-of-step={step.0.to_string()}>
                for Statistic { label, value, help } in statistics {
                    <div data-help={help.clone()} tabindex={(!help.is_empty()).then_some("0")}><dt>{label}</dt><dd>{value}</dd></div>
                }
            </dl>
        }
    }
}

fn offers(step: StepId, offered: &[Action]) -> Html {
    let offer = |action: &Action| {
        let action = action.clone();
        link(&action.label.clone(), move || actions::perform(step, &action))
    };
    offered.iter().map(offer).collect()
}

pub fn remark(step: StepId, remark: &Note) -> Html {
    let tone = if remark.severity == Severity::Warning { Tone::Warning } else { Tone::Information };
    note(tone, &remark.text, offers(step, &remark.actions), Html::default())
}

fn check(step: StepId, check: &Check) -> Html {
    let (class, icon, verdict) = match check.verdict {
        Verdict::Fine => ("fine", Icon::CHECK, "Fine"),
        Verdict::Concern => ("concern", Icon::WARNING, "A concern"),
        Verdict::NotTested => ("", Icon::DASH, "Not tested"),
    };
    let chart = check
        .figure
        .clone()
        .map(|(section, figure)| link("Show the chart", move || reveal(&section, &figure)));
    html! {
        <li>
            <span class={classes!("verdict", class)} role="img" aria-label={verdict} title={verdict}>{icon.view()}</span>
            <strong>{&check.title}</strong>
            <div>
                <p>{&check.finding}</p>
                <details class="rule"><summary>{"The rule"}</summary><p>{&check.rule}</p></details>
                <div class="row">{chart}{offers(step, &check.remedies)}</div>
            </div>
        </li>
    }
}

/// Unfolds a section, whichever way it starts, and scrolls to one of its figures.
fn reveal(section: &str, figure: &str) {
    store::update(|state| {
        state.toggled.remove(&(section.into(), true));
        state.toggled.insert((section.into(), false));
        state.reveal = Some(format!("[data-figure={figure:?}]"));
    });
}

fn card(origin: &Origin, card: &Card) -> Html {
    let face = html! {
        <>
            <strong>{&card.title}</strong>
            if let Some(chart) = &card.chart { <ChartCanvas chart={Rc::new(chart.clone())} compact=true /> }
            <small>{&card.caption}</small>
        </>
    };
    html! {
        <li class={classes!(card.highlighted.then_some("highlighted"))}>
            if let Some((first, others)) = card.actions.split_first() {
                <button type="button" class="face" title={first.label.clone()} onclick={origin.performer(first.clone())}>{face}</button>
                if !others.is_empty() { <div class="row">{offers(origin.step, others)}</div> }
            } else {
                <div class="face">{face}</div>
            }
        </li>
    }
}
