//! The page before any data is open, and the ways of getting some.

use residua_engine::examples::EXAMPLES;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::saving::Recent;
use crate::store::Modal;
use crate::widgets::Icon;
use crate::{actions, dom, opening};

#[component]
pub fn Welcome() -> Html {
    html! {
        <main class="welcome">
            <section class="invitation">
                <div>
                    <h2>{"Drop in your data."}<br />{"See the fit at once."}</h2>
                    <p class="lead">{"Regression and curve fitting, from a first straight line to diagnostics and model selection."}</p>
                    <div class="row">
                        <button type="button" class="button primary" onclick={|_| opening::choose_file()}>{Icon::OPEN.view()}{"Open a file"}</button>
                        <button type="button" class="button" onclick={|_| actions::show_modal(Some(Modal::Paste))}>{Icon::PASTE.view()}{"Paste cells"}</button>
                        <button type="button" class="button" onclick={|_| opening::blank()}>{Icon::TABLE.view()}{"Type data"}</button>
                        {crate::explore::simulate_button()}
                    </div>
                    <p class="privacy">{Icon::LOCK.view()}{"Your data never leaves this device."}</p>
                </div>
                <button type="button" class="drop-zone" onclick={|_| opening::choose_file()}>
                    {sketch()}
                    <strong>{"Drop a file anywhere on this page"}</strong>
                    <small>{"CSV, text, Excel, OpenDocument, SPSS or Stata"}</small>
                </button>
            </section>
            <Recent is_brief=true />
            <section>
                <h2 class="eyebrow">{"Learn with a short lesson"}</h2>
                <crate::lessons::Lessons />
            </section>
            <section>
                <h2 class="eyebrow">{"Or start from a classic"}</h2>
                <Examples />
            </section>
        </main>
    }
}

/// A curve through points, with their residuals.
fn sketch() -> Html {
    const RESIDUALS: [f64; 13] =
        [-9., 12., -16., 7., 19., -11., -22., 14., -8., 21., -14., 11., -7.];
    let point = |(index, residual): (usize, &f64)| {
        let along = (index as f64 + 0.5) / RESIDUALS.len() as f64;
        // On the quadratic Bézier curve drawn below.
        let (x, y) = (10.0 + 340.0 * along, 140.0 - 220.0 * along + 110.0 * along * along);
        html! {
            <>
                <path d={format!("M{x:.1} {y:.1}v{residual}")} stroke="currentColor" opacity="0.45" />
                <circle cx={format!("{x:.1}")} cy={format!("{:.1}", y + residual)} r="4.5" fill="currentColor" />
            </>
        }
    };
    html! {
        <svg viewBox="0 0 360 165" aria-hidden="true">
            <path d="M10 120Q180 30 350 10V50Q180 30 10 160z" fill="#e8781e" opacity="0.13" />
            <path d="M10 140Q180 30 350 30" fill="none" stroke="#e8781e" stroke-width="3" stroke-linecap="round" />
            {for RESIDUALS.iter().enumerate().map(point)}
        </svg>
    }
}

#[component]
pub fn Examples() -> Html {
    html! {
        <ul class="tiles">
            for example in EXAMPLES {
                <li>
                    <button type="button" class="card tile" onclick={|_| opening::example(example)}>
                        <strong>{example.title}</strong>
                        <span>{example.description}</span>
                        <small>{example.credit}</small>
                    </button>
                </li>
            }
        </ul>
    }
}

/// For touch screens and mice, which have no way to paste onto the page itself.
#[component]
pub fn PasteDialog() -> Html {
    let cells = use_node_ref();
    use_effect_with((), |()| dom::focus("#pasted-cells"));
    let onclick = {
        let cells = cells.clone();
        move |_| {
            drop(
                cells
                    .cast::<HtmlTextAreaElement>()
                    .inspect(|cells| opening::pasted(&cells.value())),
            )
        }
    };
    html! {
        <>
            <label for="pasted-cells">{"Copy cells from a spreadsheet, with their headings, and paste them here."}</label>
            <textarea ref={cells} id="pasted-cells" class="code" rows="10" wrap="off" spellcheck="false" />
            <div class="row"><span class="spacer" /><button type="button" class="button primary" {onclick}>{"Use this data"}</button></div>
        </>
    }
}
