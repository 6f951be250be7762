//! Hooks that follow the browser.

use std::sync::atomic::{AtomicUsize, Ordering};

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use crate::dom;

/// An element id that no other component has.
#[hook]
pub fn use_id() -> AttrValue {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    let id = use_memo((), |()| format!("id{}", NEXT.fetch_add(1, Ordering::Relaxed)));
    AttrValue::from((*id).clone())
}

/// Listens on the window for as long as the component is shown.
#[hook]
pub fn use_listener(kind: &'static str, handle: fn(&Event)) {
    use_effect_with((), move |()| {
        let listener = dom::listen(kind, handle);
        move || drop(listener)
    });
}

/// Whether a media query holds.
#[hook]
pub fn use_media(query: String) -> bool {
    let redraw = use_force_update();
    let list = use_memo(query, |query| {
        let list = dom::window().match_media(query).ok().flatten()?;
        Some((EventListener::new(&list, "change", move |_| redraw.force_update()), list))
    });
    (*list).as_ref().is_some_and(|(_, list)| list.matches())
}

/// An element's inner width and height in CSS pixels; zero while it is hidden.
#[hook]
pub fn use_size(node: &NodeRef) -> (f64, f64) {
    let size = use_state_eq(|| (0.0, 0.0));
    let set = size.setter();
    use_effect_with(node.clone(), move |node| {
        let watching = node.cast::<Element>().and_then(|element| {
            let measured = element.clone();
            let measure = move || {
                set.set((measured.client_width().into(), measured.client_height().into()));
            };
            measure();
            // Deferred, because browsers report an error if an observer changes the layout.
            let on_resize = Closure::<dyn Fn()>::new(move || dom::after_render(measure.clone()));
            let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
            observer.observe(&element);
            Some((observer, on_resize))
        });
        move || watching.iter().for_each(|(observer, _)| observer.disconnect())
    });
    *size
}
