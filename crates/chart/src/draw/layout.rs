//! Shares a chart's space among its title, legend, axes and panels.

use plotters_backend::text_anchor::HPos;

use super::clip::Area;
use super::frame::{Drawn, Frame};
use super::range::Range;
use super::scene::{SMALL, Scene, Shape, Text};
use super::style::Style;
use super::ticks::{self, Tick};
use super::{legend, marks, text};
use crate::{Chart, Panels, Scale};

const TITLE: f64 = 14.0;
const AXIS_LABEL: f64 = 13.0;
/// The room for one line of tick labels or for an axis label.
const LINE: f64 = 20.0;
/// From the frame to its tick labels.
const TICK_GAP: f64 = 7.0;
/// Below this width or height, only the marks are drawn.
const SMALLEST: f64 = 120.0;

pub(super) fn lay_out(chart: &Chart, (width, height): (f64, f64), style: &Style) -> (Scene, Drawn) {
    let scale = if style.scale > 0.1 { style.scale } else { 1.0 };
    let mut layout = Layout {
        scene: Scene { style: Style { scale, ..*style }, shapes: Vec::new() },
        drawn: Drawn::default(),
    };
    let whole = Area::spanning((0.0, 0.0), (width / scale, height / scale));
    if style.opaque {
        layout.scene.add(Shape::Rectangle(whole), style.theme.background());
    }
    let margin = if style.compact { 3.0 } else { 6.0 };
    layout.chart(chart, whole.inset(margin, margin), style.title.then_some(TITLE));
    layout.drawn.enlarge(scale);
    (layout.scene, layout.drawn)
}

struct Layout {
    scene: Scene,
    drawn: Drawn,
}

fn frame_of(chart: &Chart, (x, y): (Range, Range), area: Area) -> Frame {
    Frame { area, x, y, y_downwards: is_category(&chart.y.scale) }
}

fn is_category(scale: &Scale) -> bool {
    matches!(scale, Scale::Category(_))
}

fn widest(ticks: &[Tick]) -> f64 {
    let widths = ticks.iter().map(|tick| text::width(&tick.1, SMALL));
    widths.fold(0.0, f64::max)
}

fn ticks_across(scale: &Scale, range: Range, length: f64) -> Vec<Tick> {
    let gap = (length / 16.0).clamp(10.0, 26.0);
    ticks::choose(scale, range, length, |label| match scale {
        Scale::Category(_) => SMALL + 2.0,
        _ => text::width(label, SMALL).max(gap) + gap,
    })
}

fn ticks_up(scale: &Scale, range: Range, length: f64) -> Vec<Tick> {
    ticks::choose(scale, range, length, |_| match scale {
        Scale::Category(_) => SMALL + 1.0,
        _ => (length / 7.5).clamp(SMALL + 5.0, 40.0),
    })
}

impl Layout {
    fn chart(&mut self, chart: &Chart, mut area: Area, title_size: Option<f64>) {
        if !(area.width() > 1.0 && area.height() > 1.0) {
            return;
        }
        let theme = self.scene.style.theme;
        let bare = self.scene.style.compact || area.width().min(area.height()) < SMALLEST;
        if let Some(size) = title_size.filter(|_| !bare && !chart.title.is_empty()) {
            let at = (area.left, area.top + size * 0.7);
            // Bold type is a little wider.
            let title = Text::new(&chart.title, at, HPos::Left, size, area.width() / 1.13);
            self.scene.text(title.bold(), theme.text());
            area.top += size + 9.0;
        }
        match (&chart.panels, Range::of(chart)) {
            (Some(panels), _) if !panels.charts.is_empty() => self.panels(panels, area, bare),
            (_, Some(ranges)) if bare => self.boxed(chart, &frame_of(chart, ranges, area)),
            (_, Some(ranges)) => self.with_axes(chart, ranges, area),
            (_, None) => {
                self.outline(&area);
                let words = "No values to draw";
                let words = Text::new(words, area.centre(), HPos::Center, SMALL, area.width());
                self.scene.text(words, theme.muted());
            }
        }
    }

