//! A chart's menu: saving it as a picture, and editing its title and axes.

use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use residua_chart::{Axis, AxisOverrides, Chart, Overrides, Scale, Style, draw_on_canvas, to_svg};
use residua_data::{date, number};
use residua_engine::StepId;
use residua_report::Figure;
use residua_report::output::printed_size;
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;
use yew::prelude::*;

use super::{clipboard, file_name, save};
use crate::messages::Message;
use crate::store::use_store;
use crate::widgets::{ChartCanvas, Dialog, Icon, Menu, TextBox, menu_item};
use crate::{actions, dom};

const MORE: Icon = Icon("M4 10h.8M9.6 10h.8M15.2 10h.8");
/// About 300 dots to the inch at a chart's printed size.
const PNG_PIXEL_RATIO: f64 = 3.0;

/// The chart as it is printed: light, and with its title. The user is told if that fails.
pub fn png(chart: &Chart) -> Option<Vec<u8>> {
    let paint = || {
        let canvas: HtmlCanvasElement =
            dom::document().create_element("canvas").ok()?.unchecked_into();
        draw_on_canvas(chart, &canvas, printed_size(chart), PNG_PIXEL_RATIO, &Style::default())?;
        BASE64_STANDARD.decode(canvas.to_data_url().ok()?.split_once(',')?.1).ok()
    };
    let png = paint();
    if png.is_none() {
        Message::error("The browser could not make a picture of a chart. SVG does not need it to.")
            .show();
    }
    png
}

fn save_png(figure: &Figure) {
    png(&figure.chart).inspect(|png| save(&file_name(&figure.key, "png"), png));
}

fn save_svg(figure: &Figure) {
    let svg = to_svg(&figure.chart, printed_size(&figure.chart), &Style::default());
    save(&file_name(&figure.key, "svg"), svg.as_bytes());
}

fn copy_picture(figure: &Figure) {
    png(&figure.chart).inspect(|png| clipboard::copy_picture(png));
}

#[derive(Properties, PartialEq, Clone)]
pub struct Props {
    pub step: StepId,
    pub figure: Rc<Figure>,
}

impl Props {
    fn doing(&self, action: fn(&Figure)) -> impl Fn() + 'static {
        let figure = self.figure.clone();
        move || action(&figure)
    }

    fn edit(&self, change: impl FnOnce(&mut Overrides)) {
        actions::change_step(self.step, |step| {
            change(step.view.charts.entry(self.figure.edits_key()).or_default());
            step.view.charts.retain(|_, edits| *edits != Overrides::default());
        });
    }
}

#[component]
pub fn ChartMenu(props: &Props) -> Html {
    let is_editing = use_state_eq(|| false);
    let (open, close) = (is_editing.setter(), is_editing.setter());
    html! {
        <>
            <Menu label={format!("Edit or save the chart {}", props.figure.chart.title)} icon={MORE} class="icon-button more">
                {menu_item("Edit title and axes…", "", move || open.set(true))}
                <hr />
                {menu_item("Copy picture", "", props.doing(copy_picture))}
                {menu_item("Save as PNG", "", props.doing(save_png))}
                {menu_item("Save as SVG", "Sharp at any size", props.doing(save_svg))}
            </Menu>
            if *is_editing {
                <Dialog title="Edit chart" wide=true on_close={move |()| close.set(false)}><Editor ..props.clone() /></Dialog>
            }
        </>
    }
}

#[component]
fn Editor(props: &Props) -> Html {
    let (step, key) = (props.step, props.figure.edits_key());
    let edits = use_store(move |state| {
        state.work.as_ref()?.project.step(step)?.view.charts.get(&key).cloned()
    });
    let chart = use_memo(props.figure.clone(), |figure| figure.chart.clone());
    let (titled, reset) = (props.clone(), props.clone());
    let on_title = move |title| titled.edit(|edits| edits.title = Some(title));
    let button = |label: &'static str, action: fn(&Figure)| {
        let action = props.doing(action);
        html! { <button type="button" class="button" onclick={move |_| action()}>{label}</button> }
    };
    let is_edited = edits.is_some();
    let edits = edits.unwrap_or_default();
    html! {
        <>
            <div class="chart-editor">
                <div><h3 class="clipped">{&chart.title}</h3><ChartCanvas chart={chart.clone()} /></div>
                <div class="stack">
                    <div class="field">
                        <label class="field-name" for="chart-title">{"Title"}</label>
                        <TextBox id="chart-title" value={chart.title.clone()} on_commit={on_title} />
                    </div>
                    if chart.panels.is_none() {
                        <AxisFields chart={props.clone()} is_x=true edits={edits.x} />
                        <AxisFields chart={props.clone()} is_x=false edits={edits.y} />
                    }
                </div>
            </div>
            <div class="row">
                <button type="button" class="button" disabled={!is_edited} onclick={move |_| reset.edit(|edits| *edits = Overrides::default())}>{"Reset"}</button>
                <span class="spacer" />
                {button("Save as PNG", save_png)}
                {button("Save as SVG", save_svg)}
            </div>
        </>
    }
}

