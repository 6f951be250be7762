//! Handing in: the Export menu, and the controls beside each equation, table and chart.

mod chart;
mod clipboard;
mod copy;
mod notes;
mod r;
mod report;

use residua_worker::Query;
use residua_worker::exports::{ANY_FILE, WriteData};
use web_sys::Blob;
use yew::prelude::*;

use crate::store::{self, use_store};
use crate::widgets::{Dialog, Icon, Menu, menu_item};
use crate::{client, dom, messages};
pub use chart::ChartMenu;
pub use copy::{equation_menu, table_menu};
pub use notes::Notes;
pub use report::print_current;

const EXPORT: Icon = Icon("M11 4H4v12h12V9M9.5 10.5 17 3m-4 0h4v4");

#[derive(Clone, Copy, PartialEq)]
enum Showing {
    Report,
    RScript,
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
                    {menu_item("Show in R", "A script that gives the same results", show(Showing::RScript))}
                    <hr />
                }
                {menu_item("Data as Excel", "Every row, with computed and saved columns", || save_data(true))}
                {menu_item("Data as CSV", "", || save_data(false))}
            </Menu>
            if *showing == Some(Showing::Report) {
                <Dialog title="Export a report" {on_close}><report::ReportForm /></Dialog>
            } else if let (Some(Showing::RScript), Some(step)) = (*showing, current) {
                <Dialog title="Show in R" wide=true {on_close}><r::Script {step} /></Dialog>
            }
        </>
    }
}

/// Asks the worker, and shows a refusal as a message.
fn ask<Q: Query>(query: &Q, done: impl FnOnce(Q::Answer) + 'static) {
    client::ask(query, |answer| answer.map_or_else(|failure| messages::refusal(&failure), done));
}

/// Has the worker write a file, and shows a refusal as a message.
fn ask_for_file(query: &impl Query<Answer = ()>, done: impl FnOnce(Blob) + 'static) {
    client::ask_for_file(None, query, |file| {
        file.map_or_else(|failure| messages::refusal(&failure), done)
    });
}

/// A name after the data's: `cars-report.docx`.
fn file_name(what: &str, extension: &str) -> String {
    let title = store::work().map_or_default(|work| work.title().to_owned());
    format!("{title}-{what}.{extension}")
}

fn save(name: &str, content: &[u8]) {
    dom::download(name, &dom::blob(content, ANY_FILE));
}

fn save_data(as_workbook: bool) {
    let name = file_name("data", if as_workbook { "xlsx" } else { "csv" });
    ask_for_file(&WriteData { as_workbook }, move |file| dom::download(&name, &file));
}
