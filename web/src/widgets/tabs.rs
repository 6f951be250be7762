//! A row of tabs.

use yew::prelude::*;

use crate::dom;

/// Tabs for `choices`, which the arrow keys also move along. `class` must be unique on the page.
pub fn tabs<T: Copy + PartialEq + 'static>(
    class: &'static str,
    choices: &'static [(T, &'static str)],
    current: T,
    choose: fn(T),
) -> Html {
    let onkeydown = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowRight" => 1,
            "ArrowLeft" => choices.len() - 1,
            _ => return,
        };
        let at = choices.iter().position(|choice| choice.0 == current).unwrap_or(0);
        choose(choices[(at + step) % choices.len()].0);
        dom::focus(format!(".{class} [aria-selected=true]"));
    };
    html! {
        <div class={classes!("tabs", class)} role="tablist" aria-label="Views" {onkeydown}>
            for &(tab, label) in choices {
                <button type="button" role="tab" aria-selected={(tab == current).to_string()}
                    tabindex={if tab == current { "0" } else { "-1" }} onclick={move |_| choose(tab)}>
                    {label}
                </button>
            }
        </div>
    }
}
