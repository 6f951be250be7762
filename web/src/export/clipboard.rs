//! Putting text, tables and pictures on the clipboard.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Array, Object, Promise, Reflect};
use residua_report::output::Clipping;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{ClipboardEvent, Element};

use crate::dom;
use crate::messages::Message;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn exec_command(command: &str) -> bool;

    type Selection;
    #[wasm_bindgen(js_namespace = document, js_name = getSelection)]
    fn selection() -> Selection;
    #[wasm_bindgen(method, js_name = selectAllChildren)]
    fn select(this: &Selection, element: &Element);
    #[wasm_bindgen(method, js_name = removeAllRanges)]
    fn clear(this: &Selection);

    type ClipboardItem;
    #[wasm_bindgen(constructor, catch)]
    fn new(contents: &Object) -> Result<ClipboardItem, JsValue>;
    #[wasm_bindgen(js_namespace = ["navigator", "clipboard"], catch)]
    fn write(items: &Array) -> Result<Promise, JsValue>;
}

/// Says whether the browser took it.
pub fn copy_text(text: String, confirmation: String) -> bool {
    copy(Clipping { text, html: String::new() }, confirmation)
}

/// Uses the copy event, as `navigator.clipboard` is absent on a plain HTTP server.
pub fn copy(clipping: Clipping, confirmation: String) -> bool {
    let is_copied = Rc::new(Cell::new(false));
    let (content, succeed) = (clipping.clone(), is_copied.clone());
    let _listener = dom::listen("copy", move |event| {
        let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() else { return };
        let forms = [("text/plain", &content.text), ("text/html", &content.html)];
        let mut forms = forms.into_iter().filter(|form| !form.1.is_empty());
        succeed.set(forms.all(|(kind, text)| data.set_data(kind, text).is_ok()));
        event.prevent_default();
    });
    // Safari sends the event only while something is selected.
    if let Some(element) = dom::find("dialog[open] h2").or_else(|| dom::find(".brand")) {
        selection().select(&element);
    }
    exec_command("copy");
    selection().clear();
    if is_copied.get() {
        Message::information(confirmation).show();
    } else {
        // A browser allows copying only just after a click.
        let again = move || _ = copy(clipping.clone(), confirmation.clone());
        Message::information("It is ready to copy.").offering("Copy now", again).show();
    }
    is_copied.get()
}

pub fn copy_picture(png: &[u8]) {
    let contents = Object::new();
    let writing = Reflect::set(&contents, &"image/png".into(), &dom::blob(png, "image/png"))
        .and_then(|_| ClipboardItem::new(&contents))
        .and_then(|item| write(&Array::of1(&item)));
    spawn_local(async move {
        let writing = writing.unwrap_or_else(|error| Promise::reject(&error));
        match JsFuture::from(writing).await {
            Ok(_) => Message::information("The chart is copied."),
            Err(_) => {
                Message::error("This browser will not copy a picture here. Save it as PNG instead.")
            }
        }
        .show();
    });
}
