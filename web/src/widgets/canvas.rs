//! A chart on a canvas that follows its container's width, the screen's density and the theme.

use std::rc::Rc;

use residua_chart::{Chart, Drawn, Hit, Style, Theme, draw_on_canvas};
use residua_engine::words::grouped;
use yew::prelude::*;

use super::frames::paint_soon;
use super::hooks::{use_media, use_size};
use crate::dom;

/// How near to a case, in pixels, the pointer must be.
const REACH: f64 = 14.0;
/// The height of a chart with one pair of axes, and its height when it is wide enough to be alone.
const USUAL_HEIGHT: f64 = 330.0;
const TALLEST: f64 = 400.0;
const ALONE_WIDTH: f64 = 700.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub chart: Rc<Chart>,
    /// A thumbnail, which has no text and takes no input.
    #[prop_or_default]
    pub compact: bool,
    /// Whether its container decides its height.
    #[prop_or_default]
    pub fills: bool,
    #[prop_or_default]
    pub selected: Option<usize>,
    #[prop_or_default]
    pub on_select: Callback<Option<usize>>,
    /// Told the row under the pointer, so that it can supply `case_name`.
    #[prop_or_default]
    pub on_point: Callback<usize>,
    #[prop_or_default]
    pub case_name: Option<(usize, AttrValue)>,
}

