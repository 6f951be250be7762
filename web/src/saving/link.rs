//! A share link: a project file, compressed, in the part of an address that is sent to no server.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use js_sys::Uint8Array;
use residua_engine::saved;
use residua_engine::words::grouped;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, HtmlTextAreaElement, ReadableStream, Response};
use yew::prelude::*;

use super::{autosave, head, project_file, save_project, snapshot};
use crate::messages::{self, Message};
use crate::widgets::{Tone, link, note};
use crate::work::{Source, Work};
use crate::{dom, host, opening, store};

const MARK: &str = "#project=";
/// Browsers take far more, but mail programs and course sites cut long links.
const LONGEST_LINK: usize = 16_000;
/// No larger file compresses to fit, short of being mostly one value.
const LARGEST_FILE_BYTES: f64 = 2e6;

// The browser's own zlib costs no download, and its checksum shows up a link that was cut short.
#[wasm_bindgen]
extern "C" {
    type CompressionStream;
    #[wasm_bindgen(constructor)]
    fn new(format: &str) -> CompressionStream;

    type DecompressionStream;
    #[wasm_bindgen(constructor)]
    fn new(format: &str) -> DecompressionStream;

    type Stream;
    #[wasm_bindgen(method, js_name = pipeThrough)]
    fn pipe_through(this: &Stream, transform: &JsValue) -> ReadableStream;
}

async fn transformed(content: &Blob, transform: JsValue) -> Option<Vec<u8>> {
    let stream = content.stream().unchecked_into::<Stream>().pipe_through(&transform);
    let whole = Response::new_with_opt_readable_stream(Some(&stream)).ok()?.array_buffer().ok()?;
    Some(Uint8Array::new(&JsFuture::from(whole).await.ok()?).to_vec())
}

/// The page's address without its fragment.
fn own_address() -> String {
    let address = dom::window().location().href().unwrap_or_default();
    address.split('#').next().unwrap_or_default().into()
}

/// `None` if the project is too large.
async fn link_to(work: &Work) -> Option<String> {
    let file = project_file(&head(work), &snapshot(work).await.ok()?);
    let file = Some(file).filter(|file| file.size() <= LARGEST_FILE_BYTES)?;
    let packed = transformed(&file, CompressionStream::new("deflate").into()).await?;
    let text = BASE64_URL_SAFE_NO_PAD.encode(packed);
    (text.len() <= LONGEST_LINK).then(|| format!("{}{MARK}{text}", own_address()))
}

async fn linked_work(text: &str) -> Result<Work, String> {
    let packed = Some(text)
        .filter(|text| text.len() <= LONGEST_LINK)
        .and_then(|text| BASE64_URL_SAFE_NO_PAD.decode(text).ok());
    let unpack = async {
        transformed(&dom::blob(&packed?, ""), DecompressionStream::new("deflate").into()).await
    };
    let content = unpack.await.ok_or("It is damaged, or was cut short on its way.")?;
    // The worker checks the rest of it.
    let text = str::from_utf8(&content).ok().filter(|_| saved::is_project("", &content));
    let name = text.and_then(|text| dom::json_fields(text)?("name").as_string());
    let name = name.ok_or("It does not hold a project.")?;
    Ok(Work::new(Source::new(name, Some(dom::blob(&content, "")))))
}

/// Opens the project in the address, and says whether there was one.
pub async fn open_link() -> bool {
    let fragment = dom::window().location().hash().unwrap_or_default();
    let Some(text) = fragment.strip_prefix(MARK) else { return false };
    // A reload should bring back the work as it then is, not as the link had it.
    dom::window()
        .history()
        .and_then(|history| {
            history.replace_state_with_url(&JsValue::NULL, "", Some(&own_address()))
        })
        .ok();
    match linked_work(text).await {
        Err(cause) => {
            Message::error(format!("The link was not opened. {cause}")).lasting().show();
            return false;
        }
        Ok(work) if store::work().is_none() || autosave::settled().await => opening::open(work),
        Ok(work) => Message::error("The link was not opened, because the work here is not saved. Save a project file first.")
            .offering("Open the link anyway", move || opening::open(work.clone()))
            .lasting()
            .show(),
    }
    true
}

#[component]
pub fn ShareDialog() -> Html {
    let (made, is_copied, text) = (use_state(|| None), use_state_eq(|| false), use_node_ref());
    let set = made.setter();
    use_effect_with((), |()| {
        if let Some(work) = store::work() {
            spawn_local(async move { set.set(Some(link_to(&work).await)) });
        }
    });
    let Some(address) = &*made else {
        return html! { <p role="status">{"Making the link…"}</p> };
    };
    let Some(address) = address.clone() else {
        let text = format!(
            "This project is too large for a link, which can hold {} characters.",
            grouped(LONGEST_LINK)
        );
        return note(
            Tone::Warning,
            &text,
            link("Save a project file to share instead", save_project),
            Html::default(),
        );
    };
    let onclick = {
        let (address, is_copied, text) = (address.clone(), is_copied.setter(), text.clone());
        move |_| {
            text.cast::<HtmlTextAreaElement>().inspect(|text| text.select());
            let clipboard = dom::window().navigator().clipboard();
            let copying =
                (!clipboard.is_undefined()).then(|| JsFuture::from(clipboard.write_text(&address)));
            let is_copied = is_copied.clone();
            spawn_local(async move {
                match async { copying?.await.ok() }.await {
                    Some(_) => is_copied.set(true),
                    None => messages::error(
                        "The browser did not allow copying. The link is selected: copy it by hand.",
                    ),
                }
            });
        }
    };
    let warning = "The whole data set is in the link, with your analyses and notes. Anyone who has the link can read them.";
    html! {
        <>
            {note(Tone::Warning, warning, Html::default(), Html::default())}
            if host::get().edition() == "single" {
                <p>{"This copy of Residua is a file on your computer. For others to open the link, replace the part before # with the address of a Residua site."}</p>
            }
            <textarea ref={text} class="code" aria-label="Link" rows="4" readonly=true value={address.clone()} />
            <div class="dialog-foot">
                <small>{format!("{} characters", grouped(address.len()))}</small>
                <button type="button" class="button primary" {onclick} aria-live="polite">{if *is_copied { "Copied" } else { "Copy the link" }}</button>
            </div>
        </>
    }
}
