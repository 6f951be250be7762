//! Where the data view meets the rest of the page.

use yew::prelude::*;

/// The body of the Data tab.
pub fn data_view() -> Html {
    html! { <crate::data::DataView /> }
}