    fn outline(&mut self, area: &Area) {
        let (corners, colour) = (area.corners(), self.scene.style.theme.rule().faded(0.6));
        for side in 0..4 {
            self.scene.hairline(corners[side], corners[(side + 1) % 4], colour);
        }
    }

    fn boxed(&mut self, chart: &Chart, frame: &Frame) {
        self.outline(&frame.area);
        marks::draw(&mut self.scene, frame, &chart.layers, &mut self.drawn);
    }

    fn with_axes(&mut self, chart: &Chart, (x, y): (Range, Range), whole: Area) {
        let theme = self.scene.style.theme;
        let label_room = |label: &str| if label.is_empty() { 0.0 } else { LINE };
        let mut area = whole;
        area.top += legend::draw(&mut self.scene, chart, (x, y), &whole) + 6.0;
        area.bottom -= LINE + label_room(&chart.x.label);
        area.right -= 6.0;

        // The y labels decide the frame's width, and that decides whether x's names must be turned.
        let mut y_ticks = ticks_up(&chart.y.scale, y, area.height());
        let y_room = widest(&y_ticks).min(whole.width() * 0.36);
        area.left += label_room(&chart.y.label) + y_room + TICK_GAP;
        let x_ticks = ticks_across(&chart.x.scale, x, area.width());
        let slot = area.width() / x_ticks.len().max(1) as f64 - 4.0;
        let turned = is_category(&chart.x.scale) && widest(&x_ticks) > slot && slot < 80.0;
        let turned_room = widest(&x_ticks).clamp(SMALL, (area.height() * 0.38).max(SMALL));
        if turned {
            area.bottom -= turned_room - SMALL;
            if is_category(&chart.y.scale) {
                y_ticks = ticks_up(&chart.y.scale, y, area.height());
            }
        }
        let frame = frame_of(chart, (x, y), area);

        self.grid(chart, &frame, &x_ticks, &y_ticks);
        self.y_labels(&frame, &y_ticks, area.left, y_room);
        if turned {
            for (value, name) in &x_ticks {
                let at = (frame.pixel_x(*value), area.bottom + TICK_GAP);
                let name = Text::new(name, at, HPos::Right, SMALL, turned_room);
                self.scene.text(name.turned(), theme.muted());
            }
        } else {
            let room = if is_category(&chart.x.scale) { slot } else { whole.width() };
            self.x_labels(&frame, &x_ticks, area.bottom, (&whole.inset(-4.0, 0.0), room));
        }
        let (middle_x, middle_y) = area.centre();
        let at = (middle_x, whole.bottom - AXIS_LABEL / 2.0);
        let label = Text::squeezed(&chart.x.label, at, AXIS_LABEL, area.width());
        self.scene.text(label, theme.text());
        let at = (whole.left + AXIS_LABEL / 2.0, middle_y);
        let label = Text::squeezed(&chart.y.label, at, AXIS_LABEL, area.height() + 12.0);
        self.scene.text(label.turned(), theme.text());
        marks::draw(&mut self.scene, &frame, &chart.layers, &mut self.drawn);
    }

    fn grid(&mut self, chart: &Chart, frame: &Frame, x_ticks: &[Tick], y_ticks: &[Tick]) {
        let theme = self.scene.style.theme;
        let Area { left, top, right, bottom } = frame.area;
        let named = (is_category(&chart.x.scale), is_category(&chart.y.scale));
        if named == (true, true) {
            return;
        }
        for (value, _) in x_ticks.iter().filter(|_| !named.0) {
            let x = frame.pixel_x(*value);
            self.scene.hairline((x, top), (x, bottom), theme.grid());
            self.scene.hairline((x, bottom + 1.0), (x, bottom + 3.0), theme.rule());
        }
        for (value, _) in y_ticks {
            let y = frame.pixel_y(*value);
            self.scene.hairline((left, y), (right, y), theme.grid());
            self.scene.hairline((left - 3.0, y), (left - 1.0, y), theme.rule());
        }
        self.scene.hairline((left, bottom), (right, bottom), theme.rule());
        self.scene.hairline((left, top), (left, bottom - 1.0), theme.rule());
    }

