//! A scene's sliders, lists and buttons.

use residua_chart::Scale;
use residua_engine::explore::{Control, Explorer, Grip, Scene, Slider};
use residua_report::exact;
use residua_worker::changes::Perform;
use residua_worker::explore::Keep;
use yew::prelude::*;

use super::live::Live;
use crate::messages::{self, Message};
use crate::store::Tab;
use crate::widgets::{Icon, Select, TextBox, icon_button};
use crate::{actions, dom};

const LEFT: Icon = Icon("m12 6-4 4 4 4");
const PLAY: Icon = Icon("M6.5 4.5v11l9-5.5z");
const PAUSE: Icon = Icon("M7 5v10M13 5v10");

pub fn panel(live: &Live, explorer: Explorer, scene: &Scene) -> Html {
    let is_button = |control: &&Control| matches!(control, Control::Glide(_) | Control::Act(_));
    let (fresh, moves_points) = (explorer.reset(scene), scene.grip == Grip::Points);
    let can_reset = fresh != *explorer.state;
    html! {
        <div class="explore-controls">
            if moves_points { {chosen_point(live, explorer, scene)} }
            <>{for scene.controls.iter().filter(|own| !is_button(own)).enumerate().map(|(index, own)| control(live, index, own))}</>
            <div class="row">
                <>{for scene.controls.iter().filter(is_button).map(|own| control(live, 0, own))}</>
                if moves_points { {button("Keep changes", "primary", explorer.has_changed_points(), live, keep)} }
                {button("Reset", "", can_reset, live, move |live| live.set(fresh.clone()))}
            </div>
        </div>
    }
}

/// One that has nothing to do is dimmed, but can still hold the focus.
fn button(
    label: &str,
    class: &'static str,
    enabled: bool,
    live: &Live,
    click: impl Fn(&Live) + 'static,
) -> Html {
    let live = live.clone();
    let onclick = move |_| {
        if enabled {
            click(&live);
        }
    };
    html! { <button type="button" class={classes!("button", class)} aria-disabled={(!enabled).then_some("true")} {onclick}>{label}</button> }
}

fn keep(live: &Live) {
    live.select(None);
    actions::attempt(&Keep(live.step), |outcome| match outcome {
        Ok(()) => Message::information("The changes are now in the data.")
            .offering("Undo", actions::undo)
            .show(),
        Err(failure) => messages::refusal(&failure),
    });
}

fn control(live: &Live, index: usize, control: &Control) -> Html {
    let (id, own) = (format!("explore-{index}"), live.clone());
    match control.clone() {
        Control::Slider(shown) => slider(live, id, shown),
        Control::Choice { key, label, options, chosen } => {
            let choices: Vec<_> = options
                .into_iter()
                .enumerate()
                .map(|(index, name)| (index.to_string(), name))
                .collect();
            let on_change = move |text: String| own.set(own.state().with(key, number(&text)));
            html! {
                <div class="explore-choice">
                    <label for={id.clone()}>{label}</label>
                    <Select {id} {choices} value={chosen.to_string()} {on_change} />
                </div>
            }
        }
        Control::Switch { key, label, is_on } => html! {
            <label class="check-box">
                <input type="checkbox" checked={is_on} onchange={move |_| own.set(own.state().with(&key, (!is_on).into()))} />{label}
            </label>
        },
        Control::Glide(glide) => {
            let (label, is_running) = (glide.label, live.is_gliding(&glide) && glide.in_stages);
            let icon = glide.in_stages.then(|| if is_running { PAUSE } else { PLAY }.view());
            let class = classes!("button", glide.in_stages.then_some("primary"));
            let onclick = move |_| if is_running { own.settle() } else { own.glide(glide.clone()) };
            html! { <button type="button" {class} {onclick}>{icon}{if is_running { "Pause" } else { label }}</button> }
        }
        Control::Act(action) => button(&action.label.clone(), "", true, live, move |live| {
            live.settle();
            actions::attempt(
                &Perform { step: live.step, effects: action.effects.clone() },
                |outcome| match outcome {
                    Ok(()) => {
                        actions::show_tab(Tab::Results);
                        dom::focus("[role=tab][aria-selected=true]");
                    }
                    Err(failure) => messages::refusal(&failure),
                },
            );
        }),
    }
}

