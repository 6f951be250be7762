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

    /// Text of any encoding, as a string. It fetches the readers of other formats.
    #[wasm_bindgen(method, js_name = decodeText)]
    pub fn decode_text(this: &Host, bytes: &js_sys::Uint8Array) -> js_sys::Promise;

    #[wasm_bindgen(method, js_name = spawnWorker)]
    pub fn spawn_worker(this: &Host) -> web_sys::Worker;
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
