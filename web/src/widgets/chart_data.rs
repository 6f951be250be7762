//! A chart in words and tables.

use std::rc::Rc;

use residua_chart::Chart;
use yew::prelude::*;

use super::{Dialog, Icon, Select, icon_button};

/// Pages rather than scrolling, so that a screen reader finds every row that it is told of.
const PAGE_ROWS: usize = 100;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub chart: Rc<Chart>,
}

/// A button that opens the chart's description and data.
#[component]
pub fn ChartData(Props { chart }: &Props) -> Html {
    let is_open = use_state_eq(|| false);
    let (open, close) = (is_open.setter(), is_open.setter());
    html! {
        <>
            {icon_button(Icon::TABLE, format!("Data of {}", chart.title), move || open.set(true))}
            if *is_open {
                <Dialog title={chart.title.clone()} on_close={move |()| close.set(false)}><Tables {chart} /></Dialog>
            }
        </>
    }
}

#[component]
fn Tables(Props { chart }: &Props) -> Html {
    let listings = use_memo(chart.clone(), |chart| chart.listings());
    let place = use_state_eq(|| (0, 0));
    let (part, first) = *place;
    let Some(listing) = listings.get(part) else { return html! { <p>{&chart.description}</p> } };
    let count = listing.rows.len();
    let end = count.min(first + PAGE_ROWS);
    let choices: Vec<_> = (listings.iter().enumerate())
        .map(|(index, listing)| (index.to_string(), listing.title.clone()))
        .collect();
    let choose = place.setter();
    let turn = |label: &str, to: Option<usize>| {
        let place = place.setter();
        html! {
            <button type="button" class="button small" aria-disabled={to.is_none().then_some("true")}
                onclick={move |_| to.map_or((), |to| place.set((part, to)))}>{label}</button>
        }
    };
    html! {
        <>
            <p>{&chart.description}</p>
            if listings.len() > 1 {
                <Select label="Part of the chart" {choices} value={part.to_string()}
                    on_change={move |part: String| choose.set((part.parse().unwrap_or(0), 0))} />
            }
            <div class="table-frame chart-data" tabindex="0" role="group" aria-label={listing.title.clone()}>
                <table class="numbers" aria-label={listing.title.clone()}>
                    <thead><tr>for heading in &listing.headings { <th scope="col">{heading}</th> }</tr></thead>
                    <tbody>
                        for row in listing.rows.get(first..end).unwrap_or_default() {
                            <tr><th scope="row">{&row[0]}</th>for cell in &row[1..] { <td>{cell}</td> }</tr>
                        }
                    </tbody>
                </table>
            </div>
            if count > PAGE_ROWS {
                <div class="row">
                    <span class="hint" role="status">{format!("Rows {} to {end} of {count}", first + 1)}</span>
                    <span class="spacer" />
                    {turn("Earlier rows", first.checked_sub(PAGE_ROWS))}
                    {turn("Later rows", (end < count).then_some(end))}
                </div>
            }
        </>
    }
}
