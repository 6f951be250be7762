//! The main chart of a scene, which follows the pointer and the arrow keys.

use std::rc::Rc;

use residua_chart::{Drawn, Frame, draw_on_canvas};
use residua_engine::explore::{Exploration, Grip, Place, Scene};
use web_sys::Element;
use yew::prelude::*;

use super::live::Live;
use crate::widgets::{use_chart_style, use_size};

/// How near to a point, in pixels, a mouse and a finger must be.
const REACH: [f64; 2] = [12.0, 22.0];
/// A press that moves no further than this many pixels is a click.
const SLOP: f64 = 4.0;
/// The share of the frame that an arrow key moves by, alone and with Shift.
const NUDGES: [f64; 2] = [0.01, 0.08];

#[derive(Properties, PartialEq)]
pub struct Props {
    pub live: Live,
    pub scene: Rc<Scene>,
    pub selected: Option<usize>,
    pub on_aspect: Callback<f64>,
}

/// Where a drag began. It is always applied to the state of that moment.
struct Press {
    pointer: i32,
    state: Exploration,
    point: Option<usize>,
    /// In the window, which stays still if the layout shifts.
    pixel: Place,
    share: Place,
    frame_size: Place,
    has_moved: bool,
}

/// A frame's bottom left corner and its size, in pixels.
fn extent(frame: &Frame) -> (Place, Place) {
    let (x, y) = (frame.x_range(), frame.y_range());
    let ((left, a), (right, b)) = (frame.to_pixel((x.0, y.0)), frame.to_pixel((x.1, y.1)));
    ((left, a.max(b)), (right - left, (a - b).abs()))
}

fn offset(event: &MouseEvent) -> Place {
    (event.offset_x().into(), event.offset_y().into())
}

fn in_window(event: &MouseEvent) -> Place {
    (event.client_x().into(), event.client_y().into())
}

