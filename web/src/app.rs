//! The page's frame, and what can be done anywhere on it: dropping, pasting and shortcuts.

use std::time::Duration;

use js_sys::Function;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::ClipboardEvent;
use yew::platform::time::sleep;
use yew::prelude::*;

use crate::command_line::CommandLine;
use crate::messages::{self, Message, Messages};
use crate::options::{OptionsPane, StepDialog};
use crate::report::Results;
use crate::saving::{self, autosave};
use crate::sidebar::{ActiveFilter, Sidebar};
use crate::store::{self, Modal, Tab, use_store};
use crate::topbar::Topbar;
use crate::welcome::{Examples, PasteDialog, Welcome};
use crate::widgets::{Dialog, nothing, tabs, use_listener, use_media};
use crate::{
    actions, client, dom, export, help, host, landmarks, lessons, opening, present, slots,
};

/// Where the keys and the clipboard belong to the control, not to the page.
const TEXT_ENTRY: &str =
    "input[type=text], input[type=search], input[type=number], textarea, dialog";

#[component]
pub fn App() -> Html {
    let (has_work, has_started, busy) = use_store(|state| {
        (state.work.is_some(), state.has_started, state.busy || state.is_fetching)
    });
    let is_presenting = use_store(|state| state.stage.is_on) && has_work;
    landmarks::use_title_and_focus();
    use_listener("paste", on_paste);
    use_listener("keydown", on_key);
    use_listener("beforeunload", on_leave);
    use_listener("hashchange", |_| {
        spawn_local(async {
            saving::open_link().await;
        })
    });
    use_effect_with((), |()| spawn_local(fetch_the_rest()));
    html! {
        <div class="app" data-idle={(has_started && !busy).then_some("")}>
            if is_presenting { <present::Presentation /> } else {
                <Topbar />
                if has_work { <Panes /><CommandLine /> } else if has_started { <Welcome /> }
            }
            <help::Explainer />
            <Messages />
            <Modals />
            <DropTarget />
        </div>
    }
}

#[component]
fn Panes() -> Html {
    const WIDE: &[(Tab, &str)] =
        &[(Tab::Results, "Results"), (Tab::Explore, "Explore"), (Tab::Data, "Data")];
    const NARROW: &[(Tab, &str)] =
        &[(Tab::Variables, "Analyses"), WIDE[0], WIDE[1], WIDE[2], (Tab::Options, "Options")];
    let tab = use_store(|state| state.tab);
    let is_narrow = use_media("(max-width: 900px)".into());
    let centre = if matches!(tab, Tab::Data | Tab::Explore) { tab } else { Tab::Results };
    let hides = |pane: Tab| is_narrow && tab != pane;
    html! {
        <main class="workspace">
            if is_narrow { <div class="narrow-bar">{tabs("pane-tabs", NARROW, tab, actions::show_tab)}</div> }
            <div class="panes">
                <section class="sidebar" aria-label="Analyses and variables" hidden={hides(Tab::Variables)}><Sidebar /></section>
                <div class="centre" hidden={hides(centre)}>
                    <div class="centre-bar">
                        if !is_narrow { {tabs("centre-tabs", WIDE, centre, actions::show_tab)} }
                        <span class="spacer" />
                        <crate::data::ChosenCase />
                        <ActiveFilter />
                    </div>
                    <lessons::Guide />
                    <section class="centre-body" aria-label="Results" tabindex="0" hidden={centre != Tab::Results}><Results /></section>
                    if centre == Tab::Explore { <section class="centre-body explore-tab" aria-label="Explore"><crate::explore::Explore /></section> }
                    if centre == Tab::Data { <section class="centre-body" aria-label="Data">{slots::data_view()}</section> }
                </div>
                <section class="options" aria-label="Options" hidden={hides(Tab::Options)}><OptionsPane /></section>
            </div>
        </main>
    }
}

