//! Where the data view and the exports meet the rest of the page.

use std::rc::Rc;

use residua_report::{Figure, Report, Table};
use yew::prelude::*;

use crate::report::Origin;

/// The body of the Data tab.
pub fn data_view() -> Html {
    Html::default()
}

/// In the top bar, once data is open.
pub fn export_menu() -> Html {
    Html::default()
}

/// Beside a report's title.
pub fn report_tools(_step: residua_engine::StepId, _report: &Rc<Report>) -> Html {
    Html::default()
}

/// Beside a table's title.
pub fn table_tools(_origin: &Origin, _table: &Rc<Table>) -> Html {
    Html::default()
}

/// Beside a figure's title.
pub fn figure_tools(_origin: &Origin, _figure: &Rc<Figure>) -> Html {
    Html::default()
}
