//! Handing in: the Export menu, and the controls beside each equation, table and chart.

mod chart;
mod clipboard;
mod copy;
mod notes;
mod report;

use yew::prelude::*;

use crate::store::{self, use_store};
use crate::widgets::{Dialog, Icon, Menu, menu_item};
use crate::worker::Query;
use crate::worker::exports::WriteData;
use crate::{client, dom, messages};
pub use chart::ChartMenu;
pub use copy::{equation_menu, table_menu};
pub use notes::Notes;
pub use report::print_current;

const EXPORT: Icon = Icon("M11 4H4v12h12V9M9.5 10.5 17 3m-4 0h4v4");

#[derive(Clone, Copy, PartialEq)]
enum Showing {
    Report,
}

#[component]
pub fn ExportMenu() -> Html {
    let current = use_store(|state| state.work.as_ref()?.current);
    let showing = use_state_eq(|| None);
    let show = |what: Showing| {
        let set = showing.setter();
        move || set.set(Some(what))
    };
    let close = showing.setter();
    let on_close = Callback::from(move |()| close.set(None));
    html! {
        <>
            <Menu label="Export" icon={EXPORT}>
                if current.is_some() {
                    {menu_item("Report…", "Word, PDF, HTML, Markdown or LaTeX", show(Showing::Report))}
                    {menu_item("Print this analysis", "", print_current)}
                    <hr />
                }
                {menu_item("Data as Excel", "Every row, with computed and saved columns", || save_data(true))}
                {menu_item("Data as CSV", "", || save_data(false))}
            </Menu>
            if *showing == Some(Showing::Report) {
                <Dialog title="Export a report" {on_close}><report::ReportForm /></Dialog>
            }
        </>
    }
}

/// Asks the worker, and shows a refusal as a message.
fn ask<Q: Query>(query: &Q, done: impl FnOnce(Q::Answer) + 'static) {
    client::ask(query, |answer| answer.map_or_else(|failure| messages::refusal(&failure), done));
}

/// Hands over a file named after the data: `cars-report.docx`.
fn save(what: &str, extension: &str, content: &[u8]) {
    let title = store::work().map(|work| work.title().to_owned()).unwrap_or_default();
    // With no type of its own, no browser adds a second extension to the name.
    let content = dom::blob(content, "application/octet-stream");
    dom::download(&format!("{title}-{what}.{extension}"), &content);
}

fn save_data(as_workbook: bool) {
    let extension = if as_workbook { "xlsx" } else { "csv" };
    ask(&WriteData { as_workbook }, move |bytes| save("data", extension, &bytes));
}