#[component]
fn Modals() -> Html {
    let on_close = Callback::from(|()| actions::show_modal(None));
    match use_store(|state| state.modal.clone()) {
        None => nothing(),
        Some(Modal::Examples) => {
            html! {
                <Dialog title="Examples" wide=true {on_close}>
                    <h3 class="eyebrow">{"Lessons"}</h3><lessons::Lessons />
                    <h3 class="eyebrow">{"Classic data"}</h3><Examples />
                </Dialog>
            }
        }
        Some(Modal::Help(search)) => {
            html! { <Dialog title="Help" wide=true {on_close}><help::Help {search} /></Dialog> }
        }
        Some(Modal::Paste) => {
            html! { <Dialog title="Paste data" {on_close}><PasteDialog /></Dialog> }
        }
        Some(Modal::Recent) => {
            html! { <Dialog title="Recent projects" wide=true {on_close}><saving::Recent /></Dialog> }
        }
        Some(Modal::Script) => {
            html! { <Dialog title="Script" wide=true {on_close}><saving::ScriptDialog /></Dialog> }
        }
        Some(Modal::Syntax(given)) => html! {
            <Dialog title="SPSS, Minitab or IDAMS syntax" wide=true {on_close}><crate::syntax::SyntaxDialog {given} /></Dialog>
        },
        Some(Modal::Share) => {
            html! { <Dialog title="Share a link" {on_close}><saving::ShareDialog /></Dialog> }
        }
        Some(Modal::Step { command, replaces }) => html! {
            <Dialog title={command.spec().title} {on_close}><StepDialog {command} {replaces} /></Dialog>
        },
    }
}

#[component]
fn DropTarget() -> Html {
    // Entering a child element is reported before leaving its parent, so the two are counted.
    let depth = use_state_eq(|| 0_u32);
    let count = use_mut_ref(|| 0_u32);
    let set = depth.setter();
    use_effect_with((), move |()| {
        let listeners = ["dragenter", "dragover", "dragleave", "drop"].map(|kind| {
            let (set, count) = (set.clone(), count.clone());
            dom::listen(kind, move |event| {
                let transfer = event.unchecked_ref::<DragEvent>().data_transfer();
                let Some(transfer) =
                    transfer.filter(|transfer| transfer.types().includes(&"Files".into(), 0))
                else {
                    return;
                };
                event.prevent_default();
                count.replace_with(|count| match kind {
                    "dragenter" => *count + 1,
                    "dragleave" => count.saturating_sub(1),
                    "dragover" => *count,
                    _ => 0,
                });
                set.set(*count.borrow());
                transfer.files().filter(|_| kind == "drop").inspect(opening::files);
            })
        });
        move || drop(listeners)
    });
    html! { if *depth > 0 { <div class="drop-veil">{"Drop the file to open it"}</div> } else { {nothing()} } }
}

fn on_paste(event: &Event) {
    if event.default_prevented() || dom::is_within(event, TEXT_ENTRY) {
        return;
    }
    let Some(clipboard) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() else { return };
    let text = clipboard.get_data("text/plain").unwrap_or_default();
    // Spreadsheets copy a picture of the cells beside their text.
    if text.trim().contains(['\n', '\r']) {
        crate::syntax::offer(text, |text| opening::pasted(&text));
    } else if let Some(files) = clipboard.files().filter(|files| files.length() > 0) {
        opening::files(&files);
    } else {
        crate::syntax::offer(text, |_| {
            Message::information("To open pasted data, copy two or more rows of a table.").show();
        });
    }
}

fn on_key(event: &Event) {
    // A browser's autofill sends plain events under this name.
    let Some(key) = event.dyn_ref::<KeyboardEvent>().filter(|_| !event.default_prevented()) else {
        return;
    };
    let is_typing = dom::is_within(event, TEXT_ENTRY);
    match (dom::is_shortcut(key), key.key().to_lowercase().as_str()) {
        (false, "f1") => help::open(),
        (false, "f6") => landmarks::next_pane(key.shift_key()),
        (true, "o") => opening::choose_file(),
        (true, "p") if store::work().is_some() => export::print_current(),
        (true, "s") => saving::save_project(),
        (true, "k") => dom::focus("#command"),
        (true, "z") if !is_typing && !key.shift_key() => actions::undo(),
        (true, "z" | "y") if !is_typing => actions::redo(),
        _ => return,
    }
    event.prevent_default();
}

/// Downloads what the first fit does not need, late enough not to hold that up.
async fn fetch_the_rest() {
    sleep(Duration::from_secs(1)).await;
    client::load_full_worker().await;
    offer_new_releases();
}

fn offer_new_releases() {
    let offer = Closure::<dyn Fn(Function)>::new(|upgrade: Function| {
        let reload = move || {
            let upgrade = upgrade.clone();
            spawn_local(async move {
                if autosave::settled().await {
                    upgrade.call0(&JsValue::NULL).ok();
                } else {
                    messages::error(
                        "Your work is not saved here. Save a project file, then close and reopen Residua.",
                    );
                }
            });
        };
        Message::information("A new release of Residua is ready.")
            .offering("Reload to use it", reload)
            .lasting()
            .show();
    });
    host::get().keep_offline(&offer.into_js_value());
}

/// Has the browser ask before unsaved work is left.
fn on_leave(event: &Event) {
    if !autosave::is_safe() {
        event.prevent_default();
    }
}
