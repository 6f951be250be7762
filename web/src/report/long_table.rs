//! A table whose rows stay in the worker, which sorts them and sends those in sight.

use std::rc::Rc;

use residua_report::Table;
use residua_worker::reports::{Rows, Sort};
use yew::prelude::*;

use super::Origin;
use super::table::{ShownColumn, corner, row};
use crate::client::use_answer;
use crate::store::use_store;
use crate::widgets::Scroller;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub origin: Origin,
    pub table: Rc<Table>,
}

#[component]
pub fn LongTable(Props { origin, table }: &Props) -> Html {
    let (range, chosen) = (use_state_eq(|| 0..0), use_state_eq(|| None::<Sort>));
    let sort = chosen.filter(|sort| sort.column < table.headings.len());
    let selected = use_store(|state| state.selected_case);
    let query = |range, find| Rows {
        step: origin.step,
        section: origin.section.to_string(),
        table: table.key.clone(),
        sort,
        range,
        find,
    };
    let page = use_answer(Some(query((*range).clone(), None))).value();
    let reveal = use_answer(selected.map(|case| query(0..0, Some(case))))
        .value()
        .and_then(|page| page.found);

    let columns = ShownColumn::all(table);
    let heading = |column: &ShownColumn| {
        let descending =
            sort.filter(|sort| sort.column == column.index).map(|sort| sort.descending);
        // Largest first, as the extremes are what one looks for; then smallest; then as it was.
        let next = (descending != Some(false))
            .then_some(Sort { column: column.index, descending: descending.is_none() });
        let choose = chosen.setter();
        html! {
            <th scope="col" class={column.class()} data-heading={column.heading.key.clone()} aria-sort={descending.map(|down| if down { "descending" } else { "ascending" })}>
                <button type="button" onclick={move |_| choose.set(next)}>{&column.heading.label}</button>
            </th>
        }
    };
    let head =
        html! { <tr><th scope="col">{corner(table)}</th>{for columns.iter().map(heading)}</tr> };
    let rows = page.as_ref().map_or(&table.rows, |page| &page.rows).iter().take(range.len());
    let set_range = range.setter();
    html! {
        <Scroller label={table.title.clone()} count={table.long_count.unwrap_or(0)} {head} {reveal} on_range={move |range| set_range.set(range)}>
            {for rows.map(|shown| row(origin, shown, &columns, selected))}
        </Scroller>
    }
}
