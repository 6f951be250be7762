//! Turns Trunk's output into the released site and the single file.
//!
//! Scripts and styles go inside `index.html`, and each WebAssembly file is named after its content,
//! so that no cache can pair the parts of two builds.

use crate::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use std::fs;
use std::path::Path;

/// Each WebAssembly module as Trunk names it, and the start of its released name.
pub const MODULES: [(&str, &str); 2] =
    [("residua-web_bg.wasm", "residua"), ("worker_bg.wasm", "worker")];
const WORKER_SCRIPT: &str = "worker.js";
const SCRIPTS: [&str; 2] = ["residua-web.js", "start.js"];
const ICON: &str = "icon.svg";
const MANIFEST: &str = "manifest.webmanifest";
const COPIED: [&str; 4] = [ICON, "icon-192.png", "icon-512.png", MANIFEST];
const LESSONS: &str = "lessons";
const SERVICE_WORKER: &str = "service-worker.js";

pub fn site(staging: &Path, dist: &Path) -> Result {
    let text = |name: &str| fs::read_to_string(staging.join(name));
    if dist.exists() {
        fs::remove_dir_all(dist)?;
    }
    fs::create_dir_all(dist)?;

    let mut page = text("index.html")?;
    let mut script_hashes = String::new();
    for name in SCRIPTS {
        // A browser hashes a script after it has normalised the line ends.
        let script = text(name)?.replace("\r\n", "\n");
        script_hashes += &format!(" 'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(&script)));
        let tag = format!(r#"<script data-program src="{name}">"#);
        page = replace(&page, &tag, &format!("<script data-program>{script}"))?;
    }

    let tag = format!(r#"type="text/plain" src="{WORKER_SCRIPT}">"#);
    page = replace(&page, &tag, &format!(r#"type="text/plain">{}"#, text(WORKER_SCRIPT)?))?;

    let (mut hosted, mut alone, mut modules) = (page.clone(), page, Vec::new());
    for (module, stem) in MODULES {
        let content = fs::read(staging.join(module))?;
        let name = format!("{stem}-{}.wasm", fingerprint(&content));
        fs::write(dist.join(&name), &content)?;
        hosted = replace(&hosted, &located(module), &located(&name))?;
        alone =
            replace(&alone, &located(module), &located(&data_url("application/wasm", &content)))?;
        modules.push(name);
    }
    let hosted = with_head(&hosted, "hosted", "'self'", &script_hashes)?;
    fs::write(dist.join("index.html"), &hosted)?;

    let icon = data_url("image/svg+xml", text(ICON)?.as_bytes());
    let alone = replace(&alone, &format!(r#"href="{ICON}""#), &format!(r#"href="{icon}""#))?;
    let alone = replace(&alone, &format!(r#"<link rel="manifest" href="{MANIFEST}">"#), "")?;
    let lessons = lessons(staging)?;
    let alone = replace(&alone, "<title>", &(carried(staging, &lessons)? + "<title>"))?;
    fs::write(dist.join("residua.html"), with_head(&alone, "single", "data:", &script_hashes)?)?;

    let mut release = hosted.into_bytes();
    let copied: Vec<&str> = COPIED.into_iter().chain(lessons.iter().map(String::as_str)).collect();
    fs::create_dir(dist.join(LESSONS))?;
    for name in &copied {
        let content = fs::read(staging.join(name))?;
        fs::write(dist.join(name), &content)?;
        release.extend(content);
    }
    let files = [&["./", &modules[0], &modules[1]][..], &copied].concat();
    let filled = format!("{{ id: {:?}, files: {files:?} }}", fingerprint(&release));
    let service_worker = replace(&text(SERVICE_WORKER)?, r#"{ id: "", files: [""] }"#, &filled)?;
    Ok(fs::write(dist.join(SERVICE_WORKER), service_worker)?)
}

/// The lessons' paths within the site, in a fixed order.
fn lessons(staging: &Path) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(staging.join(LESSONS))? {
        paths.push(format!("{LESSONS}/{}", entry?.file_name().to_string_lossy()));
    }
    paths.sort();
    Ok(paths)
}

/// The tags in which the single file carries files that the hosted page would fetch.
fn carried(staging: &Path, paths: &[String]) -> Result<String> {
    let tag = |path: &String| {
        let url = data_url("application/json", &fs::read(staging.join(path))?);
        Ok(format!("<meta name=\"residua-{path}\" {}>\n", located(&url)))
    };
    paths.iter().map(tag).collect()
}

/// Adds the content security policy, and tells the page which edition it is.
fn with_head(page: &str, edition: &str, source: &str, script_hashes: &str) -> Result<String> {
    let charset = r#"<meta charset="utf-8">"#;
    let head = format!(
        "{charset}\n<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         script-src 'wasm-unsafe-eval'{script_hashes}; worker-src 'self' blob:; \
         connect-src {source}; manifest-src 'self'; img-src 'self' data: blob:; \
         style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n\
         <meta name=\"residua-edition\" content=\"{edition}\">"
    );
    replace(page, charset, &head)
}

fn located(url: &str) -> String {
    format!(r#"content="{url}""#)
}

fn data_url(media_type: &str, content: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(content))
}

fn fingerprint(content: &[u8]) -> String {
    Sha256::digest(content)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Replaces the first `old`, and fails if there is none: a site packed by half would fail later.
fn replace(text: &str, old: &str, new: &str) -> Result<String> {
    let (before, after) = text.split_once(old).ok_or(format!("The built site lacks `{old}`."))?;
    Ok([before, new, after].concat())
}
