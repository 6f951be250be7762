//! Residua's page and its first worker, which are one WebAssembly module with two ways in.
//!
//! The page holds the user's [`work`] in the [`store`] and changes it only through [`actions`].
//! It computes nothing: components ask the worker through [`client`], and show the answers.

mod actions;
mod app;
mod client;
mod command_line;
mod data;
mod dom;
mod explore;
mod export;
mod help;
mod host;
mod landmarks;
mod lessons;
mod messages;
mod opening;
mod options;
mod present;
mod report;
mod saving;
mod sidebar;
mod slots;
mod store;
mod syntax;
mod topbar;
mod welcome;
mod widgets;
mod work;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = startPage)]
pub fn start_page(host: host::Host) {
    host::install(host);
    yew::set_custom_panic_hook(Box::new(apologise));
    client::start();
    saving::resume();
    let Some(root) = dom::find("#app") else { return };
    yew::Renderer::<app::App>::with_root(root.into()).render();
}

#[wasm_bindgen(js_name = startWorker)]
pub fn start_worker() {
    residua_worker::serve(&residua_worker::STARTER);
}

/// After a panic the page can do nothing more, so it says so rather than stand frozen.
fn apologise(panic: &std::panic::PanicHookInfo) {
    web_sys::console::error_1(&panic.to_string().into());
    // Or a project that causes the fault would be opened again at every reload.
    saving::autosave::remember(None);
    let apology = "<p class='starting fault' role='alert'>Residua has met a fault. \
                   Reload the page: your work is among the recent projects.</p>";
    dom::find("#app").inspect(|root| root.set_inner_html(apology));
}
