//! What `start.js` provides.

use std::cell::OnceCell;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Host;

    /// `hosted` or `single`; empty under `trunk serve`.
    #[wasm_bindgen(method, getter)]
    pub fn edition(this: &Host) -> String;

    /// Calls `offer`, with a function that reloads, when a newer release is ready.
    #[wasm_bindgen(method, js_name = keepOffline)]
    pub fn keep_offline(this: &Host, offer: &JsValue);

    /// Fetches and compiles the full worker, once.
    #[wasm_bindgen(method, catch, js_name = loadFullWorker)]
    pub async fn load_full_worker(this: &Host) -> Result<(), JsValue>;

    #[wasm_bindgen(method, js_name = spawnWorker)]
    pub fn spawn_worker(this: &Host, is_full: bool) -> web_sys::Worker;
}

thread_local! {
    static HOST: OnceCell<Host> = const { OnceCell::new() };
}

pub fn install(host: Host) {
    HOST.with(|cell| drop(cell.set(host)));
}

pub fn get() -> Host {
    HOST.with(|cell| cell.get().cloned().expect("the host is installed first"))
}
