//! Small conveniences over the browser's interfaces.

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::{Array, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    Blob, BlobPropertyBag, Document, Element, Event, HtmlAnchorElement, HtmlElement, KeyboardEvent,
    Url, Window,
};

/// Long enough for any browser to have started reading a download.
const DOWNLOAD_GRACE_MS: u32 = 60_000;

pub fn window() -> Window {
    web_sys::window().expect("the page runs in a window")
}

pub fn document() -> Document {
    window().document().expect("a window has a document")
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

pub fn find_all(within: &Element, selector: &str) -> Vec<HtmlElement> {
    let Ok(nodes) = within.query_selector_all(selector) else { return Vec::new() };
    (0..nodes.length()).filter_map(|index| nodes.get(index)?.dyn_into().ok()).collect()
}

/// Listens on the window until the result is dropped.
pub fn listen(kind: &'static str, handle: impl FnMut(&Event) + 'static) -> EventListener {
    EventListener::new_with_options(
        &window(),
        kind,
        EventListenerOptions::enable_prevent_default(),
        handle,
    )
}

/// Runs `work` once the changes made so far are in the document.
pub fn after_render(work: impl FnOnce() + 'static) {
    gloo_timers::callback::Timeout::new(0, work).forget();
}

pub fn focus(selector: impl Into<String>) {
    let selector = selector.into();
    after_render(move || drop(find(&selector).map(|element| element.focus())));
}

/// The value of the input, text area or drop-down list that sent an event.
pub fn value_of(event: &Event) -> String {
    let value = event.target().and_then(|target| Reflect::get(&target, &"value".into()).ok());
    value.and_then(|value| value.as_string()).unwrap_or_default()
}

/// Whether an event comes from inside an element that matches `selector`.
pub fn is_within(event: &Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|element| matches!(element.closest(selector), Ok(Some(_))))
}

/// AltGr, which types letters on many keyboards, reports Ctrl and Alt together.
pub fn is_shortcut(event: &KeyboardEvent) -> bool {
    (event.ctrl_key() || event.meta_key()) && !event.alt_key()
}

pub fn blob(content: &[u8], media_type: &str) -> Blob {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let parts = Array::of1(&Uint8Array::from(content));
    Blob::new_with_u8_array_sequence_and_options(&parts, &options).expect("bytes make a blob")
}

/// Hands the user a file.
pub fn download(name: &str, content: &Blob) {
    let Ok(url) = Url::create_object_url_with_blob(content) else { return };
    download_from(name, &url);
    let release = move || drop(Url::revoke_object_url(&url));
    gloo_timers::callback::Timeout::new(DOWNLOAD_GRACE_MS, release).forget();
}

pub fn download_from(name: &str, url: &str) {
    if let Ok(link) =
        document().create_element("a").map(JsCast::unchecked_into::<HtmlAnchorElement>)
    {
        link.set_href(url);
        link.set_download(name);
        link.click();
    }
}

/// Scrolls no further than it takes to bring an element into sight.
pub fn scroll_to(element: &Element) {
    let options = web_sys::ScrollIntoViewOptions::new();
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Looks up the fields of a JSON object. The browser parses it, so the page needs no parser of its own.
pub fn json_fields(text: &str) -> Option<impl Fn(&str) -> JsValue + use<>> {
    let object = js_sys::JSON::parse(text).ok()?;
    Some(move |key: &str| Reflect::get(&object, &key.into()).unwrap_or_default())
}
