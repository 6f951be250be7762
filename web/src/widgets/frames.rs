//! Shares painting out among frames, so that many or heavy charts never hold the page up.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use gloo_render::{AnimationFrame, request_animation_frame};

/// Once a frame has spent this long on painting, the rest waits for the next.
const BUDGET_MS: f64 = 8.0;

thread_local! {
    /// The latest frame's timestamp, and when painting began in it.
    static LATEST: Cell<(f64, f64)> = const { Cell::new((0.0, 0.0)) };
}

type Slot = Cell<Option<AnimationFrame>>;

/// Paints in the first frame that has time left, unless what this returns has been dropped.
pub fn paint_soon(paint: impl FnOnce() + 'static) -> impl Drop {
    let slot = Rc::default();
    request(Rc::downgrade(&slot), Box::new(paint));
    slot
}

fn request(slot: Weak<Slot>, paint: Box<dyn FnOnce()>) {
    let Some(held) = slot.upgrade() else { return };
    held.set(Some(request_animation_frame(move |frame| {
        let now = js_sys::Date::now();
        if LATEST.get().0 != frame {
            LATEST.set((frame, now));
        }
        if now - LATEST.get().1 < BUDGET_MS { paint() } else { request(slot, paint) }
    })));
}
