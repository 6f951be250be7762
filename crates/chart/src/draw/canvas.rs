//! Paints a chart on a browser's canvas.

use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};
use plotters_canvas::CanvasBackend;
use web_sys::wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::backend::{UNITS, replay};
use super::layout::lay_out;
use super::{Drawn, Style};
use crate::Chart;

/// Sizes the canvas's bitmap for `size` CSS pixels and paints the chart on it.
/// Returns `None` if the browser gives no drawing context.
pub fn draw_on_canvas(
    chart: &Chart,
    canvas: &HtmlCanvasElement,
    size: (f64, f64),
    pixel_ratio: f64,
    style: &Style,
) -> Option<Drawn> {
    let (scene, drawn) = lay_out(chart, size, style);
    // Setting the size also clears the canvas.
    canvas.set_width((size.0 * pixel_ratio).round() as u32);
    canvas.set_height((size.1 * pixel_ratio).round() as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.scale(1.0 / UNITS, 1.0 / UNITS).ok()?;
    context.set_line_join("round");
    let plain = CanvasBackend::with_canvas_object(canvas.clone())?;
    let mut backend = QuickFills { plain, context, fill: None };
    replay(&scene, &mut backend, pixel_ratio, 1.0).ok()?;
    Some(drawn)
}

/// plotters-canvas writes out and sets the colour of every shape, which is most of the cost of a
/// cloud of thousands. This sets it for discs and rectangles only when it changes.
struct QuickFills {
    plain: CanvasBackend,
    context: CanvasRenderingContext2d,
    /// The context's fill colour, unless `plain` may have changed it.
    fill: Option<((u8, u8, u8), f64)>,
}

type Outcome = Result<(), DrawingErrorKind<<CanvasBackend as DrawingBackend>::ErrorType>>;

impl QuickFills {
    fn filling(&mut self, BackendColor { rgb, alpha }: BackendColor) -> &CanvasRenderingContext2d {
        let before = self.fill.replace((rgb, alpha));
        if before.is_none_or(|before| before.0 != rgb) {
            self.context.set_fill_style_str(&format!("rgb({},{},{})", rgb.0, rgb.1, rgb.2));
        }
        if before.is_none_or(|before| before.1 != alpha) {
            self.context.set_global_alpha(alpha);
        }
        &self.context
    }

    fn plain(&mut self) -> &mut CanvasBackend {
        if self.fill.take().is_some() {
            self.context.set_global_alpha(1.0);
        }
        &mut self.plain
    }
}

impl DrawingBackend for QuickFills {
    type ErrorType = <CanvasBackend as DrawingBackend>::ErrorType;

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Outcome {
        if !fill {
            return self.plain().draw_rect(from, to, style, fill);
        }
        let [left, top, right, bottom] = [from.0, from.1, to.0, to.1].map(f64::from);
        self.filling(style.color()).fill_rect(left, top, right - left, bottom - top);
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Outcome {
        if !fill {
            return self.plain().draw_circle((x, y), radius, style, fill);
        }
        let context = self.filling(style.color());
        context.begin_path();
        // Only a negative radius is refused.
        context.arc(x.into(), y.into(), radius.into(), 0.0, std::f64::consts::TAU).ok();
        context.fill();
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Outcome {
        self.plain().draw_path(path, style)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Outcome {
        self.plain().fill_polygon(corners, style)
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        at: BackendCoord,
    ) -> Outcome {
        self.plain().draw_text(text, style, at)
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Outcome {
        self.plain().draw_pixel(at, colour)
    }

    fn get_size(&self) -> (u32, u32) {
        self.plain.get_size()
    }

    fn ensure_prepared(&mut self) -> Outcome {
        self.plain().ensure_prepared()
    }

    fn present(&mut self) -> Outcome {
        self.plain().present()
    }
}