#[component]
pub fn ChartCanvas(props: &Props) -> Html {
    let (frame, canvas) = (use_node_ref(), use_node_ref());
    let (width, room) = use_size(&frame);
    let (style, ratio) = use_chart_style(props.compact, props.selected);
    let size = (width, if props.fills { room } else { height(&props.chart, width, &style) });

    let drawn = use_mut_ref(Drawn::default);
    let pointed = use_state_eq(|| None::<Hit>);
    {
        let (drawn, canvas) = (drawn.clone(), canvas.clone());
        use_effect_with((props.chart.clone(), size, ratio, style), move |inputs| {
            let (chart, size, ratio, style) = inputs.clone();
            let request = paint_soon(move || {
                if let Some(canvas) = canvas.cast().filter(|_| size.0 > 0.0 && size.1 > 0.0) {
                    let picture = draw_on_canvas(&chart, &canvas, size, ratio, &style);
                    drawn.replace(picture.unwrap_or_default());
                }
            });
            move || drop(request)
        });
        let point = pointed.setter();
        use_effect_with((props.chart.clone(), size), move |_| point.set(None));
        let on_point = props.on_point.clone();
        use_effect_with(pointed.map(|hit| hit.row), move |row| {
            row.iter().for_each(|row| on_point.emit(*row))
        });
    }
    let frame_style = (!props.fills).then(|| format!("height:{}px", size.1));
    if props.compact {
        return html! { <div ref={frame} class="chart" style={frame_style}><canvas ref={canvas} aria-hidden="true" /></div> };
    }

    let under = {
        let drawn = drawn.clone();
        move |event: &MouseEvent| {
            drawn.borrow().nearest((event.offset_x().into(), event.offset_y().into()), REACH)
        }
    };
    let onpointermove = {
        let (pointed, under) = (pointed.setter(), under.clone());
        move |event: PointerEvent| pointed.set(under(&event))
    };
    let selected = props.selected;
    let select = props.on_select.reform(move |hit: Option<Hit>| {
        hit.map(|hit| hit.row).filter(|row| selected != Some(*row))
    });
    let onclick = {
        let (pointed, select) = (pointed.setter(), select.clone());
        move |event: MouseEvent| {
            pointed.set(under(&event));
            select.emit(under(&event));
        }
    };
    let onkeydown = {
        let pointed = pointed.clone();
        move |event: KeyboardEvent| {
            match event.key().as_str() {
                "ArrowRight" => pointed.set(neighbour(&drawn.borrow(), *pointed, 1.0)),
                "ArrowLeft" => pointed.set(neighbour(&drawn.borrow(), *pointed, -1.0)),
                "Enter" | " " => select.emit(*pointed),
                "Escape" => select.emit(None),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let leave = pointed.setter();
    let leave = Callback::from(move |()| leave.set(None));
    let label = format!("{}. {}", props.chart.title, props.chart.description);
    html! {
        <div ref={frame} class={classes!("chart", pointed.map(|_| "pointing"))} style={frame_style}>
            <canvas ref={canvas} role="img" aria-label={label} tabindex="0" {onpointermove} {onclick} {onkeydown}
                onpointerleave={leave.reform(drop)} onblur={leave.reform(drop)} />
            <div aria-live="polite">{pointed.map(|hit| tip(props, hit, size))}</div>
        </div>
    }
}

/// The style that suits the page as it is now, and the screen's density.
#[hook]
pub fn use_chart_style(compact: bool, selected: Option<usize>) -> (Style, f64) {
    let ratio = dom::window().device_pixel_ratio();
    use_media(format!("(resolution: {ratio}dppx)"));
    let is_dark = use_media("(prefers-color-scheme: dark)".into());
    let style = Style {
        theme: if is_dark { Theme::Dark } else { Theme::Light },
        scale: text_scale(),
        compact,
        title: false,
        opaque: false,
        selected,
    };
    (style, ratio)
}

/// Charts grow with the page's text.
fn text_scale() -> f64 {
    let size = || -> Option<f64> {
        let style =
            dom::window().get_computed_style(&dom::document().document_element()?).ok()??;
        style.get_property_value("font-size").ok()?.trim_end_matches("px").parse().ok()
    };
    size().map_or(1.0, |pixels| pixels / 16.0)
}

fn height(chart: &Chart, width: f64, style: &Style) -> f64 {
    let natural = chart.height_for(width / style.scale) * style.scale;
    if style.compact || chart.panels.is_some() || natural > width * 0.7 {
        return natural.round();
    }
    // Charts that stand side by side get the same height, whatever their widths.
    let (usual, tallest) = (USUAL_HEIGHT * style.scale, TALLEST * style.scale);
    let is_alone = width > ALONE_WIDTH * style.scale;
    if is_alone { tallest } else { usual.min(width * 1.1) }.round()
}

/// The next case to the right, or with a negative `direction` to the left.
fn neighbour(drawn: &Drawn, from: Option<Hit>, direction: f64) -> Option<Hit> {
    let order = |hit: &Hit| (hit.pixel.0 * direction, hit.row as f64 * direction);
    let beyond = drawn.cases.iter().filter(|hit| from.is_none_or(|from| order(hit) > order(&from)));
    beyond.copied().reduce(|a, b| if order(&b) < order(&a) { b } else { a }).or(from)
}

fn tip(props: &Props, hit: Hit, (width, height): (f64, f64)) -> Html {
    let (x, y) = hit.pixel;
    let across = if x < width / 2.0 { ("left", x) } else { ("right", width - x) };
    let down = if y < height / 3.0 { ("top", y) } else { ("bottom", height - y) };
    let place = format!("{}:{}px;{}:{}px", across.0, across.1 + 10.0, down.0, down.1 + 10.0);
    let name = props.case_name.as_ref().filter(|(row, _)| *row == hit.row);
    let axes = [(&props.chart.x, hit.data.0), (&props.chart.y, hit.data.1)];
    html! {
        <>
            <div class="chart-ring" style={format!("left:{x}px;top:{y}px")} />
            <div class="chart-tip" style={place}>
                <strong>
                    {name.map_or("Case", |(_, name)| name)}
                    if hit.count > 1 { {format!(" and {} more", grouped(hit.count as usize - 1))} }
                </strong>
                for (axis, value) in axes {
                    <span>{format!("{} {}", axis.label, axis.scale.format(value))}</span>
                }
            </div>
        </>
    }
}