#[component]
pub fn Stage(Props { live, scene, selected, on_aspect }: &Props) -> Html {
    let (holder, canvas) = (use_node_ref(), use_node_ref());
    let (size, (style, ratio)) = (use_size(&holder), use_chart_style(false, *selected));
    let (drawn, press) = (use_mut_ref(Drawn::default), use_mut_ref(|| None::<Press>));
    let (frame, is_over_point) = (use_state_eq(|| None::<Frame>), use_state_eq(|| false));
    {
        let (drawn, canvas, frame, on_aspect) =
            (drawn.clone(), canvas.clone(), frame.setter(), on_aspect.clone());
        use_effect_with((scene.clone(), size, ratio, style), move |(scene, size, ratio, style)| {
            let Some(canvas) = canvas.cast().filter(|_| size.0 > 0.0) else { return };
            let painted =
                draw_on_canvas(&scene.stage, &canvas, *size, *ratio, style).unwrap_or_default();
            let first = painted.frames.first().copied();
            drawn.replace(painted);
            frame.set(first);
            let sizes = first.iter().map(|frame| extent(frame).1);
            sizes
                .map(|(width, height)| width / height)
                .filter(|aspect| aspect.is_normal())
                .for_each(|aspect| on_aspect.emit(aspect));
        });
    }
    let grip = scene.grip;
    let under = {
        let drawn = drawn.clone();
        move |event: &PointerEvent| {
            let reach = REACH[usize::from(event.pointer_type() != "mouse")];
            drawn
                .borrow()
                .nearest(offset(event), reach)
                .filter(|_| grip == Grip::Points)
                .map(|hit| hit.row)
        }
    };
    // Where a click has just added a point, which a second click may reach before it is drawn.
    let added_at = use_mut_ref(|| None::<Place>);
    let onpointerdown = {
        let (live, press, under, frame) = (live.clone(), press.clone(), under.clone(), *frame);
        let added_at = added_at.clone();
        move |event: PointerEvent| {
            let Some((corner, frame_size)) = frame.as_ref().map(extent) else { return };
            if grip == Grip::Nothing || event.button() != 0 || !event.is_primary() {
                return;
            }
            let (pointer, at) = (event.pointer_id(), offset(&event));
            let is_repeated = added_at.take().is_some_and(|pixel| pixel == in_window(&event));
            let point = under(&event).or(live.point().filter(|_| is_repeated));
            event
                .target_dyn_into::<Element>()
                .inspect(|canvas| drop(canvas.set_pointer_capture(pointer)));
            let share = ((at.0 - corner.0) / frame_size.0, (corner.1 - at.1) / frame_size.1);
            press.replace(Some(Press {
                pointer,
                state: live.state(),
                point,
                pixel: in_window(&event),
                share,
                frame_size,
                has_moved: false,
            }));
            live.select(point);
        }
    };
    let onpointermove = {
        let (live, press, is_over_point) = (live.clone(), press.clone(), is_over_point.setter());
        move |event: PointerEvent| {
            let mut press = press.borrow_mut();
            let Some(press) = press.as_mut().filter(|press| press.pointer == event.pointer_id())
            else {
                return is_over_point.set(under(&event).is_some());
            };
            let (right, up) =
                (in_window(&event).0 - press.pixel.0, press.pixel.1 - in_window(&event).1);
            press.has_moved |= right.abs().max(up.abs()) > SLOP;
            let by = (right / press.frame_size.0, up / press.frame_size.1);
            let moved = live.ask_of(&press.state, |explorer| match (grip, press.point) {
                (Grip::Points, point) => Some(explorer.with_point_moved(point?, by)),
                _ => Some(
                    explorer.dragged(press.share, (press.share.0 + by.0, press.share.1 + by.1)),
                ),
            });
            moved.filter(|_| press.has_moved).into_iter().for_each(|state| live.preview(state));
        }
    };
    // Whether each of the last two presses was on a point, so that a double click on an empty place
    // does not remove the point that its first click added.
    let were_on_points = use_mut_ref(|| [false; 2]);
    let release = {
        let (live, were_on_points) = (live.clone(), were_on_points.clone());
        Callback::from(move |event: PointerEvent| {
            let Some(press) =
                press.borrow_mut().take_if(|press| press.pointer == event.pointer_id())
            else {
                return;
            };
            were_on_points.replace_with(|earlier| [earlier[1], press.point.is_some()]);
            let is_inside =
                [press.share.0, press.share.1].iter().all(|share| (0.0..=1.0).contains(share));
            let is_click = !press.has_moved && event.type_() == "pointerup";
            if grip == Grip::Points && press.point.is_none() && is_click && is_inside {
                live.add_point(press.share);
                added_at.replace(Some(press.pixel));
            }
            live.settle();
        })
    };
    let (for_click, for_keys, for_end) = (live.clone(), live.clone(), live.clone());
    let ondblclick = move |_| {
        if *were_on_points.borrow() == [true; 2] {
            for_click.remove_point();
        }
    };
    let settle = Callback::from(move |()| for_end.settle());

    let (class, keys) = match grip {
        Grip::Nothing => ("", ""),
        Grip::Points if *is_over_point => ("grab", POINT_KEYS),
        Grip::Points => ("place", POINT_KEYS),
        Grip::Line(_) => ("grab", "Up and Down lift the line; Left and Right tilt it."),
        Grip::View => ("grab", "The arrow keys turn the box."),
    };
    let handles = match (grip, *frame) {
        (Grip::Line(handles), Some(frame)) => {
            handles.iter().map(|&at| frame.to_pixel(at)).filter(|&at| frame.contains(at)).collect()
        }
        _ => Vec::new(),
    };
    let label = format!("{}. {} {keys}", scene.stage.title, scene.stage.description);
    html! {
        <div ref={holder} class={classes!("chart", "explore-stage", class)}>
            <canvas ref={canvas} role={if grip == Grip::Nothing { "img" } else { "application" }} aria-label={label}
                tabindex={(grip != Grip::Nothing).then_some("0")} {onpointerdown} {onpointermove} {ondblclick}
                onpointerup={release.clone()} onpointercancel={release}
                onkeydown={move |event| on_key(&for_keys, grip, &event)} onkeyup={settle.reform(drop)} />
            <p class="explore-keys" aria-hidden="true">{keys}</p>
            for (x, y) in handles { <div class="explore-handle" style={format!("left:{x}px;top:{y}px")} /> }
        </div>
    }
}

const POINT_KEYS: &str =
    "N and P pick a point, the arrows move it, A adds one and Delete removes it.";

fn on_key(live: &Live, grip: Grip, event: &KeyboardEvent) {
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        return;
    }
    let size = NUDGES[usize::from(event.shift_key())];
    let nudge = |by: Place| match (grip, live.point()) {
        (Grip::Points, None) => live.select_next(1.0),
        (Grip::Points, Some(point)) => {
            live.preview(live.ask(|explorer| explorer.with_point_moved(point, by)))
        }
        _ => live.preview(live.ask(|explorer| explorer.nudged(by))),
    };
    match (event.key().as_str(), grip) {
        ("ArrowLeft", _) => nudge((-size, 0.0)),
        ("ArrowRight", _) => nudge((size, 0.0)),
        ("ArrowUp", _) => nudge((0.0, size)),
        ("ArrowDown", _) => nudge((0.0, -size)),
        ("n" | "N", Grip::Points) => live.select_next(1.0),
        ("p" | "P", Grip::Points) => live.select_next(-1.0),
        ("a" | "A", Grip::Points) => live.add_point((0.5, 0.5)),
        ("Delete" | "Backspace", Grip::Points) => live.remove_point(),
        _ => return,
    }
    event.prevent_default();
}
