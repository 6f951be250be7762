//! The whole report, as a file or on paper.

use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use residua_engine::words::list;
use residua_report::output::OutputFormat;
use residua_worker::exports::{Contents, Failing, Pictures, WriteReport};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlIFrameElement;
use yew::prelude::*;

use super::{ask, ask_for_file, chart, file_name};
use crate::client::use_answer;
use crate::dom;
use crate::messages::Message;
use crate::store;
use crate::widgets::{Select, Tone, note};

#[derive(Clone, PartialEq)]
struct Choices {
    title: String,
    every_analysis: bool,
    with_folded: bool,
    apa: bool,
}

impl Choices {
    fn contents(&self) -> Contents {
        let (current, toggled) = store::read(|state| {
            (state.work.as_ref().and_then(|work| work.current), state.toggled.clone())
        });
        let only = current.filter(|_| !self.every_analysis);
        Contents { only, toggled, with_folded: self.with_folded }
    }

    fn request(&self, format: OutputFormat) -> WriteReport {
        let contents = self.contents();
        WriteReport { contents, format, title: self.title.clone(), apa: self.apa, pngs: Vec::new() }
    }

    fn save(&self, format: OutputFormat) {
        let write = move |request: &WriteReport| {
            ask_for_file(request, move |file| {
                dom::download(&file_name("report", format.extension()), &file)
            })
        };
        let mut request = self.request(format);
        if !matches!(format, OutputFormat::Docx | OutputFormat::Markdown) {
            return write(&request);
        }
        ask(&Pictures(request.contents.clone()), move |charts| {
            spawn_local(async move {
                for chart in &charts {
                    let Some(png) = chart::png(chart) else { return };
                    request.pngs.push(png);
                    // Lets the page respond between one picture and the next.
                    TimeoutFuture::new(0).await;
                }
                write(&request);
            });
        });
    }

    /// Prints the HTML report, whose tables are whole and whose charts are vectors.
    fn print(&self) {
        ask_for_file(&self.request(OutputFormat::Html), |file| {
            spawn_local(async move {
                let html = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
                if html.and_then(|html| print_html(&html)).is_none() {
                    Message::error("The browser could not prepare the pages. Export the report as HTML, and print that.").show();
                }
            });
        });
    }
}

fn print_html(html: &str) -> Option<()> {
    dom::find("iframe.printed").inspect(|earlier| earlier.remove());
    let frame: HtmlIFrameElement = dom::document().create_element("iframe").ok()?.unchecked_into();
    frame.set_class_name("printed");
    frame.set_title("The report being printed");
    frame.set_srcdoc(html);
    let loaded = frame.clone();
    EventListener::once(&frame, "load", move |_| {
        drop(loaded.content_window().map(|window| window.print()))
    })
    .forget();
    dom::document().body()?.append_child(&frame).ok().map(drop)
}

/// Prints the analysis in view, with the sections that are unfolded.
pub fn print_current() {
    Choices { title: String::new(), every_analysis: false, with_folded: false, apa: false }.print();
}

#[component]
pub fn ReportForm() -> Html {
    let choices = use_state(|| Choices {
        title: store::work().map_or_default(|work| work.title().to_owned()),
        every_analysis: true,
        with_folded: true,
        apa: false,
    });
    let failing = use_answer(Some(Failing(choices.contents()))).value();
    let warning = failing.filter(|commands| !commands.is_empty()).map(|commands| {
        let text = format!(
            "The report will hold an error in place of {}. Mend or remove that first.",
            list(&commands, "and")
        );
        note(Tone::Warning, &text, Html::default(), Html::default())
    });
    let changing = |change: fn(&mut Choices, String)| {
        let choices = choices.clone();
        Callback::from(move |value: String| {
            let mut changed = (*choices).clone();
            change(&mut changed, value);
            choices.set(changed);
        })
    };
    let either = |id: &'static str,
                  label: &'static str,
                  [yes, no]: [&str; 2],
                  value: bool,
                  on_change: Callback<String>| {
        let choices = vec![(true.to_string(), yes.to_owned()), (false.to_string(), no.to_owned())];
        html! {
            <div class="field">
                <label class="field-name" for={id}>{label}</label>
                <Select {id} {choices} value={value.to_string()} {on_change} />
            </div>
        }
    };
    let tile = |name: &'static str, hint: &'static str, format: Option<OutputFormat>| {
        let choices = (*choices).clone();
        let onclick =
            move |_| format.map_or_else(|| choices.print(), |format| choices.save(format));
        html! { <button type="button" class="card tile" aria-description={hint} {onclick}><strong>{name}</strong><span aria-hidden="true">{hint}</span></button> }
    };
    html! {
        <>
            <div class="field">
                <label class="field-name" for="report-title">{"Title"}</label>
                <input id="report-title" type="text" value={choices.title.clone()}
                    oninput={changing(|choices, title| choices.title = title).reform(|event: InputEvent| dom::value_of(&event))} />
            </div>
            <div class="report-choices">
                {either("report-analyses", "Analyses", ["All of them", "The one in view"], choices.every_analysis,
                    changing(|choices, value| choices.every_analysis = value == "true"))}
                {either("report-sections", "Sections", ["The full results", "Only those unfolded"], choices.with_folded,
                    changing(|choices, value| choices.with_folded = value == "true"))}
            </div>
            <label class="check-box">
                <input type="checkbox" checked={choices.apa} onchange={changing(|choices, _| choices.apa ^= true).reform(|_| String::new())} />
                {"Tables in APA style"}
            </label>
            <div class="report-choices formats">
                {tile("Word", "Also for Google Docs", Some(OutputFormat::Docx))}
                {tile("PDF", "Print, then Save as PDF", None)}
                {tile("HTML", "One web page", Some(OutputFormat::Html))}
                {tile("Markdown", "With its pictures", Some(OutputFormat::Markdown))}
                {tile("LaTeX", "Compiles as it is", Some(OutputFormat::Latex))}
                {tile("CSV", "Tables, unrounded", Some(OutputFormat::Csv))}
            </div>
            {warning}
        </>
    }
}