#[derive(Properties, PartialEq, Clone)]
struct AxisProps {
    chart: Props,
    is_x: bool,
    edits: AxisOverrides,
}

impl AxisProps {
    fn axis(&self) -> &Axis {
        let chart = &self.chart.figure.chart;
        if self.is_x { &chart.x } else { &chart.y }
    }

    fn edit(&self, change: impl FnOnce(&mut AxisOverrides)) {
        self.chart.edit(|edits| change(if self.is_x { &mut edits.x } else { &mut edits.y }));
    }

    /// Blank text leaves that end to the data.
    fn set_limit(&self, is_max: bool, text: &str) -> Result<(), &'static str> {
        let axis = self.axis();
        let limit = match (text.trim(), &axis.scale) {
            ("", _) => None,
            (text, Scale::Date) => {
                Some(date::parse(text).ok_or("Type a date, such as 2024-03-01.")?.0)
            }
            (text, _) => Some(number::parse(text).ok_or("Type a number, or leave it blank.")?),
        };
        let (min, max) = if is_max { (axis.min, limit) } else { (limit, axis.max) };
        if min.zip(max).is_some_and(|(min, max)| min >= max) {
            return Err("“From” must be less than “To”.");
        } else if axis.log && limit.is_some_and(|limit| limit <= 0.0) {
            return Err("A log axis starts above 0.");
        }
        self.edit(|edits| *if is_max { &mut edits.max } else { &mut edits.min } = limit);
        Ok(())
    }
}

#[component]
fn AxisFields(props: &AxisProps) -> Html {
    let axis = props.axis();
    let (letter, name) = if props.is_x { ("x", "Horizontal axis") } else { ("y", "Vertical axis") };
    let refusal = use_state_eq(|| None::<(bool, &'static str)>);
    let limit = |is_max: bool, label: &'static str, value: Option<f64>| {
        let (id, own, refuse) = (format!("axis-{letter}-{label}"), props.clone(), refusal.setter());
        let on_commit = move |text: String| {
            refuse.set(own.set_limit(is_max, &text).err().map(|why| (is_max, why)))
        };
        let show = |value| {
            if axis.scale == Scale::Date { axis.scale.format(value) } else { number::format(value) }
        };
        html! {
            <div class="field">
                <label class="field-name" for={id.clone()}>{label}</label>
                <TextBox {id} value={value.map_or_default(show)} placeholder="automatic" {on_commit}
                    invalid={refusal.is_some_and(|(at_max, _)| at_max == is_max)} />
            </div>
        }
    };
    let (labelled, logged, log) = (props.clone(), props.clone(), axis.log);
    html! {
        <fieldset class="axis-fields">
            <legend class="eyebrow">{name}</legend>
            <div class="field whole">
                <label class="field-name" for={format!("axis-{letter}")}>{"Label"}</label>
                <TextBox id={format!("axis-{letter}")} value={axis.label.clone()}
                    on_commit={move |label| labelled.edit(|edits| edits.label = Some(label))} />
            </div>
            if !matches!(axis.scale, Scale::Category(_)) {
                {limit(false, "From", props.edits.min)}
                {limit(true, "To", props.edits.max)}
            }
            if let Some((_, why)) = *refusal { <p class="field-error whole" role="alert">{why}</p> }
            if matches!(axis.scale, Scale::Number | Scale::Integer) {
                <label class="check-box whole">
                    <input type="checkbox" checked={props.edits.log.unwrap_or(log)} onchange={move |_| logged.edit(|edits| edits.log = Some(!edits.log.unwrap_or(log)))} />
                    {"Logarithmic"}
                </label>
            }
        </fieldset>
    }
}
