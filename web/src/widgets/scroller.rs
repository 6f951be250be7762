//! A table that holds only the rows in sight, so that millions can be scrolled through.

use std::ops::Range;

use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::hooks::use_size;

/// Browsers cap an element's height (Firefox near 17 million pixels), so past this the scroll bar
/// is scaled: its position gives a share of the rows rather than a number of them.
const TALLEST: f64 = 8e6;
const USUAL_ROW_HEIGHT: f64 = 30.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: AttrValue,
    pub count: usize,
    /// One `<tr>` of headings.
    pub head: Html,
    /// The `<tr>` elements of the range last given to `on_range`.
    pub children: Html,
    pub on_range: Callback<Range<usize>>,
    /// A row to bring into sight whenever this changes.
    #[prop_or_default]
    pub reveal: Option<usize>,
    /// The table's role, such as `grid`.
    #[prop_or_default]
    pub role: Option<AttrValue>,
}

/// Its height is up to the stylesheet. Every row must be as high as the row of headings.
#[component]
pub fn Scroller(props: &Props) -> Html {
    let (viewport, head) = (use_node_ref(), use_node_ref());
    let (_, height) = use_size(&viewport);
    let measured = head.cast::<HtmlElement>().map(|head| head.get_bounding_client_rect().height());
    let row_height = measured.filter(|height| *height > 0.0).unwrap_or(USUAL_ROW_HEIGHT);
    let in_sight =
        (((height + 1.0) / row_height) as usize).saturating_sub(1).clamp(1, props.count.max(1));
    let last_first = props.count.saturating_sub(in_sight);

    let scrolled = use_state_eq(|| 0);
    let first = last_first.min(*scrolled);
    let range = first..props.count.min(first + in_sight);
    let on_range = props.on_range.clone();
    use_effect_with(range.clone(), move |range| on_range.emit(range.clone()));

    use_effect_with((props.reveal, viewport.clone()), move |(reveal, viewport)| {
        if let (Some(row), Some(viewport)) = (*reveal, viewport.cast::<Element>())
            && !range.contains(&row)
        {
            let first = if row < first { row } else { row + 1 - in_sight };
            let share = first as f64 / last_first.max(1) as f64;
            viewport.set_scroll_top((share * travel(&viewport)).round() as i32);
        }
    });
    let onscroll = move |event: Event| {
        let viewport: Element = event.target_unchecked_into();
        let share = f64::from(viewport.scroll_top()) / travel(&viewport);
        scrolled.set((share * last_first as f64).round() as usize);
    };
    let full_height = ((props.count + 1) as f64 * row_height).min(TALLEST);
    html! {
        <div ref={viewport} class="scroller" tabindex="0" role="group" aria-label={&props.label} {onscroll}>
            <div class="scroller-track" style={format!("height:{full_height}px")}>
                <table class="numbers" role={&props.role} aria-label={&props.label} aria-rowcount={(props.count + 1).to_string()}>
                    <thead ref={head}>{props.head.clone()}</thead>
                    <tbody>{props.children.clone()}</tbody>
                </table>
            </div>
        </div>
    }
}

fn travel(viewport: &Element) -> f64 {
    (viewport.scroll_height() - viewport.client_height()).max(1).into()
}