    fn y_labels(&mut self, frame: &Frame, ticks: &[Tick], edge: f64, room: f64) {
        for (value, label) in ticks {
            let at = (edge - TICK_GAP, frame.pixel_y(*value));
            let label = Text::new(label, at, HPos::Right, SMALL, room);
            self.scene.text(label, self.scene.style.theme.muted());
        }
    }

    /// Labels that would stick out of `within` are left off.
    fn x_labels(&mut self, frame: &Frame, ticks: &[Tick], edge: f64, (within, room): (&Area, f64)) {
        for (value, label) in ticks {
            let at = (frame.pixel_x(*value), edge + TICK_GAP + SMALL / 2.0);
            let label = Text::new(label, at, HPos::Center, SMALL, room);
            let bounds = label.bounds();
            if bounds.left >= within.left && bounds.right <= within.right {
                self.scene.text(label, self.scene.style.theme.muted());
            }
        }
    }

    fn panels(&mut self, panels: &Panels, mut area: Area, bare: bool) {
        let columns = panels.columns.max(1);
        let rows = panels.charts.len().div_ceil(columns);
        let labelled = panels.matrix && !bare && area.width() / columns as f64 > 60.0;
        let gutter = 48.0;
        if labelled {
            area.left += gutter;
            area.bottom -= LINE;
        }
        let (width, height) = (area.width() / columns as f64, area.height() / rows as f64);
        for (i, chart) in panels.charts.iter().enumerate() {
            let (row, column) = (i / columns, i % columns);
            let (x, y) = (area.left + width * column as f64, area.top + height * row as f64);
            let cell = Area::spanning((x, y), (x + width, y + height));
            if !panels.matrix {
                self.chart(chart, cell.inset(4.0, 4.0), Some(SMALL));
                continue;
            }
            let cell = cell.inset(2.0, 2.0);
            let Some(frame) = self.matrix_panel(chart, cell).filter(|_| labelled) else {
                continue;
            };
            // Each row and column takes its scale from its first panel off the diagonal.
            if column == usize::from(row == 0) {
                let mut ticks = ticks_up(&chart.y.scale, frame.y, cell.height() * 0.8);
                ticks.retain(|tick| (0.04..0.96).contains(&frame.y.share(tick.0)));
                self.y_labels(&frame, &ticks, area.left + 4.0, gutter);
            }
            if row == usize::from(column == 0) {
                let ticks = ticks_across(&chart.x.scale, frame.x, cell.width());
                self.x_labels(&frame, &ticks, area.bottom - 2.0, (&cell, cell.width()));
            }
        }
    }

    fn matrix_panel(&mut self, chart: &Chart, cell: Area) -> Option<Frame> {
        if cell.width().min(cell.height()) < 2.0 {
            return None;
        }
        self.outline(&cell);
        let ranges = Range::of(chart);
        let mut area = cell;
        if !chart.title.is_empty() && !self.scene.style.compact {
            let beneath = ranges.is_some() && cell.height() > 2.0 * LINE;
            let y = if beneath { cell.top + LINE / 2.0 } else { cell.centre().1 };
            let at = (cell.centre().0, y);
            let title = Text::squeezed(&chart.title, at, SMALL, cell.width() / 1.13);
            self.scene.text(title.bold(), self.scene.style.theme.text());
            if !beneath {
                return None;
            }
            area.top += LINE;
        }
        let frame = frame_of(chart, ranges?, area);
        marks::draw(&mut self.scene, &frame, &chart.layers, &mut self.drawn);
        Some(frame)
    }
}