/// NaN if the text is no number.
fn number(text: &str) -> f64 {
    text.trim().replace('−', "-").parse().unwrap_or(f64::NAN)
}

/// A box that passes on only numbers.
fn number_box(id: String, shown: String, set: impl Fn(f64) + 'static) -> Html {
    let on_commit = move |text: String| match number(&text) {
        value if value.is_finite() => set(value),
        _ => Message::error(format!("“{text}” is not a number.")).show(),
    };
    html! { <TextBox {id} value={shown} {on_commit} /> }
}

fn slider(
    live: &Live,
    id: String,
    Slider { key, label, min, max, step, value, shown, is_typed }: Slider,
) -> Html {
    let (moving, ending, typing, typed_key) =
        (live.clone(), live.clone(), live.clone(), key.clone());
    let oninput = move |event: InputEvent| {
        moving.preview(moving.state().with(&key, number(&dom::value_of(&event))))
    };
    // A drag that ends where it began sends no change event.
    let settle = Callback::from(move |()| ending.settle());
    let typed_id = format!("{id}-typed");
    html! {
        <div class="explore-slider">
            <label class="clipped" for={id.clone()}>{&label}</label>
            if is_typed {
                <label class="unseen" for={typed_id.clone()}>{format!("Value of {label}")}</label>
                {number_box(typed_id, shown.clone(), move |value| typing.set(typing.state().with(&typed_key, value)))}
            } else {
                <span aria-hidden="true">{&shown}</span>
            }
            <input type="range" {id} min={exact(min)} max={exact(max)} step={exact(step)} value={exact(value)}
                aria-valuetext={shown} {oninput} onchange={settle.reform(drop)} onpointerup={settle.reform(drop)} />
        </div>
    }
}

/// Picks a point and types its place, for those who do not drag.
fn chosen_point(live: &Live, explorer: Explorer, scene: &Scene) -> Html {
    let chosen = explorer.points().into_iter().find(|own| Some(own.0) == live.point());
    let tool = |icon, label: &'static str, act: fn(&Live)| {
        let live = live.clone();
        icon_button(icon, label, move || act(&live))
    };
    let coordinate = |index: usize| {
        let (axis, id, live) = (
            [&scene.stage.x, &scene.stage.y][index],
            format!("explore-point-{index}"),
            live.clone(),
        );
        let Some((point, (x, y))) = chosen else { return Html::default() };
        let set = move |value| {
            live.set(
                live.ask(|explorer| explorer.with_point_at(point, [(value, y), (x, value)][index])),
            )
        };
        html! {
            if axis.scale == Scale::Date {
                <span>{axis.scale.format([x, y][index])}</span>
            } else {
                <label><span class="clipped">{&axis.label}</span>{number_box(id, exact([x, y][index]), set)}</label>
            }
        }
    };
    html! {
        <div class="explore-point">
            <div class="row">
                <strong role="status">
                    {chosen.map_or("No point picked".into(), |(point, _)| Explorer::point_name(point))}
                    if let Some((_, (x, y))) = chosen.filter(|_| !live.is_moving()) {
                        <span class="unseen">{format!(" at {}, {}", scene.stage.x.scale.format(x), scene.stage.y.scale.format(y))}</span>
                    }
                </strong>
                <span class="spacer" />
                {tool(LEFT, "Previous point", |live| live.select_next(-1.0))}
                {tool(Icon::RIGHT, "Next point", |live| live.select_next(1.0))}
                {tool(Icon::PLUS, "Add a point", |live| live.add_point((0.5, 0.5)))}
                {tool(Icon::DASH, "Remove the point", Live::remove_point)}
            </div>
            <div class="explore-place">{coordinate(0)}{coordinate(1)}</div>
        </div>
    }
}
