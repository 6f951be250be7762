//! Residua's page and its worker.

use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[component]
fn App() -> Html {
    html! { <h1>{"Residua"}</h1> }
}

#[wasm_bindgen(js_name = startPage)]
pub fn start_page() {
    yew::Renderer::<App>::new().render();
}
